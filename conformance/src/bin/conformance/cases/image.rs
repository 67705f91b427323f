//! Images and samplers.

use super::buffer::copy_box;
use super::prelude::*;

cases![
    describes_itself,
    every_shape_is_written_copied_and_read,
    usm_pitches_need_not_be_whole_pixels,
    every_format_is_stored,
    host_pixels_are_taken_with_their_pitch,
    fills_convert_the_colour,
    fills_cover_only_their_region,
    kernels_read_images,
    kernels_write_images,
    formats_that_cuda_kernels_cannot_read_are_refused,
    bad_images_are_refused,
    bad_fills_are_refused,
    samplers_describe_themselves,
    samplers_reach_kernels,
    bad_samplers_are_refused,
];

const PACKED: [usize; 2] = [0, 0];
const ORIGIN: [usize; 3] = [0; 3];
const FLOAT_PIXEL: usize = 16;

const SHAPES: [(pi_mem_type, [usize; 3]); 5] = [
    (PI_MEM_TYPE_IMAGE1D, [37, 1, 1]),
    (PI_MEM_TYPE_IMAGE2D, [37, 11, 1]),
    (PI_MEM_TYPE_IMAGE3D, [13, 7, 5]),
    (PI_MEM_TYPE_IMAGE1D_ARRAY, [37, 4, 1]),
    (PI_MEM_TYPE_IMAGE2D_ARRAY, [13, 7, 3]),
];

/// In the order of their numbers in a kernel's sampler argument.
const ADDRESSING_MODES: [pi_sampler_addressing_mode; 5] = [
    PI_SAMPLER_ADDRESSING_MODE_NONE,
    PI_SAMPLER_ADDRESSING_MODE_CLAMP_TO_EDGE,
    PI_SAMPLER_ADDRESSING_MODE_CLAMP,
    PI_SAMPLER_ADDRESSING_MODE_REPEAT,
    PI_SAMPLER_ADDRESSING_MODE_MIRRORED_REPEAT,
];

fn needs_images(t: &Test) -> Outcome {
    let supported = t.device.info(PI_DEVICE_INFO_IMAGE_SUPPORT).flag()?;
    assert!(supported || !t.is_syclone || t.backend == Backend::Hip, "images are off");
    needs(supported, "the device has no images")
}

fn floats(kind: pi_mem_type, extent: [usize; 3]) -> ImageShape {
    ImageShape {
        kind,
        extent,
        order: PI_IMAGE_CHANNEL_ORDER_RGBA,
        channel: PI_IMAGE_CHANNEL_TYPE_FLOAT,
        row_pitch: 0,
    }
}

fn flat(order: pi_image_channel_order, channel: pi_image_channel_type) -> ImageShape {
    ImageShape { order, channel, ..floats(PI_MEM_TYPE_IMAGE2D, [9, 5, 1]) }
}

fn volume(extent: [usize; 3]) -> usize {
    extent.iter().product()
}

/// An image of seeded noise, and that noise.
fn noisy(t: &Test, shape: ImageShape, pixel: usize, seed: u64) -> Result<(Mem, Vec<u8>)> {
    let (image, pixels) = (t.context().image(shape)?, noise(volume(shape.extent) * pixel, seed));
    let host = Array::pageable(&pixels);
    t.queue()?.write_image((&image, ORIGIN), (host.at(0), PACKED), shape.extent)?.wait()?;
    Ok((image, pixels))
}

fn pixels(queue: &Queue, image: &Mem, extent: [usize; 3]) -> Result<Vec<u8>> {
    let host =
        Array::pageable(&vec![0u8; volume(extent) * image.image_info(PI_IMAGE_INFO_ELEMENT_SIZE).usize()?]);
    queue.blocking().read_image((host.at(0), PACKED), (image, ORIGIN), extent)?;
    Ok(host.to_vec())
}

