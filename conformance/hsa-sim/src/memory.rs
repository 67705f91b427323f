//! Memory pools. Every allocation is a mapping of its own, so that an overrun or a use after free faults.

use crate::agent::{Agent, CPU};
use crate::{Answer, INVALID_ARGUMENT, OUT_OF_RESOURCES, Out, SUCCESS, Status, Visitor, fatal, visit};
use libc::{MAP_ANONYMOUS, MAP_FIXED, MAP_NORESERVE, MAP_PRIVATE, PROT_NONE, PROT_READ, PROT_WRITE};
use parking_lot::Mutex;
use std::collections::BTreeMap;

const PAGE: usize = 4096;
const POOL_SIZE: usize = 4 << 30;
pub const LOCAL_MEMORY_SIZE: usize = 64 << 10;

/// Pages followed by a guard page. Their addresses are never handed out again.
pub struct Mapping {
    pub address: usize,
    pub size: usize,
}

impl Mapping {
    const FLAGS: i32 = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;

    pub fn new(size: usize) -> Self {
        let size = size.next_multiple_of(PAGE);
        // SAFETY: this makes a new mapping and opens only a part of it.
        unsafe {
            let start = libc::mmap(std::ptr::null_mut(), size + PAGE, PROT_NONE, Self::FLAGS, -1, 0);
            if start == libc::MAP_FAILED || libc::mprotect(start, size, PROT_READ | PROT_WRITE) != 0 {
                fatal(format!("cannot map {size} bytes: {}", std::io::Error::last_os_error()));
            }
            Self { address: start as usize, size }
        }
    }

    /// Spoils the contents, which a device never promises to be zero. Of a large mapping, only the start.
    pub fn poison(&self) {
        // SAFETY: the bytes are inside the mapping.
        unsafe { (self.address as *mut u8).write_bytes(0xCD, self.size.min(1 << 20)) };
    }
}

impl Drop for Mapping {
    fn drop(&mut self) {
        // SAFETY: this replaces our own pages with inaccessible ones.
        unsafe { libc::mmap(self.address as _, self.size, PROT_NONE, Self::FLAGS | MAP_FIXED, -1, 0) };
    }
}

/// The values are the pool's global flags.
#[derive(Clone, Copy, PartialEq)]
#[repr(u32)]
enum Kind {
    Local = 0,
    FineGrained = 2,
    KernelArguments = 3,
    CoarseGrained = 4,
}

#[derive(Clone, Copy)]
#[repr(C, align(8))]
struct Pool {
    kind: Kind,
    owner: u32,
}

impl Pool {
    fn owner(self) -> Agent {
        Agent(self.owner.into())
    }
}

struct Allocation {
    mapping: Mapping,
    pool: Pool,
    open_to_peer: bool,
}

static ALLOCATIONS: Mutex<BTreeMap<usize, Allocation>> = Mutex::new(BTreeMap::new());

fn with_allocation<T>(address: usize, read: impl FnOnce(&mut Allocation) -> T) -> Option<T> {
    let mut allocations = ALLOCATIONS.lock();
    let (start, allocation) = allocations.range_mut(..=address).next_back()?;
    (address - start < allocation.mapping.size).then(|| read(allocation))
}

pub fn available(agent: Agent) -> usize {
    let allocations = ALLOCATIONS.lock();
    let owned = allocations.values().filter(|allocation| allocation.pool.owner() == agent);
    POOL_SIZE.saturating_sub(owned.map(|allocation| allocation.mapping.size).sum())
}

/// Whether `address` is in the memory of the other GPU, which has not let `agent` in.
pub fn is_closed_to(agent: Agent, address: usize) -> bool {
    with_allocation(address, |it| ![CPU, agent].contains(&it.pool.owner()) && !it.open_to_peer) == Some(true)
}

