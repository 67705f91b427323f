//! Order and overlap on queues.

use super::prelude::*;

cases![
    describes_itself,
    in_order_commands_wait_for_each_other,
    out_of_order_kernels_overlap,
    a_copy_overlaps_a_kernel,
    two_queues_overlap,
    out_of_order_commands_follow_their_wait_lists,
    a_barrier_orders_all_before_and_after,
    a_barrier_with_a_list_holds_later_commands,
    a_marker_with_no_list_covers_earlier_commands,
    finish_waits_for_every_command,
    flush_starts_work_and_does_not_wait,
    emptiness_is_reported,
    commands_need_no_event,
    work_outlives_its_queue,
    priorities_are_accepted,
    priorities_reach_the_stream,
];

const PRIORITIES: [pi_queue_properties; 2] =
    [PI_EXT_ONEAPI_QUEUE_FLAG_PRIORITY_LOW, PI_EXT_ONEAPI_QUEUE_FLAG_PRIORITY_HIGH];

fn describes_itself(t: &Test) -> Outcome {
    for flags in [0, OUT_OF_ORDER, PROFILING, OUT_OF_ORDER | PROFILING] {
        let queue = t.queue_with(flags)?;
        assert_eq!(queue.info(PI_QUEUE_INFO_PROPERTIES).u64()?, flags);
        assert_eq!(queue.info(PI_QUEUE_INFO_CONTEXT).usize()?, t.context().id());
        assert_eq!(queue.info(PI_QUEUE_INFO_DEVICE).usize()?, t.device.id());
        assert_eq!(queue.clone().info(PI_QUEUE_INFO_REFERENCE_COUNT).u32()?, 2);
    }
    Ok(())
}

fn in_order_commands_wait_for_each_other(t: &Test) -> Outcome {
    let (gate, trace, queue) = (t.gate()?, t.trace()?, t.queue()?);
    gate.hold(&queue)?;
    (1..=5).try_for_each(|digit| trace.mark(&queue, digit).map(drop))?;
    assert_eq!(trace.digits(), 0);
    gate.open();
    queue.finish()?;
    assert_eq!(trace.digits(), 12345);
    Ok(())
}

fn out_of_order_kernels_overlap(t: &Test) -> Outcome {
    let (gate, queue) = (t.gate()?, t.queue_with(OUT_OF_ORDER)?);
    gate.hold(&queue)?;
    gate.open_from(&queue)?;
    queue.finish()?;
    gate.assert_opened();
    Ok(())
}

fn a_copy_overlaps_a_kernel(t: &Test) -> Outcome {
    let (gate, queue, values) = (t.gate()?, t.queue_with(OUT_OF_ORDER)?, counting(1 << 18));
    let (source, target) = (t.on_device(&values)?, t.on_host(&vec![0u32; values.len()])?);
    gate.hold(&queue)?;
    queue.copy(&target, &source, source.bytes())?.wait()?;
    gate.open();
    assert_same!(target.to_vec(), values);
    Ok(queue.finish()?)
}

fn two_queues_overlap(t: &Test) -> Outcome {
    let (gate, first, second) = (t.gate()?, t.queue()?, t.queue()?);
    let held = gate.hold(&first)?;
    gate.open_from(&second)?.wait()?;
    held.wait()?;
    gate.assert_opened();
    Ok(())
}

fn out_of_order_commands_follow_their_wait_lists(t: &Test) -> Outcome {
    let (gate, trace, queue) = (t.gate()?, t.trace()?, t.queue_with(OUT_OF_ORDER)?);
    let held = gate.hold(&queue)?;
    let second = trace.mark(&queue.after([&held]), 2)?;
    let first = trace.mark(&queue, 1)?;
    first.wait()?;
    let third = trace.mark(&queue.after([&first, &second, &first]), 3)?;
    assert_eq!(trace.digits(), 1);
    gate.open();
    third.wait()?;
    assert_eq!(trace.digits(), 123);
    Ok(())
}

fn a_barrier_orders_all_before_and_after(t: &Test) -> Outcome {
    let (gate, trace, queue) = (t.gate()?, t.trace()?, t.queue_with(OUT_OF_ORDER)?);
    let others = (0..12).map(|_| t.trace()).collect::<Result<Vec<_>>>()?;
    trace.mark(&queue.after([&gate.hold(&queue)?]), 1)?;
    let barrier = queue.barrier()?;
    // More commands than a queue has streams, and one from a thread that has not yet used it.
    others.iter().try_for_each(|other| other.mark(&queue, 7).map(drop))?;
    on_another_thread(|| trace.mark(&queue, 2))?;
    assert!(others.iter().all(|other| other.digits() == 0) && !barrier.is_complete()?);
    gate.open();
    queue.finish()?;
    assert_eq!(trace.digits(), 12);
    Ok(())
}

