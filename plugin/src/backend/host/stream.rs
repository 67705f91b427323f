//! A stream: a worker thread that does its work in order.

use std::sync::atomic::{AtomicI64, AtomicU64, Ordering};
use std::sync::{Arc, LazyLock, OnceLock};
use std::thread::{self, JoinHandle};
use std::time::Instant;

use crossbeam_channel::{Receiver, Sender};
use crossbeam_utils::Backoff;
use parking_lot::{Condvar, Mutex};

use super::module::Grid;
use super::{Boxed, memory, parallel};
use crate::backend::{Copy, Fill, FunctionHandle, Launch};
use crate::error::{Error, Result, error};

/// As on a GPU, submission waits once this much work is queued.
const DEPTH: usize = 4096;

/// The first failure on a device. As on a GPU, it ends all later work there.
#[derive(Default)]
pub struct Fault(OnceLock<Error>);

impl Fault {
    pub fn raise(&self, error: Error) {
        self.0.set(error).ok();
    }

    fn check(&self) -> Result {
        self.0.get().cloned().map_or(Ok(()), Err)
    }
}

/// Argument bytes, aligned for any parameter.
type Arguments = Vec<u128>;

pub enum Work {
    Reach(Recording),
    Await(Recording),
    Copy(Copy),
    Fill(Fill<'static>),
    Launch { kernel: FunctionHandle, grid: Grid, local_memory: u32, arguments: Arguments },
    Stop,
}

pub struct Stream {
    work: Sender<Work>,
    /// Buffers that the worker is done with, so that a launch allocates nothing.
    spare_arguments: Receiver<Arguments>,
    fault: Arc<Fault>,
    worker: Option<JoinHandle<()>>,
}

impl Stream {
    pub fn start(fault: Arc<Fault>) -> Result<Self> {
        let (work, queued) = crossbeam_channel::bounded(DEPTH);
        let (spent, spare_arguments) = crossbeam_channel::bounded(DEPTH + 2);
        let worker = thread::Builder::new()
            .name("syclone-stream".into())
            .stack_size(parallel::STACK_SIZE)
            .spawn({
                let fault = Arc::clone(&fault);
                move || serve(&queued, &spent, &fault)
            })
            .map_err(|cause| error!(OutOfResources, "cannot start a thread for a stream: {cause}"))?;
        Ok(Self { work, spare_arguments, fault, worker: Some(worker) })
    }

    pub fn push(&self, work: Work) -> Result {
        self.fault.check()?;
        self.work.send(work).map_err(|_| error!(Internal, "the thread of a host stream has died"))
    }

    pub fn launch(&self, launch: &Launch) -> Result {
        let mut arguments = self.spare_arguments.try_recv().unwrap_or_default();
        arguments.clear();
        arguments.extend(launch.arguments.chunks(size_of::<u128>()).map(|bytes| {
            let mut word = [0; size_of::<u128>()];
            word[..bytes.len()].copy_from_slice(bytes);
            u128::from_ne_bytes(word)
        }));
        let grid = Grid { group_count: launch.grid, group_size: launch.group };
        self.push(Work::Launch {
            kernel: launch.function,
            grid,
            local_memory: launch.local_memory,
            arguments,
        })
    }
}

impl Drop for Stream {
    fn drop(&mut self) {
        self.work.send(Work::Stop).ok();
        self.worker.take().map(JoinHandle::join);
    }
}

fn serve(queued: &Receiver<Work>, spent: &Sender<Arguments>, fault: &Arc<Fault>) {
    for work in queued {
        match work {
            Work::Stop => break,
            // Markers pass even after a fault, so that waiters wake and learn of it.
            Work::Reach(recording) => recording.reach(),
            _ if fault.check().is_err() => {}
            Work::Await(recording) => recording.wait().unwrap_or_else(|error| fault.raise(error)),
            Work::Copy(copy) => memory::copy(&copy),
            Work::Fill(fill) => memory::fill(&fill),
            Work::Launch { kernel, grid, local_memory, arguments } => {
                kernel.get().run(grid, local_memory, &arguments, fault);
                spent.try_send(arguments).ok();
            }
        }
    }
}

/// Counts its recordings, since a stream that waits for one must ignore later ones.
pub struct Marker {
    recorded: AtomicU64,
    reached: AtomicU64,
    time: AtomicI64,
    sleepers: Mutex<()>,
    wake: Condvar,
    fault: Arc<Fault>,
}

impl Marker {
    pub fn new(fault: Arc<Fault>) -> Arc<Self> {
        let (sleepers, wake) = Default::default();
        Arc::new(Self { recorded: 0.into(), reached: 0.into(), time: 0.into(), sleepers, wake, fault })
    }

    pub fn next_recording(self: &Arc<Self>) -> Recording {
        Recording { marker: Arc::clone(self), number: self.recorded.fetch_add(1, Ordering::Relaxed) + 1 }
    }

    pub fn latest_recording(self: &Arc<Self>) -> Recording {
        Recording { marker: Arc::clone(self), number: self.recorded.load(Ordering::Relaxed) }
    }

    /// When it was last reached, in nanoseconds.
    pub fn time(&self) -> i64 {
        self.time.load(Ordering::Relaxed)
    }
}

pub struct Recording {
    marker: Arc<Marker>,
    number: u64,
}

impl Recording {
    fn reach(&self) {
        static EPOCH: LazyLock<Instant> = LazyLock::new(Instant::now);
        self.marker.time.store(EPOCH.elapsed().as_nanos() as i64, Ordering::Relaxed);
        self.marker.reached.fetch_max(self.number, Ordering::Release);
        let _sleepers = self.marker.sleepers.lock();
        self.marker.wake.notify_all();
    }

    pub fn is_reached(&self) -> Result<bool> {
        let reached = self.marker.reached.load(Ordering::Acquire) >= self.number;
        self.marker.fault.check()?;
        Ok(reached)
    }

    pub fn wait(&self) -> Result {
        let backoff = Backoff::new();
        while !self.is_reached()? && !backoff.is_completed() {
            backoff.snooze();
        }
        let mut sleepers = self.marker.sleepers.lock();
        while !self.is_reached()? {
            self.marker.wake.wait(&mut sleepers);
        }
        Ok(())
    }
}
