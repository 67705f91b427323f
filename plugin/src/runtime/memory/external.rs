//! Memory and semaphores of another API, such as Vulkan, which come as file descriptors.

use std::os::fd::RawFd;
use std::sync::Arc;

use super::holdings::{Held, next_serial};
use super::{BindlessDescriptor, Rental};
use crate::backend::{Address, NativeHandle, OptionalResource, Resource, SemaphoreAction, Span, Step};
use crate::error::{Result, ensure};
use crate::handle::Header;
use crate::runtime::{Context, Device, Event, Queue, Submission};

#[repr(C)]
pub struct ExternalMemory {
    pub(crate) header: Header,
    import: Import,
    size: usize,
}

#[repr(C)]
pub struct Semaphore {
    pub(crate) header: Header,
    import: Import,
}

struct Import {
    native: NativeHandle,
    /// Whatever is mapped from memory shares this.
    rental: Arc<Rental>,
    device: Arc<Device>,
    context: Arc<Context>,
}

impl Import {
    fn new(
        context: &Arc<Context>,
        device: &Arc<Device>,
        native: NativeHandle,
        resource: OptionalResource,
    ) -> Result<Self> {
        let rental = guard(context, device, resource)?;
        Ok(Self { native, rental, device: Arc::clone(device), context: Arc::clone(context) })
    }
}

fn guard(context: &Context, device: &Device, resource: OptionalResource) -> Result<Arc<Rental>> {
    Ok(context.allocator.guard(context.session_of(device)?.own(Resource::Optional(resource))).into())
}

fn ensure_imports_graphics(device: &Device) -> Result {
    let (is_offered, name) = (device.features().imports_graphics_objects, device.platform().name());
    ensure!(is_offered, Unsupported, "this device of {name} imports no images or semaphores");
    Ok(())
}

impl ExternalMemory {
    /// If it succeeds, the descriptor is no longer the caller's.
    pub fn import(
        context: &Arc<Context>,
        device: &Arc<Device>,
        file: RawFd,
        size: usize,
    ) -> Result<Arc<Self>> {
        ensure!(file >= 0 && size > 0, InvalidValue, "the descriptor {file} with {size} bytes is no memory");
        let native = context.session_of(device)?.driver().import_memory(file, size)?;
        let import = Import::new(context, device, native, OptionalResource::ImportedMemory(native))?;
        Ok(Arc::new(Self { header: Header::new::<Self>(), import, size }))
    }

    pub fn map_bytes(&self, offset: usize, size: usize) -> Result<Address> {
        let Import { native, rental, device, context } = &self.import;
        let fits = size > 0 && offset.checked_add(size).is_some_and(|end| end <= self.size);
        ensure!(
            fits,
            InvalidValue,
            "{size} bytes at offset {offset} are not within the memory's {}",
            self.size
        );
        let start = context.session_of(device)?.driver().map_imported_bytes(*native, offset, size)?;
        let mapping =
            guard(context, device, OptionalResource::ImportedBytes(Span { start, size }, next_serial()))?;
        context.holdings.keep(Held::ImportedMemory, start, [mapping, Arc::clone(rental)]);
        Ok(start)
    }

    /// The memory of a bindless image, until [`Context::free_array`].
    pub fn map_array(&self, descriptor: &BindlessDescriptor) -> Result<NativeHandle> {
        let Import { native, rental, device, context } = &self.import;
        ensure_imports_graphics(device)?;
        let (shape, driver) = (descriptor.shape(device)?, context.session_of(device)?.driver());
        let mipmap = driver.map_imported_mipmap(*native, &shape)?;
        let mapping = guard(context, device, OptionalResource::Mipmap(mipmap))?;
        let array = if shape.levels == 1 { driver.find_level(mipmap, 0)? } else { mipmap };
        context.arrays.add(array, descriptor.image.format, shape, vec![mapping, Arc::clone(rental)]);
        Ok(array)
    }
}

impl Context {
    pub fn unmap_imported(&self, address: Address) -> Result {
        self.holdings.give_up(Held::ImportedMemory, address)
    }
}

impl Semaphore {
    /// If it succeeds, the descriptor is no longer the caller's.
    pub fn import(
        context: &Arc<Context>,
        device: &Arc<Device>,
        file: RawFd,
        is_timeline: bool,
    ) -> Result<Arc<Self>> {
        ensure_imports_graphics(device)?;
        let native = context.session_of(device)?.driver().import_semaphore(file, is_timeline)?;
        let import = Import::new(context, device, native, OptionalResource::Semaphore(native))?;
        Ok(Arc::new(Self { header: Header::new::<Self>(), import }))
    }

    /// Signals the semaphore, or else waits for it. Only a timeline has a value.
    pub fn enqueue(
        &self,
        queue: &Arc<Queue>,
        signals: bool,
        value: u64,
        submission: Submission,
    ) -> Result<Option<Arc<Event>>> {
        queue.context().ensure_same(&self.import.context, "semaphore")?;
        let action = SemaphoreAction { semaphore: self.import.native, signals, value };
        queue.enqueue(&[Step::Semaphore(action)], &[], submission)
    }
}
