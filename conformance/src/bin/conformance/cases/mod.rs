//! The cases, one module for each part of the interface.

pub use self::steady_state::DriverCalls;
use crate::case::Case;

macro_rules! suite {
    ($($module:ident),*) => {
        pub fn all() -> impl Iterator<Item = &'static Case> {
            [$($module::CASES),*].into_iter().flatten()
        }
    };
}

mod bad_input;
mod bindless;
mod buffer;
mod burst;
mod command_buffer;
mod default_stream;
mod device;
mod event;
mod extensions;
mod fill;
mod graph;
mod image;
mod kernel;
mod lifetime;
mod limits;
mod multi_device;
mod native;
mod pi;
mod profiling;
mod program;
mod queue;
mod steady_state;
mod stress;
mod threads;
mod ur_extensions;
mod usm;

suite!(
    pi,
    device,
    queue,
    default_stream,
    threads,
    event,
    profiling,
    buffer,
    usm,
    fill,
    image,
    program,
    kernel,
    limits,
    native,
    multi_device,
    graph,
    burst,
    command_buffer,
    bindless,
    extensions,
    ur_extensions,
    steady_state,
    stress,
    lifetime,
    bad_input
);

mod prelude {
    pub use pi_abi::*;
    pub use syclone_conformance::client::*;
    pub use syclone_conformance::kernels::{self, Backend};

    pub use crate::case::{Outcome, needs};
    pub use crate::fixture::*;
    pub use crate::gate::settle;
}
