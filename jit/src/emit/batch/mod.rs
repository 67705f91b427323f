//! Writes a kernel a second time for the host, to run a batch of neighbouring work-items in step.
//!
//! Compilers vectorise a loop over work-items only if it holds no other loop and few branches. So this
//! turns the function inside out. Its branches and loops stay outside and steer masks of lanes. Within a
//! block, what all work-items share is computed once, and the rest goes in plain loops over the lanes.
//! `device/host/batch.hpp` has the names that this uses.

mod graph;
mod phis;
mod plan;
mod variation;

use std::collections::HashSet;
use std::ops::Range;

use super::step::{Effect, Record, Step, Variable};
use graph::Graph;
use plan::{Pass, Piece, Plan};
use variation::Variation;

/// Longer kernels would take too long to compile.
const MOST_STEPS: usize = 2000;
const MOST_PASSES: usize = 64;
/// Of the stack, for one lane.
const MOST_COLUMN_BYTES: u64 = 8 << 10;
/// At most.
const LANES: u64 = 32;

pub struct Batched {
    /// The statements of the function, to follow its usual declarations.
    pub code: String,
    /// What it takes besides the usual function's.
    pub stack: u64,
}

/// `None` if the function cannot run in batches, or they would not pay.
pub fn write(mut record: Record) -> Option<Batched> {
    if record.steps().count() + record.blocks.len() > MOST_STEPS {
        return None;
    }
    let graph = Graph::new(&record)?;
    variation::keep_values_that_leave_loops(&mut record, &graph);
    let plan = Plan::new(&record, &graph);
    let barriers: Vec<_> = record.steps().filter(|(_, step)| step.effect == Effect::Barrier).collect();
    let bytes: u64 = plan.columns.values().map(|ty| ty.size.max(4)).sum();
    let is_small = bytes <= MOST_COLUMN_BYTES && plan.passes().count() <= MOST_PASSES;
    let can = is_small && !barriers.iter().any(|&(place, _)| graph.may_overtake_at(place));
    // A batch waits at a barrier as one, and a single block vectorises as it is.
    let pays = !barriers.is_empty() || (record.blocks.len() > 1 && plan.pays());
    (can && pays).then(|| Batched {
        code: Writer { record: &record, plan: &plan, code: String::new() }.function(),
        // Any value may be spilt as a vector.
        stack: LANES * (bytes + 8 * plan.definitions.len() as u64),
    })
}

/// Which lanes a version of a block is written for.
#[derive(Clone, Copy, PartialEq)]
enum Lanes {
    Any,
    All,
    /// Any, but in vectors however few they are.
    AnyInVectors,
}

struct Writer<'r> {
    record: &'r Record<'r>,
    plan: &'r Plan<'r>,
    code: String,
}

fn column_name(column: Variable) -> String {
    format!("{}_{column}", if matches!(column, Variable::Kept(_)) { "kept" } else { "each" })
}

