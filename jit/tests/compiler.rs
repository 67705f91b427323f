//! Each compiler gives a binary of its kind, and its log when it fails.

use std::path::PathBuf;

use syclone_jit::compiler::{self, Error, Search, Target};

/// Whether the compiler for `target` is installed. When it is not, says that the test is skipped.
fn available(target: &Target) -> bool {
    let toolchain = std::env::var_os("SYCLONE_TOOLCHAIN")
        .map_or_else(|| concat!(env!("CARGO_MANIFEST_DIR"), "/../.toolchain").into(), PathBuf::from);
    let folders = vec![toolchain.join("cuda/lib"), toolchain.join("rocm/lib")];
    compiler::configure(Search { folders, cuda_driver: None });
    compiler::describe(target).inspect_err(|error| eprintln!("skipped: {error}")).is_ok()
}

const GPU_KERNEL: &str = r#"extern "C" __global__ void store(int *p) { *p = 1; }"#;

#[test]
fn binaries_are_for_the_right_machine() {
    let amd = Target::Amd { arch: "gfx90a:sramecc+:xnack-".into() };
    for (target, source, machine) in
        [(Target::Cubin { sm: 90 }, GPU_KERNEL, 190), (amd, GPU_KERNEL, 224), (Target::Host, "int x;", 62)]
    {
        if available(&target) {
            let binary = compiler::compile(source, &target, &[]).unwrap();
            assert_eq!((&binary[..4], binary[18]), (&b"\x7fELF"[..], machine), "{target:?}");
            let error = compiler::compile("int x = no_such_name;", &target, &[]).unwrap_err();
            assert!(matches!(&error, Error::Failed { log, .. } if log.contains("no_such_name")), "{error}");
        }
    }
}

#[test]
fn a_gpu_newer_than_nvrtc_gets_ptx() {
    for target in [Target::Ptx { sm: 90 }, Target::Cubin { sm: 990 }] {
        if available(&target) {
            let ptx = compiler::compile(GPU_KERNEL, &target, &["-rdc=true"]).unwrap();
            assert!(String::from_utf8_lossy(&ptx).contains(".entry store"));
            assert_eq!(ptx.last(), Some(&0));
        }
    }
}
