//! Buffers.

use super::prelude::*;

cases![
    a_copy_may_use_the_buffers_and_events_of_another_context,
    a_native_handle_gives_the_same_buffer_back,
    describes_itself,
    ranges_are_written_copied_and_read,
    host_pointer_is_copied_at_once,
    host_pointer_is_used,
    host_memory_is_allocated,
    read_only_buffers_can_be_read,
    sub_buffers_alias_their_parent,
    a_sub_buffer_outlives_its_parent,
    maps_read_and_write_a_range,
    a_map_waits_for_its_dependencies,
    several_maps_can_be_open,
    boxes_are_written_copied_and_read,
    a_buffer_released_in_flight_is_not_reused,
];

const READ_WRITE: pi_mem_flags = PI_MEM_FLAGS_ACCESS_RW;

fn describes_itself(t: &Test) -> Outcome {
    let buffer = t.context().buffer(1001)?;
    assert_eq!(buffer.info(PI_MEM_SIZE).usize()?, 1001);
    assert_eq!(buffer.info(PI_MEM_CONTEXT).usize()?, t.context().id());
    Ok(())
}

fn ranges_are_written_copied_and_read(t: &Test) -> Outcome {
    let queue = t.queue()?;
    for size in [1, 7, 4096, (3 << 20) + 5] {
        let (values, mut expected) = (noise(size, 1), noise(size + 40, 2));
        let (first, second) = (t.context().buffer(size + 3)?, t.buffer(&expected)?);
        let read = Array::pageable(&vec![0u8; size]);
        queue.write((&first, 3), &Array::pageable(&values), size)?;
        queue.copy_buffer((&second, 17), (&first, 3), size)?;
        queue.read(&read, (&second, 17), size)?.wait()?;
        expected[17..17 + size].copy_from_slice(&values);
        assert_same!(read.to_vec(), values, "size {size}");
        assert_same!(queue.contents::<u8>(&second)?, expected, "size {size}");
    }
    Ok(())
}

fn host_pointer_is_copied_at_once(t: &Test) -> Outcome {
    for flags in [PI_MEM_FLAGS_HOST_PTR_COPY, PI_MEM_FLAGS_HOST_PTR_COPY | PI_MEM_FLAGS_HOST_PTR_ALLOC] {
        let (queue, host) = (t.queue()?, Array::pageable(&[4u32; 100]));
        let buffer = t.context().buffer_with(READ_WRITE | flags, 400, &host)?;
        host.assign(&[9; 100]);
        queue.launch(&t.kernel("append", &[&buffer, &2])?, 100)?;
        assert_same!(queue.contents::<u32>(&buffer)?, [42; 100]);
        assert_same!(host.to_vec(), [9; 100]);
    }
    Ok(())
}

fn host_pointer_is_used(t: &Test) -> Outcome {
    let (queue, host) = (t.queue()?, Array::pageable(&[4u32; 101]));
    let buffer = t.context().buffer_with(READ_WRITE | PI_MEM_FLAGS_HOST_PTR_USE, 400, host.at(1))?;
    queue.launch(&t.kernel("append", &[&buffer, &2])?, 100)?;
    let (mapped, _) = queue.blocking().map((&buffer, 40), PI_MAP_READ, 80)?;
    assert_eq!(mapped.at(0), host.at(11), "the map is not in the user's memory");
    assert_same!(host.to_vec()[11..31], [42; 20]);
    queue.unmap(&buffer, &mapped)?.wait()?;
    assert_eq!(host.get(0), 4);
    Ok(())
}

fn host_memory_is_allocated(t: &Test) -> Outcome {
    let queue = t.queue()?;
    let buffer = t.context().buffer_with(READ_WRITE | PI_MEM_FLAGS_HOST_PTR_ALLOC, 400, Address::NULL)?;
    let (mapped, _) = queue.blocking().map((&buffer, 0), PI_MAP_WRITE_INVALIDATE_REGION, 400)?;
    mapped.assign(bytemuck::cast_slice(&[4u32; 100]));
    queue.unmap(&buffer, &mapped)?;
    queue.launch(&t.kernel("append", &[&buffer, &2])?, 100)?;
    assert_same!(queue.contents::<u32>(&buffer)?, [42; 100]);
    Ok(())
}

fn read_only_buffers_can_be_read(t: &Test) -> Outcome {
    let (queue, out, flags) =
        (t.queue()?, t.buffer(&[0u32; 64])?, PI_MEM_ACCESS_READ_ONLY | PI_MEM_FLAGS_HOST_PTR_COPY);
    let input = t.context().buffer_with(flags, 256, &Array::pageable(&counting(64)))?;
    queue.launch(&t.kernel("combine", &[&out, &input])?, 64)?;
    assert_same!(queue.contents::<u32>(&out)?, counting(64));
    Ok(())
}

