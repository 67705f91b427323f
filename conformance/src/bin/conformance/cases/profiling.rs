//! The times of commands.

use super::prelude::*;

cases![
    times_are_ordered_for_every_command,
    times_cover_the_run_and_not_the_wait,
    times_are_on_the_devices_clock,
    times_have_microsecond_steps,
    times_need_a_profiling_queue,
];

/// When a command was queued and submitted, and when it started and ended.
fn times(event: &Event) -> Result<[u64; 4]> {
    event.wait()?;
    let time = |step| event.time(PI_PROFILING_INFO_COMMAND_QUEUED + step);
    Ok([time(0)?, time(1)?, time(2)?, time(3)?])
}

fn times_are_ordered_for_every_command(t: &Test) -> Outcome {
    for flags in [PROFILING, PROFILING | OUT_OF_ORDER] {
        let (queue, buffer, data) =
            (t.queue_with(flags)?, t.buffer(&[0u32; 256])?, t.on_device(&[0u32; 256])?);
        let (kernel, host) = (t.kernel("store", &[&data, &1])?, Array::pageable(&[0u32; 256]));
        let mut events = Vec::new();
        for step in 0..120 {
            let queue = queue.after(events.last());
            events.push(match step % 6 {
                0 => queue.launch(&kernel, 256)?,
                1 => queue.copy(&host, &data, 1024)?,
                2 => queue.write((&buffer, 0), &host, 1024)?,
                3 => queue.fill_buffer((&buffer, 0), &[1, 2], 1024)?,
                4 => queue.marker()?,
                _ => queue.barrier()?,
            });
        }
        for (step, event) in events.iter().enumerate() {
            let first = times(event)?;
            assert!(first.is_sorted() && first[0] > 0, "step {step}: {first:?}");
            assert_eq!(times(event)?, first, "step {step} changed its answer");
        }
    }
    Ok(())
}

fn times_cover_the_run_and_not_the_wait(t: &Test) -> Outcome {
    let (gate, trace, queue, other) =
        (t.gate()?, t.trace()?, t.queue_with(PROFILING)?, t.queue_with(PROFILING)?);
    let held = gate.hold(&queue)?;
    let dependent = trace.mark(&other.after([&held]), 1)?;
    // The gate stays closed for 25 ms more.
    gate.open();
    let ([_, _, start, end], [_, submitted, started, _]) = (times(&held)?, times(&dependent)?);
    assert!(end - start >= 20_000_000, "the gate ran for {} ns", end - start);
    assert!(started - submitted >= 20_000_000, "its dependent waited for {} ns", started - submitted);
    assert!(started + 10_000 >= end, "the dependent started {} ns too early", end - started);
    Ok(())
}

/// DPC++ takes a command's submit time from this clock, and its other times from the event.
fn times_are_on_the_devices_clock(t: &Test) -> Outcome {
    let (trace, queue) = (t.trace()?, t.queue_with(PROFILING)?);
    for _ in 0..200 {
        let before = t.device.clocks()?.0;
        let [_, _, start, end] = times(&trace.mark(&queue, 0)?)?;
        let after = t.device.clocks()?.0;
        // The two clocks can be aligned only as well as one launch can be timed.
        assert!(
            before <= start && end <= after + 1_000_000,
            "{start} to {end} is not within {before} to {after}"
        );
    }
    Ok(())
}

fn times_have_microsecond_steps(t: &Test) -> Outcome {
    let (trace, queue) = (t.trace()?, t.queue_with(PROFILING)?);
    let events = (0..200).map(|_| trace.mark(&queue, 0)).collect::<Result<Vec<_>>>()?;
    let ends = events.iter().map(|event| Ok(times(event)?[3])).collect::<Result<Vec<_>>>()?;
    assert!(ends.is_sorted_by(|earlier, later| earlier < later), "{ends:?}");
    Ok(())
}

fn times_need_a_profiling_queue(t: &Test) -> Outcome {
    let event = t.trace()?.mark(&t.queue()?, 1)?;
    event.wait()?;
    assert_fails!(event.time(PI_PROFILING_INFO_COMMAND_END), PI_ERROR_PROFILING_INFO_NOT_AVAILABLE);
    Ok(())
}
