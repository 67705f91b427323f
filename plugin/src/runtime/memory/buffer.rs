//! Buffers, sub-buffers and maps.

use std::collections::HashMap;
use std::sync::{Arc, Weak};

use parking_lot::Mutex;

use super::storage::Layout;
use super::{Body, HostMemory, Memory, Rental, Storage, Uses};
use crate::backend::{Address, Copy, MemoryKind, NativeHandle, Place, Resource, Rows, Step};
use crate::error::{Result, bail, ensure, error};
use crate::runtime::{Context, Event, Queue, Submission};

pub struct Buffer {
    storage: Arc<Storage>,
    offset: usize,
    size: usize,
    is_part: bool,
    access: Access,
    /// The program's memory for this buffer, where maps must appear.
    host: Option<Address>,
    mappings: Mutex<Vec<Mapping>>,
}

/// What the program says that kernels do with a buffer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    ReadWrite,
    ReadOnly,
    WriteOnly,
}

#[derive(Clone, Copy)]
pub struct MapAccess {
    /// Whether the map must show the present contents.
    pub fetches: bool,
    pub writes: bool,
}

/// The buffers whose addresses native code knows: their storage, offset and size. They lie in slabs, so the
/// driver cannot tell their bounds.
#[derive(Default)]
pub struct HandedOver(Mutex<HashMap<Address, Extent>>);

type Extent = (Weak<Storage>, usize, usize);

impl HandedOver {
    pub(super) fn note(&self, address: Address, buffer: &Buffer) {
        let mut buffers = self.0.lock();
        if buffers.len() == buffers.capacity() {
            buffers.retain(|_, (storage, ..)| storage.strong_count() > 0);
        }
        buffers.insert(address, (Arc::downgrade(&buffer.storage), buffer.offset, buffer.size));
    }

    fn find(&self, address: Address) -> Option<(Arc<Storage>, usize, usize)> {
        let (storage, offset, size) = self.0.lock().get(&address)?.clone();
        Some((storage.upgrade()?, offset, size))
    }
}

struct Mapping {
    host: Rows,
    offset: usize,
    size: usize,
    writes: bool,
    _pinned: Option<Rental>,
}

impl Buffer {
    /// What the offset of a sub-buffer must be a multiple of. DPC++ reports this to programs.
    pub const PART_ALIGNMENT: usize = 128;

    pub fn create(
        context: &Arc<Context>,
        size: usize,
        access: Access,
        host: HostMemory,
    ) -> Result<Arc<Memory>> {
        host.check()?;
        let limit = context.devices().iter().map(|device| device.max_allocation_size()).max().unwrap_or(0);
        ensure!(
            (1..=limit).contains(&size),
            InvalidBufferSize,
            "a buffer has 1 to {limit} bytes, not {size}"
        );
        let contents = Rows::packed(host.address, None, [size, 1, 1]);
        let storage = Storage::new(context, Layout::Bytes(size), host, contents)?;
        // DPC++ makes a buffer of const data read-only, and then asks for parts of it that are not.
        let access = if host.address == 0 { access } else { Access::ReadWrite };
        Ok(Self::whole(storage, size, access, host.is_used.then_some(host.address)))
    }

    /// A buffer from an address to the end of its allocation, or a second name for the one at that address.
    pub fn from_native(context: &Arc<Context>, address: NativeHandle, owned: bool) -> Result<Arc<Memory>> {
        if let Some((storage, offset, size)) = context.handed_over.find(address) {
            let (access, mappings) = (Access::ReadWrite, Mutex::default());
            let alias = Self { storage, offset, size, is_part: offset > 0, access, host: None, mappings };
            return Ok(Memory::new(Body::Buffer(alias)));
        }
        let Some(found) = context.find_allocation(address) else {
            bail!(InvalidValue, "{address:#x} is not in an allocation that the device knows");
        };
        let device =
            context.device_of(&found).map_or(Ok(context.any_device()), |device| context.index_of(device))?;
        let session = &context.open(device)?.session;
        let rental = owned.then(|| {
            let own = || context.allocator.guard(session.own(Resource::Memory(found.kind, found.base)));
            context.usm.take(found.base).unwrap_or_else(own)
        });
        let size = found.base + found.size - address;
        let place = Place::Linear(Rows::packed(address, Some(found.kind), [size, 1, 1]));
        Ok(Self::whole(
            Storage::adopt(context, Layout::Bytes(size), device, place, rental),
            size,
            Access::ReadWrite,
            None,
        ))
    }

    fn whole(storage: Arc<Storage>, size: usize, access: Access, host: Option<Address>) -> Arc<Memory> {
        Memory::new(Body::Buffer(Self {
            storage,
            offset: 0,
            size,
            is_part: false,
            access,
            host,
            mappings: Mutex::default(),
        }))
    }

