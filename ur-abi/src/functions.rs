//! The entry points that Syclone serves and that are the same in every layout.

/// Invokes `$callback!` once, with `name(parameter: type, ...);` for each entry point.
///
/// Each returns [`ur_result_t`](crate::ur_result_t). The types are named without a path, so the caller
/// needs `use ur_abi::*`.
#[macro_export]
macro_rules! for_each_function {
    ($callback:ident) => {
        $callback! {
            urAdapterGet(num_entries: u32, adapters: *mut ur_adapter_handle_t, num_adapters: *mut u32);
            urAdapterRelease(adapter: ur_adapter_handle_t);
            urAdapterRetain(adapter: ur_adapter_handle_t);
            urAdapterGetLastError(adapter: ur_adapter_handle_t, message: *mut *const c_char, error: *mut i32);
            urAdapterGetInfo(adapter: ur_adapter_handle_t, name: ur_adapter_info_t, size: usize,
                value: *mut c_void, size_ret: *mut usize);
            urAdapterSetLoggerCallback(adapter: ur_adapter_handle_t, logger_callback: ur_logger_callback_t,
                user_data: *mut c_void, level: ur_logger_level_t);
            urAdapterSetLoggerCallbackLevel(adapter: ur_adapter_handle_t, level: ur_logger_level_t);
            urPlatformGet(adapter: ur_adapter_handle_t, num_entries: u32,
                platforms: *mut ur_platform_handle_t, num_platforms: *mut u32);
            urPlatformGetInfo(platform: ur_platform_handle_t, name: ur_platform_info_t, size: usize,
                value: *mut c_void, size_ret: *mut usize);
            urPlatformGetApiVersion(platform: ur_platform_handle_t, version: *mut ur_api_version_t);
            urPlatformGetBackendOption(platform: ur_platform_handle_t, frontend_option: *const c_char,
                platform_option: *mut *const c_char);
            urContextCreate(device_count: u32, devices: *const ur_device_handle_t,
                properties: *const ur_context_properties_t, context: *mut ur_context_handle_t);
            urContextRetain(context: ur_context_handle_t);
            urContextRelease(context: ur_context_handle_t);
            urContextGetInfo(context: ur_context_handle_t, name: ur_context_info_t, size: usize,
                value: *mut c_void, size_ret: *mut usize);
            urContextGetNativeHandle(context: ur_context_handle_t, native_context: *mut ur_native_handle_t);
            urContextCreateWithNativeHandle(native_context: ur_native_handle_t, adapter: ur_adapter_handle_t,
                num_devices: u32, devices: *const ur_device_handle_t,
                properties: *const ur_context_native_properties_t, context: *mut ur_context_handle_t);
            urContextSetExtendedDeleter(context: ur_context_handle_t, deleter: ur_context_extended_deleter_t,
                user_data: *mut c_void);
            urEventGetInfo(event: ur_event_handle_t, name: ur_event_info_t, size: usize, value: *mut c_void,
                size_ret: *mut usize);
            urEventGetProfilingInfo(event: ur_event_handle_t, name: ur_profiling_info_t, size: usize,
                value: *mut c_void, size_ret: *mut usize);
            urEventWait(num_events: u32, wait_list: *const ur_event_handle_t);
            urEventRetain(event: ur_event_handle_t);
            urEventRelease(event: ur_event_handle_t);
            urEventGetNativeHandle(event: ur_event_handle_t, native_event: *mut ur_native_handle_t);
            urEventCreateWithNativeHandle(native_event: ur_native_handle_t, context: ur_context_handle_t,
                properties: *const ur_event_native_properties_t, event: *mut ur_event_handle_t);
            urEventSetCallback(event: ur_event_handle_t, exec_status: ur_execution_info_t,
                notify: ur_event_callback_t, user_data: *mut c_void);
            urProgramCreateWithIL(context: ur_context_handle_t, il: *const c_void, length: usize,
                properties: *const ur_program_properties_t, program: *mut ur_program_handle_t);
            urProgramCreateWithBinary(context: ur_context_handle_t, num_devices: u32,
                devices: *mut ur_device_handle_t, lengths: *mut usize, binaries: *mut *const u8,
                properties: *const ur_program_properties_t, program: *mut ur_program_handle_t);
            urProgramBuild(context: ur_context_handle_t, program: ur_program_handle_t,
                options: *const c_char);
            urProgramCompile(context: ur_context_handle_t, program: ur_program_handle_t,
                options: *const c_char);
            urProgramLink(context: ur_context_handle_t, count: u32, programs: *const ur_program_handle_t,
                options: *const c_char, program: *mut ur_program_handle_t);
            urProgramRetain(program: ur_program_handle_t);
            urProgramRelease(program: ur_program_handle_t);
            urProgramGetFunctionPointer(device: ur_device_handle_t, program: ur_program_handle_t,
                function_name: *const c_char, function_pointer: *mut *mut c_void);
            urProgramGetGlobalVariablePointer(device: ur_device_handle_t, program: ur_program_handle_t,
                global_variable_name: *const c_char, global_variable_size_ret: *mut usize,
                global_variable_pointer_ret: *mut *mut c_void);
            urProgramGetInfo(program: ur_program_handle_t, name: ur_program_info_t, size: usize,
                value: *mut c_void, size_ret: *mut usize);
            urProgramGetBuildInfo(program: ur_program_handle_t, device: ur_device_handle_t,
                name: ur_program_build_info_t, size: usize, value: *mut c_void, size_ret: *mut usize);
            urProgramSetSpecializationConstants(program: ur_program_handle_t, count: u32,
                spec_constants: *const ur_specialization_constant_info_t);
            urKernelCreate(program: ur_program_handle_t, kernel_name: *const c_char,
                kernel: *mut ur_kernel_handle_t);
            urKernelGetInfo(kernel: ur_kernel_handle_t, name: ur_kernel_info_t, size: usize,
                value: *mut c_void, size_ret: *mut usize);
            urKernelGetGroupInfo(kernel: ur_kernel_handle_t, device: ur_device_handle_t,
                name: ur_kernel_group_info_t, size: usize, value: *mut c_void, size_ret: *mut usize);
            urKernelGetSubGroupInfo(kernel: ur_kernel_handle_t, device: ur_device_handle_t,
                name: ur_kernel_sub_group_info_t, size: usize, value: *mut c_void, size_ret: *mut usize);
            urKernelRetain(kernel: ur_kernel_handle_t);
            urKernelRelease(kernel: ur_kernel_handle_t);
            urKernelGetSuggestedLocalWorkSize(kernel: ur_kernel_handle_t, queue: ur_queue_handle_t,
                num_work_dim: u32, global_work_offset: *const usize, global_work_size: *const usize,
                suggested_local_work_size: *mut usize);
            urKernelSetExecInfo(kernel: ur_kernel_handle_t, name: ur_kernel_exec_info_t, size: usize,
                properties: *const ur_kernel_exec_info_properties_t, value: *const c_void);
            urQueueGetInfo(queue: ur_queue_handle_t, name: ur_queue_info_t, size: usize, value: *mut c_void,
                size_ret: *mut usize);
            urQueueCreate(context: ur_context_handle_t, device: ur_device_handle_t,
                properties: *const ur_queue_properties_t, queue: *mut ur_queue_handle_t);
            urQueueRetain(queue: ur_queue_handle_t);
            urQueueRelease(queue: ur_queue_handle_t);
            urQueueGetNativeHandle(queue: ur_queue_handle_t, desc: *mut ur_queue_native_desc_t,
                native_queue: *mut ur_native_handle_t);
            urQueueCreateWithNativeHandle(native_queue: ur_native_handle_t, context: ur_context_handle_t,
                device: ur_device_handle_t, properties: *const ur_queue_native_properties_t,
                queue: *mut ur_queue_handle_t);
            urQueueFinish(queue: ur_queue_handle_t);
            urQueueFlush(queue: ur_queue_handle_t);
            urSamplerCreate(context: ur_context_handle_t, desc: *const ur_sampler_desc_t,
                sampler: *mut ur_sampler_handle_t);
            urSamplerRetain(sampler: ur_sampler_handle_t);
            urSamplerRelease(sampler: ur_sampler_handle_t);
            urSamplerGetInfo(sampler: ur_sampler_handle_t, name: ur_sampler_info_t, size: usize,
                value: *mut c_void, size_ret: *mut usize);
            urMemImageCreate(context: ur_context_handle_t, flags: ur_mem_flags_t,
                image_format: *const ur_image_format_t, image_desc: *const ur_image_desc_t, host: *mut c_void,
                mem: *mut ur_mem_handle_t);
            urMemBufferCreate(context: ur_context_handle_t, flags: ur_mem_flags_t, size: usize,
                properties: *const ur_buffer_properties_t, buffer: *mut ur_mem_handle_t);
            urMemRetain(mem: ur_mem_handle_t);
            urMemRelease(mem: ur_mem_handle_t);
            urMemBufferPartition(buffer: ur_mem_handle_t, flags: ur_mem_flags_t,
                buffer_create_type: ur_buffer_create_type_t, region: *const ur_buffer_region_t,
                mem: *mut ur_mem_handle_t);
            urMemGetNativeHandle(mem: ur_mem_handle_t, device: ur_device_handle_t,
                native_mem: *mut ur_native_handle_t);
            urMemBufferCreateWithNativeHandle(native_mem: ur_native_handle_t, context: ur_context_handle_t,
                properties: *const ur_mem_native_properties_t, mem: *mut ur_mem_handle_t);
            urMemImageCreateWithNativeHandle(native_mem: ur_native_handle_t, context: ur_context_handle_t,
                image_format: *const ur_image_format_t, image_desc: *const ur_image_desc_t,
                properties: *const ur_mem_native_properties_t, mem: *mut ur_mem_handle_t);
            urMemGetInfo(memory: ur_mem_handle_t, name: ur_mem_info_t, size: usize, value: *mut c_void,
                size_ret: *mut usize);
            urMemImageGetInfo(memory: ur_mem_handle_t, name: ur_image_info_t, size: usize, value: *mut c_void,
                size_ret: *mut usize);
            urEnqueueEventsWait(queue: ur_queue_handle_t, wait_count: u32,
                wait_list: *const ur_event_handle_t, event: *mut ur_event_handle_t);
            urEnqueueEventsWaitWithBarrier(queue: ur_queue_handle_t, wait_count: u32,
                wait_list: *const ur_event_handle_t, event: *mut ur_event_handle_t);
            urEnqueueMemBufferRead(queue: ur_queue_handle_t, buffer: ur_mem_handle_t, blocking_read: bool,
                offset: usize, size: usize, dst: *mut c_void, wait_count: u32,
                wait_list: *const ur_event_handle_t, event: *mut ur_event_handle_t);
            urEnqueueMemBufferWrite(queue: ur_queue_handle_t, buffer: ur_mem_handle_t, blocking_write: bool,
                offset: usize, size: usize, src: *const c_void, wait_count: u32,
                wait_list: *const ur_event_handle_t, event: *mut ur_event_handle_t);
            urEnqueueMemBufferReadRect(queue: ur_queue_handle_t, buffer: ur_mem_handle_t, blocking_read: bool,
                buffer_origin: ur_rect_offset_t, host_origin: ur_rect_offset_t, region: ur_rect_region_t,
                buffer_row_pitch: usize, buffer_slice_pitch: usize, host_row_pitch: usize,
                host_slice_pitch: usize, dst: *mut c_void, wait_count: u32,
                wait_list: *const ur_event_handle_t, event: *mut ur_event_handle_t);
            urEnqueueMemBufferWriteRect(queue: ur_queue_handle_t, buffer: ur_mem_handle_t,
                blocking_write: bool, buffer_origin: ur_rect_offset_t, host_origin: ur_rect_offset_t,
                region: ur_rect_region_t, buffer_row_pitch: usize, buffer_slice_pitch: usize,
                host_row_pitch: usize, host_slice_pitch: usize, src: *mut c_void, wait_count: u32,
                wait_list: *const ur_event_handle_t, event: *mut ur_event_handle_t);
            urEnqueueMemBufferCopy(queue: ur_queue_handle_t, buffer_src: ur_mem_handle_t,
                buffer_dst: ur_mem_handle_t, src_offset: usize, dst_offset: usize, size: usize,
                wait_count: u32, wait_list: *const ur_event_handle_t, event: *mut ur_event_handle_t);
            urEnqueueMemBufferCopyRect(queue: ur_queue_handle_t, buffer_src: ur_mem_handle_t,
                buffer_dst: ur_mem_handle_t, src_origin: ur_rect_offset_t, dst_origin: ur_rect_offset_t,
                region: ur_rect_region_t, src_row_pitch: usize, src_slice_pitch: usize, dst_row_pitch: usize,
                dst_slice_pitch: usize, wait_count: u32, wait_list: *const ur_event_handle_t,
                event: *mut ur_event_handle_t);
            urEnqueueMemBufferFill(queue: ur_queue_handle_t, buffer: ur_mem_handle_t, pattern: *const c_void,
                pattern_size: usize, offset: usize, size: usize, wait_count: u32,
                wait_list: *const ur_event_handle_t, event: *mut ur_event_handle_t);
            urEnqueueMemImageRead(queue: ur_queue_handle_t, image: ur_mem_handle_t, blocking_read: bool,
                origin: ur_rect_offset_t, region: ur_rect_region_t, row_pitch: usize, slice_pitch: usize,
                dst: *mut c_void, wait_count: u32, wait_list: *const ur_event_handle_t,
                event: *mut ur_event_handle_t);
            urEnqueueMemImageWrite(queue: ur_queue_handle_t, image: ur_mem_handle_t, blocking_write: bool,
                origin: ur_rect_offset_t, region: ur_rect_region_t, row_pitch: usize, slice_pitch: usize,
                src: *mut c_void, wait_count: u32, wait_list: *const ur_event_handle_t,
                event: *mut ur_event_handle_t);
            urEnqueueMemImageCopy(queue: ur_queue_handle_t, image_src: ur_mem_handle_t,
                image_dst: ur_mem_handle_t, src_origin: ur_rect_offset_t, dst_origin: ur_rect_offset_t,
                region: ur_rect_region_t, wait_count: u32, wait_list: *const ur_event_handle_t,
                event: *mut ur_event_handle_t);
            urEnqueueMemBufferMap(queue: ur_queue_handle_t, buffer: ur_mem_handle_t, blocking_map: bool,
                map_flags: ur_map_flags_t, offset: usize, size: usize, wait_count: u32,
                wait_list: *const ur_event_handle_t, event: *mut ur_event_handle_t,
                ret_map: *mut *mut c_void);
            urEnqueueMemUnmap(queue: ur_queue_handle_t, mem: ur_mem_handle_t, mapped_ptr: *mut c_void,
                wait_count: u32, wait_list: *const ur_event_handle_t, event: *mut ur_event_handle_t);
            urEnqueueUSMFill(queue: ur_queue_handle_t, mem: *mut c_void, pattern_size: usize,
                pattern: *const c_void, size: usize, wait_count: u32, wait_list: *const ur_event_handle_t,
                event: *mut ur_event_handle_t);
            urEnqueueUSMMemcpy(queue: ur_queue_handle_t, blocking: bool, dst: *mut c_void, src: *const c_void,
                size: usize, wait_count: u32, wait_list: *const ur_event_handle_t,
                event: *mut ur_event_handle_t);
            urEnqueueUSMPrefetch(queue: ur_queue_handle_t, mem: *const c_void, size: usize,
                flags: ur_usm_migration_flags_t, wait_count: u32, wait_list: *const ur_event_handle_t,
                event: *mut ur_event_handle_t);
            urEnqueueUSMAdvise(queue: ur_queue_handle_t, mem: *const c_void, size: usize,
                advice: ur_usm_advice_flags_t, event: *mut ur_event_handle_t);
            urEnqueueUSMFill2D(queue: ur_queue_handle_t, mem: *mut c_void, pitch: usize, pattern_size: usize,
                pattern: *const c_void, width: usize, height: usize, wait_count: u32,
                wait_list: *const ur_event_handle_t, event: *mut ur_event_handle_t);
            urEnqueueUSMMemcpy2D(queue: ur_queue_handle_t, blocking: bool, dst: *mut c_void, dst_pitch: usize,
                src: *const c_void, src_pitch: usize, width: usize, height: usize, wait_count: u32,
                wait_list: *const ur_event_handle_t, event: *mut ur_event_handle_t);
            urEnqueueDeviceGlobalVariableWrite(queue: ur_queue_handle_t, program: ur_program_handle_t,
                name: *const c_char, blocking_write: bool, count: usize, offset: usize, src: *const c_void,
                wait_count: u32, wait_list: *const ur_event_handle_t, event: *mut ur_event_handle_t);
            urEnqueueDeviceGlobalVariableRead(queue: ur_queue_handle_t, program: ur_program_handle_t,
                name: *const c_char, blocking_read: bool, count: usize, offset: usize, dst: *mut c_void,
                wait_count: u32, wait_list: *const ur_event_handle_t, event: *mut ur_event_handle_t);
            urEnqueueEventsWaitWithBarrierExt(queue: ur_queue_handle_t,
                properties: *const ur_exp_enqueue_ext_properties_t, wait_count: u32,
                wait_list: *const ur_event_handle_t, event: *mut ur_event_handle_t);
            urEnqueueTimestampRecordingExp(queue: ur_queue_handle_t, blocking: bool, wait_count: u32,
                wait_list: *const ur_event_handle_t, event: *mut ur_event_handle_t);
            urEnqueueNativeCommandExp(queue: ur_queue_handle_t,
                native_enqueue: ur_exp_enqueue_native_command_function_t, data: *mut c_void,
                num_mems_in_mem_list: u32, mem_list: *const ur_mem_handle_t,
                properties: *const ur_exp_enqueue_native_command_properties_t, wait_count: u32,
                wait_list: *const ur_event_handle_t, event: *mut ur_event_handle_t);
            urUSMHostAlloc(context: ur_context_handle_t, usm_desc: *const ur_usm_desc_t,
                pool: ur_usm_pool_handle_t, size: usize, mem: *mut *mut c_void);
            urUSMDeviceAlloc(context: ur_context_handle_t, device: ur_device_handle_t,
                usm_desc: *const ur_usm_desc_t, pool: ur_usm_pool_handle_t, size: usize,
                mem: *mut *mut c_void);
            urUSMSharedAlloc(context: ur_context_handle_t, device: ur_device_handle_t,
                usm_desc: *const ur_usm_desc_t, pool: ur_usm_pool_handle_t, size: usize,
                mem: *mut *mut c_void);
            urUSMFree(context: ur_context_handle_t, mem: *mut c_void);
            urUSMGetMemAllocInfo(context: ur_context_handle_t, mem: *const c_void, name: ur_usm_alloc_info_t,
                size: usize, value: *mut c_void, size_ret: *mut usize);
            urUSMPoolCreate(context: ur_context_handle_t, pool_desc: *mut ur_usm_pool_desc_t,
                pool: *mut ur_usm_pool_handle_t);
            urUSMPoolRetain(pool: ur_usm_pool_handle_t);
            urUSMPoolRelease(pool: ur_usm_pool_handle_t);
            urUSMPoolGetInfo(pool: ur_usm_pool_handle_t, name: ur_usm_pool_info_t, size: usize,
                value: *mut c_void, size_ret: *mut usize);
            urDeviceGet(platform: ur_platform_handle_t, device_type: ur_device_type_t, num_entries: u32,
                devices: *mut ur_device_handle_t, num_devices: *mut u32);
            urDeviceGetInfo(device: ur_device_handle_t, name: ur_device_info_t, size: usize,
                value: *mut c_void, size_ret: *mut usize);
            urDeviceRetain(device: ur_device_handle_t);
            urDeviceRelease(device: ur_device_handle_t);
            urDeviceSelectBinary(device: ur_device_handle_t, binaries: *const ur_device_binary_t,
                num_binaries: u32, selected_binary: *mut u32);
            urDeviceGetNativeHandle(device: ur_device_handle_t, native_device: *mut ur_native_handle_t);
            urDeviceCreateWithNativeHandle(native_device: ur_native_handle_t, adapter: ur_adapter_handle_t,
                properties: *const ur_device_native_properties_t, device: *mut ur_device_handle_t);
            urDeviceGetGlobalTimestamps(device: ur_device_handle_t, device_timestamp: *mut u64,
                host_timestamp: *mut u64);
            urCommandBufferCreateExp(context: ur_context_handle_t, device: ur_device_handle_t,
                command_buffer_desc: *const ur_exp_command_buffer_desc_t,
                command_buffer: *mut ur_exp_command_buffer_handle_t);
            urCommandBufferRetainExp(command_buffer: ur_exp_command_buffer_handle_t);
            urCommandBufferReleaseExp(command_buffer: ur_exp_command_buffer_handle_t);
            urCommandBufferFinalizeExp(command_buffer: ur_exp_command_buffer_handle_t);
            urCommandBufferAppendKernelLaunchExp(command_buffer: ur_exp_command_buffer_handle_t,
                kernel: ur_kernel_handle_t, work_dim: u32, global_work_offset: *const usize,
                global_work_size: *const usize, local_work_size: *const usize, num_kernel_alternatives: u32,
                kernel_alternatives: *mut ur_kernel_handle_t, sync_count: u32,
                sync_list: *const ur_exp_command_buffer_sync_point_t, wait_count: u32,
                wait_list: *const ur_event_handle_t, sync_point: *mut ur_exp_command_buffer_sync_point_t,
                event: *mut ur_event_handle_t, command: *mut ur_exp_command_buffer_command_handle_t);
            urCommandBufferAppendUSMMemcpyExp(command_buffer: ur_exp_command_buffer_handle_t,
                dst: *mut c_void, src: *const c_void, size: usize, sync_count: u32,
                sync_list: *const ur_exp_command_buffer_sync_point_t, wait_count: u32,
                wait_list: *const ur_event_handle_t, sync_point: *mut ur_exp_command_buffer_sync_point_t,
                event: *mut ur_event_handle_t, command: *mut ur_exp_command_buffer_command_handle_t);
            urCommandBufferAppendUSMFillExp(command_buffer: ur_exp_command_buffer_handle_t,
                memory: *mut c_void, pattern: *const c_void, pattern_size: usize, size: usize,
                sync_count: u32, sync_list: *const ur_exp_command_buffer_sync_point_t, wait_count: u32,
                wait_list: *const ur_event_handle_t, sync_point: *mut ur_exp_command_buffer_sync_point_t,
                event: *mut ur_event_handle_t, command: *mut ur_exp_command_buffer_command_handle_t);
            urCommandBufferAppendMemBufferCopyExp(command_buffer: ur_exp_command_buffer_handle_t,
                src_mem: ur_mem_handle_t, dst_mem: ur_mem_handle_t, src_offset: usize, dst_offset: usize,
                size: usize, sync_count: u32, sync_list: *const ur_exp_command_buffer_sync_point_t,
                wait_count: u32, wait_list: *const ur_event_handle_t,
                sync_point: *mut ur_exp_command_buffer_sync_point_t, event: *mut ur_event_handle_t,
                command: *mut ur_exp_command_buffer_command_handle_t);
            urCommandBufferAppendMemBufferWriteExp(command_buffer: ur_exp_command_buffer_handle_t,
                buffer: ur_mem_handle_t, offset: usize, size: usize, src: *const c_void, sync_count: u32,
                sync_list: *const ur_exp_command_buffer_sync_point_t, wait_count: u32,
                wait_list: *const ur_event_handle_t, sync_point: *mut ur_exp_command_buffer_sync_point_t,
                event: *mut ur_event_handle_t, command: *mut ur_exp_command_buffer_command_handle_t);
            urCommandBufferAppendMemBufferReadExp(command_buffer: ur_exp_command_buffer_handle_t,
                buffer: ur_mem_handle_t, offset: usize, size: usize, dst: *mut c_void, sync_count: u32,
                sync_list: *const ur_exp_command_buffer_sync_point_t, wait_count: u32,
                wait_list: *const ur_event_handle_t, sync_point: *mut ur_exp_command_buffer_sync_point_t,
                event: *mut ur_event_handle_t, command: *mut ur_exp_command_buffer_command_handle_t);
            urCommandBufferAppendMemBufferCopyRectExp(command_buffer: ur_exp_command_buffer_handle_t,
                src_mem: ur_mem_handle_t, dst_mem: ur_mem_handle_t, src_origin: ur_rect_offset_t,
                dst_origin: ur_rect_offset_t, region: ur_rect_region_t, src_row_pitch: usize,
                src_slice_pitch: usize, dst_row_pitch: usize, dst_slice_pitch: usize, sync_count: u32,
                sync_list: *const ur_exp_command_buffer_sync_point_t, wait_count: u32,
                wait_list: *const ur_event_handle_t, sync_point: *mut ur_exp_command_buffer_sync_point_t,
                event: *mut ur_event_handle_t, command: *mut ur_exp_command_buffer_command_handle_t);
            urCommandBufferAppendMemBufferWriteRectExp(command_buffer: ur_exp_command_buffer_handle_t,
                buffer: ur_mem_handle_t, buffer_offset: ur_rect_offset_t, host_offset: ur_rect_offset_t,
                region: ur_rect_region_t, buffer_row_pitch: usize, buffer_slice_pitch: usize,
                host_row_pitch: usize, host_slice_pitch: usize, src: *mut c_void, sync_count: u32,
                sync_list: *const ur_exp_command_buffer_sync_point_t, wait_count: u32,
                wait_list: *const ur_event_handle_t, sync_point: *mut ur_exp_command_buffer_sync_point_t,
                event: *mut ur_event_handle_t, command: *mut ur_exp_command_buffer_command_handle_t);
            urCommandBufferAppendMemBufferReadRectExp(command_buffer: ur_exp_command_buffer_handle_t,
                buffer: ur_mem_handle_t, buffer_offset: ur_rect_offset_t, host_offset: ur_rect_offset_t,
                region: ur_rect_region_t, buffer_row_pitch: usize, buffer_slice_pitch: usize,
                host_row_pitch: usize, host_slice_pitch: usize, dst: *mut c_void, sync_count: u32,
                sync_list: *const ur_exp_command_buffer_sync_point_t, wait_count: u32,
                wait_list: *const ur_event_handle_t, sync_point: *mut ur_exp_command_buffer_sync_point_t,
                event: *mut ur_event_handle_t, command: *mut ur_exp_command_buffer_command_handle_t);
            urCommandBufferAppendMemBufferFillExp(command_buffer: ur_exp_command_buffer_handle_t,
                buffer: ur_mem_handle_t, pattern: *const c_void, pattern_size: usize, offset: usize,
                size: usize, sync_count: u32, sync_list: *const ur_exp_command_buffer_sync_point_t,
                wait_count: u32, wait_list: *const ur_event_handle_t,
                sync_point: *mut ur_exp_command_buffer_sync_point_t, event: *mut ur_event_handle_t,
                command: *mut ur_exp_command_buffer_command_handle_t);
            urCommandBufferAppendUSMPrefetchExp(command_buffer: ur_exp_command_buffer_handle_t,
                memory: *const c_void, size: usize, flags: ur_usm_migration_flags_t, sync_count: u32,
                sync_list: *const ur_exp_command_buffer_sync_point_t, wait_count: u32,
                wait_list: *const ur_event_handle_t, sync_point: *mut ur_exp_command_buffer_sync_point_t,
                event: *mut ur_event_handle_t, command: *mut ur_exp_command_buffer_command_handle_t);
            urCommandBufferAppendUSMAdviseExp(command_buffer: ur_exp_command_buffer_handle_t,
                memory: *const c_void, size: usize, advice: ur_usm_advice_flags_t, sync_count: u32,
                sync_list: *const ur_exp_command_buffer_sync_point_t, wait_count: u32,
                wait_list: *const ur_event_handle_t, sync_point: *mut ur_exp_command_buffer_sync_point_t,
                event: *mut ur_event_handle_t, command: *mut ur_exp_command_buffer_command_handle_t);
            urCommandBufferAppendNativeCommandExp(command_buffer: ur_exp_command_buffer_handle_t,
                native_command: ur_exp_command_buffer_native_command_function_t, data: *mut c_void,
                child_command_buffer: ur_exp_command_buffer_handle_t, sync_count: u32,
                sync_list: *const ur_exp_command_buffer_sync_point_t,
                sync_point: *mut ur_exp_command_buffer_sync_point_t);
            urEnqueueCommandBufferExp(queue: ur_queue_handle_t,
                command_buffer: ur_exp_command_buffer_handle_t, wait_count: u32,
                wait_list: *const ur_event_handle_t, event: *mut ur_event_handle_t);
            urCommandBufferUpdateKernelLaunchExp(command_buffer: ur_exp_command_buffer_handle_t,
                num_kernel_updates: u32,
                update_kernel_launch: *const ur_exp_command_buffer_update_kernel_launch_desc_t);
            urCommandBufferUpdateSignalEventExp(command: ur_exp_command_buffer_command_handle_t,
                signal_event: *mut ur_event_handle_t);
            urCommandBufferUpdateWaitEventsExp(command: ur_exp_command_buffer_command_handle_t,
                wait_count: u32, wait_list: *const ur_event_handle_t);
            urCommandBufferGetInfoExp(command_buffer: ur_exp_command_buffer_handle_t,
                name: ur_exp_command_buffer_info_t, size: usize, value: *mut c_void, size_ret: *mut usize);
            urCommandBufferGetNativeHandleExp(command_buffer: ur_exp_command_buffer_handle_t,
                native_command_buffer: *mut ur_native_handle_t);
            urVirtualMemGranularityGetInfo(context: ur_context_handle_t, device: ur_device_handle_t,
                allocation_size: usize, name: ur_virtual_mem_granularity_info_t, size: usize,
                value: *mut c_void, size_ret: *mut usize);
            urVirtualMemReserve(context: ur_context_handle_t, start: *const c_void, size: usize,
                reserved: *mut *mut c_void);
            urVirtualMemFree(context: ur_context_handle_t, start: *const c_void, size: usize);
            urVirtualMemMap(context: ur_context_handle_t, start: *const c_void, size: usize,
                physical_mem: ur_physical_mem_handle_t, offset: usize, flags: ur_virtual_mem_access_flags_t);
            urVirtualMemUnmap(context: ur_context_handle_t, start: *const c_void, size: usize);
            urVirtualMemSetAccess(context: ur_context_handle_t, start: *const c_void, size: usize,
                flags: ur_virtual_mem_access_flags_t);
            urVirtualMemGetInfo(context: ur_context_handle_t, start: *const c_void, range_size: usize,
                name: ur_virtual_mem_info_t, size: usize, value: *mut c_void, size_ret: *mut usize);
            urPhysicalMemCreate(context: ur_context_handle_t, device: ur_device_handle_t, size: usize,
                properties: *const ur_physical_mem_properties_t, physical_mem: *mut ur_physical_mem_handle_t);
            urPhysicalMemRetain(physical_mem: ur_physical_mem_handle_t);
            urPhysicalMemRelease(physical_mem: ur_physical_mem_handle_t);
            urPhysicalMemGetInfo(physical_mem: ur_physical_mem_handle_t, name: ur_physical_mem_info_t,
                size: usize, value: *mut c_void, size_ret: *mut usize);
            urProgramGetNativeHandle(program: ur_program_handle_t, native_program: *mut ur_native_handle_t);
            urProgramCreateWithNativeHandle(native_program: ur_native_handle_t, context: ur_context_handle_t,
                properties: *const ur_program_native_properties_t, program: *mut ur_program_handle_t);
            urKernelGetNativeHandle(kernel: ur_kernel_handle_t, native_kernel: *mut ur_native_handle_t);
            urKernelCreateWithNativeHandle(native_kernel: ur_native_handle_t, context: ur_context_handle_t,
                program: ur_program_handle_t, properties: *const ur_kernel_native_properties_t,
                kernel: *mut ur_kernel_handle_t);
            urKernelSuggestMaxCooperativeGroupCount(kernel: ur_kernel_handle_t, device: ur_device_handle_t,
                work_dim: u32, local_work_size: *const usize, dynamic_shared_memory_size: usize,
                group_count_ret: *mut u32);
            urEnqueueUSMDeviceAllocExp(queue: ur_queue_handle_t, pool: ur_usm_pool_handle_t, size: usize,
                properties: *const ur_exp_async_usm_alloc_properties_t, wait_count: u32,
                wait_list: *const ur_event_handle_t, mem: *mut *mut c_void, event: *mut ur_event_handle_t);
            urEnqueueUSMSharedAllocExp(queue: ur_queue_handle_t, pool: ur_usm_pool_handle_t, size: usize,
                properties: *const ur_exp_async_usm_alloc_properties_t, wait_count: u32,
                wait_list: *const ur_event_handle_t, mem: *mut *mut c_void, event: *mut ur_event_handle_t);
            urEnqueueUSMHostAllocExp(queue: ur_queue_handle_t, pool: ur_usm_pool_handle_t, size: usize,
                properties: *const ur_exp_async_usm_alloc_properties_t, wait_count: u32,
                wait_list: *const ur_event_handle_t, mem: *mut *mut c_void, event: *mut ur_event_handle_t);
            urEnqueueUSMFreeExp(queue: ur_queue_handle_t, pool: ur_usm_pool_handle_t, mem: *mut c_void,
                wait_count: u32, wait_list: *const ur_event_handle_t, event: *mut ur_event_handle_t);
            urUSMPoolCreateExp(context: ur_context_handle_t, device: ur_device_handle_t,
                pool_desc: *mut ur_usm_pool_desc_t, pool: *mut ur_usm_pool_handle_t);
            urUSMPoolDestroyExp(context: ur_context_handle_t, device: ur_device_handle_t,
                pool: ur_usm_pool_handle_t);
            urUSMPoolGetDefaultDevicePoolExp(context: ur_context_handle_t, device: ur_device_handle_t,
                pool: *mut ur_usm_pool_handle_t);
            urUSMPoolGetInfoExp(pool: ur_usm_pool_handle_t, name: ur_usm_pool_info_t, value: *mut c_void,
                size_ret: *mut usize);
            urUSMPoolSetInfoExp(pool: ur_usm_pool_handle_t, name: ur_usm_pool_info_t, value: *mut c_void,
                size: usize);
            urUSMPoolTrimToExp(context: ur_context_handle_t, device: ur_device_handle_t,
                pool: ur_usm_pool_handle_t, min_bytes_to_keep: usize);
            urUSMContextMemcpyExp(context: ur_context_handle_t, dst: *mut c_void, src: *const c_void,
                size: usize);
            urUSMImportExp(context: ur_context_handle_t, mem: *mut c_void, size: usize);
            urUSMReleaseExp(context: ur_context_handle_t, mem: *mut c_void);
            urUsmP2PEnablePeerAccessExp(command_device: ur_device_handle_t, peer_device: ur_device_handle_t);
            urUsmP2PDisablePeerAccessExp(command_device: ur_device_handle_t, peer_device: ur_device_handle_t);
            urUsmP2PPeerAccessGetInfoExp(command_device: ur_device_handle_t, peer_device: ur_device_handle_t,
                name: ur_exp_peer_info_t, size: usize, value: *mut c_void, size_ret: *mut usize);
            urUSMPitchedAllocExp(context: ur_context_handle_t, device: ur_device_handle_t,
                usm_desc: *const ur_usm_desc_t, pool: ur_usm_pool_handle_t, width_in_bytes: usize,
                height: usize, element_size_bytes: usize, mem: *mut *mut c_void, result_pitch: *mut usize);
            urBindlessImagesUnsampledImageHandleDestroyExp(context: ur_context_handle_t,
                device: ur_device_handle_t, image: ur_exp_image_native_handle_t);
            urBindlessImagesSampledImageHandleDestroyExp(context: ur_context_handle_t,
                device: ur_device_handle_t, image: ur_exp_image_native_handle_t);
            urBindlessImagesImageAllocateExp(context: ur_context_handle_t, device: ur_device_handle_t,
                image_format: *const ur_image_format_t, image_desc: *const ur_image_desc_t,
                image_mem: *mut ur_exp_image_mem_native_handle_t);
            urBindlessImagesImageFreeExp(context: ur_context_handle_t, device: ur_device_handle_t,
                image_mem: ur_exp_image_mem_native_handle_t);
            urBindlessImagesUnsampledImageCreateExp(context: ur_context_handle_t, device: ur_device_handle_t,
                image_mem: ur_exp_image_mem_native_handle_t, image_format: *const ur_image_format_t,
                image_desc: *const ur_image_desc_t, image: *mut ur_exp_image_native_handle_t);
            urBindlessImagesSampledImageCreateExp(context: ur_context_handle_t, device: ur_device_handle_t,
                image_mem: ur_exp_image_mem_native_handle_t, image_format: *const ur_image_format_t,
                image_desc: *const ur_image_desc_t, sampler_desc: *const ur_sampler_desc_t,
                image: *mut ur_exp_image_native_handle_t);
            urBindlessImagesImageGetInfoExp(context: ur_context_handle_t,
                image_mem: ur_exp_image_mem_native_handle_t, name: ur_image_info_t, value: *mut c_void,
                size_ret: *mut usize);
            urBindlessImagesGetImageMemoryHandleTypeSupportExp(context: ur_context_handle_t,
                device: ur_device_handle_t, image_desc: *const ur_image_desc_t,
                image_format: *const ur_image_format_t, image_mem_handle_type: ur_exp_image_mem_type_t,
                supported_ret: *mut ur_bool_t);
            urBindlessImagesGetImageUnsampledHandleSupportExp(context: ur_context_handle_t,
                device: ur_device_handle_t, image_desc: *const ur_image_desc_t,
                image_format: *const ur_image_format_t, image_mem_handle_type: ur_exp_image_mem_type_t,
                supported_ret: *mut ur_bool_t);
            urBindlessImagesGetImageSampledHandleSupportExp(context: ur_context_handle_t,
                device: ur_device_handle_t, image_desc: *const ur_image_desc_t,
                image_format: *const ur_image_format_t, image_mem_handle_type: ur_exp_image_mem_type_t,
                supported_ret: *mut ur_bool_t);
            urBindlessImagesMipmapGetLevelExp(context: ur_context_handle_t, device: ur_device_handle_t,
                image_mem: ur_exp_image_mem_native_handle_t, mipmap_level: u32,
                level: *mut ur_exp_image_mem_native_handle_t);
            urBindlessImagesMipmapFreeExp(context: ur_context_handle_t, device: ur_device_handle_t,
                mem: ur_exp_image_mem_native_handle_t);
            urBindlessImagesImportExternalMemoryExp(context: ur_context_handle_t, device: ur_device_handle_t,
                size: usize, mem_handle_type: ur_exp_external_mem_type_t,
                external_mem_desc: *mut ur_exp_external_mem_desc_t,
                external_mem: *mut ur_exp_external_mem_handle_t);
            urBindlessImagesMapExternalArrayExp(context: ur_context_handle_t, device: ur_device_handle_t,
                image_format: *const ur_image_format_t, image_desc: *const ur_image_desc_t,
                external_mem: ur_exp_external_mem_handle_t, image_mem: *mut ur_exp_image_mem_native_handle_t);
            urBindlessImagesMapExternalLinearMemoryExp(context: ur_context_handle_t,
                device: ur_device_handle_t, offset: u64, size: u64,
                external_mem: ur_exp_external_mem_handle_t, ret_mem: *mut *mut c_void);
            urBindlessImagesReleaseExternalMemoryExp(context: ur_context_handle_t, device: ur_device_handle_t,
                external_mem: ur_exp_external_mem_handle_t);
            urBindlessImagesFreeMappedLinearMemoryExp(context: ur_context_handle_t,
                device: ur_device_handle_t, mem: *mut c_void);
            urBindlessImagesSupportsImportingHandleTypeExp(device: ur_device_handle_t,
                mem_handle_type: ur_exp_external_mem_type_t, supported_ret: *mut ur_bool_t);
            urBindlessImagesImportExternalSemaphoreExp(context: ur_context_handle_t,
                device: ur_device_handle_t, sem_handle_type: ur_exp_external_semaphore_type_t,
                external_semaphore_desc: *mut ur_exp_external_semaphore_desc_t,
                external_semaphore: *mut ur_exp_external_semaphore_handle_t);
            urBindlessImagesReleaseExternalSemaphoreExp(context: ur_context_handle_t,
                device: ur_device_handle_t, external_semaphore: ur_exp_external_semaphore_handle_t);
            urBindlessImagesWaitExternalSemaphoreExp(queue: ur_queue_handle_t,
                semaphore: ur_exp_external_semaphore_handle_t, has_wait_value: bool, wait_value: u64,
                wait_count: u32, wait_list: *const ur_event_handle_t, event: *mut ur_event_handle_t);
            urBindlessImagesSignalExternalSemaphoreExp(queue: ur_queue_handle_t,
                semaphore: ur_exp_external_semaphore_handle_t, has_signal_value: bool, signal_value: u64,
                wait_count: u32, wait_list: *const ur_event_handle_t, event: *mut ur_event_handle_t);
        }
    };
}
