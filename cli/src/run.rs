//! `syclone run`: becomes the user's command, so its exit status and signals are its own.

use std::convert::Infallible;
use std::env;
use std::ffi::OsString;
use std::io::ErrorKind;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, anyhow, bail};

use crate::sycl_runtime::SyclRuntime;
use crate::{pi, ur};

const BACKENDS: [&str; 3] = ["cuda", "hip", "host"];

#[derive(clap::Args)]
pub struct Options {
    /// cuda, hip, host, or a comma list [default: every GPU, or the host when there is none]
    #[arg(long, value_delimiter = ',', value_parser = parse_backend)]
    backend: Vec<&'static str>,
    /// The program and its arguments
    #[arg(required = true, trailing_var_arg = true, value_name = "CMD")]
    command: Vec<OsString>,
}

fn parse_backend(text: &str) -> Result<&'static str> {
    let known = BACKENDS.into_iter().find(|name| name.eq_ignore_ascii_case(text.trim()));
    known.with_context(|| format!("the backends are {}", BACKENDS.join(", ")))
}

/// Why the command did not start, with the exit status that `env` and `timeout` give for it.
pub struct Failure {
    pub status: u8,
    pub cause: anyhow::Error,
}

pub fn exec(options: &Options) -> Result<Infallible, Failure> {
    let program = Path::new(&options.command[0]);
    let not_started = |status, cause: anyhow::Error| Failure {
        status,
        cause: cause.context(format!("cannot run {}", program.display())),
    };
    // A mistyped name comes before any other complaint.
    if which::which(program).is_err() && !program.exists() {
        return Err(not_started(127, anyhow!("no such command")));
    }
    let error = prepare(options).map_err(|cause| Failure { status: 125, cause })?.exec();
    Err(not_started(if error.kind() == ErrorKind::NotFound { 127 } else { 126 }, error.into()))
}

fn prepare(options: &Options) -> Result<Command> {
    let mut command = Command::new(&options.command[0]);
    command.args(&options.command[1..]);
    if !options.backend.is_empty() {
        command.env("SYCLONE_BACKEND", options.backend.join(","));
    }

    let plugin = find_plugin()?;
    match SyclRuntime::used_by(&options.command)? {
        Some(runtime) if runtime.major == pi::RUNTIME_MAJOR => {
            pi::load_plugin(&mut command, &runtime, &plugin)?
        }
        Some(runtime) if runtime.major < pi::RUNTIME_MAJOR => {
            bail!("{} is too old for Syclone: use {} or later", runtime.library.display(), pi::RELEASE)
        }
        _ => ur::load_plugin(&mut command, &plugin)?,
    }
    Ok(command)
}

pub fn find_plugin() -> Result<PathBuf> {
    let own_path = env::current_exe().context("cannot tell where syclone is installed")?;
    let [beside, in_lib] =
        ["libsyclone.so", "../lib/libsyclone.so"].map(|name| own_path.with_file_name(name));
    beside.canonicalize().or_else(|_| in_lib.canonicalize()).ok().with_context(|| {
        format!(
            "the plugin is at neither {} nor {}: reinstall both, or build both with `cargo build`",
            beside.display(),
            in_lib.display()
        )
    })
}
