//! Each PI call that the client makes, as a call of UR.

use std::mem::transmute;

use ur_abi::*;

use super::convert::*;
use super::kernels::{self, Argument};
use super::queries::{self, ask};
use super::{ALL_ABSENT, Calls, adapter};

/// A query whose leading arguments are the same in both ABIs.
macro_rules! query {
    ($queries:ident, $name:ident($($subject:ident),+)) => {
        |$($subject),+, name, room, answer, size| {
            ask(queries::$queries, name, (room, answer, size), |name, room, answer, size| {
                ur!($name($($subject),+, name, room, answer, size))
            })
        }
    };
}

/// A call whose arguments are the same in both ABIs.
macro_rules! same {
    ($name:ident($($argument:ident)*)) => { |$($argument),*| ur!($name($($argument),*)) };
}

/// The same, for a command, which has a queue before these and a wait list and an event after them.
macro_rules! command {
    ($name:ident($($argument:ident)*)) => { same!($name(queue $($argument)* count waits event)) };
}

/// The same, for a command of a command buffer, to which UR adds events and a handle.
macro_rules! recorded {
    ($name:ident($($argument:ident)*)) => {
        |buffer, $($argument,)* count, after, point| {
            ur!($name(buffer, $($argument,)* count, after, 0, Null, point, Null, Null))
        }
    };
}

