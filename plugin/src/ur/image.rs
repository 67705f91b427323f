//! Images and samplers.

use ur_abi::*;

use crate::backend::{Addressing, ImageKind, ImageShape, Sampling};
use crate::boundary::calls::host_memory;
pub use crate::boundary::calls::{
    copy_image as urEnqueueMemImageCopy, read_image as urEnqueueMemImageRead, release as urSamplerRelease,
    retain as urSamplerRetain, write_image as urEnqueueMemImageWrite,
};
use crate::boundary::{Created, Info, Numbering, Pointer};
use crate::error::{ErrorKind, Result, ensure};
use crate::handle::Ref;
use crate::runtime::{
    ChannelOrder, ChannelType, Context, Image, ImageDescriptor, ImageFormat, Memory, Pitches, Sampler,
};

const ORDERS: Numbering<ur_image_channel_order_t, ChannelOrder> = Numbering {
    what: "a channel order",
    unknown: ErrorKind::InvalidImageFormat,
    pairs: &[
        (UR_IMAGE_CHANNEL_ORDER_R, ChannelOrder::R),
        (UR_IMAGE_CHANNEL_ORDER_A, ChannelOrder::A),
        (UR_IMAGE_CHANNEL_ORDER_RG, ChannelOrder::Rg),
        (UR_IMAGE_CHANNEL_ORDER_RA, ChannelOrder::Ra),
        (UR_IMAGE_CHANNEL_ORDER_RGB, ChannelOrder::Rgb),
        (UR_IMAGE_CHANNEL_ORDER_RGBA, ChannelOrder::Rgba),
        (UR_IMAGE_CHANNEL_ORDER_BGRA, ChannelOrder::Bgra),
        (UR_IMAGE_CHANNEL_ORDER_ARGB, ChannelOrder::Argb),
        (UR_IMAGE_CHANNEL_ORDER_ABGR, ChannelOrder::Abgr),
        (UR_IMAGE_CHANNEL_ORDER_INTENSITY, ChannelOrder::Intensity),
        (UR_IMAGE_CHANNEL_ORDER_LUMINANCE, ChannelOrder::Luminance),
        (UR_IMAGE_CHANNEL_ORDER_RX, ChannelOrder::Rx),
        (UR_IMAGE_CHANNEL_ORDER_RGX, ChannelOrder::Rgx),
        (UR_IMAGE_CHANNEL_ORDER_RGBX, ChannelOrder::Rgbx),
        (UR_IMAGE_CHANNEL_ORDER_SRGBA, ChannelOrder::Srgba),
    ],
};

const CHANNELS: Numbering<ur_image_channel_type_t, ChannelType> = Numbering {
    what: "a channel type",
    unknown: ErrorKind::InvalidImageFormat,
    pairs: &[
        (UR_IMAGE_CHANNEL_TYPE_SNORM_INT8, ChannelType::Snorm8),
        (UR_IMAGE_CHANNEL_TYPE_SNORM_INT16, ChannelType::Snorm16),
        (UR_IMAGE_CHANNEL_TYPE_UNORM_INT8, ChannelType::Unorm8),
        (UR_IMAGE_CHANNEL_TYPE_UNORM_INT16, ChannelType::Unorm16),
        (UR_IMAGE_CHANNEL_TYPE_UNORM_SHORT_565, ChannelType::Unorm565),
        (UR_IMAGE_CHANNEL_TYPE_UNORM_SHORT_555, ChannelType::Unorm555),
        (UR_IMAGE_CHANNEL_TYPE_INT_101010, ChannelType::Unorm101010),
        (UR_IMAGE_CHANNEL_TYPE_SIGNED_INT8, ChannelType::Int8),
        (UR_IMAGE_CHANNEL_TYPE_SIGNED_INT16, ChannelType::Int16),
        (UR_IMAGE_CHANNEL_TYPE_SIGNED_INT32, ChannelType::Int32),
        (UR_IMAGE_CHANNEL_TYPE_UNSIGNED_INT8, ChannelType::Uint8),
        (UR_IMAGE_CHANNEL_TYPE_UNSIGNED_INT16, ChannelType::Uint16),
        (UR_IMAGE_CHANNEL_TYPE_UNSIGNED_INT32, ChannelType::Uint32),
        (UR_IMAGE_CHANNEL_TYPE_HALF_FLOAT, ChannelType::Half),
        (UR_IMAGE_CHANNEL_TYPE_FLOAT, ChannelType::Float),
    ],
};

const KINDS: Numbering<ur_mem_type_t, ImageKind> = Numbering {
    what: "a kind of image",
    unknown: ErrorKind::InvalidImageDescriptor,
    pairs: &[
        (UR_MEM_TYPE_IMAGE1D, ImageKind::Line),
        (UR_MEM_TYPE_IMAGE1D_ARRAY, ImageKind::LineArray),
        (UR_MEM_TYPE_IMAGE2D, ImageKind::Plane),
        (UR_MEM_TYPE_IMAGE2D_ARRAY, ImageKind::PlaneArray),
        (UR_MEM_TYPE_IMAGE3D, ImageKind::Volume),
    ],
};

