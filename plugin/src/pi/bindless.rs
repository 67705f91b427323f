//! Bindless images, and external memory and semaphores.

#![allow(clippy::too_many_arguments, reason = "the ABI sets the signatures")]

use pi_abi::*;

use super::image;
use crate::backend::{ArrayRole, TextureSampling};
use crate::boundary::calls::{self, Native};
pub use crate::boundary::calls::{
    destroy_sampled as piextMemSampledImageHandleDestroy,
    destroy_unsampled as piextMemUnsampledImageHandleDestroy, free_array as piextMemImageFree,
    free_array as piextMemMipmapFree,
};
use crate::boundary::{
    Created, Enqueue, Extract, Ignored, Out, Pointer, Properties, Raw, Released, Unsized, extract,
};
use crate::error::{Result, ensure};
use crate::handle::{self, Object, Ref};
use crate::runtime::*;

/// An object of ours that PI passes as a number.
pub struct Numbered<T>(Ref<T>);

extract! {
    impl[T: Object] Numbered<T>, |number: u64| {
        // SAFETY: the contract of `extract`.
        unsafe { Ref::from_raw(number as _) }.map(Numbered)
    }
    impl[] BindlessDescriptor, |format: *mut pi_image_format, shape: *mut pi_image_desc| {
        // SAFETY: the contract of `extract`.
        unsafe { Self::extract((format.cast_const(), (shape.cast_const(), ()))) }.0
    }
    impl[] BindlessDescriptor, |format: *const pi_image_format, shape: *const pi_image_desc| {
        // SAFETY: the contract of `extract`.
        let (format, shape): (_, &pi_image_desc) = unsafe { (format.as_ref(), Extract::extract((shape, ())).0?) };
        let (role, image_type) = match shape.image_type {
            PI_MEM_TYPE_IMAGE_CUBEMAP => (ArrayRole::Cubemap, PI_MEM_TYPE_IMAGE2D_ARRAY),
            other => (ArrayRole::Plain, other),
        };
        let plain = pi_image_desc { image_type, num_mip_levels: 0, buffer: std::ptr::null_mut(), ..*shape };
        Ok(BindlessDescriptor { image: image::descriptor(format, Some(&plain))?, role, levels: shape.num_mip_levels })
    }
}

pub fn piextUSMPitchedAlloc(
    address: Out<*mut c_void>,
    pitch: Out<usize>,
    context: Ref<Context>,
    device: Ref<Device>,
    _properties: Ignored,
    width: usize,
    height: usize,
    _element_size: Ignored,
) -> Result {
    address.set_address(context.allocate_rows(&device, width, height).map(|(start, row)| {
        pitch.set(row);
        start
    }))
}

pub fn piextBindlessImageSamplerCreate(
    context: Ref<Context>,
    Properties(properties): Properties,
    Raw(lowest): Raw<f32>,
    Raw(highest): Raw<f32>,
    Raw(anisotropy): Raw<f32>,
    sampler: Created<Sampler>,
) -> Result {
    let sampling = TextureSampling { levels: [lowest, highest], anisotropy, ..image::sampling(properties)? };
    sampler.give(Sampler::for_textures(&context, sampling))
}

pub fn piextMemImageAllocate(
    context: Ref<Context>,
    device: Ref<Device>,
    descriptor: BindlessDescriptor,
    array: Out<pi_image_mem_handle>,
) -> Result {
    array.set_address(context.allocate_array(&device, &descriptor))
}

pub fn piextMemMipmapGetLevel(
    context: Ref<Context>,
    device: Ref<Device>,
    Native(mipmap): Native,
    level: u32,
    array: Out<pi_image_mem_handle>,
) -> Result {
    array.set_address(context.find_level(&device, mipmap, level))
}

pub fn piextMemImageGetInfo(Native(array): Native, query: pi_image_info, Unsized(info): Unsized) -> Result {
    let (format, shape) = find_array(array)?;
    image::describe(format, &shape.image, query, info)
}

/// No memory object stands for a bindless image.
pub fn piextMemUnsampledImageCreate(
    context: Ref<Context>,
    device: Ref<Device>,
    Native(array): Native,
    _: BindlessDescriptor,
    memory: Option<Out<pi_mem>>,
    view: Out<pi_image_handle>,
) -> Result {
    memory.inspect(|memory| memory.set(std::ptr::null_mut()));
    context.view_unsampled(&device, array).map(|handle| view.set(handle))
}

