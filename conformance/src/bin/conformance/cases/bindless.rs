//! The memory and the handles of bindless images. What kernels read from them is for the SYCL programs.

use std::ptr::{self, null, null_mut};

use syclone_conformance::call;

use super::prelude::*;

cases![pixels_go_in_and_out_of_each_kind, a_part_is_copied_by_way_of_pitched_memory, handles_end_once];

const PIXEL: usize = 4;

struct Image<'a> {
    t: &'a Test,
    format: pi_image_format,
    shape: pi_image_desc,
    memory: pi_image_mem_handle,
}

impl<'a> Image<'a> {
    fn new(t: &'a Test, kind: pi_mem_type, [width, height, depth]: [usize; 3]) -> Outcome<Self> {
        needs(!ur::is_in_use(), "the SYCL programs cover this for Unified Runtime")?;
        needs(
            t.device.info(PI_EXT_ONEAPI_DEVICE_INFO_BINDLESS_IMAGES_SUPPORT).flag()?,
            "needs bindless images",
        )?;
        let mut format = pi_image_format {
            image_channel_order: PI_IMAGE_CHANNEL_ORDER_RGBA,
            image_channel_data_type: PI_IMAGE_CHANNEL_TYPE_UNSIGNED_INT8,
        };
        let mut shape = pi_image_desc {
            image_type: kind,
            image_width: width,
            image_height: height,
            image_depth: depth,
            image_array_size: depth,
            image_row_pitch: 0,
            image_slice_pitch: 0,
            num_mip_levels: 1,
            num_samples: 0,
            buffer: null_mut(),
        };
        let (context, device) = (t.context().raw(), t.device.raw());
        // SAFETY: the handles are live, and the pointers are references.
        let memory = output(|memory| unsafe {
            call!(piextMemImageAllocate(context, device, &mut format, &mut shape, memory))
        })?;
        Ok(Self { t, format, shape, memory })
    }

    /// Each side is memory and an origin. On the host, rows are as long as the extent.
    fn copy(
        &self,
        direction: pi_image_copy_flags,
        to: (usize, [usize; 3]),
        from: (usize, [usize; 3]),
        extent: [usize; 3],
    ) -> Result {
        let (queue, [from_origin, to_origin, extent]) =
            (self.t.queue()?, [&from.1, &to.1, &extent].map(|lengths| lengths.as_ptr().cast_mut()));
        // SAFETY: the handles are live, and the memory outlasts the wait.
        unsafe {
            call!(piextMemImageCopy(
                queue.raw(),
                to.0 as _,
                from.0 as _,
                &self.format,
                &self.shape,
                direction,
                from_origin.cast(),
                to_origin.cast(),
                extent.cast(),
                extent.cast(),
                0,
                null(),
                null_mut()
            ))?;
        }
        queue.finish()
    }

    fn write(&self, to: usize, pixels: &[u8], extent: [usize; 3]) -> Result {
        self.copy(PI_IMAGE_COPY_HOST_TO_DEVICE, (to, [0; 3]), (pixels.as_ptr() as usize, [0; 3]), extent)
    }

    fn read(&self, origin: [usize; 3], extent: [usize; 3]) -> Result<Vec<u8>> {
        let mut pixels = vec![0; extent.iter().product::<usize>() * PIXEL];
        self.copy(
            PI_IMAGE_COPY_DEVICE_TO_HOST,
            (pixels.as_mut_ptr() as usize, [0; 3]),
            (self.memory as usize, origin),
            extent,
        )?;
        Ok(pixels)
    }

    fn free(&self) -> Result {
        // SAFETY: the handles are live.
        unsafe { call!(piextMemImageFree(self.t.context().raw(), self.t.device.raw(), self.memory)) }
    }
}

