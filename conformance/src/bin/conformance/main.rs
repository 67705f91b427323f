//! `syclone-conformance`: runs one suite on every device that a SYCL plugin lists.

#[macro_use]
mod case;

mod allocations;
mod cases;
mod fixture;
mod gate;
mod report;
mod runner;
mod selection;
mod sweep;

use std::fs;
use std::num::{NonZeroU32, NonZeroUsize};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Context as _;
use clap::Parser;
use syclone_conformance::kernels;
use syclone_jit::compiler::Target;

/// Runs the conformance suite on every device that a plugin lists.
#[derive(Parser)]
#[command(name = "syclone-conformance", version)]
struct Options {
    /// Run only the cases whose names contain one of these
    filters: Vec<String>,
    /// The plugin to check
    #[arg(long, value_name = "PATH", required_unless_present_any = ["list", "write_host_kernels"])]
    plugin: Option<PathBuf>,
    /// Reach the plugin as an adapter of Unified Runtime, through this libur_loader.so
    #[arg(long, value_name = "PATH")]
    ur_loader: Option<PathBuf>,
    /// Print the names of the cases, and run nothing
    #[arg(long)]
    list: bool,
    /// Check only the device with this number
    #[arg(long, value_name = "N")]
    device: Option<usize>,
    /// Run this many cases at once
    #[arg(long, short, value_name = "N", default_value = "1")]
    jobs: NonZeroUsize,
    /// The time limit of each case
    #[arg(long, value_name = "SECONDS", default_value = "60")]
    timeout: NonZeroU32,
    /// Also write the results as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Skip a case, or all that start with PREFIX when written as PREFIX*
    #[arg(long, value_name = "NAME=REASON")]
    skip: Vec<String>,
    /// Read skips from a file, one a line
    #[arg(long, value_name = "FILE")]
    skip_file: Vec<PathBuf>,
    /// Skip the cases that keep a kernel running, for tools that run one command at a time
    #[arg(long)]
    serial_device: bool,
    /// Run each case once for each of its first N driver calls, with Syclone failing that call
    #[arg(long, value_name = "N")]
    fail_calls: Option<u32>,
    /// Write the test kernels as a shared object for the host, and run nothing
    #[arg(long, value_name = "FILE")]
    write_host_kernels: Option<PathBuf>,

    #[command(flatten)]
    child: Option<runner::Assignment>,
}

fn run(options: &Options) -> anyhow::Result<bool> {
    if let Some(file) = &options.write_host_kernels {
        let binary = kernels::compile_for_target(&Target::Host)?;
        fs::write(file, binary).with_context(|| format!("cannot write {}", file.display()))?;
        return Ok(true);
    }
    match (&options.plugin, &options.child) {
        (Some(plugin), Some(assignment)) => runner::run_case(plugin, assignment, options),
        (Some(plugin), None) if !options.list => runner::run_suite(plugin, options),
        _ => {
            let names: Vec<_> = selection::cases(&options.filters)?.iter().map(|case| case.name()).collect();
            println!("{}", names.join("\n"));
            Ok(true)
        }
    }
}

fn main() -> ExitCode {
    match run(&Options::parse()) {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::FAILURE,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::from(2)
        }
    }
}
