//! PI's code for each kind of error.

use pi_abi::*;

use crate::boundary::{self, Out};
use crate::error::ErrorKind::{self, *};
use crate::error::Result;
use crate::handle::ObjectKind;

/// DPC++ shows a plugin's message only after `PI_ERROR_PLUGIN_SPECIFIC_ERROR`, and then takes the code
/// from [`piPluginGetLastError`].
pub fn returned(kind: ErrorKind) -> pi_result {
    if kind.needs_its_message() { PI_ERROR_PLUGIN_SPECIFIC_ERROR } else { code(kind) }
}

pub fn piPluginGetLastError(message: Out<*mut c_char>) -> Result<pi_result> {
    let (kind, text) = boundary::last_error();
    message.set(text.cast_mut());
    Ok(kind.map_or(PI_SUCCESS, code))
}

pub fn code(kind: ErrorKind) -> pi_result {
    match kind {
        InvalidObject(object) => match object {
            ObjectKind::Platform => PI_ERROR_INVALID_PLATFORM,
            ObjectKind::Device => PI_ERROR_INVALID_DEVICE,
            ObjectKind::Context => PI_ERROR_INVALID_CONTEXT,
            ObjectKind::Queue => PI_ERROR_INVALID_QUEUE,
            ObjectKind::Event => PI_ERROR_INVALID_EVENT,
            ObjectKind::Memory | ObjectKind::PhysicalMemory | ObjectKind::ExternalMemory => {
                PI_ERROR_INVALID_MEM_OBJECT
            }
            ObjectKind::Sampler => PI_ERROR_INVALID_SAMPLER,
            ObjectKind::Program => PI_ERROR_INVALID_PROGRAM,
            ObjectKind::Kernel => PI_ERROR_INVALID_KERNEL,
            ObjectKind::Graph => PI_ERROR_INVALID_COMMAND_BUFFER_KHR,
            ObjectKind::Semaphore | ObjectKind::UsmPool | ObjectKind::GraphCommand => PI_ERROR_INVALID_VALUE,
        },
        Stale => PI_ERROR_UNINITIALIZED,
        InvalidValue | SubBufferOutOfBounds | InvalidSize | NullPointer | UnknownEnumeration
        | UnansweredQuery => PI_ERROR_INVALID_VALUE,
        InvalidOperation => PI_ERROR_INVALID_OPERATION,
        InvalidDeviceType => PI_ERROR_INVALID_DEVICE_TYPE,
        InvalidQueueProperties => PI_ERROR_INVALID_QUEUE_PROPERTIES,
        InvalidWaitList => PI_ERROR_INVALID_EVENT_WAIT_LIST,
        InvalidSyncPoint => PI_ERROR_INVALID_SYNC_POINT_WAIT_LIST_KHR,
        InvalidHostPointer => PI_ERROR_INVALID_HOST_PTR,
        InvalidBufferSize | InvalidUsmSize => PI_ERROR_INVALID_BUFFER_SIZE,
        MisalignedSubBuffer => PI_ERROR_MISALIGNED_SUB_BUFFER_OFFSET,
        CopyOverlap => PI_ERROR_MEM_COPY_OVERLAP,
        InvalidImageDescriptor => PI_ERROR_INVALID_IMAGE_DESCRIPTOR,
        InvalidImageFormat => PI_ERROR_INVALID_IMAGE_FORMAT_DESCRIPTOR,
        InvalidImageSize => PI_ERROR_INVALID_IMAGE_SIZE,
        ImageFormatMismatch => PI_ERROR_IMAGE_FORMAT_MISMATCH,
        UnreadableImage => PI_ERROR_IMAGE_FORMAT_NOT_SUPPORTED,
        InvalidBinary => PI_ERROR_INVALID_BINARY,
        InvalidBuildOptions => PI_ERROR_INVALID_BUILD_OPTIONS,
        BuildFailed | TranslationFailed => PI_ERROR_BUILD_PROGRAM_FAILURE,
        CompileFailed => PI_ERROR_COMPILE_PROGRAM_FAILURE,
        LinkFailed => PI_ERROR_LINK_PROGRAM_FAILURE,
        NotBuilt => PI_ERROR_INVALID_PROGRAM_EXECUTABLE,
        InvalidKernelName => PI_ERROR_INVALID_KERNEL_NAME,
        InvalidArgumentIndex => PI_ERROR_INVALID_ARG_INDEX,
        InvalidArgumentSize => PI_ERROR_INVALID_ARG_SIZE,
        InvalidArgumentValue => PI_ERROR_INVALID_ARG_VALUE,
        MissingArgument => PI_ERROR_INVALID_KERNEL_ARGS,
        InvalidDimensions => PI_ERROR_INVALID_WORK_DIMENSION,
        InvalidGroupSize => PI_ERROR_INVALID_WORK_GROUP_SIZE,
        GroupExtentLimit => PI_ERROR_INVALID_WORK_ITEM_SIZE,
        GridLimit | MissingRange => PI_ERROR_INVALID_GLOBAL_WORK_SIZE,
        OffsetLimit => PI_ERROR_INVALID_GLOBAL_OFFSET,
        LocalMemoryLimit | OutOfResources => PI_ERROR_OUT_OF_RESOURCES,
        NoProfilingInfo => PI_ERROR_PROFILING_INFO_NOT_AVAILABLE,
        DependencyFailed => PI_ERROR_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST,
        OutOfMemory => PI_ERROR_MEM_OBJECT_ALLOCATION_FAILURE,
        Unsupported => PI_ERROR_UNSUPPORTED_FEATURE,
        DeviceFault => PI_ERROR_COMMAND_EXECUTION_FAILURE,
        Driver | Internal => PI_ERROR_UNKNOWN,
    }
}
