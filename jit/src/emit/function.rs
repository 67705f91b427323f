//! Writes a function: its signature, its blocks and the branches between them.
//!
//! Every value is a variable declared at the top, which `goto` may not jump over. A phi has a second
//! variable that its predecessors set and its own block reads, so that phis see each other's old values.

use std::collections::{HashMap, HashSet};

use rspirv::spirv::{LoopControl, Op};

use super::Unit;
use super::body::Body;
use super::calls::{self, Reached};
use super::cpp::list;
use super::flow::{self, Block, Flow, Node};
use crate::error::{Result, ensure};
use crate::spirv::{Id, Instruction, Scalar};

/// A function with several callers is inlined up to this cost. The bound keeps code from growing
/// exponentially, yet is high enough that calls seldom keep a kernel's state out of registers.
const INLINED_COST: u64 = 2000;

#[derive(Clone)]
pub struct Formal {
    pub ty: String,
    /// The size and alignment of what the pointer points to, if the callee gets its own copy.
    pub by_value: Option<(u64, u64)>,
}

/// What a caller needs to know of a function.
#[derive(Clone, Default)]
pub struct Summary {
    pub name: String,
    pub result: String,
    pub parameters: Vec<Formal>,
    inlined: bool,
    /// Instructions and words of private memory, with those of the functions inlined into it.
    pub cost: u64,
    /// The places where work-items meet, counted through every call.
    pub sites: u64,
    /// Along the deepest chain of calls.
    pub private_memory: u64,
    deepest_private_memory: u64,
    /// A bound on the stack that a call takes on the host.
    pub stack: u64,
    deepest_stack: u64,
}

impl Summary {
    pub fn add_call(&mut self, callee: &Self) {
        self.deepest_private_memory = self.deepest_private_memory.max(callee.private_memory);
        if callee.inlined {
            self.cost += callee.cost;
            self.stack += callee.stack - callee.deepest_stack;
        }
        self.deepest_stack =
            self.deepest_stack.max(if callee.inlined { callee.deepest_stack } else { callee.stack });
    }
}

pub fn write(unit: &mut Unit, reached: &Reached, is_kernel: bool) -> Result<Summary> {
    let (module, id) = (&unit.linked.modules[reached.function.module], reached.function.id);
    write_body(unit, reached, is_kernel).map_err(|error| match module.name(id) {
        Some(name) if !is_kernel => error.within(format_args!("function {name:?}")),
        _ => error,
    })
}

fn write_body(
    unit: &mut Unit,
    &Reached { function, call_sites }: &Reached,
    is_kernel: bool,
) -> Result<Summary> {
    let name = format!("function{}", unit.functions.len());
    let mut body = Body::new(unit, function.module);
    let module = body.module;
    body.summary.result = module.ty(module.definition(function.id)?.result_type)?.to_string();
    let instructions: Vec<_> = calls::instructions(module, function.id)?.collect();
    let (parameters, blocks) =
        instructions.split_at(instructions.iter().take_while(|i| i.op == Op::FunctionParameter).count());

    let mut formals = Vec::new();
    for parameter in parameters {
        let (id, decorations) = (parameter.result, module.decorations(parameter.result));
        let ty = module.ty(parameter.result_type).map_err(|error| error.within(parameter))?.to_string();
        let restrict = if is_kernel && decorations.no_alias && ty == "ptr" { " RESTRICT" } else { "" };
        formals.push(format!("{ty}{restrict} v{id}"));
        let by_value = decorations
            .by_value
            .then(|| Ok::<_, crate::Error>((module.pointee_of(id)?.size, module.alignment_of(id)?)));
        body.summary.parameters.push(Formal { ty, by_value: by_value.transpose()? });
        body.defined.insert(id);
    }
    let flow = Flow::new(module, blocks)?;
    Writer::new(&mut body, &flow)?.nodes(&flow.order)?;

    let Body { declarations, code, mut summary, .. } = body;
    summary.name = name;
    summary.inlined = call_sites == 1 || summary.cost <= INLINED_COST;
    summary.private_memory += summary.deepest_private_memory;
    summary.stack += summary.deepest_stack;
    ensure!(summary.sites <= u32::MAX.into(), "it has too many group operations");
    let context =
        ["Item &item".to_owned()].into_iter().chain((summary.sites > 0).then(|| "u32 site".to_owned()));
    let (attribute, formals) =
        (if summary.inlined { "INLINE" } else { "OUTLINE" }, list(context.chain(formals)));
    unit.append(&format!(
        "{attribute} {} {}({formals}) {{\n{declarations}{code}}}\n\n",
        summary.result, summary.name
    ))?;
    Ok(summary)
}

struct Writer<'w, 'u, 'p> {
    body: &'w mut Body<'u, 'p>,
    flow: &'w Flow<'p>,
    /// For each block's label, the phis that it feeds, and with which value.
    feeds: HashMap<Id, Vec<(Instruction<'p>, Id)>>,
    /// The headers of the loops around the block being written.
    open_loops: Vec<Id>,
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
                body.declare(ty, format_args!("p{}", phi.result))?;
            }
        }
        Ok(Self { body, flow, feeds, open_loops: Vec::new() })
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
        self.nodes(nodes)?;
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
        for instruction in &block.instructions {
            self.body.instruction(instruction).map_err(|error| error.within(instruction))?;
        }
        for (phi, value) in self.feeds.remove(&block.label).unwrap_or_default() {
            let value = self.body.module.ty(phi.result_type).and_then(|ty| self.body.value_like(value, ty));
            self.body.statement(format_args!(
                "p{} = {}",
                phi.result,
                value.map_err(|error| error.within(phi))?
            ));
        }
        let terminator =
            self.terminator(&block.terminator).map_err(|error| error.within(block.terminator))?;
        self.body.statement(terminator);
        Ok(())
    }

    fn goto(&self, label: Id) -> String {
        format!("goto {}{label}", if self.open_loops.contains(&label) { "again" } else { "b" })
    }

    fn terminator(&mut self, instruction: &Instruction) -> Result<String> {
        Ok(match instruction.op {
            Op::Branch => self.goto(instruction.operand(0)?),
            Op::BranchConditional => {
                let [condition, then, otherwise] = instruction.leading()?;
                let condition = self.body.scalar(condition, |scalar| scalar == Scalar::Bool)?;
                format!("if ({condition}) {}; else {}", self.goto(then), self.goto(otherwise))
            }
            Op::Switch => {
                let selector = self.body.scalar(instruction.operand(0)?, Scalar::is_int)?;
                let case = |&(value, label): &(u64, Id)| {
                    format!("case {}u: {}; ", value & selector.scalar.mask(), self.goto(label))
                };
                let cases: String = flow::cases(self.body.module, instruction)?.iter().map(case).collect();
                format!("switch ({}) {{ {cases}}} {}", selector.wide(), self.goto(instruction.operand(1)?))
            }
            Op::Unreachable => "__builtin_unreachable()".into(),
            _ => {
                let value = instruction.operands.first().map(|&id| self.body.value(id)).transpose()?;
                let ty = value.as_ref().map_or("void".into(), |value| value.ty.to_string());
                ensure!(ty == self.body.summary.result, "it does not return the function's type");
                value.map_or("return".into(), |value| format!("return {value}"))
            }
        })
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
