//! Bad input gets OpenCL's code for it, changes nothing, and leaves the plugin usable.

use super::prelude::*;

cases![
    null_handles,
    handles_of_the_wrong_type,
    objects_of_another_context,
    unknown_queries,
    bad_queue_flags,
    bad_buffers,
    bad_sub_buffers,
    buffer_ranges_out_of_bounds,
    boxes_out_of_bounds,
    overlapping_copies,
    bad_fills,
    bad_maps,
    allocations_too_large,
    bad_alignments,
    bad_frees,
    null_usm_pointers,
    usm_ranges_out_of_bounds,
    bad_pitches,
];

/// Passes what `forge` makes in place of each kind of handle.
macro_rules! assert_forgeries_fail {
    ($t:expr, $forge:expr) => {{
        let (t, queue, buffer) = ($t, $t.queue()?, $t.buffer(&[0u32])?);
        let (kernel, host) = (t.kernel("store", &[&buffer, &1])?, Array::pageable(&[0u32]));
        assert_fails!(Platform::devices(&$forge(&queue), PI_DEVICE_TYPE_ALL), PI_ERROR_INVALID_PLATFORM);
        assert_fails!(Device::info(&$forge(&queue), PI_DEVICE_INFO_NAME).size(), PI_ERROR_INVALID_DEVICE);
        assert_fails!(t.context().queue(&$forge(&queue), 0), PI_ERROR_INVALID_DEVICE);
        assert_fails!(Context::buffer(&$forge(&queue), 4), PI_ERROR_INVALID_CONTEXT);
        assert_fails!(
            Context::allocate(&$forge(&queue), Usm::Host, &t.device, 4, 0),
            PI_ERROR_INVALID_CONTEXT
        );
        assert_fails!(Queue::finish(&$forge(&buffer)), PI_ERROR_INVALID_QUEUE);
        assert_fails!(Queue::launch(&$forge(&buffer), &kernel, 1), PI_ERROR_INVALID_QUEUE);
        assert_fails!(queue.launch(&$forge(t.program()), 1), PI_ERROR_INVALID_KERNEL);
        assert_fails!(queue.read(&host, (&$forge(&kernel), 0), 4), PI_ERROR_INVALID_MEM_OBJECT);
        assert_fails!(Mem::try_clone(&$forge(&kernel)), PI_ERROR_INVALID_MEM_OBJECT);
        assert_fails!(Program::kernel(&$forge(&kernel), "store", &[]), PI_ERROR_INVALID_PROGRAM);
        assert_fails!(Sampler::try_clone(&$forge(&buffer)), PI_ERROR_INVALID_SAMPLER);
        assert_fails!(Event::wait(&$forge(&queue)), PI_ERROR_INVALID_EVENT);
        assert_fails!(queue.after([&*$forge(&queue)]).launch(&kernel, 1), PI_ERROR_INVALID_EVENT_WAIT_LIST);
        assert_eq!(queue.contents::<u32>(&buffer)?, [0]);
        t.assert_usable()
    }};
}

fn null_handles(t: &Test) -> Outcome {
    fn null<T: Object, U: Object>(_: &Handle<T>) -> std::mem::ManuallyDrop<Handle<U>> {
        Handle::null()
    }
    assert_forgeries_fail!(t, null)
}

fn handles_of_the_wrong_type(t: &Test) -> Outcome {
    t.needs_syclone()?;
    assert_forgeries_fail!(t, Handle::disguised)
}

fn objects_of_another_context(t: &Test) -> Outcome {
    let (other, own) = (Context::new(t.devices())?, t.buffer(&[0u32])?);
    let foreign_queue = other.queue(&t.device, 0)?;
    assert_fails!(foreign_queue.launch(&t.kernel("store", &[&own, &1])?, 1), PI_ERROR_INVALID_CONTEXT);
    t.assert_usable()
}

