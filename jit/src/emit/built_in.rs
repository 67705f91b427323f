//! The built-in variables: ids, sizes and masks.
//!
//! DPC++ reads them through casts and byte offsets. Such a read becomes an expression over the `Item`.

use rspirv::spirv::{BuiltIn, Op};

use super::body::Body;
use super::cpp::list;
use super::library::Feature;
use super::step::Effect;
use crate::error::{Result, invalid};
use crate::spirv::{Id, Instruction, Scalar};

/// DPC++ promises the optimiser that ids are below this, unless told that they may not be.
const INT_LIMIT: i64 = 1 << 31;

/// A built-in's value in dimension `d`.
fn expression(built_in: BuiltIn, d: u32) -> Option<String> {
    use BuiltIn::*;
    let mask = |lanes| format!("mask_word({lanes}, {d})");
    Some(match built_in {
        SubgroupEqMask => mask("u64(1) << lane_id(item)"),
        SubgroupLtMask => mask("first_lanes(lane_id(item))"),
        SubgroupLeMask => mask("first_lanes(lane_id(item) + 1)"),
        SubgroupGeMask => mask("all_lanes(item) & ~first_lanes(lane_id(item))"),
        SubgroupGtMask => mask("all_lanes(item) & ~first_lanes(lane_id(item) + 1)"),
        _ if d >= 3 => return None,
        GlobalInvocationId => format!("item.global_id[{d}]"),
        GlobalSize => format!("global_size(item, {d})"),
        GlobalOffset => format!("global_offset(item, {d})"),
        LocalInvocationId => format!("item.local_id[{d}]"),
        WorkgroupSize | EnqueuedWorkgroupSize => format!("item.group_size[{d}]"),
        WorkgroupId => format!("item.group_id[{d}]"),
        NumWorkgroups => format!("Index(item.launch->groups[{d}])"),
        GlobalLinearId => "global_linear_id(item)".into(),
        LocalInvocationIndex => "local_linear_id(item)".into(),
        SubgroupId => "sub_group_id(item)".into(),
        SubgroupLocalInvocationId => "lane_id(item)".into(),
        SubgroupSize => "lane_count(item)".into(),
        SubgroupMaxSize => "WIDTH".into(),
        NumSubgroups | NumEnqueuedSubgroups => "sub_group_count(item)".into(),
        _ => return None,
    })
}

/// Whether it shows how the range is cut into groups.
fn shows_groups(built_in: BuiltIn) -> bool {
    use BuiltIn::*;
    !matches!(built_in, GlobalInvocationId | GlobalSize | GlobalOffset | GlobalLinearId | SubgroupMaxSize)
}

/// Whether work-items that are neighbours along x may see different values in dimension `d`.
fn varies_along_x(built_in: BuiltIn, d: u32) -> bool {
    use BuiltIn::*;
    match built_in {
        GlobalInvocationId | LocalInvocationId => d == 0,
        GlobalSize | GlobalOffset | WorkgroupSize | EnqueuedWorkgroupSize | WorkgroupId | NumWorkgroups => {
            false
        }
        _ => true,
    }
}

/// A value that is some of a built-in's lanes.
pub struct Read {
    variable: Id,
    lanes: std::ops::Range<u32>,
}

impl Body<'_, '_> {
    /// The built-in variable that `pointer` is a fixed offset into, and that offset.
    pub fn built_in_at(&self, pointer: Id) -> Option<(Id, u64)> {
        let address = self.module.number(pointer).ok()?;
        let variable = address.variable.filter(|&id| self.module.decorations(id).built_in.is_some())?;
        Some((variable, address.bits))
    }

    pub fn built_in_read(&self, instruction: &Instruction) -> Option<Read> {
        let (load, skipped) = match (instruction.op, instruction.operands) {
            (Op::CompositeExtract, &[whole, lane]) => (self.module.definition(whole).ok()?, lane),
            _ => (*instruction, 0),
        };
        let (variable, offset) = self.built_in_at(*load.operands.first().filter(|_| load.op == Op::Load)?)?;
        let (whole, part) = (self.module.pointee_of(variable).ok()?, self.result_type(instruction).ok()?);
        let scalar = whole.scalar().filter(|&scalar| part.scalar() == Some(scalar))?;
        let first = u32::try_from(offset / scalar.size()).ok()?.checked_add(skipped)?;
        let lanes = first..first.checked_add(part.lanes())?;
        (offset.is_multiple_of(scalar.size()) && lanes.end <= whole.lanes())
            .then_some(Read { variable, lanes })
    }

    pub fn read_built_in(&mut self, instruction: &Instruction, read: Read) -> Result<Effect> {
        let (_, lanes) = self.built_in_lanes(&read)?;
        self.define_lanes(instruction, lanes)?;
        let varies =
            self.kind_of(&read).is_some_and(|kind| read.lanes.clone().any(|d| varies_along_x(kind, d)));
        Ok(if varies { Effect::Position } else { Effect::None })
    }

    /// For any other use, the function gets a copy in private memory.
    pub fn built_in_address(&mut self, variable: Id) -> Result<String> {
        if !self.built_in_copies.contains_key(&variable) {
            let ty = self.module.pointee_of(variable)?;
            let (scalar, lanes) = self.built_in_lanes(&Read { variable, lanes: 0..ty.lanes() })?;
            let vector = format!("vec<{scalar}, {}>", lanes.len());
            let address = self.private_storage(&vector, ty.size, ty.alignment);
            let lanes = list(lanes.iter().map(|lane| scalar.wrap(lane)));
            self.declarations += &format!("  store<{}>({address}, {vector}{{{{{lanes}}}}});\n", ty.alignment);
            self.built_in_copies.insert(variable, address);
        }
        Ok(self.built_in_copies[&variable].clone())
    }

    fn kind_of(&self, read: &Read) -> Option<BuiltIn> {
        BuiltIn::from_u32(self.module.decorations(read.variable).built_in?)
    }

    fn built_in_lanes(&mut self, read: &Read) -> Result<(Scalar, Vec<String>)> {
        let (kind, ty) = (self.kind_of(read), self.module.pointee_of(read.variable)?);
        if kind.is_some_and(shows_groups) {
            self.uses(Feature::GroupShape);
        }
        self.unit.dimensions = match kind {
            Some(BuiltIn::GlobalInvocationId) => self.unit.dimensions.max(read.lanes.end),
            Some(BuiltIn::GlobalLinearId) => 3,
            _ => self.unit.dimensions,
        };
        let lanes = read.lanes.clone().map(|d| expression(kind?, d).filter(|_| d < 4)).collect();
        ty.scalar().filter(|scalar| scalar.is_int()).zip(lanes).ok_or_else(|| {
            let name = self.module.name(read.variable).unwrap_or_default();
            invalid!("the built-in {name:?} is not supported, or is of the wrong type")
        })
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
        let comparison = self.module.definition(condition).ok().filter(|found| found.op == Op::ULessThan)?;
        let [value, bound] = comparison.leading().ok()?;
        self.module.signed_literal(bound).filter(|&bound| bound == INT_LIMIT)?;
        self.kind_of(&self.built_in_read(&self.module.definition(value).ok()?)?)
    }
}
