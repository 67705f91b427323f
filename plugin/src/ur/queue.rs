//! Queues, and the commands that only order or time their work.

use ur_abi::*;

use super::chain;
pub use crate::boundary::calls::{
    barrier as urEnqueueEventsWaitWithBarrier, finish as urQueueFinish, flush as urQueueFlush,
    marker as urEnqueueEventsWait, release as urQueueRelease, retain as urQueueRetain,
};
use crate::boundary::{Created, Enqueue, Ignored, Info, Out, Pointer, Raw, calls, extract};
use crate::error::{Result, ensure, error};
use crate::handle::{self, Ref, RefList};
use crate::runtime::{CommandKind, Context, Device, Memory, Queue, QueueProperties, StreamChoice};

pub fn urQueueCreate(
    context: Ref<Context>,
    device: Ref<Device>,
    properties: Option<&ur_queue_properties_t>,
    queue: Created<Queue>,
) -> Result {
    queue.give(Queue::new(&context, &device, decode_flags(properties.map_or(0, |given| given.flags))?)?)
}

pub struct NativeProperties {
    owned: bool,
    flags: ur_queue_flags_t,
}

extract! {
    impl[] NativeProperties, |properties: *const ur_queue_native_properties_t| {
        // SAFETY: the contract of `extract`, by which each struct of the chain is of the type that it says.
        unsafe {
            let Some(properties) = properties.as_ref() else { return Ok(NativeProperties { owned: false, flags: 0 }) };
            let found = chain::<ur_queue_properties_t>(properties.pNext, UR_STRUCTURE_TYPE_QUEUE_PROPERTIES);
            Ok(NativeProperties { owned: properties.isNativeHandleOwned, flags: found.map_or(0, |found| found.flags) })
        }
    }
}

pub fn urQueueCreateWithNativeHandle(
    handle: usize,
    context: Ref<Context>,
    device: Option<Ref<Device>>,
    NativeProperties { owned, flags }: NativeProperties,
    queue: Created<Queue>,
) -> Result {
    let properties =
        QueueProperties { stream: StreamChoice::Native { handle, owned }, ..decode_flags(flags)? };
    queue.give(Queue::new(&context, device.as_deref().unwrap_or(&context.devices()[0]), properties)?)
}

pub fn urQueueGetNativeHandle(queue: Ref<Queue>, _description: Ignored, native: Out<usize>) -> Result {
    queue.native().map(|handle| native.set(handle))
}

pub fn urQueueGetInfo(queue: Ref<Queue>, query: ur_queue_info_t, info: Info) -> Result {
    match query {
        UR_QUEUE_INFO_CONTEXT => info.handle(&**queue.context()),
        UR_QUEUE_INFO_DEVICE => info.handle(&**queue.device()),
        UR_QUEUE_INFO_FLAGS => info.value(queue.properties().flags as ur_queue_flags_t),
        UR_QUEUE_INFO_REFERENCE_COUNT => info.value(queue.references()),
        UR_QUEUE_INFO_EMPTY => info.value(queue.is_empty()?),
        UR_QUEUE_INFO_DEVICE_DEFAULT | UR_QUEUE_INFO_SIZE => info.unanswered(query),
        _ => info.unknown(query),
    }
}

/// The one property is a hint to wait with less power.
pub fn urEnqueueEventsWaitWithBarrierExt(
    queue: Ref<Queue>,
    _properties: Ignored,
    enqueue: Enqueue,
) -> Result {
    urEnqueueEventsWaitWithBarrier(queue, enqueue)
}

pub fn urEnqueueTimestampRecordingExp(queue: Ref<Queue>, blocking: bool, enqueue: Enqueue) -> Result {
    enqueue.submit(CommandKind::Timestamp, blocking, |submission| queue.synchronize(submission))
}

/// A memory object moves to the device when the function asks for its native handle.
pub fn urEnqueueNativeCommandExp(
    queue: Ref<Queue>,
    Raw(function): Raw<ur_exp_enqueue_native_command_function_t>,
    Pointer(data): Pointer,
    _used: RefList<Memory>,
    _properties: Ignored,
    enqueue: Enqueue,
) -> Result {
    let function = function.ok_or_else(|| error!(NullPointer, "the function is null"))?;
    // SAFETY: the caller gave the function for this queue and data.
    let submit = || unsafe { function(handle::as_raw(&**queue).cast(), data as _) };
    enqueue.submit(CommandKind::NativeCommand, false, |submission| queue.run_native(submit, submission))
}

fn decode_flags(flags: ur_queue_flags_t) -> Result<QueueProperties> {
    let has = |bits| flags & bits == bits;
    let is_known = flags < 2 * UR_QUEUE_FLAG_LOW_POWER_EVENTS_SUPPORT_EXP;
    ensure!(is_known, UnknownEnumeration, "{flags:#x} has bits that are not flags of a queue");
    let on_device = has(UR_QUEUE_FLAG_ON_DEVICE) || has(UR_QUEUE_FLAG_ON_DEVICE_DEFAULT);
    ensure!(!on_device, InvalidQueueProperties, "kernels cannot enqueue work");
    let stream = match (has(UR_QUEUE_FLAG_USE_DEFAULT_STREAM), has(UR_QUEUE_FLAG_SYNC_WITH_DEFAULT_STREAM)) {
        (true, _) => StreamChoice::Default,
        (false, true) => StreamChoice::SyncedWithDefault,
        (false, false) => StreamChoice::Own,
    };
    Ok(QueueProperties {
        // One stream runs its work in order.
        out_of_order: has(UR_QUEUE_FLAG_OUT_OF_ORDER_EXEC_MODE_ENABLE) && stream != StreamChoice::Default,
        profiling: has(UR_QUEUE_FLAG_PROFILING_ENABLE),
        priority: calls::priority(has(UR_QUEUE_FLAG_PRIORITY_LOW), has(UR_QUEUE_FLAG_PRIORITY_HIGH))?,
        stream,
        flags: flags.into(),
    })
}
