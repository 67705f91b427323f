//! Platforms, devices and contexts.

use std::sync::mpsc;
use std::{fs, thread};

use super::prelude::*;

cases![
    platform_describes_itself,
    devices_are_listed_by_type,
    core_queries_have_their_sizes,
    text_queries_are_answered,
    limits_are_consistent,
    capabilities_meet_sycls_minimum,
    gpu_figures_are_the_drivers,
    host_figures_are_the_systems,
    listing_makes_no_gpu_context,
    binary_for_the_device_is_selected,
    clocks_advance,
    context_describes_itself,
    context_deleters_run_at_the_last_release,
    any_current_gpu_context_is_tolerated,
];

/// The queries behind SYCL 2020's device descriptors, by the size of their answers.
const SIZED_QUERIES: [(usize, &[pi_device_info]); 3] =
    [(4, WORDS), (8, LONGS), (24, &[PI_DEVICE_INFO_MAX_WORK_ITEM_SIZES])];

const WORDS: &[pi_device_info] = &[
    PI_DEVICE_INFO_VENDOR_ID,
    PI_DEVICE_INFO_MAX_COMPUTE_UNITS,
    PI_DEVICE_INFO_MAX_WORK_ITEM_DIMENSIONS,
    PI_DEVICE_INFO_MAX_CLOCK_FREQUENCY,
    PI_DEVICE_INFO_ADDRESS_BITS,
    PI_DEVICE_INFO_MAX_READ_IMAGE_ARGS,
    PI_DEVICE_INFO_MAX_WRITE_IMAGE_ARGS,
    PI_DEVICE_INFO_MAX_SAMPLERS,
    PI_DEVICE_INFO_MEM_BASE_ADDR_ALIGN,
    PI_DEVICE_INFO_GLOBAL_MEM_CACHE_TYPE,
    PI_DEVICE_INFO_GLOBAL_MEM_CACHELINE_SIZE,
    PI_DEVICE_INFO_MAX_CONSTANT_ARGS,
    PI_DEVICE_INFO_LOCAL_MEM_TYPE,
    PI_DEVICE_INFO_PARTITION_MAX_SUB_DEVICES,
    PI_DEVICE_INFO_MAX_NUM_SUB_GROUPS,
    PI_DEVICE_INFO_REFERENCE_COUNT,
    PI_DEVICE_INFO_IMAGE_SUPPORT,
    PI_DEVICE_INFO_ERROR_CORRECTION_SUPPORT,
    PI_DEVICE_INFO_HOST_UNIFIED_MEMORY,
    PI_DEVICE_INFO_ENDIAN_LITTLE,
    PI_DEVICE_INFO_AVAILABLE,
    PI_DEVICE_INFO_COMPILER_AVAILABLE,
    PI_DEVICE_INFO_LINKER_AVAILABLE,
    PI_DEVICE_INFO_PREFERRED_INTEROP_USER_SYNC,
    PI_DEVICE_INFO_SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS,
];

const LONGS: &[pi_device_info] = &[
    PI_DEVICE_INFO_TYPE,
    PI_DEVICE_INFO_MAX_WORK_GROUP_SIZE,
    PI_DEVICE_INFO_SINGLE_FP_CONFIG,
    PI_DEVICE_INFO_DOUBLE_FP_CONFIG,
    PI_DEVICE_INFO_HALF_FP_CONFIG,
    PI_DEVICE_INFO_QUEUE_PROPERTIES,
    PI_DEVICE_INFO_MAX_MEM_ALLOC_SIZE,
    PI_DEVICE_INFO_IMAGE2D_MAX_WIDTH,
    PI_DEVICE_INFO_IMAGE2D_MAX_HEIGHT,
    PI_DEVICE_INFO_IMAGE3D_MAX_WIDTH,
    PI_DEVICE_INFO_IMAGE3D_MAX_HEIGHT,
    PI_DEVICE_INFO_IMAGE3D_MAX_DEPTH,
    PI_DEVICE_INFO_IMAGE_MAX_BUFFER_SIZE,
    PI_DEVICE_INFO_IMAGE_MAX_ARRAY_SIZE,
    PI_DEVICE_INFO_MAX_PARAMETER_SIZE,
    PI_DEVICE_INFO_GLOBAL_MEM_CACHE_SIZE,
    PI_DEVICE_INFO_GLOBAL_MEM_SIZE,
    PI_DEVICE_INFO_MAX_CONSTANT_BUFFER_SIZE,
    PI_DEVICE_INFO_LOCAL_MEM_SIZE,
    PI_DEVICE_INFO_PROFILING_TIMER_RESOLUTION,
    PI_DEVICE_INFO_EXECUTION_CAPABILITIES,
    PI_DEVICE_INFO_PLATFORM,
    PI_DEVICE_INFO_PRINTF_BUFFER_SIZE,
    PI_DEVICE_INFO_PARENT_DEVICE,
    PI_DEVICE_INFO_PARTITION_AFFINITY_DOMAIN,
];

