//! Work that cannot go to a stream yet: commands behind a user event, copies that the host must carry
//! out, and callbacks.
//!
//! It is held here, not on the device, where it would stall unrelated streams that share a hardware
//! queue. One worker thread makes sure that it runs. A thread that waits for it runs it itself, which
//! saves two wake-ups.

use std::collections::{BTreeMap, BTreeSet, HashMap, VecDeque};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use parking_lot::{Condvar, Mutex, MutexGuard};

use super::Event;
use super::event::Outcome;
use super::stream::Dependencies;
use crate::error::{Error, Result, error};

const SHORTEST_NAP: Duration = Duration::from_micros(50);
const LONGEST_NAP: Duration = Duration::from_millis(1);

/// How long the worker keeps napping with nothing to do. A loop that reads a result back in each step
/// then never pays for waking it.
const LINGER: Duration = Duration::from_millis(50);

/// How long a waiting thread polls before it naps.
const SPIN: Duration = Duration::from_micros(200);

/// Tasks are numbered in the order of their submission.
pub type Ticket = u64;

pub struct Task {
    pub ticket: Ticket,
    /// Events that are themselves held. As each resolves, it moves into `after` or `failure`.
    pub blockers: Vec<Arc<Event>>,
    pub after: Dependencies,
    /// Whether `after` must finish before the job runs, and not merely be on a stream.
    pub needs_completion: bool,
    pub failure: Option<Error>,
    pub job: Job,
}

pub enum Job {
    Command(Arc<Event>, Box<dyn FnOnce(Result<Dependencies>) -> Result<Outcome> + Send>),
    /// The program's code, which only the worker runs, since a waiting thread may hold its locks.
    Callback(Box<dyn FnOnce() + Send>),
}

#[derive(Default)]
pub struct Scheduler {
    state: Mutex<State>,
    worker_wake: Condvar,
    waiter_wake: Condvar,
    tickets: AtomicU64,
    /// How many commands are in `State::unfinished`, readable without the lock.
    held_commands: AtomicU64,
}

#[derive(Default)]
struct State {
    /// By the address of the event that each waits for.
    blocked: HashMap<usize, Vec<Task>>,
    /// Waiting for the device.
    watched: BTreeMap<Ticket, Task>,
    commands: BTreeMap<Ticket, Task>,
    callbacks: VecDeque<Task>,
    unfinished: BTreeSet<Ticket>,
    running_commands: usize,
    worker: Worker,
    closed: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Worker {
    #[default]
    Absent,
    Awake,
    Parked,
}

impl Scheduler {
    pub fn next_ticket(&self) -> Ticket {
        self.tickets.fetch_add(1, Ordering::Relaxed)
    }

    /// A number above that of every command held now, if there is one.
    pub fn horizon(&self) -> Option<Ticket> {
        (self.held_commands.load(Ordering::Acquire) > 0).then(|| self.tickets.load(Ordering::Relaxed))
    }

    pub fn has_passed(&self, horizon: Ticket) -> bool {
        self.state.lock().unfinished.first().is_none_or(|&oldest| oldest >= horizon)
    }

    pub fn wait_until_past(&self, horizon: Ticket) {
        let is_held = |state: &mut State| state.unfinished.first().is_some_and(|&oldest| oldest < horizon);
        self.waiter_wake.wait_while(&mut self.state.lock(), is_held);
    }

    /// Takes a task. If the caller says that it will wait for it at once, the worker is left alone.
    pub fn hold(self: &Arc<Self>, task: Task, caller_drives: bool) -> Result {
        let mut state = self.state.lock();
        if !caller_drives && state.worker == Worker::Absent {
            let scheduler = Arc::clone(self);
            let worker = std::thread::Builder::new().name("syclone-events".into());
            if let Err(cause) = worker.spawn(move || scheduler.work()) {
                return Err(error!(OutOfResources, "cannot start the thread for held work: {cause}"));
            }
            state.worker = Worker::Awake;
        }
        if matches!(task.job, Job::Command(..)) {
            state.unfinished.insert(task.ticket);
            self.held_commands.fetch_add(1, Ordering::Release);
        }
        state.place(task);
        if !caller_drives {
            self.nudge_worker(&state);
        }
        Ok(())
    }

    /// Gives an event its outcome and releases what waited for it, unless it already has one.
    pub fn resolve(&self, event: &Event, outcome: Outcome) -> bool {
        self.resolve_locked(&mut self.state.lock(), event, outcome)
    }

    /// Returns once the event has an outcome. Meanwhile it runs commands that were submitted no later.
    pub fn drive(&self, event: &Event) {
        let mut state = self.state.lock();
        let mut idle_since = Instant::now();
        while !event.is_resolved() {
            if let Some(task) = event.ticket().and_then(|ticket| state.take_up_to(ticket)) {
                self.run(&mut state, task);
                idle_since = Instant::now();
            } else if idle_since.elapsed() < SPIN {
                MutexGuard::unlocked(&mut state, std::thread::yield_now);
            } else if state.watched.is_empty() {
                self.waiter_wake.wait(&mut state);
            } else {
                self.waiter_wake.wait_for(&mut state, nap(idle_since));
            }
        }
    }

