//! The calls that differ by release: arguments, launches and builds.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::sync::RwLock;
use std::{ptr, slice};

use pi_abi::*;
use ur_abi::v2026_2::*;
use ur_abi::*;

use super::convert::{Null, read};
use super::{Release, loader};

pub enum Argument {
    Value(*const c_void, usize),
    Local(usize),
    Pointer(*const c_void),
    Memory(pi_mem),
    Sampler(pi_sampler),
}

/// What runtime 2026.2 passes with each launch of a kernel, and the bytes that its values point to.
#[derive(Default)]
struct Kept {
    arguments: Vec<ur_exp_kernel_arg_properties_t>,
    values: Vec<Vec<u8>>,
}

// SAFETY: the pointers are handles, device addresses and those into `values`, and any thread may use them.
unsafe impl Send for Kept {}
// SAFETY: as above.
unsafe impl Sync for Kept {}

static KEPT: RwLock<BTreeMap<usize, Kept>> = RwLock::new(BTreeMap::new());

pub fn create(program: pi_program, name: *const c_char, kernel: *mut pi_kernel) -> pi_result {
    let code = ur!(urKernelCreate(program, name, kernel));
    // A released kernel may have had the same address.
    KEPT.write().unwrap().remove(&read(kernel).addr());
    code
}

#[inline]
pub fn set(kernel: pi_kernel, index: u32, argument: Argument) -> pi_result {
    let Release::V2025_3(own) = &loader().release else {
        KEPT.write().unwrap().entry(kernel.addr()).or_default().set(index, argument);
        return PI_SUCCESS;
    };
    match argument {
        Argument::Value(value, size) => ur!(own => urKernelSetArgValue(kernel, index, size, Null, value)),
        Argument::Local(size) => ur!(own => urKernelSetArgLocal(kernel, index, size, Null)),
        Argument::Pointer(pointer) => ur!(own => urKernelSetArgPointer(kernel, index, Null, pointer)),
        Argument::Memory(memory) => ur!(own => urKernelSetArgMemObj(kernel, index, Null, memory)),
        Argument::Sampler(sampler) => ur!(own => urKernelSetArgSampler(kernel, index, Null, sampler)),
    }
}

