//! Compiles SPIR-V kernels for NVIDIA, AMD and the CPU.

pub mod compiler;
