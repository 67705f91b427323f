//! The dispatch table for an open GPU.

use std::ffi::c_uint;
use std::ptr;
use std::time::{Duration, Instant};

use super::api::{Api, Outcome, output};
use super::context::Context;
use super::fill::Filler;
use super::graph::Graph;
use super::module::{self, Module};
use super::numbers::*;
use super::{Gpu, copy, image, memory, optional};
use crate::backend::*;
use crate::error::Result;

/// How long a polling wait keeps its core. After that it sleeps for a small part of the time so far.
const BUSY_WAIT: Duration = Duration::from_micros(500);
const LONGEST_SLEEP: Duration = Duration::from_millis(1);

pub struct GpuDriver {
    pub(super) context: Context,
    pub(super) filler: Filler,
    pub(super) gpu: Gpu,
}

impl GpuDriver {
    pub(super) fn new(gpu: Gpu, context: Context) -> Self {
        Self { context, filler: Filler::default(), gpu }
    }

    /// For calls that only order work. A driver that has shut down has none left, and static objects
    /// still wait in their destructors.
    #[inline]
    fn synchronize(&self, call: impl FnOnce(&'static Api) -> Outcome) -> Outcome {
        self.context
            .call(call)
            .or_else(|failure| if failure.status == DEINITIALIZED { Ok(()) } else { Err(failure) })
    }

    /// For calls that our own threads make unasked. By default a driver fails them, and with them any
    /// stream capture that another library has under way.
    fn despite_capture(&self, call: impl FnOnce(&'static Api) -> Outcome) -> Outcome {
        self.synchronize(|api| {
            let mut mode = RELAXED_CAPTURE;
            api.exchange_capture_mode(&mut mode)?;
            call(api).and(api.exchange_capture_mode(&mut mode))
        })
    }

    fn create_own_stream(&self, flags: c_uint, priority: Priority) -> Outcome<NativeHandle> {
        self.context.call(|api| {
            let (mut lowest, mut highest) = (0, 0);
            api.priority_range(&mut lowest, &mut highest)?;
            let priority = match priority {
                Priority::Low => lowest,
                Priority::Normal => 0,
                Priority::High => highest,
            };
            output(|stream| api.create_stream(stream, flags, priority))
        })
    }
}

impl Driver for GpuDriver {
    fn native_context(&self) -> NativeHandle {
        self.context.handle
    }

    fn free_memory(&self) -> Result<u64> {
        Ok(self.context.call(|api| output(|free| api.memory_info(free, &mut 0)))? as u64)
    }

    fn create_stream(&self, kind: StreamKind) -> Result<StreamHandle> {
        Ok(StreamHandle(match kind {
            StreamKind::Independent(priority) => self.create_own_stream(STREAM_NON_BLOCKING, priority)?,
            StreamKind::Blocking(priority) => self.create_own_stream(0, priority)?,
            StreamKind::Legacy => self.gpu.api.vendor.legacy_stream,
            StreamKind::PerThread => STREAM_PER_THREAD,
        }))
    }

    fn default_stream_kind(&self, stream: StreamHandle) -> Option<StreamKind> {
        match stream.0 {
            0 | STREAM_LEGACY => Some(StreamKind::Legacy),
            STREAM_PER_THREAD => Some(StreamKind::PerThread),
            _ => None,
        }
    }

    fn drain(&self, stream: StreamHandle) -> Result {
        Ok(self.synchronize(|api| api.wait_for_stream(stream.0))?)
    }

    fn create_marker(&self, timed: bool) -> Result<MarkerHandle> {
        let (mut event, flags) = (0, if timed { 0 } else { EVENT_DISABLE_TIMING });
        self.synchronize(|api| api.create_event(&mut event, flags))?;
        Ok(MarkerHandle(event))
    }

    fn record(&self, stream: StreamHandle, marker: MarkerHandle) -> Result {
        Ok(self.synchronize(|api| api.record_event(marker.0, stream.0))?)
    }

    fn order_after(&self, stream: StreamHandle, marker: MarkerHandle) -> Result {
        Ok(self.synchronize(|api| api.stream_after_event(stream.0, marker.0, 0))?)
    }

    fn is_reached(&self, marker: MarkerHandle) -> Result<bool> {
        match self.despite_capture(|api| api.query_event(marker.0)) {
            Ok(()) => Ok(true),
            Err(failure) if failure.status == NOT_READY => Ok(false),
            Err(failure) => Err(failure.into()),
        }
    }

    fn wait(&self, marker: MarkerHandle) -> Result {
        if self.gpu.api.vendor.waits_exactly {
            return Ok(self.synchronize(|api| api.wait_for_event(marker.0))?);
        }
        let start = Instant::now();
        while !self.is_reached(marker)? {
            match start.elapsed() {
                waited if waited < BUSY_WAIT => std::thread::yield_now(),
                waited => std::thread::sleep((waited / 32).min(LONGEST_SLEEP)),
            }
        }
        Ok(())
    }

    fn elapsed(&self, start: MarkerHandle, end: MarkerHandle) -> Result<i64> {
        let milliseconds = self.context.call(|api| output(|time| api.elapsed_time(time, start.0, end.0)))?;
        Ok((f64::from(milliseconds) * 1e6).round() as i64)
    }

    fn allocate(&self, kind: MemoryKind, size: usize) -> Result<Address> {
        Ok(self.context.call(|api| memory::allocate(api, kind, size))?)
    }

    fn locate(&self, address: Address) -> Option<Allocation> {
        self.context.call(|api| memory::locate(api, address)).ok()?
    }

    fn create_image(&self, shape: &ImageShape) -> Result<ImageHandle> {
        self.context.call(|api| image::create(api, shape))
    }

    fn view_image(&self, storage: NativeHandle) -> Result<ImageHandle> {
        Ok(self.context.call(|api| image::view(api, storage))?)
    }

    fn create_texture(&self, image: ImageHandle, shape: &ImageShape, sampling: Sampling) -> Option<u64> {
        let create = || self.sample_texels(Texels::Array(image.storage), shape, &sampling.into()).ok();
        image::can_sample(shape.class, sampling).then(create)?
    }

    fn copy(&self, mut stream: StreamHandle, copy: &Copy) -> Result {
        self.context.call(|_| copy::copy(&self.gpu, &mut stream, copy))
    }

    fn fill(&self, mut stream: StreamHandle, fill: &Fill) -> Result {
        self.context.call(|_| self.filler.fill(&self.gpu, &mut stream, fill))
    }

    fn hint(&self, stream: StreamHandle, hint: &Hint) {
        for &advice in &hint.advice {
            self.context.call(|_| memory::advise(&self.gpu, stream, hint, advice)).ok();
        }
    }

    fn launch(&self, stream: StreamHandle, launch: &Launch) -> Result {
        Ok(self.context.call(|api| api.launch(stream, launch))?)
    }

    fn create_graph(&self, nodes: &[Node]) -> Result<GraphHandle> {
        self.context.call(|_| Graph::create(self, nodes))
    }

    fn update_graph(&self, graph: GraphHandle, node: usize, launch: &Launch) -> Result {
        Ok(self.context.call(|api| Graph::of(graph).update(api, node, launch))?)
    }

    fn launch_graph(&self, stream: StreamHandle, graph: GraphHandle) -> Result {
        Ok(self.context.call(|api| Graph::of(graph).launch(api, stream.0))?)
    }

    fn load(&self, binary: Binary, options: LoadOptions) -> Result<(ModuleHandle, String)> {
        let (module, log) = self.context.call(|_| Module::load(&self.gpu, binary.0, options))?;
        Ok((module.into_handle(), log))
    }

    fn link(&self, binaries: &[Binary], options: LoadOptions) -> Result<Vec<u8>> {
        self.context.call(|_| module::link(&self.gpu, binaries, options))
    }

    fn kernel_names(&self, module: ModuleHandle) -> Result<Vec<String>> {
        Ok(self.context.call(|api| Module::of(module).kernel_names(api))?)
    }

    fn function(&self, module: ModuleHandle, name: &str) -> Result<Option<Function>> {
        Ok(self.context.call(|_| Module::of(module).function(&self.gpu, name))?)
    }

    fn global(&self, module: ModuleHandle, name: &str) -> Result<Option<(Address, usize)>> {
        Ok(self.context.call(|api| Module::of(module).global(api, name))?)
    }

    fn destroy(&self, resource: Resource) {
        let destroyed = self.despite_capture(|api| match resource {
            Resource::Stream(stream) => api.destroy_stream(stream.0),
            Resource::Marker(marker) => api.destroy_event(marker.0),
            Resource::Graph(graph) => Graph::destroy(api, graph),
            Resource::Module(module) => Module::from_handle(module).unload(api),
            Resource::Texture(texture) => api.destroy_texture(texture),
            Resource::Image(image) => image::destroy(api, image),
            Resource::Optional(resource) => optional::destroy(api, resource),
            Resource::Memory(MemoryKind::Host, address) => api.free_host(address),
            Resource::Memory(_, address) => api.free(address),
        });
        if let Err(failure) = destroyed {
            tracing::warn!(?resource, "{failure}");
        }
    }

    fn close(&self) {
        self.context.call(|api| self.filler.unload(api)).ok();
        self.context.close();
    }
}

impl Api {
    #[inline]
    pub fn launch(&'static self, stream: StreamHandle, launch: &Launch) -> Outcome {
        let Launch { function, grid: [x, y, z], group: [w, h, d], local_memory, .. } = *launch;
        // SAFETY: the list has its end, and the runtime laid the bytes out as the function's parameters say.
        self.with_arguments(launch, |extra| unsafe {
            self.launch_kernel(function.0, x, y, z, w, h, d, local_memory, stream.0, ptr::null_mut(), extra)
        })
    }

    /// Gives `call` the list that passes the arguments as one block, which the driver copies.
    #[inline]
    pub fn with_arguments<T>(&self, launch: &Launch, call: impl FnOnce(*mut usize) -> T) -> T {
        let (bytes, size) = (launch.arguments.as_ptr() as usize, launch.arguments.len());
        let end = self.number(LAUNCH_END) as usize;
        call([LAUNCH_BUFFER, bytes, LAUNCH_BUFFER_SIZE, &raw const size as usize, end].as_mut_ptr())
    }
}
