//! Calls that enqueue a command.

#![allow(clippy::too_many_arguments, reason = "the ABIs set the signatures")]

use crate::backend::Advice;
use crate::boundary::{Enqueue, Out, Pointer};
use crate::error::{Result, ensure};
use crate::handle::Ref;
use crate::runtime::{
    CommandKind, Endpoint, Kernel, MapAccess, Memory, Pitches, Program, Queue, Range, Target,
};

type Triple = [usize; 3];

#[inline]
pub fn launch(queue: Ref<Queue>, kernel: Ref<Kernel>, range: Range, enqueue: Enqueue) -> Result {
    enqueue.submit(CommandKind::Launch, false, |submission| kernel.launch(&queue, &range, submission))
}

pub fn marker(queue: Ref<Queue>, enqueue: Enqueue) -> Result {
    enqueue.submit(CommandKind::Marker, false, |submission| queue.synchronize(submission))
}

pub fn barrier(queue: Ref<Queue>, enqueue: Enqueue) -> Result {
    enqueue.submit(CommandKind::Barrier, false, |submission| queue.synchronize(submission))
}

pub fn read_buffer(
    queue: Ref<Queue>,
    buffer: Ref<Memory>,
    blocking: bool,
    offset: usize,
    size: usize,
    to: Pointer,
    enqueue: Enqueue,
) -> Result {
    let (from, to) = (bytes_of(&buffer)?.at(offset), to.target().at(0));
    enqueue.submit(CommandKind::BufferRead, blocking, |submission| {
        queue.copy(from, to, [size, 1, 1], submission)
    })
}

pub fn write_buffer(
    queue: Ref<Queue>,
    buffer: Ref<Memory>,
    blocking: bool,
    offset: usize,
    size: usize,
    from: Pointer,
    enqueue: Enqueue,
) -> Result {
    let (from, to) = (from.target().at(0), bytes_of(&buffer)?.at(offset));
    enqueue.submit(CommandKind::BufferWrite, blocking, |submission| {
        queue.copy(from, to, [size, 1, 1], submission)
    })
}

pub fn copy_buffer(
    queue: Ref<Queue>,
    from: Ref<Memory>,
    to: Ref<Memory>,
    from_offset: usize,
    to_offset: usize,
    size: usize,
    enqueue: Enqueue,
) -> Result {
    let (from, to) = (bytes_of(&from)?.at(from_offset), bytes_of(&to)?.at(to_offset));
    enqueue
        .submit(CommandKind::BufferCopy, false, |submission| queue.copy(from, to, [size, 1, 1], submission))
}

pub fn read_rectangle(
    queue: Ref<Queue>,
    buffer: Ref<Memory>,
    blocking: bool,
    buffer_origin: Triple,
    host_origin: Triple,
    extent: Triple,
    buffer_pitches: Pitches,
    host_pitches: Pitches,
    host: Pointer,
    enqueue: Enqueue,
) -> Result {
    let (from, to) = (
        bytes_of(&buffer)?.rows(buffer_origin, buffer_pitches),
        host.target().rows(host_origin, host_pitches),
    );
    let extent = not_empty(extent)?;
    enqueue
        .submit(CommandKind::BufferReadRect, blocking, |submission| queue.copy(from, to, extent, submission))
}

pub fn write_rectangle(
    queue: Ref<Queue>,
    buffer: Ref<Memory>,
    blocking: bool,
    buffer_origin: Triple,
    host_origin: Triple,
    extent: Triple,
    buffer_pitches: Pitches,
    host_pitches: Pitches,
    host: Pointer,
    enqueue: Enqueue,
) -> Result {
    let (from, to) = (
        host.target().rows(host_origin, host_pitches),
        bytes_of(&buffer)?.rows(buffer_origin, buffer_pitches),
    );
    let extent = not_empty(extent)?;
    enqueue
        .submit(CommandKind::BufferWriteRect, blocking, |submission| queue.copy(from, to, extent, submission))
}

