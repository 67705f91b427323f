//! Private variables, addresses, loads, stores and copies.

use rspirv::spirv::{MemoryAccess, Op};

use super::body::Body;
use super::cpp::{Value, aligned_at, blob, list};
use super::library::Feature;
use crate::error::{Result, ensure};
use crate::spirv::{self, Instruction, Scalar, Type};

/// Longer copies become loops, where the compilers might otherwise unroll them without bound.
const LONGEST_INLINE_COPY: u64 = 1024;

#[derive(Clone, Copy)]
pub struct Access {
    pub alignment: u64,
    pub volatile: bool,
}

impl Access {
    pub fn aligned(alignment: u64) -> Self {
        Self { alignment, volatile: false }
    }

    /// Reads one set of memory operands, and gives the words after it.
    fn parse(operands: &[u32], natural_alignment: u64) -> Result<(Self, &[u32])> {
        let Some((&mask, rest)) = operands.split_first() else {
            return Ok((Self::aligned(natural_alignment), &[]));
        };
        let mask = MemoryAccess::from_bits_retain(mask);
        let alignment = match rest.first() {
            Some(&bytes) if mask.contains(MemoryAccess::ALIGNED) => spirv::alignment(bytes)?,
            _ => natural_alignment,
        };
        let bare = MemoryAccess::VOLATILE | MemoryAccess::NONTEMPORAL | MemoryAccess::NON_PRIVATE_POINTER;
        let rest = rest.get(mask.difference(bare).bits().count_ones() as usize..).unwrap_or_default();
        Ok((Self { alignment, volatile: mask.contains(MemoryAccess::VOLATILE) }, rest))
    }

    fn suffix(self) -> &'static str {
        if self.volatile { "_volatile" } else { "" }
    }

    fn load(self, ty: impl std::fmt::Display, address: &str, offset: u64) -> String {
        format!(
            "load{}<{ty}, {}>({})",
            self.suffix(),
            aligned_at(self.alignment, offset),
            at(address, offset)
        )
    }

    pub fn store(self, address: &str, offset: u64, value: impl std::fmt::Display) -> String {
        format!(
            "store{}<{}>({}, {value})",
            self.suffix(),
            aligned_at(self.alignment, offset),
            at(address, offset)
        )
    }
}

fn at(address: &str, offset: u64) -> String {
    if offset == 0 { address.to_owned() } else { format!("{address} + {}ll", offset as i64) }
}

/// The bytes of an integer such as an `i24`, which may not touch the rest of its C++ type.
fn short_bytes(scalar: Scalar) -> Option<String> {
    let bytes = u64::from(scalar.mask().count_ones().div_ceil(8));
    (bytes < scalar.size()).then(|| blob(bytes, 1))
}

/// An expression that reads a `ty` at `address + offset`.
pub fn load(ty: &Type, address: &str, offset: u64, access: Access) -> String {
    match ty.scalar() {
        _ if ty.size == 0 => format!("{ty}{{}}"),
        // The unused lanes of a vector may not exist in memory.
        Some(scalar) if !ty.lanes().is_power_of_two() => {
            let lane = |index| access.load(scalar, address, offset + u64::from(index) * scalar.size());
            format!("{ty}{{{{{}}}}}", list((0..ty.lanes()).map(lane)))
        }
        Some(scalar) if scalar.is_odd() && ty.lanes() == 1 => {
            let bytes = access.load(short_bytes(scalar).unwrap_or(scalar.to_string()), address, offset);
            scalar.wrap(format_args!("bit_cast<{scalar}>({bytes})"))
        }
        _ => access.load(ty, address, offset),
    }
}

impl Body<'_, '_> {
    pub fn memory(&mut self, instruction: &Instruction) -> Option<Result<()>> {
        Some(match instruction.op {
            Op::Variable => self.variable(instruction),
            Op::Load => self.load_instruction(instruction),
            Op::Store => self.store_instruction(instruction),
            Op::CopyMemory | Op::CopyMemorySized => self.copy_instruction(instruction),
            Op::AccessChain | Op::InBoundsAccessChain | Op::PtrAccessChain | Op::InBoundsPtrAccessChain => {
                self.access_chain(instruction)
            }
            _ => return None,
        })
    }

