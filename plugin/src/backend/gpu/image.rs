//! Images: an array, the surface through which kernels load and store, and textures that sample it.
//! HIP lays these structs out as CUDA does.

use std::ffi::c_uint;

use cudarc::driver::sys::CUaddress_mode_enum::*;
use cudarc::driver::sys::CUarray_format_enum::*;
use cudarc::driver::sys::CUfilter_mode_enum::*;
use cudarc::driver::sys::CUresourcetype_enum::*;
use cudarc::driver::sys::{CUDA_ARRAY3D_DESCRIPTOR, CUDA_RESOURCE_DESC, CUDA_TEXTURE_DESC, CUarray_format};

use super::api::{Api, Failure, Outcome, output};
use super::numbers::*;
use crate::backend::*;
use crate::error::{Error, Result, error};

pub fn create(api: &'static Api, shape: &ImageShape) -> Result<ImageHandle> {
    let plain = ArrayShape { image: *shape, role: ArrayRole::Plain, levels: 1 };
    let array = create_array(api, &plain, true).map_err(|failure| creation_error(failure, shape))?;
    Ok(view(api, array).inspect_err(|_| _ = api.destroy_array(array))?)
}

/// An image that is too large to be a surface can still be sampled.
pub fn create_bindless(api: &'static Api, shape: &ArrayShape) -> Result<NativeHandle> {
    let array = create_array(api, shape, true).or_else(|_| create_array(api, shape, false));
    array.map_err(|failure| creation_error(failure, &shape.image))
}

fn create_array(api: &'static Api, shape: &ArrayShape, is_surface: bool) -> Outcome<NativeHandle> {
    let layout = descriptor(shape, is_surface);
    output(|array| match shape.levels {
        1 => api.create_array(array, &layout),
        levels => api.create_mipmap(array, &layout, levels),
    })
}

/// Some kinds of array have lower limits than those that SYCL can report.
fn creation_error(failure: Failure, shape: &ImageShape) -> Error {
    match failure.status {
        INVALID_VALUE => {
            error!(InvalidImageSize, "the device has no such image of {:?} pixels: {failure}", shape.extent)
        }
        _ => failure.into(),
    }
}

pub fn view(api: &'static Api, array: NativeHandle) -> Outcome<ImageHandle> {
    let surface = output(|surface| api.create_surface(surface, &array_resource(array)))?;
    Ok(ImageHandle { storage: array, argument: surface, pixels: surface })
}

/// With no storage, only the view is ours.
pub fn destroy(api: &'static Api, image: ImageHandle) -> Outcome {
    let surface = api.destroy_surface(image.pixels);
    if image.storage == 0 { surface } else { surface.and(api.destroy_array(image.storage)) }
}

/// Whether texture hardware gives what SPIR-V defines.
pub fn can_sample(class: ChannelClass, sampling: Sampling) -> bool {
    let is_integer = matches!(class, ChannelClass::Signed | ChannelClass::Unsigned);
    let repeats = matches!(sampling.addressing, Addressing::Repeat | Addressing::MirroredRepeat);
    !(is_integer && sampling.is_linear || repeats && !sampling.is_normalized)
}

