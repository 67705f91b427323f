//! The part of the dispatch table that not every backend has, and what passes through it. A backend's
//! [`Features`] say what it has, and the rest of its methods refuse.

use std::fmt;
use std::os::fd::RawFd;

use super::{
    Address, Addressing, DRIVER_LOG, FunctionHandle, ImageShape, Launch, ModuleHandle, NativeHandle,
    Observed, Reply, Sampling, StreamHandle,
};
use crate::error::{Result, bail};

macro_rules! optional_table {
    ($($(#[$doc:meta])* fn $name:ident($($argument:ident: $type:ty),*) -> $result:ty;)*) => {
        #[allow(unused_variables)]
        pub trait Optional {
            $($(#[$doc])* fn $name(&self, $($argument: $type),*) -> $result {
                bail!(Unsupported, "this backend cannot {}", stringify!($name).replace('_', " "))
            })*
        }

        impl Optional for Observed {
            $(fn $name(&self, $($argument: $type),*) -> $result {
                tracing::trace!(target: DRIVER_LOG, $(?$argument,)* stringify!($name));
                Reply::observe(stringify!($name), || self.0.$name($($argument),*))
            })*
        }
    };
}

optional_table! {
    /// Calls the program's code with the driver's context current.
    fn run_native_code(code: NativeCode) -> Result;
    fn expose_module(module: ModuleHandle) -> Result<NativeHandle>;
    fn adopt_module(module: NativeHandle, owned: bool) -> Result<ModuleHandle>;
    /// The native module that a native function is in, and its name there.
    fn identify_function(function: NativeHandle) -> Result<(NativeHandle, String)>;
    /// An empty graph, for native code to add to.
    fn create_subgraph() -> Result<NativeHandle>;

    /// How many such groups one compute unit holds at once.
    fn count_resident_groups(function: FunctionHandle, items: u32, local_memory: usize) -> Result<u32>;
    fn launch_team(stream: StreamHandle, launch: &Launch, team: &Team) -> Result;

    /// Opens or closes a peer's memory to this device's kernels.
    fn reach_peer(peer: Peer, is_reached: bool) -> Result;
    /// Pins the program's own memory.
    fn register_memory(address: Address, size: usize) -> Result;
    /// What another process needs to open the driver's allocation that starts at `base`.
    fn export_memory(base: Address) -> Result<ExportedMemory>;
    fn open_exported_memory(memory: &ExportedMemory) -> Result<Address>;

    /// The unit of every size, address and offset in virtual memory.
    fn measure_pages() -> Result<usize>;
    /// At `wanted` if that is free. 0 is anywhere.
    fn reserve_addresses(wanted: Address, size: usize) -> Result<Address>;
    fn create_pages(size: usize) -> Result<Pages>;
    /// Nothing may access the range yet.
    fn map_pages(range: Span, pages: Pages, offset: usize) -> Result;
    /// Says what this device may do in whole mappings.
    fn protect_pages(range: Span, access: Access) -> Result;

    /// An array, or a mipmap if it has several levels.
    fn create_array(shape: &ArrayShape) -> Result<NativeHandle>;
    /// An array that lives as long as its mipmap.
    fn find_level(mipmap: NativeHandle, level: u32) -> Result<NativeHandle>;
    fn sample_texels(texels: Texels, shape: &ImageShape, sampling: &TextureSampling) -> Result<u64>;

    /// If it succeeds, the descriptor is the driver's.
    fn import_memory(file: RawFd, size: usize) -> Result<NativeHandle>;
    fn map_imported_bytes(memory: NativeHandle, offset: usize, size: usize) -> Result<Address>;
    /// A mipmap, even if it has one level.
    fn map_imported_mipmap(memory: NativeHandle, shape: &ArrayShape) -> Result<NativeHandle>;
    /// If it succeeds, the descriptor is the driver's.
    fn import_semaphore(file: RawFd, is_timeline: bool) -> Result<NativeHandle>;
    fn use_semaphore(stream: StreamHandle, action: &SemaphoreAction) -> Result;
}

#[derive(Clone, Debug, Default)]
pub struct Features {
    pub has_cooperative_launch: bool,
    pub has_clusters: bool,
    pub has_virtual_memory: bool,
    pub exports_memory: bool,
    /// Whether kernels find registered memory at the host's own address.
    pub reaches_registered: bool,
    pub imports_memory: bool,
    /// Arrays in imported memory, and semaphores.
    pub imports_graphics_objects: bool,
    pub bindless: Option<BindlessLimits>,
}

#[derive(Clone, Debug, Default)]
pub struct BindlessLimits {
    /// Mipmaps, cubemaps and gathers.
    pub has_all_arrays: bool,
    /// The rest is for textures over linear memory.
    pub pitch_alignment: usize,
    pub max_pitch: usize,
    pub line: usize,
    pub plane: [usize; 2],
}

/// What [`Optional`] makes. Teardown goes in the order of the variants.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum OptionalResource {
    Subgraph(NativeHandle),
    Array(NativeHandle),
    Mipmap(NativeHandle),
    Mapping(Span),
    Reservation(Span),
    Pages(Pages),
    Registration(Address),
    /// A driver counts how often it gave an address, so each time has a number.
    OpenedMemory(Address, u64),
    ImportedBytes(Span, u64),
    ImportedMemory(NativeHandle),
    Semaphore(NativeHandle),
}

pub struct NativeCode<'a>(pub &'a mut dyn FnMut());

