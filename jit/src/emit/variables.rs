//! The addresses of variables at module scope.

use rspirv::spirv::StorageClass;

use super::body::Body;
use super::cpp::{blob, blob_literal};
use crate::error::{Result, bail};
use crate::globals::Place;
use crate::link::Symbol;
use crate::spirv::Id;

impl Body<'_, '_> {
    pub fn address_of(&mut self, id: Id) -> Result<String> {
        if self.module.decorations(id).built_in.is_some() {
            return self.built_in_address(id);
        }
        let variable = self.unit.linked.resolve(self.symbol(id))?;
        if !self.unit.addresses.contains_key(&variable) {
            let address = self.place(variable)?;
            self.unit.addresses.insert(variable, address);
        }
        Ok(self.unit.addresses[&variable].clone())
    }

    fn place(&mut self, variable: Symbol) -> Result<String> {
        let module = &self.unit.linked.modules[variable.module];
        let (size, alignment) = (module.pointee_of(variable.id)?.size, module.alignment_of(variable.id)?);
        match (self.unit.globals.place(variable), module.type_of(variable.id)?.pointer()?.0) {
            (Some(Place::Block { offset }), _) => Ok(format!("(item.launch->globals + {offset})")),
            (Some(Place::Copied(data)), _) => {
                let (name, ty) = (format!("constant{}", self.unit.addresses.len()), blob(size, alignment));
                let contents = blob_literal(data, size, alignment);
                self.unit.append(&format!("alignas({alignment}) CONSTANT {ty} {name} = {contents};\n"))?;
                Ok(format!("ptr(&{name})"))
            }
            (None, StorageClass::Workgroup) => {
                Ok(format!("(item.local_memory + {})", self.unit.reserve_local(size, alignment)?))
            }
            (None, class) => {
                bail!("{}: storage class {class:?} is not supported", module.definition(variable.id)?)
            }
        }
    }
}
