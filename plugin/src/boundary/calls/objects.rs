//! Calls that make, keep, wait for or let go of an object.

use std::ffi::c_void;
use std::sync::Arc;

use crate::backend::{NativeHandle, Priority};
use crate::boundary::extract::Input;
use crate::boundary::{
    Created, Info, Opaque, Out, Pointer, Raw, Released, extract, ignore_stale, ignore_torn_down,
    opencl_device, slice,
};
use crate::error::{Result, bail, ensure, error};
use crate::handle::{Object, Ref, RefList};
use crate::process;
use crate::runtime::{Buffer, Context, Device, Event, Kernel, Memory, Platform, Program, Queue, instance};

pub fn retain<T: Object>(object: Result<Ref<T>>) -> Result {
    ignore_stale(object.map(|object| object.retain()))
}

pub fn release<T: Object>(object: Result<Released<T>>) -> Result {
    ignore_stale(object.map(|Released(object)| drop(object)))
}

/// Retains or releases a device, which lives until teardown whatever its callers do.
pub fn keep_device(device: Result<Ref<Device>>) -> Result {
    ignore_stale(device.map(drop))
}

/// The device's and the host's time, which are one clock.
pub fn read_clocks(_: Ref<Device>, device_time: Option<Out<u64>>, host_time: Option<Out<u64>>) -> Result {
    let now = process::now();
    [device_time, host_time].iter().flatten().for_each(|time| time.set(now));
    Ok(())
}

/// Kernels are optimised whatever level the front end was given.
pub fn backend_option(_: Ref<Platform>, option: &str, answer: Out<*const std::ffi::c_char>) -> Result {
    ensure!(
        ["", "-O0", "-O1", "-O2", "-O3"].contains(&option),
        InvalidValue,
        "the option {option:?} is unknown"
    );
    answer.set(c"".as_ptr());
    Ok(())
}

pub fn native_device(device: Ref<Device>, native: Out<NativeHandle>) -> Result {
    native.set(if device.takes_spirv() { opencl_device::handle() } else { device.native()? });
    Ok(())
}

pub fn device_from_native(
    native: NativeHandle,
    platform: Option<Ref<Platform>>,
    device: Created<Device>,
) -> Result {
    let candidates = native_devices(platform)?;
    let found = candidates.iter().find(|candidate| candidate.native().is_ok_and(|handle| handle == native));
    device.lend(found.ok_or_else(|| error!(InvalidValue, "no device has the native handle {native}"))?)
}

/// The devices that have native handles, in one platform or in all.
fn native_devices(platform: Option<Ref<Platform>>) -> Result<Vec<Arc<Device>>> {
    let platforms = platform.map_or_else(instance::platforms, |platform| Ok(vec![Arc::clone(&platform)]))?;
    let devices = || platforms.iter().flat_map(|platform| platform.devices());
    let native: Vec<_> = devices().filter(|device| device.native().is_ok()).cloned().collect();
    // With none, the first device says why.
    devices().take(usize::from(native.is_empty())).try_for_each(|device| device.native().map(drop))?;
    Ok(native)
}

pub fn native_context(context: Ref<Context>, native: Out<NativeHandle>) -> Result {
    context.native().map(|handle| native.set(handle))
}

/// With no devices, it may be on any.
pub fn context_from_native(
    native: NativeHandle,
    devices: RefList<Device>,
    owned: bool,
    context: Created<Context>,
) -> Result {
    let candidates = if devices.is_empty() { native_devices(None)? } else { devices.to_vec() };
    context.give(Context::from_native(native, &candidates, owned)?)
}

pub fn set_context_deleter(
    context: Ref<Context>,
    Raw(deleter): Raw<Option<unsafe extern "C" fn(*mut c_void)>>,
    Pointer(data): Pointer,
) -> Result {
    let deleter = deleter.ok_or_else(|| error!(NullPointer, "the deleter is null"))?;
    // SAFETY: the caller gave the function for this data, to be called once.
    context.on_release(move || unsafe { deleter(data as _) });
    Ok(())
}

pub fn priority(is_low: bool, is_high: bool) -> Result<Priority> {
    match (is_low, is_high) {
        (false, false) => Ok(Priority::Normal),
        (true, false) => Ok(Priority::Low),
        (false, true) => Ok(Priority::High),
        (true, true) => bail!(InvalidQueueProperties, "a queue cannot have both low and high priority"),
    }
}

pub fn finish(queue: Result<Ref<Queue>>) -> Result {
    ignore_torn_down(queue.and_then(|queue| queue.finish()))
}

