//! An adapter with no platforms, for runtimes before 2025.3. Their loaders count an adapter that has
//! refused them, and then crash on its missing handle. They alone ask for a table named `Global`.

use ur_abi::*;

use super::EntryPoint;

pub const FIRST_TABLE: &str = "Global";

/// The leading slots of a table, which are the same in each of those releases.
pub fn slots(table: &str) -> Vec<EntryPoint> {
    match table {
        // Get, release, retain, last error and info.
        FIRST_TABLE => vec![get as _, succeed as _, succeed as _, succeed as _, get_info as _],
        // The loader's count of platforms starts at 0, and its place among the arguments differs by release.
        "Platform" => vec![succeed as _],
        _ => Vec::new(),
    }
}

extern "C" fn succeed() -> ur_result_t {
    UR_RESULT_SUCCESS
}

/// Those loaders wrap each handle, and never read it.
extern "C" fn get(_room: u32, handle: Option<&mut usize>, count: Option<&mut u32>) -> ur_result_t {
    handle.into_iter().for_each(|handle| *handle = 1);
    count.into_iter().for_each(|count| *count = 1);
    UR_RESULT_SUCCESS
}

extern "C" fn get_info(_: usize, query: ur_adapter_info_t, room: usize, answer: *mut c_void) -> ur_result_t {
    if query != UR_ADAPTER_INFO_BACKEND || room < size_of::<ur_backend_t>() || answer.is_null() {
        return UR_RESULT_ERROR_UNSUPPORTED_ENUMERATION;
    }
    // SAFETY: the caller gave this much room.
    unsafe { answer.cast::<ur_backend_t>().write_unaligned(UR_BACKEND_CUDA) };
    UR_RESULT_SUCCESS
}
