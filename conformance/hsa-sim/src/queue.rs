//! Hardware queues: rings of AQL packets, each served in order by a thread of its own.

use crate::agent::Agent;
use crate::memory::{LOCAL_MEMORY_SIZE, Mapping};
use crate::signal::{Condition, Handle, Signal};
use crate::twin::Grid;
use crate::{EXCEPTION, Out, SUCCESS, Status, code, fatal, now};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicU64, Ordering::SeqCst};

const PACKET_SIZE: usize = 64;

// The low byte of a packet's header.
const VENDOR: u8 = 0;
const EMPTY: u8 = 1;
const DISPATCH: u8 = 2;
const BARRIER_AND: u8 = 3;
/// The third byte of a vendor packet.
const BARRIER_VALUE: u8 = 2;

#[repr(C)]
struct Packet {
    header: AtomicU32,
    _body: [u32; 13],
    completion: Option<Handle>,
}

#[repr(C)]
struct Dispatch {
    _header: u32,
    group_size: [u16; 3],
    global_size: [u32; 3],
    _private_size: u32,
    local_size: u32,
    kernel_object: u64,
    arguments: *const u8,
}

#[repr(C)]
struct BarrierAnd {
    _header: u64,
    after: [Option<Handle>; 5],
}

#[repr(C)]
struct BarrierValue {
    _header: u64,
    signal: Option<Handle>,
    reference: i64,
    mask: i64,
    condition: Condition,
}

type ErrorCallback = extern "C" fn(Status, &Queue, usize);

/// Starts as the 256 bytes of `amd_queue_t`, which AMD's runtime reads directly.
#[repr(C, align(64))]
struct Queue {
    _type_and_features: u64,
    base_address: usize,
    doorbell: Handle,
    size: u32,
    _unused: [u64; 28],
    read_index: AtomicU64,
    write_index: AtomicU64,
    destroyed: AtomicBool,
    agent: Agent,
    on_error: (ErrorCallback, usize),
    ring: Mapping,
    local_memory: Mapping,
}

impl Queue {
    fn slot(&self, index: u64) -> *const Packet {
        (self.ring.address + (index % u64::from(self.size)) as usize * PACKET_SIZE) as _
    }

    fn header(&self, index: u64) -> &AtomicU32 {
        // SAFETY: the slot is in the ring, and both sides access its header atomically.
        unsafe { &(*self.slot(index)).header }
    }

    fn serve(&self) {
        for index in 0.. {
            let header = || self.header(index).load(SeqCst).to_le_bytes();
            self.doorbell.bell.wait_until(|| header()[0] != EMPTY || self.destroyed.load(SeqCst));
            let (slot, start) = (self.slot(index), now());
            // SAFETY: the header names the packet's layout, and the slot is ours until `read_index` moves.
            let completion = unsafe {
                match header() {
                    [EMPTY, ..] => return,
                    [DISPATCH, ..] => self.dispatch(&*slot.cast()),
                    [BARRIER_AND, ..] => (*slot.cast::<BarrierAnd>()).wait(),
                    [VENDOR, _, BARRIER_VALUE, _] => (*slot.cast::<BarrierValue>()).wait(),
                    other => fatal(format!("the packet with header {other:?} is not simulated")),
                }
                (*slot).completion
            };
            self.header(index).store(EMPTY.into(), SeqCst);
            self.read_index.store(index + 1, SeqCst);
            if let Some(signal) = completion {
                signal.complete(start);
            }
        }
    }

    fn dispatch(&self, packet: &Dispatch) {
        let kernel = code::kernel(packet.kernel_object);
        let group_size = packet.group_size.map(u32::from);
        let group_count = std::array::from_fn(|axis| packet.global_size[axis].div_ceil(group_size[axis]));
        let local_size = packet.local_size as usize;
        if local_size > LOCAL_MEMORY_SIZE {
            fatal(format!("{} was launched with {local_size} bytes of local memory", kernel.name));
        }
        // The kernel's share ends at the guard page, so that it cannot use more than it was given.
        let share = (local_size - kernel.static_local_size).next_multiple_of(128);
        let local_memory = self.local_memory.address + self.local_memory.size - share;
        self.local_memory.poison();
        if !kernel.run(self.agent, packet.arguments, &Grid { group_count, group_size }, local_memory) {
            let (callback, data) = self.on_error;
            callback(EXCEPTION, self, data);
        }
    }
}

impl BarrierAnd {
    fn wait(&self) {
        self.after.iter().flatten().for_each(|signal| signal.wait(|value| value == 0));
    }
}

impl BarrierValue {
    fn wait(&self) {
        if let Some(signal) = self.signal {
            signal.wait(|value| self.condition.holds(value & self.mask, self.reference));
        }
    }
}

#[unsafe(no_mangle)]
extern "C" fn hsa_queue_create(
    agent: Agent,
    size: u32,
    _type: u32,
    on_error: ErrorCallback,
    data: usize,
    _private_size: u32,
    _local_size: u32,
    handle: Out<*const Queue>,
) -> Status {
    let ring = Mapping::new(size as usize * PACKET_SIZE);
    let queue = Arc::new(Queue {
        _type_and_features: 0,
        base_address: ring.address,
        doorbell: Signal::new(0),
        size,
        _unused: [0; 28],
        read_index: 0.into(),
        write_index: 0.into(),
        destroyed: false.into(),
        agent,
        on_error: (on_error, data),
        ring,
        local_memory: Mapping::new(LOCAL_MEMORY_SIZE),
    });
    (0..size).for_each(|index| queue.header(index.into()).store(EMPTY.into(), SeqCst));
    let served = Arc::clone(&queue);
    std::thread::spawn(move || served.serve());
    handle.put(Arc::into_raw(queue))
}

#[unsafe(no_mangle)]
extern "C" fn hsa_queue_destroy(handle: *const Queue) -> Status {
    // SAFETY: the handle came from `Arc::into_raw`, and is destroyed once.
    let queue = unsafe { Arc::from_raw(handle) };
    queue.destroyed.store(true, SeqCst);
    queue.doorbell.bell.ring();
    SUCCESS
}

#[unsafe(no_mangle)]
extern "C" fn hsa_queue_add_write_index_screlease(queue: &Queue, count: u64) -> u64 {
    queue.write_index.fetch_add(count, SeqCst)
}

#[unsafe(no_mangle)]
extern "C" fn hsa_queue_load_write_index_relaxed(queue: &Queue) -> u64 {
    queue.write_index.load(SeqCst)
}

#[unsafe(no_mangle)]
extern "C" fn hsa_queue_load_read_index_scacquire(queue: &Queue) -> u64 {
    queue.read_index.load(SeqCst)
}

#[unsafe(no_mangle)]
extern "C" fn hsa_queue_load_read_index_relaxed(queue: &Queue) -> u64 {
    queue.read_index.load(SeqCst)
}
