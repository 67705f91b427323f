//! The program's own memory, pinned so that devices copy it at full speed.

use std::collections::BTreeMap;

use parking_lot::RwLock;

use crate::backend::{Address, Allocation, MemoryKind, OptionalResource, Resource};
use crate::error::{Result, ensure, error};
use crate::runtime::Context;
use crate::runtime::session::Owned;

/// By address.
#[derive(Default)]
pub struct Registered(RwLock<BTreeMap<Address, Registration>>);

struct Registration {
    size: usize,
    is_usm: bool,
    _owned: Owned,
}

impl Registered {
    /// The range that holds an address, and whether it counts as USM.
    pub(super) fn find(&self, address: Address) -> Option<(Allocation, bool)> {
        let table = self.0.read();
        let (&base, &Registration { size, is_usm, .. }) = table.range(..=address).next_back()?;
        (address - base < size)
            .then_some((Allocation { kind: MemoryKind::Host, base, size, device: 0 }, is_usm))
    }
}

impl Context {
    /// Makes the program's memory host USM, which kernels can use.
    pub fn register_as_usm(&self, address: Address, size: usize) -> Result {
        let is_reached = self.devices().iter().all(|device| device.features().reaches_registered);
        ensure!(is_reached, Unsupported, "the device does not find registered memory at the host's address");
        self.register(address, size, true)
    }

    /// Only a hint: memory that cannot be pinned is copied as before.
    pub fn prepare_for_copies(&self, address: Address, size: usize) {
        if let Err(cause) = self.register(address, size, false) {
            tracing::info!("memory stays pageable: {cause}");
        }
    }

    /// Waits for the work that may use the memory, since the program may free it next.
    pub fn unregister(&self, address: Address) -> Result {
        let registration = self.registered.0.write().remove(&address);
        let _pinned = registration
            .ok_or_else(|| error!(InvalidValue, "{address:#x} is not the start of registered memory"))?;
        self.finish_issued()
    }

    /// Undoes [`Self::prepare_for_copies`], whatever came of that.
    pub fn release_from_copies(&self, address: Address) -> Result {
        let is_prepared =
            self.registered.find(address).is_some_and(|(found, is_usm)| found.base == address && !is_usm);
        if is_prepared { self.unregister(address) } else { Ok(()) }
    }

    fn register(&self, address: Address, size: usize, is_usm: bool) -> Result {
        let end = address.checked_add(size).filter(|_| address != 0 && size > 0);
        let end = end.ok_or_else(|| error!(InvalidValue, "{size} bytes at {address:#x} are not memory"))?;
        ensure!(self.usm.find(address).is_none(), InvalidValue, "{address:#x} is USM already");
        let session = &self.open(self.any_device())?.session;
        let mut table = self.registered.0.write();
        let is_apart = table.range(..end).next_back().is_none_or(|(base, last)| base + last.size <= address);
        ensure!(is_apart, InvalidValue, "some of the {size} bytes at {address:#x} are registered already");
        session.driver().register_memory(address, size)?;
        let owned = session.own(Resource::Optional(OptionalResource::Registration(address)));
        table.insert(address, Registration { size, is_usm, _owned: owned });
        Ok(())
    }
}
