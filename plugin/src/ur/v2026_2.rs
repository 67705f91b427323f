//! What only runtime 2026.2 calls: each launch brings its arguments.

use ur_abi::v2026_2::*;
use ur_abi::*;

for_each_function_of_2026_2!(entry_points);

mod bodies {
    use super::*;
    use crate::boundary::calls::Append;
    use crate::boundary::{Created, Enqueue, Extract, Ignored, Pointer, Raw, slice};
    use crate::error::{Result, bail, ensure, error};
    use crate::handle::{Ref, RefList};
    use crate::runtime::{
        Argument, Call, CommandKind, Context, Device, Graph, Kernel, LaunchOptions, Program, Queue, Range,
        Sampler, SavedCall,
    };
    use crate::ur::bindless::{self, PixelCopy};
    use crate::ur::kernel::{Ungrouped, cluster, memory_argument, urKernelGetSuggestedLocalWorkSize};
    pub use crate::ur::sharing::{
        urIPCCloseMemHandleExp, urIPCGetMemHandleExp, urIPCOpenMemHandleExp, urIPCPutMemHandleExp,
    };
    use crate::ur::{chain, program};

    #[inline]
    pub fn urEnqueueKernelLaunchWithArgsExp(
        queue: Ref<Queue>,
        kernel: Ref<Kernel>,
        mut range: Range,
        count: usize,
        Raw(arguments): Raw<*const ur_exp_kernel_arg_properties_t>,
        options: Option<&ur_kernel_launch_ext_properties_t>,
        enqueue: Enqueue,
    ) -> Result {
        let mut call = Call::new(&kernel);
        // SAFETY: the caller gave this many arguments, and a chain of options.
        unsafe {
            slice(arguments, count)?.iter().try_for_each(|argument| pass(argument, &mut call))?;
            if let Some(options) = options {
                let clustering: Option<&ur_kernel_launch_cluster_property_t> =
                    chain(options.pNext, UR_STRUCTURE_TYPE_KERNEL_LAUNCH_CLUSTER_PROPERTY);
                let scratch: Option<&ur_kernel_launch_workgroup_property_t> =
                    chain(options.pNext, UR_STRUCTURE_TYPE_KERNEL_LAUNCH_WORKGROUP_PROPERTY);
                range.options = LaunchOptions {
                    is_cooperative: options.flags & UR_KERNEL_LAUNCH_FLAG_COOPERATIVE != 0,
                    cluster: clustering.map(|given| cluster(given.clusterDim, &range)),
                    scratch_size: scratch.map_or(0, |given| given.workgroup_mem_size),
                };
            }
        }
        enqueue.submit(CommandKind::Launch, false, |submission| call.launch(&queue, &range, submission))
    }

    pub fn urCommandBufferAppendKernelLaunchWithArgsExp(
        graph: Ref<Graph>,
        kernel: Ref<Kernel>,
        range: Range,
        count: usize,
        Raw(arguments): Raw<*const ur_exp_kernel_arg_properties_t>,
        alternatives: RefList<Kernel>,
        append: Append,
    ) -> Result {
        let mut call = Call::new(&kernel);
        // SAFETY: the caller gave this many arguments.
        unsafe { slice(arguments, count)?.iter().try_for_each(|argument| pass(argument, &mut call)) }?;
        append.launch(&graph, SavedCall::of(&kernel, call), range, alternatives)
    }

