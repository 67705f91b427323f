//! Buffers, images, samplers and unified shared memory.

use crate::*;

#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct ur_rect_offset_t {
    pub x: u64,
    pub y: u64,
    pub z: u64,
}

#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct ur_rect_region_t {
    pub width: u64,
    pub height: u64,
    pub depth: u64,
}

pub type ur_mem_flags_t = u32;
pub const UR_MEM_FLAG_READ_WRITE: ur_mem_flags_t = 1 << 0;
pub const UR_MEM_FLAG_WRITE_ONLY: ur_mem_flags_t = 1 << 1;
pub const UR_MEM_FLAG_READ_ONLY: ur_mem_flags_t = 1 << 2;
pub const UR_MEM_FLAG_USE_HOST_POINTER: ur_mem_flags_t = 1 << 3;
pub const UR_MEM_FLAG_ALLOC_HOST_POINTER: ur_mem_flags_t = 1 << 4;
pub const UR_MEM_FLAG_ALLOC_COPY_HOST_POINTER: ur_mem_flags_t = 1 << 5;

pub type ur_mem_type_t = u32;
pub const UR_MEM_TYPE_IMAGE2D: ur_mem_type_t = 0;
pub const UR_MEM_TYPE_IMAGE3D: ur_mem_type_t = 1;
pub const UR_MEM_TYPE_IMAGE2D_ARRAY: ur_mem_type_t = 2;
pub const UR_MEM_TYPE_IMAGE1D: ur_mem_type_t = 3;
pub const UR_MEM_TYPE_IMAGE1D_ARRAY: ur_mem_type_t = 4;

pub type ur_mem_info_t = u32;
pub const UR_MEM_INFO_SIZE: ur_mem_info_t = 0;
pub const UR_MEM_INFO_CONTEXT: ur_mem_info_t = 1;
pub const UR_MEM_INFO_REFERENCE_COUNT: ur_mem_info_t = 2;

pub type ur_map_flags_t = u32;
pub const UR_MAP_FLAG_READ: ur_map_flags_t = 1 << 0;
pub const UR_MAP_FLAG_WRITE: ur_map_flags_t = 1 << 1;
pub const UR_MAP_FLAG_WRITE_INVALIDATE_REGION: ur_map_flags_t = 1 << 2;

#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct ur_buffer_properties_t {
    pub stype: ur_structure_type_t,
    pub pNext: *mut c_void,
    pub pHost: *mut c_void,
}

pub type ur_buffer_create_type_t = u32;
pub const UR_BUFFER_CREATE_TYPE_REGION: ur_buffer_create_type_t = 0;

#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct ur_buffer_region_t {
    pub stype: ur_structure_type_t,
    pub pNext: *const c_void,
    pub origin: usize,
    pub size: usize,
}

pub type ur_image_channel_order_t = u32;
pub const UR_IMAGE_CHANNEL_ORDER_A: ur_image_channel_order_t = 0;
pub const UR_IMAGE_CHANNEL_ORDER_R: ur_image_channel_order_t = 1;
pub const UR_IMAGE_CHANNEL_ORDER_RG: ur_image_channel_order_t = 2;
pub const UR_IMAGE_CHANNEL_ORDER_RA: ur_image_channel_order_t = 3;
pub const UR_IMAGE_CHANNEL_ORDER_RGB: ur_image_channel_order_t = 4;
pub const UR_IMAGE_CHANNEL_ORDER_RGBA: ur_image_channel_order_t = 5;
pub const UR_IMAGE_CHANNEL_ORDER_BGRA: ur_image_channel_order_t = 6;
pub const UR_IMAGE_CHANNEL_ORDER_ARGB: ur_image_channel_order_t = 7;
pub const UR_IMAGE_CHANNEL_ORDER_ABGR: ur_image_channel_order_t = 8;
pub const UR_IMAGE_CHANNEL_ORDER_INTENSITY: ur_image_channel_order_t = 9;
pub const UR_IMAGE_CHANNEL_ORDER_LUMINANCE: ur_image_channel_order_t = 10;
pub const UR_IMAGE_CHANNEL_ORDER_RX: ur_image_channel_order_t = 11;
pub const UR_IMAGE_CHANNEL_ORDER_RGX: ur_image_channel_order_t = 12;
pub const UR_IMAGE_CHANNEL_ORDER_RGBX: ur_image_channel_order_t = 13;
pub const UR_IMAGE_CHANNEL_ORDER_SRGBA: ur_image_channel_order_t = 14;

