//! Buffers and unified shared memory.

use crate::*;

pub type pi_mem_type = u32;
pub const PI_MEM_TYPE_BUFFER: pi_mem_type = 0x10F0;
pub const PI_MEM_TYPE_IMAGE2D: pi_mem_type = 0x10F1;
pub const PI_MEM_TYPE_IMAGE3D: pi_mem_type = 0x10F2;
pub const PI_MEM_TYPE_IMAGE2D_ARRAY: pi_mem_type = 0x10F3;
pub const PI_MEM_TYPE_IMAGE1D: pi_mem_type = 0x10F4;
pub const PI_MEM_TYPE_IMAGE1D_ARRAY: pi_mem_type = 0x10F5;
pub const PI_MEM_TYPE_IMAGE1D_BUFFER: pi_mem_type = 0x10F6;
pub const PI_MEM_TYPE_IMAGE_CUBEMAP: pi_mem_type = 0x10F7;

pub type pi_mem_advice = u32;
pub const PI_MEM_ADVICE_RESET: pi_mem_advice = 0;
pub const PI_MEM_ADVICE_CUDA_SET_READ_MOSTLY: pi_mem_advice = 1 << 0;
pub const PI_MEM_ADVICE_CUDA_UNSET_READ_MOSTLY: pi_mem_advice = 1 << 1;
pub const PI_MEM_ADVICE_CUDA_SET_PREFERRED_LOCATION: pi_mem_advice = 1 << 2;
pub const PI_MEM_ADVICE_CUDA_UNSET_PREFERRED_LOCATION: pi_mem_advice = 1 << 3;
pub const PI_MEM_ADVICE_CUDA_SET_ACCESSED_BY: pi_mem_advice = 1 << 4;
pub const PI_MEM_ADVICE_CUDA_UNSET_ACCESSED_BY: pi_mem_advice = 1 << 5;
pub const PI_MEM_ADVICE_CUDA_SET_PREFERRED_LOCATION_HOST: pi_mem_advice = 1 << 6;
pub const PI_MEM_ADVICE_CUDA_UNSET_PREFERRED_LOCATION_HOST: pi_mem_advice = 1 << 7;
pub const PI_MEM_ADVICE_CUDA_SET_ACCESSED_BY_HOST: pi_mem_advice = 1 << 8;
pub const PI_MEM_ADVICE_CUDA_UNSET_ACCESSED_BY_HOST: pi_mem_advice = 1 << 9;
pub const PI_MEM_ADVICE_HIP_SET_COARSE_GRAINED: pi_mem_advice = 1 << 10;
pub const PI_MEM_ADVICE_HIP_UNSET_COARSE_GRAINED: pi_mem_advice = 1 << 11;
pub const PI_MEM_ADVICE_UNKNOWN: pi_mem_advice = 0x7FFFFFFF;
pub const PI_MEM_ADVICE_HIP_SET_READ_MOSTLY: pi_mem_advice = PI_MEM_ADVICE_CUDA_SET_READ_MOSTLY;
pub const PI_MEM_ADVICE_HIP_UNSET_READ_MOSTLY: pi_mem_advice = PI_MEM_ADVICE_CUDA_UNSET_READ_MOSTLY;
pub const PI_MEM_ADVICE_HIP_SET_PREFERRED_LOCATION: pi_mem_advice = PI_MEM_ADVICE_CUDA_SET_PREFERRED_LOCATION;
pub const PI_MEM_ADVICE_HIP_UNSET_PREFERRED_LOCATION: pi_mem_advice =
    PI_MEM_ADVICE_CUDA_UNSET_PREFERRED_LOCATION;
pub const PI_MEM_ADVICE_HIP_SET_ACCESSED_BY: pi_mem_advice = PI_MEM_ADVICE_CUDA_SET_ACCESSED_BY;
pub const PI_MEM_ADVICE_HIP_UNSET_ACCESSED_BY: pi_mem_advice = PI_MEM_ADVICE_CUDA_UNSET_ACCESSED_BY;
pub const PI_MEM_ADVICE_HIP_SET_PREFERRED_LOCATION_HOST: pi_mem_advice =
    PI_MEM_ADVICE_CUDA_SET_PREFERRED_LOCATION_HOST;
pub const PI_MEM_ADVICE_HIP_UNSET_PREFERRED_LOCATION_HOST: pi_mem_advice =
    PI_MEM_ADVICE_CUDA_UNSET_PREFERRED_LOCATION_HOST;
pub const PI_MEM_ADVICE_HIP_SET_ACCESSED_BY_HOST: pi_mem_advice = PI_MEM_ADVICE_CUDA_SET_ACCESSED_BY_HOST;
pub const PI_MEM_ADVICE_HIP_UNSET_ACCESSED_BY_HOST: pi_mem_advice = PI_MEM_ADVICE_CUDA_UNSET_ACCESSED_BY_HOST;

pub type pi_buffer_create_type = u32;
pub const PI_BUFFER_CREATE_TYPE_REGION: pi_buffer_create_type = 0x1220;

pub type pi_mem_info = u32;
pub const PI_MEM_CONTEXT: pi_mem_info = 0x1106;
pub const PI_MEM_SIZE: pi_mem_info = 0x1102;

pub type pi_mem_obj_access = u32;
pub const PI_ACCESS_READ_WRITE: pi_mem_obj_access = 1 << 0;
pub const PI_ACCESS_WRITE_ONLY: pi_mem_obj_access = 1 << 1;
pub const PI_ACCESS_READ_ONLY: pi_mem_obj_access = 1 << 2;