/// Work starts with no further call, so there is nothing to flush.
pub fn flush(queue: Result<Ref<Queue>>) -> Result {
    ignore_torn_down(queue.map(drop))
}

/// Waits for all, even if one fails.
pub fn wait(events: Result<RefList<Event>>) -> Result {
    ignore_torn_down(events.and_then(|events| {
        ensure!(!events.is_empty(), InvalidValue, "there are no events to wait for");
        events.iter().map(|event| event.wait()).fold(Ok(()), Result::and)
    }))
}

pub fn native_event(event: Ref<Event>, native: Out<NativeHandle>) -> Result {
    event.native().map(|handle| native.set(handle))
}

pub fn event_from_native(
    native: NativeHandle,
    context: Ref<Context>,
    owned: bool,
    event: Created<Event>,
) -> Result {
    event.give(Event::from_native(&context, native, owned)?)
}

pub fn native_memory(memory: Ref<Memory>, device: Option<Ref<Device>>, native: Out<NativeHandle>) -> Result {
    memory.native(device.as_ref().map(|device| &***device)).map(|handle| native.set(handle))
}

pub fn buffer_from_native(
    native: NativeHandle,
    context: Ref<Context>,
    owned: bool,
    buffer: Created<Memory>,
) -> Result {
    buffer.give(Buffer::from_native(&context, native, owned)?)
}

pub fn free_usm(context: Result<Ref<Context>>, Pointer(address): Pointer) -> Result {
    ignore_stale(context.and_then(|context| context.free_usm(address)))
}

pub fn locate_global(
    device: Ref<Device>,
    program: Ref<Program>,
    name: &str,
    size: Option<Out<usize>>,
    address: Out<*mut c_void>,
) -> Result {
    let (found, found_size) = program.global(&device, name)?;
    size.inspect(|size| size.set(found_size));
    address.set(found as _);
    Ok(())
}

/// A binary for each device.
pub struct Binaries<'a>(pub Vec<(Arc<Device>, &'a [u8])>);

extract! {
    impl[H: Opaque<Object = Device>, D: Input<Item = *mut H>, S: Input<Item = usize>] Binaries<'_>, |count: u32, devices: D, sizes: S, binaries: *mut *const u8| {
        // SAFETY: the contract of `extract`, by which each device has a size, and a binary of that size.
        unsafe {
            let devices = RefList::extract((count, (devices.input(), ()))).0?.to_vec();
            let sized = slice(binaries, devices.len())?.iter().zip(slice(sizes.input(), devices.len())?);
            let pairs = devices.into_iter().zip(sized).map(|(device, (&binary, &size))| Ok((device, slice(binary, size)?)));
            pairs.collect::<Result<_>>().map(Binaries)
        }
    }
}

pub fn create_kernel(program: Ref<Program>, name: &str, kernel: Created<Kernel>) -> Result {
    kernel.give(Kernel::new(&program, name)?)
}

pub fn native_program(program: Ref<Program>, native: Out<NativeHandle>) -> Result {
    program.native().map(|handle| native.set(handle))
}

pub fn program_from_native(
    native: NativeHandle,
    context: Ref<Context>,
    owned: bool,
    program: Created<Program>,
) -> Result {
    program.give(Program::from_native(&context, native, owned)?)
}

pub fn native_kernel(kernel: Ref<Kernel>, native: Out<NativeHandle>) -> Result {
    kernel.native().map(|handle| native.set(handle))
}

/// A native kernel ends with its module, so there is nothing to own.
pub fn kernel_from_native(
    native: NativeHandle,
    context: Ref<Context>,
    program: Option<Ref<Program>>,
    _owned: bool,
    kernel: Created<Kernel>,
) -> Result {
    kernel.give(Kernel::from_native(&context, program.as_deref(), native)?)
}

pub fn enable_peer(device: Ref<Device>, peer: Ref<Device>) -> Result {
    device.reach_peer(&peer, true)
}

pub fn disable_peer(device: Ref<Device>, peer: Ref<Device>) -> Result {
    device.reach_peer(&peer, false)
}

/// Both ABIs ask 0 for access and 1 for atomics, and take an `int`.
pub fn describe_peer(device: Ref<Device>, peer: Ref<Device>, query: u32, info: Info) -> Result {
    let support = device.peer_support(&peer)?;
    match [support.has_access, support.has_atomics].get(query as usize) {
        Some(&is_supported) => info.value(i32::from(is_supported)),
        None => info.unknown(query),
    }
}
