//! Streams, whose progress is a rising number. A command is a [`Point`]: a stream and its number.
//! The driver is asked only when comparing numbers gives no answer.

mod activity;
mod backlog;
mod clock;
mod follower;
mod list;
mod point;
mod pump;
mod replay;
mod supply;

use std::collections::VecDeque;
use std::sync::atomic::{AtomicU8, AtomicU64, AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};

pub use clock::{Anchor, Clock};
use crossbeam_utils::CachePadded;
pub use follower::Followers;
pub use list::StreamList;
use parking_lot::Mutex;
pub use point::{Dependencies, Marker, Point};
pub use pump::Pump;
pub use supply::{LaneSet, Lease, Streams};

use self::activity::Activity;
use self::backlog::{Backlog, Deferred};
use self::replay::Replayer;
use super::pool::Pool;
use super::session::{Owned, Session};
use super::thread;
use crate::backend::{Driver, StreamHandle, StreamKind};
use crate::error::{Error, Result};

/// A program that never waits would never free a marker, so each this many marks the stream polls.
const MARKS_PER_POLL: usize = 64;

pub struct Stream {
    /// Held while work goes to the driver.
    state: CachePadded<Mutex<State>>,
    backlog: Mutex<Backlog>,
    submitted: AtomicU64,
    completed: AtomicU64,
    /// What the driver refused after the call that asked for it had succeeded. Later uses report it.
    failure: OnceLock<Error>,
    /// How many queues share this stream with native code, whose work has no numbers.
    exposures: AtomicUsize,
    /// `None` for a stream that the program made.
    kind: Option<StreamKind>,
    handle: StreamHandle,
    activity: Arc<Activity>,
    session: Arc<Session>,
    _owned: Option<Owned>,
}

#[derive(Default)]
struct State {
    /// The last command that the driver has.
    issued: u64,
    /// What was last taken from the backlog.
    batch: Vec<Deferred>,
    replayer: Replayer,
    /// Markers recorded after these commands, oldest first.
    marks: VecDeque<(u64, Arc<Marker>)>,
    plain_markers: Pool<Marker>,
    timed_markers: Pool<Marker>,
    /// The last thread to submit to a per-thread stream.
    thread: u64,
}

/// What is recorded around a command.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mark {
    /// Nothing. Whoever needs the command's end records a marker then, behind any later work.
    Lazy,
    End,
    Timed,
}

pub struct Submitted {
    pub point: Point,
    /// The start and the end, for [`Mark::Timed`].
    pub timed: Option<[Arc<Marker>; 2]>,
}

impl Stream {
    fn new(
        session: &Arc<Session>,
        list: &StreamList,
        handle: StreamHandle,
        kind: Option<StreamKind>,
        owned: Option<Owned>,
    ) -> Self {
        Self {
            state: CachePadded::default(),
            backlog: Mutex::default(),
            failure: OnceLock::new(),
            submitted: 0.into(),
            completed: 0.into(),
            exposures: 0.into(),
            kind,
            handle,
            activity: Arc::clone(&list.activity),
            session: Arc::clone(session),
            _owned: owned,
        }
    }

    pub fn handle(&self) -> StreamHandle {
        self.handle
    }

    /// Queues `work` behind the stream's earlier work and behind `after`, without waiting for either.
    pub fn submit(
        self: &Arc<Self>,
        after: &Dependencies,
        mut mark: Mark,
        work: impl FnOnce(&dyn Driver, StreamHandle) -> Result,
    ) -> Result<Submitted> {
        let driver = self.session.driver();
        // Before our own lock is taken, since this takes those of other streams.
        after.order(self)?;

        let mut state = self.state.lock();
        let mut backlog = self.backlog.lock();
        backlog.take(usize::MAX, &mut state.batch);
        // Even failed work is counted, since its first steps may be running.
        let number = self.count_command(&backlog);
        drop(backlog);
        self.issue_batch(&mut state);
        state.issued = number;
        self.check()?;

        self.retire_marks(&mut state)?;
        if self.is_per_thread() {
            self.follow_last_thread(&mut state)?;
            // No other thread can reach this stream to record a marker later.
            mark = if mark == Mark::Lazy { Mark::End } else { mark };
        }
        let timed = mark == Mark::Timed;
        // Made first, so that a lack of markers refuses the command before it runs.
        let end = (mark != Mark::Lazy).then(|| self.marker(&mut state, timed)).transpose()?;
        let start = timed.then(|| self.record(&mut state, true)).transpose()?;
        self.or_settle(work(driver, self.handle))?;
        let timed = start.and_then(|start| Some([start, end.clone()?]));
        if let Some(end) = end {
            match driver.record(self.handle, end.handle()) {
                Ok(()) => state.marks.push_back((number, end)),
                // The command runs, so it must not seem refused.
                Err(failure) => drop(self.failure.set(failure)),
            }
        }
        Ok(Submitted { point: Point::new(self, number), timed })
    }

