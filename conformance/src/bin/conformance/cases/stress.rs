//! Many threads, many commands, and memory that runs out.

use std::fs;
use std::sync::Barrier;

use fastrand::Rng;

use super::prelude::*;

cases![
    a_million_commands_from_64_threads,
    the_cache_gives_way_when_memory_runs_out,
    idle_memory_goes_back_to_the_driver: Traced,
];

const WORDS: usize = 16;

/// A size from the kernel's report on this process, in bytes.
fn process_size(field: &str) -> Outcome<u64> {
    let report = fs::read_to_string("/proc/self/status")?;
    let kibibytes = report.lines().find_map(|line| line.strip_prefix(field)?.split_whitespace().nth(1));
    Ok(kibibytes.expect("the report has the field").parse::<u64>()? << 10)
}

/// One thread's commands, each of which waits for the last, and what they should add up to.
struct Worker<'a> {
    t: &'a Test,
    queues: &'a [Queue],
    queue: usize,
    data: Array,
    append: Kernel,
    last: Event,
    model: u32,
    random: Rng,
}

impl Worker<'_> {
    fn step(&mut self) -> Outcome {
        let (t, value) = (self.t, self.random.u32(..));
        if value % 64 == 0 {
            self.queue = self.random.usize(..self.queues.len());
        }
        let queue = self.queues[self.queue].after([&self.last]);
        self.last = match self.random.u8(..100) {
            0 => {
                let found = Array::pageable(&[0; WORDS]);
                let event = queue.copy(&found, &self.data, WORDS * 4)?;
                event.wait()?;
                assert_same!(found.to_vec(), [self.model; WORDS]);
                event
            }
            1 => {
                self.model = u32::from_ne_bytes([value as u8; 4]);
                queue.memset(&self.data, value as i32, WORDS * 4)?
            }
            2..5 => {
                // The old array is freed while the copy from it is in flight.
                let moved = t.context().array(Usm::Device, &t.device, WORDS + value as usize % 4000)?;
                let event = queue.copy(&moved, &self.data, WORDS * 4)?;
                self.append.set(0, &moved)?;
                self.data = moved;
                event
            }
            5..8 => queue.marker()?,
            _ => {
                self.model = self.model.wrapping_mul(10).wrapping_add(value);
                self.append.set(1, &value)?;
                queue.launch(&self.append, WORDS)?
            }
        };
        Ok(())
    }
}

fn a_million_commands_from_64_threads(t: &Test) -> Outcome {
    const THREADS: u32 = 64;
    t.needs_syclone()?;
    let shared = [t.queue()?, t.queue_with(OUT_OF_ORDER)?];
    let (halfway, warm_size) = (Barrier::new(THREADS as usize), std::sync::OnceLock::new());
    on_threads(THREADS, |index| {
        let (queues, data) =
            ([t.queue()?, shared[0].clone(), shared[1].clone()], t.on_device(&[0u32; WORDS])?);
        let (append, last) = (t.kernel("append", &[&data, &0])?, queues[0].marker()?);
        let random = Rng::with_seed(index.into());
        let mut worker = Worker { t, queues: &queues, queue: 0, data, append, last, model: 0, random };
        let mut half = || (0..500_000 / THREADS + 1).try_for_each(|_| worker.step());
        let first = half();
        if halfway.wait().is_leader() {
            warm_size.set(process_size("VmRSS")?).unwrap();
        }
        first.and_then(|()| half())?;
        Ok(worker.last.wait()?)
    })?;
    // A leak of 128 bytes for each command would exceed this.
    let growth = process_size("VmRSS")?.saturating_sub(*warm_size.wait());
    assert!(growth < 64 << 20, "the second half took {growth} more bytes");
    Ok(())
}

/// Every kind of memory takes address space, so a limit on that exhausts it and starves no other process.
fn the_cache_gives_way_when_memory_runs_out(t: &Test) -> Outcome {
    const BLOCK: usize = 32 << 20;
    t.needs_syclone()?;
    t.assert_usable()?;
    let size = process_size("VmSize")? + (1 << 30);
    let limit = libc::rlimit { rlim_cur: size, rlim_max: size };
    // SAFETY: the pointer is to a whole limit.
    assert_eq!(unsafe { libc::setrlimit(libc::RLIMIT_AS, &raw const limit) }, 0);

    let mut refusals = 0;
    for kind in [Usm::Host, Usm::Device] {
        let allocate = |size| t.context().array::<u8>(kind, &t.device, size);
        let blocks: Vec<_> = (0..128).map_while(|_| allocate(BLOCK).ok()).collect();
        if blocks.len() == 128 {
            // The driver had reserved the address space already.
            continue;
        }
        refusals += 1;
        assert_ne!(assert_fails!(allocate(BLOCK), PI_ERROR_MEM_OBJECT_ALLOCATION_FAILURE).message, "");
        let half = blocks.len() / 2 * BLOCK;
        drop(blocks);
        t.queue()?.memset(&allocate(half)?, 1, half)?.wait()?;
    }
    t.assert_usable()?;
    needs(refusals > 0, "the driver takes no new address space")
}

fn idle_memory_goes_back_to_the_driver(t: &Test) -> Outcome {
    t.needs_syclone()?;
    let (queue, size) = (t.queue()?, 64 << 20);
    queue.memset(&t.context().array::<u8>(Usm::Device, &t.device, size)?, 1, size)?;
    eventually("the memory was freed", || own_output().is_ok_and(|log| log.contains("Memory(Device")));
    t.assert_usable()
}
