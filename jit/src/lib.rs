//! Compiles SPIR-V kernels for NVIDIA, AMD and the CPU.
//!
//! [`Module`]s link into a [`Program`]. Each of its kernels becomes C++ when it is first needed, over a
//! device library (`device/`) that is written once, and the target's own [`compiler`] finishes the job.
//! The result is a [`Kernel`], which loads as a native one does, and whose [`Description`] plans launches.
//!
//! This crate calls no driver and knows nothing of the plugin.

mod cache;
pub mod compiler;
mod elf;
mod emit;
mod error;
mod globals;
mod kernel;
mod launch;
mod limits;
mod link;
mod options;
mod program;
pub mod sample;
mod spirv;

pub use cache::Cache;
pub use elf::{Targets, targets_in_elf};
pub use emit::Translation;
pub use error::Error;
pub use globals::Globals;
pub use kernel::{Description, Device, ImageArgument, Kernel, Parameter};
pub use launch::{HIDDEN_SIZE, Launch, LaunchError, Limits, Memory, NdRange, Plan};
pub use program::Program;
pub use spirv::Module;
