//! What the host has of the optional table. Its devices share one memory, so peers and registration need
//! nothing, and virtual memory is the operating system's.

use std::ffi::{c_int, c_void};
use std::os::fd::RawFd;

use libc::{
    MAP_ANONYMOUS, MAP_FIXED, MAP_NORESERVE, MAP_PRIVATE, MAP_SHARED, PROT_NONE, PROT_READ, PROT_WRITE,
};

use super::{HostDriver, machine};
use crate::backend::*;
use crate::error::{Result, ensure, error};

/// A multiple of every page size in use. Smaller mappings would soon reach the system's limit on their number.
const PAGE_SIZE: usize = 64 << 10;

const RESERVED: c_int = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;

pub fn features() -> Features {
    Features {
        has_virtual_memory: true,
        reaches_registered: true,
        imports_memory: true,
        ..Features::default()
    }
}

impl Optional for HostDriver {
    /// A core runs one group at a time.
    fn count_resident_groups(&self, _: FunctionHandle, _: u32, _: usize) -> Result<u32> {
        Ok(1)
    }

    fn reach_peer(&self, _: Peer, _: bool) -> Result {
        Ok(())
    }

    fn register_memory(&self, _: Address, _: usize) -> Result {
        Ok(())
    }

    fn measure_pages(&self) -> Result<usize> {
        Ok(PAGE_SIZE)
    }

    fn reserve_addresses(&self, wanted: Address, size: usize) -> Result<Address> {
        let reserve = |wanted, size| map(wanted, size, PROT_NONE, RESERVED, -1, 0);
        let found = reserve(wanted, size)?;
        if found.is_multiple_of(PAGE_SIZE) {
            return Ok(found);
        }
        unmap(Span { start: found, size });
        let padded = reserve(0, size.saturating_add(PAGE_SIZE))?;
        let start = padded.next_multiple_of(PAGE_SIZE);
        unmap(Span { start: padded, size: start - padded });
        unmap(Span { start: start + size, size: padded + PAGE_SIZE - start });
        Ok(start)
    }

    /// A shared mapping, which unlike a file needs no descriptor.
    fn create_pages(&self, size: usize) -> Result<Pages> {
        ensure!(
            size as u64 <= *machine::MEMORY_SIZE,
            OutOfMemory,
            "the host has no room for {size} more bytes"
        );
        Ok(Pages { handle: map(0, size, PROT_NONE, MAP_SHARED | MAP_ANONYMOUS, -1, 0)?, size })
    }

    fn map_pages(&self, range: Span, pages: Pages, offset: usize) -> Result {
        let (from, to) = ((pages.handle + offset) as *mut c_void, range.start as *mut c_void);
        // SAFETY: an old size of 0 makes a second view of shared pages, here in place of our reservation.
        checked(unsafe { libc::mremap(from, 0, range.size, libc::MREMAP_MAYMOVE | libc::MREMAP_FIXED, to) })
            .map(drop)
    }

    fn protect_pages(&self, range: Span, access: Access) -> Result {
        let protection = match access {
            Access::None => PROT_NONE,
            Access::Read => PROT_READ,
            Access::ReadWrite => PROT_READ | PROT_WRITE,
        };
        // SAFETY: the range is one that the program mapped for its kernels.
        let is_done = unsafe { libc::mprotect(range.start as _, range.size, protection) } == 0;
        ensure!(is_done, OutOfMemory, "cannot protect pages: {}", std::io::Error::last_os_error());
        Ok(())
    }

    /// The handle is the descriptor and 1, so that it is never null.
    fn import_memory(&self, file: RawFd, size: usize) -> Result<NativeHandle> {
        // SAFETY: all zeros make a `stat`, and the call has room for one.
        let length = unsafe {
            let mut status: libc::stat = std::mem::zeroed();
            (libc::fstat(file, &raw mut status) == 0).then_some(status.st_size as usize)
        };
        ensure!(length >= Some(size), InvalidValue, "the descriptor {file} is not of {size} bytes of memory");
        Ok(file as usize + 1)
    }

    fn map_imported_bytes(&self, memory: NativeHandle, offset: usize, size: usize) -> Result<Address> {
        let skipped = offset % system_page_size();
        Ok(skipped
            + map(
                0,
                skipped + size,
                PROT_READ | PROT_WRITE,
                MAP_SHARED,
                memory as RawFd - 1,
                offset - skipped,
            )?)
    }
}

pub fn destroy(resource: OptionalResource) {
    match resource {
        OptionalResource::Mapping(range) => {
            _ = map(range.start, range.size, PROT_NONE, RESERVED | MAP_FIXED, -1, 0)
        }
        OptionalResource::Reservation(range) => unmap(range),
        OptionalResource::Pages(Pages { handle, size }) => unmap(Span { start: handle, size }),
        OptionalResource::ImportedBytes(Span { start, size }, _) => {
            let skipped = start % system_page_size();
            unmap(Span { start: start - skipped, size: skipped + size });
        }
        // SAFETY: the import made the descriptor ours.
        OptionalResource::ImportedMemory(memory) => _ = unsafe { libc::close(memory as RawFd - 1) },
        OptionalResource::Registration(_) => {}
        _ => unreachable!("the host makes no {resource:?}"),
    }
}

fn system_page_size() -> usize {
    machine::sysconf(libc::_SC_PAGESIZE) as usize
}

fn map(
    at: Address,
    size: usize,
    protection: c_int,
    flags: c_int,
    file: RawFd,
    offset: usize,
) -> Result<Address> {
    // SAFETY: only `MAP_FIXED` replaces anything, and that is used on a mapping of the program's own.
    checked(unsafe { libc::mmap(at as _, size, protection, flags, file, offset as _) })
}

fn unmap(range: Span) {
    // SAFETY: the range was mapped here, and the runtime gives it up once.
    unsafe { libc::munmap(range.start as _, range.size) };
}

fn checked(mapped: *mut c_void) -> Result<Address> {
    let failure = || error!(OutOfMemory, "cannot map memory: {}", std::io::Error::last_os_error());
    (mapped != libc::MAP_FAILED).then_some(mapped as Address).ok_or_else(failure)
}