/// Where `origin` lies in the packed pixels of a float image.
fn layout([width, height, _]: [usize; 3], [x, y, z]: [usize; 3]) -> Layout {
    Layout {
        origin: [x * FLOAT_PIXEL, y, z],
        row_pitch: width * FLOAT_PIXEL,
        slice_pitch: width * height * FLOAT_PIXEL,
    }
}

/// The origin and size of a region that touches no edge of an extent above 1, and its size in bytes.
fn interior(extent: [usize; 3]) -> ([usize; 3], [usize; 3], [usize; 3]) {
    let size = extent.map(|length| length.saturating_sub(2).max(1));
    (extent.map(|length| usize::from(length > 1)), size, [size[0] * FLOAT_PIXEL, size[1], size[2]])
}

fn describes_itself(t: &Test) -> Outcome {
    needs_images(t)?;
    let image = t.context().image(floats(PI_MEM_TYPE_IMAGE3D, [13, 7, 5]))?;
    let format = image.image_info(PI_IMAGE_INFO_FORMAT).get::<[u32; 2]>()?;
    assert_eq!(format, [PI_IMAGE_CHANNEL_ORDER_RGBA, PI_IMAGE_CHANNEL_TYPE_FLOAT]);
    for (name, expected) in [
        (PI_IMAGE_INFO_ELEMENT_SIZE, FLOAT_PIXEL),
        (PI_IMAGE_INFO_WIDTH, 13),
        (PI_IMAGE_INFO_HEIGHT, 7),
        (PI_IMAGE_INFO_DEPTH, 5),
    ] {
        assert_eq!(image.image_info(name).usize()?, expected, "query {name:#x}");
    }
    let row_pitch = image.image_info(PI_IMAGE_INFO_ROW_PITCH).usize()?;
    assert!(
        row_pitch >= 13 * FLOAT_PIXEL
            && image.image_info(PI_IMAGE_INFO_SLICE_PITCH).usize()? >= 7 * row_pitch
    );
    assert_eq!(image.info(PI_MEM_CONTEXT).usize()?, t.context().id());
    Ok(())
}

fn every_shape_is_written_copied_and_read(t: &Test) -> Outcome {
    needs_images(t)?;
    let queue = t.queue()?;
    for (kind, extent) in SHAPES {
        let (source, values) = noisy(t, floats(kind, extent), FLOAT_PIXEL, 1)?;
        let (target, mut expected) = noisy(t, floats(kind, extent), FLOAT_PIXEL, 2)?;
        let (inside, size, bytes) = interior(extent);
        queue.copy_image((&target, ORIGIN), (&source, inside), size)?;
        copy_box(&mut expected, layout(extent, ORIGIN), &values, layout(extent, inside), bytes);
        assert_same!(pixels(&queue, &target, extent)?, expected, "copy of type {kind:#x}");

        // Out to padded rows of the host's, and back to another place.
        let row_pitch = bytes[0] + 2 * FLOAT_PIXEL;
        let pitches = match kind {
            PI_MEM_TYPE_IMAGE1D | PI_MEM_TYPE_IMAGE2D => [row_pitch, 0],
            PI_MEM_TYPE_IMAGE1D_ARRAY => [row_pitch, row_pitch],
            _ => [row_pitch, row_pitch * (size[1] + 1)],
        };
        let mut padded = noise(row_pitch * (size[1] + 1) * size[2], 3);
        let (host, host_layout) =
            (Array::pageable(&padded), Layout { origin: ORIGIN, row_pitch, slice_pitch: pitches[1] });
        queue.blocking().read_image((host.at(0), pitches), (&source, ORIGIN), size)?;
        copy_box(&mut padded, host_layout, &values, layout(extent, ORIGIN), bytes);
        assert_same!(host.to_vec(), padded, "read of type {kind:#x}");
        queue.write_image((&target, inside), (host.at(0), pitches), size)?;
        copy_box(&mut expected, layout(extent, inside), &padded, host_layout, bytes);
        assert_same!(pixels(&queue, &target, extent)?, expected, "write of type {kind:#x}");
    }
    Ok(())
}

