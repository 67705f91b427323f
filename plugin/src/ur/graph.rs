//! Command buffers.

use std::sync::Arc;

use ur_abi::*;

use super::kernel::memory_argument;
use super::usm::{advise, urEnqueueUSMPrefetch};
use crate::boundary::calls::Append;
pub use crate::boundary::calls::{
    finalize_graph as urCommandBufferFinalizeExp,
    record_buffer_copy as urCommandBufferAppendMemBufferCopyExp,
    record_buffer_fill as urCommandBufferAppendMemBufferFillExp,
    record_read as urCommandBufferAppendMemBufferReadExp,
    record_rectangle_copy as urCommandBufferAppendMemBufferCopyRectExp,
    record_rectangle_read as urCommandBufferAppendMemBufferReadRectExp,
    record_rectangle_write as urCommandBufferAppendMemBufferWriteRectExp,
    record_usm_copy as urCommandBufferAppendUSMMemcpyExp, record_usm_fill as urCommandBufferAppendUSMFillExp,
    record_write as urCommandBufferAppendMemBufferWriteExp, release as urCommandBufferReleaseExp,
    retain as urCommandBufferRetainExp, run_graph as urEnqueueCommandBufferExp,
};
use crate::boundary::{Created, Extract, Info, Out, Pointer, Raw, slice};
use crate::error::{Result, ensure, error};
use crate::handle::{Ref, RefList};
use crate::runtime::*;

type Update = ur_exp_command_buffer_update_kernel_launch_desc_t;

pub(super) const UPDATES: ur_device_command_buffer_update_capability_flags_t =
    UR_DEVICE_COMMAND_BUFFER_UPDATE_CAPABILITY_FLAG_KERNEL_ARGUMENTS
        | UR_DEVICE_COMMAND_BUFFER_UPDATE_CAPABILITY_FLAG_LOCAL_WORK_SIZE
        | UR_DEVICE_COMMAND_BUFFER_UPDATE_CAPABILITY_FLAG_GLOBAL_WORK_SIZE
        | UR_DEVICE_COMMAND_BUFFER_UPDATE_CAPABILITY_FLAG_GLOBAL_WORK_OFFSET
        | UR_DEVICE_COMMAND_BUFFER_UPDATE_CAPABILITY_FLAG_KERNEL_HANDLE
        | UR_DEVICE_COMMAND_BUFFER_UPDATE_CAPABILITY_FLAG_EVENTS;

pub fn urCommandBufferCreateExp(
    context: Ref<Context>,
    device: Ref<Device>,
    description: &ur_exp_command_buffer_desc_t,
    graph: Created<Graph>,
) -> Result {
    let properties = GraphProperties {
        is_updatable: description.isUpdatable != 0,
        is_in_order: description.isInOrder != 0,
        has_profiling: description.enableProfiling != 0,
    };
    graph.give(Graph::new(&context, &device, properties)?)
}

pub fn urCommandBufferGetInfoExp(
    graph: Ref<Graph>,
    query: ur_exp_command_buffer_info_t,
    info: Info,
) -> Result {
    let GraphProperties { is_updatable, is_in_order, has_profiling } = graph.properties();
    match query {
        UR_EXP_COMMAND_BUFFER_INFO_REFERENCE_COUNT => info.value(graph.references()),
        UR_EXP_COMMAND_BUFFER_INFO_DESCRIPTOR => info.value(ur_exp_command_buffer_desc_t {
            stype: UR_STRUCTURE_TYPE_EXP_COMMAND_BUFFER_DESC,
            pNext: std::ptr::null(),
            isUpdatable: is_updatable.into(),
            isInOrder: is_in_order.into(),
            enableProfiling: has_profiling.into(),
        }),
        _ => info.unknown(query),
    }
}

pub fn urCommandBufferGetNativeHandleExp(graph: Ref<Graph>, native: Out<ur_native_handle_t>) -> Result {
    graph.native().map(|handle| native.set(handle))
}

pub fn urCommandBufferAppendKernelLaunchExp(
    graph: Ref<Graph>,
    kernel: Ref<Kernel>,
    range: Range,
    alternatives: RefList<Kernel>,
    append: Append,
) -> Result {
    append.launch(&graph, SavedCall::new(&kernel), range, alternatives)
}

pub fn urCommandBufferAppendUSMPrefetchExp(
    graph: Ref<Graph>,
    memory: Pointer,
    size: usize,
    flags: ur_usm_migration_flags_t,
    append: Append,
) -> Result {
    append.to(&graph, vec![], |queue, enqueue| urEnqueueUSMPrefetch(queue, memory, size, flags, enqueue))
}

