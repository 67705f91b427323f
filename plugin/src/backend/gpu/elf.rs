//! The ELF files that both vendors' machine code comes in.

use object::LittleEndian;
use object::elf::{FileHeader64, Machine, SHT_LOOS};
use object::read::elf::{FileHeader, SectionHeader};

use crate::error::{Result, ensure, error};

pub const MAGIC: &[u8] = b"\x7FELF";

pub type Header = FileHeader64<LittleEndian>;

/// The header of a file for `machine` that a driver can read without passing its end.
pub fn check(file: &[u8], machine: Machine) -> Result<&Header> {
    let read = || {
        let header = Header::parse(file)?;
        header.program_headers(LittleEndian, file)?;
        // Vendors' own kinds of section may have a size and no bytes.
        for section in header.section_headers(LittleEndian, file)? {
            if section.sh_type(LittleEndian).0 < SHT_LOOS {
                section.data(LittleEndian, file)?;
            }
        }
        Ok(header)
    };
    let header =
        read().map_err(|cause: object::Error| error!(InvalidBinary, "the binary is damaged: {cause}"))?;
    let found = header.e_machine(LittleEndian);
    ensure!(
        found == machine,
        InvalidBinary,
        "the binary is for ELF machine {found}, not this device's {machine}"
    );
    Ok(header)
}

/// A little-endian number of `N` bytes.
pub fn number_at<const N: usize>(bytes: &[u8], offset: usize) -> Option<usize> {
    let bytes: &[u8; N] = bytes.get(offset..)?.first_chunk()?;
    Some(bytes.iter().rfold(0, |number, &byte| number << 8 | usize::from(byte)))
}
