//! Bindless images.

#![allow(clippy::too_many_arguments, reason = "the ABI sets the signatures")]

use ur_abi::*;

use super::chain;
use super::image::{self, ADDRESSING, IS_LINEAR};
use crate::backend::{ArrayRole, NativeHandle, TextureSampling};
pub use crate::boundary::calls::{
    destroy_sampled as urBindlessImagesSampledImageHandleDestroyExp,
    destroy_unsampled as urBindlessImagesUnsampledImageHandleDestroyExp,
    free_array as urBindlessImagesImageFreeExp, free_array as urBindlessImagesMipmapFreeExp,
};
use crate::boundary::{Enqueue, Extract, Ignored, Out, Triple, Unsized, extract};
use crate::error::{Result, ensure};
use crate::handle::Ref;
use crate::runtime::*;

/// The two sides of a copy, and its extent.
pub struct PixelCopy([Pixels; 2], [usize; 3]);

extract! {
    impl[] BindlessDescriptor, |format: *const ur_image_format_t, shape: *const ur_image_desc_t| {
        // SAFETY: the contract of `extract`.
        let (format, shape): (_, &ur_image_desc_t) = unsafe { (Extract::extract((format, ())).0?, Extract::extract((shape, ())).0?) };
        let (role, r#type) = match shape.r#type {
            UR_MEM_TYPE_IMAGE_CUBEMAP_EXP => (ArrayRole::Cubemap, UR_MEM_TYPE_IMAGE2D_ARRAY),
            UR_MEM_TYPE_IMAGE_GATHER_EXP => (ArrayRole::Gather, UR_MEM_TYPE_IMAGE2D),
            other => (ArrayRole::Plain, other),
        };
        let image = image::descriptor(format, &ur_image_desc_t { r#type, numMipLevel: 0, ..*shape })?;
        Ok(BindlessDescriptor { image, role, levels: shape.numMipLevel })
    }
    impl[] BindlessDescriptor, |shape: *const ur_image_desc_t, format: *const ur_image_format_t| {
        // SAFETY: the contract of `extract`.
        unsafe { Self::extract((format, (shape, ()))) }.0
    }
    impl[] PixelCopy, |from: *const c_void, to: *mut c_void, from_shape: *const ur_image_desc_t,
        to_shape: *const ur_image_desc_t, from_format: *const ur_image_format_t, to_format: *const ur_image_format_t,
        region: *mut ur_exp_image_copy_region_t, direction: ur_exp_image_copy_flags_t| {
        // SAFETY: the contract of `extract`.
        let region: &ur_exp_image_copy_region_t = unsafe { Extract::extract((region, ())) }.0?;
        let side = |memory: *const c_void, format, shape, origin: ur_rect_offset_t, on_host| {
            // SAFETY: the contract of `extract`.
            let BindlessDescriptor { image, .. } = unsafe { Extract::extract((format, (shape, ()))) }.0?;
            let is_on_host = direction & (on_host | UR_EXP_IMAGE_COPY_FLAG_HOST_TO_HOST) != 0;
            Result::Ok(Pixels { memory: memory as usize, is_on_host, image, origin: origin.lengths() })
        };
        let from = side(from, from_format, from_shape, region.srcOffset, UR_EXP_IMAGE_COPY_FLAG_HOST_TO_DEVICE)?;
        let to = side(to, to_format, to_shape, region.dstOffset, UR_EXP_IMAGE_COPY_FLAG_DEVICE_TO_HOST)?;
        Ok(PixelCopy([from, to], region.copyExtent.lengths()))
    }
}

pub(super) fn copy(queue: Ref<Queue>, PixelCopy([from, to], extent): PixelCopy, enqueue: Enqueue) -> Result {
    enqueue
        .submit(CommandKind::ImageCopy, false, |submission| queue.copy_pixels(from, to, extent, submission))
}

pub fn urUSMPitchedAllocExp(
    context: Ref<Context>,
    device: Ref<Device>,
    _description: Ignored,
    _pool: Ignored,
    width: usize,
    height: usize,
    _element_size: Ignored,
    address: Out<*mut c_void>,
    pitch: Out<usize>,
) -> Result {
    address.set_address(context.allocate_rows(&device, width, height).map(|(start, row)| {
        pitch.set(row);
        start
    }))
}

pub fn urBindlessImagesImageAllocateExp(
    context: Ref<Context>,
    device: Ref<Device>,
    descriptor: BindlessDescriptor,
    array: Out<NativeHandle>,
) -> Result {
    context.allocate_array(&device, &descriptor).map(|handle| array.set(handle))
}

pub fn urBindlessImagesMipmapGetLevelExp(
    context: Ref<Context>,
    device: Ref<Device>,
    mipmap: NativeHandle,
    level: u32,
    array: Out<NativeHandle>,
) -> Result {
    context.find_level(&device, mipmap, level).map(|handle| array.set(handle))
}

pub fn urBindlessImagesImageGetInfoExp(
    _: Ref<Context>,
    array: NativeHandle,
    query: ur_image_info_t,
    Unsized(info): Unsized,
) -> Result {
    let (format, shape) = find_array(array)?;
    match query {
        UR_IMAGE_INFO_NUM_MIP_LEVELS => info.value(shape.levels),
        _ => image::describe(format, &shape.image, query, info),
    }
}

pub fn urBindlessImagesUnsampledImageCreateExp(
    context: Ref<Context>,
    device: Ref<Device>,
    array: NativeHandle,
    _: BindlessDescriptor,
    view: Out<NativeHandle>,
) -> Result {
    context.view_unsampled(&device, array).map(|handle| view.set(handle as usize))
}

pub fn urBindlessImagesSampledImageCreateExp(
    context: Ref<Context>,
    device: Ref<Device>,
    texels: NativeHandle,
    descriptor: BindlessDescriptor,
    mode: &ur_sampler_desc_t,
    view: Out<NativeHandle>,
) -> Result {
    let mut sampling = TextureSampling::from(image::sampling(mode)?);
    // SAFETY: the caller gave a chain.
    let (mip, axes, cube) = unsafe {
        (
            chain::<ur_exp_sampler_mip_properties_t>(
                mode.pNext,
                UR_STRUCTURE_TYPE_EXP_SAMPLER_MIP_PROPERTIES,
            ),
            chain::<ur_exp_sampler_addr_modes_t>(mode.pNext, UR_STRUCTURE_TYPE_EXP_SAMPLER_ADDR_MODES),
            chain::<ur_exp_sampler_cubemap_properties_t>(
                mode.pNext,
                UR_STRUCTURE_TYPE_EXP_SAMPLER_CUBEMAP_PROPERTIES,
            ),
        )
    };
    if let Some(mip) = mip {
        sampling.levels = [mip.minMipmapLevelClamp, mip.maxMipmapLevelClamp];
        (sampling.anisotropy, sampling.blends_levels) =
            (mip.maxAnisotropy, IS_LINEAR.decode(mip.mipFilterMode)?);
    }
    for (addressing, &given) in
        sampling.addressing.iter_mut().zip(axes.iter().flat_map(|axes| &axes.addrModes))
    {
        *addressing = ADDRESSING.decode(given)?;
    }
    sampling.is_seamless =
        cube.is_some_and(|cube| cube.cubemapFilterMode == UR_EXP_SAMPLER_CUBEMAP_FILTER_MODE_SEAMLESS);
    context.view_sampled(&device, texels, &descriptor, &sampling).map(|handle| view.set(handle as usize))
}

/// Memory is of use only if it can be sampled.
pub use urBindlessImagesGetImageSampledHandleSupportExp as urBindlessImagesGetImageMemoryHandleTypeSupportExp;

pub fn urBindlessImagesGetImageSampledHandleSupportExp(
    context: Ref<Context>,
    device: Ref<Device>,
    descriptor: Result<BindlessDescriptor>,
    memory: ur_exp_image_mem_type_t,
    is_supported: Out<ur_bool_t>,
) -> Result {
    let is_usm = is_usm(memory)?;
    let takes = |descriptor| {
        if is_usm {
            device.takes_linear_image(&descriptor)
        } else {
            context.takes_array(&device, &descriptor, false)
        }
    };
    is_supported.set(descriptor.is_ok_and(takes).into());
    Ok(())
}

pub fn urBindlessImagesGetImageUnsampledHandleSupportExp(
    context: Ref<Context>,
    device: Ref<Device>,
    descriptor: Result<BindlessDescriptor>,
    memory: ur_exp_image_mem_type_t,
    is_supported: Out<ur_bool_t>,
) -> Result {
    let takes = |descriptor| context.takes_array(&device, &descriptor, true);
    is_supported.set((!is_usm(memory)? && descriptor.is_ok_and(takes)).into());
    Ok(())
}

fn is_usm(memory: ur_exp_image_mem_type_t) -> Result<bool> {
    ensure!(
        memory <= UR_EXP_IMAGE_MEM_TYPE_OPAQUE_HANDLE,
        UnknownEnumeration,
        "{memory} is not a kind of memory"
    );
    Ok(memory == UR_EXP_IMAGE_MEM_TYPE_USM_POINTER)
}
