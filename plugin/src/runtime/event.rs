//! Events: how far a command has come.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock, Weak};

use once_cell::sync::OnceCell;

use super::scheduler::{Job, Task, Ticket};
use super::stream::{Anchor, Dependencies, Marker, Point};
use super::{Context, Queue};
use crate::backend::{MarkerHandle, MemoryKind, NativeHandle};
use crate::error::{Error, Result, bail, ensure, error};
use crate::handle::Header;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CommandKind {
    Launch,
    Marker,
    Barrier,
    User,
    /// An event of the driver's that the program handed over.
    Native,
    NativeCommand,
    Graph,
    HostTask,
    Semaphore {
        signals: bool,
    },
    Allocation(MemoryKind),
    Free,
    /// A marker that is timed even if its queue has no profiling.
    Timestamp,
    BufferRead,
    BufferWrite,
    BufferCopy,
    BufferReadRect,
    BufferWriteRect,
    BufferCopyRect,
    BufferFill,
    Map,
    Unmap,
    ImageRead,
    ImageWrite,
    ImageCopy,
    ImageFill,
    UsmCopy,
    UsmFill,
    UsmCopyRows,
    UsmFillRows,
    Prefetch,
    Advice,
    GlobalRead,
    GlobalWrite,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    /// Held on the host.
    Submitted,
    /// Handed to the device.
    Running,
    Complete,
    /// With the negative code that the program gave to a user event, if this is one.
    Failed(Option<i32>),
}

/// What became of a command once it left the host's hands.
pub(super) enum Outcome {
    OnStream(Point, Option<Timing>),
    /// Done by the host, between these times.
    Done([u64; 2]),
    Native(Arc<Marker>),
    Failed(Error, Option<i32>),
}

pub(super) struct Timing {
    pub anchor: Arc<Anchor>,
    pub markers: [Arc<Marker>; 2],
    pub span: OnceCell<[u64; 2]>,
}

#[repr(C)]
pub struct Event {
    pub(crate) header: Header,
    context: Arc<Context>,
    queue: Weak<Queue>,
    kind: CommandKind,
    /// When the command was submitted, if it is profiled.
    submitted: Option<u64>,
    /// The scheduler's number for a command that it holds.
    ticket: Option<Ticket>,
    /// Whether the command may wait for a user event, and so for ever.
    awaits_user: bool,
    /// A user event counts as complete until it is reopened.
    is_dormant: AtomicBool,
    outcome: OnceLock<Outcome>,
    /// Keeps a marker that native code knows from being reused.
    native: OnceCell<Arc<Marker>>,
}

impl Event {
    pub(super) fn new(context: &Arc<Context>, queue: Weak<Queue>, kind: CommandKind) -> Self {
        Self {
            header: Header::new::<Self>(),
            context: Arc::clone(context),
            queue,
            kind,
            submitted: None,
            ticket: None,
            awaits_user: kind == CommandKind::User,
            is_dormant: (kind == CommandKind::User).into(),
            outcome: OnceLock::new(),
            native: OnceCell::new(),
        }
    }

    /// An event with no command. It is complete unless [`Self::reopen`] is called.
    pub fn user(context: &Arc<Context>) -> Arc<Self> {
        Arc::new(Self::new(context, Weak::new(), CommandKind::User))
    }

    pub fn from_native(context: &Arc<Context>, native: NativeHandle, owned: bool) -> Result<Arc<Self>> {
        context.devices()[0].native()?;
        ensure!(native != 0, InvalidValue, "the native event is null");
        let session = &context.open(context.any_device())?.session;
        Ok(Self::following(context, Arc::new(Marker::adopt(session, MarkerHandle(native), owned))))
    }

    /// An event that stands for whatever the marker was last recorded after.
    pub(super) fn following(context: &Arc<Context>, marker: Arc<Marker>) -> Arc<Self> {
        let mut event = Self::new(context, Weak::new(), CommandKind::Native);
        event.outcome = Outcome::Native(marker).into();
        Arc::new(event)
    }

    /// Makes a pooled event stand for a new command of its queue.
    pub(super) fn reuse(&mut self, kind: CommandKind, submitted: Option<u64>, outcome: Outcome) {
        (self.kind, self.submitted) = (kind, submitted);
        self.outcome = outcome.into();
        self.native.take();
    }

