//! Status, waits, callbacks, user events and dependencies.

use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use super::prelude::*;

cases![
    describes_itself,
    status_advances_by_polling_alone,
    a_wait_covers_every_listed_event,
    a_wait_never_waits_for_later_work,
    a_dependency_never_waits_for_later_work,
    dependencies_cross_queues_without_blocking,
    long_wait_lists_are_followed,
    old_events_stay_complete,
    a_pageable_copy_behind_running_work_does_not_block,
    callbacks_run_once_with_no_further_call,
    callbacks_on_a_complete_event_run,
    callbacks_may_call_the_plugin,
    a_created_event_is_complete,
    a_user_event_holds_its_dependents,
    a_user_event_leaves_other_commands_free,
    a_user_event_wakes_waiters_and_callbacks,
    a_held_launch_keeps_its_arguments,
    a_failed_user_event_fails_its_dependents,
    a_user_event_is_set_once,
];

fn describes_itself(t: &Test) -> Outcome {
    let (queue, buffer, host) = (t.queue()?, t.buffer(&[0u32; 2])?, Array::pageable(&[0u32]));
    for (event, command) in [
        (queue.launch(&t.kernel("store", &[&buffer, &1])?, 1)?, PI_COMMAND_TYPE_NDRANGE_KERNEL),
        (queue.read(&host, (&buffer, 0), 4)?, PI_COMMAND_TYPE_MEM_BUFFER_READ),
        (queue.write((&buffer, 0), &host, 4)?, PI_COMMAND_TYPE_MEM_BUFFER_WRITE),
        (queue.copy_buffer((&buffer, 0), (&buffer, 4), 4)?, PI_COMMAND_TYPE_MEM_BUFFER_COPY),
        (queue.fill_buffer((&buffer, 0), &[1], 4)?, PI_COMMAND_TYPE_MEM_BUFFER_FILL),
        (queue.marker()?, PI_COMMAND_TYPE_MARKER),
        (queue.barrier()?, PI_COMMAND_TYPE_BARRIER),
    ] {
        assert_eq!(event.info(PI_EVENT_INFO_COMMAND_TYPE).u32()?, command);
        assert_eq!(event.info(PI_EVENT_INFO_COMMAND_QUEUE).usize()?, queue.id());
        assert_eq!(event.info(PI_EVENT_INFO_CONTEXT).usize()?, t.context().id());
        assert!(event.clone().info(PI_EVENT_INFO_REFERENCE_COUNT).u32()? >= 2);
    }
    Ok(queue.finish()?)
}

fn status_advances_by_polling_alone(t: &Test) -> Outcome {
    for flags in [0, OUT_OF_ORDER] {
        let (gate, trace, queue) = (t.gate()?, t.trace()?, t.queue_with(flags)?);
        let held = gate.hold(&queue)?;
        let last = trace.mark(&queue.after([&held]), 1)?;
        assert!(held.status()? > PI_EVENT_COMPLETE && last.status()? > PI_EVENT_COMPLETE);
        gate.open();
        eventually("the event completed", || last.is_complete().unwrap());
        assert!(held.is_complete()? && trace.digits() == 1);
    }
    Ok(())
}

fn a_wait_covers_every_listed_event(t: &Test) -> Outcome {
    let (gate, trace, slow, quick) = (t.gate()?, t.trace()?, t.queue()?, t.queue()?);
    let events = [trace.mark(&quick, 1)?, gate.hold(&slow)?, trace.mark(&quick, 2)?];
    gate.assert_blocks(|| Event::wait_for_all(&events))?;
    assert_eq!(trace.digits(), 12);
    Ok(())
}

fn a_wait_never_waits_for_later_work(t: &Test) -> Outcome {
    let (gate, trace, queue) = (t.gate()?, t.trace()?, t.queue()?);
    let earlier = trace.mark(&queue, 1)?;
    gate.hold(&queue)?;
    earlier.wait()?;
    assert!(earlier.is_complete()?);
    gate.open();
    Ok(queue.finish()?)
}

fn a_dependency_never_waits_for_later_work(t: &Test) -> Outcome {
    let (first, second, queue, other) = (t.gate()?, t.gate()?, t.queue()?, t.queue()?);
    let earlier = first.hold(&queue)?;
    second.enqueue(&queue)?;
    let dependent = other.after([&earlier]).marker()?;
    first.open();
    dependent.wait()?;
    second.wait_until_running();
    second.open();
    Ok(queue.finish()?)
}

