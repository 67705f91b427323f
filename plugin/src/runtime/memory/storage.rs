//! The bytes behind a buffer or an image: a replica on each device that uses them, kept current by
//! copies on the stream of the command that needs one.

use std::sync::Arc;

use once_cell::sync::OnceCell;
use parking_lot::{Mutex, MutexGuard};
use smallvec::SmallVec;

use super::{HostMemory, Rental};
use crate::backend::{self, Copy, ImageShape, MemoryKind, Place, Priority, Resource, Rows, StreamKind};
use crate::error::Result;
use crate::runtime::Context;
use crate::runtime::context::with_room;
use crate::runtime::queue::copy_now;
use crate::runtime::stream::{Dependencies, Mark, Point, Stream};

#[derive(Clone, Copy)]
pub enum Layout {
    Bytes(usize),
    Image(ImageShape),
}

impl Layout {
    fn extent(&self) -> [usize; 3] {
        match self {
            Self::Bytes(size) => [*size, 1, 1],
            Self::Image(shape) => shape.byte_extent(),
        }
    }
}

pub struct Storage {
    layout: Layout,
    replicas: Vec<OnceCell<Replica>>,
    residency: Mutex<Residency>,
    context: Arc<Context>,
}

struct Replica {
    place: Place,
    /// `None` for memory that the program owns.
    _rental: Option<Rental>,
}

/// Used only in a context with several devices, and for the first contents.
#[derive(Default)]
struct Residency {
    /// Contents that no device has yet, and the memory that holds them if it is ours.
    initial: Option<(Rows, Vec<u8>)>,
    /// The devices that have the current contents, each with the copy that brings them.
    holders: Vec<(usize, Option<Point>)>,
    /// Every command that has used any replica. Sub-buffers let two devices write at once, so a
    /// migration cannot count on the program's own dependencies.
    users: Dependencies,
}

/// A command's need of a storage that can migrate.
#[derive(Clone)]
pub struct Use {
    storage: Arc<Storage>,
    writes: bool,
}

/// Sorted by address, which is the order for locking.
#[derive(Default)]
pub struct Uses(SmallVec<Use, 16>);

impl Uses {
    pub fn as_slice(&self) -> &[Use] {
        &self.0
    }

    pub fn add(&mut self, added: Use) {
        match self.0.binary_search_by_key(&Arc::as_ptr(&added.storage), |known| Arc::as_ptr(&known.storage)) {
            Ok(index) => self.0[index].writes |= added.writes,
            Err(index) => self.0.insert(index, added),
        }
    }
}

impl Storage {
    /// `contents` is the layout of the program's memory, if `host` names any.
    pub fn new(
        context: &Arc<Context>,
        layout: Layout,
        host: HostMemory,
        contents: Rows,
    ) -> Result<Arc<Self>> {
        let storage = Self::empty(context, layout);
        let [device] = context.devices() else {
            if host.is_copied {
                let bytes = backend::read_host(contents, layout.extent());
                let rows = Rows::packed(bytes.as_ptr().addr(), None, layout.extent());
                storage.residency.lock().initial = Some((rows, bytes));
            } else if host.is_used {
                storage.residency.lock().initial = Some((contents, Vec::new()));
            }
            return Ok(storage);
        };
        if host.is_used && device.description().memory.reaches_pageable && matches!(layout, Layout::Bytes(_))
        {
            return Ok(Self::adopt(context, layout, 0, Place::Linear(contents), None));
        }
        storage.residency.lock().initial = (host.address != 0).then(|| (contents, Vec::new()));
        storage.replica(0)?;
        Ok(storage)
    }

    /// Takes memory that already holds the contents as the replica on one device.
    pub fn adopt(
        context: &Arc<Context>,
        layout: Layout,
        device: usize,
        place: Place,
        rental: Option<Rental>,
    ) -> Arc<Self> {
        let storage = Self::empty(context, layout);
        storage.replicas[device].get_or_init(|| Replica { place, _rental: rental });
        storage.residency.lock().holders.push((device, None));
        storage
    }

    fn empty(context: &Arc<Context>, layout: Layout) -> Arc<Self> {
        Arc::new(Self {
            layout,
            replicas: context.devices().iter().map(|_| OnceCell::new()).collect(),
            residency: Mutex::default(),
            context: Arc::clone(context),
        })
    }

    pub fn context(&self) -> &Arc<Context> {
        &self.context
    }

    pub fn migrates(&self) -> bool {
        self.replicas.len() > 1
    }

    /// Where a command on `device` finds the contents, provided that it is submitted with `uses`.
    #[inline]
    pub fn place(self: &Arc<Self>, device: usize, writes: bool, uses: &mut Uses) -> Result<Place> {
        if self.migrates() {
            uses.add(Use { storage: Arc::clone(self), writes });
        }
        self.replica(device)
    }

