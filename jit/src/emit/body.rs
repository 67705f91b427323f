//! The body of the function being written: how instructions read operands and define results.

use std::collections::{HashMap, HashSet};
use std::fmt::Display;

use rspirv::spirv::Op;

use super::Unit;
use super::cpp::{Lane, Value, blob_literal, list};
use super::function::Summary;
use super::library::Feature;
use super::step::Variable;
use crate::error::{Result, bail, ensure, invalid};
use crate::limits;
use crate::link::Symbol;
use crate::spirv::{Id, Instruction, Kind, Number, Scalar, Specialized, Type};

pub struct Body<'u, 'p> {
    pub unit: &'u mut Unit<'p>,
    pub module: &'p Specialized,
    module_index: usize,
    pub declarations: String,
    pub code: String,
    /// The ids that have a variable `v<id>` by now.
    pub defined: HashSet<Id>,
    /// How often each id is an operand in the function, at most.
    pub use_counts: HashMap<Id, u32>,
    pub built_in_copies: HashMap<Id, String>,
    /// The variables that the instruction being written has read.
    pub reads: Vec<Variable>,
    pub summary: Summary,
}

impl<'u, 'p> Body<'u, 'p> {
    pub fn new(unit: &'u mut Unit<'p>, module_index: usize) -> Self {
        let module = &unit.linked.modules[module_index];
        let (declarations, code, defined, use_counts, built_in_copies, reads, summary) = Default::default();
        Self {
            unit,
            module,
            module_index,
            declarations,
            code,
            defined,
            use_counts,
            built_in_copies,
            reads,
            summary,
        }
    }

    pub fn symbol(&self, id: Id) -> Symbol {
        Symbol { module: self.module_index, id }
    }

    pub fn uses(&mut self, feature: Feature) {
        self.unit.features.insert(feature);
    }

    pub fn statement(&mut self, statement: impl Display) {
        self.summary.cost += 1;
        self.code += &format!("  {statement};\n");
    }

    pub fn check_length(&self) -> Result<()> {
        let written = self.code.len() + self.declarations.len();
        ensure!(written <= limits::SOURCE_BYTES, "the C++ is over {} bytes", limits::SOURCE_BYTES);
        Ok(())
    }

    /// The first of `count` numbers for places where work-items meet. They rise in program order.
    pub fn take_sites(&mut self, count: u64) -> String {
        self.summary.sites += count;
        format!("site + {}", self.summary.sites - count)
    }

    fn count_stack(&mut self, bytes: u64) {
        self.summary.stack += bytes.max(8);
        self.summary.cost += bytes / 8;
    }

    pub fn declare(&mut self, ty: &Type, name: impl Display) -> Result<()> {
        ensure!(!matches!(ty.kind, Kind::Void), "a value cannot be void");
        ensure!(ty.size <= limits::PRIVATE_BYTES, "a value is over {} bytes", limits::PRIVATE_BYTES);
        self.count_stack(ty.size);
        self.declarations += &format!("  {ty} {name};\n");
        Ok(())
    }

    /// Sets aside private memory, and gives its address.
    pub fn private_storage(&mut self, ty: impl Display, size: u64, alignment: u64) -> String {
        let name = format!("m{}", self.declarations.len());
        self.uses(Feature::PrivateMemory);
        self.summary.private_memory += size;
        self.count_stack(size + alignment);
        self.declarations += &format!("  alignas({alignment}) {ty} {name};\n");
        format!("ptr(&{name})")
    }

