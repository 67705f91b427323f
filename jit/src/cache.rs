//! Compiled kernels on disk.
//!
//! An entry is one file, written under another name and then renamed, so processes need no lock. It
//! starts with a checksum of its key and contents. Whatever goes wrong is a miss.

use std::fs::{self, DirBuilder, File, Metadata};
use std::io::{self, Read, Write};
use std::os::unix::fs::{DirBuilderExt, MetadataExt, OpenOptionsExt};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use xxhash_rust::xxh3::Xxh3;

use crate::kernel::{Description, Kernel, Parameter};

/// Each folder holds an equal share and is trimmed on its own, so a store never scans the whole cache.
const FOLDERS: u64 = 16;
const DEFAULT_CAPACITY: u64 = 1 << 30;
const PREFIX: &str = "kernel-";
/// A hit refreshes an entry's time only when that is this old, to spare shared file systems.
const STALE: Duration = Duration::from_secs(3600);

pub struct Cache {
    folder: PathBuf,
    capacity: u64,
}

impl Cache {
    /// A cache of at most 1 GiB. The folder is made when there is something to keep.
    pub fn new(folder: PathBuf) -> Self {
        Self::with_capacity(folder, DEFAULT_CAPACITY)
    }

    pub fn with_capacity(folder: PathBuf, capacity: u64) -> Self {
        Self { folder, capacity }
    }

    /// Users who name the same folder each get their own part of it.
    fn folder_of(&self, key: u128) -> PathBuf {
        self.folder.join(format!("kernels-{}-{:x}", user(), key as u64 % FOLDERS))
    }

    fn path(&self, key: u128) -> PathBuf {
        self.folder_of(key).join(format!("{PREFIX}{key:032x}"))
    }

    pub(crate) fn load(&self, key: u128) -> Option<Kernel> {
        // Opening something that is not a plain file must not block.
        let mut file = File::options().read(true).custom_flags(libc::O_NONBLOCK).open(self.path(key)).ok()?;
        let metadata = file.metadata().ok()?;
        if !is_private(&metadata) || !metadata.is_file() || metadata.len() > self.capacity / FOLDERS {
            return None;
        }
        let mut bytes = Vec::new();
        file.read_to_end(&mut bytes).ok()?;
        let (_, contents) =
            bytes.split_first_chunk().filter(|(sum, contents)| **sum == checksum(key, contents))?;
        if metadata.modified().ok()?.elapsed().is_ok_and(|age| age > STALE) {
            let _ = file.set_modified(SystemTime::now());
        }
        decode(contents)
    }

    pub(crate) fn store(&self, key: u128, kernel: &Kernel) {
        if let Err(error) = self.try_store(key, &encode(kernel)) {
            tracing::warn!(folder = %self.folder.display(), %error, "a compiled kernel was not cached");
        }
    }

    fn try_store(&self, key: u128, contents: &[u8]) -> io::Result<()> {
        let (folder, sum) = (self.folder_of(key), checksum(key, contents));
        let room = (self.capacity / FOLDERS).checked_sub((sum.len() + contents.len()) as u64);
        let room = room.ok_or(io::ErrorKind::FileTooLarge)?;
        DirBuilder::new().recursive(true).mode(0o700).create(&folder)?;
        trim(&folder, room)?;
        let mut file = tempfile::Builder::new().prefix(PREFIX).tempfile_in(&folder)?;
        file.write_all(&sum)?;
        file.write_all(contents)?;
        file.persist(self.path(key))?;
        Ok(())
    }
}

fn user() -> u32 {
    // SAFETY: `geteuid` has no preconditions.
    unsafe { libc::geteuid() }
}

/// An entry is code that we will run, so nobody else may have been able to write it.
fn is_private(metadata: &Metadata) -> bool {
    metadata.uid() == user() && metadata.mode() & 0o022 == 0
}

/// Removes the least recently used entries, and what killed writers left, until `size` bytes remain.
fn trim(folder: &Path, size: u64) -> io::Result<()> {
    let ours = fs::read_dir(folder)?
        .flatten()
        .filter(|entry| entry.file_name().to_string_lossy().starts_with(PREFIX));
    let mut entries: Vec<_> = ours.filter_map(|entry| Some((entry.metadata().ok()?, entry.path()))).collect();
    entries.sort_by_key(|(metadata, _)| metadata.modified().ok());
    let mut kept = 0;
    for (metadata, path) in entries.iter().rev() {
        kept += metadata.len();
        if kept > size {
            let _ = fs::remove_file(path);
        }
    }
    Ok(())
}

