//! Unified shared memory.

use super::buffer::copy_box;
use super::prelude::*;

cases![
    kernels_use_every_kind,
    copies_join_every_pair_of_kinds,
    large_pageable_copies_arrive_whole,
    copies_in_2d_keep_the_gaps,
    empty_commands_keep_their_place,
    pointers_are_described,
    foreign_pointers_are_unknown,
    alignments_are_honoured,
    size_zero_gives_null,
    live_allocations_do_not_overlap,
    hints_are_harmless,
    memory_freed_in_flight_is_not_reused,
    memory_freed_behind_a_user_event_is_not_reused,
    cached_memory_is_bounded,
];

/// One array of each kind that the device has, and a pageable one.
fn every_kind(t: &Test, values: &[u8]) -> Result<Vec<Array<u8>>> {
    let arrays = t.usm_kinds()?.into_iter().map(|kind| t.array(kind, values));
    arrays.chain([Ok(Array::pageable(values))]).collect()
}

fn kernels_use_every_kind(t: &Test) -> Outcome {
    for kind in t.usm_kinds()? {
        let (queue, data) = (t.queue()?, t.array(kind, &[4u32; 1000])?);
        let kernel = t.kernel("append", &[&data.at(1), &2])?;
        kernel.allow_indirect_access()?;
        queue.launch(&kernel, 998)?.wait()?;
        let values = if kind == Usm::Device { queue.download(&data)? } else { data.to_vec() };
        assert_same!(values, [&[4][..], &[42; 998], &[4]].concat(), "{kind:?}");
    }
    Ok(())
}

fn copies_join_every_pair_of_kinds(t: &Test) -> Outcome {
    let (queue, values, background) = (t.queue()?, noise(70_000, 1), noise(70_000, 2));
    for (from, source) in every_kind(t, &values)?.iter().enumerate() {
        for (to, target) in every_kind(t, &background)?.iter().enumerate() {
            let mut expected = background.clone();
            for (at, size) in [(0, 1), (3, 5), (1001, 66_001)] {
                queue.copy(target.at(at), source.at(at + 2), size)?;
                expected[at..][..size].copy_from_slice(&values[at + 2..][..size]);
            }
            assert_same!(queue.download(target)?, expected, "kind {from} to kind {to}");
        }
    }
    Ok(())
}

fn large_pageable_copies_arrive_whole(t: &Test) -> Outcome {
    let (queue, values) = (t.queue()?, noise((48 << 20) + 13, 1));
    let data = t.context().array::<u8>(Usm::Device, &t.device, values.len())?;
    let (source, target) = (Array::pageable(&values), Array::pageable(&vec![0u8; values.len()]));
    queue.copy(&data, source.at(1), values.len() - 1)?;
    queue.copy(target.at(1), &data, values.len() - 1)?.wait()?;
    assert_same!(target.to_vec()[1..], values[1..]);
    Ok(())
}

pub fn needs_2d(t: &Test, query: pi_context_info) -> Outcome {
    // Syclone has all of them, and hides one from DPC++, which would call it with the wrong units.
    needs(t.is_syclone || t.context().info(query).flag()?, "the context has no 2D operations")
}

fn copies_in_2d_keep_the_gaps(t: &Test) -> Outcome {
    needs_2d(t, PI_EXT_ONEAPI_CONTEXT_INFO_USM_MEMCPY2D_SUPPORT)?;
    let (queue, values, background) = (t.queue()?, noise(9000, 1), noise(9000, 2));
    let layout = |x, row_pitch| Layout { origin: [x, 0, 0], row_pitch, slice_pitch: 0 };
    for (from, source) in every_kind(t, &values)?.iter().enumerate() {
        for (to, target) in every_kind(t, &background)?.iter().enumerate() {
            let mut expected = background.clone();
            for (to_pitch, from_pitch, width, height) in [(64, 64, 64, 9), (101, 77, 53, 80), (9, 3, 1, 900)]
            {
                queue.copy_2d((target.at(5), to_pitch), (source.at(2), from_pitch), [width, height])?;
                copy_box(
                    &mut expected,
                    layout(5, to_pitch),
                    &values,
                    layout(2, from_pitch),
                    [width, height, 1],
                );
            }
            assert_same!(queue.download(target)?, expected, "kind {from} to kind {to}");
        }
    }
    Ok(())
}

fn empty_commands_keep_their_place(t: &Test) -> Outcome {
    t.needs_syclone()?;
    let (gate, queue, data) = (t.gate()?, t.queue_with(OUT_OF_ORDER)?, t.on_device(&[1u8, 2])?);
    let held = gate.hold(&queue)?;
    let copied = queue.after([&held]).copy(data.at(0), data.at(1), 0)?;
    let set = queue.after([&copied]).memset(&data, 9, 0)?;
    let launched = queue.after([&set]).launch(&t.kernel("store", &[&data, &9])?, 0)?;
    gate.assert_blocks(|| launched.wait())?;
    assert_eq!(queue.download(&data)?, [1, 2]);
    Ok(())
}

fn pointers_are_described(t: &Test) -> Outcome {
    for (kind, size) in
        t.usm_kinds()?.into_iter().flat_map(|kind| [(kind, 1), (kind, 1000), (kind, (5 << 20) + 1)])
    {
        let array = t.context().array::<u8>(kind, &t.device, size)?;
        for inside in [array.at(0), array.at(size / 2), array.at(size - 1)] {
            let info = |name| t.context().pointer_info(inside, name);
            let (expected, device) = match kind {
                Usm::Device => (PI_MEM_TYPE_DEVICE, t.device.id()),
                Usm::Shared => (PI_MEM_TYPE_SHARED, t.device.id()),
                Usm::Host => (PI_MEM_TYPE_HOST, 0),
            };
            assert_eq!(info(PI_MEM_ALLOC_TYPE).u32()?, expected);
            assert_eq!(info(PI_MEM_ALLOC_BASE_PTR).usize()?, array.at(0).0);
            assert_eq!(info(PI_MEM_ALLOC_SIZE).usize()?, size);
            assert_eq!(info(PI_MEM_ALLOC_DEVICE).usize()?, device, "{kind:?}");
        }
    }
    Ok(())
}