fn unknown_queries(t: &Test) -> Outcome {
    const UNKNOWN: u32 = 0x7654_3210;
    let (platform, queue, buffer, kernel) =
        (t.device.platform()?, t.queue()?, t.buffer(&[0u32])?, t.kernel("store", &[])?);
    let (event, data) = (queue.marker()?, t.on_host(&[0u32])?);
    for query in [
        platform.info(UNKNOWN),
        t.device.info(UNKNOWN),
        t.context().info(UNKNOWN),
        t.context().pointer_info(data.at(0), UNKNOWN),
        t.program().info(UNKNOWN),
        t.program().build_info(&t.device, UNKNOWN),
        queue.info(UNKNOWN),
        buffer.info(UNKNOWN),
        kernel.info(UNKNOWN),
        kernel.group_info(&t.device, UNKNOWN),
        event.info(UNKNOWN),
    ] {
        assert_fails!(query.u64(), PI_ERROR_INVALID_VALUE);
    }
    assert_fails!(platform.devices(1 << 40), PI_ERROR_INVALID_DEVICE_TYPE);
    assert_fails!(event.on_status(99, drop), PI_ERROR_INVALID_VALUE);
    Ok(())
}

fn bad_queue_flags(t: &Test) -> Outcome {
    for flags in [1 << 40, PI_EXT_ONEAPI_QUEUE_FLAG_PRIORITY_LOW | PI_EXT_ONEAPI_QUEUE_FLAG_PRIORITY_HIGH] {
        assert_fails!(t.queue_with(flags), PI_ERROR_INVALID_VALUE | PI_ERROR_INVALID_QUEUE_PROPERTIES);
    }
    assert_fails!(Context::new(&[]), PI_ERROR_INVALID_VALUE);
    Ok(())
}

fn bad_buffers(t: &Test) -> Outcome {
    let (context, host) = (t.context(), Array::pageable(&[0u32]));
    assert_fails!(context.buffer(0), PI_ERROR_INVALID_BUFFER_SIZE);
    for flag in [PI_MEM_FLAGS_HOST_PTR_USE, PI_MEM_FLAGS_HOST_PTR_COPY] {
        assert_fails!(context.buffer_with(flag, 4, Address::NULL), PI_ERROR_INVALID_HOST_PTR);
    }
    for flags in [PI_MEM_FLAGS_HOST_PTR_COPY, 1 << 40] {
        assert_fails!(
            context.buffer_with(PI_MEM_FLAGS_HOST_PTR_USE | flags, 4, &host),
            PI_ERROR_INVALID_VALUE
        );
    }
    Ok(())
}

fn bad_sub_buffers(t: &Test) -> Outcome {
    let step = super::buffer::alignment(t)?;
    let buffer = t.context().buffer(2 * step)?;
    for (origin, size) in [(step, step + 1), (2 * step, 1), (step, usize::MAX)] {
        assert_fails!(buffer.part(origin, size), PI_ERROR_INVALID_VALUE);
    }
    assert_fails!(buffer.part(0, 0), PI_ERROR_INVALID_BUFFER_SIZE);
    assert_fails!(buffer.part(1, 4), PI_ERROR_MISALIGNED_SUB_BUFFER_OFFSET);
    assert_fails!(buffer.part(0, step)?.part(0, 4), PI_ERROR_INVALID_MEM_OBJECT);
    Ok(())
}