fn checksum(key: u128, contents: &[u8]) -> [u8; 16] {
    let mut hasher = Xxh3::new();
    hasher.update(&key.to_le_bytes());
    hasher.update(contents);
    hasher.digest128().to_le_bytes()
}

const PARAMETERS: [Parameter; 6] = {
    use Parameter::*;
    [Value, Pointer, Local, Sampler, ReadImage, WrittenImage]
};

/// A fixed list of numbers, in which 0 stands for "none", then the parameters, the name and the binary.
fn encode(Kernel { binary, entry, description }: &Kernel) -> Vec<u8> {
    let [x, y, z] = description.required_group_size.unwrap_or_default();
    let numbers = [
        description.parameters.len() as u32,
        entry.len() as u32,
        x,
        y,
        z,
        description.required_sub_group_size.unwrap_or(0),
        description.sub_group_size,
        description.padded_dimensions,
        description.strides.into(),
        description.ids_fit_int.into(),
        description.local_memory as u32,
        description.private_memory as u32,
        description.stack_size as u32,
    ];
    let parameters: Vec<_> = description.parameters.iter().map(|&parameter| parameter as u8).collect();
    [numbers.map(u32::to_le_bytes).as_flattened(), &parameters, entry.as_bytes(), binary].concat()
}

fn decode(bytes: &[u8]) -> Option<Kernel> {
    let numbers: &[[u8; 4]; 13] = bytes.as_chunks().0.first_chunk()?;
    let [parameters, entry, x, y, z, required_width, width, padded, strides, fit, local, private, stack] =
        numbers.map(u32::from_le_bytes);
    let (parameters, rest) = bytes[size_of_val(numbers)..].split_at_checked(parameters as usize)?;
    let (entry, binary) = rest.split_at_checked(entry as usize)?;
    let description = Description {
        parameters: parameters
            .iter()
            .map(|&kind| PARAMETERS.get(usize::from(kind)).copied())
            .collect::<Option<_>>()?,
        required_group_size: (x != 0).then_some([x, y, z]),
        required_sub_group_size: (required_width != 0).then_some(required_width),
        sub_group_size: width,
        padded_dimensions: padded,
        strides: strides != 0,
        ids_fit_int: fit != 0,
        local_memory: local as usize,
        private_memory: private as usize,
        stack_size: stack as usize,
    };
    Some(Kernel { binary: binary.to_vec(), entry: str::from_utf8(entry).ok()?.into(), description })
}

#[cfg(test)]
mod tests {
    use std::os::unix::fs::PermissionsExt;

    use tempfile::TempDir;

    use super::*;

    fn kernel(fill: u8) -> Kernel {
        let description = Description {
            parameters: PARAMETERS.to_vec(),
            required_group_size: Some([1, 2, 3]),
            required_sub_group_size: Some(64),
            sub_group_size: 64,
            padded_dimensions: 2,
            strides: true,
            ids_fit_int: true,
            local_memory: 128,
            private_memory: 5,
            stack_size: 4096,
        };
        Kernel { binary: vec![fill; 200], entry: "entry".into(), description }
    }

    /// With room for three kernels in each of its folders.
    fn cache() -> (TempDir, Cache) {
        let folder = tempfile::tempdir().unwrap();
        let cache = Cache::with_capacity(folder.path().join("made/later"), FOLDERS * 1000);
        (folder, cache)
    }

    #[test]
    fn damage_of_any_kind_is_a_miss_and_is_then_repaired() {
        let (_folder, cache) = cache();
        cache.store(0, &kernel(1));
        let whole = fs::read(cache.path(0)).unwrap();
        for position in 0..whole.len() {
            let mut flipped = whole.clone();
            flipped[position] ^= 1;
            for damaged in [&whole[..position], &flipped] {
                fs::write(cache.path(0), damaged).unwrap();
                assert_eq!(cache.load(0), None);
            }
        }
        cache.store(0, &kernel(1));
        assert_eq!(cache.load(0), Some(kernel(1)));

        fs::rename(cache.path(0), cache.path(16)).unwrap();
        assert_eq!(cache.load(16), None, "an entry belongs to its key");
    }

    #[test]
    fn an_entry_with_a_right_checksum_and_wrong_contents_is_read_within_its_bounds() {
        let (whole, mut rng, mut misses) = (encode(&kernel(1)), fastrand::Rng::with_seed(8), 0);
        for _ in 0..5000 {
            let mut bytes = whole.clone();
            (0..rng.usize(1..4)).for_each(|_| bytes[rng.usize(..64)] = rng.u8(..));
            bytes.truncate(rng.usize(..2 * whole.len()));
            match decode(&bytes) {
                Some(kernel) => assert_eq!(encode(&kernel).len(), bytes.len()),
                None => misses += 1,
            }
        }
        assert!((1..5000).contains(&misses));
    }

