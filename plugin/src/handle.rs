//! Handles: `Arc` pointers to objects that start with a [`Header`].

use std::ffi::c_void;
use std::marker::PhantomData;
use std::mem::{ManuallyDrop, offset_of};
use std::ops::Deref;
use std::sync::Arc;
use std::sync::atomic::{AtomicPtr, AtomicU32, Ordering::Relaxed};

use smallvec::SmallVec;

use crate::error::{Error, ErrorKind, Result};
use crate::process;
use crate::runtime::*;

/// An object that C code holds by pointer.
///
/// # Safety
/// The type starts with a [`Header`] made for it, and no other type has its `KIND`.
pub unsafe trait Object: Send + Sync + 'static {
    const KIND: ObjectKind;

    fn header(&self) -> &Header;

    /// Runs when C code releases its last handle.
    fn abandon(&self) {}
}

macro_rules! objects {
    ($($object:ident $name:literal $($abandon:ident)?,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum ObjectKind { $($object,)* }

        impl ObjectKind {
            fn name(self) -> &'static str {
                match self { $(Self::$object => $name,)* }
            }
        }

        $(
            const _: () = assert!(offset_of!($object, header) == 0);
            // SAFETY: the assertion above places the header, and the kind is named after the type.
            unsafe impl Object for $object {
                const KIND: ObjectKind = ObjectKind::$object;

                fn header(&self) -> &Header {
                    &self.header
                }

                $(fn abandon(&self) {
                    $object::$abandon(self)
                })?
            }
        )*
    };
}

objects! {
    Platform "platform",
    Device "device",
    Context "context",
    Queue "queue",
    Event "event" abandon,
    Memory "memory object",
    Sampler "sampler",
    Program "program",
    Kernel "kernel",
    UsmPool "USM pool",
    PhysicalMemory "physical memory object",
    ExternalMemory "external memory object",
    Semaphore "semaphore",
    Graph "command buffer",
    GraphCommand "command of a command buffer",
}

impl ObjectKind {
    /// A number that other memory is unlikely to hold.
    fn tag(self) -> u32 {
        u32::from_be_bytes(*b"SyC\0") + self as u32
    }
}

/// Unified Runtime's loader calls through the table that a handle's first word points to. It has room for
/// the largest layout, and stays empty under PI.
pub type Dispatch = [AtomicPtr<c_void>; 256];

pub static DISPATCH: Dispatch = [const { AtomicPtr::new(std::ptr::null_mut()) }; 256];

#[repr(C)]
pub struct Header {
    /// A number, since any bits must make a header.
    dispatch: usize,
    tag: AtomicU32,
    generation: u32,
    /// The references that C code holds. Each is one of the `Arc`'s too.
    handles: AtomicU32,
}

impl Header {
    pub fn new<T: Object>() -> Self {
        Self {
            dispatch: DISPATCH.as_ptr().expose_provenance(),
            tag: AtomicU32::new(T::KIND.tag()),
            generation: process::generation(),
            handles: 0.into(),
        }
    }
}

impl Drop for Header {
    /// Makes most uses after the last release an error.
    fn drop(&mut self) {
        self.tag.store(0, Relaxed);
    }
}

/// Passes one reference to C.
pub fn into_raw<T: Object>(object: Arc<T>) -> *mut c_void {
    object.header().handles.fetch_add(1, Relaxed);
    Arc::into_raw(object).cast_mut().cast()
}

/// The handle of an object, with no reference of its own.
pub fn as_raw<T: Object>(object: &T) -> *mut c_void {
    std::ptr::from_ref(object).cast_mut().cast()
}

/// An object that the C caller keeps alive during a call. It costs no change of the count.
pub struct Ref<T>(ManuallyDrop<Arc<T>>);

impl<T: Object> Ref<T> {
    /// # Safety
    /// `raw` is null or points to memory as large as a header. If that is an object of ours, it
    /// outlives the result.
    #[inline]
    pub unsafe fn from_raw(raw: *const c_void) -> Result<Self> {
        let header = raw.cast::<Header>();
        // SAFETY: the caller promises readable memory, and any bits make a header.
        let header = if header.is_aligned() { unsafe { header.as_ref() } } else { None };
        match header {
            Some(header) if header.tag.load(Relaxed) == T::KIND.tag() => {
                if header.generation != process::generation() {
                    return Err(process::stale());
                }
                // SAFETY: the tag shows that this is a `T`, and every `T` lives in an `Arc`.
                Ok(Self(ManuallyDrop::new(unsafe { Arc::from_raw(raw.cast()) })))
            }
            _ => Err(Error::new(
                ErrorKind::InvalidObject(T::KIND),
                format_args!("the handle {raw:p} is not a live {} of this plugin", T::KIND.name()),
            )),
        }
    }

    /// Lends an object that the runtime holds itself.
    pub fn lend<R>(object: &Arc<T>, call: impl FnOnce(Self) -> R) -> R {
        // SAFETY: the copy is never dropped, and bodies keep no `Ref` beyond their call.
        call(Self(ManuallyDrop::new(unsafe { std::ptr::read(object) })))
    }

    pub fn references(&self) -> u32 {
        self.header().handles.load(Relaxed)
    }

    /// Gives the C caller one more reference.
    pub fn retain(&self) {
        into_raw(Arc::clone(self));
    }

    /// # Safety
    /// The C caller has given up the reference that kept the object alive.
    pub unsafe fn into_owned(self) -> Arc<T> {
        if self.header().handles.fetch_sub(1, Relaxed) == 1 {
            T::abandon(&self);
        }
        ManuallyDrop::into_inner(self.0)
    }
}

impl<T> Deref for Ref<T> {
    type Target = Arc<T>;

    fn deref(&self) -> &Arc<T> {
        &self.0
    }
}

/// An array of handles, each checked once and borrowed without allocation.
pub struct RefList<'a, T>(&'a [*mut c_void], PhantomData<T>);

impl<'a, T: Object> RefList<'a, T> {
    pub const EMPTY: Self = Self(&[], PhantomData);

    /// # Safety
    /// As for [`Ref::from_raw`], for each handle.
    #[inline]
    pub unsafe fn from_raw(handles: &'a [*mut c_void]) -> Result<Self> {
        // SAFETY: the caller's promise.
        handles.iter().try_for_each(|&handle| unsafe { Ref::<T>::from_raw(handle) }.map(drop))?;
        Ok(Self(handles, PhantomData))
    }

    /// Lends a list of objects that the runtime holds itself.
    pub fn lend<R>(objects: &[Arc<T>], call: impl FnOnce(RefList<T>) -> R) -> R {
        let handles: SmallVec<_, 8> =
            objects.iter().map(|object| Arc::as_ptr(object).cast_mut().cast()).collect();
        call(RefList(&handles, PhantomData))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn iter(&self) -> impl Iterator<Item = Ref<T>> {
        // SAFETY: each handle was checked when the list was made.
        self.0.iter().map(|&handle| Ref(ManuallyDrop::new(unsafe { Arc::from_raw(handle.cast()) })))
    }

    pub fn to_vec(&self) -> Vec<Arc<T>> {
        self.iter().map(|object| Arc::clone(&object)).collect()
    }
}
