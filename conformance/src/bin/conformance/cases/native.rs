//! The driver's handles, going out and coming in.

use super::prelude::*;

cases![
    devices_go_both_ways,
    contexts_go_both_ways,
    native_work_is_ordered_on_our_stream,
    finish_covers_native_work_on_our_stream,
    a_borrowed_stream_is_used_and_left_alive,
    native_code_can_wait_for_our_event,
    a_borrowed_event_is_followed_and_left_alive,
    native_code_can_use_our_buffer,
    borrowed_memory_is_used_and_left_alive,
    owned_memory_is_freed,
    owned_streams_and_events_are_destroyed: Traced,
    native_memory_works_as_usm,
    the_host_has_handles_for_memory_but_not_for_work,
];

fn devices_go_both_ways(t: &Test) -> Outcome {
    t.idle_driver()?;
    let platform = t.device.platform()?;
    assert_eq!(platform.device_from_native(t.device.native()?)?, t.device);
    assert_fails!(platform.device_from_native(12_345), PI_ERROR_INVALID_DEVICE | PI_ERROR_INVALID_VALUE);
    Ok(())
}

fn contexts_go_both_ways(t: &Test) -> Outcome {
    t.idle_driver()?;
    let native = t.context().native()?;
    let adopted = Context::from_native(native, t.devices(), false)?;
    assert_eq!(adopted.native()?, native);
    let (queue, data) = (adopted.queue(&t.device, 0)?, adopted.array::<u8>(Usm::Device, &t.device, 3)?);
    queue.memset(&data, 7, 3)?;
    assert_eq!(queue.download(&data)?, [7; 3]);
    drop((queue, data, adopted));
    t.assert_usable()
}

/// As a library such as cuBLAS uses a queue.
fn native_work_is_ordered_on_our_stream(t: &Test) -> Outcome {
    let (driver, gate, queue, data) = (t.driver()?, t.gate()?, t.queue()?, t.on_device(&[0u32; 64])?);
    driver.set_words(data.at(0).0, 1, 64, queue.native()?)?;
    gate.hold(&queue)?;
    queue.launch(&t.kernel("store", &[&data, &9])?, 64)?;
    driver.set_words(data.at(0).0, 4, 64, queue.native()?)?;
    queue.launch(&t.kernel("append", &[&data, &2])?, 64)?;
    gate.open();
    assert_same!(queue.download(&data)?, [42; 64]);
    Ok(())
}

fn finish_covers_native_work_on_our_stream(t: &Test) -> Outcome {
    let driver = t.driver()?;
    let [hold] = driver.functions(&t.binary, [c"hold"])?;
    for (flags, by_barrier) in [(0, false), (0, true), (OUT_OF_ORDER, false), (OUT_OF_ORDER, true)] {
        let (gate, queue) = (t.gate()?, t.queue_with(flags)?);
        driver.launch(hold, queue.native()?, [gate.address().0 as u64])?;
        gate.wait_until_running();
        gate.assert_blocks(|| if by_barrier { queue.barrier()?.wait() } else { queue.finish() })?;
    }
    Ok(())
}

fn a_borrowed_stream_is_used_and_left_alive(t: &Test) -> Outcome {
    let (driver, gate, trace) = (t.driver()?, t.gate()?, t.trace()?);
    let stream = driver.stream()?;
    let queue = t.context().queue_from_native(&t.device, stream, false)?;
    assert_eq!(queue.native()?, stream);
    gate.hold(&queue)?;
    trace.mark(&queue, 1)?;
    gate.assert_blocks(|| driver.wait_for_stream(stream))?;
    assert_eq!(trace.digits(), 1);
    drop(queue);
    assert_ne!(t.queue()?.native()?, stream, "the stream was recycled");
    driver.set_words(trace.address().0, 7, 1, stream)?;
    driver.wait_for_stream(stream)?;
    assert_eq!(trace.digits(), 7);
    driver.destroy_stream(stream)?;
    t.assert_usable()
}

fn native_code_can_wait_for_our_event(t: &Test) -> Outcome {
    let (driver, gate, queue) = (t.driver()?, t.gate()?, t.queue()?);
    let (stream, held) = (driver.stream()?, gate.hold(&queue)?);
    driver.stream_after_event(stream, held.native()?, 0)?;
    let after = output(|out| driver.create_event(out, 0))?;
    driver.record(after, stream)?;
    gate.assert_blocks(|| driver.wait_for_event(after))?;
    // A complete event still has a handle.
    queue.finish()?;
    Ok(driver.wait_for_event(held.native()?)?)
}

