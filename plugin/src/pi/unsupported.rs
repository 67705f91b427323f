//! Slots that refuse, each with its reason.

use crate::boundary::unsupported;

unsupported! {
    "devices cannot be partitioned":
        piDevicePartition;
    "platforms have no native handles":
        piextPlatformGetNativeHandle, piextPlatformCreateWithNativeHandle;
    "programs and kernels have no native handles":
        piextProgramGetNativeHandle, piextProgramCreateWithNativeHandle, piextKernelGetNativeHandle,
        piextKernelCreateWithNativeHandle;
    "cooperative launches are not supported":
        piextKernelSuggestMaxCooperativeGroupCount, piextEnqueueCooperativeKernelLaunch;
    "host pipes exist only on FPGAs":
        piextEnqueueReadHostPipe, piextEnqueueWriteHostPipe;
    "only the ESIMD emulator has opaque data":
        piextPluginGetOpaqueData;
    "peer access is not supported":
        piextEnablePeerAccess, piextDisablePeerAccess, piextPeerAccessGetInfo;
    "registering host memory is not supported":
        piextUSMImport, piextUSMRelease;
    "command buffers are not supported":
        piextCommandBufferCreate, piextCommandBufferRetain, piextCommandBufferRelease,
        piextCommandBufferFinalize, piextCommandBufferNDRangeKernel, piextCommandBufferMemcpyUSM,
        piextCommandBufferMemBufferCopy, piextCommandBufferMemBufferCopyRect,
        piextCommandBufferMemBufferWrite, piextCommandBufferMemBufferWriteRect,
        piextCommandBufferMemBufferRead, piextCommandBufferMemBufferReadRect, piextCommandBufferMemBufferFill,
        piextCommandBufferFillUSM, piextCommandBufferPrefetchUSM, piextCommandBufferAdviseUSM,
        piextEnqueueCommandBuffer;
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
