//! What the driver says of a device. None of it needs a context.

use std::ffi::{c_char, c_int};

use super::api::{Api, Outcome, output, text};
use super::numbers::*;
use super::vendor::Architecture;
use crate::backend::{
    BackendKind, BindlessLimits, Compute, Description, Features, ImageLimits, MemorySystem,
};
use crate::error::Result;

/// CUDA's limit on every architecture, and the least that an AMD device with images has.
const IMAGE_LAYERS: usize = 2048;

pub fn describe(api: &'static Api, device: c_int, ordinal: usize) -> Result<Description> {
    let vendor = api.vendor;
    let architecture = (vendor.architecture)(api, device)?;
    let attributes = Attributes { api, device };
    let name = attributes.text(Api::device_name)?;
    Ok(Description {
        backend: vendor.backend,
        ordinal,
        native: Some(device as usize),
        // HIP looks names up in a file that some systems lack.
        name: if name.is_empty() { architecture.name.clone() } else { name },
        vendor: vendor.name.to_owned(),
        vendor_id: vendor.pci_id,
        uuid: output(|uuid| api.device_uuid(uuid, device)).ok(),
        pci_address: attributes.text(Api::device_pci_address).ok(),
        driver_version: format!("{} {}", vendor.api_name, api.version()?),
        binary_target: vendor.binary_target,
        can_link: vendor.backend == BackendKind::Cuda,
        markers_need_their_stream: vendor.markers_need_their_stream,
        compute: attributes.compute(&architecture)?,
        memory: attributes.memory(&architecture)?,
        images: architecture.has_images.then(|| attributes.images()).transpose()?,
        features: attributes.features(&architecture)?,
        architecture: architecture.name,
        compiler_target: architecture.compiler_target,
    })
}

struct Attributes {
    api: &'static Api,
    device: c_int,
}

impl Attributes {
    fn size(&self, attribute: Pair) -> Outcome<usize> {
        self.api.attribute(self.device, attribute)
    }

    fn number(&self, attribute: Pair) -> Outcome<u32> {
        self.size(attribute).map(|size| size as u32)
    }

    /// A driver that does not know of a feature does not have it.
    fn flag(&self, attribute: Pair) -> bool {
        self.size(attribute).is_ok_and(|value| value != 0)
    }

    fn text(&self, query: unsafe fn(&'static Api, *mut c_char, c_int, c_int) -> Outcome) -> Outcome<String> {
        let mut buffer = [0_u8; 256];
        // SAFETY: the buffer has the room that is stated.
        unsafe { query(self.api, buffer.as_mut_ptr().cast(), buffer.len() as c_int, self.device) }?;
        Ok(text(&buffer))
    }

    fn compute(&self, architecture: &Architecture) -> Outcome<Compute> {
        Ok(Compute {
            units: self.number(COMPUTE_UNITS)?,
            clock_mhz: self.number(CLOCK_KHZ)? / 1000,
            sub_group_size: self.number(SUB_GROUP_SIZE)?,
            max_group_size: self.size(MAX_GROUP_SIZE)?,
            max_group_extent: [self.size(MAX_GROUP_X)?, self.size(MAX_GROUP_Y)?, self.size(MAX_GROUP_Z)?],
            max_grid: [self.size(MAX_GRID_X)?, self.size(MAX_GRID_Y)?, self.size(MAX_GRID_Z)?],
            max_range: self.api.vendor.max_range,
            max_argument_size: architecture.max_argument_size,
            registers_per_group: self.number(GROUP_REGISTERS).ok(),
            vector_size: 4,
            has_half: architecture.has_half,
            has_bfloat16_math: architecture.has_bfloat16_math,
            has_async_barrier: architecture.has_async_barrier,
            has_independent_sub_groups: architecture.has_independent_sub_groups,
            has_ordered_atomics: architecture.has_ordered_atomics,
            // HIP has not been timed on hardware.
            has_fast_graphs: self.api.vendor.backend == BackendKind::Cuda,
            timer_resolution_ns: 1000,
        })
    }

    fn memory(&self, architecture: &Architecture) -> Outcome<MemorySystem> {
        Ok(MemorySystem {
            size: output(|size| self.api.device_memory(size, self.device))? as u64,
            local_size: self.size(LOCAL_MEMORY_SIZE)?,
            constant_size: self.size(CONSTANT_MEMORY_SIZE)? as u64,
            cache_size: self.size(CACHE_SIZE)? as u64,
            cache_line: architecture.cache_line,
            clock_mhz: self.number(MEMORY_CLOCK_KHZ).ok().map(|khz| khz / 1000),
            bus_width: self.number(BUS_WIDTH).ok(),
            has_error_correction: self.flag(HAS_ECC),
            is_integrated: self.flag(IS_INTEGRATED),
            // Even where kernels reach it, the drivers' copies block on it.
            reaches_pageable: false,
            has_shared: self.flag(HAS_MANAGED),
            has_concurrent_shared: self.flag(HAS_MANAGED) && self.flag(HAS_CONCURRENT_MANAGED),
            has_host_atomics: self.flag(HAS_HOST_ATOMICS),
            async_upload_size: self.api.vendor.async_upload_size,
        })
    }

    fn features(&self, architecture: &Architecture) -> Outcome<Features> {
        // ROCm has no mipmaps and no external semaphores on Linux.
        let is_cuda = self.api.vendor.backend == BackendKind::Cuda;
        let bindless = || {
            Ok(BindlessLimits {
                has_all_arrays: is_cuda,
                pitch_alignment: self.size(TEXTURE_PITCH_ALIGNMENT)?,
                max_pitch: self.size(LINEAR_PLANE_PITCH)?,
                line: self.size(LINEAR_LINE_WIDTH)?,
                plane: [self.size(LINEAR_PLANE_WIDTH)?, self.size(LINEAR_PLANE_HEIGHT)?],
            })
        };
        Ok(Features {
            has_cooperative_launch: self.flag(HAS_COOPERATIVE_LAUNCH),
            has_clusters: architecture.has_clusters,
            has_virtual_memory: self.flag(HAS_VIRTUAL_MEMORY),
            exports_memory: !self.flag(IS_INTEGRATED),
            reaches_registered: self.flag(REACHES_REGISTERED),
            imports_memory: true,
            imports_graphics_objects: is_cuda,
            bindless: architecture.has_images.then(bindless).transpose()?,
        })
    }

    fn images(&self) -> Outcome<ImageLimits> {
        Ok(ImageLimits {
            line: self.size(LINE_WIDTH)?,
            plane: [self.size(PLANE_WIDTH)?, self.size(PLANE_HEIGHT)?],
            volume: [self.size(VOLUME_WIDTH)?, self.size(VOLUME_HEIGHT)?, self.size(VOLUME_DEPTH)?],
            layers: IMAGE_LAYERS,
        })
    }
}
