//! Physical memory, and access to where it is mapped. HIP lays these structs out as CUDA does.

use cudarc::driver::sys::CUmemAccess_flags_enum::*;
use cudarc::driver::sys::CUmemAllocationType_enum::CU_MEM_ALLOCATION_TYPE_PINNED;
use cudarc::driver::sys::CUmemLocationType_enum::CU_MEM_LOCATION_TYPE_DEVICE;
use cudarc::driver::sys::{CUmemAccessDesc, CUmemAllocationProp, CUmemLocation};

use super::Gpu;
use super::api::{Outcome, output};
use super::numbers::MINIMUM_GRANULARITY;
use crate::backend::{Access, Pages, Span};

pub fn size(gpu: &Gpu) -> Outcome<usize> {
    output(|size| gpu.api.page_size(size, &on_device(gpu), MINIMUM_GRANULARITY))
}

pub fn create(gpu: &Gpu, size: usize) -> Outcome<Pages> {
    Ok(Pages { handle: output(|handle| gpu.api.create_pages(handle, size, &on_device(gpu), 0))?, size })
}

pub fn protect(gpu: &Gpu, range: Span, access: Access) -> Outcome {
    let flags = match access {
        Access::None => CU_MEM_ACCESS_FLAGS_PROT_NONE,
        Access::Read => CU_MEM_ACCESS_FLAGS_PROT_READ,
        Access::ReadWrite => CU_MEM_ACCESS_FLAGS_PROT_READWRITE,
    };
    gpu.api.protect_pages(range.start, range.size, &CUmemAccessDesc { location: location(gpu), flags }, 1)
}

fn location(gpu: &Gpu) -> CUmemLocation {
    CUmemLocation { type_: CU_MEM_LOCATION_TYPE_DEVICE, id: gpu.device }
}

fn on_device(gpu: &Gpu) -> CUmemAllocationProp {
    // SAFETY: 0 is a value of each enum in it, and the default of the other fields.
    CUmemAllocationProp {
        type_: CU_MEM_ALLOCATION_TYPE_PINNED,
        location: location(gpu),
        ..unsafe { std::mem::zeroed() }
    }
}
