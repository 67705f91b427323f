//! Images: an array, the surface through which kernels load and store, and textures that sample it.
//! HIP lays these structs out as CUDA does.

use std::ffi::c_uint;

use cudarc::driver::sys::CUaddress_mode_enum::*;
use cudarc::driver::sys::CUarray_format_enum::*;
use cudarc::driver::sys::CUfilter_mode_enum::*;
use cudarc::driver::sys::{CUDA_ARRAY3D_DESCRIPTOR, CUDA_RESOURCE_DESC, CUDA_TEXTURE_DESC};

use super::api::{Api, Outcome, output};
use super::numbers::{ARRAY_LAYERED, ARRAY_SURFACE, INVALID_VALUE, NORMALIZED_COORDINATES, READ_AS_STORED};
use crate::backend::{Addressing, ChannelClass, ImageHandle, ImageKind, ImageShape, NativeHandle, Sampling};
use crate::error::{Result, error};

pub fn create(api: &'static Api, shape: &ImageShape) -> Result<ImageHandle> {
    let array = output(|array| api.create_array(array, &descriptor(shape))).map_err(|failure| {
        match failure.status {
            // Arrays of layers have lower limits than those that SYCL can report.
            INVALID_VALUE => {
                error!(InvalidImageSize, "the device has no image of {:?} pixels: {failure}", shape.extent)
            }
            _ => failure.into(),
        }
    })?;
    Ok(view(api, array).inspect_err(|_| _ = api.destroy_array(array))?)
}

pub fn view(api: &'static Api, array: NativeHandle) -> Outcome<ImageHandle> {
    let surface = output(|surface| api.create_surface(surface, &resource(array)))?;
    Ok(ImageHandle { storage: array, argument: surface, pixels: surface })
}

/// With no storage, only the view is ours.
pub fn destroy(api: &'static Api, image: ImageHandle) -> Outcome {
    let surface = api.destroy_surface(image.pixels);
    if image.storage == 0 { surface } else { surface.and(api.destroy_array(image.storage)) }
}

pub fn create_texture(
    api: &'static Api,
    image: ImageHandle,
    class: ChannelClass,
    sampling: Sampling,
) -> Outcome<Option<u64>> {
    let is_integer = matches!(class, ChannelClass::Signed | ChannelClass::Unsigned);
    let addressing = match sampling.addressing {
        _ if is_integer && sampling.is_linear => return Ok(None),
        Addressing::Repeat | Addressing::MirroredRepeat if !sampling.is_normalized => return Ok(None),
        Addressing::None | Addressing::ClampToEdge => CU_TR_ADDRESS_MODE_CLAMP,
        Addressing::Clamp => CU_TR_ADDRESS_MODE_BORDER,
        Addressing::Repeat => CU_TR_ADDRESS_MODE_WRAP,
        Addressing::MirroredRepeat => CU_TR_ADDRESS_MODE_MIRROR,
    };
    let coordinates = if sampling.is_normalized { NORMALIZED_COORDINATES } else { 0 };
    let values = if is_integer || class == ChannelClass::Float { READ_AS_STORED } else { 0 };
    let description = CUDA_TEXTURE_DESC {
        addressMode: [addressing; 3],
        filterMode: if sampling.is_linear { CU_TR_FILTER_MODE_LINEAR } else { CU_TR_FILTER_MODE_POINT },
        flags: coordinates | values,
        // SAFETY: 0 is a value of each enum in it, and the default of the other fields.
        ..unsafe { std::mem::zeroed() }
    };
    output(|texture| api.create_texture(texture, &resource(image.storage), &description, 0)).map(Some)
}

/// What HIP asks of a copy to or from an image, and CUDA does not.
#[derive(Clone, Copy)]
pub struct CopyRules {
    /// HIP rounds the pitches of the other side down to whole pixels.
    pub pitch_unit: usize,
    /// The layers of a 1D array are counted in y, and copied one by one.
    pub has_layers_as_rows: bool,
}

impl CopyRules {
    pub const NONE: Self = Self { pitch_unit: 1, has_layers_as_rows: false };
}

pub fn copy_rules(api: &'static Api, image: ImageHandle) -> CopyRules {
    // Any valid value, for the driver to replace.
    let mut shape = CUDA_ARRAY3D_DESCRIPTOR {
        Width: 0,
        Height: 0,
        Depth: 0,
        Format: CU_AD_FORMAT_FLOAT,
        NumChannels: 0,
        Flags: 0,
    };
    if api.hip_array_shape(&mut shape, image.storage).is_err() {
        return CopyRules::NONE;
    }
    let channel_size = match shape.Format {
        CU_AD_FORMAT_UNSIGNED_INT8 | CU_AD_FORMAT_SIGNED_INT8 => 1,
        CU_AD_FORMAT_UNSIGNED_INT16 | CU_AD_FORMAT_SIGNED_INT16 | CU_AD_FORMAT_HALF => 2,
        _ => 4,
    };
    CopyRules {
        pitch_unit: channel_size * shape.NumChannels as usize,
        has_layers_as_rows: shape.Flags & ARRAY_LAYERED != 0 && shape.Height == 0,
    }
}

fn descriptor(shape: &ImageShape) -> CUDA_ARRAY3D_DESCRIPTOR {
    use ChannelClass::*;
    let format = match (shape.class, shape.channel_size) {
        (Unsigned | Normalized, 1) => CU_AD_FORMAT_UNSIGNED_INT8,
        (Unsigned | Normalized, 2) => CU_AD_FORMAT_UNSIGNED_INT16,
        (Unsigned | Normalized, _) => CU_AD_FORMAT_UNSIGNED_INT32,
        (Signed | SignedNormalized, 1) => CU_AD_FORMAT_SIGNED_INT8,
        (Signed | SignedNormalized, 2) => CU_AD_FORMAT_SIGNED_INT16,
        (Signed | SignedNormalized, _) => CU_AD_FORMAT_SIGNED_INT32,
        (Float, 2) => CU_AD_FORMAT_HALF,
        (Float, _) => CU_AD_FORMAT_FLOAT,
    };
    let [width, height, depth] = shape.extent;
    let (height, depth, layered) = match shape.kind {
        ImageKind::Line => (0, 0, 0),
        ImageKind::LineArray => (0, depth, ARRAY_LAYERED),
        ImageKind::Plane => (height, 0, 0),
        ImageKind::PlaneArray => (height, depth, ARRAY_LAYERED),
        ImageKind::Volume => (height, depth, 0),
    };
    CUDA_ARRAY3D_DESCRIPTOR {
        Width: width,
        Height: height,
        Depth: depth,
        Format: format,
        NumChannels: shape.channels as c_uint,
        Flags: ARRAY_SURFACE | layered,
    }
}

fn resource(array: NativeHandle) -> CUDA_RESOURCE_DESC {
    // SAFETY: type 0 is an array, and the driver wants the rest to be 0.
    let mut resource: CUDA_RESOURCE_DESC = unsafe { std::mem::zeroed() };
    resource.res.array.hArray = array as _;
    resource
}
