//! Which family each instruction belongs to.

use rspirv::spirv::Op;

use super::body::Body;
use super::step::Effect;
use crate::error::{Result, bail};
use crate::spirv::{Instruction, Scalar};

impl Body<'_, '_> {
    /// Writes any instruction but a terminator.
    pub fn instruction(&mut self, instruction: &Instruction) -> Result<Effect> {
        self.check_length()?;
        if let Some(read) = self.built_in_read(instruction) {
            return self.read_built_in(instruction, read);
        }
        let (written, effect) = match instruction.op {
            _ if !instruction.is_known() => bail!("this instruction is not supported"),
            Op::Nop | Op::Undef | Op::LifetimeStart | Op::LifetimeStop => return Ok(Effect::None),
            Op::SelectionMerge | Op::LoopMerge | Op::LoopControlINTEL => return Ok(Effect::None),
            // Its address is spelt out where it is used, which is seldom.
            _ if self.built_in_at(instruction.result).is_some() => return Ok(Effect::None),
            Op::Phi => (self.phi(instruction), Effect::Copy),
            Op::AssumeTrueKHR => (self.assume(instruction), Effect::Index),
            Op::ControlBarrier | Op::ControlBarrierWaitINTEL => {
                (self.control_barrier(instruction), Effect::Barrier)
            }
            Op::FunctionCall => return self.call(instruction),
            Op::ExtInst if self.takes_pointer(instruction) => (self.opencl(instruction), Effect::Write),
            Op::ExtInst => (self.opencl(instruction), Effect::Costly),
            _ => {
                let families: [(fn(&mut _, &_) -> _, _); 7] = [
                    (Self::memory, memory_effect(instruction.op)),
                    (Self::arithmetic, arithmetic_effect(instruction.op)),
                    (Self::convert, Effect::None),
                    (Self::composite, Effect::None),
                    (Self::group, Effect::Unknown),
                    (Self::atomic, Effect::Unknown),
                    (Self::image, Effect::Unknown),
                ];
                match families
                    .into_iter()
                    .find_map(|(family, effect)| Some((family(self, instruction)?, effect)))
                {
                    Some(found) => found,
                    None => bail!("this instruction is not supported"),
                }
            }
        };
        written.map(|()| if is_indexing(instruction.op) { Effect::Index } else { effect })
    }

    fn takes_pointer(&self, extended: &Instruction) -> bool {
        let is_pointer = |&id| self.module.type_of(id).is_ok_and(|ty| ty.scalar() == Some(Scalar::Pointer));
        extended.operands_from(2).iter().any(is_pointer)
    }
}

fn memory_effect(op: Op) -> Effect {
    if op == Op::Load { Effect::Read } else { Effect::Write }
}

fn arithmetic_effect(op: Op) -> Effect {
    use Op::*;
    if matches!(op, UDiv | UMod | SDiv | SRem | SMod | FRem | FMod) { Effect::Division } else { Effect::None }
}

/// Whether it is one of the cheap instructions that addresses are made with.
fn is_indexing(op: Op) -> bool {
    use Op::*;
    matches!(op, IAdd | ISub | IMul | ShiftLeftLogical | ShiftRightArithmetic | BitwiseAnd | BitwiseOr)
        || matches!(op, UConvert | SConvert | Bitcast | PtrCastToGeneric | GenericCastToPtr)
        || matches!(op, AccessChain | InBoundsAccessChain | PtrAccessChain | InBoundsPtrAccessChain)
}
