//! Allocation, copies and fills done by the CPU.
//!
//! Every address here was checked against its allocation by the runtime or vouched for by the C
//! caller, and stays valid until the work that names it is done.

use std::ptr;

use super::{Boxed, machine, parallel};
use crate::backend::{ALLOCATION_ALIGNMENT, Address, Copy, Fill, ImageShape, Pattern, Place, Rows};
use crate::error::{Result, ensure};

const HUGE_PAGE_SIZE: usize = 2 << 20;

/// Enough work to repay handing it to another core.
const BYTES_PER_TASK: usize = 1 << 20;

pub fn allocate(size: usize) -> Result<Address> {
    let is_huge = size >= HUGE_PAGE_SIZE;
    let alignment = if is_huge { HUGE_PAGE_SIZE } else { ALLOCATION_ALIGNMENT };
    let mut memory = ptr::null_mut();
    // The kernel would promise more than it has, and kill the process when that is touched.
    let fits = size as u64 <= *machine::MEMORY_SIZE;
    // SAFETY: the alignment is a power of two, and the result has a place to go.
    let allocated = fits && unsafe { libc::posix_memalign(&raw mut memory, alignment, size) } == 0;
    ensure!(allocated, OutOfMemory, "the host has no room for {size} more bytes");
    if is_huge {
        // SAFETY: the range is ours, and the advice changes no contents.
        unsafe { libc::madvise(memory, size, libc::MADV_HUGEPAGE) };
    }
    Ok(memory as Address)
}

pub fn free(address: Address) {
    // SAFETY: the memory came from the C allocator, and the runtime frees it once.
    unsafe { libc::free(address as *mut _) }
}

/// `syclone_image`.
#[repr(C)]
pub struct Image {
    pub pixels: Address,
    extent: [u32; 3],
    pixel_size: u32,
}

impl Image {
    pub fn new(shape: &ImageShape) -> Result<Self> {
        Ok(Self {
            pixels: allocate(shape.byte_extent().iter().product())?,
            extent: shape.extent.map(|length| length as u32),
            pixel_size: shape.pixel_size() as u32,
        })
    }

    fn rows(&self) -> Rows {
        let [width, height, depth] = self.extent.map(|length| length as usize);
        Rows::packed(self.pixels, None, [width * self.pixel_size as usize, height, depth])
    }
}

impl Drop for Image {
    fn drop(&mut self) {
        free(self.pixels);
    }
}

fn move_bytes(from: Address, to: Address, size: usize) {
    if from != to {
        // SAFETY: see the module's comment.
        unsafe { ptr::copy(from as *const u8, to as *mut u8, size) }
    }
}

/// Takes a copy of host memory.
pub fn read_host(from: Rows, extent: [usize; 3]) -> Vec<u8> {
    let mut bytes = vec![0; extent.iter().product()];
    let to = Rows::packed(bytes.as_mut_ptr() as Address, None, extent);
    copy_on_host(&Copy { from: Place::Linear(from), to: Place::Linear(to), extent });
    bytes
}

pub fn write_host(to: Address, bytes: &[u8]) {
    move_bytes(bytes.as_ptr() as Address, to, bytes.len());
}

/// Copies at once, on the calling thread, between places that the CPU can reach.
pub fn copy_on_host(copy: &Copy) {
    if let Some((from, to)) = copy.as_flat() {
        return move_bytes(from.address, to.address, copy.size());
    }
    let [from, to] = [copy.from, copy.to].map(|place| match place {
        Place::Linear(rows) => rows,
        Place::Image(image, origin) => image.get().rows().at(origin),
    });
    let [width, rows, slices] = copy.extent;
    for slice in 0..slices {
        for row in 0..rows {
            move_bytes(from.at([0, row, slice]).address, to.at([0, row, slice]).address, width);
        }
    }
}

pub fn copy(copy: &Copy) {
    let parts = copy.split(BYTES_PER_TASK);
    parallel::for_each(parts.count() as u64, move |tasks| {
        tasks.for_each(|task| copy_on_host(&parts.get(task as usize)));
    });
}

pub fn fill(fill: &Fill) {
    let pattern = match &fill.pattern {
        Pattern::Inline(bytes) => bytes.as_ref(),
        // SAFETY: see the module's comment.
        &Pattern::Stored { address, size } => unsafe {
            std::slice::from_raw_parts(address as *const u8, size)
        },
    };
    // A tile that stays in the first-level cache makes any pattern as fast as a plain copy.
    let tile = pattern.repeat(fill.width.min(16 << 10).div_ceil(pattern.len()));
    let &Fill { address, width, pitch, .. } = fill;
    let tiles_per_row = width.div_ceil(tile.len());
    let tiles = tiles_per_row * fill.rows;
    let tiles_per_task = BYTES_PER_TASK.div_ceil(tile.len());

    parallel::for_each(tiles.div_ceil(tiles_per_task) as u64, move |tasks| {
        for index in tasks.start as usize * tiles_per_task..tiles.min(tasks.end as usize * tiles_per_task) {
            let (row, start) = (index / tiles_per_row, index % tiles_per_row * tile.len());
            write_host(address + row * pitch + start, &tile[..tile.len().min(width - start)]);
        }
    });
}
