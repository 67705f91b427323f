//! The one writer of answers to info queries.

use std::ffi::c_void;
use std::fmt::LowerHex;

use super::Out;
use super::extract::extract;
use crate::error::{Result, bail, ensure};
use crate::handle::{self, Object};

/// Room for an answer and a place for its size, of which either may be missing.
pub struct Info {
    room: usize,
    answer: *mut c_void,
    size: Option<Out<usize>>,
}

/// For queries that trust the caller to have room.
pub struct Unsized(pub Info);

extract! {
    impl[] Unsized, |answer: *mut c_void, size: *mut usize| {
        // SAFETY: the contract of `extract`.
        unsafe { Info::extract((usize::MAX, (answer, (size, ())))) }.0.map(Unsized)
    }
    impl[] Info, |room: usize, answer: *mut c_void, size: *mut usize| {
        // SAFETY: the contract of `extract`.
        Ok(Info { room, answer, size: unsafe { Option::extract((size, ())) }.0? })
    }
}

/// An answer of any shape, for a table of many queries.
pub enum Answer {
    Flag(bool),
    Word(u32),
    Long(u64),
    Size(usize),
    Sizes(Vec<usize>),
    Bytes(Vec<u8>),
    Text(String),
}

impl Info {
    /// `flag` writes a truth value, whose size is the ABI's.
    pub fn answer(self, answer: Answer, flag: fn(Self, bool) -> Result) -> Result {
        match answer {
            Answer::Flag(value) => flag(self, value),
            Answer::Word(value) => self.value(value),
            Answer::Long(value) => self.value(value),
            Answer::Size(value) => self.value(value),
            Answer::Sizes(values) => self.list(&values),
            Answer::Bytes(values) => self.list(&values),
            Answer::Text(text) => self.text(&text),
        }
    }

    pub fn room(&self) -> usize {
        self.room
    }

    /// The caller names the type, which is the ABI's.
    pub fn value<T: Copy>(self, value: T) -> Result {
        self.list(&[value])
    }

    pub fn list<T: Copy>(self, values: &[T]) -> Result {
        let (size, room) = (size_of_val(values), self.room);
        if !self.answer.is_null() {
            ensure!(size <= room, InvalidSize, "the answer takes {size} bytes, and there is room for {room}");
            // SAFETY: the caller gave this much room.
            unsafe { self.answer.cast::<u8>().copy_from_nonoverlapping(values.as_ptr().cast(), size) };
        }
        self.size.inspect(|place| place.set(size));
        Ok(())
    }

    pub fn text(self, text: &str) -> Result {
        self.list(&[text.as_bytes(), &[0]].concat())
    }

    pub fn handle<T: Object>(self, object: &T) -> Result {
        self.handles([object])
    }

    /// Null for `None`.
    pub fn optional_handle<T: Object>(self, object: Option<&T>) -> Result {
        self.value(object.map_or(std::ptr::null_mut(), handle::as_raw))
    }

    pub fn handles<'a, T: Object>(self, objects: impl IntoIterator<Item = &'a T>) -> Result {
        self.list(&objects.into_iter().map(handle::as_raw).collect::<Vec<_>>())
    }

    /// For the query whose room holds the caller's own pointers, each null or with room for one item.
    pub fn scatter(self, items: &[impl AsRef<[u8]>]) -> Result {
        if self.answer.is_null() || self.room < items.len() * size_of::<usize>() {
            return self.list(&vec![0_usize; items.len()]);
        }
        for (index, item) in items.iter().map(AsRef::as_ref).enumerate() {
            // SAFETY: the room holds a pointer for each item, as was just checked.
            let answer = unsafe { self.answer.cast::<*mut c_void>().add(index).read_unaligned() };
            Self { room: item.len(), answer, size: None }.list(item)?;
        }
        Self { answer: std::ptr::null_mut(), ..self }.list(&vec![0_usize; items.len()])
    }

    /// For a query that the ABI defines, and that has no answer here.
    pub fn unanswered(self, query: impl LowerHex) -> Result {
        bail!(UnansweredQuery, "the query {query:#x} has no answer for this object")
    }

    pub fn unknown(self, query: impl LowerHex) -> Result {
        bail!(UnknownEnumeration, "{query:#x} is not a query of this call")
    }
}
