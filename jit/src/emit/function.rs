//! Writes a function: its signature around its [`blocks`].

use rspirv::spirv::Op;

use super::batch::Batched;
use super::body::Body;
use super::calls::{self, Reached};
use super::cpp::list;
use super::flow::Flow;
use super::library::Feature;
use super::step::{Effect, Record};
use super::{Unit, batch, blocks};
use crate::error::{Result, ensure};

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
    /// The overload that runs a [`batch`] of work-items, if it is a kernel that has one.
    pub batched: Option<String>,
    /// It only computes its result, and does no harm whatever its arguments are.
    pub is_pure: bool,
    inlined: bool,
    /// Instructions and words of private memory, with those of the functions inlined into it.
    pub cost: u64,
    /// Its own, without those of the functions that it calls.
    pub loops: usize,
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
    let (parameters, rest) =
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
    for &operand in rest.iter().flat_map(|instruction| instruction.operands) {
        *body.use_counts.entry(operand).or_default() += 1;
    }
    let record = blocks::write(&mut body, &Flow::new(module, rest)?)?;
    body.summary.loops = record.loops.len();
    body.summary.is_pure =
        record.is_pure() && rest.iter().all(|instruction| instruction.op != Op::Unreachable);
    let batched = (is_kernel && may_run_in_step(&body, &record)).then(|| batch::write(record)).flatten();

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
    summary.batched = batched.map(|Batched { code, stack }| {
        summary.stack += stack;
        format!("INLINE void {}(Batch batch, {formals}) {{\n{declarations}{code}}}\n\n", summary.name)
    });
    Ok(summary)
}

/// Work-items in step share the function's private memory, and one that spins would hold up the one that
/// it waits for.
fn may_run_in_step(body: &Body, record: &Record) -> bool {
    use Feature::*;
    let in_loops = record.loops.iter().flat_map(|blocks| &record.blocks[blocks.clone()]);
    let loops_may_be_atomic =
        in_loops.flat_map(|block| &block.steps).any(|step| step.effect == Effect::Unknown);
    let may_spin = body.unit.uses(Atomic)
        && (loops_may_be_atomic || body.unit.functions.values().any(|callee| !callee.is_pure));
    let callee_waits = body.unit.functions.values().any(|callee| callee.sites > 0);
    let has_obstacle =
        [Assert, Fence, Lockstep, Printf, Volatile].into_iter().any(|feature| body.unit.uses(feature));
    body.unit.is_for_host && body.summary.private_memory == 0 && !may_spin && !has_obstacle && !callee_waits
}
