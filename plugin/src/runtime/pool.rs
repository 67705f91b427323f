//! Reuse of shared objects without a call on release.

use std::sync::Arc;

use crate::error::Result;

/// How many free objects are kept.
const CAPACITY: usize = 8192;

/// Holds a reference to each object that it made. One that nobody else holds is free again.
pub struct Pool<T> {
    free: Vec<Arc<T>>,
    lent: Vec<Arc<T>>,
    /// How many must be lent before the next search, which keeps its cost for each object constant.
    search_at: usize,
}

impl<T> Default for Pool<T> {
    fn default() -> Self {
        Self { free: Vec::new(), lent: Vec::new(), search_at: 0 }
    }
}

impl<T> Pool<T> {
    /// An object that only the pool holds.
    #[inline]
    pub fn acquire(&mut self, create: impl FnOnce() -> Result<T>) -> Result<&mut Arc<T>> {
        if self.free.is_empty() && self.lent.len() >= self.search_at {
            self.free.extend(self.lent.extract_if(.., |object| Arc::strong_count(object) == 1));
            self.free.truncate(CAPACITY);
            self.search_at = self.lent.len() + self.lent.len() / 4;
        }
        Ok(self.lent.push_mut(self.free.pop().map_or_else(|| create().map(Arc::new), Ok)?))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn few_more_are_made_than_are_held_in_whatever_order_they_are_released() {
        let (mut pool, mut made) = (Pool::default(), 0);
        let mut held = vec![None; 1000];
        for turn in 0..100_000 {
            let create = || {
                made += 1;
                Ok(made)
            };
            let object = Arc::clone(pool.acquire(create).unwrap());
            assert_eq!(Arc::strong_count(&object), 2);
            held[turn * turn / 7 % 1000] = Some(object);
        }
        assert!(made <= 1251, "made {made}");
    }

    #[test]
    fn free_objects_are_bounded() {
        let mut pool = Pool::default();
        let mut acquire = || Arc::clone(pool.acquire(|| Ok(())).unwrap());
        let held: Vec<_> = (0..3 * CAPACITY).map(|_| acquire()).collect();
        let watched: Vec<_> = held.into_iter().map(|object| Arc::downgrade(&object)).collect();
        (0..CAPACITY).for_each(|_| drop(acquire()));
        assert!(watched.iter().filter(|object| object.strong_count() > 0).count() <= CAPACITY);
    }
}
