//! Where `tracing` goes: `SYCLONE_LOG` to stderr, and `SYCLONE_TRACE` to a timeline. With neither there is
//! no subscriber, and each event or span costs one load.

mod lines;
mod timeline;

use std::fs::File;

pub use timeline::{finish, has_timeline};
use tracing_subscriber::filter::{Targets, dynamic_filter_fn};
use tracing_subscriber::prelude::*;

pub fn start(log: Option<Targets>, trace: Option<File>) {
    if log.is_some() || trace.is_some() {
        let lines = log.map(lines::layer);
        // The registry stores a span even if each layer's own filter refuses it.
        let spans = dynamic_filter_fn(|metadata, _| metadata.is_event() || timeline::takes_spans());
        tracing_subscriber::registry()
            .with(lines)
            .with(trace.map(timeline::layer))
            .with(spans)
            .try_init()
            .ok();
    }
}
