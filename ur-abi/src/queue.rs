//! Queues and events.

use crate::*;

pub type ur_queue_info_t = u32;
pub const UR_QUEUE_INFO_CONTEXT: ur_queue_info_t = 0;
pub const UR_QUEUE_INFO_DEVICE: ur_queue_info_t = 1;
pub const UR_QUEUE_INFO_DEVICE_DEFAULT: ur_queue_info_t = 2;
pub const UR_QUEUE_INFO_FLAGS: ur_queue_info_t = 3;
pub const UR_QUEUE_INFO_REFERENCE_COUNT: ur_queue_info_t = 4;
pub const UR_QUEUE_INFO_SIZE: ur_queue_info_t = 5;
pub const UR_QUEUE_INFO_EMPTY: ur_queue_info_t = 6;

pub type ur_queue_flags_t = u32;
pub const UR_QUEUE_FLAG_OUT_OF_ORDER_EXEC_MODE_ENABLE: ur_queue_flags_t = 1 << 0;
pub const UR_QUEUE_FLAG_PROFILING_ENABLE: ur_queue_flags_t = 1 << 1;
pub const UR_QUEUE_FLAG_ON_DEVICE: ur_queue_flags_t = 1 << 2;
pub const UR_QUEUE_FLAG_ON_DEVICE_DEFAULT: ur_queue_flags_t = 1 << 3;
pub const UR_QUEUE_FLAG_DISCARD_EVENTS: ur_queue_flags_t = 1 << 4;
pub const UR_QUEUE_FLAG_PRIORITY_LOW: ur_queue_flags_t = 1 << 5;
pub const UR_QUEUE_FLAG_PRIORITY_HIGH: ur_queue_flags_t = 1 << 6;
pub const UR_QUEUE_FLAG_SUBMISSION_BATCHED: ur_queue_flags_t = 1 << 7;
pub const UR_QUEUE_FLAG_SUBMISSION_IMMEDIATE: ur_queue_flags_t = 1 << 8;
pub const UR_QUEUE_FLAG_USE_DEFAULT_STREAM: ur_queue_flags_t = 1 << 9;
pub const UR_QUEUE_FLAG_SYNC_WITH_DEFAULT_STREAM: ur_queue_flags_t = 1 << 10;
pub const UR_QUEUE_FLAG_LOW_POWER_EVENTS_SUPPORT_EXP: ur_queue_flags_t = 1 << 11;

#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct ur_queue_properties_t {
    pub stype: ur_structure_type_t,
    pub pNext: *mut c_void,
    pub flags: ur_queue_flags_t,
}

