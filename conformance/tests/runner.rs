//! The runner as a user meets it. Intel's plugin is the subject, since it passes some cases and fails others.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use syclone_conformance::kernels;
use syclone_jit::compiler::{self, Search, Target};

fn toolchain() -> PathBuf {
    env::var_os("SYCLONE_TOOLCHAIN")
        .map_or_else(|| Path::new(env!("CARGO_MANIFEST_DIR")).join("../.toolchain"), PathBuf::from)
}

fn runner() -> Command {
    Command::new(env!("CARGO_BIN_EXE_syclone-conformance"))
}

fn on_intel() -> Command {
    let (root, mut command) = (toolchain().join("dpcpp-2024"), runner());
    command.env("OCL_ICD_VENDORS", root.join("etc/OpenCL/vendors")).env("LD_LIBRARY_PATH", root.join("lib"));
    command.arg("--plugin").arg(root.join("lib/libpi_opencl.so"));
    command
}

/// The exit code, and stderr followed by stdout.
fn run(command: &mut Command) -> (i32, String) {
    let output = command.output().unwrap();
    (output.status.code().unwrap(), String::from_utf8([output.stderr, output.stdout].concat()).unwrap())
}

#[test]
fn list_applies_the_filters() {
    let expected = "usm::size_zero_gives_null\nlimits::too_many_groups\n";
    assert_eq!(run(runner().args(["--list", "too_many_groups", "size_zero"])), (0, expected.into()));
}

#[test]
fn mistakes_are_named() {
    for (arguments, cause) in [
        (&["--plugin", "absent.so"][..], "absent.so"),
        (&["--plugin", "absent.so", "nonsense"], "no case's name contains \"nonsense\""),
        (&["--plugin", "absent.so", "--skip", "usm::*"], "has no reason"),
        (&["--plugin", "absent.so", "--skip", "usm=typo"], "matches no case"),
        (&["--plugin", "absent.so", "--skip-file", "absent.txt"], "cannot read absent.txt"),
        (&["--plugin", "absent.so", "--junit", "absent/out.xml"], "cannot write absent/out.xml"),
    ] {
        let (code, output) = run(runner().args(arguments));
        assert!(code == 2 && output.contains(cause), "{arguments:?} gave {code}: {output}");
    }
}

#[test]
fn the_skip_files_name_real_cases() {
    for file in fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("skips")).unwrap() {
        let (_, output) =
            run(runner().args(["--plugin", "absent.so", "--skip-file"]).arg(file.unwrap().path()));
        assert!(output.contains("cannot open the plugin"), "{output}");
    }
}

#[test]
#[ignore = "needs the dpcpp-2024 toolchain"]
fn a_crash_fails_one_case_and_the_run() {
    let junit = tempfile::NamedTempFile::new().unwrap();
    let cases = ["callbacks_on_a_complete_event", "values_of_every_size", "hints_are_harmless"];
    let (code, output) =
        run(on_intel().args(cases).args(["--skip", "usm::* = <not> today", "--junit"]).arg(junit.path()));
    assert!(code == 1 && output.ends_with("\n1 passed, 1 failed, 1 skipped\n"), "{output}");
    let xml = fs::read_to_string(junit.path()).unwrap();
    for part in [r#"tests="3" failures="1" skipped="1""#, "SIGABRT", r#"message="&lt;not&gt; today""#] {
        assert!(xml.contains(part), "{part} is not in {xml}");
    }
}

#[test]
#[ignore = "needs the dpcpp-2024 toolchain"]
fn no_device_is_an_error() {
    let empty = tempfile::tempdir().unwrap();
    let (code, output) = run(on_intel().env("OCL_ICD_VENDORS", empty.path()).env_remove("OCL_ICD_FILENAMES"));
    assert!(code == 2 && output.contains("lists no device"), "{output}");
}

#[test]
#[ignore = "needs the cuda and rocm toolchains"]
fn the_kernels_compile_for_gpus() {
    let folders = vec![toolchain().join("cuda/lib"), toolchain().join("rocm/lib")];
    compiler::configure(Search { folders, ..Search::default() });
    for target in [Target::Cubin { sm: 90 }, Target::Cubin { sm: 60 }, Target::Amd { arch: "gfx1100".into() }]
    {
        let binary = kernels::compile_for_target(&target).unwrap();
        let has = |name: &[u8]| binary.windows(name.len()).any(|window| window == name);
        assert!(binary.starts_with(b"\x7FELF") && has(b"ids_with_offset") && has(b"device_table"));
        assert_eq!(has(b"echo_32000"), target == Target::Cubin { sm: 90 });
    }
}
