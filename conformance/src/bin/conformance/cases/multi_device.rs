//! A context of two devices.

use std::ptr;

use syclone_conformance::call;

use super::graph;
use super::prelude::*;

cases![
    the_context_lists_both: TwoDevices,
    buffers_follow_their_kernels: TwoDevices,
    partial_writes_keep_the_rest: TwoDevices,
    usm_belongs_to_its_device: TwoDevices,
    dependencies_cross_devices_without_blocking: TwoDevices,
    each_device_has_its_own_globals: TwoDevices,
    a_device_outside_the_context_is_refused: TwoDevices,
    random_commands_match_the_model: TwoDevices,
    kernels_reach_a_peer_once_that_is_enabled: TwoDevices,
    buffers_follow_a_command_buffer: TwoDevices,
];

struct Pair {
    devices: [Device; 2],
    queues: [Queue; 2],
    program: Program,
    context: Context,
}

impl Pair {
    fn new(t: &Test) -> Outcome<Self> {
        let devices = [t.device.clone(), sibling(t)?];
        let context = Context::new(&devices)?;
        let queues = [context.queue(&devices[0], 0)?, context.queue(&devices[1], 0)?];
        Ok(Self { program: kernels::build(&context, &devices, &t.binary)?, devices, queues, context })
    }
}

/// Another device that runs the same binary.
fn sibling(t: &Test) -> Outcome<Device> {
    let (own, mut others) =
        (kernels::architecture(&t.device)?, t.device.platform()?.devices(PI_DEVICE_TYPE_ALL)?);
    others
        .retain(|other| *other != t.device && kernels::architecture(other).is_ok_and(|theirs| theirs == own));
    needs(!others.is_empty(), "needs two devices of one architecture")?;
    Ok(others.remove(0))
}

fn the_context_lists_both(t: &Test) -> Outcome {
    let Pair { devices, queues, program, context } = Pair::new(t)?;
    let ids = devices.each_ref().map(Device::id);
    assert_eq!(context.info(PI_CONTEXT_INFO_DEVICES).list::<usize>()?, ids);
    assert_eq!(program.info(PI_PROGRAM_INFO_DEVICES).list::<usize>()?, ids);
    assert_eq!(queues[1].info(PI_QUEUE_INFO_DEVICE).usize()?, ids[1]);
    Ok(())
}

fn buffers_follow_their_kernels(t: &Test) -> Outcome {
    let Pair { queues, program, context, .. } = Pair::new(t)?;
    let flags = PI_MEM_FLAGS_ACCESS_RW | PI_MEM_FLAGS_HOST_PTR_COPY;
    let buffer = context.buffer_with(flags, 4000, &Array::pageable(&[9u32; 1000]))?;
    let (kernel, mut last) = (program.kernel("append", &[&buffer])?, None);
    for digit in 1..=5 {
        kernel.set(1, &digit)?;
        last = Some(queues[digit as usize % 2].after(&last).launch(&kernel, 1000)?);
    }
    for queue in &queues {
        assert_same!(queue.after(&last).contents::<u32>(&buffer)?, [912_345; 1000]);
    }
    Ok(())
}

fn partial_writes_keep_the_rest(t: &Test) -> Outcome {
    let (Pair { queues, program, context, .. }, origin) = (Pair::new(t)?, super::buffer::alignment(t)?);
    let (buffer, mut expected) = (context.buffer(4 * origin)?, vec![4; origin]);
    queues[0].launch(&program.kernel("store", &[&buffer, &4])?, origin)?.wait()?;
    queues[1].launch(&program.kernel("append", &[&buffer.part(origin, 8)?, &2])?, 2)?.wait()?;
    queues[0].fill_buffer((&buffer, 0), &[0], 4)?.wait()?;
    queues[1].write((&buffer, 4), &Array::pageable(&[7u32]), 4)?.wait()?;
    expected[..2].copy_from_slice(&[0, 7]);
    expected[origin / 4..][..2].fill(42);
    assert_same!(queues[0].contents::<u32>(&buffer)?, expected);
    Ok(())
}

fn usm_belongs_to_its_device(t: &Test) -> Outcome {
    let Pair { devices, queues, program, context } = Pair::new(t)?;
    let (first, second) =
        (context.array::<u32>(Usm::Device, &devices[0], 99)?, context.array(Usm::Device, &devices[1], 99)?);
    assert_eq!(context.pointer_info(second.at(5), PI_MEM_ALLOC_DEVICE).usize()?, devices[1].id());
    queues[0].upload(&first, &[4; 99])?;
    let copied = queues[0].copy(&second, &first, first.bytes())?;
    queues[1].after([&copied]).launch(&program.kernel("append", &[&second, &2])?, 99)?;
    assert_same!(queues[1].download::<u32>(&second)?, [42; 99]);
    Ok(())
}

