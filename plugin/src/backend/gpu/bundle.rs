//! AMD's binaries: a code object, or a clang offload bundle with one for each target.

use object::LittleEndian;
use object::elf::{EM_AMDGPU, NoteType};
use object::read::elf::{FileHeader, SectionHeader};
use rmpv::Value;

use super::elf::{self, number_at};
use super::vendor::Kernels;
use crate::backend::Parameter;
use crate::error::{Result, bail, error};

const MAGIC: &[u8] = b"__CLANG_OFFLOAD_BUNDLE__";
const COMPRESSED_MAGIC: &[u8] = b"CCOB";
const NT_AMDGPU_METADATA: NoteType = NoteType(32);

/// Far above what any GPU takes, and small enough to allocate.
const MAX_ARGUMENT_BYTES: u64 = 1 << 20;

/// The code object for a device such as `gfx90a:sramecc+:xnack-`.
pub fn select<'a>(binary: &'a [u8], device: &str) -> Result<&'a [u8]> {
    let objects = if binary.starts_with(MAGIC) {
        entries(binary).ok_or_else(|| error!(InvalidBinary, "the offload bundle is damaged"))?
    } else if binary.starts_with(elf::MAGIC) {
        vec![(metadata(binary)?[0]["amdhsa.target"].as_str().unwrap_or_default().to_owned(), binary)]
    } else if binary.starts_with(COMPRESSED_MAGIC) {
        bail!(InvalidBinary, "the offload bundle is compressed; build with --no-offload-compress")
    } else {
        bail!(InvalidBinary, "the binary is no offload bundle or AMD code object")
    };
    let targets = || objects.iter().filter_map(|(id, code)| Some((target_of(id)?, *code)));
    if let Some((_, code)) = targets().find(|(target, _)| runs_on(target, device)) {
        return elf::check(code, EM_AMDGPU).map(|_| code);
    }
    let (found, processor): (Vec<_>, _) =
        (targets().map(|(target, _)| target).collect(), processor_of(device));
    bail!(
        InvalidBinary,
        "the binary has code for {found:?}, and the device is {device}; \
         build with -Xsycl-target-backend --offload-arch={processor}"
    )
}

/// Each entry's id and bytes, or `None` unless all lie within the bundle.
fn entries(bundle: &[u8]) -> Option<Vec<(String, &[u8])>> {
    let mut table = bundle.get(MAGIC.len() + 8..)?;
    let entry = |_| {
        let field = |index: usize| number_at::<8>(table, 8 * index);
        let code = bundle.get(field(0)?..)?.get(..field(1)?)?;
        let id;
        (id, table) = table.get(24..)?.split_at_checked(field(2)?)?;
        Some((String::from_utf8_lossy(id).into_owned(), code))
    };
    (0..number_at::<8>(bundle, MAGIC.len())?).map(entry).collect()
}

/// The end of an id such as `hipv4-amdgcn-amd-amdhsa--gfx90a:xnack-`.
fn target_of(id: &str) -> Option<&str> {
    let (_, rest) = id.split_once("amdgcn-amd-amdhsa-")?;
    rest.find("gfx").map(|start| &rest[start..])
}

fn processor_of(target: &str) -> &str {
    target.split_once(':').map_or(target, |(processor, _)| processor)
}

/// Code that leaves a feature out runs with it on or off.
fn runs_on(target: &str, device: &str) -> bool {
    target.split(':').all(|part| device.split(':').any(|own| own == part))
}

/// The parameters are those that a launch passes. HIP fills in the hidden ones.
pub fn read_kernels(code: &[u8]) -> Result<Kernels> {
    let parameter = |argument: &Value| {
        let number = |key: &str| Some(argument[key].as_u64().filter(|&n| n <= MAX_ARGUMENT_BYTES)? as usize);
        Some(Parameter { offset: number(".offset")?, size: number(".size")? })
    };
    let is_hidden =
        |argument: &Value| argument[".value_kind"].as_str().is_some_and(|kind| kind.starts_with("hidden_"));
    let kernel = |kernel: &Value| {
        let arguments =
            kernel[".args"].as_array().into_iter().flatten().filter(|argument| !is_hidden(argument));
        Some((kernel[".name"].as_str()?.to_owned(), arguments.map(parameter).collect::<Option<_>>()?))
    };
    let notes = metadata(code)?;
    let kernels: Option<_> =
        notes.iter().filter_map(|note| note["amdhsa.kernels"].as_array()).flatten().map(kernel).collect();
    kernels.ok_or_else(|| error!(InvalidBinary, "the code object's list of kernels is damaged"))
}

/// At least one note. A linker that compiles in parts leaves one for each, with that part's kernels.
fn metadata(code: &[u8]) -> Result<Vec<Value>> {
    let sections = elf::check(code, EM_AMDGPU)?.section_headers(LittleEndian, code).unwrap_or_default();
    let notes = sections.iter().filter_map(|section| section.notes(LittleEndian, code).ok()?);
    let values: Option<Vec<_>> = notes
        .flat_map(|notes| notes.map_while(std::result::Result::ok))
        .filter(|note| note.name() == b"AMDGPU" && note.n_type(LittleEndian) == NT_AMDGPU_METADATA)
        .map(|note| rmpv::decode::read_value_with_max_depth(&mut note.desc(), 32).ok())
        .collect();
    values
        .filter(|values| !values.is_empty())
        .ok_or_else(|| error!(InvalidBinary, "the code object has no metadata; it needs version 4 or later"))
}
