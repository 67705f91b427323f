//! Graphs, which the ABIs call command buffers: commands that are recorded once and run many times.
//!
//! A run is one command of its queue. It starts after every event that any of its commands waits for, and
//! their own events complete at its end.

mod plan;
mod update;

use std::collections::BTreeMap;
use std::sync::{Arc, Weak};

use once_cell::sync::OnceCell;
use parking_lot::Mutex;
pub use update::RecordedLaunch;

use self::plan::Plan;
use super::memory::Rental;
use super::queue::Recording;
use super::stream::Marker;
use super::{Context, Device, Event, Memory, Queue, Status, Submission};
use crate::backend::{NativeHandle, OptionalResource, Resource, Step};
use crate::error::{Result, ensure};
use crate::handle::{Header, RefList};

#[derive(Clone, Copy, Debug, Default)]
pub struct GraphProperties {
    pub is_updatable: bool,
    pub is_in_order: bool,
    /// A run is timed if its queue says so. This is only for the query to give back.
    pub has_profiling: bool,
}

#[repr(C)]
pub struct Graph {
    pub(crate) header: Header,
    state: Mutex<State>,
    /// The driver's graph that native code adds to.
    native: OnceCell<(NativeHandle, Rental)>,
    /// Recorded after each run, once a command has an event.
    end: OnceCell<Arc<Marker>>,
    properties: GraphProperties,
    recorder: Arc<Queue>,
}

#[derive(Default)]
struct State {
    /// `None` until it is needed. It comes first so that it is released before the kernels that it runs.
    plan: Option<Plan>,
    commands: Vec<Command>,
    /// By the index of their command.
    waits: BTreeMap<usize, Vec<Arc<Event>>>,
    last_run: Option<Arc<Event>>,
    is_final: bool,
}

#[derive(Default)]
struct Command {
    recording: Recording,
    /// The indices of earlier commands.
    after: Vec<usize>,
    has_event: bool,
    launch: Option<RecordedLaunch>,
    _handle: Option<Arc<GraphCommand>>,
    _memory: Vec<Arc<Memory>>,
    _subgraph: Option<Arc<Graph>>,
}

/// What a program names a command by when it changes it. The graph owns it.
#[repr(C)]
pub struct GraphCommand {
    pub(crate) header: Header,
    graph: Weak<Graph>,
    index: usize,
}

/// What every call that records says, besides its work.
pub struct Placement<'a> {
    /// The sync points of earlier commands.
    pub after: &'a [u32],
    pub waits: RefList<'a, Event>,
    pub wants_event: bool,
    pub wants_handle: bool,
}

pub struct Recorded {
    pub sync_point: u32,
    pub event: Option<Arc<Event>>,
    pub handle: Option<Arc<GraphCommand>>,
}

impl Graph {
    pub fn new(context: &Arc<Context>, device: &Device, properties: GraphProperties) -> Result<Arc<Self>> {
        Ok(Arc::new(Self {
            header: Header::new::<Self>(),
            state: Mutex::default(),
            native: OnceCell::new(),
            end: OnceCell::new(),
            properties,
            recorder: Queue::for_recording(context, device)?,
        }))
    }

    pub fn properties(&self) -> GraphProperties {
        self.properties
    }

    /// Records what `enqueue` gives to its queue, and keeps the memory objects that it names.
    pub fn record(
        self: &Arc<Self>,
        placement: Placement,
        memory: Vec<Arc<Memory>>,
        enqueue: impl FnOnce(&Arc<Queue>) -> Result,
    ) -> Result<Recorded> {
        self.add(placement, || {
            let recording = self.recorder.record(|| enqueue(&self.recorder))?;
            Ok(Command { recording, _memory: memory, ..Command::default() })
        })
    }

    pub fn record_launch(self: &Arc<Self>, placement: Placement, launch: RecordedLaunch) -> Result<Recorded> {
        self.add(placement, || {
            Ok(Command {
                recording: launch.record(&self.recorder)?,
                launch: Some(launch),
                ..Command::default()
            })
        })
    }

    /// Records as one command what `build` adds to the [native graph](Self::native) of `subgraph`.
    pub fn record_native(
        self: &Arc<Self>,
        placement: Placement,
        subgraph: &Arc<Self>,
        build: impl FnOnce(),
    ) -> Result<Recorded> {
        let is_apart = !Arc::ptr_eq(self, subgraph) && subgraph.state.lock().commands.is_empty();
        ensure!(is_apart, InvalidOperation, "a native command needs an empty command buffer of its own");
        self.ensure_device_of(&subgraph.recorder)?;
        let mut recording = Recording::default();
        recording.steps.push(Step::Subgraph(subgraph.native()?));
        self.recorder.call_native(build)?;
        self.add(placement, || {
            Ok(Command { recording, _subgraph: Some(Arc::clone(subgraph)), ..Command::default() })
        })
    }