fn a_borrowed_event_is_followed_and_left_alive(t: &Test) -> Outcome {
    let (driver, gate, trace, slow, queue) = (t.driver()?, t.gate()?, t.trace()?, t.queue()?, t.queue()?);
    let native = output(|out| driver.create_event(out, 0))?;
    gate.hold(&slow)?;
    driver.record(native, slow.native()?)?;
    let event = t.context().event_from_native(native, false)?;
    assert_eq!(event.native()?, native);
    let marked = trace.mark(&queue.after([&event]), 1)?;
    assert!(trace.digits() == 0 && !event.is_complete()?);
    gate.assert_blocks(|| event.wait())?;
    marked.wait()?;
    assert!(trace.digits() == 1 && event.is_complete()?);
    drop((event, marked));
    driver.record(native, slow.native()?)?;
    driver.wait_for_event(native)?;
    Ok(driver.destroy_event(native)?)
}

fn native_code_can_use_our_buffer(t: &Test) -> Outcome {
    let (driver, queue, origin) = (t.driver()?, t.queue()?, super::buffer::alignment(t)?);
    let mut expected = counting(origin as u32);
    let buffer = t.buffer(&expected)?;
    assert_eq!(buffer.part(origin, 8)?.native(&t.device)?, buffer.native(&t.device)? + origin);
    driver.set_words(buffer.native(&t.device)? + 4, 7, 2, queue.native()?)?;
    expected[1..3].fill(7);
    assert_same!(queue.contents::<u32>(&buffer)?, expected);
    Ok(())
}

fn borrowed_memory_is_used_and_left_alive(t: &Test) -> Outcome {
    let (driver, queue) = (t.driver()?, t.queue()?);
    let native = output(|out| driver.allocate(out, 1024))?;
    driver.set_words(native, 4, 256, queue.native()?)?;
    let buffer = t.context().buffer_from_native(native, false)?;
    assert_eq!(buffer.native(&t.device)?, native);
    queue.launch(&t.kernel("append", &[&buffer, &2])?, 256)?;
    assert_same!(queue.contents::<u32>(&buffer)?, [42; 256]);
    drop(buffer);
    tear_down()?;
    driver.enter()?;
    Ok(driver.free(native)?)
}

fn owned_memory_is_freed(t: &Test) -> Outcome {
    let driver = t.driver()?;
    let native = output(|out| driver.allocate(out, 4 << 20))?;
    drop(t.context().buffer_from_native(native, true)?);
    tear_down()?;
    driver.enter()?;
    assert!(driver.allocation(&mut 0, &mut 0, native).is_err(), "the memory is still allocated");
    Ok(())
}

/// A destroyed handle cannot be asked about, so this reads the log.
fn owned_streams_and_events_are_destroyed(t: &Test) -> Outcome {
    t.needs_syclone()?;
    let driver = t.driver()?;
    let (stream, event) = (driver.stream()?, output(|out| driver.create_event(out, 0))?);
    driver.record(event, stream)?;
    t.context().event_from_native(event, true)?.wait()?;
    t.context().queue_from_native(&t.device, stream, true)?.marker()?.wait()?;
    tear_down()?;
    let calls = super::steady_state::DriverCalls::so_far()?;
    assert_eq!(calls.count("destroy"), calls.creations() + 2);
    Ok(())
}

fn native_memory_works_as_usm(t: &Test) -> Outcome {
    let (driver, queue, host) = (t.driver()?, t.queue()?, Array::pageable(&[0u32; 64]));
    let native = Address(output(|out| driver.allocate(out, 256))?);
    queue.fill(native, &4u32.to_ne_bytes(), 256)?;
    queue.launch(&t.kernel("append", &[&native, &2])?, 64)?;
    queue.blocking().copy(&host, native, 256)?;
    assert_same!(host.to_vec(), [42; 64]);
    Ok(driver.free(native.0)?)
}

/// Its platform is labelled OpenCL, so a runtime would give any handle to OpenCL. The device's own
/// handle is one that OpenCL can take.
fn the_host_has_handles_for_memory_but_not_for_work(t: &Test) -> Outcome {
    needs(t.backend == Backend::Host, "needs the host device")?;
    let queue = t.queue()?;
    for handle in [t.context().native(), queue.native(), queue.marker()?.native()] {
        assert_fails!(handle, PI_ERROR_UNSUPPORTED_FEATURE | PI_ERROR_INVALID_OPERATION);
    }
    let buffer = t.buffer(&[1u32, 2])?;
    assert_eq!(Array::<u32>::mapped(Address(buffer.native(&t.device)?), 2).to_vec(), [1, 2]);
    Ok(())
}
