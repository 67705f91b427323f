//! What the runtime keeps for each thread.

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::BTreeSet;
use std::ffi::CString;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use parking_lot::Mutex;

use super::kernel::GroupChoices;
use crate::error::ErrorKind;
use crate::process;

#[derive(Default)]
pub struct ThreadState {
    seat: OnceCell<Seat>,
    /// Where a launch packs its arguments.
    pub(super) arguments: Cell<Vec<u8>>,
    pub(super) group_choices: RefCell<GroupChoices>,
    /// Launches in the present burst, since the last wait.
    pub(super) burst_length: Cell<u32>,
    pub last_error: RefCell<Option<(ErrorKind, CString)>>,
}

thread_local! {
    static STATE: ThreadState = ThreadState::default();
}

/// Calls from other thread-local or static destructors come after ours is gone, and get a blank state.
#[inline]
pub fn with<T>(mut action: impl FnMut(&ThreadState) -> T) -> T {
    STATE.try_with(&mut action).unwrap_or_else(|_| action(&ThreadState::default()))
}

#[derive(Clone, Copy)]
pub(super) struct Identity {
    /// Small, and passed on to a later thread when this one ends. With it go the thread's streams.
    pub seat: usize,
    /// Never reused, and never 0.
    pub serial: u64,
}

pub(super) fn identity() -> Identity {
    with(|state| state.seat.get_or_init(Seat::take).0)
}

struct Seat(Identity);

static TAKEN_SEATS: Mutex<BTreeSet<usize>> = Mutex::new(BTreeSet::new());

impl Seat {
    fn take() -> Self {
        static THREADS: AtomicU64 = AtomicU64::new(1);
        let mut taken = TAKEN_SEATS.lock();
        let seat = taken.iter().zip(0..).take_while(|&(&seat, index)| seat == index).count();
        taken.insert(seat);
        Self(Identity { seat, serial: THREADS.fetch_add(1, Relaxed) })
    }
}

impl Drop for Seat {
    fn drop(&mut self) {
        if !process::is_forked() {
            TAKEN_SEATS.lock().remove(&self.0.seat);
        }
    }
}
