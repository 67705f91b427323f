//! Spreads a range of tasks over the cores.
//!
//! The caller works too, and waits only for tasks that a helper has begun. So a stream makes progress
//! even while another stream's long kernel occupies every helper.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, LazyLock};
use std::thread::{self, Thread};

use crossbeam_channel::Sender;
use crossbeam_utils::Backoff;

use super::machine::CORES;

/// Kernels keep their private arrays on the stack.
pub const STACK_SIZE: usize = 64 << 20;

struct Job<F: ?Sized> {
    count: u64,
    claimed: AtomicU64,
    finished: AtomicU64,
    caller: Thread,
    run: F,
}

type AnyJob = Arc<Job<dyn Fn(Range<u64>) + Send + Sync>>;

static HELPERS: LazyLock<Sender<AnyJob>> = LazyLock::new(|| {
    let (sender, jobs) = crossbeam_channel::bounded::<AnyJob>(*CORES * 4);
    for _ in 1..*CORES {
        let jobs = jobs.clone();
        let helper = thread::Builder::new().name("syclone-core".into()).stack_size(STACK_SIZE);
        // With fewer helpers, callers do more of the work.
        helper.spawn(move || jobs.iter().for_each(|job| job.work())).ok();
    }
    sender
});

/// Calls `run` on ranges that together cover `0..count`, and returns when all are done.
pub fn for_each(count: u64, run: impl Fn(Range<u64>) + Send + Sync + 'static) {
    let helpers = count.min(*CORES as u64).saturating_sub(1);
    if helpers == 0 {
        return run(0..count);
    }
    let job: AnyJob =
        Arc::new(Job { count, claimed: 0.into(), finished: 0.into(), caller: thread::current(), run });
    for _ in 0..helpers {
        HELPERS.try_send(Arc::clone(&job)).ok();
    }
    job.work();

    let backoff = Backoff::new();
    while job.finished.load(Ordering::Acquire) < count {
        if backoff.is_completed() { thread::park() } else { backoff.snooze() }
    }
}

impl<F: Fn(Range<u64>) + ?Sized> Job<F> {
    fn work(&self) {
        // Ranges shrink towards the end, so that cores finish together after few claims.
        let end_from = |start: u64| start + (self.count - start).div_ceil(*CORES as u64 * 4);
        let claim = |start| (start < self.count).then(|| end_from(start));
        while let Ok(start) = self.claimed.try_update(Ordering::Relaxed, Ordering::Relaxed, claim) {
            let end = end_from(start);
            (self.run)(start..end);
            if self.finished.fetch_add(end - start, Ordering::Release) + (end - start) == self.count {
                self.caller.unpark();
            }
        }
    }
}
