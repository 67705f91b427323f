//! Device binaries, programs and kernels.

use std::ffi::CStr;

use crate::*;

pub type pi_program_build_info = u32;
pub const PI_PROGRAM_BUILD_INFO_STATUS: pi_program_build_info = 0x1181;
pub const PI_PROGRAM_BUILD_INFO_OPTIONS: pi_program_build_info = 0x1182;
pub const PI_PROGRAM_BUILD_INFO_LOG: pi_program_build_info = 0x1183;
pub const PI_PROGRAM_BUILD_INFO_BINARY_TYPE: pi_program_build_info = 0x1184;

pub type pi_program_build_status = i32;
pub const PI_PROGRAM_BUILD_STATUS_NONE: pi_program_build_status = -1;
pub const PI_PROGRAM_BUILD_STATUS_ERROR: pi_program_build_status = -2;
pub const PI_PROGRAM_BUILD_STATUS_SUCCESS: pi_program_build_status = 0;
pub const PI_PROGRAM_BUILD_STATUS_IN_PROGRESS: pi_program_build_status = -3;

pub type pi_program_binary_type = u32;
pub const PI_PROGRAM_BINARY_TYPE_NONE: pi_program_binary_type = 0;
pub const PI_PROGRAM_BINARY_TYPE_COMPILED_OBJECT: pi_program_binary_type = 1;
pub const PI_PROGRAM_BINARY_TYPE_LIBRARY: pi_program_binary_type = 2;
pub const PI_PROGRAM_BINARY_TYPE_EXECUTABLE: pi_program_binary_type = 4;

pub type pi_program_info = u32;
pub const PI_PROGRAM_INFO_REFERENCE_COUNT: pi_program_info = 0x1160;
pub const PI_PROGRAM_INFO_CONTEXT: pi_program_info = 0x1161;
pub const PI_PROGRAM_INFO_NUM_DEVICES: pi_program_info = 0x1162;
pub const PI_PROGRAM_INFO_DEVICES: pi_program_info = 0x1163;
pub const PI_PROGRAM_INFO_SOURCE: pi_program_info = 0x1164;
pub const PI_PROGRAM_INFO_BINARY_SIZES: pi_program_info = 0x1165;
pub const PI_PROGRAM_INFO_BINARIES: pi_program_info = 0x1166;
pub const PI_PROGRAM_INFO_NUM_KERNELS: pi_program_info = 0x1167;
pub const PI_PROGRAM_INFO_KERNEL_NAMES: pi_program_info = 0x1168;

pub type pi_kernel_info = u32;
pub const PI_KERNEL_INFO_FUNCTION_NAME: pi_kernel_info = 0x1190;
pub const PI_KERNEL_INFO_NUM_ARGS: pi_kernel_info = 0x1191;
pub const PI_KERNEL_INFO_REFERENCE_COUNT: pi_kernel_info = 0x1192;
pub const PI_KERNEL_INFO_CONTEXT: pi_kernel_info = 0x1193;
pub const PI_KERNEL_INFO_PROGRAM: pi_kernel_info = 0x1194;
pub const PI_KERNEL_INFO_ATTRIBUTES: pi_kernel_info = 0x1195;

pub type pi_kernel_group_info = u32;
pub const PI_KERNEL_GROUP_INFO_GLOBAL_WORK_SIZE: pi_kernel_group_info = 0x11B5;
pub const PI_KERNEL_GROUP_INFO_WORK_GROUP_SIZE: pi_kernel_group_info = 0x11B0;
pub const PI_KERNEL_GROUP_INFO_COMPILE_WORK_GROUP_SIZE: pi_kernel_group_info = 0x11B1;
pub const PI_KERNEL_GROUP_INFO_LOCAL_MEM_SIZE: pi_kernel_group_info = 0x11B2;
pub const PI_KERNEL_GROUP_INFO_PREFERRED_WORK_GROUP_SIZE_MULTIPLE: pi_kernel_group_info = 0x11B3;
pub const PI_KERNEL_GROUP_INFO_PRIVATE_MEM_SIZE: pi_kernel_group_info = 0x11B4;
pub const PI_KERNEL_GROUP_INFO_NUM_REGS: pi_kernel_group_info = 0x10112;

