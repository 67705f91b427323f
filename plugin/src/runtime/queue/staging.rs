//! Copies that the host carries out. A driver given pageable memory blocks its caller until the
//! stream's earlier work is done, and then copies on one core. So such a copy is held until it can
//! start, and goes through pinned memory, on several cores if it is large.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{LazyLock, OnceLock};

use rayon_core::{ThreadPool, ThreadPoolBuilder};

use super::submit::Command;
use super::{Queue, State};
use crate::backend::{self, CORES, Copy, MemoryKind, Parts, Priority, Step, StreamKind};
use crate::error::Result;
use crate::process;
use crate::runtime::Context;
use crate::runtime::event::Outcome;
use crate::runtime::memory::Claim;
use crate::runtime::stream::{Dependencies, Mark, Point};

/// The largest copy that goes through pinned memory in one piece.
const SMALL_SIZE: usize = 256 << 10;

/// Large enough to hide a driver call, and small enough to stay in a core's cache.
const PART_SIZE: usize = 1 << 20;

/// What a thread must get to repay waking it.
const BYTES_PER_THREAD: usize = 512 << 10;

/// Enough to fill the bus.
const MAX_THREADS: usize = 8;

/// `None` if they cannot start. The caller then does all the parts.
static HELPERS: LazyLock<Option<ThreadPool>> = LazyLock::new(|| {
    let builder = ThreadPoolBuilder::new().thread_name(|_| "syclone-copy".into());
    builder.num_threads(MAX_THREADS.min(*CORES) - 1).build().ok()
});

#[derive(Clone, Copy)]
pub struct Transfer {
    copy: Copy,
    direction: Direction,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Direction {
    Upload,
    Download,
    WithinHost,
}

impl Queue {
    /// The transfer for a command, unless the driver can take it without blocking.
    #[inline]
    pub(super) fn plan_transfer(&self, state: &State, steps: &[Step]) -> Option<Transfer> {
        let &[Step::Copy(copy)] = steps else { return None };
        let memory = &self.device().description().memory;
        // Native code expects to find earlier work on the stream, so there nothing is held.
        let is_native =
            self.is_per_thread() || self.route.fixed_stream().is_some() && !state.exposed.is_empty();
        if memory.reaches_pageable || is_native {
            return None;
        }
        let is_inlined = copy.size() <= memory.async_upload_size
            && copy.as_flat().is_some_and(|(_, to)| to.memory == Some(MemoryKind::Device));
        Transfer::new(copy).filter(|_| !is_inlined)
    }
}

/// Uploads pageable memory that no unfinished work uses, and returns when that is done.
pub fn copy_now(context: &Context, device: usize, copy: Copy) -> Result {
    let reaches_pageable = context.devices()[device].description().memory.reaches_pageable;
    let direction = if reaches_pageable { Direction::WithinHost } else { Direction::Upload };
    Transfer { copy, direction }.run_in_parts(context, device)
}

impl Transfer {
    fn new(copy: Copy) -> Option<Self> {
        let direction = if copy.from.is_on_host() && copy.to.is_on_host() {
            Direction::WithinHost
        } else if copy.from.is_pageable() {
            Direction::Upload
        } else if copy.to.is_pageable() {
            Direction::Download
        } else {
            return None;
        };
        Some(Self { copy, direction })
    }

    pub fn is_small(&self) -> bool {
        self.copy.size() <= SMALL_SIZE
    }

    /// Only the host writes pageable memory, so a small upload can be staged while the device works.
    pub fn blocks_on_dependencies(&self) -> bool {
        !(self.is_small() && self.direction == Direction::Upload)
    }

    pub(super) fn run(&self, queue: &Queue, command: Command, after: Dependencies) -> Result<Outcome> {
        if self.is_small() && self.direction != Direction::WithinHost {
            return self.run_in_one_piece(queue, command, after);
        }
        after.wait()?;
        let (start, _span) =
            (process::now(), tracing::trace_span!("staged copy", bytes = self.copy.size()).entered());
        let _claim = Claim::bring_now(&queue.context, command.uses, queue.device)?;
        self.run_in_parts(&queue.context, queue.device)?;
        Ok(Outcome::Done([start, process::now()]))
    }

