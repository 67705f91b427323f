//! The test kernels, compiled at run time for the device at hand.

use std::ffi::{CStr, c_char};
use std::path::PathBuf;
use std::{env, ptr, slice};

use anyhow::{Context as _, ensure};
use pi_abi::*;
use syclone_jit::compiler::{self, Search, Target};

use crate::client::{Context, Device, Program, Result};

const SOURCE: &str = concat!(include_str!("../kernels/dialect.h"), include_str!("../kernels/kernels.cu"));
const HOST_PRELUDE: &str =
    concat!(include_str!("../../plugin/include/syclone_host.h"), include_str!("../kernels/host_shim.hpp"));

/// The offload target of Syclone's host backend.
pub const HOST_TARGET: &CStr = c"syclone_host";
/// The name by which a runtime knows the kernels' device global.
pub const TABLE: &CStr = c"table";

/// Which kind of binary a device runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Backend {
    Cuda,
    Hip,
    Host,
    OpenCl,
}

impl Backend {
    pub fn of(device: &Device) -> Result<Self> {
        Ok(match device.platform()?.info(PI_EXT_PLATFORM_INFO_BACKEND).u32()? {
            PI_EXT_PLATFORM_BACKEND_CUDA => Self::Cuda,
            PI_EXT_PLATFORM_BACKEND_HIP => Self::Hip,
            _ if device.select_binary(&[HOST_TARGET]).is_ok() => Self::Host,
            _ => Self::OpenCl,
        })
    }
}

/// The architecture of a GPU, which DPC++ reads from its version: `9.0` or `gfx90a:sramecc+:xnack-`.
pub fn architecture(device: &Device) -> Result<String> {
    device.info(PI_DEVICE_INFO_VERSION).text()
}

/// The `sm_` number of an NVIDIA GPU.
pub fn sm(device: &Device) -> anyhow::Result<u32> {
    let version = architecture(device)?;
    version.replace('.', "").parse().with_context(|| format!("{version:?} is no compute capability"))
}

/// Compiles any source. GPU compilers are also looked for under `SYCLONE_TOOLCHAIN`.
pub fn compile_source(source: &str, target: &Target, flags: &[&str]) -> anyhow::Result<Vec<u8>> {
    let toolchain = env::var_os("SYCLONE_TOOLCHAIN").map(PathBuf::from);
    let folders = toolchain.iter().flat_map(|root| [root.join("cuda/lib"), root.join("rocm/lib")]).collect();
    compiler::configure(Search { folders, ..Search::default() });
    Ok(compiler::compile(source, target, flags)?)
}

pub fn compile_for_target(target: &Target) -> anyhow::Result<Vec<u8>> {
    let prelude = if *target == Target::Host { HOST_PRELUDE } else { "" };
    compile_source(&[prelude, SOURCE].concat(), target, &[])
}

pub fn compile(device: &Device) -> anyhow::Result<Vec<u8>> {
    match Backend::of(device)? {
        Backend::Cuda => compile_for_target(&Target::Cubin { sm: sm(device)? }),
        Backend::Hip => compile_for_target(&Target::Amd { arch: architecture(device)? }),
        Backend::Host => compile_for_target(&Target::Host),
        Backend::OpenCl => compile_with_opencl(device),
    }
}

/// PI has no way in for source, so the program is made by OpenCL itself and adopted.
fn compile_with_opencl(device: &Device) -> anyhow::Result<Vec<u8>> {
    type CreateWithSource = unsafe extern "C" fn(usize, u32, &*const c_char, &usize, *mut i32) -> usize;
    let devices = slice::from_ref(device);
    let context = Context::new(devices)?;
    // SAFETY: the signature in OpenCL's specification, with one string and its length.
    let native = unsafe {
        let opencl = libloading::Library::new("libOpenCL.so.1")?;
        let create = opencl.get::<CreateWithSource>(b"clCreateProgramWithSource")?;
        create(context.native()?, 1, &SOURCE.as_ptr().cast(), &SOURCE.len(), ptr::null_mut())
    };
    ensure!(native != 0, "the device takes no kind of binary that this program can make");
    let program = context.program_from_native(native)?;
    let log = || program.build_info(device, PI_PROGRAM_BUILD_INFO_LOG).text().unwrap_or_default();
    program.build(devices).with_context(log)?;
    Ok(program.binary()?)
}

/// Builds a binary of the test kernels, with the metadata that DPC++ would pass for them.
pub fn build(context: &Context, devices: &[Device], binary: &[u8]) -> Result<Program> {
    let metadata = [
        (c"shape_4x2@reqd_work_group_size", bytemuck::bytes_of(&[4u32, 2])),
        (c"table@global_id_mapping", b"device_table"),
    ];
    let program = context.program(devices, binary, &metadata)?;
    program.build(devices).map(|()| program)
}
