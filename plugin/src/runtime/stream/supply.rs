//! Which stream does a piece of work: one leased to an in-order queue, or one of a thread's lanes.

use std::cell::RefCell;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

use crossbeam_utils::CachePadded;
use parking_lot::Mutex;

use super::{Dependencies, Stream, StreamList};
use crate::backend::{Priority, Resource, StreamHandle, StreamKind};
use crate::error::Result;
use crate::process;
use crate::runtime::session::Session;
use crate::runtime::thread;

/// Past this many, in-order queues share streams.
const LEASED_STREAMS: usize = 128;

/// Past this many live threads, threads share lanes.
const SEATS: usize = 64;

/// A CUDA context has 8 hardware queues, so more lanes would not overlap.
const LANES_PER_THREAD: usize = 8;

/// How many lanes all threads together may have, beyond the first of each.
const EXTRA_LANES: usize = 64;

/// Submissions closer than this are a burst, in which polling would cost more than it finds.
const BURST_GAP: Duration = Duration::from_micros(50);

/// The streams of one device in one context.
pub struct Streams {
    session: Arc<Session>,
    list: Arc<StreamList>,
    leased: Mutex<Vec<Lease>>,
    seats: Vec<CachePadded<Mutex<[Lanes; LaneSet::COUNT]>>>,
    extra_lanes: AtomicUsize,
    settle_at_thread_exit: bool,
}

/// A claim on a stream.
#[derive(Clone)]
pub struct Lease(Arc<Stream>, Arc<Holders>);

/// Only its count of references matters.
struct Holders;

impl Lease {
    pub fn stream(&self) -> &Arc<Stream> {
        &self.0
    }

    fn holders(&self) -> usize {
        Arc::strong_count(&self.1) - 1
    }
}

/// Which of a thread's sets of lanes a queue uses.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum LaneSet {
    Own(Priority),
    /// The driver's per-thread default stream.
    Driver,
}

impl LaneSet {
    const COUNT: usize = 4;

    fn index(self) -> usize {
        match self {
            Self::Own(priority) => priority as usize,
            Self::Driver => Self::COUNT - 1,
        }
    }

    fn kind(self) -> StreamKind {
        match self {
            Self::Own(priority) => StreamKind::Independent(priority),
            Self::Driver => StreamKind::PerThread,
        }
    }
}

#[derive(Default)]
struct Lanes {
    streams: Vec<Arc<Stream>>,
    /// The thread that sits here, and the index of its default stream.
    owner: u64,
    home: usize,
    next: usize,
    last_search: Option<Instant>,
}

impl Streams {
    pub fn new(session: &Arc<Session>, list: &Arc<StreamList>, settle_at_thread_exit: bool) -> Self {
        Self {
            session: Arc::clone(session),
            list: Arc::clone(list),
            leased: Mutex::default(),
            seats: (0..SEATS).map(|_| CachePadded::default()).collect(),
            extra_lanes: 0.into(),
            settle_at_thread_exit,
        }
    }

    /// An idle stream if the bound allows, and otherwise the least shared.
    pub fn lease(&self, kind: StreamKind) -> Result<Lease> {
        let mut leased = self.leased.lock();
        let candidates = || leased.iter().filter(|lease| lease.0.kind == Some(kind));
        let unused = || candidates().filter(|lease| lease.holders() == 0);
        let must_share = kind == StreamKind::Legacy || leased.len() >= LEASED_STREAMS;
        let found = unused()
            .find(|lease| lease.0.is_idle())
            .or_else(|| unused().find(|lease| lease.0.poll_idle()))
            .or_else(|| candidates().filter(|_| must_share).min_by_key(|lease| lease.holders()));
        if let Some(lease) = found {
            return Ok(lease.clone());
        }
        let lease = Lease(self.create(kind)?, Arc::new(Holders));
        leased.push(lease.clone());
        Ok(lease)
    }

    /// Takes in a stream of the program's, until [`Self::disown`].
    pub fn adopt(&self, handle: StreamHandle, owned: bool) -> Arc<Stream> {
        self.add(handle, None, owned)
    }

    /// Waits for the stream, since the program may destroy it next.
    pub fn disown(&self, stream: &Arc<Stream>) {
        stream.last_point().wait().ok();
        self.list.remove(stream);
    }

