//! Calls that record a command in a graph. Each makes the call that would enqueue it.

#![allow(clippy::too_many_arguments, reason = "the ABIs set the signatures")]

use std::sync::Arc;

use super::commands::*;
use crate::boundary::{Created, Enqueue, Extract, Opaque, Out, Pointer, extract, slice};
use crate::error::Result;
use crate::handle::{Ref, RefList};
use crate::runtime::*;

type Triple = [usize; 3];

/// What a command follows, and the places for what the caller wants of it.
pub struct Append<'a> {
    after: &'a [u32],
    waits: RefList<'a, Event>,
    sync_point: Option<Out<u32>>,
    event: Option<Created<Event>>,
    handle: Option<Created<GraphCommand>>,
}

extract! {
    impl[] Append<'_>, |count: u32, after: *const u32, sync_point: *mut u32| {
        // SAFETY: the contract of `extract`.
        let (after, sync_point) = unsafe { (slice(after, count as usize)?, Option::extract((sync_point, ())).0?) };
        Ok(Append { after, waits: RefList::EMPTY, sync_point, event: None, handle: None })
    }
    impl[E: Opaque<Object = Event>, C: Opaque<Object = GraphCommand>] Append<'_>, |count: u32, after: *const u32,
        wait_count: u32, waits: *const *mut E, sync_point: *mut u32, event: *mut *mut E, handle: *mut *mut C| {
        // SAFETY: the contract of `extract`.
        unsafe {
            let append = Append::extract((count, (after, (sync_point, ())))).0?;
            let Enqueue { after: waits, event } = Extract::extract((wait_count, (waits, (event, ())))).0?;
            Ok(Append { waits, event, handle: Option::extract((handle, ())).0?, ..append })
        }
    }
}

impl Append<'_> {
    pub fn place(self, record: impl FnOnce(Placement) -> Result<Recorded>) -> Result {
        let (wants_event, wants_handle) = (self.event.is_some(), self.handle.is_some());
        let recorded = record(Placement { after: self.after, waits: self.waits, wants_event, wants_handle })?;
        self.sync_point.inspect(|place| place.set(recorded.sync_point));
        self.handle.zip(recorded.handle).map_or(Ok(()), |(place, handle)| place.lend(&handle))?;
        self.event.zip(recorded.event).map_or(Ok(()), |(place, event)| place.give(event))
    }

    pub fn to(
        self,
        graph: &Arc<Graph>,
        memory: Vec<Arc<Memory>>,
        enqueue: impl FnOnce(Ref<Queue>, Enqueue) -> Result,
    ) -> Result {
        let enqueue =
            |queue: &Arc<Queue>| Ref::lend(queue, |queue| enqueue(queue, Enqueue::without_waits(None)));
        self.place(|placement| graph.record(placement, memory, enqueue))
    }

    pub fn launch(
        self,
        graph: &Arc<Graph>,
        call: SavedCall,
        range: Range,
        alternatives: RefList<Kernel>,
    ) -> Result {
        let launch = RecordedLaunch::new(call, range, alternatives.to_vec())?;
        self.place(|placement| graph.record_launch(placement, launch))
    }
}

pub fn finalize_graph(graph: Ref<Graph>) -> Result {
    graph.finalize()
}

pub fn run_graph(queue: Ref<Queue>, graph: Ref<Graph>, enqueue: Enqueue) -> Result {
    enqueue.submit(CommandKind::Graph, false, |submission| graph.run(&queue, submission))
}

pub fn record_usm_copy(graph: Ref<Graph>, to: Pointer, from: Pointer, size: usize, append: Append) -> Result {
    append.to(&graph, vec![], |queue, enqueue| copy_usm(queue, false, to, from, size, enqueue))
}

pub fn record_usm_fill(
    graph: Ref<Graph>,
    to: Pointer,
    pattern: &[u8],
    size: usize,
    append: Append,
) -> Result {
    append.to(&graph, vec![], |queue, enqueue| fill_usm(queue, to, pattern, size, enqueue))
}

pub fn record_buffer_fill(
    graph: Ref<Graph>,
    buffer: Ref<Memory>,
    pattern: &[u8],
    offset: usize,
    size: usize,
    append: Append,
) -> Result {
    append.to(&graph, vec![Arc::clone(&buffer)], |queue, enqueue| {
        fill_buffer(queue, buffer, pattern, offset, size, enqueue)
    })
}

pub fn record_read(
    graph: Ref<Graph>,
    buffer: Ref<Memory>,
    offset: usize,
    size: usize,
    to: Pointer,
    append: Append,
) -> Result {
    append.to(&graph, vec![Arc::clone(&buffer)], |queue, enqueue| {
        read_buffer(queue, buffer, false, offset, size, to, enqueue)
    })
}

pub fn record_write(
    graph: Ref<Graph>,
    buffer: Ref<Memory>,
    offset: usize,
    size: usize,
    from: Pointer,
    append: Append,
) -> Result {
    append.to(&graph, vec![Arc::clone(&buffer)], |queue, enqueue| {
        write_buffer(queue, buffer, false, offset, size, from, enqueue)
    })
}

pub fn record_buffer_copy(
    graph: Ref<Graph>,
    from: Ref<Memory>,
    to: Ref<Memory>,
    from_offset: usize,
    to_offset: usize,
    size: usize,
    append: Append,
) -> Result {
    append.to(&graph, vec![Arc::clone(&from), Arc::clone(&to)], |queue, enqueue| {
        copy_buffer(queue, from, to, from_offset, to_offset, size, enqueue)
    })
}

pub fn record_rectangle_read(
    graph: Ref<Graph>,
    buffer: Ref<Memory>,
    origin: Triple,
    host_origin: Triple,
    extent: Triple,
    pitches: Pitches,
    host_pitches: Pitches,
    host: Pointer,
    append: Append,
) -> Result {
    append.to(&graph, vec![Arc::clone(&buffer)], |queue, enqueue| {
        read_rectangle(
            queue,
            buffer,
            false,
            origin,
            host_origin,
            extent,
            pitches,
            host_pitches,
            host,
            enqueue,
        )
    })
}

pub fn record_rectangle_write(
    graph: Ref<Graph>,
    buffer: Ref<Memory>,
    origin: Triple,
    host_origin: Triple,
    extent: Triple,
    pitches: Pitches,
    host_pitches: Pitches,
    host: Pointer,
    append: Append,
) -> Result {
    append.to(&graph, vec![Arc::clone(&buffer)], |queue, enqueue| {
        write_rectangle(
            queue,
            buffer,
            false,
            origin,
            host_origin,
            extent,
            pitches,
            host_pitches,
            host,
            enqueue,
        )
    })
}

pub fn record_rectangle_copy(
    graph: Ref<Graph>,
    from: Ref<Memory>,
    to: Ref<Memory>,
    from_origin: Triple,
    to_origin: Triple,
    extent: Triple,
    from_pitches: Pitches,
    to_pitches: Pitches,
    append: Append,
) -> Result {
    append.to(&graph, vec![Arc::clone(&from), Arc::clone(&to)], |queue, enqueue| {
        copy_rectangle(queue, from, to, from_origin, to_origin, extent, from_pitches, to_pitches, enqueue)
    })
}
