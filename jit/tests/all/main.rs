//! The compiler through its public interface. SYCL programs in `conformance/sycl/spirv` test what DPC++
//! emits; these test what it seldom or never does.

mod assembly;
mod cache;
mod compilers;
mod control_flow;
mod damage;
mod host;
mod launch;
mod limits;
mod meaning;
mod refusals;
mod threads;
