//! The values of constants.

use rspirv::spirv::Op;

use super::{Id, Instruction, Scalar, Specialized, Type};
use crate::error::{Result, bail, ensure, invalid};
use crate::limits;

/// A scalar constant: `bits`, added to the address of `variable` if there is one.
#[derive(Clone, Copy, Default)]
pub struct Number {
    pub variable: Option<Id>,
    pub bits: u64,
}

/// A constant as it lies in memory.
#[derive(Default)]
pub struct Data {
    /// Whatever follows these is zero.
    pub bytes: Vec<u8>,
    /// The offsets of 64-bit values to which a variable's address is yet to be added.
    pub addresses: Vec<(u64, Id)>,
}

impl Data {
    /// The `size`-byte integer at `offset`.
    pub fn read(&self, offset: u64, size: u64) -> u64 {
        let byte = |index: u64| u64::from(self.bytes.get(index as usize).copied().unwrap_or(0));
        (0..size).fold(0, |bits, index| bits | byte(offset + index) << (8 * index))
    }
}

impl Specialized {
    /// The bits of a constant that is spelt out, with its specialization applied.
    fn literal(&self, instruction: &Instruction) -> Option<u64> {
        let spelt = match (instruction.op, instruction.operands) {
            (Op::ConstantNull | Op::Undef | Op::ConstantFalse | Op::SpecConstantFalse, _) => 0,
            (Op::ConstantTrue | Op::SpecConstantTrue, _) => 1,
            (Op::Constant | Op::SpecConstant, &[low]) => low.into(),
            (Op::Constant | Op::SpecConstant, &[low, high]) => u64::from(high) << 32 | u64::from(low),
            _ => return None,
        };
        let specialized = match instruction.op {
            Op::SpecConstant | Op::SpecConstantTrue | Op::SpecConstantFalse => {
                self.specialization(instruction.result)
            }
            _ => None,
        };
        Some(specialized.unwrap_or(spelt) & self.ty(instruction.result_type).ok()?.scalar()?.mask())
    }

    pub fn signed_literal(&self, id: Id) -> Option<i64> {
        let instruction = self.definition(id).ok()?;
        let bits = self.literal(&instruction)?;
        let ty = self.ty(instruction.result_type).ok()?;
        ty.scalar().filter(|scalar| matches!(scalar, Scalar::Int(_))).map(|scalar| scalar.sign_extend(bits))
    }

    pub fn integer(&self, id: Id) -> Result<u64> {
        match self.number(id)? {
            Number { variable: None, bits } => Ok(bits),
            _ => Err(invalid!("%{id} is an address, not an integer")),
        }
    }

    /// Evaluates a scalar constant. Casts and fixed offsets count, even as instructions of a function.
    pub fn number(&self, id: Id) -> Result<Number> {
        self.evaluate(id, 0)
    }

    /// Only the first operand of an expression may be another, which keeps the work linear.
    fn evaluate(&self, id: Id, depth: u32) -> Result<Number> {
        ensure!(depth <= limits::NESTING, "constants nest more than {} deep", limits::NESTING);
        let instruction = self.definition(id)?;
        if let Some(bits) = self.literal(&instruction) {
            return Ok(Number { variable: None, bits });
        }
        let not_constant = || invalid!("{instruction} is not a constant that can be evaluated");
        let (op, operands) = match instruction.op {
            Op::Variable if self.is_at_module_scope(&instruction) => {
                return Ok(Number { variable: Some(id), bits: 0 });
            }
            Op::SpecConstantOp => (
                Op::from_u32(instruction.operand(0)?).ok_or_else(not_constant)?,
                instruction.operands_from(1),
            ),
            op => (op, instruction.operands),
        };
        let (&first, rest) = operands.split_first().ok_or_else(not_constant)?;
        let second = || rest.first().and_then(|&id| self.signed_literal(id)).ok_or_else(not_constant);
        let added = match op {
            Op::Bitcast
            | Op::PtrCastToGeneric
            | Op::GenericCastToPtr
            | Op::ConvertPtrToU
            | Op::ConvertUToPtr
            | Op::UConvert => 0,
            Op::IAdd => second()? as u64,
            Op::ISub => second()?.wrapping_neg() as u64,
            Op::AccessChain | Op::InBoundsAccessChain | Op::PtrAccessChain | Op::InBoundsPtrAccessChain
                if rest.iter().all(|&index| self.signed_literal(index).is_some()) =>
            {
                self.chain(op, self.type_of(first)?.pointer()?.1, rest)?.offset
            }
            _ => return Err(not_constant()),
        };
        let (base, ty) = (self.evaluate(first, depth + 1)?, self.ty(instruction.result_type)?);
        let mask = ty.scalar().filter(|_| ty.lanes() == 1).ok_or_else(not_constant)?.mask();
        ensure!(
            self.type_of(first)?.lanes() == 1 && (base.variable.is_none() || mask == u64::MAX),
            "{}",
            not_constant()
        );
        Ok(Number { bits: base.bits.wrapping_add(added) & mask, ..base })
    }

    /// Lays out the constant `id` as a `ty`, counting the work in `parts`.
    pub fn data(&self, id: Id, ty: &Type, parts: &mut u64) -> Result<Data> {
        let mut data = Data::default();
        self.write(id, ty, 0, &mut data, parts)?;
        Ok(data)
    }

    fn write(&self, id: Id, ty: &Type, offset: u64, data: &mut Data, parts: &mut u64) -> Result<()> {
        *parts += 1;
        ensure!(*parts <= limits::CONSTANT_PARTS, "constants have over {} parts", limits::CONSTANT_PARTS);
        let instruction = self.definition(id)?;
        ensure!(self.ty(instruction.result_type)?.size == ty.size, "{instruction} is of the wrong type");
        match instruction.op {
            Op::ConstantNull | Op::Undef => {}
            Op::ConstantComposite | Op::SpecConstantComposite => {
                for (index, member) in self.members(&instruction).enumerate() {
                    let (part, within) = self.part(ty, index as u64)?;
                    self.write(member, part, offset + within, data, parts)?;
                }
            }
            _ if ty.scalar().is_none() || ty.lanes() > 1 => {
                bail!("{instruction} is not supported as a constant")
            }
            _ => {
                let (number, end) = (self.number(id)?, offset + ty.size);
                ensure!(
                    end <= limits::INITIALISED_BYTES,
                    "a constant is over {} bytes",
                    limits::INITIALISED_BYTES
                );
                data.bytes.resize(offset as usize, 0);
                data.bytes.extend(&number.bits.to_le_bytes()[..ty.size as usize]);
                data.addresses.extend(number.variable.map(|variable| (offset, variable)));
            }
        }
        Ok(())
    }
}
