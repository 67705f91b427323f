//! Parameters made from handles, and places for new ones.

use std::ffi::c_void;
use std::marker::PhantomData;
use std::sync::Arc;

use super::extract::{Input, extract, null_pointer};
use super::{Out, slice};
use crate::error::{ErrorKind, Result, ensure, error};
use crate::handle::{self, Object, Ref, RefList};
use crate::runtime::{CommandKind, Event, Submission};

/// The C type that an ABI's handles point to.
pub trait Opaque {
    type Object: Object;
}

/// A reference that the caller gives up.
pub struct Released<T>(pub Arc<T>);

/// Where the handle of a new object goes.
pub struct Created<T>(Out<*mut c_void>, PhantomData<T>);

impl<T: Object> Created<T> {
    /// Gives the caller one reference.
    pub fn give(self, object: Arc<T>) -> Result {
        self.0.set(handle::into_raw(object));
        Ok(())
    }

    /// For platforms and devices, which have no count of references.
    pub fn lend(self, object: &T) -> Result {
        self.0.set(handle::as_raw(object));
        Ok(())
    }
}

/// Room for handles and a place for their number, of which either may be missing.
pub struct Listing<'a, T> {
    room: &'a mut [*mut c_void],
    count: Option<Out<u32>>,
    objects: PhantomData<T>,
}

impl<T: Object> Listing<'_, T> {
    pub fn lend(self, objects: &[Arc<T>]) -> Result {
        self.room.iter_mut().zip(objects).for_each(|(slot, object)| *slot = handle::as_raw(&**object));
        self.count.inspect(|count| count.set(objects.len() as u32));
        Ok(())
    }
}

/// A command's wait list, and the place for its event if the caller wants one.
pub struct Enqueue<'a> {
    pub(super) after: RefList<'a, Event>,
    pub(super) event: Option<Created<Event>>,
}

impl<'a> Enqueue<'a> {
    pub fn without_waits(event: Option<Created<Event>>) -> Self {
        Self { after: RefList::EMPTY, event }
    }

    #[inline]
    pub fn submit(
        self,
        kind: CommandKind,
        blocking: bool,
        command: impl FnOnce(Submission<'a>) -> Result<Option<Arc<Event>>>,
    ) -> Result {
        let event = command(Submission {
            kind,
            after: self.after,
            blocking,
            wants_event: self.event.is_some(),
            may_defer: false,
            label: None,
        })?;
        self.event.zip(event).map_or(Ok(()), |(place, event)| place.give(event))
    }
}

extract! {
    impl[T: Object, H: Opaque<Object = T>] Ref<T>, |handle: *mut H| {
        // SAFETY: the contract of `extract`.
        unsafe { Ref::from_raw(handle.cast()) }
    }
    impl[T: Object, H: Opaque<Object = T>] Option<Ref<T>>, |handle: *mut H| {
        // SAFETY: the contract of `extract`.
        (!handle.is_null()).then(|| unsafe { Ref::from_raw(handle.cast()) }).transpose()
    }
    impl[T: Object, H: Opaque<Object = T>] Option<Ref<T>>, |place: *const *mut H| {
        // SAFETY: the contract of `extract`.
        unsafe { place.as_ref().map_or(Ok(None), |&handle| Self::extract((handle, ())).0) }
    }
    impl[T: Object, H: Opaque<Object = T>] Released<T>, |handle: *mut H| {
        // SAFETY: the contract of `extract`, by which a release gives up a reference.
        unsafe { Ok(Released(Ref::<T>::from_raw(handle.cast())?.into_owned())) }
    }
    impl[T: Object, H: Opaque<Object = T>] RefList<'_, T>, |count: u32, handles: *const *mut H| {
        // SAFETY: the contract of `extract`.
        unsafe { RefList::from_raw(slice(handles.input().cast(), count as usize)?) }
    }
    impl[T: Object, H: Opaque<Object = T>] RefList<'_, T>, |count: u32, handles: *mut *mut H| {
        // SAFETY: the contract of `extract`.
        unsafe { Self::extract((count, (handles.cast_const(), ()))) }.0
    }
    impl[T: Object, H: Opaque<Object = T>] Option<Created<T>>, |place: *mut *mut H| {
        // SAFETY: the contract of `extract`.
        let (place, ()) = unsafe { Option::extract((place.cast::<*mut c_void>(), ())) };
        place.map(|place: Option<Out<_>>| place.map(|place| Created(place, PhantomData)))
    }
    impl[T: Object, H: Opaque<Object = T>] Created<T>, |place: *mut *mut H| {
        // SAFETY: the contract of `extract`.
        unsafe { Option::extract((place, ())) }.0?.ok_or_else(null_pointer)
    }
    impl[T: Object, H: Opaque<Object = T>] Listing<'_, T>, |room: u32, handles: *mut *mut H, count: *mut u32| {
        ensure!(!handles.is_null() || !count.is_null(), NullPointer, "there is no place for handles or their number");
        ensure!(handles.is_null() || room > 0, InvalidSize, "there is room for 0 handles");
        // SAFETY: the contract of `extract`.
        unsafe {
            let room = if handles.is_null() { &mut [] } else { std::slice::from_raw_parts_mut(handles.cast(), room as usize) };
            Ok(Listing { room, count: Option::extract((count, ())).0?, objects: PhantomData })
        }
    }
    impl[H: Opaque<Object = Event>] Enqueue<'_>, |count: u32, events: *const *mut H, event: *mut *mut H| {
        // SAFETY: the contract of `extract`.
        let (after, event) = unsafe { (RefList::extract((count, (events, ()))).0, Option::extract((event, ())).0?) };
        let after = after.map_err(|cause| match cause.kind() {
            ErrorKind::Stale => cause,
            _ => error!(InvalidWaitList, "in the wait list, {cause}"),
        })?;
        Ok(Enqueue { after, event })
    }
}
