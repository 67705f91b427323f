//! PI's table over a real loader of Unified Runtime, so that every case and benchmark runs on an adapter too.
//!
//! Calls keep UR's result codes, which are positive where PI's are negative.

#![allow(non_snake_case)]

/// Calls the loader, converting each argument from PI's type.
macro_rules! ur {
    ($name:ident($($argument:expr),* $(,)?)) => { ur!($crate::client::ur::loader().common => $name($($argument),*)) };
    ($functions:expr => $name:ident($($argument:expr),* $(,)?)) => {
        // SAFETY: the arguments came through PI's signature for the same call, whose caller vouches for them.
        $crate::client::ur::codes::returned(unsafe { ($functions.$name)($($crate::client::ur::convert::Convert::convert($argument)),*) })
    };
}

/// Calls an entry point that PI does not have, with UR's own types. The caller supplies `unsafe`.
#[macro_export]
macro_rules! call_ur {
    ($name:ident $arguments:tt) => { $crate::call_ur!($crate::client::ur::functions() => $name $arguments) };
    ($functions:expr => $name:ident($($argument:expr),* $(,)?)) => {
        match $functions {
            Some(functions) => $crate::client::ur::check(stringify!($name), (functions.$name)($($argument),*)),
            None => Err($crate::client::ur::absent(stringify!($name))),
        }
    };
}

mod calls;
mod codes;
mod convert;
mod kernels;
mod queries;

use std::mem::ManuallyDrop;
use std::path::Path;
use std::sync::OnceLock;
use std::{env, ptr};

use anyhow::{Context as _, ensure};
pub use codes::{ABSENT, stands_for};
pub use kernels::LAST_RECORDED;
use libloading::Library;
use pi_abi::*;
use ur_abi::v2025_3::*;
use ur_abi::v2026_2::*;
use ur_abi::*;

/// Declares a struct named `Functions` that finds these entry points in a loader.
macro_rules! functions {
    ($($name:ident($($parameter:ident: $type:ty),*);)*) => {
        #[allow(dead_code, reason = "the list is all that Syclone serves")]
        pub struct Functions {
            $(pub $name: unsafe extern "C" fn($($type),*) -> ur_result_t,)*
        }

        impl Functions {
            pub fn find(loader: &Library) -> Result<Self, libloading::Error> {
                // SAFETY: the signatures are checked against the headers.
                unsafe { Ok(Self { $($name: *loader.get(stringify!($name).as_bytes())?,)* }) }
            }
        }
    };
}

mod common {
    use super::*;
    ur_abi::for_each_function!(functions);
}

mod of_2025_3 {
    use super::*;
    for_each_function_of_2025_3!(functions);
}

mod of_2026_2 {
    use super::*;
    for_each_function_of_2026_2!(functions);
}

enum Release {
    V2025_3(of_2025_3::Functions),
    V2026_2(of_2026_2::Functions),
}

struct Loader {
    common: common::Functions,
    release: Release,
    adapter: usize,
}

static LOADER: OnceLock<Loader> = OnceLock::new();

fn loader() -> &'static Loader {
    LOADER.get().expect("a loader is open")
}

fn adapter() -> ur_adapter_handle_t {
    loader().adapter as _
}

pub fn functions() -> Option<&'static common::Functions> {
    LOADER.get().map(|loader| &loader.common)
}

pub fn functions_of_2026_2() -> Option<&'static of_2026_2::Functions> {
    match &LOADER.get()?.release {
        Release::V2026_2(own) => Some(own),
        Release::V2025_3(_) => None,
    }
}

pub fn check(call: &'static str, code: ur_result_t) -> super::Result {
    super::plugin().check(call, codes::returned(code))
}

pub fn absent(call: &'static str) -> super::Error {
    super::Error { call, code: ABSENT, message: String::new() }
}

pub fn is_in_use() -> bool {
    LOADER.get().is_some()
}

/// Whether the ABI in use sets a kernel's arguments before its launch, and so judges them then.
pub fn kernels_keep_arguments() -> bool {
    !matches!(LOADER.get(), Some(Loader { release: Release::V2026_2(_), .. }))
}

/// Has a loader open the adapter and no other. The process must have one thread.
pub(super) fn open(loader: &Path, adapter: &Path) -> anyhow::Result<FunctionTable> {
    let mut handle = ptr::null_mut();
    // SAFETY: no other thread reads the environment, and the user names these libraries in order to run them.
    let (common, release) = unsafe {
        env::set_var("UR_ADAPTERS_FORCE_LOAD", std::path::absolute(adapter)?);
        let library =
            ManuallyDrop::new(Library::new(std::path::absolute(loader)?).context("cannot open the loader")?);
        let unknown = || format!("{} is not the loader of runtime 2025.3 or 2026.2", loader.display());
        let common = common::Functions::find(&library).with_context(unknown)?;
        let release = of_2026_2::Functions::find(&library).map(Release::V2026_2);
        let release = release.or_else(|_| of_2025_3::Functions::find(&library).map(Release::V2025_3));
        library.get::<unsafe extern "C" fn(u32, *mut c_void) -> ur_result_t>(b"urLoaderInit")?(
            0,
            ptr::null_mut(),
        );
        (common.urAdapterGet)(1, &mut handle, ptr::null_mut());
        (common, release.with_context(unknown)?)
    };
    ensure!(!handle.is_null(), "the loader takes no adapter from {}", adapter.display());
    LOADER.get_or_init(|| Loader { common, release, adapter: handle as usize });
    Ok(TABLE)
}

/// Declares `Calls`, whose closures need no types written, and `TABLE`, which calls those of [`calls::CALLS`].
macro_rules! table {
    ($($name:ident($($parameter:ident: $type:ty),*);)*) => {
        #[allow(clippy::type_complexity, reason = "the signatures are PI's")]
        struct Calls {
            $($name: fn($($type),*) -> pi_result,)*
        }

        const ALL_ABSENT: Calls = Calls { $($name: |$(_: $type),*| ABSENT,)* };

        const TABLE: FunctionTable = FunctionTable {
            $($name: {
                extern "C" fn $name($($parameter: $type),*) -> pi_result {
                    (calls::CALLS.$name)($($parameter),*)
                }
                Some($name)
            },)*
        };
    };
}

pi_abi::for_each_function!(table);