pub type pi_mem_obj_property_type = u32;
pub const PI_KERNEL_ARG_MEM_OBJ_ACCESS: pi_mem_obj_property_type = 27;
pub const PI_ENUM_FORCE_UINT32: pi_mem_obj_property_type = 0x7FFFFFFF;

pub type pi_usm_capability_query = u32;
pub const PI_USM_HOST_SUPPORT: pi_usm_capability_query = 0x4190;
pub const PI_USM_DEVICE_SUPPORT: pi_usm_capability_query = 0x4191;
pub const PI_USM_SINGLE_SHARED_SUPPORT: pi_usm_capability_query = 0x4192;
pub const PI_USM_CROSS_SHARED_SUPPORT: pi_usm_capability_query = 0x4193;
pub const PI_USM_SYSTEM_SHARED_SUPPORT: pi_usm_capability_query = 0x4194;

pub type pi_usm_capabilities = u64;
pub const PI_USM_ACCESS: pi_usm_capabilities = 1 << 0;
pub const PI_USM_ATOMIC_ACCESS: pi_usm_capabilities = 1 << 1;
pub const PI_USM_CONCURRENT_ACCESS: pi_usm_capabilities = 1 << 2;
pub const PI_USM_CONCURRENT_ATOMIC_ACCESS: pi_usm_capabilities = 1 << 3;

pub type pi_mem_alloc_info = u32;
pub const PI_MEM_ALLOC_TYPE: pi_mem_alloc_info = 0x419A;
pub const PI_MEM_ALLOC_BASE_PTR: pi_mem_alloc_info = 0x419B;
pub const PI_MEM_ALLOC_SIZE: pi_mem_alloc_info = 0x419C;
pub const PI_MEM_ALLOC_DEVICE: pi_mem_alloc_info = 0x419D;

pub type pi_usm_type = u32;
pub const PI_MEM_TYPE_UNKNOWN: pi_usm_type = 0x4196;
pub const PI_MEM_TYPE_HOST: pi_usm_type = 0x4197;
pub const PI_MEM_TYPE_DEVICE: pi_usm_type = 0x4198;
pub const PI_MEM_TYPE_SHARED: pi_usm_type = 0x4199;

pub type pi_usm_migration_flags = u64;
pub const PI_USM_MIGRATION_TBD0: pi_usm_migration_flags = 1 << 0;

pub type pi_mem_flags = pi_bitfield;
pub const PI_MEM_FLAGS_ACCESS_RW: pi_mem_flags = 1 << 0;
pub const PI_MEM_ACCESS_READ_ONLY: pi_mem_flags = 1 << 2;
pub const PI_MEM_FLAGS_HOST_PTR_USE: pi_mem_flags = 1 << 3;
pub const PI_MEM_FLAGS_HOST_PTR_COPY: pi_mem_flags = 1 << 5;
pub const PI_MEM_FLAGS_HOST_PTR_ALLOC: pi_mem_flags = 1 << 4;

pub type pi_map_flags = pi_bitfield;
pub const PI_MAP_READ: pi_map_flags = 1 << 0;
pub const PI_MAP_WRITE: pi_map_flags = 1 << 1;
pub const PI_MAP_WRITE_INVALIDATE_REGION: pi_map_flags = 1 << 2;

pub type pi_mem_properties = pi_bitfield;
pub const PI_MEM_PROPERTIES_CHANNEL: pi_mem_properties = 0x4213;
pub const PI_MEM_PROPERTIES_ALLOC_BUFFER_LOCATION: pi_mem_properties = 0x419E;

pub type pi_usm_mem_properties = pi_bitfield;
pub const PI_MEM_ALLOC_FLAGS: pi_usm_mem_properties = 0x4195;
pub const PI_MEM_ALLOC_WRTITE_COMBINED: pi_usm_mem_properties = 1 << 0;
pub const PI_MEM_ALLOC_INITIAL_PLACEMENT_DEVICE: pi_usm_mem_properties = 1 << 1;
pub const PI_MEM_ALLOC_INITIAL_PLACEMENT_HOST: pi_usm_mem_properties = 1 << 2;
pub const PI_MEM_ALLOC_DEVICE_READ_ONLY: pi_usm_mem_properties = 1 << 3;
pub const PI_MEM_USM_ALLOC_BUFFER_LOCATION: pi_usm_mem_properties = 0x419E;

pub const __SYCL_PI_CUDA_RAW_POINTER: u32 = 0xFF01;

pub type pi_mem_access_flag = u32;
pub type pi_interop_mem_handle = pi_uint64;

#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct pi_mem_obj_property {
    pub r#type: pi_mem_obj_property_type,
    pub pNext: *mut c_void,
    pub mem_access: pi_mem_access_flag,
}

#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct pi_buffer_region_struct {
    pub origin: usize,
    pub size: usize,
}
pub type pi_buffer_region = *mut pi_buffer_region_struct;

#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct pi_buff_rect_offset_struct {
    pub x_bytes: usize,
    pub y_scalar: usize,
    pub z_scalar: usize,
}
pub type pi_buff_rect_offset = *mut pi_buff_rect_offset_struct;

#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct pi_buff_rect_region_struct {
    pub width_bytes: usize,
    pub height_scalar: usize,
    pub depth_scalar: usize,
}
pub type pi_buff_rect_region = *mut pi_buff_rect_region_struct;
