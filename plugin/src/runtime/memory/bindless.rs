//! Bindless images. Native kernels take the driver's own textures and surfaces, and a program names the
//! memory of one by the driver's array or by a pointer.

use std::collections::HashMap;
use std::sync::Arc;

use parking_lot::Mutex;

use super::holdings::Held;
use super::{ImageDescriptor, ImageFormat, Rental};
use crate::backend::*;
use crate::error::{Result, ensure, error};
use crate::runtime::context::with_room;
use crate::runtime::session::Session;
use crate::runtime::{Context, Device, Endpoint, Event, Pitches, Queue, Submission, Target, instance};

#[derive(Clone, Copy, Debug)]
pub struct BindlessDescriptor {
    pub image: ImageDescriptor,
    pub role: ArrayRole,
    /// 0 counts as 1.
    pub levels: u32,
}

/// The arrays that were made here, by their native handles.
#[derive(Default)]
pub struct Arrays(Mutex<HashMap<NativeHandle, Array>>);

struct Array {
    format: ImageFormat,
    shape: ArrayShape,
    /// Those of a mipmap that the program has asked for. They end with it.
    levels: Vec<NativeHandle>,
    _rentals: Vec<Arc<Rental>>,
}

/// One side of a copy, with its origin in pixels.
#[derive(Clone, Copy)]
pub struct Pixels {
    /// An array or a pointer.
    pub memory: NativeHandle,
    pub is_on_host: bool,
    /// Of a pointer, only the pitch, width and height matter.
    pub image: ImageDescriptor,
    pub origin: [usize; 3],
}

impl BindlessDescriptor {
    pub(super) fn shape(&self, device: &Device) -> Result<ArrayShape> {
        let (limits, image, levels) = (limits(device)?, self.image.storage()?, self.levels.max(1));
        ensure!(
            !self.image.format.is_packed(),
            InvalidImageFormat,
            "a bindless image cannot pack its channels"
        );
        ensure!(
            !image.extent.contains(&0),
            InvalidImageSize,
            "the image of {:?} pixels is empty",
            image.extent
        );
        let is_offered = limits.has_all_arrays || self.role == ArrayRole::Plain && levels == 1;
        ensure!(is_offered, Unsupported, "{} has no mipmaps, cubemaps or gathers", device.description().name);
        Ok(ArrayShape { image, role: self.role, levels })
    }
}

fn limits(device: &Device) -> Result<BindlessLimits> {
    let missing =
        || error!(Unsupported, "this device of {} has no bindless images", device.platform().name());
    device.features().bindless.ok_or_else(missing)
}

/// The format and the shape of an array, in whichever context it is.
pub fn find_array(array: NativeHandle) -> Result<(ImageFormat, ArrayShape)> {
    instance::contexts().iter().find_map(|context| context.arrays.find(array)).ok_or_else(|| no_array(array))
}

fn no_array(array: NativeHandle) -> crate::error::Error {
    error!(InvalidValue, "{array:#x} is not the live memory of an image")
}

impl Arrays {
    pub(super) fn add(
        &self,
        array: NativeHandle,
        format: ImageFormat,
        shape: ArrayShape,
        rentals: Vec<Arc<Rental>>,
    ) {
        self.0.lock().insert(array, Array { format, shape, levels: Vec::new(), _rentals: rentals });
    }

    fn find(&self, array: NativeHandle) -> Option<(ImageFormat, ArrayShape)> {
        self.0.lock().get(&array).map(|known| (known.format, known.shape))
    }
}

impl Device {
    /// Whether such an image can lie in linear memory, where it can only be sampled.
    pub fn takes_linear_image(&self, descriptor: &BindlessDescriptor) -> bool {
        let (Ok(limits), Ok(shape)) = (limits(self), descriptor.shape(self)) else { return false };
        let ([width, height, _], pitch) = (shape.image.extent, descriptor.image.pitches.row);
        let fits = match shape.image.kind {
            ImageKind::Line => width <= limits.line,
            ImageKind::Plane => {
                width <= limits.plane[0] && height <= limits.plane[1] && pitch <= limits.max_pitch
            }
            _ => false,
        };
        fits && shape.role == ArrayRole::Plain && shape.levels == 1
    }
}

