//! Contexts.

use std::sync::Arc;

use pi_abi::*;

use super::flag;
use crate::backend::Description;
pub use crate::boundary::calls::{
    context_from_native as piextContextCreateWithNativeHandle, native_context as piextContextGetNativeHandle,
    release as piContextRelease, retain as piContextRetain,
    set_context_deleter as piextContextSetExtendedDeleter,
};
use crate::boundary::{Created, Ignored, Info, capabilities};
use crate::error::Result;
use crate::handle::{Ref, RefList};
use crate::runtime::{Context, Device};

/// The one property asks for the primary context, which is always used. No error is reported late.
pub fn piContextCreate(
    _properties: Ignored,
    devices: RefList<Device>,
    _notify: Ignored,
    _data: Ignored,
    context: Created<Context>,
) -> Result {
    context.give(Context::new(&devices.to_vec())?)
}

pub fn piContextGetInfo(context: Ref<Context>, query: pi_context_info, info: Info) -> Result {
    let devices = context.devices();
    let common = |bits: fn(&Description) -> u32| {
        devices.iter().fold(u64::MAX, |all, device| all & u64::from(bits(device.description())))
    };
    match query {
        PI_CONTEXT_INFO_DEVICES => info.handles(devices.iter().map(Arc::as_ref)),
        PI_CONTEXT_INFO_NUM_DEVICES => info.value(devices.len() as u32),
        PI_CONTEXT_INFO_PLATFORM => info.handle(&*devices[0].platform()),
        PI_CONTEXT_INFO_PROPERTIES => info.list::<pi_context_properties>(&[]),
        PI_CONTEXT_INFO_REFERENCE_COUNT => info.value(context.references()),
        PI_EXT_CONTEXT_INFO_ATOMIC_MEMORY_ORDER_CAPABILITIES => {
            info.value(common(capabilities::atomic_orders))
        }
        PI_EXT_CONTEXT_INFO_ATOMIC_MEMORY_SCOPE_CAPABILITIES => {
            info.value(common(capabilities::atomic_scopes))
        }
        PI_EXT_CONTEXT_INFO_ATOMIC_FENCE_ORDER_CAPABILITIES => {
            info.value(u64::from(capabilities::ALL_ORDERS))
        }
        PI_EXT_CONTEXT_INFO_ATOMIC_FENCE_SCOPE_CAPABILITIES => {
            info.value(u64::from(capabilities::ALL_SCOPES))
        }
        PI_EXT_ONEAPI_CONTEXT_INFO_USM_MEMSET2D_SUPPORT | PI_EXT_ONEAPI_CONTEXT_INFO_USM_MEMCPY2D_SUPPORT => {
            flag(info, true)
        }
        // DPC++ would pass a width and a pitch in elements, where PI has bytes. Its own kernel is right.
        PI_EXT_ONEAPI_CONTEXT_INFO_USM_FILL2D_SUPPORT => flag(info, false),
        _ => info.unknown(query),
    }
}
