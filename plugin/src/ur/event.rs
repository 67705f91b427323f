//! Events.

use ur_abi::*;

use crate::backend::MemoryKind;
pub use crate::boundary::calls::{
    event_from_native as urEventCreateWithNativeHandle, native_event as urEventGetNativeHandle,
    release as urEventRelease, retain as urEventRetain, wait as urEventWait,
};
use crate::boundary::{Info, Pointer, Raw};
use crate::error::{Result, bail, error};
use crate::handle::{self, Ref};
use crate::runtime::{CommandKind, Event, Status};

pub fn urEventSetCallback(
    event: Ref<Event>,
    wanted: ur_execution_info_t,
    Raw(callback): Raw<ur_event_callback_t>,
    Pointer(data): Pointer,
) -> Result {
    let callback = callback.ok_or_else(|| error!(NullPointer, "the callback is null"))?;
    let wanted = match wanted {
        UR_EXECUTION_INFO_SUBMITTED => Status::Submitted,
        UR_EXECUTION_INFO_RUNNING => Status::Running,
        UR_EXECUTION_INFO_COMPLETE => Status::Complete,
        UR_EXECUTION_INFO_QUEUED => bail!(UnansweredQuery, "an event is queued from its start"),
        _ => bail!(UnknownEnumeration, "{wanted} is not a status that a callback can wait for"),
    };
    // SAFETY: the caller gave the function for this data, to be called once from any thread.
    event.on_status(wanted, move |event, status| unsafe {
        callback(handle::as_raw(event).cast(), encode_status(status), data as _)
    })
}

pub fn urEventGetInfo(event: Ref<Event>, query: ur_event_info_t, info: Info) -> Result {
    match query {
        UR_EVENT_INFO_COMMAND_QUEUE => info.optional_handle(event.queue().as_deref()),
        UR_EVENT_INFO_CONTEXT => info.handle(&**event.context()),
        UR_EVENT_INFO_COMMAND_TYPE => info.value(command_type(event.kind())),
        UR_EVENT_INFO_COMMAND_EXECUTION_STATUS => info.value(encode_status(event.status()?)),
        UR_EVENT_INFO_REFERENCE_COUNT => info.value(event.references()),
        _ => info.unknown(query),
    }
}

pub fn urEventGetProfilingInfo(event: Ref<Event>, query: ur_profiling_info_t, info: Info) -> Result {
    match query {
        UR_PROFILING_INFO_COMMAND_QUEUED | UR_PROFILING_INFO_COMMAND_SUBMIT => {
            info.value(event.submit_time()?)
        }
        UR_PROFILING_INFO_COMMAND_START if event.kind() != CommandKind::Timestamp => {
            info.value(event.run_times()?[0])
        }
        UR_PROFILING_INFO_COMMAND_START..=UR_PROFILING_INFO_COMMAND_COMPLETE => {
            info.value(event.run_times()?[1])
        }
        _ => info.unknown(query),
    }
}

fn encode_status(status: Status) -> ur_event_status_t {
    match status {
        Status::Submitted => UR_EVENT_STATUS_SUBMITTED,
        Status::Running => UR_EVENT_STATUS_RUNNING,
        Status::Complete => UR_EVENT_STATUS_COMPLETE,
        Status::Failed(_) => UR_EVENT_STATUS_ERROR,
    }
}

fn command_type(kind: CommandKind) -> ur_command_t {
    match kind {
        CommandKind::Launch => UR_COMMAND_KERNEL_LAUNCH,
        CommandKind::Marker | CommandKind::User | CommandKind::Native => UR_COMMAND_EVENTS_WAIT,
        CommandKind::Graph => UR_COMMAND_ENQUEUE_COMMAND_BUFFER_EXP,
        CommandKind::HostTask => v2026_2::UR_COMMAND_HOST_TASK_EXP,
        CommandKind::Allocation(MemoryKind::Device) => UR_COMMAND_ENQUEUE_USM_DEVICE_ALLOC_EXP,
        CommandKind::Allocation(MemoryKind::Shared) => UR_COMMAND_ENQUEUE_USM_SHARED_ALLOC_EXP,
        CommandKind::Allocation(MemoryKind::Host) => UR_COMMAND_ENQUEUE_USM_HOST_ALLOC_EXP,
        CommandKind::Semaphore { signals: true } => UR_COMMAND_EXTERNAL_SEMAPHORE_SIGNAL_EXP,
        CommandKind::Semaphore { signals: false } => UR_COMMAND_EXTERNAL_SEMAPHORE_WAIT_EXP,
        CommandKind::Free => UR_COMMAND_ENQUEUE_USM_FREE_EXP,
        CommandKind::Barrier => UR_COMMAND_EVENTS_WAIT_WITH_BARRIER,
        CommandKind::NativeCommand => UR_COMMAND_ENQUEUE_NATIVE_EXP,
        CommandKind::Timestamp => UR_COMMAND_TIMESTAMP_RECORDING_EXP,
        CommandKind::BufferRead => UR_COMMAND_MEM_BUFFER_READ,
        CommandKind::BufferWrite => UR_COMMAND_MEM_BUFFER_WRITE,
        CommandKind::BufferCopy => UR_COMMAND_MEM_BUFFER_COPY,
        CommandKind::BufferReadRect => UR_COMMAND_MEM_BUFFER_READ_RECT,
        CommandKind::BufferWriteRect => UR_COMMAND_MEM_BUFFER_WRITE_RECT,
        CommandKind::BufferCopyRect => UR_COMMAND_MEM_BUFFER_COPY_RECT,
        CommandKind::BufferFill => UR_COMMAND_MEM_BUFFER_FILL,
        CommandKind::Map => UR_COMMAND_MEM_BUFFER_MAP,
        CommandKind::Unmap => UR_COMMAND_MEM_UNMAP,
        CommandKind::ImageRead => UR_COMMAND_MEM_IMAGE_READ,
        CommandKind::ImageWrite | CommandKind::ImageFill => UR_COMMAND_MEM_IMAGE_WRITE,
        CommandKind::ImageCopy => UR_COMMAND_MEM_IMAGE_COPY,
        CommandKind::UsmCopy => UR_COMMAND_USM_MEMCPY,
        CommandKind::UsmFill => UR_COMMAND_USM_FILL,
        CommandKind::UsmCopyRows => UR_COMMAND_USM_MEMCPY_2D,
        CommandKind::UsmFillRows => UR_COMMAND_USM_FILL_2D,
        CommandKind::Prefetch => UR_COMMAND_USM_PREFETCH,
        CommandKind::Advice => UR_COMMAND_USM_ADVISE,
        CommandKind::GlobalRead => UR_COMMAND_DEVICE_GLOBAL_VARIABLE_READ,
        CommandKind::GlobalWrite => UR_COMMAND_DEVICE_GLOBAL_VARIABLE_WRITE,
    }
}
