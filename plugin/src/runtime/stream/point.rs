//! Ways to name a moment in a device's work, and to wait for it.

use std::sync::Arc;

use smallvec::SmallVec;

use super::Stream;
use crate::backend::{MarkerHandle, Resource};
use crate::error::Result;
use crate::runtime::session::{Owned, Session};
use crate::runtime::thread;

/// A driver's event.
pub struct Marker {
    handle: MarkerHandle,
    session: Arc<Session>,
    _owned: Option<Owned>,
}

impl Marker {
    pub fn create(session: &Arc<Session>, timed: bool) -> Result<Self> {
        Ok(Self::adopt(session, session.driver().create_marker(timed)?, true))
    }

    pub fn adopt(session: &Arc<Session>, handle: MarkerHandle, owned: bool) -> Self {
        Self {
            handle,
            session: Arc::clone(session),
            _owned: owned.then(|| session.own(Resource::Marker(handle))),
        }
    }

    pub fn handle(&self) -> MarkerHandle {
        self.handle
    }

    pub fn is_reached(&self) -> Result<bool> {
        self.session.driver().is_reached(self.handle)
    }

    pub fn wait(&self) -> Result {
        self.session.driver().wait(self.handle)
    }

    pub fn nanoseconds_since(&self, earlier: &Self) -> Result<i64> {
        self.session.driver().elapsed(earlier.handle, self.handle)
    }
}

/// The end of one command.
#[derive(Clone)]
pub struct Point {
    stream: Arc<Stream>,
    number: u64,
}

impl Point {
    pub(super) fn new(stream: &Arc<Stream>, number: u64) -> Self {
        Self { stream: Arc::clone(stream), number }
    }

    pub fn is_on(&self, stream: &Stream) -> bool {
        std::ptr::eq(&*self.stream, stream)
    }

    pub fn shares_stream(&self, other: &Self) -> bool {
        self.is_on(&other.stream)
    }

    /// Moves up to a point on the same stream, if that is later.
    pub fn advance_to(&mut self, other: &Self) {
        self.number = self.number.max(other.number);
    }

    /// Whether the command is known to be done. It does not ask the driver.
    pub fn is_complete(&self) -> bool {
        self.stream.has_completed(self.number)
    }

    /// Whether the command is done. After an error it no longer runs either.
    pub fn poll(&self) -> Result<bool> {
        self.stream.or_settle(self.probe())
    }

    /// Like [`Self::poll`], but it never waits, so the command may still run after an error.
    pub(super) fn probe(&self) -> Result<bool> {
        if !self.is_complete() && self.stream.pin(self.number) {
            return Ok(false);
        }
        self.ask(Marker::is_reached)
    }

    pub fn wait(&self) -> Result {
        thread::with(|thread| thread.burst_length.set(0));
        self.stream.or_settle(self.ask(|marker| marker.wait().map(|()| true))).map(drop)
    }

    fn ask(&self, is_reached: impl FnOnce(&Marker) -> Result<bool>) -> Result<bool> {
        let Some((number, marker)) = self.stream.mark_for(self.number)? else { return Ok(true) };
        let reached = is_reached(&marker)?;
        if reached {
            self.stream.complete(number);
        }
        Ok(reached)
    }

    /// Notes that nothing will wait for this command alone.
    #[inline]
    pub fn abandon(&self) {
        self.stream.abandon(self.number);
    }

    /// A marker behind the command, unless that is known to be done.
    pub fn marker(&self) -> Result<Option<Arc<Marker>>> {
        Ok(self.stream.mark_for(self.number)?.map(|(_, marker)| marker))
    }
}

/// Work that must finish first. It keeps only the last point of each stream.
#[derive(Clone, Default)]
pub struct Dependencies {
    points: SmallVec<Point, 8>,
    /// Events of native code.
    markers: Vec<Arc<Marker>>,
}

impl Dependencies {
    #[inline]
    pub fn add(&mut self, point: &Point) {
        if point.is_complete() {
            return;
        }
        match self.points.iter_mut().find(|known| known.shares_stream(point)) {
            Some(known) => known.advance_to(point),
            None => self.points.push(point.clone()),
        }
    }

    pub fn add_marker(&mut self, marker: &Arc<Marker>) {
        self.markers.push(Arc::clone(marker));
    }

    /// Keeps a later wait for these from covering later work, even if their events are released.
    pub fn pin(&self) {
        for point in &self.points {
            point.stream.pin(point.number);
        }
    }

    /// Whether new work on `stream` follows all of these as it is.
    #[inline]
    pub fn is_implied_by(&self, stream: &Stream) -> bool {
        self.markers.is_empty() && self.points.iter().all(|point| point.is_on(stream))
    }

    /// Whether one of these is the last work on `stream`, so that following it there costs nothing.
    pub(super) fn ends(&self, stream: &Arc<Stream>) -> bool {
        self.points.iter().any(|point| point.is_on(stream) && point.number == stream.last_point().number)
    }

    /// Whether all is known to be done. It does not ask the driver.
    pub fn is_complete(&self) -> bool {
        self.markers.is_empty() && self.points.iter().all(Point::is_complete)
    }

    /// An error comes only once none runs any more.
    pub fn poll(&self) -> Result<bool> {
        let mut outcome = Ok(true);
        for poll in self.points.iter().map(Point::poll).chain(self.markers.iter().map(|m| m.is_reached())) {
            match poll {
                Ok(false) => return poll,
                _ => outcome = outcome.and(poll),
            }
        }
        outcome
    }

    /// Waits for all, even if one fails.
    pub fn wait(&self) -> Result {
        let waits =
            self.points.iter().map(Point::wait).chain(self.markers.iter().map(|marker| marker.wait()));
        waits.fold(Ok(()), Result::and)
    }

    /// Makes later work on `stream` wait for these, on the device.
    #[inline]
    pub(super) fn order(&self, stream: &Stream) -> Result {
        let follow = |marker: &Marker| stream.session.driver().order_after(stream.handle, marker.handle);
        for point in self.points.iter().filter(|point| !point.is_on(stream)) {
            point.marker()?.map_or(Ok(()), |marker| follow(&marker))?;
        }
        self.markers.iter().try_for_each(|marker| follow(marker))
    }
}