fn usm_pitches_need_not_be_whole_pixels(t: &Test) -> Outcome {
    needs_images(t)?;
    t.needs_syclone()?;
    let (queue, (kind, extent @ [width, height, depth])) = (t.queue()?, SHAPES[2]);
    let row_pitch = width * FLOAT_PIXEL + 4;
    let padded = Layout { origin: ORIGIN, row_pitch, slice_pitch: row_pitch * height };
    let values = noise(padded.slice_pitch * depth, 1);
    let (image, mut expected) = noisy(t, floats(kind, extent), FLOAT_PIXEL, 2)?;
    let memory = t.on_device(&values)?;
    queue.write_image((&image, ORIGIN), (memory.at(0), [row_pitch, padded.slice_pitch]), extent)?;
    copy_box(&mut expected, layout(extent, ORIGIN), &values, padded, [width * FLOAT_PIXEL, height, depth]);
    assert_same!(pixels(&queue, &image, extent)?, expected);
    Ok(())
}

fn every_format_is_stored(t: &Test) -> Outcome {
    needs_images(t)?;
    t.needs_syclone()?;
    let channels: [(usize, &[u32]); 3] = [
        (
            1,
            &[
                PI_IMAGE_CHANNEL_TYPE_SNORM_INT8,
                PI_IMAGE_CHANNEL_TYPE_UNORM_INT8,
                PI_IMAGE_CHANNEL_TYPE_SIGNED_INT8,
                PI_IMAGE_CHANNEL_TYPE_UNSIGNED_INT8,
            ],
        ),
        (
            2,
            &[
                PI_IMAGE_CHANNEL_TYPE_SNORM_INT16,
                PI_IMAGE_CHANNEL_TYPE_UNORM_INT16,
                PI_IMAGE_CHANNEL_TYPE_SIGNED_INT16,
                PI_IMAGE_CHANNEL_TYPE_UNSIGNED_INT16,
                PI_IMAGE_CHANNEL_TYPE_HALF_FLOAT,
            ],
        ),
        (
            4,
            &[
                PI_IMAGE_CHANNEL_TYPE_SIGNED_INT32,
                PI_IMAGE_CHANNEL_TYPE_UNSIGNED_INT32,
                PI_IMAGE_CHANNEL_TYPE_FLOAT,
            ],
        ),
    ];
    let mut formats = vec![
        (PI_IMAGE_CHANNEL_ORDER_BGRA, PI_IMAGE_CHANNEL_TYPE_UNORM_INT8, 4),
        (PI_IMAGE_CHANNEL_ORDER_RGB, PI_IMAGE_CHANNEL_TYPE_UNORM_SHORT_565, 2),
        (PI_IMAGE_CHANNEL_ORDER_RGB, PI_IMAGE_CHANNEL_TYPE_UNORM_INT_101010, 4),
    ];
    for (order, count) in
        [(PI_IMAGE_CHANNEL_ORDER_R, 1), (PI_IMAGE_CHANNEL_ORDER_RG, 2), (PI_IMAGE_CHANNEL_ORDER_RGBA, 4)]
    {
        for (size, types) in channels {
            formats.extend(types.iter().map(|&channel| (order, channel, count * size)));
        }
    }
    let queue = t.queue()?;
    for (order, channel, pixel) in formats {
        let shape = flat(order, channel);
        let ((source, values), target) = (noisy(t, shape, pixel, 1)?, t.context().image(shape)?);
        queue.copy_image((&target, ORIGIN), (&source, ORIGIN), shape.extent)?;
        assert_same!(pixels(&queue, &target, shape.extent)?, values, "order {order:#x}, type {channel:#x}");
    }
    Ok(())
}

