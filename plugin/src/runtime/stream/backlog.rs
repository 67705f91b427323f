//! Launches that have their numbers and are not with the driver yet, so that they can go as one graph.
//!
//! Whatever needs the stream as the driver has it issues the backlog first: other work, a wait, another
//! stream, native code. The [`Pump`](super::Pump) issues it when nothing else does.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use super::{Mark, Marker, Point, State, Stream, Submitted};
use crate::backend::{Launch, StreamKind};
use crate::error::Result;
use crate::runtime::pool::Pool;

/// A submitter that is this far ahead of the pump issues its own launches.
const CAPACITY: usize = 128;

/// The newest launches stay behind while a burst lasts. A SYCL runtime holds their events for a moment,
/// and each event that is held would end a graph.
const KEPT: usize = 3;

/// From this length on, a graph costs the device no more for each launch than a longer one.
const WORTHWHILE_RUN: usize = 8;

/// With this many launches unfinished, the device needs no more, and the driver may block the thread
/// that gives it one.
const DEEP: u64 = 256;

#[derive(Default)]
pub struct Backlog {
    launches: VecDeque<Deferred>,
    spare_arguments: Vec<Vec<u8>>,
    timed_markers: Pool<Marker>,
    /// Whether the pump knows of the stream.
    pub is_listed: bool,
}

pub struct Deferred {
    pub launch: Launch<'static>,
    number: u64,
    time: u64,
    /// The program has its event.
    is_held: bool,
    /// Something waits for it that has no event.
    is_pinned: bool,
    timed: Option<[Arc<Marker>; 2]>,
}

/// What the pump met in a backlog.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub enum Found {
    Nothing,
    Launches,
    /// Launches that the device has no room for.
    DeepStream,
}

impl Deferred {
    fn needs_mark(&self) -> bool {
        self.is_held || self.is_pinned
    }
}

impl Backlog {
    pub fn is_empty(&self) -> bool {
        self.launches.is_empty()
    }

    fn find(&mut self, number: u64) -> Option<&mut Deferred> {
        let index = number.checked_sub(self.launches.front()?.number)?;
        self.launches.get_mut(index as usize)
    }

    /// How many launches are worth issuing while their burst goes on.
    fn ripe(&self, overdue_before: u64) -> usize {
        let waiting = self.launches.len();
        match waiting.saturating_sub(KEPT) / WORTHWHILE_RUN {
            0 if self.launches.front().is_some_and(|oldest| oldest.time < overdue_before) => {
                1 << waiting.ilog2()
            }
            runs => runs * WORTHWHILE_RUN,
        }
    }

    /// Swaps the oldest launches for the spent ones in `batch`.
    pub(super) fn take(&mut self, count: usize, batch: &mut Vec<Deferred>) {
        self.spare_arguments.extend(batch.drain(..).map(|spent| spent.launch.arguments.into_owned()));
        batch.extend(self.launches.drain(..count.min(self.launches.len())));
    }
}

impl Stream {
    /// Adds a launch to the backlog, unless native code may use the stream. It also says whether the
    /// pump has yet to learn of the stream.
    #[inline]
    pub(super) fn defer(
        self: &Arc<Self>,
        launch: &Launch,
        mark: Mark,
        time: u64,
    ) -> Result<Option<(Submitted, bool)>> {
        let mut backlog = self.backlog.lock();
        if !matches!(self.kind, Some(StreamKind::Independent(_))) || self.exposures.load(Relaxed) > 0 {
            return Ok(None);
        }
        self.check()?;
        let mut marker = || backlog.timed_markers.acquire(|| Marker::create(&self.session, true)).cloned();
        let timed = if mark == Mark::Timed { Some([marker()?, marker()?]) } else { None };
        let launch = launch.to_static(backlog.spare_arguments.pop().unwrap_or_default());
        let (number, is_held) = (self.count_command(&backlog), mark != Mark::Lazy);
        backlog.launches.push_back(Deferred {
            launch,
            number,
            time,
            is_held,
            is_pinned: false,
            timed: timed.clone(),
        });
        let (is_full, is_new) = (backlog.launches.len() >= CAPACITY + KEPT, !backlog.is_listed);
        backlog.is_listed = true;
        drop(backlog);

        if is_full {
            self.issue_up_to(&mut self.state.lock(), number - KEPT as u64);
        }
        Ok(Some((Submitted { point: Point::new(self, number), timed }, is_new)))
    }

