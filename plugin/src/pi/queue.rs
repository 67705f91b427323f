//! Queues.

use pi_abi::*;

use super::flag;
pub use crate::boundary::calls::{
    barrier as piEnqueueEventsWaitWithBarrier, finish as piQueueFinish, flush as piQueueFlush,
    marker as piEnqueueEventsWait, release as piQueueRelease, retain as piQueueRetain,
};
use crate::boundary::{Created, Ignored, Info, Out, Properties, calls};
use crate::error::{Result, bail, ensure};
use crate::handle::Ref;
use crate::runtime::{Context, Device, Queue, QueueProperties, StreamChoice};

pub fn piQueueCreate(
    context: Ref<Context>,
    device: Ref<Device>,
    flags: pi_queue_properties,
    queue: Created<Queue>,
) -> Result {
    queue.give(Queue::new(&context, &device, decode_flags(flags)?)?)
}

pub fn piextQueueCreate(
    context: Ref<Context>,
    device: Ref<Device>,
    properties: Properties,
    queue: Created<Queue>,
) -> Result {
    piQueueCreate(context, device, flags_in(properties)?, queue)
}

pub fn piextQueueCreateWithNativeHandle(
    handle: usize,
    _description: Ignored,
    context: Ref<Context>,
    device: Option<Ref<Device>>,
    owned: bool,
    properties: Properties,
    queue: Created<Queue>,
) -> Result {
    let properties = QueueProperties {
        stream: StreamChoice::Native { handle, owned },
        ..decode_flags(flags_in(properties)?)?
    };
    queue.give(Queue::new(&context, device.as_deref().unwrap_or(&context.devices()[0]), properties)?)
}

pub fn piextQueueGetNativeHandle(
    queue: Ref<Queue>,
    native: Out<usize>,
    description: Option<Out<i32>>,
) -> Result {
    description.inspect(|description| description.set(0));
    queue.native().map(|handle| native.set(handle))
}

pub fn piQueueGetInfo(queue: Ref<Queue>, query: pi_queue_info, info: Info) -> Result {
    match query {
        PI_QUEUE_INFO_CONTEXT => info.handle(&**queue.context()),
        PI_QUEUE_INFO_DEVICE => info.handle(&**queue.device()),
        PI_QUEUE_INFO_PROPERTIES => info.value(queue.properties().flags),
        PI_QUEUE_INFO_REFERENCE_COUNT => info.value(queue.references()),
        PI_EXT_ONEAPI_QUEUE_INFO_EMPTY => flag(info, queue.is_empty()?),
        PI_QUEUE_INFO_DEVICE_DEFAULT | PI_QUEUE_INFO_SIZE => info.unanswered(query),
        _ => info.unknown(query),
    }
}

fn flags_in(Properties(properties): Properties) -> Result<pi_queue_properties> {
    properties.iter().try_fold(0, |flags, &[key, value]| match key {
        PI_QUEUE_FLAGS => Ok(value),
        PI_QUEUE_COMPUTE_INDEX => Ok(flags),
        _ => bail!(UnknownEnumeration, "{key:#x} is not a property of a queue"),
    })
}

fn decode_flags(flags: pi_queue_properties) -> Result<QueueProperties> {
    let has = |bits| flags & bits == bits;
    let mut properties = QueueProperties {
        out_of_order: has(PI_QUEUE_FLAG_OUT_OF_ORDER_EXEC_MODE_ENABLE),
        profiling: has(PI_QUEUE_FLAG_PROFILING_ENABLE),
        priority: calls::priority(
            has(PI_EXT_ONEAPI_QUEUE_FLAG_PRIORITY_LOW),
            has(PI_EXT_ONEAPI_QUEUE_FLAG_PRIORITY_HIGH),
        )?,
        stream: StreamChoice::Own,
        flags,
    };
    if has(__SYCL_PI_CUDA_SYNC_WITH_DEFAULT) {
        properties.stream = StreamChoice::SyncedWithDefault;
        properties.flags &= !__SYCL_PI_CUDA_SYNC_WITH_DEFAULT;
    } else if has(__SYCL_PI_CUDA_USE_DEFAULT_STREAM) {
        // The value covers the bits for order and profiling, so the queue gets what suits either wish.
        (properties.stream, properties.out_of_order) = (StreamChoice::Default, false);
        properties.flags = PI_QUEUE_FLAG_PROFILING_ENABLE;
    } else {
        ensure!(
            flags < 2 * PI_EXT_QUEUE_FLAG_SUBMISSION_IMMEDIATE,
            UnknownEnumeration,
            "{flags:#x} has bits that are not flags of a queue"
        );
        let on_device = flags & (PI_QUEUE_FLAG_ON_DEVICE | PI_QUEUE_FLAG_ON_DEVICE_DEFAULT) != 0;
        ensure!(!on_device, InvalidQueueProperties, "kernels cannot enqueue work");
    }
    Ok(properties)
}
