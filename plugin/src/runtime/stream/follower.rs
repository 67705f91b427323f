//! Shows commands on the timeline. A thread for each stream holds a span open while a command runs.

use std::collections::HashMap;
use std::sync::Arc;
use std::thread::{self, JoinHandle};

use crossbeam_channel::Sender;
use parking_lot::Mutex;
use tracing::field::Empty;

use super::{Marker, Stream};
use crate::backend::StreamHandle;

/// A label, and the markers around the command.
type Command = (String, [Arc<Marker>; 2]);
type Follower = (Sender<Command>, JoinHandle<()>);

#[derive(Default)]
pub struct Followers(Mutex<HashMap<usize, Follower>>);

impl Followers {
    #[cold]
    pub fn follow(&self, stream: &Stream, label: String, markers: [Arc<Marker>; 2]) {
        let (mut followers, StreamHandle(key)) = (self.0.lock(), stream.handle);
        if !followers.contains_key(&key) {
            let (sender, commands) = crossbeam_channel::unbounded();
            let follower = thread::Builder::new().name(format!("stream {}", followers.len()));
            let Ok(thread) = follower.spawn(move || commands.iter().for_each(show)) else { return };
            followers.insert(key, (sender, thread));
        }
        followers[&key].0.send((label, markers)).ok();
    }

    /// Returns when all commands have been shown.
    pub fn stop(&self) {
        for (sender, thread) in std::mem::take(&mut *self.0.lock()).into_values() {
            drop(sender);
            thread.join().ok();
        }
    }
}

/// The span lags by the time that a wait takes, so it also gets the device's own measure.
fn show((label, [start, end]): Command) {
    start.wait().ok();
    let span = tracing::trace_span!("command", %label, device_ns = Empty).entered();
    span.record("device_ns", end.wait().and_then(|()| end.nanoseconds_since(&start)).ok());
}