    /// Moves the contents to `device` now, for native code that may write them.
    pub fn hand_over(self: &Arc<Self>, device: usize) -> Result<Place> {
        let mut uses = Uses::default();
        let place = self.place(device, true, &mut uses)?;
        drop(Claim::bring_now(&self.context, uses.as_slice(), device)?);
        Ok(place)
    }

    #[inline]
    fn replica(&self, device: usize) -> Result<Place> {
        Ok(self.replicas[device].get_or_try_init(|| self.create_replica(device))?.place)
    }

    #[cold]
    fn create_replica(&self, device: usize) -> Result<Replica> {
        let extent = self.layout.extent();
        let (place, rental) = match &self.layout {
            Layout::Bytes(size) => {
                let (address, rental) = self.context.allocate(MemoryKind::Device, device, *size)?;
                (Place::Linear(Rows::packed(address, Some(MemoryKind::Device), extent)), rental)
            }
            Layout::Image(shape) => {
                let session = &self.context.open(device)?.session;
                let image = with_room(|| session.driver().create_image(shape))?;
                (
                    Place::Image(image, [0; 3]),
                    self.context.allocator.guard(session.own(Resource::Image(image))),
                )
            }
        };
        let mut residency = self.residency.lock();
        if let Some((rows, _)) = residency.initial {
            copy_now(&self.context, device, Copy { from: Place::Linear(rows), to: place, extent })?;
            residency.initial = None;
            residency.holders.push((device, None));
        }
        Ok(Replica { place, _rental: Some(rental) })
    }

    /// Copies the contents between two devices, on a stream of the second.
    fn migrate(&self, [from, to]: [usize; 2], stream: &Arc<Stream>, users: &Dependencies) -> Result<Point> {
        let place = |device: usize| self.replicas[device].wait().place;
        let copy = Copy { from: place(from), to: place(to), extent: self.layout.extent() };
        let send = |stream: &Arc<Stream>, after: &Dependencies, copy: &Copy| {
            stream.submit(after, Mark::End, |driver, handle| driver.copy(handle, copy)).map(|sent| sent.point)
        };
        if matches!(self.layout, Layout::Bytes(_)) {
            return send(stream, users, &copy);
        }
        // Only its own device can read an image.
        let (pinned, _rental) = self.context.allocate(MemoryKind::Host, to, copy.size())?;
        let [download, upload] = copy.through(pinned);
        let lease = self.context.open(from)?.streams.lease(StreamKind::Independent(Priority::Normal))?;
        let mut downloaded = Dependencies::default();
        downloaded.add(&send(lease.stream(), users, &download)?);
        send(stream, &downloaded, &upload)
    }
}

/// Keeps the storages of one command on its device until the command is on a stream.
pub struct Claim<'a>(SmallVec<MutexGuard<'a, Residency>, 16>);

impl<'a> Claim<'a> {
    /// Starts whatever copies `device` needs on `stream`, and adds them to `after`.
    #[inline]
    pub fn bring(
        uses: &'a [Use],
        device: usize,
        stream: &Arc<Stream>,
        after: &mut Dependencies,
    ) -> Result<Self> {
        let mut claim = Self(SmallVec::new());
        for Use { storage, writes } in uses {
            let mut residency = storage.residency.lock();
            let Residency { holders, users, .. } = &mut *residency;
            if !holders.iter().any(|&(holder, _)| holder == device) {
                let source = holders.first().map(|&(holder, _)| holder);
                let arrival =
                    source.map(|source| storage.migrate([source, device], stream, users)).transpose()?;
                arrival.iter().for_each(|arrival| users.add(arrival));
                holders.push((device, arrival));
            }
            holders.retain(|&(holder, _)| holder == device || !writes);
            let arrivals =
                holders.iter().filter(|&&(holder, _)| holder == device).flat_map(|(_, arrival)| arrival);
            arrivals.for_each(|arrival| after.add(arrival));
            claim.0.push(residency);
        }
        Ok(claim)
    }

    /// Returns once the contents are on `device`, for work that the host does while it holds the claim.
    pub fn bring_now(context: &Context, uses: &'a [Use], device: usize) -> Result<Self> {
        if uses.is_empty() {
            return Ok(Self(SmallVec::new()));
        }
        let lease = context.open(device)?.streams.lease(StreamKind::Independent(Priority::Normal))?;
        let mut arrivals = Dependencies::default();
        let claim = Self::bring(uses, device, lease.stream(), &mut arrivals)?;
        arrivals.wait()?;
        Ok(claim)
    }

    #[inline]
    pub fn note_use(&mut self, point: &Point) {
        self.0.iter_mut().for_each(|residency| residency.users.add(point));
    }
}