fn buffer_ranges_out_of_bounds(t: &Test) -> Outcome {
    let (queue, buffer, large, host) =
        (t.queue()?, t.buffer(&[7u8; 100])?, t.buffer(&[0u8; 200])?, Array::pageable(&[0u8; 200]));
    for (offset, size) in [(0, 101), (100, 1), (99, 2), (usize::MAX, 2), (2, usize::MAX)] {
        let place = (&buffer, offset);
        assert_fails!(queue.read(&host, place, size), PI_ERROR_INVALID_VALUE);
        assert_fails!(queue.write(place, &host, size), PI_ERROR_INVALID_VALUE);
        assert_fails!(queue.copy_buffer(place, (&large, 0), size), PI_ERROR_INVALID_VALUE);
        assert_fails!(queue.copy_buffer((&large, 0), place, size), PI_ERROR_INVALID_VALUE);
        assert_fails!(queue.fill_buffer(place, &[0], size), PI_ERROR_INVALID_VALUE);
        assert_fails!(queue.map(place, PI_MAP_READ, size), PI_ERROR_INVALID_VALUE);
    }
    assert_fails!(queue.read(Address::NULL, (&buffer, 0), 4), PI_ERROR_INVALID_VALUE);
    assert_same!(queue.contents::<u8>(&buffer)?, [7; 100]);
    Ok(())
}

fn boxes_out_of_bounds(t: &Test) -> Outcome {
    let (queue, buffer, host) = (t.queue()?, t.buffer(&[7u8; 100])?, Array::pageable(&[0u8; 1000]));
    let (packed, layout) = ((host.at(0), Layout::default()), |origin, row_pitch, slice_pitch| Layout {
        origin,
        row_pitch,
        slice_pitch,
    });
    for (place, size) in [
        (layout([0, 0, 0], 0, 0), [10, 11, 1]),
        (layout([1, 9, 0], 10, 0), [10, 1, 1]),
        (layout([0, 0, 0], 4, 0), [5, 2, 1]),
        (layout([0, 0, 0], 10, 10), [5, 2, 2]),
        (layout([0, 2, 0], 1 << 63, 0), [1, 1, 1]),
        (layout([usize::MAX, 0, 0], 0, 0), [2, 1, 1]),
    ] {
        assert_fails!(queue.write_box((&buffer, place), packed, size), PI_ERROR_INVALID_VALUE);
        assert_fails!(queue.read_box(packed, (&buffer, place), size), PI_ERROR_INVALID_VALUE);
    }
    assert_same!(queue.contents::<u8>(&buffer)?, [7; 100]);
    Ok(())
}

fn overlapping_copies(t: &Test) -> Outcome {
    let (queue, buffer) = (t.queue()?, t.buffer(&[1u8, 2, 3, 4, 5, 6])?);
    assert_fails!(queue.copy_buffer((&buffer, 2), (&buffer, 0), 3), PI_ERROR_MEM_COPY_OVERLAP);
    queue.copy_buffer((&buffer, 3), (&buffer, 0), 3)?;
    assert_eq!(queue.contents::<u8>(&buffer)?, [1, 2, 3, 1, 2, 3]);
    Ok(())
}

fn bad_fills(t: &Test) -> Outcome {
    let (queue, buffer) = (t.queue()?, t.buffer(&[7u8; 16])?);
    assert_fails!(queue.fill_buffer((&buffer, 0), &[], 8), PI_ERROR_INVALID_VALUE);
    assert_fails!(queue.fill_buffer((&buffer, 0), &[0; 4], 6), PI_ERROR_INVALID_VALUE);
    assert_same!(queue.contents::<u8>(&buffer)?, [7; 16]);
    Ok(())
}

fn bad_maps(t: &Test) -> Outcome {
    let (queue, buffer) = (t.queue()?, t.buffer(&[7u8; 16])?);
    assert_fails!(queue.map((&buffer, 0), 1 << 40, 4), PI_ERROR_INVALID_VALUE);
    assert_fails!(queue.unmap(&buffer, &Array::pageable(&[0u8])), PI_ERROR_INVALID_VALUE);
    let (mapped, _) = queue.blocking().map((&buffer, 0), PI_MAP_READ, 4)?;
    queue.unmap(&buffer, &mapped)?.wait()?;
    assert_fails!(queue.unmap(&buffer, &mapped), PI_ERROR_INVALID_VALUE);
    Ok(())
}

