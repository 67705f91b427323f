//! Copies: a run of bytes, or a box of rows and slices.

use std::ffi::c_int;

use super::Gpu;
use super::api::Outcome;
use super::numbers::{ARRAY_MEMORY, HOST_MEMORY, UNIFIED_MEMORY};
use crate::backend::{Address, Copy, NativeHandle, Place, StreamHandle};

/// `HIP_MEMCPY3D`.
#[repr(C)]
pub struct BoxCopy<Reserved = ()> {
    pub from: Side<Reserved>,
    pub to: Side<Reserved>,
    pub extent: [usize; 3],
}

/// `CUDA_MEMCPY3D`.
pub type CudaBoxCopy = BoxCopy<usize>;

#[derive(Default)]
#[repr(C)]
pub struct Side<Reserved = ()> {
    pub origin: [usize; 3],
    pub level: usize,
    pub memory_type: c_int,
    pub host: Address,
    pub device: Address,
    pub array: NativeHandle,
    reserved: Reserved,
    pub pitch: usize,
    /// Rows from one slice to the next.
    pub height: usize,
}

impl BoxCopy {
    pub fn with_reserved_fields(self) -> CudaBoxCopy {
        let [from, to] = [self.from, self.to].map(|side| {
            let Side { origin, level, memory_type, host, device, array, reserved: (), pitch, height } = side;
            Side { origin, level, memory_type, host, device, array, reserved: 0, pitch, height }
        });
        BoxCopy { from, to, extent: self.extent }
    }
}

pub fn copy(gpu: &Gpu, stream: StreamHandle, whole: &Copy) -> Outcome {
    let (api, extent @ [width, rows, slices]) = (gpu.api, whole.extent);
    if let Some((from, to)) = whole.as_flat() {
        return (api.vendor.copy_bytes)(api, to.address, from.address, whole.size(), stream.0);
    }
    match (side(gpu, whole.from, extent), side(gpu, whole.to, extent)) {
        (Some(from), Some(to)) => (api.vendor.copy_box)(api, BoxCopy { from, to, extent }, stream.0),
        _ if slices > 1 => {
            (0..slices).try_for_each(|z| copy(gpu, stream, &whole.part([0, 0, z], [width, rows, 1])))
        }
        _ => (0..rows).try_for_each(|y| copy(gpu, stream, &whole.part([0, y, 0], [width, 1, 1]))),
    }
}

/// `None` if the driver cannot express the pitches.
fn side(gpu: &Gpu, place: Place, [width, rows, slices]: [usize; 3]) -> Option<Side> {
    let linear = match place {
        Place::Linear(linear) => linear,
        Place::Image(image, origin) => {
            let memory_type = gpu.api.number(ARRAY_MEMORY);
            return Some(Side { origin, memory_type, array: image.storage, ..Side::default() });
        }
    };
    let (pitch, height) = match (rows, slices) {
        (1, 1) => (width, 1),
        (1, _) => (linear.slice_pitch, 1),
        (_, 1) => (linear.row_pitch, rows),
        _ if linear.slice_pitch.is_multiple_of(linear.row_pitch) => {
            (linear.row_pitch, linear.slice_pitch / linear.row_pitch)
        }
        _ => return None,
    };
    let memory_type = if place.is_pageable() { HOST_MEMORY } else { gpu.api.number(UNIFIED_MEMORY) };
    let side =
        Side { memory_type, host: linear.address, device: linear.address, pitch, height, ..Side::default() };
    // One row of an image is always within the limit, and one row between linear memory is flat.
    (pitch <= gpu.max_pitch || [rows, slices] == [1, 1]).then_some(side)
}
