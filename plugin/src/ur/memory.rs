//! Buffers.

use ur_abi::*;

use crate::backend::Address;
pub use crate::boundary::calls::{
    buffer_from_native as urMemBufferCreateWithNativeHandle, copy_buffer as urEnqueueMemBufferCopy,
    copy_rectangle as urEnqueueMemBufferCopyRect, fill_buffer as urEnqueueMemBufferFill,
    map_buffer as urEnqueueMemBufferMap, native_memory as urMemGetNativeHandle,
    read_buffer as urEnqueueMemBufferRead, read_rectangle as urEnqueueMemBufferReadRect,
    release as urMemRelease, retain as urMemRetain, unmap as urEnqueueMemUnmap,
    write_buffer as urEnqueueMemBufferWrite, write_rectangle as urEnqueueMemBufferWriteRect,
};
use crate::boundary::{Created, Info};
use crate::error::{Result, ensure};
use crate::handle::Ref;
use crate::runtime::{Buffer, Context, HostMemory, Memory};

pub fn urMemBufferCreate(
    context: Ref<Context>,
    flags: ur_mem_flags_t,
    size: usize,
    properties: Option<&ur_buffer_properties_t>,
    buffer: Created<Memory>,
) -> Result {
    let host = host_memory(flags, properties.map_or(0, |properties| properties.pHost as Address))?;
    buffer.give(Buffer::create(&context, size, host)?)
}

pub fn urMemBufferPartition(
    buffer: Ref<Memory>,
    flags: ur_mem_flags_t,
    kind: ur_buffer_create_type_t,
    region: &ur_buffer_region_t,
    part: Created<Memory>,
) -> Result {
    ensure!(
        flags < UR_MEM_FLAG_USE_HOST_POINTER,
        InvalidValue,
        "{flags:#x} has bits that are not flags of a sub-buffer"
    );
    ensure!(
        kind == UR_BUFFER_CREATE_TYPE_REGION,
        UnknownEnumeration,
        "{kind:#x} is not a kind of sub-buffer"
    );
    part.give(buffer.as_buffer()?.part(region.origin, region.size)?)
}

pub(super) fn host_memory(flags: ur_mem_flags_t, address: Address) -> Result<HostMemory> {
    let is_known = flags < 2 * UR_MEM_FLAG_ALLOC_COPY_HOST_POINTER;
    ensure!(is_known, UnknownEnumeration, "{flags:#x} has bits that are not flags of memory");
    Ok(HostMemory {
        address,
        is_used: flags & UR_MEM_FLAG_USE_HOST_POINTER != 0,
        is_copied: flags & UR_MEM_FLAG_ALLOC_COPY_HOST_POINTER != 0,
    })
}

pub fn urMemGetInfo(memory: Ref<Memory>, query: ur_mem_info_t, info: Info) -> Result {
    match query {
        UR_MEM_INFO_CONTEXT => info.handle(&**memory.context()),
        UR_MEM_INFO_SIZE => info.value(memory.size()),
        UR_MEM_INFO_REFERENCE_COUNT => info.value(memory.references()),
        _ => info.unknown(query),
    }
}