fn allocations_too_large(t: &Test) -> Outcome {
    let just_over = t.device.info(PI_DEVICE_INFO_MAX_MEM_ALLOC_SIZE).usize()? + 1;
    assert_fails!(t.context().buffer(just_over), PI_ERROR_INVALID_BUFFER_SIZE);
    assert_fails!(t.context().allocate(Usm::Device, &t.device, just_over, 0), PI_ERROR_INVALID_BUFFER_SIZE);
    for size in [1 << 60, usize::MAX] {
        assert_fails!(t.context().buffer(size), PI_ERROR_INVALID_BUFFER_SIZE);
        for kind in t.usm_kinds()? {
            assert_fails!(t.context().allocate(kind, &t.device, size, 64), PI_ERROR_INVALID_BUFFER_SIZE);
        }
    }
    t.assert_usable()
}

fn bad_alignments(t: &Test) -> Outcome {
    for (kind, alignment) in
        t.usm_kinds()?.into_iter().flat_map(|kind| [(kind, 3), (kind, 48), (kind, u32::MAX)])
    {
        assert_fails!(t.context().allocate(kind, &t.device, 64, alignment), PI_ERROR_INVALID_VALUE);
    }
    Ok(())
}

fn bad_frees(t: &Test) -> Outcome {
    let (live, freed) = (t.on_device(&[7u32; 16])?, t.on_device(&[0u32; 16])?.at(0));
    for address in [Array::pageable(&[0u32]).at(0), live.at(1), freed] {
        assert_fails!(t.context().free(address), PI_ERROR_INVALID_VALUE);
    }
    assert_same!(t.queue()?.download(&live)?, [7; 16]);
    t.assert_usable()
}

fn null_usm_pointers(t: &Test) -> Outcome {
    let (queue, data) = (t.queue()?, t.on_device(&[0u32])?);
    assert_fails!(queue.copy(Address::NULL, &data, 4), PI_ERROR_INVALID_VALUE);
    assert_fails!(queue.copy(&data, Address::NULL, 4), PI_ERROR_INVALID_VALUE);
    assert_fails!(queue.memset(Address::NULL, 0, 4), PI_ERROR_INVALID_VALUE);
    t.assert_usable()
}

/// A cache puts other allocations next to this one, so the driver could not tell.
fn usm_ranges_out_of_bounds(t: &Test) -> Outcome {
    t.needs_syclone()?;
    let (queue, data, host) = (t.queue()?, t.on_device(&[7u8; 100])?, Array::pageable(&[0u8; 200]));
    for (offset, size) in [(0, 101), (99, 2), (2, usize::MAX)] {
        assert_fails!(queue.copy(data.at(offset), &host, size), PI_ERROR_INVALID_VALUE);
        assert_fails!(queue.copy(&host, data.at(offset), size), PI_ERROR_INVALID_VALUE);
        assert_fails!(queue.memset(data.at(offset), 0, size), PI_ERROR_INVALID_VALUE);
    }
    assert_same!(queue.download(&data)?, [7; 100]);
    Ok(())
}

fn bad_pitches(t: &Test) -> Outcome {
    super::usm::needs_2d(t, PI_EXT_ONEAPI_CONTEXT_INFO_USM_FILL2D_SUPPORT)?;
    let (queue, data, host) = (t.queue()?, t.on_device(&[7u8; 100])?, Array::pageable(&[0u8; 200]));
    for (pitch, size) in [(4, [5, 2]), (10, [10, 11]), (1 << 63, [1, 3])] {
        assert_fails!(queue.fill_2d((data.at(0), pitch), &[0], size), PI_ERROR_INVALID_VALUE);
        assert_fails!(queue.memset_2d((data.at(0), pitch), 0, size), PI_ERROR_INVALID_VALUE);
        assert_fails!(queue.copy_2d((data.at(0), pitch), (host.at(0), 10), size), PI_ERROR_INVALID_VALUE);
    }
    assert_same!(queue.download(&data)?, [7; 100]);
    Ok(())
}
