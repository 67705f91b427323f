//! Hands out memory, and takes back memory and driver objects only once all work submitted before
//! their release has finished. So no command has to keep anything alive.

use std::collections::VecDeque;
use std::sync::{Arc, Weak};
use std::thread::JoinHandle;

use parking_lot::{Mutex, MutexGuard};

use super::cache::{self, Block, Cache};
use super::janitor::Janitor;
use crate::backend::{Address, HOST_MEMORY_SIZE, MemoryKind, Resource};
use crate::error::Result;
use crate::runtime::scheduler::{Scheduler, Ticket};
use crate::runtime::session::{Owned, Session};
use crate::runtime::stream::{Dependencies, StreamList};
use crate::runtime::{Device, Queue};

/// A pool keeps at most this share of its memory unused, and at most [`MAX_UNUSED_SIZE`].
const UNUSED_SHARE: u64 = 8;
const MAX_UNUSED_SIZE: u64 = 4 << 30;

/// What a pool may keep unused for ever.
const NEGLIGIBLE_SIZE: usize = 16 << 20;

/// How many of the latest releases a queue searches for a block of its own.
const INHERITANCE_DEPTH: usize = 64;

pub struct Allocator {
    state: Mutex<State>,
    streams: Arc<StreamList>,
    scheduler: Arc<Scheduler>,
}

struct State {
    /// Host memory, then device and shared memory for each device.
    pools: Vec<Pool>,
    /// Oldest first. Each fence covers the ones before it.
    retired: VecDeque<(Fence, Goods)>,
    /// Counts allocations and releases.
    uses: u64,
    janitor: Janitor,
}

struct Pool {
    cache: Cache,
    retired_size: usize,
    limit: usize,
}

impl Pool {
    fn unused_size(&self) -> usize {
        self.cache.idle_size() + self.retired_size
    }
}

/// The work that was unfinished at a release.
struct Fence {
    issued: Dependencies,
    /// The scheduler's horizon, while commands below it have yet to reach a stream.
    held: Option<Ticket>,
    /// An in-order queue whose later commands follow every use of the goods, and so may have them now.
    heir: Weak<Queue>,
}

enum Goods {
    Block { block: Block, pool: usize },
    Object { _owned: Owned },
}

/// A block or a driver object, which goes back to the allocator when this is dropped.
pub struct Rental {
    allocator: Arc<Allocator>,
    goods: Option<Goods>,
}

impl Rental {
    /// Gives back at once what no unfinished work uses.
    pub fn return_unused(mut self) {
        if let Some(goods) = self.goods.take() {
            self.allocator.release(goods, None);
        }
    }

    /// Gives back what no work uses but the commands so far of an in-order queue, and what those follow.
    pub fn bequeath(mut self, heir: &Arc<Queue>) {
        if let Some(goods) = self.goods.take() {
            let fence = self.allocator.fence().map(|fence| Fence { heir: Arc::downgrade(heir), ..fence });
            self.allocator.release(goods, fence);
        }
    }
}

impl Drop for Rental {
    fn drop(&mut self) {
        if let Some(goods) = self.goods.take() {
            self.allocator.release(goods, self.allocator.fence());
        }
    }
}

impl Allocator {
    pub fn new(devices: &[Arc<Device>], streams: &Arc<StreamList>, scheduler: &Arc<Scheduler>) -> Arc<Self> {
        let device_sizes = devices.iter().flat_map(|device| [device.description().memory.size; 2]);
        let pools = std::iter::once(*HOST_MEMORY_SIZE).chain(device_sizes).map(|size| Pool {
            cache: Cache::default(),
            retired_size: 0,
            limit: (size / UNUSED_SHARE).min(MAX_UNUSED_SIZE) as usize,
        });
        Arc::new(Self {
            state: Mutex::new(State {
                pools: pools.collect(),
                retired: VecDeque::new(),
                uses: 0,
                janitor: Janitor::default(),
            }),
            streams: Arc::clone(streams),
            scheduler: Arc::clone(scheduler),
        })
    }

