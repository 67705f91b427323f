//! What every C interface shares: turning arguments into checked values, and stopping panics.
//!
//! An entry point's body is a safe function. Each of its parameters takes one or more of the C
//! arguments, from left to right, through [`Extract`]: a `Ref<Queue>` takes a handle, and an
//! [`Enqueue`] takes a count, a wait list and a place for the event. So a body that does not match its
//! C signature does not compile, and one body in [`calls`] serves every ABI with the same order.

pub mod calls;
pub mod capabilities;
mod extract;
mod handles;
mod info;
mod numbering;
mod opencl_device;

use std::ffi::{CString, c_char};
use std::panic::{AssertUnwindSafe, catch_unwind};

pub use extract::{Extract, Ignored, Out, Pointee, Pointer, Properties, Raw, Triple, slice};
pub use handles::{Created, Enqueue, Listing, Opaque, Released};
pub use info::{Answer, Info, Unsized};
pub use numbering::Numbering;

use crate::error::{ErrorKind, Result, bail, error};
use crate::process;
use crate::runtime::thread;

/// The `tracing` target of entry points.
pub const CALL_LOG: &str = "syclone::call";

/// The body of an entry point whose C arguments are the nested pairs `Arguments`.
pub trait Body<Arguments, Parameters> {
    /// Gives the code for a call that did not fail.
    ///
    /// # Safety
    /// The arguments keep to the ABI's contract.
    unsafe fn call(self, arguments: Arguments) -> Result<i32>;
}

/// What a body returns: nothing for success, or a code of its own.
pub trait Success {
    fn code(self) -> i32;
}

impl Success for () {
    fn code(self) -> i32 {
        0
    }
}

impl Success for i32 {
    fn code(self) -> i32 {
        self
    }
}

/// Implements [`Body`] for functions of each length. Every parameter leaves its rest to the next.
macro_rules! bodies {
    ([$($done:ident $from:ident $rest:ident,)*] $last:ident []) => {
        impl<Function, Output: Success, $($done, $from,)* $last> Body<A0, ($(($done, $from),)* $last,)> for Function
        where
            Function: FnOnce($($done),*) -> Result<Output>,
            $($done: Extract<$from, Rest = $rest>,)*
            $last: End,
        {
            #[inline(always)]
            #[allow(non_snake_case)]
            unsafe fn call(self, arguments: A0) -> Result<i32> {
                // SAFETY: the caller's promise.
                $(let ($done, arguments) = unsafe { $done::extract(arguments) };)*
                let _: $last = arguments;
                self($($done?),*).map(Success::code)
            }
        }
    };
    ([$($done:tt)*] $last:ident [$parameter:ident $rest:ident, $($more:tt)*]) => {
        bodies!([$($done)* $parameter $last $rest,] $rest []);
        bodies!(@more [$($done)* $parameter $last $rest,] $rest [$($more)*]);
    };
    (@more $done:tt $last:ident []) => {};
    (@more $($all:tt)*) => { bodies!($($all)*); };
}

/// Every C argument has been taken.
pub trait End {}

impl End for () {}

bodies!([] A0 [P1 A1, P2 A2, P3 A3, P4 A4, P5 A5, P6 A6, P7 A7, P8 A8, P9 A9, P10 A10,]);

/// The body of an entry point that Syclone does not offer, with the reason.
#[derive(Clone, Copy)]
pub struct Unsupported(pub &'static str);

impl<Arguments> Body<Arguments, Unsupported> for Unsupported {
    unsafe fn call(self, _: Arguments) -> Result<i32> {
        bail!(Unsupported, "{}", self.0)
    }
}

/// Nests C arguments into pairs.
macro_rules! arguments {
    () => { () };
    ($first:ident $($rest:ident)*) => { ($first, $crate::boundary::arguments!($($rest)*)) };
}

/// Declares bodies that refuse, in groups with one reason each.
macro_rules! unsupported {
    ($($reason:literal: $($name:ident),+;)*) => {
        $($(pub const $name: $crate::boundary::Unsupported = $crate::boundary::Unsupported($reason);)+)*

        #[cfg(test)]
        pub const REFUSALS: &[(&str, &[&str])] = &[$(($reason, &[$(stringify!($name)),+])),*];
    };
}

pub(crate) use extract::extract;
pub(crate) use {arguments, unsupported};

/// Runs a body. A failure, or a panic, becomes the thread's last error.
///
/// # Safety
/// The arguments keep to the ABI's contract.
#[inline(always)]
pub unsafe fn call<A, P>(
    name: &str,
    body: impl Body<A, P>,
    arguments: A,
) -> std::result::Result<i32, ErrorKind> {
    let _span = tracing::trace_span!(target: CALL_LOG, "call", label = %name).entered();
    // SAFETY: the caller's promise.
    catch_unwind(AssertUnwindSafe(|| unsafe { body.call(arguments) }))
        .unwrap_or_else(|_| Err(error!(Internal, "Syclone has a bug, which it described on stderr")))
        .map_err(|error| remember(name, &error))
}

#[cold]
fn remember(name: &str, error: &crate::error::Error) -> ErrorKind {
    tracing::debug!(target: CALL_LOG, "{name} failed: {error}");
    let message = CString::new(format!("{name}: {error}").replace('\0', " ")).ok();
    thread::with(|thread| thread.last_error.replace(message.clone().map(|message| (error.kind(), message))));
    error.kind()
}

/// The calling thread's last error. The text lasts until its next one.
pub fn last_error() -> (Option<ErrorKind>, *const c_char) {
    thread::with(|thread| match &*thread.last_error.borrow() {
        Some((kind, message)) => (Some(*kind), message.as_ptr()),
        None => (None, c"".as_ptr()),
    })
}

/// For calls that only let go. Static destructors make them after teardown and in a forked child.
fn ignore_stale(result: Result) -> Result {
    result.or_else(|error| if error.kind() == ErrorKind::Stale { Ok(()) } else { Err(error) })
}

/// For waits. Teardown finished all work, but in a forked child none ever finishes.
fn ignore_torn_down(result: Result) -> Result {
    if process::is_forked() { result } else { ignore_stale(result) }
}
