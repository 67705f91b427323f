//! What the operating system says of the CPU and its memory.

use std::ffi::c_int;
use std::num::NonZero;
use std::sync::LazyLock;

use crate::backend::{BackendKind, Compute, Description, ImageLimits, MemorySystem};
use crate::settings::Settings;

pub const MAX_GROUP_SIZE: usize = 1024;
const LOCAL_MEMORY_SIZE: usize = 256 << 10;

/// The cores that this process may use, by its affinity and its control group.
pub static CORES: LazyLock<usize> =
    LazyLock::new(|| std::thread::available_parallelism().map_or(1, NonZero::get));

pub static MEMORY_SIZE: LazyLock<u64> =
    LazyLock::new(|| sysconf(libc::_SC_PHYS_PAGES) * sysconf(libc::_SC_PAGESIZE));

pub fn describe(ordinal: usize, settings: &Settings) -> Description {
    let cpu = std::fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
    let (vendor, vendor_id) = match field(&cpu, "vendor_id") {
        Some("GenuineIntel") => ("Intel Corporation", 0x8086),
        Some("AuthenticAMD") => ("Advanced Micro Devices, Inc.", 0x1022),
        other => (other.unwrap_or("Unknown vendor"), 0),
    };
    let has_flag = |flag| field(&cpu, "flags").is_some_and(|flags| flags.split(' ').any(|f| f == flag));
    let vector_size = [("avx512f", 64), ("avx2", 32)].into_iter().find(|&(flag, _)| has_flag(flag));

    Description {
        backend: BackendKind::Host,
        ordinal,
        native: None,
        name: field(&cpu, "model name").unwrap_or("CPU").to_owned(),
        vendor: vendor.to_owned(),
        vendor_id,
        uuid: None,
        pci_address: None,
        driver_version: env!("CARGO_PKG_VERSION").to_owned(),
        architecture: std::env::consts::ARCH.to_owned(),
        binary_target: "syclone_host",
        compiler_target: syclone_jit::compiler::Target::Host,
        can_link: false,
        markers_need_their_stream: false,
        compute: Compute {
            units: *CORES as u32,
            clock_mhz: field(&cpu, "cpu MHz").and_then(|mhz| mhz.parse::<f32>().ok()).unwrap_or(0.0) as u32,
            sub_group_size: settings.host_sub_group,
            max_group_size: MAX_GROUP_SIZE,
            max_group_extent: [MAX_GROUP_SIZE; 3],
            // As on GPUs, so that the number of groups fits in 64 bits.
            max_grid: [i32::MAX as usize, u16::MAX.into(), u16::MAX.into()],
            max_range: usize::MAX,
            max_argument_size: 32 << 10,
            registers_per_group: None,
            vector_size: vector_size.map_or(16, |(_, size)| size),
            has_half: true,
            has_bfloat16_math: false,
            has_async_barrier: false,
            has_independent_sub_groups: false,
            has_ordered_atomics: true,
            has_fast_graphs: true,
            timer_resolution_ns: 1,
        },
        memory: MemorySystem {
            size: *MEMORY_SIZE,
            local_size: LOCAL_MEMORY_SIZE,
            constant_size: *MEMORY_SIZE,
            cache_size: sysconf(libc::_SC_LEVEL3_CACHE_SIZE).max(sysconf(libc::_SC_LEVEL2_CACHE_SIZE)),
            cache_line: sysconf(libc::_SC_LEVEL1_DCACHE_LINESIZE) as u32,
            clock_mhz: None,
            bus_width: None,
            has_error_correction: false,
            is_integrated: true,
            reaches_pageable: true,
            has_shared: true,
            has_concurrent_shared: true,
            has_host_atomics: true,
            async_upload_size: usize::MAX,
        },
        images: Some(ImageLimits { line: 1 << 16, plane: [1 << 16; 2], volume: [1 << 14; 3], layers: 2048 }),
        features: super::optional::features(),
    }
}

pub fn available_memory() -> u64 {
    let memory = std::fs::read_to_string("/proc/meminfo").unwrap_or_default();
    let kibibytes = field(&memory, "MemAvailable").and_then(|text| text.strip_suffix(" kB")?.parse().ok());
    kibibytes.unwrap_or(0u64) << 10
}

/// The first value of a key in a file of `key: value` lines.
fn field<'a>(text: &'a str, key: &str) -> Option<&'a str> {
    let mut fields = text.lines().filter_map(|line| line.split_once(':'));
    fields.find(|(name, _)| name.trim() == key).map(|(_, value)| value.trim())
}

pub fn sysconf(name: c_int) -> u64 {
    // SAFETY: `sysconf` takes any number.
    unsafe { libc::sysconf(name) }.try_into().unwrap_or(0)
}
