//! Entry points that refuse, each with its reason.

use ur_abi::ur_result_t;

use super::{EntryPoint, error};
use crate::boundary::{self, Unsupported};

/// In C the caller clears the arguments, so a function with none suits every signature.
fn refuse(name: &str, body: Unsupported) -> ur_result_t {
    // SAFETY: there are no arguments.
    unsafe { boundary::call(name, body, ()) }.map_or_else(error::returned, i32::cast_unsigned)
}

/// Fills the slots that a loader's headers leave out.
pub extern "C" fn unnamed() -> ur_result_t {
    refuse("an unnamed call", Unsupported("Syclone does not offer this part of Unified Runtime"))
}

macro_rules! refusals {
    ($($reason:literal: $($name:ident),+;)*) => {
        boundary::unsupported! { $($reason: $($name),+;)* }

        pub fn entry_point(name: &str) -> Option<EntryPoint> {
            match name {
                $($(stringify!($name) => {
                    extern "C" fn refusal() -> ur_result_t {
                        refuse(stringify!($name), $name)
                    }
                    Some(refusal as _)
                })+)*
                _ => None,
            }
        }
    };
}

refusals! {
    "devices cannot be partitioned":
        urDevicePartition;
    "the loader selects devices":
        urDeviceGetSelected;
    "platforms have no native handles":
        urPlatformGetNativeHandle, urPlatformCreateWithNativeHandle;
    "a sampler is only a mode, and has no native handle":
        urSamplerGetNativeHandle, urSamplerCreateWithNativeHandle;
    "host pipes exist only on FPGAs":
        urEnqueueReadHostPipe, urEnqueueWriteHostPipe;
    "specialization constants are set on a program, before its build":
        urKernelSetSpecializationConstants;
    "programs cannot be linked dynamically":
        urProgramDynamicLinkExp;
    "the default pool cannot be replaced; name a pool in each allocation":
        urUSMPoolSetDevicePoolExp, urUSMPoolGetDevicePoolExp;
    "memory cannot be exported to other APIs; import theirs":
        urMemoryExportAllocExportableMemoryExp, urMemoryExportFreeExportableMemoryExp,
        urMemoryExportExportMemoryHandleExp;
    "processes can share only device USM":
        urIPCGetPhysMemHandleExp, urIPCPutPhysMemHandleExp, urIPCOpenPhysMemHandleExp,
        urIPCClosePhysMemHandleExp, urIPCGetEventHandleExp, urIPCPutEventHandleExp, urIPCOpenEventHandleExp;
    "an event stands for one command, and cannot be reused":
        urEventCreateExp;
    "queues cannot be captured; graphs are recorded as command buffers":
        urGraphCreateExp, urQueueBeginGraphCaptureExp, urQueueBeginCaptureIntoGraphExp,
        urQueueEndGraphCaptureExp, urGraphInstantiateGraphExp, urEnqueueGraphExp, urGraphDestroyExp,
        urGraphExecutableGraphDestroyExp, urQueueIsGraphCaptureEnabledExp, urQueueGetGraphExp,
        urGraphIsEmptyExp, urGraphGetIdExp, urGraphSetDestructionCallbackExp, urGraphDumpContentsExp,
        urGraphGetNativeHandleExp, urGraphExecutableGraphGetNativeHandleExp;
}
