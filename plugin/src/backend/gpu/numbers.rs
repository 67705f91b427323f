//! The drivers' constants, each under its C name in CUDA and in HIP. Tests check them against the headers.

use std::ffi::{c_int, c_uint};

/// A driver's result code. It is no enum, since a newer driver has more.
pub type Status = c_int;

/// A number in CUDA, and the one with its meaning in HIP.
pub type Pair = [c_int; 2];

macro_rules! numbers {
    (
        same { $($same:ident: $type:ty = $value:literal, $cuda:tt, $hip:tt;)* }
        different { $($pair:ident: $left:ident = $in_cuda:literal, $right:ident = $in_hip:literal;)* }
    ) => {
        $(pub const $same: $type = $value;)*
        $(pub const $pair: Pair = [$in_cuda, $in_hip];)*

        #[cfg(test)]
        pub const NUMBERS: &[[(&str, i64); 2]] = &[
            $([(stringify!($cuda), $value), (stringify!($hip), $value)],)*
            $([(stringify!($left), $in_cuda), (stringify!($right), $in_hip)],)*
        ];
    };
}

numbers! {
    same {
        SUCCESS: Status = 0, CUDA_SUCCESS, hipSuccess;
        INVALID_VALUE: Status = 1, CUDA_ERROR_INVALID_VALUE, hipErrorInvalidValue;
        OUT_OF_MEMORY: Status = 2, CUDA_ERROR_OUT_OF_MEMORY, hipErrorOutOfMemory;
        DEINITIALIZED: Status = 4, CUDA_ERROR_DEINITIALIZED, hipErrorDeinitialized;
        NO_DEVICE: Status = 100, CUDA_ERROR_NO_DEVICE, hipErrorNoDevice;
        INVALID_DEVICE: Status = 101, CUDA_ERROR_INVALID_DEVICE, hipErrorInvalidDevice;
        NOT_FOUND: Status = 500, CUDA_ERROR_NOT_FOUND, hipErrorNotFound;
        NOT_READY: Status = 600, CUDA_ERROR_NOT_READY, hipErrorNotReady;
        ILLEGAL_ADDRESS: Status = 700, CUDA_ERROR_ILLEGAL_ADDRESS, hipErrorIllegalAddress;
        LAUNCH_OUT_OF_RESOURCES: Status = 701,
            CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES, hipErrorLaunchOutOfResources;
        LAUNCH_TIMEOUT: Status = 702, CUDA_ERROR_LAUNCH_TIMEOUT, hipErrorLaunchTimeOut;
        ASSERTION_FAILED: Status = 710, CUDA_ERROR_ASSERT, hipErrorAssert;
        CUDA_HARDWARE_STACK_ERROR: Status = 714, CUDA_ERROR_HARDWARE_STACK_ERROR, _;
        LAUNCH_FAILED: Status = 719, CUDA_ERROR_LAUNCH_FAILED, hipErrorLaunchFailure;
        PEER_ALREADY_ENABLED: Status = 704,
            CUDA_ERROR_PEER_ACCESS_ALREADY_ENABLED, hipErrorPeerAccessAlreadyEnabled;
        PEER_NOT_ENABLED: Status = 705, CUDA_ERROR_PEER_ACCESS_NOT_ENABLED, hipErrorPeerAccessNotEnabled;
        COOPERATIVE_LAUNCH_TOO_LARGE: Status = 720,
            CUDA_ERROR_COOPERATIVE_LAUNCH_TOO_LARGE, hipErrorCooperativeLaunchTooLarge;
        NOT_SUPPORTED: Status = 801, CUDA_ERROR_NOT_SUPPORTED, hipErrorNotSupported;

        STREAM_LEGACY: usize = 1, CU_STREAM_LEGACY, hipStreamLegacy;
        STREAM_PER_THREAD: usize = 2, CU_STREAM_PER_THREAD, hipStreamPerThread;
        STREAM_NON_BLOCKING: c_uint = 1, CU_STREAM_NON_BLOCKING, hipStreamNonBlocking;
        RELAXED_CAPTURE: c_int = 2, CU_STREAM_CAPTURE_MODE_RELAXED, hipStreamCaptureModeRelaxed;
        EVENT_DISABLE_TIMING: c_uint = 2, CU_EVENT_DISABLE_TIMING, hipEventDisableTiming;

        HOST_PORTABLE: c_uint = 1, CU_MEMHOSTALLOC_PORTABLE, hipHostMallocPortable;
        HOST_MAPPED: c_uint = 2, CU_MEMHOSTALLOC_DEVICEMAP, hipHostMallocMapped;
        ATTACH_GLOBAL: c_uint = 1, CU_MEM_ATTACH_GLOBAL, hipMemAttachGlobal;
        REGISTER_PORTABLE: c_uint = 1, CU_MEMHOSTREGISTER_PORTABLE, hipHostRegisterPortable;
        REGISTER_MAPPED: c_uint = 2, CU_MEMHOSTREGISTER_DEVICEMAP, hipHostRegisterMapped;
        IPC_ENABLE_PEER: c_uint = 1, CU_IPC_MEM_LAZY_ENABLE_PEER_ACCESS, hipIpcMemLazyEnablePeerAccess;
        MINIMUM_GRANULARITY: c_int = 0, CU_MEM_ALLOC_GRANULARITY_MINIMUM, hipMemAllocationGranularityMinimum;
        HOST_MEMORY: c_int = 1, CU_MEMORYTYPE_HOST, hipMemoryTypeHost;
        DEVICE_MEMORY: c_int = 2, CU_MEMORYTYPE_DEVICE, hipMemoryTypeDevice;
        HIP_MEMCPY_DEFAULT: c_int = 4, _, hipMemcpyDefault;

        POINTER_MEMORY_TYPE: c_int = 2, CU_POINTER_ATTRIBUTE_MEMORY_TYPE, HIP_POINTER_ATTRIBUTE_MEMORY_TYPE;
        POINTER_IS_MANAGED: c_int = 8, CU_POINTER_ATTRIBUTE_IS_MANAGED, HIP_POINTER_ATTRIBUTE_IS_MANAGED;
        POINTER_DEVICE: c_int = 9, CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL, HIP_POINTER_ATTRIBUTE_DEVICE_ORDINAL;
        POINTER_BASE: c_int = 11,
            CU_POINTER_ATTRIBUTE_RANGE_START_ADDR, HIP_POINTER_ATTRIBUTE_RANGE_START_ADDR;
        POINTER_SIZE: c_int = 12, CU_POINTER_ATTRIBUTE_RANGE_SIZE, HIP_POINTER_ATTRIBUTE_RANGE_SIZE;

        CPU: c_int = -1, CU_DEVICE_CPU, hipCpuDeviceId;
        SET_READ_MOSTLY: c_int = 1, CU_MEM_ADVISE_SET_READ_MOSTLY, hipMemAdviseSetReadMostly;
        UNSET_READ_MOSTLY: c_int = 2, CU_MEM_ADVISE_UNSET_READ_MOSTLY, hipMemAdviseUnsetReadMostly;
        SET_PREFERRED: c_int = 3, CU_MEM_ADVISE_SET_PREFERRED_LOCATION, hipMemAdviseSetPreferredLocation;
        UNSET_PREFERRED: c_int = 4,
            CU_MEM_ADVISE_UNSET_PREFERRED_LOCATION, hipMemAdviseUnsetPreferredLocation;
        SET_ACCESSED_BY: c_int = 5, CU_MEM_ADVISE_SET_ACCESSED_BY, hipMemAdviseSetAccessedBy;
        UNSET_ACCESSED_BY: c_int = 6, CU_MEM_ADVISE_UNSET_ACCESSED_BY, hipMemAdviseUnsetAccessedBy;
        HIP_SET_COARSE_GRAIN: c_int = 100, _, hipMemAdviseSetCoarseGrain;
        HIP_UNSET_COARSE_GRAIN: c_int = 101, _, hipMemAdviseUnsetCoarseGrain;

        ARRAY_LAYERED: c_uint = 1, CUDA_ARRAY3D_LAYERED, hipArrayLayered;
        ARRAY_SURFACE: c_uint = 2, CUDA_ARRAY3D_SURFACE_LDST, hipArraySurfaceLoadStore;
        CUDA_ARRAY_CUBEMAP: c_uint = 4, CUDA_ARRAY3D_CUBEMAP, _;
        CUDA_ARRAY_GATHER: c_uint = 8, CUDA_ARRAY3D_TEXTURE_GATHER, _;
        CUDA_SEAMLESS_CUBEMAP: c_uint = 0x40, CU_TRSF_SEAMLESS_CUBEMAP, _;
        READ_AS_STORED: c_uint = 1, CU_TRSF_READ_AS_INTEGER, HIP_TRSF_READ_AS_INTEGER;
        NORMALIZED_COORDINATES: c_uint = 2, CU_TRSF_NORMALIZED_COORDINATES, HIP_TRSF_NORMALIZED_COORDINATES;
        HIP_IMAGE_SUPPORT: c_int = 10014, _, hipDeviceAttributeImageSupport;

        JIT_MAX_REGISTERS: c_int = 0, CU_JIT_MAX_REGISTERS, hipJitOptionMaxRegisters;
        JIT_INFO_LOG: c_int = 3, CU_JIT_INFO_LOG_BUFFER, hipJitOptionInfoLogBuffer;
        JIT_INFO_LOG_SIZE: c_int = 4, CU_JIT_INFO_LOG_BUFFER_SIZE_BYTES, hipJitOptionInfoLogBufferSizeBytes;
        JIT_ERROR_LOG: c_int = 5, CU_JIT_ERROR_LOG_BUFFER, hipJitOptionErrorLogBuffer;
        JIT_ERROR_LOG_SIZE: c_int = 6,
            CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES, hipJitOptionErrorLogBufferSizeBytes;

        FUNCTION_MAX_GROUP: c_int = 0,
            CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, HIP_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK;
        FUNCTION_LOCAL_MEMORY: c_int = 1,
            CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES, HIP_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES;
        FUNCTION_PRIVATE_MEMORY: c_int = 3,
            CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES, HIP_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES;
        FUNCTION_REGISTERS: c_int = 4, CU_FUNC_ATTRIBUTE_NUM_REGS, HIP_FUNC_ATTRIBUTE_NUM_REGS;
        FUNCTION_MAX_DYNAMIC_LOCAL_MEMORY: c_int = 8, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, _;
        FUNCTION_ANY_CLUSTER_SIZE: c_int = 14, CU_FUNC_ATTRIBUTE_NON_PORTABLE_CLUSTER_SIZE_ALLOWED, _;

        CUDA_CLUSTER_LAUNCH: c_int = 120, CU_DEVICE_ATTRIBUTE_CLUSTER_LAUNCH, _;
        LAUNCH_BUFFER: usize = 1, CU_LAUNCH_PARAM_BUFFER_POINTER, HIP_LAUNCH_PARAM_BUFFER_POINTER;
        LAUNCH_BUFFER_SIZE: usize = 2, CU_LAUNCH_PARAM_BUFFER_SIZE, HIP_LAUNCH_PARAM_BUFFER_SIZE;
    }

    different {
        LAUNCH_END: CU_LAUNCH_PARAM_END = 0, HIP_LAUNCH_PARAM_END = 3;
        ARRAY_MEMORY: CU_MEMORYTYPE_ARRAY = 3, hipMemoryTypeArray = 10;
        UNIFIED_MEMORY: CU_MEMORYTYPE_UNIFIED = 4, hipMemoryTypeUnified = 11;

        CAPABILITY_MAJOR: CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR = 75,
            hipDeviceAttributeComputeCapabilityMajor = 23;
        CAPABILITY_MINOR: CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR = 76,
            hipDeviceAttributeComputeCapabilityMinor = 61;
        COMPUTE_UNITS: CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT = 16,
            hipDeviceAttributeMultiprocessorCount = 63;
        CLOCK_KHZ: CU_DEVICE_ATTRIBUTE_CLOCK_RATE = 13, hipDeviceAttributeClockRate = 5;
        SUB_GROUP_SIZE: CU_DEVICE_ATTRIBUTE_WARP_SIZE = 10, hipDeviceAttributeWarpSize = 87;
        MAX_GROUP_SIZE: CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK = 1,
            hipDeviceAttributeMaxThreadsPerBlock = 56;
        MAX_GROUP_X: CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X = 2, hipDeviceAttributeMaxBlockDimX = 26;
        MAX_GROUP_Y: CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Y = 3, hipDeviceAttributeMaxBlockDimY = 27;
        MAX_GROUP_Z: CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Z = 4, hipDeviceAttributeMaxBlockDimZ = 28;
        MAX_GRID_X: CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X = 5, hipDeviceAttributeMaxGridDimX = 29;
        MAX_GRID_Y: CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Y = 6, hipDeviceAttributeMaxGridDimY = 30;
        MAX_GRID_Z: CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Z = 7, hipDeviceAttributeMaxGridDimZ = 31;
        GROUP_REGISTERS: CU_DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_BLOCK = 12,
            hipDeviceAttributeMaxRegistersPerBlock = 71;

        LOCAL_MEMORY_SIZE: CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN = 97,
            hipDeviceAttributeMaxSharedMemoryPerBlock = 74;
        CONSTANT_MEMORY_SIZE: CU_DEVICE_ATTRIBUTE_TOTAL_CONSTANT_MEMORY = 9,
            hipDeviceAttributeTotalConstantMemory = 83;
        CACHE_SIZE: CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE = 38, hipDeviceAttributeL2CacheSize = 19;
        MEMORY_CLOCK_KHZ: CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE = 36, hipDeviceAttributeMemoryClockRate = 60;
        BUS_WIDTH: CU_DEVICE_ATTRIBUTE_GLOBAL_MEMORY_BUS_WIDTH = 37, hipDeviceAttributeMemoryBusWidth = 59;
        MAX_PITCH: CU_DEVICE_ATTRIBUTE_MAX_PITCH = 11, hipDeviceAttributeMaxPitch = 58;
        HAS_ECC: CU_DEVICE_ATTRIBUTE_ECC_ENABLED = 32, hipDeviceAttributeEccEnabled = 0;
        IS_INTEGRATED: CU_DEVICE_ATTRIBUTE_INTEGRATED = 18, hipDeviceAttributeIntegrated = 16;
        HAS_MANAGED: CU_DEVICE_ATTRIBUTE_MANAGED_MEMORY = 83, hipDeviceAttributeManagedMemory = 24;
        HAS_CONCURRENT_MANAGED: CU_DEVICE_ATTRIBUTE_CONCURRENT_MANAGED_ACCESS = 89,
            hipDeviceAttributeConcurrentManagedAccess = 9;
        HAS_HOST_ATOMICS: CU_DEVICE_ATTRIBUTE_HOST_NATIVE_ATOMIC_SUPPORTED = 86,
            hipDeviceAttributeHostNativeAtomicSupported = 15;
        HAS_COOPERATIVE_LAUNCH: CU_DEVICE_ATTRIBUTE_COOPERATIVE_LAUNCH = 95,
            hipDeviceAttributeCooperativeLaunch = 10;
        HAS_VIRTUAL_MEMORY: CU_DEVICE_ATTRIBUTE_VIRTUAL_MEMORY_MANAGEMENT_SUPPORTED = 102,
            hipDeviceAttributeVirtualMemoryManagementSupported = 89;
        REACHES_REGISTERED: CU_DEVICE_ATTRIBUTE_CAN_USE_HOST_POINTER_FOR_REGISTERED_MEM = 91,
            hipDeviceAttributeCanUseHostPointerForRegisteredMem = 4;
        PEER_ACCESS: CU_DEVICE_P2P_ATTRIBUTE_ACCESS_SUPPORTED = 2, hipDevP2PAttrAccessSupported = 1;
        PEER_ATOMICS: CU_DEVICE_P2P_ATTRIBUTE_NATIVE_ATOMIC_SUPPORTED = 3,
            hipDevP2PAttrNativeAtomicSupported = 2;

        TEXTURE_PITCH_ALIGNMENT: CU_DEVICE_ATTRIBUTE_TEXTURE_PITCH_ALIGNMENT = 51,
            hipDeviceAttributeTexturePitchAlignment = 82;
        LINEAR_LINE_WIDTH: CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE1D_LINEAR_WIDTH = 69,
            hipDeviceAttributeMaxTexture1DLinear = 41;
        LINEAR_PLANE_WIDTH: CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_LINEAR_WIDTH = 70,
            hipDeviceAttributeMaxTexture2DWidth = 43;
        LINEAR_PLANE_HEIGHT: CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_LINEAR_HEIGHT = 71,
            hipDeviceAttributeMaxTexture2DHeight = 44;
        LINEAR_PLANE_PITCH: CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_LINEAR_PITCH = 72,
            hipDeviceAttributeMaxPitch = 58;

        // Every image is a surface too, and on CUDA their limits are the lower.
        LINE_WIDTH: CU_DEVICE_ATTRIBUTE_MAXIMUM_SURFACE1D_WIDTH = 55,
            hipDeviceAttributeMaxTexture1DWidth = 39;
        PLANE_WIDTH: CU_DEVICE_ATTRIBUTE_MAXIMUM_SURFACE2D_WIDTH = 56,
            hipDeviceAttributeMaxTexture2DWidth = 43;
        PLANE_HEIGHT: CU_DEVICE_ATTRIBUTE_MAXIMUM_SURFACE2D_HEIGHT = 57,
            hipDeviceAttributeMaxTexture2DHeight = 44;
        VOLUME_WIDTH: CU_DEVICE_ATTRIBUTE_MAXIMUM_SURFACE3D_WIDTH = 58,
            hipDeviceAttributeMaxTexture3DWidth = 49;
        VOLUME_HEIGHT: CU_DEVICE_ATTRIBUTE_MAXIMUM_SURFACE3D_HEIGHT = 59,
            hipDeviceAttributeMaxTexture3DHeight = 50;
        VOLUME_DEPTH: CU_DEVICE_ATTRIBUTE_MAXIMUM_SURFACE3D_DEPTH = 60,
            hipDeviceAttributeMaxTexture3DDepth = 51;
    }
}
