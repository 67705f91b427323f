//! Queries about a device.

use pi_abi::*;

use super::device::device_type;
use super::flag;
use crate::backend::MemoryKind;
use crate::boundary::Answer::{self, *};
use crate::boundary::Info;
use crate::boundary::capabilities::{self, image_limits, usm_access, vector_width};
use crate::error::Result;
use crate::handle::Ref;
use crate::runtime::Device;

const IEEE_754: pi_device_fp_config = PI_FP_DENORM
    | PI_FP_INF_NAN
    | PI_FP_ROUND_TO_NEAREST
    | PI_FP_ROUND_TO_ZERO
    | PI_FP_ROUND_TO_INF
    | PI_FP_FMA;

pub fn piDeviceGetInfo(device: Ref<Device>, query: pi_device_info, info: Info) -> Result {
    match query {
        PI_DEVICE_INFO_PLATFORM => return info.handle(&*device.platform()),
        PI_EXT_INTEL_DEVICE_INFO_FREE_MEMORY => return info.value(device.free_memory()?),
        _ => {}
    }
    match [identity, compute, memory, images, bindless, absent_features]
        .iter()
        .find_map(|answer| answer(&device, query))
    {
        Some(answer) => info.answer(answer, flag),
        None => info.unanswered(query),
    }
}

fn identity(device: &Device, query: pi_device_info) -> Option<Answer> {
    let description = device.description();
    Some(match query {
        PI_DEVICE_INFO_TYPE => Long(device_type(device)),
        PI_DEVICE_INFO_NAME => Text(description.name.clone()),
        PI_DEVICE_INFO_VENDOR => Text(description.vendor.clone()),
        PI_DEVICE_INFO_VENDOR_ID => Word(description.vendor_id),
        PI_DEVICE_INFO_UUID => Bytes(description.uuid?.into()),
        PI_DEVICE_INFO_PCI_ADDRESS => Text(description.pci_address.clone()?),
        PI_DEVICE_INFO_DRIVER_VERSION => Text(description.driver_version.clone()),
        PI_DEVICE_INFO_VERSION | PI_DEVICE_INFO_BACKEND_VERSION => Text(device.version()),
        PI_DEVICE_INFO_PROFILE => Text(capabilities::PROFILE.into()),
        PI_DEVICE_INFO_EXTENSIONS => Text(device.extensions().join(" ")),
        PI_DEVICE_INFO_IL_VERSION => Text(capabilities::spirv_versions(device).into()),
        PI_DEVICE_INFO_REFERENCE_COUNT => Word(1),
        PI_DEVICE_INFO_AVAILABLE | PI_DEVICE_INFO_COMPILER_AVAILABLE => Flag(true),
        PI_DEVICE_INFO_LINKER_AVAILABLE => Flag(capabilities::can_link(device)),
        PI_DEVICE_INFO_BUILD_ON_SUBDEVICE | PI_DEVICE_INFO_PREFERRED_INTEROP_USER_SYNC => Flag(true),
        _ => return None,
    })
}

