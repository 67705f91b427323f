//! Turns C++ source into a loadable binary with NVRTC, hiprtc or the system C++ compiler.
//!
//! Nothing is linked at build time: each compiler is looked for when it is first needed.

mod rtc;
mod search;
mod system;

pub use rtc::loader_message;
pub use search::{Search, configure};

/// What to compile for, and so which compiler does it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Target {
    /// A cubin for `sm_<sm>`. An NVRTC older than the GPU gives PTX instead, which the driver finishes.
    Cubin { sm: u32 },
    /// PTX for `compute_<sm>`, with its closing NUL.
    Ptx { sm: u32 },
    /// An AMD code object for a name such as `gfx1100` or `gfx90a:sramecc+:xnack-`.
    Amd { arch: String },
    /// A shared object for this machine.
    Host,
}

/// Why there is no binary.
#[derive(Clone, Debug, thiserror::Error)]
pub enum Error {
    #[error("{compiler} was not found ({cause}). {remedy}")]
    Missing { compiler: &'static str, cause: String, remedy: &'static str },
    #[error("{compiler} failed: {log}")]
    Failed { compiler: &'static str, log: String },
}

/// Compiles `source` as optimised C++17. `flags` go to the compiler last and unchanged, such as
/// `-rdc=true` for relocatable NVIDIA code or `-I<folder>`.
pub fn compile(source: &str, target: &Target, flags: &[&str]) -> Result<Vec<u8>, Error> {
    match target {
        Target::Cubin { sm } => rtc::nvrtc()?.compile_nvidia(source, *sm, true, flags),
        Target::Ptx { sm } => rtc::nvrtc()?.compile_nvidia(source, *sm, false, flags),
        Target::Amd { arch } => rtc::hiprtc()?.compile_amd(source, arch, flags),
        Target::Host => system::compile(source, flags),
    }
}

/// Loads the compiler for `target` and gives its name, version and place, for diagnosis.
pub fn describe(target: &Target) -> Result<String, Error> {
    match target {
        Target::Cubin { .. } | Target::Ptx { .. } => Ok(rtc::nvrtc()?.describe()),
        Target::Amd { .. } => Ok(rtc::hiprtc()?.describe()),
        Target::Host => system::describe(),
    }
}

/// Text that changes when the compiler for `target` does. It is found without loading the compiler.
pub fn identity(target: &Target) -> String {
    let files = match target {
        Target::Cubin { .. } | Target::Ptx { .. } => search::nvrtc(),
        Target::Amd { .. } => search::hiprtc(),
        Target::Host => search::system_compiler().into_iter().collect(),
    };
    let stamp = files.iter().find_map(|file| file.metadata().ok()).map(|m| (m.len(), m.modified().ok()));
    format!("{:?} {stamp:?}", files.first())
}
