//! Every driver function in use, with its name in CUDA and in HIP. `_` stands where a driver has none,
//! and calling it there fails with [`NOT_SUPPORTED`].
//!
//! A `safe` function takes only references, and handles and addresses that the runtime vouches for. An
//! `unsafe` one takes pointers too, whose lengths the caller must get right.

use std::ffi::{c_char, c_int, c_uint, c_void};

use cudarc::driver::sys::*;
use libloading::os::unix::Library;

use super::api::{Api, Failure, Outcome};
use super::copy::{BoxCopy, CudaBoxCopy};
use super::graph::KernelNode;
use super::hip::DeviceProperties;
use super::numbers::{DEINITIALIZED, NOT_SUPPORTED, SUCCESS, Status};
use crate::backend::{Address, ExportedMemory, NativeHandle as Handle};

macro_rules! method {
    (safe $($signature_and_body:tt)*) => { #[inline] pub $($signature_and_body)* };
    (unsafe $($signature_and_body:tt)*) => { #[inline] pub unsafe $($signature_and_body)* };
}

macro_rules! symbols {
    ($($safety:ident fn $name:ident($($parameter:ident: $type:ty),*) = $cuda:tt, $hip:tt;)*) => {
        pub struct Symbols {
            $($name: Option<unsafe extern "C" fn($($type),*) -> Status>,)*
        }

        impl Symbols {
            /// Gives the names that the library lacks, too.
            pub fn resolve(library: &Library, column: usize) -> (Self, Vec<&'static str>) {
                let mut missing = Vec::new();
                let symbols = Self {$(
                    $name: match [stringify!($cuda), stringify!($hip)][column] {
                        "_" => None,
                        // SAFETY: a test checks each signature against the drivers' headers.
                        name => unsafe { library.get(name.as_bytes()) }
                            .map(|symbol| *symbol)
                            .inspect_err(|_| missing.push(name))
                            .ok(),
                    },
                )*};
                (symbols, missing)
            }
        }

        #[cfg(test)]
        pub const SIGNATURES: &[([&str; 2], &[&str])] =
            &[$(([stringify!($cuda), stringify!($hip)], &[$(stringify!($type)),*])),*];

        #[allow(clippy::too_many_arguments)]
        impl Api {$(
            method!($safety fn $name(&'static self, $($parameter: $type),*) -> Outcome {
                let status = match self.symbols.$name {
                    _ if self.has_exited() => DEINITIALIZED,
                    // SAFETY: see the top of this file.
                    Some(function) => unsafe { function($($parameter),*) },
                    None => NOT_SUPPORTED,
                };
                if status == SUCCESS {
                    return Ok(());
                }
                let call = [stringify!($cuda), stringify!($hip)][self.vendor.column];
                Err(Failure { api: self, call, status })
            });
        )*}
    };
}

symbols! {
    safe fn init(flags: c_uint) = cuInit, hipInit;
    safe fn version_number(number: &mut c_int) = cuDriverGetVersion, hipRuntimeGetVersion;
    safe fn error_string(status: Status, text: &mut *const c_char) = cuGetErrorString, hipDrvGetErrorString;

    safe fn device_count(count: &mut c_int) = cuDeviceGetCount, hipGetDeviceCount;
    safe fn device(device: &mut c_int, ordinal: c_int) = cuDeviceGet, hipDeviceGet;
    safe fn device_attribute(value: &mut c_int, attribute: c_int, device: c_int) =
        cuDeviceGetAttribute, hipDeviceGetAttribute;
    safe fn device_memory(size: &mut usize, device: c_int) = cuDeviceTotalMem_v2, hipDeviceTotalMem;
    safe fn device_uuid(uuid: &mut [u8; 16], device: c_int) = cuDeviceGetUuid_v2, hipDeviceGetUuid;
    unsafe fn device_name(name: *mut c_char, room: c_int, device: c_int) = cuDeviceGetName, hipDeviceGetName;
    unsafe fn device_pci_address(address: *mut c_char, room: c_int, device: c_int) =
        cuDeviceGetPCIBusId, hipDeviceGetPCIBusId;
    safe fn hip_device_properties(properties: &mut DeviceProperties, device: c_int) =
        _, hipGetDevicePropertiesR0600;

    safe fn retain_primary_context(context: &mut Handle, device: c_int) =
        cuDevicePrimaryCtxRetain, hipDevicePrimaryCtxRetain;
    safe fn release_primary_context(device: c_int) = cuDevicePrimaryCtxRelease_v2, hipDevicePrimaryCtxRelease;
    // A HIP context is the device itself, which must outlive us.
    safe fn destroy_context(context: Handle) = cuCtxDestroy_v2, _;
    safe fn current_context(context: &mut Handle) = cuCtxGetCurrent, hipCtxGetCurrent;
    safe fn set_context(context: Handle) = cuCtxSetCurrent, hipCtxSetCurrent;
    safe fn context_device(device: &mut c_int) = cuCtxGetDevice, hipCtxGetDevice;

    safe fn priority_range(lowest: &mut c_int, highest: &mut c_int) =
        cuCtxGetStreamPriorityRange, hipDeviceGetStreamPriorityRange;
    safe fn create_stream(stream: &mut Handle, flags: c_uint, priority: c_int) =
        cuStreamCreateWithPriority, hipStreamCreateWithPriority;
    safe fn stream_after_event(stream: Handle, event: Handle, flags: c_uint) =
        cuStreamWaitEvent, hipStreamWaitEvent;
    safe fn exchange_capture_mode(mode: &mut c_int) =
        cuThreadExchangeStreamCaptureMode, hipThreadExchangeStreamCaptureMode;
    safe fn wait_for_stream(stream: Handle) = cuStreamSynchronize, hipStreamSynchronize;
    safe fn destroy_stream(stream: Handle) = cuStreamDestroy_v2, hipStreamDestroy;

    safe fn create_event(event: &mut Handle, flags: c_uint) = cuEventCreate, hipEventCreateWithFlags;
    safe fn record_event(event: Handle, stream: Handle) = cuEventRecord, hipEventRecord;
    safe fn query_event(event: Handle) = cuEventQuery, hipEventQuery;
    safe fn wait_for_event(event: Handle) = cuEventSynchronize, hipEventSynchronize;
    safe fn elapsed_time(milliseconds: &mut f32, start: Handle, end: Handle) =
        cuEventElapsedTime, hipEventElapsedTime;
    safe fn destroy_event(event: Handle) = cuEventDestroy_v2, hipEventDestroy;

    safe fn memory_info(free: &mut usize, total: &mut usize) = cuMemGetInfo_v2, hipMemGetInfo;
    safe fn allocate_device(address: &mut Address, size: usize) = cuMemAlloc_v2, hipMalloc;
    safe fn allocate_host(address: &mut Address, size: usize, flags: c_uint) = cuMemHostAlloc, hipHostMalloc;
    safe fn allocate_managed(address: &mut Address, size: usize, flags: c_uint) =
        cuMemAllocManaged, hipMallocManaged;
    safe fn free(address: Address) = cuMemFree_v2, hipFree;
    safe fn free_host(address: Address) = cuMemFreeHost, hipHostFree;
    unsafe fn pointer_attributes(count: c_uint, names: *mut c_int, values: *mut *mut c_void,
        address: Address) = cuPointerGetAttributes, hipDrvPointerGetAttributes;
    safe fn hip_address_range(base: &mut Address, size: &mut usize, address: Address) =
        _, hipMemGetAddressRange;

    safe fn cuda_copy_bytes(to: Address, from: Address, size: usize, stream: Handle) = cuMemcpyAsync, _;
    safe fn hip_copy_bytes(to: Address, from: Address, size: usize, kind: c_int, stream: Handle) =
        _, hipMemcpyAsync;
    safe fn cuda_copy_box(copy: &mut CudaBoxCopy, stream: Handle) = cuMemcpy3DAsync_v2, _;
    // HIP writes to the description, though it is declared const.
    safe fn hip_copy_box(copy: &mut BoxCopy, stream: Handle) = _, hipDrvMemcpy3DAsync;
    safe fn set_8(to: Address, value: u8, count: usize, stream: Handle) = cuMemsetD8Async, hipMemsetD8Async;
    safe fn set_16(to: Address, value: u16, count: usize, stream: Handle) =
        cuMemsetD16Async, hipMemsetD16Async;
    safe fn set_32(to: Address, value: u32, count: usize, stream: Handle) =
        cuMemsetD32Async, hipMemsetD32Async;
    safe fn prefetch(address: Address, size: usize, device: c_int, stream: Handle) =
        cuMemPrefetchAsync, hipMemPrefetchAsync;
    safe fn advise(address: Address, size: usize, advice: c_int, device: c_int) = cuMemAdvise, hipMemAdvise;

    safe fn create_array(array: &mut Handle, shape: &CUDA_ARRAY3D_DESCRIPTOR) =
        cuArray3DCreate_v2, hipArray3DCreate;
    safe fn hip_array_shape(shape: &mut CUDA_ARRAY3D_DESCRIPTOR, array: Handle) = _, hipArray3DGetDescriptor;
    safe fn destroy_array(array: Handle) = cuArrayDestroy, hipArrayDestroy;
    safe fn create_surface(surface: &mut u64, resource: &CUDA_RESOURCE_DESC) =
        cuSurfObjectCreate, hipCreateSurfaceObject;
    safe fn destroy_surface(surface: u64) = cuSurfObjectDestroy, hipDestroySurfaceObject;
    safe fn create_texture(texture: &mut u64, resource: &CUDA_RESOURCE_DESC, sampling: &CUDA_TEXTURE_DESC,
        no_view: Address) = cuTexObjectCreate, hipTexObjectCreate;
    safe fn destroy_texture(texture: u64) = cuTexObjectDestroy, hipTexObjectDestroy;

    unsafe fn load_module(module: &mut Handle, code: *const c_void, count: c_uint, options: *mut c_int,
        values: *mut usize) = cuModuleLoadDataEx, hipModuleLoadDataEx;
    safe fn unload_module(module: Handle) = cuModuleUnload, hipModuleUnload;
    unsafe fn module_function(function: &mut Handle, module: Handle, name: *const c_char) =
        cuModuleGetFunction, hipModuleGetFunction;
    unsafe fn module_global(address: &mut Address, size: &mut usize, module: Handle, name: *const c_char) =
        cuModuleGetGlobal_v2, hipModuleGetGlobal;
    safe fn function_count(count: &mut c_uint, module: Handle) = cuModuleGetFunctionCount, _;
    unsafe fn list_functions(functions: *mut Handle, room: c_uint, module: Handle) =
        cuModuleEnumerateFunctions, _;
    safe fn function_name(name: &mut *const c_char, function: Handle) = cuFuncGetName, _;
    safe fn function_parameter(function: Handle, index: usize, offset: &mut usize, size: &mut usize) =
        cuFuncGetParamInfo, _;
    safe fn function_attribute(value: &mut c_int, attribute: c_int, function: Handle) =
        cuFuncGetAttribute, hipFuncGetAttribute;
    safe fn set_function_attribute(function: Handle, attribute: c_int, value: c_int) = cuFuncSetAttribute, _;
    unsafe fn launch_kernel(function: Handle, grid_x: c_uint, grid_y: c_uint, grid_z: c_uint, group_x: c_uint,
        group_y: c_uint, group_z: c_uint, local_memory: c_uint, stream: Handle, arguments: *mut *mut c_void,
        extra: *mut usize) = cuLaunchKernel, hipModuleLaunchKernel;

    safe fn create_graph(graph: &mut Handle, flags: c_uint) = cuGraphCreate, hipGraphCreate;
    unsafe fn add_kernel_node(node: &mut Handle, graph: Handle, after: *const Handle, count: usize,
        kernel: &KernelNode) = cuGraphAddKernelNode_v2, _;
    unsafe fn add_copy_node(node: &mut Handle, graph: Handle, after: *const Handle, count: usize,
        copy: &CudaBoxCopy, context: Handle) = cuGraphAddMemcpyNode, _;
    unsafe fn add_set_node(node: &mut Handle, graph: Handle, after: *const Handle, count: usize,
        set: &CUDA_MEMSET_NODE_PARAMS, context: Handle) = cuGraphAddMemsetNode, _;
    unsafe fn add_subgraph_node(node: &mut Handle, graph: Handle, after: *const Handle, count: usize,
        subgraph: Handle) = cuGraphAddChildGraphNode, hipGraphAddChildGraphNode;
    safe fn instantiate_graph(executable: &mut Handle, graph: Handle, flags: u64) =
        cuGraphInstantiateWithFlags, hipGraphInstantiateWithFlags;
    unsafe fn update_kernel_node(executable: Handle, node: Handle, kernel: &KernelNode) =
        cuGraphExecKernelNodeSetParams_v2, _;
    safe fn launch_graph(executable: Handle, stream: Handle) = cuGraphLaunch, hipGraphLaunch;
    safe fn destroy_executable_graph(executable: Handle) = cuGraphExecDestroy, hipGraphExecDestroy;
    safe fn destroy_graph(graph: Handle) = cuGraphDestroy, hipGraphDestroy;

    unsafe fn create_linker(count: c_uint, options: *mut c_int, values: *mut usize, linker: &mut Handle) =
        cuLinkCreate_v2, _;
    unsafe fn add_to_link(linker: Handle, format: c_int, code: *const c_void, size: usize,
        name: *const c_char, count: c_uint, options: *mut c_int, values: *mut usize) = cuLinkAddData_v2, _;
    safe fn complete_link(linker: Handle, code: &mut *const u8, size: &mut usize) = cuLinkComplete, _;
    safe fn destroy_linker(linker: Handle) = cuLinkDestroy, _;

    safe fn function_module(module: &mut Handle, function: Handle) = cuFuncGetModule, _;
    safe fn occupancy(groups: &mut c_int, function: Handle, items: c_int, local_memory: usize) =
        cuOccupancyMaxActiveBlocksPerMultiprocessor, hipModuleOccupancyMaxActiveBlocksPerMultiprocessor;
    unsafe fn launch_cooperative(function: Handle, grid_x: c_uint, grid_y: c_uint, grid_z: c_uint,
        group_x: c_uint, group_y: c_uint, group_z: c_uint, local_memory: c_uint, stream: Handle,
        arguments: *mut *mut c_void) = cuLaunchCooperativeKernel, hipModuleLaunchCooperativeKernel;
    unsafe fn launch_with_attributes(shape: &CUlaunchConfig, function: Handle, arguments: *mut *mut c_void,
        extra: *mut usize) = cuLaunchKernelEx, _;

    safe fn peer_attribute(value: &mut c_int, attribute: c_int, device: c_int, peer: c_int) =
        cuDeviceGetP2PAttribute, hipDeviceGetP2PAttribute;
    safe fn cuda_enable_peer(context: Handle, flags: c_uint) = cuCtxEnablePeerAccess, _;
    safe fn cuda_disable_peer(context: Handle) = cuCtxDisablePeerAccess, _;
    safe fn hip_enable_peer(device: c_int, flags: c_uint) = _, hipDeviceEnablePeerAccess;
    safe fn hip_disable_peer(device: c_int) = _, hipDeviceDisablePeerAccess;
    safe fn register(address: Address, size: usize, flags: c_uint) = cuMemHostRegister_v2, hipHostRegister;
    safe fn unregister(address: Address) = cuMemHostUnregister, hipHostUnregister;
    safe fn export_memory(memory: &mut ExportedMemory, base: Address) = cuIpcGetMemHandle, hipIpcGetMemHandle;
    safe fn open_exported(address: &mut Address, memory: ExportedMemory, flags: c_uint) =
        cuIpcOpenMemHandle_v2, hipIpcOpenMemHandle;
    safe fn close_exported(address: Address) = cuIpcCloseMemHandle, hipIpcCloseMemHandle;

    safe fn page_size(size: &mut usize, kind: &CUmemAllocationProp, which: c_int) =
        cuMemGetAllocationGranularity, hipMemGetAllocationGranularity;
    safe fn reserve_addresses(start: &mut Address, size: usize, alignment: usize, wanted: Address,
        flags: u64) = cuMemAddressReserve, hipMemAddressReserve;
    safe fn free_addresses(start: Address, size: usize) = cuMemAddressFree, hipMemAddressFree;
    safe fn create_pages(pages: &mut Handle, size: usize, kind: &CUmemAllocationProp, flags: u64) =
        cuMemCreate, hipMemCreate;
    safe fn release_pages(pages: Handle) = cuMemRelease, hipMemRelease;
    safe fn map_pages(start: Address, size: usize, offset: usize, pages: Handle, flags: u64) =
        cuMemMap, hipMemMap;
    safe fn unmap_pages(start: Address, size: usize) = cuMemUnmap, hipMemUnmap;
    safe fn protect_pages(start: Address, size: usize, access: &CUmemAccessDesc, one: usize) =
        cuMemSetAccess, hipMemSetAccess;

    safe fn create_mipmap(mipmap: &mut Handle, shape: &CUDA_ARRAY3D_DESCRIPTOR, levels: c_uint) =
        cuMipmappedArrayCreate, _;
    safe fn mipmap_level(array: &mut Handle, mipmap: Handle, level: c_uint) = cuMipmappedArrayGetLevel, _;
    safe fn destroy_mipmap(mipmap: Handle) = cuMipmappedArrayDestroy, _;

    safe fn import_memory(memory: &mut Handle, source: &CUDA_EXTERNAL_MEMORY_HANDLE_DESC) =
        cuImportExternalMemory, hipImportExternalMemory;
    safe fn map_imported_bytes(address: &mut Address, memory: Handle,
        range: &CUDA_EXTERNAL_MEMORY_BUFFER_DESC) =
        cuExternalMemoryGetMappedBuffer, hipExternalMemoryGetMappedBuffer;
    safe fn map_imported_mipmap(mipmap: &mut Handle, memory: Handle,
        layout: &CUDA_EXTERNAL_MEMORY_MIPMAPPED_ARRAY_DESC) = cuExternalMemoryGetMappedMipmappedArray, _;
    safe fn destroy_imported_memory(memory: Handle) = cuDestroyExternalMemory, hipDestroyExternalMemory;
    safe fn import_semaphore(semaphore: &mut Handle, source: &CUDA_EXTERNAL_SEMAPHORE_HANDLE_DESC) =
        cuImportExternalSemaphore, _;
    safe fn signal_semaphores(semaphore: &Handle, how: &CUDA_EXTERNAL_SEMAPHORE_SIGNAL_PARAMS, one: c_uint,
        stream: Handle) = cuSignalExternalSemaphoresAsync, _;
    safe fn wait_for_semaphores(semaphore: &Handle, how: &CUDA_EXTERNAL_SEMAPHORE_WAIT_PARAMS, one: c_uint,
        stream: Handle) = cuWaitExternalSemaphoresAsync, _;
    safe fn destroy_semaphore(semaphore: Handle) = cuDestroyExternalSemaphore, _;
}
