//! With no usable HIP there are no devices, and a reason.

use std::path::PathBuf;

use super::super::api::Api;
use super::super::hip::VENDOR;
use super::super::list;
use super::super::symbols::SIGNATURES;
use super::compile;

fn reason(candidates: &[PathBuf]) -> String {
    Api::open(&VENDOR, candidates).and_then(list).err().expect("there are devices").to_string()
}

/// The reason for a library of `version` that lacks `absent`, and whose other calls all give `status`.
fn reason_for_library(version: u32, absent: &str, status: i32) -> String {
    let names = SIGNATURES.iter().map(|(names, _)| names[VENDOR.column]);
    let stubs: String = names
        .filter(|name| !["_", "hipRuntimeGetVersion", absent].contains(name))
        .map(|name| format!("int {name}() {{ return {status}; }}\n"))
        .collect();
    let source = format!(
        "extern \"C\" {{ {stubs} int hipRuntimeGetVersion(int *v) {{ *v = {version}; return 0; }} }}"
    );
    let folder = tempfile::tempdir().unwrap();
    let library = folder.path().join("libamdhip64.so");
    compile(&source, &["-shared", "-fPIC"], &library);
    reason(&[folder.path().join("absent.so"), library])
}

#[test]
fn no_library_says_what_to_install() {
    let folder = tempfile::tempdir().unwrap();
    let [absent, damaged] = ["absent.so", "damaged.so"].map(|name| folder.path().join(name));
    let said = reason(std::slice::from_ref(&absent));
    assert!(said.starts_with("HIP cannot be loaded (") && said.contains("install ROCm 6 or 7"), "{said}");

    std::fs::write(&damaged, "no library").unwrap();
    assert!(reason(&[absent, damaged]).contains("damaged.so"));
}

#[test]
fn rocm_5_is_too_old() {
    let said = reason_for_library(50_731_921, "hipGetDevicePropertiesR0600", 0);
    assert!(said.starts_with("HIP 5.7 is older than 6.0; install ROCm 6 or 7"), "{said}");
}

#[test]
fn a_missing_function_is_named() {
    assert!(reason_for_library(70_125_424, "hipMalloc", 0).starts_with("HIP 7.1 has no hipMalloc;"));
}

#[test]
fn no_device_says_what_to_check() {
    for status in [100, 101] {
        let said = reason_for_library(60_342_134, "", status);
        assert!(said.starts_with("HIP 6.3 finds no GPU; check rocminfo"), "{said}");
    }
}

#[test]
fn a_driver_that_cannot_start_gives_its_code() {
    assert_eq!(reason_for_library(60_342_134, "", 35), "hipInit failed with error 35");
}
