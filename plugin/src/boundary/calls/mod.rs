//! Bodies that need no number of any ABI, and so serve each that has the same order of arguments.

mod bindless;
mod commands;
mod graph;
mod memory;
mod objects;

pub use bindless::*;
pub use commands::*;
pub use graph::*;
pub use memory::*;
pub use objects::*;
