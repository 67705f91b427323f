//! Queues, events and command buffers.

use crate::*;

pub type pi_event_status = i32;
pub const PI_EVENT_COMPLETE: pi_event_status = 0;
pub const PI_EVENT_RUNNING: pi_event_status = 1;
pub const PI_EVENT_SUBMITTED: pi_event_status = 2;
pub const PI_EVENT_QUEUED: pi_event_status = 3;

pub type pi_queue_info = u32;
pub const PI_QUEUE_INFO_CONTEXT: pi_queue_info = 0x1090;
pub const PI_QUEUE_INFO_DEVICE: pi_queue_info = 0x1091;
pub const PI_QUEUE_INFO_DEVICE_DEFAULT: pi_queue_info = 0x1095;
pub const PI_QUEUE_INFO_PROPERTIES: pi_queue_info = 0x1093;
pub const PI_QUEUE_INFO_REFERENCE_COUNT: pi_queue_info = 0x1092;
pub const PI_QUEUE_INFO_SIZE: pi_queue_info = 0x1094;
pub const PI_EXT_ONEAPI_QUEUE_INFO_EMPTY: pi_queue_info = 0x2096;

pub type pi_event_info = u32;
pub const PI_EVENT_INFO_COMMAND_QUEUE: pi_event_info = 0x11D0;
pub const PI_EVENT_INFO_CONTEXT: pi_event_info = 0x11D4;
pub const PI_EVENT_INFO_COMMAND_TYPE: pi_event_info = 0x11D1;
pub const PI_EVENT_INFO_COMMAND_EXECUTION_STATUS: pi_event_info = 0x11D3;
pub const PI_EVENT_INFO_REFERENCE_COUNT: pi_event_info = 0x11D2;

pub type pi_command_type = u32;
pub const PI_COMMAND_TYPE_NDRANGE_KERNEL: pi_command_type = 0x11F0;
pub const PI_COMMAND_TYPE_MEM_BUFFER_READ: pi_command_type = 0x11F3;
pub const PI_COMMAND_TYPE_MEM_BUFFER_WRITE: pi_command_type = 0x11F4;
pub const PI_COMMAND_TYPE_MEM_BUFFER_COPY: pi_command_type = 0x11F5;
pub const PI_COMMAND_TYPE_MEM_BUFFER_MAP: pi_command_type = 0x11FB;
pub const PI_COMMAND_TYPE_MEM_BUFFER_UNMAP: pi_command_type = 0x11FD;
pub const PI_COMMAND_TYPE_MEM_BUFFER_READ_RECT: pi_command_type = 0x1201;
pub const PI_COMMAND_TYPE_MEM_BUFFER_WRITE_RECT: pi_command_type = 0x1202;
pub const PI_COMMAND_TYPE_MEM_BUFFER_COPY_RECT: pi_command_type = 0x1203;
pub const PI_COMMAND_TYPE_USER: pi_command_type = 0x1204;
pub const PI_COMMAND_TYPE_MEM_BUFFER_FILL: pi_command_type = 0x1207;
pub const PI_COMMAND_TYPE_IMAGE_READ: pi_command_type = 0x11F6;
pub const PI_COMMAND_TYPE_IMAGE_WRITE: pi_command_type = 0x11F7;
pub const PI_COMMAND_TYPE_IMAGE_COPY: pi_command_type = 0x11F8;
pub const PI_COMMAND_TYPE_NATIVE_KERNEL: pi_command_type = 0x11F2;
pub const PI_COMMAND_TYPE_COPY_BUFFER_TO_IMAGE: pi_command_type = 0x11FA;
pub const PI_COMMAND_TYPE_COPY_IMAGE_TO_BUFFER: pi_command_type = 0x11F9;
pub const PI_COMMAND_TYPE_MAP_IMAGE: pi_command_type = 0x11FC;
pub const PI_COMMAND_TYPE_MARKER: pi_command_type = 0x11FE;
pub const PI_COMMAND_TYPE_ACQUIRE_GL_OBJECTS: pi_command_type = 0x11FF;
pub const PI_COMMAND_TYPE_RELEASE_GL_OBJECTS: pi_command_type = 0x1200;
pub const PI_COMMAND_TYPE_BARRIER: pi_command_type = 0x1205;
pub const PI_COMMAND_TYPE_MIGRATE_MEM_OBJECTS: pi_command_type = 0x1206;
pub const PI_COMMAND_TYPE_FILL_IMAGE: pi_command_type = 0x1208;
pub const PI_COMMAND_TYPE_SVM_FREE: pi_command_type = 0x1209;
pub const PI_COMMAND_TYPE_SVM_MEMCPY: pi_command_type = 0x120A;
pub const PI_COMMAND_TYPE_SVM_MEMFILL: pi_command_type = 0x120B;
pub const PI_COMMAND_TYPE_SVM_MAP: pi_command_type = 0x120C;
pub const PI_COMMAND_TYPE_SVM_UNMAP: pi_command_type = 0x120D;
pub const PI_COMMAND_TYPE_EXT_COMMAND_BUFFER: pi_command_type = 0x12A8;
pub const PI_COMMAND_TYPE_DEVICE_GLOBAL_VARIABLE_READ: pi_command_type = 0x418E;
pub const PI_COMMAND_TYPE_DEVICE_GLOBAL_VARIABLE_WRITE: pi_command_type = 0x418F;