fn platform_describes_itself(t: &Test) -> Outcome {
    let platform = t.device.platform()?;
    assert!(plugin().platforms()?.contains(&platform));
    for name in [PI_PLATFORM_INFO_NAME, PI_PLATFORM_INFO_VENDOR, PI_PLATFORM_INFO_VERSION] {
        assert_ne!(platform.info(name).text()?, "", "query {name:#x}");
    }
    assert_eq!(platform.info(PI_PLATFORM_INFO_PROFILE).text()?, "FULL_PROFILE");
    platform.info(PI_PLATFORM_INFO_EXTENSIONS).text()?;
    if platform.info(PI_EXT_PLATFORM_INFO_BACKEND).u32()? == PI_EXT_PLATFORM_BACKEND_OPENCL {
        assert!(platform.info(PI_PLATFORM_INFO_VERSION).text()?.starts_with("OpenCL "));
    }
    Ok(())
}

fn devices_are_listed_by_type(t: &Test) -> Outcome {
    let (platform, own_type) = (t.device.platform()?, t.device.info(PI_DEVICE_INFO_TYPE).u64()?);
    for kind in [PI_DEVICE_TYPE_CPU, PI_DEVICE_TYPE_GPU, PI_DEVICE_TYPE_ACC] {
        let listed = platform.devices(kind)?.iter().filter(|device| **device == t.device).count();
        assert_eq!(listed, usize::from(kind == own_type), "type {kind}");
    }
    match t.backend {
        Backend::Cuda | Backend::Hip => assert_eq!(own_type, PI_DEVICE_TYPE_GPU),
        Backend::Host => assert_eq!(own_type, PI_DEVICE_TYPE_CPU),
        Backend::OpenCl => {}
    }
    Ok(())
}

fn core_queries_have_their_sizes(t: &Test) -> Outcome {
    let vector_widths = (PI_DEVICE_INFO_PREFERRED_VECTOR_WIDTH_CHAR
        ..=PI_DEVICE_INFO_PREFERRED_VECTOR_WIDTH_DOUBLE)
        .chain([PI_DEVICE_INFO_PREFERRED_VECTOR_WIDTH_HALF])
        .chain(PI_DEVICE_INFO_NATIVE_VECTOR_WIDTH_CHAR..=PI_DEVICE_INFO_NATIVE_VECTOR_WIDTH_HALF);
    let sized = SIZED_QUERIES.iter().flat_map(|&(size, names)| names.iter().map(move |&name| (size, name)));
    for (size, name) in sized.chain(vector_widths.map(|name| (4, name))) {
        let query = t.device.info(name);
        assert_eq!(query.size().map_err(|error| error.code), Ok(size), "query {name:#x}");
        let mut room = [0xAA; 32];
        query.read_into(&mut room[..size])?;
        assert!(room[size..].iter().all(|&byte| byte == 0xAA), "query {name:#x} wrote past its room");
        assert_fails!(query.read_into(&mut room[..size - 1]), PI_ERROR_INVALID_VALUE);
    }
    Ok(())
}

fn text_queries_are_answered(t: &Test) -> Outcome {
    for name in [
        PI_DEVICE_INFO_NAME,
        PI_DEVICE_INFO_VENDOR,
        PI_DEVICE_INFO_DRIVER_VERSION,
        PI_DEVICE_INFO_VERSION,
        PI_DEVICE_INFO_PROFILE,
        PI_DEVICE_INFO_BACKEND_VERSION,
    ] {
        let text = t.device.info(name).text()?;
        assert_ne!(text, "", "query {name:#x}");
    }
    for name in [PI_DEVICE_INFO_EXTENSIONS, PI_DEVICE_INFO_BUILT_IN_KERNELS, PI_DEVICE_INFO_OPENCL_C_VERSION]
    {
        t.device.info(name).text()?;
    }
    Ok(())
}

