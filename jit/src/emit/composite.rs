//! Builds, takes apart and chooses between values.

use rspirv::spirv::Op;

use super::body::Body;
use super::cpp::Value;
use super::memory::{Access, load};
use crate::error::{Result, ensure, invalid};
use crate::options::Liberties;
use crate::spirv::{Instruction, Scalar, Type};

/// The index in `OpVectorShuffle` of a lane that may hold anything.
const UNDEFINED_LANE: u32 = u32::MAX;

impl<'p> Body<'_, 'p> {
    pub fn composite(&mut self, instruction: &Instruction) -> Option<Result<()>> {
        Some(match instruction.op {
            Op::CopyObject | Op::CopyLogical | Op::ExpectKHR => self.copy_first_operand(instruction),
            Op::ArithmeticFenceEXT => {
                self.unit.restrict(Liberties::default());
                self.copy_first_operand(instruction)
            }
            Op::Select => self.select(instruction),
            Op::CompositeConstruct => self.construct(instruction),
            Op::CompositeExtract => self.extract(instruction),
            Op::CompositeInsert => self.insert(instruction),
            Op::VectorShuffle => self.shuffle(instruction),
            Op::VectorExtractDynamic => self.extract_dynamic(instruction),
            Op::VectorInsertDynamic => {
                self.lanewise(instruction, instruction.operands, |lanes, index| match lanes {
                    [old, new, at] if old.scalar == new.scalar && at.scalar.is_int() => {
                        Ok(format!("{at} == {index} ? {new} : {old}"))
                    }
                    _ => Err(invalid!("an operand is of the wrong type")),
                })
            }
            _ => return None,
        })
    }

    fn copy_first_operand(&mut self, instruction: &Instruction) -> Result<()> {
        let value = self.value_like(instruction.operand(0)?, self.result_type(instruction)?)?;
        self.define(instruction, value)
    }

    fn select(&mut self, instruction: &Instruction) -> Result<()> {
        let ([condition, a, b], ty) = (instruction.leading()?, self.result_type(instruction)?);
        let (a, b) = (self.value_like(a, ty)?, self.value_like(b, ty)?);
        if ty.vector_length().is_some() {
            return self.formula(instruction, instruction.operands, "@0 ? @1 : @2", |_| true);
        }
        let condition = self.scalar(condition, |scalar| scalar == Scalar::Bool)?;
        if ty.scalar() == Some(Scalar::Bool) {
            // This is how `&&` and `||` arrive, and GCC does not vectorise a choice between truths.
            return self.define(instruction, format_args!("({condition} & {a}) | (!{condition} & {b})"));
        }
        self.define(instruction, format_args!("{condition} ? {a} : {b}"))
    }

    /// The type and offset of the part of a `ty` that `indices` lead to.
    fn locate(&self, ty: &'p Type, indices: &[u32]) -> Result<(&'p Type, u64)> {
        indices.iter().try_fold((ty, 0), |(ty, offset), &index| {
            self.module.part(ty, index.into()).map(|(part, within)| (part, offset + within))
        })
    }

    fn extract(&mut self, instruction: &Instruction) -> Result<()> {
        let whole = self.value(instruction.operand(0)?)?;
        let (part, offset) = self.locate(whole.ty, instruction.operands_from(1))?;
        ensure!(
            part.to_string() == self.result_type(instruction)?.to_string(),
            "the result is of the wrong type"
        );
        let index = instruction.operand(1)?;
        match whole.ty.vector_length() {
            Some(_) => self.define(instruction, whole.lane(index)?),
            None => self.define(
                instruction,
                load(part, &format!("ptr(&{whole})"), offset, Access::aligned(whole.ty.alignment)),
            ),
        }
    }

    /// Overwrites one part of the instruction's result.
    fn set_part(&mut self, instruction: &Instruction, indices: &[u32], value: u32) -> Result<()> {
        let (ty, result) = (self.result_type(instruction)?, instruction.result);
        let (part, offset) = self.locate(ty, indices)?;
        let value = self.value_like(value, part)?;
        if let (Some(_), [index]) = (ty.vector_length(), indices) {
            self.statement(format_args!("v{result}.e[{index}] = {value}"));
            return Ok(());
        }
        self.store(&format!("ptr(&v{result})"), offset, &value, Access::aligned(ty.alignment))
    }

    fn insert(&mut self, instruction: &Instruction) -> Result<()> {
        let [value, whole] = instruction.leading()?;
        let whole = self.value_like(whole, self.result_type(instruction)?)?;
        self.define(instruction, whole)?;
        self.set_part(instruction, instruction.operands_from(2), value)
    }

    fn construct(&mut self, instruction: &Instruction) -> Result<()> {
        let ty = self.result_type(instruction)?;
        if ty.vector_length().is_some() {
            let lanes = all_lanes(&self.values(instruction.operands)?)?;
            return self.define_lanes(instruction, lanes);
        }
        self.define(instruction, format_args!("{ty}{{}}"))?;
        (0..)
            .zip(instruction.operands)
            .try_for_each(|(index, &value)| self.set_part(instruction, &[index], value))
    }

    fn shuffle(&mut self, instruction: &Instruction) -> Result<()> {
        let lanes = all_lanes(&self.values(&instruction.leading::<2>()?)?)?;
        let chosen = instruction.operands_from(2).iter().map(|&index| {
            let index = if index == UNDEFINED_LANE { 0 } else { index };
            lanes.get(index as usize).cloned().ok_or_else(|| invalid!("there is no lane {index}"))
        });
        self.define_lanes(instruction, chosen.collect::<Result<_>>()?)
    }

    fn extract_dynamic(&mut self, instruction: &Instruction) -> Result<()> {
        let [vector, index] = instruction.leading()?;
        let lanes = all_lanes(&[self.value(vector)?])?;
        let index = self.integer(index)?;
        self.define_lanes(instruction, vec![pick(&lanes, &index.text)])
    }
}

pub fn all_lanes(values: &[Value]) -> Result<Vec<String>> {
    let lanes = values.iter().map(Value::lanes).collect::<Result<Vec<_>>>()?;
    Ok(lanes.into_iter().flatten().map(|lane| lane.text).collect())
}

/// `lanes[index]` as a chain of choices, which keeps the vector in registers.
pub fn pick(lanes: &[String], index: &str) -> String {
    let choices: String =
        (1..).zip(&lanes[1..]).map(|(number, lane)| format!("{index} == {number} ? {lane} : ")).collect();
    choices + &lanes[0]
}
