//! Virtual and physical memory.

use crate::*;

pub const UR_STRUCTURE_TYPE_PHYSICAL_MEM_PROPERTIES: ur_structure_type_t = 37;

pub type ur_virtual_mem_granularity_info_t = u32;
pub const UR_VIRTUAL_MEM_GRANULARITY_INFO_MINIMUM: ur_virtual_mem_granularity_info_t = 0x30100;
pub const UR_VIRTUAL_MEM_GRANULARITY_INFO_RECOMMENDED: ur_virtual_mem_granularity_info_t = 0x30101;

pub type ur_virtual_mem_access_flags_t = u32;
pub const UR_VIRTUAL_MEM_ACCESS_FLAG_NONE: ur_virtual_mem_access_flags_t = 1 << 0;
pub const UR_VIRTUAL_MEM_ACCESS_FLAG_READ_WRITE: ur_virtual_mem_access_flags_t = 1 << 1;
pub const UR_VIRTUAL_MEM_ACCESS_FLAG_READ_ONLY: ur_virtual_mem_access_flags_t = 1 << 2;

pub type ur_virtual_mem_info_t = u32;
pub const UR_VIRTUAL_MEM_INFO_ACCESS_MODE: ur_virtual_mem_info_t = 0;

pub type ur_physical_mem_info_t = u32;
pub const UR_PHYSICAL_MEM_INFO_CONTEXT: ur_physical_mem_info_t = 0;
pub const UR_PHYSICAL_MEM_INFO_DEVICE: ur_physical_mem_info_t = 1;
pub const UR_PHYSICAL_MEM_INFO_SIZE: ur_physical_mem_info_t = 2;
pub const UR_PHYSICAL_MEM_INFO_PROPERTIES: ur_physical_mem_info_t = 3;
pub const UR_PHYSICAL_MEM_INFO_REFERENCE_COUNT: ur_physical_mem_info_t = 4;

pub type ur_physical_mem_flags_t = u32;

#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct ur_physical_mem_properties_t {
    pub stype: ur_structure_type_t,
    pub pNext: *mut c_void,
    pub flags: ur_physical_mem_flags_t,
}
