//! Runtime 2026.2, in which a launch brings its arguments.

use crate::layout::*;
use crate::*;

pub const LAYOUT: Layout = Layout {
    release: "2026.2",
    tables: &[
        ADAPTER,
        PLATFORM,
        CONTEXT,
        EVENT,
        Table::new("EventExp", &["CreateExp"]),
        PROGRAM,
        Table::new("ProgramExp", &["DynamicLinkExp BuildExp CompileExp LinkExp"]),
        Table::new("Kernel", &[KERNEL_START, "GetSuggestedLocalWorkSizeWithArgs SetExecInfo", KERNEL_END]),
        QUEUE,
        Table::new(
            "QueueExp",
            &[
                "BeginGraphCaptureExp BeginCaptureIntoGraphExp EndGraphCaptureExp",
                "IsGraphCaptureEnabledExp GetGraphExp",
            ],
        ),
        SAMPLER,
        MEM,
        PHYSICAL_MEM,
        Table::new("Enqueue", &[ENQUEUE]),
        Table::new(
            "EnqueueExp",
            &[
                "KernelLaunchWithArgsExp",
                ENQUEUE_USM,
                "TimestampRecordingExp CommandBufferExp HostTaskExp NativeCommandExp GraphExp",
            ],
        ),
        USM,
        Table::new(
            "USMExp",
            &[USM_POOLS, "HostAllocUnregisterExp HostAllocRegisterExp ImportExp ReleaseExp"],
        ),
        BINDLESS_IMAGES,
        Table::new(
            "CommandBufferExp",
            &[COMMAND_BUFFER_START, "AppendKernelLaunchWithArgsExp", COMMAND_BUFFER_END],
        ),
        Table::new(
            "GraphExp",
            &[
                "CreateExp InstantiateGraphExp DestroyExp ExecutableGraphDestroyExp IsEmptyExp GetIdExp",
                "SetDestructionCallbackExp DumpContentsExp GetNativeHandleExp",
                "ExecutableGraphGetNativeHandleExp",
            ],
        ),
        Table::new(
            "IPCExp",
            &[
                "GetMemHandleExp PutMemHandleExp OpenMemHandleExp CloseMemHandleExp",
                "GetPhysMemHandleExp PutPhysMemHandleExp OpenPhysMemHandleExp ClosePhysMemHandleExp",
                "GetEventHandleExp PutEventHandleExp OpenEventHandleExp",
            ],
        ),
        MEMORY_EXPORT,
        PEER_ACCESS,
        VIRTUAL_MEM,
        DEVICE,
        Table::new("DeviceExp", &["WaitExp"]),
    ],
};

pub const UR_DEVICE_TYPE_CUSTOM: ur_device_type_t = 8;
pub const UR_USM_MIGRATION_FLAG_DEVICE_TO_HOST: ur_usm_migration_flags_t = 1 << 1;

pub const UR_DEVICE_INFO_PREFERRED_VECTOR_WIDTH_LONG_LONG: ur_device_info_t = 131;
pub const UR_DEVICE_INFO_NATIVE_VECTOR_WIDTH_LONG_LONG: ur_device_info_t = 132;
pub const UR_DEVICE_INFO_MAX_WORK_GROUPS: ur_device_info_t = 133;
pub const UR_DEVICE_INFO_IPC_MEMORY_SUPPORT_EXP: ur_device_info_t = 0x2023;
pub const UR_DEVICE_INFO_IPC_PHYSICAL_MEMORY_SUPPORT_EXP: ur_device_info_t = 0x2024;
pub const UR_DEVICE_INFO_REUSABLE_EVENTS_SUPPORT_EXP: ur_device_info_t = 0x2025;
pub const UR_DEVICE_INFO_IPC_EVENT_SUPPORT_EXP: ur_device_info_t = 0x2026;
pub const UR_DEVICE_INFO_CLOCK_SUB_GROUP_SUPPORT_EXP: ur_device_info_t = 0x2060;
pub const UR_DEVICE_INFO_CLOCK_WORK_GROUP_SUPPORT_EXP: ur_device_info_t = 0x2061;
pub const UR_DEVICE_INFO_CLOCK_DEVICE_SUPPORT_EXP: ur_device_info_t = 0x2062;
pub const UR_DEVICE_INFO_IS_INTEGRATED_GPU: ur_device_info_t = 0x2070;
pub const UR_DEVICE_INFO_GRAPH_RECORD_AND_REPLAY_SUPPORT_EXP: ur_device_info_t = 0x2080;
pub const UR_DEVICE_INFO_USM_HOST_ALLOC_REGISTER_SUPPORT_EXP: ur_device_info_t = 0x2090;
pub const UR_DEVICE_INFO_PER_EVENT_PROFILING_SUPPORT_EXP: ur_device_info_t = 0x20A0;
pub const UR_DEVICE_INFO_DEVICE_WAIT_SUPPORT_EXP: ur_device_info_t = 0x6002;
pub const UR_DEVICE_INFO_DYNAMIC_LINK_SUPPORT_EXP: ur_device_info_t = 0x6003;
pub const UR_DEVICE_INFO_ENQUEUE_HOST_TASK_SUPPORT_EXP: ur_device_info_t = 0x9000;

