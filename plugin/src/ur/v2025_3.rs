//! What only runtime 2025.3 calls: a kernel's arguments are set one by one, and kept for its launches.

use ur_abi::v2025_3::*;
use ur_abi::*;

for_each_function_of_2025_3!(entry_points);

mod bodies {
    use super::*;
    use crate::boundary::{Enqueue, Ignored, Pointer, Raw, calls, slice};
    use crate::error::{Result, bail};
    use crate::handle::Ref;
    use crate::runtime::{Argument, Kernel, Memory, Queue, Range, Sampler};
    pub(super) use crate::ur::bindless::copy as urBindlessImagesImageCopyExp;
    use crate::ur::kernel::{cluster, memory_argument};
    pub use crate::ur::program::{
        build as urProgramBuildExp, compile as urProgramCompileExp, link as urProgramLinkExp,
    };

    #[inline]
    pub fn urKernelSetArgValue(
        kernel: Ref<Kernel>,
        index: usize,
        size: usize,
        _: Ignored,
        Raw(value): Raw<*const c_void>,
    ) -> Result {
        // SAFETY: the caller gave this many bytes.
        kernel.set_argument(index, Argument::Value(unsafe { slice(value.cast(), size) }?))
    }

    #[inline]
    pub fn urKernelSetArgPointer(
        kernel: Ref<Kernel>,
        index: usize,
        _: Ignored,
        Pointer(address): Pointer,
    ) -> Result {
        kernel.set_argument(index, Argument::Value(&address.to_ne_bytes()))
    }

    pub fn urKernelSetArgLocal(kernel: Ref<Kernel>, index: usize, size: usize, _: Ignored) -> Result {
        kernel.set_argument(index, Argument::Local(size))
    }

    pub fn urKernelSetArgSampler(
        kernel: Ref<Kernel>,
        index: usize,
        _: Ignored,
        sampler: Ref<Sampler>,
    ) -> Result {
        kernel.set_argument(index, Argument::Sampler(&sampler))
    }

    pub fn urKernelSetArgMemObj(
        kernel: Ref<Kernel>,
        index: usize,
        properties: Option<&ur_kernel_arg_mem_obj_properties_t>,
        memory: Option<Ref<Memory>>,
    ) -> Result {
        kernel.set_argument(index, memory_argument(&memory, properties.map_or(0, |given| given.memoryAccess)))
    }

    #[inline]
    pub fn urEnqueueKernelLaunch(
        queue: Ref<Queue>,
        kernel: Ref<Kernel>,
        mut range: Range,
        count: usize,
        Raw(options): Raw<*const ur_kernel_launch_property_t>,
        enqueue: Enqueue,
    ) -> Result {
        // SAFETY: the caller gave this many options, each with the value that its id names.
        unsafe {
            for option in slice(options, count)? {
                match option.id {
                    UR_KERNEL_LAUNCH_PROPERTY_ID_IGNORE
                    | UR_KERNEL_LAUNCH_PROPERTY_ID_OPPORTUNISTIC_QUEUE_SERIALIZE => {}
                    UR_KERNEL_LAUNCH_PROPERTY_ID_COOPERATIVE => {
                        range.options.is_cooperative = option.value.cooperative != 0
                    }
                    UR_KERNEL_LAUNCH_PROPERTY_ID_CLUSTER_DIMENSION => {
                        range.options.cluster = Some(cluster(option.value.clusterDim, &range))
                    }
                    UR_KERNEL_LAUNCH_PROPERTY_ID_WORK_GROUP_MEMORY => {
                        range.options.scratch_size = option.value.workgroup_mem_size
                    }
                    id => bail!(UnknownEnumeration, "{id:#x} is not a property of a launch"),
                }
            }
        }
        calls::launch(queue, kernel, range, enqueue)
    }
}