#[unsafe(no_mangle)]
extern "C" fn hsa_amd_agent_iterate_memory_pools(
    agent: Agent,
    visitor: Visitor<Pool>,
    data: usize,
) -> Status {
    let special = if agent == CPU { Kind::KernelArguments } else { Kind::Local };
    let kinds = [Kind::CoarseGrained, Kind::FineGrained, special];
    visit(kinds.map(|kind| Pool { kind, owner: agent.0 as u32 }), visitor, data)
}

#[unsafe(no_mangle)]
extern "C" fn hsa_amd_memory_pool_get_info(pool: Pool, attribute: u32, answer: Answer) -> Status {
    let local = pool.kind == Kind::Local;
    match attribute {
        0 => answer.put(if local { 3u32 } else { 0 }), // SEGMENT: group or global
        1 => answer.put(pool.kind),
        2 => answer.put(if local { LOCAL_MEMORY_SIZE } else { POOL_SIZE }),
        6 => answer.put(PAGE), // RUNTIME_ALLOC_GRANULE
        _ => fatal(format!("pool attribute {attribute} is not simulated")),
    }
}

#[unsafe(no_mangle)]
extern "C" fn hsa_amd_agent_memory_pool_get_info(
    agent: Agent,
    pool: Pool,
    attribute: u32,
    answer: Answer,
) -> Status {
    /// Latencies and bandwidths, 32 and 64-bit atomics, PCIe, NUMA distance.
    const LINK: [u32; 7] = [0, 0, 0, 0, u32::from_ne_bytes([1, 1, 0, 0]), 2, 20];
    match attribute {
        0 if agent == pool.owner() => answer.put(1u32), // ACCESS: by default
        0 if agent == CPU => answer.put(0u32),          // never
        0 => answer.put(2u32),                          // on request
        1 => answer.put(u32::from(agent != pool.owner())), // NUM_LINK_HOPS
        2 => answer.put(LINK),
        _ => fatal(format!("pool access attribute {attribute} is not simulated")),
    }
}

#[unsafe(no_mangle)]
extern "C" fn hsa_amd_memory_pool_allocate(pool: Pool, size: usize, _: u32, address: Out<usize>) -> Status {
    if size > available(pool.owner()) {
        return OUT_OF_RESOURCES;
    }
    let mapping = Mapping::new(size);
    if pool.owner() != CPU {
        mapping.poison();
    }
    let start = mapping.address;
    ALLOCATIONS.lock().insert(start, Allocation { mapping, pool, open_to_peer: false });
    address.put(start)
}

#[unsafe(no_mangle)]
extern "C" fn hsa_amd_memory_pool_free(address: usize) -> Status {
    ALLOCATIONS.lock().remove(&address).map_or(INVALID_ARGUMENT, |_| SUCCESS)
}

#[unsafe(no_mangle)]
extern "C" fn hsa_amd_agents_allow_access(_: u32, _: *const Agent, _: *const u32, address: usize) -> Status {
    with_allocation(address, |allocation| allocation.open_to_peer = true);
    SUCCESS
}

#[unsafe(no_mangle)]
extern "C" fn hsa_amd_memory_lock_to_pool(
    address: usize,
    _size: usize,
    _agents: *const Agent,
    _agent_count: i32,
    _: Pool,
    _flags: u32,
    device_address: Out<usize>,
) -> Status {
    device_address.put(address)
}

#[repr(C)]
struct PointerInfo {
    struct_size: u32,
    /// 0 for unknown memory and 1 for a pool's.
    kind: u32,
    device_address: usize,
    host_address: usize,
    size: usize,
    user_data: usize,
    owner: Agent,
}

#[unsafe(no_mangle)]
extern "C" fn hsa_amd_pointer_info(address: usize, info: &mut PointerInfo) -> Status {
    let found = with_allocation(address, |Allocation { mapping, pool, .. }| {
        (info.device_address, info.host_address) = (mapping.address, mapping.address);
        (info.size, info.owner) = (mapping.size, pool.owner());
    });
    info.kind = found.is_some().into();
    SUCCESS
}
