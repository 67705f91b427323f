//! Asks the plugin itself, so that what `syclone` reports is what a SYCL program will meet.

use std::ffi::{CStr, CString, c_char, c_void};
use std::mem::ManuallyDrop;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use libloading::Library;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

pub const VERSION: &str = env!("CARGO_PKG_VERSION");
/// DPC++'s name for the target of a plain `-fsycl`.
pub const SPIRV: &str = "spir64";

pub struct Plugin {
    pub path: PathBuf,
    library: ManuallyDrop<Library>,
}

#[derive(Deserialize)]
pub struct Survey {
    pub setting_names: Vec<String>,
    pub backends_are_chosen: bool,
    pub cache: Option<PathBuf>,
    pub devices: Vec<Device>,
    pub absent: Vec<Absence>,
}

/// Its fields are those of `syclone devices --json`.
#[derive(Deserialize, Serialize)]
pub struct Device {
    pub backend: String,
    pub index: usize,
    pub name: String,
    pub architecture: String,
    pub driver: String,
    pci_address: Option<String>,
    compute_units: u32,
    pub memory_bytes: u64,
    platforms: Vec<String>,
    pub kernels: Vec<String>,
    pub compiler: Option<String>,
    pub compiler_problem: Option<String>,
}

/// A backend that has no device.
#[derive(Deserialize, Serialize)]
pub struct Absence {
    pub backend: String,
    pub reason: String,
}

#[derive(Deserialize)]
pub struct UrLoader {
    pub release: Option<String>,
    pub supported: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Answer<T> {
    Ok(T),
    Error(String),
}

impl Device {
    pub fn id(&self) -> String {
        format!("{}:{}", self.backend, self.index)
    }

    pub fn is_cpu(&self) -> bool {
        self.backend == "host"
    }

    pub fn takes(&self, target: &str) -> bool {
        self.kernels.iter().any(|taken| taken == target)
    }
}

impl Plugin {
    pub fn open() -> Result<Self> {
        let path = crate::run::find_plugin()?;
        let advice = || format!("{} is not the plugin of syclone {VERSION}: reinstall both", path.display());
        // SAFETY: the plugin's initialisers have no preconditions, and this symbol is a C string.
        let library = unsafe {
            let library = ManuallyDrop::new(Library::new(&path).with_context(advice)?);
            let version = *library.get::<*const c_char>(b"syclone_version").with_context(advice)?;
            ensure!(CStr::from_ptr(version).to_bytes() == VERSION.as_bytes(), advice());
            library
        };
        Ok(Self { path, library })
    }

    /// Fails if a setting is wrong.
    pub fn survey(&self) -> Result<Survey> {
        // SAFETY: the signature in the plugin's `inspection.rs`, as below.
        unsafe { read(self.library.get::<extern "C" fn() -> *mut c_char>(b"syclone_survey")?()) }
    }

    pub fn try_device(&self, index: usize, with_spirv: bool) -> Result<()> {
        type Try = extern "C" fn(usize, bool) -> *mut c_char;
        // SAFETY: as in `survey`.
        unsafe { read(self.library.get::<Try>(b"syclone_try_device")?(index, with_spirv)) }
    }

    pub fn ur_loader_in(&self, library: &Path) -> Result<UrLoader> {
        type Identify = unsafe extern "C" fn(*const c_char) -> *mut c_char;
        let library = CString::new(library.as_os_str().as_bytes())?;
        // SAFETY: as in `survey`, and the path is a C string.
        unsafe { read(self.library.get::<Identify>(b"syclone_ur_release")?(library.as_ptr())) }
    }
}

/// # Safety
/// `text` is a C string from `malloc`, which this frees.
unsafe fn read<T: DeserializeOwned>(text: *mut c_char) -> Result<T> {
    // SAFETY: the caller's promise.
    let answer = unsafe {
        let answer = serde_json::from_slice(CStr::from_ptr(text).to_bytes());
        libc::free(text.cast::<c_void>());
        answer
    };
    match answer? {
        Answer::Ok(value) => Ok(value),
        Answer::Error(sentence) => Err(anyhow!(sentence)),
    }
}