fn compute(device: &Device, query: pi_device_info) -> Option<Answer> {
    let description = device.description();
    let compute = &description.compute;
    Some(match query {
        PI_DEVICE_INFO_MAX_COMPUTE_UNITS => Word(compute.units),
        PI_DEVICE_INFO_MAX_CLOCK_FREQUENCY => Word(compute.clock_mhz),
        PI_DEVICE_INFO_MAX_WORK_ITEM_DIMENSIONS => Word(3),
        PI_DEVICE_INFO_MAX_WORK_ITEM_SIZES => Sizes(compute.max_group_extent.into()),
        PI_DEVICE_INFO_MAX_WORK_GROUP_SIZE => Size(compute.max_group_size),
        PI_EXT_ONEAPI_DEVICE_INFO_MAX_WORK_GROUPS_3D => Sizes(compute.max_grid.into()),
        PI_DEVICE_INFO_MAX_NUM_SUB_GROUPS => Word(capabilities::max_sub_groups(description)),
        PI_DEVICE_INFO_SUB_GROUP_SIZES_INTEL => Size(compute.sub_group_size as usize),
        PI_DEVICE_INFO_SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS => Flag(compute.has_independent_sub_groups),
        PI_DEVICE_INFO_MAX_PARAMETER_SIZE => Size(compute.max_argument_size),
        PI_EXT_CODEPLAY_DEVICE_INFO_MAX_REGISTERS_PER_WORK_GROUP => Word(compute.registers_per_group?),
        PI_DEVICE_INFO_PROFILING_TIMER_RESOLUTION => Size(compute.timer_resolution_ns),
        PI_DEVICE_INFO_PRINTF_BUFFER_SIZE => Size(capabilities::PRINTF_BUFFER_SIZE),
        PI_DEVICE_INFO_EXECUTION_CAPABILITIES => Long(PI_EXEC_KERNEL),
        PI_DEVICE_INFO_QUEUE_PROPERTIES => {
            Long(PI_QUEUE_FLAG_OUT_OF_ORDER_EXEC_MODE_ENABLE | PI_QUEUE_FLAG_PROFILING_ENABLE)
        }
        PI_EXT_INTEL_DEVICE_INFO_MAX_COMPUTE_QUEUE_INDICES => Word(1),
        PI_DEVICE_INFO_SINGLE_FP_CONFIG => Long(IEEE_754 | PI_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT),
        PI_DEVICE_INFO_DOUBLE_FP_CONFIG => Long(IEEE_754),
        PI_DEVICE_INFO_HALF_FP_CONFIG => Long(if compute.has_half { IEEE_754 } else { 0 }),
        PI_EXT_ONEAPI_DEVICE_INFO_BFLOAT16_MATH_FUNCTIONS => {
            Flag(compute.has_bfloat16_math && !device.takes_spirv())
        }
        PI_EXT_ONEAPI_DEVICE_INFO_CUDA_ASYNC_BARRIER => Word(capabilities::has_async_barrier(device).into()),
        PI_DEVICE_INFO_ATOMIC_64 => Flag(true),
        PI_EXT_DEVICE_INFO_ATOMIC_MEMORY_ORDER_CAPABILITIES => {
            Long(capabilities::atomic_orders(description).into())
        }
        PI_EXT_DEVICE_INFO_ATOMIC_MEMORY_SCOPE_CAPABILITIES => {
            Long(capabilities::atomic_scopes(description).into())
        }
        PI_EXT_DEVICE_INFO_ATOMIC_FENCE_ORDER_CAPABILITIES => Long(capabilities::ALL_ORDERS.into()),
        PI_EXT_DEVICE_INFO_ATOMIC_FENCE_SCOPE_CAPABILITIES => Long(capabilities::ALL_SCOPES.into()),
        PI_DEVICE_INFO_PREFERRED_VECTOR_WIDTH_CHAR | PI_DEVICE_INFO_NATIVE_VECTOR_WIDTH_CHAR => {
            Word(vector_width(description, 1))
        }
        PI_DEVICE_INFO_PREFERRED_VECTOR_WIDTH_SHORT | PI_DEVICE_INFO_NATIVE_VECTOR_WIDTH_SHORT => {
            Word(vector_width(description, 2))
        }
        PI_DEVICE_INFO_PREFERRED_VECTOR_WIDTH_HALF | PI_DEVICE_INFO_NATIVE_VECTOR_WIDTH_HALF => {
            Word(capabilities::half_vector_width(description))
        }
        PI_DEVICE_INFO_PREFERRED_VECTOR_WIDTH_INT
        | PI_DEVICE_INFO_NATIVE_VECTOR_WIDTH_INT
        | PI_DEVICE_INFO_PREFERRED_VECTOR_WIDTH_FLOAT
        | PI_DEVICE_INFO_NATIVE_VECTOR_WIDTH_FLOAT => Word(vector_width(description, 4)),
        PI_DEVICE_INFO_PREFERRED_VECTOR_WIDTH_LONG
        | PI_DEVICE_INFO_NATIVE_VECTOR_WIDTH_LONG
        | PI_DEVICE_INFO_PREFERRED_VECTOR_WIDTH_DOUBLE
        | PI_DEVICE_INFO_NATIVE_VECTOR_WIDTH_DOUBLE => Word(vector_width(description, 8)),
        _ => return None,
    })
}

