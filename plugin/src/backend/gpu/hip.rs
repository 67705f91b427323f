//! AMD's HIP runtime, from ROCm 6 or 7.

use std::ffi::c_int;
use std::path::PathBuf;

use syclone_jit::compiler::Target;

use super::api::{self, Api, output, text};
use super::bundle;
use super::numbers::{HIP_IMAGE_SUPPORT, HIP_MEMCPY_DEFAULT};
use super::vendor::{Architecture, Vendor, Version};
use crate::backend::BackendKind;
use crate::error::Result;

pub static VENDOR: Vendor = Vendor {
    backend: BackendKind::Hip,
    column: 1,
    name: "Advanced Micro Devices, Inc.",
    pci_id: 0x1002,
    api_name: "HIP",
    binary_target: "amdgcn",

    libraries,
    version_units: [10_000_000, 100_000],
    // It renumbered the memory types and changed the structs.
    oldest_version: Version { major: 6, minor: 0 },
    advice_with_no_driver: "install ROCm 6 or 7, and set ROCM_PATH if it is not in /opt/rocm",
    advice_with_no_device: "check rocminfo, HIP_VISIBLE_DEVICES and your access to /dev/kfd",
    // HIP does not notice that its static objects are gone.
    prepare: |_| api::refuse_calls_after_exit(&VENDOR),
    architecture,

    // Not every call knows `hipStreamLegacy`.
    legacy_stream: 0,
    waits_exactly: false,
    markers_need_their_stream: true,
    async_upload_size: 0,
    // Beyond x, HIP wraps a longer range around without an error.
    max_range: u32::MAX as usize,

    copy_bytes: |api, to, from, size, stream| api.hip_copy_bytes(to, from, size, HIP_MEMCPY_DEFAULT, stream),
    copy_box: |api, mut copy, stream| api.hip_copy_box(&mut copy, stream),
    reach_peer: |api, peer, is_reached| {
        let peer = peer.ordinal as c_int;
        if is_reached { api.hip_enable_peer(peer, 0) } else { api.hip_disable_peer(peer) }
    },

    select_code: bundle::select,
    read_kernels: Some(bundle::read_kernels),
    fill_code: None,
};

/// ROCm 5's library is opened only to say that it is too old.
fn libraries() -> Vec<PathBuf> {
    let roots = std::env::var_os("ROCM_PATH").map(PathBuf::from).into_iter().chain(["/opt/rocm".into()]);
    let folders: Vec<_> = [PathBuf::new()].into_iter().chain(roots.map(|root| root.join("lib"))).collect();
    let in_each = |names: &[&str]| -> Vec<_> {
        folders.iter().flat_map(|folder| names.iter().map(|name| folder.join(name))).collect()
    };
    [in_each(&["libamdhip64.so.7", "libamdhip64.so.6"]), in_each(&["libamdhip64.so", "libamdhip64.so.5"])]
        .concat()
}

/// `hipDeviceProp_tR0600`, of which only the architecture has no attribute.
#[repr(C, align(8))]
pub struct DeviceProperties {
    before: [u8; 1160],
    pub architecture: [u8; 256],
    after: [u8; 56],
}

impl Default for DeviceProperties {
    fn default() -> Self {
        Self { before: [0; 1160], architecture: [0; 256], after: [0; 56] }
    }
}

fn architecture(api: &'static Api, device: c_int) -> Result<Architecture> {
    let name = text(&output(|properties| api.hip_device_properties(properties, device))?.architecture);
    Ok(Architecture {
        compiler_target: Target::Amd { arch: name.clone() },
        name,
        cache_line: 64,
        max_argument_size: 4096,
        has_images: output(|value| api.device_attribute(value, HIP_IMAGE_SUPPORT, device))? != 0,
        has_clusters: false,
        has_half: true,
        has_bfloat16_math: false,
        has_async_barrier: false,
        has_independent_sub_groups: false,
        has_ordered_atomics: true,
    })
}
