//! Copies, fills and hints: their checks, and the steps that each becomes.

use std::sync::Arc;

use super::{Queue, Submission};
use crate::backend::{
    self, Address, Advice, Copy, Fill, Hint, INLINE_PATTERN_SIZE, ImageHandle, MemoryKind, NativeHandle,
    PATTERN_OVERHANG, Pattern, Place, Rows, Step,
};
use crate::error::{Result, ensure, error};
use crate::handle::RefList;
use crate::runtime::event::Outcome;
use crate::runtime::memory::Uses;
use crate::runtime::{Buffer, Event, Image, Program};

type Enqueued = Result<Option<Arc<Event>>>;

/// Bytes from one row to the next and from one slice to the next. 0 means no gaps.
#[derive(Clone, Copy, Debug, Default)]
pub struct Pitches {
    pub row: usize,
    pub slice: usize,
}

/// Memory as a program names it.
#[derive(Clone, Copy)]
pub enum Target<'a> {
    /// USM, native or ordinary host memory.
    Pointer(Address),
    Buffer(&'a Buffer),
    Global(&'a Program, &'a str),
}

/// One side of a copy. An origin is in bytes, rows and slices.
#[derive(Clone, Copy)]
pub enum Endpoint<'a> {
    Linear {
        target: Target<'a>,
        origin: [usize; 3],
        pitches: Pitches,
    },
    /// The origin comes from [`Image::region`].
    Image(&'a Image, [usize; 3]),
    /// The memory of a bindless image.
    Array(NativeHandle, [usize; 3]),
}

impl<'a> Target<'a> {
    pub fn at(self, offset: usize) -> Endpoint<'a> {
        self.rows([offset, 0, 0], Pitches::default())
    }

    pub fn rows(self, origin: [usize; 3], pitches: Pitches) -> Endpoint<'a> {
        Endpoint::Linear { target: self, origin, pitches }
    }
}

impl Pitches {
    /// The rows of an extent from address 0, and the bytes from the first to the end of the last.
    pub(in crate::runtime) fn lay_out(
        self,
        extent @ [width, rows, slices]: [usize; 3],
    ) -> Result<(Rows, usize)> {
        let overflow = || error!(InvalidValue, "the region {extent:?} overflows");
        let row_pitch = if self.row == 0 { width } else { self.row };
        ensure!(row_pitch >= width, InvalidValue, "the row pitch {row_pitch} is less than the width {width}");
        let slice_size = row_pitch.checked_mul(rows).ok_or_else(overflow)?;
        let slice_pitch = if self.slice == 0 { slice_size } else { self.slice };
        ensure!(
            slice_pitch >= slice_size,
            InvalidValue,
            "the slice pitch {slice_pitch} is less than a slice's {slice_size}"
        );
        let layout = Rows { address: 0, row_pitch, slice_pitch, memory: None };
        Ok((layout, offset_of(&layout, [width, rows - 1, slices - 1])?))
    }
}

fn offset_of(layout: &Rows, position @ [byte, row, slice]: [usize; 3]) -> Result<usize> {
    let offset = || {
        layout
            .slice_pitch
            .checked_mul(slice)?
            .checked_add(layout.row_pitch.checked_mul(row)?)?
            .checked_add(byte)
    };
    offset().ok_or_else(|| error!(InvalidValue, "the position {position:?} overflows"))
}

impl Queue {
    /// A marker or a barrier, as the submission's kind says.
    pub fn synchronize(self: &Arc<Self>, submission: Submission) -> Enqueued {
        self.enqueue(&[], &[], submission)
    }

    /// Lets native code put work on the stream of [`Self::native`], as one command of this queue.
    pub fn run_native(self: &Arc<Self>, submit: impl FnOnce(), submission: Submission) -> Enqueued {
        self.device().native()?;
        let last = Submission { after: RefList::EMPTY, ..submission };
        let first =
            self.synchronize(Submission { wants_event: true, ..submission })?.expect("it wants an event");
        // Native code cannot be held back on the host, so all that it follows must be on a stream now.
        if let Outcome::Failed(cause, _) = first.resolved() {
            return Err(cause.clone());
        }
        self.call_native(submit)?;
        Ok(self.synchronize(last)?.map(|last| Event::spanning(&first, last)))
    }

