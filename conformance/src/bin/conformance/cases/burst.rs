//! Bursts of launches, which a plugin may batch as long as a program cannot tell.

use fastrand::Rng;

use super::prelude::*;
use super::steady_state::DriverCalls;

cases![
    work_starts_with_no_further_call,
    arguments_are_those_at_submission,
    a_held_event_completes_with_its_own_command,
    a_callback_outlives_its_event,
    a_dependent_queue_waits_for_no_later_command,
    long_kernels_overlap_within_a_burst,
    a_stalled_queue_delays_no_other,
    a_bad_launch_is_refused_by_its_own_call,
    held_events_keep_their_times,
    native_code_sees_all_earlier_work,
    threads_share_a_queue,
    programs_come_and_go,
    an_idle_plugin_uses_no_cpu,
    a_lone_launch_goes_straight_to_the_driver: Traced,
    a_repeating_burst_goes_as_graphs: Traced,
    sequences_that_never_repeat_keep_few_graphs: Traced,
];

/// Long enough for a plugin to start batching, and short enough for a driver to queue behind a gate.
const LENGTH: u32 = 100;
const WORDS: usize = 64;

/// Launches whose result depends on the arguments, ranges, kernels and order of the last 250 or so.
struct Chain {
    data: Array,
    ones: Array,
    append: Kernel,
    combine: Kernel,
    model: Vec<u32>,
    random: Rng,
}

impl Chain {
    /// It has run for long enough on `queue` that any cache is warm.
    fn new(t: &Test, queue: &Queue) -> Outcome<Self> {
        Self::of_program(t, t.program(), queue)
    }

    fn of_program(t: &Test, program: &Program, queue: &Queue) -> Outcome<Self> {
        let (data, ones) = (t.on_host(&[0; WORDS])?, t.on_device(&[1; WORDS])?);
        let (append, combine) =
            (program.kernel("append", &[&data, &0])?, program.kernel("combine", &[&data, &ones])?);
        let mut chain =
            Self { data, ones, append, combine, model: vec![0; WORDS], random: Rng::with_seed(1) };
        chain.burst(queue, 10 * LENGTH)?;
        queue.finish()?;
        Ok(chain)
    }

    fn link(&mut self, queue: &impl Enqueue, range: usize, digit: Option<u32>) -> Result<Event> {
        let (factor, term) = digit.map_or((31, 1), |digit| (10, digit));
        self.model[..range].iter_mut().for_each(|word| *word = word.wrapping_mul(factor).wrapping_add(term));
        let Some(digit) = digit else { return queue.launch(&self.combine, range) };
        self.append.set(1, &digit)?;
        queue.launch(&self.append, range)
    }

    /// Each event is released at once. Only the arguments do not repeat.
    fn burst(&mut self, queue: &Queue, length: u32) -> Result {
        (0..length).try_for_each(|index| {
            let digit = (index % 8 == 0).then(|| self.random.u32(..));
            self.link(queue, WORDS, digit).map(drop)
        })
    }

    fn random_burst(&mut self, queue: &Queue, length: u32) -> Result {
        (0..length).try_for_each(|_| {
            let (range, digit) = (self.random.usize(1..=WORDS), self.random.u32(..));
            self.link(queue, range, (digit % 8 == 0).then_some(digit)).map(drop)
        })
    }

    #[track_caller]
    fn assert_done(&self) {
        assert_same!(self.data.to_vec(), self.model);
    }
}

fn work_starts_with_no_further_call(t: &Test) -> Outcome {
    t.needs_syclone()?;
    for flags in [0, OUT_OF_ORDER, PROFILING] {
        let (queue, counter) = (t.queue_with(flags)?, t.on_host(&[0u32])?);
        let (kernel, mut total) = (t.kernel("count", &[&counter])?, 0);
        for length in [1, 2, 3, 5, 11, 12, 700, 131] {
            (0..length).try_for_each(|_| queue.launch(&kernel, 1).map(drop))?;
            total += length;
            eventually("every launch ran", || counter.get(0) == total);
        }
    }
    Ok(())
}

fn arguments_are_those_at_submission(t: &Test) -> Outcome {
    let queue = t.queue()?;
    let mut chain = Chain::new(t, &queue)?;
    for length in [3, 4, 7, 13, 36, 133, 1000] {
        chain.burst(&queue, length)?;
        chain.random_burst(&queue, length)?;
        assert_same!(queue.download(&chain.data)?, chain.model);
    }
    assert_same!(queue.download(&chain.ones)?, [1; WORDS]);
    Ok(())
}

