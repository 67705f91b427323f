//! Platforms and devices.

use pi_abi::*;

pub use crate::boundary::calls::{
    backend_option as piPluginGetBackendOption, describe_peer as piextPeerAccessGetInfo,
    device_from_native as piextDeviceCreateWithNativeHandle, disable_peer as piextDisablePeerAccess,
    enable_peer as piextEnablePeerAccess, keep_device as piDeviceRetain, keep_device as piDeviceRelease,
    native_device as piextDeviceGetNativeHandle, read_clocks as piGetDeviceAndHostTimer,
};
use crate::boundary::{self, Extract, Info, Listing, Out, Raw, capabilities};
use crate::error::{Result, ensure};
use crate::handle::Ref;
use crate::runtime::{Device, Label, Platform, instance};

pub fn piPlatformsGet(listing: Listing<Platform>) -> Result {
    listing.lend(&instance::platforms()?)
}

pub fn piPlatformGetInfo(platform: Ref<Platform>, query: pi_platform_info, info: Info) -> Result {
    match query {
        PI_PLATFORM_INFO_NAME => info.text(platform.name()),
        PI_PLATFORM_INFO_VENDOR => info.text(platform.vendor()),
        PI_PLATFORM_INFO_VERSION => info.text(&platform.version()),
        PI_PLATFORM_INFO_PROFILE => info.text(capabilities::PROFILE),
        PI_PLATFORM_INFO_EXTENSIONS => info.text(""),
        PI_EXT_PLATFORM_INFO_BACKEND => info.value(match platform.label() {
            Label::Cuda => PI_EXT_PLATFORM_BACKEND_CUDA,
            Label::Hip => PI_EXT_PLATFORM_BACKEND_HIP,
            Label::OpenCl => PI_EXT_PLATFORM_BACKEND_OPENCL,
        }),
        _ => info.unknown(query),
    }
}

pub fn piDevicesGet(platform: Ref<Platform>, types: pi_device_type, listing: Listing<Device>) -> Result {
    let is_known = types == PI_DEVICE_TYPE_ALL || (1..2 * PI_DEVICE_TYPE_CUSTOM).contains(&types);
    ensure!(is_known, InvalidDeviceType, "{types:#x} is not a set of device types");
    let mut devices = platform.devices().to_vec();
    if types & device_type(&devices[0]) == 0 {
        devices.truncate(usize::from(types & PI_DEVICE_TYPE_DEFAULT != 0));
    }
    listing.lend(&devices)
}

pub(super) fn device_type(device: &Device) -> pi_device_type {
    if device.description().is_cpu() { PI_DEVICE_TYPE_CPU } else { PI_DEVICE_TYPE_GPU }
}

pub fn piextDeviceSelectBinary(
    device: Ref<Device>,
    Raw(images): Raw<*mut pi_device_binary>,
    count: usize,
    index: Out<u32>,
) -> Result {
    // SAFETY: the caller gave this many images, each with a target and a range of bytes.
    let images = unsafe {
        let describe = |&image: &pi_device_binary| {
            let image: &pi_device_binary_struct = Extract::extract((image, ())).0?;
            let size = image.BinaryEnd.addr().saturating_sub(image.BinaryStart.addr());
            Ok((Extract::extract((image.DeviceTargetSpec, ())).0?, boundary::slice(image.BinaryStart, size)?))
        };
        boundary::slice(images, count)?.iter().map(describe).collect::<Result<Vec<_>>>()?
    };
    device.select_binary(&images).map(|selected| index.set(selected as u32))
}
