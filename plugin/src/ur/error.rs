//! Unified Runtime's code for each kind of error.

use ur_abi::*;

use crate::error::ErrorKind::{self, *};
use crate::handle::ObjectKind;

/// DPC++ shows an adapter's message only after `UR_RESULT_ERROR_ADAPTER_SPECIFIC`, and the real code then
/// comes from `urAdapterGetLastError`.
pub fn returned(kind: ErrorKind) -> ur_result_t {
    super::adapter::log_last_error();
    if kind.needs_its_message() { UR_RESULT_ERROR_ADAPTER_SPECIFIC } else { code(kind) }
}

pub fn code(kind: ErrorKind) -> ur_result_t {
    match kind {
        InvalidObject(object) => match object {
            ObjectKind::Platform => UR_RESULT_ERROR_INVALID_PLATFORM,
            ObjectKind::Device => UR_RESULT_ERROR_INVALID_DEVICE,
            ObjectKind::Context => UR_RESULT_ERROR_INVALID_CONTEXT,
            ObjectKind::Queue => UR_RESULT_ERROR_INVALID_QUEUE,
            ObjectKind::Event => UR_RESULT_ERROR_INVALID_EVENT,
            ObjectKind::Memory | ObjectKind::PhysicalMemory | ObjectKind::ExternalMemory => {
                UR_RESULT_ERROR_INVALID_MEM_OBJECT
            }
            ObjectKind::Sampler => UR_RESULT_ERROR_INVALID_SAMPLER,
            ObjectKind::Program => UR_RESULT_ERROR_INVALID_PROGRAM,
            ObjectKind::Kernel => UR_RESULT_ERROR_INVALID_KERNEL,
            ObjectKind::Graph => UR_RESULT_ERROR_INVALID_COMMAND_BUFFER_EXP,
            ObjectKind::GraphCommand => UR_RESULT_ERROR_INVALID_COMMAND_BUFFER_COMMAND_HANDLE_EXP,
            ObjectKind::Semaphore | ObjectKind::UsmPool => UR_RESULT_ERROR_INVALID_VALUE,
        },
        Stale => UR_RESULT_ERROR_UNINITIALIZED,
        InvalidValue | InvalidBuildOptions | InvalidArgumentValue | GridLimit | OffsetLimit => {
            UR_RESULT_ERROR_INVALID_VALUE
        }
        InvalidSize => UR_RESULT_ERROR_INVALID_SIZE,
        NullPointer | MissingRange => UR_RESULT_ERROR_INVALID_NULL_POINTER,
        UnknownEnumeration | InvalidDeviceType => UR_RESULT_ERROR_INVALID_ENUMERATION,
        UnansweredQuery => UR_RESULT_ERROR_UNSUPPORTED_ENUMERATION,
        InvalidOperation => UR_RESULT_ERROR_INVALID_OPERATION,
        InvalidQueueProperties => UR_RESULT_ERROR_INVALID_QUEUE_PROPERTIES,
        InvalidWaitList => UR_RESULT_ERROR_INVALID_EVENT_WAIT_LIST,
        InvalidSyncPoint => UR_RESULT_ERROR_INVALID_COMMAND_BUFFER_SYNC_POINT_WAIT_LIST_EXP,
        InvalidHostPointer => UR_RESULT_ERROR_INVALID_HOST_PTR,
        InvalidBufferSize | SubBufferOutOfBounds => UR_RESULT_ERROR_INVALID_BUFFER_SIZE,
        InvalidUsmSize => UR_RESULT_ERROR_INVALID_USM_SIZE,
        MisalignedSubBuffer => UR_RESULT_ERROR_MISALIGNED_SUB_BUFFER_OFFSET,
        CopyOverlap => UR_RESULT_ERROR_OVERLAPPING_REGIONS,
        InvalidImageDescriptor | ImageFormatMismatch => UR_RESULT_ERROR_INVALID_IMAGE_FORMAT_DESCRIPTOR,
        InvalidImageFormat | UnreadableImage => UR_RESULT_ERROR_UNSUPPORTED_IMAGE_FORMAT,
        InvalidImageSize => UR_RESULT_ERROR_INVALID_IMAGE_SIZE,
        InvalidBinary => UR_RESULT_ERROR_INVALID_BINARY,
        BuildFailed | CompileFailed | TranslationFailed => UR_RESULT_ERROR_PROGRAM_BUILD_FAILURE,
        LinkFailed => UR_RESULT_ERROR_PROGRAM_LINK_FAILURE,
        NotBuilt => UR_RESULT_ERROR_INVALID_PROGRAM_EXECUTABLE,
        InvalidKernelName => UR_RESULT_ERROR_INVALID_KERNEL_NAME,
        InvalidArgumentIndex => UR_RESULT_ERROR_INVALID_KERNEL_ARGUMENT_INDEX,
        InvalidArgumentSize => UR_RESULT_ERROR_INVALID_KERNEL_ARGUMENT_SIZE,
        MissingArgument => UR_RESULT_ERROR_INVALID_ARGUMENT,
        InvalidDimensions => UR_RESULT_ERROR_INVALID_WORK_DIMENSION,
        InvalidGroupSize | GroupExtentLimit => UR_RESULT_ERROR_INVALID_WORK_GROUP_SIZE,
        LocalMemoryLimit | OutOfResources => UR_RESULT_ERROR_OUT_OF_RESOURCES,
        NoProfilingInfo => UR_RESULT_ERROR_PROFILING_INFO_NOT_AVAILABLE,
        DependencyFailed => UR_RESULT_ERROR_IN_EVENT_LIST_EXEC_STATUS,
        OutOfMemory => UR_RESULT_ERROR_OUT_OF_DEVICE_MEMORY,
        Unsupported => UR_RESULT_ERROR_UNSUPPORTED_FEATURE,
        DeviceFault => UR_RESULT_ERROR_DEVICE_LOST,
        Driver | Internal => UR_RESULT_ERROR_UNKNOWN,
    }
}
