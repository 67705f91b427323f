//! Free blocks of one kind of memory, by size. Small blocks are cut from slabs, since a driver takes up
//! to a millisecond for each allocation.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use crate::backend::{ALLOCATION_ALIGNMENT, Address};
use crate::runtime::session::Owned;

/// Also the unit in which drivers map device memory.
const SLAB_SIZE: usize = 2 << 20;

/// One allocation of the driver's, which ends with its last block.
struct Chunk {
    blocks: usize,
    /// How many of them are in the cache. Only the cache's owner changes it.
    cached: AtomicUsize,
    _memory: Owned,
}

pub struct Block {
    pub address: Address,
    pub size: usize,
    chunk: Arc<Chunk>,
}

impl Block {
    fn chunk_is_idle(&self) -> bool {
        self.chunk.cached.load(Relaxed) == self.chunk.blocks
    }

    fn chunk_size(&self) -> usize {
        self.size * self.chunk.blocks
    }
}

/// The size of the blocks that serve a request: at most a quarter more, for all but tiny ones.
pub fn block_size(request: usize) -> usize {
    if request > SLAB_SIZE / 2 {
        return request.next_multiple_of(SLAB_SIZE);
    }
    request.next_multiple_of((request.next_power_of_two() / 8).max(ALLOCATION_ALIGNMENT))
}

/// How much to ask of the driver for blocks of this size.
pub fn chunk_size(block_size: usize) -> usize {
    block_size * (SLAB_SIZE / block_size).max(1)
}

#[derive(Default)]
pub struct Cache {
    classes: BTreeMap<usize, Class>,
    /// Bytes in chunks that have no block in use, which is what the driver could have back.
    idle_size: usize,
    clock: u64,
}

#[derive(Default)]
struct Class {
    blocks: Vec<Block>,
    last_use: u64,
}

impl Cache {
    pub fn idle_size(&self) -> usize {
        self.idle_size
    }

    pub fn take(&mut self, size: usize) -> Option<Block> {
        let largest = if size < SLAB_SIZE { size } else { size + size / 8 };
        let block = self.classes.range_mut(size..=largest).find_map(|(_, class)| class.blocks.pop())?;
        if block.chunk_is_idle() {
            self.idle_size -= block.chunk_size();
        }
        block.chunk.cached.store(block.chunk.cached.load(Relaxed) - 1, Relaxed);
        Some(block)
    }

    pub fn put(&mut self, block: Block) {
        block.chunk.cached.store(block.chunk.cached.load(Relaxed) + 1, Relaxed);
        if block.chunk_is_idle() {
            self.idle_size += block.chunk_size();
        }
        self.clock += 1;
        let class = self.classes.entry(block.size).or_default();
        class.last_use = self.clock;
        class.blocks.push(block);
    }

    /// Cuts a new chunk into blocks, and keeps all but the first.
    pub fn add_chunk(&mut self, address: Address, memory: Owned, size: usize) -> Block {
        let blocks = chunk_size(size) / size;
        let chunk = Arc::new(Chunk { blocks, cached: 0.into(), _memory: memory });
        let block = |index| Block { address: address + index * size, size, chunk: Arc::clone(&chunk) };
        (1..blocks).rev().for_each(|index| self.put(block(index)));
        block(0)
    }

    /// Takes out idle chunks, from the sizes used longest ago, until at most `keep` bytes are idle.
    /// Dropping the result frees them.
    pub fn evict(&mut self, keep: usize) -> Vec<Block> {
        let mut evicted = Vec::new();
        if self.idle_size <= keep {
            return evicted;
        }
        let mut classes: Vec<_> = self.classes.iter_mut().collect();
        // A block that is too large on its own goes first, so that it does not flush the rest.
        classes.sort_by_key(|(size, class)| (**size <= keep, class.last_use));
        for (&size, class) in classes {
            let mut excess = self.idle_size.saturating_sub(keep);
            if excess == 0 {
                break;
            }
            let before = evicted.len();
            evicted.extend(class.blocks.extract_if(.., |block| {
                // The blocks of a slab are scattered through the list, so all idle slabs go.
                let goes = block.chunk_is_idle() && (excess > 0 || block.chunk.blocks > 1);
                excess = excess.saturating_sub(size);
                goes
            }));
            self.idle_size -= (evicted.len() - before) * size;
        }
        self.classes.retain(|_, class| !class.blocks.is_empty());
        evicted
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn blocks_are_aligned_and_waste_little() {
        for request in (1..5000).chain((5000..SLAB_SIZE / 2).step_by(997)) {
            let size = block_size(request);
            assert!(size >= request && size.is_multiple_of(ALLOCATION_ALIGNMENT), "{request}");
            assert!(size < request + (request / 4).max(ALLOCATION_ALIGNMENT), "{request}");
            assert!(chunk_size(size) <= SLAB_SIZE);
        }
        assert_eq!(block_size((1 << 30) + 1), (1 << 30) + SLAB_SIZE);
    }
}
