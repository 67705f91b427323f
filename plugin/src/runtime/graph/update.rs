//! Changes to a finalized graph. They apply to later runs only.

use std::collections::BTreeMap;
use std::sync::Arc;

use parking_lot::MutexGuard;

use super::{Graph, GraphCommand, State};
use crate::error::{Result, ensure, error};
use crate::runtime::queue::Recording;
use crate::runtime::{Event, Kernel, Queue, Range, SavedCall};

#[derive(Clone)]
pub struct RecordedLaunch {
    pub call: SavedCall,
    pub range: Range,
    /// All that it may be changed to. The driver's graph may name any of them until it is destroyed.
    kernels: Arc<[Arc<Kernel>]>,
}

impl RecordedLaunch {
    pub fn new(call: SavedCall, range: Range, alternatives: Vec<Arc<Kernel>>) -> Result<Self> {
        let is_repeated = alternatives.iter().any(|other| Arc::ptr_eq(other, call.kernel()));
        ensure!(!is_repeated, InvalidValue, "{} is listed as an alternative to itself", call.kernel().name());
        Ok(Self {
            kernels: alternatives.into_iter().chain([Arc::clone(call.kernel())]).collect(),
            call,
            range,
        })
    }

    /// Another kernel comes with the arguments that it has now.
    pub fn set_kernel(&mut self, kernel: &Arc<Kernel>) -> Result {
        let is_listed = self.kernels.iter().any(|listed| Arc::ptr_eq(listed, kernel));
        ensure!(is_listed, InvalidValue, "{} was not recorded as an alternative", kernel.name());
        if !Arc::ptr_eq(kernel, self.call.kernel()) {
            self.call = SavedCall::new(kernel);
        }
        Ok(())
    }

    pub(super) fn record(&self, recorder: &Arc<Queue>) -> Result<Recording> {
        recorder.record(|| self.call.launch(recorder, &self.range))
    }
}

impl Graph {
    /// Lets `change` alter the launch of each command. If any fails, the graph stays as it was.
    pub fn update<T>(
        self: &Arc<Self>,
        changes: &[(Arc<GraphCommand>, T)],
        change: impl Fn(&T, &mut RecordedLaunch) -> Result,
    ) -> Result {
        let state = &mut *self.lock_for_update()?;
        let mut changed = BTreeMap::new();
        for (command, details) in changes {
            let is_own = command.graph.as_ptr() == Arc::as_ptr(self);
            ensure!(is_own, InvalidObject(GraphCommand), "the command is of another command buffer");
            let launch =
                changed.remove(&command.index).or_else(|| state.commands[command.index].launch.clone());
            let mut launch = launch.ok_or_else(|| error!(InvalidValue, "the command is not a launch"))?;
            change(details, &mut launch)?;
            changed.insert(command.index, launch);
        }
        let recordings: Vec<_> =
            changed.values().map(|launch| launch.record(&self.recorder)).collect::<Result<_>>()?;

        // A run that is still held on the host needs the driver's graph as it is.
        state.plan.take_if(|_| state.last_run.as_ref().is_some_and(|run| !run.is_resolved()));
        for ((index, launch), recording) in changed.into_iter().zip(recordings) {
            state.plan.take_if(|plan| plan.update(&self.recorder, index, &recording).is_none());
            let command = &mut state.commands[index];
            (command.launch, command.recording) = (Some(launch), recording);
        }
        Ok(())
    }

    fn lock_for_update(&self) -> Result<MutexGuard<'_, State>> {
        let state = self.state.lock();
        ensure!(self.properties.is_updatable, InvalidOperation, "the command buffer was not made updatable");
        ensure!(state.is_final, InvalidOperation, "the command buffer has not been finalized");
        Ok(state)
    }
}

impl GraphCommand {
    pub fn new_event(&self) -> Result<Arc<Event>> {
        let graph = self.graph()?;
        let has_event = graph.lock_for_update()?.commands[self.index].has_event;
        ensure!(has_event, InvalidOperation, "the command was recorded with no event");
        graph.new_event()
    }

    pub fn replace_waits(&self, waits: Vec<Arc<Event>>) -> Result {
        let graph = self.graph()?;
        let mut state = graph.lock_for_update()?;
        let (recorded, given) = (state.waits.get(&self.index).map_or(0, Vec::len), waits.len());
        ensure!(given == recorded, InvalidWaitList, "the command waits for {recorded} events, not {given}");
        state.set_waits(&graph, self.index, waits);
        Ok(())
    }

    fn graph(&self) -> Result<Arc<Graph>> {
        self.graph
            .upgrade()
            .ok_or_else(|| error!(InvalidObject(GraphCommand), "its command buffer was released"))
    }
}