fn host_pixels_are_taken_with_their_pitch(t: &Test) -> Outcome {
    needs_images(t)?;
    for flag in [PI_MEM_FLAGS_HOST_PTR_COPY, PI_MEM_FLAGS_HOST_PTR_USE] {
        let shape = ImageShape { row_pitch: 12 * FLOAT_PIXEL, ..floats(PI_MEM_TYPE_IMAGE2D, [9, 5, 1]) };
        let padded = noise(5 * shape.row_pitch, 1);
        let image =
            t.context().image_with(PI_MEM_FLAGS_ACCESS_RW | flag, shape, &Array::pageable(&padded))?;
        let expected: Vec<_> =
            padded.chunks(shape.row_pitch).flat_map(|row| &row[..9 * FLOAT_PIXEL]).copied().collect();
        assert_same!(pixels(&t.queue()?, &image, shape.extent)?, expected, "flag {flag}");
    }
    Ok(())
}

fn fills_convert_the_colour(t: &Test) -> Outcome {
    use bytemuck::bytes_of;
    needs_images(t)?;
    let (real, whole) = ([0.25f32, 1.0, 2.0, -0.5].map(f32::to_bits), [1, 200, 70_000, 3]);
    let signed = [1, -2, 300, -300].map(i32::cast_unsigned);
    let (rgba, queue) = (PI_IMAGE_CHANNEL_ORDER_RGBA, t.queue()?);
    let examples: [(u32, u32, [u32; 4], &[u8]); 9] = [
        (rgba, PI_IMAGE_CHANNEL_TYPE_FLOAT, real, bytes_of(&real)),
        (rgba, PI_IMAGE_CHANNEL_TYPE_HALF_FLOAT, real, bytes_of(&[0x3400u16, 0x3C00, 0x4000, 0xB800])),
        (rgba, PI_IMAGE_CHANNEL_TYPE_UNORM_INT8, real, &[64, 255, 255, 0]),
        (rgba, PI_IMAGE_CHANNEL_TYPE_UNORM_INT16, real, bytes_of(&[16384u16, 65535, 65535, 0])),
        (rgba, PI_IMAGE_CHANNEL_TYPE_UNSIGNED_INT32, whole, bytes_of(&whole)),
        (rgba, PI_IMAGE_CHANNEL_TYPE_UNSIGNED_INT16, whole, bytes_of(&[1u16, 200, 65535, 3])),
        (rgba, PI_IMAGE_CHANNEL_TYPE_SIGNED_INT8, signed, bytes_of(&[1i8, -2, 127, -128])),
        (PI_IMAGE_CHANNEL_ORDER_BGRA, PI_IMAGE_CHANNEL_TYPE_UNORM_INT8, real, &[255, 255, 64, 0]),
        (PI_IMAGE_CHANNEL_ORDER_R, PI_IMAGE_CHANNEL_TYPE_FLOAT, real, bytes_of(&0.25f32)),
    ];
    for (order, channel, colour, pixel) in examples {
        let shape = flat(order, channel);
        let image = t.context().image(shape)?;
        queue.fill_image((&image, ORIGIN), colour, shape.extent)?;
        let expected = pixel.repeat(volume(shape.extent));
        assert_same!(pixels(&queue, &image, shape.extent)?, expected, "order {order:#x}, type {channel:#x}");
    }
    Ok(())
}

fn fills_cover_only_their_region(t: &Test) -> Outcome {
    needs_images(t)?;
    let (queue, colour) = (t.queue()?, [1.0f32, 2.0, 3.0, 4.0].map(f32::to_bits));
    for (kind, extent) in SHAPES {
        let ((image, mut expected), (inside, size, bytes)) =
            (noisy(t, floats(kind, extent), FLOAT_PIXEL, 1)?, interior(extent));
        queue.fill_image((&image, inside), colour, size)?;
        let filled = bytemuck::bytes_of(&colour).repeat(volume(size));
        copy_box(&mut expected, layout(extent, inside), &filled, Layout::default(), bytes);
        assert_same!(pixels(&queue, &image, extent)?, expected, "type {kind:#x}");
    }
    Ok(())
}

fn ramp(extent: [usize; 3]) -> Vec<f32> {
    (0..4 * volume(extent)).map(|index| index as f32).collect()
}