fn memory(device: &Device, query: pi_device_info) -> Option<Answer> {
    let description = device.description();
    let memory = &description.memory;
    let usm = |kind| Long(usm_access(description, kind).into());
    Some(match query {
        PI_DEVICE_INFO_ADDRESS_BITS => Word(usize::BITS),
        PI_DEVICE_INFO_ENDIAN_LITTLE => Flag(cfg!(target_endian = "little")),
        PI_DEVICE_INFO_GLOBAL_MEM_SIZE => Long(memory.size),
        PI_DEVICE_INFO_MAX_MEM_ALLOC_SIZE => Size(device.max_allocation_size()),
        PI_DEVICE_INFO_MEM_BASE_ADDR_ALIGN => Word(capabilities::BASE_ADDRESS_ALIGNMENT),
        PI_DEVICE_INFO_GLOBAL_MEM_CACHE_TYPE => Word(PI_DEVICE_MEM_CACHE_TYPE_READ_WRITE_CACHE),
        PI_DEVICE_INFO_GLOBAL_MEM_CACHELINE_SIZE => Word(memory.cache_line),
        PI_DEVICE_INFO_GLOBAL_MEM_CACHE_SIZE => Long(memory.cache_size),
        PI_DEVICE_INFO_MAX_CONSTANT_BUFFER_SIZE => Long(memory.constant_size),
        PI_DEVICE_INFO_MAX_CONSTANT_ARGS => Word(capabilities::max_handle_arguments(description)),
        PI_DEVICE_INFO_LOCAL_MEM_TYPE if description.is_cpu() => Word(PI_DEVICE_LOCAL_MEM_TYPE_GLOBAL),
        PI_DEVICE_INFO_LOCAL_MEM_TYPE => Word(PI_DEVICE_LOCAL_MEM_TYPE_LOCAL),
        PI_DEVICE_INFO_LOCAL_MEM_SIZE => Size(memory.local_size),
        PI_DEVICE_INFO_ERROR_CORRECTION_SUPPORT => Flag(memory.has_error_correction),
        PI_DEVICE_INFO_HOST_UNIFIED_MEMORY => Flag(memory.is_integrated),
        PI_EXT_INTEL_DEVICE_INFO_MEMORY_CLOCK_RATE => Word(memory.clock_mhz?),
        PI_EXT_INTEL_DEVICE_INFO_MEMORY_BUS_WIDTH => Word(memory.bus_width?),
        PI_DEVICE_INFO_MAX_MEM_BANDWIDTH => Long(capabilities::memory_bandwidth(description)?),
        PI_DEVICE_INFO_USM_HOST_SUPPORT => usm(Some(MemoryKind::Host)),
        PI_DEVICE_INFO_USM_DEVICE_SUPPORT => usm(Some(MemoryKind::Device)),
        PI_DEVICE_INFO_USM_SINGLE_SHARED_SUPPORT | PI_DEVICE_INFO_USM_CROSS_SHARED_SUPPORT => {
            usm(Some(MemoryKind::Shared))
        }
        PI_DEVICE_INFO_USM_SYSTEM_SHARED_SUPPORT => usm(None),
        _ => return None,
    })
}

fn images(device: &Device, query: pi_device_info) -> Option<Answer> {
    let description = device.description();
    let limits = image_limits(description);
    Some(match query {
        PI_DEVICE_INFO_IMAGE_SUPPORT => Flag(description.images.is_some()),
        PI_DEVICE_INFO_IMAGE_SRGB => Flag(capabilities::has_srgb_images(device)),
        PI_DEVICE_INFO_MAX_READ_IMAGE_ARGS
        | PI_DEVICE_INFO_MAX_WRITE_IMAGE_ARGS
        | PI_DEVICE_INFO_MAX_SAMPLERS => Word(capabilities::max_image_arguments(description)),
        PI_DEVICE_INFO_IMAGE_MAX_BUFFER_SIZE => Size(limits.line),
        PI_DEVICE_INFO_IMAGE2D_MAX_WIDTH => Size(limits.plane[0]),
        PI_DEVICE_INFO_IMAGE2D_MAX_HEIGHT => Size(limits.plane[1]),
        PI_DEVICE_INFO_IMAGE3D_MAX_WIDTH => Size(limits.volume[0]),
        PI_DEVICE_INFO_IMAGE3D_MAX_HEIGHT => Size(limits.volume[1]),
        PI_DEVICE_INFO_IMAGE3D_MAX_DEPTH => Size(limits.volume[2]),
        PI_DEVICE_INFO_IMAGE_MAX_ARRAY_SIZE => Size(limits.layers),
        _ => return None,
    })
}

