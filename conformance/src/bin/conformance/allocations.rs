//! Counts a thread's heap allocations, the plugin's included, by standing in front of glibc's allocator.

use std::cell::Cell;
use std::ffi::c_void;

thread_local! {
    static COUNT: Cell<usize> = const { Cell::new(0) };
}

/// How many allocations this thread has made.
pub fn count() -> usize {
    COUNT.get()
}

macro_rules! counted {
    ($($name:ident => $original:ident($($parameter:ident: $type:ty),*);)*) => {$(
        #[unsafe(no_mangle)]
        unsafe extern "C" fn $name($($parameter: $type),*) -> *mut c_void {
            unsafe extern "C" {
                fn $original($($parameter: $type),*) -> *mut c_void;
            }
            COUNT.set(COUNT.get() + 1);
            // SAFETY: the same function under its other name, so the caller's promises carry over.
            unsafe { $original($($parameter),*) }
        }
    )*};
}

counted! {
    malloc => __libc_malloc(size: usize);
    calloc => __libc_calloc(count: usize, size: usize);
    realloc => __libc_realloc(block: *mut c_void, size: usize);
}
