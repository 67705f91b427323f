//! Commands that are recorded once and run many times.

use std::cell::Cell;
use std::ptr;

use syclone_conformance::call_ur;
use ur_abi::*;

use super::prelude::*;

cases![
    commands_follow_their_sync_points,
    arguments_are_those_at_recording,
    fills_of_any_pattern_repeat,
    pageable_memory_is_read_at_each_run,
    runs_on_different_queues_do_not_overlap,
    commands_with_no_work_pass_on_their_order,
    what_it_uses_may_be_released,
    a_run_waits_for_a_user_event,
    an_update_changes_only_later_runs,
    misuse_is_refused,
];

fn new(t: &Test) -> Result<CommandBuffer> {
    t.context().command_buffer(&t.device)
}

fn run_once(t: &Test, commands: &CommandBuffer) -> Result {
    commands.finalize()?;
    commands.run(&t.queue()?, &[])?.wait()
}

fn commands_follow_their_sync_points(t: &Test) -> Outcome {
    const LENGTH: usize = 1 << 14;
    let [left, right] = [t.on_device(&[0u32; LENGTH])?, t.on_device(&[0u32; LENGTH])?];
    let (result, commands) = (t.on_host(&[0u32; LENGTH])?, new(t)?);
    let filled = commands.fill(&[], left.at(0), &1u32.to_le_bytes(), left.bytes())?;
    let copied = commands.copy(&[filled], right.at(0), left.at(0), left.bytes())?;
    let first = commands.launch(&[copied], &t.kernel("append", &[&left, &2])?, LENGTH)?;
    let second = commands.launch(&[copied, copied], &t.kernel("append", &[&right, &3])?, LENGTH)?;
    let joined = commands.launch(&[first, second], &t.kernel("combine", &[&left, &right])?, LENGTH)?;
    commands.copy(&[joined], result.at(0), left.at(0), left.bytes())?;
    run_once(t, &commands)?;
    assert_same!(result.to_vec(), [12 * 31 + 13; LENGTH]);
    Ok(())
}

fn arguments_are_those_at_recording(t: &Test) -> Outcome {
    let (word, commands) = (t.on_host(&[0u32])?, new(t)?);
    let kernel = t.kernel("append", &[&word, &1])?;
    let first = commands.launch(&[], &kernel, 1)?;
    kernel.set(1, &2)?;
    commands.launch(&[first], &kernel, 1)?;
    kernel.set(1, &9)?;
    run_once(t, &commands)?;
    commands.run(&t.queue()?, &[])?.wait()?;
    assert_eq!(word.get(0), 1212);
    Ok(())
}

fn fills_of_any_pattern_repeat(t: &Test) -> Outcome {
    for period in [1, 2, 4, 7, 128, 1500] {
        let (pattern, queue, commands) = (noise(period, 1), t.queue()?, new(t)?);
        let data = t.on_device(&vec![0u8; period * 50])?;
        commands.fill(&[], data.at(0), &pattern, data.bytes())?;
        commands.finalize()?;
        // This would take the memory of a stored pattern, if that had been given back.
        let other = t.context().command_buffer(&t.device)?;
        other.fill(&[], data.at(0), &noise(period, 2), data.bytes())?;
        run_once(t, &other)?;
        commands.run(&queue, &[])?;
        assert_same!(queue.download(&data)?, pattern.repeat(50), "a period of {period}");
    }
    Ok(())
}

fn pageable_memory_is_read_at_each_run(t: &Test) -> Outcome {
    let (from, to, data) =
        (Array::pageable(&[0u32; 64]), Array::pageable(&[0u32; 64]), t.on_device(&[0u32; 64])?);
    let (queue, commands) = (t.queue()?, new(t)?);
    let uploaded = commands.copy(&[], data.at(0), from.at(0), 256)?;
    let appended = commands.launch(&[uploaded], &t.kernel("append", &[&data, &2])?, 64)?;
    commands.copy(&[appended], to.at(0), data.at(0), 256)?;
    commands.finalize()?;
    for value in [4, 7] {
        from.assign(&[value; 64]);
        commands.run(&queue, &[])?.wait()?;
        assert_same!(to.to_vec(), [value * 10 + 2; 64]);
    }
    Ok(())
}

fn runs_on_different_queues_do_not_overlap(t: &Test) -> Outcome {
    let (gate, word, commands) = (t.gate()?, t.on_host(&[0u32])?, new(t)?);
    commands.launch(&[], &t.kernel("append", &[&word, &1])?, 1)?;
    commands.finalize()?;
    let (first, second) = (t.queue()?, t.queue_with(OUT_OF_ORDER)?);
    gate.hold(&first)?;
    commands.run(&first, &[])?;
    let last = commands.run(&second, &[])?;
    settle();
    assert_eq!(word.get(0), 0);
    gate.open();
    last.wait()?;
    assert_eq!(word.get(0), 11);
    Ok(())
}

