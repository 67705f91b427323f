//! What belongs to PI's own boundary: loading, the table, messages and null pointers.

use std::ffi::CStr;
use std::path::Path;
use std::ptr::{null, null_mut};
use std::{fs, io, os};

use syclone_conformance::call;

use super::prelude::*;

cases![
    init_fills_every_slot,
    init_refuses_other_versions,
    a_second_name_by_symlink_lists_nothing_twice,
    a_second_name_by_copy_lists_nothing_twice,
    last_error_is_the_calling_threads,
    nothing_is_printed,
    backend_options_are_known,
    the_older_queue_call_takes_flags,
    null_pointers_are_refused,
    malformed_wait_lists_are_refused,
    unsupported_features_say_so,
];

/// Each slot's name, and whether it is filled.
fn slots(table: &FunctionTable) -> Vec<(&'static str, bool)> {
    macro_rules! list {
        ($($name:ident $parameters:tt;)*) => { vec![$((stringify!($name), table.$name.is_some())),*] };
    }
    for_each_function!(list)
}

fn init_fills_every_slot(_: &Test) -> Outcome {
    let empty: Vec<_> =
        slots(&plugin().table).into_iter().filter(|slot| !slot.1).map(|slot| slot.0).collect();
    assert!(empty.is_empty(), "these slots are empty: {empty:?}");
    Ok(())
}

fn init_refuses_other_versions(t: &Test) -> Outcome {
    t.needs_syclone()?;
    for version in [c"14.39", c"15.46", c"15.48", c"15.4", c"15.470", c"16.47", c""] {
        let (code, info) = Plugin::offer(&t.plugin_path, version)?;
        assert_ne!(code, PI_SUCCESS, "{version:?} was accepted");
        assert!(slots(&info.PiFunctionTable).iter().all(|slot| !slot.1), "{version:?} got a table");
    }
    t.assert_usable()
}

fn open_again(t: &Test, duplicate: impl Fn(&Path, &Path) -> io::Result<()>) -> Outcome {
    t.needs_syclone()?;
    let folder = tempfile::tempdir()?;
    let second = folder.path().join("libpi_second.so");
    duplicate(&t.plugin_path.canonicalize()?, &second)?;
    let before = plugin().platforms()?.len();
    let second = Plugin::open(&second)?;
    assert_eq!(second.platforms()?.len() + plugin().platforms()?.len(), before);
    t.assert_usable()
}

fn a_second_name_by_symlink_lists_nothing_twice(t: &Test) -> Outcome {
    open_again(t, |original, link| os::unix::fs::symlink(original, link))
}

fn a_second_name_by_copy_lists_nothing_twice(t: &Test) -> Outcome {
    open_again(t, |original, copy| fs::copy(original, copy).map(drop))
}

fn last_error_is_the_calling_threads(t: &Test) -> Outcome {
    t.needs_syclone()?;
    let look_for = |name| assert_fails!(t.kernel(name, &[]), PI_ERROR_INVALID_KERNEL_NAME).message;
    let own = look_for("first_absentee");
    assert!(own.contains("first_absentee"), "{own:?} does not name the cause");
    assert!(on_another_thread(|| look_for("second_absentee")).contains("second_absentee"));
    assert_eq!(plugin().last_error().1, own);
    Ok(())
}

fn nothing_is_printed(t: &Test) -> Outcome {
    t.needs_syclone()?;
    needs(std::env::var_os("SYCLONE_LOG").is_none(), "SYCLONE_LOG is set")?;
    t.assert_usable()?;
    assert_fails!(t.context().buffer(0), PI_ERROR_INVALID_BUFFER_SIZE);
    tear_down()?;
    // A tool that runs the suite may prefix its own lines so.
    assert_eq!(own_output()?.lines().find(|line| !line.starts_with("=====")), None);
    Ok(())
}

fn backend_options_are_known(t: &Test) -> Outcome {
    let platform = t.device.platform()?;
    for option in [c"", c"-O0", c"-O1", c"-O2", c"-O3"] {
        // SAFETY: a live handle, a C string, and a place for the answer, which is a C string.
        let answer = unsafe {
            let answer = output(|out| call!(piPluginGetBackendOption(platform.raw(), option.as_ptr(), out)))?;
            assert!(!answer.is_null(), "{option:?}");
            CStr::from_ptr(answer)
        };
        assert!(answer.is_empty() || !option.is_empty());
    }
    Ok(())
}