impl Writer<'_> {
    fn line(&mut self, line: impl AsRef<str>) {
        self.code.extend(["  ", line.as_ref(), "\n"]);
    }

    /// `at<label>` is the mask of the lanes that wait to run a block.
    fn function(mut self) -> String {
        for (&column, ty) in &self.plan.columns {
            self.line(format!("Column<{ty}> {};", column_name(column)));
        }
        for (place, block) in self.record.blocks.iter().enumerate() {
            self.line(format!("u32 at{} = {};", block.label, if place == 0 { "batch.mask" } else { "0" }));
        }
        self.blocks(0..self.record.blocks.len(), Lanes::Any);
        self.code
    }

    fn blocks(&mut self, Range { start: mut place, end }: Range<usize>, lanes: Lanes) {
        while place < end {
            let inner = self.record.loops.iter().find(|blocks| blocks.start == place);
            match inner {
                Some(blocks) => self.write_loop(blocks),
                None => self.block(place, lanes),
            }
            place = inner.map_or(place + 1, |blocks| blocks.end);
        }
    }

    /// Columns stay in registers only through a loop that never takes lanes one by one. So an innermost loop
    /// gets a version for whole batches if no lanes part in it, and runs only in vectors if it is light.
    fn write_loop(&mut self, blocks: &Range<usize>) {
        let label = self.record.blocks[blocks.start].label;
        let is_innermost =
            self.record.loops.iter().all(|other| other == blocks || !blocks.contains(&other.start));
        let stays_together = self.record.blocks[blocks.clone()]
            .iter()
            .all(|block| self.plan.variations.is_shared(block.selector));
        let whole = (is_innermost && stays_together).then_some((" == whole_batch", Lanes::All));
        let is_light = is_innermost && self.plan.is_light(blocks.clone());
        let rest = ("", if is_light { Lanes::AnyInVectors } else { Lanes::Any });
        for (test, lanes) in whole.into_iter().chain([rest]) {
            self.line(format!("while (at{label}{test}) {{"));
            self.block(blocks.start, lanes);
            self.blocks(blocks.start + 1..blocks.end, lanes);
            self.line("}");
        }
    }

    fn block(&mut self, place: usize, lanes: Lanes) {
        let (block, pieces) = (&self.record.blocks[place], &self.plan.pieces[place]);
        self.line(format!("if (u32 mask = take(at{})) {{", block.label));
        if lanes == Lanes::All {
            self.line("mask = whole_batch;");
        }
        (0..block.conditions().count()).for_each(|index| self.line(format!("u32 taken{index} = 0;")));
        for piece in pieces {
            match piece {
                Piece::Once(step) => self.code += &step.code,
                Piece::EachLane(pass) => self.pass(pass, place, lanes),
            }
        }
        for (index, edge) in block.edges.iter().enumerate() {
            let send = |chosen: &str| format!("send(mask, {chosen}, at{});", edge.target);
            self.line(match &edge.condition {
                None => send("~0u"),
                Some(condition) if self.plan.variations.is_shared(block.selector) => {
                    format!("if ({condition}) {}", send("~0u"))
                }
                Some(_) => send(&format!("taken{index}")),
            });
        }
        self.line("}");
    }

    fn pass(&mut self, pass: &Pass, place: usize, lanes: Lanes) {
        self.line(match pass.effect() {
            _ if pass.is_scalar => "SCALAR_PASS(",
            Effect::Read | Effect::Write => "VECTOR_PASS(",
            _ if lanes == Lanes::AnyInVectors => "LIGHT_PASS(",
            _ => "PURE_PASS(",
        });
        let mut ready = HashSet::new();
        pass.steps.iter().for_each(|step| self.step(step, &mut ready));
        if let Some(block) = pass.branches {
            block.selector.into_iter().for_each(|selector| self.fetch(selector, &mut ready));
            for (index, condition) in block.conditions().enumerate() {
                self.line(format!("taken{index} |= vote(lane, {condition});"));
            }
        }
        // Last, so that one phi's new value cannot reach another.
        let written = pass.steps.iter().filter_map(|step| Some(step.writes?.0));
        for (variable, column) in written.map(|variable| (variable, self.plan.column(variable))) {
            if self.plan.columns.contains_key(&column) {
                let condition =
                    if self.plan.must_spare_idle_lanes(column, place) { "is_active" } else { "true" };
                self.line(format!("{}.set(lane, {variable}, {condition});", column_name(column)));
            }
        }
        self.line(")");
    }

    fn step(&mut self, step: &Step, ready: &mut HashSet<Variable>) {
        step.reads.iter().for_each(|&read| self.fetch(read, ready));
        if matches!(step.effect, Effect::Position | Effect::Unknown) {
            self.line("move_to(item, batch, lane);");
        }
        self.code += &step.code;
        ready.extend(step.writes.map(|(written, _)| written));
    }

    /// Gives `variable` this lane's value. Working an index out again shows the compiler its stride.
    fn fetch(&mut self, variable: Variable, ready: &mut HashSet<Variable>) {
        match self.plan.variations.of(variable) {
            _ if !ready.insert(variable) => {}
            Variation::Shared => {}
            Variation::Indexed(_) => self.step(self.plan.definitions[&variable], ready),
            Variation::Own => {
                self.line(format!("{variable} = {}.get(lane);", column_name(self.plan.column(variable))))
            }
        }
    }
}