fn limits_are_consistent(t: &Test) -> Outcome {
    let info = |name| t.device.info(name);
    let group = info(PI_DEVICE_INFO_MAX_WORK_GROUP_SIZE).usize()?;
    assert_eq!(info(PI_DEVICE_INFO_MAX_WORK_ITEM_DIMENSIONS).u32()?, 3);
    assert!(info(PI_DEVICE_INFO_MAX_WORK_ITEM_SIZES).list()?.iter().all(|size| (1..=group).contains(size)));
    let sub_groups = info(PI_DEVICE_INFO_SUB_GROUP_SIZES_INTEL).list::<usize>()?;
    assert!(!sub_groups.is_empty() && sub_groups.iter().all(|size| size.is_power_of_two() && *size <= group));
    assert!((1..=group).contains(&(info(PI_DEVICE_INFO_MAX_NUM_SUB_GROUPS).u32()? as usize)));
    let memory = info(PI_DEVICE_INFO_GLOBAL_MEM_SIZE).u64()?;
    assert!((memory / 4..=memory).contains(&info(PI_DEVICE_INFO_MAX_MEM_ALLOC_SIZE).u64()?));
    assert!(info(PI_DEVICE_INFO_MEM_BASE_ADDR_ALIGN).u32()?.is_power_of_two());
    assert!(info(PI_DEVICE_INFO_MAX_COMPUTE_UNITS).u32()? > 0);
    assert_eq!(info(PI_DEVICE_INFO_ADDRESS_BITS).u32()?, usize::BITS);
    assert_eq!(info(PI_DEVICE_INFO_PARENT_DEVICE).usize()?, 0);
    Ok(())
}

fn capabilities_meet_sycls_minimum(t: &Test) -> Outcome {
    let info = |name| t.device.info(name);
    assert!(info(PI_DEVICE_INFO_AVAILABLE).flag()? && info(PI_DEVICE_INFO_ENDIAN_LITTLE).flag()?);
    assert!(info(PI_DEVICE_INFO_LOCAL_MEM_SIZE).u64()? >= 32 << 10);
    assert!(info(PI_DEVICE_INFO_MAX_PARAMETER_SIZE).usize()? >= 1024);
    let fence_orders =
        PI_MEMORY_ORDER_RELAXED | PI_MEMORY_ORDER_ACQUIRE | PI_MEMORY_ORDER_RELEASE | PI_MEMORY_ORDER_ACQ_REL;
    for (name, bits) in [
        (PI_DEVICE_INFO_SINGLE_FP_CONFIG, PI_FP_ROUND_TO_NEAREST | PI_FP_INF_NAN),
        (PI_DEVICE_INFO_QUEUE_PROPERTIES, OUT_OF_ORDER | PROFILING),
        (PI_DEVICE_INFO_EXECUTION_CAPABILITIES, PI_EXEC_KERNEL),
        (PI_DEVICE_INFO_USM_HOST_SUPPORT, PI_USM_ACCESS),
        (PI_DEVICE_INFO_USM_DEVICE_SUPPORT, PI_USM_ACCESS),
        (PI_EXT_DEVICE_INFO_ATOMIC_MEMORY_ORDER_CAPABILITIES, PI_MEMORY_ORDER_RELAXED),
        (PI_EXT_DEVICE_INFO_ATOMIC_MEMORY_SCOPE_CAPABILITIES, PI_MEMORY_SCOPE_WORK_GROUP),
        (PI_EXT_DEVICE_INFO_ATOMIC_FENCE_ORDER_CAPABILITIES, fence_orders),
        (PI_EXT_DEVICE_INFO_ATOMIC_FENCE_SCOPE_CAPABILITIES, PI_MEMORY_SCOPE_WORK_GROUP),
    ] {
        assert_eq!(info(name).u64()? & bits, bits, "query {name:#x}");
    }
    Ok(())
}

fn gpu_figures_are_the_drivers(t: &Test) -> Outcome {
    let (driver, info) = (t.idle_driver()?, |name| t.device.info(name));
    let attribute = |cuda, hip| {
        let number = if t.backend == Backend::Cuda { cuda } else { hip };
        output(|out| driver.attribute(out, number, driver.device)).map(|value| value as usize)
    };
    let mut name = [0; 256];
    driver.name(&mut name, 256, driver.device)?;
    assert_eq!(info(PI_DEVICE_INFO_NAME).text()?, std::ffi::CStr::from_bytes_until_nul(&name)?.to_str()?);
    assert_eq!(
        info(PI_DEVICE_INFO_GLOBAL_MEM_SIZE).u64()?,
        output(|out| driver.total_memory(out, driver.device))?
    );
    assert_eq!(info(PI_DEVICE_INFO_MAX_WORK_GROUP_SIZE).usize()?, attribute(1, 56)?);
    assert_eq!(info(PI_DEVICE_INFO_SUB_GROUP_SIZES_INTEL).list::<usize>()?, [attribute(10, 87)?]);
    assert_eq!(info(PI_DEVICE_INFO_MAX_CLOCK_FREQUENCY).u32()? as usize, attribute(13, 5)? / 1000);
    assert_eq!(info(PI_DEVICE_INFO_MAX_COMPUTE_UNITS).u32()? as usize, attribute(16, 63)?);
    assert_eq!(info(PI_DEVICE_INFO_GLOBAL_MEM_CACHE_SIZE).usize()?, attribute(38, 19)?);
    assert_eq!(info(PI_DEVICE_INFO_LOCAL_MEM_SIZE).usize()?, attribute(97, 74)?);
    assert_eq!(t.usm_kinds()?.contains(&Usm::Shared), attribute(83, 24)? != 0);
    assert_eq!(
        info(PI_DEVICE_INFO_VENDOR_ID).u32()?,
        if t.backend == Backend::Cuda { 0x10DE } else { 0x1002 }
    );
    Ok(())
}

