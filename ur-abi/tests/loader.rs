//! Checks each layout against its real loader, which can have slots that its headers leave out.

use std::process::Command;

use header_check::toolchain;
use ur_abi::{Layout, v2025_3, v2026_2};

fn check(layout: &Layout, release: &str) {
    let folder = tempfile::tempdir().unwrap();
    let (adapter, program) = (folder.path().join("adapter.so"), folder.path().join("probe"));
    let tables: String = layout
        .tables
        .iter()
        .map(|table| format!("TABLE({}, {})", table.name, table.slots().count()))
        .collect();
    let source = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/probe.cpp");
    let options = ["-std=c++17", "-shared", "-fPIC", &format!("-DTABLES={tables}"), source, "-ldl", "-o"];
    assert!(Command::new("c++").args(options).arg(&adapter).status().unwrap().success());
    assert!(Command::new("c++").arg(&adapter).arg("-o").arg(&program).status().unwrap().success());

    let mut probe = Command::new(program);
    probe.arg(toolchain(release).join("lib/libur_loader.so.0")).args(layout.slots().flatten());
    let reached =
        String::from_utf8(probe.env("UR_ADAPTERS_FORCE_LOAD", adapter).output().unwrap().stdout).unwrap();
    let expected = layout.slots().enumerate().filter_map(|(slot, name)| Some(format!("{} {slot}", name?)));
    assert_eq!(reached.lines().collect::<Vec<_>>(), expected.collect::<Vec<_>>());
}

#[test]
#[ignore = "needs the dpcpp-2025 toolchain"]
fn loader_2025_3() {
    check(&v2025_3::LAYOUT, "dpcpp-2025");
}

#[test]
#[ignore = "needs the runtime-2026 toolchain"]
fn loader_2026_2() {
    check(&v2026_2::LAYOUT, "runtime-2026");
}
