//! Device memory that processes share.

use ur_abi::*;

use crate::boundary::{Extract, Out, Pointee, Pointer};
use crate::error::{Result, ensure};
use crate::handle::Ref;
use crate::runtime::{Context, Device, SharedMemory};

pub fn urIPCGetMemHandleExp(
    context: Ref<Context>,
    Pointer(address): Pointer,
    data: Option<Out<*mut c_void>>,
    size: Option<Out<usize>>,
) -> Result {
    let shared = context.export_memory(address)?;
    data.inspect(|data| data.set(Box::into_raw(Box::new(shared)).cast()));
    size.inspect(|size| size.set(size_of::<SharedMemory>()));
    Ok(())
}

pub fn urIPCPutMemHandleExp(_: Ref<Context>, Pointer(data): Pointer) -> Result {
    ensure!(data != 0, NullPointer, "the handle is null");
    // SAFETY: the caller gives back, once, what `urIPCGetMemHandleExp` gave.
    drop(unsafe { Box::from_raw(data as *mut SharedMemory) });
    Ok(())
}

pub fn urIPCOpenMemHandleExp(
    context: Ref<Context>,
    device: Ref<Device>,
    Pointer(data): Pointer,
    size: usize,
    address: Out<*mut c_void>,
) -> Result {
    ensure!(size == size_of::<SharedMemory>(), InvalidValue, "{size} bytes are not a handle of Syclone's");
    // SAFETY: the caller gave this many bytes, and any make a handle.
    let Pointee(shared) = unsafe { Pointee::extract((data as *const c_void, ())) }.0?;
    address.set_address(context.open_shared(&device, &shared))
}

pub fn urIPCCloseMemHandleExp(context: Ref<Context>, Pointer(address): Pointer) -> Result {
    context.close_shared(address)
}