    pub fn store(&mut self, address: &str, offset: u64, value: &Value, access: Access) -> Result<()> {
        match value.ty.scalar() {
            _ if value.ty.size == 0 => {}
            Some(scalar) if !value.ty.lanes().is_power_of_two() => {
                for (index, lane) in value.lanes()?.iter().enumerate() {
                    self.statement(access.store(address, offset + index as u64 * scalar.size(), lane));
                }
            }
            scalar => self.statement(match scalar.filter(|_| value.ty.lanes() == 1).and_then(short_bytes) {
                Some(bytes) => access.store(address, offset, format_args!("bit_cast<{bytes}>({value})")),
                None => access.store(address, offset, value),
            }),
        }
        Ok(())
    }

    pub fn copy(&mut self, target: &str, source: &str, size: u64, alignment: u64) {
        self.copy_with(target, source, size, Access::aligned(alignment));
    }

    fn copy_with(&mut self, target: &str, source: &str, size: u64, access: Access) {
        self.unit.features.extend(access.volatile.then_some(Feature::Volatile));
        if size > LONGEST_INLINE_COPY {
            let unit = aligned_at(access.alignment, size).min(16);
            self.statement(format_args!("copy<{unit}>({target}, {source}, {size}ull)"));
        } else if size > 0 {
            self.summary.stack += size;
            self.statement(access.store(target, 0, access.load(blob(size, access.alignment), source, 0)));
        }
    }

    fn variable(&mut self, instruction: &Instruction) -> Result<()> {
        let (ty, alignment) =
            (self.module.pointee_of(instruction.result)?, self.module.alignment_of(instruction.result)?);
        let name = if ty.scalar().is_some() { ty.to_string() } else { blob(ty.size, ty.alignment) };
        let address = self.private_storage(name, ty.size, alignment);
        if let Some(&initial) = instruction.operands.get(1) {
            let initial = self.value_like(initial, ty)?;
            self.store(&address, 0, &initial, Access::aligned(alignment))?;
        }
        self.define(instruction, address)
    }

    fn load_instruction(&mut self, instruction: &Instruction) -> Result<()> {
        let (address, ty) = (self.pointer(instruction.operand(0)?)?, self.result_type(instruction)?);
        let (access, _) = Access::parse(instruction.operands_from(1), ty.alignment)?;
        self.unit.features.extend(access.volatile.then_some(Feature::Volatile));
        self.define(instruction, load(ty, &address.text, 0, access))
    }

    fn store_instruction(&mut self, instruction: &Instruction) -> Result<()> {
        let [address, value] = instruction.leading()?;
        let (address, value) = (self.pointer(address)?, self.value(value)?);
        let (access, _) = Access::parse(instruction.operands_from(2), value.ty.alignment)?;
        self.store(&address.text, 0, &value, access)
    }

    fn copy_instruction(&mut self, instruction: &Instruction) -> Result<()> {
        let [target, source] = instruction.leading()?;
        let (size, natural_alignment, operands) = if instruction.op == Op::CopyMemory {
            let ty = self.module.pointee_of(target)?;
            (Ok(ty.size), ty.alignment, instruction.operands_from(2))
        } else {
            let size = instruction.operand(2)?;
            (self.module.integer(size).map_err(|_| size), 1, instruction.operands_from(3))
        };
        let (first, rest) = Access::parse(operands, natural_alignment)?;
        let (second, _) =
            if rest.is_empty() { (first, rest) } else { Access::parse(rest, natural_alignment)? };
        let access = Access {
            alignment: first.alignment.min(second.alignment),
            volatile: first.volatile || second.volatile,
        };
        let (target, source) = (self.pointer(target)?, self.pointer(source)?);
        match size {
            Ok(size) => self.copy_with(&target.text, &source.text, size, access),
            Err(size) => {
                let size = self.integer(size)?;
                self.statement(format_args!("copy<1>({target}, {source}, {size})"));
            }
        }
        Ok(())
    }

    fn access_chain(&mut self, instruction: &Instruction) -> Result<()> {
        let base = instruction.operand(0)?;
        ensure!(self.result_type(instruction)?.pointer().is_ok(), "the result is not a pointer");
        let chain = self.module.chain(
            instruction.op,
            self.module.type_of(base)?.pointer()?.1,
            instruction.operands_from(1),
        )?;
        let mut address = self.pointer(base)?.text;
        for (index, stride) in chain.steps {
            address = format!("step<{stride}>({address}, {})", self.integer(index)?.signed());
        }
        self.define(instruction, at(&address, chain.offset))
    }
}
