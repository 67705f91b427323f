//! Contexts.

use std::sync::Arc;

use ur_abi::*;

pub use crate::boundary::calls::{
    native_context as urContextGetNativeHandle, release as urContextRelease, retain as urContextRetain,
    set_context_deleter as urContextSetExtendedDeleter,
};
use crate::boundary::{Created, Ignored, Info, calls};
use crate::error::Result;
use crate::handle::{Ref, RefList};
use crate::runtime::{Context, Device};

/// No property has a meaning yet.
pub fn urContextCreate(devices: RefList<Device>, _properties: Ignored, context: Created<Context>) -> Result {
    context.give(Context::new(&devices.to_vec())?)
}

pub fn urContextCreateWithNativeHandle(
    native: usize,
    _adapter: Ignored,
    devices: RefList<Device>,
    owned: bool,
    context: Created<Context>,
) -> Result {
    calls::context_from_native(native, devices, owned, context)
}

pub fn urContextGetInfo(context: Ref<Context>, query: ur_context_info_t, info: Info) -> Result {
    match query {
        UR_CONTEXT_INFO_DEVICES => info.handles(context.devices().iter().map(Arc::as_ref)),
        UR_CONTEXT_INFO_NUM_DEVICES => info.value(context.devices().len() as u32),
        UR_CONTEXT_INFO_REFERENCE_COUNT => info.value(context.references()),
        UR_CONTEXT_INFO_USM_MEMCPY2D_SUPPORT => info.value(true),
        // DPC++ would pass a width and a pitch in elements, where UR has bytes. Its own kernel is right.
        UR_CONTEXT_INFO_USM_FILL2D_SUPPORT => info.value(false),
        _ => info.unknown(query),
    }
}
