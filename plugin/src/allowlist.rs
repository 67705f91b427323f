//! Intel's toolkits come with a `sycl.conf` that hides every OpenCL device but Intel's own, which would
//! hide our SPIR-V and host platforms.

use std::path::PathBuf;
use std::{env, fs};

use crate::process;

const VARIABLE: &str = "SYCL_DEVICE_ALLOWLIST";
/// The runtime prints a warning for each use of the platform's name.
const OUR_DEVICES: &str = "PlatformVersion:{{.*Syclone.*}}";

/// Adds our devices to the toolkit's list, unless the user gave a list or a file of their own. The SYCL
/// runtime reads the variable, which comes before the file, only after it has loaded its plugins.
pub fn admit_our_devices() {
    if [VARIABLE, "SYCL_CONFIG_FILE_NAME"].iter().any(|name| env::var_os(name).is_some()) {
        return;
    }
    let is_runtime =
        |path: &PathBuf| path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"libsycl"));
    let mut runtimes = process::loaded_libraries().into_iter().filter(is_runtime);
    if let Some(list) =
        runtimes.find_map(|path| extended(&fs::read_to_string(path.with_file_name("sycl.conf")).ok()?))
    {
        // SAFETY: this runs while the SYCL runtime loads its plugins, which is when Intel's own
        // set variables too. The runtime offers no other way.
        unsafe { env::set_var(VARIABLE, list) };
    }
}

fn extended(configuration: &str) -> Option<String> {
    let list = configuration.lines().find_map(|line| line.strip_prefix(VARIABLE)?.strip_prefix('='))?;
    Some(format!("{}|{OUR_DEVICES}", list.split(" #").next()?.trim_end()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_toolkits_list_is_kept_and_extended() {
        let configuration =
            "# SYCL_DEVICE_ALLOWLIST=old\r\nSYCL_DEVICE_ALLOWLIST=BackendName:cuda # GPUs\r\n";
        assert_eq!(extended(configuration).unwrap(), "BackendName:cuda|PlatformVersion:{{.*Syclone.*}}");
        assert_eq!(extended("SYCL_CACHE_PERSISTENT=1\n"), None);
    }
}
