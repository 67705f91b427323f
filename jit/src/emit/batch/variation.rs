//! Finds which variables differ between the work-items of a batch.
//!
//! Only work-items that are at the same place count, and in a loop they are also in the same round. So a
//! loop's counter is shared even if some leave early. What they read after the loop is a copy that each
//! has kept.

use std::collections::{HashMap, HashSet};

use super::graph::Graph;
use crate::emit::step::{Effect, Record, Step, Variable};

/// The most steps that are worth doing again to have a value.
const LONGEST_RECIPE: u32 = 24;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Variation {
    Shared,
    /// It follows from the work-item's position in this many cheap steps.
    Indexed(u32),
    Own,
}

#[derive(Default)]
pub struct Variations(HashMap<Variable, Variation>);

/// Makes each read of a value outside its loop a read of a kept copy, and adds the steps that keep them.
pub fn keep_values_that_leave_loops(record: &mut Record, graph: &Graph) {
    let homes: HashMap<_, _> = record
        .steps()
        .filter_map(|(place, step)| Some((step.writes?.0, graph.innermost_loop(place)?)))
        .collect();
    let mut kept = HashSet::new();
    for (place, block) in record.blocks.iter_mut().enumerate() {
        for read in block.steps.iter_mut().flat_map(|step| &mut step.reads).chain(&mut block.selector) {
            if let (Variable::Value(id), Some(home)) = (*read, homes.get(read))
                && !home.contains(&place)
            {
                *read = Variable::Kept(id);
                kept.insert(id);
            }
        }
    }
    for block in &mut record.blocks {
        for step in std::mem::take(&mut block.steps) {
            let copy = match step.writes {
                Some((value @ Variable::Value(id), ty)) if kept.contains(&id) => Some(Step {
                    code: String::new(),
                    reads: vec![value],
                    writes: Some((Variable::Kept(id), ty)),
                    effect: Effect::Copy,
                }),
                _ => None,
            };
            block.steps.extend([step].into_iter().chain(copy));
        }
    }
}

impl Variations {
    pub fn find(record: &Record, graph: &Graph) -> Self {
        let phis: HashMap<_, _> =
            record.steps().filter_map(|(place, step)| Some((step.phi()?, place))).collect();
        let (mut found, mut joins, mut diverging) =
            (Self::default(), graph.joins_after_loops(), HashSet::new());
        loop {
            let mut changed = false;
            for (_, step) in record.steps() {
                let Some((written, _)) = step.writes else { continue };
                let variation = match written {
                    Variable::Kept(_) => Variation::Own,
                    Variable::Incoming(id) if phis.get(&id).is_some_and(|place| joins.contains(place)) => {
                        Variation::Own
                    }
                    _ => found.of_step(step),
                };
                if variation > found.of(written) {
                    found.0.insert(written, variation);
                    changed = true;
                }
            }
            for (place, block) in record.blocks.iter().enumerate() {
                if !found.is_shared(block.selector) && diverging.insert(place) {
                    joins.extend(graph.joins_after_branch(place));
                    changed = true;
                }
            }
            if !changed {
                return found;
            }
        }
    }

    pub fn of(&self, variable: Variable) -> Variation {
        self.0.get(&variable).copied().unwrap_or(Variation::Shared)
    }

    pub fn is_shared(&self, variable: Option<Variable>) -> bool {
        variable.is_none_or(|variable| self.of(variable) == Variation::Shared)
    }

    pub fn of_step(&self, step: &Step) -> Variation {
        let recipe = step.reads.iter().try_fold(0, |length, &read| match self.of(read) {
            Variation::Shared => Some(length),
            Variation::Indexed(more) => Some(length + more),
            Variation::Own => None,
        });
        let from_operands = match (step.effect, recipe) {
            (Effect::Unknown, _) => Variation::Own,
            (Effect::Barrier, _) => Variation::Shared,
            (Effect::Position, _) => Variation::Indexed(1),
            (_, Some(0)) => Variation::Shared,
            (Effect::Index, Some(length)) if length < LONGEST_RECIPE => Variation::Indexed(length + 1),
            _ => Variation::Own,
        };
        step.writes.map_or(from_operands, |(written, _)| from_operands.max(self.of(written)))
    }
}
