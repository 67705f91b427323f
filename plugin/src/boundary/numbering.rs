//! An ABI's numbers for one of our enums, in both directions.

use std::fmt::LowerHex;

use crate::error::{Error, ErrorKind, Result};

pub struct Numbering<N: 'static, T: 'static> {
    /// What the numbers stand for, as a message calls it.
    pub what: &'static str,
    /// The error for a number that is not listed.
    pub unknown: ErrorKind,
    pub pairs: &'static [(N, T)],
}

impl<N: Copy + PartialEq + LowerHex, T: Copy + PartialEq> Numbering<N, T> {
    pub fn decode(&self, number: N) -> Result<T> {
        let found = self.pairs.iter().find(|&&(known, _)| known == number).map(|&(_, value)| value);
        found.ok_or_else(|| Error::new(self.unknown, format_args!("{number:#x} is not {}", self.what)))
    }

    pub fn encode(&self, value: T) -> Result<N> {
        let found = self.pairs.iter().find(|&&(_, known)| known == value).map(|&(number, _)| number);
        let missing =
            || Error::new(ErrorKind::UnansweredQuery, format_args!("the ABI has no such {}", self.what));
        found.ok_or_else(missing)
    }
}
