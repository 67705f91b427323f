//! Which family each instruction belongs to.

use rspirv::spirv::Op;

use super::body::Body;
use crate::error::{Result, bail, ensure};
use crate::limits;
use crate::spirv::Instruction;

impl Body<'_, '_> {
    /// Writes any instruction but a terminator.
    pub fn instruction(&mut self, instruction: &Instruction) -> Result<()> {
        let written = self.code.len() + self.declarations.len();
        ensure!(written <= limits::SOURCE_BYTES, "the C++ is over {} bytes", limits::SOURCE_BYTES);
        match instruction.op {
            _ if !instruction.is_known() => bail!("this instruction is not supported"),
            Op::Nop | Op::Undef | Op::LifetimeStart | Op::LifetimeStop => Ok(()),
            Op::SelectionMerge | Op::LoopMerge | Op::LoopControlINTEL => Ok(()),
            Op::Phi => self.define(instruction, format_args!("p{}", instruction.result)),
            Op::FunctionCall => self.call(instruction),
            Op::AssumeTrueKHR => self.assume(instruction),
            Op::ExtInst => self.opencl(instruction),
            _ => {
                let families = [
                    Self::memory,
                    Self::arithmetic,
                    Self::convert,
                    Self::composite,
                    Self::group,
                    Self::atomic,
                    Self::image,
                ];
                match families.iter().find_map(|family| family(self, instruction)) {
                    Some(result) => result,
                    None => bail!("this instruction is not supported"),
                }
            }
        }
    }
}
