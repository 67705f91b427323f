//! What the loader calls first: a function for each table, which fills it in that loader's layout.

use std::collections::BTreeSet;
use std::ffi::{CStr, OsStr};
use std::fs::File;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{LazyLock, OnceLock};

use object::read::elf::ElfFile64;
use object::{Endianness, Object, ObjectSection, ReadCache};
use parking_lot::Mutex;
use ur_abi::*;

use super::{EntryPoint, common, inert, unsupported};
use crate::handle::DISPATCH;
use crate::{process, settings};

struct Release {
    layout: Layout,
    own_entry_point: fn(&str) -> Option<EntryPoint>,
}

static RELEASES: [Release; 2] = [
    Release { layout: v2025_3::LAYOUT, own_entry_point: super::v2025_3::entry_point },
    Release { layout: v2026_2::LAYOUT, own_entry_point: super::v2026_2::entry_point },
];

/// The loader that called last, and its release if we know it.
struct Caller {
    library: PathBuf,
    layout: Option<&'static Layout>,
    /// See [`inert`].
    cannot_be_refused: bool,
    last_table: &'static str,
}

impl Caller {
    fn identify(library: &Path, first_table: &str) -> Self {
        // A handle points to one table, so a process with loaders of two releases is served in the first.
        static SERVED: OnceLock<&Release> = OnceLock::new();
        let release = Release::of(library)
            .filter(|&release| std::ptr::eq(release, *SERVED.get_or_init(|| release.install())));
        // DPC++ 2024.2 reaches its own early loader through a plugin, and gets our devices through PI.
        let is_bridge = |path: &PathBuf| path.ends_with("libpi_unified_runtime.so");
        if release.is_none() && !process::loaded_libraries().iter().any(is_bridge) {
            settings::complain(format_args!(
                "no devices for {}: the supported SYCL runtimes are {}, one to a process",
                library.display(),
                supported_releases()
            ));
        }
        Self {
            library: library.into(),
            layout: release.map(|release| &release.layout),
            cannot_be_refused: first_table == inert::FIRST_TABLE,
            last_table: "",
        }
    }

    /// What goes into a table, or `None` to be dropped.
    fn serve(&mut self, name: &str) -> Option<Vec<EntryPoint>> {
        let Some(layout) = self.layout else { return self.cannot_be_refused.then(|| inert::slots(name)) };
        let index = layout.tables.iter().position(|table| table.name == name)?;
        let table = &layout.tables[index];
        // The loader asks all its adapters for one table before the next. So the same request again means
        // that it has opened us under a second file name, where our devices would be listed twice.
        if std::mem::replace(&mut self.last_table, table.name) == table.name {
            return None;
        }
        let start = layout.tables[..index].iter().flat_map(Table::slots).count();
        Some(DISPATCH[start..][..table.slots().count()].iter().map(|slot| slot.load(Relaxed)).collect())
    }
}

/// The release whose loader is in this library, if we know it.
pub fn release_of(library: &Path) -> Option<&'static str> {
    Release::of(library).map(|release| release.layout.release)
}

pub fn supported_releases() -> String {
    format!("2024.2, {}", RELEASES.each_ref().map(|release| release.layout.release).join(", "))
}

impl Release {
    fn of(library: &Path) -> Option<&'static Self> {
        let names = entry_points_named_in(library)?;
        RELEASES.iter().find(|release| release.layout.slots().flatten().collect::<BTreeSet<_>>() == names)
    }

    fn install(&self) -> &Self {
        for (slot, name) in DISPATCH.iter().zip(self.layout.slots()) {
            slot.store(
                name.and_then(|name| self.entry_point(&name)).unwrap_or(unsupported::unnamed as _),
                Relaxed,
            );
        }
        self
    }

    fn entry_point(&self, name: &str) -> Option<EntryPoint> {
        [self.own_entry_point, common::entry_point, unsupported::entry_point]
            .iter()
            .find_map(|find| find(name))
    }
}

