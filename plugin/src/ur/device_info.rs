//! Queries about a device.

use ur_abi::v2026_2::*;
use ur_abi::*;

use super::device::device_type;
use crate::backend::MemoryKind;
use crate::boundary::Answer::{self, *};
use crate::boundary::Info;
use crate::boundary::capabilities::{self, image_limits, usm_access, vector_width};
use crate::error::Result;
use crate::handle::Ref;
use crate::runtime::Device;

const IEEE_754: ur_device_fp_capability_flags_t = UR_DEVICE_FP_CAPABILITY_FLAG_DENORM
    | UR_DEVICE_FP_CAPABILITY_FLAG_INF_NAN
    | UR_DEVICE_FP_CAPABILITY_FLAG_ROUND_TO_NEAREST
    | UR_DEVICE_FP_CAPABILITY_FLAG_ROUND_TO_ZERO
    | UR_DEVICE_FP_CAPABILITY_FLAG_ROUND_TO_INF
    | UR_DEVICE_FP_CAPABILITY_FLAG_FMA;

pub fn urDeviceGetInfo(device: Ref<Device>, query: ur_device_info_t, info: Info) -> Result {
    match query {
        UR_DEVICE_INFO_PLATFORM => return info.handle(&*device.platform()),
        UR_DEVICE_INFO_GLOBAL_MEM_FREE => return info.value(device.free_memory()?),
        _ => {}
    }
    match [identity, compute, memory, images, bindless, features]
        .iter()
        .find_map(|answer| answer(&device, query))
    {
        Some(answer) => info.answer(answer, Info::value),
        None => info.unanswered(query),
    }
}

fn identity(device: &Device, query: ur_device_info_t) -> Option<Answer> {
    let description = device.description();
    Some(match query {
        UR_DEVICE_INFO_TYPE => Word(device_type(device)),
        UR_DEVICE_INFO_NAME => Text(description.name.clone()),
        UR_DEVICE_INFO_VENDOR => Text(description.vendor.clone()),
        UR_DEVICE_INFO_VENDOR_ID => Word(description.vendor_id),
        UR_DEVICE_INFO_UUID => Bytes(description.uuid?.into()),
        UR_DEVICE_INFO_PCI_ADDRESS => Text(description.pci_address.clone()?),
        UR_DEVICE_INFO_DRIVER_VERSION => Text(description.driver_version.clone()),
        UR_DEVICE_INFO_VERSION | UR_DEVICE_INFO_BACKEND_RUNTIME_VERSION => Text(device.version()),
        UR_DEVICE_INFO_PROFILE => Text(capabilities::PROFILE.into()),
        UR_DEVICE_INFO_EXTENSIONS => Text(device.extensions().join(" ")),
        UR_DEVICE_INFO_IL_VERSION => Text(capabilities::spirv_versions(device).into()),
        UR_DEVICE_INFO_REFERENCE_COUNT => Word(1),
        UR_DEVICE_INFO_AVAILABLE | UR_DEVICE_INFO_COMPILER_AVAILABLE => Flag(true),
        UR_DEVICE_INFO_LINKER_AVAILABLE => Flag(capabilities::can_link(device)),
        UR_DEVICE_INFO_BUILD_ON_SUBDEVICE | UR_DEVICE_INFO_PREFERRED_INTEROP_USER_SYNC => Flag(true),
        _ => return None,
    })
}