pub fn copy_rectangle(
    queue: Ref<Queue>,
    from: Ref<Memory>,
    to: Ref<Memory>,
    from_origin: Triple,
    to_origin: Triple,
    extent: Triple,
    from_pitches: Pitches,
    to_pitches: Pitches,
    enqueue: Enqueue,
) -> Result {
    let (from, to) =
        (bytes_of(&from)?.rows(from_origin, from_pitches), bytes_of(&to)?.rows(to_origin, to_pitches));
    let extent = not_empty(extent)?;
    enqueue.submit(CommandKind::BufferCopyRect, false, |submission| queue.copy(from, to, extent, submission))
}

pub fn fill_buffer(
    queue: Ref<Queue>,
    buffer: Ref<Memory>,
    pattern: &[u8],
    offset: usize,
    size: usize,
    enqueue: Enqueue,
) -> Result {
    let to = bytes_of(&buffer)?.at(offset);
    enqueue
        .submit(CommandKind::BufferFill, false, |submission| queue.fill(to, [size, 1], pattern, submission))
}

pub fn map_buffer(
    queue: Ref<Queue>,
    buffer: Ref<Memory>,
    blocking: bool,
    flags: u64,
    offset: usize,
    size: usize,
    enqueue: Enqueue,
    mapped: Out<*mut std::ffi::c_void>,
) -> Result {
    // Both ABIs keep OpenCL's bits, and as there, none means both reading and writing.
    const READ: u64 = 1;
    const INVALIDATE: u64 = 4;
    ensure!(flags < 2 * INVALIDATE, UnknownEnumeration, "{flags:#x} has bits that are not flags of a map");
    let access = MapAccess { fetches: flags & INVALIDATE == 0 || flags & READ != 0, writes: flags != READ };
    enqueue.submit(CommandKind::Map, blocking, |submission| {
        let (address, event) = buffer.as_buffer()?.map(&queue, offset, size, access, submission)?;
        mapped.set(address as _);
        Ok(event)
    })
}

pub fn unmap(queue: Ref<Queue>, buffer: Ref<Memory>, mapped: Pointer, enqueue: Enqueue) -> Result {
    enqueue.submit(CommandKind::Unmap, false, |submission| {
        buffer.as_buffer()?.unmap(&queue, mapped.0, submission)
    })
}

pub fn read_image(
    queue: Ref<Queue>,
    image: Ref<Memory>,
    blocking: bool,
    origin: Triple,
    extent: Triple,
    pitches: Pitches,
    to: Pointer,
    enqueue: Enqueue,
) -> Result {
    let ((from, extent), to) = (pixels_of(&image, origin, extent)?, to.target().rows([0; 3], pitches));
    enqueue.submit(CommandKind::ImageRead, blocking, |submission| queue.copy(from, to, extent, submission))
}

pub fn write_image(
    queue: Ref<Queue>,
    image: Ref<Memory>,
    blocking: bool,
    origin: Triple,
    extent: Triple,
    pitches: Pitches,
    from: Pointer,
    enqueue: Enqueue,
) -> Result {
    let (from, (to, extent)) = (from.target().rows([0; 3], pitches), pixels_of(&image, origin, extent)?);
    enqueue.submit(CommandKind::ImageWrite, blocking, |submission| queue.copy(from, to, extent, submission))
}

pub fn copy_image(
    queue: Ref<Queue>,
    from: Ref<Memory>,
    to: Ref<Memory>,
    from_origin: Triple,
    to_origin: Triple,
    extent: Triple,
    enqueue: Enqueue,
) -> Result {
    let ((to, _), (from, extent)) =
        (pixels_of(&to, to_origin, extent)?, pixels_of(&from, from_origin, extent)?);
    enqueue.submit(CommandKind::ImageCopy, false, |submission| queue.copy(from, to, extent, submission))
}

pub fn copy_usm(
    queue: Ref<Queue>,
    blocking: bool,
    to: Pointer,
    from: Pointer,
    size: usize,
    enqueue: Enqueue,
) -> Result {
    let (from, to) = (from.target().at(0), to.target().at(0));
    enqueue
        .submit(CommandKind::UsmCopy, blocking, |submission| queue.copy(from, to, [size, 1, 1], submission))
}

