//! The C types, constants and dispatch tables of Unified Runtime (UR), as far as Syclone uses them.
//!
//! Everything has its C name, and a C enum is an integer alias with constants. The root holds what all
//! supported releases agree on. Each release has a module with its [`Layout`] and with what is its own.

#![allow(non_camel_case_types, non_snake_case)]

mod bindless;
mod device;
mod device_info;
mod functions;
mod graph;
mod layout;
mod memory;
mod pages;
mod program;
mod queue;
mod result;
pub mod v2025_3;
pub mod v2026_2;

// The signatures in `for_each_function!` name these.
pub use std::ffi::{c_char, c_int, c_void};

pub use bindless::*;
pub use device::*;
pub use device_info::*;
pub use graph::*;
pub use layout::{Layout, Table};
pub use memory::*;
pub use pages::*;
pub use program::*;
pub use queue::*;
pub use result::*;

pub type ur_bool_t = u8;
pub type ur_native_handle_t = usize;

pub type ur_api_version_t = u32;
pub const UR_API_VERSION_CURRENT: ur_api_version_t = 12;

pub type ur_context_flags_t = u32;

pub type ur_structure_type_t = u32;
pub const UR_STRUCTURE_TYPE_IMAGE_DESC: ur_structure_type_t = 1;
pub const UR_STRUCTURE_TYPE_BUFFER_PROPERTIES: ur_structure_type_t = 2;
pub const UR_STRUCTURE_TYPE_BUFFER_REGION: ur_structure_type_t = 3;
pub const UR_STRUCTURE_TYPE_PROGRAM_PROPERTIES: ur_structure_type_t = 6;
pub const UR_STRUCTURE_TYPE_USM_DESC: ur_structure_type_t = 7;
pub const UR_STRUCTURE_TYPE_USM_POOL_DESC: ur_structure_type_t = 10;
pub const UR_STRUCTURE_TYPE_DEVICE_BINARY: ur_structure_type_t = 12;
pub const UR_STRUCTURE_TYPE_SAMPLER_DESC: ur_structure_type_t = 13;
pub const UR_STRUCTURE_TYPE_QUEUE_PROPERTIES: ur_structure_type_t = 14;
pub const UR_STRUCTURE_TYPE_KERNEL_ARG_MEM_OBJ_PROPERTIES: ur_structure_type_t = 27;

/// The start of every struct in a `pNext` chain.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct ur_base_properties_t {
    pub stype: ur_structure_type_t,
    pub pNext: *mut c_void,
}

/// Stands for a struct that is passed by pointer and never read.
macro_rules! opaque {
    ($($name:ident),*) => {$(
        #[repr(C)]
        pub struct $name {
            _opaque: [u8; 0],
        }
    )*};
}

pub(crate) use opaque;

opaque!(
    ur_exp_async_usm_alloc_properties_t,
    ur_device_native_properties_t,
    ur_exp_enqueue_ext_properties_t,
    ur_exp_enqueue_native_command_properties_t,
    ur_kernel_arg_local_properties_t,
    ur_kernel_arg_pointer_properties_t,
    ur_kernel_arg_sampler_properties_t,
    ur_kernel_arg_value_properties_t,
    ur_kernel_exec_info_properties_t,
    ur_queue_native_desc_t
);

macro_rules! handles {
    ($($handle:ident = $object:ident;)*) => {
        opaque!($($object),*);
        $(pub type $handle = *mut $object;)*
    };
}

handles! {
    ur_adapter_handle_t = ur_adapter_handle_t_;
    ur_platform_handle_t = ur_platform_handle_t_;
    ur_device_handle_t = ur_device_handle_t_;
    ur_context_handle_t = ur_context_handle_t_;
    ur_queue_handle_t = ur_queue_handle_t_;
    ur_event_handle_t = ur_event_handle_t_;
    ur_mem_handle_t = ur_mem_handle_t_;
    ur_sampler_handle_t = ur_sampler_handle_t_;
    ur_program_handle_t = ur_program_handle_t_;
    ur_kernel_handle_t = ur_kernel_handle_t_;
    ur_usm_pool_handle_t = ur_usm_pool_handle_t_;
    ur_exp_external_mem_handle_t = ur_exp_external_mem_handle_t_;
    ur_exp_external_semaphore_handle_t = ur_exp_external_semaphore_handle_t_;
    ur_physical_mem_handle_t = ur_physical_mem_handle_t_;
    ur_exp_command_buffer_handle_t = ur_exp_command_buffer_handle_t_;
    ur_exp_command_buffer_command_handle_t = ur_exp_command_buffer_command_handle_t_;
}

/// Says who owns a native handle. C has this struct under one name for each kind of object.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct ur_mem_native_properties_t {
    pub stype: ur_structure_type_t,
    pub pNext: *mut c_void,
    pub isNativeHandleOwned: bool,
}

pub type ur_context_native_properties_t = ur_mem_native_properties_t;
pub type ur_event_native_properties_t = ur_mem_native_properties_t;
pub type ur_kernel_native_properties_t = ur_mem_native_properties_t;
pub type ur_program_native_properties_t = ur_mem_native_properties_t;
pub type ur_queue_native_properties_t = ur_mem_native_properties_t;