/// Runs `check` on an event from the middle of a burst, in which a closed gate comes later.
fn with_event_before_gate(
    t: &Test,
    check: impl Fn(&mut Chain, &Queue, &dyn Fn(&mut Chain) -> Result) -> Outcome,
) -> Outcome {
    t.needs_syclone()?;
    let (gate, queue) = (t.gate()?, t.queue()?);
    let mut chain = Chain::new(t, &queue)?;
    chain.burst(&queue, LENGTH)?;
    check(&mut chain, &queue, &|chain| {
        chain.burst(&queue, 2)?;
        gate.enqueue(&queue)?;
        chain.random_burst(&queue, LENGTH)
    })?;
    gate.wait_until_running();
    gate.open();
    queue.finish()?;
    chain.assert_done();
    Ok(())
}

fn a_held_event_completes_with_its_own_command(t: &Test) -> Outcome {
    with_event_before_gate(t, |chain, queue, go_on| {
        let event = chain.link(queue, WORDS, None)?.clone();
        go_on(chain)?;
        settle();
        Ok(event.wait()?)
    })
}

fn a_callback_outlives_its_event(t: &Test) -> Outcome {
    with_event_before_gate(t, |chain, queue, go_on| {
        let (sender, calls) = std::sync::mpsc::channel();
        chain.link(queue, WORDS, None)?.on_status(PI_EVENT_COMPLETE, move |_| sender.send(()).unwrap())?;
        go_on(chain)?;
        Ok(calls.recv()?)
    })
}

fn a_dependent_queue_waits_for_no_later_command(t: &Test) -> Outcome {
    let (other, user) = (t.queue()?, t.user_event()?);
    with_event_before_gate(t, |chain, queue, go_on| {
        let direct = other.after([&chain.link(queue, WORDS, None)?]).marker()?;
        let held = other.after([&chain.link(queue, WORDS, None)?, &user]).marker()?;
        go_on(chain)?;
        settle();
        user.set_status(PI_EVENT_COMPLETE)?;
        Ok(direct.wait().and(held.wait())?)
    })
}

fn long_kernels_overlap_within_a_burst(t: &Test) -> Outcome {
    t.needs_syclone()?;
    let (gate, queue, counter) = (t.gate()?, t.queue_with(OUT_OF_ORDER)?, t.on_host(&[0u32])?);
    let kernel = t.kernel("count", &[&counter])?;
    (0..20 * LENGTH).try_for_each(|_| queue.launch(&kernel, 1).map(drop))?;
    gate.enqueue(&queue)?;
    gate.open_from(&queue)?;
    queue.finish()?;
    gate.assert_opened();
    assert_eq!(counter.get(0), 20 * LENGTH);
    Ok(())
}

fn a_stalled_queue_delays_no_other(t: &Test) -> Outcome {
    t.needs_syclone()?;
    let (gate, stalled, free) = (t.gate()?, t.queue()?, t.queue()?);
    let mut chains = [Chain::new(t, &stalled)?, Chain::new(t, &free)?];
    gate.hold(&stalled)?;
    chains[0].random_burst(&stalled, 2 * LENGTH)?;
    chains[0].burst(&stalled, 2 * LENGTH)?;
    chains[1].burst(&free, LENGTH)?;
    eventually("the free queue ran", || chains[1].data.to_vec() == chains[1].model);
    gate.open();
    eventually("the stalled queue ran", || chains[0].data.to_vec() == chains[0].model);
    Ok(())
}

fn a_bad_launch_is_refused_by_its_own_call(t: &Test) -> Outcome {
    t.needs_syclone()?;
    let queue = t.queue()?;
    let (mut chain, unset) = (Chain::new(t, &queue)?, t.kernel("append", &[])?);
    for _ in 0..10 {
        chain.burst(&queue, 10)?;
        assert_fails!(queue.launch(&unset, 1), PI_ERROR_INVALID_KERNEL_ARGS);
        chain.burst(&queue, 10)?;
        assert_fails!(queue.launch(&chain.append, 1 << 60), PI_ERROR_INVALID_GLOBAL_WORK_SIZE);
    }
    queue.finish()?;
    chain.assert_done();
    Ok(())
}