pub type ur_image_channel_type_t = u32;
pub const UR_IMAGE_CHANNEL_TYPE_SNORM_INT8: ur_image_channel_type_t = 0;
pub const UR_IMAGE_CHANNEL_TYPE_SNORM_INT16: ur_image_channel_type_t = 1;
pub const UR_IMAGE_CHANNEL_TYPE_UNORM_INT8: ur_image_channel_type_t = 2;
pub const UR_IMAGE_CHANNEL_TYPE_UNORM_INT16: ur_image_channel_type_t = 3;
pub const UR_IMAGE_CHANNEL_TYPE_UNORM_SHORT_565: ur_image_channel_type_t = 4;
pub const UR_IMAGE_CHANNEL_TYPE_UNORM_SHORT_555: ur_image_channel_type_t = 5;
pub const UR_IMAGE_CHANNEL_TYPE_INT_101010: ur_image_channel_type_t = 6;
pub const UR_IMAGE_CHANNEL_TYPE_SIGNED_INT8: ur_image_channel_type_t = 7;
pub const UR_IMAGE_CHANNEL_TYPE_SIGNED_INT16: ur_image_channel_type_t = 8;
pub const UR_IMAGE_CHANNEL_TYPE_SIGNED_INT32: ur_image_channel_type_t = 9;
pub const UR_IMAGE_CHANNEL_TYPE_UNSIGNED_INT8: ur_image_channel_type_t = 10;
pub const UR_IMAGE_CHANNEL_TYPE_UNSIGNED_INT16: ur_image_channel_type_t = 11;
pub const UR_IMAGE_CHANNEL_TYPE_UNSIGNED_INT32: ur_image_channel_type_t = 12;
pub const UR_IMAGE_CHANNEL_TYPE_HALF_FLOAT: ur_image_channel_type_t = 13;
pub const UR_IMAGE_CHANNEL_TYPE_FLOAT: ur_image_channel_type_t = 14;

pub type ur_image_info_t = u32;
pub const UR_IMAGE_INFO_FORMAT: ur_image_info_t = 0;
pub const UR_IMAGE_INFO_ELEMENT_SIZE: ur_image_info_t = 1;
pub const UR_IMAGE_INFO_ROW_PITCH: ur_image_info_t = 2;
pub const UR_IMAGE_INFO_SLICE_PITCH: ur_image_info_t = 3;
pub const UR_IMAGE_INFO_WIDTH: ur_image_info_t = 4;
pub const UR_IMAGE_INFO_HEIGHT: ur_image_info_t = 5;
pub const UR_IMAGE_INFO_DEPTH: ur_image_info_t = 6;
pub const UR_IMAGE_INFO_ARRAY_SIZE: ur_image_info_t = 7;
pub const UR_IMAGE_INFO_NUM_MIP_LEVELS: ur_image_info_t = 8;
pub const UR_IMAGE_INFO_NUM_SAMPLES: ur_image_info_t = 9;

#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct ur_image_format_t {
    pub channelOrder: ur_image_channel_order_t,
    pub channelType: ur_image_channel_type_t,
}

#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct ur_image_desc_t {
    pub stype: ur_structure_type_t,
    pub pNext: *const c_void,
    pub r#type: ur_mem_type_t,
    pub width: usize,
    pub height: usize,
    pub depth: usize,
    pub arraySize: usize,
    pub rowPitch: usize,
    pub slicePitch: usize,
    pub numMipLevel: u32,
    pub numSamples: u32,
}

