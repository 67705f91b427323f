//! Linear memory: getting it, recognising it, and advice on it.

use std::ffi::{c_int, c_uint};

use super::Gpu;
use super::api::{Api, Outcome, output};
use super::numbers::*;
use crate::backend::{Address, Advice, Allocation, Hint, MemoryKind, StreamHandle};

pub fn allocate(api: &'static Api, kind: MemoryKind, size: usize) -> Outcome<Address> {
    output(|address| match kind {
        MemoryKind::Device => api.allocate_device(address, size),
        MemoryKind::Host => api.allocate_host(address, size, HOST_PORTABLE | HOST_MAPPED),
        MemoryKind::Shared => api.allocate_managed(address, size, ATTACH_GLOBAL),
    })
}

pub fn locate(api: &'static Api, address: Address) -> Outcome<Option<Allocation>> {
    let mut names = [POINTER_MEMORY_TYPE, POINTER_IS_MANAGED, POINTER_DEVICE, POINTER_BASE, POINTER_SIZE];
    // The drivers write 1, 4 or 8 bytes, which a zeroed little-endian word takes alike.
    let mut values = [0_usize; 5];
    let mut places = values.each_mut().map(|value| std::ptr::from_mut(value).cast());
    // SAFETY: there is a place for each name.
    unsafe {
        api.pointer_attributes(names.len() as c_uint, names.as_mut_ptr(), places.as_mut_ptr(), address)
    }?;

    let [memory_type, is_managed, device, base, mut size] = values;
    let kind = match memory_type as c_int {
        _ if is_managed != 0 => MemoryKind::Shared,
        HOST_MEMORY => MemoryKind::Host,
        DEVICE_MEMORY => MemoryKind::Device,
        _ => return Ok(None),
    };
    // HIP's attribute has only 32 bits of the size.
    api.hip_address_range(&mut 0, &mut size, address).ok();
    Ok(Some(Allocation { kind, base, size, device }))
}

pub fn advise(gpu: &Gpu, stream: StreamHandle, range: &Hint, advice: Advice) -> Outcome {
    let (is_set, [set, unset], device) = match advice {
        Advice::Prefetch { to_host } => {
            return gpu.api.prefetch(
                range.address,
                range.size,
                if to_host { CPU } else { gpu.device },
                stream.0,
            );
        }
        Advice::ReadMostly(is_set) => (is_set, [SET_READ_MOSTLY, UNSET_READ_MOSTLY], gpu.device),
        Advice::PreferDevice(is_set) => (is_set, [SET_PREFERRED, UNSET_PREFERRED], gpu.device),
        Advice::PreferHost(is_set) => (is_set, [SET_PREFERRED, UNSET_PREFERRED], CPU),
        Advice::AccessedByDevice(is_set) => (is_set, [SET_ACCESSED_BY, UNSET_ACCESSED_BY], gpu.device),
        Advice::AccessedByHost(is_set) => (is_set, [SET_ACCESSED_BY, UNSET_ACCESSED_BY], CPU),
        Advice::CoarseGrained(is_set) => (is_set, [HIP_SET_COARSE_GRAIN, HIP_UNSET_COARSE_GRAIN], gpu.device),
    };
    gpu.api.advise(range.address, range.size, if is_set { set } else { unset }, device)
}
