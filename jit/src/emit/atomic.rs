//! Atomic operations.

use rspirv::spirv::{Op, Scope, StorageClass};

use super::body::Body;
use super::library::Feature;
use crate::error::{Result, ensure, invalid};
use crate::spirv::Instruction;

impl Body<'_, '_> {
    pub fn atomic(&mut self, instruction: &Instruction) -> Option<Result<()>> {
        // After the pointer, the scope and the semantics, operands are numbered from 3.
        let (function, arguments) = match instruction.op {
            Op::AtomicLoad => ("atomic_load", ""),
            Op::AtomicStore => ("atomic_store", ", @3"),
            Op::AtomicExchange => ("atomic_update", ", Replace{}, @3"),
            Op::AtomicCompareExchange | Op::AtomicCompareExchangeWeak => {
                ("atomic_compare_exchange", ", @3, @5, @4")
            }
            Op::AtomicIIncrement => ("atomic_update", ", Add{}, 1"),
            Op::AtomicIDecrement => ("atomic_update", ", Add{}, ~0ull"),
            Op::AtomicIAdd | Op::AtomicFAddEXT => ("atomic_update", ", Add{}, @3"),
            Op::AtomicISub => ("atomic_update", ", Add{}, 0u - $3"),
            Op::AtomicSMin | Op::AtomicUMin | Op::AtomicFMinEXT => ("atomic_update", ", Min{}, @3"),
            Op::AtomicSMax | Op::AtomicUMax | Op::AtomicFMaxEXT => ("atomic_update", ", Max{}, @3"),
            Op::AtomicAnd => ("atomic_update", ", And{}, @3"),
            Op::AtomicOr => ("atomic_update", ", Or{}, @3"),
            Op::AtomicXor => ("atomic_update", ", Xor{}, @3"),
            _ => return None,
        };
        Some(self.write_atomic(instruction, function, arguments))
    }

    fn write_atomic(&mut self, instruction: &Instruction, function: &str, arguments: &str) -> Result<()> {
        let [pointer, scope, semantics] = instruction.leading()?;
        let scalar =
            self.module.pointee_of(pointer)?.scalar().filter(|scalar| scalar.size() > 1 && !scalar.is_odd());
        let scalar = scalar.ok_or_else(|| invalid!("this type is not supported"))?;
        ensure!(self.module.pointee_of(pointer)?.lanes() == 1, "vectors are not supported");
        let signed = matches!(instruction.op, Op::AtomicSMin | Op::AtomicSMax);
        let ty = if signed { scalar.signed_name() } else { scalar.to_string() };

        // No scope is wider than the memory's own.
        let scope = match self.module.type_of(pointer)?.pointer()?.0 {
            StorageClass::Workgroup => (Scope::Workgroup as u32).to_string(),
            _ => self.integer(scope)?.text,
        };
        let (address, semantics) = (self.pointer(pointer)?, self.integer(semantics)?);
        let operands =
            instruction.operands.iter().map(|&id| self.scalar(id, |_| true)).collect::<Result<Vec<_>>>()?;
        let first_value = if arguments.contains("@5") { 4 } else { 3 };
        ensure!(
            operands.iter().skip(first_value).all(|value| value.scalar == scalar),
            "an operand is of the wrong type"
        );
        let arguments = super::arithmetic::fill(arguments, &operands)?;
        let call = format!("{function}<{ty}>(item, {address}, {scope}, {semantics}{arguments})");
        self.uses(Feature::Atomic);
        if instruction.op == Op::AtomicStore {
            self.statement(call);
            return Ok(());
        }
        self.define_lanes(instruction, vec![call])
    }
}