    /// With no access of its own, the part has the buffer's.
    pub fn part(&self, offset: usize, size: usize, access: Option<Access>) -> Result<Arc<Memory>> {
        let access = access.unwrap_or(self.access);
        let is_allowed = self.access == Access::ReadWrite || access == self.access;
        ensure!(is_allowed, InvalidValue, "a {:?} buffer cannot have a {access:?} part", self.access);
        ensure!(!self.is_part, InvalidObject(Memory), "a sub-buffer cannot have sub-buffers");
        ensure!(size > 0, InvalidBufferSize, "a sub-buffer cannot be empty");
        self.check_range(offset, size).map_err(|cause| error!(SubBufferOutOfBounds, "{cause}"))?;
        let alignment = Self::PART_ALIGNMENT;
        ensure!(
            offset.is_multiple_of(alignment),
            MisalignedSubBuffer,
            "the offset {offset} is not a multiple of {alignment}"
        );
        Ok(Memory::new(Body::Buffer(Self {
            storage: Arc::clone(&self.storage),
            offset,
            size,
            is_part: true,
            access,
            host: self.host.map(|host| host + offset),
            mappings: Mutex::default(),
        })))
    }

    pub fn size(&self) -> usize {
        self.size
    }

    pub(super) fn offset(&self) -> usize {
        self.offset
    }

    pub(in crate::runtime) fn storage(&self) -> &Arc<Storage> {
        &self.storage
    }

    /// Where a command of `queue` finds a range of the buffer.
    #[inline]
    pub(in crate::runtime) fn locate(
        &self,
        queue: &Queue,
        offset: usize,
        size: usize,
        writes: bool,
        uses: &mut Uses,
    ) -> Result<Rows> {
        queue.context().ensure_same(self.storage.context(), "buffer")?;
        self.check_range(offset, size)?;
        let Place::Linear(whole) = self.storage.place(queue.device_index(), writes, uses)? else {
            unreachable!("a buffer is stored as bytes")
        };
        Ok(Rows::packed(whole.address + self.offset + offset, whole.memory, [size, 1, 1]))
    }

    /// Where a command of `queue`, which is of another context, finds a range. Neither context learns of the
    /// other's use, so the command must block.
    pub(in crate::runtime) fn lend_to(&self, queue: &Queue, offset: usize, size: usize) -> Result<Rows> {
        self.check_range(offset, size)?;
        let device = self.storage.context().index_of(queue.device());
        let device = device.map_err(|_| {
            error!(InvalidObject(Context), "the buffer belongs to a context without this device")
        })?;
        let Place::Linear(whole) = self.storage.hand_over(device)? else {
            unreachable!("a buffer is stored as bytes")
        };
        Ok(Rows::packed(whole.address + self.offset + offset, whole.memory, [size, 1, 1]))
    }

    fn check_range(&self, offset: usize, size: usize) -> Result {
        let fits = offset.checked_add(size).is_some_and(|end| end <= self.size);
        ensure!(fits, InvalidSize, "{size} bytes at offset {offset} do not fit in a buffer of {}", self.size);
        Ok(())
    }

    pub fn map(
        &self,
        queue: &Arc<Queue>,
        offset: usize,
        size: usize,
        access: MapAccess,
        submission: Submission,
    ) -> Result<(Address, Option<Arc<Event>>)> {
        ensure!(size > 0, InvalidValue, "a map cannot be empty");
        let mut uses = Uses::default();
        let device = self.locate(queue, offset, size, false, &mut uses)?;
        let extent = [size, 1, 1];
        let is_in_place = queue.device().description().memory.reaches_pageable && !self.storage.migrates();
        let (host, pinned) = match self.host {
            Some(host) => (Rows::packed(host + offset, None, extent), None),
            None if is_in_place => (device, None),
            None => {
                let (address, rental) =
                    queue.context().allocate(MemoryKind::Host, queue.device_index(), size)?;
                (Rows::packed(address, Some(MemoryKind::Host), extent), Some(rental))
            }
        };
        let fetch = access.fetches.then_some(Step::Copy(Copy {
            from: Place::Linear(device),
            to: Place::Linear(host),
            extent,
        }));
        let event = queue.enqueue(fetch.as_slice(), uses.as_slice(), submission)?;
        self.mappings.lock().push(Mapping { host, offset, size, writes: access.writes, _pinned: pinned });
        Ok((host.address, event))
    }

    pub fn unmap(
        &self,
        queue: &Arc<Queue>,
        address: Address,
        submission: Submission,
    ) -> Result<Option<Arc<Event>>> {
        let mapping = {
            let mut mappings = self.mappings.lock();
            let index = mappings.iter().rposition(|mapping| mapping.host.address == address);
            mappings.remove(
                index.ok_or_else(|| error!(InvalidValue, "{address:#x} is not a map of this buffer"))?,
            )
        };
        let write_back = || {
            let mut uses = Uses::default();
            let to =
                Place::Linear(self.locate(queue, mapping.offset, mapping.size, mapping.writes, &mut uses)?);
            let copy = Copy { from: Place::Linear(mapping.host), to, extent: [mapping.size, 1, 1] };
            queue.enqueue(mapping.writes.then_some(Step::Copy(copy)).as_slice(), uses.as_slice(), submission)
        };
        // A refused call leaves the map, and what was written to it, in place.
        write_back().inspect_err(|_| self.mappings.lock().push(mapping))
    }
}
