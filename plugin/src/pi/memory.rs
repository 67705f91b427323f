//! Buffers and unified shared memory.

use pi_abi::*;

use crate::backend::{Advice, MemoryKind};
pub use crate::boundary::calls::{
    buffer_from_native as piextMemCreateWithNativeHandle, copy_buffer as piEnqueueMemBufferCopy,
    copy_rectangle as piEnqueueMemBufferCopyRect, copy_usm as piextUSMEnqueueMemcpy,
    copy_usm_rows as piextUSMEnqueueMemcpy2D, fill_buffer as piEnqueueMemBufferFill,
    fill_usm_rows as piextUSMEnqueueFill2D, free_usm as piextUSMFree, map_buffer as piEnqueueMemBufferMap,
    native_memory as piextMemGetNativeHandle, read_buffer as piEnqueueMemBufferRead,
    read_rectangle as piEnqueueMemBufferReadRect, release as piMemRelease, retain as piMemRetain,
    unmap as piEnqueueMemUnmap, write_buffer as piEnqueueMemBufferWrite,
    write_rectangle as piEnqueueMemBufferWriteRect,
};
use crate::boundary::{Created, Enqueue, Ignored, Info, Out, Pointee, Pointer, calls};
use crate::error::{Result, ensure, error};
use crate::handle::Ref;
use crate::runtime::{Context, Device, Event, Memory, Queue};

/// The properties place memory on FPGAs.
pub fn piMemBufferCreate(
    context: Ref<Context>,
    flags: pi_mem_flags,
    size: usize,
    host: Pointer,
    buffer: Created<Memory>,
    _properties: Ignored,
) -> Result {
    calls::create_buffer(context, flags, size, host, buffer)
}

pub fn piMemBufferPartition(
    buffer: Ref<Memory>,
    flags: pi_mem_flags,
    kind: pi_buffer_create_type,
    Pointee(region): Pointee<pi_buffer_region_struct>,
    part: Created<Memory>,
) -> Result {
    ensure!(
        kind == PI_BUFFER_CREATE_TYPE_REGION,
        UnknownEnumeration,
        "{kind:#x} is not a kind of sub-buffer"
    );
    calls::create_sub_buffer(buffer, flags, region.origin, region.size, part)
}

pub fn piMemGetInfo(memory: Ref<Memory>, query: pi_mem_info, info: Info) -> Result {
    match query {
        PI_MEM_CONTEXT => info.handle(&**memory.context()),
        PI_MEM_SIZE => info.value(memory.size()),
        _ => info.unknown(query),
    }
}

pub fn piextUSMHostAlloc(
    result: Out<*mut c_void>,
    context: Ref<Context>,
    _hints: Ignored,
    size: usize,
    alignment: usize,
) -> Result {
    result.set_address(context.allocate_usm(MemoryKind::Host, None, size, alignment))
}

pub fn piextUSMDeviceAlloc(
    result: Out<*mut c_void>,
    context: Ref<Context>,
    device: Ref<Device>,
    _hints: Ignored,
    size: usize,
    alignment: usize,
) -> Result {
    result.set_address(context.allocate_usm(MemoryKind::Device, Some(&device), size, alignment))
}

pub fn piextUSMSharedAlloc(
    result: Out<*mut c_void>,
    context: Ref<Context>,
    device: Ref<Device>,
    _hints: Ignored,
    size: usize,
    alignment: usize,
) -> Result {
    result.set_address(context.allocate_usm(MemoryKind::Shared, Some(&device), size, alignment))
}

pub fn piextUSMGetMemAllocInfo(
    context: Ref<Context>,
    Pointer(address): Pointer,
    query: pi_mem_alloc_info,
    info: Info,
) -> Result {
    let found = context.find_allocation(address);
    let known = || found.ok_or_else(|| error!(InvalidValue, "{address:#x} is not in a USM allocation"));
    match query {
        PI_MEM_ALLOC_TYPE => info.value(match found.map(|found| found.kind) {
            Some(MemoryKind::Host) => PI_MEM_TYPE_HOST,
            Some(MemoryKind::Device) => PI_MEM_TYPE_DEVICE,
            Some(MemoryKind::Shared) => PI_MEM_TYPE_SHARED,
            None => PI_MEM_TYPE_UNKNOWN,
        }),
        PI_MEM_ALLOC_BASE_PTR => info.value(known()?.base),
        PI_MEM_ALLOC_SIZE => info.value(known()?.size),
        PI_MEM_ALLOC_DEVICE => info.optional_handle(context.device_of(&known()?)),
        _ => info.unknown(query),
    }
}

pub fn piextUSMEnqueueMemset(
    queue: Ref<Queue>,
    to: Pointer,
    value: i32,
    size: usize,
    enqueue: Enqueue,
) -> Result {
    calls::fill_usm(queue, to, &[value as u8], size, enqueue)
}

pub fn piextUSMEnqueueMemset2D(
    queue: Ref<Queue>,
    to: Pointer,
    pitch: usize,
    value: i32,
    width: usize,
    height: usize,
    enqueue: Enqueue,
) -> Result {
    piextUSMEnqueueFill2D(queue, to, pitch, &[value as u8], width, height, enqueue)
}

pub fn piextUSMEnqueuePrefetch(
    queue: Ref<Queue>,
    memory: Pointer,
    size: usize,
    _flags: Ignored,
    enqueue: Enqueue,
) -> Result {
    calls::prefetch(queue, memory, size, false, enqueue)
}

pub fn piextUSMEnqueueMemAdvise(
    queue: Ref<Queue>,
    memory: Pointer,
    size: usize,
    bits: pi_mem_advice,
    event: Option<Created<Event>>,
) -> Result {
    advise(queue, memory, size, bits, Enqueue::without_waits(event))
}

pub(super) fn advise(
    queue: Ref<Queue>,
    memory: Pointer,
    size: usize,
    bits: pi_mem_advice,
    enqueue: Enqueue,
) -> Result {
    let setters = [
        (PI_MEM_ADVICE_CUDA_SET_READ_MOSTLY, Advice::ReadMostly as fn(bool) -> Advice),
        (PI_MEM_ADVICE_CUDA_SET_PREFERRED_LOCATION, Advice::PreferDevice),
        (PI_MEM_ADVICE_CUDA_SET_ACCESSED_BY, Advice::AccessedByDevice),
        (PI_MEM_ADVICE_CUDA_SET_PREFERRED_LOCATION_HOST, Advice::PreferHost),
        (PI_MEM_ADVICE_CUDA_SET_ACCESSED_BY_HOST, Advice::AccessedByHost),
        (PI_MEM_ADVICE_HIP_SET_COARSE_GRAINED, Advice::CoarseGrained),
    ];
    calls::advise(queue, memory, size, (bits != PI_MEM_ADVICE_RESET).then_some(bits), setters, enqueue)
}

pub fn piextUSMImport(Pointer(address): Pointer, size: usize, context: Ref<Context>) -> Result {
    context.prepare_for_copies(address, size);
    Ok(())
}

pub fn piextUSMRelease(Pointer(address): Pointer, context: Ref<Context>) -> Result {
    context.release_from_copies(address)
}