fn commands_with_no_work_pass_on_their_order(t: &Test) -> Outcome {
    run_once(t, &new(t)?)?;
    let kind = *t.usm_kinds()?.last().expect("there is USM");
    let (data, commands) = (t.array(kind, &[0u32; 4096])?, new(t)?);
    let mut last = commands.prefetch(&[], data.at(0), data.bytes())?;
    for digit in 1..=5 {
        last = commands.launch(&[last], &t.kernel("append", &[&data, &digit])?, 4096)?;
        last = commands.prefetch(&[last], data.at(0), data.bytes())?;
    }
    run_once(t, &commands)?;
    assert_same!(data.to_vec(), [12345; 4096]);
    Ok(())
}

fn what_it_uses_may_be_released(t: &Test) -> Outcome {
    t.needs_syclone()?;
    let (result, commands, queue) = (t.on_host(&[0u32; 64])?, new(t)?, t.queue()?);
    let (data, program) = (t.buffer(&[4u32; 64])?, t.build(&t.binary)?);
    let appended = commands.launch(&[], &program.kernel("append", &[&data, &2])?, 64)?;
    commands.read(&[appended], result.at(0), &data, 256)?;
    drop((data, program));
    let _successor = t.buffer(&[9u32; 64])?;
    commands.finalize()?;
    commands.run(&queue, &[])?;
    drop(commands);
    queue.finish()?;
    assert_same!(result.to_vec(), [42; 64]);
    Ok(())
}

fn a_run_waits_for_a_user_event(t: &Test) -> Outcome {
    let (word, commands, queue) = (t.on_host(&[0u32])?, new(t)?, t.queue()?);
    let (failing, passing) = (t.user_event()?, t.user_event()?);
    commands.launch(&[], &t.kernel("append", &[&word, &1])?, 1)?;
    commands.finalize()?;
    let failed = commands.run(&t.queue()?, std::slice::from_ref(&failing))?;
    failing.set_status(-1)?;
    assert!(failed.wait().is_err());

    let held = commands.run(&queue, std::slice::from_ref(&passing))?;
    drop(commands);
    settle();
    assert_eq!(word.get(0), 0);
    passing.set_status(PI_EVENT_COMPLETE)?;
    held.wait()?;
    assert_eq!(word.get(0), 1);
    Ok(())
}

fn an_update_changes_only_later_runs(t: &Test) -> Outcome {
    needs(ur::is_in_use(), "PI has no updates")?;
    let (gate, data, commands, queue) = (t.gate()?, t.on_host(&[0u32; 3])?, new(t)?, t.queue()?);
    commands.launch(&[], &t.kernel("append", &[&data, &1])?, 1)?;
    commands.finalize()?;
    let update = |digit: u32, mut length: usize| {
        let argument = ur_exp_command_buffer_update_value_arg_desc_t {
            argIndex: 1,
            argSize: 4,
            pNewValueArg: ptr::from_ref(&digit).cast(),
            ..Default::default()
        };
        let change = ur_exp_command_buffer_update_kernel_launch_desc_t {
            hCommand: ur::LAST_RECORDED.with(Cell::get),
            numNewValueArgs: 1,
            pNewValueArgList: &argument,
            newWorkDim: 1,
            pNewGlobalWorkSize: &mut length,
            ..Default::default()
        };
        // SAFETY: the handles are live, and the lists have the stated lengths.
        unsafe { call_ur!(urCommandBufferUpdateKernelLaunchExp(commands.0.cast(), 1, &change)) }
    };
    gate.hold(&queue)?;
    commands.run(&queue, &[])?;
    update(2, 2)?;
    commands.run(&queue, &[])?;
    // On a GPU this copy keeps the runs after it on the host.
    let (pageable, device) = (Array::pageable(&[0u32]), t.on_device(&[0u32])?);
    queue.copy(&pageable, &device, 4)?;
    for (digit, length) in [(3, 3), (9, 0), (4, 1)] {
        update(digit, length)?;
        commands.run(&queue, &[])?;
    }
    gate.open();
    queue.finish()?;
    assert_eq!(data.to_vec(), [1234, 23, 3]);
    Ok(())
}

fn misuse_is_refused(t: &Test) -> Outcome {
    t.needs_syclone()?;
    let (word, commands, queue) = (t.on_host(&[4u32])?, new(t)?, t.queue()?);
    let kernel = t.kernel("append", &[&word, &2])?;
    assert_fails!(commands.launch(&[0], &kernel, 1), PI_ERROR_INVALID_SYNC_POINT_WAIT_LIST_KHR);
    assert_fails!(commands.launch(&[], &t.kernel("append", &[])?, 1), PI_ERROR_INVALID_KERNEL_ARGS);
    assert_fails!(commands.fill(&[], word.at(0), &[0], 8), PI_ERROR_INVALID_VALUE);
    assert_fails!(commands.run(&queue, &[]), PI_ERROR_INVALID_OPERATION);
    commands.launch(&[], &kernel, 1)?;
    run_once(t, &commands)?;
    assert_eq!(word.get(0), 42);
    assert_fails!(commands.finalize(), PI_ERROR_INVALID_OPERATION);
    assert_fails!(commands.launch(&[], &kernel, 1), PI_ERROR_INVALID_OPERATION);
    let foreign = Context::new(t.devices())?.queue(&t.device, 0)?;
    assert_fails!(commands.run(&foreign, &[]), PI_ERROR_INVALID_CONTEXT);
    Ok(())
}
