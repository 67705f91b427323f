//! Tells a burst of launches from lone ones, and issues the backlogs of a context's streams on a thread
//! of its own. That thread spins while a burst lasts, and sleeps for good soon after.

use std::sync::Arc;
use std::thread::JoinHandle;
use std::time::Duration;

use parking_lot::{Condvar, Mutex};

use super::{Mark, Stream, Submitted};
use crate::backend::{CORES, Launch};
use crate::error::Result;
use crate::process::now;
use crate::runtime::thread;

/// A thread's launches are a burst while they come closer than this, with no wait between them.
const BURST_GAP_NS: u64 = if cfg!(debug_assertions) { 200_000 } else { 16_000 };

/// How many launches of a burst go straight to the driver, to give the device work meanwhile.
const LEADERS: u32 = 2;

/// The longest that a launch stays in a backlog while the device could take it.
const PATIENCE_NS: u64 = 8 * BURST_GAP_NS;

/// How long the thread outlasts a burst, so that a read-back between two costs no wake-up.
const LINGER_NS: u64 = 32 * BURST_GAP_NS;

/// Each look at a backlog takes its cache line from the submitter.
const LOOK_INTERVAL_NS: u64 = 3000;

/// Less than the device needs for the work that a deep stream has.
const NAP: Duration = Duration::from_micros(100);

/// One thread's recent launches.
#[derive(Clone, Copy, Default)]
pub struct Burst {
    latest: u64,
    length: u32,
}

#[derive(Default)]
pub struct Pump {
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
        let length = thread::with(|thread| {
            let Burst { latest, length } = thread.burst.get();
            let length = if time - latest < BURST_GAP_NS { length.saturating_add(1) } else { 1 };
            thread.burst.set(Burst { latest: time, length });
            length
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
        let mut streams = Vec::new();
        while let Some(latest) = self.gather(&mut streams) {
            let time = now();
            let is_bursting = time.saturating_sub(latest) < BURST_GAP_NS;
            let overdue_before = is_bursting.then(|| time - PATIENCE_NS);
            let held_up = streams.iter().filter(|stream| stream.pump(overdue_before)).count();
            if held_up > 0 && time.saturating_sub(latest) > PATIENCE_NS {
                std::thread::sleep(NAP);
            }
            while now() - time < LOOK_INTERVAL_NS {
                std::thread::yield_now();
            }
        }
    }

    /// Waits for streams that are in a burst, and gives the time of their last launch, unless stopped.
    fn gather(&self, streams: &mut Vec<Arc<Stream>>) -> Option<u64> {
        let mut state = self.state.lock();
        self.wake.wait_while(&mut state, |state| state.streams.is_empty() && !state.is_stopped);
        let (time, mut latest) = (now(), 0);
        state.streams.retain(|stream| {
            let mut backlog = stream.backlog.lock();
            latest = latest.max(backlog.latest);
            backlog.is_listed = !backlog.is_empty() || time < backlog.latest + LINGER_NS;
            backlog.is_listed
        });
        streams.clone_from(&state.streams);
        (!state.is_stopped).then_some(latest)
    }
}
