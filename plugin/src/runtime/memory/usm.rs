//! Unified shared memory: allocation, and what a pointer points to.

use std::collections::BTreeMap;
use std::sync::{Arc, Weak};

use parking_lot::Mutex;

use super::Rental;
use crate::backend::{ALLOCATION_ALIGNMENT, Address, Allocation, HOST_MEMORY_SIZE, MemoryKind};
use crate::error::{Result, bail, ensure};
use crate::handle::{Header, RefList};
use crate::runtime::{CommandKind, Context, Device, Queue, QueueProperties, Submission, Target};

/// A context's live allocations, by address.
#[derive(Default)]
pub struct UsmTable(Mutex<BTreeMap<Address, Entry>>);

struct Entry {
    allocation: Allocation,
    rental: Rental,
    pool: Weak<UsmPool>,
}

/// A group of allocations. They come from the context's cache like any others, and outlive the pool.
#[repr(C)]
pub struct UsmPool {
    pub(crate) header: Header,
    context: Arc<Context>,
    is_zeroed: bool,
}

impl UsmPool {
    pub fn new(context: &Arc<Context>, is_zeroed: bool) -> Arc<Self> {
        Arc::new(Self { header: Header::new::<Self>(), context: Arc::clone(context), is_zeroed })
    }

    pub fn context(&self) -> &Arc<Context> {
        &self.context
    }

    /// As [`Context::allocate_usm`].
    pub fn allocate(
        self: &Arc<Self>,
        context: &Context,
        kind: MemoryKind,
        device: Option<&Device>,
        size: usize,
        alignment: usize,
    ) -> Result<Address> {
        context.ensure_same(&self.context, "pool")?;
        let address = context.allocate_usm(kind, device, size, alignment)?;
        context.usm.0.lock().entry(address).and_modify(|entry| entry.pool = Arc::downgrade(self));
        if self.is_zeroed {
            let device = device.unwrap_or(&context.devices()[context.any_device()]);
            self.zero(device, address, size).inspect_err(|_| drop(context.usm.take(address)))?;
        }
        Ok(address)
    }

    fn zero(&self, device: &Device, address: Address, size: usize) -> Result {
        let queue = Queue::new(&self.context, device, QueueProperties::default())?;
        let submission = Submission {
            kind: CommandKind::UsmFill,
            after: RefList::EMPTY,
            blocking: true,
            wants_event: false,
            may_defer: false,
            label: None,
        };
        queue.fill(Target::Pointer(address).at(0), [size, 1], &[0], submission).map(drop)
    }
}

impl UsmTable {
    pub(super) fn take(&self, base: Address) -> Option<Rental> {
        self.0.lock().remove(&base).map(|entry| entry.rental)
    }

    fn find(&self, address: Address) -> Option<Allocation> {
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
        let (block, rental) = self.allocate(kind, index, size + alignment - ALLOCATION_ALIGNMENT)?;
        let base = block.next_multiple_of(alignment);
        let allocation = Allocation { kind, base, size, device: description.ordinal };
        self.usm.0.lock().insert(base, Entry { allocation, rental, pool: Weak::new() });
        Ok(base)
    }

    /// Memory that unfinished work uses stays valid for that work.
    pub fn free_usm(&self, address: Address) -> Result {
        if self.usm.take(address).is_none() && address != 0 {
            bail!(InvalidValue, "{address:#x} is not the start of a live USM allocation of this context");
        }
        Ok(())
    }

    /// The allocation that holds an address, be it ours or native code's.
    pub fn find_allocation(&self, address: Address) -> Option<Allocation> {
        self.usm.find(address).or_else(|| {
            let session = &self.open(self.any_device()).ok()?.session;
            // The driver knows our slabs too, in which this address is free or is not USM.
            let is_foreign = |found: &Allocation| !session.owns_memory(found.kind, found.base);
            session.driver().locate(address).filter(is_foreign)
        })
    }

    pub fn pool_of(&self, allocation: &Allocation) -> Option<Arc<UsmPool>> {
        self.usm.0.lock().get(&allocation.base)?.pool.upgrade()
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
