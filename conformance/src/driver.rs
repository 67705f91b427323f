//! The CUDA or HIP driver, called directly as the native code beside a SYCL program calls it.

use std::ffi::{CStr, c_char, c_void};
use std::mem::ManuallyDrop;
use std::ptr;

use anyhow::Context as _;
use libloading::Library;

use crate::client::{Device, Error, Result, output};
use crate::kernels::Backend;

/// The default streams, on both drivers.
pub const LEGACY_STREAM: usize = 0;
pub const PER_THREAD_STREAM: usize = 2;
/// The flag of a stream that is not ordered with the legacy stream.
pub const NON_BLOCKING: u32 = 1;

macro_rules! entries {
    ($($visibility:vis fn $name:ident($($parameter:ident: $type:ty),*) = $cuda:literal, $hip:literal;)*) => {
        /// The driver, aimed at one device. Handles and device addresses are plain integers.
        pub struct Driver {
            pub device: i32,
            $($name: unsafe extern "C" fn($($type),*) -> i32,)*
        }

        #[allow(clippy::too_many_arguments)]
        impl Driver {
            fn resolve(library: &Library, backend: Backend, device: i32) -> anyhow::Result<Self> {
                let pick = |cuda, hip| if backend == Backend::Cuda { cuda } else { hip };
                // SAFETY: each signature below is the documented one of both names.
                unsafe { Ok(Self { device, $($name: *library.get(pick($cuda, $hip).as_bytes())?,)* }) }
            }

            $(#[inline]
            $visibility fn $name(&self, $($parameter: $type),*) -> Result {
                // SAFETY: pointers come from references; a bad handle harms only the process of one case.
                match unsafe { (self.$name)($($parameter),*) } {
                    0 => Ok(()),
                    code => Err(Error { call: concat!($cuda, " or ", $hip), code, message: String::new() }),
                }
            })*
        }
    };
}

entries! {
    pub fn attribute(value: &mut i32, attribute: i32, device: i32) =
        "cuDeviceGetAttribute", "hipDeviceGetAttribute";
    pub fn name(name: &mut [u8; 256], room: i32, device: i32) = "cuDeviceGetName", "hipDeviceGetName";
    pub fn total_memory(bytes: &mut u64, device: i32) = "cuDeviceTotalMem_v2", "hipDeviceTotalMem";

    pub fn retain_primary(context: &mut usize, device: i32) =
        "cuDevicePrimaryCtxRetain", "hipDevicePrimaryCtxRetain";
    pub fn primary_state(device: i32, flags: &mut u32, active: &mut i32) =
        "cuDevicePrimaryCtxGetState", "hipDevicePrimaryCtxGetState";
    pub fn create_context(context: &mut usize, flags: u32, device: i32) = "cuCtxCreate_v2", "hipCtxCreate";
    pub fn set_context(context: usize) = "cuCtxSetCurrent", "hipCtxSetCurrent";

    pub fn create_stream(stream: &mut usize, flags: u32) = "cuStreamCreate", "hipStreamCreateWithFlags";
    pub fn stream_priority(stream: usize, priority: &mut i32) = "cuStreamGetPriority", "hipStreamGetPriority";
    pub fn wait_for_stream(stream: usize) = "cuStreamSynchronize", "hipStreamSynchronize";
    pub fn stream_after_event(stream: usize, event: usize, flags: u32) =
        "cuStreamWaitEvent", "hipStreamWaitEvent";
    pub fn destroy_stream(stream: usize) = "cuStreamDestroy_v2", "hipStreamDestroy";

    pub fn create_event(event: &mut usize, flags: u32) = "cuEventCreate", "hipEventCreateWithFlags";
    pub fn record(event: usize, stream: usize) = "cuEventRecord", "hipEventRecord";
    pub fn wait_for_event(event: usize) = "cuEventSynchronize", "hipEventSynchronize";
    pub fn destroy_event(event: usize) = "cuEventDestroy_v2", "hipEventDestroy";

    pub fn allocate(address: &mut usize, bytes: usize) = "cuMemAlloc_v2", "hipMalloc";
    pub fn free(address: usize) = "cuMemFree_v2", "hipFree";
    pub fn allocation(base: &mut usize, bytes: &mut usize, address: usize) =
        "cuMemGetAddressRange_v2", "hipMemGetAddressRange";
    pub fn set_words(to: usize, value: u32, count: usize, stream: usize) =
        "cuMemsetD32Async", "hipMemsetD32Async";
    pub fn upload(to: usize, from: usize, bytes: usize, stream: usize) =
        "cuMemcpyHtoDAsync_v2", "hipMemcpyHtoDAsync";
    pub fn download(to: usize, from: usize, bytes: usize, stream: usize) =
        "cuMemcpyDtoHAsync_v2", "hipMemcpyDtoHAsync";

    fn load_module(module: &mut usize, image: *const u8) = "cuModuleLoadData", "hipModuleLoadData";
    fn get_function(function: &mut usize, module: usize, name: *const c_char) =
        "cuModuleGetFunction", "hipModuleGetFunction";
    fn launch_kernel(function: usize, grid_x: u32, grid_y: u32, grid_z: u32, block_x: u32, block_y: u32,
        block_z: u32, shared: u32, stream: usize, arguments: *const *const u64, extra: *const c_void) =
        "cuLaunchKernel", "hipModuleLaunchKernel";
}

impl Driver {
    /// The driver that the plugin has loaded for `device`, if it is a GPU. Opening it makes no context.
    pub fn of(device: &Device) -> anyhow::Result<Option<Self>> {
        let backend = Backend::of(device)?;
        let names: &[&str] = match backend {
            Backend::Cuda => &["libcuda.so.1"],
            Backend::Hip => &["libamdhip64.so.7", "libamdhip64.so.6"],
            Backend::Host | Backend::OpenCl => return Ok(None),
        };
        let loaded = names.iter().find_map(|&name| {
            // SAFETY: RTLD_NOLOAD only finds a library that is already running.
            unsafe { libloading::os::unix::Library::open(Some(name), libc::RTLD_NOW | libc::RTLD_NOLOAD) }
                .ok()
        });
        let library =
            ManuallyDrop::new(loaded.with_context(|| format!("none of {names:?} is loaded"))?.into());
        Self::resolve(&library, backend, device.native()? as i32).map(Some)
    }

    /// Makes the device's primary context current on this thread, and gives it.
    pub fn enter(&self) -> Result<usize> {
        let context = output(|out| self.retain_primary(out, self.device))?;
        self.set_context(context).map(|()| context)
    }

    pub fn stream(&self) -> Result<usize> {
        output(|out| self.create_stream(out, NON_BLOCKING))
    }

    pub fn functions<const N: usize>(&self, binary: &[u8], names: [&CStr; N]) -> Result<[usize; N]> {
        let module = output(|out| self.load_module(out, binary.as_ptr()))?;
        let mut functions = [0; N];
        for (function, name) in functions.iter_mut().zip(names) {
            self.get_function(function, module, name.as_ptr())?;
        }
        Ok(functions)
    }

    /// Launches one thread. Each parameter reads the low bytes of its argument.
    #[inline]
    pub fn launch<const N: usize>(&self, function: usize, stream: usize, arguments: [u64; N]) -> Result {
        let pointers = arguments.each_ref().map(ptr::from_ref);
        self.launch_kernel(function, 1, 1, 1, 1, 1, 1, 0, stream, pointers.as_ptr(), ptr::null())
    }
}