fn kernels_read_images(t: &Test) -> Outcome {
    needs_images(t)?;
    for (name, (kind, extent)) in [("load_2d", SHAPES[1]), ("load_3d", SHAPES[2])] {
        let (queue, values, flags) =
            (t.queue()?, ramp(extent), PI_MEM_FLAGS_ACCESS_RW | PI_MEM_FLAGS_HOST_PTR_COPY);
        let image = t.context().image_with(flags, floats(kind, extent), &Array::pageable(&values))?;
        let out = t.on_device(&vec![0f32; values.len()])?;
        queue.launch(&t.kernel(name, &[&out, &image])?, Range::new(extent))?;
        assert_same!(queue.download(&out)?, values, "{name}");
    }
    Ok(())
}

fn kernels_write_images(t: &Test) -> Outcome {
    needs_images(t)?;
    let (kind, extent) = SHAPES[1];
    let (queue, image, values) =
        (t.queue()?, t.context().image(floats(kind, extent))?, t.on_device(&ramp(extent))?);
    queue.launch(&t.kernel("store_2d", &[&image, &values])?, Range::new(extent))?;
    assert_same!(pixels(&queue, &image, extent)?, bytemuck::pod_collect_to_vec::<_, u8>(&ramp(extent)));
    Ok(())
}

fn formats_that_cuda_kernels_cannot_read_are_refused(t: &Test) -> Outcome {
    needs(t.backend == Backend::Cuda, "a limit of DPC++'s NVIDIA device code")?;
    needs_images(t)?;
    let (queue, out) = (t.queue()?, t.on_device(&[0f32; 4])?);
    for shape in [
        flat(PI_IMAGE_CHANNEL_ORDER_RGBA, PI_IMAGE_CHANNEL_TYPE_UNORM_INT8),
        flat(PI_IMAGE_CHANNEL_ORDER_R, PI_IMAGE_CHANNEL_TYPE_FLOAT),
    ] {
        let image = t.context().image(shape)?;
        let launch = t.kernel("load_2d", &[&out, &image]).and_then(|kernel| queue.launch(&kernel, 1));
        assert_ne!(assert_fails!(launch, PI_ERROR_IMAGE_FORMAT_NOT_SUPPORTED).message, "");
    }
    t.assert_usable()
}

const OUTSIDE_9_BY_5: [([usize; 3], [usize; 3]); 3] =
    [([1, 0, 0], [9, 1, 1]), ([0, 0, 1], [1, 1, 1]), ([usize::MAX, 0, 0], [2, 1, 1])];

fn bad_images_are_refused(t: &Test) -> Outcome {
    needs_images(t)?;
    let (context, queue, good) = (t.context(), t.queue()?, floats(PI_MEM_TYPE_IMAGE2D, [9, 5, 1]));
    let too_wide = t.device.info(PI_DEVICE_INFO_IMAGE2D_MAX_WIDTH).usize()? + 1;
    for extent in [[0, 5, 1], [too_wide, 5, 1], [usize::MAX, usize::MAX, 1]] {
        assert_fails!(
            context.image(ImageShape { extent, ..good }),
            PI_ERROR_INVALID_IMAGE_SIZE | PI_ERROR_INVALID_IMAGE_DESCRIPTOR
        );
    }
    assert_fails!(context.image(ImageShape { order: 1, ..good }), PI_ERROR_INVALID_IMAGE_FORMAT_DESCRIPTOR);
    assert_fails!(context.image(ImageShape { channel: 1, ..good }), PI_ERROR_INVALID_IMAGE_FORMAT_DESCRIPTOR);
    assert_fails!(context.image(ImageShape { kind: 1, ..good }), PI_ERROR_INVALID_IMAGE_DESCRIPTOR);

    let (image, host) = (context.image(good)?, Array::pageable(&[0u8; 1024]));
    for (origin, size) in OUTSIDE_9_BY_5 {
        assert_fails!(queue.read_image((host.at(0), PACKED), (&image, origin), size), PI_ERROR_INVALID_VALUE);
    }
    let other = context.image(flat(PI_IMAGE_CHANNEL_ORDER_RGBA, PI_IMAGE_CHANNEL_TYPE_UNORM_INT8))?;
    assert_fails!(
        queue.copy_image((&other, ORIGIN), (&image, ORIGIN), [1; 3]),
        PI_ERROR_IMAGE_FORMAT_MISMATCH
    );
    assert_fails!(queue.read(&host, (&image, 0), 4), PI_ERROR_INVALID_MEM_OBJECT);
    Ok(())
}