fn compute(device: &Device, query: ur_device_info_t) -> Option<Answer> {
    let description = device.description();
    let compute = &description.compute;
    Some(match query {
        UR_DEVICE_INFO_MAX_COMPUTE_UNITS | UR_DEVICE_INFO_NUM_COMPUTE_UNITS => Word(compute.units),
        UR_DEVICE_INFO_MAX_CLOCK_FREQUENCY => Word(compute.clock_mhz),
        UR_DEVICE_INFO_MAX_WORK_ITEM_DIMENSIONS => Word(3),
        UR_DEVICE_INFO_MAX_WORK_ITEM_SIZES => Sizes(compute.max_group_extent.into()),
        UR_DEVICE_INFO_MAX_WORK_GROUP_SIZE => Size(compute.max_group_size),
        UR_DEVICE_INFO_MAX_WORK_GROUPS_3D => Sizes(compute.max_grid.into()),
        UR_DEVICE_INFO_MAX_WORK_GROUPS => Size(compute.max_grid[0]),
        UR_DEVICE_INFO_MAX_NUM_SUB_GROUPS => Word(capabilities::max_sub_groups(description)),
        UR_DEVICE_INFO_SUB_GROUP_SIZES_INTEL => Word(compute.sub_group_size),
        UR_DEVICE_INFO_SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS => Flag(compute.has_independent_sub_groups),
        UR_DEVICE_INFO_MAX_PARAMETER_SIZE => Size(compute.max_argument_size),
        UR_DEVICE_INFO_MAX_REGISTERS_PER_WORK_GROUP => Word(compute.registers_per_group?),
        UR_DEVICE_INFO_PROFILING_TIMER_RESOLUTION => Size(compute.timer_resolution_ns),
        UR_DEVICE_INFO_PRINTF_BUFFER_SIZE => Size(capabilities::PRINTF_BUFFER_SIZE),
        UR_DEVICE_INFO_EXECUTION_CAPABILITIES => Word(UR_DEVICE_EXEC_CAPABILITY_FLAG_KERNEL),
        UR_DEVICE_INFO_QUEUE_PROPERTIES | UR_DEVICE_INFO_QUEUE_ON_HOST_PROPERTIES => {
            Word(UR_QUEUE_FLAG_OUT_OF_ORDER_EXEC_MODE_ENABLE | UR_QUEUE_FLAG_PROFILING_ENABLE)
        }
        UR_DEVICE_INFO_MAX_COMPUTE_QUEUE_INDICES => Word(1),
        UR_DEVICE_INFO_SINGLE_FP_CONFIG => {
            Word(IEEE_754 | UR_DEVICE_FP_CAPABILITY_FLAG_CORRECTLY_ROUNDED_DIVIDE_SQRT)
        }
        UR_DEVICE_INFO_DOUBLE_FP_CONFIG => Word(IEEE_754),
        UR_DEVICE_INFO_HALF_FP_CONFIG => Word(if compute.has_half { IEEE_754 } else { 0 }),
        UR_DEVICE_INFO_ASYNC_BARRIER => Flag(capabilities::has_async_barrier(device)),
        UR_DEVICE_INFO_ATOMIC_64 => Flag(true),
        UR_DEVICE_INFO_ATOMIC_MEMORY_ORDER_CAPABILITIES => Word(capabilities::atomic_orders(description)),
        UR_DEVICE_INFO_ATOMIC_MEMORY_SCOPE_CAPABILITIES => Word(capabilities::atomic_scopes(description)),
        UR_DEVICE_INFO_ATOMIC_FENCE_ORDER_CAPABILITIES => Word(capabilities::ALL_ORDERS),
        UR_DEVICE_INFO_ATOMIC_FENCE_SCOPE_CAPABILITIES => Word(capabilities::ALL_SCOPES),
        UR_DEVICE_INFO_PREFERRED_VECTOR_WIDTH_CHAR | UR_DEVICE_INFO_NATIVE_VECTOR_WIDTH_CHAR => {
            Word(vector_width(description, 1))
        }
        UR_DEVICE_INFO_PREFERRED_VECTOR_WIDTH_SHORT | UR_DEVICE_INFO_NATIVE_VECTOR_WIDTH_SHORT => {
            Word(vector_width(description, 2))
        }
        UR_DEVICE_INFO_PREFERRED_VECTOR_WIDTH_HALF | UR_DEVICE_INFO_NATIVE_VECTOR_WIDTH_HALF => {
            Word(capabilities::half_vector_width(description))
        }
        UR_DEVICE_INFO_PREFERRED_VECTOR_WIDTH_INT
        | UR_DEVICE_INFO_NATIVE_VECTOR_WIDTH_INT
        | UR_DEVICE_INFO_PREFERRED_VECTOR_WIDTH_FLOAT
        | UR_DEVICE_INFO_NATIVE_VECTOR_WIDTH_FLOAT => Word(vector_width(description, 4)),
        UR_DEVICE_INFO_PREFERRED_VECTOR_WIDTH_LONG
        | UR_DEVICE_INFO_NATIVE_VECTOR_WIDTH_LONG
        | UR_DEVICE_INFO_PREFERRED_VECTOR_WIDTH_LONG_LONG
        | UR_DEVICE_INFO_NATIVE_VECTOR_WIDTH_LONG_LONG
        | UR_DEVICE_INFO_PREFERRED_VECTOR_WIDTH_DOUBLE
        | UR_DEVICE_INFO_NATIVE_VECTOR_WIDTH_DOUBLE => Word(vector_width(description, 8)),
        _ => return None,
    })
}