fn a_barrier_with_a_list_holds_later_commands(t: &Test) -> Outcome {
    let (gate, trace, queue, other) = (t.gate()?, t.trace()?, t.queue_with(OUT_OF_ORDER)?, t.queue()?);
    queue.after([&gate.hold(&other)?]).barrier()?;
    let later = trace.mark(&queue, 1)?;
    assert_eq!(trace.digits(), 0);
    gate.assert_blocks(|| later.wait())?;
    assert_eq!(trace.digits(), 1);
    Ok(())
}

fn a_marker_with_no_list_covers_earlier_commands(t: &Test) -> Outcome {
    for flags in [0, OUT_OF_ORDER] {
        let (gate, trace, queue) = (t.gate()?, t.trace()?, t.queue_with(flags)?);
        queue.marker()?.wait()?;
        gate.hold(&queue)?;
        trace.mark(&queue, 1)?;
        let marker = queue.marker()?;
        gate.assert_blocks(|| marker.wait())?;
    }
    Ok(())
}

fn finish_waits_for_every_command(t: &Test) -> Outcome {
    let (gate, queue, data) = (t.gate()?, t.queue_with(OUT_OF_ORDER)?, t.on_host(&[0u32; 32])?);
    queue.finish()?;
    gate.hold(&queue)?;
    for index in 0..32 {
        queue.launch(&t.kernel("store", &[&data.at(index), &(index as u32)])?, 1)?;
    }
    gate.assert_blocks(|| queue.finish())?;
    assert_eq!(data.to_vec(), counting(32));
    Ok(())
}

fn flush_starts_work_and_does_not_wait(t: &Test) -> Outcome {
    let (gate, trace, queue) = (t.gate()?, t.trace()?, t.queue()?);
    gate.hold(&queue)?;
    (1..=3).try_for_each(|digit| trace.mark(&queue, digit).map(drop))?;
    queue.flush()?;
    gate.open();
    eventually("the flushed kernels ran", || trace.digits() == 123);
    Ok(())
}

fn emptiness_is_reported(t: &Test) -> Outcome {
    t.needs_syclone()?;
    for flags in [0, OUT_OF_ORDER] {
        let (gate, queue) = (t.gate()?, t.queue_with(flags)?);
        let is_empty = || queue.info(PI_EXT_ONEAPI_QUEUE_INFO_EMPTY).flag().unwrap();
        assert!(is_empty());
        gate.hold(&queue)?;
        assert!(!is_empty());
        gate.open();
        eventually("the queue became empty", is_empty);
    }
    Ok(())
}

fn commands_need_no_event(t: &Test) -> Outcome {
    for flags in [0, PI_EXT_ONEAPI_QUEUE_FLAG_DISCARD_EVENTS, OUT_OF_ORDER] {
        let (queue, counter) = (t.queue_with(flags)?, t.on_device(&[0u32])?);
        let kernel = t.kernel("count", &[&counter])?;
        (0..500).try_for_each(|_| queue.launch_without_event(&kernel, 2))?;
        queue.finish()?;
        assert_eq!(queue.download(&counter)?, [1000], "flags {flags:#x}");
    }
    Ok(())
}

fn work_outlives_its_queue(t: &Test) -> Outcome {
    let (gate, trace, queue) = (t.gate()?, t.trace()?, t.queue()?);
    gate.hold(&queue)?;
    trace.mark(&queue, 1)?;
    let last = trace.mark(&queue, 2)?;
    // The release may wait for the work, but need not.
    gate.assert_blocks(|| {
        drop(queue);
        trace.mark(&t.queue()?.after([&last]), 3)?.wait()
    })?;
    assert_eq!(trace.digits(), 123);
    Ok(())
}

fn priorities_are_accepted(t: &Test) -> Outcome {
    for flags in PRIORITIES.into_iter().flat_map(|priority| [priority, priority | OUT_OF_ORDER]) {
        let trace = t.trace()?;
        trace.mark(&t.queue_with(flags)?, 1)?.wait()?;
        assert_eq!(trace.digits(), 1);
    }
    Ok(())
}

fn priorities_reach_the_stream(t: &Test) -> Outcome {
    let driver = t.driver()?;
    for order in [0, OUT_OF_ORDER] {
        let [low, high] = PRIORITIES.map(|priority| {
            let queue = t.queue_with(priority | order)?;
            output(|out| driver.stream_priority(queue.native()?, out))
        });
        assert!(high? < low?, "a higher priority has a lower number");
    }
    Ok(())
}
