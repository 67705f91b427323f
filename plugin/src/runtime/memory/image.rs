//! Images.

use std::sync::Arc;

use parking_lot::Mutex;

use super::storage::Layout;
use super::{Body, HostMemory, ImageFormat, Memory, Rental, Storage, Uses};
use crate::backend::{
    ImageHandle, ImageKind, ImageLimits, ImageShape, NativeHandle, Place, Resource, Rows, Sampling,
};
use crate::error::{Result, ensure, error};
use crate::runtime::queue::Pitches;
use crate::runtime::{Context, Queue};

#[derive(Clone, Copy, Debug)]
pub struct ImageDescriptor {
    pub format: ImageFormat,
    pub kind: ImageKind,
    /// In pixels. Unused extents are 1, and layers count as depth.
    pub extent: [usize; 3],
    /// Of the program's memory.
    pub pitches: Pitches,
}

pub struct Image {
    /// Before the storage, so that they are destroyed first.
    textures: Mutex<Vec<Texture>>,
    storage: Arc<Storage>,
    format: ImageFormat,
    shape: ImageShape,
}

struct Texture {
    image: ImageHandle,
    sampling: Sampling,
    /// 0 if the hardware cannot sample the image that way.
    handle: u64,
    _rental: Option<Rental>,
}

impl ImageDescriptor {
    fn shape(&self, context: &Context) -> Result<ImageShape> {
        let shape = self.storage()?;
        for device in context.devices() {
            let description = device.description();
            let limits = description.images.as_ref();
            let limit = self
                .limit(limits.ok_or_else(|| error!(InvalidOperation, "{} has no images", description.name))?);
            let fits = self.extent.iter().zip(limit).all(|(length, limit)| (1..=limit).contains(length));
            ensure!(
                fits,
                InvalidImageSize,
                "the image is {:?} pixels, and must be 1 to {limit:?}",
                self.extent
            );
        }
        Ok(shape)
    }

    pub(super) fn storage(&self) -> Result<ImageShape> {
        let (channels, (class, channel_size)) = (self.format.channels()?, self.format.channel.storage());
        Ok(ImageShape { kind: self.kind, extent: self.extent, class, channel_size, channels })
    }

    fn limit(&self, limits: &ImageLimits) -> [usize; 3] {
        let lengths = match self.kind {
            ImageKind::Line | ImageKind::LineArray => [limits.line, 1, 1],
            ImageKind::Plane | ImageKind::PlaneArray => [limits.plane[0], limits.plane[1], 1],
            ImageKind::Volume => limits.volume,
        };
        self.kind.extent(lengths, limits.layers)
    }
}

impl Image {
    pub fn create(
        context: &Arc<Context>,
        descriptor: &ImageDescriptor,
        host: HostMemory,
    ) -> Result<Arc<Memory>> {
        host.check()?;
        let shape = descriptor.shape(context)?;
        // DPC++ gives a 2D image a slice pitch, which is its row pitch.
        let slice = if shape.extent[2] > 1 { descriptor.pitches.slice } else { 0 };
        let (contents, _) = (Pitches { slice, ..descriptor.pitches }.lay_out(shape.byte_extent()))
            .map_err(|cause| error!(InvalidImageDescriptor, "{cause}"))?;
        let storage =
            Storage::new(context, Layout::Image(shape), host, Rows { address: host.address, ..contents })?;
        Ok(Self::wrap(storage, descriptor.format, shape))
    }

    pub fn from_native(
        context: &Arc<Context>,
        array: NativeHandle,
        descriptor: &ImageDescriptor,
        owned: bool,
    ) -> Result<Arc<Memory>> {
        context.devices()[0].native()?;
        ensure!(array != 0, InvalidValue, "the native image is null");
        let (shape, device) = (descriptor.shape(context)?, context.any_device());
        let session = &context.open(device)?.session;
        let image = session.driver().view_image(array)?;
        // With no storage named, only the view is destroyed.
        let resource = Resource::Image(ImageHandle { storage: if owned { array } else { 0 }, ..image });
        let rental = context.allocator.guard(session.own(resource));
        let storage =
            Storage::adopt(context, Layout::Image(shape), device, Place::Image(image, [0; 3]), Some(rental));
        Ok(Self::wrap(storage, descriptor.format, shape))
    }

