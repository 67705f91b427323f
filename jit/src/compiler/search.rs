//! Where the compilers may be, best first.

use std::env;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

/// What the embedding program knows about where to look.
#[derive(Clone, Debug, Default)]
pub struct Search {
    /// Folders tried for NVRTC and hiprtc after the library path, such as those of Python packages.
    pub folders: Vec<PathBuf>,
    /// The CUDA driver's major version. It cannot load what a newer NVRTC makes, so those are passed over.
    pub cuda_driver: Option<u32>,
}

static SEARCH: OnceLock<Search> = OnceLock::new();

/// Sets where to look. Only the first call counts, and it must come before the first GPU compile.
pub fn configure(search: Search) {
    SEARCH.get_or_init(|| search);
}

pub(super) fn nvrtc() -> Vec<PathBuf> {
    let newest = SEARCH.get().and_then(|search| search.cuda_driver).unwrap_or(13);
    let names = (11..=newest).rev().map(|major| match major {
        11 => "libnvrtc.so.11.2".to_owned(),
        _ => format!("libnvrtc.so.{major}"),
    });
    libraries(&names.collect::<Vec<_>>(), &["CUDA_HOME", "CUDA_PATH"], "/usr/local/cuda")
}

pub(super) fn hiprtc() -> Vec<PathBuf> {
    libraries(&["libhiprtc.so.7".into(), "libhiprtc.so.6".into()], &["ROCM_PATH", "HIP_PATH"], "/opt/rocm")
}

/// Files that exist in the known folders, then the bare names, which the dynamic loader may know.
fn libraries(names: &[String], root_variables: &[&str], usual_root: &str) -> Vec<PathBuf> {
    let roots = root_variables.iter().chain(&["CONDA_PREFIX"]).filter_map(env::var_os).map(PathBuf::from);
    path_list("LD_LIBRARY_PATH")
        .into_iter()
        .chain(SEARCH.get().into_iter().flat_map(|search| search.folders.clone()))
        .chain(roots.chain([usual_root.into()]).flat_map(|root| [root.join("lib64"), root.join("lib")]))
        .flat_map(|folder| names.iter().map(move |name| folder.join(name)))
        .filter(|file| file.is_file())
        .chain(names.iter().map(PathBuf::from))
        .collect()
}

/// A service or a batch job may start with no `PATH`.
pub(super) fn program_folders() -> Vec<PathBuf> {
    [path_list("PATH"), vec!["/usr/bin".into()]].concat()
}

pub(super) fn system_compiler() -> Option<PathBuf> {
    let folders = program_folders();
    ["g++", "clang++", "c++"]
        .iter()
        .flat_map(|name| folders.iter().map(move |folder| folder.join(name)))
        .find(|file| file.is_file())
}

/// An empty entry would mean the working folder, which is no place to take a compiler from.
fn path_list(variable: &str) -> Vec<PathBuf> {
    env::split_paths(&env::var_os(variable).unwrap_or_default()).filter(|p| p != Path::new("")).collect()
}
