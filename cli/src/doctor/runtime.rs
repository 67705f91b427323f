//! The SYCL runtime: whether Syclone serves its release, and whether it finds the plugin unaided.

use anyhow::{Context, Result};

use super::{Program, Report};
use crate::plugin::Plugin;
use crate::toolkit::{Occupant, Toolkit};

/// Gives the toolkit, if the plugin is installed in it.
pub fn check(plugin: &Plugin, program: Option<&Program>, report: &mut Report) -> Option<Toolkit> {
    let toolkit = report.require("runtime", find(plugin, program))?;
    let release = report.require("runtime", toolkit.release(plugin))?;
    report.pass("runtime", format_args!("{release} ({})", toolkit.runtime.library.display()));

    let file = toolkit.slots().next()?.path;
    let install = format!("syclone install {}", toolkit.folder().display());
    let advice = format!("start programs with `syclone run --`, or run `{install}");
    match report.require("install", Occupant::of(&file))? {
        Occupant::Nothing => {
            report.note("install", format_args!("Syclone is not installed there: {advice}`"))
        }
        Occupant::Other => {
            report.note("install", format_args!("{} is another plugin: {advice} --force`", file.display()));
        }
        Occupant::OurLink(target) if !file.exists() => {
            report.fail("install", format_args!("{} is gone: run `{install}`", target.display()));
        }
        Occupant::OurLink(target) if target != plugin.path => {
            let advice = format!("run `{install}` to use this one");
            report.note("install", format_args!("the runtime loads {}: {advice}", target.display()));
            return Some(toolkit);
        }
        Occupant::OurLink(_) | Occupant::OurFile => {
            report.pass("install", "programs find Syclone without `syclone run`");
            return Some(toolkit);
        }
    }
    None
}

fn find(plugin: &Plugin, program: Option<&Program>) -> Result<Toolkit> {
    if let Some(toolkit) = program.map(|program| Toolkit::at(&program.path)).transpose()?.flatten() {
        return Ok(toolkit);
    }
    Toolkit::of_environment(&plugin.path)?.context(
        "found no SYCL runtime: name a program, put the toolkit's lib folder on LD_LIBRARY_PATH, \
         or run `pip install intel-sycl-rt`",
    )
}
