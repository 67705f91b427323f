//! Loads and runs the shared objects of `include/syclone_host.h`.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::ffi::{CStr, c_char, c_void};
use std::fs::File;
use std::io::Write;
use std::os::fd::{AsRawFd, FromRawFd};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use libloading::Library;
use object::{Object, ObjectSegment};

use super::machine::MAX_GROUP_SIZE;
use super::parallel;
use super::stream::Fault;
use crate::backend::{Address, Function, FunctionHandle, Parameter};
use crate::error::{Result, ensure, error};

const ABI: u32 = 1;

#[repr(C)]
#[derive(Clone, Copy)]
pub struct Grid {
    pub group_count: [u32; 3],
    pub group_size: [u32; 3],
}

type Entry = unsafe extern "C" fn(*const c_void, *const Grid, u64, u64, *mut c_void) -> i32;

#[repr(C)]
struct RawKernel {
    name: *const c_char,
    entry: Entry,
    parameters: *const [u32; 2],
    parameter_count: u32,
}

#[repr(C)]
struct RawGlobal {
    name: *const c_char,
    address: Address,
    size: u64,
}

#[repr(C)]
struct RawModule {
    abi: u32,
    kernel_count: u32,
    kernels: *const RawKernel,
    global_count: u32,
    globals: *const RawGlobal,
}

pub struct Module {
    kernels: BTreeMap<String, Kernel>,
    globals: BTreeMap<String, (Address, usize)>,
    _library: Library,
}

pub struct Kernel {
    name: String,
    entry: Entry,
    parameters: Vec<Parameter>,
}

impl Module {
    pub fn load(binary: &[u8]) -> Result<Self> {
        // The system's loader maps a truncated file, and the process dies when it reads past the end.
        let is_whole = object::File::parse(binary).is_ok_and(|elf| elf.segments().all(|s| s.data().is_ok()));
        ensure!(is_whole, InvalidBinary, "the binary is not a whole ELF shared object");
        let library = open(binary).map_err(|cause| error!(BuildFailed, "cannot load the binary: {cause}"))?;

        // SAFETY: a library that exports this name follows the header, and outlives these reads.
        unsafe {
            let symbol = library.get::<*const RawModule>(b"syclone_module\0");
            let raw = &**symbol.map_err(|_| error!(InvalidBinary, "the binary has no `syclone_module`"))?;
            ensure!(raw.abi == ABI, InvalidBinary, "the binary has host ABI {}, not {ABI}", raw.abi);

            let text = |name| CStr::from_ptr(name).to_string_lossy().into_owned();
            let kernels = list(raw.kernels, raw.kernel_count).iter().map(|kernel| {
                let parameters = list(kernel.parameters, kernel.parameter_count)
                    .iter()
                    .map(|&[offset, size]| Parameter { offset: offset as usize, size: size as usize })
                    .collect();
                (text(kernel.name), Kernel { name: text(kernel.name), entry: kernel.entry, parameters })
            });
            let globals = list(raw.globals, raw.global_count)
                .iter()
                .map(|global| (text(global.name), (global.address, global.size as usize)));
            Ok(Self { kernels: kernels.collect(), globals: globals.collect(), _library: library })
        }
    }

    pub fn kernel_names(&self) -> Vec<String> {
        self.kernels.keys().cloned().collect()
    }

    pub fn function(&self, name: &str) -> Option<Function> {
        self.kernels.get(name).map(|kernel| Function {
            handle: FunctionHandle(std::ptr::from_ref(kernel) as usize),
            parameters: kernel.parameters.clone(),
            max_group_size: MAX_GROUP_SIZE,
            static_local_memory: 0,
            private_memory: 0,
            registers: 0,
        })
    }

    pub fn global(&self, name: &str) -> Option<(Address, usize)> {
        self.globals.get(name).copied()
    }
}

/// # Safety
/// Unless `count` is 0, `first` points to that many items, which outlive `'a`.
unsafe fn list<'a, T>(first: *const T, count: u32) -> &'a [T] {
    // SAFETY: the caller's promise.
    if count == 0 { &[] } else { unsafe { std::slice::from_raw_parts(first, count as usize) } }
}

/// Opens a library from memory, which needs no folder that is writable and executable.
fn open(binary: &[u8]) -> std::result::Result<Library, Box<dyn std::error::Error>> {
    // SAFETY: the name is a C string.
    let descriptor = unsafe { libc::memfd_create(c"syclone-kernels".as_ptr(), libc::MFD_CLOEXEC) };
    if descriptor < 0 {
        return Err(std::io::Error::last_os_error().into());
    }
    // SAFETY: the descriptor is new, and nobody else owns it.
    let mut file = unsafe { File::from_raw_fd(descriptor) };
    file.write_all(binary)?;

    // The loader takes a path that it has seen for the same library, and descriptors are reused.
    // Keeping one open for each kernel would run out of them, so a counter, written in binary as path
    // components that lead nowhere, makes each path new.
    static LOADS: AtomicU64 = AtomicU64::new(0);
    let detour = format!("{:b}", LOADS.fetch_add(1, Relaxed)).replace('0', "./").replace('1', ".//");
    // SAFETY: running the caller's device code is what a program is for.
    unsafe { Library::new(format!("/proc/self/fd/{detour}{}", file.as_raw_fd())) }
        .map_err(|cause| syclone_jit::compiler::loader_message(&cause).into())
}

#[repr(C, align(128))]
struct CacheLines([u8; 128]);

thread_local! {
    /// Only its spare capacity is used, so that pages which no kernel touches cost nothing.
    static LOCAL_MEMORY: RefCell<Vec<CacheLines>> = const { RefCell::new(Vec::new()) };
}

impl Kernel {
    /// Runs every group, and returns when all are done.
    pub fn run(&'static self, grid: Grid, local_memory: u32, arguments: &[u128], fault: &Arc<Fault>) {
        let groups = grid.group_count.iter().map(|&count| u64::from(count)).product();
        let (arguments, fault) = (arguments.as_ptr() as usize, Arc::clone(fault));
        parallel::for_each(groups, move |groups| {
            let status = LOCAL_MEMORY.with_borrow_mut(|local| {
                local.reserve((local_memory as usize).div_ceil(size_of::<CacheLines>()));
                let local = local.as_mut_ptr().cast();
                // SAFETY: the runtime laid the arguments out as the module asks, and `for_each` does
                // not return while a range runs.
                unsafe { (self.entry)(arguments as _, &raw const grid, groups.start, groups.end, local) }
            });
            if status != 0 {
                fault.raise(error!(DeviceFault, "an assertion failed in the kernel {}", self.name));
            }
        });
    }
}
