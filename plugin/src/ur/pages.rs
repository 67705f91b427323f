//! Virtual and physical memory.

use ur_abi::*;

use crate::backend::{Access, Span};
pub use crate::boundary::calls::{release as urPhysicalMemRelease, retain as urPhysicalMemRetain};
use crate::boundary::{Created, Ignored, Info, Numbering, Out, Pointer, extract};
use crate::error::{ErrorKind, Result, ensure};
use crate::handle::Ref;
use crate::runtime::{Context, Device, PhysicalMemory};

/// DPC++ says 0 for no access, and takes nothing else for it.
const ACCESS: Numbering<ur_virtual_mem_access_flags_t, Access> = Numbering {
    what: "a mode of access",
    unknown: ErrorKind::UnknownEnumeration,
    pairs: &[
        (0, Access::None),
        (UR_VIRTUAL_MEM_ACCESS_FLAG_NONE, Access::None),
        (UR_VIRTUAL_MEM_ACCESS_FLAG_READ_ONLY, Access::Read),
        (UR_VIRTUAL_MEM_ACCESS_FLAG_READ_WRITE, Access::ReadWrite),
    ],
};

extract! {
    impl[] Span, |start: *const c_void, size: usize| { Ok(Span { start: start as usize, size }) }
}

pub fn urVirtualMemGranularityGetInfo(
    context: Ref<Context>,
    device: Option<Ref<Device>>,
    _allocation_size: Ignored,
    query: ur_virtual_mem_granularity_info_t,
    info: Info,
) -> Result {
    match query {
        UR_VIRTUAL_MEM_GRANULARITY_INFO_MINIMUM | UR_VIRTUAL_MEM_GRANULARITY_INFO_RECOMMENDED => {
            info.value(context.page_size(device.as_ref().map(|device| &***device))?)
        }
        _ => info.unknown(query),
    }
}

pub fn urVirtualMemReserve(context: Ref<Context>, wanted: Span, start: Out<*mut c_void>) -> Result {
    start.set_address(context.reserve_addresses(wanted.start, wanted.size))
}

pub fn urVirtualMemFree(context: Ref<Context>, range: Span) -> Result {
    context.free_addresses(range)
}

pub fn urVirtualMemMap(
    context: Ref<Context>,
    range: Span,
    memory: Ref<PhysicalMemory>,
    offset: usize,
    access: ur_virtual_mem_access_flags_t,
) -> Result {
    context.map_pages(range, &memory, offset, ACCESS.decode(access)?)
}

pub fn urVirtualMemUnmap(context: Ref<Context>, range: Span) -> Result {
    context.unmap_pages(range)
}

pub fn urVirtualMemSetAccess(
    context: Ref<Context>,
    range: Span,
    access: ur_virtual_mem_access_flags_t,
) -> Result {
    context.protect_pages(range, ACCESS.decode(access)?)
}

pub fn urVirtualMemGetInfo(
    context: Ref<Context>,
    Pointer(address): Pointer,
    _size: Ignored,
    query: ur_virtual_mem_info_t,
    info: Info,
) -> Result {
    match query {
        UR_VIRTUAL_MEM_INFO_ACCESS_MODE => info.value(ACCESS.encode(context.page_access(address)?)?),
        _ => info.unknown(query),
    }
}

pub fn urPhysicalMemCreate(
    context: Ref<Context>,
    device: Ref<Device>,
    size: usize,
    properties: Option<&ur_physical_mem_properties_t>,
    memory: Created<PhysicalMemory>,
) -> Result {
    // The lowest flag means nothing.
    ensure!(
        properties.is_none_or(|given| given.flags <= 1),
        Unsupported,
        "processes cannot share physical memory"
    );
    memory.give(PhysicalMemory::new(&context, &device, size)?)
}

pub fn urPhysicalMemGetInfo(
    memory: Ref<PhysicalMemory>,
    query: ur_physical_mem_info_t,
    info: Info,
) -> Result {
    match query {
        UR_PHYSICAL_MEM_INFO_CONTEXT => info.handle(&**memory.context()),
        UR_PHYSICAL_MEM_INFO_DEVICE => info.handle(memory.device()),
        UR_PHYSICAL_MEM_INFO_SIZE => info.value(memory.size()),
        UR_PHYSICAL_MEM_INFO_PROPERTIES => info.value(ur_physical_mem_properties_t {
            stype: UR_STRUCTURE_TYPE_PHYSICAL_MEM_PROPERTIES,
            ..Default::default()
        }),
        UR_PHYSICAL_MEM_INFO_REFERENCE_COUNT => info.value(memory.references()),
        _ => info.unknown(query),
    }
}
