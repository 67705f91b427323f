//! Runs `client.cpp`, an ordinary HIP program, on AMD's real `libamdhip64` over the simulator.

use std::env;
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::sync::LazyLock;
use syclone_jit::compiler::{Search, Target, compile, configure};

const ARCHITECTURES: [&str; 2] = ["gfx90a", "gfx1100"];

fn source(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

fn toolchain(path: &str) -> PathBuf {
    env::var_os("SYCLONE_TOOLCHAIN").map_or_else(|| source("../../.toolchain"), PathBuf::from).join(path)
}

/// The folder with the client, its twins and a code object for each architecture.
static BUILT: LazyLock<PathBuf> = LazyLock::new(|| {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("hsa-sim");
    std::fs::create_dir_all(&folder).unwrap();
    configure(Search { folders: vec![toolchain("rocm/lib")], ..Search::default() });
    let build = |name: &str, target, flags: &[&str]| {
        let binary = compile(include_str!("kernels.cu"), &target, flags).unwrap();
        std::fs::write(folder.join(name), binary).unwrap();
    };
    for arch in ARCHITECTURES {
        build(arch, Target::Amd { arch: arch.into() }, &[]);
    }
    let shim = format!("-include{}", source("../kernels/host_shim.hpp").display());
    build("twins.so", Target::Host, &[&shim, &format!("-I{}", source("../../plugin/include").display())]);

    let mut compiler = Command::new("c++");
    compiler.args(["-std=c++17", "-Wall", "-Wextra", "-Werror", "-D__HIP_PLATFORM_AMD__", "-isystem"]);
    compiler.args([toolchain("hip-headers-6/include"), source("tests/client.cpp")]);
    compiler.arg(toolchain("rocm/lib/libamdhip64.so")).arg("-Wl,--allow-shlib-undefined");
    assert!(compiler.arg("-o").arg(folder.join("client")).status().unwrap().success());
    folder
});

fn run(arch: &str, scenario: &str) -> Output {
    let mut client = Command::new(BUILT.join("client"));
    client.arg(BUILT.join(arch)).arg(scenario).current_dir(&*BUILT);
    // Cargo puts the simulator's folder on the library path.
    let inherited = env::var_os("LD_LIBRARY_PATH").unwrap();
    let folders = [toolchain("rocm/lib")].into_iter().chain(env::split_paths(&inherited));
    client.env("LD_PRELOAD", "libhsa_sim.so").env("LD_LIBRARY_PATH", env::join_paths(folders).unwrap());
    client.env("HSA_SIM_ARCH", arch).env("HSA_SIM_TWINS", BUILT.join("twins.so"));
    client.output().unwrap()
}

#[test]
#[ignore = "needs the rocm and hip-headers-6 toolchains"]
fn each_architecture_has_two_devices() {
    for (arch, device) in
        [("gfx90a", "gfx90a:sramecc+:xnack- wave 64 managed 1"), ("gfx1100", "gfx1100 wave 32 managed 0")]
    {
        let listed = String::from_utf8(run(arch, "describe").stdout).unwrap();
        assert_eq!(listed, format!("{device} bus 2\n{device} bus 3\n"));
    }
}

#[test]
#[ignore = "needs the rocm and hip-headers-6 toolchains"]
fn right_programs_get_right_results() {
    for arch in ARCHITECTURES {
        for scenario in ["copies", "rectangles", "kernel", "globals", "streams", "capacity", "open-peer"] {
            let output = run(arch, scenario);
            assert!(output.status.success() && output.stderr.is_empty(), "{scenario} on {arch}: {output:?}");
        }
    }
}

#[test]
#[ignore = "needs the rocm and hip-headers-6 toolchains"]
fn wrong_programs_are_stopped() {
    for (scenario, signal, reason) in [
        ("no-twin", libc::SIGABRT, "has_no_twin has no twin"),
        ("wrong-twin", libc::SIGABRT, "but its twin takes"),
        ("closed-peer", libc::SIGABRT, "no peer access"),
        ("trap", libc::SIGABRT, "a kernel trapped"),
        ("use-after-free", libc::SIGSEGV, ""),
        ("local-overrun", libc::SIGSEGV, ""),
    ] {
        let output = run("gfx90a", scenario);
        assert_eq!(output.status.signal(), Some(signal), "{scenario}: {output:?}");
        assert!(String::from_utf8_lossy(&output.stderr).contains(reason), "{scenario}: {output:?}");
    }
}
