//! The `syclone` command.

mod devices;
mod doctor;
mod install;
mod pi;
mod plugin;
mod private_folder;
mod run;
mod sycl_runtime;
mod toolkit;
mod ur;

use std::process::ExitCode;

use clap::Parser;

/// Runs SYCL programs on NVIDIA GPUs, AMD GPUs and the CPU.
#[derive(Parser)]
#[command(name = "syclone", version)]
enum Cli {
    /// Run a command with the plugin loaded, writing nothing into the toolkit.
    Run(run::Options),
    /// List the devices, and the kernels that each takes.
    Devices(devices::Options),
    /// Check all that a SYCL program needs, and say how to mend what is wrong.
    Doctor(doctor::Options),
    /// Add the plugin to a toolkit, so that its programs need no `syclone run`.
    Install(install::Options),
    /// Undo `syclone install`.
    Uninstall(install::Place),
}

fn main() -> ExitCode {
    let (status, result) = match Cli::parse() {
        Cli::Run(options) => {
            let Err(failure) = run::exec(&options);
            (failure.status, Err(failure.cause))
        }
        Cli::Devices(options) => (1, devices::list(&options)),
        Cli::Doctor(options) => (1, doctor::examine(&options)),
        Cli::Install(options) => (1, install::install(&options)),
        Cli::Uninstall(place) => (1, install::uninstall(&place)),
    };
    let Err(cause) = result else { return ExitCode::SUCCESS };
    eprintln!("syclone: {cause:#}");
    ExitCode::from(status)
}
