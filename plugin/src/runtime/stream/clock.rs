//! Turns the time between markers into the host's monotonic time.
//!
//! Drivers give elapsed time as a 32-bit float, which steps by 250 µs after an hour. So each command
//! is measured from an anchor that is about a second old at most.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use parking_lot::Mutex;

use super::{Marker, Stream, Streams};
use crate::backend::{Priority, StreamKind};
use crate::error::Result;
use crate::process::now;

const ANCHOR_LIFE_NS: u64 = 1_000_000_000;

/// Up to here, a float of milliseconds steps by less than a microsecond.
const PRECISE_SPAN_NS: i64 = 8_000_000_000;

/// An idle stream can sit behind a long kernel in a hardware queue, and submission must not wait for it.
const ANCHOR_PATIENCE_NS: u64 = 5_000_000;

/// A reading takes longer than this if its thread lost the core.
const GOOD_READING_NS: u64 = 20_000;

#[derive(Default)]
pub struct Clock(Mutex<Option<Arc<Anchor>>>);

/// A marker whose time on the host's clock is known.
pub struct Anchor {
    marker: Arc<Marker>,
    /// It may be too early, and rises when a command shows that.
    time: AtomicU64,
}

impl Clock {
    pub fn anchor(&self, streams: &Streams) -> Result<Arc<Anchor>> {
        let previous = self.0.lock().clone();
        if let Some(anchor) = previous.as_ref().filter(|anchor| anchor.is_fresh(now())) {
            return Ok(Arc::clone(anchor));
        }
        let lease = streams.lease(StreamKind::Independent(Priority::High))?;
        let started = now();
        let mut reading = Reading::take(lease.stream(), started)?;
        while reading.uncertainty() > GOOD_READING_NS && now() - started < ANCHOR_PATIENCE_NS {
            let again = Reading::take(lease.stream(), started)?;
            reading = std::cmp::min_by_key(reading, again, Reading::uncertainty);
        }

        // Continue the previous anchor's line where the reading allows, so that times do not jump.
        // Otherwise err early, so that no command seems to end after the wait for it.
        let Reading { marker, earliest, latest } = reading;
        let continued = previous.and_then(|previous| previous.time_of(&marker).ok());
        let time = continued.map_or(earliest, |time| time.clamp(earliest, latest));
        let anchor = Arc::new(Anchor { marker, time: time.into() });
        *self.0.lock() = Some(Arc::clone(&anchor));
        Ok(anchor)
    }
}

/// A marker, and the host's times between which it was reached.
struct Reading {
    marker: Arc<Marker>,
    earliest: u64,
    latest: u64,
}

impl Reading {
    fn take(stream: &Stream, started: u64) -> Result<Self> {
        let mut earliest = now();
        let marker = stream.record(&mut stream.state.lock(), true)?;
        loop {
            let asked = now();
            if marker.is_reached()? {
                return Ok(Self { marker, earliest, latest: now() });
            } else if asked - started > ANCHOR_PATIENCE_NS {
                return Ok(Self { marker, earliest: asked, latest: u64::MAX });
            }
            earliest = asked;
            if asked - started > GOOD_READING_NS {
                std::thread::yield_now();
            }
        }
    }

    fn uncertainty(&self) -> u64 {
        self.latest - self.earliest
    }
}

impl Anchor {
    pub fn is_fresh(&self, now: u64) -> bool {
        now < self.time.load(Relaxed) + ANCHOR_LIFE_NS
    }

    fn time_of(&self, marker: &Marker) -> Result<u64> {
        Ok(self.time.load(Relaxed).saturating_add_signed(marker.nanoseconds_since(&self.marker)?))
    }

    /// The start and the end of a finished command, neither before `submitted`.
    pub fn span(&self, submitted: u64, [start, end]: &[Arc<Marker>; 2]) -> Result<[u64; 2]> {
        self.marker.wait()?;
        let started = start.nanoseconds_since(&self.marker)?;
        // From the anchor, one command's end and the next one's start round alike and keep their order.
        let ended = match end.nanoseconds_since(&self.marker)? {
            ended if ended < PRECISE_SPAN_NS => ended,
            _ => started + end.nanoseconds_since(start)?,
        };
        // Moving the anchor, and not this command alone, keeps it from overlapping the next.
        let earliest = submitted.saturating_add_signed(-started);
        let time = self.time.fetch_max(earliest, Relaxed).max(earliest);
        Ok([started, ended.max(started)].map(|since_anchor| time.saturating_add_signed(since_anchor)))
    }
}
