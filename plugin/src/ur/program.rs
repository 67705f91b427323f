//! Programs.

use std::sync::Arc;

use ur_abi::*;

use crate::boundary::calls::Binaries;
pub use crate::boundary::calls::{
    locate_global as urProgramGetGlobalVariablePointer, native_program as urProgramGetNativeHandle,
    program_from_native as urProgramCreateWithNativeHandle, read_global as urEnqueueDeviceGlobalVariableRead,
    release as urProgramRelease, retain as urProgramRetain,
    write_global as urEnqueueDeviceGlobalVariableWrite,
};
use crate::boundary::{Created, Extract, Ignored, Info, Out, Raw, extract, slice};
use crate::error::{Result, ensure};
use crate::handle::{Ref, RefList};
use crate::runtime::{Context, Device, Metadata, Program, Stage};

extract! {
    impl[] Metadata, |properties: *const ur_program_properties_t| {
        let mut metadata = Metadata::default();
        // SAFETY: the contract of `extract`, by which each entry has a name, and a value of its type and size.
        unsafe {
            for entry in properties.as_ref().map_or(Ok(&[][..]), |all| slice(all.pMetadatas, all.count as usize))? {
                let name: &str = Extract::extract((entry.pName, ())).0?;
                match entry.r#type {
                    UR_PROGRAM_METADATA_TYPE_BYTE_ARRAY => metadata.add(name, slice(entry.value.pData.cast(), entry.size)?)?,
                    UR_PROGRAM_METADATA_TYPE_UINT32 => metadata.add_number(name, entry.value.data32.into()),
                    UR_PROGRAM_METADATA_TYPE_UINT64 => metadata.add_number(name, entry.value.data64),
                    _ => {}
                }
            }
        }
        Ok(metadata)
    }
}

/// SPIR-V holds its own metadata.
pub fn urProgramCreateWithIL(
    context: Ref<Context>,
    spirv: &[u8],
    _metadata: Ignored,
    program: Created<Program>,
) -> Result {
    program.give(Program::from_spirv(&context, spirv)?)
}

pub fn urProgramCreateWithBinary(
    context: Ref<Context>,
    Binaries(binaries): Binaries,
    metadata: Metadata,
    program: Created<Program>,
) -> Result {
    program.give(Program::from_binaries(&context, &binaries, metadata)?)
}

pub fn urProgramSetSpecializationConstants(
    program: Ref<Program>,
    count: usize,
    Raw(constants): Raw<*const ur_specialization_constant_info_t>,
) -> Result {
    let takes_spirv = program.devices().all(Device::takes_spirv);
    ensure!(takes_spirv, Unsupported, "only a SPIR-V program has specialization constants");
    // SAFETY: the caller gave this many constants, each with a value of its size.
    unsafe {
        slice(constants, count)?.iter().try_for_each(|constant| {
            program.specialize(constant.id, slice(constant.pValue.cast(), constant.size)?)
        })
    }
}

pub fn urProgramBuild(_: Ref<Context>, program: Ref<Program>, options: Option<&str>) -> Result {
    build(program, RefList::EMPTY, options)
}

pub fn urProgramCompile(_: Ref<Context>, program: Ref<Program>, options: Option<&str>) -> Result {
    compile(program, RefList::EMPTY, options)
}

pub fn urProgramLink(
    context: Ref<Context>,
    inputs: RefList<Program>,
    options: Option<&str>,
    linked: Created<Program>,
) -> Result {
    link(context, RefList::EMPTY, inputs, options, linked)
}

pub fn build(program: Ref<Program>, devices: RefList<Device>, options: Option<&str>) -> Result {
    program.build(&devices.to_vec(), options.unwrap_or_default())
}

pub fn compile(program: Ref<Program>, devices: RefList<Device>, options: Option<&str>) -> Result {
    program.compile(&devices.to_vec(), options.unwrap_or_default())
}

/// A program that failed to link is still given, for its log.
pub fn link(
    context: Ref<Context>,
    devices: RefList<Device>,
    inputs: RefList<Program>,
    options: Option<&str>,
    linked: Created<Program>,
) -> Result {
    let (program, outcome) =
        Program::link(&context, &devices.to_vec(), options.unwrap_or_default(), &inputs.to_vec())?;
    linked.give(program).and(outcome)
}

pub fn urProgramGetInfo(program: Ref<Program>, query: ur_program_info_t, info: Info) -> Result {
    match query {
        UR_PROGRAM_INFO_REFERENCE_COUNT => info.value(program.references()),
        UR_PROGRAM_INFO_CONTEXT => info.handle(&**program.context()),
        UR_PROGRAM_INFO_NUM_DEVICES => info.value(program.devices().count() as u32),
        UR_PROGRAM_INFO_DEVICES => info.handles(program.devices()),
        UR_PROGRAM_INFO_IL => info.list(&program.spirv().unwrap_or_else(|| Arc::new([]))),
        UR_PROGRAM_INFO_BINARY_SIZES => {
            info.list(&program.binaries().iter().map(|bytes| bytes.len()).collect::<Vec<_>>())
        }
        UR_PROGRAM_INFO_BINARIES => info.scatter(&program.binaries()),
        UR_PROGRAM_INFO_NUM_KERNELS => info.value(program.kernel_names()?.len()),
        UR_PROGRAM_INFO_KERNEL_NAMES => info.text(&program.kernel_names()?.join(";")),
        _ => info.unknown(query),
    }
}

pub fn urProgramGetBuildInfo(
    program: Ref<Program>,
    device: Ref<Device>,
    query: ur_program_build_info_t,
    info: Info,
) -> Result {
    let report = program.report(&device)?;
    let (status, binary_type) = match report.stage {
        Stage::Created => (UR_PROGRAM_BUILD_STATUS_NONE, UR_PROGRAM_BINARY_TYPE_NONE),
        Stage::Compiled => (UR_PROGRAM_BUILD_STATUS_SUCCESS, UR_PROGRAM_BINARY_TYPE_COMPILED_OBJECT),
        Stage::Executable => (UR_PROGRAM_BUILD_STATUS_SUCCESS, UR_PROGRAM_BINARY_TYPE_EXECUTABLE),
        Stage::Failed => (UR_PROGRAM_BUILD_STATUS_ERROR, UR_PROGRAM_BINARY_TYPE_NONE),
    };
    match query {
        UR_PROGRAM_BUILD_INFO_STATUS => info.value(status),
        UR_PROGRAM_BUILD_INFO_BINARY_TYPE => info.value(binary_type),
        UR_PROGRAM_BUILD_INFO_OPTIONS => info.text(&report.options),
        UR_PROGRAM_BUILD_INFO_LOG => info.text(&report.log),
        _ => info.unknown(query),
    }
}

/// DPC++ asks this to learn whether a program has a kernel, and reads the answer from the code.
pub fn urProgramGetFunctionPointer(
    _: Ref<Device>,
    program: Ref<Program>,
    name: &str,
    address: Out<*mut c_void>,
) -> Result<i32> {
    address.set(std::ptr::null_mut());
    let has_kernel = program.kernel_names()?.iter().any(|known| known == name);
    ensure!(has_kernel, InvalidKernelName, "the program has no kernel named {name}");
    Ok(UR_RESULT_ERROR_FUNCTION_ADDRESS_NOT_AVAILABLE.cast_signed())
}