    /// The calling thread's default stream.
    pub fn home(&self, set: LaneSet) -> Result<Arc<Stream>> {
        self.with_lanes(set, |lanes| Ok(lanes.home))
    }

    /// The calling thread's best stream for work that follows `after`: the one where that ends, or
    /// else one that is idle, so that independent work overlaps.
    pub fn lane(&self, set: LaneSet, after: &Dependencies) -> Result<Arc<Stream>> {
        self.with_lanes(set, |lanes| {
            if set == LaneSet::Driver {
                return Ok(lanes.home);
            }
            if let Some(chained) = lanes.streams.iter().position(|stream| after.ends(stream)) {
                return Ok(chained);
            }
            if lanes.streams[lanes.home].is_idle() {
                return Ok(lanes.home);
            }
            let now = Instant::now();
            let in_burst = lanes.last_search.replace(now).is_some_and(|last| now - last < BURST_GAP);
            self.vacancy(lanes, set, !in_burst)
        })
    }

    fn with_lanes(
        &self,
        set: LaneSet,
        choose: impl FnOnce(&mut Lanes) -> Result<usize>,
    ) -> Result<Arc<Stream>> {
        let thread = thread::identity();
        let lanes = &mut self.seats[thread.seat % SEATS].lock()[set.index()];
        if lanes.owner != thread.serial {
            // The last thread here may have left work running, which this one must not queue behind.
            lanes.home = self.vacancy(lanes, set, true)?;
            lanes.owner = thread.serial;
            if set == LaneSet::Driver && self.settle_at_thread_exit {
                settle_at_thread_exit(&lanes.streams[lanes.home]);
            }
        }
        let index = choose(lanes)?;
        Ok(Arc::clone(&lanes.streams[index]))
    }

    /// An idle lane, or else a new one, or else the next in turn.
    fn vacancy(&self, lanes: &mut Lanes, set: LaneSet, poll: bool) -> Result<usize> {
        let idle = lanes.streams.iter().position(|stream| stream.is_idle());
        if let Some(idle) =
            idle.or_else(|| lanes.streams.iter().position(|stream| poll && stream.poll_idle()))
        {
            return Ok(idle);
        }
        let claim_extra = |used| (used < EXTRA_LANES).then_some(used + 1);
        let count = lanes.streams.len();
        if count == 0
            || count < LANES_PER_THREAD && self.extra_lanes.try_update(Relaxed, Relaxed, claim_extra).is_ok()
        {
            lanes.streams.push(self.create(set.kind())?);
            return Ok(count);
        }
        lanes.next = (lanes.next + 1) % count;
        Ok(lanes.next)
    }

    fn create(&self, kind: StreamKind) -> Result<Arc<Stream>> {
        let driver = self.session.driver();
        let handle = driver.create_stream(kind)?;
        Ok(self.add(handle, Some(kind), driver.default_stream_kind(handle).is_none()))
    }

    fn add(&self, handle: StreamHandle, kind: Option<StreamKind>, owned: bool) -> Arc<Stream> {
        let owned = owned.then(|| self.session.own(Resource::Stream(handle)));
        let stream = Arc::new(Stream::new(&self.session, &self.list, handle, kind, owned));
        self.list.add(&stream);
        stream
    }
}

/// Learns that a per-thread stream's work is done before the driver destroys the stream, so that its
/// markers are never asked about again.
fn settle_at_thread_exit(stream: &Arc<Stream>) {
    struct Settle(Weak<Stream>, u32);

    impl Drop for Settle {
        fn drop(&mut self) {
            if let Some(stream) = self.0.upgrade().filter(|_| self.1 == process::generation()) {
                stream.last_point().wait().ok();
            }
        }
    }

    // Apart from the thread's other state: destructors run in reverse order of first use, and this one
    // must come before the driver's. So the driver is called first.
    thread_local!(static STREAMS: RefCell<Vec<Settle>> = const { RefCell::new(Vec::new()) });
    stream.checkpoint().ok();
    let remember = |streams: &RefCell<Vec<Settle>>| {
        let mut streams = streams.borrow_mut();
        streams.retain(|known| known.0.strong_count() > 0);
        if !streams.iter().any(|known| known.0.as_ptr() == Arc::as_ptr(stream)) {
            streams.push(Settle(Arc::downgrade(stream), process::generation()));
        }
    };
    STREAMS.try_with(remember).ok();
}