fn bad_fills_are_refused(t: &Test) -> Outcome {
    needs_images(t)?;
    let (context, queue) = (t.context(), t.queue()?);
    let image = context.image(floats(PI_MEM_TYPE_IMAGE2D, [9, 5, 1]))?;
    queue.fill_image((&image, ORIGIN), [0; 4], [9, 5, 1])?;
    for (origin, size) in OUTSIDE_9_BY_5 {
        assert_fails!(queue.fill_image((&image, origin), [0; 4], size), PI_ERROR_INVALID_VALUE);
    }
    assert_fails!(
        queue.fill_image((&context.buffer(64)?, ORIGIN), [0; 4], [1; 3]),
        PI_ERROR_INVALID_MEM_OBJECT
    );
    Ok(())
}

/// Calls `check` with each sampler there is, its modes, and the word that stands for it in a kernel.
fn for_every_sampler(t: &Test, check: impl Fn(&Sampler, [u32; 3], u32) -> Outcome) -> Outcome {
    needs_images(t)?;
    for word in 0..20 {
        let (normalised, addressing) = (word & 1, ADDRESSING_MODES[word as usize >> 2]);
        let filter = [PI_SAMPLER_FILTER_MODE_NEAREST, PI_SAMPLER_FILTER_MODE_LINEAR][word as usize >> 1 & 1];
        // OpenCL repeats only normalised coordinates.
        if t.is_syclone || normalised == 1 || word >> 2 < 3 {
            check(
                &t.context().sampler(normalised == 1, addressing, filter)?,
                [normalised, addressing, filter],
                word,
            )?;
        }
    }
    Ok(())
}

fn samplers_describe_themselves(t: &Test) -> Outcome {
    for_every_sampler(t, |sampler, [normalised, addressing, filter], _| {
        assert_eq!(sampler.info(PI_SAMPLER_INFO_NORMALIZED_COORDS).u32()?, normalised);
        assert_eq!(sampler.info(PI_SAMPLER_INFO_ADDRESSING_MODE).u32()?, addressing);
        assert_eq!(sampler.info(PI_SAMPLER_INFO_FILTER_MODE).u32()?, filter);
        assert_eq!(sampler.info(PI_SAMPLER_INFO_CONTEXT).usize()?, t.context().id());
        assert_eq!(sampler.clone().info(PI_SAMPLER_INFO_REFERENCE_COUNT).u32()?, 2);
        Ok(())
    })
}

fn samplers_reach_kernels(t: &Test) -> Outcome {
    t.needs_native_kernels()?;
    let (queue, out) = (t.queue()?, t.on_host(&[u32::MAX])?);
    for_every_sampler(t, |sampler, _, word| {
        queue.launch(&t.kernel("store", &[&out, sampler])?, 1)?.wait()?;
        // DPC++'s NVIDIA code would scale the coordinates of the two repeating modes twice.
        let is_scaled_anyway = t.is_syclone && t.backend == Backend::Cuda && word >> 2 >= 3;
        assert_eq!(out.get(0), word & !u32::from(is_scaled_anyway));
        Ok(())
    })
}

fn bad_samplers_are_refused(t: &Test) -> Outcome {
    needs_images(t)?;
    assert_fails!(t.context().sampler(true, 1, PI_SAMPLER_FILTER_MODE_NEAREST), PI_ERROR_INVALID_VALUE);
    assert_fails!(t.context().sampler(true, PI_SAMPLER_ADDRESSING_MODE_NONE, 1), PI_ERROR_INVALID_VALUE);
    Ok(())
}