    /// Makes this the event of a command that the scheduler holds behind `blockers`.
    pub(super) fn held(
        mut self,
        ticket: Ticket,
        submitted: Option<u64>,
        blockers: &[Arc<Self>],
    ) -> Arc<Self> {
        (self.ticket, self.submitted) = (Some(ticket), submitted);
        self.awaits_user = blockers.iter().any(|blocker| blocker.awaits_user);
        Arc::new(self)
    }

    /// One event for all that ran on a stream from the start of `first` to the end of `last`.
    pub(super) fn spanning(first: &Self, last: Arc<Self>) -> Arc<Self> {
        let (Outcome::OnStream(_, Some(start)), Outcome::OnStream(point, Some(end))) =
            (first.resolved(), last.resolved())
        else {
            return last;
        };
        let markers = [Arc::clone(&start.markers[0]), Arc::clone(&end.markers[1])];
        let timing = Timing { anchor: Arc::clone(&start.anchor), markers, span: OnceCell::new() };
        let mut event = Self::new(&last.context, last.queue.clone(), last.kind);
        event.reuse(last.kind, first.submitted, Outcome::OnStream(point.clone(), Some(timing)));
        Arc::new(event)
    }

    pub fn context(&self) -> &Arc<Context> {
        &self.context
    }

    pub fn queue(&self) -> Option<Arc<Queue>> {
        self.queue.upgrade()
    }

    pub fn kind(&self) -> CommandKind {
        self.kind
    }

    /// Called when the program releases its last handle.
    #[inline]
    pub(crate) fn abandon(&self) {
        if let Some(Outcome::OnStream(point, _)) = self.outcome.get() {
            point.abandon();
        }
    }

    pub(super) fn ticket(&self) -> Option<Ticket> {
        self.ticket
    }

    pub(super) fn awaits_user(&self) -> bool {
        self.awaits_user
    }

    #[inline]
    fn outcome(&self) -> Option<&Outcome> {
        static DORMANT: Outcome = Outcome::Done([0; 2]);
        self.outcome.get().or_else(|| self.is_dormant.load(Ordering::Relaxed).then_some(&DORMANT))
    }

    pub(super) fn follows(&self, marker: &Arc<Marker>) -> bool {
        matches!(self.outcome(), Some(Outcome::Native(own)) if Arc::ptr_eq(own, marker))
    }

    pub(super) fn is_resolved(&self) -> bool {
        self.outcome().is_some()
    }

    /// Only the scheduler calls this, which has work to release.
    pub(super) fn set_outcome(&self, outcome: Outcome) -> bool {
        self.outcome.set(outcome).is_ok()
    }

    /// Adds the command to `after`, or gives `None` while it is held on the host.
    #[inline]
    pub(super) fn add_to(&self, after: &mut Dependencies) -> Option<Result> {
        match self.outcome()? {
            Outcome::OnStream(point, _) => after.add(point),
            Outcome::Native(marker) => after.add_marker(marker),
            Outcome::Done(_) => {}
            Outcome::Failed(cause, _) => return Some(Err(cause.clone())),
        }
        Some(Ok(()))
    }

    pub fn status(&self) -> Result<Status> {
        let is_complete = match self.outcome() {
            None => return Ok(Status::Submitted),
            Some(Outcome::Failed(_, code)) => return Ok(Status::Failed(*code)),
            Some(Outcome::Done(_)) => true,
            Some(Outcome::OnStream(point, _)) => point.poll()?,
            Some(Outcome::Native(marker)) => marker.is_reached()?,
        };
        Ok(if is_complete { Status::Complete } else { Status::Running })
    }

    pub fn wait(&self) -> Result {
        match self.resolved() {
            Outcome::OnStream(point, _) => point.wait(),
            Outcome::Native(marker) => marker.wait(),
            Outcome::Done(_) => Ok(()),
            Outcome::Failed(cause, _) => Err(cause.clone()),
        }
    }

    /// Waits until the command has left the host's hands.
    pub(super) fn resolved(&self) -> &Outcome {
        if !self.is_resolved() {
            self.context.scheduler.drive(self);
        }
        self.outcome().expect("the scheduler resolved it")
    }

    /// Makes a new user event hold back what waits for it, until [`Self::signal`].
    pub fn reopen(&self) -> Result {
        ensure!(self.kind == CommandKind::User, InvalidObject(Event), "only a user event can be set");
        ensure!(self.outcome.get().is_none(), InvalidOperation, "the event was set before");
        self.is_dormant.store(false, Ordering::Relaxed);
        Ok(())
    }

