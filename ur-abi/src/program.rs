//! Programs and kernels.

use crate::*;

pub type ur_program_metadata_type_t = u32;
pub const UR_PROGRAM_METADATA_TYPE_UINT32: ur_program_metadata_type_t = 0;
pub const UR_PROGRAM_METADATA_TYPE_UINT64: ur_program_metadata_type_t = 1;
pub const UR_PROGRAM_METADATA_TYPE_BYTE_ARRAY: ur_program_metadata_type_t = 2;
pub const UR_PROGRAM_METADATA_TYPE_STRING: ur_program_metadata_type_t = 3;

#[repr(C)]
#[derive(Clone, Copy)]
pub union ur_program_metadata_value_t {
    pub data32: u32,
    pub data64: u64,
    pub pString: *mut c_char,
    pub pData: *mut c_void,
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct ur_program_metadata_t {
    pub pName: *const c_char,
    pub r#type: ur_program_metadata_type_t,
    pub size: usize,
    pub value: ur_program_metadata_value_t,
}

#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct ur_program_properties_t {
    pub stype: ur_structure_type_t,
    pub pNext: *mut c_void,
    pub count: u32,
    pub pMetadatas: *const ur_program_metadata_t,
}

pub type ur_program_info_t = u32;
pub const UR_PROGRAM_INFO_REFERENCE_COUNT: ur_program_info_t = 0;
pub const UR_PROGRAM_INFO_CONTEXT: ur_program_info_t = 1;
pub const UR_PROGRAM_INFO_NUM_DEVICES: ur_program_info_t = 2;
pub const UR_PROGRAM_INFO_DEVICES: ur_program_info_t = 3;
pub const UR_PROGRAM_INFO_IL: ur_program_info_t = 4;
pub const UR_PROGRAM_INFO_BINARY_SIZES: ur_program_info_t = 5;
pub const UR_PROGRAM_INFO_BINARIES: ur_program_info_t = 6;
pub const UR_PROGRAM_INFO_NUM_KERNELS: ur_program_info_t = 7;
pub const UR_PROGRAM_INFO_KERNEL_NAMES: ur_program_info_t = 8;

pub type ur_program_build_status_t = u32;
pub const UR_PROGRAM_BUILD_STATUS_NONE: ur_program_build_status_t = 0;
pub const UR_PROGRAM_BUILD_STATUS_ERROR: ur_program_build_status_t = 1;
pub const UR_PROGRAM_BUILD_STATUS_SUCCESS: ur_program_build_status_t = 2;
pub const UR_PROGRAM_BUILD_STATUS_IN_PROGRESS: ur_program_build_status_t = 3;

pub type ur_program_binary_type_t = u32;
pub const UR_PROGRAM_BINARY_TYPE_NONE: ur_program_binary_type_t = 0;
pub const UR_PROGRAM_BINARY_TYPE_COMPILED_OBJECT: ur_program_binary_type_t = 1;
pub const UR_PROGRAM_BINARY_TYPE_LIBRARY: ur_program_binary_type_t = 2;
pub const UR_PROGRAM_BINARY_TYPE_EXECUTABLE: ur_program_binary_type_t = 3;

pub type ur_program_build_info_t = u32;
pub const UR_PROGRAM_BUILD_INFO_STATUS: ur_program_build_info_t = 0;
pub const UR_PROGRAM_BUILD_INFO_OPTIONS: ur_program_build_info_t = 1;
pub const UR_PROGRAM_BUILD_INFO_LOG: ur_program_build_info_t = 2;
pub const UR_PROGRAM_BUILD_INFO_BINARY_TYPE: ur_program_build_info_t = 3;

#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct ur_specialization_constant_info_t {
    pub id: u32,
    pub size: usize,
    pub pValue: *const c_void,
}

pub type ur_kernel_info_t = u32;
pub const UR_KERNEL_INFO_FUNCTION_NAME: ur_kernel_info_t = 0;
pub const UR_KERNEL_INFO_NUM_ARGS: ur_kernel_info_t = 1;
pub const UR_KERNEL_INFO_REFERENCE_COUNT: ur_kernel_info_t = 2;
pub const UR_KERNEL_INFO_CONTEXT: ur_kernel_info_t = 3;
pub const UR_KERNEL_INFO_PROGRAM: ur_kernel_info_t = 4;
pub const UR_KERNEL_INFO_ATTRIBUTES: ur_kernel_info_t = 5;
pub const UR_KERNEL_INFO_NUM_REGS: ur_kernel_info_t = 6;
pub const UR_KERNEL_INFO_SPILL_MEM_SIZE: ur_kernel_info_t = 7;

pub type ur_kernel_group_info_t = u32;
pub const UR_KERNEL_GROUP_INFO_GLOBAL_WORK_SIZE: ur_kernel_group_info_t = 0;
pub const UR_KERNEL_GROUP_INFO_WORK_GROUP_SIZE: ur_kernel_group_info_t = 1;
pub const UR_KERNEL_GROUP_INFO_COMPILE_WORK_GROUP_SIZE: ur_kernel_group_info_t = 2;
pub const UR_KERNEL_GROUP_INFO_LOCAL_MEM_SIZE: ur_kernel_group_info_t = 3;
pub const UR_KERNEL_GROUP_INFO_PREFERRED_WORK_GROUP_SIZE_MULTIPLE: ur_kernel_group_info_t = 4;
pub const UR_KERNEL_GROUP_INFO_PRIVATE_MEM_SIZE: ur_kernel_group_info_t = 5;
pub const UR_KERNEL_GROUP_INFO_COMPILE_MAX_WORK_GROUP_SIZE: ur_kernel_group_info_t = 6;
pub const UR_KERNEL_GROUP_INFO_COMPILE_MAX_LINEAR_WORK_GROUP_SIZE: ur_kernel_group_info_t = 7;

pub type ur_kernel_sub_group_info_t = u32;
pub const UR_KERNEL_SUB_GROUP_INFO_MAX_SUB_GROUP_SIZE: ur_kernel_sub_group_info_t = 0;
pub const UR_KERNEL_SUB_GROUP_INFO_MAX_NUM_SUB_GROUPS: ur_kernel_sub_group_info_t = 1;
pub const UR_KERNEL_SUB_GROUP_INFO_COMPILE_NUM_SUB_GROUPS: ur_kernel_sub_group_info_t = 2;
pub const UR_KERNEL_SUB_GROUP_INFO_SUB_GROUP_SIZE_INTEL: ur_kernel_sub_group_info_t = 3;

pub type ur_kernel_exec_info_t = u32;
pub const UR_KERNEL_EXEC_INFO_USM_INDIRECT_ACCESS: ur_kernel_exec_info_t = 0;
pub const UR_KERNEL_EXEC_INFO_USM_PTRS: ur_kernel_exec_info_t = 1;
pub const UR_KERNEL_EXEC_INFO_CACHE_CONFIG: ur_kernel_exec_info_t = 2;

#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct ur_kernel_arg_mem_obj_properties_t {
    pub stype: ur_structure_type_t,
    pub pNext: *mut c_void,
    pub memoryAccess: ur_mem_flags_t,
}
