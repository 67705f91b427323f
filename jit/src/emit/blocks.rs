//! Writes a function's blocks and the branches between them.
//!
//! Every value is a variable declared at the top, which `goto` may not jump over. A phi has a second
//! variable that its predecessors set and its own block reads, so that phis see each other's old values.

use std::collections::{HashMap, HashSet};

use rspirv::spirv::{LoopControl, Op};

use super::body::Body;
use super::flow::{self, Block, Flow, Node};
use super::step::{self, Edge, Effect, Record, Step, Variable};
use crate::error::{Result, ensure};
use crate::spirv::{Id, Instruction, Scalar};

pub fn write<'p>(body: &mut Body<'_, 'p>, flow: &Flow<'p>) -> Result<Record<'p>> {
    let mut writer = Writer::new(body, flow)?;
    writer.nodes(&flow.order)?;
    Ok(writer.record)
}

struct Writer<'w, 'u, 'p> {
    body: &'w mut Body<'u, 'p>,
    flow: &'w Flow<'p>,
    /// For each block's label, the phis that it feeds, and with which value.
    feeds: HashMap<Id, Vec<(Instruction<'p>, Id)>>,
    /// The headers of the loops around the block being written.
    open_loops: Vec<Id>,
    record: Record<'p>,
}

impl<'w, 'u, 'p> Writer<'w, 'u, 'p> {
    fn new(body: &'w mut Body<'u, 'p>, flow: &'w Flow<'p>) -> Result<Self> {
        let mut predecessors = vec![HashSet::new(); flow.blocks.len()];
        for block in &flow.blocks {
            block.successors.iter().for_each(|&next| _ = predecessors[next].insert(block.label));
        }
        let mut feeds = HashMap::<_, Vec<_>>::new();
        for (block, predecessors) in flow.blocks.iter().zip(&predecessors) {
            for phi in block.instructions.iter().filter(|instruction| instruction.op == Op::Phi) {
                let incoming: HashMap<_, _> =
                    phi.operands.as_chunks().0.iter().map(|&[value, from]| (from, value)).collect();
                let complete = predecessors.iter().all(|label| incoming.contains_key(label));
                ensure!(
                    complete && !predecessors.is_empty(),
                    "{phi} lacks a value for one of its predecessors"
                );
                predecessors
                    .iter()
                    .for_each(|label| feeds.entry(*label).or_default().push((*phi, incoming[label])));
                let ty = body.module.ty(phi.result_type).map_err(|error| error.within(phi))?;
                body.declare(ty, Variable::Incoming(phi.result))?;
            }
        }
        Ok(Self { body, flow, feeds, open_loops: Vec::new(), record: Record::default() })
    }

    fn nodes(&mut self, nodes: &[Node]) -> Result<()> {
        nodes.iter().try_for_each(|node| match node {
            Node::Block(index) => self.block(&self.flow.blocks[*index]),
            Node::Loop { header, body } => self.write_loop(&self.flow.blocks[*header], body),
        })
    }

    fn write_loop(&mut self, header: &Block, nodes: &[Node]) -> Result<()> {
        let (label, sites_before) = (header.label, self.body.summary.sites);
        let direct =
            nodes.iter().filter_map(|node| if let Node::Block(index) = node { Some(index) } else { None });
        let hint =
            direct.filter_map(|&index| self.flow.blocks[index].instructions.last()).find_map(unroll_hint);
        self.body.code += &format!("b{label}:;\n  {} for (;;) {{\n", hint.unwrap_or_default());
        self.open_loops.push(label);
        let first = self.record.blocks.len();
        self.nodes(nodes)?;
        self.record.loops.push(first..self.record.blocks.len());
        self.open_loops.pop();
        self.body.code += &format!("again{label}:;\n");
        if self.body.summary.sites > sites_before {
            // No work-item may start the next round while another is still in a branch of this one.
            let site = self.body.take_sites(1);
            self.body.statement(format_args!("reconverge(item, {site})"));
        }
        self.body.code += "  }\n";
        Ok(())
    }

