//! `printf`, by way of each target's own.
//!
//! The format is rewritten for it: vectors are spelt out, and lengths follow the arguments' real types.

use super::body::Body;
use super::cpp::{Lane, list, string_literal};
use super::library::Feature;
use crate::error::{Result, bail, invalid};
use crate::globals::Place;
use crate::spirv::{Id, Instruction, Scalar};

/// CUDA's `printf` takes no more in one call.
const MOST_ARGUMENTS: usize = 32;

/// One call to the target's `printf`.
#[derive(Default)]
struct Call {
    format: Vec<u8>,
    arguments: Vec<String>,
}

/// Takes from the front of `text` the bytes that are in `set`.
fn take<'t>(text: &mut &'t [u8], set: &[u8]) -> &'t [u8] {
    let (taken, rest) = text.split_at(text.iter().take_while(|byte| set.contains(byte)).count());
    *text = rest;
    taken
}

/// The length modifier and the argument that print `lane` under `conversion`.
fn argument(lane: &Lane, length: &[u8], conversion: u8) -> Result<(&'static str, String)> {
    let signed = matches!(conversion, b'd' | b'i');
    Ok(match conversion {
        b's' | b'p' if lane.scalar == Scalar::Pointer => ("", format!("(const char *){lane}")),
        b'p' if lane.scalar.is_int() => ("", format!("(const char *)u64({lane})")),
        b'c' if lane.scalar.is_int() => ("", format!("i32({lane})")),
        b'a' | b'A' | b'e' | b'E' | b'f' | b'F' | b'g' | b'G' if lane.scalar != Scalar::Pointer => {
            ("", format!("f64({})", lane.wide()))
        }
        b'd' | b'i' | b'o' | b'u' | b'x' | b'X' => {
            let sign = if signed { 'i' } else { 'u' };
            let bits = match length {
                b"hh" => 8,
                b"h" => 16,
                _ => 8 * lane.scalar.size(),
            };
            ("ll", format!("{sign}64({sign}{bits}(u64({})))", lane.wide()))
        }
        _ => bail!("the conversion {:?} is not supported for this argument", char::from(conversion)),
    })
}

impl Body<'_, '_> {
    pub fn printf(&mut self, instruction: &Instruction, operands: &[Id]) -> Result<()> {
        let (&format, arguments) = operands.split_first().ok_or_else(|| invalid!("the format is missing"))?;
        self.uses(Feature::Printf);
        match self.constant_string(format) {
            Some(format) => {
                for Call { format, arguments } in self.rewrite(&format, arguments)? {
                    self.statement(format_args!(
                        "printf({})",
                        list([string_literal(&format)].into_iter().chain(arguments))
                    ));
                }
            }
            None => {
                let mut texts = vec![format!("(const char *){}", self.pointer(format)?)];
                for &id in arguments {
                    texts.push(self.scalar(id, |_| true)?.wide());
                }
                self.statement(format_args!("printf({})", list(texts)));
            }
        }
        self.define_lanes(instruction, vec!["0".into()])
    }

    fn constant_string(&self, pointer: Id) -> Option<Vec<u8>> {
        let address = self.module.number(pointer).ok()?;
        let variable = self.unit.linked.resolve(self.symbol(address.variable?)).ok()?;
        let Place::Copied(data) = self.unit.globals.place(variable)? else { return None };
        Some(data.bytes.iter().skip(address.bits as usize).copied().take_while(|&byte| byte != 0).collect())
    }

    fn rewrite(&mut self, mut format: &[u8], arguments: &[Id]) -> Result<Vec<Call>> {
        let (mut calls, mut call, mut arguments) = (Vec::new(), Call::default(), arguments.iter());
        let mut next_argument =
            || arguments.next().copied().ok_or_else(|| invalid!("the format needs more arguments"));
        while let Some(byte) = format.split_off_first() {
            if *byte != b'%' {
                call.format.push(*byte);
                continue;
            }
            let layout = take(&mut format, b"-+ #0123456789.*");
            take(&mut format, b"v0123456789");
            let length = take(&mut format, b"hljzt");
            let &conversion =
                format.split_off_first().ok_or_else(|| invalid!("the format ends within a conversion"))?;
            if conversion == b'%' {
                call.format.extend(b"%%");
                continue;
            }
            let stars = layout
                .iter()
                .filter(|&&byte| byte == b'*')
                .map(|_| Ok(format!("i32({})", self.integer(next_argument()?)?)));
            let stars = stars.collect::<Result<Vec<_>>>()?;
            for (index, lane) in self.value(next_argument()?)?.lanes()?.iter().enumerate() {
                if call.arguments.len() + stars.len() >= MOST_ARGUMENTS {
                    calls.push(std::mem::take(&mut call));
                }
                let (length, argument) = argument(lane, length, conversion)?;
                let opening: &[u8] = if index == 0 { b"%" } else { b",%" };
                call.format.extend([opening, layout, length.as_bytes(), &[conversion]].concat());
                call.arguments.extend(stars.iter().cloned().chain([argument]));
            }
        }
        calls.push(call);
        Ok(calls)
    }
}
