//! The C Plugin Interface of DPC++ 2024.2. Each body has the name of its slot.

#![allow(non_snake_case, non_upper_case_globals)]

mod bindless;
mod context;
mod device;
mod device_info;
mod error;
mod event;
mod graph;
mod image;
mod kernel;
mod memory;
mod program;
mod queue;
pub mod unsupported;

use std::ffi::CStr;

use pi_abi::*;

use crate::boundary::{self, CALL_LOG, Ignored, Info, Listing, Opaque, Triple, arguments};
use crate::error::Result;
use crate::runtime::{
    Context, Device, Event, Graph, Kernel, Memory, Platform, Program, Queue, Sampler, instance,
};
use crate::{process, settings};

mod bodies {
    pub use super::bindless::*;
    pub use super::context::*;
    pub use super::device::*;
    pub use super::device_info::*;
    pub use super::error::piPluginGetLastError;
    pub use super::event::*;
    pub use super::graph::*;
    pub use super::image::*;
    pub use super::kernel::*;
    pub use super::memory::*;
    pub use super::piTearDown;
    pub use super::program::*;
    pub use super::queue::*;
    pub use super::unsupported::*;
}

/// The C function for a body.
macro_rules! entry_point {
    ($name:ident($($parameter:ident: $type:ty),*) = $body:expr) => {{
        unsafe extern "C" fn $name($($parameter: $type),*) -> pi_result {
            tracing::trace!(target: CALL_LOG, $(?$parameter,)* stringify!($name));
            // SAFETY: the SYCL runtime keeps to the contract in `pi.h`.
            unsafe { boundary::call(stringify!($name), $body, arguments!($($parameter)*)) }.unwrap_or_else(error::returned)
        }
        Some($name as _)
    }};
}

macro_rules! table {
    ($($name:ident $parameters:tt;)*) => {
        const TABLE: FunctionTable = FunctionTable { $($name: entry_point!($name $parameters = bodies::$name),)* };
    };
}

for_each_function!(table);

/// Fills the table, if the runtime's PI is ours.
///
/// # Safety
/// `plugin` is null or starts with a version, and if that is ours, has our layout.
#[unsafe(no_mangle)]
unsafe extern "C" fn piPluginInit(plugin: *mut pi_plugin) -> pi_result {
    if plugin.is_null() {
        return PI_ERROR_INVALID_VALUE;
    }
    // SAFETY: every release of PI starts with this field.
    let offered = unsafe { plugin.cast::<[u8; 20]>().read() };
    let offered = CStr::from_bytes_until_nul(&offered).unwrap_or_default();
    if offered != _PI_H_VERSION_STRING {
        settings::complain(format_args!(
            "this SYCL runtime has PI {offered:?}, and only {_PI_H_VERSION_STRING:?} is supported; use DPC++ 2024.2"
        ));
        return PI_ERROR_INVALID_OPERATION;
    }
    // SAFETY: the first copy is this library too, and is never unmapped. The layout is ours.
    unsafe {
        let first =
            process::first_copy().and_then(|library| Some(*library.get(b"syclone_fill_pi_table\0").ok()?));
        first.unwrap_or(fill_table as extern "C" fn(&mut pi_plugin))(&mut *plugin);
    }
    PI_SUCCESS
}

#[unsafe(export_name = "syclone_fill_pi_table")]
extern "C" fn fill_table(plugin: &mut pi_plugin) {
    plugin.PluginVersion = plugin.PiVersion;
    plugin.PiFunctionTable = TABLE;
    if !instance::attach() {
        // Under a second file name the devices are listed already, but interop still calls this table.
        plugin.PiFunctionTable.piPlatformsGet = entry_point!(piPlatformsGet(room: u32, platforms: *mut pi_platform, count: *mut u32) = no_platforms);
    }
}

fn no_platforms(listing: Listing<Platform>) -> Result {
    listing.lend(&[])
}

pub fn piTearDown(_: Ignored) -> Result {
    instance::detach();
    Ok(())
}

/// DPC++ asks for some flags as a `pi_bool` and for others as a `bool`.
fn flag(info: Info, value: bool) -> Result {
    if info.room() == size_of::<bool>() { info.value(value) } else { info.value(pi_bool::from(value)) }
}

macro_rules! handles {
    ($($handle:ty: $object:ty,)*) => { $(impl Opaque for $handle { type Object = $object; })* };
}

handles! {
    _pi_platform: Platform,
    _pi_device: Device,
    _pi_context: Context,
    _pi_queue: Queue,
    _pi_event: Event,
    _pi_mem: Memory,
    _pi_sampler: Sampler,
    _pi_program: Program,
    _pi_kernel: Kernel,
    _pi_ext_command_buffer: Graph,
}

macro_rules! triples {
    ($($type:ty: $($field:ident)*,)*) => {
        $(impl Triple for $type { fn lengths(self) -> [usize; 3] { [$(self.$field),*] } })*
    };
}

triples! {
    pi_buff_rect_offset_struct: x_bytes y_scalar z_scalar,
    pi_buff_rect_region_struct: width_bytes height_scalar depth_scalar,
    pi_image_offset_struct: x y z,
    pi_image_region_struct: width height depth,
}
