//! A kernel's arguments. The ABI keeps them in the kernel, which many queues launch, so they are atomics
//! and no launch takes a lock. As in OpenCL, a program must not set one while it launches.

use std::iter;
use std::sync::atomic::{AtomicU8, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Weak};

use arc_swap::ArcSwapWeak;
use smallvec::SmallVec;

use super::{Kernel, Range};
use crate::backend::Sampling;
use crate::error::{Result, ensure, error};
use crate::runtime::{Event, Memory, Queue, Sampler, Submission};

const WORD: usize = size_of::<u64>();

/// An argument as a program sets it.
pub enum Argument<'a, 'object> {
    Value(&'a [u8]),
    /// This many bytes of each group's local memory.
    Local(usize),
    Memory {
        memory: &'object Arc<Memory>,
        writes: bool,
    },
    Sampler(&'object Sampler),
}

impl Argument<'_, '_> {
    pub const NULL: Self = Self::Value(&[0; size_of::<usize>()]);
}

/// An argument as a launch finds it.
#[derive(Clone)]
pub enum Binding<'a> {
    Unset,
    Value(&'a [AtomicU64]),
    Bytes(&'a [u8]),
    Local(usize),
    /// `None` if the program has released it.
    Memory {
        memory: Option<Arc<Memory>>,
        writes: bool,
    },
    Sampler(Sampling),
}

impl<'a> From<Argument<'a, '_>> for Binding<'a> {
    #[inline]
    fn from(argument: Argument<'a, '_>) -> Self {
        match argument {
            Argument::Value(bytes) => Self::Bytes(bytes),
            Argument::Local(size) => Self::Local(size),
            Argument::Sampler(sampler) => Self::Sampler(sampler.sampling()),
            Argument::Memory { memory, writes } => Self::Memory { memory: Some(Arc::clone(memory)), writes },
        }
    }
}

pub struct Arguments(Box<[Slot]>);

pub struct Slot {
    /// Of the parameter.
    size: usize,
    tag: AtomicU8,
    words: Box<[AtomicU64]>,
    /// Weak, since a SYCL runtime keeps kernels for ever, and would keep their last buffers with them.
    memory: ArcSwapWeak<Memory>,
}

mod tag {
    pub const UNSET: u8 = 0;
    pub const VALUE: u8 = 1;
    pub const LOCAL: u8 = 2;
    pub const READ: u8 = 3;
    pub const WRITTEN: u8 = 4;
    pub const SAMPLER: u8 = 5;
}

impl Arguments {
    pub fn new(sizes: &[usize]) -> Self {
        let slot = |&size: &usize| Slot {
            size,
            tag: tag::UNSET.into(),
            words: (0..size.div_ceil(WORD).max(1)).map(|_| 0.into()).collect(),
            memory: ArcSwapWeak::new(Weak::new()),
        };
        Self(sizes.iter().map(slot).collect())
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    #[inline]
    pub fn bindings(&self) -> impl Iterator<Item = Binding<'_>> + Clone {
        self.0.iter().map(|slot| match slot.tag.load(Relaxed) {
            tag::VALUE => Binding::Value(&slot.words),
            tag::LOCAL => Binding::Local(slot.words[0].load(Relaxed) as usize),
            tag::SAMPLER => Binding::Sampler(Sampling::from_bits(slot.words[0].load(Relaxed) as u32)),
            tag::UNSET => Binding::Unset,
            access => {
                Binding::Memory { memory: slot.memory.load().upgrade(), writes: access == tag::WRITTEN }
            }
        })
    }

    /// The local memory that the arguments take together.
    pub fn local_size(&self) -> usize {
        let sizes = self.0.iter().filter(|slot| slot.tag.load(Relaxed) == tag::LOCAL);
        let sizes = sizes.map(|slot| slot.words[0].load(Relaxed) as usize);
        sizes.fold(0, |end, size| local_offset(end, size).saturating_add(size))
    }
}

/// Where a local argument starts, if those before it end at `end`. DPC++'s code counts on the smaller
/// of its size and 128, and ours on 16.
pub fn local_offset(end: usize, size: usize) -> usize {
    end.checked_next_multiple_of(size.clamp(16, 128).next_power_of_two()).unwrap_or(usize::MAX)
}

#[inline]
pub fn copy_value(words: &[AtomicU64], to: &mut [u8]) {
    let (whole, rest) = to.as_chunks_mut::<WORD>();
    for (bytes, word) in whole.iter_mut().zip(words) {
        *bytes = word.load(Relaxed).to_le_bytes();
    }
    if let Some(word) = words.get(whole.len()) {
        rest.iter_mut().zip(word.load(Relaxed).to_le_bytes()).for_each(|(to, byte)| *to = byte);
    }
}

/// The arguments of one launch, for an ABI that passes them with it. The kernel's own stay as they are,
/// so threads may launch one kernel at once.
pub struct Call<'a> {
    kernel: &'a Kernel,
    pub(super) bindings: SmallVec<Binding<'a>, 24>,
}

impl<'a> Call<'a> {
    #[inline]
    pub fn new(kernel: &'a Kernel) -> Self {
        Self { kernel, bindings: iter::repeat_n(Binding::Unset, kernel.parameter_count()).collect() }
    }

    #[inline]
    pub fn set_argument(&mut self, index: usize, argument: Argument<'a, '_>) -> Result {
        self.kernel.slot_for(index, &argument)?;
        self.bindings[index] = argument.into();
        Ok(())
    }

    #[inline]
    pub fn launch(
        &self,
        queue: &Arc<Queue>,
        range: &Range,
        submission: Submission,
    ) -> Result<Option<Arc<Event>>> {
        self.kernel.launch_with(self.bindings.iter().cloned(), queue, range, submission)
    }
}

impl Kernel {
    #[inline]
    pub fn set_argument(&self, index: usize, argument: Argument) -> Result {
        let slot = self.slot_for(index, &argument)?;
        let tag = match argument {
            Argument::Value(bytes) => {
                for (word, bytes) in slot.words.iter().zip(bytes.chunks(WORD)) {
                    let partial = |_| bytes.iter().rfold(0, |word, &byte| word << 8 | u64::from(byte));
                    word.store(bytes.try_into().map_or_else(partial, u64::from_le_bytes), Relaxed);
                }
                tag::VALUE
            }
            Argument::Local(size) => {
                slot.words[0].store(size as u64, Relaxed);
                tag::LOCAL
            }
            Argument::Sampler(sampler) => {
                slot.words[0].store(sampler.sampling().to_bits().into(), Relaxed);
                tag::SAMPLER
            }
            Argument::Memory { memory, writes } => {
                if slot.memory.load().as_ptr() != Arc::as_ptr(memory) {
                    slot.memory.store(Arc::downgrade(memory));
                }
                if writes { tag::WRITTEN } else { tag::READ }
            }
        };
        slot.tag.store(tag, Relaxed);
        Ok(())
    }

    /// The slot of a parameter, if the argument suits it.
    #[inline]
    pub(super) fn slot_for(&self, index: usize, argument: &Argument) -> Result<&Slot> {
        let (name, count) = (&self.name, self.arguments.len());
        let slot = self.arguments.0.get(index);
        let slot = slot.ok_or_else(|| {
            error!(InvalidArgumentIndex, "{name} has {count} arguments, so none is number {index}")
        })?;
        let ensure_fits = |fits: bool, what: &dyn std::fmt::Display| {
            ensure!(
                fits,
                InvalidArgumentSize,
                "argument {index} of {name} takes {} bytes, not {what}",
                slot.size
            );
            Ok(slot)
        };
        let is_number = matches!(slot.size, 4 | 8);
        match argument {
            // Other adapters take a 64-bit number for a 32-bit parameter. This loses none of its value.
            Argument::Value([_, _, _, _, 0, 0, 0, 0]) if slot.size == 4 => Ok(slot),
            Argument::Value(bytes) => ensure_fits(bytes.len() == slot.size, &bytes.len()),
            Argument::Local(_) => ensure_fits(is_number, &"a local memory offset"),
            Argument::Sampler(sampler) => {
                self.context().ensure_same(sampler.context(), "sampler")?;
                ensure_fits(is_number, &"a sampler")
            }
            Argument::Memory { memory, .. } => {
                self.context().ensure_same(memory.context(), "memory object")?;
                ensure_fits(slot.size == self.size_of_memory_argument(index, memory)?, &"this memory object")
            }
        }
    }
}
