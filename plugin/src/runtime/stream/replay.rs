//! Issues runs of launches as graphs, which one stream keeps for reuse.
//!
//! On an H200 a launch costs the host 3.5 µs. As a node of a graph it costs 0.3 µs with new arguments,
//! and 2 µs with a new kernel or range as well. So a graph of the right shape is best, and rewriting
//! any other of that length still pays.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::backlog::Deferred;
use crate::backend::{GraphHandle, Launch, Node, Resource, Step, StreamHandle};
use crate::error::Result;
use crate::runtime::session::{Owned, Session};

/// Lengths are powers of two up to this.
const LONGEST_GRAPH: usize = 32;

const GRAPHS_PER_STREAM: usize = 48;

/// The longest take 200 KB of device memory each.
const GRAPHS_PER_PROCESS: usize = 256;

static GRAPHS: AtomicUsize = AtomicUsize::new(0);

#[derive(Default)]
pub struct Replayer {
    /// The most recently used is last.
    graphs: Vec<Graph>,
    /// Launches since the last build. A build waits for enough to keep its cost at about 1 µs each.
    credit: usize,
    /// A graph must not outlive the module of any of its kernels.
    unloads_seen: usize,
}

struct Graph {
    handle: GraphHandle,
    launches: Vec<Launch<'static>>,
    _owned: Owned,
}

impl Replayer {
    pub fn issue(&mut self, session: &Arc<Session>, stream: StreamHandle, mut run: &[Deferred]) -> Result {
        if std::mem::replace(&mut self.unloads_seen, session.unloads()) != self.unloads_seen {
            self.graphs.clear();
        }
        self.credit += run.len();
        while !run.is_empty() {
            let part = run.split_off(..1 << run.len().min(LONGEST_GRAPH).ilog2()).expect("it is no longer");
            match self.graph_for(session, part) {
                Some(graph) => session.driver().launch_graph(stream, graph)?,
                None => part.iter().try_for_each(|each| session.driver().launch(stream, &each.launch))?,
            }
        }
        Ok(())
    }

    /// A graph that now holds these launches. One that the driver refuses is dropped.
    fn graph_for(&mut self, session: &Arc<Session>, part: &[Deferred]) -> Option<GraphHandle> {
        if part.len() == 1 {
            return None;
        }
        let mut graph = match self.graphs.iter().rposition(|graph| graph.has_shape_of(part)) {
            Some(index) => self.graphs.remove(index),
            None => self.build(session, part).or_else(|| {
                let oldest = self.graphs.iter().position(|graph| graph.launches.len() == part.len())?;
                Some(self.graphs.remove(oldest))
            })?,
        };
        for (index, (held, Deferred { launch, .. })) in graph.launches.iter_mut().zip(part).enumerate() {
            if held != launch {
                session.driver().update_graph(graph.handle, index, launch).ok()?;
                held.assign(launch);
            }
        }
        self.graphs.push(graph);
        self.graphs.last().map(|graph| graph.handle)
    }

    fn build(&mut self, session: &Arc<Session>, part: &[Deferred]) -> Option<Graph> {
        if self.graphs.len() == GRAPHS_PER_STREAM || GRAPHS.load(Relaxed) >= GRAPHS_PER_PROCESS {
            return None;
        }
        self.credit = self.credit.checked_sub(64 + 8 * part.len())?;
        let launches: Vec<_> = part.iter().map(|each| each.launch.clone()).collect();
        let node = |(index, launch): (usize, &Launch<'static>)| Node {
            step: Step::Launch(launch.clone()),
            after: index.checked_sub(1).into_iter().collect(),
        };
        let handle =
            session.driver().create_graph(&launches.iter().enumerate().map(node).collect::<Vec<_>>()).ok()?;
        GRAPHS.fetch_add(1, Relaxed);
        Some(Graph { handle, launches, _owned: session.own(Resource::Graph(handle)) })
    }
}

impl Graph {
    fn has_shape_of(&self, part: &[Deferred]) -> bool {
        let shape = |launch: &Launch| (launch.function, launch.grid, launch.group, launch.local_memory);
        self.launches.len() == part.len()
            && self.launches.iter().zip(part).all(|(held, each)| shape(held) == shape(&each.launch))
    }
}

impl Drop for Graph {
    fn drop(&mut self) {
        GRAPHS.fetch_sub(1, Relaxed);
    }
}
