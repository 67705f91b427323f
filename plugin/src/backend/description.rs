//! What a device is and can do, in no ABI's terms.

use super::{BackendKind, Features, NativeHandle};

#[derive(Clone, Debug)]
pub struct Description {
    pub backend: BackendKind,
    /// Its position among the backend's devices.
    pub ordinal: usize,
    /// `None` if the backend has no native handles.
    pub native: Option<NativeHandle>,
    pub name: String,
    pub vendor: String,
    pub vendor_id: u32,
    pub uuid: Option<[u8; 16]>,
    pub pci_address: Option<String>,
    pub driver_version: String,
    /// A compute capability such as `9.0`, or an AMD target such as `gfx90a:xnack-`.
    pub architecture: String,
    /// The target of DPC++'s device images that load with no translation.
    pub binary_target: &'static str,
    /// What SPIR-V is compiled to.
    pub compiler_target: syclone_jit::compiler::Target,
    pub can_link: bool,
    /// Whether it is unsafe to ask about a marker once its stream is destroyed.
    pub markers_need_their_stream: bool,
    pub compute: Compute,
    pub memory: MemorySystem,
    pub images: Option<ImageLimits>,
    pub features: Features,
}

impl Description {
    pub fn is_cpu(&self) -> bool {
        self.backend == BackendKind::Host
    }
}

#[derive(Clone, Debug)]
pub struct Compute {
    pub units: u32,
    pub clock_mhz: u32,
    pub sub_group_size: u32,
    pub max_group_size: usize,
    pub max_group_extent: [usize; 3],
    pub max_grid: [usize; 3],
    /// The most work-items along one dimension.
    pub max_range: usize,
    pub max_argument_size: usize,
    pub registers_per_group: Option<u32>,
    /// Bytes in a SIMD register of one work-item.
    pub vector_size: u32,
    pub has_half: bool,
    pub has_bfloat16_math: bool,
    pub has_async_barrier: bool,
    pub has_independent_sub_groups: bool,
    /// Whether atomics take acquire, release and sequentially consistent orders.
    pub has_ordered_atomics: bool,
    /// Whether a burst of launches should go as graphs.
    pub has_fast_graphs: bool,
    pub timer_resolution_ns: usize,
}

#[derive(Clone, Debug)]
pub struct MemorySystem {
    pub size: u64,
    pub local_size: usize,
    pub constant_size: u64,
    pub cache_size: u64,
    pub cache_line: u32,
    pub clock_mhz: Option<u32>,
    pub bus_width: Option<u32>,
    pub has_error_correction: bool,
    /// Whether the device's memory is the host's own chips.
    pub is_integrated: bool,
    /// Whether streams and kernels reach pageable memory, so that no copy needs staging.
    pub reaches_pageable: bool,
    pub has_shared: bool,
    pub has_concurrent_shared: bool,
    /// Whether atomics on host memory are atomic with the host's.
    pub has_host_atomics: bool,
    /// The largest copy from pageable memory that the driver takes without waiting for its stream.
    pub async_upload_size: usize,
}

#[derive(Clone, Debug, Default)]
pub struct ImageLimits {
    pub line: usize,
    pub plane: [usize; 2],
    pub volume: [usize; 3],
    pub layers: usize,
}