impl Kept {
    fn set(&mut self, index: u32, argument: Argument) {
        type Value = ur_exp_kernel_arg_value_t;
        let place =
            self.arguments.iter().position(|kept| kept.index == index).unwrap_or(self.arguments.len());
        self.values.resize_with(self.values.len().max(place + 1), Vec::new);
        let (r#type, size, value) = match argument {
            Argument::Value(value, size) => {
                // SAFETY: the client passes a slice.
                unsafe { slice::from_raw_parts(value.cast::<u8>(), size) }
                    .clone_into(&mut self.values[place]);
                (UR_EXP_KERNEL_ARG_TYPE_VALUE, size, Value { value: self.values[place].as_ptr().cast() })
            }
            Argument::Local(size) => (UR_EXP_KERNEL_ARG_TYPE_LOCAL, size, Value { value: ptr::null() }),
            Argument::Pointer(pointer) => {
                (UR_EXP_KERNEL_ARG_TYPE_POINTER, size_of::<usize>(), Value { pointer })
            }
            Argument::Sampler(sampler) => {
                (UR_EXP_KERNEL_ARG_TYPE_SAMPLER, size_of::<usize>(), Value { sampler: sampler.cast() })
            }
            Argument::Memory(memory) => {
                let memObjTuple =
                    ur_exp_kernel_arg_mem_obj_tuple_t { hMem: memory.cast(), flags: UR_MEM_FLAG_READ_WRITE };
                (UR_EXP_KERNEL_ARG_TYPE_MEM_OBJ, size_of::<usize>(), Value { memObjTuple })
            }
        };
        let (stype, pNext) = (UR_STRUCTURE_TYPE_EXP_KERNEL_ARG_PROPERTIES, ptr::null_mut());
        let described = ur_exp_kernel_arg_properties_t { stype, pNext, r#type, index, size, value };
        match self.arguments.get_mut(place) {
            Some(kept) => *kept = described,
            None => self.arguments.push(described),
        }
    }
}

#[inline]
#[allow(clippy::too_many_arguments, reason = "the signature is PI's")]
pub fn launch(
    queue: pi_queue,
    kernel: pi_kernel,
    dimensions: u32,
    offset: *const usize,
    size: *const usize,
    group: *const usize,
    count: u32,
    waits: *const pi_event,
    event: *mut pi_event,
) -> pi_result {
    match &loader().release {
        Release::V2025_3(own) => {
            ur!(own => urEnqueueKernelLaunch(queue, kernel, dimensions, offset, size, group, 0, Null, count, waits, event))
        }
        Release::V2026_2(own) => {
            let kept = KEPT.read().unwrap();
            let list = kept.get(&kernel.addr()).map_or(&[][..], |kept| &kept.arguments);
            let (length, list) = (list.len() as u32, list.as_ptr());
            ur!(own => urEnqueueKernelLaunchWithArgsExp(queue, kernel, dimensions, offset, size, group, length, list, Null, count, waits, event))
        }
    }
}

thread_local! {
    /// The handle of the launch that this thread recorded last, which PI has no place for.
    pub static LAST_RECORDED: Cell<ur_exp_command_buffer_command_handle_t> = Cell::default();
}

#[allow(clippy::too_many_arguments, reason = "the signature is PI's")]
pub fn record(
    buffer: pi_ext_command_buffer,
    kernel: pi_kernel,
    dimensions: u32,
    offset: *const usize,
    size: *const usize,
    group: *const usize,
    count: u32,
    after: *const u32,
    point: *mut u32,
) -> pi_result {
    let handle = LAST_RECORDED.with(Cell::as_ptr);
    let Release::V2026_2(own) = &loader().release else {
        return ur!(urCommandBufferAppendKernelLaunchExp(
            buffer, kernel, dimensions, offset, size, group, 0, Null, count, after, 0, Null, point, Null,
            handle
        ));
    };
    let kept = KEPT.read().unwrap();
    let list = kept.get(&kernel.addr()).map_or(&[][..], |kept| &kept.arguments);
    ur!(own => urCommandBufferAppendKernelLaunchWithArgsExp(buffer, kernel, dimensions, offset, size, group,
        list.len() as u32, list.as_ptr(), 0, Null, count, after, 0, Null, point, Null, handle))
}

/// As DPC++ does, asks for some devices if the adapter can do that, and else for all.
fn or_for_all(code: pi_result, for_all: impl FnOnce() -> pi_result) -> pi_result {
    if code == UR_RESULT_ERROR_UNSUPPORTED_FEATURE.cast_signed() { for_all() } else { code }
}

fn context_of(program: pi_program) -> ur_context_handle_t {
    let mut context = ptr::null_mut();
    ur!(urProgramGetInfo(program, UR_PROGRAM_INFO_CONTEXT, size_of::<usize>(), &raw mut context, Null));
    context
}

pub fn build(
    program: pi_program,
    count: u32,
    devices: *const pi_device,
    options: *const c_char,
) -> pi_result {
    let code = match &loader().release {
        Release::V2025_3(own) => ur!(own => urProgramBuildExp(program, count, devices, options)),
        Release::V2026_2(own) => ur!(own => urProgramBuildExp(program, count, devices, 0, options)),
    };
    or_for_all(code, || ur!(urProgramBuild(context_of(program), program, options)))
}

pub fn compile(
    program: pi_program,
    count: u32,
    devices: *const pi_device,
    options: *const c_char,
) -> pi_result {
    let code = match &loader().release {
        Release::V2025_3(own) => ur!(own => urProgramCompileExp(program, count, devices, options)),
        Release::V2026_2(own) => ur!(own => urProgramCompileExp(program, count, devices, 0, options)),
    };
    or_for_all(code, || ur!(urProgramCompile(context_of(program), program, options)))
}

pub fn link(
    context: pi_context,
    (count, devices): (u32, *const pi_device),
    options: *const c_char,
    (length, inputs): (u32, *const pi_program),
    linked: *mut pi_program,
) -> pi_result {
    let code = match &loader().release {
        Release::V2025_3(own) => {
            ur!(own => urProgramLinkExp(context, count, devices, length, inputs, options, linked))
        }
        Release::V2026_2(own) => {
            ur!(own => urProgramLinkExp(context, count, devices, 0, length, inputs, options, linked))
        }
    };
    or_for_all(code, || ur!(urProgramLink(context, length, inputs, options, linked)))
}
