//! The `cl_device_id` of a device that is labelled OpenCL. OpenCL refuses to do any work with it.
//!
//! oneMKL asks for this handle, and for its parent, while it holds a spin lock that an
//! exception never releases. Given both, it goes on to throw "unknown GPU architecture". Refused either,
//! it hangs in its next call.

use std::ffi::c_void;
use std::ptr;
use std::sync::LazyLock;

use crate::backend::NativeHandle;

const CL_SUCCESS: i32 = 0;
const CL_INVALID_VALUE: i32 = -30;
const CL_INVALID_OPERATION: i32 = -59;
const CL_DEVICE_PARENT_DEVICE: u32 = 0x1042;

/// Places in `cl_icd_dispatch`, the table that every OpenCL object points to.
const GET_DEVICE_INFO: usize = 3;
const CREATE_CONTEXT: usize = 4;
const RETAIN_DEVICE: usize = 94;
const RELEASE_DEVICE: usize = 95;
const SLOTS: usize = 149;

pub fn handle() -> NativeHandle {
    static DEVICE: LazyLock<Box<[usize; SLOTS]>> = LazyLock::new(|| {
        let mut table = Box::new([refuse as *const () as usize; SLOTS]);
        table[GET_DEVICE_INFO] = get_info as *const () as usize;
        table[CREATE_CONTEXT] = refuse_context as *const () as usize;
        table[RETAIN_DEVICE] = keep as *const () as usize;
        table[RELEASE_DEVICE] = keep as *const () as usize;
        table
    });
    ptr::from_ref::<Box<_>>(&DEVICE) as NativeHandle
}

extern "C" fn refuse() -> i32 {
    CL_INVALID_OPERATION
}

/// OpenCL counts no references to a root device.
extern "C" fn keep() -> i32 {
    CL_SUCCESS
}

/// The one call on a device that returns an object and not a code.
extern "C" fn refuse_context(
    _: usize,
    _: u32,
    _: usize,
    _: usize,
    _: usize,
    code: Option<&mut i32>,
) -> usize {
    code.into_iter().for_each(|code| *code = CL_INVALID_OPERATION);
    0
}

extern "C" fn get_info(
    _: usize,
    query: u32,
    room: usize,
    answer: *mut c_void,
    size: Option<&mut usize>,
) -> i32 {
    if query != CL_DEVICE_PARENT_DEVICE || !answer.is_null() && room < size_of::<usize>() {
        return CL_INVALID_VALUE;
    }
    size.into_iter().for_each(|size| *size = size_of::<usize>());
    if !answer.is_null() {
        // SAFETY: the caller gave this much room.
        unsafe { answer.cast::<usize>().write_unaligned(0) };
    }
    CL_SUCCESS
}
