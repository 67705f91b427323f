//! NVIDIA's driver.

use std::ffi::c_int;
use std::fs;
use std::path::{Path, PathBuf};

use syclone_jit::compiler::{self, Search, Target};

use super::api::{Api, output};
use super::fatbinary;
use super::numbers::{CAPABILITY_MAJOR, CAPABILITY_MINOR, CUDA_CLUSTER_LAUNCH, STREAM_LEGACY};
use super::vendor::{Architecture, Vendor, Version};
use crate::backend::BackendKind;
use crate::error::Result;
use crate::process;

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
    prepare: |version| {
        compiler::configure(Search {
            cuda_driver: Some(version.major),
            folders: process::own_folder().map_or_else(Vec::new, |lib| nvrtc_folders(&lib)),
        })
    },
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

/// Where pip and conda put NVRTC in the environment whose lib folder this is.
fn nvrtc_folders(lib: &Path) -> Vec<PathBuf> {
    let entries =
        [lib, &lib.with_file_name("lib64")].map(fs::read_dir).into_iter().flatten().flatten().flatten();
    let pythons = entries.filter(|entry| entry.file_name().as_encoded_bytes().starts_with(b"python3"));
    pythons
        .flat_map(|python| ["site-packages", "dist-packages"].map(|packages| python.path().join(packages)))
        .flat_map(|packages| ["nvidia/cu13/lib", "nvidia/cuda_nvrtc/lib"].map(|wheel| packages.join(wheel)))
        .filter(|folder| folder.is_dir())
        .chain([lib.into()])
        .collect()
}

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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nvrtc_is_looked_for_in_the_plugins_own_environment() {
        let root = tempfile::tempdir().unwrap();
        let folders = [
            "lib/python3.12/site-packages/nvidia/cuda_nvrtc/lib",
            "lib64/python3.12/site-packages/nvidia/cu13/lib",
            "lib",
        ];
        let folders = folders.map(|folder| root.path().join(folder));
        folders.iter().for_each(|folder| fs::create_dir_all(folder).unwrap());
        assert_eq!(nvrtc_folders(&folders[2]), folders);
    }
}
