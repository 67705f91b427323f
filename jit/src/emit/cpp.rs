//! How types and values are spelt in C++.
//!
//! Integers are unsigned, every pointer is a `ptr` to bytes, and an aggregate is an opaque `blob` whose
//! parts are reached by offset. So no C++ rule of layout, promotion or overflow has a say.

use std::fmt;

use crate::error::{Result, invalid};
use crate::spirv::{Data, Kind, Scalar, Type};

impl fmt::Display for Scalar {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Bool => write!(f, "bool"),
            Self::Int(_) => write!(f, "u{}", self.size() * 8),
            Self::Float(bits) => write!(f, "f{bits}"),
            Self::Pointer => write!(f, "ptr"),
        }
    }
}

impl Scalar {
    pub fn is_int(self) -> bool {
        matches!(self, Self::Int(_))
    }

    pub fn is_float(self) -> bool {
        matches!(self, Self::Float(_))
    }

    /// Whether it leaves bits of its C++ type unused. Those are kept zero.
    pub fn is_odd(self) -> bool {
        matches!(self, Self::Int(bits) if u64::from(bits) != self.size() * 8)
    }

    pub fn signed_name(self) -> String {
        format!("i{}", self.size() * 8)
    }

    /// Converts `expression` to this type, dropping the bits that do not fit.
    pub fn wrap(self, expression: impl fmt::Display) -> String {
        if self.is_odd() {
            format!("{self}(({expression}) & {:#x}ull)", self.mask())
        } else {
            format!("{self}({expression})")
        }
    }

    pub fn literal(self, bits: u64) -> String {
        let (single, double) = (f32::from_bits(bits as u32), f64::from_bits(bits));
        match self {
            Self::Bool => (bits != 0).to_string(),
            Self::Int(_) | Self::Pointer => format!("{self}({bits}ull)"),
            Self::Float(32) if single.is_normal() || bits == 0 => format!("f32({single:e}f)"),
            Self::Float(64) if double.is_normal() || bits == 0 => format!("f64({double:e})"),
            Self::Float(width) => format!("bit_cast<{self}>(u{width}({bits:#x}ull))"),
        }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match (self.scalar(), self.vector_length()) {
            (Some(scalar), Some(count)) => write!(f, "vec<{scalar}, {count}>"),
            (Some(scalar), None) => write!(f, "{scalar}"),
            _ if matches!(self.kind, Kind::Void) => write!(f, "void"),
            _ => write!(f, "{}", blob(self.size, self.alignment)),
        }
    }
}

/// The largest alignment, up to `alignment`, that a place `offset` bytes further on still has.
pub fn aligned_at(alignment: u64, offset: u64) -> u64 {
    1 << (alignment | offset).trailing_zeros()
}

/// A type of `size` bytes. C++ has none of size 0.
pub fn blob(size: u64, alignment: u64) -> String {
    format!("blob<{}, {}>", size.max(1), aligned_at(alignment, size.max(1)))
}

/// The initialiser of the [`blob`] that holds `data`.
pub fn blob_literal(data: &Data, size: u64, alignment: u64) -> String {
    let unit = aligned_at(alignment, size.max(1)).min(8);
    let units = (0..data.bytes.len() as u64).step_by(unit as usize);
    format!("{{{{{}}}}}", list(units.map(|offset| format!("{}u", data.read(offset, unit)))))
}

/// A string literal in which no byte of `text` can end the string or start an escape.
pub fn string_literal(text: &[u8]) -> String {
    let escape = |&byte: &u8| match byte {
        b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b' ' | b'%' | b'.' | b',' | b':' => {
            char::from(byte).to_string()
        }
        _ => format!("\\{byte:03o}"),
    };
    format!("\"{}\"", text.iter().map(escape).collect::<String>())
}

pub fn list(items: impl IntoIterator<Item = impl ToString>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}

/// An expression with no side effect, which binds as tightly as a name.
#[derive(Clone)]
pub struct Value<'p> {
    pub text: String,
    pub ty: &'p Type,
}

impl Value<'_> {
    /// One lane of a vector. A scalar is the same in every lane.
    pub fn lane(&self, index: u32) -> Result<Lane> {
        let scalar = self.ty.scalar().ok_or_else(|| invalid!("an operand is not a scalar or a vector"))?;
        match self.ty.vector_length() {
            None => Ok(Lane { text: self.text.clone(), scalar }),
            Some(count) if index < count => Ok(Lane { text: format!("{self}.e[{index}]"), scalar }),
            Some(count) => Err(invalid!("a vector of {count} has no lane {index}")),
        }
    }

    pub fn lanes(&self) -> Result<Vec<Lane>> {
        (0..self.ty.lanes()).map(|index| self.lane(index)).collect()
    }
}

impl fmt::Display for Value<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.text)
    }
}

#[derive(Clone)]
pub struct Lane {
    pub text: String,
    pub scalar: Scalar,
}

impl Lane {
    /// In a type that C++ computes in: at least 32 bits, and so never promoted to a signed `int`.
    pub fn wide(&self) -> String {
        match self.scalar {
            Scalar::Int(..=16) => format!("u32({self})"),
            Scalar::Float(16) => format!("f32({self})"),
            _ => self.text.clone(),
        }
    }

    pub fn signed(&self) -> String {
        match self.scalar {
            Scalar::Int(bits) if self.scalar.is_odd() => {
                format!("{}(sign_extend({self}, {bits}))", self.scalar.signed_name())
            }
            _ => format!("{}({self})", self.scalar.signed_name()),
        }
    }

    pub fn with_sign(&self, signed: bool) -> String {
        if signed { self.signed() } else { self.text.clone() }
    }
}

impl fmt::Display for Lane {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.text)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn strings_cannot_become_code() {
        assert_eq!(string_literal(b"a\"); \\\n??/\xff1"), r#""a\042\051\073 \134\012\077\077\057\3771""#);
    }

    #[test]
    fn special_floats_keep_their_bits() {
        assert_eq!(Scalar::Float(32).literal(0x8000_0000), "bit_cast<f32>(u32(0x80000000ull))");
        assert_eq!(Scalar::Float(32).literal(0.1f32.to_bits().into()), "f32(1e-1f)");
    }
}