fn memory(device: &Device, query: ur_device_info_t) -> Option<Answer> {
    let description = device.description();
    let memory = &description.memory;
    let usm = |kind| Word(usm_access(description, kind));
    Some(match query {
        UR_DEVICE_INFO_ADDRESS_BITS => Word(usize::BITS),
        UR_DEVICE_INFO_ENDIAN_LITTLE => Flag(cfg!(target_endian = "little")),
        UR_DEVICE_INFO_GLOBAL_MEM_SIZE => Long(memory.size),
        UR_DEVICE_INFO_MAX_MEM_ALLOC_SIZE => Size(device.max_allocation_size()),
        UR_DEVICE_INFO_MEM_BASE_ADDR_ALIGN => Word(capabilities::BASE_ADDRESS_ALIGNMENT),
        UR_DEVICE_INFO_GLOBAL_MEM_CACHE_TYPE => Word(UR_DEVICE_MEM_CACHE_TYPE_READ_WRITE_CACHE),
        UR_DEVICE_INFO_GLOBAL_MEM_CACHELINE_SIZE => Word(memory.cache_line),
        UR_DEVICE_INFO_GLOBAL_MEM_CACHE_SIZE => Long(memory.cache_size),
        UR_DEVICE_INFO_MAX_CONSTANT_BUFFER_SIZE => Long(memory.constant_size),
        UR_DEVICE_INFO_MAX_CONSTANT_ARGS => Word(capabilities::max_handle_arguments(description)),
        UR_DEVICE_INFO_LOCAL_MEM_TYPE if description.is_cpu() => Word(UR_DEVICE_LOCAL_MEM_TYPE_GLOBAL),
        UR_DEVICE_INFO_LOCAL_MEM_TYPE => Word(UR_DEVICE_LOCAL_MEM_TYPE_LOCAL),
        UR_DEVICE_INFO_LOCAL_MEM_SIZE => Size(memory.local_size),
        UR_DEVICE_INFO_ERROR_CORRECTION_SUPPORT => Flag(memory.has_error_correction),
        UR_DEVICE_INFO_IS_INTEGRATED_GPU => Flag(memory.is_integrated && !description.is_cpu()),
        UR_DEVICE_INFO_HOST_UNIFIED_MEMORY => Flag(memory.is_integrated),
        UR_DEVICE_INFO_MEMORY_CLOCK_RATE => Word(memory.clock_mhz?),
        UR_DEVICE_INFO_MEMORY_BUS_WIDTH => Word(memory.bus_width?),
        UR_DEVICE_INFO_MAX_MEMORY_BANDWIDTH => Long(capabilities::memory_bandwidth(description)?),
        UR_DEVICE_INFO_USM_HOST_SUPPORT => usm(Some(MemoryKind::Host)),
        UR_DEVICE_INFO_USM_DEVICE_SUPPORT => usm(Some(MemoryKind::Device)),
        UR_DEVICE_INFO_USM_SINGLE_SHARED_SUPPORT | UR_DEVICE_INFO_USM_CROSS_SHARED_SUPPORT => {
            usm(Some(MemoryKind::Shared))
        }
        UR_DEVICE_INFO_USM_SYSTEM_SHARED_SUPPORT => usm(None),
        _ => return None,
    })
}

