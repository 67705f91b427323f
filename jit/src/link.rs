//! Several modules seen as one: which definition each name means.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use crate::error::{Result, ensure, invalid};
use crate::spirv::{Id, Module, Specialized};

/// A function or a variable in one of a program's modules.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Symbol {
    pub module: usize,
    pub id: Id,
}

pub struct Linked {
    pub modules: Vec<Specialized>,
    pub kernels: BTreeMap<String, Symbol>,
    exports: HashMap<Arc<str>, Symbol>,
}

impl Linked {
    /// The first definition of a name wins: DPC++ copies its device libraries into many modules.
    pub fn new(modules: &[Module]) -> Result<Self> {
        let modules = modules.iter().map(Specialized::new).collect::<Result<Vec<_>>>()?;
        let (mut kernels, mut exports) = (BTreeMap::new(), HashMap::new());
        for (index, module) in modules.iter().enumerate() {
            for &(ref name, id) in &module.entry_points {
                kernels.entry(name.clone()).or_insert(Symbol { module: index, id });
            }
            for &id in module.variables.iter().chain(&module.functions) {
                let decorations = module.decorations(id);
                if let (Some(name), false) = (&decorations.link_name, decorations.imported) {
                    exports.entry(name.clone()).or_insert(Symbol { module: index, id });
                }
            }
        }
        Ok(Self { modules, kernels, exports })
    }

    /// The definition that a use of `symbol` reaches.
    pub fn resolve(&self, symbol: Symbol) -> Result<Symbol> {
        let module = &self.modules[symbol.module];
        let Some(name) = &module.decorations(symbol.id).link_name else { return Ok(symbol) };
        let found = *self.exports.get(name).ok_or_else(|| invalid!("no module defines {name:?}"))?;
        let (used, defined) =
            (module.definition(symbol.id)?, self.modules[found.module].definition(found.id)?);
        ensure!(used.op == defined.op, "{name:?} is both a function and a variable");
        Ok(found)
    }
}