/// A device with no bindless images has limits of 0.
fn bindless(device: &Device, query: pi_device_info) -> Option<Answer> {
    let features = device.features();
    let (has_images, limits) = (features.bindless.is_some(), features.bindless.unwrap_or_default());
    Some(match query {
        PI_EXT_ONEAPI_DEVICE_INFO_BINDLESS_IMAGES_SUPPORT
            ..=PI_EXT_ONEAPI_DEVICE_INFO_BINDLESS_IMAGES_2D_USM_SUPPORT => Flag(has_images),
        PI_EXT_ONEAPI_DEVICE_INFO_MIPMAP_SUPPORT
        | PI_EXT_ONEAPI_DEVICE_INFO_MIPMAP_ANISOTROPY_SUPPORT
        | PI_EXT_ONEAPI_DEVICE_INFO_MIPMAP_LEVEL_REFERENCE_SUPPORT
        | PI_EXT_ONEAPI_DEVICE_INFO_CUBEMAP_SUPPORT
        | PI_EXT_ONEAPI_DEVICE_INFO_CUBEMAP_SEAMLESS_FILTERING_SUPPORT => Flag(limits.has_all_arrays),
        PI_EXT_ONEAPI_DEVICE_INFO_IMAGE_PITCH_ALIGN => Word(limits.pitch_alignment as u32),
        PI_EXT_ONEAPI_DEVICE_INFO_MAX_IMAGE_LINEAR_WIDTH => Word(limits.plane[0] as u32),
        PI_EXT_ONEAPI_DEVICE_INFO_MAX_IMAGE_LINEAR_HEIGHT => Word(limits.plane[1] as u32),
        PI_EXT_ONEAPI_DEVICE_INFO_MAX_IMAGE_LINEAR_PITCH => Word(limits.max_pitch as u32),
        PI_EXT_ONEAPI_DEVICE_INFO_MIPMAP_MAX_ANISOTROPY if limits.has_all_arrays => {
            Word(capabilities::MAX_ANISOTROPY.to_bits())
        }
        PI_EXT_ONEAPI_DEVICE_INFO_MIPMAP_MAX_ANISOTROPY => Word(0),
        // PI maps imported memory only as an image.
        PI_EXT_ONEAPI_DEVICE_INFO_INTEROP_MEMORY_IMPORT_SUPPORT
        | PI_EXT_ONEAPI_DEVICE_INFO_INTEROP_SEMAPHORE_IMPORT_SUPPORT => {
            Flag(features.imports_graphics_objects)
        }
        _ => return None,
    })
}

fn absent_features(_: &Device, query: pi_device_info) -> Option<Answer> {
    Some(match query {
        PI_DEVICE_INFO_OPENCL_C_VERSION | PI_DEVICE_INFO_BUILT_IN_KERNELS => Text(String::new()),
        PI_DEVICE_INFO_PARTITION_MAX_SUB_DEVICES => Word(0),
        PI_DEVICE_INFO_PARENT_DEVICE
        | PI_DEVICE_INFO_PARTITION_PROPERTIES
        | PI_DEVICE_INFO_PARTITION_TYPE => Size(0),
        PI_DEVICE_INFO_PARTITION_AFFINITY_DOMAIN | PI_DEVICE_INFO_QUEUE_ON_DEVICE_PROPERTIES => Long(0),
        PI_EXT_ONEAPI_DEVICE_INFO_COMPONENT_DEVICES => Sizes(Vec::new()),
        PI_EXT_ONEAPI_DEVICE_INFO_COMPOSITE_DEVICE => Size(0),
        PI_EXT_CODEPLAY_DEVICE_INFO_SUPPORTS_FUSION
        | PI_EXT_INTEL_DEVICE_INFO_MEM_CHANNEL_SUPPORT
        | PI_EXT_INTEL_DEVICE_INFO_ESIMD_SUPPORT
        | PI_EXT_ONEAPI_DEVICE_INFO_INTEROP_MEMORY_EXPORT_SUPPORT
        | PI_EXT_ONEAPI_DEVICE_INFO_INTEROP_SEMAPHORE_EXPORT_SUPPORT => Flag(false),
        _ => return None,
    })
}
