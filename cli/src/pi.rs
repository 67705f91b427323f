//! Loads the plugin into a runtime that speaks the Plugin Interface.
//!
//! Such a runtime opens plugins only in the folder of its own file, with links resolved. So the command
//! preloads a copy of it, from a private folder that links to the plugin and to the rest of the toolkit.
//! Only preloading comes before a program's `RPATH`.

use std::collections::HashSet;
use std::ffi::{OsStr, OsString};
use std::io::{self, Write};
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use pi_abi::_PI_H_VERSION_STRING;
use tempfile::NamedTempFile;

use crate::private_folder::{self, unless_present};
use crate::sycl_runtime::SyclRuntime;

pub const RUNTIME_MAJOR: u32 = 7;
pub const RELEASE: &str = "DPC++ 2024.2";

pub const PLUGIN_NAMES: [&str; 2] = ["libpi_cuda.so", "libpi_hip.so"];
const COPY_NAME: &str = "libsycl-syclone.so";

/// The runtime opens `libpi_cuda.so` only if the device selector mentions cuda, yet `opencl:*` should
/// find our devices that are labelled OpenCL. This term mentions cuda and matches no device.
const CUDA_MENTION: &str = "cuda:fpga";

pub fn load_plugin(command: &mut Command, runtime: &SyclRuntime, plugin: &Path) -> Result<()> {
    let copy = stage(&runtime.library, plugin)?;
    command.env("LD_PRELOAD", preloading(&env::var_os("LD_PRELOAD").unwrap_or_default(), &copy));
    if let Some(selector) = env::var("ONEAPI_DEVICE_SELECTOR").ok().and_then(|text| opening_plugin(&text)) {
        command.env("ONEAPI_DEVICE_SELECTOR", selector);
    }
    Ok(())
}

/// The user's libraries stay first, as sanitizers need, and an outer run's copy is dropped.
fn preloading(current: &OsStr, copy: &Path) -> OsString {
    let mut libraries: Vec<_> = current.as_bytes().split(|byte| b": ".contains(byte)).collect();
    libraries.retain(|library| !library.is_empty() && !library.ends_with(COPY_NAME.as_bytes()));
    libraries.push(copy.as_os_str().as_bytes());
    OsString::from_vec(libraries.join(&b':'))
}

/// The selector to use instead, if this one would leave the plugin unopened.
pub fn opening_plugin(selector: &str) -> Option<String> {
    let opens = selector.contains("cuda:") || selector.contains("*:");
    (!opens && !selector.is_empty()).then(|| format!("{CUDA_MENTION};{selector}"))
}

/// Returns the runtime's copy. Each step is atomic and can be repeated, so concurrent and
/// interrupted runs need no lock. The plugin is a link, so a rebuilt one needs nothing.
fn stage(library: &Path, plugin: &Path) -> Result<PathBuf> {
    let toolkit = library.parent().context("the SYCL runtime has no folder")?;
    let metadata = library.metadata()?;
    let folder = private_folder::for_key((
        library,
        metadata.len(),
        metadata.modified()?,
        toolkit.metadata()?.modified()?,
        plugin,
    ))?;
    let copy = folder.join(COPY_NAME);
    // A cleaner of temporary files may have removed any link, or the copy.
    let cannot_write = || format!("cannot prepare {}", folder.display());
    link_missing(&folder, toolkit, plugin).with_context(cannot_write)?;
    if !copy.exists() {
        write_once(&copy, &read_supported(library)?).with_context(cannot_write)?;
    }
    Ok(copy)
}

fn link_missing(folder: &Path, toolkit: &Path, plugin: &Path) -> io::Result<()> {
    let (present, mut wanted) = (names_in(folder)?, names_in(toolkit)?);
    wanted.extend(PLUGIN_NAMES.map(OsString::from));
    for name in wanted.difference(&present) {
        let is_ours = PLUGIN_NAMES.iter().any(|ours| name == ours);
        let target = if is_ours { plugin } else { &toolkit.join(name) };
        private_folder::link(target, &folder.join(name))?;
    }
    Ok(())
}

fn names_in(folder: &Path) -> io::Result<HashSet<OsString>> {
    fs::read_dir(folder)?.map(|entry| Ok(entry?.file_name())).collect()
}

/// Releases with other PI versions share the file name, and crash on a plugin that refuses them.
pub fn read_supported(library: &Path) -> Result<Vec<u8>> {
    let bytes = fs::read(library).with_context(|| format!("cannot read {}", library.display()))?;
    let version = _PI_H_VERSION_STRING.to_bytes_with_nul();
    ensure!(
        bytes.windows(version.len()).any(|window| window == version),
        "{} does not speak PI {}: use {RELEASE}",
        library.display(),
        _PI_H_VERSION_STRING.to_string_lossy()
    );
    Ok(bytes)
}

fn write_once(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut file = NamedTempFile::new_in(path.with_file_name("."))?;
    file.write_all(bytes)?;
    file.as_file().sync_all()?;
    unless_present(file.persist_noclobber(path).map(drop).map_err(|failure| failure.error))
}
