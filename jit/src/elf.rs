//! Which kernels a SYCL program carries.

use std::fs::File;
use std::io;
use std::path::Path;

use object::elf::FileHeader64;
use object::read::elf::FileHeader;
use object::{Endianness, ReadCache};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Targets {
    pub spirv: bool,
    pub nvptx: bool,
    pub amdgcn: bool,
}

/// The targets that DPC++ built an executable or a library for. Only the section table is read.
pub fn targets_in_elf(path: &Path) -> io::Result<Targets> {
    let file = ReadCache::new(File::open(path)?);
    read(&file).map_err(|error| io::Error::new(io::ErrorKind::InvalidData, error))
}

fn read(file: &ReadCache<File>) -> object::Result<Targets> {
    let header = FileHeader64::<Endianness>::parse(file)?;
    let endian = header.endian()?;
    let sections = header.sections(endian, file)?;
    let mut targets = Targets::default();
    for section in sections.iter() {
        let name = sections.section_name(endian, section)?;
        if let Some(target) = name.strip_prefix(b"__CLANG_OFFLOAD_BUNDLE__sycl-") {
            // `spir64_gen` and `spir64_x86_64` hold native code for Intel's devices.
            targets.spirv |= target == b"spir64" || target.starts_with(b"spir64-");
            targets.nvptx |= target.starts_with(b"nvptx64");
            targets.amdgcn |= target.starts_with(b"amdgcn");
        }
    }
    Ok(targets)
}
