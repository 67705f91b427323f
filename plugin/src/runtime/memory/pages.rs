//! Virtual memory: reserved addresses, physical memory, and mappings of one onto the other.

use std::collections::BTreeMap;
use std::sync::Arc;

use parking_lot::Mutex;

use crate::backend::{Access, Address, OptionalResource, Pages, Resource, Span};
use crate::error::{Result, bail, ensure};
use crate::handle::Header;
use crate::runtime::context::with_room;
use crate::runtime::session::{Owned, Session};
use crate::runtime::{Context, Device};

#[repr(C)]
pub struct PhysicalMemory {
    pub(crate) header: Header,
    pages: Pages,
    /// Its mappings share this, so it lasts as long as they do.
    owned: Arc<Owned>,
    device: usize,
    context: Arc<Context>,
}

#[derive(Default)]
pub struct AddressSpace(Mutex<Tables>);

/// Both are by start. Mappings are destroyed first.
#[derive(Default)]
struct Tables {
    mappings: BTreeMap<Address, Mapping>,
    reservations: BTreeMap<Address, (Span, Owned)>,
}

struct Mapping {
    range: Span,
    access: Access,
    _owned: Owned,
    _pages: Arc<Owned>,
}

impl PhysicalMemory {
    pub fn new(context: &Arc<Context>, device: &Device, size: usize) -> Result<Arc<Self>> {
        let index = context.index_of(device)?;
        let (session, page) = (context.paging(index)?, context.page_size(Some(device))?);
        ensure!(
            size > 0 && size.is_multiple_of(page),
            InvalidSize,
            "{size} bytes are not whole pages of {page}"
        );
        let pages = with_room(|| session.driver().create_pages(size))?;
        let owned = Arc::new(session.own(Resource::Optional(OptionalResource::Pages(pages))));
        Ok(Arc::new(Self {
            header: Header::new::<Self>(),
            pages,
            owned,
            device: index,
            context: Arc::clone(context),
        }))
    }

    pub fn context(&self) -> &Arc<Context> {
        &self.context
    }

    pub fn device(&self) -> &Device {
        &self.context.devices()[self.device]
    }

    pub fn size(&self) -> usize {
        self.pages.size
    }
}

impl Tables {
    /// The starts of the mappings that make up a range, with no gap and none cut.
    fn tiling(&self, range: Span) -> Result<Vec<Address>> {
        let (mut starts, mut next) = (Vec::new(), range.start);
        while let Some(mapping) = self.mappings.get(&next).filter(|_| next - range.start < range.size) {
            starts.push(next);
            next = mapping.range.end();
        }
        let Span { start, size } = range;
        ensure!(
            size > 0 && next - start == size,
            InvalidValue,
            "{size} bytes at {start:#x} are not whole mappings"
        );
        Ok(starts)
    }

    fn is_unmapped(&self, range: Span) -> bool {
        self.mappings.range(..range.end()).next_back().is_none_or(|(_, last)| last.range.end() <= range.start)
    }

    /// One range may run on through reservations that lie end to end.
    fn is_reserved(&self, range: Span) -> bool {
        let first = self.reservations.range(..=range.start).next_back().map(|(_, (first, _))| first.end());
        let mut ends =
            std::iter::successors(first, |end| self.reservations.get(end).map(|(next, _)| next.end()));
        ends.any(|end| end.checked_sub(range.start).is_some_and(|room| room >= range.size))
    }
}

impl Context {
    /// The unit of every size, address and offset. With no device, one that suits them all.
    pub fn page_size(&self, device: Option<&Device>) -> Result<usize> {
        let measure = |index| self.paging(index)?.driver().measure_pages();
        match device {
            Some(device) => measure(self.index_of(device)?),
            None => (0..self.devices().len()).try_fold(0, |largest, index| Ok(measure(index)?.max(largest))),
        }
    }

