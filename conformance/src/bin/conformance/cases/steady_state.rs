//! What warm paths cost, counted in driver calls and heap allocations.

use super::prelude::*;
use crate::allocations;

cases![
    a_launch_creates_no_driver_object: Traced,
    a_launch_makes_no_heap_allocation,
    allocations_are_cached: Traced,
    queues_reuse_streams: Traced,
    a_fill_is_one_command: Traced,
    a_thousand_threads_share_few_streams: Traced,
];

/// Part of Syclone's log, which has a line for each call of the driver.
pub struct DriverCalls(pub String);

impl DriverCalls {
    pub fn so_far() -> Outcome<Self> {
        own_output().map(Self)
    }

    pub fn during(work: impl FnOnce() -> Outcome) -> Outcome<Self> {
        let start = own_output()?.len();
        work()?;
        Ok(Self(own_output()?.split_off(start)))
    }

    pub fn count(&self, operation: &str) -> usize {
        let words = |line: &&str| {
            line.split(|letter: char| !letter.is_alphanumeric() && letter != '_')
                .any(|word| word == operation)
        };
        self.0.lines().filter(words).count()
    }

    pub fn creations(&self) -> usize {
        ["create_stream", "create_marker", "create_graph", "create_image", "allocate", "load"]
            .iter()
            .map(|operation| self.count(operation))
            .sum()
    }
}

/// Asserts that `count` finds nothing in a round of launches that has run before, on each kind of queue.
fn assert_none_when_warm(t: &Test, count: impl Fn(&dyn Fn() -> Outcome) -> Outcome<usize>) -> Outcome {
    t.needs_syclone()?;
    for flags in [0, OUT_OF_ORDER, PROFILING] {
        let (queue, data, buffer) = (t.queue_with(flags)?, t.on_device(&[0u32; 64])?, t.buffer(&[0u32; 64])?);
        let kernel = t.kernel("combine", &[])?;
        let round = || {
            for _ in 0..100 {
                kernel.set(0, &data)?;
                kernel.set(1, &buffer)?;
                queue.launch(&kernel, 64)?.wait()?;
            }
            Ok(())
        };
        (0..3).try_for_each(|_| round())?;
        // Any round may be the one in which profiling reads the device's clock, or in which a thread lags
        // further than before and a pool grows. What each launch costs shows in all of them.
        let mut found = Vec::new();
        while found.len() < 10 && found.last() != Some(&0) {
            found.push(count(&round)?);
        }
        assert_eq!(found.last(), Some(&0), "flags {flags:#x}: {found:?}");
    }
    Ok(())
}

fn a_launch_creates_no_driver_object(t: &Test) -> Outcome {
    assert_none_when_warm(t, |round| {
        let calls = DriverCalls::during(round)?;
        assert_eq!(calls.count("launch"), 100);
        Ok(calls.creations())
    })
}

fn a_launch_makes_no_heap_allocation(t: &Test) -> Outcome {
    needs(t.backend == Backend::Host, "a GPU driver's own allocations would be counted")?;
    needs(std::env::var_os("SYCLONE_LOG").is_none(), "SYCLONE_LOG is set")?;
    let before = allocations::count();
    t.context();
    assert!(allocations::count() > before, "the plugin's allocations are not seen");
    assert_none_when_warm(t, |round| {
        let before = allocations::count();
        round().map(|()| allocations::count() - before)
    })
}

/// The driver calls of `round`, once it has run before.
fn warm_calls(t: &Test, round: impl Fn() -> Outcome) -> Outcome<DriverCalls> {
    t.needs_syclone()?;
    let cold = DriverCalls::during(|| (0..20).try_for_each(|_| round()))?;
    assert!(cold.creations() > 0, "the log shows no driver call");
    DriverCalls::during(|| (0..100).try_for_each(|_| round()))
}

fn allocations_are_cached(t: &Test) -> Outcome {
    let calls = warm_calls(t, || {
        for (kind, size) in t.usm_kinds()?.into_iter().flat_map(|kind| [(kind, 100), (kind, 16 << 20)]) {
            t.context().array::<u8>(kind, &t.device, size)?;
        }
        Ok(t.queue()?.fill_buffer((&t.context().buffer(4096)?, 0), &[1], 4096)?.wait()?)
    })?;
    assert_eq!(calls.count("allocate"), 0);
    Ok(())
}

fn queues_reuse_streams(t: &Test) -> Outcome {
    let trace = t.trace()?;
    let calls = warm_calls(t, || {
        Ok([0, OUT_OF_ORDER]
            .into_iter()
            .try_for_each(|flags| trace.mark(&t.queue_with(flags)?, 0)?.wait())?)
    })?;
    assert_eq!(calls.count("create_stream"), 0);
    Ok(())
}

fn a_fill_is_one_command(t: &Test) -> Outcome {
    t.needs_syclone()?;
    let (queue, data) = (t.queue()?, t.on_device(&vec![0u8; 1 << 20])?);
    let fill = |width: usize| Ok(queue.fill(data.at(1), &noise(width, 1), 1000 * width).map(drop)?);
    for width in [3, 12, 100, 1000] {
        fill(width)?;
        let calls = DriverCalls::during(|| fill(width))?;
        assert_eq!(calls.count("fill") + calls.count("launch") + calls.count("copy"), 1, "width {width}");
    }
    Ok(queue.finish()?)
}

fn a_thousand_threads_share_few_streams(t: &Test) -> Outcome {
    t.needs_syclone()?;
    let (queue, counter) = (t.queue_with(OUT_OF_ORDER)?, t.on_device(&[0u32])?);
    let kernel = t.kernel("count", &[&counter])?;
    (0..1000).try_for_each(|_| on_another_thread(|| queue.launch(&kernel, 1).map(drop)))?;
    queue.finish()?;
    assert_eq!(queue.download(&counter)?, [1000]);
    let streams = DriverCalls::so_far()?.count("create_stream");
    assert!((1..=64).contains(&streams), "{streams} streams were made");
    Ok(())
}
