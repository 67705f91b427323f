//! Pools of USM, and allocation in the order of a queue.

use std::sync::atomic::Ordering::Relaxed;

use ur_abi::*;

use super::chain;
use crate::backend::MemoryKind;
pub use crate::boundary::calls::{release as urUSMPoolRelease, retain as urUSMPoolRetain};
use crate::boundary::{
    Created, Enqueue, Extract, Ignored, Info, Out, Pointee, Pointer, Released, Unsized, extract,
};
use crate::error::{Result, bail, ensure};
use crate::handle::Ref;
use crate::runtime::{CommandKind, Context, Device, PoolProperties, Queue, UsmPool};

/// Limits on what to pool are hints here, and the context's cache has its own.
pub fn urUSMPoolCreate(
    context: Ref<Context>,
    description: &ur_usm_pool_desc_t,
    pool: Created<UsmPool>,
) -> Result {
    pool.give(UsmPool::new(&context, properties(description)?))
}

/// The same limits mean the largest size and the release threshold here.
pub fn urUSMPoolCreateExp(
    context: Ref<Context>,
    _: Ref<Device>,
    description: &ur_usm_pool_desc_t,
    created: Created<UsmPool>,
) -> Result {
    // SAFETY: the caller gave a chain.
    let limits = unsafe { chain(description.pNext, UR_STRUCTURE_TYPE_USM_POOL_LIMITS_DESC) };
    let limits: ur_usm_pool_limits_desc_t = limits.copied().unwrap_or_default();
    let pool = UsmPool::new(
        &context,
        PoolProperties { max_size: limits.maxPoolableSize, ..properties(description)? },
    );
    pool.release_threshold.store(limits.minDriverAllocSize, Relaxed);
    created.give(pool)
}

/// The other flags are hints.
fn properties(description: &ur_usm_pool_desc_t) -> Result<PoolProperties> {
    let flags = description.flags;
    ensure!(
        flags < 2 * UR_USM_POOL_FLAG_READ_ONLY_EXP,
        UnknownEnumeration,
        "{flags:#x} has bits that are not flags of a pool"
    );
    // SAFETY: the caller gave a chain.
    let buffer =
        unsafe { chain::<ur_base_properties_t>(description.pNext, UR_STRUCTURE_TYPE_USM_POOL_BUFFER_DESC) };
    ensure!(buffer.is_none(), Unsupported, "a pool cannot be made from the program's memory");
    Ok(PoolProperties { is_zeroed: flags & UR_USM_POOL_FLAG_ZERO_INITIALIZE_BLOCK != 0, max_size: 0 })
}

pub fn urUSMPoolDestroyExp(_context: Ignored, _device: Ignored, pool: Result<Ref<UsmPool>>) -> Result {
    let pool = pool.and_then(|pool| {
        ensure!(pool.references() > 0, InvalidValue, "a default pool cannot be destroyed");
        // SAFETY: the caller gives up its reference.
        Ok(Released(unsafe { pool.into_owned() }))
    });
    urUSMPoolRelease(pool)
}

pub fn urUSMPoolGetDefaultDevicePoolExp(
    context: Ref<Context>,
    device: Ref<Device>,
    pool: Created<UsmPool>,
) -> Result {
    pool.lend(&*UsmPool::default_of(&context, &device)?)
}

pub fn urUSMPoolTrimToExp(_: Ref<Context>, _: Ref<Device>, pool: Ref<UsmPool>, _kept: Ignored) -> Result {
    pool.trim()
}

