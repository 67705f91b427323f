//! Kernels.

use pi_abi::*;

pub use crate::boundary::calls::{
    kernel_from_native as piextKernelCreateWithNativeHandle, launch as piEnqueueKernelLaunch,
    native_kernel as piextKernelGetNativeHandle, release as piKernelRelease, retain as piKernelRetain,
};
use crate::boundary::{Created, Enqueue, Extract, Ignored, Info, Out, Raw, calls, slice};
use crate::error::{ErrorKind, Result, ensure, error};
use crate::handle::Ref;
use crate::runtime::{Argument, Device, Kernel, Memory, Program, Queue, Range, Sampler};
use crate::settings;

/// SPIR-V is compiled here, and DPC++ drops this call's message, so the build log goes to stderr too.
pub fn piKernelCreate(program: Ref<Program>, name: &str, kernel: Created<Kernel>) -> Result {
    calls::create_kernel(program, name, kernel).inspect_err(|error| {
        if error.kind() == ErrorKind::TranslationFailed {
            settings::complain(error);
        }
    })
}

#[inline]
pub fn piKernelSetArg(
    kernel: Ref<Kernel>,
    index: usize,
    size: usize,
    Raw(value): Raw<*const c_void>,
) -> Result {
    if value.is_null() {
        return kernel.set_argument(index, Argument::Local(size));
    }
    // SAFETY: the caller gave this many bytes. As in OpenCL, those for a pointer or an image in SPIR-V
    // are a handle, which is how DPC++ passes accessors to a platform with that label.
    unsafe {
        if size == size_of::<pi_mem>() && kernel.takes_memory(index) {
            return piextKernelSetArgMemObj(
                kernel,
                index,
                None,
                Extract::extract((value.cast::<pi_mem>(), ())).0?,
            );
        }
        kernel.set_argument(index, Argument::Value(slice(value.cast(), size)?))
    }
}

#[inline]
pub fn piextKernelSetArgPointer(kernel: Ref<Kernel>, index: usize, pointer: &[u8]) -> Result {
    kernel.set_argument(index, Argument::Value(pointer))
}

/// An empty buffer comes as no memory object.
pub fn piextKernelSetArgMemObj(
    kernel: Ref<Kernel>,
    index: usize,
    access: Option<&pi_mem_obj_property>,
    memory: Option<Ref<Memory>>,
) -> Result {
    let writes = access.is_none_or(|access| access.mem_access != PI_ACCESS_READ_ONLY);
    kernel.set_argument(
        index,
        memory.as_deref().map_or(Argument::NULL, |memory| Argument::Memory { memory, writes }),
    )
}

pub fn piextKernelSetArgSampler(kernel: Ref<Kernel>, index: usize, sampler: Option<Ref<Sampler>>) -> Result {
    let sampler = sampler.ok_or_else(|| error!(InvalidObject(Sampler), "the sampler is null"))?;
    kernel.set_argument(index, Argument::Sampler(&sampler))
}

/// Kernels reach all USM, and drivers size the cache for each launch, so none of these changes anything.
pub fn piKernelSetExecInfo(
    _: Ref<Kernel>,
    name: pi_kernel_exec_info,
    _size: Ignored,
    _value: Ignored,
) -> Result {
    let is_known =
        [PI_USM_INDIRECT_ACCESS, PI_USM_PTRS, PI_EXT_KERNEL_EXEC_INFO_CACHE_CONFIG].contains(&name);
    ensure!(is_known, UnknownEnumeration, "{name:#x} is not a setting of a kernel");
    Ok(())
}

pub fn piKernelGetInfo(kernel: Ref<Kernel>, query: pi_kernel_info, info: Info) -> Result {
    match query {
        PI_KERNEL_INFO_FUNCTION_NAME => info.text(kernel.name()),
        PI_KERNEL_INFO_NUM_ARGS => info.value(kernel.parameter_count() as u32),
        PI_KERNEL_INFO_REFERENCE_COUNT => info.value(kernel.references()),
        PI_KERNEL_INFO_CONTEXT => info.handle(&**kernel.context()),
        PI_KERNEL_INFO_PROGRAM => info.handle(&**kernel.program()),
        PI_KERNEL_INFO_ATTRIBUTES => info.text(""),
        _ => info.unknown(query),
    }
}

pub fn piKernelGetGroupInfo(
    kernel: Ref<Kernel>,
    device: Option<Ref<Device>>,
    query: pi_kernel_group_info,
    info: Info,
) -> Result {
    let limits = kernel.limits(device.as_ref().map(|device| &***device))?;
    match query {
        PI_KERNEL_GROUP_INFO_GLOBAL_WORK_SIZE => info.value(limits.max_range),
        PI_KERNEL_GROUP_INFO_WORK_GROUP_SIZE => info.value(limits.max_group_size),
        PI_KERNEL_GROUP_INFO_COMPILE_WORK_GROUP_SIZE => {
            info.value(limits.required_group_size.unwrap_or_default())
        }
        PI_KERNEL_GROUP_INFO_LOCAL_MEM_SIZE => info.value(limits.local_memory),
        PI_KERNEL_GROUP_INFO_PREFERRED_WORK_GROUP_SIZE_MULTIPLE => info.value(limits.sub_group_size as usize),
        PI_KERNEL_GROUP_INFO_PRIVATE_MEM_SIZE => info.value(limits.private_memory),
        PI_KERNEL_GROUP_INFO_NUM_REGS => info.value(limits.registers),
        _ => info.unknown(query),
    }
}

/// The input is a work-group size, on which no answer depends.
pub fn piKernelGetSubGroupInfo(
    kernel: Ref<Kernel>,
    device: Option<Ref<Device>>,
    query: pi_kernel_sub_group_info,
    _size: Ignored,
    _input: Ignored,
    info: Info,
) -> Result {
    let limits = kernel.limits(device.as_ref().map(|device| &***device))?;
    match query {
        PI_KERNEL_MAX_SUB_GROUP_SIZE => info.value(limits.sub_group_size),
        PI_KERNEL_MAX_NUM_SUB_GROUPS => info.value(limits.max_sub_groups()),
        PI_KERNEL_COMPILE_NUM_SUB_GROUPS => info.value(0_u32),
        PI_KERNEL_COMPILE_SUB_GROUP_SIZE_INTEL => info.value(limits.required_sub_group_size.unwrap_or(0)),
        _ => info.unknown(query),
    }
}

pub fn piextEnqueueCooperativeKernelLaunch(
    queue: Ref<Queue>,
    kernel: Ref<Kernel>,
    mut range: Range,
    enqueue: Enqueue,
) -> Result {
    range.options.is_cooperative = true;
    calls::launch(queue, kernel, range, enqueue)
}

pub fn piextKernelSuggestMaxCooperativeGroupCount(
    kernel: Ref<Kernel>,
    items: usize,
    local_memory: usize,
    count: Out<u32>,
) -> Result {
    kernel.count_resident_groups(None, items, local_memory).map(|groups| count.set(groups))
}
