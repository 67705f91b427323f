//! What the loader calls first: a function for each table, which fills it in that loader's layout.

use std::collections::BTreeSet;
use std::ffi::{CStr, OsStr};
use std::fs::File;
use std::os::unix::ffi::OsStrExt;
use std::sync::LazyLock;
use std::sync::atomic::Ordering::Relaxed;

use libloading::os::unix::{Library, RTLD_LAZY};
use object::read::elf::ElfFile64;
use object::{Endianness, Object, ObjectSymbol, ReadCache};
use parking_lot::Mutex;
use ur_abi::*;

use super::{EntryPoint, common, unsupported};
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

/// The layout of the loader in this process, once [`DISPATCH`] is filled for it.
static LAYOUT: LazyLock<Option<&Layout>> = LazyLock::new(|| {
    let exported = loader_exports().unwrap_or_default();
    let found =
        RELEASES.iter().find(|release| release.layout.functions().collect::<BTreeSet<_>>() == exported);
    let Some(Release { layout, own_entry_point }) = found else {
        let known: Vec<_> = RELEASES.iter().map(|release| release.layout.release).collect();
        settings::complain(format_args!(
            "no devices under this release of the SYCL runtime; the supported releases are 2024.2, {}",
            known.join(", ")
        ));
        return None;
    };
    for (index, name) in layout.functions().enumerate() {
        let entry_point = own_entry_point(&name).or_else(|| common::entry_point(&name));
        DISPATCH[index].store(entry_point.unwrap_or(unsupported as _), Relaxed);
    }
    Some(layout)
});

/// The entry points that the loader passes on to adapters. Releases with different layouts give the same
/// version number, but no two have the same entry points.
fn loader_exports() -> Option<BTreeSet<String>> {
    // SAFETY: `RTLD_NOLOAD` opens only what is loaded, and the name lasts as long as that library.
    let path = unsafe {
        let loader = Library::open(Some("libur_loader.so.0"), RTLD_LAZY | libc::RTLD_NOLOAD).ok()?;
        let mut place = std::mem::zeroed::<libc::Dl_info>();
        let is_found = libc::dladdr(*loader.get::<*const c_void>(b"urLoaderInit\0").ok()?, &mut place) != 0;
        is_found.then(|| OsStr::from_bytes(CStr::from_ptr(place.dli_fname).to_bytes()))?
    };
    let file = ReadCache::new(File::open(path).ok()?);
    let library = ElfFile64::<Endianness, _>::parse(&file).ok()?;
    let names =
        library.dynamic_symbols().filter(ObjectSymbol::is_definition).filter_map(|symbol| symbol.name().ok());
    let is_its_own = |name: &str| {
        ["urLoader", "urPrint", "urGet", "urDeviceGetSelected"].iter().any(|own| name.starts_with(own))
    };
    Some(names.filter(|name| name.starts_with("ur") && !is_its_own(name)).map(str::to_owned).collect())
}

type FillTable = unsafe extern "C" fn(*const c_char, *mut EntryPoint) -> ur_result_t;

/// A loader drops an adapter that fails here, and keeps its others.
///
/// # Safety
/// `name` is a C string, and `slots` has room for the table of that name in the loader's layout.
#[unsafe(export_name = "syclone_fill_ur_table")]
unsafe extern "C" fn fill_table(name: *const c_char, slots: *mut EntryPoint) -> ur_result_t {
    static LAST_FILLED: Mutex<&str> = Mutex::new("");
    let Some(layout) = *LAYOUT else { return UR_RESULT_ERROR_UNSUPPORTED_VERSION };
    // SAFETY: the caller's promise.
    let name = unsafe { CStr::from_ptr(name) }.to_bytes();
    let Some(index) = layout.tables.iter().position(|table| table.name.as_bytes() == name) else {
        return UR_RESULT_ERROR_UNSUPPORTED_VERSION;
    };
    // The loader asks all its adapters for one table before the next. So the same request again means that
    // it has opened us under a second file name, where our devices would be listed twice.
    let table = &layout.tables[index];
    if std::mem::replace(&mut *LAST_FILLED.lock(), table.name) == table.name {
        return UR_RESULT_ERROR_UNINITIALIZED;
    }
    let start = layout.tables[..index].iter().flat_map(Table::functions).count();
    for (offset, entry_point) in DISPATCH[start..][..table.functions().count()].iter().enumerate() {
        // SAFETY: the caller's promise.
        unsafe { slots.add(offset).write(entry_point.load(Relaxed)) };
    }
    UR_RESULT_SUCCESS
}

/// # Safety
/// As for [`fill_table`], except that `slots` may be null.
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
    unsafe { FILL(name, slots) }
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

// Early releases ask for `Global` first, and would call into an adapter that did not refuse it.
tables! {
    Global Adapter Platform Device DeviceExp Context Event EventExp Program ProgramExp Kernel Queue QueueExp
    Sampler Mem PhysicalMem VirtualMem Enqueue EnqueueExp USM USMExp UsmP2PExp BindlessImagesExp
    CommandBufferExp GraphExp IPCExp MemoryExportExp
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_layout_fits_and_has_its_tables_exported() {
        for Release { layout, .. } in &RELEASES {
            assert!(layout.functions().count() <= DISPATCH.len());
            assert!(layout.tables.iter().all(|table| EXPORTED_TABLES.contains(&table.name)));
        }
    }
}