pub type pi_profiling_info = u32;
pub const PI_PROFILING_INFO_COMMAND_QUEUED: pi_profiling_info = 0x1280;
pub const PI_PROFILING_INFO_COMMAND_SUBMIT: pi_profiling_info = 0x1281;
pub const PI_PROFILING_INFO_COMMAND_START: pi_profiling_info = 0x1282;
pub const PI_PROFILING_INFO_COMMAND_END: pi_profiling_info = 0x1283;

pub type pi_ext_structure_type = u32;
pub const PI_EXT_STRUCTURE_TYPE_COMMAND_BUFFER_DESC: pi_ext_structure_type = 0;

pub type pi_queue_properties = pi_bitfield;
pub const PI_QUEUE_FLAGS: pi_queue_properties = 0xFFFF_FFFF_FFFF_FFFF;
pub const PI_QUEUE_COMPUTE_INDEX: pi_queue_properties = 0xFFFF_FFFF_FFFF_FFFE;
pub const PI_QUEUE_FLAG_OUT_OF_ORDER_EXEC_MODE_ENABLE: pi_queue_properties = 1 << 0;
pub const PI_QUEUE_FLAG_PROFILING_ENABLE: pi_queue_properties = 1 << 1;
pub const PI_QUEUE_FLAG_ON_DEVICE: pi_queue_properties = 1 << 2;
pub const PI_QUEUE_FLAG_ON_DEVICE_DEFAULT: pi_queue_properties = 1 << 3;
pub const PI_EXT_ONEAPI_QUEUE_FLAG_DISCARD_EVENTS: pi_queue_properties = 1 << 4;
pub const PI_EXT_ONEAPI_QUEUE_FLAG_PRIORITY_LOW: pi_queue_properties = 1 << 5;
pub const PI_EXT_ONEAPI_QUEUE_FLAG_PRIORITY_HIGH: pi_queue_properties = 1 << 6;
pub const PI_EXT_QUEUE_FLAG_SUBMISSION_NO_IMMEDIATE: pi_queue_properties = 1 << 7;
pub const PI_EXT_QUEUE_FLAG_SUBMISSION_IMMEDIATE: pi_queue_properties = 1 << 8;

// Whole values of the queue flags, not bits: both overlap the ordinary flags.
pub const __SYCL_PI_CUDA_USE_DEFAULT_STREAM: pi_queue_properties = 0xFF03;
pub const __SYCL_PI_CUDA_SYNC_WITH_DEFAULT: pi_queue_properties = 0xFF04;

pub type pi_ext_sync_point = pi_uint32;
pub type pi_interop_semaphore_handle = pi_uint64;

#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct pi_ext_command_buffer_desc {
    pub stype: pi_ext_structure_type,
    pub pNext: *const c_void,
    pub properties: *mut pi_queue_properties,
}
