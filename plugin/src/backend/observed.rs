//! A driver whose calls are logged, and one of which a test can make fail.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::Driver;
use crate::error::{Result, error};
use crate::settings;

/// The `tracing` target of [`Observed`].
pub const DRIVER_LOG: &str = "syclone::driver";

/// Its methods are declared with the dispatch table.
pub struct Observed(pub(super) Box<dyn Driver>);

/// Wraps the driver, if a setting asks for that.
pub fn observe(driver: Box<dyn Driver>) -> Box<dyn Driver> {
    let is_logged = settings::get().is_some_and(|settings| settings.logs(DRIVER_LOG));
    if is_logged || failing_call().is_some() { Box::new(Observed(driver)) } else { driver }
}

fn failing_call() -> Option<u64> {
    settings::get()?.failing_call
}

/// What a driver's call gives. Only a `Result` can fail.
pub trait Reply: Sized {
    fn observe(_name: &str, call: impl FnOnce() -> Self) -> Self {
        call()
    }
}

impl<T> Reply for Result<T> {
    fn observe(name: &str, call: impl FnOnce() -> Self) -> Self {
        static CALLS: AtomicU64 = AtomicU64::new(0);
        let must_fail = Some(CALLS.fetch_add(1, Relaxed) + 1) == failing_call();
        let reply = if must_fail { Err(error!(Driver, "SYCLONE_FAIL_CALL stopped this")) } else { call() };
        reply.inspect_err(|cause| tracing::warn!(target: DRIVER_LOG, "{name} was refused: {cause}"))
    }
}

impl Reply for () {}
impl Reply for bool {}
impl Reply for usize {}
impl<T> Reply for Option<T> {}
