//! The CPU as a device. Each stream is a worker thread, and kernels come from shared objects in the
//! format of `include/syclone_host.h`.

mod graph;
mod machine;
mod memory;
mod module;
mod optional;
mod parallel;
mod stream;

use std::sync::Arc;

pub use machine::{CORES, MEMORY_SIZE};
pub use memory::{copy_on_host, read_host, write_host};

use self::graph::Graph;
use self::memory::Image;
use self::module::{Kernel, Module};
use self::stream::{Fault, Marker, Stream, Work};
use super::*;
use crate::error::{Result, bail};
use crate::settings::Settings;

pub fn discover(settings: &Settings) -> Vec<Box<dyn Adapter>> {
    let device = |ordinal| Box::new(Cpu(machine::describe(ordinal, settings))) as Box<dyn Adapter>;
    (0..settings.host_devices).map(device).collect()
}

struct Cpu(Description);

impl Adapter for Cpu {
    fn description(&self) -> &Description {
        &self.0
    }

    fn can_run(&self, _: &[u8]) -> bool {
        true
    }

    fn peer_support(&self, _: usize) -> Result<PeerSupport> {
        Ok(PeerSupport { has_access: true, has_atomics: true })
    }

    fn open(&self) -> Result<Box<dyn Driver>> {
        Ok(Box::new(HostDriver { fault: Arc::default() }))
    }

    fn adopt(&self, _: NativeHandle, _: bool) -> Result<Option<Box<dyn Driver>>> {
        Ok(None)
    }
}

struct HostDriver {
    fault: Arc<Fault>,
}

/// A handle of this backend that points to a boxed object.
trait Boxed: std::marker::Copy {
    type Object;

    fn address(self) -> usize;

    fn get<'a>(self) -> &'a Self::Object {
        // SAFETY: the handle came from `leak`, and the runtime destroys none that is in use.
        unsafe { &*(self.address() as *const Self::Object) }
    }

    fn destroy(self) {
        // SAFETY: the handle came from `leak`, and the runtime destroys each once.
        drop(unsafe { Box::from_raw(self.address() as *mut Self::Object) });
    }
}

fn leak<T>(object: T) -> usize {
    Box::into_raw(Box::new(object)) as usize
}

macro_rules! boxed {
    ($($handle:ident.$field:tt: $object:ty,)*) => {$(
        impl Boxed for $handle {
            type Object = $object;

            fn address(self) -> usize {
                self.$field
            }
        }
    )*};
}

boxed! {
    StreamHandle.0: Stream,
    MarkerHandle.0: Arc<Marker>,
    GraphHandle.0: Graph,
    ModuleHandle.0: Module,
    FunctionHandle.0: Kernel,
    ImageHandle.storage: Image,
}

impl Driver for HostDriver {
    fn native_context(&self) -> NativeHandle {
        0
    }

    fn free_memory(&self) -> Result<u64> {
        Ok(machine::available_memory())
    }

    fn create_stream(&self, _: StreamKind) -> Result<StreamHandle> {
        Ok(StreamHandle(leak(Stream::start(Arc::clone(&self.fault))?)))
    }

    fn default_stream_kind(&self, _: StreamHandle) -> Option<StreamKind> {
        None
    }

    fn drain(&self, stream: StreamHandle) -> Result {
        let marker = Marker::new(Arc::clone(&self.fault));
        stream.get().push(Work::Reach(marker.next_recording()))?;
        marker.latest_recording().wait()
    }

    fn create_marker(&self, _: bool) -> Result<MarkerHandle> {
        Ok(MarkerHandle(leak(Marker::new(Arc::clone(&self.fault)))))
    }

    fn record(&self, stream: StreamHandle, marker: MarkerHandle) -> Result {
        stream.get().push(Work::Reach(marker.get().next_recording()))
    }

    fn order_after(&self, stream: StreamHandle, marker: MarkerHandle) -> Result {
        stream.get().push(Work::Await(marker.get().latest_recording()))
    }

    fn is_reached(&self, marker: MarkerHandle) -> Result<bool> {
        marker.get().latest_recording().is_reached()
    }

    fn wait(&self, marker: MarkerHandle) -> Result {
        marker.get().latest_recording().wait()
    }

    fn elapsed(&self, start: MarkerHandle, end: MarkerHandle) -> Result<i64> {
        Ok(end.get().time() - start.get().time())
    }

    fn allocate(&self, _: MemoryKind, size: usize) -> Result<Address> {
        memory::allocate(size)
    }

    fn locate(&self, _: Address) -> Option<Allocation> {
        None
    }

    fn create_image(&self, shape: &ImageShape) -> Result<ImageHandle> {
        let image = Image::new(shape)?;
        let (pixels, storage) = (image.pixels as u64, leak(image));
        Ok(ImageHandle { storage, argument: storage as u64, pixels })
    }

    fn view_image(&self, _: NativeHandle) -> Result<ImageHandle> {
        bail!(Unsupported, "the host backend has no native images")
    }

    fn create_texture(&self, _: ImageHandle, _: &ImageShape, _: Sampling) -> Option<u64> {
        None
    }

    fn copy(&self, stream: StreamHandle, copy: &Copy) -> Result {
        stream.get().push(Work::Copy(*copy))
    }

    fn fill(&self, stream: StreamHandle, fill: &Fill) -> Result {
        stream.get().push(Work::Fill(fill.to_static()))
    }

    fn hint(&self, _: StreamHandle, _: &Hint) {}

    fn launch(&self, stream: StreamHandle, launch: &Launch) -> Result {
        stream.get().launch(launch)
    }

    fn create_graph(&self, nodes: &[Node]) -> Result<GraphHandle> {
        Ok(GraphHandle(leak(Graph::new(nodes))))
    }

    fn update_graph(&self, graph: GraphHandle, node: usize, launch: &Launch) -> Result {
        graph.get().update(node, launch);
        Ok(())
    }

    fn launch_graph(&self, stream: StreamHandle, graph: GraphHandle) -> Result {
        graph.get().launch(self, stream)
    }

    fn load(&self, binary: Binary, _: LoadOptions) -> Result<(ModuleHandle, String)> {
        Ok((ModuleHandle(leak(Module::load(binary.0)?)), String::new()))
    }

    fn link(&self, _: &[Binary], _: LoadOptions) -> Result<Vec<u8>> {
        bail!(Unsupported, "the host backend cannot link shared objects; link them when they are built")
    }

    fn kernel_names(&self, module: ModuleHandle) -> Result<Vec<String>> {
        Ok(module.get().kernel_names())
    }

    fn function(&self, module: ModuleHandle, name: &str) -> Result<Option<Function>> {
        Ok(module.get().function(name))
    }

    fn global(&self, module: ModuleHandle, name: &str) -> Result<Option<(Address, usize)>> {
        Ok(module.get().global(name))
    }

    fn destroy(&self, resource: Resource) {
        match resource {
            Resource::Stream(stream) => stream.destroy(),
            Resource::Marker(marker) => marker.destroy(),
            Resource::Graph(graph) => graph.destroy(),
            Resource::Module(module) => module.destroy(),
            Resource::Texture(_) => unreachable!("the host makes no textures"),
            Resource::Image(image) => image.destroy(),
            Resource::Optional(resource) => optional::destroy(resource),
            Resource::Memory(_, address) => memory::free(address),
        }
    }

    fn close(&self) {}
}
