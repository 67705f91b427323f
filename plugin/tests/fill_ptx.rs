//! The fill kernel is checked in as PTX, so that CUDA needs no compiler at run time.

use std::path::{Path, PathBuf};
use std::{env, fs};

use syclone_jit::compiler::{self, Search, Target};

/// Fails once after a change to the source, having written the new PTX.
#[test]
#[ignore = "needs the cuda toolchain"]
fn the_ptx_is_current() {
    let plugin = Path::new(env!("CARGO_MANIFEST_DIR"));
    let toolchain =
        env::var_os("SYCLONE_TOOLCHAIN").map_or_else(|| plugin.join("../.toolchain"), PathBuf::from);
    compiler::configure(Search { folders: vec![toolchain.join("cuda/lib")], cuda_driver: Some(12) });
    let target = Target::Ptx { sm: 50 };
    // The oldest driver that is supported loads no later PTX.
    let nvrtc = compiler::describe(&target).unwrap();
    assert!(nvrtc.starts_with("NVRTC 12.4 "), "{nvrtc} comes before the toolchain's on the library path");

    let ptx = compiler::compile(include_str!("../src/backend/gpu/fill.cu"), &target, &[]).unwrap();
    let ptx = String::from_utf8(ptx).unwrap();
    let ptx = format!(
        "// Generated from fill.cu.\n{}\n",
        ptx[ptx.find(".version").unwrap()..].trim_end_matches(['\0', '\n'])
    );
    assert!(!ptx.contains(".local"), "each thread copies the pattern");
    let path = plugin.join("src/backend/gpu/fill.ptx");
    if fs::read_to_string(&path).unwrap() != ptx {
        fs::write(&path, ptx).unwrap();
        panic!("fill.ptx was out of date, and has been renewed");
    }
}