    /// A point behind everything on the stream, native work included.
    pub fn checkpoint(self: &Arc<Self>) -> Result<Point> {
        Ok(self.submit(&Dependencies::default(), Mark::Lazy, |_, _| Ok(()))?.point)
    }

    /// Notes that native code may submit here, until the result is dropped.
    pub fn expose(self: &Arc<Self>) -> Exposure {
        self.exposures.fetch_add(1, Ordering::SeqCst);
        self.activity.note();
        self.issue_up_to(&mut self.state.lock(), u64::MAX);
        Exposure(Arc::clone(self))
    }

    /// The number of a new command. The backlog's lock keeps numbers in the order of the commands.
    fn count_command(&self, _locked: &Backlog) -> u64 {
        let number = self.submitted.load(Ordering::Relaxed) + 1;
        self.submitted.store(number, Ordering::SeqCst);
        self.activity.note();
        number
    }

    /// Lets no work run on after an error, since the caller may then free what that work uses.
    #[inline]
    fn or_settle<T>(&self, result: Result<T>) -> Result<T> {
        result.inspect_err(|_| drop(self.session.driver().drain(self.handle)))
    }

    fn check(&self) -> Result {
        self.failure.get().cloned().map_or(Ok(()), Err)
    }

    fn is_per_thread(&self) -> bool {
        self.kind == Some(StreamKind::PerThread)
    }

    fn last_point(self: &Arc<Self>) -> Point {
        Point::new(self, self.submitted.load(Ordering::Acquire))
    }

    /// Whether all work is known to be done. It does not ask the driver.
    fn is_idle(&self) -> bool {
        self.has_completed(self.submitted.load(Ordering::SeqCst))
    }

    fn poll_idle(self: &Arc<Self>) -> bool {
        self.last_point().probe().unwrap_or(false)
    }

    fn has_completed(&self, number: u64) -> bool {
        self.completed.load(Ordering::Acquire) >= number
    }

    fn complete(&self, number: u64) {
        self.completed.fetch_max(number, Ordering::Release);
    }

    fn marker(&self, state: &mut State, timed: bool) -> Result<Arc<Marker>> {
        let pool = if timed { &mut state.timed_markers } else { &mut state.plain_markers };
        pool.acquire(|| Marker::create(&self.session, timed)).cloned()
    }

    fn record(&self, state: &mut State, timed: bool) -> Result<Arc<Marker>> {
        let marker = self.marker(state, timed)?;
        self.session.driver().record(self.handle, marker.handle()).map(|()| marker)
    }

    /// The first mark at or after a command, or `None` if the command is known to be complete.
    fn mark_for(&self, number: u64) -> Result<Option<(u64, Arc<Marker>)>> {
        if self.has_completed(number) {
            return Ok(None);
        }
        let mut state = self.state.lock();
        if self.has_completed(number) {
            return Ok(None);
        }
        self.issue_up_to(&mut state, number);
        self.check()?;
        self.mark_at(&mut state, number).map(Some)
    }

    fn mark_at(&self, state: &mut State, number: u64) -> Result<(u64, Arc<Marker>)> {
        let index = state.marks.partition_point(|&(marked, _)| marked < number);
        if index == state.marks.len() {
            let marker = self.record(state, false)?;
            state.marks.push_back((state.issued, marker));
        }
        Ok(state.marks[index].clone())
    }

    fn retire_marks(&self, state: &mut State) -> Result {
        if state.marks.len() % MARKS_PER_POLL == MARKS_PER_POLL - 1 {
            let (number, marker) = &state.marks[state.marks.len() / 2];
            if !self.has_completed(*number) && marker.is_reached()? {
                self.complete(*number);
            }
        }
        while state.marks.pop_front_if(|&mut (number, _)| self.has_completed(number)).is_some() {}
        Ok(())
    }

    /// On a new thread the handle means another stream. Numbers must still complete in order.
    fn follow_last_thread(&self, state: &mut State) -> Result {
        let thread = thread::identity().serial;
        match state.marks.back() {
            Some((_, last)) if state.thread != thread => {
                self.session.driver().order_after(self.handle, last.handle())?;
            }
            _ => {}
        }
        state.thread = thread;
        Ok(())
    }
}

/// See [`Stream::expose`].
pub struct Exposure(Arc<Stream>);

impl Exposure {
    pub fn stream(&self) -> &Arc<Stream> {
        &self.0
    }
}

impl Drop for Exposure {
    fn drop(&mut self) {
        if !self.0.is_per_thread() {
            self.0.checkpoint().ok();
        }
        self.0.exposures.fetch_sub(1, Ordering::Relaxed);
    }
}
