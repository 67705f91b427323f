//! From a SYCL range to a grid. `device/*/entry.hpp` undo the padding and folding that is done here.

use crate::kernel::{Description, to_bytes};
use crate::limits;

/// The size of `Launch` in `device/item.hpp`.
pub const HIDDEN_SIZE: usize = 104;

/// Stacks start at a cache line.
const STACK_ALIGNMENT: usize = 64;

/// A range of work-items, with x fastest. An unused dimension has offset 0 and size 1.
#[derive(Clone, Copy, Debug)]
pub struct NdRange {
    pub offset: [u64; 3],
    pub size: [u64; 3],
    pub group_size: Option<[u64; 3]>,
}

/// What the device and the loaded kernel allow.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    pub group_count: [u32; 3],
    /// The most work-items along each dimension of a grid.
    pub items: [u64; 3],
    pub group_extent: [u32; 3],
    pub largest_group: u32,
    pub preferred_group: u32,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Memory {
    /// The address of the program's [`Globals`](crate::Globals) on this device.
    pub globals: u64,
    /// Where the last local argument ends.
    pub local_arguments: u32,
}

#[derive(Clone, Copy, Debug)]
pub struct Launch {
    pub grid: [u32; 3],
    pub block: [u32; 3],
    /// All the dynamic local memory to launch with. On the host this includes work-items' stacks.
    pub local_memory: usize,
    /// The kernel's last argument.
    pub hidden: [u8; HIDDEN_SIZE],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum LaunchError {
    #[error("the range {size:?} at offset {offset:?} is empty, or past this kernel's limit of {limit}")]
    Range { size: [u64; 3], offset: [u64; 3], limit: u64 },
    #[error("the work-group size {group_size:?} is past the device's limit of {limit:?}")]
    GroupExtent { group_size: [u64; 3], limit: [u32; 3] },
    #[error("a work-group of {items} work-items is past this kernel's limit of {limit} on this device")]
    GroupItems { items: u64, limit: u32 },
    #[error("the kernel requires the work-group size {required:?}, not {group_size:?}")]
    GroupRequired { group_size: [u64; 3], required: [u32; 3] },
    #[error("the work-group size {group_size:?} does not divide the range {size:?}")]
    Ragged { group_size: [u64; 3], size: [u64; 3] },
}

impl Description {
    /// Plans a launch of `range`. It allocates nothing.
    pub fn launch(&self, range: &NdRange, limits: &Limits, memory: &Memory) -> Result<Launch, LaunchError> {
        let NdRange { offset, size, .. } = *range;
        let past = |limit| LaunchError::Range { size, offset, limit };
        let last_id = if self.ids_fit_int { i32::MAX as u64 } else { i64::MAX as u64 };
        if (0..3).any(|d| size[d] == 0 || size[d].saturating_add(offset[d]) > last_id) {
            return Err(past(last_id));
        }

        let block = self.block(range, limits)?;
        let groups = [0, 1, 2].map(|d| size[d].div_ceil(block[d]));
        let room = [0, 1, 2].map(|d| u64::from(limits.group_count[d]).min(limits.items[d] / block[d]));
        let folded = (0..3).any(|d| groups[d] > room[d]);
        let (total, capacity) = (product(groups), product(room).min(i64::MAX as u64));
        if total > capacity {
            return Err(past(capacity.saturating_mul(product(block))));
        }
        let grid = if folded { fold(total, room) } else { groups };

        let local_end = self.local_memory + memory.local_arguments as usize;
        let local_memory = match self.stack_size {
            0 => local_end,
            stack => local_end.next_multiple_of(STACK_ALIGNMENT) + stack * product(block) as usize,
        };
        let reciprocals = [groups[0], groups[1]].map(|count| u64::MAX / count);
        let rest = [memory.globals, local_end as u64 | u64::from(folded) << 32];
        let hidden = to_bytes([size, offset, groups].into_iter().flatten().chain(reciprocals).chain(rest));
        Ok(Launch { grid: grid.map(|n| n as u32), block: block.map(|n| n as u32), local_memory, hidden })
    }

    fn block(&self, range: &NdRange, limits: &Limits) -> Result<[u64; 3], LaunchError> {
        let largest = limits.largest_group.min(limits::GROUP_ITEMS);
        let required = self.required_group_size;
        let Some(group_size) = range.group_size.or(required.map(|size| size.map(u64::from))) else {
            return Ok(self.choose_block(
                range.size,
                limits.group_extent,
                limits.preferred_group.min(largest),
            ));
        };
        if let Some(required) = required.filter(|required| required.map(u64::from) != group_size) {
            Err(LaunchError::GroupRequired { group_size, required })
        } else if (0..3).any(|d| range.size[d].checked_rem(group_size[d]) != Some(0)) {
            Err(LaunchError::Ragged { group_size, size: range.size })
        } else if (0..3).any(|d| group_size[d] > limits.group_extent[d].into()) {
            Err(LaunchError::GroupExtent { group_size, limit: limits.group_extent })
        } else if product(group_size) > largest.into() {
            Err(LaunchError::GroupItems { items: product(group_size), limit: largest })
        } else {
            Ok(group_size)
        }
    }

    /// Fills x first, where neighbouring work-items touch neighbouring memory.
    fn choose_block(&self, size: [u64; 3], extent: [u32; 3], items: u32) -> [u64; 3] {
        let mut left = u64::from(items);
        [0, 1, 2].map(|d| {
            let most = left.min(extent[d].into()).max(1);
            let chosen = if size[d] <= most {
                size[d]
            } else if self.observes_groups {
                (1..=most).rev().find(|&divisor| size[d].is_multiple_of(divisor)).unwrap_or(1)
            } else {
                // Groups of nearly equal share waste less than full ones and a nearly empty last.
                let share = size[d].div_ceil(size[d].div_ceil(most));
                share.next_multiple_of(if d == 0 { self.sub_group_size.max(1).into() } else { 1 }).min(most)
            };
            left /= chosen;
            chosen
        })
    }
}

fn product(extents: [u64; 3]) -> u64 {
    extents[0].saturating_mul(extents[1]).saturating_mul(extents[2])
}

/// A grid within `room` that holds `total` groups, and few more.
fn fold(total: u64, room: [u64; 3]) -> [u64; 3] {
    let rows = total.div_ceil(room[0]);
    let z = rows.div_ceil(room[1]);
    let y = rows.div_ceil(z);
    [total.div_ceil(y * z), y, z]
}
