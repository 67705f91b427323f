//! Kernels. Their arguments and launches differ by layout.

use ur_abi::*;

pub use crate::boundary::calls::{
    create_kernel as urKernelCreate, kernel_from_native as urKernelCreateWithNativeHandle,
    native_kernel as urKernelGetNativeHandle, release as urKernelRelease, retain as urKernelRetain,
};
use crate::boundary::{Extract, Ignored, Info, Out, Raw, extract, slice};
use crate::error::{Result, ensure};
use crate::handle::Ref;
use crate::runtime::{Argument, Device, Kernel, Memory, Queue, Range};

/// Kernels reach all USM, and drivers size the cache for each launch, so none of these changes anything.
pub fn urKernelSetExecInfo(
    _: Ref<Kernel>,
    name: ur_kernel_exec_info_t,
    _size: Ignored,
    _properties: Ignored,
    _value: Ignored,
) -> Result {
    ensure!(
        name <= UR_KERNEL_EXEC_INFO_CACHE_CONFIG,
        UnknownEnumeration,
        "{name:#x} is not a setting of a kernel"
    );
    Ok(())
}

pub fn urKernelGetInfo(kernel: Ref<Kernel>, query: ur_kernel_info_t, info: Info) -> Result {
    match query {
        UR_KERNEL_INFO_FUNCTION_NAME => info.text(kernel.name()),
        UR_KERNEL_INFO_NUM_ARGS => info.value(kernel.parameter_count() as u32),
        UR_KERNEL_INFO_REFERENCE_COUNT => info.value(kernel.references()),
        UR_KERNEL_INFO_CONTEXT => info.handle(&**kernel.context()),
        UR_KERNEL_INFO_PROGRAM => info.handle(&**kernel.program()),
        UR_KERNEL_INFO_ATTRIBUTES => info.text(""),
        UR_KERNEL_INFO_NUM_REGS => info.value(kernel.limits(None)?.registers),
        UR_KERNEL_INFO_SPILL_MEM_SIZE => info.unanswered(query),
        _ => info.unknown(query),
    }
}

pub fn urKernelGetGroupInfo(
    kernel: Ref<Kernel>,
    device: Ref<Device>,
    query: ur_kernel_group_info_t,
    info: Info,
) -> Result {
    // DPC++ asks before each launch.
    let (limits, bounds) = (kernel.limits(Some(&device))?, || kernel.program().group_bounds(kernel.name()));
    match query {
        UR_KERNEL_GROUP_INFO_GLOBAL_WORK_SIZE => info.value(limits.max_range),
        UR_KERNEL_GROUP_INFO_WORK_GROUP_SIZE => info.value(limits.max_group_size),
        UR_KERNEL_GROUP_INFO_COMPILE_WORK_GROUP_SIZE => {
            info.value(limits.required_group_size.unwrap_or_default())
        }
        UR_KERNEL_GROUP_INFO_LOCAL_MEM_SIZE => info.value(limits.local_memory),
        UR_KERNEL_GROUP_INFO_PREFERRED_WORK_GROUP_SIZE_MULTIPLE => info.value(limits.sub_group_size as usize),
        UR_KERNEL_GROUP_INFO_PRIVATE_MEM_SIZE => info.value(limits.private_memory),
        UR_KERNEL_GROUP_INFO_COMPILE_MAX_WORK_GROUP_SIZE
        | UR_KERNEL_GROUP_INFO_COMPILE_MAX_LINEAR_WORK_GROUP_SIZE
            if device.takes_spirv() =>
        {
            info.unanswered(query)
        }
        UR_KERNEL_GROUP_INFO_COMPILE_MAX_WORK_GROUP_SIZE => {
            info.value(bounds().max_extent.unwrap_or_default())
        }
        UR_KERNEL_GROUP_INFO_COMPILE_MAX_LINEAR_WORK_GROUP_SIZE => {
            info.value(bounds().max_items.unwrap_or(0))
        }
        _ => info.unknown(query),
    }
}

pub fn urKernelGetSubGroupInfo(
    kernel: Ref<Kernel>,
    device: Ref<Device>,
    query: ur_kernel_sub_group_info_t,
    info: Info,
) -> Result {
    let limits = kernel.limits(Some(&device))?;
    match query {
        UR_KERNEL_SUB_GROUP_INFO_MAX_SUB_GROUP_SIZE => info.value(limits.sub_group_size),
        UR_KERNEL_SUB_GROUP_INFO_MAX_NUM_SUB_GROUPS => info.value(limits.max_sub_groups()),
        UR_KERNEL_SUB_GROUP_INFO_COMPILE_NUM_SUB_GROUPS => info.value(0_u32),
        UR_KERNEL_SUB_GROUP_INFO_SUB_GROUP_SIZE_INTEL => {
            info.value(limits.required_sub_group_size.unwrap_or(0))
        }
        _ => info.unknown(query),
    }
}

/// A range with no work-group size.
pub struct Ungrouped(Range);

extract! {
    impl[] Ungrouped, |dimensions: u32, offset: *const usize, size: *const usize| {
        // SAFETY: the contract of `extract`.
        let (range, ()) = unsafe { Range::extract((dimensions, (offset, (size, (std::ptr::null(), ()))))) };
        range.map(Ungrouped)
    }
}

pub fn urKernelGetSuggestedLocalWorkSize(
    kernel: Ref<Kernel>,
    queue: Ref<Queue>,
    Ungrouped(range): Ungrouped,
    Raw(lengths): Raw<*mut usize>,
) -> Result {
    for (axis, &length) in kernel.suggest_group_size(&queue, &range)?[..range.dimensions].iter().enumerate() {
        // SAFETY: the caller gave room for a length in each dimension.
        unsafe { Out::extract((lengths.wrapping_add(axis), ())) }.0?.set(length);
    }
    Ok(())
}

/// An empty buffer comes as no memory object.
pub(super) fn memory_argument(memory: &Option<Ref<Memory>>, access: ur_mem_flags_t) -> Argument<'static, '_> {
    let writes = access != UR_MEM_FLAG_READ_ONLY;
    memory.as_deref().map_or(Argument::NULL, |memory| Argument::Memory { memory, writes })
}

/// A cluster's lengths come as SYCL lists them, with x last.
pub(super) fn cluster(lengths: [u32; 3], range: &Range) -> [u32; 3] {
    std::array::from_fn(|axis| range.dimensions.checked_sub(axis + 1).map_or(1, |given| lengths[given]))
}

pub fn urKernelSuggestMaxCooperativeGroupCount(
    kernel: Ref<Kernel>,
    device: Ref<Device>,
    dimensions: usize,
    Raw(group_size): Raw<*const usize>,
    local_memory: usize,
    count: Out<u32>,
) -> Result {
    ensure!(
        (1..=3).contains(&dimensions),
        InvalidDimensions,
        "a work-group has 1 to 3 dimensions, not {dimensions}"
    );
    // SAFETY: the caller gave a length for each dimension.
    let items = unsafe { slice(group_size, dimensions) }?.iter().copied().fold(1, usize::saturating_mul);
    kernel.count_resident_groups(Some(&device), items, local_memory).map(|groups| count.set(groups))
}