fn pixels_go_in_and_out_of_each_kind(t: &Test) -> Outcome {
    for (kind, extent @ [width, height, depth]) in [
        (PI_MEM_TYPE_IMAGE1D, [9, 1, 1]),
        (PI_MEM_TYPE_IMAGE2D, [9, 5, 1]),
        (PI_MEM_TYPE_IMAGE3D, [9, 5, 3]),
        (PI_MEM_TYPE_IMAGE1D_ARRAY, [9, 1, 3]),
        (PI_MEM_TYPE_IMAGE2D_ARRAY, [9, 5, 3]),
    ] {
        let (image, pixels) = (Image::new(t, kind, extent)?, noise(width * height * depth * PIXEL, 1));
        image.write(image.memory as usize, &pixels, extent)?;
        assert_same!(image.read([0; 3], extent)?, pixels, "{extent:?}");
        let last = image.read(extent.map(|length| length - 1), [1; 3])?;
        assert_eq!(last, pixels[pixels.len() - PIXEL..], "{extent:?}");
        assert_fails!(image.read([1, 0, 0], extent), PI_ERROR_INVALID_VALUE);
        image.free()?;
    }
    Ok(())
}

fn a_part_is_copied_by_way_of_pitched_memory(t: &Test) -> Outcome {
    let (mut image, pixels) = (Image::new(t, PI_MEM_TYPE_IMAGE2D, [9, 5, 1])?, noise(9 * 5 * PIXEL, 1));
    let (context, device, pitch) = (t.context().raw(), t.device.raw(), &mut image.shape.image_row_pitch);
    // SAFETY: the handles are live, and the pointers are null or references.
    let rows = output(|rows| unsafe {
        call!(piextUSMPitchedAlloc(rows, pitch, context, device, null_mut(), 9 * PIXEL, 5, 4))
    })? as usize;
    assert_eq!(*pitch % t.device.info(PI_EXT_ONEAPI_DEVICE_INFO_IMAGE_PITCH_ALIGN).u32()? as usize, 0);
    image.write(rows, &pixels, [9, 5, 1])?;
    image.copy(
        PI_IMAGE_COPY_DEVICE_TO_DEVICE,
        (image.memory as usize, [1, 1, 0]),
        (rows, [2, 3, 0]),
        [4, 2, 1],
    )?;
    let row = |y: usize| &pixels[(y * 9 + 2) * PIXEL..][..4 * PIXEL];
    assert_same!(image.read([1, 1, 0], [4, 2, 1])?, [row(3), row(4)].concat());
    Ok(t.context().free(Address(rows)).and(image.free())?)
}

fn handles_end_once(t: &Test) -> Outcome {
    let mut image = Image::new(t, PI_MEM_TYPE_IMAGE2D, [9, 5, 1])?;
    let (context, device, memory, mut width) = (t.context().raw(), t.device.raw(), image.memory, 0usize);
    let sampler =
        t.context().sampler(true, PI_SAMPLER_ADDRESSING_MODE_REPEAT, PI_SAMPLER_FILTER_MODE_NEAREST)?;
    let (format, shape, unused) = (&mut image.format, &mut image.shape, &mut null_mut());
    // SAFETY: the handles are live, and the pointers are null or references.
    unsafe {
        call!(piextMemImageGetInfo(
            memory,
            PI_IMAGE_INFO_WIDTH,
            ptr::from_mut(&mut width).cast(),
            null_mut()
        ))?;
        assert_eq!(width, 9);
        let plain = output(|view| {
            call!(piextMemUnsampledImageCreate(context, device, memory, format, shape, unused, view))
        })?;
        let sampled = output(|view| {
            call!(piextMemSampledImageCreate(
                context,
                device,
                memory,
                format,
                shape,
                sampler.raw(),
                unused,
                view
            ))
        })?;
        call!(piextMemUnsampledImageHandleDestroy(context, device, plain))?;
        call!(piextMemSampledImageHandleDestroy(context, device, sampled))?;
        image.free()?;
        t.needs_syclone()?;
        assert_fails!(
            call!(piextMemUnsampledImageHandleDestroy(context, device, plain)),
            PI_ERROR_INVALID_VALUE
        );
        assert_fails!(
            call!(piextMemSampledImageHandleDestroy(context, device, sampled)),
            PI_ERROR_INVALID_VALUE
        );
    }
    assert_fails!(image.free(), PI_ERROR_INVALID_VALUE);
    Ok(())
}
