//! Finds the SYCL runtime that a command will load.

use std::env;
use std::ffi::{OsStr, OsString};
use std::fs::{self, File};
use std::io::Read;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

const ADVICE: &str = "put the lib folder of the DPC++ toolkit on LD_LIBRARY_PATH";

pub struct SyclRuntime {
    /// With links resolved, which is how the runtime sees its own path.
    pub library: PathBuf,
    /// The N of `libsycl.so.N`.
    pub major: u32,
}

impl SyclRuntime {
    /// The runtime of the first word that names a SYCL program, which sees through wrappers such as
    /// `mpirun`. For scripts, and programs that load it late, the first on the library path.
    pub fn used_by(command: &[OsString]) -> Result<Option<Self>> {
        for program in command.iter().filter_map(|word| elf_file(word)) {
            if let Some(runtime) = Self::linked_by(&program)? {
                return Ok(Some(runtime));
            }
        }
        Self::first_in(env::split_paths(&env::var_os("LD_LIBRARY_PATH").unwrap_or_default()))
    }

    pub fn linked_by(program: &Path) -> Result<Option<Self>> {
        for (name, path) in libraries_of(program)? {
            let Some(major) = major_of(&name) else { continue };
            let path =
                path.with_context(|| format!("{} needs {}: {ADVICE}", program.display(), name.display()))?;
            return Self::at(&path, major).map(Some);
        }
        Ok(None)
    }

    pub fn first_in(folders: impl IntoIterator<Item = PathBuf>) -> Result<Option<Self>> {
        let newest_in = |folder: PathBuf| {
            let entries = fs::read_dir(folder).ok()?.flatten();
            // `libsycl.so.N` sorts after its rarely used twin, `libsycl-preview.so.N`.
            entries.filter_map(|entry| Some((major_of(&entry.file_name())?, entry.path()))).max()
        };
        folders.into_iter().find_map(newest_in).map(|(major, path)| Self::at(&path, major)).transpose()
    }

    fn at(path: &Path, major: u32) -> Result<Self> {
        let library = path.canonicalize().with_context(|| format!("cannot open {}", path.display()))?;
        Ok(Self { library, major })
    }
}

/// The name of each library that a program needs, and its file if that is found. Asks the system's loader,
/// since only it knows its whole search order.
pub fn libraries_of(program: &Path) -> Result<Vec<(OsString, Option<PathBuf>)>> {
    let listing = Command::new("ldd")
        .arg(program)
        // Under an outer `syclone run`, its preloaded copy would hide the program's own choice.
        .env_remove("LD_PRELOAD")
        .output()
        .context("cannot run ldd, which comes with the C library and must be on PATH")?;
    let lines = listing.stdout.split(|&byte| byte == b'\n').filter_map(parse_ldd_line);
    Ok(lines.map(|(name, path)| (name.into(), (path != "not found").then(|| path.into()))).collect())
}

/// Links are resolved because `$ORIGIN` in a program's search path means its real folder.
pub fn elf_file(word: &OsStr) -> Option<PathBuf> {
    let path = which::which(word).unwrap_or_else(|_| word.into()).canonicalize().ok()?;
    // Reading a pipe that was given as an argument would take the program's input.
    if !path.is_file() {
        return None;
    }
    let mut magic = [0; 4];
    File::open(&path).ok()?.read_exact(&mut magic).ok()?;
    (&magic == b"\x7fELF").then_some(path)
}

/// Splits `NAME => PATH (ADDRESS)` or `NAME => not found`. The path may hold any bytes.
fn parse_ldd_line(line: &[u8]) -> Option<(&OsStr, &OsStr)> {
    let line = line.trim_ascii_start();
    let (name, rest) = line.split_at(line.iter().position(|&byte| byte == b' ')?);
    let rest = rest.strip_prefix(b" => ")?;
    let end = rest.array_windows().rposition(|bytes| bytes == b" (0x").unwrap_or(rest.len());
    Some((OsStr::from_bytes(name), OsStr::from_bytes(&rest[..end])))
}

fn major_of(file_name: &OsStr) -> Option<u32> {
    let (stem, major) = file_name.to_str()?.split_once(".so.")?;
    matches!(stem, "libsycl" | "libsycl-preview").then(|| major.parse().ok())?
}
