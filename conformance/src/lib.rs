//! What the conformance suite and the benchmark share: a client of the plugin interface, the test kernels,
//! and the vendor's driver to compare against.

pub mod client;
pub mod driver;
pub mod figures;
pub mod kernels;
