//! Twins: host builds of kernels, in the module format of `syclone_host.h`.

use anyhow::{Context, Result, ensure};
use libloading::Library;
use std::ffi::{CStr, c_char};
use std::path::Path;

#[repr(C)]
pub struct Grid {
    pub group_count: [u32; 3],
    pub group_size: [u32; 3],
}

#[derive(Debug, PartialEq)]
#[repr(C)]
pub struct Parameter {
    pub offset: u32,
    pub size: u32,
}

#[repr(C)]
pub struct Twin {
    name: *const c_char,
    entry: unsafe extern "C" fn(*const u8, &Grid, u64, u64, usize) -> i32,
    parameters: *const Parameter,
    parameter_count: u32,
}

#[repr(C)]
pub struct Global {
    name: *const c_char,
    pub address: usize,
    pub size: u64,
}

#[repr(C)]
struct ModuleInfo {
    abi: u32,
    kernel_count: u32,
    kernels: *const Twin,
    global_count: u32,
    globals: *const Global,
}

/// Views one of a module's tables, whose pointer may be null when it is empty.
fn table<'a, T>(start: *const T, count: u32) -> &'a [T] {
    // SAFETY: the module format gives each table's length, and callers borrow from the loaded module.
    if count == 0 { &[] } else { unsafe { std::slice::from_raw_parts(start, count as usize) } }
}

fn is_named(name: *const c_char, wanted: &str) -> bool {
    // SAFETY: names in a module are C strings.
    unsafe { CStr::from_ptr(name) }.to_bytes() == wanted.as_bytes()
}

impl Twin {
    pub fn parameters(&self) -> &[Parameter] {
        table(self.parameters, self.parameter_count)
    }

    /// Runs every group, and says whether the kernel's assertions held.
    pub fn run(&self, arguments: *const u8, grid: &Grid, local_memory: usize) -> bool {
        let groups = grid.group_count.iter().map(|&count| u64::from(count)).product();
        // SAFETY: the caller has checked that the arguments are laid out as `parameters` says.
        unsafe { (self.entry)(arguments, grid, 0, groups, local_memory) == 0 }
    }
}

/// A private copy of each module in `HSA_SIM_TWINS`, so that every load of a code object has its own globals.
pub struct Twins(Vec<Module>);

struct Module {
    info: usize,
    _library: Library,
}

impl Module {
    fn load(path: &Path) -> Result<Self> {
        let copy = tempfile::NamedTempFile::new()?;
        std::fs::copy(path, &copy)?;
        // SAFETY: the test that names a module vouches for it.
        let library = unsafe { Library::new(copy.path()) }?;
        // SAFETY: only the symbol's address is taken.
        let info = *unsafe { library.get::<usize>(b"syclone_module") }?;
        let module = Self { info, _library: library };
        ensure!(module.info().abi == 1, "its format has version {}, not 1", module.info().abi);
        Ok(module)
    }

    fn info(&self) -> &ModuleInfo {
        // SAFETY: this is the address of `syclone_module`, in a library that is still loaded.
        unsafe { &*(self.info as *const ModuleInfo) }
    }
}

impl Twins {
    pub fn load() -> Result<Self> {
        let list = std::env::var_os("HSA_SIM_TWINS").unwrap_or_default();
        let paths = std::env::split_paths(&list).filter(|path| !path.as_os_str().is_empty());
        let load =
            |path: &Path| Module::load(path).with_context(|| format!("cannot load {}", path.display()));
        paths.map(|path| load(&path)).collect::<Result<_>>().map(Self)
    }

    pub fn kernel(&self, name: &str) -> Option<&Twin> {
        let mut all = self.0.iter().map(Module::info).flat_map(|info| table(info.kernels, info.kernel_count));
        all.find(|twin| is_named(twin.name, name))
    }

    pub fn global(&self, name: &str) -> Option<&Global> {
        let mut all = self.0.iter().map(Module::info).flat_map(|info| table(info.globals, info.global_count));
        all.find(|global| is_named(global.name, name))
    }
}
