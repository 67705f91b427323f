//! Events.

use pi_abi::*;

pub use crate::boundary::calls::{
    event_from_native as piextEventCreateWithNativeHandle, native_event as piextEventGetNativeHandle,
    release as piEventRelease, retain as piEventRetain, wait as piEventsWait,
};
use crate::boundary::{Created, Info, Pointer, Raw};
use crate::error::{Result, bail, error};
use crate::handle::{self, Ref};
use crate::runtime::{CommandKind, Context, Event, Status};

pub fn piEventCreate(context: Ref<Context>, event: Created<Event>) -> Result {
    event.give(Event::user(&context))
}

/// PI has no call that makes a user event, so setting a new event back to submitted does.
pub fn piEventSetStatus(event: Ref<Event>, status: pi_event_status) -> Result {
    match status {
        PI_EVENT_SUBMITTED => event.reopen(),
        PI_EVENT_COMPLETE => event.signal(None),
        ..0 => event.signal(Some(status)),
        _ => bail!(InvalidValue, "a user event cannot be given the status {status}"),
    }
}

pub fn piEventSetCallback(
    event: Ref<Event>,
    wanted: pi_event_status,
    Raw(callback): Raw<Option<unsafe extern "C" fn(pi_event, pi_int32, *mut c_void)>>,
    Pointer(data): Pointer,
) -> Result {
    let callback = callback.ok_or_else(|| error!(NullPointer, "the callback is null"))?;
    let wanted = match wanted {
        PI_EVENT_SUBMITTED => Status::Submitted,
        PI_EVENT_RUNNING => Status::Running,
        PI_EVENT_COMPLETE => Status::Complete,
        _ => bail!(UnknownEnumeration, "{wanted} is not a status that a callback can wait for"),
    };
    // SAFETY: the caller gave the function for this data, to be called once from any thread.
    event.on_status(wanted, move |event, status| unsafe {
        callback(handle::as_raw(event).cast(), encode_status(status), data as _)
    })
}

pub fn piEventGetInfo(event: Ref<Event>, query: pi_event_info, info: Info) -> Result {
    match query {
        PI_EVENT_INFO_COMMAND_QUEUE => info.optional_handle(event.queue().as_deref()),
        PI_EVENT_INFO_CONTEXT => info.handle(&**event.context()),
        PI_EVENT_INFO_COMMAND_TYPE => info.value(command_type(event.kind())),
        PI_EVENT_INFO_COMMAND_EXECUTION_STATUS => info.value(encode_status(event.status()?)),
        PI_EVENT_INFO_REFERENCE_COUNT => info.value(event.references()),
        _ => info.unknown(query),
    }
}

pub fn piEventGetProfilingInfo(event: Ref<Event>, query: pi_profiling_info, info: Info) -> Result {
    match query {
        PI_PROFILING_INFO_COMMAND_QUEUED | PI_PROFILING_INFO_COMMAND_SUBMIT => {
            info.value(event.submit_time()?)
        }
        PI_PROFILING_INFO_COMMAND_START => info.value(event.run_times()?[0]),
        PI_PROFILING_INFO_COMMAND_END => info.value(event.run_times()?[1]),
        _ => info.unknown(query),
    }
}

fn encode_status(status: Status) -> pi_event_status {
    match status {
        Status::Submitted => PI_EVENT_SUBMITTED,
        Status::Running => PI_EVENT_RUNNING,
        Status::Complete => PI_EVENT_COMPLETE,
        Status::Failed(code) => code.unwrap_or(PI_ERROR_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST),
    }
}

fn command_type(kind: CommandKind) -> pi_command_type {
    match kind {
        CommandKind::Launch => PI_COMMAND_TYPE_NDRANGE_KERNEL,
        CommandKind::Marker
        | CommandKind::Timestamp
        | CommandKind::Allocation(_)
        | CommandKind::Free
        | CommandKind::Semaphore { .. } => PI_COMMAND_TYPE_MARKER,
        CommandKind::NativeCommand | CommandKind::HostTask => PI_COMMAND_TYPE_NATIVE_KERNEL,
        CommandKind::Graph => PI_COMMAND_TYPE_EXT_COMMAND_BUFFER,
        CommandKind::Barrier => PI_COMMAND_TYPE_BARRIER,
        CommandKind::User | CommandKind::Native => PI_COMMAND_TYPE_USER,
        CommandKind::BufferRead => PI_COMMAND_TYPE_MEM_BUFFER_READ,
        CommandKind::BufferWrite => PI_COMMAND_TYPE_MEM_BUFFER_WRITE,
        CommandKind::BufferCopy => PI_COMMAND_TYPE_MEM_BUFFER_COPY,
        CommandKind::BufferReadRect => PI_COMMAND_TYPE_MEM_BUFFER_READ_RECT,
        CommandKind::BufferWriteRect => PI_COMMAND_TYPE_MEM_BUFFER_WRITE_RECT,
        CommandKind::BufferCopyRect => PI_COMMAND_TYPE_MEM_BUFFER_COPY_RECT,
        CommandKind::BufferFill => PI_COMMAND_TYPE_MEM_BUFFER_FILL,
        CommandKind::Map => PI_COMMAND_TYPE_MEM_BUFFER_MAP,
        CommandKind::Unmap => PI_COMMAND_TYPE_MEM_BUFFER_UNMAP,
        CommandKind::ImageRead => PI_COMMAND_TYPE_IMAGE_READ,
        CommandKind::ImageWrite => PI_COMMAND_TYPE_IMAGE_WRITE,
        CommandKind::ImageCopy => PI_COMMAND_TYPE_IMAGE_COPY,
        CommandKind::ImageFill => PI_COMMAND_TYPE_FILL_IMAGE,
        CommandKind::UsmCopy | CommandKind::UsmCopyRows => PI_COMMAND_TYPE_SVM_MEMCPY,
        CommandKind::UsmFill | CommandKind::UsmFillRows => PI_COMMAND_TYPE_SVM_MEMFILL,
        CommandKind::Prefetch | CommandKind::Advice => PI_COMMAND_TYPE_MIGRATE_MEM_OBJECTS,
        CommandKind::GlobalRead => PI_COMMAND_TYPE_DEVICE_GLOBAL_VARIABLE_READ,
        CommandKind::GlobalWrite => PI_COMMAND_TYPE_DEVICE_GLOBAL_VARIABLE_WRITE,
    }
}
