//! Two simulated AMD GPUs: a software HSA runtime on which AMD's unmodified `libamdhip64` 6.3 runs.
//!
//! Put the library in `LD_PRELOAD`. Its functions then take the place of `libhsa-runtime64`'s. That
//! library is never initialised, so any call that is not simulated fails.
//!
//! No GPU instruction is executed. Real code objects are loaded and AMD's runtime packs the arguments;
//! then the kernel's *twin*, a host build of the same source, runs on those bytes. Whatever a real device
//! would not survive, and any kernel without a twin, aborts the process with the reason.
//!
//! | variable | meaning |
//! |---|---|
//! | `HSA_SIM_ARCH` | `gfx90a` (the default: wave 64, managed memory) or `gfx1100` (wave 32, images) |
//! | `HSA_SIM_TWINS` | modules in the format of `syclone_host.h`, separated by colons |
//!
//! Only `libamdhip64` calls the exported functions, so they trust their pointers as HSA specifies them.

mod agent;
mod blit;
mod code;
mod copy;
mod image;
mod memory;
mod queue;
mod signal;
mod twin;

use std::ffi::c_char;
use std::fmt::Display;
use std::mem::MaybeUninit;

/// The values of `hsa_status_t` that are given here.
type Status = u32;
const SUCCESS: Status = 0;
const INVALID_ARGUMENT: Status = 0x1001;
const OUT_OF_RESOURCES: Status = 0x1008;
const INVALID_CODE_OBJECT: Status = 0x1010;
const INVALID_SYMBOL_NAME: Status = 0x1013;
const EXCEPTION: Status = 0x1016;

/// The callback of an `hsa_*_iterate_*` function, with its caller's data.
type Visitor<T> = extern "C" fn(T, usize) -> Status;

fn visit<T>(items: impl IntoIterator<Item = T>, visitor: Visitor<T>, data: usize) -> Status {
    items.into_iter().map(|item| visitor(item, data)).find(|&status| status != SUCCESS).unwrap_or(SUCCESS)
}

/// A result parameter.
#[repr(transparent)]
struct Out<'a, T>(&'a mut MaybeUninit<T>);

impl<T> Out<'_, T> {
    fn put(self, value: T) -> Status {
        self.0.write(value);
        SUCCESS
    }
}

/// The result parameter of a `get_info` call, whose type depends on the attribute.
#[repr(transparent)]
struct Answer(*mut u8);

impl Answer {
    fn put<T: Copy>(self, value: T) -> Status {
        // SAFETY: HSA gives each attribute a type, and the caller has room for one.
        unsafe { self.0.cast::<T>().write_unaligned(value) };
        SUCCESS
    }

    fn put_text(self, text: &str) -> Status {
        // SAFETY: the caller has room for the attribute's stated length, which `text` keeps within.
        unsafe { self.0.copy_from_nonoverlapping(text.as_ptr(), text.len()) };
        SUCCESS
    }
}

/// Fails the test: an error code could be swallowed on the way up through AMD's runtime.
fn fatal(reason: impl Display) -> ! {
    eprintln!("hsa-sim: {reason}");
    std::process::abort()
}

/// Nanoseconds on the clock that AMD's runtime also uses for the host.
fn now() -> u64 {
    let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: `time` is a valid place for the result.
    unsafe { libc::clock_gettime(libc::CLOCK_MONOTONIC, &mut time) };
    time.tv_sec as u64 * TICKS_PER_SECOND + time.tv_nsec as u64
}

const TICKS_PER_SECOND: u64 = 1_000_000_000;

/// Exports functions that have nothing to do on a simulated device. C lets a callee ignore its arguments.
macro_rules! nothing_to_do {
    ($($name:ident),* $(,)?) => {$(
        #[unsafe(no_mangle)]
        extern "C" fn $name() -> Status {
            SUCCESS
        }
    )*};
}

nothing_to_do! {
    hsa_init,
    hsa_shut_down,
    hsa_amd_memory_unlock,
    hsa_amd_profiling_async_copy_enable,
    hsa_amd_profiling_set_profiler_enabled,
    hsa_amd_queue_set_priority,
    hsa_amd_svm_attributes_set,
    hsa_executable_freeze,
    hsa_signal_destroy,
}

#[unsafe(no_mangle)]
extern "C" fn hsa_status_string(status: Status, text: Out<*const c_char>) -> Status {
    text.put(if status == EXCEPTION { c"a kernel trapped" } else { c"an error in hsa-sim" }.as_ptr())
}
