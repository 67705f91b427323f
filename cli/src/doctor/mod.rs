//! `syclone doctor`: checks each thing that a SYCL program needs, and prints a line as soon as it knows.

mod machine;
mod program;
mod runtime;
mod selector;

use std::fmt::Display;
use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Result, ensure};

use self::program::Program;
use crate::plugin::{Plugin, SPIRV, VERSION};

#[derive(clap::Args)]
pub struct Options {
    /// A SYCL program or library, whose runtime and kernels are checked too
    program: Option<PathBuf>,
}

pub fn examine(options: &Options) -> Result<()> {
    let mut report = Report::default();
    check_all(options, &mut report);
    let Report { failures } = report;
    ensure!(failures == 0, "{failures} {} failed", if failures == 1 { "check" } else { "checks" });
    Ok(())
}

/// Gives up where the later checks would only repeat a failure.
fn check_all(options: &Options, report: &mut Report) -> Option<()> {
    let plugin = report.require("plugin", Plugin::open())?;
    report.pass("plugin", format_args!("Syclone {VERSION} ({})", plugin.path.display()));
    let program = match &options.program {
        Some(name) => Some(report.require("program", Program::read(name))?),
        None => None,
    };
    let runtime = runtime::check(&plugin, program.as_ref(), report);
    let survey = report.require("settings", plugin.survey())?;
    machine::check_settings(&survey, report);
    machine::check_drivers(&survey, report);

    let targets = program.as_ref().map_or(&[][..], |program| &program.targets);
    let needs_spirv = targets.is_empty() || targets.contains(&SPIRV);
    machine::check_compilers(&survey, needs_spirv, report);
    if needs_spirv {
        machine::check_cache(survey.cache.as_deref(), report);
    }
    if let Some(program) = &program {
        program.check(&survey, report);
    }
    selector::check(&survey, targets, runtime.as_ref(), report);
    machine::try_devices(&plugin, &survey, report);
    Some(())
}

#[derive(Default)]
struct Report {
    failures: usize,
}

impl Report {
    fn pass(&self, subject: &str, text: impl Display) {
        Self::line("ok", subject, text);
    }

    /// For what may matter, but stops no program.
    fn note(&self, subject: &str, text: impl Display) {
        Self::line("note", subject, text);
    }

    /// The text says what to do next.
    fn fail(&mut self, subject: &str, text: impl Display) {
        self.failures += 1;
        Self::line("FAIL", subject, text);
    }

    fn fail_if(&mut self, matters: bool, subject: &str, text: impl Display) {
        if matters { self.fail(subject, text) } else { self.note(subject, text) }
    }

    fn require<T>(&mut self, subject: &str, result: Result<T>) -> Option<T> {
        result.map_err(|cause| self.fail(subject, format_args!("{cause:#}"))).ok()
    }

    fn line(verdict: &str, subject: &str, text: impl Display) {
        // With nobody reading, the exit status still tells.
        writeln!(io::stdout(), "{verdict:<4}  {subject:<8}  {text}").ok();
    }
}
