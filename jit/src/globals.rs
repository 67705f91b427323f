//! Where a program's variables live.
//!
//! Kernels are compiled one at a time, so what they share cannot be part of any one binary. It lies in
//! one block that the caller allocates. Small constants are left out: each kernel carries a copy of
//! those it reads, which its compiler can fold.

use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::sync::Arc;

use rspirv::spirv::StorageClass;

use crate::error::{Result, ensure, invalid};
use crate::limits;
use crate::link::{Linked, Symbol};
use crate::spirv::Data;

const BLOCK_ALIGNMENT: u64 = 256;
const LARGEST_COPIED_CONSTANT: u64 = 64 << 10;

pub(crate) enum Place {
    Block { offset: u64 },
    Copied(Data),
}

/// The layout and first contents of a program's block of global variables.
#[derive(Default)]
pub struct Globals {
    size: u64,
    places: HashMap<Symbol, Place>,
    named: HashMap<Arc<str>, Range<usize>>,
    contents: Vec<(u64, Vec<u8>)>,
    /// Where an address lies, and the offset in the block that is to be added to it.
    relocations: Vec<(u64, u64)>,
}

impl Globals {
    /// The size of the block, which must be aligned to 256 bytes.
    pub fn size(&self) -> usize {
        self.size as usize
    }

    /// Where in the block the device global of this name lies.
    pub fn find(&self, name: &str) -> Option<Range<usize>> {
        self.named.get(name).cloned()
    }

    /// What the block must hold before any kernel runs, if it lies at `address`.
    pub fn initial_bytes(&self, address: u64) -> Vec<u8> {
        let mut block = vec![0; self.size()];
        for (offset, bytes) in &self.contents {
            block[*offset as usize..][..bytes.len()].copy_from_slice(bytes);
        }
        for &(place, target) in &self.relocations {
            if let Some(slot) = block[place as usize..].first_chunk_mut() {
                *slot = u64::from_le_bytes(*slot).wrapping_add(address).wrapping_add(target).to_le_bytes();
            }
        }
        block
    }

    pub(crate) fn place(&self, variable: Symbol) -> Option<&Place> {
        self.places.get(&variable)
    }

    pub(crate) fn lay_out(linked: &Linked) -> Result<Self> {
        let variables = initial_values(linked)?;
        let mut pointers = Vec::new();
        for (variable, data) in &variables {
            for &(offset, id) in &data.addresses {
                pointers.push((*variable, offset, linked.resolve(Symbol { id, ..*variable })?));
            }
        }
        let need_addresses: HashSet<_> = pointers.iter().flat_map(|&(from, _, to)| [from, to]).collect();

        let mut globals = Self::default();
        for (variable, data) in variables {
            globals.add(linked, variable, data, need_addresses.contains(&variable))?;
        }
        for (from, within, to) in pointers {
            let offset = |variable| match globals.place(variable) {
                Some(&Place::Block { offset }) => Ok(offset),
                _ => Err(invalid!("a global starts with the address of %{}, which is not global", to.id)),
            };
            globals.relocations.push((offset(from)? + within, offset(to)?));
        }
        Ok(globals)
    }

    fn add(&mut self, linked: &Linked, variable: Symbol, data: Data, needs_address: bool) -> Result<()> {
        let module = &linked.modules[variable.module];
        let decorations = module.decorations(variable.id);
        let (size, alignment) = (module.pointee_of(variable.id)?.size, module.alignment_of(variable.id)?);
        let class = module.type_of(variable.id)?.pointer()?.0;
        let constant = (decorations.constant || class == StorageClass::UniformConstant)
            && decorations.host_name.is_none();
        if constant && size <= LARGEST_COPIED_CONSTANT && !needs_address {
            self.places.insert(variable, Place::Copied(data));
            return Ok(());
        }
        ensure!(alignment <= BLOCK_ALIGNMENT, "a global is aligned to over {BLOCK_ALIGNMENT} bytes");
        let offset = self.size.next_multiple_of(alignment);
        self.size = offset + size;
        ensure!(self.size <= limits::GLOBAL_BYTES, "device globals take over {} bytes", limits::GLOBAL_BYTES);
        if let Some(name) = decorations.host_name.as_ref().or(decorations.link_name.as_ref()) {
            self.named.entry(name.clone()).or_insert(offset as usize..self.size as usize);
        }
        self.places.insert(variable, Place::Block { offset });
        self.contents.push((offset, data.bytes));
        Ok(())
    }
}

/// Every variable that is defined in global or constant memory, with its first value.
fn initial_values(linked: &Linked) -> Result<Vec<(Symbol, Data)>> {
    let (mut values, mut parts, mut bytes) = (Vec::new(), 0, 0);
    for (index, module) in linked.modules.iter().enumerate() {
        for &id in &module.variables {
            let (variable, instruction) = (Symbol { module: index, id }, module.definition(id)?);
            let mut initial_value = || {
                let class = module.type_of(id)?.pointer()?.0;
                let global = matches!(class, StorageClass::CrossWorkgroup | StorageClass::UniformConstant);
                if !global || module.decorations(id).imported || linked.resolve(variable)? != variable {
                    return Ok(None);
                }
                let ty = module.pointee_of(id)?;
                let data = instruction.operands.get(1).map(|&value| module.data(value, ty, &mut parts));
                data.unwrap_or(Ok(Data::default())).map(Some)
            };
            if let Some(data) = initial_value().map_err(|error| error.within(instruction))? {
                bytes += data.bytes.len() as u64;
                ensure!(
                    bytes <= limits::INITIALISED_BYTES,
                    "initial values take over {} bytes",
                    limits::INITIALISED_BYTES
                );
                values.push((variable, data));
            }
        }
    }
    Ok(values)
}
