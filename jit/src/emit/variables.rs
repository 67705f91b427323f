//! The addresses of variables at module scope.

use rspirv::spirv::{BuiltIn, Op, StorageClass};

use super::body::Body;
use super::cpp::{blob, blob_literal, list};
use super::library::Feature;
use crate::error::{Result, bail, invalid};
use crate::globals::Place;
use crate::link::Symbol;
use crate::spirv::{Id, Instruction, Scalar};

/// DPC++ promises the optimiser that ids are below this, unless told that they may not be.
const INT_LIMIT: i64 = 1 << 31;

/// A built-in's value in dimension `d`, and whether it shows how the range is cut into groups.
fn built_in(built_in: BuiltIn) -> Option<(&'static str, bool)> {
    Some(match built_in {
        BuiltIn::GlobalInvocationId => ("item.global_id[d]", false),
        BuiltIn::GlobalSize => ("global_size(item, d)", false),
        BuiltIn::GlobalOffset => ("item.launch->offset[d]", false),
        BuiltIn::GlobalLinearId => ("global_linear_id(item)", false),
        BuiltIn::SubgroupMaxSize => ("WIDTH", false),
        BuiltIn::LocalInvocationId => ("item.local_id[d]", true),
        BuiltIn::LocalInvocationIndex => ("local_linear_id(item)", true),
        BuiltIn::WorkgroupSize | BuiltIn::EnqueuedWorkgroupSize => ("item.group_size[d]", true),
        BuiltIn::WorkgroupId => ("item.group_id[d]", true),
        BuiltIn::NumWorkgroups => ("Index(item.launch->groups[d])", true),
        BuiltIn::SubgroupId => ("sub_group_id(item)", true),
        BuiltIn::SubgroupLocalInvocationId => ("lane_id(item)", true),
        BuiltIn::SubgroupSize => ("lane_count(item)", true),
        BuiltIn::NumSubgroups | BuiltIn::NumEnqueuedSubgroups => ("sub_group_count(item)", true),
        BuiltIn::SubgroupEqMask => ("mask_word(u64(1) << lane_id(item), d)", true),
        BuiltIn::SubgroupLtMask => ("mask_word(first_lanes(lane_id(item)), d)", true),
        BuiltIn::SubgroupLeMask => ("mask_word(first_lanes(lane_id(item) + 1), d)", true),
        BuiltIn::SubgroupGeMask => ("mask_word(all_lanes(item) & ~first_lanes(lane_id(item)), d)", true),
        BuiltIn::SubgroupGtMask => ("mask_word(all_lanes(item) & ~first_lanes(lane_id(item) + 1), d)", true),
        _ => return None,
    })
}

impl Body<'_, '_> {
    pub fn address_of(&mut self, id: Id) -> Result<String> {
        if let Some(number) = self.module.decorations(id).built_in {
            return self.built_in_address(id, number);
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

    /// DPC++ reads built-ins through casts and byte offsets, so each function that names one gets a
    /// private copy, which the optimiser takes apart.
    fn built_in_address(&mut self, id: Id, number: u32) -> Result<String> {
        if self.built_ins.insert(id) {
            let name = || self.module.name(id).unwrap_or_default();
            let known = BuiltIn::from_u32(number).and_then(built_in);
            let (expression, shows_groups) =
                known.ok_or_else(|| invalid!("the built-in {number}, {:?}, is not supported", name()))?;
            let ty = self.module.pointee_of(id)?;
            let most_lanes = if expression.starts_with("mask_word") { 4 } else { 3 };
            let scalar = ty.scalar().filter(|scalar| scalar.is_int() && ty.lanes() <= most_lanes);
            let scalar = scalar.ok_or_else(|| invalid!("the built-in {:?} is of the wrong type", name()))?;
            let lane = |d| {
                scalar.wrap(expression.replace("[d]", &format!("[{d}]")).replace(" d)", &format!(" {d})")))
            };
            let (lanes, count) = (list((0..ty.lanes()).map(lane)), ty.lanes());
            self.declarations += &format!("  vec<{scalar}, {count}> built_in{id} = {{{{{lanes}}}}};\n");
            self.summary.stack += 2 * ty.size;
            if shows_groups {
                self.uses(Feature::GroupShape);
            }
        }
        Ok(format!("ptr(&built_in{id})"))
    }

    pub fn assume(&mut self, instruction: &Instruction) -> Result<()> {
        let condition = instruction.operand(0)?;
        if self.bounded_built_in(condition) == Some(BuiltIn::GlobalInvocationId) {
            self.uses(Feature::IntIds);
        }
        let condition = self.scalar(condition, |scalar| scalar == Scalar::Bool)?;
        self.statement(format_args!("ASSUME({condition})"));
        Ok(())
    }

    /// The built-in that `condition` says fits an `int`, if that is what it says.
    fn bounded_built_in(&self, condition: Id) -> Option<BuiltIn> {
        let defined_by = |id, op| self.module.definition(id).ok().filter(|definition| definition.op == op);
        let [value, bound] = defined_by(condition, Op::ULessThan)?.leading().ok()?;
        self.module.signed_literal(bound).filter(|&bound| bound == INT_LIMIT)?;
        let whole = defined_by(value, Op::CompositeExtract).and_then(|extract| extract.operand(0).ok());
        let address = defined_by(whole.unwrap_or(value), Op::Load)?.operand(0).ok()?;
        BuiltIn::from_u32(self.module.decorations(self.module.number(address).ok()?.variable?).built_in?)
    }
}
