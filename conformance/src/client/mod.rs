//! A thin client of a SYCL plugin: one method for each call, with handles that release themselves.
//!
//! It checks nothing, so that bad input reaches the plugin. Cases name only these types and PI's constants,
//! which leaves this module as the one place that knows the ABI.

/// Calls an entry point of the loaded plugin, or of the one named first. The caller supplies `unsafe`.
#[macro_export]
macro_rules! call {
    ($name:ident($($argument:expr),* $(,)?)) => {
        $crate::call!($crate::client::plugin() => $name($($argument),*))
    };
    ($plugin:expr => $name:ident($($argument:expr),* $(,)?)) => {{
        let plugin = $plugin;
        let entry = plugin.table.$name.expect(concat!("the slot ", stringify!($name), " is empty"));
        plugin.check(stringify!($name), entry($($argument),*))
    }};
}

macro_rules! pi {
    ($($call:tt)*) => {
        // SAFETY: this module passes only live handles and pointers made from references. The exceptions are
        // forged handles and device addresses, whose misuse is confined to the process of one case.
        unsafe { $crate::call!($($call)*) }
    };
}

mod commands;
mod device;
mod event;
mod handle;
mod memory;
mod program;
mod queue;
mod recording;
pub mod ur;

use std::ffi::CStr;
use std::mem::ManuallyDrop;
use std::path::Path;
use std::sync::{Once, OnceLock};
use std::{fmt, ptr};

use anyhow::Context as _;
use libloading::Library;
use pi_abi::*;

pub use commands::{Enqueue, Layout, Range};
pub use device::{Context, Device, Platform};
pub use event::Event;
pub use handle::{Handle, Object, Query};
pub use memory::{Address, Array, ImageShape, Mem, Sampler, Usm};
pub use program::{Argument, Bytes, Kernel, Local, Program};
pub use queue::Queue;
pub use recording::CommandBuffer;

pub type Result<T = (), E = Error> = std::result::Result<T, E>;

/// A call that failed.
#[derive(Clone, Debug)]
pub struct Error {
    pub call: &'static str,
    pub code: i32,
    /// The plugin's own account of it, if any.
    pub message: String,
}

impl Error {
    /// Whether the code is this one of PI's, or UR's for the same fault.
    pub fn is(&self, code: pi_result) -> bool {
        self.code == code || ur::stands_for(self.code, code)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{} returned {} {:?}", self.call, self.code, self.message)
    }
}

impl std::error::Error for Error {}

/// An initialised plugin. It is never unloaded.
pub struct Plugin {
    pub table: FunctionTable,
}

static PLUGIN: OnceLock<Plugin> = OnceLock::new();

/// Opens the plugin that every handle of this process belongs to: through PI, or through a loader of
/// Unified Runtime. The process must have one thread.
pub fn load(path: &Path, ur_loader: Option<&Path>) -> anyhow::Result<&'static Plugin> {
    // The test kernels are native, so a GPU's second platform, for SPIR-V, is left out.
    // SAFETY: the process has one thread.
    unsafe { std::env::set_var("SYCLONE_KERNELS", "native") };
    let plugin = match ur_loader {
        Some(loader) => Plugin { table: ur::open(loader, path)? },
        None => Plugin::open(path)?,
    };
    Ok(PLUGIN.get_or_init(|| plugin))
}

#[inline]
pub fn plugin() -> &'static Plugin {
    PLUGIN.get().expect("a plugin is loaded")
}

static TEAR_DOWN: Once = Once::new();

/// Makes `tear_down` do nothing, as with a runtime that never gets that far.
pub fn skip_tear_down() {
    TEAR_DOWN.call_once(|| ());
}

/// Tells the plugin that the runtime is ending. Only the first call counts.
pub fn tear_down() -> Result {
    let mut result = Ok(());
    // `pi.h` calls the parameter unused, but Intel's plugins write a flag through it.
    TEAR_DOWN.call_once(|| result = pi!(piTearDown(ptr::from_mut(&mut false).cast())));
    result
}

impl Plugin {
    pub fn open(path: &Path) -> anyhow::Result<Self> {
        let (code, info) = Self::offer(path, _PI_H_VERSION_STRING)?;
        anyhow::ensure!(code == PI_SUCCESS, "{} refused PI 15.47 with code {code}", path.display());
        Ok(Self { table: info.PiFunctionTable })
    }

    /// Calls `piPluginInit` as a runtime of `version` does, and gives what came of it.
    pub fn offer(path: &Path, version: &CStr) -> anyhow::Result<(pi_result, pi_plugin)> {
        let mut info = pi_plugin::default();
        for (place, &letter) in info.PiVersion.iter_mut().zip(version.to_bytes()) {
            *place = letter as c_char;
        }
        info.PluginVersion = info.PiVersion;
        // A bare file name would be looked for on the library path.
        let path = std::path::absolute(path)?;
        // SAFETY: the user names a plugin in order to run it, and this is the signature in `pi.h`.
        unsafe {
            let library = ManuallyDrop::new(Library::new(&path).context("cannot open the plugin")?);
            let init = library
                .get::<unsafe extern "C" fn(*mut pi_plugin) -> pi_result>(b"piPluginInit")
                .with_context(|| format!("{} is not a PI plugin", path.display()))?;
            Ok((init(&mut info), info))
        }
    }

    #[inline]
    pub fn check(&self, call: &'static str, code: pi_result) -> Result {
        if code == PI_SUCCESS { Ok(()) } else { Err(self.explain(call, code)) }
    }

    /// DPC++ shows a plugin's message only with the plugin-specific code, so that code stands for the one
    /// that comes with the message.
    #[cold]
    fn explain(&self, call: &'static str, code: pi_result) -> Error {
        let (detail, message) = self.last_error();
        let stands_in = code == PI_ERROR_PLUGIN_SPECIFIC_ERROR && detail != PI_SUCCESS;
        Error { call, code: if stands_in { detail } else { code }, message }
    }

    /// The code and the message of this thread's last failure.
    pub fn last_error(&self) -> (pi_result, String) {
        let mut message = ptr::null_mut();
        // SAFETY: the plugin gives null, or a C string that lasts until this thread's next call.
        unsafe {
            let code = self.table.piPluginGetLastError.map_or(PI_SUCCESS, |entry| entry(&mut message));
            let message = if message.is_null() { c"" } else { CStr::from_ptr(message) };
            (code, message.to_string_lossy().into())
        }
    }
}

/// Gives the value that `call` writes.
#[inline]
pub fn output<T: Default>(call: impl FnOnce(&mut T) -> Result) -> Result<T> {
    let mut value = T::default();
    call(&mut value).map(|()| value)
}
