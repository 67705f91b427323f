//! The steps of one run of a graph.

use std::sync::Arc;

use smallvec::SmallVec;

use super::{Command, Graph};
use crate::backend::{Advice, GraphHandle, Node, Resource, Step};
use crate::error::Result;
use crate::runtime::context::with_room;
use crate::runtime::memory::{Rental, Uses};
use crate::runtime::queue::Recording;
use crate::runtime::{Event, Queue, Submission};

#[derive(Default)]
pub struct Plan {
    steps: Vec<Step<'static>>,
    uses: Uses,
    /// The driver's graph that holds all the work, and the node of each command that is a launch.
    whole: Option<(GraphHandle, Vec<Option<usize>>)>,
    rentals: Vec<Rental>,
}

impl Plan {
    pub(super) fn new(graph: &Graph, commands: &[Command]) -> Result<Self> {
        let (queue, mut plan) = (&graph.recorder, Self::default());
        commands
            .iter()
            .flat_map(|command| &command.recording.uses)
            .for_each(|used| plan.uses.add(used.clone()));
        let native = graph.native.get().map(|&(native, _)| Step::Subgraph(native));
        let steps = || commands.iter().flat_map(|command| &command.recording.steps);

        if queue.device().description().compute.has_fast_graphs {
            // No node can carry a hint, so those go around the graph.
            let hints = |is_late: bool| {
                let to_host = Advice::Prefetch { to_host: true };
                steps().filter(
                    move |step| matches!(step, Step::Hint(hint) if hint.advice.contains(&to_host) == is_late),
                )
            };
            plan.steps.extend(hints(false).cloned());
            let (mut nodes, launches) = connect(commands);
            nodes.extend(native.map(|step| Node { step, after: SmallVec::new() }));
            if !nodes.is_empty() {
                plan.whole = Some((plan.add_graph(queue, &nodes)?, launches));
            }
            plan.steps.extend(hints(true).cloned());
        } else {
            for step in steps().cloned().chain(native) {
                match step {
                    Step::Subgraph(_) => {
                        _ = plan.add_graph(queue, &[Node { step, after: SmallVec::new() }])?
                    }
                    _ => plan.steps.push(step),
                }
            }
        }
        plan.steps.extend(graph.end.get().map(|end| Step::Record(end.handle())));
        Ok(plan)
    }

    pub fn enqueue(&self, queue: &Arc<Queue>, submission: Submission) -> Result<Option<Arc<Event>>> {
        queue.enqueue(&self.steps, self.uses.as_slice(), submission)
    }

    /// Changes a launch in the driver's graph, or gives `None` if that takes a new plan.
    pub fn update(&mut self, queue: &Queue, command: usize, recording: &Recording) -> Option<()> {
        let ((graph, launches), [Step::Launch(launch)]) = (self.whole.as_ref()?, &recording.steps[..]) else {
            return None;
        };
        queue.session().ok()?.driver().update_graph(*graph, launches[command]?, launch).ok()?;
        recording.uses.iter().for_each(|used| self.uses.add(used.clone()));
        Some(())
    }

    fn add_graph(&mut self, queue: &Queue, nodes: &[Node]) -> Result<GraphHandle> {
        let session = queue.session()?;
        let graph = with_room(|| session.driver().create_graph(nodes))?;
        self.rentals.push(queue.context().allocator.guard(session.own(Resource::Graph(graph))));
        self.steps.push(Step::Graph(graph));
        Ok(graph)
    }
}

/// The nodes for the commands, and the node of each command that is a launch. A command with no node passes
/// on what it follows.
fn connect(commands: &[Command]) -> (Vec<Node<'static>>, Vec<Option<usize>>) {
    let (mut nodes, mut launches) = (Vec::new(), Vec::new());
    let mut ends = Vec::<SmallVec<usize, 2>>::new();
    for Command { recording: Recording { steps, .. }, after, .. } in commands {
        let mut after: SmallVec<_, _> =
            after.iter().flat_map(|&earlier| ends[earlier].iter().copied()).collect();
        after.sort_unstable();
        after.dedup();
        launches.push(matches!(steps[..], [Step::Launch(_)]).then_some(nodes.len()));
        for step in steps.iter().filter(|step| !matches!(step, Step::Hint(_))) {
            nodes.push(Node { step: step.clone(), after });
            after = SmallVec::from([nodes.len() - 1]);
        }
        ends.push(after);
    }
    (nodes, launches)
}
