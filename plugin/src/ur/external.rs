//! External memory and semaphores.

use std::os::fd::RawFd;

use ur_abi::*;

use super::chain;
use crate::backend::NativeHandle;
use crate::boundary::{Created, Enqueue, Ignored, Out, Pointer, Released, calls};
use crate::error::{Result, ensure, error};
use crate::handle::Ref;
use crate::runtime::{BindlessDescriptor, Context, Device, ExternalMemory, Queue, Semaphore};

const ONLY_DESCRIPTORS: &str = "only opaque file descriptors and timelines can be imported";

/// # Safety
/// `next` starts a chain.
unsafe fn file(next: *const c_void) -> Result<RawFd> {
    // SAFETY: the caller's promise.
    let given = unsafe { chain::<ur_exp_file_descriptor_t>(next, UR_STRUCTURE_TYPE_EXP_FILE_DESCRIPTOR) };
    given.map(|given| given.fd).ok_or_else(|| error!(InvalidValue, "the import names no file descriptor"))
}

pub fn urBindlessImagesSupportsImportingHandleTypeExp(
    device: Ref<Device>,
    kind: ur_exp_external_mem_type_t,
    is_supported: Out<ur_bool_t>,
) -> Result {
    is_supported.set((device.features().imports_memory && kind == UR_EXP_EXTERNAL_MEM_TYPE_OPAQUE_FD).into());
    Ok(())
}

pub fn urBindlessImagesImportExternalMemoryExp(
    context: Ref<Context>,
    device: Ref<Device>,
    size: usize,
    kind: ur_exp_external_mem_type_t,
    source: &ur_exp_external_mem_desc_t,
    memory: Created<ExternalMemory>,
) -> Result {
    ensure!(kind == UR_EXP_EXTERNAL_MEM_TYPE_OPAQUE_FD, Unsupported, "{ONLY_DESCRIPTORS}");
    // SAFETY: the caller gave a chain.
    memory.give(ExternalMemory::import(&context, &device, unsafe { file(source.pNext) }?, size)?)
}

pub fn urBindlessImagesMapExternalArrayExp(
    _: Ref<Context>,
    _: Ref<Device>,
    descriptor: BindlessDescriptor,
    memory: Ref<ExternalMemory>,
    array: Out<NativeHandle>,
) -> Result {
    memory.map_array(&descriptor).map(|handle| array.set(handle))
}

pub fn urBindlessImagesMapExternalLinearMemoryExp(
    _: Ref<Context>,
    _: Ref<Device>,
    offset: u64,
    size: u64,
    memory: Ref<ExternalMemory>,
    address: Out<*mut c_void>,
) -> Result {
    address.set_address(memory.map_bytes(offset as usize, size as usize))
}

pub fn urBindlessImagesFreeMappedLinearMemoryExp(
    context: Ref<Context>,
    _device: Ignored,
    Pointer(address): Pointer,
) -> Result {
    context.unmap_imported(address)
}

pub fn urBindlessImagesReleaseExternalMemoryExp(
    _context: Ignored,
    _device: Ignored,
    memory: Result<Released<ExternalMemory>>,
) -> Result {
    calls::release(memory)
}

pub fn urBindlessImagesImportExternalSemaphoreExp(
    context: Ref<Context>,
    device: Ref<Device>,
    kind: ur_exp_external_semaphore_type_t,
    source: &ur_exp_external_semaphore_desc_t,
    semaphore: Created<Semaphore>,
) -> Result {
    let is_timeline = kind == UR_EXP_EXTERNAL_SEMAPHORE_TYPE_TIMELINE_FD;
    ensure!(
        is_timeline || kind == UR_EXP_EXTERNAL_SEMAPHORE_TYPE_OPAQUE_FD,
        Unsupported,
        "{ONLY_DESCRIPTORS}"
    );
    // SAFETY: the caller gave a chain.
    semaphore.give(Semaphore::import(&context, &device, unsafe { file(source.pNext) }?, is_timeline)?)
}

pub fn urBindlessImagesReleaseExternalSemaphoreExp(
    _context: Ignored,
    _device: Ignored,
    semaphore: Result<Released<Semaphore>>,
) -> Result {
    calls::release(semaphore)
}

pub fn urBindlessImagesWaitExternalSemaphoreExp(
    queue: Ref<Queue>,
    semaphore: Ref<Semaphore>,
    has_value: bool,
    value: u64,
    enqueue: Enqueue,
) -> Result {
    calls::use_semaphore(queue, semaphore, false, if has_value { value } else { 0 }, enqueue)
}

pub fn urBindlessImagesSignalExternalSemaphoreExp(
    queue: Ref<Queue>,
    semaphore: Ref<Semaphore>,
    has_value: bool,
    value: u64,
    enqueue: Enqueue,
) -> Result {
    calls::use_semaphore(queue, semaphore, true, if has_value { value } else { 0 }, enqueue)
}
