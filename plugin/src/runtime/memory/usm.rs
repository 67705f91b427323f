//! Unified shared memory: allocation, and what a pointer points to.

use std::collections::BTreeMap;
use std::sync::Arc;

use parking_lot::Mutex;

use super::pool::Share;
use super::{Rental, UsmPool};
use crate::backend::{ALLOCATION_ALIGNMENT, Address, Allocation, HOST_MEMORY_SIZE, MemoryKind};
use crate::error::{Result, bail, ensure};
use crate::runtime::{CommandKind, Context, Device, Queue, QueueProperties, Submission, Target};

/// A context's live allocations, by address.
#[derive(Default)]
pub struct UsmTable(Mutex<BTreeMap<Address, Entry>>);

struct Entry {
    allocation: Allocation,
    rental: Rental,
    share: Option<Share>,
}

impl UsmTable {
    pub(super) fn take(&self, base: Address) -> Option<Rental> {
        self.0.lock().remove(&base).map(|entry| entry.rental)
    }

    pub(super) fn charge(&self, base: Address, share: Share) {
        self.0.lock().entry(base).and_modify(|entry| entry.share = Some(share));
    }

    pub(super) fn find(&self, address: Address) -> Option<Allocation> {
        let table = self.0.lock();
        let allocation = table.range(..=address).next_back()?.1.allocation;
        (address - allocation.base < allocation.size).then_some(allocation)
    }
}

impl Context {
    /// Gives address 0 for size 0. Host memory needs no device. An alignment of 0 is the default.
    pub fn allocate_usm(
        &self,
        kind: MemoryKind,
        device: Option<&Device>,
        size: usize,
        alignment: usize,
    ) -> Result<Address> {
        self.allocate_usm_for(None, kind, device, size, alignment)
    }

    /// If it is only for the later commands of a queue, earlier ones may still be using the memory.
    #[inline]
    pub(super) fn allocate_usm_for(
        &self,
        queue: Option<&Queue>,
        kind: MemoryKind,
        device: Option<&Device>,
        size: usize,
        alignment: usize,
    ) -> Result<Address> {
        let index = device.map_or(Ok(self.any_device()), |device| self.index_of(device))?;
        let device = &self.devices()[index];
        let description = device.description();
        let limit =
            if kind == MemoryKind::Host { *HOST_MEMORY_SIZE as usize } else { device.max_allocation_size() };
        ensure!(size <= limit, InvalidUsmSize, "cannot allocate {size} bytes: the limit is {limit}");
        let is_aligned = alignment == 0 || alignment.is_power_of_two();
        ensure!(is_aligned, InvalidValue, "the alignment {alignment} is not a power of two");
        let is_offered = kind != MemoryKind::Shared || description.memory.has_shared;
        ensure!(
            is_offered,
            InvalidOperation,
            "{} has no shared memory; use host or device memory",
            description.name
        );
        if size == 0 {
            return Ok(0);
        }

        let alignment = alignment.max(ALLOCATION_ALIGNMENT);
        let padded = size + alignment - ALLOCATION_ALIGNMENT;
        let inherited = queue.and_then(|queue| self.allocator.inherit(queue, kind, padded));
        let (block, rental) = inherited.map_or_else(|| self.allocate(kind, index, padded), Ok)?;
        let base = block.next_multiple_of(alignment);
        let allocation = Allocation { kind, base, size, device: description.ordinal };
        self.usm.0.lock().insert(base, Entry { allocation, rental, share: None });
        Ok(base)
    }

    /// Memory that unfinished work uses stays valid for that work.
    pub fn free_usm(&self, address: Address) -> Result {
        if self.usm.take(address).is_none() && address != 0 {
            bail!(InvalidValue, "{address:#x} is not the start of a live USM allocation of this context");
        }
        Ok(())
    }

    /// Copies between any two pointers, with no queue, and returns when that is done.
    pub fn copy_now(self: &Arc<Self>, from: Address, to: Address, size: usize) -> Result {
        let queue = Queue::new(self, &self.devices()[self.any_device()], QueueProperties::default())?;
        let [from, to] = [from, to].map(|address| Target::Pointer(address).at(0));
        queue.copy(from, to, [size, 1, 1], Submission::plain(CommandKind::UsmCopy, true)).map(drop)
    }

    /// The allocation that holds an address, be it ours or native code's.
    pub fn find_allocation(&self, address: Address) -> Option<Allocation> {
        self.usm.find(address).or_else(|| {
            if let Some((allocation, is_usm)) = self.registered.find(address) {
                return is_usm.then_some(allocation);
            }
            let session = &self.open(self.any_device()).ok()?.session;
            // The driver knows our slabs too, in which this address is free or is not USM.
            let is_foreign = |found: &Allocation| !session.owns_memory(found.kind, found.base);
            session.driver().locate(address).filter(is_foreign)
        })
    }

    pub fn pool_of(&self, allocation: &Allocation) -> Option<Arc<UsmPool>> {
        self.usm.0.lock().get(&allocation.base)?.share.as_ref()?.pool()
    }

    pub fn device_of(&self, allocation: &Allocation) -> Option<&Device> {
        let mut devices = self.devices().iter().filter(|_| allocation.kind != MemoryKind::Host);
        devices.find(|device| device.description().ordinal == allocation.device).map(|device| &**device)
    }

    /// The kind of memory in a range, which must lie within one allocation. `None` is pageable.
    pub(in crate::runtime) fn classify(
        &self,
        device: usize,
        address: Address,
        size: usize,
    ) -> Result<Option<MemoryKind>> {
        ensure!(address != 0, InvalidValue, "the pointer is null");
        ensure!(address.checked_add(size).is_some(), InvalidValue, "{size} bytes at {address:#x} overflow");
        let Some(found) = self.usm.find(address) else {
            if let Some((pinned, _)) = self.registered.find(address) {
                return Ok((address + size <= pinned.base + pinned.size).then_some(MemoryKind::Host));
            }
            // Native code can map one range from several allocations, so only ours have known bounds.
            return Ok(self.open(device)?.session.driver().locate(address).map(|found| found.kind));
        };
        let room = found.base + found.size - address;
        ensure!(
            size <= room,
            InvalidValue,
            "{size} bytes at {address:#x} pass the end of their allocation by {}",
            size - room
        );
        Ok(Some(found.kind))
    }
}
