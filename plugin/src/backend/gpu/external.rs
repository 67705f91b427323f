//! Memory and semaphores that another API, such as Vulkan, exported as file descriptors.

use std::os::fd::RawFd;

use cudarc::driver::sys::CUexternalMemoryHandleType_enum::CU_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD;
use cudarc::driver::sys::CUexternalSemaphoreHandleType_enum::*;
use cudarc::driver::sys::*;

use super::api::{Api, Outcome, output};
use super::image;
use crate::backend::{Address, ArrayShape, NativeHandle, SemaphoreAction, StreamHandle};

pub fn import_memory(api: &'static Api, file: RawFd, size: usize) -> Outcome<NativeHandle> {
    let mut source = CUDA_EXTERNAL_MEMORY_HANDLE_DESC {
        type_: CU_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD,
        // SAFETY: it is a union of numbers and pointers.
        handle: unsafe { std::mem::zeroed() },
        size: size as u64,
        flags: 0,
        reserved: [0; 16],
    };
    source.handle.fd = file;
    output(|memory| api.import_memory(memory, &source))
}

pub fn map_bytes(api: &'static Api, memory: NativeHandle, offset: usize, size: usize) -> Outcome<Address> {
    let range = CUDA_EXTERNAL_MEMORY_BUFFER_DESC {
        offset: offset as u64,
        size: size as u64,
        flags: 0,
        reserved: [0; 16],
    };
    output(|address| api.map_imported_bytes(address, memory, &range))
}

pub fn map_mipmap(api: &'static Api, memory: NativeHandle, shape: &ArrayShape) -> Outcome<NativeHandle> {
    let layout = CUDA_EXTERNAL_MEMORY_MIPMAPPED_ARRAY_DESC {
        offset: 0,
        arrayDesc: image::descriptor(shape, false),
        numLevels: shape.levels,
        reserved: [0; 16],
    };
    output(|mipmap| api.map_imported_mipmap(mipmap, memory, &layout))
}

pub fn import_semaphore(api: &'static Api, file: RawFd, is_timeline: bool) -> Outcome<NativeHandle> {
    let mut source = CUDA_EXTERNAL_SEMAPHORE_HANDLE_DESC {
        type_: if is_timeline {
            CU_EXTERNAL_SEMAPHORE_HANDLE_TYPE_TIMELINE_SEMAPHORE_FD
        } else {
            CU_EXTERNAL_SEMAPHORE_HANDLE_TYPE_OPAQUE_FD
        },
        // SAFETY: it is a union of numbers and pointers.
        handle: unsafe { std::mem::zeroed() },
        flags: 0,
        reserved: [0; 16],
    };
    source.handle.fd = file;
    output(|semaphore| api.import_semaphore(semaphore, &source))
}

pub fn use_semaphore(api: &'static Api, stream: StreamHandle, action: &SemaphoreAction) -> Outcome {
    // SAFETY: both hold only numbers and pointers, which the driver wants to be 0 when unused.
    let (mut signal, mut wait): (CUDA_EXTERNAL_SEMAPHORE_SIGNAL_PARAMS, CUDA_EXTERNAL_SEMAPHORE_WAIT_PARAMS) =
        unsafe { std::mem::zeroed() };
    (signal.params.fence.value, wait.params.fence.value) = (action.value, action.value);
    if action.signals {
        api.signal_semaphores(&action.semaphore, &signal, 1, stream.0)
    } else {
        api.wait_for_semaphores(&action.semaphore, &wait, 1, stream.0)
    }
}
