//! The way of every command: straight to a stream if it can go, and otherwise to the scheduler.

use std::borrow::Cow;
use std::sync::Arc;

use super::order::Role;
use super::staging::Transfer;
use super::{Queue, Route, State};
use crate::backend::{Driver, Step};
use crate::error::{Result, ensure};
use crate::handle::RefList;
use crate::runtime::event::{Outcome, Timing};
use crate::runtime::memory::{Claim, Use};
use crate::runtime::scheduler::{Job, Task};
use crate::runtime::stream::{Dependencies, Mark, Point, Stream};
use crate::runtime::{CommandKind, Event};
use crate::{diagnostics, process};

/// What every call that enqueues says, besides its work.
pub struct Submission<'a> {
    pub kind: CommandKind,
    pub after: RefList<'a, Event>,
    pub blocking: bool,
    pub wants_event: bool,
    /// A launch that the driver will not refuse, so that it can be issued after the call returns.
    pub may_defer: bool,
    /// The kernel's name, for the timeline.
    pub label: Option<&'a str>,
}

impl Submission<'_> {
    /// For a command that waits for no event and gives none.
    pub fn plain(kind: CommandKind, blocking: bool) -> Self {
        Self { kind, after: RefList::EMPTY, blocking, wants_event: false, may_defer: false, label: None }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Command<'a> {
    pub steps: &'a [Step<'a>],
    /// Memory objects that may have to move to the queue's device first.
    pub uses: &'a [Use],
    pub role: Role,
    pub mark: Mark,
    /// What the timeline calls it, if there is one.
    pub label: Option<&'a str>,
    pub may_defer: bool,
    /// Then its dependencies already include the queue's order as it was at submission.
    pub was_held: bool,
}

impl Queue {
    pub(in crate::runtime) fn enqueue(
        self: &Arc<Self>,
        steps: &[Step],
        uses: &[Use],
        submission: Submission,
    ) -> Result<Option<Arc<Event>>> {
        if let Some(recording) = &self.recording {
            return recording.lock().note(steps, uses, &submission).map(|()| None);
        }
        let submitted = self.is_timed(&submission).then(process::now);
        let (mut after, mut blockers) = (Dependencies::default(), Vec::new());
        for event in submission.after.iter() {
            if !Arc::ptr_eq(&self.context, event.context()) {
                self.admit_foreign(&event)?;
            }
            // A failed event is a blocker too, so that the command fails in its turn.
            if !matches!(event.add_to(&mut after), Some(Ok(()))) {
                blockers.push(Arc::clone(&event));
            }
        }
        let is_followed = diagnostics::has_timeline() && !steps.is_empty();
        let label = is_followed
            .then(|| submission.label.map_or_else(|| format!("{:?}", submission.kind), str::to_owned));
        let command = Command {
            label: label.as_deref(),
            steps,
            uses,
            role: self.role(&submission),
            mark: self.mark(&submission),
            may_defer: submission.may_defer && !is_followed,
            was_held: false,
        };

        let mut state = self.state.lock();
        state.order.add_held(command.role, &mut blockers);
        let transfer = self.plan_transfer(&state, steps);
        if transfer.is_some() || !blockers.is_empty() {
            let held = Held { blockers, after, transfer, submitted };
            let (event, caller_drives) = self.hold(&mut state, command, held, &submission)?;
            drop(state);
            if submission.blocking {
                event.wait()?;
            } else if caller_drives {
                event.resolved();
            }
            return Ok(submission.wants_event.then_some(event));
        }

        let (point, timing) = self.issue(&mut state, command, after)?;
        let awaited = submission.blocking.then(|| point.clone());
        let mut event = None;
        if submission.wants_event {
            let create = || Ok(Event::new(&self.context, Arc::downgrade(self), submission.kind));
            let pooled = state.events.acquire(create)?;
            let unique = Arc::get_mut(pooled).expect("only the pool holds it");
            unique.reuse(submission.kind, submitted, Outcome::OnStream(point, timing));
            event = Some(Arc::clone(pooled));
        }
        drop(state);
        awaited.map_or(Ok(()), |point| point.wait())?;
        Ok(event)
    }

    /// Another context's scheduler would never tell ours of its progress, so its command must leave it now.
    #[cold]
    fn admit_foreign(&self, event: &Event) -> Result {
        let is_sibling = Arc::ptr_eq(&self.device().platform(), &event.context().devices()[0].platform());
        ensure!(is_sibling, InvalidObject(Context), "the event belongs to another platform");
        let can_resolve = event.is_resolved() || !event.awaits_user();
        ensure!(can_resolve, InvalidObject(Context), "the event waits for a user event of another context");
        event.resolved();
        Ok(())
    }

    fn is_timed(&self, submission: &Submission) -> bool {
        self.properties.profiling || submission.kind == CommandKind::Timestamp
    }

    fn role(&self, submission: &Submission) -> Role {
        if !self.properties.out_of_order {
            return Role { follows_all: true, is_barrier: false };
        }
        let only_orders = matches!(
            submission.kind,
            CommandKind::Semaphore { .. }
                | CommandKind::Marker
                | CommandKind::Barrier
                | CommandKind::Timestamp
                | CommandKind::NativeCommand
        );
        Role {
            follows_all: only_orders && submission.after.is_empty(),
            is_barrier: matches!(
                submission.kind,
                CommandKind::Barrier | CommandKind::Semaphore { signals: false }
            ),
        }
    }