    /// Completes a user event, or fails it and all that waits for it with a negative code.
    pub fn signal(&self, failure: Option<i32>) -> Result {
        ensure!(self.kind == CommandKind::User, InvalidObject(Event), "only a user event can be set");
        let outcome = failure.map_or(Outcome::Done([0; 2]), |code| {
            Outcome::Failed(error!(DependencyFailed, "a user event was given the error {code}"), Some(code))
        });
        ensure!(self.context.scheduler.resolve(self, outcome), InvalidOperation, "the event was set before");
        Ok(())
    }

    /// Calls back once the event has come as far as `wanted`, or has failed.
    pub fn on_status(
        self: &Arc<Self>,
        wanted: Status,
        callback: impl FnOnce(&Self, Status) + Send + 'static,
    ) -> Result {
        let event = Arc::clone(self);
        let call = move || match event.status().unwrap_or(Status::Failed(None)) {
            Status::Failed(code) => callback(&event, Status::Failed(code)),
            _ => callback(&event, wanted),
        };
        if wanted == Status::Submitted || !matches!(self.status(), Ok(Status::Submitted | Status::Running)) {
            call();
            return Ok(());
        }
        self.call_when_done(call)
    }

    /// An event that completes once the scheduler's thread has run `task` after this one.
    pub(super) fn then(self: &Arc<Self>, task: impl FnOnce() + Send + 'static) -> Result<Arc<Self>> {
        let ticket = self.context.scheduler.next_ticket();
        let done =
            Self::new(&self.context, Weak::new(), self.kind).held(ticket, None, std::slice::from_ref(self));
        let (first, last) = (Arc::clone(self), Arc::clone(&done));
        self.call_when_done(move || {
            let outcome = first.wait().map(|()| task());
            let outcome =
                outcome.map_or_else(|cause| Outcome::Failed(cause, None), |()| Outcome::Done([0; 2]));
            first.context.scheduler.resolve(&last, outcome);
        })?;
        Ok(done)
    }

    fn call_when_done(self: &Arc<Self>, call: impl FnOnce() + Send + 'static) -> Result {
        let scheduler = &self.context.scheduler;
        let task = Task {
            ticket: scheduler.next_ticket(),
            blockers: vec![Arc::clone(self)],
            after: Dependencies::default(),
            needs_completion: true,
            failure: None,
            job: Job::Callback(Box::new(call)),
        };
        scheduler.hold(task, false)
    }

    /// When the command was submitted, in nanoseconds of the host's monotonic clock.
    pub fn submit_time(&self) -> Result<u64> {
        self.submitted.ok_or_else(|| error!(NoProfilingInfo, "the event is not from a queue with profiling"))
    }

    /// When the command started and ended. It waits for the command, as SYCL asks.
    pub fn run_times(&self) -> Result<[u64; 2]> {
        let submitted = self.submit_time()?;
        self.wait()?;
        match self.resolved() {
            Outcome::OnStream(_, Some(Timing { anchor, markers, span })) => {
                span.get_or_try_init(|| anchor.span(submitted, markers)).copied()
            }
            Outcome::Done(times) => Ok(*times),
            _ => bail!(NoProfilingInfo, "the command was not timed"),
        }
    }

    /// A driver event that stays valid, and stands for this command, as long as this event lives.
    pub fn native(&self) -> Result<NativeHandle> {
        self.context.devices()[0].native()?;
        let can_resolve = self.is_resolved() || !self.awaits_user;
        ensure!(
            can_resolve,
            InvalidOperation,
            "an event has no native handle while it waits for a user event"
        );
        let marker = self.native.get_or_try_init(|| {
            let recorded = match self.resolved() {
                Outcome::OnStream(point, Some(timing)) => {
                    point.marker().map(|_| Some(Arc::clone(&timing.markers[1])))?
                }
                Outcome::OnStream(point, None) => point.marker()?,
                Outcome::Native(marker) => Some(Arc::clone(marker)),
                Outcome::Done(_) => None,
                Outcome::Failed(cause, _) => return Err(cause.clone()),
            };
            let session = &self.context.open(self.context.any_device())?.session;
            recorded.map_or_else(|| Marker::create(session, false).map(Arc::new), Ok)
        })?;
        Ok(marker.handle().0)
    }
}