fn dependencies_cross_queues_without_blocking(t: &Test) -> Outcome {
    let (gate, trace) = (t.gate()?, t.trace()?);
    let queues = [t.queue()?, t.queue_with(OUT_OF_ORDER)?, t.queue_with(PROFILING)?];
    let mut last = gate.hold(&queues[0])?;
    for digit in 1..=6 {
        last = trace.mark(&queues[digit as usize % 3].after([&last]), digit)?;
    }
    assert_eq!(trace.digits(), 0);
    gate.open();
    last.wait()?;
    assert_eq!(trace.digits(), 123456);
    Ok(())
}

fn long_wait_lists_are_followed(t: &Test) -> Outcome {
    let (queue, counter) = (t.queue_with(OUT_OF_ORDER)?, t.on_device(&[0u32])?);
    let kernel = t.kernel("count", &[&counter])?;
    let events = (0..3000).map(|_| queue.launch(&kernel, 1)).collect::<Result<Vec<_>>>()?;
    assert_eq!(t.queue()?.after(&events).download(&counter)?, [3000]);
    Ok(())
}

/// A plugin that recycles the driver's events must not let an old handle see new work.
fn old_events_stay_complete(t: &Test) -> Outcome {
    let (gate, trace, queue, other) = (t.gate()?, t.trace()?, t.queue()?, t.queue()?);
    let old = trace.mark(&queue, 1)?;
    (0..2000).try_for_each(|_| trace.mark(&queue, 0).map(drop))?;
    gate.hold(&queue)?;
    assert!(old.is_complete()?);
    trace.mark(&other.after([&old]), 1)?.wait()?;
    gate.open();
    Ok(queue.finish()?)
}

fn a_pageable_copy_behind_running_work_does_not_block(t: &Test) -> Outcome {
    for length in [1, 1 << 20] {
        let (gate, queue, values) = (t.gate()?, t.queue()?, counting(length));
        let zeros = vec![0u32; values.len()];
        let (source, device) = (Array::pageable(&values), t.on_device(&zeros)?);
        let (middle, target) = (Array::pageable(&zeros), Array::pageable(&zeros));
        gate.hold(&queue)?;
        queue.copy(&device, &source, source.bytes())?;
        queue.copy(&middle, &device, source.bytes())?;
        // This source gets its contents only when the copy before has run.
        queue.copy(&device, &middle, source.bytes())?;
        let last = queue.copy(&target, &device, source.bytes())?;
        gate.open();
        last.wait()?;
        assert_same!(target.to_vec(), values);
    }
    Ok(())
}

/// The statuses with which a callback on completion gets called.
fn watch(event: &Event) -> Result<Receiver<pi_event_status>> {
    let (sender, statuses) = mpsc::channel();
    event.on_status(PI_EVENT_COMPLETE, move |status| sender.send(status).unwrap_or(()))?;
    Ok(statuses)
}

fn only_call<T>(calls: &Receiver<T>) -> T {
    let first = calls.recv_timeout(Duration::from_secs(7)).expect("the callback is called");
    settle();
    assert!(calls.try_recv().is_err(), "the callback was called twice");
    first
}

fn callbacks_run_once_with_no_further_call(t: &Test) -> Outcome {
    let (gate, queue) = (t.gate()?, t.queue()?);
    let held = gate.hold(&queue)?;
    let watchers = [watch(&held)?, watch(&held)?];
    drop(held);
    settle();
    assert!(watchers.iter().all(|statuses| statuses.try_recv().is_err()));
    gate.open();
    assert_eq!(watchers.each_ref().map(only_call), [PI_EVENT_COMPLETE; 2]);
    Ok(())
}

fn callbacks_on_a_complete_event_run(t: &Test) -> Outcome {
    let event = t.trace()?.mark(&t.queue()?, 1)?;
    event.wait()?;
    assert_eq!(only_call(&watch(&event)?), PI_EVENT_COMPLETE);
    Ok(())
}

/// A driver's own callbacks may not call the driver, so a plugin cannot simply pass these on.
fn callbacks_may_call_the_plugin(t: &Test) -> Outcome {
    let (gate, queue, data) = (t.gate()?, t.queue()?, t.on_host(&[0u32])?);
    let (sender, launches) = mpsc::channel();
    let (kernel, own_queue) = (t.kernel("store", &[&data, &7])?, t.queue()?);
    gate.hold(&queue)?
        .on_status(PI_EVENT_COMPLETE, move |_| sender.send(own_queue.launch(&kernel, 1)).unwrap())?;
    gate.open();
    only_call(&launches)?.wait()?;
    assert_eq!(data.get(0), 7);
    Ok(())
}

