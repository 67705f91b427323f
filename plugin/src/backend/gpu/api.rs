//! A driver's library once it is loaded, and what its failures mean.

use std::ffi::{CStr, c_int};
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use libloading::os::unix::{Library, RTLD_LAZY};

use super::numbers::*;
use super::symbols::Symbols;
use super::vendor::{Vendor, Version};
use crate::error::{Error, ErrorKind, Result, bail, ensure, error};

/// Its methods are in [`symbols`](super::symbols).
pub struct Api {
    pub vendor: &'static Vendor,
    pub symbols: Symbols,
}

/// A call that did not succeed. It costs nothing until it becomes an [`Error`].
#[derive(Clone, Copy)]
pub struct Failure {
    pub api: &'static Api,
    pub call: &'static str,
    pub status: Status,
}

pub type Outcome<T = ()> = std::result::Result<T, Failure>;

/// For each vendor, whether calls must no longer reach its library.
static HAS_EXITED: [AtomicBool; 2] = [const { AtomicBool::new(false) }; 2];

impl Api {
    /// Opens the first of `candidates` that loads, for good: a driver's threads outlive any user.
    pub fn open(vendor: &'static Vendor, candidates: &[PathBuf]) -> Result<&'static Self> {
        let (name, advice) = (vendor.api_name, vendor.advice_with_no_driver);
        let library = load(candidates)
            .map_err(|cause| error!(Driver, "{name} cannot be loaded ({cause}); {advice}"))?;
        let (symbols, missing) = Symbols::resolve(&library, vendor.column);
        std::mem::forget(library);
        let api: &'static Self = Box::leak(Box::new(Self { vendor, symbols }));

        let (version, oldest) = (api.version()?, vendor.oldest_version);
        ensure!(version >= oldest, Driver, "{name} {version} is older than {oldest}; {advice}");
        if let Some(symbol) = missing.first() {
            bail!(Driver, "{name} {version} has no {symbol}; {advice}");
        }
        Ok(api)
    }

    pub fn version(&'static self) -> Result<Version> {
        let number = output(|number| self.version_number(number))? as u32;
        let [major, minor] = self.vendor.version_units;
        Ok(Version { major: number / major, minor: number % major / minor })
    }

    pub fn number(&self, pair: Pair) -> c_int {
        pair[self.vendor.column]
    }

    pub fn attribute(&'static self, device: c_int, attribute: Pair) -> Outcome<usize> {
        output(|value| self.device_attribute(value, self.number(attribute), device))
            .map(|value| value as u32 as usize)
    }

    #[inline]
    pub fn has_exited(&self) -> bool {
        HAS_EXITED[self.vendor.column & 1].load(Relaxed)
    }
}

/// A library that the process already uses comes first, since two versions cannot share a device.
fn load(candidates: &[PathBuf]) -> std::result::Result<Library, String> {
    // SAFETY: drivers' initialisers have no preconditions.
    let open = |path: &PathBuf, flags| unsafe { Library::open(Some(path), RTLD_LAZY | flags) };
    if let Some(loaded) = candidates.iter().find_map(|path| open(path, libc::RTLD_NOLOAD).ok()) {
        return Ok(loaded);
    }
    let mut causes = Vec::new();
    for path in candidates {
        match open(path, 0) {
            Ok(library) => return Ok(library),
            Err(cause) => causes.push((path.is_file(), syclone_jit::compiler::loader_message(&cause))),
        }
    }
    // A file that is there and does not load tells more than one that is absent.
    Err(causes.into_iter().min_by_key(|&(exists, _)| !exists).map(|(_, cause)| cause).unwrap_or_default())
}

/// Makes every call fail with [`DEINITIALIZED`] from just before the library's own exit handlers run.
pub fn refuse_calls_after_exit(vendor: &Vendor) {
    extern "C" fn at_exit<const COLUMN: usize>() {
        HAS_EXITED[COLUMN].store(true, Relaxed);
    }
    // SAFETY: the handler only stores to an atomic, and this library is never unmapped.
    unsafe { libc::atexit([at_exit::<0>, at_exit::<1>][vendor.column]) };
}

/// The result parameter of a call.
#[inline]
pub fn output<T: Default>(call: impl FnOnce(&mut T) -> Outcome) -> Outcome<T> {
    let mut value = T::default();
    call(&mut value).map(|()| value)
}

/// What a driver wrote to a buffer.
pub fn text(buffer: &[u8]) -> String {
    String::from_utf8_lossy(CStr::from_bytes_until_nul(buffer).map_or(buffer, CStr::to_bytes))
        .trim()
        .to_owned()
}

impl Failure {
    pub fn kind(&self) -> ErrorKind {
        match self.status {
            OUT_OF_MEMORY => ErrorKind::OutOfMemory,
            DEINITIALIZED => ErrorKind::Stale,
            LAUNCH_OUT_OF_RESOURCES | COOPERATIVE_LAUNCH_TOO_LARGE => ErrorKind::OutOfResources,
            NOT_SUPPORTED => ErrorKind::Unsupported,
            ILLEGAL_ADDRESS
            | LAUNCH_TIMEOUT
            | ASSERTION_FAILED
            | CUDA_HARDWARE_STACK_ERROR..=LAUNCH_FAILED => ErrorKind::DeviceFault,
            _ => ErrorKind::Driver,
        }
    }
}

impl std::fmt::Display for Failure {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        let Self { api, call, status } = *self;
        let mut meaning = std::ptr::null();
        if status == DEINITIALIZED {
            write!(formatter, "{call} came after {} shut down, as the process exits", api.vendor.api_name)
        } else if api.error_string(status, &mut meaning).is_ok() && !meaning.is_null() {
            // SAFETY: the driver gave a static C string.
            let meaning = unsafe { CStr::from_ptr(meaning) }.to_string_lossy();
            write!(formatter, "{call} failed with error {status}: {meaning}")
        } else {
            write!(formatter, "{call} failed with error {status}")
        }
    }
}

impl From<Failure> for Error {
    #[cold]
    fn from(failure: Failure) -> Self {
        Self::new(failure.kind(), failure)
    }
}