pub type pi_kernel_sub_group_info = u32;
pub const PI_KERNEL_MAX_SUB_GROUP_SIZE: pi_kernel_sub_group_info = 0x2033;
pub const PI_KERNEL_MAX_NUM_SUB_GROUPS: pi_kernel_sub_group_info = 0x11B9;
pub const PI_KERNEL_COMPILE_NUM_SUB_GROUPS: pi_kernel_sub_group_info = 0x11BA;
pub const PI_KERNEL_COMPILE_SUB_GROUP_SIZE_INTEL: pi_kernel_sub_group_info = 0x410A;

pub type pi_kernel_cache_config = u32;
pub const PI_EXT_KERNEL_EXEC_INFO_CACHE_DEFAULT: pi_kernel_cache_config = 0;
pub const PI_EXT_KERNEL_EXEC_INFO_CACHE_LARGE_SLM: pi_kernel_cache_config = 1;
pub const PI_EXT_KERNEL_EXEC_INFO_CACHE_LARGE_DATA: pi_kernel_cache_config = 2;

pub type pi_property_type = u32;
pub const PI_PROPERTY_TYPE_UNKNOWN: pi_property_type = 0;
pub const PI_PROPERTY_TYPE_UINT32: pi_property_type = 1;
pub const PI_PROPERTY_TYPE_BYTE_ARRAY: pi_property_type = 2;
pub const PI_PROPERTY_TYPE_STRING: pi_property_type = 3;

pub type pi_kernel_exec_info = u32;
pub const PI_USM_INDIRECT_ACCESS: pi_kernel_exec_info = 0;
pub const PI_USM_PTRS: pi_kernel_exec_info = 0x4203;
pub const PI_EXT_KERNEL_EXEC_INFO_CACHE_CONFIG: pi_kernel_exec_info = 0x4204;

pub type pi_device_binary_type = u8;
pub const PI_DEVICE_BINARY_TYPE_NONE: pi_device_binary_type = 0;
pub const PI_DEVICE_BINARY_TYPE_NATIVE: pi_device_binary_type = 1;
pub const PI_DEVICE_BINARY_TYPE_SPIRV: pi_device_binary_type = 2;
pub const PI_DEVICE_BINARY_TYPE_LLVMIR_BITCODE: pi_device_binary_type = 3;

pub const PI_DEVICE_BINARY_VERSION: u16 = 1;
pub const PI_DEVICE_BINARIES_VERSION: u16 = 1;
pub const PI_DEVICE_BINARY_OFFLOAD_KIND_SYCL: u8 = 4;

pub const __SYCL_PI_DEVICE_BINARY_TARGET_UNKNOWN: &CStr = c"<unknown>";
pub const __SYCL_PI_DEVICE_BINARY_TARGET_SPIRV32: &CStr = c"spir";
pub const __SYCL_PI_DEVICE_BINARY_TARGET_SPIRV64: &CStr = c"spir64";
pub const __SYCL_PI_DEVICE_BINARY_TARGET_SPIRV64_X86_64: &CStr = c"spir64_x86_64";
pub const __SYCL_PI_DEVICE_BINARY_TARGET_SPIRV64_GEN: &CStr = c"spir64_gen";
pub const __SYCL_PI_DEVICE_BINARY_TARGET_SPIRV64_FPGA: &CStr = c"spir64_fpga";
pub const __SYCL_PI_DEVICE_BINARY_TARGET_NVPTX64: &CStr = c"nvptx64";
pub const __SYCL_PI_DEVICE_BINARY_TARGET_AMDGCN: &CStr = c"amdgcn";
pub const __SYCL_PI_DEVICE_BINARY_TARGET_NATIVE_CPU: &CStr = c"native_cpu";

