//! Everything that can be put on a queue.

use std::ffi::CStr;
use std::marker::PhantomData;
use std::ptr;

use bytemuck::Pod;
use pi_abi::*;

use super::{Address, Array, Event, Kernel, Mem, Program, Queue, Result};

/// The work-items of a launch.
#[derive(Clone, Copy, Debug)]
pub struct Range {
    pub dimensions: u32,
    pub global: [usize; 3],
    pub local: Option<[usize; 3]>,
    pub offset: [usize; 3],
}

#[inline]
fn padded<const N: usize>(values: [usize; N], padding: usize) -> [usize; 3] {
    std::array::from_fn(|index| values.get(index).copied().unwrap_or(padding))
}

impl Range {
    #[inline]
    pub fn new<const N: usize>(global: [usize; N]) -> Self {
        Self { dimensions: N as u32, global: padded(global, 1), local: None, offset: [0; 3] }
    }

    pub fn in_groups_of<const N: usize>(self, local: [usize; N]) -> Self {
        Self { local: Some(padded(local, 1)), ..self }
    }

    pub fn starting_at<const N: usize>(self, offset: [usize; N]) -> Self {
        Self { offset: padded(offset, 0), ..self }
    }
}

impl From<usize> for Range {
    #[inline]
    fn from(length: usize) -> Self {
        Self::new([length])
    }
}

/// Where a box lies in linear memory. The origin's x is in bytes, and a pitch of 0 means packed.
#[derive(Clone, Copy, Debug, Default)]
pub struct Layout {
    pub origin: [usize; 3],
    pub row_pitch: usize,
    pub slice_pitch: usize,
}

/// A queue, and how its next commands are submitted.
#[derive(Clone)]
pub struct Submission<'a> {
    queue: pi_queue,
    waits: Vec<pi_event>,
    blocking: pi_bool,
    borrows: PhantomData<&'a Event>,
}

impl Submission<'_> {
    #[inline]
    fn wait_list(&self) -> (u32, *const pi_event) {
        (self.waits.len() as u32, if self.waits.is_empty() { ptr::null() } else { self.waits.as_ptr() })
    }
}

impl Enqueue for Submission<'_> {
    fn submission(&self) -> Submission<'_> {
        self.clone()
    }
}

impl Enqueue for Queue {
    #[inline]
    fn submission(&self) -> Submission<'_> {
        Submission { queue: self.0, waits: Vec::new(), blocking: PI_FALSE, borrows: PhantomData }
    }
}

/// Calls an entry point that takes a queue first, and a wait list and an event last.
macro_rules! enqueue {
    ($target:expr, $name:ident($($argument:expr),*) $(, $after_event:expr)?) => {{
        let submission = $target.submission();
        let (count, waits) = submission.wait_list();
        Event::create(|event| {
            pi!($name(submission.queue, $($argument,)* count, waits, event $(, $after_event)?))
        })
    }};
}

/// PI's origins and regions are structs of three sizes.
fn triple<T>(values: &[usize; 3]) -> *mut T {
    values.as_ptr().cast_mut().cast()
}

#[inline]
fn launch(submission: Submission, kernel: &Kernel, range: &Range, event: *mut pi_event) -> Result {
    let Range { dimensions, global, local, offset } = range;
    let (offset, global) = (offset.as_ptr(), global.as_ptr());
    let local = local.as_ref().map_or(ptr::null(), |local| local.as_ptr());
    let (count, waits) = submission.wait_list();
    pi!(piEnqueueKernelLaunch(
        submission.queue,
        kernel.0,
        *dimensions,
        offset,
        global,
        local,
        count,
        waits,
        event
    ))
}

/// The commands. Sizes and offsets are in bytes, and destinations come before sources.
pub trait Enqueue {
    fn submission(&self) -> Submission<'_>;

    /// The same queue, with commands that wait for `events`.
    fn after<'a>(&'a self, events: impl IntoIterator<Item = &'a Event>) -> Submission<'a> {
        let mut submission = self.submission();
        submission.waits.extend(events.into_iter().map(Event::raw));
        submission
    }

