//! Images and samplers.

use pi_abi::*;

use super::flag;
use crate::backend::{Addressing, ImageKind, ImageShape, Sampling, TextureSampling};
use crate::boundary::calls::host_memory;
pub use crate::boundary::calls::{
    copy_image as piEnqueueMemImageCopy, read_image as piEnqueueMemImageRead, release as piSamplerRelease,
    retain as piSamplerRetain, write_image as piEnqueueMemImageWrite,
};
use crate::boundary::{Created, Enqueue, Info, Numbering, Pointee, Pointer, Properties, Raw, slice};
use crate::error::{ErrorKind, Result, bail, ensure};
use crate::handle::Ref;
use crate::runtime::{
    ChannelOrder, ChannelType, CommandKind, Context, Image, ImageDescriptor, ImageFormat, Memory, Pitches,
    Queue, Sampler,
};

const ORDERS: Numbering<pi_image_channel_order, ChannelOrder> = Numbering {
    what: "a channel order",
    unknown: ErrorKind::InvalidImageFormat,
    pairs: &[
        (PI_IMAGE_CHANNEL_ORDER_R, ChannelOrder::R),
        (PI_IMAGE_CHANNEL_ORDER_A, ChannelOrder::A),
        (PI_IMAGE_CHANNEL_ORDER_RG, ChannelOrder::Rg),
        (PI_IMAGE_CHANNEL_ORDER_RA, ChannelOrder::Ra),
        (PI_IMAGE_CHANNEL_ORDER_RGB, ChannelOrder::Rgb),
        (PI_IMAGE_CHANNEL_ORDER_RGBA, ChannelOrder::Rgba),
        (PI_IMAGE_CHANNEL_ORDER_BGRA, ChannelOrder::Bgra),
        (PI_IMAGE_CHANNEL_ORDER_ARGB, ChannelOrder::Argb),
        (PI_IMAGE_CHANNEL_ORDER_ABGR, ChannelOrder::Abgr),
        (PI_IMAGE_CHANNEL_ORDER_INTENSITY, ChannelOrder::Intensity),
        (PI_IMAGE_CHANNEL_ORDER_LUMINANCE, ChannelOrder::Luminance),
        (PI_IMAGE_CHANNEL_ORDER_Rx, ChannelOrder::Rx),
        (PI_IMAGE_CHANNEL_ORDER_RGx, ChannelOrder::Rgx),
        (PI_IMAGE_CHANNEL_ORDER_RGBx, ChannelOrder::Rgbx),
        (PI_IMAGE_CHANNEL_ORDER_sRGBA, ChannelOrder::Srgba),
    ],
};

const CHANNELS: Numbering<pi_image_channel_type, ChannelType> = Numbering {
    what: "a channel type",
    unknown: ErrorKind::InvalidImageFormat,
    pairs: &[
        (PI_IMAGE_CHANNEL_TYPE_SNORM_INT8, ChannelType::Snorm8),
        (PI_IMAGE_CHANNEL_TYPE_SNORM_INT16, ChannelType::Snorm16),
        (PI_IMAGE_CHANNEL_TYPE_UNORM_INT8, ChannelType::Unorm8),
        (PI_IMAGE_CHANNEL_TYPE_UNORM_INT16, ChannelType::Unorm16),
        (PI_IMAGE_CHANNEL_TYPE_UNORM_SHORT_565, ChannelType::Unorm565),
        (PI_IMAGE_CHANNEL_TYPE_UNORM_SHORT_555, ChannelType::Unorm555),
        (PI_IMAGE_CHANNEL_TYPE_UNORM_INT_101010, ChannelType::Unorm101010),
        (PI_IMAGE_CHANNEL_TYPE_SIGNED_INT8, ChannelType::Int8),
        (PI_IMAGE_CHANNEL_TYPE_SIGNED_INT16, ChannelType::Int16),
        (PI_IMAGE_CHANNEL_TYPE_SIGNED_INT32, ChannelType::Int32),
        (PI_IMAGE_CHANNEL_TYPE_UNSIGNED_INT8, ChannelType::Uint8),
        (PI_IMAGE_CHANNEL_TYPE_UNSIGNED_INT16, ChannelType::Uint16),
        (PI_IMAGE_CHANNEL_TYPE_UNSIGNED_INT32, ChannelType::Uint32),
        (PI_IMAGE_CHANNEL_TYPE_HALF_FLOAT, ChannelType::Half),
        (PI_IMAGE_CHANNEL_TYPE_FLOAT, ChannelType::Float),
    ],
};

