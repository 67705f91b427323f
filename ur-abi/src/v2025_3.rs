//! Runtime 2025.3, in which a kernel keeps its arguments.

use crate::layout::*;
use crate::*;

pub const LAYOUT: Layout = Layout {
    release: "2025.3",
    tables: &[
        ADAPTER,
        PLATFORM,
        CONTEXT,
        EVENT,
        PROGRAM,
        Table::new("ProgramExp", &["BuildExp CompileExp LinkExp"]),
        Table::new(
            "Kernel",
            &[
                KERNEL_START,
                "SetArgValue SetArgLocal SetArgPointer SetExecInfo SetArgSampler SetArgMemObj",
                KERNEL_END,
            ],
        ),
        QUEUE,
        SAMPLER,
        MEM,
        PHYSICAL_MEM,
        Table::new("Enqueue", &["KernelLaunch", ENQUEUE]),
        Table::new("EnqueueExp", &[ENQUEUE_USM, "CommandBufferExp TimestampRecordingExp - NativeCommandExp"]),
        USM,
        Table::new("USMExp", &[USM_POOLS, "ImportExp ReleaseExp"]),
        BINDLESS_IMAGES,
        Table::new("CommandBufferExp", &[COMMAND_BUFFER_START, COMMAND_BUFFER_END]),
        MEMORY_EXPORT,
        PEER_ACCESS,
        VIRTUAL_MEM,
        DEVICE,
    ],
};

pub type ur_kernel_launch_property_id_t = u32;
pub const UR_KERNEL_LAUNCH_PROPERTY_ID_IGNORE: ur_kernel_launch_property_id_t = 0;
pub const UR_KERNEL_LAUNCH_PROPERTY_ID_COOPERATIVE: ur_kernel_launch_property_id_t = 1;
pub const UR_KERNEL_LAUNCH_PROPERTY_ID_CLUSTER_DIMENSION: ur_kernel_launch_property_id_t = 2;
pub const UR_KERNEL_LAUNCH_PROPERTY_ID_WORK_GROUP_MEMORY: ur_kernel_launch_property_id_t = 3;
pub const UR_KERNEL_LAUNCH_PROPERTY_ID_OPPORTUNISTIC_QUEUE_SERIALIZE: ur_kernel_launch_property_id_t = 4;

#[repr(C)]
#[derive(Clone, Copy)]
pub union ur_kernel_launch_property_value_t {
    pub clusterDim: [u32; 3],
    pub cooperative: c_int,
    pub workgroup_mem_size: usize,
    pub opportunistic_queue_serialize: c_int,
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct ur_kernel_launch_property_t {
    pub id: ur_kernel_launch_property_id_t,
    pub value: ur_kernel_launch_property_value_t,
}

/// As [`for_each_function!`], for the entry points of this layout alone.
#[macro_export]
macro_rules! for_each_function_of_2025_3 {
    ($callback:ident) => {
        $callback! {
            urProgramBuildExp(program: ur_program_handle_t, num_devices: u32,
                devices: *mut ur_device_handle_t, options: *const c_char);
            urProgramCompileExp(program: ur_program_handle_t, num_devices: u32,
                devices: *mut ur_device_handle_t, options: *const c_char);
            urProgramLinkExp(context: ur_context_handle_t, num_devices: u32, devices: *mut ur_device_handle_t,
                count: u32, programs: *const ur_program_handle_t, options: *const c_char,
                program: *mut ur_program_handle_t);
            urKernelSetArgValue(kernel: ur_kernel_handle_t, arg_index: u32, arg_size: usize,
                properties: *const ur_kernel_arg_value_properties_t, arg_value: *const c_void);
            urKernelSetArgLocal(kernel: ur_kernel_handle_t, arg_index: u32, arg_size: usize,
                properties: *const ur_kernel_arg_local_properties_t);
            urKernelSetArgPointer(kernel: ur_kernel_handle_t, arg_index: u32,
                properties: *const ur_kernel_arg_pointer_properties_t, arg_value: *const c_void);
            urKernelSetArgSampler(kernel: ur_kernel_handle_t, arg_index: u32,
                properties: *const ur_kernel_arg_sampler_properties_t, arg_value: ur_sampler_handle_t);
            urKernelSetArgMemObj(kernel: ur_kernel_handle_t, arg_index: u32,
                properties: *const ur_kernel_arg_mem_obj_properties_t, arg_value: ur_mem_handle_t);
            urEnqueueKernelLaunch(queue: ur_queue_handle_t, kernel: ur_kernel_handle_t, work_dim: u32,
                global_work_offset: *const usize, global_work_size: *const usize,
                local_work_size: *const usize, num_props_in_launch_prop_list: u32,
                launch_prop_list: *const ur_kernel_launch_property_t, wait_count: u32,
                wait_list: *const ur_event_handle_t, event: *mut ur_event_handle_t);
            urBindlessImagesImageCopyExp(queue: ur_queue_handle_t, src: *const c_void, dst: *mut c_void,
                src_image_desc: *const ur_image_desc_t, dst_image_desc: *const ur_image_desc_t,
                src_image_format: *const ur_image_format_t, dst_image_format: *const ur_image_format_t,
                copy_region: *mut ur_exp_image_copy_region_t, image_copy_flags: ur_exp_image_copy_flags_t,
                wait_count: u32, wait_list: *const ur_event_handle_t, event: *mut ur_event_handle_t);
        }
    };
}
