//! Pieces of work, alone and as the nodes of a graph.

use smallvec::SmallVec;

use super::*;
use crate::error::Result;

/// One call to the driver. It owns nothing: memory and modules outlive all work submitted before
/// their release.
#[derive(Clone, Debug)]
pub enum Step<'a> {
    Launch(Launch<'a>),
    Copy(Copy),
    Fill(Fill<'a>),
    Hint(Hint),
    Team(Launch<'a>, Box<Team>),
    Semaphore(SemaphoreAction),
    Record(MarkerHandle),
    Graph(GraphHandle),
    /// A graph that native code built. It runs only as a node of another.
    Subgraph(NativeHandle),
}

impl Step<'_> {
    #[inline]
    pub fn run(&self, driver: &dyn Driver, stream: StreamHandle) -> Result {
        match self {
            Self::Launch(launch) => return driver.launch(stream, launch),
            Self::Copy(copy) => return driver.copy(stream, copy),
            Self::Fill(fill) => return driver.fill(stream, fill),
            Self::Hint(hint) => driver.hint(stream, hint),
            Self::Team(launch, team) => return driver.launch_team(stream, launch, team),
            Self::Semaphore(action) => return driver.use_semaphore(stream, action),
            Self::Record(marker) => return driver.record(stream, *marker),
            Self::Graph(graph) => return driver.launch_graph(stream, *graph),
            Self::Subgraph(_) => unreachable!("a subgraph is only a node"),
        }
        Ok(())
    }

    pub fn to_static(&self) -> Step<'static> {
        match self {
            Self::Launch(launch) => Step::Launch(launch.to_static(Vec::new())),
            Self::Copy(copy) => Step::Copy(*copy),
            Self::Fill(fill) => Step::Fill(fill.to_static()),
            Self::Hint(hint) => Step::Hint(hint.clone()),
            Self::Team(launch, team) => Step::Team(launch.to_static(Vec::new()), team.clone()),
            Self::Semaphore(action) => Step::Semaphore(*action),
            Self::Record(marker) => Step::Record(*marker),
            Self::Graph(graph) => Step::Graph(*graph),
            Self::Subgraph(graph) => Step::Subgraph(*graph),
        }
    }
}

impl Launch<'_> {
    /// A copy whose arguments reuse the room in `buffer`.
    #[inline]
    pub fn to_static(&self, mut buffer: Vec<u8>) -> Launch<'static> {
        buffer.clear();
        buffer.extend_from_slice(&self.arguments);
        Launch { arguments: buffer.into(), ..*self }
    }
}

impl Launch<'static> {
    /// Becomes a copy of `other`, in the room that it has.
    pub fn assign(&mut self, other: &Launch) {
        *self = other.to_static(std::mem::take(&mut self.arguments).into_owned());
    }
}

#[derive(Clone, Debug)]
pub struct Node<'a> {
    pub step: Step<'a>,
    /// The indices of earlier nodes that must finish first.
    pub after: SmallVec<usize, 2>,
}
