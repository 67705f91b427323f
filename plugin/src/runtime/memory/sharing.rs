//! Device memory that processes share.

use std::hash::{BuildHasher, RandomState};
use std::sync::LazyLock;

use super::holdings::{Held, next_serial};
use crate::backend::{Address, ExportedMemory, MemoryKind, OptionalResource, Resource};
use crate::error::{Result, ensure, error};
use crate::runtime::{Context, Device};

/// What a program sends to another process. Any bits make one.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct SharedMemory {
    /// The driver's allocation, which may be a slab of many.
    whole: ExportedMemory,
    offset: usize,
    /// Drivers do not open what their own process exported, and there is no need.
    process: u64,
    address: Address,
}

/// Unlike its id, this tells a process from those of other containers.
fn this_process() -> u64 {
    static KEY: LazyLock<RandomState> = LazyLock::new(RandomState::new);
    KEY.hash_one(std::process::id())
}

impl Context {
    pub fn export_memory(&self, address: Address) -> Result<SharedMemory> {
        let not_on_device = || error!(InvalidValue, "{address:#x} is not device memory of this context");
        let found = self.find_allocation(address).filter(|found| found.kind == MemoryKind::Device);
        let device = found.and_then(|found| self.device_of(&found)).ok_or_else(not_on_device)?;
        ensure_shares(device)?;
        let driver = self.open(self.index_of(device)?)?.session.driver();
        let base = driver.locate(address).ok_or_else(not_on_device)?.base;
        Ok(SharedMemory {
            whole: driver.export_memory(base)?,
            offset: address - base,
            process: this_process(),
            address,
        })
    }

    pub fn open_shared(&self, device: &Device, shared: &SharedMemory) -> Result<Address> {
        ensure_shares(device)?;
        let session = &self.open(self.index_of(device)?)?.session;
        let (address, rental) = if shared.process == this_process() {
            (shared.address, None)
        } else {
            let base = session.driver().open_exported_memory(&shared.whole)?;
            let owned = session.own(Resource::Optional(OptionalResource::OpenedMemory(base, next_serial())));
            (base.wrapping_add(shared.offset), Some(self.allocator.guard(owned)))
        };
        self.holdings.keep(Held::OpenedMemory, address, rental);
        Ok(address)
    }

    pub fn close_shared(&self, address: Address) -> Result {
        self.holdings.give_up(Held::OpenedMemory, address)
    }
}

fn ensure_shares(device: &Device) -> Result {
    let name = &device.description().name;
    ensure!(device.features().exports_memory, Unsupported, "{name} cannot share memory between processes");
    Ok(())
}
