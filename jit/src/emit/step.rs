//! A record of a function's C++, from which [`batch`](super::batch) can write it again in another order.

use std::collections::HashSet;
use std::fmt;
use std::ops::Range;

use crate::spirv::{Id, Type};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Variable {
    Value(Id),
    /// What a phi's predecessors leave for it.
    Incoming(Id),
    /// The last that a value was, as it is read after its loop. It goes by the value's name.
    Kept(Id),
}

impl Variable {
    pub fn id(self) -> Id {
        let (Self::Value(id) | Self::Incoming(id) | Self::Kept(id)) = self;
        id
    }
}

impl fmt::Display for Variable {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Value(id) | Self::Kept(id) => write!(f, "v{id}"),
            Self::Incoming(id) => write!(f, "p{id}"),
        }
    }
}

/// What a step does besides computing a variable from others.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Effect {
    /// Nothing, and so cheaply that it may be done again wherever its result is needed.
    Index,
    /// It reads where the work-item is along x.
    Position,
    /// It only hands a value on.
    Copy,
    None,
    /// Nothing, but vectors cannot do it.
    Division,
    /// Nothing, but it takes many operations.
    Costly,
    Read,
    Write,
    /// The whole work-group meets.
    Barrier,
    /// Anything: each work-item must do it for itself.
    Unknown,
}

impl Effect {
    /// Whether two steps with these effects must stay in their order.
    pub fn conflicts_with(self, other: Self) -> bool {
        self.min(other) >= Self::Read && self.max(other) >= Self::Write
    }
}

/// The C++ of one instruction.
pub struct Step<'p> {
    pub code: String,
    pub reads: Vec<Variable>,
    pub writes: Option<(Variable, &'p Type)>,
    pub effect: Effect,
}

impl Step<'_> {
    /// Its id, if this is a phi.
    pub fn phi(&self) -> Option<Id> {
        if let [Variable::Incoming(id)] = self.reads[..] { Some(id) } else { None }
    }
}

/// A way out of a block.
pub struct Edge {
    /// At most one of a block's conditions holds. If none does, its last edge, which has none, is taken.
    pub condition: Option<String>,
    pub target: Id,
}

pub struct Block<'p> {
    pub label: Id,
    pub steps: Vec<Step<'p>>,
    pub edges: Vec<Edge>,
    /// What the conditions read.
    pub selector: Option<Variable>,
}

impl Block<'_> {
    pub fn conditions(&self) -> impl Iterator<Item = &str> {
        self.edges.iter().filter_map(|edge| edge.condition.as_deref())
    }
}

#[derive(Default)]
pub struct Record<'p> {
    /// In the order of [`Flow`](super::flow::Flow).
    pub blocks: Vec<Block<'p>>,
    /// The blocks of each loop, inner loops first.
    pub loops: Vec<Range<usize>>,
}

impl<'p> Record<'p> {
    /// Whether it has no effect, and goes only forward.
    pub fn is_pure(&self) -> bool {
        let mut passed = HashSet::new();
        let goes_forward = |block: &Block| {
            passed.insert(block.label) && block.edges.iter().all(|edge| !passed.contains(&edge.target))
        };
        self.blocks.iter().all(goes_forward)
            && self.steps().all(|(_, step)| step.effect < Effect::Read && step.effect != Effect::Position)
    }

    /// Each with its block's place.
    pub fn steps(&self) -> impl Iterator<Item = (usize, &Step<'p>)> {
        (0..).zip(&self.blocks).flat_map(|(place, block)| block.steps.iter().map(move |step| (place, step)))
    }
}