    /// The system kills a process at the write that passes its limit on the size of a file.
    fn be_killed_at_byte(count: u64, write: impl FnOnce()) {
        let mut status = 0;
        // SAFETY: the child takes no lock that another thread could hold, and never returns.
        unsafe {
            let child = libc::fork();
            if child == 0 {
                libc::prctl(libc::PR_SET_DUMPABLE, 0);
                libc::signal(libc::SIGXFSZ, libc::SIG_DFL);
                libc::setrlimit(libc::RLIMIT_FSIZE, &libc::rlimit { rlim_cur: count, rlim_max: count });
                write();
                libc::_exit(0);
            }
            libc::waitpid(child, &mut status, 0);
        }
        assert_eq!(libc::WTERMSIG(status), libc::SIGXFSZ);
    }

    #[test]
    fn a_writer_that_is_killed_spoils_no_entry_and_its_remains_are_cleared() {
        let (_folder, cache) = cache();
        for count in [0, 8, 16, 100, 270] {
            cache.store(0, &kernel(1));
            be_killed_at_byte(count, || cache.store(0, &kernel(2)));
            be_killed_at_byte(count, || cache.store(1, &kernel(2)));
            assert_eq!([cache.load(0), cache.load(1)], [Some(kernel(1)), None]);
        }
        cache.store(1, &Kernel { binary: vec![0; 920], ..kernel(1) });
        let files = fs::read_dir(cache.folder_of(1)).unwrap();
        let kept: u64 = files.map(|file| file.unwrap().metadata().unwrap().len()).sum();
        assert!(cache.load(1).is_some() && kept <= 1000, "{kept} bytes are kept");
    }

    #[test]
    fn entries_are_private_and_others_are_not_trusted() {
        let (_folder, cache) = cache();
        cache.store(0, &kernel(1));
        let mode = |path: PathBuf| path.metadata().unwrap().mode() & 0o777;
        assert_eq!((mode(cache.folder_of(0)), mode(cache.path(0))), (0o700, 0o600));
        fs::set_permissions(cache.path(0), fs::Permissions::from_mode(0o666)).unwrap();
        assert_eq!(cache.load(0), None);
    }

    #[test]
    fn a_full_cache_drops_what_was_used_longest_ago() {
        let (_folder, cache) = cache();
        for (key, hours) in [(0, 5), (16, 4), (32, 3)] {
            cache.store(key, &kernel(1));
            File::open(cache.path(key)).unwrap().set_modified(SystemTime::now() - STALE * hours).unwrap();
        }
        assert!(cache.load(0).is_some());
        cache.store(48, &kernel(1));
        cache.store(64, &Kernel { binary: vec![0; 1000], ..kernel(1) });
        assert_eq!(
            [0, 16, 32, 48, 64].map(|key| cache.load(key).is_some()),
            [true, false, true, true, false]
        );
    }

    #[test]
    fn a_place_that_cannot_be_written_only_misses() {
        // Permissions would not stop root, so something else is put in the way.
        let (folder, cache) = cache();
        fs::write(folder.path().join("made"), "").unwrap();
        cache.store(0, &kernel(1));
        assert_eq!(cache.load(0), None);

        fs::remove_file(folder.path().join("made")).unwrap();
        fs::create_dir_all(cache.path(0)).unwrap();
        cache.store(0, &kernel(1));
        assert_eq!(cache.load(0), None);
        assert_eq!(fs::read_dir(cache.folder_of(0)).unwrap().count(), 1, "nothing is left behind");
    }

    #[test]
    fn readers_among_writers_see_a_whole_entry_or_none() {
        let (_folder, cache) = cache();
        let hits = |thread: u8| {
            let round = |round: u8| {
                let [stored, loaded] = [round % 5, (round + thread) % 5];
                cache.store(16 * u128::from(stored), &kernel(stored));
                cache.load(16 * u128::from(loaded)).inspect(|found| assert_eq!(*found, kernel(loaded)))
            };
            (0..200).filter_map(round).count()
        };
        let total: usize = std::thread::scope(|scope| {
            [0, 1, 2, 3]
                .map(|thread| scope.spawn(move || hits(thread)))
                .map(|each| each.join().unwrap())
                .iter()
                .sum()
        });
        assert!(total > 0);
    }
}
