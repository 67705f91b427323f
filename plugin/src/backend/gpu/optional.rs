//! The optional part of the dispatch table, for an open GPU.

use std::ffi::c_int;
use std::os::fd::RawFd;

use super::api::{Api, Outcome, output};
use super::driver::GpuDriver;
use super::module::{self, Module};
use super::numbers::*;
use super::{external, image, pages, team};
use crate::backend::*;
use crate::error::{Result, ensure};

impl Optional for GpuDriver {
    fn run_native_code(&self, code: NativeCode) -> Result {
        self.context.call(|_| {
            code.0();
            Ok(())
        })
    }

    fn expose_module(&self, module: ModuleHandle) -> Result<NativeHandle> {
        Ok(Module::of(module).native)
    }

    fn adopt_module(&self, module: NativeHandle, owned: bool) -> Result<ModuleHandle> {
        let vendor = self.gpu.api.vendor;
        ensure!(
            vendor.read_kernels.is_none(),
            Unsupported,
            "{} cannot tell a module's kernels",
            vendor.api_name
        );
        Ok(Module::adopt(module, owned).into_handle())
    }

    fn identify_function(&self, function: NativeHandle) -> Result<(NativeHandle, String)> {
        self.context.call(|api| {
            Ok((
                output(|module| api.function_module(module, function))?,
                module::function_name(api, function)?,
            ))
        })
    }

    fn create_subgraph(&self) -> Result<NativeHandle> {
        Ok(self.context.call(|api| output(|graph| api.create_graph(graph, 0)))?)
    }

    fn count_resident_groups(
        &self,
        function: FunctionHandle,
        items: u32,
        local_memory: usize,
    ) -> Result<u32> {
        let count = |api: &'static Api| {
            output(|count| api.occupancy(count, function.0, items as c_int, local_memory))
        };
        Ok(self.context.call(count)? as u32)
    }

    fn launch_team(&self, stream: StreamHandle, launch: &Launch, team: &Team) -> Result {
        Ok(self.context.call(|api| team::launch(api, stream, launch, team))?)
    }

    fn reach_peer(&self, peer: Peer, is_reached: bool) -> Result {
        match self.context.call(|api| (api.vendor.reach_peer)(api, peer, is_reached)) {
            // Another library in the process may have done it.
            Err(failure) if matches!(failure.status, PEER_ALREADY_ENABLED | PEER_NOT_ENABLED) => Ok(()),
            outcome => Ok(outcome?),
        }
    }

    fn register_memory(&self, address: Address, size: usize) -> Result {
        Ok(self.context.call(|api| api.register(address, size, REGISTER_PORTABLE | REGISTER_MAPPED))?)
    }

    fn export_memory(&self, base: Address) -> Result<ExportedMemory> {
        let mut memory = ExportedMemory([0; 64]);
        self.context.call(|api| api.export_memory(&mut memory, base))?;
        Ok(memory)
    }

    fn open_exported_memory(&self, memory: &ExportedMemory) -> Result<Address> {
        Ok(self.context.call(|api| output(|address| api.open_exported(address, *memory, IPC_ENABLE_PEER)))?)
    }

    fn measure_pages(&self) -> Result<usize> {
        Ok(self.context.call(|_| pages::size(&self.gpu))?)
    }

    fn reserve_addresses(&self, wanted: Address, size: usize) -> Result<Address> {
        let alignment = self.measure_pages()?;
        Ok(self
            .context
            .call(|api| output(|start| api.reserve_addresses(start, size, alignment, wanted, 0)))?)
    }

    fn create_pages(&self, size: usize) -> Result<Pages> {
        Ok(self.context.call(|_| pages::create(&self.gpu, size))?)
    }

    fn map_pages(&self, range: Span, pages: Pages, offset: usize) -> Result {
        Ok(self.context.call(|api| api.map_pages(range.start, range.size, offset, pages.handle, 0))?)
    }

    fn protect_pages(&self, range: Span, access: Access) -> Result {
        Ok(self.context.call(|_| pages::protect(&self.gpu, range, access))?)
    }

    fn create_array(&self, shape: &ArrayShape) -> Result<NativeHandle> {
        self.context.call(|api| image::create_bindless(api, shape))
    }

    fn find_level(&self, mipmap: NativeHandle, level: u32) -> Result<NativeHandle> {
        Ok(self.context.call(|api| output(|array| api.mipmap_level(array, mipmap, level)))?)
    }

    fn sample_texels(&self, texels: Texels, shape: &ImageShape, sampling: &TextureSampling) -> Result<u64> {
        Ok(self.context.call(|api| image::sample(api, texels, shape, sampling))?)
    }

    fn import_memory(&self, file: RawFd, size: usize) -> Result<NativeHandle> {
        Ok(self.context.call(|api| external::import_memory(api, file, size))?)
    }

    fn map_imported_bytes(&self, memory: NativeHandle, offset: usize, size: usize) -> Result<Address> {
        Ok(self.context.call(|api| external::map_bytes(api, memory, offset, size))?)
    }

    fn map_imported_mipmap(&self, memory: NativeHandle, shape: &ArrayShape) -> Result<NativeHandle> {
        Ok(self.context.call(|api| external::map_mipmap(api, memory, shape))?)
    }

    fn import_semaphore(&self, file: RawFd, is_timeline: bool) -> Result<NativeHandle> {
        Ok(self.context.call(|api| external::import_semaphore(api, file, is_timeline))?)
    }

    fn use_semaphore(&self, stream: StreamHandle, action: &SemaphoreAction) -> Result {
        Ok(self.context.call(|api| external::use_semaphore(api, stream, action))?)
    }
}

pub fn destroy(api: &'static Api, resource: OptionalResource) -> Outcome {
    match resource {
        OptionalResource::Subgraph(graph) => api.destroy_graph(graph),
        OptionalResource::Array(array) => api.destroy_array(array),
        OptionalResource::Mipmap(mipmap) => api.destroy_mipmap(mipmap),
        OptionalResource::Mapping(range) => api.unmap_pages(range.start, range.size),
        OptionalResource::Reservation(range) => api.free_addresses(range.start, range.size),
        OptionalResource::Pages(pages) => api.release_pages(pages.handle),
        OptionalResource::Registration(address) => api.unregister(address),
        OptionalResource::OpenedMemory(address, _) => api.close_exported(address),
        OptionalResource::ImportedBytes(range, _) => api.free(range.start),
        OptionalResource::ImportedMemory(memory) => api.destroy_imported_memory(memory),
        OptionalResource::Semaphore(semaphore) => api.destroy_semaphore(semaphore),
    }
}
