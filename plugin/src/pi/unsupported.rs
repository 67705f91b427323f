//! Slots that refuse, each with its reason.

use crate::boundary::unsupported;

unsupported! {
    "devices cannot be partitioned":
        piDevicePartition;
    "platforms have no native handles":
        piextPlatformGetNativeHandle, piextPlatformCreateWithNativeHandle;
    "host pipes exist only on FPGAs":
        piextEnqueueReadHostPipe, piextEnqueueWriteHostPipe;
    "only the ESIMD emulator has opaque data":
        piextPluginGetOpaqueData;
}
