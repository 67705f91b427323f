//! Unified shared memory.

use std::sync::Arc;

use ur_abi::*;

use crate::backend::{Advice, MemoryKind};
pub use crate::boundary::calls::{
    copy_usm as urEnqueueUSMMemcpy, copy_usm_rows as urEnqueueUSMMemcpy2D, fill_usm as urEnqueueUSMFill,
    fill_usm_rows as urEnqueueUSMFill2D, free_usm as urUSMFree,
};
use crate::boundary::{Created, Enqueue, Info, Out, Pointer, calls};
use crate::error::{Result, error};
use crate::handle::Ref;
use crate::runtime::{Context, Device, Event, Queue, UsmPool};

/// What every allocation takes after its context and device. The description's hints change nothing.
pub struct Request<'a> {
    description: Option<&'a ur_usm_desc_t>,
    pool: Option<Ref<UsmPool>>,
    size: usize,
    result: Out<*mut c_void>,
}

impl Request<'_> {
    #[inline]
    fn serve(self, context: &Arc<Context>, kind: MemoryKind, device: Option<&Device>) -> Result {
        let Self { description, pool, size, result } = self;
        let alignment = description.map_or(0, |description| description.align as usize);
        result.set_address(match pool {
            Some(pool) => pool.allocate(context, kind, device, size, alignment),
            None => context.allocate_usm(kind, device, size, alignment),
        })
    }
}

crate::boundary::extract! {
    impl[] Request<'_>, |description: *const ur_usm_desc_t, pool: ur_usm_pool_handle_t, size: usize, result: *mut *mut c_void| {
        use crate::boundary::Extract;
        // SAFETY: the contract of `extract`.
        unsafe {
            let (pool, result) = (Extract::extract((pool, ())).0?, Extract::extract((result, ())).0?);
            Ok(Request { description: description.as_ref(), pool, size, result })
        }
    }
}

pub fn urUSMHostAlloc(context: Ref<Context>, request: Request) -> Result {
    request.serve(&context, MemoryKind::Host, None)
}

pub fn urUSMDeviceAlloc(context: Ref<Context>, device: Ref<Device>, request: Request) -> Result {
    request.serve(&context, MemoryKind::Device, Some(&device))
}

pub fn urUSMSharedAlloc(context: Ref<Context>, device: Ref<Device>, request: Request) -> Result {
    request.serve(&context, MemoryKind::Shared, Some(&device))
}

pub fn urUSMGetMemAllocInfo(
    context: Ref<Context>,
    Pointer(address): Pointer,
    query: ur_usm_alloc_info_t,
    info: Info,
) -> Result {
    let found = context.find_allocation(address);
    let known = || found.ok_or_else(|| error!(InvalidValue, "{address:#x} is not in a USM allocation"));
    match query {
        UR_USM_ALLOC_INFO_TYPE => info.value(match found.map(|found| found.kind) {
            Some(MemoryKind::Host) => UR_USM_TYPE_HOST,
            Some(MemoryKind::Device) => UR_USM_TYPE_DEVICE,
            Some(MemoryKind::Shared) => UR_USM_TYPE_SHARED,
            None => UR_USM_TYPE_UNKNOWN,
        }),
        UR_USM_ALLOC_INFO_BASE_PTR => info.value(known()?.base),
        UR_USM_ALLOC_INFO_SIZE => info.value(known()?.size),
        UR_USM_ALLOC_INFO_DEVICE => info.optional_handle(context.device_of(&known()?)),
        UR_USM_ALLOC_INFO_POOL => info.optional_handle(context.pool_of(&known()?).as_deref()),
        _ => info.unknown(query),
    }
}

pub fn urUSMContextMemcpyExp(
    context: Ref<Context>,
    Pointer(to): Pointer,
    Pointer(from): Pointer,
    size: usize,
) -> Result {
    context.copy_now(from, to, size)
}

pub fn urUSMImportExp(context: Ref<Context>, Pointer(address): Pointer, size: usize) -> Result {
    context.prepare_for_copies(address, size);
    Ok(())
}

pub fn urUSMReleaseExp(context: Ref<Context>, Pointer(address): Pointer) -> Result {
    context.release_from_copies(address)
}

pub fn urEnqueueUSMPrefetch(
    queue: Ref<Queue>,
    memory: Pointer,
    size: usize,
    flags: ur_usm_migration_flags_t,
    enqueue: Enqueue,
) -> Result {
    calls::prefetch(queue, memory, size, flags & v2026_2::UR_USM_MIGRATION_FLAG_DEVICE_TO_HOST != 0, enqueue)
}

pub fn urEnqueueUSMAdvise(
    queue: Ref<Queue>,
    memory: Pointer,
    size: usize,
    bits: ur_usm_advice_flags_t,
    event: Option<Created<Event>>,
) -> Result {
    advise(queue, memory, size, bits, Enqueue::without_waits(event))
}

pub(super) fn advise(
    queue: Ref<Queue>,
    memory: Pointer,
    size: usize,
    bits: ur_usm_advice_flags_t,
    enqueue: Enqueue,
) -> Result {
    let setters = [
        (UR_USM_ADVICE_FLAG_SET_READ_MOSTLY, Advice::ReadMostly as fn(bool) -> Advice),
        (UR_USM_ADVICE_FLAG_SET_PREFERRED_LOCATION, Advice::PreferDevice),
        (UR_USM_ADVICE_FLAG_SET_ACCESSED_BY_DEVICE, Advice::AccessedByDevice),
        (UR_USM_ADVICE_FLAG_SET_PREFERRED_LOCATION_HOST, Advice::PreferHost),
        (UR_USM_ADVICE_FLAG_SET_ACCESSED_BY_HOST, Advice::AccessedByHost),
        (UR_USM_ADVICE_FLAG_SET_NON_COHERENT_MEMORY, Advice::CoarseGrained),
    ];
    calls::advise(queue, memory, size, (bits != UR_USM_ADVICE_FLAG_DEFAULT).then_some(bits), setters, enqueue)
}