const KINDS: Numbering<pi_mem_type, ImageKind> = Numbering {
    what: "a kind of image",
    unknown: ErrorKind::InvalidImageDescriptor,
    pairs: &[
        (PI_MEM_TYPE_IMAGE1D, ImageKind::Line),
        (PI_MEM_TYPE_IMAGE1D_ARRAY, ImageKind::LineArray),
        (PI_MEM_TYPE_IMAGE2D, ImageKind::Plane),
        (PI_MEM_TYPE_IMAGE2D_ARRAY, ImageKind::PlaneArray),
        (PI_MEM_TYPE_IMAGE3D, ImageKind::Volume),
    ],
};

const ADDRESSING: Numbering<u64, Addressing> = Numbering {
    what: "an addressing mode",
    unknown: ErrorKind::UnknownEnumeration,
    pairs: &[
        (PI_SAMPLER_ADDRESSING_MODE_NONE as u64, Addressing::None),
        (PI_SAMPLER_ADDRESSING_MODE_CLAMP_TO_EDGE as u64, Addressing::ClampToEdge),
        (PI_SAMPLER_ADDRESSING_MODE_CLAMP as u64, Addressing::Clamp),
        (PI_SAMPLER_ADDRESSING_MODE_REPEAT as u64, Addressing::Repeat),
        (PI_SAMPLER_ADDRESSING_MODE_MIRRORED_REPEAT as u64, Addressing::MirroredRepeat),
    ],
};

const IS_LINEAR: Numbering<u64, bool> = Numbering {
    what: "a filter mode",
    unknown: ErrorKind::UnknownEnumeration,
    pairs: &[(PI_SAMPLER_FILTER_MODE_NEAREST as u64, false), (PI_SAMPLER_FILTER_MODE_LINEAR as u64, true)],
};

pub fn piMemImageCreate(
    context: Ref<Context>,
    flags: pi_mem_flags,
    format: Option<&pi_image_format>,
    shape: Option<&pi_image_desc>,
    host: Pointer,
    image: Created<Memory>,
) -> Result {
    image.give(Image::create(&context, &descriptor(format, shape)?, host_memory(flags, host)?)?)
}

pub fn piextMemImageCreateWithNativeHandle(
    native: usize,
    context: Ref<Context>,
    owned: bool,
    format: Option<&pi_image_format>,
    shape: Option<&pi_image_desc>,
    image: Created<Memory>,
) -> Result {
    image.give(Image::from_native(&context, native, &descriptor(format, shape)?, owned)?)
}

pub(super) fn descriptor(
    format: Option<&pi_image_format>,
    shape: Option<&pi_image_desc>,
) -> Result<ImageDescriptor> {
    let Some(format) = format else { bail!(InvalidImageFormat, "the image has no format") };
    let Some(shape) = shape else { bail!(InvalidImageDescriptor, "the image has no descriptor") };
    let is_plain = shape.num_mip_levels == 0 && shape.num_samples == 0 && shape.buffer.is_null();
    ensure!(is_plain, InvalidImageDescriptor, "an image cannot have levels, samples or a buffer");
    let kind = KINDS.decode(shape.image_type)?;
    Ok(ImageDescriptor {
        format: ImageFormat {
            order: ORDERS.decode(format.image_channel_order)?,
            channel: CHANNELS.decode(format.image_channel_data_type)?,
        },
        kind,
        extent: kind
            .extent([shape.image_width, shape.image_height, shape.image_depth], shape.image_array_size),
        pitches: Pitches { row: shape.image_row_pitch, slice: shape.image_slice_pitch },
    })
}

pub fn piMemImageGetInfo(image: Ref<Memory>, query: pi_image_info, info: Info) -> Result {
    let image = image.as_image()?;
    describe(image.format(), image.shape(), query, info)
}