    /// Runs the program's code on another thread, as one command of this queue.
    pub fn run_on_host(
        self: &Arc<Self>,
        task: impl FnOnce() + Send + 'static,
        submission: Submission,
    ) -> Enqueued {
        let last = Submission { after: RefList::EMPTY, ..submission };
        let first =
            self.synchronize(Submission { wants_event: true, ..submission })?.expect("it wants an event");
        RefList::lend(&[first.then(task)?], |after| self.synchronize(Submission { after, ..last }))
    }

    pub fn copy(
        self: &Arc<Self>,
        from: Endpoint,
        to: Endpoint,
        extent: [usize; 3],
        submission: Submission,
    ) -> Enqueued {
        if extent.contains(&0) {
            return self.enqueue(&[], &[], submission);
        }
        if let (Endpoint::Image(from, _), Endpoint::Image(to, _)) = (from, to) {
            let (from, to) = (from.format(), to.format());
            ensure!(from == to, ImageFormatMismatch, "cannot copy from the format {from:?} to {to:?}");
        }
        let blocking = submission.blocking || self.is_foreign(from) || self.is_foreign(to);
        let submission = Submission { blocking, ..submission };
        let mut uses = Uses::default();
        let copy = Copy {
            from: self.resolve(from, extent, false, &mut uses)?,
            to: self.resolve(to, extent, true, &mut uses)?,
            extent,
        };
        // A buffer can live in the memory that it is read to, and SYCL allows a pointer's copy to itself.
        let has_pointer =
            [from, to].iter().any(|end| matches!(end, Endpoint::Linear { target: Target::Pointer(_), .. }));
        if has_pointer && copy.as_flat().is_some_and(|(from, to)| from.address == to.address) {
            return self.enqueue(&[], uses.as_slice(), submission);
        }
        let is_in_place = has_pointer && copy.from == copy.to;
        ensure!(is_in_place || !overlaps(&copy), CopyOverlap, "the source and the destination overlap");
        self.enqueue(&[Step::Copy(copy)], uses.as_slice(), submission)
    }

    /// Before a program's first launch, DPC++ fills USM for each device global and writes its address here.
    /// If it later finds only some of those events complete, it releases the wrong ones and uses them again.
    /// So a write that may be one of these returns with all of the queue's work complete.
    pub fn write_global(
        self: &Arc<Self>,
        (program, name, offset): (&Program, &str, usize),
        from: Target,
        size: usize,
        submission: Submission,
    ) -> Enqueued {
        let to = Target::Global(program, name).at(offset);
        let is_address = (offset, size) == (0, size_of::<Address>()) && submission.after.is_empty();
        let event = self.copy(from.at(0), to, [size, 1, 1], submission)?;
        if is_address && program.note_first_write(self.device, name)? {
            self.issue_held();
            self.issued_work()?.wait()?;
        }
        Ok(event)
    }

