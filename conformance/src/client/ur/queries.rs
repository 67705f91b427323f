//! Info queries: UR's name for each of PI's, and how its answer differs.

use std::ptr;

use pi_abi::*;
use ur_abi::*;

use super::ABSENT;
use super::convert::{
    ADDRESSING, CHANNELS, DEVICE_TYPES, FILTERS, ORDERS, Pairs, UNKNOWN, pairs, to_pi, to_ur,
};

/// What makes PI's answer of UR's.
#[derive(Clone, Copy)]
pub enum Change {
    None,
    /// A byte becomes a word.
    Flag,
    /// Each word becomes a long.
    Widen,
    /// Each word is a member of the enum at its position.
    Enums(&'static [Pairs]),
    /// A word that stands for a long.
    Long(fn(u32) -> u64),
}

pub type Queries = &'static [(Pairs, Change)];

/// Answers PI's query `name` with `call`, which takes UR's.
pub fn ask(
    queries: Queries,
    name: u32,
    (room, answer, size): (usize, *mut c_void, *mut usize),
    call: impl Fn(u32, usize, *mut c_void, *mut usize) -> pi_result,
) -> pi_result {
    let found = queries
        .iter()
        .map(|&(pairs, change)| (to_ur(pairs, name), change))
        .find(|&(name, _)| name != UNKNOWN);
    let (name, change) = match found {
        // PI's queries end well below this, so the case means one that no ABI has.
        None if name > 1 << 24 => return call(UNKNOWN, room, answer, size),
        None => return ABSENT,
        Some((name, Change::None)) => return call(name, room, answer, size),
        Some(found) => found,
    };
    let (mut words, mut length) = ([0_u32; 16], 0);
    let code = call(name, size_of_val(&words), words.as_mut_ptr().cast(), &mut length);
    if code != PI_SUCCESS {
        return code;
    }
    assert!(
        if matches!(change, Change::Flag) { length == 1 } else { length % 4 == 0 },
        "query {name} has {length} bytes"
    );
    let words = words[..length.div_ceil(4)].iter().copied();
    let bytes: Vec<u8> = match change {
        Change::None | Change::Flag => words.flat_map(u32::to_ne_bytes).collect(),
        Change::Widen => words.map(u64::from).flat_map(u64::to_ne_bytes).collect(),
        Change::Long(change) => words.map(change).flat_map(u64::to_ne_bytes).collect(),
        Change::Enums(enums) => {
            words.zip(enums).flat_map(|(word, pairs)| (to_pi(pairs, word) as u32).to_ne_bytes()).collect()
        }
    };
    if !answer.is_null() && room < bytes.len() {
        return PI_ERROR_INVALID_VALUE;
    }
    // SAFETY: the client gives this much room, and a place for the size, or null for either.
    unsafe {
        answer.as_mut().inspect(|_| ptr::copy(bytes.as_ptr(), answer.cast(), bytes.len()));
        size.as_mut().map(|size| *size = bytes.len())
    };
    PI_SUCCESS
}

fn float_bits(bits: u32) -> u64 {
    let pairs: Pairs = pairs!(PI_FP_ UR_DEVICE_FP_CAPABILITY_FLAG_: DENORM INF_NAN ROUND_TO_NEAREST ROUND_TO_ZERO ROUND_TO_INF FMA);
    pairs.iter().filter(|pair| bits & pair.1 != 0).map(|pair| pair.0).sum()
}

pub const PLATFORM: Queries = &[
    (
        pairs!(PI_PLATFORM_INFO_ UR_PLATFORM_INFO_: NAME VERSION PROFILE EXTENSIONS; PI_PLATFORM_INFO_VENDOR = UR_PLATFORM_INFO_VENDOR_NAME),
        Change::None,
    ),
    (
        pairs!(PI_EXT_PLATFORM_INFO_ UR_PLATFORM_INFO_: BACKEND),
        Change::Enums(&[pairs!(PI_EXT_PLATFORM_BACKEND_ UR_BACKEND_: OPENCL CUDA HIP)]),
    ),
];

pub const DEVICE: Queries = &[
    (
        pairs!(PI_DEVICE_INFO_ UR_DEVICE_INFO_:
            NAME VENDOR VENDOR_ID VERSION DRIVER_VERSION PROFILE EXTENSIONS BUILT_IN_KERNELS PLATFORM PARENT_DEVICE
            REFERENCE_COUNT ADDRESS_BITS MAX_COMPUTE_UNITS MAX_CLOCK_FREQUENCY MAX_WORK_ITEM_DIMENSIONS
            MAX_WORK_ITEM_SIZES MAX_WORK_GROUP_SIZE MAX_NUM_SUB_GROUPS MAX_PARAMETER_SIZE MAX_MEM_ALLOC_SIZE
            MEM_BASE_ADDR_ALIGN GLOBAL_MEM_SIZE GLOBAL_MEM_CACHE_TYPE GLOBAL_MEM_CACHE_SIZE
            GLOBAL_MEM_CACHELINE_SIZE LOCAL_MEM_TYPE LOCAL_MEM_SIZE MAX_CONSTANT_ARGS MAX_CONSTANT_BUFFER_SIZE
            MAX_READ_IMAGE_ARGS MAX_WRITE_IMAGE_ARGS MAX_SAMPLERS IMAGE2D_MAX_WIDTH IMAGE2D_MAX_HEIGHT
            IMAGE3D_MAX_WIDTH IMAGE3D_MAX_HEIGHT IMAGE3D_MAX_DEPTH IMAGE_MAX_BUFFER_SIZE IMAGE_MAX_ARRAY_SIZE
            PROFILING_TIMER_RESOLUTION PRINTF_BUFFER_SIZE PARTITION_MAX_SUB_DEVICES;
            PI_DEVICE_INFO_BACKEND_VERSION = UR_DEVICE_INFO_BACKEND_RUNTIME_VERSION,
            PI_DEVICE_INFO_OPENCL_C_VERSION = UR_DEVICE_INFO_IL_VERSION,
            PI_EXT_ONEAPI_DEVICE_INFO_MAX_WORK_GROUPS_3D = UR_DEVICE_INFO_MAX_WORK_GROUPS_3D),
        Change::None,
    ),
    (
        pairs!(PI_DEVICE_INFO_PREFERRED_VECTOR_WIDTH_ UR_DEVICE_INFO_PREFERRED_VECTOR_WIDTH_: CHAR SHORT INT LONG HALF FLOAT DOUBLE),
        Change::None,
    ),
    (
        pairs!(PI_DEVICE_INFO_NATIVE_VECTOR_WIDTH_ UR_DEVICE_INFO_NATIVE_VECTOR_WIDTH_: CHAR SHORT INT LONG HALF FLOAT DOUBLE),
        Change::None,
    ),
    (
        pairs!(PI_DEVICE_INFO_ UR_DEVICE_INFO_:
            AVAILABLE COMPILER_AVAILABLE LINKER_AVAILABLE ENDIAN_LITTLE IMAGE_SUPPORT ERROR_CORRECTION_SUPPORT
            HOST_UNIFIED_MEMORY PREFERRED_INTEROP_USER_SYNC SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS),
        Change::Flag,
    ),
    (
        pairs!(PI_DEVICE_INFO_ UR_DEVICE_INFO_:
            SUB_GROUP_SIZES_INTEL QUEUE_PROPERTIES EXECUTION_CAPABILITIES PARTITION_AFFINITY_DOMAIN USM_HOST_SUPPORT
            USM_DEVICE_SUPPORT USM_SINGLE_SHARED_SUPPORT),
        Change::Widen,
    ),
    (
        pairs!(PI_EXT_DEVICE_INFO_ATOMIC_ UR_DEVICE_INFO_ATOMIC_:
            MEMORY_ORDER_CAPABILITIES MEMORY_SCOPE_CAPABILITIES FENCE_ORDER_CAPABILITIES FENCE_SCOPE_CAPABILITIES),
        Change::Widen,
    ),
    (
        pairs!(PI_DEVICE_INFO_ UR_DEVICE_INFO_: HALF_FP_CONFIG SINGLE_FP_CONFIG DOUBLE_FP_CONFIG),
        Change::Long(float_bits),
    ),
    (pairs!(PI_DEVICE_INFO_ UR_DEVICE_INFO_: TYPE), Change::Long(|kind| to_pi(DEVICE_TYPES, kind))),
];

pub const CONTEXT: Queries = &[
    (pairs!(PI_CONTEXT_INFO_ UR_CONTEXT_INFO_: DEVICES NUM_DEVICES REFERENCE_COUNT), Change::None),
    (
        pairs!(PI_EXT_ONEAPI_CONTEXT_INFO_ UR_CONTEXT_INFO_: USM_MEMCPY2D_SUPPORT USM_FILL2D_SUPPORT;
            PI_EXT_ONEAPI_CONTEXT_INFO_USM_MEMSET2D_SUPPORT = UR_CONTEXT_INFO_USM_MEMCPY2D_SUPPORT),
        Change::Flag,
    ),
];

pub const QUEUE: Queries = &[
    (pairs!(PI_QUEUE_INFO_ UR_QUEUE_INFO_: CONTEXT DEVICE REFERENCE_COUNT), Change::None),
    (pairs!(PI_EXT_ONEAPI_QUEUE_INFO_ UR_QUEUE_INFO_: EMPTY), Change::Flag),
    (
        &[(PI_QUEUE_INFO_PROPERTIES as u64, UR_QUEUE_INFO_FLAGS)],
        Change::Long(|flags| (flags % UR_QUEUE_FLAG_USE_DEFAULT_STREAM).into()),
    ),
];

pub const EVENT: Queries = &[
    (
        pairs!(PI_EVENT_INFO_ UR_EVENT_INFO_: COMMAND_QUEUE CONTEXT COMMAND_EXECUTION_STATUS REFERENCE_COUNT),
        Change::None,
    ),
    (
        pairs!(PI_EVENT_INFO_ UR_EVENT_INFO_: COMMAND_TYPE),
        Change::Enums(&[
            pairs!(PI_COMMAND_TYPE_ UR_COMMAND_: MEM_BUFFER_READ MEM_BUFFER_WRITE MEM_BUFFER_COPY MEM_BUFFER_FILL;
            PI_COMMAND_TYPE_NDRANGE_KERNEL = UR_COMMAND_KERNEL_LAUNCH,
            PI_COMMAND_TYPE_MARKER = UR_COMMAND_EVENTS_WAIT,
            PI_COMMAND_TYPE_BARRIER = UR_COMMAND_EVENTS_WAIT_WITH_BARRIER),
        ]),
    ),
];

pub const PROFILING: Queries =
    &[(pairs!(PI_PROFILING_INFO_COMMAND_ UR_PROFILING_INFO_COMMAND_: QUEUED SUBMIT START END), Change::None)];

pub const MEMORY: Queries = &[(pairs!(PI_MEM_ UR_MEM_INFO_: CONTEXT SIZE), Change::None)];

pub const ALLOCATION: Queries = &[
    (pairs!(PI_MEM_ALLOC_ UR_USM_ALLOC_INFO_: BASE_PTR SIZE DEVICE), Change::None),
    (
        pairs!(PI_MEM_ALLOC_ UR_USM_ALLOC_INFO_: TYPE),
        Change::Enums(&[pairs!(PI_MEM_TYPE_ UR_USM_TYPE_: UNKNOWN HOST DEVICE SHARED)]),
    ),
];

pub const IMAGE: Queries = &[
    (
        pairs!(PI_IMAGE_INFO_ UR_IMAGE_INFO_: ELEMENT_SIZE ROW_PITCH SLICE_PITCH WIDTH HEIGHT DEPTH),
        Change::None,
    ),
    (pairs!(PI_IMAGE_INFO_ UR_IMAGE_INFO_: FORMAT), Change::Enums(&[ORDERS, CHANNELS])),
];

pub const SAMPLER: Queries = &[
    (pairs!(PI_SAMPLER_INFO_ UR_SAMPLER_INFO_: CONTEXT REFERENCE_COUNT), Change::None),
    (pairs!(PI_SAMPLER_INFO_ UR_SAMPLER_INFO_: NORMALIZED_COORDS), Change::Flag),
    (pairs!(PI_SAMPLER_INFO_ UR_SAMPLER_INFO_: ADDRESSING_MODE), Change::Enums(&[ADDRESSING])),
    (pairs!(PI_SAMPLER_INFO_ UR_SAMPLER_INFO_: FILTER_MODE), Change::Enums(&[FILTERS])),
];

pub const PROGRAM: Queries = &[(
    pairs!(PI_PROGRAM_INFO_ UR_PROGRAM_INFO_: REFERENCE_COUNT CONTEXT NUM_DEVICES DEVICES BINARY_SIZES BINARIES NUM_KERNELS KERNEL_NAMES),
    Change::None,
)];

pub const BUILD: Queries = &[
    (pairs!(PI_PROGRAM_BUILD_INFO_ UR_PROGRAM_BUILD_INFO_: OPTIONS LOG), Change::None),
    (
        pairs!(PI_PROGRAM_BUILD_INFO_ UR_PROGRAM_BUILD_INFO_: STATUS),
        Change::Enums(&[pairs!(PI_PROGRAM_BUILD_STATUS_ UR_PROGRAM_BUILD_STATUS_: NONE ERROR SUCCESS)]),
    ),
    (
        pairs!(PI_PROGRAM_BUILD_INFO_ UR_PROGRAM_BUILD_INFO_: BINARY_TYPE),
        Change::Enums(&[
            pairs!(PI_PROGRAM_BINARY_TYPE_ UR_PROGRAM_BINARY_TYPE_: NONE COMPILED_OBJECT EXECUTABLE),
        ]),
    ),
];

pub const KERNEL: Queries = &[(
    pairs!(PI_KERNEL_INFO_ UR_KERNEL_INFO_: FUNCTION_NAME NUM_ARGS REFERENCE_COUNT CONTEXT PROGRAM),
    Change::None,
)];

pub const GROUP: Queries = &[(
    pairs!(PI_KERNEL_GROUP_INFO_ UR_KERNEL_GROUP_INFO_:
        WORK_GROUP_SIZE COMPILE_WORK_GROUP_SIZE PREFERRED_WORK_GROUP_SIZE_MULTIPLE LOCAL_MEM_SIZE PRIVATE_MEM_SIZE),
    Change::None,
)];

pub const SUB_GROUP: Queries =
    &[(pairs!(PI_KERNEL_ UR_KERNEL_SUB_GROUP_INFO_: MAX_SUB_GROUP_SIZE MAX_NUM_SUB_GROUPS), Change::None)];