impl Context {
    /// Device memory whose rows suit a texture, and their pitch.
    pub fn allocate_rows(&self, device: &Device, width: usize, height: usize) -> Result<(Address, usize)> {
        let pitch = width.checked_next_multiple_of(ALLOCATION_ALIGNMENT).unwrap_or(usize::MAX);
        Ok((self.allocate_usm(MemoryKind::Device, Some(device), pitch.saturating_mul(height), 0)?, pitch))
    }

    pub fn allocate_array(&self, device: &Device, descriptor: &BindlessDescriptor) -> Result<NativeHandle> {
        let (shape, session) = (descriptor.shape(device)?, self.session_of(device)?);
        let array = with_room(|| session.driver().create_array(&shape))?;
        let resource =
            if shape.levels > 1 { OptionalResource::Mipmap(array) } else { OptionalResource::Array(array) };
        let rental = self.allocator.guard(session.own(Resource::Optional(resource)));
        self.arrays.add(array, descriptor.image.format, shape, vec![rental.into()]);
        Ok(array)
    }

    pub fn free_array(&self, array: NativeHandle) -> Result {
        let mut arrays = self.arrays.0.lock();
        let freed = arrays.remove(&array).ok_or_else(|| no_array(array))?;
        freed.levels.iter().for_each(|level| drop(arrays.remove(level)));
        drop(arrays);
        Ok(())
    }

    /// Whether the device has such an array, and kernels can use it that way. Only the driver knows.
    pub fn takes_array(&self, device: &Device, descriptor: &BindlessDescriptor, as_surface: bool) -> bool {
        let Ok(array) = self.allocate_array(device, descriptor) else { return false };
        let view = || self.destroy_view(device, self.view_unsampled(device, array)?, false);
        let is_usable = !as_surface || view().is_ok();
        self.free_array(array).is_ok() && is_usable
    }

    pub fn find_level(&self, device: &Device, mipmap: NativeHandle, level: u32) -> Result<NativeHandle> {
        let (format, ArrayShape { mut image, role, levels }) =
            self.arrays.find(mipmap).ok_or_else(|| no_array(mipmap))?;
        ensure!(level < levels, InvalidValue, "the image has {levels} levels, so none is number {level}");
        if levels == 1 {
            return Ok(mipmap);
        }
        let array = self.session_of(device)?.driver().find_level(mipmap, level)?;
        image.extent =
            image.kind.extent(image.extent.map(|length| (length >> level).max(1)), image.extent[2]);
        self.arrays.add(array, format, ArrayShape { image, role, levels: 1 }, Vec::new());
        let mut arrays = self.arrays.0.lock();
        let parent = arrays.get_mut(&mipmap).filter(|parent| !parent.levels.contains(&array));
        parent.into_iter().for_each(|parent| parent.levels.push(array));
        Ok(array)
    }

    /// The surface of an array, which may be native code's.
    pub fn view_unsampled(&self, device: &Device, array: NativeHandle) -> Result<u64> {
        let (index, session) =
            (self.index_of(device)?, limits(device).and_then(|_| self.session_of(device))?);
        ensure!(
            self.classify(index, array, 1)?.is_none(),
            Unsupported,
            "an image in USM can only be sampled"
        );
        let is_mipmap = self.arrays.find(array).is_some_and(|(_, shape)| shape.levels > 1);
        ensure!(!is_mipmap, InvalidValue, "a mipmap can only be sampled; use one of its levels");
        let view = session.driver().view_image(array)?;
        let rental = self.allocator.guard(session.own(Resource::Image(ImageHandle { storage: 0, ..view })));
        self.holdings.keep(Held::UnsampledImage { device: index }, view.argument as usize, rental);
        Ok(view.argument)
    }

