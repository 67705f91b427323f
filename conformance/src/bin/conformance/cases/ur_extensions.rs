//! Extensions that only Unified Runtime has. Every call here passes live handles, and pointers that are
//! null, references or device addresses.

use std::fs::File;
use std::os::fd::{FromRawFd, IntoRawFd};
use std::os::unix::fs::FileExt;
use std::ptr::{self, null, null_mut};

use syclone_conformance::call_ur;
use ur_abi::v2026_2::*;
use ur_abi::*;

use super::prelude::*;

cases![
    physical_memory_keeps_its_contents_at_a_new_address,
    a_queue_reuses_what_it_freed_and_another_does_not,
    a_pool_counts_zeroes_and_limits,
    a_host_task_runs_in_order_on_another_thread,
    waiting_for_the_device_covers_every_queue,
    kernels_reach_registered_memory,
    shared_memory_opens_in_its_own_process,
    a_file_is_imported_as_memory,
];

macro_rules! ur {
    (2026: $($call:tt)*) => { ur!(ur::functions_of_2026_2() => $($call)*) };
    ($($call:tt)*) => {
        // SAFETY: see the top of this file.
        unsafe { call_ur!($($call)*) }
    };
}

fn handles(t: &Test) -> (ur_context_handle_t, ur_device_handle_t) {
    (t.context().raw().cast(), t.device.raw().cast())
}

fn needs_feature(t: &Test, query: ur_device_info_t, feature: &str) -> Outcome {
    let mut is_offered = 0u8;
    let asked =
        ur!(urDeviceGetInfo(handles(t).1, query, 1, ptr::from_mut(&mut is_offered).cast(), null_mut()));
    needs(asked.is_ok() && is_offered != 0, &format!("needs {feature}, through Unified Runtime"))
}

fn words(start: *mut c_void, length: usize) -> Array<u32> {
    Array::mapped(Address(start as usize), length)
}

fn physical_memory_keeps_its_contents_at_a_new_address(t: &Test) -> Outcome {
    needs_feature(t, UR_DEVICE_INFO_VIRTUAL_MEMORY_SUPPORT, "virtual memory")?;
    let ((context, device), queue, mut page) = (handles(t), t.queue()?, 0usize);
    let (query, answer) = (UR_VIRTUAL_MEM_GRANULARITY_INFO_MINIMUM, ptr::from_mut(&mut page).cast());
    ur!(urVirtualMemGranularityGetInfo(context, device, 1, query, 8, answer, null_mut()))?;
    let start = output(|start| ur!(urVirtualMemReserve(context, null(), 2 * page, start)))?;
    let create = || output(|memory| ur!(urPhysicalMemCreate(context, device, page, null(), memory)));
    let map = |index: usize, memory| {
        ur!(urVirtualMemMap(
            context,
            start.wrapping_add(index * page),
            page,
            memory,
            0,
            UR_VIRTUAL_MEM_ACCESS_FLAG_READ_WRITE
        ))
    };

    let (first, second, all) = (create()?, create()?, words(start, page / 2));
    map(0, first).and(map(1, second))?;
    queue.upload(&all, &counting(page as u32 / 2))?;
    queue.launch(&t.kernel("append", &[&all, &7])?, Range::new([page / 2]).in_groups_of([256]))?;
    if t.is_syclone {
        assert_fails!(map(1, first), PI_ERROR_INVALID_VALUE);
        assert_fails!(ur!(urVirtualMemUnmap(context, start, page / 2)), PI_ERROR_INVALID_VALUE);
        assert_fails!(ur!(urVirtualMemFree(context, start, 2 * page)), PI_ERROR_INVALID_OPERATION);
    }
    ur!(urVirtualMemUnmap(context, start, 2 * page))?;
    map(0, second).and(map(1, first))?;
    ur!(urPhysicalMemRelease(first)).and(ur!(urPhysicalMemRelease(second)))?;

    let mut expected: Vec<_> = (0..page as u32 / 2).map(|index| index * 10 + 7).collect();
    expected.rotate_left(page / 4);
    assert_same!(queue.download(&all)?, expected);
    Ok(ur!(urVirtualMemUnmap(context, start, 2 * page)).and(ur!(urVirtualMemFree(
        context,
        start,
        2 * page
    )))?)
}

fn allocate(queue: &Queue, pool: ur_usm_pool_handle_t, size: usize) -> Result<*mut c_void> {
    output(|start| {
        ur!(urEnqueueUSMDeviceAllocExp(queue.raw().cast(), pool, size, null(), 0, null(), start, null_mut()))
    })
}

