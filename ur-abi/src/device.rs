//! Adapters, platforms, devices and contexts.

use crate::*;

pub type ur_backend_t = u32;
pub const UR_BACKEND_UNKNOWN: ur_backend_t = 0;
pub const UR_BACKEND_LEVEL_ZERO: ur_backend_t = 1;
pub const UR_BACKEND_OPENCL: ur_backend_t = 2;
pub const UR_BACKEND_CUDA: ur_backend_t = 3;
pub const UR_BACKEND_HIP: ur_backend_t = 4;
pub const UR_BACKEND_NATIVE_CPU: ur_backend_t = 5;
pub const UR_BACKEND_OFFLOAD: ur_backend_t = 0x100;

pub type ur_adapter_info_t = u32;
pub const UR_ADAPTER_INFO_BACKEND: ur_adapter_info_t = 0;
pub const UR_ADAPTER_INFO_REFERENCE_COUNT: ur_adapter_info_t = 1;
pub const UR_ADAPTER_INFO_VERSION: ur_adapter_info_t = 2;

pub type ur_logger_level_t = u32;
pub const UR_LOGGER_LEVEL_DEBUG: ur_logger_level_t = 0;
pub const UR_LOGGER_LEVEL_INFO: ur_logger_level_t = 1;
pub const UR_LOGGER_LEVEL_WARN: ur_logger_level_t = 2;
pub const UR_LOGGER_LEVEL_ERROR: ur_logger_level_t = 3;
pub const UR_LOGGER_LEVEL_QUIET: ur_logger_level_t = 4;

pub type ur_platform_info_t = u32;
pub const UR_PLATFORM_INFO_NAME: ur_platform_info_t = 1;
pub const UR_PLATFORM_INFO_VENDOR_NAME: ur_platform_info_t = 2;
pub const UR_PLATFORM_INFO_VERSION: ur_platform_info_t = 3;
pub const UR_PLATFORM_INFO_EXTENSIONS: ur_platform_info_t = 4;
pub const UR_PLATFORM_INFO_PROFILE: ur_platform_info_t = 5;
pub const UR_PLATFORM_INFO_BACKEND: ur_platform_info_t = 6;
pub const UR_PLATFORM_INFO_ADAPTER: ur_platform_info_t = 7;

pub type ur_device_type_t = u32;
pub const UR_DEVICE_TYPE_DEFAULT: ur_device_type_t = 1;
pub const UR_DEVICE_TYPE_ALL: ur_device_type_t = 2;
pub const UR_DEVICE_TYPE_GPU: ur_device_type_t = 3;
pub const UR_DEVICE_TYPE_CPU: ur_device_type_t = 4;
pub const UR_DEVICE_TYPE_FPGA: ur_device_type_t = 5;
pub const UR_DEVICE_TYPE_MCA: ur_device_type_t = 6;
pub const UR_DEVICE_TYPE_VPU: ur_device_type_t = 7;

pub type ur_device_fp_capability_flags_t = u32;
pub const UR_DEVICE_FP_CAPABILITY_FLAG_CORRECTLY_ROUNDED_DIVIDE_SQRT: ur_device_fp_capability_flags_t =
    1 << 0;
pub const UR_DEVICE_FP_CAPABILITY_FLAG_ROUND_TO_NEAREST: ur_device_fp_capability_flags_t = 1 << 1;
pub const UR_DEVICE_FP_CAPABILITY_FLAG_ROUND_TO_ZERO: ur_device_fp_capability_flags_t = 1 << 2;
pub const UR_DEVICE_FP_CAPABILITY_FLAG_ROUND_TO_INF: ur_device_fp_capability_flags_t = 1 << 3;
pub const UR_DEVICE_FP_CAPABILITY_FLAG_INF_NAN: ur_device_fp_capability_flags_t = 1 << 4;
pub const UR_DEVICE_FP_CAPABILITY_FLAG_DENORM: ur_device_fp_capability_flags_t = 1 << 5;
pub const UR_DEVICE_FP_CAPABILITY_FLAG_FMA: ur_device_fp_capability_flags_t = 1 << 6;
pub const UR_DEVICE_FP_CAPABILITY_FLAG_SOFT_FLOAT: ur_device_fp_capability_flags_t = 1 << 7;

pub type ur_device_mem_cache_type_t = u32;
pub const UR_DEVICE_MEM_CACHE_TYPE_NONE: ur_device_mem_cache_type_t = 0;
pub const UR_DEVICE_MEM_CACHE_TYPE_READ_ONLY_CACHE: ur_device_mem_cache_type_t = 1;
pub const UR_DEVICE_MEM_CACHE_TYPE_READ_WRITE_CACHE: ur_device_mem_cache_type_t = 2;

pub type ur_device_local_mem_type_t = u32;
pub const UR_DEVICE_LOCAL_MEM_TYPE_NONE: ur_device_local_mem_type_t = 0;
pub const UR_DEVICE_LOCAL_MEM_TYPE_LOCAL: ur_device_local_mem_type_t = 1;
pub const UR_DEVICE_LOCAL_MEM_TYPE_GLOBAL: ur_device_local_mem_type_t = 2;