pub const CALLS: Calls = Calls {
    piTearDown: |_| ur!(urAdapterRelease(adapter())),
    piPluginGetLastError: |message| {
        let mut code = 0;
        ur!(urAdapterGetLastError(adapter(), message, &mut code));
        code
    },
    piPlatformsGet: |room, list, count| ur!(urPlatformGet(adapter(), room, list, count)),
    piPlatformGetInfo: query!(PLATFORM, urPlatformGetInfo(platform)),

    piDevicesGet: |platform, kind, room, list, count| {
        ur!(urDeviceGet(platform, to_ur(DEVICE_TYPES, kind), room, list, count))
    },
    piDeviceGetInfo: query!(DEVICE, urDeviceGetInfo(device)),
    piDeviceRetain: same!(urDeviceRetain(device)),
    piDeviceRelease: same!(urDeviceRelease(device)),
    piGetDeviceAndHostTimer: same!(urDeviceGetGlobalTimestamps(device device_time host_time)),
    piextDeviceGetNativeHandle: same!(urDeviceGetNativeHandle(device native)),
    piextDeviceCreateWithNativeHandle: |native, _, device| {
        ur!(urDeviceCreateWithNativeHandle(native, adapter(), Null, device))
    },
    piextDeviceSelectBinary: |device, images, count, index| {
        let describe = |index| ur_device_binary_t {
            stype: UR_STRUCTURE_TYPE_DEVICE_BINARY,
            pDeviceTargetSpec: read(read(images.wrapping_add(index).cast_const()).cast_const())
                .DeviceTargetSpec,
            ..Default::default()
        };
        let images: Vec<_> = (0..count as usize).map(describe).collect();
        ur!(urDeviceSelectBinary(device, images.as_ptr(), count, index))
    },

    piContextCreate: |_, count, devices, _, _, context| ur!(urContextCreate(count, devices, Null, context)),
    piContextGetInfo: query!(CONTEXT, urContextGetInfo(context)),
    piContextRetain: same!(urContextRetain(context)),
    piContextRelease: same!(urContextRelease(context)),
    piextContextSetExtendedDeleter: same!(urContextSetExtendedDeleter(context deleter data)),
    piextContextGetNativeHandle: same!(urContextGetNativeHandle(context native)),
    piextContextCreateWithNativeHandle: |native, count, devices, owned, context| {
        ur!(urContextCreateWithNativeHandle(native, adapter(), count, devices, &ownership(owned), context))
    },

    piextQueueCreate: |context, device, properties, queue| {
        ur!(urQueueCreate(context, device, &queue_properties(properties), queue))
    },
    piQueueGetInfo: query!(QUEUE, urQueueGetInfo(queue)),
    piQueueRetain: same!(urQueueRetain(queue)),
    piQueueRelease: same!(urQueueRelease(queue)),
    piQueueFinish: same!(urQueueFinish(queue)),
    piQueueFlush: same!(urQueueFlush(queue)),
    piextQueueGetNativeHandle: |queue, native, _| ur!(urQueueGetNativeHandle(queue, Null, native)),
    piextQueueCreateWithNativeHandle: |native, _, context, device, owned, _, queue| {
        ur!(urQueueCreateWithNativeHandle(native, context, device, &ownership(owned), queue))
    },
    piEnqueueEventsWait: command!(urEnqueueEventsWait()),
    piEnqueueEventsWaitWithBarrier: command!(urEnqueueEventsWaitWithBarrier()),

    piEventGetInfo: query!(EVENT, urEventGetInfo(event)),
    piEventGetProfilingInfo: query!(PROFILING, urEventGetProfilingInfo(event)),
    piEventsWait: same!(urEventWait(count events)),
    piEventRetain: same!(urEventRetain(event)),
    piEventRelease: same!(urEventRelease(event)),
    piextEventGetNativeHandle: same!(urEventGetNativeHandle(event native)),
    piextEventCreateWithNativeHandle: |native, context, owned, event| {
        ur!(urEventCreateWithNativeHandle(native, context, &ownership(owned), event))
    },
    piEventSetCallback: |event, status, callback, data| {
        // SAFETY: the signatures differ only in the names of their types and in a sign.
        let callback: ur_event_callback_t = unsafe { transmute(callback) };
        ur!(urEventSetCallback(event, status, callback, data))
    },

    piMemBufferCreate: |context, flags, size, pHost, buffer, _| {
        let properties = ur_buffer_properties_t {
            stype: UR_STRUCTURE_TYPE_BUFFER_PROPERTIES,
            pHost,
            ..Default::default()
        };
        ur!(urMemBufferCreate(context, flags, size, &properties, buffer))
    },
    piMemBufferPartition: |buffer, flags, _, region, part| {
        let [origin, size] = read(region.cast());
        let region =
            ur_buffer_region_t { stype: UR_STRUCTURE_TYPE_BUFFER_REGION, origin, size, ..Default::default() };
        ur!(urMemBufferPartition(buffer, flags, UR_BUFFER_CREATE_TYPE_REGION, &region, part))
    },
    piMemGetInfo: query!(MEMORY, urMemGetInfo(memory)),
    piMemRetain: same!(urMemRetain(memory)),
    piMemRelease: same!(urMemRelease(memory)),
    piextMemGetNativeHandle: same!(urMemGetNativeHandle(memory device native)),
    piextMemCreateWithNativeHandle: |native, context, owned, buffer| {
        ur!(urMemBufferCreateWithNativeHandle(native, context, &ownership(owned), buffer))
    },
    piEnqueueMemBufferRead: command!(urEnqueueMemBufferRead(buffer blocking offset size to)),
    piEnqueueMemBufferWrite: command!(urEnqueueMemBufferWrite(buffer blocking offset size from)),
    piEnqueueMemBufferCopy: command!(urEnqueueMemBufferCopy(from to from_offset to_offset size)),
    piEnqueueMemBufferFill: command!(urEnqueueMemBufferFill(buffer pattern period offset size)),
    piEnqueueMemBufferReadRect: command!(urEnqueueMemBufferReadRect(buffer blocking at host_at extent row slice host_row host_slice to)),
    piEnqueueMemBufferWriteRect: command!(urEnqueueMemBufferWriteRect(buffer blocking at host_at extent row slice host_row host_slice from)),
    piEnqueueMemBufferCopyRect: command!(urEnqueueMemBufferCopyRect(from to from_at to_at extent from_row from_slice to_row to_slice)),
    piEnqueueMemBufferMap: same!(urEnqueueMemBufferMap(queue buffer blocking flags offset size count waits event mapped)),
    piEnqueueMemUnmap: command!(urEnqueueMemUnmap(buffer mapped)),

    piMemImageCreate: |context, flags, format, shape, host, image| {
        let (format, shape) = (image_format(read(format)), image_shape(read(shape)));
        ur!(urMemImageCreate(context, flags, &format, &shape, host, image))
    },
    piMemImageGetInfo: query!(IMAGE, urMemImageGetInfo(image)),
    piEnqueueMemImageRead: command!(urEnqueueMemImageRead(image blocking at extent row slice to)),
    piEnqueueMemImageWrite: command!(urEnqueueMemImageWrite(image blocking at extent row slice from)),
    piEnqueueMemImageCopy: command!(urEnqueueMemImageCopy(from to from_at to_at extent)),
    piSamplerCreate: |context, properties, sampler| {
        let mode = sampler_mode(read(properties.cast()));
        ur!(urSamplerCreate(context, &mode, sampler))
    },
    piSamplerGetInfo: query!(SAMPLER, urSamplerGetInfo(sampler)),
    piSamplerRetain: same!(urSamplerRetain(sampler)),
    piSamplerRelease: same!(urSamplerRelease(sampler)),

    piextUSMHostAlloc: |result, context, _, size, align| {
        ur!(urUSMHostAlloc(context, &alignment(align), Null, size, result))
    },
    piextUSMDeviceAlloc: |result, context, device, _, size, align| {
        ur!(urUSMDeviceAlloc(context, device, &alignment(align), Null, size, result))
    },
    piextUSMSharedAlloc: |result, context, device, _, size, align| {
        ur!(urUSMSharedAlloc(context, device, &alignment(align), Null, size, result))
    },
    piextUSMFree: same!(urUSMFree(context pointer)),
    piextUSMGetMemAllocInfo: query!(ALLOCATION, urUSMGetMemAllocInfo(context, pointer)),
    piextUSMEnqueueMemcpy: command!(urEnqueueUSMMemcpy(blocking to from size)),
    piextUSMEnqueueMemcpy2D: command!(urEnqueueUSMMemcpy2D(blocking to to_pitch from from_pitch width height)),
    // The client fills a plain range as one row, and an adapter need not have the call for rows.
    piextUSMEnqueueFill2D: |queue, to, pitch, period, pattern, width, height, count, waits, event| {
        if height == 1 && pitch == width {
            ur!(urEnqueueUSMFill(queue, to, period, pattern, width, count, waits, event))
        } else {
            ur!(urEnqueueUSMFill2D(queue, to, pitch, period, pattern, width, height, count, waits, event))
        }
    },
    piextUSMEnqueueMemset: |queue, to, value, size, count, waits, event| {
        ur!(urEnqueueUSMFill(queue, to, 1, &raw const value, size, count, waits, event))
    },
    piextUSMEnqueueMemset2D: |queue, to, pitch, value, width, height, count, waits, event| {
        ur!(urEnqueueUSMFill2D(queue, to, pitch, 1, &raw const value, width, height, count, waits, event))
    },
    piextUSMEnqueuePrefetch: command!(urEnqueueUSMPrefetch(memory size flags)),
    piextUSMEnqueueMemAdvise: |queue, memory, size, advice, event| {
        ur!(urEnqueueUSMAdvise(
            queue,
            memory,
            size,
            bits_to_ur(ADVICE, advice).max(UR_USM_ADVICE_FLAG_DEFAULT),
            event
        ))
    },

    piProgramCreateWithBinary: |context, count, devices, sizes, binaries, entries, metadata, _, program| {
        let describe = |index| {
            let entry = read(read(metadata.wrapping_add(index)).cast_const());
            let value = ur_program_metadata_value_t { pData: entry.ValAddr };
            ur_program_metadata_t {
                pName: entry.Name,
                r#type: UR_PROGRAM_METADATA_TYPE_BYTE_ARRAY,
                size: entry.ValSize as usize,
                value,
            }
        };
        let metadata: Vec<_> = (0..entries).map(describe).collect();
        let properties = ur_program_properties_t {
            stype: UR_STRUCTURE_TYPE_PROGRAM_PROPERTIES,
            count: entries as u32,
            pMetadatas: metadata.as_ptr(),
            ..Default::default()
        };
        ur!(urProgramCreateWithBinary(context, count, devices, sizes, binaries, &properties, program))
    },
    piProgramBuild: |program, count, devices, options, _, _| kernels::build(program, count, devices, options),
    piProgramCompile: |program, count, devices, options, _, _, _, _, _| {
        kernels::compile(program, count, devices, options)
    },
    piProgramLink: |context, count, devices, options, length, inputs, _, _, linked| {
        kernels::link(context, (count, devices), options, (length, inputs), linked)
    },
    piProgramGetInfo: query!(PROGRAM, urProgramGetInfo(program)),
    piProgramGetBuildInfo: query!(BUILD, urProgramGetBuildInfo(program, device)),
    piProgramRetain: same!(urProgramRetain(program)),
    piProgramRelease: same!(urProgramRelease(program)),
    piextGetGlobalVariablePointer: same!(urProgramGetGlobalVariablePointer(device program name size address)),
    piextEnqueueDeviceGlobalVariableRead: command!(urEnqueueDeviceGlobalVariableRead(program name blocking size offset to)),
    piextEnqueueDeviceGlobalVariableWrite: command!(urEnqueueDeviceGlobalVariableWrite(program name blocking size offset from)),

    piKernelCreate: kernels::create,
    piKernelGetInfo: query!(KERNEL, urKernelGetInfo(kernel)),
    piKernelGetGroupInfo: query!(GROUP, urKernelGetGroupInfo(kernel, device)),
    piKernelGetSubGroupInfo: |kernel, device, name, _, _, room, answer, size| {
        (query!(SUB_GROUP, urKernelGetSubGroupInfo(kernel, device)))(kernel, device, name, room, answer, size)
    },
    piKernelRetain: same!(urKernelRetain(kernel)),
    piKernelRelease: same!(urKernelRelease(kernel)),
    piKernelSetExecInfo: |kernel, _, _, value| {
        ur!(urKernelSetExecInfo(kernel, UR_KERNEL_EXEC_INFO_USM_INDIRECT_ACCESS, 1, Null, value))
    },
    piKernelSetArg: |kernel, index, size, value| {
        kernels::set(
            kernel,
            index,
            if value.is_null() { Argument::Local(size) } else { Argument::Value(value, size) },
        )
    },
    piextKernelSetArgPointer: |kernel, index, _, place| {
        kernels::set(kernel, index, Argument::Pointer(read(place.cast())))
    },
    piextKernelSetArgMemObj: |kernel, index, _, place| {
        kernels::set(kernel, index, Argument::Memory(read(place)))
    },
    piextKernelSetArgSampler: |kernel, index, place| {
        kernels::set(kernel, index, Argument::Sampler(read(place)))
    },
    piEnqueueKernelLaunch: kernels::launch,
    piextProgramCreateWithNativeHandle: |native, context, _, program| {
        ur!(urProgramCreateWithNativeHandle(native, context, Null, program))
    },
    piextProgramGetNativeHandle: same!(urProgramGetNativeHandle(program native)),
    piextKernelGetNativeHandle: same!(urKernelGetNativeHandle(kernel native)),
    piextEnablePeerAccess: same!(urUsmP2PEnablePeerAccessExp(device peer)),
    piextDisablePeerAccess: same!(urUsmP2PDisablePeerAccessExp(device peer)),
    piextPeerAccessGetInfo: same!(urUsmP2PPeerAccessGetInfoExp(device peer name room answer size)),
    piextUSMImport: |start, size, context| ur!(urUSMImportExp(context, start, size)),
    piextUSMRelease: |start, context| ur!(urUSMReleaseExp(context, start)),

    piextCommandBufferCreate: |context, device, _, buffer| {
        let stype = UR_STRUCTURE_TYPE_EXP_COMMAND_BUFFER_DESC;
        let description = ur_exp_command_buffer_desc_t { stype, isUpdatable: 1, ..Default::default() };
        ur!(urCommandBufferCreateExp(context, device, &description, buffer))
    },
    piextCommandBufferRelease: same!(urCommandBufferReleaseExp(buffer)),
    piextCommandBufferFinalize: same!(urCommandBufferFinalizeExp(buffer)),
    piextCommandBufferNDRangeKernel: kernels::record,
    piextCommandBufferMemcpyUSM: recorded!(urCommandBufferAppendUSMMemcpyExp(to from size)),
    piextCommandBufferFillUSM: recorded!(urCommandBufferAppendUSMFillExp(to pattern period size)),
    piextCommandBufferPrefetchUSM: recorded!(urCommandBufferAppendUSMPrefetchExp(memory size flags)),
    piextCommandBufferMemBufferRead: recorded!(urCommandBufferAppendMemBufferReadExp(from offset size to)),
    piextEnqueueCommandBuffer: |buffer, queue, count, waits, event| {
        ur!(urEnqueueCommandBufferExp(queue, buffer, count, waits, event))
    },
    ..ALL_ABSENT
};
