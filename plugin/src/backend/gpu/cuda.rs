//! NVIDIA's driver.

use std::ffi::c_int;

use syclone_jit::compiler::{self, Search, Target};

use super::api::{Api, output};
use super::fatbinary;
use super::numbers::{CAPABILITY_MAJOR, CAPABILITY_MINOR, CUDA_CLUSTER_LAUNCH, STREAM_LEGACY};
use super::vendor::{Architecture, Vendor, Version};
use crate::backend::BackendKind;
use crate::error::Result;

pub static VENDOR: Vendor = Vendor {
    backend: BackendKind::Cuda,
    column: 0,
    name: "NVIDIA Corporation",
    pci_id: 0x10DE,
    api_name: "CUDA",
    binary_target: "nvptx64",

    // `libcuda.so` may be a toolkit's stub.
    libraries: || vec!["libcuda.so.1".into()],
    version_units: [1000, 10],
    // The first that lists a module's kernels and their parameters.
    oldest_version: Version { major: 12, minor: 4 },
    advice_with_no_driver: "install NVIDIA's driver 550 or later",
    advice_with_no_device: "check nvidia-smi and CUDA_VISIBLE_DEVICES",
    prepare: |version| compiler::configure(Search { cuda_driver: Some(version.major), ..Search::default() }),
    architecture,

    // Native code built for per-thread streams would take 0 for its own stream.
    legacy_stream: STREAM_LEGACY,
    waits_exactly: true,
    markers_need_their_stream: false,
    async_upload_size: 64 << 10,
    max_range: usize::MAX,

    copy_bytes: Api::cuda_copy_bytes,
    copy_box: |api, copy, stream| api.cuda_copy_box(&mut copy.with_reserved_fields(), stream),
    reach_peer: |api, peer, is_reached| {
        if is_reached { api.cuda_enable_peer(peer.context, 0) } else { api.cuda_disable_peer(peer.context) }
    },

    select_code: fatbinary::select,
    read_kernels: None,
    fill_code: Some(include_bytes!("fill.ptx")),
};

fn architecture(api: &'static Api, device: c_int) -> Result<Architecture> {
    let (major, minor) = (api.attribute(device, CAPABILITY_MAJOR)?, api.attribute(device, CAPABILITY_MINOR)?);
    let sm = (major * 10 + minor) as u32;
    Ok(Architecture {
        name: format!("{major}.{minor}"),
        compiler_target: Target::Cubin { sm },
        cache_line: 128,
        max_argument_size: if sm >= 70 { 32764 } else { 4096 },
        has_images: true,
        has_clusters: output(|value| api.device_attribute(value, CUDA_CLUSTER_LAUNCH, device))? != 0,
        has_half: sm >= 53,
        has_bfloat16_math: sm >= 80,
        has_async_barrier: sm >= 80,
        has_independent_sub_groups: sm >= 70,
        has_ordered_atomics: sm >= 70,
    })
}
