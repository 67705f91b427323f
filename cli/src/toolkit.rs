//! The folder of a SYCL runtime, and the files in it that the runtime opens as plugins.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result, ensure};

use crate::plugin::Plugin;
use crate::sycl_runtime::{self, SyclRuntime};
use crate::{pi, ur};

const PLUGIN_FILE: &str = "libsyclone.so";
/// Under a selector for CPUs, Unified Runtime opens no adapter that has a GPU's name.
const CPU_ADAPTER: &str = "libur_adapter_native_cpu.so.0";

pub struct Toolkit {
    pub runtime: SyclRuntime,
}

/// A file that the runtime opens as a plugin.
pub struct Slot {
    pub path: PathBuf,
    /// Then it is taken only if it is free.
    pub is_optional: bool,
}

#[derive(PartialEq, Eq)]
pub enum Occupant {
    Nothing,
    /// A link that `syclone install` made, with its target.
    OurLink(PathBuf),
    /// From the wheel, or copied by hand.
    OurFile,
    Other,
}

impl Toolkit {
    /// From its root, its lib or bin folder, a file in one of those, or a program that is linked to it.
    pub fn at(path: &Path) -> Result<Option<Self>> {
        ensure!(path.exists(), "{} does not exist", path.display());
        // A virtual environment's `python` is a link to a file outside it, so links stay as they are.
        let path = std::path::absolute(path)?;
        if let Some(program) = sycl_runtime::elf_file(path.as_ref())
            && let Some(runtime) = SyclRuntime::linked_by(&program)?
        {
            return Ok(Some(Self { runtime }));
        }
        let folder = if path.is_dir() { path } else { path.with_file_name("") };
        let parts: &[_] =
            if folder.ends_with("bin") { &["../lib"] } else { &["", "lib", "compiler/latest/lib"] };
        Ok(SyclRuntime::first_in(parts.iter().map(|part| folder.join(part)))?.map(|runtime| Self { runtime }))
    }

    /// The first on the library path, beside the plugin, in the active environment, or with the compiler.
    pub fn of_environment(plugin: &Path) -> Result<Option<Self>> {
        let library_path = env::var_os("LD_LIBRARY_PATH").unwrap_or_default();
        let environments = ["VIRTUAL_ENV", "CONDA_PREFIX"].into_iter().filter_map(env::var_os);
        let compiler = which::which("icpx").ok().and_then(|compiler| compiler.canonicalize().ok());
        let folders = env::split_paths(&library_path)
            .chain([plugin.with_file_name("")])
            .chain(environments.map(|root| Path::new(&root).join("lib")))
            .chain(compiler.map(|compiler| compiler.with_file_name("../lib")));
        Ok(SyclRuntime::first_in(folders)?.map(|runtime| Self { runtime }))
    }

    pub fn folder(&self) -> &Path {
        self.runtime.library.parent().unwrap_or(&self.runtime.library)
    }

    pub fn speaks_pi(&self) -> bool {
        self.runtime.major <= pi::RUNTIME_MAJOR
    }

    /// Its release and ABI, or why Syclone does not serve it.
    pub fn release(&self, plugin: &Plugin) -> Result<String> {
        let library = &self.runtime.library;
        if self.speaks_pi() {
            return pi::read_supported(library).map(|_| format!("{}, Plugin Interface", pi::RELEASE));
        }
        // Later releases have the loader linked in.
        let mut loader = plugin.ur_loader_in(library)?;
        if loader.release.is_none() {
            loader = plugin.ur_loader_in(&library.with_file_name("libur_loader.so.0"))?;
        }
        let release = loader.release.with_context(|| {
            format!("{} is of an unsupported release: use one of {}", library.display(), loader.supported)
        })?;
        Ok(format!("DPC++ {release}, Unified Runtime"))
    }

    pub fn slots(&self) -> impl Iterator<Item = Slot> {
        let (names, optional) =
            if self.speaks_pi() { (pi::PLUGIN_NAMES, None) } else { (ur::ADAPTER_NAMES, Some(CPU_ADAPTER)) };
        names.into_iter().chain(optional).map(move |name| Slot {
            path: self.runtime.library.with_file_name(name),
            is_optional: Some(name) == optional,
        })
    }
}

impl Occupant {
    pub fn of(path: &Path) -> Result<Self> {
        let target = fs::read_link(path).ok();
        if let Some(target) = target.as_ref().filter(|target| target.ends_with(PLUGIN_FILE)) {
            return Ok(Self::OurLink(target.clone()));
        }
        match fs::read(path) {
            // A copy has the name in its exports, and the wheel's stubs in what they load.
            Ok(bytes) if memchr::memmem::find(&bytes, b"syclone").is_some() => Ok(Self::OurFile),
            Ok(_) => Ok(Self::Other),
            Err(error) if error.kind() == ErrorKind::NotFound => {
                Ok(target.map_or(Self::Nothing, |_| Self::Other))
            }
            Err(error) => Err(error).with_context(|| format!("cannot read {}", path.display())),
        }
    }
}
