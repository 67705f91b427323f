//! Whether any stream of a context may have work, so that a release on an idle one looks at none.

use super::{AtomicU8, Ordering};

/// Submitters only read it, unless it has changed.
#[derive(Default)]
pub struct Activity(AtomicU8);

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

    #[inline]
    pub fn is_idle(&self) -> bool {
        self.0.load(Ordering::SeqCst) == IDLE
    }

    /// Keeps what a look at every stream finds, unless work came meanwhile. Checks must not overlap.
    pub fn check(&self, all_are_idle: impl FnOnce() -> bool) {
        self.0.store(BEING_CHECKED, Ordering::SeqCst);
        let found = if all_are_idle() { IDLE } else { BUSY };
        self.0.compare_exchange(BEING_CHECKED, found, Ordering::SeqCst, Ordering::Relaxed).ok();
    }
}