    /// A driver's graph, whose nodes run as a part of this one. It does not show the recorded commands.
    pub fn native(&self) -> Result<NativeHandle> {
        self.recorder.device().native()?;
        let create = || {
            let session = self.recorder.session()?;
            let graph = session.driver().create_subgraph()?;
            let owned = session.own(Resource::Optional(OptionalResource::Subgraph(graph)));
            Result::Ok((graph, self.recorder.context().allocator.guard(owned)))
        };
        Ok(self.native.get_or_try_init(create)?.0)
    }

    pub fn finalize(&self) -> Result {
        let mut state = self.state.lock();
        ensure!(!state.is_final, InvalidOperation, "the command buffer was finalized before");
        state.plan = Some(Plan::new(self, &state.commands)?);
        state.is_final = true;
        Ok(())
    }

    /// Runs the graph after its last run, on whatever queue that was.
    pub fn run(&self, queue: &Arc<Queue>, submission: Submission) -> Result<Option<Arc<Event>>> {
        self.ensure_device_of(queue)?;
        let state = &mut *self.state.lock();
        ensure!(state.is_final, InvalidOperation, "the command buffer has not been finalized");
        let plan = state.plan.take().map_or_else(|| Plan::new(self, &state.commands), Ok)?;
        let plan = state.plan.insert(plan);

        let mut after = submission.after.to_vec();
        let is_own = |event: &Event| self.end.get().is_some_and(|end| event.follows(end));
        after.extend(state.waits.values().flatten().filter(|event| !is_own(event)).cloned());
        let has_failed =
            |run: &Event| run.ticket().is_some() && matches!(run.status(), Ok(Status::Failed(_)));
        after.extend(state.last_run.clone().filter(|run| !has_failed(run)));
        if self.end.get().is_some() {
            let is_bound = after.iter().all(|event| event.is_resolved() || !event.awaits_user());
            ensure!(is_bound, Unsupported, "a command buffer that has events cannot wait for a user event");
        }
        let run = RefList::lend(&after, |after| {
            plan.enqueue(queue, Submission { after, wants_event: true, ..submission })
        })?;
        state.last_run.clone_from(&run);
        // The events of its commands mean this run only once it is on a stream.
        if let (Some(run), Some(_)) = (&run, self.end.get()) {
            run.resolved();
        }
        Ok(run.filter(|_| submission.wants_event))
    }

    fn add(
        self: &Arc<Self>,
        placement: Placement,
        record: impl FnOnce() -> Result<Command>,
    ) -> Result<Recorded> {
        let mut state = self.state.lock();
        let index = state.commands.len();
        ensure!(!state.is_final, InvalidOperation, "the command buffer has been finalized");
        let may_have_handle = self.properties.is_updatable || !placement.wants_handle;
        ensure!(
            may_have_handle,
            InvalidOperation,
            "only the commands of an updatable command buffer have handles"
        );
        let after: Vec<_> = if self.properties.is_in_order {
            index.checked_sub(1).into_iter().collect()
        } else {
            placement.after.iter().map(|&point| point as usize).collect()
        };
        ensure!(
            after.iter().all(|&earlier| earlier < index),
            InvalidSyncPoint,
            "not all of {after:?} are sync points"
        );

        let command = record()?;
        let event = placement.wants_event.then(|| self.new_event()).transpose()?;
        let graph = Arc::downgrade(self);
        let handle = placement
            .wants_handle
            .then(|| Arc::new(GraphCommand { header: Header::new::<GraphCommand>(), graph, index }));
        state.commands.push(Command {
            after,
            has_event: event.is_some(),
            _handle: handle.clone(),
            ..command
        });
        if !placement.waits.is_empty() {
            state.set_waits(self, index, placement.waits.to_vec());
        }
        Ok(Recorded { sync_point: index as u32, event, handle })
    }

    fn new_event(&self) -> Result<Arc<Event>> {
        let end =
            self.end.get_or_try_init(|| Marker::create(self.recorder.session()?, false).map(Arc::new))?;
        Ok(Event::following(self.recorder.context(), Arc::clone(end)))
    }

    fn ensure_device_of(&self, queue: &Queue) -> Result {
        queue.context().ensure_same(self.recorder.context(), "command buffer")?;
        let is_same = queue.device_index() == self.recorder.device_index();
        ensure!(is_same, InvalidObject(Device), "the command buffer was recorded for another device");
        Ok(())
    }
}

impl State {
    /// A command that waits for an event of its own graph follows every earlier command that has one.
    fn set_waits(&mut self, graph: &Graph, index: usize, waits: Vec<Arc<Event>>) {
        if graph.end.get().is_some_and(|end| waits.iter().any(|event| event.follows(end))) {
            let signalling: Vec<_> = (0..index).filter(|&earlier| self.commands[earlier].has_event).collect();
            self.commands[index].after.extend(signalling);
            self.plan = None;
        }
        self.waits.insert(index, waits);
    }
}
