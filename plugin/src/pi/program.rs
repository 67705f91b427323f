//! Programs.

use pi_abi::*;

use crate::boundary::calls::Binaries;
pub use crate::boundary::calls::{
    locate_global as piextGetGlobalVariablePointer, native_program as piextProgramGetNativeHandle,
    program_from_native as piextProgramCreateWithNativeHandle,
    read_global as piextEnqueueDeviceGlobalVariableRead, release as piProgramRelease,
    retain as piProgramRetain, write_global as piextEnqueueDeviceGlobalVariableWrite,
};
use crate::boundary::{Created, Extract, Ignored, Info, Out, Raw, extract, slice};
use crate::error::Result;
use crate::handle::{self, Ref, RefList};
use crate::runtime::{Context, Device, Metadata, Program, Stage};

/// A function to call when a build has ended, and its data.
pub struct Notify(Option<unsafe extern "C" fn(pi_program, *mut c_void)>, *mut c_void);

impl Notify {
    /// Builds end before their call returns.
    fn after(self, program: &Program, outcome: Result) -> Result {
        if let Some(notify) = self.0 {
            // SAFETY: the caller gave the function for this data.
            unsafe { notify(handle::as_raw(program).cast(), self.1) };
        }
        outcome
    }
}

extract! {
    impl[] Notify, |notify: Option<unsafe extern "C" fn(pi_program, *mut c_void)>, data: *mut c_void| { Ok(Notify(notify, data)) }
    impl[] Metadata, |count: usize, entries: *const pi_device_binary_property| {
        let mut metadata = Metadata::default();
        // SAFETY: the contract of `extract`, by which each entry has a name, and a value of its size.
        unsafe {
            for &entry in slice(entries, count)? {
                let entry: &_pi_device_binary_property_struct = Extract::extract((entry, ())).0?;
                if entry.Type == PI_PROPERTY_TYPE_BYTE_ARRAY {
                    let name: &str = Extract::extract((entry.Name.cast_const(), ())).0?;
                    metadata.add(name, slice(entry.ValAddr.cast(), entry.ValSize as usize)?)?;
                }
            }
        }
        Ok(metadata)
    }
}

pub fn piProgramCreate(context: Ref<Context>, spirv: &[u8], program: Created<Program>) -> Result {
    program.give(Program::from_spirv(&context, spirv)?)
}

pub fn piProgramCreateWithBinary(
    context: Ref<Context>,
    Binaries(binaries): Binaries,
    metadata: Metadata,
    Raw(statuses): Raw<*mut pi_result>,
    program: Created<Program>,
) -> Result {
    let created = Program::from_binaries(&context, &binaries, metadata);
    if !statuses.is_null() {
        let status = created.as_ref().map_or_else(|cause| super::error::code(cause.kind()), |_| PI_SUCCESS);
        // SAFETY: the caller gave room for the status of each binary.
        unsafe { std::slice::from_raw_parts_mut(statuses, binaries.len()) }.fill(status);
    }
    program.give(created?)
}

pub fn piextProgramSetSpecializationConstant(program: Ref<Program>, id: u32, value: &[u8]) -> Result {
    program.specialize(id, value)
}

/// Headers are for programs made from source text.
pub fn piProgramCompile(
    program: Ref<Program>,
    devices: RefList<Device>,
    options: Option<&str>,
    _headers: RefList<Program>,
    _names: Ignored,
    notify: Notify,
) -> Result {
    notify.after(&program, program.compile(&devices.to_vec(), options.unwrap_or_default()))
}

pub fn piProgramBuild(
    program: Ref<Program>,
    devices: RefList<Device>,
    options: Option<&str>,
    notify: Notify,
) -> Result {
    notify.after(&program, program.build(&devices.to_vec(), options.unwrap_or_default()))
}

pub fn piProgramLink(
    context: Ref<Context>,
    devices: RefList<Device>,
    options: Option<&str>,
    inputs: RefList<Program>,
    notify: Notify,
    linked: Created<Program>,
) -> Result {
    let (program, outcome) =
        Program::link(&context, &devices.to_vec(), options.unwrap_or_default(), &inputs.to_vec())?;
    linked.give(program.clone())?;
    notify.after(&program, outcome)
}

pub fn piProgramGetInfo(program: Ref<Program>, query: pi_program_info, info: Info) -> Result {
    match query {
        PI_PROGRAM_INFO_REFERENCE_COUNT => info.value(program.references()),
        PI_PROGRAM_INFO_CONTEXT => info.handle(&**program.context()),
        PI_PROGRAM_INFO_NUM_DEVICES => info.value(program.devices().count() as u32),
        PI_PROGRAM_INFO_DEVICES => info.handles(program.devices()),
        PI_PROGRAM_INFO_SOURCE => info.text(""),
        PI_PROGRAM_INFO_BINARY_SIZES => {
            info.list(&program.binaries().iter().map(|bytes| bytes.len()).collect::<Vec<_>>())
        }
        PI_PROGRAM_INFO_BINARIES => info.scatter(&program.binaries()),
        PI_PROGRAM_INFO_NUM_KERNELS => info.value(program.kernel_names()?.len()),
        PI_PROGRAM_INFO_KERNEL_NAMES => info.text(&program.kernel_names()?.join(";")),
        _ => info.unknown(query),
    }
}

pub fn piProgramGetBuildInfo(
    program: Ref<Program>,
    device: Ref<Device>,
    query: pi_program_build_info,
    info: Info,
) -> Result {
    let report = program.report(&device)?;
    let (status, binary_type) = match report.stage {
        Stage::Created => (PI_PROGRAM_BUILD_STATUS_NONE, PI_PROGRAM_BINARY_TYPE_NONE),
        Stage::Compiled => (PI_PROGRAM_BUILD_STATUS_SUCCESS, PI_PROGRAM_BINARY_TYPE_COMPILED_OBJECT),
        Stage::Executable => (PI_PROGRAM_BUILD_STATUS_SUCCESS, PI_PROGRAM_BINARY_TYPE_EXECUTABLE),
        Stage::Failed => (PI_PROGRAM_BUILD_STATUS_ERROR, PI_PROGRAM_BINARY_TYPE_NONE),
    };
    match query {
        PI_PROGRAM_BUILD_INFO_STATUS => info.value(status),
        PI_PROGRAM_BUILD_INFO_BINARY_TYPE => info.value(binary_type),
        PI_PROGRAM_BUILD_INFO_OPTIONS => info.text(&report.options),
        PI_PROGRAM_BUILD_INFO_LOG => info.text(&report.log),
        _ => info.unknown(query),
    }
}

/// DPC++ asks this to learn whether a program has a kernel, and reads the answer from the code.
pub fn piextGetDeviceFunctionPointer(
    _: Ref<Device>,
    program: Ref<Program>,
    name: &str,
    address: Out<u64>,
) -> Result<pi_result> {
    address.set(0);
    let has_kernel = program.kernel_names()?.iter().any(|known| known == name);
    Ok(if has_kernel { PI_ERROR_FUNCTION_ADDRESS_IS_NOT_AVAILABLE } else { PI_ERROR_INVALID_KERNEL_NAME })
}
