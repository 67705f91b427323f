//! The adapter, which stands for the whole library, and its platforms.

use parking_lot::Mutex;
use ur_abi::*;

use crate::backend::BackendKind;
pub use crate::boundary::calls::backend_option as urPlatformGetBackendOption;
use crate::boundary::{self, Ignored, Info, Listing, Out, Pointer, Raw, capabilities};
use crate::error::{Result, ensure};
use crate::handle::{DISPATCH, Dispatch, Ref};
use crate::runtime::{Label, Platform, instance};

/// Its handle needs nothing but the way to our entry points.
static ADAPTER: &Dispatch = &DISPATCH;

fn adapter() -> ur_adapter_handle_t {
    (&raw const ADAPTER).cast_mut().cast()
}

pub fn urAdapterGet(room: u32, handle: Option<Out<ur_adapter_handle_t>>, count: Option<Out<u32>>) -> Result {
    if let Some(handle) = handle {
        ensure!(room > 0, InvalidSize, "there is room for 0 adapters");
        instance::attach();
        handle.set(adapter());
    }
    count.inspect(|count| count.set(1));
    Ok(())
}

pub fn urAdapterRetain(_: Ignored) -> Result {
    instance::attach();
    Ok(())
}

pub fn urAdapterRelease(_: Ignored) -> Result {
    instance::detach();
    Ok(())
}

pub fn urAdapterGetLastError(_: Ignored, message: Out<*const c_char>, code: Out<i32>) -> Result {
    let (kind, text) = boundary::last_error();
    message.set(text);
    code.set(kind.map_or(UR_RESULT_SUCCESS, super::error::code).cast_signed());
    Ok(())
}

pub fn urAdapterGetInfo(_: Ignored, query: ur_adapter_info_t, info: Info) -> Result {
    match query {
        // DPC++ gives a backend's native handles to the first adapter that claims it, so we never say OpenCL.
        UR_ADAPTER_INFO_BACKEND => match instance::platforms()?.first().map(|platform| platform.backend()) {
            Some(BackendKind::Hip) => info.value(UR_BACKEND_HIP),
            _ => info.value(UR_BACKEND_CUDA),
        },
        UR_ADAPTER_INFO_REFERENCE_COUNT => info.value(instance::users() as u32),
        UR_ADAPTER_INFO_VERSION => info.value(1_u32),
        _ => info.unknown(query),
    }
}

#[derive(Clone, Copy)]
struct Logger {
    callback: ur_logger_callback_t,
    data: usize,
    level: ur_logger_level_t,
}

static LOGGER: Mutex<Logger> = Mutex::new(Logger { callback: None, data: 0, level: UR_LOGGER_LEVEL_QUIET });

pub fn urAdapterSetLoggerCallback(
    _: Ignored,
    Raw(callback): Raw<ur_logger_callback_t>,
    Pointer(data): Pointer,
    level: ur_logger_level_t,
) -> Result {
    *LOGGER.lock() = Logger { callback, data, level };
    Ok(())
}

pub fn urAdapterSetLoggerCallbackLevel(_: Ignored, level: ur_logger_level_t) -> Result {
    LOGGER.lock().level = level;
    Ok(())
}

/// Tells the program's logger why a call failed.
pub(super) fn log_last_error() {
    // In a forked child the lock may be held for ever.
    let logger = (!crate::process::is_forked()).then(|| *LOGGER.lock());
    if let Some(Logger { callback: Some(callback), data, level: ..=UR_LOGGER_LEVEL_ERROR }) = logger {
        // SAFETY: the caller gave the function for this data, and the message is a C string.
        unsafe { callback(UR_LOGGER_LEVEL_ERROR, boundary::last_error().1, data as _) };
    }
}

pub fn urPlatformGet(_: Ignored, listing: Listing<Platform>) -> Result {
    listing.lend(&instance::platforms()?)
}

pub fn urPlatformGetInfo(platform: Ref<Platform>, query: ur_platform_info_t, info: Info) -> Result {
    match query {
        UR_PLATFORM_INFO_NAME => info.text(platform.name()),
        UR_PLATFORM_INFO_VENDOR_NAME => info.text(platform.vendor()),
        UR_PLATFORM_INFO_VERSION => info.text(&platform.version()),
        UR_PLATFORM_INFO_PROFILE => info.text(capabilities::PROFILE),
        UR_PLATFORM_INFO_EXTENSIONS => info.text(""),
        UR_PLATFORM_INFO_ADAPTER => info.value(adapter()),
        UR_PLATFORM_INFO_BACKEND => info.value(match platform.label() {
            Label::Cuda => UR_BACKEND_CUDA,
            Label::Hip => UR_BACKEND_HIP,
            Label::OpenCl => UR_BACKEND_OPENCL,
        }),
        _ => info.unknown(query),
    }
}

pub fn urPlatformGetApiVersion(_: Ref<Platform>, version: Out<ur_api_version_t>) -> Result {
    version.set(UR_API_VERSION_CURRENT);
    Ok(())
}
