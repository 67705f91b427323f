//! The dispatch table, and the backends behind it. A backend calls its driver and decides nothing:
//! the runtime has checked every argument, and keeps each handle alive while work uses it.

mod description;
mod gpu;
mod host;
mod observed;
mod optional;
mod step;
mod types;

pub use description::*;
#[cfg(test)]
pub use gpu::DRIVER_CALLS;
pub use host::{CORES, MEMORY_SIZE as HOST_MEMORY_SIZE, copy_on_host, read_host, write_host};
pub use observed::observe;
pub use optional::*;
pub use step::{Node, Step};
pub use types::*;

use self::observed::{DRIVER_LOG, Observed, Reply};
use crate::error::Result;
use crate::settings::Settings;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BackendKind {
    Cuda,
    Hip,
    Host,
}

impl BackendKind {
    pub const ALL: [Self; 3] = [Self::Cuda, Self::Hip, Self::Host];

    pub fn name(self) -> &'static str {
        match self {
            Self::Cuda => "cuda",
            Self::Hip => "hip",
            Self::Host => "host",
        }
    }

    /// Lists at least one device, or says why there is none. It makes no context.
    pub fn discover(self, settings: &Settings) -> Result<Vec<Box<dyn Adapter>>> {
        match self {
            Self::Cuda => gpu::discover(&gpu::cuda::VENDOR),
            Self::Hip => gpu::discover(&gpu::hip::VENDOR),
            Self::Host => Ok(host::discover(settings)),
        }
    }
}

/// One device, before it is opened.
pub trait Adapter: Send + Sync {
    fn description(&self) -> &Description;

    /// Whether a binary for the backend has code for this device, as far as can be told unopened.
    fn can_run(&self, binary: &[u8]) -> bool;

    /// What this device can do in the memory of the backend's device with that ordinal.
    fn peer_support(&self, peer: usize) -> Result<PeerSupport>;

    /// Opens the device's primary context.
    fn open(&self) -> Result<Box<dyn Driver>>;

    /// Works in the caller's context, or gives `None` if that is on another device.
    fn adopt(&self, context: NativeHandle, owned: bool) -> Result<Option<Box<dyn Driver>>>;
}

/// Declares [`Driver`], and [`Observed`] over the same methods.
macro_rules! dispatch_table {
    ($($(#[$doc:meta])* fn $name:ident($($argument:ident: $type:ty),*) $(-> $result:ty)?;)*) => {
        /// An open device. Any thread may call it, whatever context is current there.
        pub trait Driver: Optional + Send + Sync {
            $($(#[$doc])* fn $name(&self, $($argument: $type),*) $(-> $result)?;)*
        }

        impl Driver for Observed {
            $(fn $name(&self, $($argument: $type),*) $(-> $result)? {
                tracing::trace!(target: DRIVER_LOG, $(?$argument,)* stringify!($name));
                Reply::observe(stringify!($name), || self.0.$name($($argument),*))
            })*
        }
    };
}

dispatch_table! {
    fn native_context() -> NativeHandle;
    fn free_memory() -> Result<u64>;

    fn create_stream(kind: StreamKind) -> Result<StreamHandle>;
    /// Which default stream a native handle stands for, if any.
    fn default_stream_kind(stream: StreamHandle) -> Option<StreamKind>;

    /// Waits for all of the stream's work with no marker, for when markers fail.
    fn drain(stream: StreamHandle) -> Result;

    /// A marker that was never recorded counts as reached.
    fn create_marker(timed: bool) -> Result<MarkerHandle>;
    fn record(stream: StreamHandle, marker: MarkerHandle) -> Result;
    /// Makes later work on the stream wait, on the device, for the marker's latest recording.
    fn order_after(stream: StreamHandle, marker: MarkerHandle) -> Result;
    fn is_reached(marker: MarkerHandle) -> Result<bool>;
    fn wait(marker: MarkerHandle) -> Result;
    /// Nanoseconds between two timed markers. Drivers keep only 24 significant bits of it.
    fn elapsed(start: MarkerHandle, end: MarkerHandle) -> Result<i64>;

    /// The address is a multiple of [`ALLOCATION_ALIGNMENT`].
    fn allocate(kind: MemoryKind, size: usize) -> Result<Address>;
    /// The driver's allocation that holds an address, whoever made it.
    fn locate(address: Address) -> Option<Allocation>;
    fn create_image(shape: &ImageShape) -> Result<ImageHandle>;
    /// Makes a native image usable by kernels.
    fn view_image(storage: NativeHandle) -> Result<ImageHandle>;
    /// `None` if the hardware cannot sample the image that way.
    fn create_texture(image: ImageHandle, shape: &ImageShape, sampling: Sampling) -> Option<u64>;

    fn copy(stream: StreamHandle, copy: &Copy) -> Result;
    fn fill(stream: StreamHandle, fill: &Fill) -> Result;
    /// Hints never fail: one that the driver refuses is dropped.
    fn hint(stream: StreamHandle, hint: &Hint);
    fn launch(stream: StreamHandle, launch: &Launch) -> Result;

    /// Takes launches, copies, fills and subgraphs. A backend with no fast graphs takes only subgraphs.
    fn create_graph(nodes: &[Node]) -> Result<GraphHandle>;
    /// Replaces the launch at a node, for later launches of the graph.
    fn update_graph(graph: GraphHandle, node: usize, launch: &Launch) -> Result;
    /// Launches of one graph run one after another, on whatever streams.
    fn launch_graph(stream: StreamHandle, graph: GraphHandle) -> Result;

    /// Gives the module and the log. An error's message holds the log too.
    fn load(binary: Binary, options: LoadOptions) -> Result<(ModuleHandle, String)>;
    fn link(binaries: &[Binary], options: LoadOptions) -> Result<Vec<u8>>;
    fn kernel_names(module: ModuleHandle) -> Result<Vec<String>>;
    fn function(module: ModuleHandle, name: &str) -> Result<Option<Function>>;
    /// The address and size of a variable.
    fn global(module: ModuleHandle, name: &str) -> Result<Option<(Address, usize)>>;

    fn destroy(resource: Resource);
    /// Gives up the context. Nothing is called after it.
    fn close();
}
