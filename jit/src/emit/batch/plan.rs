//! Cuts each block into steps that are done once and passes over the lanes.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::ops::Range;

use super::graph::Graph;
use super::phis::{self, Phis};
use super::variation::{Variation, Variations};
use crate::emit::step::{Block, Effect, Record, Step, Variable};
use crate::spirv::Type;

/// What a step saves by being vectorised or shared, and what one that is neither loses, in plain operations.
const COSTLY_GAIN: i64 = 10;
const SCALAR_LOSS: i64 = 5;

pub enum Piece<'r> {
    Once(&'r Step<'r>),
    EachLane(Pass<'r>),
}

/// One loop over the lanes.
#[derive(Default)]
pub struct Pass<'r> {
    pub steps: Vec<&'r Step<'r>>,
    /// Whether it is made of steps that vectors cannot do, which would hold back any others.
    pub is_scalar: bool,
    /// The block whose branch each lane takes at the end.
    pub branches: Option<&'r Block<'r>>,
}

pub struct Plan<'r> {
    pub variations: Variations,
    pub definitions: HashMap<Variable, &'r Step<'r>>,
    /// For each block.
    pub pieces: Vec<Vec<Piece<'r>>>,
    /// The variables that carry a value for each lane from one pass to another.
    pub columns: BTreeMap<Variable, &'r Type>,
    phis: Phis,
    graph: &'r Graph,
}

impl Pass<'_> {
    pub fn effect(&self) -> Effect {
        self.steps.iter().map(|step| step.effect).fold(Effect::None, Effect::max)
    }

    /// What it takes from other passes, or from its own last round.
    fn inputs(&self) -> Vec<Variable> {
        let written = self.steps.iter().filter_map(|step| Some(step.writes?.0));
        let own: HashSet<_> = written.filter(|variable| matches!(variable, Variable::Value(_))).collect();
        let reads = self.steps.iter().flat_map(|step| step.reads.iter().copied());
        reads
            .chain(self.branches.and_then(|block| block.selector))
            .filter(|read| !own.contains(read))
            .collect()
    }
}

fn passes_in<'b, 'r>(blocks: &'b [Vec<Piece<'r>>]) -> impl Iterator<Item = &'b Pass<'r>> {
    blocks
        .iter()
        .flatten()
        .filter_map(|piece| if let Piece::EachLane(pass) = piece { Some(pass) } else { None })
}

impl<'r> Plan<'r> {
    pub fn new(record: &'r Record<'r>, graph: &'r Graph) -> Self {
        let variations = Variations::find(record, graph);
        let mut plan = Self {
            definitions: record.steps().filter_map(|(_, step)| Some((step.writes?.0, step))).collect(),
            phis: phis::share_columns(record, graph, &variations),
            graph,
            pieces: Vec::new(),
            columns: BTreeMap::new(),
            variations,
        };
        plan.pieces = record.blocks.iter().map(|block| plan.cut(block)).collect();
        let inputs =
            plan.passes().flat_map(Pass::inputs).filter(|&input| plan.variations.of(input) == Variation::Own);
        plan.columns = inputs.filter_map(|input| Some((plan.column(input), plan.type_of(input)?))).collect();
        plan
    }

    /// The column that holds `variable`.
    pub fn column(&self, variable: Variable) -> Variable {
        self.phis.columns.get(&variable.id()).map_or(variable, |&id| Variable::Incoming(id))
    }

    /// Whether a write to `column` at `place` must leave the cells of idle lanes alone.
    pub fn must_spare_idle_lanes(&self, column: Variable, place: usize) -> bool {
        let mut awaited = self.graph.waiting_places(place).flat_map(|other| &self.phis.awaited[other]);
        match column {
            Variable::Value(_) => false,
            Variable::Kept(_) => true,
            Variable::Incoming(_) => awaited.any(|&phi| self.column(Variable::Incoming(phi)) == column),
        }
    }

    /// Whether these blocks do so little for each lane that idle lanes may as well do it too.
    pub fn is_light(&self, blocks: Range<usize>) -> bool {
        let is_light = |step: &&Step| {
            step.effect <= Effect::None
                && step.writes.is_none_or(|(_, ty)| ty.scalar().is_some() && ty.lanes() == 1)
        };
        passes_in(&self.pieces[blocks]).all(|pass| pass.steps.iter().all(is_light))
    }

    /// Whether it copies a column onto itself.
    fn is_redundant(&self, step: &Step) -> bool {
        match (step.effect, &step.reads[..], step.writes) {
            (Effect::Copy, &[read], Some((written, _))) => self.column(read) == self.column(written),
            _ => false,
        }
    }

    /// A kernel that mostly moves scattered data is quicker one work-item at a time.
    pub fn pays(&self) -> bool {
        let gain = |step: &Step| match step.effect {
            Effect::Index | Effect::Position | Effect::Copy => 0,
            Effect::Costly => COSTLY_GAIN,
            _ => 1,
        };
        let gain_of_pass = |pass: &Pass| -> i64 {
            pass.steps.iter().map(|step| if pass.is_scalar { -SCALAR_LOSS } else { gain(step) }).sum()
        };
        self.passes().map(gain_of_pass).sum::<i64>() > 0
    }

    pub fn passes(&self) -> impl Iterator<Item = &Pass<'r>> {
        passes_in(&self.pieces)
    }

    fn type_of(&self, variable: Variable) -> Option<&'r Type> {
        Some(self.definitions.get(&variable)?.writes?.1)
    }

    /// Makes passes as long as they can be, by moving shared steps ahead of them.
    fn cut(&self, block: &'r Block<'r>) -> Vec<Piece<'r>> {
        let (mut pieces, mut pass) = (Vec::new(), Pass::default());
        let close = |pass: &mut Pass<'r>, pieces: &mut Vec<_>| {
            let pass = std::mem::take(pass);
            pieces
                .extend((!pass.steps.is_empty() || pass.branches.is_some()).then_some(Piece::EachLane(pass)));
        };
        for step in &block.steps {
            match self.variations.of_step(step) {
                _ if self.is_redundant(step) => {}
                Variation::Indexed(_) => {}
                Variation::Shared => {
                    if step.effect.conflicts_with(pass.effect()) {
                        close(&mut pass, &mut pieces);
                    }
                    pieces.push(Piece::Once(step));
                }
                Variation::Own => {
                    if self.is_scalar(step) != pass.is_scalar {
                        close(&mut pass, &mut pieces);
                    }
                    pass.is_scalar = self.is_scalar(step);
                    pass.steps.push(step);
                }
            }
        }
        if pass.is_scalar {
            close(&mut pass, &mut pieces);
        }
        pass.branches = (!self.variations.is_shared(block.selector)).then_some(block);
        close(&mut pass, &mut pieces);
        pieces
    }

    fn is_scalar(&self, step: &Step) -> bool {
        let is_scattered = |&read: &Variable| {
            self.type_of(read).is_some_and(|ty| ty.pointer().is_ok())
                && self.variations.of(read) == Variation::Own
        };
        step.effect == Effect::Unknown || (step.effect >= Effect::Read && step.reads.iter().any(is_scattered))
    }
}
