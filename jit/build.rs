//! Fingerprints the compiler's own sources, so that no build takes another's cached kernels.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;
use std::{fs, io};

fn hash(path: &Path, hasher: &mut DefaultHasher) -> io::Result<()> {
    if !path.is_dir() {
        return fs::read(path).map(|bytes| bytes.hash(hasher));
    }
    let mut children = fs::read_dir(path)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    children.sort();
    children.iter().try_for_each(|child| hash(child, hasher))
}

fn main() -> io::Result<()> {
    let mut hasher = DefaultHasher::new();
    for path in ["src", "device", "../plugin/include/syclone_host.h"] {
        println!("cargo::rerun-if-changed={path}");
        hash(Path::new(path), &mut hasher)?;
    }
    println!("cargo::rustc-env=SYCLONE_JIT_FINGERPRINT={:016x}", hasher.finish());
    Ok(())
}
