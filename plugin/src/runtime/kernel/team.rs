//! Launches whose groups work together, and how many groups can run at once.

use super::{Kernel, LaunchOptions, own_local_memory};
use crate::backend::{Function, Team};
use crate::error::{Result, ensure};
use crate::runtime::Device;

impl LaunchOptions {
    /// `None` for an ordinary launch.
    #[inline]
    pub(super) fn team(
        &self,
        device: &Device,
        function: &Function,
        grid: [u32; 3],
    ) -> Result<Option<Box<Team>>> {
        let Self { is_cooperative, cluster, .. } = *self;
        if !is_cooperative && cluster.is_none() {
            return Ok(None);
        }
        let (features, name) = (device.features(), device.platform().name());
        ensure!(
            features.has_cooperative_launch || !is_cooperative,
            Unsupported,
            "this device of {name} has no cooperative launches"
        );
        if let Some(cluster) = cluster {
            ensure!(features.has_clusters, Unsupported, "this device of {name} has no clusters");
            let divides = (0..3).all(|axis| grid[axis].is_multiple_of(cluster[axis]));
            ensure!(divides, InvalidGroupSize, "clusters of {cluster:?} do not divide {grid:?} work-groups");
        }
        let offsets = function.parameters.iter().map(|parameter| parameter.offset).collect();
        Ok(Some(Box::new(Team { is_cooperative, cluster, offsets })))
    }
}

impl Kernel {
    /// How many groups of this many items, and this much more local memory, the device holds at once.
    pub fn count_resident_groups(
        &self,
        device: Option<&Device>,
        items: usize,
        local_memory: usize,
    ) -> Result<u32> {
        ensure!(items > 0, InvalidGroupSize, "the work-group is empty");
        let index = self.device_or_first(device)?;
        let (compiled, description) =
            (self.compiled_for(index)?, self.context().devices()[index].description());
        let (function, needed) =
            (&compiled.function, own_local_memory(compiled).saturating_add(local_memory));
        if items > function.max_group_size || needed > description.memory.local_size {
            return Ok(0);
        }
        let driver = self.context().open(index)?.session.driver();
        let dynamic = needed.saturating_sub(function.static_local_memory);
        Ok(description.compute.units
            * driver.count_resident_groups(function.handle, items as u32, dynamic)?)
    }
}