    /// Repeats `pattern` over `rows` rows of `width` bytes.
    pub fn fill(
        self: &Arc<Self>,
        to: Endpoint,
        [width, rows]: [usize; 2],
        pattern: &[u8],
        submission: Submission,
    ) -> Enqueued {
        let period = pattern.len();
        ensure!(period > 0, InvalidValue, "the pattern is empty");
        ensure!(
            width.is_multiple_of(period),
            InvalidValue,
            "{width} bytes are not whole patterns of {period}"
        );
        if width == 0 || rows == 0 {
            return self.enqueue(&[], &[], submission);
        }
        let submission = Submission { blocking: submission.blocking || self.is_foreign(to), ..submission };
        let mut uses = Uses::default();
        let Place::Linear(to) = self.resolve(to, [width, rows, 1], true, &mut uses)? else {
            unreachable!("images have their own fill")
        };
        let is_reachable = to.memory.is_some() || self.device().description().memory.reaches_pageable;
        ensure!(
            is_reachable,
            InvalidValue,
            "{:#x} is not memory that the device can fill; use USM",
            to.address
        );
        let [width, rows] = if to.row_pitch == width { [width * rows, 1] } else { [width, rows] };
        let fill =
            |pattern| Step::Fill(Fill { address: to.address, width, rows, pitch: to.row_pitch, pattern });

        let pattern = shortest_period(pattern);
        if pattern.len() <= INLINE_PATTERN_SIZE {
            return self.enqueue(&[fill(Pattern::Inline(pattern.into()))], uses.as_slice(), submission);
        }
        let extent = [pattern.len() + PATTERN_OVERHANG, 1, 1];
        let (pinned, pinned_rental) = self.context.allocate(MemoryKind::Host, self.device, extent[0])?;
        let (stored, stored_rental) = self.context.allocate(MemoryKind::Device, self.device, extent[0])?;
        backend::write_host(pinned, pattern);
        backend::write_host(pinned + pattern.len(), &pattern[..PATTERN_OVERHANG]);
        let place = |address, kind| Place::Linear(Rows::packed(address, Some(kind), extent));
        let upload =
            Copy { from: place(pinned, MemoryKind::Host), to: place(stored, MemoryKind::Device), extent };
        let steps = [Step::Copy(upload), fill(Pattern::Stored { address: stored, size: pattern.len() })];
        self.enqueue(&steps, uses.as_slice(), submission)
            .inspect(|_| self.keep_scratch([pinned_rental, stored_rental]))
    }

    /// The region comes from [`Image::region`]. See [`ImageFormat::encode`](crate::runtime::ImageFormat) for the colour.
    pub fn fill_image(
        self: &Arc<Self>,
        image: &Image,
        [origin, extent]: [[usize; 3]; 2],
        color: [u32; 4],
        submission: Submission,
    ) -> Enqueued {
        let mut uses = Uses::default();
        let to = self.resolve(Endpoint::Image(image, origin), extent, true, &mut uses)?;
        // Drivers cannot fill an image, so one slice is filled in linear memory and copied to each.
        let slices_at_once = extent[2].min((16_usize << 20).div_ceil(extent[0] * extent[1]));
        let size = extent[0] * extent[1] * slices_at_once;
        let (address, _scratch) = self.context.allocate(MemoryKind::Device, self.device, size)?;
        let pixel = image.format().encode(color);
        let pattern = Pattern::Inline(shortest_period(&pixel).into());
        let from = Place::Linear(Rows::packed(address, Some(MemoryKind::Device), extent));

        let mut steps = vec![Step::Fill(Fill { address, width: size, rows: 1, pitch: size, pattern })];
        steps.extend((0..extent[2]).step_by(slices_at_once).map(|slice| {
            let extent = [extent[0], extent[1], slices_at_once.min(extent[2] - slice)];
            Step::Copy(Copy { from, to: to.at([0, 0, slice]), extent })
        }));
        self.enqueue(&steps, uses.as_slice(), submission)
    }

    /// Advice that does not apply to the memory or the device is dropped.
    pub fn hint(
        self: &Arc<Self>,
        address: Address,
        size: usize,
        advice: Vec<Advice>,
        submission: Submission,
    ) -> Enqueued {
        let applies = size > 0
            && self.context.classify(self.device, address, size)? == Some(MemoryKind::Shared)
            && self.device().description().memory.has_concurrent_shared;
        self.enqueue(
            applies.then_some(Step::Hint(Hint { address, size, advice })).as_slice(),
            &[],
            submission,
        )
    }

    /// Whether this is a buffer of another context. See [`Buffer::lend_to`].
    fn is_foreign(&self, endpoint: Endpoint) -> bool {
        matches!(endpoint, Endpoint::Linear { target: Target::Buffer(buffer), .. } if !Arc::ptr_eq(buffer.storage().context(), &self.context))
    }

