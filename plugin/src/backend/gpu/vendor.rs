//! What sets one driver apart from the other, beyond names and numbers.

use std::collections::BTreeMap;
use std::ffi::c_int;
use std::fmt;
use std::path::PathBuf;

use syclone_jit::compiler::Target;

use super::api::{Api, Outcome};
use super::copy::BoxCopy;
use crate::backend::{Address, BackendKind, NativeHandle, Parameter, Peer};
use crate::error::Result;

pub struct Vendor {
    pub backend: BackendKind,
    /// Which of each pair of [names](super::symbols) and [numbers](super::numbers) is its own.
    pub column: usize,
    pub name: &'static str,
    pub pci_id: u32,
    pub api_name: &'static str,
    pub binary_target: &'static str,

    /// Where the driver's library may be, best first.
    pub libraries: fn() -> Vec<PathBuf>,
    /// What 1 in the major and in the minor version add to the number that the driver reports.
    pub version_units: [u32; 2],
    pub oldest_version: Version,
    pub advice_with_no_driver: &'static str,
    pub advice_with_no_device: &'static str,
    /// Runs once the driver has started and has devices.
    pub prepare: fn(Version),
    pub architecture: fn(&'static Api, c_int) -> Result<Architecture>,

    pub legacy_stream: NativeHandle,
    /// Whether the driver's wait for a marker never includes later work.
    pub waits_exactly: bool,
    /// See [`Description`](crate::backend::Description) for these three.
    pub markers_need_their_stream: bool,
    pub async_upload_size: usize,
    pub max_range: usize,

    pub copy_bytes:
        fn(&'static Api, to: Address, from: Address, size: usize, stream: NativeHandle) -> Outcome,
    pub copy_box: fn(&'static Api, BoxCopy, stream: NativeHandle) -> Outcome,
    pub reach_peer: fn(&'static Api, Peer, is_reached: bool) -> Outcome,

    /// Checks a binary, since drivers are told no length, and gives the part to load.
    pub select_code: for<'a> fn(binary: &'a [u8], architecture: &str) -> Result<&'a [u8]>,
    /// Reads the kernels from the code, for a driver that cannot tell of them.
    pub read_kernels: Option<ReadKernels>,
    /// The kernel of `fill.cu`, if it is compiled in advance.
    pub fill_code: Option<&'static [u8]>,
}

pub type ReadKernels = fn(code: &[u8]) -> Result<Kernels>;

/// The parameters of each kernel, by its name.
pub type Kernels = BTreeMap<String, Vec<Parameter>>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Version {
    pub major: u32,
    pub minor: u32,
}

impl fmt::Display for Version {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}.{}", self.major, self.minor)
    }
}

/// What a device can do that the two drivers have no common attribute for.
pub struct Architecture {
    pub name: String,
    pub compiler_target: Target,
    pub cache_line: u32,
    pub max_argument_size: usize,
    pub has_images: bool,
    pub has_clusters: bool,
    pub has_half: bool,
    pub has_bfloat16_math: bool,
    pub has_async_barrier: bool,
    pub has_independent_sub_groups: bool,
    pub has_ordered_atomics: bool,
}
