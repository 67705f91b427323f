//! A SYCL backend plugin for CUDA, HIP and the CPU.
//!
//! Calls go one way:
//!
//! 1. A boundary (`pi`, `ur`) converts C arguments and errors with the parts in `boundary`. It decides
//!    nothing.
//! 2. The `runtime` holds every check and every policy, once, in safe Rust.
//! 3. A `backend` calls its driver. It decides nothing either.

mod allowlist;
mod backend;
mod boundary;
#[cfg(test)]
mod coverage;
mod diagnostics;
mod error;
mod handle;
mod inspection;
mod pi;
mod process;
mod runtime;
mod settings;
mod ur;
