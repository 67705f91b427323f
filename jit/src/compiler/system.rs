//! The system's C++ compiler.

use std::ffi::OsStr;
use std::process::{Command, Stdio};
use std::{env, fs, io};

use super::{Error, search};

const NAME: &str = "the C++ compiler";

fn failure(error: io::Error) -> Error {
    Error::Failed { compiler: NAME, log: error.to_string() }
}

fn command() -> Result<Command, Error> {
    let program = search::system_compiler().ok_or_else(|| Error::Missing {
        compiler: NAME,
        cause: "no g++, clang++ or c++ on PATH".into(),
        remedy: "Install one, for instance with `apt install g++` or `dnf install gcc-c++`.",
    })?;
    let mut command = Command::new(program);
    // What was preloaded into the SYCL program has no business in the compiler.
    command.stdin(Stdio::null()).env_remove("LD_PRELOAD");
    // It looks for the assembler and the linker there.
    command.env("PATH", env::join_paths(search::program_folders()).expect("they come from such a list"));
    Ok(command)
}

pub(super) fn describe() -> Result<String, Error> {
    let mut command = command()?;
    let version = command.arg("--version").output().map_err(failure)?.stdout;
    let version = String::from_utf8_lossy(&version);
    Ok(format!("{} ({})", version.lines().next().unwrap_or_default(), OsStr::display(command.get_program())))
}

pub(super) fn compile(source: &str, flags: &[&str]) -> Result<Vec<u8>, Error> {
    let mut command = command()?;
    let folder = tempfile::Builder::new().prefix("syclone").tempdir().map_err(failure)?;
    let (input, output) = (folder.path().join("kernel.cpp"), folder.path().join("kernel.so"));
    fs::write(&input, source).map_err(failure)?;
    command.args(["-std=c++17", "-O2", "-shared", "-fPIC", "-pipe"]).arg(&input).arg("-o").arg(&output);
    let result = command.args(flags).output().map_err(failure)?;
    if !result.status.success() {
        let log = format!("{}\n{}", result.status, String::from_utf8_lossy(&result.stderr).trim_end());
        return Err(Error::Failed { compiler: NAME, log });
    }
    fs::read(output).map_err(failure)
}
