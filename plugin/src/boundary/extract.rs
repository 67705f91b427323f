//! Parameters made from numbers and pointers. They borrow the caller's memory for the call only, which a
//! body cannot outlive, since it is generic over the lifetime.

use std::ffi::{CStr, c_char, c_void};
use std::ptr::NonNull;

use crate::backend::Address;
use crate::error::{Error, Result, ensure, error};
use crate::runtime::{Pitches, Range};

/// A parameter that takes the first one or more of the nested pairs `Arguments`.
pub trait Extract<Arguments>: Sized {
    type Rest;

    /// # Safety
    /// Each pointer is null or is valid, during the call, for what the ABI says of it.
    unsafe fn extract(arguments: Arguments) -> (Result<Self>, Self::Rest);
}

/// Implements [`Extract`] from a list of C arguments and a block, which may rely on their contract.
macro_rules! extract {
    ($(impl[$($generics:tt)*] $type:ty, |$($name:ident: $argument:ty),+| $body:block)*) => {$(
        impl<Rest, $($generics)*> $crate::boundary::Extract<$crate::boundary::extract!(@nest Rest; $($argument),+)> for $type {
            type Rest = Rest;

            #[inline(always)]
            unsafe fn extract(arguments: $crate::boundary::extract!(@nest Rest; $($argument),+)) -> ($crate::error::Result<Self>, Rest) {
                $(let ($name, arguments) = arguments;)+
                let extract = || $body;
                (extract(), arguments)
            }
        }
    )*};
    (@nest $rest:ty;) => { $rest };
    (@nest $rest:ty; $first:ty $(, $more:ty)*) => { ($first, $crate::boundary::extract!(@nest $rest; $($more),*)) };
}

pub(crate) use extract;

/// Leaves a bad argument for the body to judge.
impl<Arguments, T: Extract<Arguments>> Extract<Arguments> for Result<T> {
    type Rest = T::Rest;

    #[inline(always)]
    unsafe fn extract(arguments: Arguments) -> (Result<Self>, T::Rest) {
        // SAFETY: the caller's promise.
        let (value, rest) = unsafe { T::extract(arguments) };
        (Ok(value), rest)
    }
}

/// An argument that changes nothing here.
pub struct Ignored;

/// An argument as it came.
pub struct Raw<T>(pub T);

/// An address that the runtime checks, or that the caller vouches for.
pub struct Pointer(pub Address);

/// The value behind a `void` pointer.
pub struct Pointee<T>(pub T);

/// Where a result goes.
pub struct Out<T>(NonNull<T>);

impl<T> Out<T> {
    pub fn set(&self, value: T) {
        // SAFETY: the ABI gives room for a `T`.
        unsafe { self.0.write_unaligned(value) }
    }
}

impl Out<*mut c_void> {
    /// Sets a new allocation, or null if that failed.
    pub fn set_address(self, address: Result<Address>) -> Result {
        self.set(*address.as_ref().unwrap_or(&0) as _);
        address.map(drop)
    }
}

/// A list of keys and values that ends with the key 0. Null is an empty list.
pub struct Properties<'a>(pub &'a [[u64; 2]]);

/// A C struct of three lengths, with x first.
pub trait Triple: Copy {
    fn lengths(self) -> [usize; 3];
}

/// `*const T` or `*mut T`, since the ABIs are not consistent about which they use for input.
pub trait Input {
    type Item;

    fn input(self) -> *const Self::Item;
}

impl<T> Input for *const T {
    type Item = T;

    fn input(self) -> *const T {
        self
    }
}

impl<T> Input for *mut T {
    type Item = T;

    fn input(self) -> *const T {
        self
    }
}

#[cold]
pub(super) fn null_pointer() -> Error {
    error!(NullPointer, "a pointer that the call needs is null")
}

/// # Safety
/// `first` is null or points to `count` items, which outlive `'a`.
pub unsafe fn slice<'a, T>(first: *const T, count: usize) -> Result<&'a [T]> {
    if count == 0 {
        return Ok(&[]);
    }
    let fits = count.checked_mul(size_of::<T>()).is_some_and(|size| isize::try_from(size).is_ok());
    ensure!(fits, InvalidValue, "{count} items overflow");
    if first.is_null() {
        return Err(null_pointer());
    }
    // SAFETY: the caller's promise.
    Ok(unsafe { std::slice::from_raw_parts(first, count) })
}