    pub fn allocate(
        self: &Arc<Self>,
        session: &Arc<Session>,
        kind: MemoryKind,
        device: usize,
        size: usize,
    ) -> Result<(Address, Rental)> {
        let (pool, size) = (pool_index(kind, device), cache::block_size(size));
        let mut state = self.state.lock();
        state.uses += 1;
        let cached = state.pools[pool].cache.take(size).or_else(|| {
            self.reap(&mut state, true);
            state.pools[pool].cache.take(size)
        });
        drop(state);

        let block = match cached {
            Some(block) => block,
            None => {
                let address = session.driver().allocate(kind, cache::chunk_size(size))?;
                let memory = session.own(Resource::Memory(kind, address));
                self.state.lock().pools[pool].cache.add_chunk(address, memory, size)
            }
        };
        Ok((block.address, self.rental(Goods::Block { block, pool })))
    }

    /// A block that was lately left to this queue. See [`Rental::bequeath`].
    pub fn inherit(
        self: &Arc<Self>,
        heir: &Queue,
        kind: MemoryKind,
        size: usize,
    ) -> Option<(Address, Rental)> {
        let wanted = (pool_index(kind, heir.device_index()), cache::block_size(size));
        let mut state = self.state.lock();
        let mut latest = state.retired.iter().enumerate().rev().take(INHERITANCE_DEPTH);
        let (index, address) = latest.find_map(|(index, (fence, goods))| match goods {
            Goods::Block { block, pool }
                if (*pool, block.size) == wanted && std::ptr::eq(fence.heir.as_ptr(), heir) =>
            {
                Some((index, block.address))
            }
            _ => None,
        })?;
        state.pools[wanted.0].retired_size -= wanted.1;
        state.retired.remove(index).map(|(_, goods)| (address, self.rental(goods)))
    }

    /// Takes charge of a driver object, so that it is not destroyed under running work.
    pub fn guard(self: &Arc<Self>, owned: Owned) -> Rental {
        self.reap(&mut self.state.lock(), true);
        self.rental(Goods::Object { _owned: owned })
    }

    /// Returns to the driver all that is not in use, after waiting for the work that holds it up.
    pub fn give_way(&self) {
        let mut state = self.state.lock();
        for _ in 0..state.retired.len() {
            if !self.wait_for_oldest(&mut state) {
                break;
            }
        }
        let evicted: Vec<_> = state.pools.iter_mut().map(|pool| pool.cache.evict(0)).collect();
        drop(state);
        drop(evicted);
    }

    fn rental(self: &Arc<Self>, goods: Goods) -> Rental {
        Rental { allocator: Arc::clone(self), goods: Some(goods) }
    }

    /// `None` if no work is unfinished.
    #[inline]
    fn fence(&self) -> Option<Fence> {
        // In this order, a command that moves from the scheduler to a stream is seen in one or both.
        let held = self.scheduler.horizon();
        if held.is_none() && self.streams.is_idle() {
            return None;
        }
        let issued = self.streams.unfinished();
        (held.is_some() || !issued.is_complete()).then_some(Fence { issued, held, heir: Weak::new() })
    }

    fn release(self: &Arc<Self>, goods: Goods, fence: Option<Fence>) {
        let mut state = self.state.lock();
        state.uses += 1;
        let pool = match (goods, fence) {
            (Goods::Block { block, pool }, None) => {
                state.pools[pool].cache.put(block);
                pool
            }
            (Goods::Block { block, pool }, Some(fence)) => {
                state.pools[pool].retired_size += block.size;
                state.retired.push_back((fence, Goods::Block { block, pool }));
                pool
            }
            (object, None) => return MutexGuard::unlocked(&mut state, || drop(object)),
            (object, Some(fence)) => {
                state.retired.push_back((fence, object));
                return self.reap(&mut state, true);
            }
        };
        if !state.retired.is_empty() {
            self.reap(&mut state, false);
        }
        self.keep_within_limit(&mut state, pool);
        if state.janitor.is_resting() && state.pools[pool].unused_size() > NEGLIGIBLE_SIZE {
            let (allocator, mut uses_seen) = (Arc::clone(self), state.uses);
            state.janitor.start(move || allocator.tidy(&mut uses_seen));
        }
    }

