//! Every stream of a context, and whether any has work.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use parking_lot::Mutex;

use super::{Activity, Dependencies, Stream};

#[derive(Default)]
pub struct StreamList {
    streams: Mutex<Vec<Arc<Stream>>>,
    pub(super) activity: Arc<Activity>,
}

impl StreamList {
    /// Whether all work is known to be done.
    #[inline]
    pub fn is_idle(&self) -> bool {
        self.activity.is_idle()
    }

    /// All the work that is not known to be done.
    pub fn unfinished(&self) -> Dependencies {
        let (streams, mut work) = (self.streams.lock(), Dependencies::default());
        self.activity.check(|| {
            for stream in streams.iter() {
                if stream.exposures.load(Ordering::SeqCst) > 0 && !stream.is_per_thread() {
                    stream.checkpoint().ok();
                }
                if !stream.is_idle() {
                    work.add(&stream.last_point());
                }
            }
            work.is_complete()
        });
        work
    }

    pub(super) fn add(&self, stream: &Arc<Stream>) {
        self.streams.lock().push(Arc::clone(stream));
    }

    pub(super) fn remove(&self, stream: &Arc<Stream>) {
        self.streams.lock().retain(|listed| !Arc::ptr_eq(listed, stream));
    }
}
