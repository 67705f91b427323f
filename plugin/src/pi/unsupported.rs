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
    "bindless images are not supported":
        piextUSMPitchedAlloc, piextMemUnsampledImageHandleDestroy, piextMemSampledImageHandleDestroy,
        piextBindlessImageSamplerCreate, piextMemImageAllocate, piextMemImageFree,
        piextMemUnsampledImageCreate, piextMemSampledImageCreate, piextMemImageCopy, piextMemImageGetInfo,
        piextMemMipmapGetLevel, piextMemMipmapFree;
    "external memory and semaphores are not supported":
        piextMemImportOpaqueFD, piextMemReleaseInterop, piextMemMapExternalArray,
        piextImportExternalSemaphoreOpaqueFD, piextDestroyExternalSemaphore, piextWaitExternalSemaphore,
        piextSignalExternalSemaphore;
}