pub fn sample(
    api: &'static Api,
    texels: Texels,
    shape: &ImageShape,
    sampling: &TextureSampling,
) -> Outcome<u64> {
    let filter = |is_linear| if is_linear { CU_TR_FILTER_MODE_LINEAR } else { CU_TR_FILTER_MODE_POINT };
    let flag = |is_set, flag| if is_set { flag } else { 0 };
    let is_scaled = matches!(shape.class, ChannelClass::Normalized | ChannelClass::SignedNormalized);
    let description = CUDA_TEXTURE_DESC {
        addressMode: sampling.addressing.map(|addressing| match addressing {
            Addressing::None | Addressing::ClampToEdge => CU_TR_ADDRESS_MODE_CLAMP,
            Addressing::Clamp => CU_TR_ADDRESS_MODE_BORDER,
            Addressing::Repeat => CU_TR_ADDRESS_MODE_WRAP,
            Addressing::MirroredRepeat => CU_TR_ADDRESS_MODE_MIRROR,
        }),
        filterMode: filter(sampling.is_linear),
        flags: flag(sampling.is_normalized, NORMALIZED_COORDINATES)
            | flag(!is_scaled, READ_AS_STORED)
            | flag(sampling.is_seamless, CUDA_SEAMLESS_CUBEMAP),
        maxAnisotropy: sampling.anisotropy as c_uint,
        mipmapFilterMode: filter(sampling.blends_levels),
        mipmapLevelBias: 0.0,
        minMipmapLevelClamp: sampling.levels[0],
        maxMipmapLevelClamp: sampling.levels[1],
        borderColor: [0.0; 4],
        reserved: [0; 12],
    };
    output(|texture| api.create_texture(texture, &resource(texels, shape), &description, 0))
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

fn format(shape: &ImageShape) -> CUarray_format {
    use ChannelClass::*;
    match (shape.class, shape.channel_size) {
        (Unsigned | Normalized, 1) => CU_AD_FORMAT_UNSIGNED_INT8,
        (Unsigned | Normalized, 2) => CU_AD_FORMAT_UNSIGNED_INT16,
        (Unsigned | Normalized, _) => CU_AD_FORMAT_UNSIGNED_INT32,
        (Signed | SignedNormalized, 1) => CU_AD_FORMAT_SIGNED_INT8,
        (Signed | SignedNormalized, 2) => CU_AD_FORMAT_SIGNED_INT16,
        (Signed | SignedNormalized, _) => CU_AD_FORMAT_SIGNED_INT32,
        (Float, 2) => CU_AD_FORMAT_HALF,
        (Float, _) => CU_AD_FORMAT_FLOAT,
    }
}

pub fn descriptor(shape: &ArrayShape, is_surface: bool) -> CUDA_ARRAY3D_DESCRIPTOR {
    let [width, height, depth] = shape.image.extent;
    let (height, depth, layered) = match shape.image.kind {
        ImageKind::Line => (0, 0, 0),
        ImageKind::LineArray => (0, depth, ARRAY_LAYERED),
        ImageKind::Plane => (height, 0, 0),
        ImageKind::PlaneArray => (height, depth, ARRAY_LAYERED),
        ImageKind::Volume => (height, depth, 0),
    };
    let role = match shape.role {
        ArrayRole::Plain => layered,
        ArrayRole::Cubemap => CUDA_ARRAY_CUBEMAP,
        ArrayRole::Gather => CUDA_ARRAY_GATHER,
    };
    CUDA_ARRAY3D_DESCRIPTOR {
        Width: width,
        Height: height,
        Depth: depth,
        Format: format(&shape.image),
        NumChannels: shape.image.channels as c_uint,
        Flags: if is_surface { ARRAY_SURFACE | role } else { role },
    }
}

fn array_resource(array: NativeHandle) -> CUDA_RESOURCE_DESC {
    // SAFETY: type 0 is an array, and the driver wants the rest to be 0.
    let mut resource: CUDA_RESOURCE_DESC = unsafe { std::mem::zeroed() };
    resource.res.array.hArray = array as _;
    resource
}

fn resource(texels: Texels, shape: &ImageShape) -> CUDA_RESOURCE_DESC {
    let mut resource = array_resource(0);
    let (place, [width, height, _]) = (&mut resource.res, shape.extent);
    let pixel = (format(shape), shape.channels as c_uint);
    match texels {
        Texels::Array(array) => place.array.hArray = array as _,
        Texels::Mipmap(mipmap) => {
            resource.resType = CU_RESOURCE_TYPE_MIPMAPPED_ARRAY;
            place.mipmap.hMipmappedArray = mipmap as _;
        }
        Texels::Linear { address, .. } if shape.kind == ImageKind::Line => {
            resource.resType = CU_RESOURCE_TYPE_LINEAR;
            (place.linear.format, place.linear.numChannels) = pixel;
            (place.linear.devPtr, place.linear.sizeInBytes) = (address as u64, width * shape.pixel_size());
        }
        Texels::Linear { address, pitch } => {
            resource.resType = CU_RESOURCE_TYPE_PITCH2D;
            (place.pitch2D.format, place.pitch2D.numChannels) = pixel;
            (place.pitch2D.devPtr, place.pitch2D.pitchInBytes) = (address as u64, pitch);
            (place.pitch2D.width, place.pitch2D.height) = (width, height);
        }
    }
    resource
}
