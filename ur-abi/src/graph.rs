//! Command buffers, which SYCL calls graphs.

use crate::*;

pub const UR_STRUCTURE_TYPE_EXP_COMMAND_BUFFER_DESC: ur_structure_type_t = 0x1000;

pub type ur_device_command_buffer_update_capability_flags_t = u32;
pub const UR_DEVICE_COMMAND_BUFFER_UPDATE_CAPABILITY_FLAG_KERNEL_ARGUMENTS:
    ur_device_command_buffer_update_capability_flags_t = 1 << 0;
pub const UR_DEVICE_COMMAND_BUFFER_UPDATE_CAPABILITY_FLAG_LOCAL_WORK_SIZE:
    ur_device_command_buffer_update_capability_flags_t = 1 << 1;
pub const UR_DEVICE_COMMAND_BUFFER_UPDATE_CAPABILITY_FLAG_GLOBAL_WORK_SIZE:
    ur_device_command_buffer_update_capability_flags_t = 1 << 2;
pub const UR_DEVICE_COMMAND_BUFFER_UPDATE_CAPABILITY_FLAG_GLOBAL_WORK_OFFSET:
    ur_device_command_buffer_update_capability_flags_t = 1 << 3;
pub const UR_DEVICE_COMMAND_BUFFER_UPDATE_CAPABILITY_FLAG_KERNEL_HANDLE:
    ur_device_command_buffer_update_capability_flags_t = 1 << 4;
pub const UR_DEVICE_COMMAND_BUFFER_UPDATE_CAPABILITY_FLAG_EVENTS:
    ur_device_command_buffer_update_capability_flags_t = 1 << 5;

pub type ur_exp_command_buffer_info_t = u32;
pub const UR_EXP_COMMAND_BUFFER_INFO_REFERENCE_COUNT: ur_exp_command_buffer_info_t = 0;
pub const UR_EXP_COMMAND_BUFFER_INFO_DESCRIPTOR: ur_exp_command_buffer_info_t = 1;

pub type ur_exp_command_buffer_sync_point_t = u32;

pub type ur_exp_command_buffer_native_command_function_t = Option<unsafe extern "C" fn(*mut c_void)>;

#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct ur_exp_command_buffer_desc_t {
    pub stype: ur_structure_type_t,
    pub pNext: *const c_void,
    pub isUpdatable: ur_bool_t,
    pub isInOrder: ur_bool_t,
    pub enableProfiling: ur_bool_t,
}

#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct ur_exp_command_buffer_update_memobj_arg_desc_t {
    pub stype: ur_structure_type_t,
    pub pNext: *const c_void,
    pub argIndex: u32,
    pub pProperties: *const ur_kernel_arg_mem_obj_properties_t,
    pub hNewMemObjArg: ur_mem_handle_t,
}

#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct ur_exp_command_buffer_update_pointer_arg_desc_t {
    pub stype: ur_structure_type_t,
    pub pNext: *const c_void,
    pub argIndex: u32,
    pub pProperties: *const ur_kernel_arg_pointer_properties_t,
    pub pNewPointerArg: *const c_void,
}

#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct ur_exp_command_buffer_update_value_arg_desc_t {
    pub stype: ur_structure_type_t,
    pub pNext: *const c_void,
    pub argIndex: u32,
    pub argSize: usize,
    pub pProperties: *const ur_kernel_arg_value_properties_t,
    pub pNewValueArg: *const c_void,
}

#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct ur_exp_command_buffer_update_kernel_launch_desc_t {
    pub stype: ur_structure_type_t,
    pub pNext: *const c_void,
    pub hCommand: ur_exp_command_buffer_command_handle_t,
    pub hNewKernel: ur_kernel_handle_t,
    pub numNewMemObjArgs: u32,
    pub numNewPointerArgs: u32,
    pub numNewValueArgs: u32,
    pub newWorkDim: u32,
    pub pNewMemObjArgList: *const ur_exp_command_buffer_update_memobj_arg_desc_t,
    pub pNewPointerArgList: *const ur_exp_command_buffer_update_pointer_arg_desc_t,
    pub pNewValueArgList: *const ur_exp_command_buffer_update_value_arg_desc_t,
    pub pNewGlobalWorkOffset: *mut usize,
    pub pNewGlobalWorkSize: *mut usize,
    pub pNewLocalWorkSize: *mut usize,
}
