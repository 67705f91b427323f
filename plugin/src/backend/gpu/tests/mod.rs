//! What can be checked with no GPU. `scripts/test hip` runs the backend itself, on simulated devices.

mod binaries;
mod discovery;
mod headers;
mod hip_5;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

fn toolchain(path: &str) -> PathBuf {
    let default = || Path::new(env!("CARGO_MANIFEST_DIR")).join("../.toolchain");
    std::env::var_os("SYCLONE_TOOLCHAIN").map_or_else(default, PathBuf::from).join(path)
}

fn compile(source: &str, flags: &[&str], output: &Path) {
    let mut compiler = Command::new("c++");
    compiler.args(["-std=c++17", "-x", "c++", "-", "-o"]).arg(output).args(flags);
    let mut compiler = compiler.stdin(Stdio::piped()).spawn().expect("c++ is installed");
    compiler.stdin.take().unwrap().write_all(source.as_bytes()).unwrap();
    assert!(compiler.wait().unwrap().success(), "see the compiler's messages");
}
