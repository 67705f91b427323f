//! Conversions between numbers, and casts of bits and pointers.

use rspirv::spirv::{FPRoundingMode, Op, StorageClass};

use super::body::Body;
use super::library::Feature;
use crate::error::{Result, bail, ensure};
use crate::spirv::{Instruction, Scalar};

/// A rounding mode's name in `device/convert.hpp`.
pub fn rounding(mode: u32) -> Result<&'static str> {
    Ok(match FPRoundingMode::from_u32(mode) {
        Some(FPRoundingMode::RTE) => "Round::nearest",
        Some(FPRoundingMode::RTZ) => "Round::zero",
        Some(FPRoundingMode::RTP) => "Round::up",
        Some(FPRoundingMode::RTN) => "Round::down",
        None => bail!("{mode} is not a rounding mode"),
    })
}

#[derive(Clone, Copy, PartialEq)]
enum Class {
    Unsigned,
    Signed,
    Float,
}

impl Class {
    fn holds(self, scalar: Scalar) -> bool {
        if self == Self::Float { scalar.is_float() } else { scalar.is_int() }
    }
}

impl Body<'_, '_> {
    pub fn convert(&mut self, instruction: &Instruction) -> Option<Result<()>> {
        use Class::{Float, Signed, Unsigned};
        let operands = instruction.operands;
        let pointer = |scalar| scalar == Scalar::Pointer;
        Some(match instruction.op {
            Op::UConvert => self.convert_number(instruction, Unsigned, Unsigned),
            Op::SConvert => self.convert_number(instruction, Signed, Signed),
            Op::SatConvertSToU => self.convert_number(instruction, Signed, Unsigned),
            Op::SatConvertUToS => self.convert_number(instruction, Unsigned, Signed),
            Op::ConvertFToU => self.convert_number(instruction, Float, Unsigned),
            Op::ConvertFToS => self.convert_number(instruction, Float, Signed),
            Op::ConvertUToF => self.convert_number(instruction, Unsigned, Float),
            Op::ConvertSToF => self.convert_number(instruction, Signed, Float),
            Op::FConvert => self.convert_number(instruction, Float, Float),
            Op::ConvertFToBF16INTEL => {
                self.uses(Feature::Convert);
                self.formula(instruction, operands, "to_bfloat16(@0)", |scalar| scalar == Scalar::Float(32))
            }
            Op::ConvertBF16ToFINTEL => {
                self.formula(instruction, operands, "bit_cast<f32>($0 << 16)", |scalar| {
                    scalar == Scalar::Int(16)
                })
            }
            Op::ConvertPtrToU => self.formula(instruction, operands, "u64(@0)", pointer),
            Op::ConvertUToPtr => self.formula(instruction, operands, "u64(@0)", Scalar::is_int),
            // Every pointer is generic already. The compilers work out the address space.
            Op::PtrCastToGeneric | Op::GenericCastToPtr => self.formula(instruction, operands, "@0", pointer),
            Op::GenericCastToPtrExplicit => self.checked_cast(instruction),
            Op::PtrEqual => self.formula(instruction, operands, "@0 == @1", pointer),
            Op::PtrNotEqual => self.formula(instruction, operands, "@0 != @1", pointer),
            Op::PtrDiff => self.pointer_difference(instruction),
            Op::Bitcast => self.bit_cast(instruction),
            _ => return None,
        })
    }

    fn convert_number(&mut self, instruction: &Instruction, from: Class, to: Class) -> Result<()> {
        let (decorations, result) =
            (self.module.decorations(instruction.result), self.result_scalar(instruction)?);
        let saturated =
            decorations.saturated || matches!(instruction.op, Op::SatConvertSToU | Op::SatConvertUToS);
        let mode = decorations.rounding.map(rounding).transpose()?;
        ensure!(to.holds(result) && !(saturated && result.is_odd()), "the result is of the wrong type");
        if saturated || mode.is_some() {
            self.uses(Feature::Convert);
        }

        let target = if to == Class::Signed { result.signed_name() } else { result.to_string() };
        let mut formula = match from {
            Class::Signed => "#0".to_owned(),
            _ => "$0".to_owned(),
        };
        match (from, to, mode) {
            (_, Class::Float, Some(mode)) => formula = format!("round_to<{target}>({formula}, {mode})"),
            (Class::Float, _, Some(mode)) => formula = format!("round_to_whole({formula}, {mode})"),
            _ => {}
        }
        let cast = if saturated && to != Class::Float { format!("saturate<{target}>") } else { target };
        self.formula(instruction, &instruction.leading::<1>()?, &format!("{cast}({formula})"), |scalar| {
            from.holds(scalar)
        })
    }

    fn checked_cast(&mut self, instruction: &Instruction) -> Result<()> {
        let [pointer, class] = instruction.leading()?;
        let formula = match StorageClass::from_u32(class) {
            Some(StorageClass::Workgroup) => "is_local(item, @0) ? @0 : nullptr",
            Some(StorageClass::Function) => "is_private(item, @0) ? @0 : nullptr",
            Some(StorageClass::CrossWorkgroup) => "is_local(item, @0) || is_private(item, @0) ? nullptr : @0",
            _ => bail!("storage class {class} is not supported"),
        };
        self.formula(instruction, &[pointer], formula, |scalar| scalar == Scalar::Pointer)
    }

    fn pointer_difference(&mut self, instruction: &Instruction) -> Result<()> {
        let formula = format!("(@0 - @1) / {}", self.module.pointee_of(instruction.operand(0)?)?.size.max(1));
        self.formula(instruction, instruction.operands, &formula, |scalar| scalar == Scalar::Pointer)
    }

    fn bit_cast(&mut self, instruction: &Instruction) -> Result<()> {
        let (value, ty) = (self.value(instruction.operand(0)?)?, self.result_type(instruction)?);
        let (from, to) = (value.lane(0)?.scalar, self.result_scalar(instruction)?);
        let bits = |scalar: Scalar, lanes| scalar.mask().count_ones() * lanes;
        ensure!(bits(from, value.ty.lanes()) == bits(to, ty.lanes()), "the two types differ in size");
        if value.ty.lanes() == ty.lanes() {
            let formula = if from == to { "@0".to_owned() } else { format!("bit_cast<{to}>(@0)") };
            return self.formula(instruction, &instruction.leading::<1>()?, &formula, |_| true);
        }
        if from == Scalar::Bool && ty.lanes() == 1 {
            let bits: Vec<_> = value
                .lanes()?
                .iter()
                .enumerate()
                .map(|(index, lane)| format!("u64({lane}) << {index}"))
                .collect();
            return self.define_lanes(instruction, vec![bits.join(" | ")]);
        }
        let packs_bytes = |scalar: Scalar, lanes| scalar != Scalar::Bool && (lanes == 1 || !scalar.is_odd());
        ensure!(
            packs_bytes(from, value.ty.lanes()) && packs_bytes(to, ty.lanes()),
            "these types are not supported"
        );
        let cast = format!("bit_cast<{ty}>({value})");
        self.define(instruction, if to.is_odd() { to.wrap(cast) } else { cast })
    }
}