pub const __SYCL_PI_PROPERTY_SET_SPEC_CONST_MAP: &CStr = c"SYCL/specialization constants";
pub const __SYCL_PI_PROPERTY_SET_SPEC_CONST_DEFAULT_VALUES_MAP: &CStr =
    c"SYCL/specialization constants default values";
pub const __SYCL_PI_PROPERTY_SET_DEVICELIB_REQ_MASK: &CStr = c"SYCL/devicelib req mask";
pub const __SYCL_PI_PROPERTY_SET_KERNEL_PARAM_OPT_INFO: &CStr = c"SYCL/kernel param opt";
pub const __SYCL_PI_PROPERTY_SET_PROGRAM_METADATA: &CStr = c"SYCL/program metadata";
pub const __SYCL_PI_PROPERTY_SET_SYCL_MISC_PROP: &CStr = c"SYCL/misc properties";
pub const __SYCL_PI_PROPERTY_SET_SYCL_ASSERT_USED: &CStr = c"SYCL/assert used";
pub const __SYCL_PI_PROPERTY_SET_SYCL_EXPORTED_SYMBOLS: &CStr = c"SYCL/exported symbols";
pub const __SYCL_PI_PROPERTY_SET_SYCL_DEVICE_GLOBALS: &CStr = c"SYCL/device globals";
pub const __SYCL_PI_PROPERTY_SET_SYCL_DEVICE_REQUIREMENTS: &CStr = c"SYCL/device requirements";
pub const __SYCL_PI_PROPERTY_SET_SYCL_HOST_PIPES: &CStr = c"SYCL/host pipes";

pub const __SYCL_PI_PROGRAM_METADATA_TAG_REQD_WORK_GROUP_SIZE: &CStr = c"@reqd_work_group_size";
pub const __SYCL_PI_PROGRAM_METADATA_GLOBAL_ID_MAPPING: &CStr = c"@global_id_mapping";
pub const __SYCL_PI_PROGRAM_METADATA_TAG_NEED_FINALIZATION: &CStr = c"Requires finalization";

#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct _pi_offload_entry_struct {
    pub addr: *mut c_void,
    pub name: *mut c_char,
    pub size: usize,
    pub flags: i32,
    pub reserved: i32,
}
pub type _pi_offload_entry = *mut _pi_offload_entry_struct;

#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct _pi_device_binary_property_struct {
    pub Name: *mut c_char,
    pub ValAddr: *mut c_void,
    pub Type: u32,
    pub ValSize: u64,
}
pub type pi_device_binary_property = *mut _pi_device_binary_property_struct;

#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct _pi_device_binary_property_set_struct {
    pub Name: *mut c_char,
    pub PropertiesBegin: pi_device_binary_property,
    pub PropertiesEnd: pi_device_binary_property,
}
pub type pi_device_binary_property_set = *mut _pi_device_binary_property_set_struct;

#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct pi_device_binary_struct {
    pub Version: u16,
    pub Kind: u8,
    pub Format: u8,
    pub DeviceTargetSpec: *const c_char,
    pub CompileOptions: *const c_char,
    pub LinkOptions: *const c_char,
    pub ManifestStart: *const c_char,
    pub ManifestEnd: *const c_char,
    pub BinaryStart: *const u8,
    pub BinaryEnd: *const u8,
    pub EntriesBegin: _pi_offload_entry,
    pub EntriesEnd: _pi_offload_entry,
    pub PropertySetsBegin: pi_device_binary_property_set,
    pub PropertySetsEnd: pi_device_binary_property_set,
}
pub type pi_device_binary = *mut pi_device_binary_struct;

#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct pi_device_binaries_struct {
    pub Version: u16,
    pub NumDeviceBinaries: u16,
    pub DeviceBinaries: pi_device_binary,
    pub HostEntriesBegin: *mut _pi_offload_entry,
    pub HostEntriesEnd: *mut _pi_offload_entry,
}
pub type pi_device_binaries = *mut pi_device_binaries_struct;
