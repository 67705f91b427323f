//! Tells a burst of launches from lone ones, and issues the backlogs of a context's streams on a thread
//! of its own. That thread spins while a burst lasts, and sleeps for good soon after.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::thread::JoinHandle;
use std::time::Duration;

use crossbeam_utils::CachePadded;
use parking_lot::{Condvar, Mutex};

use super::backlog::Found;
use super::{Mark, Stream, Submitted};
use crate::backend::{CORES, Launch};
use crate::error::Result;
use crate::process::now;
use crate::runtime::thread;

/// A context's launches are a burst while they come closer than this. Those of all threads count, since
/// a SYCL runtime makes threads that launch one kernel take turns.
const BURST_GAP_NS: u64 = if cfg!(debug_assertions) { 200_000 } else { 16_000 };

/// How many of a thread's launches in a burst, or after a wait, go straight to the driver, to give the device work meanwhile.
const LEADERS: u32 = 2;

/// The longest that a launch stays in a backlog while the device could take it.
const PATIENCE_NS: u64 = 8 * BURST_GAP_NS;

/// How long the thread outlasts a burst, so that a read-back between two costs no wake-up.
const LINGER_NS: u64 = 32 * BURST_GAP_NS;

/// Each look at a backlog takes its cache line from the submitter.
const LOOK_INTERVAL_NS: u64 = 6000;

/// Less than the device needs for the work that a deep stream has.
const NAP: Duration = Duration::from_micros(100);

#[derive(Default)]
pub struct Pump {
    /// When the last launch was offered.
    latest: CachePadded<AtomicU64>,
    state: Mutex<State>,
    wake: Condvar,
}

#[derive(Default)]
struct State {
    streams: Vec<Arc<Stream>>,
    thread: Option<JoinHandle<()>>,
    is_stopped: bool,
}

impl Pump {
    /// Takes a launch that depends on no other stream, if it is part of a burst.
    #[inline]
    pub fn offer(
        self: &Arc<Self>,
        stream: &Arc<Stream>,
        launch: &Launch,
        mark: Mark,
    ) -> Result<Option<Submitted>> {
        let time = now();
        let is_burst = time < self.latest.load(Relaxed) + BURST_GAP_NS;
        self.latest.store(time, Relaxed);
        let length = thread::with(|thread| {
            thread.burst_length.set(if is_burst { thread.burst_length.get().saturating_add(1) } else { 1 });
            thread.burst_length.get()
        });
        if length <= LEADERS || *CORES == 1 {
            return Ok(None);
        }
        let Some((submitted, is_new)) = stream.defer(launch, mark, time)? else { return Ok(None) };
        if is_new && !self.add(stream) {
            stream.backlog.lock().is_listed = false;
            stream.checkpoint()?;
        }
        Ok(Some(submitted))
    }

    /// Ends the thread. Waiting for the streams issues what they still have.
    pub fn stop(&self) {
        let mut state = self.state.lock();
        state.is_stopped = true;
        let thread = state.thread.take();
        drop(state);
        self.wake.notify_one();
        thread.map(JoinHandle::join);
    }

    /// Says whether there is a thread to serve the stream.
    #[cold]
    fn add(self: &Arc<Self>, stream: &Arc<Stream>) -> bool {
        let mut state = self.state.lock();
        if state.thread.is_none() && !state.is_stopped {
            let pump = Arc::clone(self);
            state.thread =
                std::thread::Builder::new().name("syclone-pump".into()).spawn(move || pump.work()).ok();
        }
        if state.thread.is_some() {
            state.streams.push(Arc::clone(stream));
            self.wake.notify_one();
        }
        state.thread.is_some()
    }

    fn work(&self) {
        let (mut streams, mut idle_since) = (Vec::new(), None);
        while self.gather(&mut streams, idle_since.take_if(|since| now() > *since + LINGER_NS).is_some()) {
            let time = now();
            let quiet_for = time.saturating_sub(self.latest.load(Relaxed));
            let overdue_before = (quiet_for < BURST_GAP_NS).then(|| time - PATIENCE_NS);
            let found = streams.iter().map(|stream| stream.pump(overdue_before)).max();
            idle_since = (found == Some(Found::Nothing)).then(|| idle_since.unwrap_or(time));
            if found == Some(Found::DeepStream) && quiet_for > PATIENCE_NS {
                std::thread::sleep(NAP);
            }
            while now() - time < LOOK_INTERVAL_NS {
                std::thread::yield_now();
            }
        }
    }

    /// Waits for streams to serve, and says whether to go on.
    fn gather(&self, streams: &mut Vec<Arc<Stream>>, forgets_empty: bool) -> bool {
        let mut state = self.state.lock();
        if forgets_empty {
            state.streams.retain(|stream| {
                let mut backlog = stream.backlog.lock();
                backlog.is_listed = !backlog.is_empty();
                backlog.is_listed
            });
            streams.clear();
        }
        self.wake.wait_while(&mut state, |state| state.streams.is_empty() && !state.is_stopped);
        streams.extend_from_slice(&state.streams[streams.len()..]);
        !state.is_stopped
    }
}
