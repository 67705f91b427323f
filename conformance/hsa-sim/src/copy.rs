//! The copy engines. Each runs its copies in order, beside the other engines and the queues.

use crate::agent::{Agent, CPU};
use crate::signal::Handle;
use crate::{Out, SUCCESS, Status, now};
use parking_lot::Mutex;
use std::collections::BTreeMap;
use std::sync::mpsc::{Sender, channel};

/// An `hsa_pitched_ptr_t`.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Pitched {
    pub address: usize,
    pub row: usize,
    pub slice: usize,
}

impl Pitched {
    pub fn at(self, [x, y, z]: [usize; 3]) -> Self {
        Self { address: self.address + x + y * self.row + z * self.slice, ..self }
    }
}

pub fn copy_bytes(to: usize, from: usize, size: usize) {
    // SAFETY: AMD's runtime asked for this copy, and keeps both ends alive until it completes.
    unsafe { std::ptr::copy(from as *const u8, to as *mut u8, size) };
}

pub fn copy_box(to: Pitched, from: Pitched, [width, height, depth]: [usize; 3]) {
    for z in 0..depth {
        for y in 0..height {
            copy_bytes(to.at([0, y, z]).address, from.at([0, y, z]).address, width);
        }
    }
}

type Job = Box<dyn FnOnce() + Send>;

/// One engine for each destination and source.
static ENGINES: Mutex<BTreeMap<(Agent, Agent), Sender<Job>>> = Mutex::new(BTreeMap::new());

/// The start of an array of signals that a copy waits for.
#[repr(transparent)]
struct Signals(*const Handle);

impl Signals {
    fn take(self, count: u32) -> Vec<Handle> {
        // SAFETY: `count` is the length that came with the array.
        (0..count as usize).map(|index| unsafe { *self.0.add(index) }).collect()
    }
}

fn submit(
    engine: (Agent, Agent),
    after: Vec<Handle>,
    completion: Handle,
    work: impl FnOnce() + Send + 'static,
) -> Status {
    let job = move || {
        after.iter().for_each(|signal| signal.wait(|value| value == 0));
        let start = now();
        work();
        completion.complete(start);
    };
    let mut engines = ENGINES.lock();
    let jobs = engines.entry(engine).or_insert_with(|| {
        let (sender, receiver) = channel::<Job>();
        std::thread::spawn(|| receiver.into_iter().for_each(|job| job()));
        sender
    });
    jobs.send(Box::new(job)).expect("an engine never stops");
    SUCCESS
}

#[unsafe(no_mangle)]
extern "C" fn hsa_amd_memory_copy_engine_status(_: Agent, _: Agent, free_engines: Out<u32>) -> Status {
    free_engines.put(0b11)
}

#[unsafe(no_mangle)]
extern "C" fn hsa_memory_copy(to: usize, from: usize, size: usize) -> Status {
    copy_bytes(to, from, size);
    SUCCESS
}

/// The second name adds a last choice of engine, which is ignored.
macro_rules! linear_copy {
    ($($name:ident),*) => {$(
        #[unsafe(no_mangle)]
        extern "C" fn $name(
            to: usize,
            to_agent: Agent,
            from: usize,
            from_agent: Agent,
            size: usize,
            count: u32,
            after: Signals,
            completion: Handle,
        ) -> Status {
            submit((to_agent, from_agent), after.take(count), completion, move || copy_bytes(to, from, size))
        }
    )*};
}

linear_copy!(hsa_amd_memory_async_copy, hsa_amd_memory_async_copy_on_engine);

#[unsafe(no_mangle)]
extern "C" fn hsa_amd_memory_async_copy_rect(
    to: &Pitched,
    to_origin: &[u32; 3],
    from: &Pitched,
    from_origin: &[u32; 3],
    extent: &[u32; 3],
    agent: Agent,
    direction: u32,
    count: u32,
    after: Signals,
    completion: Handle,
) -> Status {
    let widen = |vector: &[u32; 3]| vector.map(|element| element as usize);
    let (to, from, extent) = (to.at(widen(to_origin)), from.at(widen(from_origin)), widen(extent));
    // Bit 0 of the direction says that the destination is on the device, and bit 1 that the source is.
    let end = |bit: u32| if direction & bit == 0 { CPU } else { agent };
    submit((end(1), end(2)), after.take(count), completion, move || copy_box(to, from, extent))
}

/// Managed pages are the host's and stay there, so a prefetch only keeps its place in the order.
#[unsafe(no_mangle)]
extern "C" fn hsa_amd_svm_prefetch_async(
    _address: usize,
    _size: usize,
    agent: Agent,
    count: u32,
    after: Signals,
    completion: Handle,
) -> Status {
    submit((agent, CPU), after.take(count), completion, || ())
}
