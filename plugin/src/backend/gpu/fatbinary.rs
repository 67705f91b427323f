//! NVIDIA's binaries: a cubin, PTX, or a fatbinary of several, from which the driver picks.

use cudarc::driver::sys::CUjitInputType;
use object::elf::EM_CUDA;

use super::elf::{self, number_at};
use crate::error::{Result, ensure, error};

const MAGIC: &[u8] = &0xBA55_ED50_u32.to_le_bytes();

const PTX: usize = 1;
const CUBIN: usize = 2;

struct Entry {
    kind: usize,
    sm: usize,
}

/// `capability` is as in `9.0`.
pub fn select<'a>(binary: &'a [u8], capability: &str) -> Result<&'a [u8]> {
    if binary.starts_with(elf::MAGIC) {
        return elf::check(binary, EM_CUDA).map(|_| binary);
    }
    if !binary.starts_with(MAGIC) {
        let text = binary.split(|&byte| byte == 0).next().unwrap_or_default();
        let is_ptx = String::from_utf8_lossy(text).contains(".version");
        ensure!(is_ptx, InvalidBinary, "the binary is no fatbinary, cubin or PTX");
        return Ok(text);
    }
    let entries = entries(binary).ok_or_else(|| error!(InvalidBinary, "the fatbinary is damaged"))?;
    let sm = capability.replace('.', "").parse().unwrap_or(0);
    ensure!(
        entries.iter().any(|entry| entry.may_run_on(sm)),
        InvalidBinary,
        "the binary has code for {:?}, and the device is sm_{sm}; \
         build with -Xsycl-target-backend --cuda-gpu-arch=sm_{sm}",
        entries.iter().map(|entry| format!("sm_{}", entry.sm)).collect::<Vec<_>>()
    );
    Ok(binary)
}

/// The format and the size to give the linker, for what [`select`] gave followed by a NUL.
pub fn linker_input(terminated: &[u8]) -> (CUjitInputType, usize) {
    match terminated {
        code if code.starts_with(elf::MAGIC) => (CUjitInputType::CU_JIT_INPUT_CUBIN, code.len() - 1),
        code if code.starts_with(MAGIC) => (CUjitInputType::CU_JIT_INPUT_FATBINARY, code.len() - 1),
        text => (CUjitInputType::CU_JIT_INPUT_PTX, text.len()),
    }
}

impl Entry {
    fn may_run_on(&self, sm: usize) -> bool {
        match self.kind {
            CUBIN => self.sm <= sm && self.sm / 10 == sm / 10,
            PTX => self.sm <= sm,
            _ => true,
        }
    }
}

/// `None` unless every entry lies within the binary.
fn entries(binary: &[u8]) -> Option<Vec<Entry>> {
    const SM_OFFSET: usize = 28;
    let mut rest = binary.get(number_at::<2>(binary, 6)?..)?.get(..number_at::<8>(binary, 8)?)?;
    let mut entries = Vec::new();
    while !rest.is_empty() {
        let (header, body) = rest.split_at_checked(number_at::<4>(rest, 4)?)?;
        entries.push(Entry { kind: number_at::<2>(header, 0)?, sm: number_at::<4>(header, SM_OFFSET)? });
        rest = body.get(number_at::<8>(header, 8)?..)?;
    }
    Some(entries)
}