    /// Whatever may be waited for gets its own marker, so that the wait covers no later work.
    fn mark(&self, submission: &Submission) -> Mark {
        if submission.wants_event && self.is_timed(submission) {
            Mark::Timed
        } else if submission.wants_event || submission.blocking || submission.kind == CommandKind::Barrier {
            Mark::End
        } else {
            Mark::Lazy
        }
    }

    /// Puts a command on a stream.
    #[inline]
    pub(super) fn issue(
        &self,
        state: &mut State,
        command: Command,
        mut after: Dependencies,
    ) -> Result<(Point, Option<Timing>)> {
        let stream = self.stream_for(&after)?;
        if !command.was_held {
            state.order.add_issued(command.role, Some(&stream), &mut after);
        }
        if command.role.follows_all && matches!(self.route, Route::Lanes(_)) {
            state.add_native_work(&mut after)?;
        }
        if command.mark == Mark::Timed && !state.anchor.as_ref().is_some_and(|a| a.is_fresh(process::now())) {
            let opened = self.context.open(self.device)?;
            state.anchor = Some(opened.clock.anchor(&opened.streams)?);
        }

        let mut claim = Claim::bring(command.uses, self.device, &stream, &mut after)?;
        let work =
            |driver: &dyn Driver, handle| command.steps.iter().try_for_each(|step| step.run(driver, handle));
        let deferred = match command.steps {
            [Step::Launch(launch)] if command.may_defer && after.is_implied_by(&stream) => {
                self.context.pump.offer(&stream, launch, command.mark)?
            }
            _ => None,
        };
        let mark = if command.label.is_some() { Mark::Timed } else { command.mark };
        let submitted = deferred.map_or_else(|| stream.submit(&after, mark, work), Ok)?;
        if let (Some(label), Some(markers)) = (command.label, &submitted.timed) {
            self.context.followers.follow(&stream, label.to_owned(), markers.clone());
        }
        claim.note_use(&submitted.point);

        let is_latest = !command.was_held || !self.properties.out_of_order;
        state.order.note_issued(command.role, &submitted.point, is_latest);
        let timing = submitted.timed.and_then(|markers| {
            Some(Timing { anchor: state.anchor.clone()?, markers, span: Default::default() })
        });
        Ok((submitted.point, timing))
    }

    #[inline]
    fn stream_for(&self, after: &Dependencies) -> Result<Cow<'_, Arc<Stream>>> {
        Ok(match &self.route {
            Route::Leased(lease) => Cow::Borrowed(lease.stream()),
            Route::Adopted(stream) => Cow::Borrowed(stream),
            Route::Lanes(set) => Cow::Owned(self.streams()?.lane(*set, after)?),
        })
    }

    /// Hands a command to the scheduler. It gives the event, and whether the caller must run the command.
    #[cold]
    fn hold(
        self: &Arc<Self>,
        state: &mut State,
        command: Command,
        Held { blockers, mut after, transfer, submitted }: Held,
        submission: &Submission,
    ) -> Result<(Arc<Event>, bool)> {
        state.order.add_issued(command.role, None, &mut after);
        after.pin();
        let needs_completion = transfer.is_some_and(|transfer| transfer.blocks_on_dependencies());
        let is_quick = blockers.is_empty()
            && transfer.is_some_and(|transfer| transfer.is_small())
            && (!needs_completion || submission.blocking || after.poll()?);
        let caller_drives = submission.blocking || is_quick;

        let scheduler = &self.context.scheduler;
        let ticket = scheduler.next_ticket();
        let event = Event::new(&self.context, Arc::downgrade(self), submission.kind)
            .held(ticket, submitted, &blockers);
        let steps: Vec<_> = command.steps.iter().map(Step::to_static).collect();
        let (queue, uses, role, mark) = (Arc::clone(self), command.uses.to_vec(), command.role, command.mark);
        let label = command.label.map(str::to_owned);
        let run = move |after: Result<Dependencies>| {
            let command = Command {
                steps: &steps,
                uses: &uses,
                role,
                mark,
                label: label.as_deref(),
                may_defer: false,
                was_held: true,
            };
            let outcome = after.and_then(|after| queue.run_held(command, transfer, after));
            outcome.inspect_err(|cause| queue.state.lock().failure = Some(cause.clone()))
        };
        let job = Job::Command(Arc::clone(&event), Box::new(run));
        scheduler
            .hold(Task { ticket, blockers, after, needs_completion, failure: None, job }, caller_drives)?;
        state.order.note_held(role, &event);
        Ok((event, caller_drives))
    }

    fn run_held(&self, command: Command, transfer: Option<Transfer>, after: Dependencies) -> Result<Outcome> {
        match transfer {
            Some(transfer) => transfer.run(self, command, after),
            None => self
                .issue(&mut self.state.lock(), command, after)
                .map(|(p, timing)| Outcome::OnStream(p, timing)),
        }
    }
}

/// What a command has gathered by the time it turns out that it must be held.
struct Held {
    blockers: Vec<Arc<Event>>,
    after: Dependencies,
    transfer: Option<Transfer>,
    submitted: Option<u64>,
}