    /// The same queue, with transfers that return when they are done.
    fn blocking(&self) -> Submission<'_> {
        Submission { blocking: PI_TRUE, ..self.submission() }
    }

    fn blocks(&self) -> pi_bool {
        self.submission().blocking
    }

    #[inline]
    fn launch(&self, kernel: &Kernel, range: impl Into<Range>) -> Result<Event> {
        Event::create(|event| launch(self.submission(), kernel, &range.into(), event))
    }

    #[inline]
    fn launch_without_event(&self, kernel: &Kernel, range: impl Into<Range>) -> Result {
        launch(self.submission(), kernel, &range.into(), ptr::null_mut())
    }

    fn marker(&self) -> Result<Event> {
        enqueue!(self, piEnqueueEventsWait())
    }

    fn barrier(&self) -> Result<Event> {
        enqueue!(self, piEnqueueEventsWaitWithBarrier())
    }

    fn copy(&self, to: impl Into<Address>, from: impl Into<Address>, size: usize) -> Result<Event> {
        enqueue!(self, piextUSMEnqueueMemcpy(self.blocks(), to.into().raw(), from.into().raw(), size))
    }

    /// Each end is an address and a pitch.
    fn copy_2d(
        &self,
        to: (Address, usize),
        from: (Address, usize),
        [width, height]: [usize; 2],
    ) -> Result<Event> {
        enqueue!(
            self,
            piextUSMEnqueueMemcpy2D(self.blocks(), to.0.raw(), to.1, from.0.raw(), from.1, width, height)
        )
    }

    fn memset(&self, to: impl Into<Address>, value: i32, size: usize) -> Result<Event> {
        enqueue!(self, piextUSMEnqueueMemset(to.into().raw(), value, size))
    }

    fn memset_2d(&self, to: (Address, usize), value: i32, [width, height]: [usize; 2]) -> Result<Event> {
        enqueue!(self, piextUSMEnqueueMemset2D(to.0.raw(), to.1, value, width, height))
    }

    fn fill(&self, to: impl Into<Address>, pattern: &[u8], size: usize) -> Result<Event> {
        self.fill_2d((to.into(), size), pattern, [size, 1])
    }

    fn fill_2d(&self, to: (Address, usize), pattern: &[u8], [width, height]: [usize; 2]) -> Result<Event> {
        enqueue!(
            self,
            piextUSMEnqueueFill2D(to.0.raw(), to.1, pattern.len(), pattern.as_ptr().cast(), width, height)
        )
    }

    fn prefetch(&self, memory: impl Into<Address>, size: usize) -> Result<Event> {
        enqueue!(self, piextUSMEnqueuePrefetch(memory.into().raw(), size, 0))
    }

    fn advise(&self, memory: impl Into<Address>, size: usize, advice: pi_mem_advice) -> Result<Event> {
        let queue = self.submission().queue;
        Event::create(|event| pi!(piextUSMEnqueueMemAdvise(queue, memory.into().raw(), size, advice, event)))
    }

    fn read(&self, to: impl Into<Address>, (buffer, offset): (&Mem, usize), size: usize) -> Result<Event> {
        enqueue!(self, piEnqueueMemBufferRead(buffer.0, self.blocks(), offset, size, to.into().raw()))
    }

    fn write(&self, (buffer, offset): (&Mem, usize), from: impl Into<Address>, size: usize) -> Result<Event> {
        enqueue!(self, piEnqueueMemBufferWrite(buffer.0, self.blocks(), offset, size, from.into().raw()))
    }

    fn copy_buffer(&self, to: (&Mem, usize), from: (&Mem, usize), size: usize) -> Result<Event> {
        enqueue!(self, piEnqueueMemBufferCopy(from.0.0, to.0.0, from.1, to.1, size))
    }

    fn fill_buffer(&self, (buffer, offset): (&Mem, usize), pattern: &[u8], size: usize) -> Result<Event> {
        enqueue!(self, piEnqueueMemBufferFill(buffer.0, pattern.as_ptr().cast(), pattern.len(), offset, size))
    }

    fn read_box(
        &self,
        (host, to): (Address, Layout),
        (buffer, from): (&Mem, Layout),
        size: [usize; 3],
    ) -> Result<Event> {
        enqueue!(
            self,
            piEnqueueMemBufferReadRect(
                buffer.0,
                self.blocks(),
                triple(&from.origin),
                triple(&to.origin),
                triple(&size),
                from.row_pitch,
                from.slice_pitch,
                to.row_pitch,
                to.slice_pitch,
                host.raw()
            )
        )
    }

    fn write_box(
        &self,
        (buffer, to): (&Mem, Layout),
        (host, from): (Address, Layout),
        size: [usize; 3],
    ) -> Result<Event> {
        enqueue!(
            self,
            piEnqueueMemBufferWriteRect(
                buffer.0,
                self.blocks(),
                triple(&to.origin),
                triple(&from.origin),
                triple(&size),
                to.row_pitch,
                to.slice_pitch,
                from.row_pitch,
                from.slice_pitch,
                host.raw()
            )
        )
    }

    fn copy_box(
        &self,
        (target, to): (&Mem, Layout),
        (source, from): (&Mem, Layout),
        size: [usize; 3],
    ) -> Result<Event> {
        enqueue!(
            self,
            piEnqueueMemBufferCopyRect(
                source.0,
                target.0,
                triple(&from.origin),
                triple(&to.origin),
                triple(&size),
                from.row_pitch,
                from.slice_pitch,
                to.row_pitch,
                to.slice_pitch
            )
        )
    }

    fn map(
        &self,
        (buffer, offset): (&Mem, usize),
        flags: pi_map_flags,
        size: usize,
    ) -> Result<(Array<u8>, Event)> {
        let mut mapped = ptr::null_mut();
        let event =
            enqueue!(self, piEnqueueMemBufferMap(buffer.0, self.blocks(), flags, offset, size), &mut mapped)?;
        Ok((Array::mapped(Address(mapped as usize), size), event))
    }

    fn unmap(&self, buffer: &Mem, mapped: impl Into<Address>) -> Result<Event> {
        enqueue!(self, piEnqueueMemUnmap(buffer.0, mapped.into().raw()))
    }

    /// The host's memory has a row pitch and a slice pitch. An image's origins and sizes are in pixels.
    fn read_image(
        &self,
        (host, [row, slice]): (Address, [usize; 2]),
        from: (&Mem, [usize; 3]),
        size: [usize; 3],
    ) -> Result<Event> {
        enqueue!(
            self,
            piEnqueueMemImageRead(
                from.0.0,
                self.blocks(),
                triple(&from.1),
                triple(&size),
                row,
                slice,
                host.raw()
            )
        )
    }

    fn write_image(
        &self,
        to: (&Mem, [usize; 3]),
        (host, [row, slice]): (Address, [usize; 2]),
        size: [usize; 3],
    ) -> Result<Event> {
        enqueue!(
            self,
            piEnqueueMemImageWrite(
                to.0.0,
                self.blocks(),
                triple(&to.1),
                triple(&size),
                row,
                slice,
                host.raw()
            )
        )
    }

    fn copy_image(
        &self,
        to: (&Mem, [usize; 3]),
        from: (&Mem, [usize; 3]),
        size: [usize; 3],
    ) -> Result<Event> {
        enqueue!(self, piEnqueueMemImageCopy(from.0.0, to.0.0, triple(&from.1), triple(&to.1), triple(&size)))
    }

    /// The colour is the bits of four floats or four integers, as the channel type requires.
    fn fill_image(&self, to: (&Mem, [usize; 3]), colour: [u32; 4], size: [usize; 3]) -> Result<Event> {
        enqueue!(self, piEnqueueMemImageFill(to.0.0, colour.as_ptr().cast(), triple(&to.1), triple(&size)))
    }

    fn read_global(
        &self,
        to: impl Into<Address>,
        (program, name, offset): (&Program, &CStr, usize),
        size: usize,
    ) -> Result<Event> {
        enqueue!(
            self,
            piextEnqueueDeviceGlobalVariableRead(
                program.0,
                name.as_ptr(),
                self.blocks(),
                size,
                offset,
                to.into().raw()
            )
        )
    }

    fn write_global(
        &self,
        (program, name, offset): (&Program, &CStr, usize),
        from: impl Into<Address>,
        size: usize,
    ) -> Result<Event> {
        enqueue!(
            self,
            piextEnqueueDeviceGlobalVariableWrite(
                program.0,
                name.as_ptr(),
                self.blocks(),
                size,
                offset,
                from.into().raw()
            )
        )
    }

    /// Copies `values` into `array`, and waits.
    fn upload<T: Pod>(&self, array: &Array<T>, values: &[T]) -> Result {
        assert!(values.len() <= array.length());
        self.blocking().copy(array, Address(values.as_ptr() as usize), size_of_val(values)).map(drop)
    }

    /// Waits for the contents of `array`.
    fn download<T: Pod>(&self, array: &Array<T>) -> Result<Vec<T>> {
        let mut values = vec![T::zeroed(); array.length()];
        self.blocking().copy(Address(values.as_mut_ptr() as usize), array, array.bytes())?;
        Ok(values)
    }

    /// Waits for the contents of `buffer`.
    fn contents<T: Pod>(&self, buffer: &Mem) -> Result<Vec<T>> {
        let mut values = vec![T::zeroed(); buffer.info(PI_MEM_SIZE).usize()? / size_of::<T>()];
        self.blocking().read(Address(values.as_mut_ptr() as usize), (buffer, 0), size_of_val(&values[..]))?;
        Ok(values)
    }
}