pub fn piextMemSampledImageCreate(
    context: Ref<Context>,
    device: Ref<Device>,
    Native(texels): Native,
    descriptor: BindlessDescriptor,
    sampler: Ref<Sampler>,
    memory: Option<Out<pi_mem>>,
    view: Out<pi_image_handle>,
) -> Result {
    memory.inspect(|memory| memory.set(std::ptr::null_mut()));
    context.view_sampled(&device, texels, &descriptor, sampler.texture()).map(|handle| view.set(handle))
}

pub fn piextMemImageCopy(
    queue: Ref<Queue>,
    Pointer(to): Pointer,
    Pointer(from): Pointer,
    BindlessDescriptor { image, .. }: BindlessDescriptor,
    direction: pi_image_copy_flags,
    from_origin: [usize; 3],
    to_origin: [usize; 3],
    extent: [usize; 3],
    [host_width, host_height, _]: [usize; 3],
    enqueue: Enqueue,
) -> Result {
    ensure!(
        direction <= PI_IMAGE_COPY_DEVICE_TO_DEVICE,
        UnknownEnumeration,
        "{direction} is not a direction"
    );
    let on_host = ImageDescriptor {
        extent: [host_width, host_height, image.extent[2]],
        pitches: Pitches::default(),
        ..image
    };
    let side = |memory, origin, is_on_host| Pixels {
        memory,
        is_on_host,
        image: if is_on_host { on_host } else { image },
        origin,
    };
    let from = side(from, from_origin, direction == PI_IMAGE_COPY_HOST_TO_DEVICE);
    let to = side(to, to_origin, direction == PI_IMAGE_COPY_DEVICE_TO_HOST);
    enqueue
        .submit(CommandKind::ImageCopy, false, |submission| queue.copy_pixels(from, to, extent, submission))
}

pub fn piextMemImportOpaqueFD(
    context: Ref<Context>,
    device: Ref<Device>,
    size: usize,
    file: c_int,
    memory: Out<pi_interop_mem_handle>,
) -> Result {
    ExternalMemory::import(&context, &device, file, size)
        .map(|import| memory.set(handle::into_raw(import) as u64))
}

pub fn piextMemMapExternalArray(
    _: Ref<Context>,
    _: Ref<Device>,
    descriptor: BindlessDescriptor,
    Numbered(memory): Numbered<ExternalMemory>,
    array: Out<pi_image_mem_handle>,
) -> Result {
    array.set_address(memory.map_array(&descriptor))
}

pub fn piextImportExternalSemaphoreOpaqueFD(
    context: Ref<Context>,
    device: Ref<Device>,
    file: c_int,
    semaphore: Out<pi_interop_semaphore_handle>,
) -> Result {
    Semaphore::import(&context, &device, file, false)
        .map(|import| semaphore.set(handle::into_raw(import) as u64))
}

pub fn piextWaitExternalSemaphore(
    queue: Ref<Queue>,
    Numbered(semaphore): Numbered<Semaphore>,
    enqueue: Enqueue,
) -> Result {
    calls::use_semaphore(queue, semaphore, false, 0, enqueue)
}

pub fn piextSignalExternalSemaphore(
    queue: Ref<Queue>,
    Numbered(semaphore): Numbered<Semaphore>,
    enqueue: Enqueue,
) -> Result {
    calls::use_semaphore(queue, semaphore, true, 0, enqueue)
}

pub fn piextMemReleaseInterop(
    _context: Ignored,
    _device: Ignored,
    memory: Result<Numbered<ExternalMemory>>,
) -> Result {
    release(memory)
}

pub fn piextDestroyExternalSemaphore(
    _context: Ignored,
    _device: Ignored,
    semaphore: Result<Numbered<Semaphore>>,
) -> Result {
    release(semaphore)
}

fn release<T: Object>(object: Result<Numbered<T>>) -> Result {
    // SAFETY: the caller gives up its reference.
    calls::release(object.map(|Numbered(object)| Released(unsafe { object.into_owned() })))
}