    /// Notes that the program has released the event of a command.
    #[inline]
    pub(super) fn abandon(&self, number: u64) {
        if let Some(deferred) = self.backlog.lock().find(number) {
            deferred.is_held = false;
        }
    }

    /// Makes sure that a command gets a marker of its own, and says whether it is in the backlog.
    pub(super) fn pin(&self, number: u64) -> bool {
        self.backlog.lock().find(number).map(|deferred| deferred.is_pinned = true).is_some()
    }

    /// Does the pump's work without waiting for a lock or for the device. With no time for
    /// `overdue_before`, the burst is over.
    pub(super) fn pump(&self, overdue_before: Option<u64>) -> Found {
        let due =
            |backlog: &Backlog| overdue_before.map_or(backlog.launches.len(), |time| backlog.ripe(time));
        match self.backlog.lock() {
            backlog if backlog.is_empty() => return Found::Nothing,
            backlog if due(&backlog) == 0 => return Found::Launches,
            _ => {}
        }
        let Some(mut state) = self.state.try_lock() else { return Found::DeepStream };
        if self.is_deep(&mut state).unwrap_or(false) {
            return Found::DeepStream;
        }
        let mut backlog = self.backlog.lock();
        let count = due(&backlog);
        backlog.take(count, &mut state.batch);
        drop(backlog);
        self.issue_batch(&mut state);
        Found::Launches
    }

    pub(super) fn issue_up_to(&self, state: &mut State, number: u64) {
        if number > state.issued {
            self.backlog.lock().take((number - state.issued) as usize, &mut state.batch);
            self.issue_batch(state);
        }
    }

    /// Issues `state.batch`. The calls that made its launches have returned, so a failure goes to those
    /// that use the stream next. Each kernel has run before, which leaves only a failure of the device.
    pub(super) fn issue_batch(&self, state: &mut State) {
        let batch = std::mem::take(&mut state.batch);
        if let Some(last) = batch.last() {
            let mut runs = batch.split_inclusive(Deferred::needs_mark);
            if let Err(failure) = runs.try_for_each(|run| self.issue_run(state, run)) {
                self.failure.set(failure).ok();
            }
            state.issued = last.number;
        }
        state.batch = batch;
    }

    /// Only the last launch of a run may need a mark.
    fn issue_run(&self, state: &mut State, run: &[Deferred]) -> Result {
        let driver = self.session.driver();
        let (last, others) = run.split_last().expect("a run is not empty");
        let end = if let Some([start, end]) = last.timed.as_ref().filter(|_| last.needs_mark()) {
            state.replayer.issue(&self.session, self.handle, others)?;
            driver.record(self.handle, start.handle())?;
            driver.launch(self.handle, &last.launch)?;
            driver.record(self.handle, end.handle())?;
            Arc::clone(end)
        } else {
            state.replayer.issue(&self.session, self.handle, run)?;
            // Some marks are only there to show how deep the stream is.
            let marked = state.marks.back().map_or(self.completed.load(Relaxed), |&(number, _)| number);
            if !last.needs_mark() && last.number - marked < DEEP / 2 {
                return Ok(());
            }
            self.record(state, false)?
        };
        state.marks.push_back((last.number, end));
        self.retire_marks(state)
    }

    fn is_deep(&self, state: &mut State) -> Result<bool> {
        let Some(shallow) = state.issued.checked_sub(DEEP).filter(|&number| !self.has_completed(number))
        else {
            return Ok(false);
        };
        let (number, marker) = self.mark_at(state, shallow)?;
        let is_reached = marker.is_reached()?;
        if is_reached {
            self.complete(number);
        }
        Ok(!is_reached)
    }
}
