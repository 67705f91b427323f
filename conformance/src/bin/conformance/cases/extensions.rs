//! Smaller extensions that PI has.

use std::ptr::{null, null_mut};

use syclone_conformance::call;

use super::prelude::*;

cases![
    imported_memory_is_copied_and_is_not_usm,
    as_many_groups_as_suggested_run_together,
    a_native_program_goes_out_and_comes_back,
    a_program_is_built_when_its_native_handle_is_taken,
];

fn imported_memory_is_copied_and_is_not_usm(t: &Test) -> Outcome {
    const SIZE: usize = 1 << 20;
    let (bytes, queue, context) = (noise(2 * SIZE, 1), t.queue()?, t.context().raw());
    let (memory, data) = (Array::pageable(&bytes), t.on_device(&vec![0u8; SIZE])?);
    // SAFETY: the memory outlives its import.
    unsafe { call!(piextUSMImport(memory.at(0).0 as _, SIZE, context)) }?;
    assert_eq!(t.context().pointer_info(memory.at(0), PI_MEM_ALLOC_TYPE).u32()?, PI_MEM_TYPE_UNKNOWN);
    // The second starts in the imported half and ends beyond it.
    for start in [0, SIZE / 2] {
        queue.copy(&data, memory.at(start), SIZE)?;
        assert_same!(queue.download(&data)?, bytes[start..start + SIZE]);
    }
    // SAFETY: as above.
    unsafe { call!(piextUSMRelease(memory.at(0).0 as _, context)) }?;
    queue.copy(&memory, &data, SIZE)?.wait()?;
    assert_same!(memory.to_vec()[..SIZE], bytes[SIZE / 2..][..SIZE]);
    Ok(())
}

fn as_many_groups_as_suggested_run_together(t: &Test) -> Outcome {
    let (counter, queue) = (t.on_host(&[0u32])?, t.queue()?);
    let kernel = t.kernel("count", &[&counter])?;
    // SAFETY: the handles are live, and each list has one length.
    let (suggest, launch) = unsafe {
        (
            |items| {
                output(|count| {
                    call!(piextKernelSuggestMaxCooperativeGroupCount(kernel.raw(), items, 0, count))
                })
            },
            |items: usize| {
                call!(piextEnqueueCooperativeKernelLaunch(
                    queue.raw(),
                    kernel.raw(),
                    1,
                    null(),
                    &items,
                    &64,
                    0,
                    null(),
                    null_mut()
                ))
            },
        )
    };
    let groups = suggest(64)?;
    assert!(groups >= t.device.info(PI_DEVICE_INFO_MAX_COMPUTE_UNITS).u32()?);
    assert_eq!(suggest(1 << 20)?, 0);
    let launched = launch(64 * groups as usize);
    needs(
        !launched.as_ref().is_err_and(|error| error.is(PI_ERROR_UNSUPPORTED_FEATURE)),
        "needs cooperative launches",
    )?;
    launched.and_then(|()| queue.finish())?;
    assert_eq!(counter.get(0), 64 * groups);
    assert_fails!(launch(64 * 64 * groups as usize), PI_ERROR_OUT_OF_RESOURCES);
    Ok(())
}

fn a_native_program_goes_out_and_comes_back(t: &Test) -> Outcome {
    t.idle_driver()?;
    let (data, queue) = (t.on_device(&[4u32; 64])?, t.queue()?);
    // SAFETY: the handles are live.
    let (module, function_of) = unsafe {
        (
            output(|module| call!(piextProgramGetNativeHandle(t.program().raw(), module)))?,
            |kernel: &Kernel| output(|function| call!(piextKernelGetNativeHandle(kernel.raw(), function))),
        )
    };
    let function = function_of(&t.kernel("append", &[])?)?;
    assert!(module != 0 && function != 0);
    if t.backend == Backend::Hip {
        assert_fails!(t.context().program_from_native(module), PI_ERROR_UNSUPPORTED_FEATURE);
        return Ok(());
    }
    let kernel = t.context().program_from_native(module)?.kernel("append", &[&data, &2])?;
    assert_eq!(function_of(&kernel)?, function);
    queue.launch(&kernel, 64)?;
    assert_same!(queue.download(&data)?, [42; 64]);
    drop(kernel);
    t.assert_usable()
}

fn a_program_is_built_when_its_native_handle_is_taken(t: &Test) -> Outcome {
    t.idle_driver()?;
    let program = t.context().program(t.devices(), &t.binary, &[])?;
    // SAFETY: the handle is live.
    assert_ne!(unsafe { output(|module| call!(piextProgramGetNativeHandle(program.raw(), module))) }?, 0);
    Ok(program.kernel("append", &[]).map(drop)?)
}