    /// At `wanted` if that is free. 0 is anywhere.
    pub fn reserve_addresses(&self, wanted: Address, size: usize) -> Result<Address> {
        let session = self.paging(self.any_device())?;
        let page = session.driver().measure_pages()?;
        ensure!(
            size > 0 && size.is_multiple_of(page),
            InvalidSize,
            "{size} bytes are not whole pages of {page}"
        );
        let range = Span { start: session.driver().reserve_addresses(wanted - wanted % page, size)?, size };
        let owned = session.own(Resource::Optional(OptionalResource::Reservation(range)));
        self.address_space.0.lock().reservations.insert(range.start, (range, owned));
        Ok(range.start)
    }

    pub fn free_addresses(&self, range @ Span { start, size }: Span) -> Result {
        let mut tables = self.address_space.0.lock();
        let is_whole = tables.reservations.get(&start).is_some_and(|(reserved, _)| *reserved == range);
        ensure!(is_whole, InvalidValue, "{size} bytes at {start:#x} are not one reservation");
        ensure!(
            tables.is_unmapped(range),
            InvalidOperation,
            "unmap the range at {start:#x} before you free it"
        );
        tables.reservations.remove(&start);
        Ok(())
    }

    pub fn map_pages(
        &self,
        range @ Span { start, size }: Span,
        memory: &PhysicalMemory,
        offset: usize,
        access: Access,
    ) -> Result {
        self.ensure_same(&memory.context, "physical memory")?;
        let (session, page) = (self.paging(memory.device)?, self.page_size(Some(memory.device()))?);
        let is_whole = size > 0 && [start, size, offset].iter().all(|number| number.is_multiple_of(page));
        ensure!(is_whole, InvalidValue, "the address, size and offset must be multiples of {page}");
        let fits = offset.checked_add(size).is_some_and(|end| end <= memory.size());
        ensure!(fits, InvalidValue, "{size} bytes at offset {offset} do not fit in {}", memory.size());

        let mut tables = self.address_space.0.lock();
        let is_vacant = tables.is_reserved(range) && tables.is_unmapped(range);
        ensure!(is_vacant, InvalidValue, "{size} bytes at {start:#x} are not all reserved and unmapped");
        session.driver().map_pages(range, memory.pages, offset)?;
        let owned = session.own(Resource::Optional(OptionalResource::Mapping(range)));
        if access != Access::None {
            self.protect(range, access)?;
        }
        tables
            .mappings
            .insert(start, Mapping { range, access, _owned: owned, _pages: Arc::clone(&memory.owned) });
        Ok(())
    }

    /// Waits for the work that may use the range, since the program may map it anew next.
    pub fn unmap_pages(&self, range: Span) -> Result {
        let finished = self.finish_issued();
        let mut tables = self.address_space.0.lock();
        tables.tiling(range)?.iter().for_each(|start| drop(tables.mappings.remove(start)));
        finished
    }

    pub fn protect_pages(&self, range: Span, access: Access) -> Result {
        self.finish_issued()?;
        let mut tables = self.address_space.0.lock();
        for start in tables.tiling(range)? {
            let mapping = tables.mappings.get_mut(&start).expect("it was just listed");
            self.protect(mapping.range, access)?;
            mapping.access = access;
        }
        Ok(())
    }

    pub fn page_access(&self, address: Address) -> Result<Access> {
        match self.address_space.0.lock().mappings.range(..=address).next_back() {
            Some((_, mapping)) if address < mapping.range.end() => Ok(mapping.access),
            _ => bail!(InvalidValue, "{address:#x} is not mapped"),
        }
    }

    fn protect(&self, range: Span, access: Access) -> Result {
        (0..self.devices().len())
            .try_for_each(|index| self.paging(index)?.driver().protect_pages(range, access))
    }

    fn paging(&self, device: usize) -> Result<&Arc<Session>> {
        let description = self.devices()[device].description();
        ensure!(
            description.features.has_virtual_memory,
            Unsupported,
            "{} has no virtual memory",
            description.name
        );
        Ok(&self.open(device)?.session)
    }
}