    /// Checks that an extent fits at an endpoint, and finds it on this queue's device.
    fn resolve(
        &self,
        endpoint: Endpoint,
        extent: [usize; 3],
        writes: bool,
        uses: &mut Uses,
    ) -> Result<Place> {
        let (target, origin, pitches) = match endpoint {
            Endpoint::Image(image, origin) => {
                return Ok(Place::Image(image.locate(self, writes, uses)?, origin));
            }
            Endpoint::Array(storage, origin) => {
                return Ok(Place::Image(ImageHandle { storage, argument: 0, pixels: 0 }, origin));
            }
            Endpoint::Linear { target, origin, pitches } => (target, origin, pitches),
        };
        let (layout, span) = pitches.lay_out(extent)?;
        let offset = offset_of(&layout, origin)?;
        let (address, memory) = match target {
            Target::Buffer(buffer) if self.is_foreign(endpoint) => {
                let start = buffer.lend_to(self, offset, span)?;
                (start.address, start.memory)
            }
            Target::Buffer(buffer) => {
                let start = buffer.locate(self, offset, span, writes, uses)?;
                (start.address, start.memory)
            }
            Target::Pointer(base) => {
                ensure!(base != 0, InvalidValue, "the pointer is null");
                let address = base.saturating_add(offset);
                (address, self.context.classify(self.device, address, span)?)
            }
            Target::Global(program, name) => {
                self.context.ensure_same(program.context(), "program")?;
                let (address, size) = program.global(self.device(), name)?;
                let fits = offset.checked_add(span).is_some_and(|end| end <= size);
                ensure!(
                    fits,
                    InvalidValue,
                    "{span} bytes at offset {offset} do not fit in the {size} of {name}"
                );
                (address + offset, Some(MemoryKind::Device))
            }
        };
        Ok(Place::Linear(Rows { address, memory, ..layout }))
    }
}

/// Drivers have their own fills for 1, 2 and 4 bytes, which need no kernel loaded.
fn shortest_period(pattern: &[u8]) -> &[u8] {
    let repeats = |&period: &usize| {
        pattern.len().is_multiple_of(period) && pattern[period..] == pattern[..pattern.len() - period]
    };
    [1, 2, 4].into_iter().find(repeats).map_or(pattern, |period| &pattern[..period])
}

fn overlaps(copy: &Copy) -> bool {
    let [width, rows, slices] = copy.extent;
    match (copy.from, copy.to) {
        (Place::Image(from, at), Place::Image(to, other)) => {
            from == to && (0..3).all(|i| at[i].abs_diff(other[i]) < copy.extent[i])
        }
        (Place::Linear(from), Place::Linear(to)) => {
            let end = |side: Rows| side.at([width, rows - 1, slices - 1]).address;
            if end(from) <= to.address || end(to) <= from.address {
                return false;
            }
            // The rows of each side rise, so one pass over both finds any two that meet.
            let starts = |side: Rows| {
                (0..rows * slices).map(move |i| side.at([0, i % rows, i / rows]).address).peekable()
            };
            let (mut from, mut to) = (starts(from), starts(to));
            while let (Some(&left), Some(&right)) = (from.peek(), to.peek()) {
                if left.abs_diff(right) < width {
                    return true;
                }
                if left < right {
                    from.next()
                } else {
                    to.next()
                };
            }
            false
        }
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn interleaved_rectangles_overlap_only_where_rows_meet() {
        let side = |address| Place::Linear(Rows { address, row_pitch: 16, slice_pitch: 64, memory: None });
        let meet = |to| overlaps(&Copy { from: side(100), to: side(to), extent: [8, 2, 2] });
        assert_eq!(
            [100, 107, 108, 109, 116, 132, 164, 188].map(meet),
            [true, true, false, true, true, false, true, false]
        );
    }

    #[test]
    fn a_pattern_shrinks_only_to_a_period_that_divides_it() {
        assert_eq!(shortest_period(&[7; 12]), [7]);
        assert_eq!(shortest_period(&[1, 2, 3, 4, 1, 2, 3, 4]), [1, 2, 3, 4]);
        assert_eq!(shortest_period(&[1, 2, 1]), [1, 2, 1]);
    }
}