fn images(device: &Device, query: ur_device_info_t) -> Option<Answer> {
    let description = device.description();
    let limits = image_limits(description);
    Some(match query {
        UR_DEVICE_INFO_IMAGE_SUPPORT => Flag(description.images.is_some()),
        UR_DEVICE_INFO_IMAGE_SRGB => Flag(capabilities::has_srgb_images(device)),
        UR_DEVICE_INFO_MAX_READ_IMAGE_ARGS
        | UR_DEVICE_INFO_MAX_READ_WRITE_IMAGE_ARGS
        | UR_DEVICE_INFO_MAX_WRITE_IMAGE_ARGS
        | UR_DEVICE_INFO_MAX_SAMPLERS => Word(capabilities::max_image_arguments(description)),
        UR_DEVICE_INFO_IMAGE_MAX_BUFFER_SIZE => Size(limits.line),
        UR_DEVICE_INFO_IMAGE2D_MAX_WIDTH => Size(limits.plane[0]),
        UR_DEVICE_INFO_IMAGE2D_MAX_HEIGHT => Size(limits.plane[1]),
        UR_DEVICE_INFO_IMAGE3D_MAX_WIDTH => Size(limits.volume[0]),
        UR_DEVICE_INFO_IMAGE3D_MAX_HEIGHT => Size(limits.volume[1]),
        UR_DEVICE_INFO_IMAGE3D_MAX_DEPTH => Size(limits.volume[2]),
        UR_DEVICE_INFO_IMAGE_MAX_ARRAY_SIZE => Size(limits.layers),
        _ => return None,
    })
}

/// A device with no bindless images has limits of 0.
fn bindless(device: &Device, query: ur_device_info_t) -> Option<Answer> {
    let features = device.features();
    let (has_images, limits) = (features.bindless.is_some(), features.bindless.unwrap_or_default());
    Some(match query {
        UR_DEVICE_INFO_BINDLESS_IMAGES_SUPPORT_EXP..=UR_DEVICE_INFO_BINDLESS_IMAGES_2D_USM_SUPPORT_EXP
        | UR_DEVICE_INFO_BINDLESS_SAMPLED_IMAGE_FETCH_1D_USM_SUPPORT_EXP
        | UR_DEVICE_INFO_BINDLESS_SAMPLED_IMAGE_FETCH_2D_USM_SUPPORT_EXP
        | UR_DEVICE_INFO_BINDLESS_SAMPLED_IMAGE_FETCH_2D_SUPPORT_EXP
        | UR_DEVICE_INFO_BINDLESS_SAMPLED_IMAGE_FETCH_3D_SUPPORT_EXP
        | UR_DEVICE_INFO_IMAGE_ARRAY_SUPPORT_EXP
        | UR_DEVICE_INFO_BINDLESS_UNIQUE_ADDRESSING_PER_DIM_SUPPORT_EXP
        | UR_DEVICE_INFO_BINDLESS_SAMPLE_2D_USM_SUPPORT_EXP => Flag(has_images),
        UR_DEVICE_INFO_MIPMAP_SUPPORT_EXP
        | UR_DEVICE_INFO_MIPMAP_ANISOTROPY_SUPPORT_EXP
        | UR_DEVICE_INFO_MIPMAP_LEVEL_REFERENCE_SUPPORT_EXP
        | UR_DEVICE_INFO_CUBEMAP_SUPPORT_EXP
        | UR_DEVICE_INFO_CUBEMAP_SEAMLESS_FILTERING_SUPPORT_EXP
        | UR_DEVICE_INFO_BINDLESS_IMAGES_GATHER_SUPPORT_EXP => Flag(limits.has_all_arrays),
        UR_DEVICE_INFO_IMAGE_PITCH_ALIGN_EXP => Word(limits.pitch_alignment as u32),
        UR_DEVICE_INFO_MAX_IMAGE_LINEAR_WIDTH_EXP => Size(limits.plane[0]),
        UR_DEVICE_INFO_MAX_IMAGE_LINEAR_HEIGHT_EXP => Size(limits.plane[1]),
        UR_DEVICE_INFO_MAX_IMAGE_LINEAR_PITCH_EXP => Size(limits.max_pitch),
        UR_DEVICE_INFO_MIPMAP_MAX_ANISOTROPY_EXP if limits.has_all_arrays => {
            Word(capabilities::MAX_ANISOTROPY.to_bits())
        }
        UR_DEVICE_INFO_MIPMAP_MAX_ANISOTROPY_EXP => Word(0),
        UR_DEVICE_INFO_EXTERNAL_MEMORY_IMPORT_SUPPORT_EXP => Flag(features.imports_memory),
        UR_DEVICE_INFO_EXTERNAL_SEMAPHORE_IMPORT_SUPPORT_EXP => Flag(features.imports_graphics_objects),
        _ => return None,
    })
}

