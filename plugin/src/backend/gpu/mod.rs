//! NVIDIA and AMD GPUs, through one implementation. HIP's module API follows CUDA's driver API, so the
//! two differ by data: a column in each of [`symbols`] and [`numbers`], and a [`Vendor`].

mod api;
mod bundle;
mod context;
mod copy;
pub mod cuda;
mod describe;
mod driver;
mod elf;
mod external;
mod fatbinary;
mod fill;
mod graph;
pub mod hip;
mod image;
mod memory;
mod module;
mod numbers;
mod optional;
mod pages;
mod sink;
mod symbols;
mod team;
#[cfg(test)]
mod tests;
mod vendor;

#[cfg(test)]
pub use symbols::SIGNATURES as DRIVER_CALLS;

use std::ffi::c_int;

use self::api::{Api, output};
use self::context::{Context, Ownership};
use self::driver::GpuDriver;
use self::numbers::{INVALID_DEVICE, MAX_PITCH, NO_DEVICE, PEER_ACCESS, PEER_ATOMICS};
use self::vendor::Vendor;
use super::{Adapter, Description, Driver, NativeHandle, PeerSupport};
use crate::error::{Result, ensure};

pub fn discover(vendor: &'static Vendor) -> Result<Vec<Box<dyn Adapter>>> {
    list(Api::open(vendor, &(vendor.libraries)())?)
}

fn list(api: &'static Api) -> Result<Vec<Box<dyn Adapter>>> {
    let count = match api.init(0).and_then(|()| output(|count| api.device_count(count))) {
        Err(failure) if matches!(failure.status, NO_DEVICE | INVALID_DEVICE) => 0,
        count => count?,
    };
    let (name, version) = (api.vendor.api_name, api.version()?);
    ensure!(count > 0, Driver, "{name} {version} finds no GPU; {}", api.vendor.advice_with_no_device);
    (api.vendor.prepare)(version);
    (0..count).map(|ordinal| Ok(Box::new(Gpu::new(api, ordinal)?) as _)).collect()
}

#[derive(Clone)]
struct Gpu {
    api: &'static Api,
    device: c_int,
    description: Description,
    /// The longest step between rows that a copy takes.
    max_pitch: usize,
}

impl Gpu {
    fn new(api: &'static Api, ordinal: c_int) -> Result<Self> {
        let device = output(|device| api.device(device, ordinal))?;
        let description = describe::describe(api, device, ordinal as usize)?;
        Ok(Self { api, device, description, max_pitch: api.attribute(device, MAX_PITCH)? })
    }

    fn driver(&self, context: Context) -> Box<dyn Driver> {
        Box::new(GpuDriver::new(self.clone(), context))
    }
}

impl Adapter for Gpu {
    fn description(&self) -> &Description {
        &self.description
    }

    fn can_run(&self, binary: &[u8]) -> bool {
        (self.api.vendor.select_code)(binary, &self.description.architecture).is_ok()
    }

    fn peer_support(&self, peer: usize) -> Result<PeerSupport> {
        let (api, peer) = (self.api, output(|device| self.api.device(device, peer as c_int))?);
        let has =
            |attribute| output(|value| api.peer_attribute(value, api.number(attribute), self.device, peer));
        Ok(PeerSupport { has_access: has(PEER_ACCESS)? != 0, has_atomics: has(PEER_ATOMICS)? != 0 })
    }

    fn open(&self) -> Result<Box<dyn Driver>> {
        let handle = output(|context| self.api.retain_primary_context(context, self.device))?;
        Ok(self.driver(Context { api: self.api, handle, ownership: Ownership::Primary(self.device) }))
    }

    fn adopt(&self, handle: NativeHandle, owned: bool) -> Result<Option<Box<dyn Driver>>> {
        let ownership = if owned { Ownership::Owned } else { Ownership::Borrowed };
        let context = Context { api: self.api, handle, ownership };
        let device = context.call(|api| output(|device| api.context_device(device)))?;
        Ok((device == self.device).then(|| self.driver(context)))
    }
}
