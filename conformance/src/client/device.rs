//! Platforms, devices and contexts.

use std::ffi::CStr;
use std::{mem, ptr};

use pi_abi::*;

use super::handle::raw_list;
use super::{Handle, Object, Plugin, Result, output};

pub type Platform = Handle<_pi_platform>;
pub type Device = Handle<_pi_device>;
pub type Context = Handle<_pi_context>;

/// Asks for a count and then for that many handles.
fn enumerate<T: Object>(call: impl Fn(u32, *mut *mut T, *mut u32) -> Result) -> Result<Vec<*mut T>> {
    let count = output(|count| call(0, ptr::null_mut(), count))?;
    let mut list = vec![ptr::null_mut(); count as usize];
    if count > 0 {
        call(count, list.as_mut_ptr(), ptr::null_mut())?;
    }
    Ok(list)
}

impl Plugin {
    pub fn platforms(&self) -> Result<Vec<Platform>> {
        let list = enumerate(|room, list, count| pi!(self => piPlatformsGet(room, list, count)))?;
        Ok(list.into_iter().map(Handle).collect())
    }

    /// The devices of every platform. Only the loaded plugin's can be used.
    pub fn devices(&self) -> Result<Vec<Device>> {
        let mut devices = Vec::new();
        for platform in self.platforms()? {
            devices.extend(platform.devices(PI_DEVICE_TYPE_ALL)?);
        }
        Ok(devices)
    }
}

impl Platform {
    pub fn devices(&self, kind: pi_device_type) -> Result<Vec<Device>> {
        let list = enumerate(|room, list, count| pi!(piDevicesGet(self.0, kind, room, list, count)))?;
        Ok(list.into_iter().map(Handle).collect())
    }

    pub fn device_from_native(&self, native: usize) -> Result<Device> {
        Device::create(|out| pi!(piextDeviceCreateWithNativeHandle(native, self.0, out)))
    }
}

impl Device {
    pub fn platform(&self) -> Result<Platform> {
        Ok(Handle(self.info(PI_DEVICE_INFO_PLATFORM).usize()? as pi_platform))
    }

    /// The index of the offload target that the device would like a binary for.
    pub fn select_binary(&self, targets: &[&CStr]) -> Result<usize> {
        // SAFETY: the struct holds only integers and raw pointers.
        let blank: pi_device_binary_struct = unsafe { mem::zeroed() };
        let describe =
            |target: &&CStr| pi_device_binary_struct { DeviceTargetSpec: target.as_ptr(), ..blank };
        let mut binaries: Vec<_> = targets.iter().map(describe).collect();
        let mut list: Vec<_> = binaries.iter_mut().map(ptr::from_mut).collect();
        let index =
            output(|out| pi!(piextDeviceSelectBinary(self.0, list.as_mut_ptr(), list.len() as u32, out)));
        Ok(index? as usize)
    }

    /// The device's clock and the host's, in nanoseconds.
    pub fn clocks(&self) -> Result<(u64, u64)> {
        output(|(device, host): &mut (u64, u64)| pi!(piGetDeviceAndHostTimer(self.0, device, host)))
    }

    pub fn native(&self) -> Result<usize> {
        output(|out| pi!(piextDeviceGetNativeHandle(self.0, out)))
    }
}

impl Context {
    pub fn new(devices: &[Device]) -> Result<Self> {
        let (count, devices) = raw_list(devices);
        Self::create(|out| pi!(piContextCreate(ptr::null(), count, devices, None, ptr::null_mut(), out)))
    }

    pub fn from_native(native: usize, devices: &[Device], owned: bool) -> Result<Self> {
        let (count, devices) = raw_list(devices);
        Self::create(|out| pi!(piextContextCreateWithNativeHandle(native, count, devices, owned, out)))
    }

    pub fn native(&self) -> Result<usize> {
        output(|out| pi!(piextContextGetNativeHandle(self.0, out)))
    }

    pub fn on_delete<F: FnOnce() + Send + 'static>(&self, action: F) -> Result {
        unsafe extern "C" fn run<F: FnOnce()>(action: *mut c_void) {
            // SAFETY: the box made below; a deleter runs once.
            unsafe { Box::from_raw(action.cast::<F>())() }
        }
        pi!(piextContextSetExtendedDeleter(self.0, Some(run::<F>), Box::into_raw(Box::new(action)).cast()))
    }
}
