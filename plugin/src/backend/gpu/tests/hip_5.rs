//! Checks the numbers that HIP has never changed against `hip-runtime-sys`, which needs no toolchain.
//! That crate binds HIP 5.4, so it cannot serve for more: ROCm 6 renumbered the memory types.

use hip_runtime_sys::*;

use super::super::hip::VENDOR;
use super::super::numbers::NUMBERS;

macro_rules! assert_unchanged {
    ($($scope:ident: $($name:ident),*;)*) => {$($(
        let ours = NUMBERS.iter().map(|pair| pair[VENDOR.column]).find(|&(name, _)| name == stringify!($name));
        assert_eq!(ours, Some((stringify!($name), $scope::$name as i64)));
    )*)*};
}

#[test]
fn numbers_that_never_changed_are_those_of_hip_5() {
    assert_unchanged! {
        hipError_t: hipSuccess, hipErrorInvalidValue, hipErrorOutOfMemory, hipErrorDeinitialized,
            hipErrorNoDevice, hipErrorInvalidDevice, hipErrorNotFound, hipErrorNotReady,
            hipErrorIllegalAddress, hipErrorLaunchOutOfResources, hipErrorLaunchTimeOut, hipErrorAssert,
            hipErrorLaunchFailure, hipErrorNotSupported;
        hip_runtime_sys: hipStreamNonBlocking, hipEventDisableTiming, hipHostMallocPortable,
            hipHostMallocMapped, hipMemAttachGlobal, hipArrayLayered, hipArraySurfaceLoadStore,
            HIP_TRSF_READ_AS_INTEGER, HIP_TRSF_NORMALIZED_COORDINATES;
        hipMemcpyKind: hipMemcpyDefault;
        hipPointer_attribute: HIP_POINTER_ATTRIBUTE_MEMORY_TYPE, HIP_POINTER_ATTRIBUTE_IS_MANAGED,
            HIP_POINTER_ATTRIBUTE_DEVICE_ORDINAL, HIP_POINTER_ATTRIBUTE_RANGE_START_ADDR,
            HIP_POINTER_ATTRIBUTE_RANGE_SIZE;
        hipMemoryAdvise: hipMemAdviseSetReadMostly, hipMemAdviseUnsetReadMostly,
            hipMemAdviseSetPreferredLocation, hipMemAdviseUnsetPreferredLocation, hipMemAdviseSetAccessedBy,
            hipMemAdviseUnsetAccessedBy, hipMemAdviseSetCoarseGrain, hipMemAdviseUnsetCoarseGrain;
        hipDeviceAttribute_t: hipDeviceAttributeEccEnabled, hipDeviceAttributeImageSupport,
            hipDeviceAttributeComputeCapabilityMajor, hipDeviceAttributeComputeCapabilityMinor,
            hipDeviceAttributeMultiprocessorCount, hipDeviceAttributeClockRate, hipDeviceAttributeWarpSize,
            hipDeviceAttributeMaxThreadsPerBlock, hipDeviceAttributeMaxBlockDimX,
            hipDeviceAttributeMaxBlockDimY, hipDeviceAttributeMaxBlockDimZ, hipDeviceAttributeMaxGridDimX,
            hipDeviceAttributeMaxGridDimY, hipDeviceAttributeMaxGridDimZ,
            hipDeviceAttributeMaxRegistersPerBlock, hipDeviceAttributeMaxSharedMemoryPerBlock,
            hipDeviceAttributeTotalConstantMemory, hipDeviceAttributeL2CacheSize,
            hipDeviceAttributeMemoryClockRate, hipDeviceAttributeMemoryBusWidth, hipDeviceAttributeMaxPitch,
            hipDeviceAttributeIntegrated, hipDeviceAttributeManagedMemory,
            hipDeviceAttributeConcurrentManagedAccess, hipDeviceAttributeHostNativeAtomicSupported,
            hipDeviceAttributeMaxTexture1DWidth, hipDeviceAttributeMaxTexture2DWidth,
            hipDeviceAttributeMaxTexture2DHeight, hipDeviceAttributeMaxTexture3DWidth,
            hipDeviceAttributeMaxTexture3DHeight, hipDeviceAttributeMaxTexture3DDepth;
        hipJitOption: hipJitOptionMaxRegisters, hipJitOptionInfoLogBuffer, hipJitOptionInfoLogBufferSizeBytes,
            hipJitOptionErrorLogBuffer, hipJitOptionErrorLogBufferSizeBytes;
        hipFunction_attribute: HIP_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, HIP_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES,
            HIP_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES, HIP_FUNC_ATTRIBUTE_NUM_REGS;
    }
}