    fn wrap(storage: Arc<Storage>, format: ImageFormat, shape: ImageShape) -> Arc<Memory> {
        Memory::new(Body::Image(Self { textures: Mutex::default(), storage, format, shape }))
    }

    pub fn format(&self) -> ImageFormat {
        self.format
    }

    pub fn shape(&self) -> &ImageShape {
        &self.shape
    }

    pub(in crate::runtime) fn storage(&self) -> &Arc<Storage> {
        &self.storage
    }

    /// The image on the device of `queue`.
    pub(in crate::runtime) fn locate(
        &self,
        queue: &Queue,
        writes: bool,
        uses: &mut Uses,
    ) -> Result<ImageHandle> {
        queue.context().ensure_same(self.storage.context(), "image")?;
        match self.storage.place(queue.device_index(), writes, uses)? {
            Place::Image(image, _) => Ok(image),
            Place::Linear(_) => unreachable!("an image is stored as an image"),
        }
    }

    /// A region in pixels as an origin and an extent in bytes, rows and slices.
    pub fn region(&self, origin: [usize; 3], extent: [usize; 3]) -> Result<[[usize; 3]; 2]> {
        // Programs count the layers of a 1D array in the second place.
        let stored = |[x, y, z]: [usize; 3]| {
            if self.shape.kind == ImageKind::LineArray { [x, z, y] } else { [x, y, z] }
        };
        let (start, size, whole) = (stored(origin), stored(extent), self.shape.extent);
        let fits =
            (0..3).all(|i| size[i] > 0 && start[i].checked_add(size[i]).is_some_and(|end| end <= whole[i]));
        ensure!(
            fits,
            InvalidValue,
            "the region {extent:?} at {origin:?} is not within the image's {:?}",
            stored(whole)
        );
        Ok([start, size].map(|[x, y, z]| [x * self.shape.pixel_size(), y, z]))
    }

    /// The texture that samples `image` on the device of `queue`, or 0 if kernels must do that themselves.
    pub(in crate::runtime) fn texture(
        &self,
        queue: &Queue,
        image: ImageHandle,
        sampling: Sampling,
    ) -> Result<u64> {
        let find = |textures: &[Texture]| {
            textures
                .iter()
                .find(|known| (known.image, known.sampling) == (image, sampling))
                .map(|known| known.handle)
        };
        if let Some(handle) = find(&self.textures.lock()) {
            return Ok(handle);
        }
        let session = &queue.context().open(queue.device_index())?.session;
        let create = || session.driver().create_texture(image, &self.shape, sampling);
        let handle = if self.format.is_packed() { None } else { create() };
        let rental =
            handle.map(|handle| queue.context().allocator.guard(session.own(Resource::Texture(handle))));
        let handle = handle.unwrap_or(0);
        self.textures.lock().push(Texture { image, sampling, handle, _rental: rental });
        Ok(handle)
    }
}

impl ImageShape {
    /// The width, height and depth in pixels, with 0 for one that the image does not have.
    pub fn dimensions(&self) -> [usize; 3] {
        let [width, height, depth] = self.extent;
        match self.kind {
            ImageKind::Line | ImageKind::LineArray => [width, 0, 0],
            ImageKind::Plane | ImageKind::PlaneArray => [width, height, 0],
            ImageKind::Volume => [width, height, depth],
        }
    }

    /// Those of packed pixels, with a slice of 0 for an image that has neither slices nor layers.
    pub fn pitches(&self) -> Pitches {
        let [row, rows, _] = self.byte_extent();
        let is_flat = matches!(self.kind, ImageKind::Line | ImageKind::Plane);
        Pitches { row, slice: if is_flat { 0 } else { row * rows } }
    }
}