pub type ur_device_exec_capability_flags_t = u32;
pub const UR_DEVICE_EXEC_CAPABILITY_FLAG_KERNEL: ur_device_exec_capability_flags_t = 1 << 0;
pub const UR_DEVICE_EXEC_CAPABILITY_FLAG_NATIVE_KERNEL: ur_device_exec_capability_flags_t = 1 << 1;

pub type ur_memory_order_capability_flags_t = u32;
pub const UR_MEMORY_ORDER_CAPABILITY_FLAG_RELAXED: ur_memory_order_capability_flags_t = 1 << 0;
pub const UR_MEMORY_ORDER_CAPABILITY_FLAG_ACQUIRE: ur_memory_order_capability_flags_t = 1 << 1;
pub const UR_MEMORY_ORDER_CAPABILITY_FLAG_RELEASE: ur_memory_order_capability_flags_t = 1 << 2;
pub const UR_MEMORY_ORDER_CAPABILITY_FLAG_ACQ_REL: ur_memory_order_capability_flags_t = 1 << 3;
pub const UR_MEMORY_ORDER_CAPABILITY_FLAG_SEQ_CST: ur_memory_order_capability_flags_t = 1 << 4;

pub type ur_memory_scope_capability_flags_t = u32;
pub const UR_MEMORY_SCOPE_CAPABILITY_FLAG_WORK_ITEM: ur_memory_scope_capability_flags_t = 1 << 0;
pub const UR_MEMORY_SCOPE_CAPABILITY_FLAG_SUB_GROUP: ur_memory_scope_capability_flags_t = 1 << 1;
pub const UR_MEMORY_SCOPE_CAPABILITY_FLAG_WORK_GROUP: ur_memory_scope_capability_flags_t = 1 << 2;
pub const UR_MEMORY_SCOPE_CAPABILITY_FLAG_DEVICE: ur_memory_scope_capability_flags_t = 1 << 3;
pub const UR_MEMORY_SCOPE_CAPABILITY_FLAG_SYSTEM: ur_memory_scope_capability_flags_t = 1 << 4;

pub type ur_device_usm_access_capability_flags_t = u32;
pub const UR_DEVICE_USM_ACCESS_CAPABILITY_FLAG_ACCESS: ur_device_usm_access_capability_flags_t = 1 << 0;
pub const UR_DEVICE_USM_ACCESS_CAPABILITY_FLAG_ATOMIC_ACCESS: ur_device_usm_access_capability_flags_t =
    1 << 1;
pub const UR_DEVICE_USM_ACCESS_CAPABILITY_FLAG_CONCURRENT_ACCESS: ur_device_usm_access_capability_flags_t =
    1 << 2;
pub const UR_DEVICE_USM_ACCESS_CAPABILITY_FLAG_ATOMIC_CONCURRENT_ACCESS:
    ur_device_usm_access_capability_flags_t = 1 << 3;

pub type ur_kernel_launch_properties_flags_t = u32;
pub const UR_KERNEL_LAUNCH_PROPERTIES_FLAG_COOPERATIVE: ur_kernel_launch_properties_flags_t = 1 << 0;
pub const UR_KERNEL_LAUNCH_PROPERTIES_FLAG_CLUSTER_DIMENSION: ur_kernel_launch_properties_flags_t = 1 << 1;
pub const UR_KERNEL_LAUNCH_PROPERTIES_FLAG_WORK_GROUP_MEMORY: ur_kernel_launch_properties_flags_t = 1 << 2;
pub const UR_KERNEL_LAUNCH_PROPERTIES_FLAG_OPPORTUNISTIC_QUEUE_SERIALIZE:
    ur_kernel_launch_properties_flags_t = 1 << 3;

#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct ur_device_binary_t {
    pub stype: ur_structure_type_t,
    pub pNext: *const c_void,
    pub pDeviceTargetSpec: *const c_char,
}

pub type ur_context_info_t = u32;
pub const UR_CONTEXT_INFO_NUM_DEVICES: ur_context_info_t = 0;
pub const UR_CONTEXT_INFO_DEVICES: ur_context_info_t = 1;
pub const UR_CONTEXT_INFO_REFERENCE_COUNT: ur_context_info_t = 2;
pub const UR_CONTEXT_INFO_USM_MEMCPY2D_SUPPORT: ur_context_info_t = 3;
pub const UR_CONTEXT_INFO_USM_FILL2D_SUPPORT: ur_context_info_t = 4;

#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct ur_context_properties_t {
    pub stype: ur_structure_type_t,
    pub pNext: *mut c_void,
    pub flags: ur_context_flags_t,
}

pub type ur_logger_callback_t = Option<unsafe extern "C" fn(ur_logger_level_t, *const c_char, *mut c_void)>;
pub type ur_context_extended_deleter_t = Option<unsafe extern "C" fn(*mut c_void)>;

pub type ur_exp_peer_info_t = u32;
pub const UR_EXP_PEER_INFO_UR_PEER_ACCESS_SUPPORT: ur_exp_peer_info_t = 0;
pub const UR_EXP_PEER_INFO_UR_PEER_ATOMICS_SUPPORT: ur_exp_peer_info_t = 1;