/// Releases with different layouts give the same version number, but no two have the same entry points. A
/// loader that is linked into its runtime exports none, so they are read from the names that it traces.
fn entry_points_named_in(library: &Path) -> Option<BTreeSet<String>> {
    let file = ReadCache::new(File::open(library).ok()?);
    let constants = ElfFile64::<Endianness, _>::parse(&file).ok()?.section_by_name(".rodata")?.data().ok()?;
    let is_entry_point = |text: &&[u8]| {
        matches!(text, [b'u', b'r', b'A'..=b'Z', ..])
            && text.iter().all(u8::is_ascii_alphanumeric)
            && !text.starts_with(b"urLoader")
            && !text.ends_with(b"ProcAddrTable")
    };
    Some(
        constants
            .split(|&byte| byte == 0)
            .filter(is_entry_point)
            .map(|name| String::from_utf8_lossy(name).into())
            .collect(),
    )
}

type FillTable = unsafe extern "C" fn(*const c_char, *const c_char, *mut EntryPoint) -> ur_result_t;

/// A loader of 2025.3 or later drops an adapter that fails here, and keeps its others.
///
/// # Safety
/// `library` and `name` are C strings, and `slots` has room for that table in that library's layout.
#[unsafe(export_name = "syclone_fill_ur_table")]
unsafe extern "C" fn fill_table(
    library: *const c_char,
    name: *const c_char,
    slots: *mut EntryPoint,
) -> ur_result_t {
    static CALLER: Mutex<Option<Caller>> = Mutex::new(None);
    // SAFETY: the caller's promise.
    let [library, name] =
        [library, name].map(|text| OsStr::from_bytes(unsafe { CStr::from_ptr(text) }.to_bytes()));
    let mut caller = CALLER.lock();
    caller.take_if(|caller| caller.library != library);
    let name = name.to_string_lossy();
    let caller = caller.get_or_insert_with(|| Caller::identify(library.as_ref(), &name));
    let Some(entry_points) = caller.serve(&name) else { return UR_RESULT_ERROR_UNSUPPORTED_VERSION };
    // SAFETY: the caller's promise.
    unsafe { slots.copy_from_nonoverlapping(entry_points.as_ptr(), entry_points.len()) };
    UR_RESULT_SUCCESS
}

/// # Safety
/// `name` is a C string, and `slots` is null or has room for that table in the calling loader's layout.
unsafe fn get_table(name: *const c_char, slots: *mut EntryPoint) -> ur_result_t {
    static FILL: LazyLock<FillTable> = LazyLock::new(|| {
        // SAFETY: the first copy is this library too, and is never unmapped.
        let first = process::first_copy()
            .and_then(|copy| Some(*unsafe { copy.get(b"syclone_fill_ur_table\0") }.ok()?));
        first.unwrap_or(fill_table)
    });
    if slots.is_null() {
        return UR_RESULT_ERROR_INVALID_NULL_POINTER;
    }
    // SAFETY: the caller's promise.
    unsafe { FILL(process::calling_library().as_ptr(), name, slots) }
}

macro_rules! tables {
    ($($name:ident)*) => {
        #[cfg(test)]
        const EXPORTED_TABLES: &[&str] = &[$(stringify!($name)),*];
        $(
            #[unsafe(export_name = concat!("urGet", stringify!($name), "ProcAddrTable"))]
            unsafe extern "C" fn $name(_: ur_api_version_t, slots: *mut EntryPoint) -> ur_result_t {
                // SAFETY: the loader gives room for the table.
                unsafe { get_table(concat!(stringify!($name), "\0").as_ptr().cast(), slots) }
            }
        )*
    };
}

tables! {
    Global Adapter Platform Device DeviceExp Context Event EventExp Program ProgramExp Kernel Queue QueueExp
    Sampler Mem PhysicalMem VirtualMem Enqueue EnqueueExp USM USMExp UsmP2PExp BindlessImagesExp
    CommandBufferExp GraphExp IPCExp MemoryExportExp
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_entry_point_is_served_or_has_a_reason() {
        for release in &RELEASES {
            let unknown: Vec<_> =
                release.layout.slots().flatten().filter(|name| release.entry_point(name).is_none()).collect();
            assert!(unknown.is_empty(), "{}: {unknown:?}", release.layout.release);
        }
    }

    #[test]
    fn every_layout_fits_and_has_its_tables_exported() {
        for Release { layout, .. } in &RELEASES {
            assert!(layout.slots().count() <= DISPATCH.len());
            assert!(layout.tables.iter().all(|table| EXPORTED_TABLES.contains(&table.name)));
        }
    }
}