    fn run_in_one_piece(&self, queue: &Queue, command: Command, after: Dependencies) -> Result<Outcome> {
        let (pinned, rental) = queue.context.allocate(MemoryKind::Host, queue.device, self.copy.size())?;
        let [first, second] = self.copy.through(pinned);
        let issue = |copy| {
            queue.issue(&mut queue.state.lock(), Command { steps: &[Step::Copy(copy)], ..command }, after)
        };
        let (point, timing) = if self.direction == Direction::Upload {
            backend::copy_on_host(&first);
            issue(second)?
        } else {
            let (point, timing) = issue(first)?;
            point.wait()?;
            backend::copy_on_host(&second);
            rental.return_unused();
            (point, timing)
        };
        Ok(Outcome::OnStream(point, timing))
    }

    fn run_in_parts(&self, context: &Context, device: usize) -> Result {
        let size = self.copy.size();
        let part_size = (size / 32).next_power_of_two().clamp(SMALL_SIZE / 2, PART_SIZE);
        let parts = SharedParts { parts: self.copy.split(part_size), next: 0.into() };
        let work = || match self.direction {
            Direction::WithinHost => {
                std::iter::from_fn(|| parts.take()).for_each(|part| backend::copy_on_host(&part));
                Ok(())
            }
            _ => self.pipeline(context, device, &parts, part_size),
        };
        let threads = (size / BYTES_PER_THREAD).min(*CORES).min(MAX_THREADS);
        let Some(helpers) = (threads > 1).then(|| HELPERS.as_ref()).flatten() else { return work() };
        let failure = OnceLock::new();
        let work = || work().unwrap_or_else(|cause| drop(failure.set(cause)));
        helpers.in_place_scope(|scope| {
            (1..threads).for_each(|_| scope.spawn(|_| work()));
            work();
        });
        failure.into_inner().map_or(Ok(()), Err)
    }

    /// Copies parts through two pinned buffers, so that the CPU works on one while the bus does the other.
    fn pipeline(&self, context: &Context, device: usize, parts: &SharedParts, part_size: usize) -> Result {
        // HIP has four hardware queues for each priority. These streams must not use up the program's.
        let lease = context.open(device)?.streams.lease(StreamKind::Independent(Priority::High))?;
        let (pinned, rental) = context.allocate(MemoryKind::Host, device, 2 * part_size)?;
        let send = |copy: Copy| {
            let work = |driver: &dyn backend::Driver, stream| driver.copy(stream, &copy);
            lease.stream().submit(&Dependencies::default(), Mark::End, work).map(|submitted| submitted.point)
        };
        // For each buffer: the bus's copy, and what is left for the CPU after it.
        let mut in_flight: [Option<(Point, Option<Copy>)>; 2] = [None, None];
        for turn in 0.. {
            let buffer = turn % 2;
            if let Some((point, rest)) = in_flight[buffer].take() {
                point.wait()?;
                rest.iter().for_each(backend::copy_on_host);
            }
            match parts.take().map(|part| part.through(pinned + buffer * part_size)) {
                Some([first, second]) if self.direction == Direction::Upload => {
                    backend::copy_on_host(&first);
                    in_flight[buffer] = Some((send(second)?, None));
                }
                Some([first, second]) => in_flight[buffer] = Some((send(first)?, Some(second))),
                None if in_flight.iter().all(Option::is_none) => break,
                None => {}
            }
        }
        rental.return_unused();
        Ok(())
    }
}

struct SharedParts {
    parts: Parts,
    next: AtomicUsize,
}

impl SharedParts {
    fn take(&self) -> Option<Copy> {
        let index = self.next.fetch_add(1, Relaxed);
        (index < self.parts.count()).then(|| self.parts.get(index))
    }
}
