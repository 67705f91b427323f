//! Answers about a device that every ABI gives alike. Sets of bits are in the order of SYCL's enums.

use crate::backend::{Description, ImageLimits, MemoryKind};
use crate::runtime::{Buffer, Device};

pub const PROFILE: &str = "FULL_PROFILE";

/// In bits.
pub const BASE_ADDRESS_ALIGNMENT: u32 = 8 * Buffer::PART_ALIGNMENT as u32;

/// The size that CUDA's buffer has unless a program changes it.
pub const PRINTF_BUFFER_SIZE: usize = 1 << 20;

/// Relaxed, acquire, release, both, and sequentially consistent.
pub const ALL_ORDERS: u32 = 0b1_1111;
const RELAXED_ORDER: u32 = 0b1;

/// Work-item, sub-group, work-group, device and system.
pub const ALL_SCOPES: u32 = 0b1_1111;
const SCOPES_WITHIN_DEVICE: u32 = 0b1111;

const ACCESS: u32 = 1 << 0;
const ATOMIC_ACCESS: u32 = 1 << 1;
const CONCURRENT_ACCESS: u32 = 1 << 2;
const CONCURRENT_ATOMIC_ACCESS: u32 = 1 << 3;

pub fn spirv_versions(device: &Device) -> &'static str {
    if device.takes_spirv() { "SPIR-V_1.0 SPIR-V_1.1 SPIR-V_1.2 SPIR-V_1.3 SPIR-V_1.4" } else { "" }
}

pub fn can_link(device: &Device) -> bool {
    device.takes_spirv() || device.description().can_link
}

pub fn has_srgb_images(device: &Device) -> bool {
    device.takes_spirv() && device.description().images.is_some()
}

pub fn has_async_barrier(device: &Device) -> bool {
    !device.takes_spirv() && device.description().compute.has_async_barrier
}

pub fn atomic_orders(device: &Description) -> u32 {
    if device.compute.has_ordered_atomics { ALL_ORDERS } else { RELAXED_ORDER }
}

pub fn atomic_scopes(device: &Description) -> u32 {
    if device.compute.has_ordered_atomics { ALL_SCOPES } else { SCOPES_WITHIN_DEVICE }
}

/// What kernels can do with a kind of USM. `None` is memory from the system's own allocator.
pub fn usm_access(device: &Description, kind: Option<MemoryKind>) -> u32 {
    let memory = &device.memory;
    let when = |condition: bool, bits: u32| if condition { bits } else { 0 };
    let atomics = ATOMIC_ACCESS | CONCURRENT_ATOMIC_ACCESS;
    match kind {
        Some(MemoryKind::Device) => ACCESS | CONCURRENT_ACCESS | atomics,
        Some(MemoryKind::Host) => ACCESS | CONCURRENT_ACCESS | when(memory.has_host_atomics, atomics),
        Some(MemoryKind::Shared) => {
            let concurrent = when(memory.has_concurrent_shared, CONCURRENT_ACCESS | CONCURRENT_ATOMIC_ACCESS);
            when(memory.has_shared, ACCESS | ATOMIC_ACCESS | concurrent)
        }
        None => when(memory.reaches_pageable, ACCESS | CONCURRENT_ACCESS | atomics),
    }
}

/// How many elements of this size one work-item handles at once.
pub fn vector_width(device: &Description, element_size: u32) -> u32 {
    if device.is_cpu() { device.compute.vector_size / element_size } else { 1 }
}

pub fn half_vector_width(device: &Description) -> u32 {
    if device.compute.has_half { vector_width(device, 2) } else { 0 }
}

pub fn max_sub_groups(device: &Description) -> u32 {
    (device.compute.max_group_size as u32).div_ceil(device.compute.sub_group_size)
}

/// All 0 for a device with no images.
pub fn image_limits(device: &Description) -> ImageLimits {
    device.images.clone().unwrap_or_default()
}

/// Images, samplers and constant pointers are ordinary parameters, so only their size limits them.
pub fn max_handle_arguments(device: &Description) -> u32 {
    (device.compute.max_argument_size / size_of::<syclone_jit::ImageArgument>()) as u32
}

pub fn max_image_arguments(device: &Description) -> u32 {
    device.images.as_ref().map_or(0, |_| max_handle_arguments(device))
}

/// In bytes a second, from memory that moves data twice in each cycle.
pub fn memory_bandwidth(device: &Description) -> Option<u64> {
    Some(u64::from(device.memory.clock_mhz?) * 1_000_000 * 2 * u64::from(device.memory.bus_width?) / 8)
}

/// The highest that texture hardware takes.
pub const MAX_ANISOTROPY: f32 = 16.0;
