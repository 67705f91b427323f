//! `SYCLONE_LOG`: a line on stderr for each `tracing` event.

use std::io::Write;

use tracing::{Event, Subscriber};
use tracing_subscriber::filter::{Targets, filter_fn};
use tracing_subscriber::fmt::FormatFields;
use tracing_subscriber::fmt::format::{DefaultFields, Writer};
use tracing_subscriber::layer::{Context, Layer};
use tracing_subscriber::registry::LookupSpan;

use crate::process;

pub fn layer<S: Subscriber + for<'a> LookupSpan<'a>>(targets: Targets) -> impl Layer<S> {
    // Spans are for the timeline, and cost time to make.
    Lines.with_filter(filter_fn(move |event| {
        event.is_event() && targets.would_enable(event.target(), event.level())
    }))
}

/// The stock layer panics once a thread's locals are gone, which is when static SYCL objects call us.
struct Lines;

impl<S: Subscriber> Layer<S> for Lines {
    fn on_event(&self, event: &Event, _: Context<S>) {
        let (seconds, metadata) = (process::now() as f64 * 1e-9, event.metadata());
        let mut line =
            format!("{seconds:.6} {} {} {}: ", process::thread_id(), metadata.level(), metadata.target());
        DefaultFields::new().format_fields(Writer::new(&mut line), event).ok();
        line.push('\n');
        std::io::stderr().write_all(line.as_bytes()).ok();
    }
}
