//! The C interface behind `syclone devices` and `syclone doctor`. Each call answers in JSON, as
//! `{"ok": VALUE}` or `{"error": SENTENCE}`, and the caller frees the text. Only a `syclone` of the same
//! version may rely on it.

use std::ffi::{CStr, CString, OsStr, c_char};
use std::os::unix::ffi::OsStrExt;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, LazyLock};

use serde_json::{Value, json};
use syclone_jit::compiler;

use crate::error::{Result, error};
use crate::runtime::{self, Device, Finding};
use crate::settings::{self, Settings};
use crate::ur;

static FINDINGS: LazyLock<Vec<Finding>> =
    LazyLock::new(|| settings::get().map(runtime::search).unwrap_or_default());

/// The settings in force, the devices, and why a backend has none.
#[unsafe(no_mangle)]
extern "C" fn syclone_survey() -> *mut c_char {
    answer(|| {
        let settings = settings::checked().map_err(|mistake| error!(InvalidValue, "{mistake}"))?;
        let absence = |finding: &Finding| {
            let reason = finding.platforms.as_ref().err()?.to_string();
            Some(json!({"backend": finding.backend.name(), "reason": reason}))
        };
        Ok(json!({
            "setting_names": Settings::names(),
            "backends_are_chosen": settings.backends.is_some(),
            "cache": settings.cache_dir.as_ref().map(|folder| folder.to_string_lossy()),
            "devices": Vec::from_iter(devices().iter().map(|views| describe(views))),
            "absent": Vec::from_iter(FINDINGS.iter().filter_map(absence)),
        }))
    })
}

/// Runs a fill on the survey's device of this index, then a SPIR-V kernel if that is asked for.
#[unsafe(no_mangle)]
extern "C" fn syclone_try_device(index: usize, with_spirv: bool) -> *mut c_char {
    answer(|| {
        let devices = devices();
        let view = devices.get(index).and_then(|views| views.last());
        let device = view.ok_or_else(|| error!(InvalidValue, "there is no device {index}"))?;
        runtime::try_device(device, with_spirv).map(|()| Value::Null)
    })
}

/// The release of Unified Runtime whose loader is in this library, or null if we serve no such release.
///
/// # Safety
/// `library` is a C string.
#[unsafe(no_mangle)]
unsafe extern "C" fn syclone_ur_release(library: *const c_char) -> *mut c_char {
    // SAFETY: the caller's promise.
    let library = OsStr::from_bytes(unsafe { CStr::from_ptr(library) }.to_bytes());
    answer(|| Ok(json!({"release": ur::release_of(library.as_ref()), "supported": ur::supported_releases()})))
}

fn answer(body: impl FnOnce() -> Result<Value>) -> *mut c_char {
    let answer = match catch_unwind(AssertUnwindSafe(body)) {
        Ok(Ok(value)) => json!({"ok": value}),
        Ok(Err(error)) => json!({"error": error.to_string()}),
        Err(_) => json!({"error": "Syclone has a bug, which it described on stderr"}),
    };
    let text = CString::new(answer.to_string()).expect("JSON escapes NUL");
    // SAFETY: a C string.
    unsafe { libc::strdup(text.as_ptr()) }
}

/// Each physical device, as each of its platforms shows it. The one for SPIR-V comes last.
fn devices() -> Vec<Vec<&'static Arc<Device>>> {
    let backends = FINDINGS.iter().filter_map(|finding| finding.platforms.as_ref().ok());
    backends
        .flat_map(|platforms| {
            let views = |ordinal| platforms.iter().map(|platform| &platform.devices()[ordinal]).collect();
            (0..platforms[0].devices().len()).map(views)
        })
        .collect()
}

fn describe(views: &[&Arc<Device>]) -> Value {
    let description = views[0].description();
    let compiler = compiler::describe(&description.compiler_target);
    let kernels =
        views.iter().map(|view| if view.takes_spirv() { "spir64" } else { description.binary_target });
    json!({
        "backend": description.backend.name(),
        "index": description.ordinal,
        "name": description.name,
        "architecture": description.architecture,
        "driver": description.driver_version,
        "pci_address": description.pci_address,
        "compute_units": description.compute.units,
        "memory_bytes": description.memory.size,
        "platforms": Vec::from_iter(views.iter().map(|view| view.platform().name())),
        "kernels": Vec::from_iter(kernels),
        "compiler": compiler.as_ref().ok(),
        "compiler_problem": compiler.as_ref().err().map(ToString::to_string),
    })
}
