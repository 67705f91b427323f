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
use crate::boundary::{Created, Info, Pointer, calls};
use crate::error::{Result, ensure};
use crate::handle::Ref;
use crate::runtime::{Context, Memory};

pub fn urMemBufferCreate(
    context: Ref<Context>,
    flags: u64,
    size: usize,
    properties: Option<&ur_buffer_properties_t>,
    buffer: Created<Memory>,
) -> Result {
    let host = Pointer(properties.map_or(0, |properties| properties.pHost as Address));
    calls::create_buffer(context, flags, size, host, buffer)
}

pub fn urMemBufferPartition(
    buffer: Ref<Memory>,
    flags: u64,
    kind: ur_buffer_create_type_t,
    region: &ur_buffer_region_t,
    part: Created<Memory>,
) -> Result {
    ensure!(
        kind == UR_BUFFER_CREATE_TYPE_REGION,
        UnknownEnumeration,
        "{kind:#x} is not a kind of sub-buffer"
    );
    calls::create_sub_buffer(buffer, flags, region.origin, region.size, part)
}

pub fn urMemGetInfo(memory: Ref<Memory>, query: ur_mem_info_t, info: Info) -> Result {
    match query {
        UR_MEM_INFO_CONTEXT => info.handle(&**memory.context()),
        UR_MEM_INFO_SIZE => info.value(memory.size()),
        UR_MEM_INFO_REFERENCE_COUNT => info.value(memory.references()),
        _ => info.unknown(query),
    }
}