pub type ur_sampler_filter_mode_t = u32;
pub const UR_SAMPLER_FILTER_MODE_NEAREST: ur_sampler_filter_mode_t = 0;
pub const UR_SAMPLER_FILTER_MODE_LINEAR: ur_sampler_filter_mode_t = 1;

pub type ur_sampler_addressing_mode_t = u32;
pub const UR_SAMPLER_ADDRESSING_MODE_NONE: ur_sampler_addressing_mode_t = 0;
pub const UR_SAMPLER_ADDRESSING_MODE_CLAMP_TO_EDGE: ur_sampler_addressing_mode_t = 1;
pub const UR_SAMPLER_ADDRESSING_MODE_CLAMP: ur_sampler_addressing_mode_t = 2;
pub const UR_SAMPLER_ADDRESSING_MODE_REPEAT: ur_sampler_addressing_mode_t = 3;
pub const UR_SAMPLER_ADDRESSING_MODE_MIRRORED_REPEAT: ur_sampler_addressing_mode_t = 4;

pub type ur_sampler_info_t = u32;
pub const UR_SAMPLER_INFO_REFERENCE_COUNT: ur_sampler_info_t = 0;
pub const UR_SAMPLER_INFO_CONTEXT: ur_sampler_info_t = 1;
pub const UR_SAMPLER_INFO_NORMALIZED_COORDS: ur_sampler_info_t = 2;
pub const UR_SAMPLER_INFO_ADDRESSING_MODE: ur_sampler_info_t = 3;
pub const UR_SAMPLER_INFO_FILTER_MODE: ur_sampler_info_t = 4;

#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct ur_sampler_desc_t {
    pub stype: ur_structure_type_t,
    pub pNext: *const c_void,
    pub normalizedCoords: bool,
    pub addressingMode: ur_sampler_addressing_mode_t,
    pub filterMode: ur_sampler_filter_mode_t,
}

pub type ur_usm_type_t = u32;
pub const UR_USM_TYPE_UNKNOWN: ur_usm_type_t = 0;
pub const UR_USM_TYPE_HOST: ur_usm_type_t = 1;
pub const UR_USM_TYPE_DEVICE: ur_usm_type_t = 2;
pub const UR_USM_TYPE_SHARED: ur_usm_type_t = 3;

pub type ur_usm_alloc_info_t = u32;
pub const UR_USM_ALLOC_INFO_TYPE: ur_usm_alloc_info_t = 0;
pub const UR_USM_ALLOC_INFO_BASE_PTR: ur_usm_alloc_info_t = 1;
pub const UR_USM_ALLOC_INFO_SIZE: ur_usm_alloc_info_t = 2;
pub const UR_USM_ALLOC_INFO_DEVICE: ur_usm_alloc_info_t = 3;
pub const UR_USM_ALLOC_INFO_POOL: ur_usm_alloc_info_t = 4;

