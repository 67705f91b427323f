//! The order that a queue itself puts on its commands.

use std::sync::Arc;

use crate::runtime::Event;
use crate::runtime::stream::{Dependencies, Point, Stream};

/// How a command stands to the others of its queue. In an in-order queue, each follows all.
#[derive(Clone, Copy, Default)]
pub struct Role {
    pub follows_all: bool,
    pub is_barrier: bool,
}

#[derive(Default)]
pub struct Order {
    /// The queue's last command on each stream. Together they cover all that it has issued.
    tails: Vec<Tail>,
    barrier: Option<Point>,
    /// Together these cover all that the scheduler holds for the queue.
    held: Vec<Arc<Event>>,
    held_barrier: Option<Arc<Event>>,
}

struct Tail {
    point: Point,
    /// Whether the stream already waits for the barrier.
    is_past_barrier: bool,
}

impl Order {
    /// Adds the issued work that a new command must follow, apart from what `stream` already does.
    #[inline]
    pub fn add_issued(&self, role: Role, stream: Option<&Stream>, after: &mut Dependencies) {
        let is_local = |tail: &Tail| stream.is_some_and(|stream| tail.point.is_on(stream));
        if role.follows_all {
            self.tails.iter().filter(|tail| !is_local(tail)).for_each(|tail| after.add(&tail.point));
        } else if let Some(barrier) = &self.barrier
            && !self.tails.iter().any(|tail| is_local(tail) && tail.is_past_barrier)
        {
            after.add(barrier);
        }
    }

    /// Adds the held commands that a new command must follow.
    #[inline]
    pub fn add_held(&mut self, role: Role, blockers: &mut Vec<Arc<Event>>) {
        if self.held.is_empty() {
            return;
        }
        self.held_barrier.take_if(|barrier| barrier.is_resolved());
        if role.follows_all {
            self.held.retain(|event| !event.is_resolved());
            blockers.extend_from_slice(&self.held);
        } else {
            blockers.extend(self.held_barrier.clone());
        }
    }

    /// A command that was held can be issued behind a later barrier or marker, which it neither follows
    /// nor is covered by, unless it holds back all later commands itself.
    #[inline]
    pub fn note_issued(&mut self, role: Role, point: &Point, is_latest: bool) {
        if role.follows_all && (is_latest || role.is_barrier) {
            self.tails.retain(|tail| tail.point.shares_stream(point));
        }
        if role.is_barrier {
            self.barrier = Some(point.clone());
            self.tails.iter_mut().for_each(|tail| tail.is_past_barrier = false);
        }
        if let Some(tail) = self.tails.iter_mut().find(|tail| tail.point.shares_stream(point)) {
            tail.point.advance_to(point);
            tail.is_past_barrier |= is_latest;
        } else {
            self.tails.retain(|tail| !tail.point.is_complete());
            self.tails.push(Tail { point: point.clone(), is_past_barrier: is_latest });
        }
    }

    pub fn note_held(&mut self, role: Role, event: &Arc<Event>) {
        if role.follows_all {
            self.held.clear();
        } else if self.held.len() == self.held.capacity() {
            self.held.retain(|event| !event.is_resolved());
            self.held.reserve(self.held.len());
        }
        self.held.push(Arc::clone(event));
        if role.is_barrier {
            self.held_barrier = Some(Arc::clone(event));
        }
    }
}
