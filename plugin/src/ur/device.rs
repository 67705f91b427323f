//! Devices.

use ur_abi::v2026_2::UR_DEVICE_TYPE_CUSTOM;
use ur_abi::*;

pub use crate::boundary::calls::{
    describe_peer as urUsmP2PPeerAccessGetInfoExp, disable_peer as urUsmP2PDisablePeerAccessExp,
    enable_peer as urUsmP2PEnablePeerAccessExp, keep_device as urDeviceRetain,
    keep_device as urDeviceRelease, native_device as urDeviceGetNativeHandle,
    read_clocks as urDeviceGetGlobalTimestamps,
};
use crate::boundary::{Created, Extract, Ignored, Listing, Out, Raw, calls, slice};
use crate::error::{Result, bail};
use crate::handle::Ref;
use crate::runtime::{Device, Platform};

pub fn urDeviceGet(platform: Ref<Platform>, kind: ur_device_type_t, listing: Listing<Device>) -> Result {
    let devices = platform.devices();
    listing.lend(match kind {
        UR_DEVICE_TYPE_DEFAULT => &devices[..1],
        _ if kind == UR_DEVICE_TYPE_ALL || kind == device_type(&devices[0]) => devices,
        UR_DEVICE_TYPE_GPU..=UR_DEVICE_TYPE_CUSTOM => &[],
        _ => bail!(InvalidDeviceType, "{kind:#x} is not a type of device"),
    })
}

pub(super) fn device_type(device: &Device) -> ur_device_type_t {
    if device.description().is_cpu() { UR_DEVICE_TYPE_CPU } else { UR_DEVICE_TYPE_GPU }
}

pub fn urDeviceCreateWithNativeHandle(
    native: usize,
    _adapter: Ignored,
    _owned: Ignored,
    device: Created<Device>,
) -> Result {
    calls::device_from_native(native, None, device)
}

pub fn urDeviceSelectBinary(
    device: Ref<Device>,
    Raw(images): Raw<*const ur_device_binary_t>,
    count: usize,
    index: Out<u32>,
) -> Result {
    // SAFETY: the caller gave this many images, each with a target. For AMD's, where a program has one for
    // each architecture, DPC++ points `pNext` at the address and the size of the code.
    let images = unsafe {
        let describe = |image: &ur_device_binary_t| {
            let target: &str = Extract::extract((image.pDeviceTargetSpec, ())).0?;
            let code = image.pNext.cast::<[usize; 2]>().as_ref().filter(|_| target == "amdgcn");
            Ok((target, code.map_or(Ok(&[][..]), |&[start, size]| slice(start as *const u8, size))?))
        };
        slice(images, count)?.iter().map(describe).collect::<Result<Vec<_>>>()?
    };
    device.select_binary(&images).map(|selected| index.set(selected as u32))
}