/// DPC++ makes one to stand for a default-constructed `sycl::event`, and may then wait for it.
fn a_created_event_is_complete(t: &Test) -> Outcome {
    let (trace, event) = (t.trace()?, t.context().complete_event()?);
    assert!(event.is_complete()?);
    event.wait()?;
    trace.mark(&t.queue()?.after([&event]), 1)?.wait()?;
    assert_eq!(trace.digits(), 1);
    Ok(())
}

fn a_user_event_holds_its_dependents(t: &Test) -> Outcome {
    let (trace, queue, other, user) = (t.trace()?, t.queue()?, t.queue_with(OUT_OF_ORDER)?, t.user_event()?);
    assert_eq!(user.status()?, PI_EVENT_SUBMITTED);
    assert_eq!(user.info(PI_EVENT_INFO_COMMAND_TYPE).u32()?, PI_COMMAND_TYPE_USER);
    assert_eq!(user.info(PI_EVENT_INFO_COMMAND_QUEUE).usize()?, 0);
    trace.mark(&queue.after([&user]), 1)?;
    let last = trace.mark(&other.after([&trace.mark(&queue, 2)?]), 3)?;
    assert!(trace.digits() == 0 && !last.is_complete()?);
    user.set_status(PI_EVENT_COMPLETE)?;
    other.finish()?;
    assert_eq!(trace.digits(), 123);
    Ok(())
}

fn a_user_event_leaves_other_commands_free(t: &Test) -> Outcome {
    let (trace, queue, user) = (t.trace()?, t.queue_with(OUT_OF_ORDER)?, t.user_event()?);
    let held = trace.mark(&queue.after([&user]), 2)?;
    (0..20).try_for_each(|index| trace.mark(&queue, index / 19)?.wait())?;
    user.set_status(PI_EVENT_COMPLETE)?;
    held.wait()?;
    assert_eq!(trace.digits(), 12);
    Ok(())
}

fn a_user_event_wakes_waiters_and_callbacks(t: &Test) -> Outcome {
    let (user, queue) = (t.user_event()?, t.queue()?);
    let (statuses, marker) = (watch(&user)?, queue.after([&user]).marker()?);
    on_threads(4, |index| {
        match index {
            0 => user.wait()?,
            1 => marker.wait()?,
            2 => queue.finish()?,
            _ => {
                settle();
                user.set_status(PI_EVENT_COMPLETE)?;
            }
        }
        assert!(user.is_complete()?);
        Ok(())
    })?;
    assert_eq!(only_call(&statuses), PI_EVENT_COMPLETE);
    Ok(())
}

fn a_held_launch_keeps_its_arguments(t: &Test) -> Outcome {
    let (queue, user, out) = (t.queue()?, t.user_event()?, t.on_host(&[0u32; 2])?);
    let (buffer, mut pattern) = (t.buffer(&[0u32; 2])?, [5, 0, 0, 0]);
    let kernel = t.kernel("store", &[&buffer, &7])?;
    queue.after([&user]).fill_buffer((&buffer, 0), &pattern, 8)?;
    queue.launch(&kernel, 1)?;
    queue.read(&out, (&buffer, 0), 8)?;
    kernel.set(1, &9)?;
    std::hint::black_box(&mut pattern).fill(0);
    drop((kernel, buffer));
    user.set_status(PI_EVENT_COMPLETE)?;
    queue.finish()?;
    assert_eq!(out.to_vec(), [7, 5]);
    Ok(())
}

fn a_failed_user_event_fails_its_dependents(t: &Test) -> Outcome {
    let (trace, queue, user) = (t.trace()?, t.queue_with(OUT_OF_ORDER)?, t.user_event()?);
    let last = trace.mark(&queue.after([&trace.mark(&queue.after([&user]), 1)?]), 2)?;
    let statuses = watch(&last)?;
    user.set_status(-123)?;
    assert_eq!(user.status()?, -123);
    assert_fails!(last.wait(), PI_ERROR_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
    assert!(last.status()? < 0 && only_call(&statuses) < 0);
    assert_fails!(queue.finish(), PI_ERROR_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
    assert_eq!(trace.digits(), 0);
    t.assert_usable()
}

fn a_user_event_is_set_once(t: &Test) -> Outcome {
    let user = t.user_event()?;
    assert_fails!(user.set_status(PI_EVENT_RUNNING), PI_ERROR_INVALID_VALUE);
    user.set_status(PI_EVENT_COMPLETE)?;
    assert_fails!(user.set_status(-1), PI_ERROR_INVALID_OPERATION);
    assert!(user.is_complete()?);
    assert_fails!(t.queue()?.marker()?.set_status(PI_EVENT_COMPLETE), PI_ERROR_INVALID_EVENT);
    Ok(())
}
