//! A view of one instruction in a module's words.
//!
//! `rspirv` supplies the grammar. Its parser is not used: that refuses a whole module for one
//! decoration or opcode it does not know, and DPC++ emits several that were never registered.

use std::fmt;
use std::sync::LazyLock;

use rspirv::grammar::{INSTRUCTION_TABLE, OperandKind};
use rspirv::spirv::Op;

use super::Id;
use crate::error::{Result, ensure, invalid};

#[derive(Clone, Copy)]
struct Shape {
    op: Op,
    has_type: bool,
    has_result: bool,
}

/// Indexed by opcode.
static SHAPES: LazyLock<Vec<Option<Shape>>> = LazyLock::new(|| {
    let mut shapes =
        vec![None; INSTRUCTION_TABLE.iter().map(|entry| entry.opcode as usize + 1).max().unwrap_or(0)];
    for entry in INSTRUCTION_TABLE.iter() {
        let has = |kind| entry.operands.iter().any(|operand| operand.kind == kind);
        let (has_type, has_result) = (has(OperandKind::IdResultType), has(OperandKind::IdResult));
        shapes[entry.opcode as usize] = Some(Shape { op: entry.opcode, has_type, has_result });
    }
    shapes
});

#[derive(Clone, Copy)]
pub struct Instruction<'m> {
    /// `Nop` also stands for every opcode that the grammar lacks: see [`Self::is_known`].
    pub op: Op,
    opcode: u32,
    /// 0 where the instruction has none.
    pub result_type: Id,
    pub result: Id,
    pub operands: &'m [u32],
    /// The positions of its first word and of the next instruction's.
    pub start: usize,
    pub end: usize,
}

impl<'m> Instruction<'m> {
    pub fn decode(words: &'m [u32], start: usize) -> Result<Self> {
        let first = words.get(start).copied().unwrap_or(0);
        let (opcode, end) = (first & 0xffff, start + (first >> 16) as usize);
        let unknown = Shape { op: Op::Nop, has_type: false, has_result: false };
        let Shape { op, has_type, has_result } =
            SHAPES.get(opcode as usize).copied().flatten().unwrap_or(unknown);
        let first_operand = start + 1 + usize::from(has_type) + usize::from(has_result);
        let mut instruction = Self { op, opcode, result_type: 0, result: 0, operands: &[], start, end };
        instruction.operands =
            words.get(first_operand..end).ok_or_else(|| invalid!("{instruction} is cut short"))?;
        if has_type {
            instruction.result_type = words[start + 1];
        }
        if has_result {
            instruction.result = words[first_operand - 1];
            ensure!(instruction.result != 0, "{instruction} defines the id 0");
        }
        Ok(instruction)
    }

    pub fn is_known(&self) -> bool {
        self.op as u32 == self.opcode
    }

    pub fn operand(&self, index: usize) -> Result<u32> {
        self.operands.get(index).copied().ok_or_else(|| invalid!("operand {} is missing", index + 1))
    }

    /// The first `N` operands.
    pub fn leading<const N: usize>(&self) -> Result<[u32; N]> {
        self.operands.first_chunk().copied().ok_or_else(|| invalid!("it needs {N} operands"))
    }

    pub fn operands_from(&self, index: usize) -> &'m [u32] {
        self.operands.get(index..).unwrap_or_default()
    }

    /// The string that starts at operand `index`, and the operands after it.
    pub fn string(&self, index: usize) -> Result<(String, &'m [u32])> {
        let words = self.operands_from(index);
        let bytes: Vec<u8> =
            words.iter().flat_map(|word| word.to_le_bytes()).take_while(|&b| b != 0).collect();
        let rest = words.get(bytes.len() / 4 + 1..).ok_or_else(|| invalid!("a string has no end"))?;
        Ok((String::from_utf8_lossy_owned(bytes), rest))
    }
}

impl fmt::Display for Instruction<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if self.is_known() {
            write!(f, "Op{:?} at word {}", self.op, self.start)
        } else {
            write!(f, "opcode {} at word {}", self.opcode, self.start)
        }
    }
}
