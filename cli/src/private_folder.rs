//! Folders for libraries that a command will load: reused between runs, and writable by this user alone.

use std::cmp::Reverse;
use std::fs::{self, DirBuilder, File};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use std::io::ErrorKind;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{DirBuilderExt, MetadataExt, symlink};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};
use std::{env, io};

use anyhow::{Result, bail, ensure};
use rustix::fs::{StatVfsMountFlags, statvfs};
use rustix::process::geteuid;

/// A folder is removed once this many others have been used since, and it has been idle for
/// `IDLE_TIME`. A job that is still running may need its folder to start further processes.
const KEPT_FOLDERS: usize = 8;
const IDLE_TIME: Duration = Duration::from_secs(7 * 24 * 60 * 60);

/// The folder for `key`, in the first place that can hold it.
pub fn for_key(key: impl Hash) -> Result<PathBuf> {
    let name = format!("{:016x}", BuildHasherDefault::<DefaultHasher>::default().hash_one(key));
    let cache = env::var_os("XDG_CACHE_HOME").map(PathBuf::from);
    let places = [cache, env::home_dir().map(|home| home.join(".cache")), Some(env::temp_dir())];
    let mut refusals = String::new();
    for place in places.into_iter().flatten().filter(|place| place.is_absolute()).chain(["/tmp".into()]) {
        let root = place.join(format!("syclone-run-{}", geteuid().as_raw()));
        match open(&root, &name) {
            Ok(folder) => return Ok(folder),
            Err(cause) => refusals += &format!("\n  {}: {cause}", root.display()),
        }
    }
    bail!("found no place for a private folder: set XDG_CACHE_HOME to a folder of yours{refusals}")
}

pub fn link(target: &Path, name: &Path) -> io::Result<()> {
    unless_present(symlink(target, name))
}

/// Another run may have just made the same file.
pub fn unless_present(result: io::Result<()>) -> io::Result<()> {
    result.or_else(|error| if error.kind() == ErrorKind::AlreadyExists { Ok(()) } else { Err(error) })
}

fn open(root: &Path, name: &str) -> Result<PathBuf> {
    let is_special = |byte| b" :$,;'\"".contains(byte);
    ensure!(
        !root.as_os_str().as_bytes().iter().any(is_special),
        "loaders misread spaces, quotes and any of `:$,;`"
    );
    make_private(root)?;
    ensure!(!statvfs(root)?.f_flag.contains(StatVfsMountFlags::NOEXEC), "it is mounted noexec");
    let folder = root.join(name);
    make_private(&folder)?;
    File::open(&folder)?.set_modified(SystemTime::now())?;
    // Tidying is no reason to stop a run, and races with other runs that tidy.
    let _ = remove_idle(root);
    Ok(folder)
}

fn make_private(folder: &Path) -> Result<()> {
    let made = DirBuilder::new().mode(0o700).create(folder);
    let metadata = folder.symlink_metadata().map_err(|error| made.err().unwrap_or(error))?;
    ensure!(
        metadata.is_dir() && metadata.uid() == geteuid().as_raw() && metadata.mode() & 0o022 == 0,
        "it is not a folder that only this user can write"
    );
    Ok(())
}

fn remove_idle(root: &Path) -> io::Result<()> {
    let last_use = |entry: fs::DirEntry| Some((entry.metadata().ok()?.modified().ok()?, entry.path()));
    let mut folders: Vec<_> = fs::read_dir(root)?.flatten().filter_map(last_use).collect();
    folders.sort_by_key(|&(used, _)| Reverse(used));
    folders
        .iter()
        .skip(KEPT_FOLDERS)
        .filter(|(used, _)| used.elapsed().is_ok_and(|idle| idle > IDLE_TIME))
        .try_for_each(|(_, folder)| fs::remove_dir_all(folder))
}