fn features(device: &Device, query: ur_device_info_t) -> Option<Answer> {
    let features = device.features();
    Some(match query {
        UR_DEVICE_INFO_GLOBAL_VARIABLE_SUPPORT
        | UR_DEVICE_INFO_USM_POOL_SUPPORT
        | UR_DEVICE_INFO_USE_NATIVE_ASSERT
        | UR_DEVICE_INFO_ASYNC_USM_ALLOCATIONS_SUPPORT_EXP
        | UR_DEVICE_INFO_USM_P2P_SUPPORT_EXP
        | UR_DEVICE_INFO_USM_CONTEXT_MEMCPY_SUPPORT_EXP
        | UR_DEVICE_INFO_DEVICE_WAIT_SUPPORT_EXP
        | UR_DEVICE_INFO_ENQUEUE_HOST_TASK_SUPPORT_EXP
        | UR_DEVICE_INFO_TIMESTAMP_RECORDING_SUPPORT_EXP
        | UR_DEVICE_INFO_MULTI_DEVICE_COMPILE_SUPPORT_EXP => Flag(true),
        UR_DEVICE_INFO_COMMAND_BUFFER_SUPPORT_EXP | UR_DEVICE_INFO_COMMAND_BUFFER_EVENT_SUPPORT_EXP => {
            Flag(true)
        }
        UR_DEVICE_INFO_COMMAND_BUFFER_UPDATE_CAPABILITIES_EXP => Word(super::graph::UPDATES),
        UR_DEVICE_INFO_ENQUEUE_NATIVE_COMMAND_SUPPORT_EXP
        | UR_DEVICE_INFO_COMMAND_BUFFER_SUBGRAPH_SUPPORT_EXP => Flag(device.native().is_ok()),
        UR_DEVICE_INFO_PROGRAM_SET_SPECIALIZATION_CONSTANTS | UR_DEVICE_INFO_BFLOAT16_CONVERSIONS_NATIVE => {
            Flag(device.takes_spirv())
        }
        UR_DEVICE_INFO_VIRTUAL_MEMORY_SUPPORT => Flag(features.has_virtual_memory),
        UR_DEVICE_INFO_IPC_MEMORY_SUPPORT_EXP => Flag(features.exports_memory),
        UR_DEVICE_INFO_USM_HOST_ALLOC_REGISTER_SUPPORT_EXP => Flag(features.reaches_registered),
        UR_DEVICE_INFO_KERNEL_LAUNCH_CAPABILITIES => Word(
            UR_KERNEL_LAUNCH_PROPERTIES_FLAG_WORK_GROUP_MEMORY
                | (u32::from(features.has_cooperative_launch) * UR_KERNEL_LAUNCH_PROPERTIES_FLAG_COOPERATIVE)
                | (u32::from(features.has_clusters) * UR_KERNEL_LAUNCH_PROPERTIES_FLAG_CLUSTER_DIMENSION),
        ),
        UR_DEVICE_INFO_BUILT_IN_KERNELS => Text(String::new()),
        UR_DEVICE_INFO_PARENT_DEVICE => Size(0),
        UR_DEVICE_INFO_SUPPORTED_PARTITIONS | UR_DEVICE_INFO_PARTITION_TYPE => Bytes(Vec::new()),
        UR_DEVICE_INFO_PARTITION_MAX_SUB_DEVICES
        | UR_DEVICE_INFO_PARTITION_AFFINITY_DOMAIN
        | UR_DEVICE_INFO_QUEUE_ON_DEVICE_PROPERTIES
        | UR_DEVICE_INFO_2D_BLOCK_ARRAY_CAPABILITIES_EXP => Word(0),
        UR_DEVICE_INFO_KERNEL_SET_SPECIALIZATION_CONSTANTS
        | UR_DEVICE_INFO_MEM_CHANNEL_SUPPORT
        | UR_DEVICE_INFO_HOST_PIPE_READ_WRITE_SUPPORT
        | UR_DEVICE_INFO_ESIMD_SUPPORT
        | UR_DEVICE_INFO_COMMAND_BUFFER_SUPPORT_EXP..=UR_DEVICE_INFO_ENQUEUE_HOST_TASK_SUPPORT_EXP => {
            Flag(false)
        }
        _ => return None,
    })
}