fn free(queue: &Queue, start: *mut c_void) -> Result {
    ur!(urEnqueueUSMFreeExp(queue.raw().cast(), null_mut(), start, 0, null(), null_mut()))
}

fn a_queue_reuses_what_it_freed_and_another_does_not(t: &Test) -> Outcome {
    needs_feature(t, UR_DEVICE_INFO_ASYNC_USM_ALLOCATIONS_SUPPORT_EXP, "allocation on a queue")?;
    let (gate, queue, other, result) = (t.gate()?, t.queue()?, t.queue()?, t.on_host(&[0u32; 128])?);
    let first = allocate(&queue, null_mut(), 256)?;
    let store = t.kernel("store", &[&words(first, 64), &1])?;
    gate.hold(&queue)?;
    queue.launch(&store, 64)?;
    queue.copy(&result, &words(first, 64), 256)?;
    free(&queue, first)?;
    assert_ne!(allocate(&other, null_mut(), 256)?, first);
    assert_eq!(allocate(&queue, null_mut(), 256)?, first);
    store.set(1, &2)?;
    queue.launch(&store, 64)?;
    queue.copy(result.at(64), &words(first, 64), 256)?;
    free(&queue, first)?;
    gate.open();
    queue.finish()?;
    assert_same!(result.to_vec(), [[1; 64], [2; 64]].concat());
    t.needs_syclone()?;
    assert_fails!(free(&queue, first), PI_ERROR_INVALID_VALUE);
    Ok(())
}

fn a_pool_counts_zeroes_and_limits(t: &Test) -> Outcome {
    t.needs_syclone()?;
    let ((context, device), queue) = (handles(t), t.queue()?);
    let limits = ur_usm_pool_limits_desc_t {
        stype: UR_STRUCTURE_TYPE_USM_POOL_LIMITS_DESC,
        maxPoolableSize: 1000,
        ..Default::default()
    };
    let (stype, flags) = (UR_STRUCTURE_TYPE_USM_POOL_DESC, UR_USM_POOL_FLAG_ZERO_INITIALIZE_BLOCK);
    let mut description = ur_usm_pool_desc_t { stype, pNext: ptr::from_ref(&limits).cast(), flags };
    let pool = output(|pool| ur!(urUSMPoolCreateExp(context, device, &mut description, pool)))?;
    let ask = |query| {
        output(|size: &mut usize| {
            ur!(urUSMPoolGetInfoExp(pool, query, ptr::from_mut(size).cast(), null_mut()))
        })
    };
    for _ in 0..2 {
        let start = allocate(&queue, pool, 800)?;
        assert_same!(queue.download(&words(start, 200))?, [0; 200]);
        queue.launch(&t.kernel("store", &[&words(start, 200), &1])?, 200)?;
        assert_fails!(allocate(&queue, pool, 201), PI_ERROR_MEM_OBJECT_ALLOCATION_FAILURE);
        assert_eq!(ask(UR_USM_POOL_INFO_USED_CURRENT_EXP)?, 800);
        free(&queue, start)?;
    }
    assert_eq!([ask(UR_USM_POOL_INFO_USED_CURRENT_EXP)?, ask(UR_USM_POOL_INFO_USED_HIGH_EXP)?], [0, 800]);
    Ok(ur!(urUSMPoolDestroyExp(context, device, pool))?)
}

fn a_host_task_runs_in_order_on_another_thread(t: &Test) -> Outcome {
    /// Waits until the second word is set, and appends 2 to the first.
    extern "C" fn task(start: *mut c_void) {
        let words = words(start, 2);
        eventually("the caller went on", || words.get(1) != 0);
        words.set(0, words.get(0) * 10 + 2);
    }
    needs(!t.serial_device, "needs a task that keeps running")?;
    let (data, queue) = (t.on_host(&[0u32; 2])?, t.queue()?);
    queue.launch(&t.kernel("append", &[&data, &1])?, 1)?;
    ur!(2026: urEnqueueHostTaskExp(queue.raw().cast(), Some(task), data.at(0).0 as _, null(), 0, null(), null_mut()))?;
    queue.launch(&t.kernel("append", &[&data, &3])?, 1)?;
    settle();
    data.set(1, 1);
    queue.finish()?;
    assert_eq!(data.get(0), 123);
    Ok(())
}