extract! {
    impl[] u32, |value: u32| { Ok(value) }
    impl[] i32, |value: i32| { Ok(value) }
    impl[] u64, |value: u64| { Ok(value) }
    impl[] u64, |value: u32| { Ok(value.into()) }
    impl[] usize, |value: usize| { Ok(value) }
    impl[] usize, |value: u32| { Ok(value as usize) }
    impl[] bool, |value: bool| { Ok(value) }
    impl[] bool, |value: u32| { Ok(value != 0) }
    impl[T] Ignored, |_value: T| { Ok(Ignored) }
    impl[T] Raw<T>, |value: T| { Ok(Raw(value)) }
    impl[] Pitches, |row: usize, slice: usize| { Ok(Pitches { row, slice }) }
    impl[P: Input<Item = c_void>] Pointer, |pointer: P| { Ok(Pointer(pointer.input() as Address)) }
    impl[T] Out<T>, |place: *mut T| { NonNull::new(place).map(Out).ok_or_else(null_pointer) }
    impl[T] Option<Out<T>>, |place: *mut T| { Ok(NonNull::new(place).map(Out)) }

    impl[T: Copy, P: Input<Item = c_void>] Pointee<T>, |pointer: P| {
        let pointer = NonNull::new(pointer.input().cast::<T>().cast_mut()).ok_or_else(null_pointer)?;
        // SAFETY: the contract of `extract`.
        Ok(Pointee(unsafe { pointer.read_unaligned() }))
    }
    impl[T, P: Input<Item = T>] Option<&T>, |pointer: P| {
        // SAFETY: the contract of `extract`.
        Ok(unsafe { pointer.input().as_ref() })
    }
    impl[T, P: Input<Item = T>] &T, |pointer: P| {
        // SAFETY: the contract of `extract`.
        unsafe { pointer.input().as_ref() }.ok_or_else(null_pointer)
    }
    impl[T: Triple] [usize; 3], |pointer: *mut T| {
        // SAFETY: the contract of `extract`.
        unsafe { pointer.as_ref() }.map(|triple| triple.lengths()).ok_or_else(null_pointer)
    }
    impl[T: Triple] [usize; 3], |triple: T| { Ok(triple.lengths()) }
    impl[] &[u8], |size: usize, first: *const c_void| {
        // SAFETY: the contract of `extract`.
        unsafe { slice(first.cast(), size) }
    }
    impl[] &[u8], |first: *const c_void, size: usize| {
        // SAFETY: the contract of `extract`.
        unsafe { slice(first.cast(), size) }
    }
    impl[] Option<&str>, |text: *const c_char| {
        // SAFETY: the contract of `extract`.
        let text = (!text.is_null()).then(|| unsafe { CStr::from_ptr(text) });
        text.map(|text| text.to_str().map_err(|_| error!(InvalidValue, "{text:?} is not UTF-8"))).transpose()
    }
    impl[] &str, |text: *const c_char| {
        // SAFETY: the contract of `extract`.
        unsafe { Option::extract((text, ())) }.0?.ok_or_else(null_pointer)
    }
    impl[P: Input<Item = u64>] Properties<'_>, |first: P| {
        let first = first.input();
        // SAFETY: the contract of `extract`, by which each key but the last has a value after it.
        unsafe {
            let count = (0..).take_while(|pair| !first.is_null() && *first.add(2 * pair) != 0).count();
            slice(first.cast(), count).map(Properties)
        }
    }
    impl[] Range, |dimensions: u32, offset: *const usize, size: *const usize, group_size: *const usize| {
        ensure!((1..=3).contains(&dimensions), InvalidDimensions, "a range has 1 to 3 dimensions, not {dimensions}");
        let read = |lengths: *const usize, unused: usize| {
            // SAFETY: the contract of `extract`, by which each list has a length for each dimension.
            let length = |axis: usize| if axis < dimensions as usize { unsafe { *lengths.add(axis) } } else { unused };
            (!lengths.is_null()).then(|| std::array::from_fn(length))
        };
        let size = read(size, 1).ok_or_else(|| error!(MissingRange, "the launch has no global size"))?;
        let (offset, group_size) = (read(offset, 0).unwrap_or([0; 3]), read(group_size, 1));
        Ok(Range { dimensions: dimensions as usize, offset, size, group_size, options: Default::default() })
    }
}