/// The bytes to which a sub-buffer's origin must be aligned.
pub fn alignment(t: &Test) -> Result<usize> {
    Ok(t.device.info(PI_DEVICE_INFO_MEM_BASE_ADDR_ALIGN).u32()? as usize / 8)
}

fn sub_buffers_alias_their_parent(t: &Test) -> Outcome {
    let (queue, origin) = (t.queue()?, alignment(t)?);
    let mut expected = vec![4u32; origin];
    let parent = t.buffer(&expected)?;
    let (first, second) = (parent.part(origin, 40)?, parent.part(2 * origin, 8)?);
    assert_eq!(first.info(PI_MEM_SIZE).usize()?, 40);
    queue.launch(&t.kernel("append", &[&first, &2])?, 10)?;
    queue.copy_buffer((&second, 4), (&first, 0), 4)?;
    expected[origin / 4..][..10].fill(42);
    expected[origin / 2 + 1] = 42;
    assert_same!(queue.contents::<u32>(&parent)?, expected);
    queue.fill_buffer((&parent, 2 * origin), &[0], 4)?;
    assert_eq!(queue.contents::<u32>(&second)?, [0, 42]);
    Ok(())
}

fn a_sub_buffer_outlives_its_parent(t: &Test) -> Outcome {
    let origin = alignment(t)?;
    let values = noise(2 * origin, 1);
    let part = t.buffer(&values)?.part(origin, origin)?;
    let successor = t.buffer(&noise(2 * origin, 2))?;
    t.queue()?.fill_buffer((&successor, 0), &[0], 2 * origin)?.wait()?;
    assert_same!(t.queue()?.contents::<u8>(&part)?, values[origin..]);
    Ok(())
}

fn maps_read_and_write_a_range(t: &Test) -> Outcome {
    let (queue, mut expected) = (t.queue()?, noise(5000, 0));
    let buffer = t.buffer(&expected)?;
    for flags in [PI_MAP_READ, PI_MAP_WRITE, PI_MAP_READ | PI_MAP_WRITE, PI_MAP_WRITE_INVALIDATE_REGION] {
        let (mapped, _) = queue.blocking().map((&buffer, 101), flags, 3000)?;
        if flags != PI_MAP_WRITE_INVALIDATE_REGION {
            assert_same!(mapped.to_vec(), expected[101..3101], "flags {flags}");
        }
        if flags != PI_MAP_READ {
            // A map for writing keeps what is not written, unless it invalidates.
            let written = noise(if flags == PI_MAP_WRITE { 1000 } else { 3000 }, flags);
            mapped.assign(&written);
            expected[101..][..written.len()].copy_from_slice(&written);
        }
        queue.unmap(&buffer, &mapped)?;
        assert_same!(queue.contents::<u8>(&buffer)?, expected, "flags {flags}");
    }
    Ok(())
}

fn a_map_waits_for_its_dependencies(t: &Test) -> Outcome {
    let (queue, user, buffer) = (t.queue_with(OUT_OF_ORDER)?, t.user_event()?, t.buffer(&[0u32])?);
    let stored = queue.after([&user]).launch(&t.kernel("store", &[&buffer, &0x0403_0201])?, 1)?;
    let (mapped, ready) = queue.after([&stored]).map((&buffer, 0), PI_MAP_READ, 4)?;
    assert!(!ready.is_complete()?);
    user.set_status(PI_EVENT_COMPLETE)?;
    ready.wait()?;
    assert_eq!(mapped.to_vec(), [1, 2, 3, 4]);
    Ok(queue.unmap(&buffer, &mapped)?.wait()?)
}

fn several_maps_can_be_open(t: &Test) -> Outcome {
    let (queue, buffer) = (t.queue()?, t.buffer(&[1u8, 2, 3, 4, 5, 6])?);
    let map = |offset, flags| queue.blocking().map((&buffer, offset), flags, 2).map(|(mapped, _)| mapped);
    let maps = [map(0, PI_MAP_WRITE)?, map(2, PI_MAP_READ)?, map(2, PI_MAP_READ)?, map(4, PI_MAP_WRITE)?];
    maps[0].assign(&[7, 8]);
    maps[3].assign(&maps[2].to_vec());
    maps.iter().try_for_each(|mapped| queue.unmap(&buffer, mapped).map(drop))?;
    assert_eq!(queue.contents::<u8>(&buffer)?, [7, 8, 3, 4, 3, 4]);
    Ok(())
}