/// A pool reserves only what it uses.
pub fn urUSMPoolGetInfo(pool: Ref<UsmPool>, query: ur_usm_pool_info_t, info: Info) -> Result {
    match query {
        UR_USM_POOL_INFO_REFERENCE_COUNT => info.value(pool.references()),
        UR_USM_POOL_INFO_CONTEXT => info.handle(&*pool.context()?),
        UR_USM_POOL_INFO_RELEASE_THRESHOLD_EXP => info.value(pool.release_threshold.load(Relaxed)),
        UR_USM_POOL_INFO_MAXIMUM_SIZE_EXP => info.value(pool.properties().max_size),
        UR_USM_POOL_INFO_USED_CURRENT_EXP | UR_USM_POOL_INFO_RESERVED_CURRENT_EXP => {
            info.value(pool.used.load(Relaxed))
        }
        UR_USM_POOL_INFO_USED_HIGH_EXP | UR_USM_POOL_INFO_RESERVED_HIGH_EXP => {
            info.value(pool.most_used.load(Relaxed))
        }
        _ => info.unknown(query),
    }
}

pub fn urUSMPoolGetInfoExp(pool: Ref<UsmPool>, query: ur_usm_pool_info_t, Unsized(info): Unsized) -> Result {
    urUSMPoolGetInfo(pool, query, info)
}

/// Setting a highest size starts its count anew.
pub fn urUSMPoolSetInfoExp(
    pool: Ref<UsmPool>,
    setting: ur_usm_pool_info_t,
    Pointer(value): Pointer,
    size: usize,
) -> Result {
    ensure!(size >= size_of::<usize>(), InvalidSize, "a setting of a pool is a size_t, not {size} bytes");
    // SAFETY: the caller gave this many bytes.
    let Pointee(value) = unsafe { Pointee::extract((value as *const c_void, ())) }.0?;
    match setting {
        UR_USM_POOL_INFO_RELEASE_THRESHOLD_EXP => pool.release_threshold.store(value, Relaxed),
        UR_USM_POOL_INFO_USED_HIGH_EXP | UR_USM_POOL_INFO_RESERVED_HIGH_EXP => {
            pool.most_used.store(pool.used.load(Relaxed), Relaxed)
        }
        _ => bail!(UnansweredQuery, "{setting:#x} is not a setting of a pool"),
    }
    Ok(())
}

/// What every allocation on a queue takes last.
pub struct Order<'a>(Enqueue<'a>, Out<*mut c_void>);

extract! {
    impl[] Order<'_>, |_properties: *const ur_exp_async_usm_alloc_properties_t, count: u32,
        waits: *const ur_event_handle_t, address: *mut *mut c_void, event: *mut ur_event_handle_t| {
        // SAFETY: the contract of `extract`.
        unsafe { Ok(Order(Extract::extract((count, (waits, (event, ())))).0?, Extract::extract((address, ())).0?)) }
    }
}

impl Order<'_> {
    fn serve(self, queue: Ref<Queue>, pool: Option<Ref<UsmPool>>, kind: MemoryKind, size: usize) -> Result {
        self.0.submit(CommandKind::Allocation(kind), false, |submission| {
            let (address, event) = queue.allocate(pool.as_deref(), kind, size, submission)?;
            self.1.set(address as _);
            Ok(event)
        })
    }
}

pub fn urEnqueueUSMDeviceAllocExp(
    queue: Ref<Queue>,
    pool: Option<Ref<UsmPool>>,
    size: usize,
    order: Order,
) -> Result {
    order.serve(queue, pool, MemoryKind::Device, size)
}

pub fn urEnqueueUSMSharedAllocExp(
    queue: Ref<Queue>,
    pool: Option<Ref<UsmPool>>,
    size: usize,
    order: Order,
) -> Result {
    order.serve(queue, pool, MemoryKind::Shared, size)
}

pub fn urEnqueueUSMHostAllocExp(
    queue: Ref<Queue>,
    pool: Option<Ref<UsmPool>>,
    size: usize,
    order: Order,
) -> Result {
    order.serve(queue, pool, MemoryKind::Host, size)
}

pub fn urEnqueueUSMFreeExp(
    queue: Ref<Queue>,
    _pool: Ignored,
    Pointer(address): Pointer,
    enqueue: Enqueue,
) -> Result {
    enqueue.submit(CommandKind::Free, false, |submission| queue.free(address, submission))
}