pub type ur_usm_advice_flags_t = u32;
pub const UR_USM_ADVICE_FLAG_DEFAULT: ur_usm_advice_flags_t = 1 << 0;
pub const UR_USM_ADVICE_FLAG_SET_READ_MOSTLY: ur_usm_advice_flags_t = 1 << 1;
pub const UR_USM_ADVICE_FLAG_CLEAR_READ_MOSTLY: ur_usm_advice_flags_t = 1 << 2;
pub const UR_USM_ADVICE_FLAG_SET_PREFERRED_LOCATION: ur_usm_advice_flags_t = 1 << 3;
pub const UR_USM_ADVICE_FLAG_CLEAR_PREFERRED_LOCATION: ur_usm_advice_flags_t = 1 << 4;
pub const UR_USM_ADVICE_FLAG_SET_NON_ATOMIC_MOSTLY: ur_usm_advice_flags_t = 1 << 5;
pub const UR_USM_ADVICE_FLAG_CLEAR_NON_ATOMIC_MOSTLY: ur_usm_advice_flags_t = 1 << 6;
pub const UR_USM_ADVICE_FLAG_BIAS_CACHED: ur_usm_advice_flags_t = 1 << 7;
pub const UR_USM_ADVICE_FLAG_BIAS_UNCACHED: ur_usm_advice_flags_t = 1 << 8;
pub const UR_USM_ADVICE_FLAG_SET_ACCESSED_BY_DEVICE: ur_usm_advice_flags_t = 1 << 9;
pub const UR_USM_ADVICE_FLAG_CLEAR_ACCESSED_BY_DEVICE: ur_usm_advice_flags_t = 1 << 10;
pub const UR_USM_ADVICE_FLAG_SET_ACCESSED_BY_HOST: ur_usm_advice_flags_t = 1 << 11;
pub const UR_USM_ADVICE_FLAG_CLEAR_ACCESSED_BY_HOST: ur_usm_advice_flags_t = 1 << 12;
pub const UR_USM_ADVICE_FLAG_SET_PREFERRED_LOCATION_HOST: ur_usm_advice_flags_t = 1 << 13;
pub const UR_USM_ADVICE_FLAG_CLEAR_PREFERRED_LOCATION_HOST: ur_usm_advice_flags_t = 1 << 14;
pub const UR_USM_ADVICE_FLAG_SET_NON_COHERENT_MEMORY: ur_usm_advice_flags_t = 1 << 15;
pub const UR_USM_ADVICE_FLAG_CLEAR_NON_COHERENT_MEMORY: ur_usm_advice_flags_t = 1 << 16;

#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct ur_usm_desc_t {
    pub stype: ur_structure_type_t,
    pub pNext: *const c_void,
    pub hints: ur_usm_advice_flags_t,
    pub align: u32,
}

pub type ur_usm_pool_flags_t = u32;
pub const UR_USM_POOL_FLAG_ZERO_INITIALIZE_BLOCK: ur_usm_pool_flags_t = 1 << 0;

pub type ur_usm_pool_info_t = u32;
pub const UR_USM_POOL_INFO_REFERENCE_COUNT: ur_usm_pool_info_t = 0;
pub const UR_USM_POOL_INFO_CONTEXT: ur_usm_pool_info_t = 1;

#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct ur_usm_pool_desc_t {
    pub stype: ur_structure_type_t,
    pub pNext: *const c_void,
    pub flags: ur_usm_pool_flags_t,
}

pub type ur_usm_migration_flags_t = u32;

pub const UR_USM_POOL_FLAG_USE_NATIVE_MEMORY_POOL_EXP: ur_usm_pool_flags_t = 1 << 1;
pub const UR_USM_POOL_FLAG_READ_ONLY_EXP: ur_usm_pool_flags_t = 1 << 2;
pub const UR_USM_POOL_INFO_RELEASE_THRESHOLD_EXP: ur_usm_pool_info_t = 0x2050;
pub const UR_USM_POOL_INFO_MAXIMUM_SIZE_EXP: ur_usm_pool_info_t = 0x2051;
pub const UR_USM_POOL_INFO_RESERVED_CURRENT_EXP: ur_usm_pool_info_t = 0x2052;
pub const UR_USM_POOL_INFO_RESERVED_HIGH_EXP: ur_usm_pool_info_t = 0x2053;
pub const UR_USM_POOL_INFO_USED_CURRENT_EXP: ur_usm_pool_info_t = 0x2054;
pub const UR_USM_POOL_INFO_USED_HIGH_EXP: ur_usm_pool_info_t = 0x2055;
pub const UR_STRUCTURE_TYPE_USM_POOL_LIMITS_DESC: ur_structure_type_t = 11;
pub const UR_STRUCTURE_TYPE_USM_POOL_BUFFER_DESC: ur_structure_type_t = 36;

#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct ur_usm_pool_limits_desc_t {
    pub stype: ur_structure_type_t,
    pub pNext: *const c_void,
    pub maxPoolableSize: usize,
    pub minDriverAllocSize: usize,
}