    /// Runs every command that can run, and stops the worker. Commands behind a user event stay undone.
    pub fn close(&self) {
        let mut state = self.state.lock();
        loop {
            let is_command = |(_, task): &(_, &Task)| matches!(task.job, Job::Command(..));
            let watched = state.watched.iter().find(is_command).map(|(&ticket, _)| ticket);
            if let Some(task) = state.take_up_to(watched.unwrap_or(Ticket::MAX)) {
                self.run(&mut state, task);
            } else if state.running_commands > 0 {
                self.waiter_wake.wait(&mut state);
            } else {
                break;
            }
        }
        state.closed = true;
        self.worker_wake.notify_one();
    }

    fn work(&self) {
        let mut state = self.state.lock();
        let mut idle_since = Instant::now();
        let mut tickets_seen = 0;
        while !state.closed {
            if state.commands.is_empty() && state.callbacks.is_empty() {
                state.poll(Ticket::MAX);
            }
            let command = state.commands.pop_first().map(|(_, task)| task);
            if let Some(task) = command.or_else(|| state.callbacks.pop_front()) {
                self.run(&mut state, task);
                idle_since = Instant::now();
            } else if !state.watched.is_empty() {
                self.worker_wake.wait_for(&mut state, nap(idle_since));
            } else if tickets_seen != self.tickets.load(Ordering::Relaxed) {
                tickets_seen = self.tickets.load(Ordering::Relaxed);
                idle_since = Instant::now();
                self.worker_wake.wait_for(&mut state, LONGEST_NAP);
            } else if idle_since.elapsed() < LINGER {
                self.worker_wake.wait_for(&mut state, LONGEST_NAP);
            } else {
                state.worker = Worker::Parked;
                self.worker_wake.wait(&mut state);
                state.worker = Worker::Awake;
                idle_since = Instant::now();
            }
        }
    }

    /// Whatever a job holds is dropped without the lock, since that may be the last of its context.
    fn run(&self, state: &mut MutexGuard<State>, task: Task) {
        match task.job {
            Job::Callback(call) => MutexGuard::unlocked(state, call),
            Job::Command(event, run) => {
                state.running_commands += 1;
                let after = task.failure.map_or(Ok(task.after), Err);
                let result = MutexGuard::unlocked(state, || catch_unwind(AssertUnwindSafe(|| run(after))));
                let result = result.unwrap_or_else(|_| Err(error!(Internal, "a held command panicked")));
                state.running_commands -= 1;
                state.unfinished.remove(&task.ticket);
                self.held_commands.fetch_sub(1, Ordering::Release);
                self.resolve_locked(
                    state,
                    &event,
                    result.unwrap_or_else(|cause| Outcome::Failed(cause, None)),
                );
                MutexGuard::unlocked(state, || drop(event));
            }
        }
    }

    fn resolve_locked(&self, state: &mut State, event: &Event, outcome: Outcome) -> bool {
        if !event.set_outcome(outcome) {
            return false;
        }
        if let Some(released) = state.blocked.remove(&std::ptr::from_ref(event).addr()) {
            released.into_iter().for_each(|task| state.place(task));
            self.nudge_worker(state);
        }
        self.waiter_wake.notify_all();
        true
    }

    fn nudge_worker(&self, state: &State) {
        let has_ready = !state.commands.is_empty() || !state.callbacks.is_empty();
        if has_ready || state.worker == Worker::Parked {
            self.worker_wake.notify_one();
        }
    }
}

/// Longer the longer nothing has happened, so that a nap adds at most an eighth to a wait.
fn nap(idle_since: Instant) -> Duration {
    (idle_since.elapsed() / 8).clamp(SHORTEST_NAP, LONGEST_NAP)
}

impl State {
    fn place(&mut self, mut task: Task) {
        // A task fails only after all its blockers, so that it never overtakes one in its queue.
        while let Some(blocker) = task.blockers.last() {
            let Some(result) = blocker.add_to(&mut task.after) else {
                return self.blocked.entry(Arc::as_ptr(blocker).addr()).or_default().push(task);
            };
            task.failure = task.failure.or(result.err());
            task.blockers.pop();
        }
        if task.needs_completion && task.failure.is_none() && !task.after.is_complete() {
            self.watched.insert(task.ticket, task);
        } else {
            self.make_ready(task);
        }
    }

    fn make_ready(&mut self, task: Task) {
        match task.job {
            Job::Command(..) => drop(self.commands.insert(task.ticket, task)),
            Job::Callback(_) => self.callbacks.push_back(task),
        }
    }

    /// A fault counts as completion: the job then meets it too.
    fn poll(&mut self, last: Ticket) {
        let is_done = |task: &Task| task.after.poll().unwrap_or(true);
        let done: Vec<_> =
            self.watched.range(..=last).filter(|(_, task)| is_done(task)).map(|(&t, _)| t).collect();
        for ticket in done {
            let task = self.watched.remove(&ticket).expect("it was just seen");
            self.make_ready(task);
        }
    }

    /// A command for a thread that waits for `ticket`. That one it may run early, and block in it.
    fn take_up_to(&mut self, ticket: Ticket) -> Option<Task> {
        if let Some(own) = self.commands.remove(&ticket).or_else(|| self.watched.remove(&ticket)) {
            return Some(own);
        }
        if self.commands.range(..ticket).next().is_none() {
            self.poll(ticket);
        }
        self.commands.first_entry().filter(|oldest| *oldest.key() < ticket).map(|oldest| oldest.remove())
    }
}
