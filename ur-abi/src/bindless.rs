//! Bindless images, and external memory and semaphores.

use crate::*;

pub const UR_STRUCTURE_TYPE_EXP_SAMPLER_MIP_PROPERTIES: ur_structure_type_t = 0x2000;
pub const UR_STRUCTURE_TYPE_EXP_FILE_DESCRIPTOR: ur_structure_type_t = 0x2003;
pub const UR_STRUCTURE_TYPE_EXP_SAMPLER_ADDR_MODES: ur_structure_type_t = 0x2005;
pub const UR_STRUCTURE_TYPE_EXP_SAMPLER_CUBEMAP_PROPERTIES: ur_structure_type_t = 0x2006;
pub const UR_MEM_TYPE_IMAGE_CUBEMAP_EXP: ur_mem_type_t = 0x2000;
pub const UR_MEM_TYPE_IMAGE_GATHER_EXP: ur_mem_type_t = 0x2001;
pub const UR_COMMAND_EXTERNAL_SEMAPHORE_WAIT_EXP: ur_command_t = 0x2000;
pub const UR_COMMAND_EXTERNAL_SEMAPHORE_SIGNAL_EXP: ur_command_t = 0x2001;

pub type ur_exp_image_native_handle_t = usize;

pub type ur_exp_image_mem_native_handle_t = usize;

pub type ur_exp_image_copy_flags_t = u32;
pub const UR_EXP_IMAGE_COPY_FLAG_HOST_TO_DEVICE: ur_exp_image_copy_flags_t = 1 << 0;
pub const UR_EXP_IMAGE_COPY_FLAG_DEVICE_TO_HOST: ur_exp_image_copy_flags_t = 1 << 1;
pub const UR_EXP_IMAGE_COPY_FLAG_DEVICE_TO_DEVICE: ur_exp_image_copy_flags_t = 1 << 2;
pub const UR_EXP_IMAGE_COPY_FLAG_HOST_TO_HOST: ur_exp_image_copy_flags_t = 1 << 3;

pub type ur_exp_sampler_cubemap_filter_mode_t = u32;
pub const UR_EXP_SAMPLER_CUBEMAP_FILTER_MODE_DISJOINTED: ur_exp_sampler_cubemap_filter_mode_t = 0;
pub const UR_EXP_SAMPLER_CUBEMAP_FILTER_MODE_SEAMLESS: ur_exp_sampler_cubemap_filter_mode_t = 1;

pub type ur_exp_external_mem_type_t = u32;
pub const UR_EXP_EXTERNAL_MEM_TYPE_OPAQUE_FD: ur_exp_external_mem_type_t = 0;
pub const UR_EXP_EXTERNAL_MEM_TYPE_WIN32_NT: ur_exp_external_mem_type_t = 1;
pub const UR_EXP_EXTERNAL_MEM_TYPE_WIN32_NT_DX12_RESOURCE: ur_exp_external_mem_type_t = 2;
pub const UR_EXP_EXTERNAL_MEM_TYPE_DMA_BUF: ur_exp_external_mem_type_t = 3;
pub const UR_EXP_EXTERNAL_MEM_TYPE_WIN32_NT_DX11_RESOURCE: ur_exp_external_mem_type_t = 4;

pub type ur_exp_external_semaphore_type_t = u32;
pub const UR_EXP_EXTERNAL_SEMAPHORE_TYPE_OPAQUE_FD: ur_exp_external_semaphore_type_t = 0;
pub const UR_EXP_EXTERNAL_SEMAPHORE_TYPE_WIN32_NT: ur_exp_external_semaphore_type_t = 1;
pub const UR_EXP_EXTERNAL_SEMAPHORE_TYPE_WIN32_NT_DX12_FENCE: ur_exp_external_semaphore_type_t = 2;
pub const UR_EXP_EXTERNAL_SEMAPHORE_TYPE_TIMELINE_FD: ur_exp_external_semaphore_type_t = 3;
pub const UR_EXP_EXTERNAL_SEMAPHORE_TYPE_TIMELINE_WIN32_NT: ur_exp_external_semaphore_type_t = 4;

pub type ur_exp_image_mem_type_t = u32;
pub const UR_EXP_IMAGE_MEM_TYPE_USM_POINTER: ur_exp_image_mem_type_t = 0;
pub const UR_EXP_IMAGE_MEM_TYPE_OPAQUE_HANDLE: ur_exp_image_mem_type_t = 1;

#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct ur_exp_file_descriptor_t {
    pub stype: ur_structure_type_t,
    pub pNext: *const c_void,
    pub fd: c_int,
}

#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct ur_exp_sampler_mip_properties_t {
    pub stype: ur_structure_type_t,
    pub pNext: *mut c_void,
    pub minMipmapLevelClamp: f32,
    pub maxMipmapLevelClamp: f32,
    pub maxAnisotropy: f32,
    pub mipFilterMode: ur_sampler_filter_mode_t,
}

#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct ur_exp_sampler_addr_modes_t {
    pub stype: ur_structure_type_t,
    pub pNext: *mut c_void,
    pub addrModes: [ur_sampler_addressing_mode_t; 3],
}

#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct ur_exp_sampler_cubemap_properties_t {
    pub stype: ur_structure_type_t,
    pub pNext: *mut c_void,
    pub cubemapFilterMode: ur_exp_sampler_cubemap_filter_mode_t,
}

#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct ur_exp_external_mem_desc_t {
    pub stype: ur_structure_type_t,
    pub pNext: *const c_void,
}

#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct ur_exp_external_semaphore_desc_t {
    pub stype: ur_structure_type_t,
    pub pNext: *const c_void,
}

#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct ur_exp_image_copy_region_t {
    pub stype: ur_structure_type_t,
    pub pNext: *const c_void,
    pub srcOffset: ur_rect_offset_t,
    pub dstOffset: ur_rect_offset_t,
    pub copyExtent: ur_rect_region_t,
}