fn dependencies_cross_devices_without_blocking(t: &Test) -> Outcome {
    let Pair { devices, queues, program, context } = Pair::new(t)?;
    let word = context.array::<u32>(Usm::Host, &devices[0], 1)?;
    word.set(0, 0);
    let gate = t.gate_in(&context, &program, &queues)?;
    let mut last = gate.hold(&queues[0])?;
    for digit in 1..=4 {
        last = queues[digit as usize % 2]
            .after([&last])
            .launch(&program.kernel("append", &[&word, &digit])?, 1)?;
    }
    settle();
    assert_eq!(word.get(0), 0);
    gate.assert_blocks(|| last.wait())?;
    assert_eq!(word.get(0), 1234);
    Ok(())
}

fn each_device_has_its_own_globals(t: &Test) -> Outcome {
    t.needs_native_kernels()?;
    let (Pair { queues, program, .. }, word) = (Pair::new(t)?, Array::pageable(&[0u32]));
    queues[1].launch(&program.kernel("append_to_table", &[&5])?, 1)?.wait()?;
    for (queue, expected) in queues.iter().zip([1, 15]) {
        queue.blocking().read_global(&word, (&program, kernels::TABLE, 0), 4)?;
        assert_eq!(word.get(0), expected);
    }
    Ok(())
}

fn a_device_outside_the_context_is_refused(t: &Test) -> Outcome {
    let outsider = sibling(t)?;
    assert_fails!(t.context().queue(&outsider, 0), PI_ERROR_INVALID_DEVICE);
    assert_fails!(t.context().allocate(Usm::Device, &outsider, 4, 0), PI_ERROR_INVALID_DEVICE);
    assert_fails!(t.context().program(&[outsider], &t.binary, &[]), PI_ERROR_INVALID_DEVICE);
    Ok(())
}

fn random_commands_match_the_model(t: &Test) -> Outcome {
    let Pair { devices, program, context, .. } = Pair::new(t)?;
    graph::check(t, &context, &devices, &program, &[0, OUT_OF_ORDER])
}

fn kernels_reach_a_peer_once_that_is_enabled(t: &Test) -> Outcome {
    let Pair { devices, queues, program, context } = Pair::new(t)?;
    let ([own, peer], mut is_supported) = (devices.each_ref().map(Device::raw), 0i32);
    let answer = ptr::from_mut(&mut is_supported).cast();
    // SAFETY: the handles are live, and the answer has room.
    unsafe {
        call!(piextPeerAccessGetInfo(own, peer, PI_PEER_ACCESS_SUPPORTED, 4, answer, ptr::null_mut()))?;
        needs(is_supported == 1, "needs two devices that reach each other")?;
        call!(piextEnablePeerAccess(own, peer))?;
        assert_fails!(call!(piextEnablePeerAccess(own, peer)), PI_ERROR_INVALID_OPERATION);

        let data = context.array::<u32>(Usm::Device, &devices[1], 64)?;
        queues[1].upload(&data, &[4; 64])?;
        queues[0].launch(&program.kernel("append", &[&data, &2])?, 64)?.wait()?;
        assert_same!(queues[1].download(&data)?, [42; 64]);

        call!(piextDisablePeerAccess(own, peer))?;
        assert_fails!(call!(piextDisablePeerAccess(own, peer)), PI_ERROR_INVALID_OPERATION);
    }
    Ok(())
}

fn buffers_follow_a_command_buffer(t: &Test) -> Outcome {
    let Pair { devices, queues, program, context } = Pair::new(t)?;
    let (data, result) = (context.buffer(256)?, context.array::<u32>(Usm::Host, &devices[0], 64)?);
    let commands = context.command_buffer(&devices[0])?;
    let appended = commands.launch(&[], &program.kernel("append", &[&data, &2])?, 64)?;
    commands.read(&[appended], result.at(0), &data, 256)?;
    commands.finalize()?;
    for value in [4, 7] {
        let stored = queues[1].launch(&program.kernel("store", &[&data, &value])?, 64)?;
        commands.run(&queues[0], &[stored])?.wait()?;
        assert_same!(result.to_vec(), [value * 10 + 2u32; 64]);
    }
    assert_fails!(commands.run(&queues[1], &[]), PI_ERROR_INVALID_DEVICE);
    Ok(())
}
