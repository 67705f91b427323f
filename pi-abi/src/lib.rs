//! The C types, constants and function table of DPC++'s Plugin Interface (PI) 15.47. There is no logic here.
//!
//! Everything has its C name. A C enum is an integer alias with constants, because a caller may pass any
//! value and an unknown value in a Rust enum is undefined behaviour.

#![allow(non_camel_case_types, non_snake_case, non_upper_case_globals)]

mod device;
mod functions;
mod image;
mod memory;
mod program;
mod queue;
mod result;

use std::ffi::CStr;
// The signatures in `for_each_function!` name these.
pub use std::ffi::{c_char, c_int, c_uint, c_void};

pub use device::*;
pub use image::*;
pub use memory::*;
pub use program::*;
pub use queue::*;
pub use result::*;

pub const _PI_H_VERSION_MAJOR: u32 = 15;
pub const _PI_H_VERSION_MINOR: u32 = 47;
pub const _PI_H_VERSION_STRING: &CStr = c"15.47";

pub type pi_int32 = i32;
pub type pi_uint32 = u32;
pub type pi_uint64 = u64;
pub type pi_bitfield = pi_uint64;
pub type pi_native_handle = usize;

pub type pi_bool = pi_uint32;
pub const PI_FALSE: pi_bool = 0;
pub const PI_TRUE: pi_bool = 1;

pub type _pi_sanitize_type = u32;
pub const _PI_SANITIZE_TYPE_NONE: _pi_sanitize_type = 0;
pub const _PI_SANITIZE_TYPE_ADDRESS: _pi_sanitize_type = 1;
pub const _PI_SANITIZE_TYPE_MEMORY: _pi_sanitize_type = 2;
pub const _PI_SANITIZE_TYPE_THREAD: _pi_sanitize_type = 3;

macro_rules! handles {
    ($($handle:ident = $object:ident;)*) => {$(
        #[repr(C)]
        pub struct $object {
            _opaque: [u8; 0],
        }
        pub type $handle = *mut $object;
    )*};
}

handles! {
    pi_platform = _pi_platform;
    pi_device = _pi_device;
    pi_context = _pi_context;
    pi_queue = _pi_queue;
    pi_mem = _pi_mem;
    pi_program = _pi_program;
    pi_kernel = _pi_kernel;
    pi_event = _pi_event;
    pi_sampler = _pi_sampler;
    pi_ext_command_buffer = _pi_ext_command_buffer;
}

macro_rules! function_table {
    ($($name:ident($($parameter:ident: $type:ty),*);)*) => {
        /// The slots that `piPluginInit` fills.
        #[repr(C)]
        #[derive(Clone, Copy, Default)]
        pub struct FunctionTable {
            $(pub $name: Option<unsafe extern "C" fn($($parameter: $type),*) -> pi_result>,)*
        }
    };
}

for_each_function!(function_table);

/// What the runtime passes to `piPluginInit`, with `PiVersion` set to its own version.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct pi_plugin {
    pub PiVersion: [c_char; 20],
    pub PluginVersion: [c_char; 20],
    pub Targets: *mut c_char,
    pub PiFunctionTable: FunctionTable,
    pub SanitizeType: _pi_sanitize_type,
}
