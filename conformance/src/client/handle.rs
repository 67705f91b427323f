//! Counted handles and their info queries.

use std::mem::ManuallyDrop;
use std::{fmt, ptr};

use bytemuck::Pod;
use pi_abi::*;

use super::{Result, output};

/// A kind of object that the plugin hands out.
pub trait Object: Sized {
    fn retain(raw: *mut Self) -> Result;
    fn release(raw: *mut Self) -> Result;
    fn info(raw: *mut Self, name: u32, size: usize, value: *mut c_void, needed: *mut usize) -> Result;
}

macro_rules! objects {
    ($($object:ident: $info:ident $(, $retain:ident, $release:ident)?;)*) => {$(
        #[allow(clippy::not_unsafe_ptr_arg_deref)]
        impl Object for $object {
            fn retain(_raw: *mut Self) -> Result {
                Ok(()) $(.and(pi!($retain(_raw))))?
            }
            #[inline]
            fn release(_raw: *mut Self) -> Result {
                Ok(()) $(.and(pi!($release(_raw))))?
            }
            fn info(raw: *mut Self, name: u32, size: usize, out: *mut c_void, needed: *mut usize) -> Result {
                pi!($info(raw, name, size, out, needed))
            }
        }
    )*};
}

objects! {
    _pi_platform: piPlatformGetInfo;
    _pi_device: piDeviceGetInfo, piDeviceRetain, piDeviceRelease;
    _pi_context: piContextGetInfo, piContextRetain, piContextRelease;
    _pi_queue: piQueueGetInfo, piQueueRetain, piQueueRelease;
    _pi_mem: piMemGetInfo, piMemRetain, piMemRelease;
    _pi_sampler: piSamplerGetInfo, piSamplerRetain, piSamplerRelease;
    _pi_program: piProgramGetInfo, piProgramRetain, piProgramRelease;
    _pi_kernel: piKernelGetInfo, piKernelRetain, piKernelRelease;
    _pi_event: piEventGetInfo, piEventRetain, piEventRelease;
}

/// One reference to an object: a clone retains it and a drop releases it.
#[repr(transparent)]
pub struct Handle<T: Object>(pub(super) *mut T);

// SAFETY: a SYCL runtime uses every handle from any thread, so a plugin must allow it.
unsafe impl<T: Object> Send for Handle<T> {}
// SAFETY: as above.
unsafe impl<T: Object> Sync for Handle<T> {}

impl<T: Object> Handle<T> {
    #[inline]
    pub(super) fn create(call: impl FnOnce(&mut *mut T) -> Result) -> Result<Self> {
        let raw = output(call)?;
        assert!(!raw.is_null(), "the plugin reported success and gave no handle");
        Ok(Self(raw))
    }

    pub fn null() -> ManuallyDrop<Self> {
        ManuallyDrop::new(Self(ptr::null_mut()))
    }

    /// This object passed off as one of another kind.
    pub fn disguised<U: Object>(&self) -> ManuallyDrop<Handle<U>> {
        ManuallyDrop::new(Handle(self.0.cast()))
    }

    pub fn raw(&self) -> *mut T {
        self.0
    }

    /// The value by which info queries name this object.
    pub fn id(&self) -> usize {
        self.0.addr()
    }

    pub fn try_clone(&self) -> Result<Self> {
        T::retain(self.0).map(|()| Self(self.0))
    }

    pub fn info(&self, name: u32) -> Query<'_> {
        Query::new(move |size, value, needed| T::info(self.0, name, size, value, needed))
    }
}

impl<T: Object> Clone for Handle<T> {
    fn clone(&self) -> Self {
        self.try_clone().expect("retaining a live handle")
    }
}

impl<T: Object> Drop for Handle<T> {
    #[inline]
    fn drop(&mut self) {
        T::release(self.0).expect("releasing a live handle");
    }
}

impl<T: Object> PartialEq for Handle<T> {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl<T: Object> fmt::Debug for Handle<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

/// A question to the plugin, asked when the type of its answer is chosen.
pub struct Query<'a>(Box<dyn Fn(usize, *mut c_void, *mut usize) -> Result + 'a>);

impl<'a> Query<'a> {
    pub(super) fn new(call: impl Fn(usize, *mut c_void, *mut usize) -> Result + 'a) -> Self {
        Self(Box::new(call))
    }

    /// The answer's size in bytes.
    pub fn size(&self) -> Result<usize> {
        output(|needed| self.0(0, ptr::null_mut(), needed))
    }

    pub fn read_into(&self, room: &mut [u8]) -> Result {
        self.0(room.len(), room.as_mut_ptr().cast(), ptr::null_mut())
    }

    pub fn get<T: Pod>(&self) -> Result<T> {
        let mut value = T::zeroed();
        self.read_into(bytemuck::bytes_of_mut(&mut value)).map(|()| value)
    }

    pub fn u32(&self) -> Result<u32> {
        self.get()
    }

    pub fn u64(&self) -> Result<u64> {
        self.get()
    }

    pub fn usize(&self) -> Result<usize> {
        self.get()
    }

    pub fn flag(&self) -> Result<bool> {
        Ok(self.u32()? != PI_FALSE)
    }

    pub fn list<T: Pod>(&self) -> Result<Vec<T>> {
        let mut list = vec![T::zeroed(); self.size()? / size_of::<T>()];
        self.read_into(bytemuck::cast_slice_mut(&mut list)).map(|()| list)
    }

    pub fn text(&self) -> Result<String> {
        let bytes = self.list::<u8>()?;
        let end = bytes.iter().position(|&byte| byte == 0).expect("a string ends in NUL");
        Ok(String::from_utf8_lossy(&bytes[..end]).into())
    }
}

/// The raw handles of a list, as the length and pointer that the plugin takes. An empty list is null.
pub(super) fn raw_list<T: Object>(list: &[Handle<T>]) -> (u32, *const *mut T) {
    (list.len() as u32, if list.is_empty() { ptr::null() } else { list.as_ptr().cast() })
}
