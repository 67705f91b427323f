//! Driver objects that a program names by their own numbers, and not by handles of ours.

use std::any::Any;
use std::collections::HashMap;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use parking_lot::Mutex;

use crate::error::{Result, error};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Held {
    OpenedMemory,
    ImportedMemory,
    /// Each device numbers its own.
    SampledImage {
        device: usize,
    },
    UnsampledImage {
        device: usize,
    },
}

/// What must live until the program gives a number back. A driver may give one number several times.
#[derive(Default)]
pub struct Holdings(Mutex<HashMap<(Held, usize), Vec<Goods>>>);

type Goods = Box<dyn Any + Send>;

impl Holdings {
    pub fn keep(&self, kind: Held, number: usize, goods: impl Any + Send) {
        self.0.lock().entry((kind, number)).or_default().push(Box::new(goods));
    }

    pub fn give_up(&self, kind: Held, number: usize) -> Result {
        let mut table = self.0.lock();
        let goods = table.get_mut(&(kind, number)).and_then(Vec::pop);
        if table.get(&(kind, number)).is_some_and(Vec::is_empty) {
            table.remove(&(kind, number));
        }
        drop(table);
        goods.map(drop).ok_or_else(|| error!(InvalidValue, "{number:#x} is no live {kind:?} of this context"))
    }
}

/// Tells apart the resources that a driver gives one address.
pub fn next_serial() -> u64 {
    static SERIAL: AtomicU64 = AtomicU64::new(0);
    SERIAL.fetch_add(1, Relaxed)
}