    fn block(&mut self, block: &Block<'p>) -> Result<()> {
        if self.open_loops.last() != Some(&block.label) {
            self.body.code += &format!("b{}:;\n", block.label);
        }
        let mut steps = Vec::new();
        for instruction in &block.instructions {
            let result = Variable::Value(instruction.result);
            steps.push(self.step(instruction, result, |body| body.instruction(instruction))?);
        }
        for (phi, value) in self.feeds.remove(&block.label).unwrap_or_default() {
            let incoming = Variable::Incoming(phi.result);
            steps.push(self.step(&phi, incoming, |body| {
                let value = body.value_like(value, body.result_type(&phi)?)?;
                body.statement(format_args!("{incoming} = {value}"));
                Ok(Effect::Copy)
            })?);
        }
        steps.retain(|step| !step.code.is_empty());
        let edges = self.terminator(&block.terminator).map_err(|error| error.within(block.terminator))?;
        let selector = self.body.reads.drain(..).next();
        self.record.blocks.push(step::Block { label: block.label, steps, edges, selector });
        Ok(())
    }

    /// Notes what `write` writes for `instruction`, whose result, if it has one, goes in `variable`.
    fn step(
        &mut self,
        instruction: &Instruction,
        variable: Variable,
        write: impl FnOnce(&mut Body<'u, 'p>) -> Result<Effect>,
    ) -> Result<Step<'p>> {
        let start = self.body.code.len();
        let effect = write(self.body).map_err(|error| error.within(instruction))?;
        let ty = (instruction.result_type != 0).then(|| self.body.result_type(instruction).ok()).flatten();
        let (code, reads) = (self.body.code[start..].to_owned(), std::mem::take(&mut self.body.reads));
        Ok(Step { code, reads, writes: ty.map(|ty| (variable, ty)), effect })
    }

    fn goto(&self, label: Id) -> String {
        format!("goto {}{label}", if self.open_loops.contains(&label) { "again" } else { "b" })
    }

    fn terminator(&mut self, instruction: &Instruction) -> Result<Vec<Edge>> {
        let otherwise = |target| Edge { condition: None, target };
        let (statement, edges) = match instruction.op {
            Op::Branch => {
                let target = instruction.operand(0)?;
                (self.goto(target), vec![otherwise(target)])
            }
            Op::BranchConditional => {
                let [condition, then, or_else] = instruction.leading()?;
                let condition = self.body.scalar(condition, |scalar| scalar == Scalar::Bool)?.text;
                let statement = format!("if ({condition}) {}; else {}", self.goto(then), self.goto(or_else));
                (statement, vec![Edge { condition: Some(condition), target: then }, otherwise(or_else)])
            }
            Op::Switch => {
                let [selector, default] = instruction.leading()?;
                let selector = self.body.integer(selector)?;
                let (mut cases, mut edges) = (String::new(), Vec::new());
                for (value, target) in flow::cases(self.body.module, instruction)? {
                    cases += &format!("case {value}u: {}; ", self.goto(target));
                    edges.push(Edge { condition: Some(format!("{selector} == {value}u")), target });
                }
                edges.push(otherwise(default));
                (format!("switch ({}) {{ {cases}}} {}", selector.wide(), self.goto(default)), edges)
            }
            Op::Unreachable => ("__builtin_unreachable()".into(), Vec::new()),
            _ => {
                let value = instruction.operands.first().map(|&id| self.body.value(id)).transpose()?;
                let ty = value.as_ref().map_or("void".into(), |value| value.ty.to_string());
                ensure!(ty == self.body.summary.result, "it does not return the function's type");
                (value.map_or("return".into(), |value| format!("return {value}")), Vec::new())
            }
        };
        self.body.statement(statement);
        Ok(edges)
    }
}

fn unroll_hint(instruction: &Instruction) -> Option<String> {
    let (&control, parameters) = match instruction.op {
        Op::LoopMerge => instruction.operands_from(2).split_first()?,
        Op::LoopControlINTEL => instruction.operands.split_first()?,
        _ => return None,
    };
    let control = LoopControl::from_bits_retain(control);
    if control.contains(LoopControl::DONT_UNROLL) {
        Some("UNROLL(1)".into())
    } else if control.contains(LoopControl::PARTIAL_COUNT) {
        // The five controls from `DependencyLength` to `PeelCount` each put one parameter before it.
        let count = parameters.get((control.bits() & 0xf8).count_ones() as usize)?;
        Some(format!("UNROLL({})", count.clamp(&1, &1024)))
    } else {
        control.contains(LoopControl::UNROLL).then(|| "UNROLL()".into())
    }
}