impl fmt::Debug for NativeCode<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("..")
    }
}

/// How the groups of a launch work together.
#[derive(Clone, Debug)]
pub struct Team {
    /// All run at once, so that they can wait for each other.
    pub is_cooperative: bool,
    /// In groups. Those of one cluster can reach each other's local memory.
    pub cluster: Option<[u32; 3]>,
    /// Where each argument starts, since these launches take no single block.
    pub offsets: Vec<usize>,
}

#[derive(Clone, Copy, Debug)]
pub struct Peer {
    pub ordinal: usize,
    pub context: NativeHandle,
}

/// What a device's kernels can do in a peer's memory.
#[derive(Clone, Copy, Debug)]
pub struct PeerSupport {
    pub has_access: bool,
    pub has_atomics: bool,
}

#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct ExportedMemory(pub [u8; 64]);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Span {
    pub start: Address,
    pub size: usize,
}

impl Span {
    pub fn end(self) -> Address {
        self.start + self.size
    }
}

/// Physical memory, which has no address of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Pages {
    pub handle: NativeHandle,
    pub size: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    None,
    Read,
    ReadWrite,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ArrayRole {
    Plain,
    /// Six layers, which are sampled by direction.
    Cubemap,
    /// A plane from which kernels can gather one channel of four pixels.
    Gather,
}

#[derive(Clone, Copy, Debug)]
pub struct ArrayShape {
    /// Of the first level.
    pub image: ImageShape,
    pub role: ArrayRole,
    pub levels: u32,
}

/// What a texture reads.
#[derive(Clone, Copy, Debug)]
pub enum Texels {
    Array(NativeHandle),
    Mipmap(NativeHandle),
    Linear { address: Address, pitch: usize },
}

/// All that texture hardware can be told, of which a [`Sampling`] is the common part.
#[derive(Clone, Copy, Debug)]
pub struct TextureSampling {
    pub is_normalized: bool,
    pub is_linear: bool,
    pub addressing: [Addressing; 3],
    pub blends_levels: bool,
    /// The lowest and the highest level to read.
    pub levels: [f32; 2],
    pub anisotropy: f32,
    /// Whether filtering crosses the edges of a cubemap's faces.
    pub is_seamless: bool,
}

impl From<Sampling> for TextureSampling {
    fn from(Sampling { is_normalized, is_linear, addressing }: Sampling) -> Self {
        Self {
            is_normalized,
            is_linear,
            addressing: [addressing; 3],
            blends_levels: false,
            levels: [0.0; 2],
            anisotropy: 0.0,
            is_seamless: false,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct SemaphoreAction {
    pub semaphore: NativeHandle,
    /// Otherwise it waits.
    pub signals: bool,
    /// Only a timeline has one.
    pub value: u64,
}
