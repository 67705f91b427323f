//! Pools of USM, and allocation in the order of a queue.
//!
//! A pool keeps accounts and holds no memory. Its allocations come from the context's cache like any others,
//! and outlive it.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Weak};

use parking_lot::Mutex;

use crate::backend::{Address, MemoryKind};
use crate::error::{Result, ensure, error};
use crate::handle::Header;
use crate::runtime::{CommandKind, Context, Device, Event, Queue, QueueProperties, Submission, Target};

#[derive(Clone, Copy, Debug, Default)]
pub struct PoolProperties {
    pub is_zeroed: bool,
    /// Of all its live allocations together. 0 is no limit.
    pub max_size: usize,
}

#[repr(C)]
pub struct UsmPool {
    pub(crate) header: Header,
    /// A hint of how much freed memory to keep, which the context's cache has no need of.
    pub release_threshold: AtomicUsize,
    pub used: AtomicUsize,
    pub most_used: AtomicUsize,
    properties: PoolProperties,
    context: Weak<Context>,
    /// A default pool belongs to its context, and so cannot keep it.
    _kept: Option<Arc<Context>>,
}

/// By the index of their device.
#[derive(Default)]
pub struct DefaultPools(Mutex<BTreeMap<usize, Arc<UsmPool>>>);

/// What one allocation counts for in its pool.
pub(super) struct Share {
    pool: Weak<UsmPool>,
    size: usize,
}

impl Share {
    pub fn pool(&self) -> Option<Arc<UsmPool>> {
        self.pool.upgrade()
    }
}

impl Drop for Share {
    fn drop(&mut self) {
        self.pool().inspect(|pool| _ = pool.used.fetch_sub(self.size, Relaxed));
    }
}

impl UsmPool {
    pub fn new(context: &Arc<Context>, properties: PoolProperties) -> Arc<Self> {
        Self::create(context, properties, Some(Arc::clone(context)))
    }

    /// The pool of a queue's allocations that name none.
    pub fn default_of(context: &Arc<Context>, device: &Device) -> Result<Arc<Self>> {
        let (index, create) =
            (context.index_of(device)?, || Self::create(context, PoolProperties::default(), None));
        Ok(Arc::clone(context.default_pools.0.lock().entry(index).or_insert_with(create)))
    }

    fn create(context: &Arc<Context>, properties: PoolProperties, kept: Option<Arc<Context>>) -> Arc<Self> {
        Arc::new(Self {
            header: Header::new::<Self>(),
            release_threshold: 0.into(),
            used: 0.into(),
            most_used: 0.into(),
            properties,
            context: Arc::downgrade(context),
            _kept: kept,
        })
    }

    pub fn context(&self) -> Result<Arc<Context>> {
        self.context
            .upgrade()
            .ok_or_else(|| error!(InvalidObject(UsmPool), "the pool's context was released"))
    }

    pub fn properties(&self) -> PoolProperties {
        self.properties
    }

    /// Gives the driver back all the context's memory that is not in use.
    pub fn trim(&self) -> Result {
        self.context().map(|context| context.allocator.give_way())
    }

    /// As [`Context::allocate_usm`].
    pub fn allocate(
        self: &Arc<Self>,
        context: &Arc<Context>,
        kind: MemoryKind,
        device: Option<&Device>,
        size: usize,
        alignment: usize,
    ) -> Result<Address> {
        let address = self.charge(context, size, || context.allocate_usm(kind, device, size, alignment))?;
        if self.properties.is_zeroed {
            let device = device.unwrap_or(&context.devices()[context.any_device()]);
            let queue = Queue::new(context, device, QueueProperties::default());
            let zero =
                |queue| self.prepare(&queue, address, size, Submission::plain(CommandKind::UsmFill, true));
            queue.and_then(zero).inspect_err(|_| drop(context.usm.take(address)))?;
        }
        Ok(address)
    }

    fn charge(
        self: &Arc<Self>,
        context: &Context,
        size: usize,
        allocate: impl FnOnce() -> Result<Address>,
    ) -> Result<Address> {
        ensure!(
            std::ptr::eq(self.context.as_ptr(), context),
            InvalidObject(Context),
            "the pool belongs to another context"
        );
        let address = allocate()?;
        let (used, limit) = (self.used.fetch_add(size, Relaxed) + size, self.properties.max_size);
        context.usm.charge(address, Share { pool: Arc::downgrade(self), size });
        if limit != 0 && used > limit {
            drop(context.usm.take(address));
            return Err(error!(OutOfMemory, "{size} more bytes pass the pool's limit of {limit}"));
        }
        self.most_used.fetch_max(used, Relaxed);
        Ok(address)
    }

    fn prepare(
        &self,
        queue: &Arc<Queue>,
        address: Address,
        size: usize,
        submission: Submission,
    ) -> Result<Option<Arc<Event>>> {
        let zeroed = if self.properties.is_zeroed { size } else { 0 };
        queue.fill(Target::Pointer(address).at(0), [zeroed, 1], &[0], submission)
    }
}

impl Queue {
    /// Memory for work that follows this command.
    pub fn allocate(
        self: &Arc<Self>,
        pool: Option<&Arc<UsmPool>>,
        kind: MemoryKind,
        size: usize,
        submission: Submission,
    ) -> Result<(Address, Option<Arc<Event>>)> {
        let (context, device) = (self.context(), self.device());
        let pool = pool.cloned().map_or_else(|| UsmPool::default_of(context, device), Ok)?;
        let address =
            pool.charge(context, size, || context.allocate_usm_for(Some(self), kind, Some(device), size, 0))?;
        let event =
            pool.prepare(self, address, size, submission).inspect_err(|_| drop(context.usm.take(address)))?;
        Ok((address, event))
    }

    /// Frees memory that no work uses but what this command follows.
    pub fn free(self: &Arc<Self>, address: Address, submission: Submission) -> Result<Option<Arc<Event>>> {
        let usm = &self.context().usm;
        let is_live = address == 0 || usm.find(address).is_some_and(|found| found.base == address);
        ensure!(
            is_live,
            InvalidValue,
            "{address:#x} is not the start of a live USM allocation of this context"
        );
        let event = self.synchronize(submission)?;
        if let Some(rental) = usm.take(address).filter(|_| !self.properties().out_of_order) {
            rental.bequeath(self);
        }
        Ok(event)
    }
}