pub fn copy_usm_rows(
    queue: Ref<Queue>,
    blocking: bool,
    to: Pointer,
    to_pitch: usize,
    from: Pointer,
    from_pitch: usize,
    width: usize,
    height: usize,
    enqueue: Enqueue,
) -> Result {
    let (from, to) = (from.rows(from_pitch), to.rows(to_pitch));
    enqueue.submit(CommandKind::UsmCopyRows, blocking, |submission| {
        queue.copy(from, to, [width, height, 1], submission)
    })
}

pub fn fill_usm(queue: Ref<Queue>, to: Pointer, pattern: &[u8], size: usize, enqueue: Enqueue) -> Result {
    enqueue.submit(CommandKind::UsmFill, false, |submission| {
        queue.fill(to.target().at(0), [size, 1], pattern, submission)
    })
}

pub fn fill_usm_rows(
    queue: Ref<Queue>,
    to: Pointer,
    pitch: usize,
    pattern: &[u8],
    width: usize,
    height: usize,
    enqueue: Enqueue,
) -> Result {
    enqueue.submit(CommandKind::UsmFillRows, false, |submission| {
        queue.fill(to.rows(pitch), [width, height], pattern, submission)
    })
}

pub fn prefetch(queue: Ref<Queue>, memory: Pointer, size: usize, to_host: bool, enqueue: Enqueue) -> Result {
    enqueue.submit(CommandKind::Prefetch, false, |submission| {
        queue.hint(memory.0, size, vec![Advice::Prefetch { to_host }], submission)
    })
}

/// The bit that sets a kind of advice. The next bit clears it.
pub type AdviceBit = (u32, fn(bool) -> Advice);

/// With no bits, all advice is cleared.
pub fn advise(
    queue: Ref<Queue>,
    memory: Pointer,
    size: usize,
    bits: Option<u32>,
    setters: [AdviceBit; 6],
    enqueue: Enqueue,
) -> Result {
    let named = setters.iter().filter(|(sets, _)| bits.is_none_or(|bits| bits & (sets | sets << 1) != 0));
    let advice = named.map(|(sets, advice)| advice(bits.unwrap_or(0) & sets != 0)).collect();
    enqueue.submit(CommandKind::Advice, false, |submission| queue.hint(memory.0, size, advice, submission))
}

pub fn write_global(
    queue: Ref<Queue>,
    program: Ref<Program>,
    name: &str,
    blocking: bool,
    size: usize,
    offset: usize,
    from: Pointer,
    enqueue: Enqueue,
) -> Result {
    enqueue.submit(CommandKind::GlobalWrite, blocking, |submission| {
        queue.write_global((&program, name, offset), from.target(), size, submission)
    })
}

pub fn read_global(
    queue: Ref<Queue>,
    program: Ref<Program>,
    name: &str,
    blocking: bool,
    size: usize,
    offset: usize,
    to: Pointer,
    enqueue: Enqueue,
) -> Result {
    let (from, to) = (Target::Global(&program, name).at(offset), to.target().at(0));
    enqueue.submit(CommandKind::GlobalRead, blocking, |submission| {
        queue.copy(from, to, [size, 1, 1], submission)
    })
}

impl Pointer {
    fn target(&self) -> Target<'static> {
        Target::Pointer(self.0)
    }

    fn rows(&self, pitch: usize) -> Endpoint<'static> {
        self.target().rows([0; 3], Pitches { row: pitch, slice: 0 })
    }
}

fn bytes_of(memory: &Memory) -> Result<Target<'_>> {
    memory.as_buffer().map(Target::Buffer)
}

/// A region of an image as one side of a copy, and its extent in bytes.
fn pixels_of(memory: &Memory, origin: Triple, extent: Triple) -> Result<(Endpoint<'_>, Triple)> {
    let image = memory.as_image()?;
    let [origin, extent] = image.region(origin, extent)?;
    Ok((Endpoint::Image(image, origin), extent))
}

fn not_empty(extent: Triple) -> Result<Triple> {
    ensure!(!extent.contains(&0), InvalidSize, "the region {extent:?} is empty");
    Ok(extent)
}
