//! A driver context, which is made current for each call.

use std::ffi::c_int;

use super::api::{Api, Failure, output};
use crate::backend::NativeHandle;

pub struct Context {
    pub api: &'static Api,
    pub handle: NativeHandle,
    pub ownership: Ownership,
}

pub enum Ownership {
    /// One reference to the primary context of this device.
    Primary(c_int),
    Owned,
    Borrowed,
}

impl Context {
    /// Runs `calls` in this context. Another library's context is put back afterwards, but on a thread
    /// that had none ours stays, so that the next call has nothing to switch.
    #[inline]
    pub fn call<T, E: From<Failure>>(
        &self,
        calls: impl FnOnce(&'static Api) -> Result<T, E>,
    ) -> Result<T, E> {
        let previous = output(|context| self.api.current_context(context))?;
        if previous != self.handle {
            self.api.set_context(self.handle)?;
        }
        let result = calls(self.api);
        if previous != self.handle && previous != 0 {
            // It fails only if its owner has destroyed it.
            self.api.set_context(previous).ok();
        }
        result
    }

    pub fn close(&self) {
        match self.ownership {
            Ownership::Primary(device) => self.api.release_primary_context(device).ok(),
            Ownership::Owned => self.api.destroy_context(self.handle).ok(),
            Ownership::Borrowed => None,
        };
    }
}
