//! The `syclone` command.

mod pi;
mod private_folder;
mod run;
mod sycl_runtime;
mod ur;

use std::process::ExitCode;

use clap::Parser;

/// Runs SYCL programs on NVIDIA GPUs, AMD GPUs and the CPU.
#[derive(Parser)]
#[command(name = "syclone", version)]
enum Cli {
    /// Run a command with the plugin loaded, writing nothing into the toolkit.
    Run(run::Options),
}

fn main() -> ExitCode {
    let Cli::Run(options) = Cli::parse();
    let Err(failure) = run::exec(&options);
    eprintln!("syclone: {:#}", failure.cause);
    ExitCode::from(failure.status)
}