pub fn urCommandBufferAppendUSMAdviseExp(
    graph: Ref<Graph>,
    memory: Pointer,
    size: usize,
    bits: ur_usm_advice_flags_t,
    append: Append,
) -> Result {
    append.to(&graph, vec![], |queue, enqueue| advise(queue, memory, size, bits, enqueue))
}

pub fn urCommandBufferAppendNativeCommandExp(
    graph: Ref<Graph>,
    Raw(function): Raw<ur_exp_command_buffer_native_command_function_t>,
    Pointer(data): Pointer,
    subgraph: Option<Ref<Graph>>,
    append: Append,
) -> Result {
    let function = function.ok_or_else(|| error!(NullPointer, "the function is null"))?;
    let subgraph =
        subgraph.ok_or_else(|| error!(Unsupported, "a native command needs a command buffer of its own"))?;
    // SAFETY: the caller gave the function for this data.
    append.place(|placement| graph.record_native(placement, &subgraph, || unsafe { function(data as _) }))
}

pub fn urCommandBufferUpdateSignalEventExp(command: Ref<GraphCommand>, event: Created<Event>) -> Result {
    event.give(command.new_event()?)
}

pub fn urCommandBufferUpdateWaitEventsExp(
    command: Ref<GraphCommand>,
    waits: Result<RefList<Event>>,
) -> Result {
    command
        .replace_waits(waits.map_err(|cause| error!(InvalidWaitList, "in the wait list, {cause}"))?.to_vec())
}

pub fn urCommandBufferUpdateKernelLaunchExp(
    graph: Ref<Graph>,
    count: usize,
    Raw(updates): Raw<*const Update>,
) -> Result {
    // SAFETY: the caller gave this many updates, each as `ur_api.h` describes it.
    unsafe {
        let with_command = |update: &Update| {
            let command = Ref::<GraphCommand>::extract((update.hCommand, ())).0?;
            Ok((Arc::clone(&command), *update))
        };
        let updates: Vec<_> = slice(updates, count)?.iter().map(with_command).collect::<Result<_>>()?;
        graph.update(&updates, |update, launch| {
            let kernel: Option<Ref<Kernel>> = Extract::extract((update.hNewKernel, ())).0?;
            kernel.map_or(Ok(()), |kernel| launch.set_kernel(&kernel))?;
            launch.range = new_range(update, launch.range)?;
            set_arguments(update, &mut launch.call)
        })
    }
}

/// A new size with no group size leaves that to us again.
///
/// # Safety
/// Each list of lengths is null or has one for each dimension.
unsafe fn new_range(update: &Update, old: Range) -> Result<Range> {
    let dimensions = if update.newWorkDim == 0 { old.dimensions as u32 } else { update.newWorkDim };
    let [offset, size, group_size] =
        [update.pNewGlobalWorkOffset, update.pNewGlobalWorkSize, update.pNewLocalWorkSize]
            .map(<*mut usize>::cast_const);
    let is_whole = dimensions as usize == old.dimensions || !(offset.is_null() || size.is_null());
    ensure!(is_whole, InvalidValue, "a new number of dimensions needs a new offset and size");
    let or_old = |new: *const usize, old: &[usize; 3]| if new.is_null() { old.as_ptr() } else { new };
    let group_size =
        old.group_size.as_ref().filter(|_| size.is_null()).map_or(group_size, |old| or_old(group_size, old));
    // SAFETY: the caller's promise.
    unsafe {
        Range::extract((
            dimensions,
            (or_old(offset, &old.offset), (or_old(size, &old.size), (group_size, ()))),
        ))
    }
    .0
}

/// # Safety
/// Each list has the stated length, and each value the stated size.
unsafe fn set_arguments(update: &Update, call: &mut SavedCall) -> Result {
    // SAFETY: the caller's promise.
    unsafe {
        for new in slice(update.pNewPointerArgList, update.numNewPointerArgs as usize)? {
            let address = slice(new.pNewPointerArg.cast(), size_of::<usize>());
            call.set_argument(new.argIndex as usize, address.map_or(Argument::NULL, Argument::Value))?;
        }
        for new in slice(update.pNewMemObjArgList, update.numNewMemObjArgs as usize)? {
            let memory = Extract::extract((new.hNewMemObjArg, ())).0?;
            let access = new.pProperties.as_ref().map_or(0, |given| given.memoryAccess);
            call.set_argument(new.argIndex as usize, memory_argument(&memory, access))?;
        }
        for new in slice(update.pNewValueArgList, update.numNewValueArgs as usize)? {
            let argument = match new.pNewValueArg.cast::<u8>() {
                none if none.is_null() => Argument::Local(new.argSize),
                value => Argument::Value(slice(value, new.argSize)?),
            };
            call.set_argument(new.argIndex as usize, argument)?;
        }
    }
    Ok(())
}
