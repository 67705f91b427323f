//! Reads SPIR-V: its words, types and constants.

mod binary;
mod constants;
mod decorations;
mod instruction;
mod types;

use std::collections::{BTreeMap, HashMap};
use std::hash::{Hash, Hasher};
use std::ops::Deref;
use std::sync::Arc;

use rspirv::spirv::Op;

use crate::error::{Error, Result, ensure, invalid};
use binary::Binary;
pub(crate) use constants::{Data, Number};
pub(crate) use decorations::{Decorations, alignment};
pub(crate) use instruction::Instruction;
pub(crate) use types::{Image, Kind, Scalar, Type};

pub(crate) type Id = u32;

/// A SPIR-V module, with the values given to its specialization constants. Cloning it is cheap.
#[derive(Clone)]
pub struct Module {
    binary: Arc<Binary>,
    specializations: BTreeMap<u32, u64>,
}

impl Module {
    /// Checks the module's framing. A function is checked when a kernel that reaches it is compiled.
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        let binary = Binary::parse(bytes).map_err(|error| error.within("invalid SPIR-V"))?;
        Ok(Self { binary: Arc::new(binary), specializations: BTreeMap::new() })
    }

    /// Sets the specialization constant numbered `id`, if the module has one.
    pub fn specialize(&mut self, id: u32, value: &[u8]) -> Result<()> {
        let Some(&constant) = self.binary.specializable.get(&id) else { return Ok(()) };
        let ty = self.binary.definition(self.binary.definition(constant)?.result_type)?;
        let size = if ty.op == Op::TypeBool { 1 } else { ty.operand(0)?.div_ceil(8).min(8) as usize };
        ensure!(value.len() == size, "specialization constant {id} has {size} bytes, not {}", value.len());
        let bits = value.iter().rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte));
        self.specializations.insert(id, if ty.op == Op::TypeBool { bits.min(1) } else { bits });
        Ok(())
    }
}

impl Hash for Module {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.binary.digest, &self.specializations).hash(state);
    }
}

/// A module whose specialization constants are settled, and with them the layout of its types.
pub(crate) struct Specialized {
    module: Module,
    /// An unsupported type is an error only for the kernels that use it.
    types: HashMap<Id, Result<Type, Arc<Error>>>,
}

impl Specialized {
    pub fn new(module: &Module) -> Result<Self> {
        let mut specialized = Self { module: module.clone(), types: HashMap::new() };
        for &position in &module.binary.types {
            let instruction = module.binary.at(position)?;
            let id = match instruction.op {
                Op::TypeFunction | Op::TypeStructContinuedINTEL => continue,
                Op::TypeForwardPointer => instruction.operand(0)?,
                _ => instruction.result,
            };
            // Redefining a type that others already contain could make it contain itself.
            let forward_or_new = specialized.types.get(&id).is_none_or(|_| instruction.op == Op::TypePointer);
            ensure!(forward_or_new, "invalid SPIR-V: {instruction}: the type %{id} is declared twice");
            let laid_out = specialized.lay_out(&instruction).map_err(|error| {
                // A type built on a bad one shares its error, which would otherwise grow with each level.
                let inherited =
                    instruction.operands.iter().find_map(|id| specialized.types.get(id)?.as_ref().err());
                let contains_types =
                    matches!(instruction.op, Op::TypeArray | Op::TypeStruct | Op::TypeVector);
                inherited
                    .filter(|_| contains_types)
                    .cloned()
                    .unwrap_or_else(|| Arc::new(error.within(instruction)))
            });
            specialized.types.insert(id, laid_out);
        }
        Ok(specialized)
    }

    pub fn ty(&self, id: Id) -> Result<&Type> {
        match self.types.get(&id) {
            Some(laid_out) => laid_out.as_ref().map_err(|error| Error::clone(error)),
            None => Err(invalid!("{} is not a supported type", self.definition(id)?)),
        }
    }

    /// The type of the value `id`.
    pub fn type_of(&self, id: Id) -> Result<&Type> {
        let instruction = self.definition(id)?;
        ensure!(instruction.result_type != 0, "{instruction} is not a value");
        self.ty(instruction.result_type)
    }

    /// The type of what the pointer `id` points to.
    pub fn pointee_of(&self, id: Id) -> Result<&Type> {
        self.ty(self.type_of(id)?.pointer()?.1)
    }

    /// The alignment of a variable, or of what a parameter passes by value.
    pub fn alignment_of(&self, id: Id) -> Result<u64> {
        Ok(self.decorations(id).alignment.unwrap_or(1).max(self.pointee_of(id)?.alignment))
    }

    pub fn is_at_module_scope(&self, instruction: &Instruction) -> bool {
        let first_function = self.functions.first().and_then(|&id| self.definition(id).ok());
        first_function.is_none_or(|function| instruction.start < function.start)
    }

    fn specialization(&self, constant: Id) -> Option<u64> {
        self.module.specializations.get(&self.decorations(constant).specialization_id?).copied()
    }
}

impl Deref for Specialized {
    type Target = Binary;

    fn deref(&self) -> &Binary {
        &self.module.binary
    }
}