    /// A texture over an array or USM.
    pub fn view_sampled(
        &self,
        device: &Device,
        memory: NativeHandle,
        descriptor: &BindlessDescriptor,
        sampling: &TextureSampling,
    ) -> Result<u64> {
        let (index, described) = (self.index_of(device)?, descriptor.shape(device)?);
        let shape = self.arrays.find(memory).map_or(described, |(_, shape)| shape);
        let texels = if self.classify(index, memory, 1)?.is_some() {
            ensure!(
                device.takes_linear_image(descriptor),
                InvalidImageDescriptor,
                "this image cannot lie in USM"
            );
            let (rows, span) =
                Pitches { slice: 0, ..descriptor.image.pitches }.lay_out(shape.image.byte_extent())?;
            self.classify(index, memory, span)?;
            Texels::Linear { address: memory, pitch: rows.row_pitch }
        } else if shape.levels > 1 {
            Texels::Mipmap(memory)
        } else {
            Texels::Array(memory)
        };
        let session = self.session_of(device)?;
        let texture = session.driver().sample_texels(texels, &described.image, sampling)?;
        let rental = self.allocator.guard(session.own(Resource::Texture(texture)));
        self.holdings.keep(Held::SampledImage { device: index }, texture as usize, rental);
        Ok(texture)
    }

    pub fn destroy_view(&self, device: &Device, view: u64, is_sampled: bool) -> Result {
        let device = self.index_of(device)?;
        let kind = if is_sampled { Held::SampledImage { device } } else { Held::UnsampledImage { device } };
        self.holdings.give_up(kind, view as usize)
    }

    pub(super) fn session_of(&self, device: &Device) -> Result<&Arc<Session>> {
        Ok(&self.open(self.index_of(device)?)?.session)
    }
}

impl Queue {
    /// The extent is in pixels. A length of 0 stands for 1, or for all the layers.
    pub fn copy_pixels(
        self: &Arc<Self>,
        from: Pixels,
        to: Pixels,
        [width, height, depth]: [usize; 3],
        submission: Submission,
    ) -> Result<Option<Arc<Event>>> {
        let [pixel, other] = [from.image.storage()?.pixel_size(), to.image.storage()?.pixel_size()];
        ensure!(
            pixel == other,
            ImageFormatMismatch,
            "cannot copy pixels of {pixel} bytes to pixels of {other}"
        );
        let has_layers = matches!(from.image.kind, ImageKind::LineArray | ImageKind::PlaneArray);
        let depth = if depth == 0 && has_layers { from.image.extent[2] } else { depth };
        let extent = [width.saturating_mul(pixel), height.max(1), depth.max(1)];
        self.copy(self.find_pixels(from, extent)?, self.find_pixels(to, extent)?, extent, submission)
    }

    fn find_pixels(&self, side: Pixels, extent: [usize; 3]) -> Result<Endpoint<'static>> {
        let (Pixels { memory, image, origin: [x, y, z], .. }, context) = (side, self.context());
        let pixel = image.storage()?.pixel_size();
        let origin = [x.saturating_mul(pixel), y, z];
        if let Some((_, shape)) = context.arrays.find(memory) {
            ensure!(shape.levels == 1, InvalidValue, "a mipmap is copied one level at a time");
            let whole = shape.image.byte_extent();
            let fits = (0..3).all(|axis| origin[axis].saturating_add(extent[axis]) <= whole[axis]);
            ensure!(
                fits,
                InvalidValue,
                "{extent:?} bytes, rows and slices at {origin:?} pass the image's {whole:?}"
            );
            return Ok(Endpoint::Array(memory, origin));
        }
        let is_pointer = side.is_on_host || image.pitches.row != 0 || self.device().description().is_cpu();
        if !is_pointer && context.classify(self.device_index(), memory, 1)?.is_none() {
            return limits(self.device()).map(|_| Endpoint::Array(memory, origin));
        }
        let row = if image.pitches.row == 0 {
            image.extent[0].saturating_mul(pixel).max(extent[0])
        } else {
            image.pitches.row
        };
        let slice = row.saturating_mul(image.extent[1].max(extent[1]));
        Ok(Target::Pointer(memory).rows(origin, Pitches { row, slice }))
    }
}
