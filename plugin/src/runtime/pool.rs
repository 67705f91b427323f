//! Reuse of shared objects without a call on release.

use std::collections::VecDeque;
use std::sync::Arc;

use crate::error::Result;

/// Objects past this many live and die on their own.
const CAPACITY: usize = 8192;

/// How many objects that are still in use a search passes over.
const PATIENCE: usize = 4;

/// Holds a reference to each object that it made. One that nobody else holds is free, and as objects
/// are mostly released in order, the oldest is the first to be so.
pub struct Pool<T>(VecDeque<Arc<T>>);

impl<T> Default for Pool<T> {
    fn default() -> Self {
        Self(VecDeque::new())
    }
}

impl<T> Pool<T> {
    /// An object that only the pool holds.
    #[inline]
    pub fn acquire(&mut self, create: impl FnOnce() -> Result<T>) -> Result<&mut Arc<T>> {
        let found = (0..PATIENCE.min(self.0.len())).any(|_| {
            self.0.rotate_left(1);
            self.0.back().is_some_and(|oldest| Arc::strong_count(oldest) == 1)
        });
        if !found {
            let created = Arc::new(create()?);
            if self.0.len() == CAPACITY {
                self.0.pop_back();
            }
            self.0.push_back(created);
        }
        Ok(self.0.back_mut().expect("an object was found or made"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sliding_window_stops_growing_despite_an_object_held_for_ever() {
        let mut pool = Pool::default();
        let mut made = 0;
        let mut acquire = || {
            let create = || {
                made += 1;
                Ok(())
            };
            Arc::clone(pool.acquire(create).unwrap())
        };
        let _kept = acquire();
        let mut window = VecDeque::new();
        for _ in 0..10_000 {
            window.push_back(acquire());
            assert_eq!(Arc::strong_count(window.back().unwrap()), 2);
            if window.len() > 20 {
                window.pop_front();
            }
        }
        assert!(made < 100, "made {made}");
    }

    #[test]
    fn the_pool_is_bounded() {
        let mut pool = Pool::default();
        let held: Vec<_> = (0..2 * CAPACITY).map(|_| Arc::clone(pool.acquire(|| Ok(())).unwrap())).collect();
        assert_eq!(held.iter().filter(|object| Arc::strong_count(object) == 2).count(), CAPACITY);
    }
}
