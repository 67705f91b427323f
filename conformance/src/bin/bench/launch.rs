//! The cost of a launch. The kernel is one work-item that counts itself.

use std::thread;

use anyhow::ensure;
use pi_abi::*;
use syclone_conformance::client::*;

use crate::table::{NO_FLOOR, row};
use crate::{Bench, Floor};

const BURST: usize = 2000;
const WAITS: usize = 200;

/// A queue with a kernel and a counter of its own.
struct Lane {
    queue: Queue,
    kernel: Kernel,
    counter: Array,
    /// Where the driver's launches count, and its stream.
    floor_counter: Array,
    floor_stream: usize,
}

impl Lane {
    fn new(bench: &Bench, flags: pi_queue_properties) -> Result<Self> {
        let queue = bench.queue(flags)?;
        let counter = || {
            let counter = bench.context.array(Usm::Device, &bench.device, 1)?;
            queue.upload(&counter, &[0]).map(|()| counter)
        };
        let floor_stream = bench.floor.as_ref().map_or(Ok(0), |floor| floor.driver.stream())?;
        let kernel = bench.program.kernel("count", &[])?;
        Ok(Self { kernel, counter: counter()?, floor_counter: counter()?, floor_stream, queue })
    }

    /// As a SYCL runtime launches: every argument is set anew.
    #[inline]
    fn launch(&self, queue: &Queue) -> Result<Event> {
        self.kernel.set(0, &self.counter)?;
        queue.launch(&self.kernel, 1)
    }

    fn burst(&self) -> Result {
        (0..BURST).try_for_each(|_| self.launch(&self.queue).map(drop))?;
        self.queue.finish()
    }

    fn burst_without_events(&self) -> Result {
        for _ in 0..BURST {
            self.kernel.set(0, &self.counter)?;
            self.queue.launch_without_event(&self.kernel, 1)?;
        }
        self.queue.finish()
    }

    fn bare_burst(&self, floor: &Floor, launches: usize) -> Result {
        let arguments = [self.floor_counter.at(0).0 as u64];
        (0..launches).try_for_each(|_| floor.driver.launch(floor.count, self.floor_stream, arguments))?;
        floor.driver.wait_for_stream(self.floor_stream)
    }

    fn check(&self, launches: usize) -> anyhow::Result<()> {
        let counted = self.queue.download(&self.counter)?[0];
        ensure!(counted as usize == launches, "{counted} of {launches} launches ran");
        Ok(())
    }
}

fn on_a_thread_each(lanes: &[Lane], work: impl Fn(&Lane) -> Result + Sync) -> Result {
    thread::scope(|scope| {
        let threads: Vec<_> = lanes.iter().map(|lane| scope.spawn(|| work(lane))).collect();
        threads.into_iter().try_for_each(|thread| thread.join().expect("a thread panicked"))
    })
}

fn from_threads(bench: &Bench, threads: usize) -> anyhow::Result<()> {
    let lanes = &(0..threads).map(|_| Lane::new(bench, 0)).collect::<Result<Vec<_>>>()?;
    let bare = bench.floor.as_ref().map(|floor| {
        || on_a_thread_each(lanes, |lane| floor.driver.enter().and_then(|_| lane.bare_burst(floor, BURST)))
    });
    let name = format!("launch from {threads} threads, a queue each");
    let launches = row(&name, threads * BURST, || on_a_thread_each(lanes, Lane::burst), bare)?;
    lanes.iter().try_for_each(|lane| lane.check(launches / threads))
}

pub fn run(bench: &Bench) -> anyhow::Result<()> {
    let floor = bench.floor.as_ref();
    for (name, flags, burst) in [
        ("launch with an event, in order", 0, Lane::burst as fn(&Lane) -> Result),
        ("launch with an event, out of order", PI_QUEUE_FLAG_OUT_OF_ORDER_EXEC_MODE_ENABLE, Lane::burst),
        ("launch with no event", 0, Lane::burst_without_events),
        ("launch with profiling", PI_QUEUE_FLAG_PROFILING_ENABLE, Lane::burst),
    ] {
        let lane = &Lane::new(bench, flags)?;
        lane.check(row(name, BURST, || burst(lane), floor.map(|floor| || lane.bare_burst(floor, BURST)))?)?;
    }

    from_threads(bench, 8)?;

    for (name, new_queue) in [("launch and wait", false), ("make a queue, launch, wait, drop it", true)] {
        let lane = &Lane::new(bench, 0)?;
        let once = |_| {
            if new_queue { lane.launch(&bench.queue(0)?)?.wait() } else { lane.launch(&lane.queue)?.wait() }
        };
        let bare = floor.map(|floor| || (0..WAITS).try_for_each(|_| lane.bare_burst(floor, 1)));
        lane.check(row(name, WAITS, || (0..WAITS).try_for_each(once), bare)?)?;
    }
    Ok(())
}

/// Whether the cost of one operation stays flat as their number grows.
pub fn at_scale(bench: &Bench) -> anyhow::Result<()> {
    [2, 4, 16].into_iter().try_for_each(|threads| from_threads(bench, threads))?;

    for count in [1000, 10_000, 100_000] {
        let lane = &Lane::new(bench, PI_QUEUE_FLAG_OUT_OF_ORDER_EXEC_MODE_ENABLE)?;
        let joined = || {
            let events = (1..count).map(|_| lane.launch(&lane.queue)).collect::<Result<Vec<_>>>()?;
            lane.queue.after(&events).launch(&lane.kernel, 1)?.wait()
        };
        lane.check(row(
            &format!("launch, with {count} live events in a wait list"),
            count,
            joined,
            NO_FLOOR,
        )?)?;
    }

    for nodes in [10, 100, 1000] {
        let (lane, graph) = (&Lane::new(bench, 0)?, bench.context.command_buffer(&bench.device)?);
        lane.kernel.set(0, &lane.counter)?;
        (0..nodes)
            .try_fold(None, |last, _| graph.launch(Option::as_slice(&last), &lane.kernel, 1).map(Some))?;
        graph.finalize()?;
        let replays = || {
            (0..BURST / nodes).try_for_each(|_| graph.run(&lane.queue, &[]).map(drop))?;
            lane.queue.finish()
        };
        lane.check(row(&format!("replay a chain of {nodes} kernels, a node"), BURST, replays, NO_FLOOR)?)?;
    }
    Ok(())
}
