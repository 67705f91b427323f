//! Releases in awkward orders, teardown, exit and fork.

use std::mem;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Mutex;
use std::time::Duration;

use super::prelude::*;
use super::steady_state::DriverCalls;
use crate::runner::limit_time;

cases![
    objects_keep_their_context_alive,
    teardown_destroys_what_is_left: Traced,
    teardown_lets_work_finish,
    releases_succeed_after_teardown,
    releases_succeed_at_exit,
    a_thread_may_end_after_teardown,
    a_forked_child_neither_crashes_nor_hangs,
];

/// One object of each kind, all used, in a context of their own. The context is released first.
struct Everything {
    context: Context,
    queues: [Queue; 2],
    program: Program,
    kernel: Kernel,
    event: Event,
    buffer: Mem,
    arrays: Vec<Array>,
}

impl Everything {
    fn new(t: &Test) -> Result<Self> {
        let context = Context::new(t.devices())?;
        let queues = [context.queue(&t.device, PROFILING)?, context.queue(&t.device, OUT_OF_ORDER)?];
        let (program, buffer) = (kernels::build(&context, t.devices(), &t.binary)?, context.buffer(4)?);
        let arrays = t
            .usm_kinds()?
            .into_iter()
            .map(|kind| context.array(kind, &t.device, 1))
            .collect::<Result<_>>()?;
        let kernel = program.kernel("store", &[&buffer, &42])?;
        let event = queues[1].after([&queues[0].launch(&kernel, 1)?]).launch(&kernel, 1)?;
        Ok(Self { context, queues, program, kernel, event, buffer, arrays })
    }
}

fn objects_keep_their_context_alive(t: &Test) -> Outcome {
    let Everything { context, queues: [queue, other], program, kernel, event, buffer, arrays } =
        Everything::new(t)?;
    drop((arrays, context, program, other));
    queue.after([&event]).launch(&kernel, 1)?;
    drop(kernel);
    assert_eq!(queue.contents::<u32>(&buffer)?, [42]);
    drop((queue, buffer));
    Ok(event.wait()?)
}

fn teardown_destroys_what_is_left(t: &Test) -> Outcome {
    t.needs_syclone()?;
    mem::forget((Everything::new(t)?, on_another_thread(|| Everything::new(t))?));
    t.assert_usable()?;
    tear_down()?;
    let calls = DriverCalls::so_far()?;
    assert!(calls.count("create_stream") > 0, "the log shows no driver call");
    assert_eq!(calls.count("destroy"), calls.creations());
    Ok(())
}

fn teardown_lets_work_finish(t: &Test) -> Outcome {
    t.needs_syclone()?;
    let (queue, data, result) = (t.queue()?, t.on_device(&vec![0u32; 1 << 18])?, Array::pageable(&[0u32]));
    let kernel = t.kernel("append", &[&data, &1])?;
    (0..9).try_for_each(|_| queue.launch_without_event(&kernel, 1 << 18))?;
    queue.copy(&result, &data, 4)?;
    // Work that can never start must not hold teardown up.
    let stuck = t.queue()?;
    if t.has_user_events() {
        stuck.after([&t.user_event()?]).launch(&kernel, 1)?;
    }
    tear_down()?;
    assert_eq!(result.get(0), 111_111_111);
    Ok(())
}

/// As the destructors of static SYCL objects do.
fn releases_succeed_after_teardown(t: &Test) -> Outcome {
    t.needs_syclone()?;
    let everything = Everything::new(t)?;
    tear_down()?;
    everything.event.wait()?;
    everything.queues[0].finish()?;
    assert_fails!(everything.queues[0].launch(&everything.kernel, 1), PI_ERROR_UNINITIALIZED);
    assert_fails!(everything.context.buffer(4), PI_ERROR_UNINITIALIZED);
    Ok(())
}

/// The handler is registered before the first context, so it runs after those that the driver adds then.
fn releases_succeed_at_exit(t: &Test) -> Outcome {
    static LEFT: Mutex<Option<Everything>> = Mutex::new(None);
    extern "C" fn release() {
        LEFT.lock().unwrap().take();
    }
    t.needs_syclone()?;
    // SAFETY: the handler is a plain function of this executable.
    assert_eq!(unsafe { libc::atexit(release) }, 0);
    *LEFT.lock().unwrap() = Some(Everything::new(t)?);
    skip_tear_down();
    Ok(())
}

fn a_thread_may_end_after_teardown(t: &Test) -> Outcome {
    t.needs_syclone()?;
    let (queue, trace) = (t.queue_with(OUT_OF_ORDER)?, t.trace()?);
    Ok(on_another_thread(|| trace.mark(&queue, 1)?.wait().and_then(|()| tear_down()))?)
}

fn a_forked_child_neither_crashes_nor_hangs(t: &Test) -> Outcome {
    t.needs_syclone()?;
    let everything = Everything::new(t)?;
    // SAFETY: the child calls only the plugin, which promises to be safe there, and ends with `exit`.
    let status = unsafe {
        let child = libc::fork();
        assert!(child >= 0);
        if child == 0 {
            limit_time(Duration::from_secs(20));
            let work = || {
                assert!(everything.queues[0].launch(&everything.kernel, 1).is_err());
                assert!(everything.queues[0].finish().is_err() && everything.event.wait().is_err());
                drop(everything);
                tear_down().unwrap();
            };
            libc::exit(panic::catch_unwind(AssertUnwindSafe(work)).is_err().into());
        }
        let mut status = 0;
        assert_eq!(libc::waitpid(child, &mut status, 0), child);
        status
    };
    assert_eq!(status, 0, "the child's wait status");
    assert_eq!(everything.queues[0].after([&everything.event]).contents::<u32>(&everything.buffer)?, [42]);
    t.assert_usable()
}