fn waiting_for_the_device_covers_every_queue(t: &Test) -> Outcome {
    let wait = || ur!(2026: urDeviceWaitExp(t.device.raw().cast()));
    wait()?;
    let (gate, queue, data, result) =
        (t.gate()?, t.queue()?, t.on_device(&[4u32])?, Array::pageable(&[0u32]));
    gate.hold(&queue)?;
    queue.launch(&t.kernel("append", &[&data, &2])?, 1)?;
    queue.copy(&result, &data, 4)?;
    std::thread::scope(|scope| {
        scope.spawn(|| {
            settle();
            gate.open();
        });
        wait().map(|()| assert_eq!(result.get(0), 42))
    })?;
    Ok(())
}

fn kernels_reach_registered_memory(t: &Test) -> Outcome {
    needs_feature(t, UR_DEVICE_INFO_USM_HOST_ALLOC_REGISTER_SUPPORT_EXP, "registered memory")?;
    let (context, memory) = (handles(t).0, Array::pageable(&[4u32; 2048]));
    let start = memory.at(0).0.next_multiple_of(4096) as *mut c_void;
    let kind = || t.context().pointer_info(Address(start as usize), PI_MEM_ALLOC_TYPE).u32();
    ur!(2026: urUSMHostAllocRegisterExp(context, start, 4096, null()))?;
    assert_eq!(kind()?, PI_MEM_TYPE_HOST);
    t.queue()?.launch(&t.kernel("append", &[&words(start, 1024), &2])?, 1024)?.wait()?;
    ur!(2026: urUSMHostAllocUnregisterExp(context, start))?;
    assert_same!(words(start, 1024).to_vec(), [42; 1024]);
    assert_eq!(kind()?, PI_MEM_TYPE_UNKNOWN);
    Ok(())
}

fn shared_memory_opens_in_its_own_process(t: &Test) -> Outcome {
    needs_feature(t, UR_DEVICE_INFO_IPC_MEMORY_SUPPORT_EXP, "memory that processes share")?;
    let ((context, device), data, mut size) = (handles(t), t.on_device(&counting(64))?, 0);
    let handle =
        output(|handle| ur!(2026: urIPCGetMemHandleExp(context, data.at(0).0 as _, handle, &mut size)))?;
    let start = output(|start| ur!(2026: urIPCOpenMemHandleExp(context, device, handle, size, start)))?;
    assert_same!(t.queue()?.download(&words(start, 64))?, counting(64));
    ur!(2026: urIPCCloseMemHandleExp(context, start))?;
    assert_fails!(ur!(2026: urIPCCloseMemHandleExp(context, start)), PI_ERROR_INVALID_VALUE);
    Ok(ur!(2026: urIPCPutMemHandleExp(context, handle))?)
}

fn a_file_is_imported_as_memory(t: &Test) -> Outcome {
    needs(t.backend == Backend::Host, "a GPU imports only what a graphics driver exported")?;
    // SAFETY: the descriptor is new.
    let file = unsafe { File::from_raw_fd(libc::memfd_create(c"memory".as_ptr(), 0)) };
    file.write_all_at(bytemuck::cast_slice(&[4u32; 128]), 0)?;
    let (stype, (context, device)) = (UR_STRUCTURE_TYPE_EXP_FILE_DESCRIPTOR, handles(t));
    let descriptor = ur_exp_file_descriptor_t { stype, pNext: null(), fd: file.try_clone()?.into_raw_fd() };
    let mut source =
        ur_exp_external_mem_desc_t { pNext: ptr::from_ref(&descriptor).cast(), ..Default::default() };
    let kind = UR_EXP_EXTERNAL_MEM_TYPE_OPAQUE_FD;
    let memory = output(|memory| {
        ur!(urBindlessImagesImportExternalMemoryExp(context, device, 512, kind, &mut source, memory))
    })?;
    let map = |size| {
        output(|start| {
            ur!(urBindlessImagesMapExternalLinearMemoryExp(context, device, 256, size, memory, start))
        })
    };
    assert_fails!(map(257), PI_ERROR_INVALID_VALUE);
    let start = map(256)?;
    ur!(urBindlessImagesReleaseExternalMemoryExp(context, device, memory))?;
    t.queue()?.launch(&t.kernel("append", &[&words(start, 64), &2])?, 64)?.wait()?;
    ur!(urBindlessImagesFreeMappedLinearMemoryExp(context, device, start))?;

    let mut contents = [0u32; 128];
    file.read_exact_at(bytemuck::cast_slice_mut(&mut contents), 0)?;
    assert_same!(contents, [[4; 64], [42; 64]].concat());
    Ok(())
}
