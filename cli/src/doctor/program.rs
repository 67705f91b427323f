//! The kernels that a program carries, and the devices that take them.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use syclone_jit::targets_in_elf;

use super::Report;
use crate::plugin::{SPIRV, Survey};
use crate::sycl_runtime;

pub struct Program {
    pub path: PathBuf,
    /// Those of its libraries too, by DPC++'s names.
    pub targets: Vec<&'static str>,
    missing_libraries: Vec<String>,
}

impl Program {
    pub fn read(name: &Path) -> Result<Self> {
        let path = which::which(name).unwrap_or_else(|_| name.into());
        ensure!(path.is_file(), "{} is not a file, nor a command on PATH", name.display());
        let (mut files, mut missing_libraries) = (Vec::new(), Vec::new());
        if let Some(program) = sycl_runtime::elf_file(std::path::absolute(&path)?.as_ref()) {
            for (name, file) in sycl_runtime::libraries_of(&program)? {
                match file {
                    Some(file) => files.push(file),
                    None => missing_libraries.push(name.to_string_lossy().into_owned()),
                }
            }
            files.push(program);
        }
        let mut targets = Vec::new();
        for found in files.iter().filter_map(|file| targets_in_elf(file).ok()) {
            let names = [(found.spirv, SPIRV), (found.nvptx, "nvptx64"), (found.amdgcn, "amdgcn")];
            targets.extend(names.into_iter().filter_map(|(is_there, name)| is_there.then_some(name)));
        }
        targets.sort_unstable();
        targets.dedup();
        Ok(Self { path, targets, missing_libraries })
    }

    pub(super) fn check(&self, survey: &Survey, report: &mut Report) {
        let (name, targets) = (self.path.display(), self.targets.join(" and "));
        if !self.missing_libraries.is_empty() {
            let missing = self.missing_libraries.join(", ");
            report.fail("program", format_args!("{name} cannot find {missing}: set LD_LIBRARY_PATH"));
        }
        let takers =
            survey.devices.iter().filter(|device| self.targets.iter().any(|target| device.takes(target)));
        let takers: Vec<_> = takers.map(|device| device.id()).collect();
        if self.targets.is_empty() {
            let advice =
                "Unless it loads them later, as Python does, build it with -fsycl and no other target";
            report.note("program", format_args!("{name} has no spir64, nvptx64 or amdgcn kernels. {advice}"));
        } else if takers.is_empty() {
            let advice = if self.targets.contains(&SPIRV) {
                "see above, and unset SYCLONE_KERNELS"
            } else {
                "use its kind of GPU with SYCLONE_KERNELS unset, or build it with -fsycl and no other target"
            };
            report.fail(
                "program",
                format_args!("{name} has {targets} kernels, which no device takes: {advice}"),
            );
        } else {
            report.pass("program", format_args!("{name} has {targets} kernels, for {}", takers.join(", ")));
        }
    }
}