pub const UR_STRUCTURE_TYPE_KERNEL_LAUNCH_EXT_PROPERTIES: ur_structure_type_t = 38;
pub const UR_STRUCTURE_TYPE_KERNEL_LAUNCH_CLUSTER_PROPERTY: ur_structure_type_t = 40;
pub const UR_STRUCTURE_TYPE_KERNEL_LAUNCH_WORKGROUP_PROPERTY: ur_structure_type_t = 41;
pub const UR_STRUCTURE_TYPE_EXP_COMMAND_BUFFER_UPDATE_KERNEL_LAUNCH_DESC: ur_structure_type_t = 0x1001;
pub const UR_STRUCTURE_TYPE_EXP_KERNEL_ARG_PROPERTIES: ur_structure_type_t = 0x5000;

pub type ur_exp_program_flags_t = u32;
pub const UR_EXP_PROGRAM_FLAG_ALLOW_UNRESOLVED_SYMBOLS: ur_exp_program_flags_t = 1 << 0;

pub type ur_exp_kernel_arg_type_t = u32;
pub const UR_EXP_KERNEL_ARG_TYPE_VALUE: ur_exp_kernel_arg_type_t = 0;
pub const UR_EXP_KERNEL_ARG_TYPE_POINTER: ur_exp_kernel_arg_type_t = 1;
pub const UR_EXP_KERNEL_ARG_TYPE_MEM_OBJ: ur_exp_kernel_arg_type_t = 2;
pub const UR_EXP_KERNEL_ARG_TYPE_LOCAL: ur_exp_kernel_arg_type_t = 3;
pub const UR_EXP_KERNEL_ARG_TYPE_SAMPLER: ur_exp_kernel_arg_type_t = 4;

#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct ur_exp_kernel_arg_mem_obj_tuple_t {
    pub hMem: ur_mem_handle_t,
    pub flags: ur_mem_flags_t,
}

#[repr(C)]
#[derive(Clone, Copy)]
pub union ur_exp_kernel_arg_value_t {
    pub value: *const c_void,
    pub pointer: *const c_void,
    pub memObjTuple: ur_exp_kernel_arg_mem_obj_tuple_t,
    pub sampler: ur_sampler_handle_t,
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct ur_exp_kernel_arg_properties_t {
    pub stype: ur_structure_type_t,
    pub pNext: *mut c_void,
    pub r#type: ur_exp_kernel_arg_type_t,
    pub index: u32,
    pub size: usize,
    pub value: ur_exp_kernel_arg_value_t,
}

pub type ur_kernel_launch_flags_t = u32;
pub const UR_KERNEL_LAUNCH_FLAG_COOPERATIVE: ur_kernel_launch_flags_t = 1 << 0;
pub const UR_KERNEL_LAUNCH_FLAG_OPPORTUNISTIC_QUEUE_SERIALIZE: ur_kernel_launch_flags_t = 1 << 1;

#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct ur_kernel_launch_ext_properties_t {
    pub stype: ur_structure_type_t,
    pub pNext: *mut c_void,
    pub flags: ur_kernel_launch_flags_t,
}

#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct ur_kernel_launch_workgroup_property_t {
    pub stype: ur_structure_type_t,
    pub pNext: *mut c_void,
    pub workgroup_mem_size: usize,
}

#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct ur_kernel_launch_cluster_property_t {
    pub stype: ur_structure_type_t,
    pub pNext: *mut c_void,
    pub clusterDim: [u32; 3],
}

pub type ur_exp_host_task_function_t = Option<unsafe extern "C" fn(*mut c_void)>;

pub const UR_COMMAND_HOST_TASK_EXP: ur_command_t = 0x2200;

pub type ur_exp_image_copy_input_types_t = u32;

opaque!(ur_exp_host_task_properties_t, ur_exp_usm_host_alloc_register_properties_t);