    pub fn result_type(&self, instruction: &Instruction) -> Result<&'p Type> {
        self.module.ty(instruction.result_type)
    }

    /// What a lane of the result holds.
    pub fn result_scalar(&self, instruction: &Instruction) -> Result<Scalar> {
        self.result_type(instruction)?
            .scalar()
            .ok_or_else(|| invalid!("the result is not a scalar or a vector"))
    }

    pub fn define(&mut self, instruction: &Instruction, expression: impl Display) -> Result<()> {
        self.declare(self.result_type(instruction)?, format_args!("v{}", instruction.result))?;
        self.defined.insert(instruction.result);
        self.statement(format_args!("v{} = {expression}", instruction.result));
        Ok(())
    }

    /// Defines a scalar or a vector, converting each of `lanes` to its type.
    pub fn define_lanes(&mut self, instruction: &Instruction, lanes: Vec<String>) -> Result<()> {
        let (ty, scalar) = (self.result_type(instruction)?, self.result_scalar(instruction)?);
        ensure!(
            lanes.len() == ty.lanes() as usize,
            "the result has {} lanes, not {}",
            ty.lanes(),
            lanes.len()
        );
        let lanes = list(lanes.iter().map(|lane| scalar.wrap(lane)));
        self.define(
            instruction,
            if ty.vector_length().is_some() { format!("{ty}{{{{{lanes}}}}}") } else { lanes },
        )
    }

    /// Defines each lane of the result from the same lane of each operand.
    pub fn lanewise(
        &mut self,
        instruction: &Instruction,
        operands: &[Id],
        mut expression: impl FnMut(&[Lane], u32) -> Result<String>,
    ) -> Result<()> {
        let (operands, count) = (self.values(operands)?, self.result_type(instruction)?.lanes());
        let fits = |operand: &Value| operand.ty.vector_length().is_none_or(|length| length == count);
        ensure!(operands.iter().all(fits), "an operand and the result differ in length");
        let lane = |index| {
            let lanes = operands.iter().map(|operand| operand.lane(index)).collect::<Result<Vec<_>>>()?;
            expression(&lanes, index)
        };
        let lanes = (0..count).map(lane).collect::<Result<_>>()?;
        self.define_lanes(instruction, lanes)
    }

    pub fn value(&mut self, id: Id) -> Result<Value<'p>> {
        let ty = self.module.type_of(id)?;
        if !self.defined.contains(&id) {
            let definition = self.module.definition(id)?;
            let constant = self.module.is_at_module_scope(&definition)
                || definition.op == Op::Undef
                || self.built_in_at(id).is_some();
            ensure!(constant, "{definition} is used where it is not defined");
            match ty.scalar().filter(|_| ty.vector_length().is_none()) {
                Some(scalar) => return Ok(Value { text: self.number(self.module.number(id)?, scalar)?, ty }),
                None => self.composite_constant(id, ty)?,
            }
        }
        self.reads.push(Variable::Value(id));
        Ok(Value { text: format!("v{id}"), ty })
    }

    pub fn phi(&mut self, instruction: &Instruction) -> Result<()> {
        let incoming = Variable::Incoming(instruction.result);
        self.reads.push(incoming);
        self.define(instruction, incoming)
    }

    pub fn values(&mut self, ids: &[Id]) -> Result<Vec<Value<'p>>> {
        ids.iter().map(|&id| self.value(id)).collect()
    }

    /// An operand that must have the same C++ type as `ty`.
    pub fn value_like(&mut self, id: Id, ty: &Type) -> Result<Value<'p>> {
        let value = self.value(id)?;
        let shape = |ty: &Type| (ty.scalar(), ty.vector_length(), ty.size, ty.alignment);
        ensure!(shape(value.ty) == shape(ty), "%{id} is of the wrong type");
        Ok(value)
    }

    /// An operand that must be a scalar of an `allowed` type.
    pub fn scalar(&mut self, id: Id, allowed: impl Fn(Scalar) -> bool) -> Result<Lane> {
        let value = self.value(id)?;
        match value.lane(0) {
            Ok(lane) if allowed(lane.scalar) && value.ty.vector_length().is_none() => Ok(lane),
            _ => bail!("%{id} is of the wrong type"),
        }
    }

    pub fn integer(&mut self, id: Id) -> Result<Lane> {
        self.scalar(id, Scalar::is_int)
    }

    pub fn pointer(&mut self, id: Id) -> Result<Lane> {
        self.scalar(id, |scalar| scalar == Scalar::Pointer)
    }

    fn number(&mut self, Number { variable, bits }: Number, scalar: Scalar) -> Result<String> {
        let Some(variable) = variable else { return Ok(scalar.literal(bits)) };
        let address = self.address_of(variable)?;
        Ok(scalar.wrap(if bits == 0 { address } else { format!("{address} + i64({bits}ull)") }))
    }

    /// Gives a vector or an aggregate constant a variable, set at the top of the function.
    fn composite_constant(&mut self, id: Id, ty: &Type) -> Result<()> {
        self.declare(ty, format_args!("v{id}"))?;
        let data = self.module.data(id, ty, &mut self.unit.constant_parts)?;
        let contents = match ty.scalar() {
            Some(scalar) => {
                let lane = |index| scalar.literal(data.read(u64::from(index) * scalar.size(), scalar.size()));
                format!("{{{{{}}}}}", list((0..ty.lanes()).map(lane)))
            }
            None => blob_literal(&data, ty.size, ty.alignment),
        };
        self.declarations += &format!("  v{id} = {ty}{contents};\n");
        for &(offset, variable) in &data.addresses {
            let address = self
                .number(Number { variable: Some(variable), bits: data.read(offset, 8) }, Scalar::Pointer)?;
            self.declarations += &format!("  store<1>(ptr(&v{id}) + {offset}, {address});\n");
        }
        self.defined.insert(id);
        // One instruction may need thousands of these.
        self.check_length()
    }
}