/// What a rectangular copy does, with a pitch of 0 meaning packed.
pub fn copy_box(
    target: &mut [u8],
    to: Layout,
    source: &[u8],
    from: Layout,
    [width, height, depth]: [usize; 3],
) {
    let row_start = |layout: Layout, y: usize, z: usize| {
        let row_pitch = if layout.row_pitch == 0 { width } else { layout.row_pitch };
        let slice_pitch = if layout.slice_pitch == 0 { row_pitch * height } else { layout.slice_pitch };
        layout.origin[0] + (layout.origin[1] + y) * row_pitch + (layout.origin[2] + z) * slice_pitch
    };
    for (y, z) in (0..depth).flat_map(|z| (0..height).map(move |y| (y, z))) {
        target[row_start(to, y, z)..][..width].copy_from_slice(&source[row_start(from, y, z)..][..width]);
    }
}

fn boxes_are_written_copied_and_read(t: &Test) -> Outcome {
    const BYTES: usize = 8192;
    let (queue, mut random) = (t.queue()?, fastrand::Rng::with_seed(1));
    for round in 0..40 {
        let size = [random.usize(1..40), random.usize(1..6), random.usize(1..4)];
        let [source, first, second, target] = [(); 4].map(|()| {
            let origin = [random.usize(..9), random.usize(..3), random.usize(..3)];
            let row_pitch = origin[0] + size[0] + random.usize(..20);
            let slice_pitch = row_pitch * (origin[1] + size[1] + random.usize(..3));
            if random.u8(..4) == 0 { Layout::default() } else { Layout { origin, row_pitch, slice_pitch } }
        });
        let [values, mut in_first, mut in_second, mut in_target] =
            [0, 1, 2, 3].map(|seed| noise(BYTES, seed));
        let (buffers, host) = ([t.buffer(&in_first)?, t.buffer(&in_second)?], Array::pageable(&in_target));
        queue.write_box((&buffers[0], first), (Array::pageable(&values).at(0), source), size)?;
        queue.copy_box((&buffers[1], second), (&buffers[0], first), size)?;
        queue.blocking().read_box((host.at(0), target), (&buffers[1], second), size)?;
        copy_box(&mut in_first, first, &values, source, size);
        copy_box(&mut in_second, second, &values, source, size);
        copy_box(&mut in_target, target, &values, source, size);
        assert_same!(queue.contents::<u8>(&buffers[0])?, in_first, "round {round}, write");
        assert_same!(queue.contents::<u8>(&buffers[1])?, in_second, "round {round}, copy");
        assert_same!(host.to_vec(), in_target, "round {round}, read");
    }
    Ok(())
}

fn a_buffer_released_in_flight_is_not_reused(t: &Test) -> Outcome {
    let (gate, slow, quick) = (t.gate()?, t.queue()?, t.queue()?);
    let (doomed, sevens) = (t.buffer(&[0u32; 256])?, t.on_host(&[7u32; 256])?);
    gate.hold(&slow)?;
    slow.launch(&t.kernel("store", &[&doomed, &9])?, 256)?;
    drop(doomed);
    let successor = t.context().buffer(1024)?;
    quick.blocking().write((&successor, 0), &sevens, 1024)?;
    gate.open();
    slow.finish()?;
    assert_same!(quick.contents::<u32>(&successor)?, [7; 256]);
    Ok(())
}

/// Unified Runtime's own suite asks for this.
fn a_copy_may_use_the_buffers_and_events_of_another_context(t: &Test) -> Outcome {
    t.needs_syclone()?;
    let (other, own) = (Context::new(t.devices())?, t.buffer(&[0u8; 4])?);
    let (foreign_queue, foreign) = (other.queue(&t.device, 0)?, other.buffer(4)?);
    let (filled, queue) = (foreign_queue.fill_buffer((&foreign, 0), &[7], 4)?, t.queue()?);
    queue.after([&filled]).copy_buffer((&own, 1), (&foreign, 0), 2)?;
    drop((foreign, foreign_queue, other));
    assert_eq!(queue.contents::<u8>(&own)?, [0, 7, 7, 0]);
    Ok(())
}

fn a_native_handle_gives_the_same_buffer_back(t: &Test) -> Outcome {
    t.needs_native_kernels()?;
    let buffer = t.buffer(&[1u32, 2, 3])?;
    let again = t.context().buffer_from_native(buffer.native(&t.device)?, false)?;
    assert_eq!(t.queue()?.contents::<u32>(&again)?, [1, 2, 3]);
    Ok(())
}