pub(super) fn describe(format: ImageFormat, shape: &ImageShape, query: pi_image_info, info: Info) -> Result {
    match query {
        PI_IMAGE_INFO_FORMAT => info.value(pi_image_format {
            image_channel_order: ORDERS.encode(format.order)?,
            image_channel_data_type: CHANNELS.encode(format.channel)?,
        }),
        PI_IMAGE_INFO_ELEMENT_SIZE => info.value(shape.pixel_size()),
        PI_IMAGE_INFO_ROW_PITCH => info.value(shape.pitches().row),
        PI_IMAGE_INFO_SLICE_PITCH => info.value(shape.pitches().slice),
        PI_IMAGE_INFO_WIDTH => info.value(shape.dimensions()[0]),
        PI_IMAGE_INFO_HEIGHT => info.value(shape.dimensions()[1]),
        PI_IMAGE_INFO_DEPTH => info.value(shape.dimensions()[2]),
        _ => info.unknown(query),
    }
}

pub fn piEnqueueMemImageFill(
    queue: Ref<Queue>,
    image: Ref<Memory>,
    Pointee(color): Pointee<[u32; 4]>,
    Raw(origin): Raw<*const usize>,
    Raw(extent): Raw<*const usize>,
    enqueue: Enqueue,
) -> Result {
    // SAFETY: the caller gave three lengths for each.
    let [origin, extent] = [origin, extent].map(|lengths| unsafe { slice(lengths.cast::<[usize; 3]>(), 1) });
    let image = image.as_image()?;
    let region = image.region(origin?[0], extent?[0])?;
    enqueue.submit(CommandKind::ImageFill, false, |submission| {
        queue.fill_image(image, region, color, submission)
    })
}

pub fn piSamplerCreate(
    context: Ref<Context>,
    Properties(properties): Properties,
    sampler: Created<Sampler>,
) -> Result {
    sampler.give(Sampler::for_textures(&context, sampling(properties)?))
}

/// Each addressing mode is for the next dimension and those after it.
pub(super) fn sampling(properties: &[[u64; 2]]) -> Result<TextureSampling> {
    let mut sampling = TextureSampling::from(Sampling {
        is_normalized: true,
        is_linear: false,
        addressing: Addressing::Clamp,
    });
    let mut dimensions = 0..2;
    for &[key, value] in properties {
        match key {
            PI_SAMPLER_PROPERTIES_NORMALIZED_COORDS => sampling.is_normalized = value != 0,
            PI_SAMPLER_PROPERTIES_ADDRESSING_MODE => {
                sampling.addressing[dimensions.next().unwrap_or(2)..].fill(ADDRESSING.decode(value)?)
            }
            PI_SAMPLER_PROPERTIES_FILTER_MODE => sampling.is_linear = IS_LINEAR.decode(value)?,
            PI_SAMPLER_PROPERTIES_MIP_FILTER_MODE => sampling.blends_levels = IS_LINEAR.decode(value)?,
            PI_SAMPLER_PROPERTIES_CUBEMAP_FILTER_MODE => {
                sampling.is_seamless = value == u64::from(PI_SAMPLER_CUBEMAP_FILTER_MODE_SEAMLESS)
            }
            _ => bail!(UnknownEnumeration, "{key:#x} is not a property of a sampler"),
        }
    }
    Ok(sampling)
}

pub fn piSamplerGetInfo(sampler: Ref<Sampler>, query: pi_sampler_info, info: Info) -> Result {
    let sampling = sampler.sampling();
    match query {
        PI_SAMPLER_INFO_REFERENCE_COUNT => info.value(sampler.references()),
        PI_SAMPLER_INFO_CONTEXT => info.handle(&**sampler.context()),
        PI_SAMPLER_INFO_NORMALIZED_COORDS => flag(info, sampling.is_normalized),
        PI_SAMPLER_INFO_ADDRESSING_MODE => info.value(ADDRESSING.encode(sampling.addressing)? as u32),
        PI_SAMPLER_INFO_FILTER_MODE => info.value(IS_LINEAR.encode(sampling.is_linear)? as u32),
        PI_SAMPLER_INFO_MIP_FILTER_MODE | PI_SAMPLER_INFO_LOD_MIN | PI_SAMPLER_INFO_LOD_MAX => {
            info.unanswered(query)
        }
        _ => info.unknown(query),
    }
}
