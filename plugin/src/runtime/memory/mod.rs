//! Buffers, images and USM, over a caching allocator.

mod allocator;
mod bindless;
mod buffer;
mod cache;
mod external;
mod format;
mod holdings;
mod image;
mod janitor;
mod pages;
mod pool;
mod registered;
mod sharing;
mod storage;
mod usm;

use std::sync::Arc;

pub(super) use allocator::{Allocator, Rental};
pub(super) use bindless::Arrays;
pub use bindless::{BindlessDescriptor, Pixels, find_array};
pub(super) use buffer::HandedOver;
pub use buffer::{Access, Buffer, MapAccess};
pub use external::{ExternalMemory, Semaphore};
pub use format::{ChannelOrder, ChannelType, ImageFormat};
pub(super) use holdings::Holdings;
pub use image::{Image, ImageDescriptor};
pub(super) use pages::AddressSpace;
pub use pages::PhysicalMemory;
pub(super) use pool::DefaultPools;
pub use pool::{PoolProperties, UsmPool};
pub(super) use registered::Registered;
pub use sharing::SharedMemory;
pub(super) use storage::{Claim, Storage, Use, Uses};
pub(super) use usm::UsmTable;

use super::{Context, Device};
use crate::backend::{Address, NativeHandle, Place};
use crate::error::{Result, bail, ensure};
use crate::handle::Header;

/// How a new memory object relates to the program's memory.
#[derive(Clone, Copy, Debug, Default)]
pub struct HostMemory {
    /// 0 for none.
    pub address: Address,
    /// The program's memory holds the contents, and is where maps appear.
    pub is_used: bool,
    /// The program's memory holds the first contents, and is free again after the call.
    pub is_copied: bool,
}

impl HostMemory {
    fn check(&self) -> Result {
        ensure!(
            !(self.is_used && self.is_copied),
            InvalidValue,
            "a host pointer cannot be both used and copied"
        );
        let (is_needed, is_given) = (self.is_used || self.is_copied, self.address != 0);
        ensure!(
            is_needed == is_given,
            InvalidHostPointer,
            "a host pointer and a flag to use or copy it go together"
        );
        Ok(())
    }
}

#[repr(C)]
pub struct Memory {
    pub(crate) header: Header,
    pub(super) body: Body,
}

pub(super) enum Body {
    Buffer(Buffer),
    Image(Image),
}

impl Memory {
    fn new(body: Body) -> Arc<Self> {
        Arc::new(Self { header: Header::new::<Self>(), body })
    }

    pub fn as_buffer(&self) -> Result<&Buffer> {
        match &self.body {
            Body::Buffer(buffer) => Ok(buffer),
            Body::Image(_) => bail!(InvalidObject(Memory), "the call needs a buffer, and was given an image"),
        }
    }

    pub fn as_image(&self) -> Result<&Image> {
        match &self.body {
            Body::Image(image) => Ok(image),
            Body::Buffer(_) => {
                bail!(InvalidObject(Memory), "the call needs an image, and was given a buffer")
            }
        }
    }

    pub fn context(&self) -> &Arc<Context> {
        self.storage().context()
    }

    pub fn size(&self) -> usize {
        match &self.body {
            Body::Buffer(buffer) => buffer.size(),
            Body::Image(image) => image.shape().byte_extent().iter().product(),
        }
    }

    /// The device address of a buffer or the array of an image, with the contents moved to `device`.
    pub fn native(&self, device: Option<&Device>) -> Result<NativeHandle> {
        let context = self.context();
        let device = device.map_or(Ok(context.any_device()), |device| context.index_of(device))?;
        // A host device's addresses are plain pointers, which need no native handles.
        if self.as_image().is_ok() || !context.devices()[device].description().is_cpu() {
            context.devices()[device].native()?;
        }
        Ok(match (self.storage().hand_over(device)?, &self.body) {
            (Place::Linear(rows), Body::Buffer(buffer)) => {
                let address = rows.address + buffer.offset();
                context.handed_over.note(address, buffer);
                address
            }
            (Place::Image(image, _), _) => image.storage,
            (Place::Linear(_), Body::Image(_)) => unreachable!("an image is stored as an image"),
        })
    }

    fn storage(&self) -> &Arc<Storage> {
        match &self.body {
            Body::Buffer(buffer) => buffer.storage(),
            Body::Image(image) => image.storage(),
        }
    }
}
