//! From a SYCL range to grids.
//!
//! A range that no good group size divides is padded, and one that is past the driver's limits is cut into
//! parts. `device/*/entry.hpp` undo both, at almost no cost to a launch that needs neither.

use crate::kernel::{Description, to_bytes};
use crate::limits;

/// The size of `Launch` in `device/item.hpp`.
pub const HIDDEN_SIZE: usize = 136;

/// Stacks start at a cache line.
const STACK_ALIGNMENT: usize = 64;

/// Programs made for Intel's devices, dpctl among them, index a shorter local array by the local id and drop
/// what they read. NVIDIA's GPUs fault on that, so local arguments get at least this much for each work-item.
const LEAST_LOCAL_BYTES: usize = 16;

/// A GPU takes as long to start a group as to run a short kernel, so each thread takes up to this many
/// work-items, as long as that leaves a grid of this many groups: several times what any GPU holds at once.
const MOST_STRIDES: u64 = 8;
const FULL_GRID: u64 = 16384;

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

/// The launches that run a range: nearly always one.
#[derive(Clone, Copy, Debug)]
pub struct Plan {
    range: NdRange,
    block: [u64; 3],
    groups: [u64; 3],
    /// The most groups that one launch takes, and how many launches that makes, along each dimension.
    room: [u64; 3],
    parts: [u64; 3],
    globals: u64,
    /// Where local variables and arguments end, and the stacks after them.
    local_end: usize,
    stacks_end: usize,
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
    #[error("{groups:?} work-groups take more than {} grids of {room:?}", limits::LAUNCH_PARTS)]
    Groups { groups: [u64; 3], room: [u64; 3] },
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
    /// Plans how to run `range`. It allocates nothing.
    pub fn plan(&self, range: &NdRange, limits: &Limits, memory: &Memory) -> Result<Plan, LaunchError> {
        let NdRange { offset, size, .. } = *range;
        let limit = if self.ids_fit_int { i32::MAX as u64 } else { i64::MAX as u64 };
        if (0..3).any(|d| size[d] == 0 || size[d].saturating_add(offset[d]) > limit) {
            return Err(LaunchError::Range { size, offset, limit });
        }

        let block = self.block(range, limits)?;
        let mut groups = [0, 1, 2].map(|d| size[d].div_ceil(block[d]));
        let room = [0, 1, 2].map(|d| u64::from(limits.group_count[d]).min(limits.items[d] / block[d]));
        if self.strides {
            groups[0] = groups[0].div_ceil((product(groups) / FULL_GRID).clamp(1, MOST_STRIDES)).min(room[0]);
        }
        let parts = [0, 1, 2].map(|d| groups[d].div_ceil(room[d]));
        if product(parts) > limits::LAUNCH_PARTS {
            return Err(LaunchError::Groups { groups, room });
        }

        let least = if memory.local_arguments > 0 { LEAST_LOCAL_BYTES * product(block) as usize } else { 0 };
        let local_end = (self.local_memory + memory.local_arguments as usize).max(least);
        let stacks_end = match self.stack_size {
            0 => local_end,
            stack => local_end.next_multiple_of(STACK_ALIGNMENT) + stack * product(block) as usize,
        };
        Ok(Plan { range: *range, block, groups, room, parts, globals: memory.globals, local_end, stacks_end })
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
            } else if d >= self.padded_dimensions as usize {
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

impl Plan {
    pub fn launches(&self) -> impl DoubleEndedIterator<Item = Launch> {
        (0..product(self.parts)).map(|index| self.launch(index))
    }

    fn launch(&self, mut index: u64) -> Launch {
        let first_group = [0, 1, 2].map(|d| {
            let part = index % self.parts[d];
            index /= self.parts[d];
            part * self.room[d]
        });
        let first_id = [0, 1, 2].map(|d| self.range.offset[d] + first_group[d] * self.block[d]);
        let end_id = [0, 1, 2].map(|d| self.range.offset[d] + self.range.size[d]);
        let triples = [self.range.size, self.groups, end_id, first_group, first_id];
        Launch {
            grid: [0, 1, 2].map(|d| self.room[d].min(self.groups[d] - first_group[d]) as u32),
            block: self.block.map(|extent| extent as u32),
            local_memory: self.stacks_end,
            hidden: to_bytes(triples.into_iter().flatten().chain([self.globals, self.local_end as u64])),
        }
    }
}

fn product(extents: [u64; 3]) -> u64 {
    extents[0].saturating_mul(extents[1]).saturating_mul(extents[2])
}