fn held_events_keep_their_times(t: &Test) -> Outcome {
    let queue = t.queue_with(PROFILING)?;
    let (mut chain, mut events) = (Chain::new(t, &queue)?, Vec::new());
    for gap in (0..40).map(|round| round % 5 * 6) {
        chain.burst(&queue, gap)?;
        events.push(chain.link(&queue, WORDS, None)?);
    }
    queue.finish()?;
    let mut previous_start = 0;
    for event in events {
        let [submitted, start, end] = [
            PI_PROFILING_INFO_COMMAND_SUBMIT,
            PI_PROFILING_INFO_COMMAND_START,
            PI_PROFILING_INFO_COMMAND_END,
        ]
        .map(|moment| event.time(moment).unwrap());
        assert!(submitted.max(previous_start) <= start && start < end, "{submitted}, {start}, {end}");
        previous_start = start;
    }
    chain.assert_done();
    Ok(())
}

fn native_code_sees_all_earlier_work(t: &Test) -> Outcome {
    let (driver, queue) = (t.driver()?, t.queue()?);
    let mut chain = Chain::new(t, &queue)?;
    chain.burst(&queue, LENGTH)?;
    let stream = queue.native()?;
    for _ in 0..3 {
        driver.wait_for_stream(stream)?;
        chain.assert_done();
        chain.burst(&queue, LENGTH)?;
    }
    Ok(())
}

fn threads_share_a_queue(t: &Test) -> Outcome {
    let queue = t.queue()?;
    on_threads(4, |_| {
        let mut chain = Chain::new(t, &queue)?;
        for length in [5, 50, 500] {
            chain.random_burst(&queue, length)?;
            chain.link(&queue, WORDS, None)?.wait()?;
            chain.assert_done();
        }
        Ok(())
    })
}

fn programs_come_and_go(t: &Test) -> Outcome {
    let queue = t.queue()?;
    (0..4)
        .try_for_each(|_| Chain::of_program(t, &t.build(&t.binary)?, &queue).map(|chain| chain.assert_done()))
}

fn an_idle_plugin_uses_no_cpu(t: &Test) -> Outcome {
    t.needs_syclone()?;
    let queue = t.queue()?;
    let chain = Chain::new(t, &queue)?;
    queue.download(&chain.ones)?;
    // A thread that is asleep, and has not woken since the last look, uses none.
    let activity = || -> Vec<String> {
        let threads = std::fs::read_dir("/proc/self/task").unwrap().flatten();
        let reports = threads.filter_map(|thread| std::fs::read_to_string(thread.path().join("status")).ok());
        let is_telling = |line: &&str| line.starts_with("State") || line.contains("ctxt_switches");
        reports
            .filter(|report| report.contains("syclone-") && !report.contains("syclone-conf"))
            .map(|report| report.lines().filter(is_telling).collect())
            .collect()
    };
    eventually("the plugin's threads slept", || {
        let before = activity();
        (0..4).for_each(|_| settle());
        before == activity() && before.iter().all(|report| report.contains("sleeping"))
    });
    Ok(())
}

fn a_lone_launch_goes_straight_to_the_driver(t: &Test) -> Outcome {
    t.needs_syclone()?;
    let queue = t.queue()?;
    let mut chain = Chain::new(t, &queue)?;
    for _ in 0..10 {
        let calls = DriverCalls::during(|| Ok(chain.burst(&queue, 1)?))?;
        assert_eq!(calls.count("launch"), 1);
        queue.finish()?;
    }
    Ok(())
}

fn needs_batching(t: &Test) -> Outcome {
    t.needs_syclone()?;
    needs(t.backend != Backend::Hip, "launches are not batched on HIP")?;
    needs(std::thread::available_parallelism()?.get() > 1, "launches are not batched on one core")
}

fn a_repeating_burst_goes_as_graphs(t: &Test) -> Outcome {
    needs_batching(t)?;
    let queue = t.queue()?;
    let mut chain = Chain::new(t, &queue)?;
    eventually("most of a burst went as graphs", || {
        let calls = DriverCalls::during(|| Ok(chain.burst(&queue, 4 * LENGTH).and(queue.finish())?));
        calls
            .is_ok_and(|calls| calls.count("launch_graph") > 0 && calls.count("launch") < 2 * LENGTH as usize)
    });
    chain.assert_done();
    Ok(())
}

fn sequences_that_never_repeat_keep_few_graphs(t: &Test) -> Outcome {
    needs_batching(t)?;
    let queue = t.queue()?;
    let mut chain = Chain::new(t, &queue)?;
    chain.random_burst(&queue, 200 * LENGTH)?;
    queue.finish()?;
    chain.assert_done();
    assert!(DriverCalls::so_far()?.count("create_graph") <= 48);
    Ok(())
}