fn host_figures_are_the_systems(t: &Test) -> Outcome {
    needs(t.backend == Backend::Host, "needs the host device")?;
    let cores = thread::available_parallelism()?.get();
    assert_eq!(t.device.info(PI_DEVICE_INFO_MAX_COMPUTE_UNITS).u32()? as usize, cores);
    let installed_kib: u64 =
        fs::read_to_string("/proc/meminfo")?.split_whitespace().nth(1).unwrap().parse()?;
    assert!((1..=installed_kib << 10).contains(&t.device.info(PI_DEVICE_INFO_GLOBAL_MEM_SIZE).u64()?));
    Ok(())
}

fn listing_makes_no_gpu_context(t: &Test) -> Outcome {
    needs(t.backend == Backend::Cuda, "only CUDA shows whether a context exists")?;
    core_queries_have_their_sizes(t)?;
    text_queries_are_answered(t)?;
    let driver = t.idle_driver()?;
    let active = || output(|out| driver.primary_state(driver.device, &mut 0, out));
    assert_eq!(active()?, 0);
    t.assert_usable()?;
    assert_eq!(active()?, 1, "the primary context is not the one in use");
    Ok(())
}

fn binary_for_the_device_is_selected(t: &Test) -> Outcome {
    let own = match t.backend {
        Backend::Cuda => __SYCL_PI_DEVICE_BINARY_TARGET_NVPTX64,
        Backend::Hip => __SYCL_PI_DEVICE_BINARY_TARGET_AMDGCN,
        Backend::Host => kernels::HOST_TARGET,
        Backend::OpenCl => __SYCL_PI_DEVICE_BINARY_TARGET_SPIRV64,
    };
    let foreign = __SYCL_PI_DEVICE_BINARY_TARGET_SPIRV64_FPGA;
    assert_eq!(t.device.select_binary(&[own, foreign])?, 0);
    assert_eq!(t.device.select_binary(&[foreign, c"no such target", own])?, 2);
    assert_fails!(t.device.select_binary(&[foreign]), PI_ERROR_INVALID_BINARY);
    Ok(())
}

fn clocks_advance(t: &Test) -> Outcome {
    let before = t.device.clocks()?;
    settle();
    let after = t.device.clocks()?;
    assert!(
        after.0 >= before.0 + 20_000_000 && after.1 >= before.1 + 20_000_000,
        "{before:?}, then {after:?}"
    );
    Ok(())
}

fn context_describes_itself(t: &Test) -> Outcome {
    let context = t.context();
    assert_eq!(context.info(PI_CONTEXT_INFO_NUM_DEVICES).u32()?, 1);
    assert_eq!(context.info(PI_CONTEXT_INFO_DEVICES).list::<usize>()?, [t.device.id()]);
    assert_eq!(context.info(PI_CONTEXT_INFO_REFERENCE_COUNT).u32()?, 1);
    assert_eq!(context.clone().info(PI_CONTEXT_INFO_REFERENCE_COUNT).u32()?, 2);
    Ok(())
}

fn context_deleters_run_at_the_last_release(t: &Test) -> Outcome {
    t.needs_syclone()?;
    let (context, (deleted, deletions)) = (Context::new(t.devices())?, mpsc::channel());
    context.on_delete(move || deleted.send(()).unwrap())?;
    drop(context.clone());
    assert!(deletions.try_recv().is_err());
    drop(context);
    Ok(deletions.try_recv()?)
}

fn any_current_gpu_context_is_tolerated(t: &Test) -> Outcome {
    needs(t.backend == Backend::Cuda, "only CUDA has several contexts for a device")?;
    let driver = t.idle_driver()?;
    let foreign = output(|out| driver.create_context(out, 0, driver.device))?;
    t.assert_usable()?;
    for current in [foreign, 0] {
        driver.set_context(current)?;
        let (queue, data) = (t.queue_with(DEFAULT_STREAM)?, t.on_device(&vec![4u32; 1 << 20])?);
        driver.set_context(current)?;
        queue.launch(&t.kernel("append", &[&data, &2])?, 1)?;
        driver.set_context(current)?;
        assert_eq!(queue.download(&data)?[..2], [42, 4]);
    }
    assert_eq!(t.context().native()?, driver.enter()?);
    Ok(())
}