pub(super) const ADDRESSING: Numbering<ur_sampler_addressing_mode_t, Addressing> = Numbering {
    what: "an addressing mode",
    unknown: ErrorKind::UnknownEnumeration,
    pairs: &[
        (UR_SAMPLER_ADDRESSING_MODE_NONE, Addressing::None),
        (UR_SAMPLER_ADDRESSING_MODE_CLAMP_TO_EDGE, Addressing::ClampToEdge),
        (UR_SAMPLER_ADDRESSING_MODE_CLAMP, Addressing::Clamp),
        (UR_SAMPLER_ADDRESSING_MODE_REPEAT, Addressing::Repeat),
        (UR_SAMPLER_ADDRESSING_MODE_MIRRORED_REPEAT, Addressing::MirroredRepeat),
    ],
};

pub(super) const IS_LINEAR: Numbering<ur_sampler_filter_mode_t, bool> = Numbering {
    what: "a filter mode",
    unknown: ErrorKind::UnknownEnumeration,
    pairs: &[(UR_SAMPLER_FILTER_MODE_NEAREST, false), (UR_SAMPLER_FILTER_MODE_LINEAR, true)],
};

pub fn urMemImageCreate(
    context: Ref<Context>,
    flags: u64,
    format: &ur_image_format_t,
    shape: &ur_image_desc_t,
    host: Pointer,
    image: Created<Memory>,
) -> Result {
    image.give(Image::create(&context, &descriptor(format, shape)?, host_memory(flags, host)?)?)
}

pub fn urMemImageCreateWithNativeHandle(
    native: usize,
    context: Ref<Context>,
    format: &ur_image_format_t,
    shape: &ur_image_desc_t,
    owned: bool,
    image: Created<Memory>,
) -> Result {
    image.give(Image::from_native(&context, native, &descriptor(format, shape)?, owned)?)
}

pub(super) fn descriptor(format: &ur_image_format_t, shape: &ur_image_desc_t) -> Result<ImageDescriptor> {
    let is_plain = shape.numMipLevel == 0 && shape.numSamples == 0;
    ensure!(is_plain, InvalidImageDescriptor, "an image cannot have levels or samples");
    let kind = KINDS.decode(shape.r#type)?;
    Ok(ImageDescriptor {
        format: ImageFormat {
            order: ORDERS.decode(format.channelOrder)?,
            channel: CHANNELS.decode(format.channelType)?,
        },
        kind,
        extent: kind.extent([shape.width, shape.height, shape.depth], shape.arraySize),
        pitches: Pitches { row: shape.rowPitch, slice: shape.slicePitch },
    })
}

pub fn urMemImageGetInfo(image: Ref<Memory>, query: ur_image_info_t, info: Info) -> Result {
    let image = image.as_image()?;
    describe(image.format(), image.shape(), query, info)
}

pub(super) fn describe(
    format: ImageFormat,
    shape: &ImageShape,
    query: ur_image_info_t,
    info: Info,
) -> Result {
    let has_layers = matches!(shape.kind, ImageKind::LineArray | ImageKind::PlaneArray);
    match query {
        UR_IMAGE_INFO_FORMAT => info.value(ur_image_format_t {
            channelOrder: ORDERS.encode(format.order)?,
            channelType: CHANNELS.encode(format.channel)?,
        }),
        UR_IMAGE_INFO_ELEMENT_SIZE => info.value(shape.pixel_size()),
        UR_IMAGE_INFO_ROW_PITCH => info.value(shape.pitches().row),
        UR_IMAGE_INFO_SLICE_PITCH => info.value(shape.pitches().slice),
        UR_IMAGE_INFO_WIDTH => info.value(shape.dimensions()[0]),
        UR_IMAGE_INFO_HEIGHT => info.value(shape.dimensions()[1]),
        UR_IMAGE_INFO_DEPTH => info.value(shape.dimensions()[2]),
        UR_IMAGE_INFO_ARRAY_SIZE => info.value(if has_layers { shape.extent[2] } else { 0 }),
        UR_IMAGE_INFO_NUM_MIP_LEVELS | UR_IMAGE_INFO_NUM_SAMPLES => info.value(0_u32),
        _ => info.unknown(query),
    }
}

pub fn urSamplerCreate(context: Ref<Context>, mode: &ur_sampler_desc_t, sampler: Created<Sampler>) -> Result {
    sampler.give(Sampler::new(&context, sampling(mode)?))
}

pub(super) fn sampling(mode: &ur_sampler_desc_t) -> Result<Sampling> {
    Ok(Sampling {
        is_normalized: mode.normalizedCoords,
        is_linear: IS_LINEAR.decode(mode.filterMode)?,
        addressing: ADDRESSING.decode(mode.addressingMode)?,
    })
}

pub fn urSamplerGetInfo(sampler: Ref<Sampler>, query: ur_sampler_info_t, info: Info) -> Result {
    let sampling = sampler.sampling();
    match query {
        UR_SAMPLER_INFO_REFERENCE_COUNT => info.value(sampler.references()),
        UR_SAMPLER_INFO_CONTEXT => info.handle(&**sampler.context()),
        UR_SAMPLER_INFO_NORMALIZED_COORDS => info.value(sampling.is_normalized),
        UR_SAMPLER_INFO_ADDRESSING_MODE => info.value(ADDRESSING.encode(sampling.addressing)?),
        UR_SAMPLER_INFO_FILTER_MODE => info.value(IS_LINEAR.encode(sampling.is_linear)?),
        _ => info.unknown(query),
    }
}
