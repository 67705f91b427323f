//! The checks that hold for every program: settings, drivers, compilers, the cache and the devices.

use std::fs::{self, DirBuilder};
use std::io::Write;
use std::os::unix::fs::DirBuilderExt;
use std::path::Path;
use std::{env, io};

use super::Report;
use crate::plugin::{Device, Plugin, SPIRV, Survey};

const PCI_DEVICES: &str = "/sys/bus/pci/devices";

pub fn check_settings(survey: &Survey, report: &Report) {
    let mut given = Vec::new();
    for (name, value) in env::vars_os() {
        let name = name.to_string_lossy();
        if !name.starts_with("SYCLONE_") {
            continue;
        }
        if survey.setting_names.iter().any(|known| *known == name) {
            given.push(format!("{name}={}", value.display()));
        } else {
            report.note("settings", format_args!("{name} means nothing to the plugin: check its spelling"));
        }
    }
    report.pass("settings", if given.is_empty() { "the defaults".into() } else { given.join(" ") });
}

/// A backend with no device is a fault if it was asked for, or if its card is there and no GPU works.
pub fn check_drivers(survey: &Survey, report: &mut Report) {
    for device in first_of_each_backend(survey).filter(|device| !device.is_cpu()) {
        report.pass("driver", &device.driver);
    }
    let has_gpu = survey.devices.iter().any(|device| !device.is_cpu());
    for absence in &survey.absent {
        let text = format!("no {} devices: {}", absence.backend, absence.reason);
        if !survey.backends_are_chosen && !has_gpu && has_card(PCI_DEVICES.as_ref(), &absence.backend) {
            let advice = "To use the CPU instead, set SYCLONE_BACKEND=host";
            report.fail("driver", format_args!("the machine has such a GPU, but there are {text}. {advice}"));
        } else {
            report.fail_if(survey.backends_are_chosen, "driver", text);
        }
    }
}

fn has_card(bus: &Path, backend: &str) -> bool {
    let vendor = if backend == "cuda" { "0x10de" } else { "0x1002" };
    fs::read_dir(bus).into_iter().flatten().flatten().any(|slot| {
        let starts =
            |file, text| fs::read_to_string(slot.path().join(file)).is_ok_and(|all| all.starts_with(text));
        // The classes of display controllers and of accelerators.
        starts("vendor", vendor) && (starts("class", "0x03") || starts("class", "0x12"))
    })
}

pub fn check_compilers(survey: &Survey, needs_spirv: bool, report: &mut Report) {
    for device in first_of_each_backend(survey).filter(|device| device.takes(SPIRV)) {
        if let Some(compiler) = &device.compiler {
            report.pass("compiler", compiler);
        }
        if let Some(problem) = &device.compiler_problem {
            let text = format!("SPIR-V kernels cannot run on {} devices: {problem}", device.backend);
            report.fail_if(needs_spirv, "compiler", text);
        }
    }
}

pub fn check_cache(folder: Option<&Path>, report: &mut Report) {
    let advice = "so every run compiles its kernels again: set SYCLONE_CACHE_DIR to a folder of yours";
    let Some(folder) = folder else {
        return report.fail("cache", format_args!("there is no home folder, {advice}"));
    };
    match try_writing(folder) {
        Ok(()) => report.pass("cache", folder.display()),
        Err(cause) => {
            report.fail("cache", format_args!("cannot write {} ({cause}), {advice}", folder.display()))
        }
    }
}

fn try_writing(folder: &Path) -> io::Result<()> {
    DirBuilder::new().recursive(true).mode(0o700).create(folder)?;
    tempfile::tempfile_in(folder)?.write_all(&[0; 4096])
}

pub fn try_devices(plugin: &Plugin, survey: &Survey, report: &mut Report) {
    for (index, device) in survey.devices.iter().enumerate() {
        let with_spirv = device.takes(SPIRV) && device.compiler.is_some();
        let work = if with_spirv { "a fill and a SPIR-V kernel" } else { "a fill" };
        match plugin.try_device(index, with_spirv) {
            Ok(()) => report.pass(&device.id(), format_args!("{} ran {work}", device.name)),
            Err(cause) => {
                let advice = "run again with SYCLONE_LOG=trace to see each call";
                report.fail(
                    &device.id(),
                    format_args!("{} did not run {work} ({advice}): {cause}", device.name),
                );
            }
        }
    }
}

fn first_of_each_backend(survey: &Survey) -> impl Iterator<Item = &Device> {
    survey.devices.iter().filter(|device| device.index == 0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_card_is_told_from_its_vendors_other_chips() {
        let bus = tempfile::tempdir().unwrap();
        for (slot, vendor, class) in [("gpu", "0x10de\n", "0x030200\n"), ("audio", "0x1002\n", "0x040300\n")]
        {
            let slot = bus.path().join(slot);
            fs::create_dir(&slot).unwrap();
            fs::write(slot.join("vendor"), vendor).unwrap();
            fs::write(slot.join("class"), class).unwrap();
        }
        assert_eq!(["cuda", "hip"].map(|backend| has_card(bus.path(), backend)), [true, false]);
    }
}