pub type ur_command_t = u32;
pub const UR_COMMAND_KERNEL_LAUNCH: ur_command_t = 0;
pub const UR_COMMAND_EVENTS_WAIT: ur_command_t = 1;
pub const UR_COMMAND_EVENTS_WAIT_WITH_BARRIER: ur_command_t = 2;
pub const UR_COMMAND_MEM_BUFFER_READ: ur_command_t = 3;
pub const UR_COMMAND_MEM_BUFFER_WRITE: ur_command_t = 4;
pub const UR_COMMAND_MEM_BUFFER_READ_RECT: ur_command_t = 5;
pub const UR_COMMAND_MEM_BUFFER_WRITE_RECT: ur_command_t = 6;
pub const UR_COMMAND_MEM_BUFFER_COPY: ur_command_t = 7;
pub const UR_COMMAND_MEM_BUFFER_COPY_RECT: ur_command_t = 8;
pub const UR_COMMAND_MEM_BUFFER_FILL: ur_command_t = 9;
pub const UR_COMMAND_MEM_IMAGE_READ: ur_command_t = 10;
pub const UR_COMMAND_MEM_IMAGE_WRITE: ur_command_t = 11;
pub const UR_COMMAND_MEM_IMAGE_COPY: ur_command_t = 12;
pub const UR_COMMAND_MEM_BUFFER_MAP: ur_command_t = 14;
pub const UR_COMMAND_MEM_UNMAP: ur_command_t = 16;
pub const UR_COMMAND_USM_FILL: ur_command_t = 17;
pub const UR_COMMAND_USM_MEMCPY: ur_command_t = 18;
pub const UR_COMMAND_USM_PREFETCH: ur_command_t = 19;
pub const UR_COMMAND_USM_ADVISE: ur_command_t = 20;
pub const UR_COMMAND_USM_FILL_2D: ur_command_t = 21;
pub const UR_COMMAND_USM_MEMCPY_2D: ur_command_t = 22;
pub const UR_COMMAND_DEVICE_GLOBAL_VARIABLE_WRITE: ur_command_t = 23;
pub const UR_COMMAND_DEVICE_GLOBAL_VARIABLE_READ: ur_command_t = 24;
pub const UR_COMMAND_ENQUEUE_COMMAND_BUFFER_EXP: ur_command_t = 0x1000;
pub const UR_COMMAND_TIMESTAMP_RECORDING_EXP: ur_command_t = 0x2002;
pub const UR_COMMAND_ENQUEUE_NATIVE_EXP: ur_command_t = 0x2004;
pub const UR_COMMAND_ENQUEUE_USM_DEVICE_ALLOC_EXP: ur_command_t = 0x2050;
pub const UR_COMMAND_ENQUEUE_USM_SHARED_ALLOC_EXP: ur_command_t = 0x2051;
pub const UR_COMMAND_ENQUEUE_USM_HOST_ALLOC_EXP: ur_command_t = 0x2052;
pub const UR_COMMAND_ENQUEUE_USM_FREE_EXP: ur_command_t = 0x2053;

pub type ur_event_status_t = u32;
pub const UR_EVENT_STATUS_COMPLETE: ur_event_status_t = 0;
pub const UR_EVENT_STATUS_RUNNING: ur_event_status_t = 1;
pub const UR_EVENT_STATUS_SUBMITTED: ur_event_status_t = 2;
pub const UR_EVENT_STATUS_QUEUED: ur_event_status_t = 3;
pub const UR_EVENT_STATUS_ERROR: ur_event_status_t = 4;

pub type ur_event_info_t = u32;
pub const UR_EVENT_INFO_COMMAND_QUEUE: ur_event_info_t = 0;
pub const UR_EVENT_INFO_CONTEXT: ur_event_info_t = 1;
pub const UR_EVENT_INFO_COMMAND_TYPE: ur_event_info_t = 2;
pub const UR_EVENT_INFO_COMMAND_EXECUTION_STATUS: ur_event_info_t = 3;
pub const UR_EVENT_INFO_REFERENCE_COUNT: ur_event_info_t = 4;

pub type ur_profiling_info_t = u32;
pub const UR_PROFILING_INFO_COMMAND_QUEUED: ur_profiling_info_t = 0;
pub const UR_PROFILING_INFO_COMMAND_SUBMIT: ur_profiling_info_t = 1;
pub const UR_PROFILING_INFO_COMMAND_START: ur_profiling_info_t = 2;
pub const UR_PROFILING_INFO_COMMAND_END: ur_profiling_info_t = 3;
pub const UR_PROFILING_INFO_COMMAND_COMPLETE: ur_profiling_info_t = 4;

pub type ur_execution_info_t = u32;
pub const UR_EXECUTION_INFO_COMPLETE: ur_execution_info_t = 0;
pub const UR_EXECUTION_INFO_RUNNING: ur_execution_info_t = 1;
pub const UR_EXECUTION_INFO_SUBMITTED: ur_execution_info_t = 2;
pub const UR_EXECUTION_INFO_QUEUED: ur_execution_info_t = 3;

pub type ur_event_callback_t =
    Option<unsafe extern "C" fn(ur_event_handle_t, ur_execution_info_t, *mut c_void)>;
pub type ur_exp_enqueue_native_command_function_t =
    Option<unsafe extern "C" fn(ur_queue_handle_t, *mut c_void)>;
