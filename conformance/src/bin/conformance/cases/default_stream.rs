//! The two meanings of a default-stream queue, among themselves and against the driver's own calls.

use syclone_conformance::driver::{Driver, LEGACY_STREAM, PER_THREAD_STREAM};

use super::prelude::*;
use crate::gate::{Gate, Trace};

cases![
    is_in_order_and_profiling,
    legacy_orders_all_threads,
    per_thread_orders_one_threads_queues: PerThread,
    per_thread_leaves_other_threads_free: PerThread,
    per_thread_queue_stays_ordered_across_threads: PerThread,
    per_thread_finish_covers_other_threads: PerThread,
    legacy_is_ordered_with_native_code_of_any_thread,
    legacy_is_not_ordered_with_non_blocking_streams,
    per_thread_is_ordered_with_the_threads_native_code: PerThread,
    per_thread_is_not_ordered_with_other_threads_native_code: PerThread,
    per_thread_handle_is_ordered_with_the_threads_native_code,
    per_thread_handle_is_not_ordered_with_other_threads_native_code,
    per_thread_handle_stays_ordered_across_threads,
    per_thread_handle_finish_covers_other_threads,
    ordinary_queues_are_not_ordered_with_the_legacy_stream,
];

fn default_queue(t: &Test) -> Outcome<Queue> {
    t.needs_syclone()?;
    Ok(t.queue_with(DEFAULT_STREAM)?)
}

/// A queue made from the driver's per-thread handle, which needs no setting.
fn handle_queue(t: &Test) -> Outcome<Queue> {
    t.driver()?;
    Ok(t.context().queue_from_native(&t.device, PER_THREAD_STREAM, false)?)
}

fn is_in_order_and_profiling(t: &Test) -> Outcome {
    let (trace, queue) = (t.trace()?, default_queue(t)?);
    assert_eq!(queue.info(PI_QUEUE_INFO_PROPERTIES).u64()? & (OUT_OF_ORDER | PROFILING), PROFILING);
    trace.mark(&queue, 1)?;
    let last = trace.mark(&queue, 2)?;
    last.wait()?;
    assert_eq!(trace.digits(), 12);
    assert!(last.time(PI_PROFILING_INFO_COMMAND_START)? <= last.time(PI_PROFILING_INFO_COMMAND_END)?);
    Ok(())
}

/// Asserts that what `submit` marks waits for the gate, which is running.
fn assert_held(gate: &Gate, trace: &Trace, submit: impl FnOnce() -> Result<Event>) -> Outcome {
    let marked = submit()?;
    assert_eq!(trace.digits(), 0);
    gate.open();
    marked.wait()?;
    assert_eq!(trace.digits(), 1);
    Ok(())
}

fn legacy_orders_all_threads(t: &Test) -> Outcome {
    let (first, second, gate, trace) = (default_queue(t)?, default_queue(t)?, t.gate()?, t.trace()?);
    gate.hold(&first)?;
    assert_held(&gate, &trace, || on_another_thread(|| trace.mark(&second, 1)))
}

fn per_thread_orders_one_threads_queues(t: &Test) -> Outcome {
    let (first, second, gate, trace) = (default_queue(t)?, default_queue(t)?, t.gate()?, t.trace()?);
    gate.hold(&first)?;
    assert_held(&gate, &trace, || trace.mark(&second, 1))
}

fn per_thread_leaves_other_threads_free(t: &Test) -> Outcome {
    let (first, second, gate) = (default_queue(t)?, default_queue(t)?, t.gate()?);
    gate.hold(&first)?;
    on_another_thread(|| gate.open_from(&second)?.wait())?;
    first.finish()?;
    gate.assert_opened();
    Ok(())
}

/// Runs `work` on a thread that then ends. HIP holds an ending thread until its default stream is empty,
/// so there this waits only for `work`.
fn on_a_passing_thread<T: Send>(t: &Test, work: impl FnOnce() -> T + Send) -> T {
    if t.backend != Backend::Hip {
        return on_another_thread(work);
    }
    let mut result = None;
    std::thread::scope(|scope| drop(scope.spawn(|| result = Some(work()))));
    result.unwrap()
}

pub fn stays_ordered_across_threads(t: &Test, queue: &Queue) -> Outcome {
    let (gate, trace) = (t.gate()?, t.trace()?);
    gate.hold(queue)?;
    for digit in [1, 3, 5] {
        on_a_passing_thread(t, || trace.mark(queue, digit))?;
        trace.mark(queue, digit + 1)?;
    }
    assert_eq!(trace.digits(), 0);
    gate.open();
    queue.finish()?;
    assert_eq!(trace.digits(), 123456);
    Ok(())
}