    /// Gives way if nothing has happened since the last call, and says whether it did. While the device
    /// works it does not, since a driver's free would wait for that and hold up launches.
    fn tidy(&self, uses_seen: &mut u64) -> bool {
        let uses = self.state.lock().uses;
        if std::mem::replace(uses_seen, uses) != uses || !self.streams.unfinished().poll().unwrap_or(true) {
            return false;
        }
        self.give_way();
        let mut state = self.state.lock();
        let is_tidy = state.pools.iter().all(|pool| pool.unused_size() <= NEGLIGIBLE_SIZE);
        if is_tidy {
            state.janitor.rest();
        }
        is_tidy
    }

    pub fn stop_tidying(&self) {
        let thread = self.state.lock().janitor.stop();
        thread.map(JoinHandle::join);
    }

    /// Past the limit, a release waits for the device as the driver's own would.
    fn keep_within_limit(&self, state: &mut MutexGuard<State>, pool: usize) {
        while state.pools[pool].retired_size > state.pools[pool].limit && self.wait_for_oldest(state) {}
        let Pool { cache, retired_size, limit } = &mut state.pools[pool];
        if cache.idle_size() + *retired_size > *limit {
            let evicted = cache.evict(limit.saturating_sub(*retired_size));
            MutexGuard::unlocked(state, || drop(evicted));
        }
    }

    /// Says whether it could wait. It never waits for a held command, which may wait for the caller.
    fn wait_for_oldest(&self, state: &mut MutexGuard<State>) -> bool {
        self.reap(state, true);
        let Some((Fence { issued, held: None, .. }, _)) = state.retired.front() else { return false };
        let issued = issued.clone();
        let waited = MutexGuard::unlocked(state, || issued.wait());
        self.reap(state, true);
        waited.is_ok()
    }

    /// Takes back what is past its fence. Unless it may `poll`, it goes by what is already known.
    fn reap(&self, state: &mut MutexGuard<State>, poll: bool) {
        let mut objects = Vec::new();
        while !state.retired.is_empty() {
            if poll {
                self.follow_held_commands(state);
            }
            let (Fence { issued, held, .. }, _) = &state.retired[0];
            // After a fault nothing runs any more.
            if held.is_some() || !(issued.is_complete() || poll && issued.poll().unwrap_or(true)) {
                break;
            }
            match state.retired.pop_front() {
                Some((_, Goods::Block { block, pool })) => {
                    state.pools[pool].retired_size -= block.size;
                    state.pools[pool].cache.put(block);
                }
                object => objects.push(object),
            }
        }
        if !objects.is_empty() {
            MutexGuard::unlocked(state, || drop(objects));
        }
    }

    /// Once held commands have reached streams, fences wait for them there.
    fn follow_held_commands(&self, state: &mut State) {
        let has_passed = |fence: &Fence| fence.held.is_some_and(|horizon| self.scheduler.has_passed(horizon));
        let passed = state.retired.iter().take_while(|(fence, _)| has_passed(fence)).count();
        if passed > 0 {
            let issued = self.streams.unfinished();
            for (fence, _) in state.retired.iter_mut().take(passed) {
                (fence.issued, fence.held) = (issued.clone(), None);
            }
        }
    }
}

fn pool_index(kind: MemoryKind, device: usize) -> usize {
    match kind {
        MemoryKind::Host => 0,
        MemoryKind::Device => 1 + 2 * device,
        MemoryKind::Shared => 2 + 2 * device,
    }
}
