//! The library's life in its process: forks, teardown, and other copies of itself.

use std::ffi::{CStr, CString, OsStr, c_int, c_void};
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;
use std::sync::Once;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};

use libloading::os::unix::{Library, RTLD_LAZY};

use crate::error::{Error, error};

static GENERATION: AtomicU32 = AtomicU32::new(0);
static FORKED: AtomicBool = AtomicBool::new(false);

/// Rises at teardown and in a forked child. Objects of an earlier generation are stale.
#[inline]
pub fn generation() -> u32 {
    GENERATION.load(Relaxed)
}

pub fn end_generation() {
    GENERATION.fetch_add(1, Relaxed);
}

/// Whether this is a child forked after first use. It has none of our threads, may hold any lock
/// for ever, and shares its driver state with the parent, so it must touch none of them.
pub fn is_forked() -> bool {
    FORKED.load(Relaxed)
}

pub fn watch_for_forks() {
    extern "C" fn in_child() {
        FORKED.store(true, Relaxed);
        end_generation();
    }
    static WATCHING: Once = Once::new();
    // SAFETY: the handler only stores to atomics, and the library is never unmapped.
    WATCHING.call_once(|| unsafe {
        libc::pthread_atfork(None, None, Some(in_child));
    });
}

/// The error for an object of an earlier generation.
pub fn stale() -> Error {
    if is_forked() {
        error!(Stale, "devices cannot be used in a forked child; fork before the first SYCL call, or exec")
    } else {
        error!(Stale, "the plugin was torn down, and its objects can only be released")
    }
}

/// Nanoseconds on the clock that C++ calls `steady_clock`, which all profiling times share.
pub fn now() -> u64 {
    let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: the result has a place to go.
    unsafe { libc::clock_gettime(libc::CLOCK_MONOTONIC, &raw mut time) };
    time.tv_sec as u64 * 1_000_000_000 + time.tv_nsec as u64
}

/// The kernel's number for the calling thread, as debuggers and profilers show it.
pub fn thread_id() -> i32 {
    // SAFETY: the call has no arguments and cannot fail.
    unsafe { libc::syscall(libc::SYS_gettid) as i32 }
}

/// Marks a library as a copy of this one.
#[unsafe(export_name = "syclone_version")]
static VERSION: [u8; env!("CARGO_PKG_VERSION").len() + 1] =
    *concat!(env!("CARGO_PKG_VERSION"), "\0").as_bytes().first_chunk().unwrap();

/// The shared libraries of the process, in the order of their loading.
pub fn loaded_libraries() -> Vec<PathBuf> {
    unsafe extern "C" fn collect(info: *mut libc::dl_phdr_info, _: usize, paths: *mut c_void) -> c_int {
        // SAFETY: the loader passes a valid description, and `paths` is the vector below.
        let (name, paths) =
            unsafe { (CStr::from_ptr((*info).dlpi_name), &mut *paths.cast::<Vec<PathBuf>>()) };
        paths.extend((!name.is_empty()).then(|| OsStr::from_bytes(name.to_bytes()).into()));
        0
    }
    let mut paths = Vec::<PathBuf>::new();
    // SAFETY: the callback matches its data, which outlives the call.
    unsafe { libc::dl_iterate_phdr(Some(collect), (&raw mut paths).cast()) };
    paths
}

/// # Safety
/// The library at this address stays loaded while its name is used.
unsafe fn library_of<'a>(address: *mut c_void) -> Option<&'a CStr> {
    // SAFETY: any bits make the description, and the caller's promise.
    unsafe {
        let mut found = std::mem::zeroed::<libc::Dl_info>();
        (libc::dladdr(address, &raw mut found) != 0).then(|| CStr::from_ptr(found.dli_fname))
    }
}

/// The folder that holds this library, with links resolved.
pub fn own_folder() -> Option<PathBuf> {
    // SAFETY: this library is never unmapped.
    let file = unsafe { library_of(own_folder as _) }?;
    Some(std::fs::canonicalize(OsStr::from_bytes(file.to_bytes())).ok()?.parent()?.into())
}

/// The file of the nearest function on the stack that is not ours, or nothing if that cannot be told.
pub fn calling_library() -> CString {
    // SAFETY: a library stays loaded while its code is running.
    let library_of = |address| unsafe { library_of(address) };
    let mut frames = [std::ptr::null_mut(); 8];
    // SAFETY: there is room for this many addresses.
    unsafe { libc::backtrace(frames.as_mut_ptr(), frames.len() as c_int) };
    // A sanitizer's wrapper of `backtrace` may come before our own frames.
    let ours = library_of(calling_library as _);
    let mut outward = frames.into_iter().map(library_of).skip_while(|&library| library != ours);
    outward.find(|&library| library != ours).flatten().unwrap_or_default().into()
}

/// The copy of this library that the process loaded first, which may be this one. A toolkit can hold
/// a copy under each backend's file name, and all must share one set of devices.
pub fn first_copy() -> Option<Library> {
    loaded_libraries().iter().find_map(|path| {
        // SAFETY: `RTLD_NOLOAD` opens only what is loaded, so no initialiser runs. The symbol is
        // looked up and never read.
        unsafe {
            let library = Library::open(Some(path), RTLD_LAZY | libc::RTLD_NOLOAD).ok()?;
            library.get::<*const u8>(b"syclone_version\0").is_ok().then_some(library)
        }
    })
}
