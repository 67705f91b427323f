//! Calls that make a buffer. Both ABIs keep OpenCL's flags of memory.

use crate::boundary::{Created, Pointer};
use crate::error::{Result, ensure};
use crate::handle::Ref;
use crate::runtime::{Access, Buffer, Context, HostMemory, Memory};

const WRITE_ONLY: u64 = 1 << 1;
const READ_ONLY: u64 = 1 << 2;
const USE_HOST_MEMORY: u64 = 1 << 3;
const COPY_HOST_MEMORY: u64 = 1 << 5;

pub fn create_buffer(
    context: Ref<Context>,
    flags: u64,
    size: usize,
    host: Pointer,
    buffer: Created<Memory>,
) -> Result {
    buffer.give(Buffer::create(&context, size, access(flags), host_memory(flags, host)?)?)
}

pub fn create_sub_buffer(
    buffer: Ref<Memory>,
    flags: u64,
    offset: usize,
    size: usize,
    part: Created<Memory>,
) -> Result {
    ensure!(flags < USE_HOST_MEMORY, InvalidValue, "{flags:#x} has bits that are not flags of a sub-buffer");
    part.give(buffer.as_buffer()?.part(offset, size, (flags != 0).then(|| access(flags)))?)
}

pub fn host_memory(flags: u64, Pointer(address): Pointer) -> Result<HostMemory> {
    ensure!(
        flags < 2 * COPY_HOST_MEMORY,
        UnknownEnumeration,
        "{flags:#x} has bits that are not flags of memory"
    );
    Ok(HostMemory {
        address,
        is_used: flags & USE_HOST_MEMORY != 0,
        is_copied: flags & COPY_HOST_MEMORY != 0,
    })
}

fn access(flags: u64) -> Access {
    match flags & (READ_ONLY | WRITE_ONLY) {
        READ_ONLY => Access::ReadOnly,
        WRITE_ONLY => Access::WriteOnly,
        _ => Access::ReadWrite,
    }
}