pub fn finish_covers_other_threads(t: &Test, queue: &Queue) -> Outcome {
    let gate = t.gate()?;
    on_a_passing_thread(t, || gate.hold(queue))?;
    Ok(gate.assert_blocks(|| queue.finish())?)
}

fn per_thread_queue_stays_ordered_across_threads(t: &Test) -> Outcome {
    stays_ordered_across_threads(t, &default_queue(t)?)
}

fn per_thread_finish_covers_other_threads(t: &Test) -> Outcome {
    finish_covers_other_threads(t, &default_queue(t)?)
}

fn per_thread_handle_stays_ordered_across_threads(t: &Test) -> Outcome {
    stays_ordered_across_threads(t, &handle_queue(t)?)
}

fn per_thread_handle_finish_covers_other_threads(t: &Test) -> Outcome {
    finish_covers_other_threads(t, &handle_queue(t)?)
}

/// The gate and the trace, worked by the driver's own launches.
struct NativeCode {
    driver: Driver,
    gate: Gate,
    trace: Trace,
    hold: usize,
    append: usize,
}

impl NativeCode {
    fn new(t: &Test) -> Outcome<Self> {
        let driver = t.driver()?;
        let [hold, append] = driver.functions(&t.binary, [c"hold", c"append"])?;
        Ok(Self { driver, gate: t.gate()?, trace: t.trace()?, hold, append })
    }

    fn hold(&self, stream: usize) -> Result {
        self.driver.enter()?;
        self.driver.launch(self.hold, stream, [self.gate.address().0 as u64])?;
        self.gate.wait_until_running();
        Ok(())
    }

    fn mark(&self, stream: usize, digit: u64) -> Result {
        self.driver.enter()?;
        self.driver.launch(self.append, stream, [self.trace.address().0 as u64, digit])
    }

    /// Asserts that `queue` and `stream` take turns, in both directions.
    fn assert_ordered_with(&self, queue: &Queue, stream: usize, mark: impl Fn(u64) -> Result) -> Outcome {
        self.hold(stream)?;
        self.trace.mark(queue, 1)?;
        mark(2)?;
        self.trace.mark(queue, 3)?;
        mark(4)?;
        assert_eq!(self.trace.digits(), 0);
        self.gate.open();
        self.driver.wait_for_stream(stream)?;
        assert_eq!(self.trace.digits(), 1234);
        Ok(())
    }

    /// Asserts that `queue`, on another thread, runs and finishes while this thread's `stream` is held.
    fn assert_independent_of(&self, queue: &Queue, stream: usize) -> Outcome {
        self.hold(stream)?;
        on_another_thread(|| self.trace.mark(queue, 1).and_then(|_| queue.finish()))?;
        assert_eq!(self.trace.digits(), 1);
        self.gate.open();
        Ok(self.driver.wait_for_stream(stream)?)
    }
}

fn legacy_is_ordered_with_native_code_of_any_thread(t: &Test) -> Outcome {
    let native = NativeCode::new(t)?;
    let mark = |digit| on_another_thread(|| native.mark(LEGACY_STREAM, digit));
    native.assert_ordered_with(&default_queue(t)?, LEGACY_STREAM, mark)
}

fn legacy_is_not_ordered_with_non_blocking_streams(t: &Test) -> Outcome {
    let native = NativeCode::new(t)?;
    native.assert_independent_of(&default_queue(t)?, native.driver.stream()?)
}

fn per_thread_is_ordered_with_the_threads_native_code(t: &Test) -> Outcome {
    let native = NativeCode::new(t)?;
    native.assert_ordered_with(&default_queue(t)?, PER_THREAD_STREAM, |digit| {
        native.mark(PER_THREAD_STREAM, digit)
    })
}

fn per_thread_is_not_ordered_with_other_threads_native_code(t: &Test) -> Outcome {
    NativeCode::new(t)?.assert_independent_of(&default_queue(t)?, PER_THREAD_STREAM)
}

fn per_thread_handle_is_ordered_with_the_threads_native_code(t: &Test) -> Outcome {
    let native = NativeCode::new(t)?;
    native.assert_ordered_with(&handle_queue(t)?, PER_THREAD_STREAM, |digit| {
        native.mark(PER_THREAD_STREAM, digit)
    })
}

fn per_thread_handle_is_not_ordered_with_other_threads_native_code(t: &Test) -> Outcome {
    NativeCode::new(t)?.assert_independent_of(&handle_queue(t)?, PER_THREAD_STREAM)
}

fn ordinary_queues_are_not_ordered_with_the_legacy_stream(t: &Test) -> Outcome {
    [0, OUT_OF_ORDER]
        .into_iter()
        .try_for_each(|flags| NativeCode::new(t)?.assert_independent_of(&t.queue_with(flags)?, LEGACY_STREAM))
}
