//! Unified Runtime, as in DPC++ 2025.3 and 2026.2. Each body has the name of its entry point.

#![allow(non_snake_case)]

mod adapter;
mod bindless;
mod context;
mod device;
mod device_info;
mod error;
mod event;
mod external;
mod graph;
mod image;
mod inert;
mod kernel;
mod loader;
mod memory;
mod pages;
mod pool;
mod program;
mod queue;
mod sharing;
#[allow(non_upper_case_globals)]
pub mod unsupported;
mod usm;

pub use loader::{release_of, supported_releases};
use ur_abi::*;

use crate::boundary::{Opaque, Triple, extract};
use crate::runtime::*;

/// A C function of any signature.
type EntryPoint = *mut c_void;

/// Defines `entry_point`, which finds by name the C function for one of the `bodies` in scope.
macro_rules! entry_points {
    ($($name:ident($($parameter:ident: $type:ty),*);)*) => {
        pub(super) fn entry_point(name: &str) -> Option<$crate::ur::EntryPoint> {
            use $crate::boundary::{CALL_LOG, arguments, call};
            match name {
                $(stringify!($name) => {
                    unsafe extern "C" fn $name($($parameter: $type),*) -> ur_result_t {
                        tracing::trace!(target: CALL_LOG, $(?$parameter,)* stringify!($name));
                        // SAFETY: the SYCL runtime keeps to the contract in `ur_api.h`.
                        unsafe { call(stringify!($name), bodies::$name, arguments!($($parameter)*)) }
                            .map_or_else($crate::ur::error::returned, i32::cast_unsigned)
                    }
                    Some($name as _)
                })*
                _ => None,
            }
        }
    };
}

mod v2025_3;
mod v2026_2;

/// What every layout has.
mod common {
    use ur_abi::*;

    mod bodies {
        pub use crate::ur::adapter::*;
        pub use crate::ur::bindless::*;
        pub use crate::ur::context::*;
        pub use crate::ur::device::*;
        pub use crate::ur::device_info::*;
        pub use crate::ur::event::*;
        pub use crate::ur::external::*;
        pub use crate::ur::graph::*;
        pub use crate::ur::image::*;
        pub use crate::ur::kernel::*;
        pub use crate::ur::memory::*;
        pub use crate::ur::pages::*;
        pub use crate::ur::pool::*;
        pub use crate::ur::program::*;
        pub use crate::ur::queue::*;
        pub use crate::ur::usm::*;
    }

    for_each_function!(entry_points);
}

macro_rules! handles {
    ($($handle:ty: $object:ty,)*) => { $(impl Opaque for $handle { type Object = $object; })* };
}

handles! {
    ur_platform_handle_t_: Platform,
    ur_device_handle_t_: Device,
    ur_context_handle_t_: Context,
    ur_queue_handle_t_: Queue,
    ur_event_handle_t_: Event,
    ur_mem_handle_t_: Memory,
    ur_sampler_handle_t_: Sampler,
    ur_program_handle_t_: Program,
    ur_kernel_handle_t_: Kernel,
    ur_usm_pool_handle_t_: UsmPool,
    ur_exp_external_mem_handle_t_: ExternalMemory,
    ur_exp_external_semaphore_handle_t_: Semaphore,
    ur_physical_mem_handle_t_: PhysicalMemory,
    ur_exp_command_buffer_handle_t_: Graph,
    ur_exp_command_buffer_command_handle_t_: GraphCommand,
}

impl Triple for ur_rect_offset_t {
    fn lengths(self) -> [usize; 3] {
        [self.x, self.y, self.z].map(|length| length as usize)
    }
}

impl Triple for ur_rect_region_t {
    fn lengths(self) -> [usize; 3] {
        [self.width, self.height, self.depth].map(|length| length as usize)
    }
}

extract! {
    // Whether a native handle becomes ours.
    impl[] bool, |properties: *const ur_mem_native_properties_t| {
        // SAFETY: the contract of `extract`.
        Ok(unsafe { properties.as_ref() }.is_some_and(|properties| properties.isNativeHandleOwned))
    }
}

/// The struct of one type among those that extend another, from its `pNext` on.
///
/// # Safety
/// `next` is null or starts a chain that outlives `'a`, and `kind` stands for `T`.
unsafe fn chain<'a, T>(mut next: *const c_void, kind: ur_structure_type_t) -> Option<&'a T> {
    // SAFETY: the caller's promise.
    unsafe {
        loop {
            let link = next.cast::<ur_base_properties_t>().as_ref()?;
            if link.stype == kind {
                return next.cast::<T>().as_ref();
            }
            next = link.pNext;
        }
    }
}