/// As [`for_each_function!`], for the entry points of this layout alone.
#[macro_export]
macro_rules! for_each_function_of_2026_2 {
    ($callback:ident) => {
        $callback! {
            urProgramBuildExp(program: ur_program_handle_t, num_devices: u32,
                devices: *mut ur_device_handle_t, flags: ur_exp_program_flags_t, options: *const c_char);
            urProgramCompileExp(program: ur_program_handle_t, num_devices: u32,
                devices: *mut ur_device_handle_t, flags: ur_exp_program_flags_t, options: *const c_char);
            urProgramLinkExp(context: ur_context_handle_t, num_devices: u32, devices: *mut ur_device_handle_t,
                flags: ur_exp_program_flags_t, count: u32, programs: *const ur_program_handle_t,
                options: *const c_char, program: *mut ur_program_handle_t);
            urKernelGetSuggestedLocalWorkSizeWithArgs(kernel: ur_kernel_handle_t, queue: ur_queue_handle_t,
                num_work_dim: u32, global_work_offset: *const usize, global_work_size: *const usize,
                num_args: u32, args: *const ur_exp_kernel_arg_properties_t,
                suggested_local_work_size: *mut usize);
            urEnqueueKernelLaunchWithArgsExp(queue: ur_queue_handle_t, kernel: ur_kernel_handle_t,
                work_dim: u32, global_work_offset: *const usize, global_work_size: *const usize,
                local_work_size: *const usize, num_args: u32, args: *const ur_exp_kernel_arg_properties_t,
                launch_prop_list: *const ur_kernel_launch_ext_properties_t, wait_count: u32,
                wait_list: *const ur_event_handle_t, event: *mut ur_event_handle_t);
            urCommandBufferAppendKernelLaunchWithArgsExp(command_buffer: ur_exp_command_buffer_handle_t,
                kernel: ur_kernel_handle_t, work_dim: u32, global_work_offset: *const usize,
                global_work_size: *const usize, local_work_size: *const usize, num_args: u32,
                args: *const ur_exp_kernel_arg_properties_t, num_kernel_alternatives: u32,
                kernel_alternatives: *mut ur_kernel_handle_t, sync_count: u32,
                sync_list: *const ur_exp_command_buffer_sync_point_t, wait_count: u32,
                wait_list: *const ur_event_handle_t, sync_point: *mut ur_exp_command_buffer_sync_point_t,
                event: *mut ur_event_handle_t, command: *mut ur_exp_command_buffer_command_handle_t);
            urDeviceWaitExp(device: ur_device_handle_t);
            urIPCGetMemHandleExp(context: ur_context_handle_t, mem: *mut c_void,
                ipc_mem_handle_data: *mut *mut c_void, ipc_mem_handle_data_size_ret: *mut usize);
            urIPCPutMemHandleExp(context: ur_context_handle_t, ipc_mem_handle_data: *mut c_void);
            urIPCOpenMemHandleExp(context: ur_context_handle_t, device: ur_device_handle_t,
                ipc_mem_handle_data: *mut c_void, ipc_mem_handle_data_size: usize, mem: *mut *mut c_void);
            urIPCCloseMemHandleExp(context: ur_context_handle_t, mem: *mut c_void);
            urUSMHostAllocRegisterExp(context: ur_context_handle_t, host_mem: *mut c_void, size: usize,
                properties: *const ur_exp_usm_host_alloc_register_properties_t);
            urUSMHostAllocUnregisterExp(context: ur_context_handle_t, host_mem: *mut c_void);
            urEnqueueHostTaskExp(queue: ur_queue_handle_t, host_task: ur_exp_host_task_function_t,
                data: *mut c_void, properties: *const ur_exp_host_task_properties_t, wait_count: u32,
                wait_list: *const ur_event_handle_t, event: *mut ur_event_handle_t);
            urBindlessImagesImageCopyExp(queue: ur_queue_handle_t, src: *const c_void, dst: *mut c_void,
                src_image_desc: *const ur_image_desc_t, dst_image_desc: *const ur_image_desc_t,
                src_image_format: *const ur_image_format_t, dst_image_format: *const ur_image_format_t,
                copy_region: *mut ur_exp_image_copy_region_t, image_copy_flags: ur_exp_image_copy_flags_t,
                image_copy_input_types: ur_exp_image_copy_input_types_t, wait_count: u32,
                wait_list: *const ur_event_handle_t, event: *mut ur_event_handle_t);
        }
    };
}