fn foreign_pointers_are_unknown(t: &Test) -> Outcome {
    let freed = t.on_device(&[0u32; 100])?.at(0);
    for address in [Array::pageable(&[0u32]).at(0), freed] {
        assert_eq!(t.context().pointer_info(address, PI_MEM_ALLOC_TYPE).u32()?, PI_MEM_TYPE_UNKNOWN);
    }
    Ok(())
}

fn alignments_are_honoured(t: &Test) -> Outcome {
    // OpenCL promises no more than the size of its largest type.
    let largest = if t.is_syclone { 22 } else { 7 };
    for kind in t.usm_kinds()? {
        let mut live = Vec::new();
        for alignment in (0..=largest).map(|bits| 1 << bits).chain([0]).flat_map(|alignment| [alignment; 2]) {
            let address = t.context().allocate(kind, &t.device, 24, alignment)?;
            assert!(
                address != Address::NULL && address.0 % alignment.max(16) as usize == 0,
                "{kind:?} {alignment}"
            );
            live.push(address);
        }
        live.into_iter().try_for_each(|address| t.context().free(address))?;
    }
    Ok(())
}

fn size_zero_gives_null(t: &Test) -> Outcome {
    t.needs_syclone()?;
    for kind in t.usm_kinds()? {
        assert_eq!(t.context().allocate(kind, &t.device, 0, 0)?, Address::NULL);
    }
    Ok(t.context().free(Address::NULL)?)
}

fn live_allocations_do_not_overlap(t: &Test) -> Outcome {
    let (kinds, mut random, mut live) =
        (t.usm_kinds()?, fastrand::Rng::with_seed(1), Vec::<Array<u8>>::new());
    for _ in 0..1500 {
        if live.len() > 100 {
            live.swap_remove(random.usize(..live.len()));
        }
        let bound = 1 << random.u32(..22);
        let new =
            t.context().array(kinds[random.usize(..kinds.len())], &t.device, random.usize(1..=bound))?;
        let ends_before =
            |first: &Array<u8>, second: &Array<u8>| first.at(first.length()).0 <= second.at(0).0;
        assert!(live.iter().all(|old| ends_before(old, &new) || ends_before(&new, old)));
        live.push(new);
    }
    Ok(())
}

fn hints_are_harmless(t: &Test) -> Outcome {
    let (queue, values) = (t.queue()?, noise(20_000, 1));
    for array in every_kind(t, &values)? {
        queue.prefetch(array.at(3), 10_000)?;
        for advice in (0..12).map(|bit| 1 << bit).chain([PI_MEM_ADVICE_RESET, PI_MEM_ADVICE_UNKNOWN]) {
            queue.advise(array.at(3), 10_000, advice)?.wait()?;
        }
        queue.prefetch(&array, array.bytes())?.wait()?;
        assert_same!(queue.download(&array)?, values);
    }
    t.assert_usable()
}

/// Frees memory that a kernel on the stalled queue will write, and asserts that no new allocation suffers.
fn assert_not_reused<R: FnOnce() -> Result>(t: &Test, stall: impl Fn(&Queue) -> Outcome<R>) -> Outcome {
    t.needs_syclone()?;
    for kind in t.usm_kinds()? {
        let (slow, quick) = (t.queue()?, t.queue()?);
        let (doomed, sevens) = (t.array(kind, &[0u32; 256])?, t.on_host(&[7u32; 256])?);
        let resume = stall(&slow)?;
        slow.launch_without_event(&t.kernel("store", &[&doomed, &9])?, 256)?;
        on_another_thread(|| drop(doomed));
        let successors =
            (0..8).map(|_| t.context().array::<u32>(kind, &t.device, 256)).collect::<Result<Vec<_>>>()?;
        successors.iter().try_for_each(|successor| quick.copy(successor, &sevens, 1024).map(drop))?;
        quick.finish()?;
        resume()?;
        slow.finish()?;
        for successor in &successors {
            assert_same!(quick.download(successor)?, [7; 256], "{kind:?}");
        }
    }
    Ok(())
}

fn memory_freed_in_flight_is_not_reused(t: &Test) -> Outcome {
    assert_not_reused(t, |queue| {
        let gate = t.gate()?;
        let held = gate.hold(queue)?;
        Ok(move || {
            gate.open();
            held.wait()
        })
    })
}

fn memory_freed_behind_a_user_event_is_not_reused(t: &Test) -> Outcome {
    assert_not_reused(t, |queue| {
        let user = t.user_event()?;
        queue.after([&user]).marker()?;
        Ok(move || user.set_status(PI_EVENT_COMPLETE))
    })
}

/// No block is asked for twice, and together they are twice the device's memory.
fn cached_memory_is_bounded(t: &Test) -> Outcome {
    let (queue, memory) = (t.queue()?, t.device.info(PI_DEVICE_INFO_GLOBAL_MEM_SIZE).usize()?);
    for step in 0..16 {
        let block = t.context().array::<u8>(Usm::Device, &t.device, memory / 16 + step * (memory / 120))?;
        let last = block.at(block.length() - 1);
        let read = Array::pageable(&[0u8]);
        queue.memset(last, 7, 1)?;
        queue.blocking().copy(&read, last, 1)?;
        assert_eq!(read.get(0), 7);
    }
    Ok(())
}
