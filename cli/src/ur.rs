//! Loads the plugin into any runtime that speaks Unified Runtime.
//!
//! Its loader takes a search path from the environment. So the runtime need not be known beforehand, and
//! may be opened late, as Python does. The plugin itself finds out which release has loaded it.

use std::env;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};

use crate::private_folder;

pub const ADAPTER_NAMES: [&str; 2] = ["libur_adapter_cuda.so.0", "libur_adapter_hip.so.0"];
const SEARCH_PATH: &str = "UR_ADAPTERS_SEARCH_PATH";
/// Files to open in place of any search.
const FORCED_FILES: &str = "UR_ADAPTERS_FORCE_LOAD";

pub fn load_plugin(command: &mut Command, plugin: &Path) -> Result<()> {
    let folder = private_folder::for_key(plugin)?;
    for name in ADAPTER_NAMES {
        private_folder::link(plugin, &folder.join(name))
            .with_context(|| format!("cannot prepare {}", folder.display()))?;
    }
    let (list, ours) = match env::var_os(FORCED_FILES) {
        Some(files) if !files.is_empty() => (FORCED_FILES, folder.join(ADAPTER_NAMES[0])),
        _ => (SEARCH_PATH, folder),
    };
    let mut entries = ours.into_os_string();
    if let Some(others) = env::var_os(list).filter(|others| !others.is_empty()) {
        entries.extend([",".as_ref(), &*others]);
    }
    command.env(list, entries);
    // The filter goes by file name, and would hide our devices that are labelled OpenCL from `opencl:*`.
    // The runtime still applies the selector to the devices.
    command.env("UR_LOADER_PRELOAD_FILTER", "0");
    Ok(())
}
