//! Copies: a run of bytes, or a box of rows and slices.

use std::ffi::c_int;

use super::Gpu;
use super::api::Api;
use super::image::{self, CopyRules};
use super::numbers::{ARRAY_MEMORY, HOST_MEMORY, UNIFIED_MEMORY};
use super::sink::Sink;
use crate::backend::{Address, Copy, ImageHandle, NativeHandle, Place, Rows};
use crate::error::{Result, ensure};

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

impl Side {
    /// One row, of any width.
    pub fn at(api: &Api, Rows { address, memory, .. }: Rows) -> Self {
        let memory_type = if memory.is_some() { api.number(UNIFIED_MEMORY) } else { HOST_MEMORY };
        Self { memory_type, host: address, device: address, ..Self::default() }
    }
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

pub fn copy(gpu: &Gpu, sink: &mut impl Sink, whole: &Copy) -> Result {
    let (api, extent @ [width, rows, slices]) = (gpu.api, whole.extent);
    if let Some((from, to)) = whole.as_flat() {
        return Ok(sink.copy_bytes(api, from, to, whole.size())?);
    }
    let rules = [whole.from, whole.to].map(|place| match place {
        Place::Image(image, _) => image::copy_rules(api, image),
        Place::Linear(_) => CopyRules::NONE,
    });
    let side = |place, [own, other]: [CopyRules; 2]| match place {
        Place::Image(image, origin) => Ok(image_side(gpu, image, origin, slices, own)),
        Place::Linear(linear) => {
            let (address, alignment) = (linear.address, other.pitch_unit.min(4));
            let is_aligned = linear.memory.is_none() || address.is_multiple_of(alignment);
            ensure!(
                is_aligned,
                InvalidValue,
                "HIP needs the pixels at {address:#x} aligned to {alignment} bytes"
            );
            Ok(linear_side(gpu, linear, extent, other.pitch_unit))
        }
    };
    match (side(whole.from, rules)?, side(whole.to, [rules[1], rules[0]])?) {
        (Some(from), Some(to)) => Ok(sink.copy_box(api, BoxCopy { from, to, extent })?),
        _ if slices > 1 => {
            (0..slices).try_for_each(|z| copy(gpu, sink, &whole.part([0, 0, z], [width, rows, 1])))
        }
        _ => (0..rows).try_for_each(|y| copy(gpu, sink, &whole.part([0, y, 0], [width, 1, 1]))),
    }
}

/// `None` if the driver takes fewer slices at once.
fn image_side(
    gpu: &Gpu,
    image: ImageHandle,
    [x, y, z]: [usize; 3],
    slices: usize,
    rules: CopyRules,
) -> Option<Side> {
    let origin = if rules.has_layers_as_rows { [x, z, y] } else { [x, y, z] };
    let side =
        Side { origin, memory_type: gpu.api.number(ARRAY_MEMORY), array: image.storage, ..Side::default() };
    (slices == 1 || !rules.has_layers_as_rows).then_some(side)
}

/// `None` if the driver cannot express the pitches. It always can for one row.
fn linear_side(
    gpu: &Gpu,
    linear: Rows,
    [width, rows, slices]: [usize; 3],
    pitch_unit: usize,
) -> Option<Side> {
    let Rows { row_pitch, slice_pitch, .. } = linear;
    let is_valid = |pitch: usize| pitch <= gpu.max_pitch && pitch.is_multiple_of(pitch_unit);
    let (pitch, height) = match (rows, slices) {
        (1, 1) => (width, 1),
        (1, _) if is_valid(slice_pitch) => (slice_pitch, 1),
        (2.., 1) if is_valid(row_pitch) => (row_pitch, rows),
        (2.., _) if is_valid(row_pitch) && slice_pitch.is_multiple_of(row_pitch) => {
            (row_pitch, slice_pitch / row_pitch)
        }
        _ => return None,
    };
    Some(Side { pitch, height, ..Side::at(gpu.api, linear) })
}
