//! A context: devices of one platform that share memory objects and events.

use std::sync::Arc;

use once_cell::sync::OnceCell;
use parking_lot::Mutex;

use super::memory::{
    AddressSpace, Allocator, Arrays, DefaultPools, HandedOver, Holdings, Registered, Rental, UsmTable,
};
use super::scheduler::Scheduler;
use super::session::Session;
use super::stream::{Clock, Followers, Pump, StreamList, Streams};
use super::{Device, instance};
use crate::backend::{Address, MemoryKind, NativeHandle};
use crate::error::{ErrorKind, Result, bail, ensure, error};
use crate::handle::Header;

type Deleter = Box<dyn FnOnce() + Send>;

/// Inside the runtime, a device is its index in `devices`.
#[repr(C)]
pub struct Context {
    pub(crate) header: Header,
    devices: Vec<Arc<Device>>,
    /// A default context spans every GPU, and a process should touch only those that it uses.
    opened: Vec<OnceCell<OpenDevice>>,
    streams: Arc<StreamList>,
    pub(super) usm: UsmTable,
    pub(super) handed_over: HandedOver,
    pub(super) arrays: Arrays,
    pub(super) holdings: Holdings,
    pub(super) registered: Registered,
    pub(super) address_space: AddressSpace,
    pub(super) default_pools: DefaultPools,
    pub(super) allocator: Arc<Allocator>,
    pub(super) scheduler: Arc<Scheduler>,
    pub(super) pump: Arc<Pump>,
    pub(super) followers: Followers,
    deleters: Mutex<Vec<Deleter>>,
}

pub(super) struct OpenDevice {
    pub session: Arc<Session>,
    pub streams: Streams,
    pub clock: Clock,
}

impl Context {
    pub fn new(listed: &[Arc<Device>]) -> Result<Arc<Self>> {
        ensure!(!listed.is_empty(), InvalidValue, "a context needs at least one device");
        let mut devices = Vec::<Arc<Device>>::new();
        for device in listed {
            let is_sibling = Arc::ptr_eq(&device.platform(), &listed[0].platform());
            ensure!(is_sibling, InvalidObject(Device), "the devices of a context must share a platform");
            if !devices.iter().any(|known| Arc::ptr_eq(known, device)) {
                devices.push(Arc::clone(device));
            }
        }
        let (streams, scheduler) = (Arc::<StreamList>::default(), Arc::<Scheduler>::default());
        let context = Arc::new(Self {
            header: Header::new::<Self>(),
            opened: devices.iter().map(|_| OnceCell::new()).collect(),
            usm: UsmTable::default(),
            handed_over: HandedOver::default(),
            holdings: Holdings::default(),
            arrays: Arrays::default(),
            registered: Registered::default(),
            address_space: AddressSpace::default(),
            default_pools: DefaultPools::default(),
            allocator: Allocator::new(&devices, &streams, &scheduler),
            pump: Arc::default(),
            followers: Followers::default(),
            deleters: Mutex::default(),
            devices,
            streams,
            scheduler,
        });
        instance::register(&context);
        Ok(context)
    }

    /// Works in a native context, on whichever of the candidates it belongs to.
    pub fn from_native(native: NativeHandle, candidates: &[Arc<Device>], owned: bool) -> Result<Arc<Self>> {
        ensure!(native != 0, InvalidValue, "the native context is null");
        for device in candidates {
            if let Some(session) = device.adopt(native, owned)? {
                let context = Self::new(std::slice::from_ref(device))?;
                context.opened[0].get_or_init(|| context.equip(&session));
                return Ok(context);
            }
        }
        bail!(InvalidObject(Context), "the native context {native:#x} is on none of the given devices")
    }

    /// The native context of the first device.
    pub fn native(&self) -> Result<NativeHandle> {
        self.devices[0].native()?;
        Ok(self.open(0)?.session.driver().native_context())
    }

    pub fn devices(&self) -> &[Arc<Device>] {
        &self.devices
    }

    /// Runs `deleter` when the context ends, while its native objects still work.
    pub fn on_release(&self, deleter: impl FnOnce() + Send + 'static) {
        self.deleters.lock().push(Box::new(deleter));
    }

    pub(super) fn index_of(&self, device: &Device) -> Result<usize> {
        self.devices.iter().position(|known| std::ptr::eq(&**known, device)).ok_or_else(|| {
            error!(InvalidObject(Device), "the device {} is not in this context", device.description().name)
        })
    }

    /// Refuses an object that belongs to `other`.
    #[inline]
    pub(super) fn ensure_same(&self, other: &Self, object: &str) -> Result {
        ensure!(std::ptr::eq(self, other), InvalidObject(Context), "the {object} belongs to another context");
        Ok(())
    }

    #[inline]
    pub(super) fn open(&self, device: usize) -> Result<&OpenDevice> {
        self.opened[device].get_or_try_init(|| Ok(self.equip(self.devices[device].primary_session()?)))
    }

    /// A device for work that any could do, without opening another.
    pub(super) fn any_device(&self) -> usize {
        self.opened.iter().position(|opened| opened.get().is_some()).unwrap_or(0)
    }

    fn equip(&self, session: &Arc<Session>) -> OpenDevice {
        let settle_at_thread_exit = self.devices[0].description().markers_need_their_stream;
        OpenDevice {
            session: Arc::clone(session),
            streams: Streams::new(session, &self.streams, settle_at_thread_exit),
            clock: Clock::default(),
        }
    }

    pub(super) fn allocate(&self, kind: MemoryKind, device: usize, size: usize) -> Result<(Address, Rental)> {
        let session = &self.open(device)?.session;
        with_room(|| self.allocator.allocate(session, kind, device, size))
    }

    /// Waits for all work submitted so far.
    pub(super) fn finish(&self) -> Result {
        self.scheduler.horizon().inspect(|&horizon| self.scheduler.wait_until_past(horizon));
        self.finish_issued()
    }

    /// Waits for all that is on streams, but for no held command, which may wait for the caller.
    pub(super) fn finish_issued(&self) -> Result {
        self.streams.unfinished().wait()
    }

    /// Waits for all submitted work that can finish.
    pub(super) fn drain(&self) {
        self.scheduler.close();
        self.pump.stop();
        self.allocator.stop_tidying();
        self.finish_issued().ok();
        self.followers.stop();
    }

    pub(super) fn close(&self) {
        self.opened.iter().filter_map(OnceCell::get).for_each(|opened| opened.session.close());
    }
}

impl Drop for Context {
    fn drop(&mut self) {
        self.drain();
        self.deleters.get_mut().drain(..).rev().for_each(|deleter| deleter());
    }
}

/// Runs `create`, and if memory runs out, empties every cache and runs it again.
pub(super) fn with_room<T>(create: impl Fn() -> Result<T>) -> Result<T> {
    match create() {
        Err(error) if error.kind() == ErrorKind::OutOfMemory => {
            instance::contexts().iter().for_each(|context| context.allocator.give_way());
            create()
        }
        result => result,
    }
}
