//! From a range to a grid of groups, for native kernels. They read their ids from the grid, so the
//! groups must divide the range exactly.

use crate::backend::{Compute, Function};
use crate::error::{Result, ensure};

/// Enough to hide latency, and small enough that a multiprocessor holds several groups.
pub const PREFERRED_GROUP_SIZE: usize = 256;

/// With x fastest. Unused dimensions have offset 0 and size 1.
#[derive(Clone, Copy, Debug)]
pub struct Range {
    pub dimensions: usize,
    pub offset: [usize; 3],
    pub size: [usize; 3],
    pub group_size: Option<[usize; 3]>,
    pub options: LaunchOptions,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct LaunchOptions {
    /// All groups run at once, so that they can wait for each other.
    pub is_cooperative: bool,
    /// In groups.
    pub cluster: Option<[u32; 3]>,
    /// Local memory that a native kernel finds before its local arguments. A SPIR-V kernel gets its own
    /// as one of them.
    pub scratch_size: usize,
}

/// All that the choice of a group size depends on.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Problem {
    size: [usize; 3],
    max_group_size: usize,
    max_group_extent: [usize; 3],
    max_grid: [usize; 3],
    /// Work-items that run in step, so that a group takes room in multiples of it.
    lanes: usize,
    units: usize,
}

impl Problem {
    pub fn new(size: [usize; 3], function: &Function, compute: &Compute, is_cpu: bool) -> Self {
        Self {
            size,
            max_group_size: function.max_group_size,
            max_group_extent: compute.max_group_extent,
            max_grid: compute.max_grid,
            lanes: if is_cpu { 1 } else { compute.sub_group_size as usize },
            units: compute.units as usize,
        }
    }

    /// A small range gets small groups, so that it still reaches every compute unit.
    #[inline]
    pub fn ideal_group_size(&self) -> usize {
        let items = self.size.iter().fold(1_usize, |items, &length| items.saturating_mul(length));
        (items / (2 * self.units)).next_power_of_two().clamp(self.lanes, PREFERRED_GROUP_SIZE)
    }

    /// The best of all group sizes that divide the range.
    fn solve(&self) -> [usize; 3] {
        let ideal = self.ideal_group_size();
        let divisors = |axis: usize, room: usize| {
            let longest = self.size[axis].min(self.max_group_extent[axis]).min(room);
            (1..=longest).filter(move |&length| self.size[axis].is_multiple_of(length))
        };
        let merit = |group: [usize; 3]| {
            let fits = (0..3).all(|axis| self.size[axis] / group[axis] <= self.max_grid[axis]);
            let size: usize = group.iter().product();
            let busy_lanes = size as f32 / size.next_multiple_of(self.lanes) as f32;
            let coalescing = (group[0] as f32 / self.lanes.min(self.size[0]) as f32).min(1.0).sqrt();
            let occupancy = if size < ideal { (size as f32 / ideal as f32).sqrt() } else { 1.0 };
            (
                fits,
                (busy_lanes * coalescing * occupancy * 32.0).round() as u32,
                usize::MAX - size.abs_diff(ideal),
                group[0],
            )
        };

        let mut lengths = [[0_u16; 128]; 3];
        let [xs, ys, zs] = {
            let mut axis = 0..;
            lengths.each_mut().map(|lengths| {
                let divisors = divisors(axis.next().unwrap_or(0), self.max_group_size);
                let count =
                    lengths.iter_mut().zip(divisors).map(|(slot, length)| *slot = length as u16).count();
                lengths[..count].iter().map(|&length| usize::from(length))
            })
        };
        let mut best = [1; 3];
        for x in xs {
            for y in ys.clone().take_while(|y| x * y <= self.max_group_size) {
                let groups = zs.clone().take_while(|z| x * y * z <= self.max_group_size).map(|z| [x, y, z]);
                best = groups.chain([best]).max_by_key(|&group| merit(group)).unwrap_or(best);
            }
        }
        best
    }
}

/// A thread's latest choices, since a search costs about as much as a launch.
#[derive(Default)]
pub struct GroupChoices {
    known: [(Problem, [usize; 3]); 16],
    oldest: usize,
}

impl GroupChoices {
    #[inline]
    pub fn choose(&mut self, problem: &Problem) -> [usize; 3] {
        if let Some(&(_, group)) = self.known.iter().find(|(known, _)| known == problem) {
            return group;
        }
        let group = problem.solve();
        self.known[self.oldest] = (*problem, group);
        self.oldest = (self.oldest + 1) % self.known.len();
        group
    }
}

/// The number of groups in each dimension, if the device and the kernel can run them.
#[inline]
pub fn grid(size: [usize; 3], group: [usize; 3], function: &Function, compute: &Compute) -> Result<[u32; 3]> {
    let (extent, most) = (compute.max_group_extent, function.max_group_size);
    ensure!(!group.contains(&0), InvalidGroupSize, "the work-group size {group:?} is empty");
    ensure!(
        (0..3).all(|i| group[i] <= extent[i]),
        GroupExtentLimit,
        "the work-group size {group:?} passes the device's limit of {extent:?}"
    );
    let items: usize = group.iter().product();
    ensure!(
        items <= most,
        InvalidGroupSize,
        "a work-group of {items} items passes this kernel's limit of {most}"
    );

    let mut grid = [0; 3];
    for axis in 0..3 {
        let (length, count, limit) = (size[axis], size[axis] / group[axis], compute.max_grid[axis]);
        ensure!(
            count * group[axis] == length,
            InvalidGroupSize,
            "the work-group size {group:?} does not divide the range {size:?}"
        );
        ensure!(
            count <= limit,
            GridLimit,
            "the range {size:?} needs {count} work-groups in dimension {axis}, and the device's limit is {limit}; \
             use larger groups, or build the program for SPIR-V, which has no such limit"
        );
        let limit = compute.max_range;
        ensure!(
            length <= limit,
            GridLimit,
            "the range has {length} work-items in dimension {axis}, and the device's limit is {limit}"
        );
        grid[axis] = count as u32;
    }
    Ok(grid)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn choose(size: [usize; 3]) -> [usize; 3] {
        let max_grid = [i32::MAX as usize, 65535, 65535];
        Problem {
            size,
            max_group_size: 1024,
            max_group_extent: [1024, 1024, 64],
            max_grid,
            lanes: 32,
            units: 132,
        }
        .solve()
    }

    #[test]
    fn groups_divide_the_range_and_fill_warps() {
        assert_eq!(choose([1 << 25, 1, 1]), [256, 1, 1]);
        assert_eq!(choose([1_000_000, 1, 1]), [320, 1, 1]);
        assert_eq!(choose([4096, 1, 1]), [32, 1, 1]);
        assert_eq!(choose([64, 4096, 1]), [64, 4, 1]);
        assert_eq!(choose([5791, 1024, 1]), [1, 256, 1]);
        assert_eq!(choose([33_554_467, 1, 1]), [1, 1, 1]);
    }

    #[test]
    fn a_long_slow_dimension_gets_groups_that_keep_it_within_the_grid() {
        let [x, y, _] = choose([256, 1 << 20, 1]);
        assert!((1 << 20) / y <= 65535 && x >= 8, "{x} by {y}");
    }
}