fn the_older_queue_call_takes_flags(t: &Test) -> Outcome {
    let mut flags = 0u64;
    // SAFETY: live handles, and room for each answer.
    unsafe {
        let queue = output(|out| call!(piQueueCreate(t.context().raw(), t.device.raw(), PROFILING, out)))?;
        call!(piQueueGetInfo(queue, PI_QUEUE_INFO_PROPERTIES, 8, (&raw mut flags).cast(), null_mut()))?;
        call!(piQueueRelease(queue))?;
    }
    assert_eq!(flags, PROFILING);
    Ok(())
}

/// Asserts that each call fails with `$code`. The caller supplies `unsafe`.
macro_rules! assert_all_fail {
    ($code:ident: $($name:ident $arguments:tt),* $(,)?) => {
        $(assert_fails!(call!($name $arguments), $code);)*
    };
}

fn null_pointers_are_refused(t: &Test) -> Outcome {
    t.needs_syclone()?;
    let (queue, buffer, kernel) = (t.queue()?, t.buffer(&[0u32; 4])?, t.kernel("greet", &[&0])?);
    let (context, device, program) = (t.context().raw(), t.device.raw(), t.program().raw());
    let (queue, buffer, kernel) = (queue.raw(), buffer.raw(), kernel.raw());
    // SAFETY: the handles are live, and every other pointer is null, which the plugin must check for.
    unsafe {
        assert_all_fail! { PI_ERROR_INVALID_VALUE:
            piPlatformsGet(0, null_mut(), null_mut()),
            piContextCreate(null(), 1, null(), None, null_mut(), &mut null_mut()),
            piContextCreate(null(), 1, &device, None, null_mut(), null_mut()),
            piQueueCreate(context, device, 0, null_mut()),
            piMemBufferCreate(context, PI_MEM_FLAGS_ACCESS_RW, 4, null_mut(), null_mut(), null()),
            piMemBufferPartition(buffer, PI_MEM_FLAGS_ACCESS_RW, PI_BUFFER_CREATE_TYPE_REGION, null_mut(),
                &mut null_mut()),
            piextUSMDeviceAlloc(null_mut(), context, device, null_mut(), 4, 0),
            piKernelCreate(program, null(), &mut null_mut()),
            piKernelCreate(program, c"store".as_ptr(), null_mut()),
            piEventCreate(context, null_mut()),
            piEnqueueMemBufferFill(queue, buffer, null(), 4, 0, 4, 0, null(), null_mut()),
            piEnqueueMemBufferCopyRect(queue, buffer, buffer, null_mut(), null_mut(), null_mut(), 0, 0, 0, 0,
                0, null(), null_mut()),
        }
        let launch =
            call!(piEnqueueKernelLaunch(queue, kernel, 1, null(), null(), null(), 0, null(), null_mut()));
        assert_fails!(launch, PI_ERROR_INVALID_VALUE | PI_ERROR_INVALID_GLOBAL_WORK_SIZE);
    }
    t.assert_usable()
}

fn malformed_wait_lists_are_refused(t: &Test) -> Outcome {
    let queue = t.queue()?;
    // SAFETY: the queue is live, and the plugin must check the list before reading it.
    unsafe {
        assert_all_fail! { PI_ERROR_INVALID_EVENT_WAIT_LIST:
            piEnqueueEventsWait(queue.raw(), 1, null(), null_mut()),
            piEnqueueEventsWaitWithBarrier(queue.raw(), 3, null(), null_mut()),
        }
    }
    t.assert_usable()
}

fn unsupported_features_say_so(t: &Test) -> Outcome {
    t.needs_syclone()?;
    let (queue, word) = (t.queue()?, &mut 0u64);
    let (queue, program, word) = (queue.raw(), t.program().raw(), std::ptr::from_mut(word).cast::<c_void>());
    // SAFETY: the handles are live, and the other pointers are null or have room.
    unsafe {
        assert_all_fail! { PI_ERROR_UNSUPPORTED_FEATURE:
            piextEnqueueReadHostPipe(queue, program, c"pipe".as_ptr(), PI_TRUE, word, 8, 0, null(),
                null_mut()),
            piDevicePartition(t.device.raw(), null(), 0, null_mut(), &mut 0),
        }
    }
    Ok(())
}
