//! Every stream of a context, and whether any has work.

use std::sync::Arc;
use std::sync::atomic::{AtomicU8, Ordering};

use parking_lot::Mutex;

use super::{Dependencies, Stream};

#[derive(Default)]
pub struct StreamList {
    streams: Mutex<Vec<Arc<Stream>>>,
    pub(super) activity: Arc<Activity>,
}

/// Lets a release on an idle context skip the streams. Submitters only read it, unless it has changed.
#[derive(Default)]
pub(super) struct Activity(AtomicU8);

const IDLE: u8 = 0;
const BUSY: u8 = 1;
const BEING_CHECKED: u8 = 2;

impl Activity {
    /// Follows a sequentially consistent store that shows the work, so that a check sees one or the other.
    #[inline]
    pub fn note(&self) {
        if self.0.load(Ordering::SeqCst) != BUSY {
            self.0.store(BUSY, Ordering::SeqCst);
        }
    }
}

impl StreamList {
    /// Whether all work is known to be done.
    #[inline]
    pub fn is_idle(&self) -> bool {
        self.activity.0.load(Ordering::SeqCst) == IDLE
    }

    /// All the work that is not known to be done.
    pub fn unfinished(&self) -> Dependencies {
        let (streams, mut work) = (self.streams.lock(), Dependencies::default());
        self.activity.0.store(BEING_CHECKED, Ordering::SeqCst);
        for stream in streams.iter() {
            if stream.exposures.load(Ordering::SeqCst) > 0 && !stream.is_per_thread() {
                stream.checkpoint().ok();
            }
            if !stream.is_idle() {
                work.add(&stream.last_point());
            }
        }
        let found = if work.is_complete() { IDLE } else { BUSY };
        self.activity.0.compare_exchange(BEING_CHECKED, found, Ordering::SeqCst, Ordering::Relaxed).ok();
        work
    }

    pub(super) fn add(&self, stream: &Arc<Stream>) {
        self.streams.lock().push(Arc::clone(stream));
    }

    pub(super) fn remove(&self, stream: &Arc<Stream>) {
        self.streams.lock().retain(|listed| !Arc::ptr_eq(listed, stream));
    }
}