    /// # Safety
    /// The argument holds the value that its type names.
    #[inline]
    unsafe fn pass<'a>(argument: &'a ur_exp_kernel_arg_properties_t, call: &mut Call<'a>) -> Result {
        let (index, size, value) = (argument.index as usize, argument.size, &argument.value);
        // SAFETY: the caller's promise.
        unsafe {
            match argument.r#type {
                UR_EXP_KERNEL_ARG_TYPE_VALUE => {
                    call.set_argument(index, Argument::Value(slice(value.value.cast(), size)?))
                }
                UR_EXP_KERNEL_ARG_TYPE_POINTER => {
                    let address = slice((&raw const value.pointer).cast(), size_of::<usize>())?;
                    call.set_argument(index, Argument::Value(address))
                }
                UR_EXP_KERNEL_ARG_TYPE_LOCAL => call.set_argument(index, Argument::Local(size)),
                UR_EXP_KERNEL_ARG_TYPE_MEM_OBJ => {
                    let memory = Extract::extract((value.memObjTuple.hMem, ())).0?;
                    call.set_argument(index, memory_argument(&memory, value.memObjTuple.flags))
                }
                UR_EXP_KERNEL_ARG_TYPE_SAMPLER => {
                    let sampler = Ref::<Sampler>::extract((value.sampler, ())).0?;
                    call.set_argument(index, Argument::Sampler(&sampler))
                }
                kind => bail!(UnknownEnumeration, "{kind:#x} is not a type of argument"),
            }
        }
    }

    pub fn urKernelGetSuggestedLocalWorkSizeWithArgs(
        kernel: Ref<Kernel>,
        queue: Ref<Queue>,
        range: Ungrouped,
        _count: Ignored,
        _arguments: Ignored,
        lengths: Raw<*mut usize>,
    ) -> Result {
        urKernelGetSuggestedLocalWorkSize(kernel, queue, range, lengths)
    }

    /// The memory itself shows which side is an image.
    pub fn urBindlessImagesImageCopyExp(
        queue: Ref<Queue>,
        copy: PixelCopy,
        _sides: Ignored,
        enqueue: Enqueue,
    ) -> Result {
        bindless::copy(queue, copy, enqueue)
    }

    pub fn urDeviceWaitExp(device: Ref<Device>) -> Result {
        device.finish()
    }

    pub fn urEnqueueHostTaskExp(
        queue: Ref<Queue>,
        Raw(function): Raw<ur_exp_host_task_function_t>,
        Pointer(data): Pointer,
        _properties: Ignored,
        enqueue: Enqueue,
    ) -> Result {
        let function = function.ok_or_else(|| error!(NullPointer, "the function is null"))?;
        // SAFETY: the caller gave the function for this data, to be called once from any thread.
        let task = move || unsafe { function(data as _) };
        enqueue.submit(CommandKind::HostTask, false, |submission| queue.run_on_host(task, submission))
    }

    /// That kernels only read the memory is a hint.
    pub fn urUSMHostAllocRegisterExp(
        context: Ref<Context>,
        Pointer(address): Pointer,
        size: usize,
        _properties: Ignored,
    ) -> Result {
        context.register_as_usm(address, size)
    }

    pub fn urUSMHostAllocUnregisterExp(context: Ref<Context>, Pointer(address): Pointer) -> Result {
        context.unregister(address)
    }

    pub fn urProgramBuildExp(
        program: Ref<Program>,
        devices: RefList<Device>,
        flags: u32,
        options: Option<&str>,
    ) -> Result {
        refuse_unresolved(flags).and_then(|()| program::build(program, devices, options))
    }

    /// Compiling resolves no symbol anyway.
    pub fn urProgramCompileExp(
        program: Ref<Program>,
        devices: RefList<Device>,
        _flags: Ignored,
        options: Option<&str>,
    ) -> Result {
        program::compile(program, devices, options)
    }

    pub fn urProgramLinkExp(
        context: Ref<Context>,
        devices: RefList<Device>,
        flags: u32,
        inputs: RefList<Program>,
        options: Option<&str>,
        linked: Created<Program>,
    ) -> Result {
        refuse_unresolved(flags).and_then(|()| program::link(context, devices, inputs, options, linked))
    }

    fn refuse_unresolved(flags: ur_exp_program_flags_t) -> Result {
        ensure!(
            flags & UR_EXP_PROGRAM_FLAG_ALLOW_UNRESOLVED_SYMBOLS == 0,
            Unsupported,
            "programs cannot be linked dynamically"
        );
        Ok(())
    }
}
