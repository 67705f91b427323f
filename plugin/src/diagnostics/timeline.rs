//! `SYCLONE_TRACE`: every span, in the JSON that Perfetto opens.

use std::cell::Cell;
use std::fs::File;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use parking_lot::Mutex;
use tracing::Subscriber;
use tracing::field::Field;
use tracing::span::{Attributes, Id};
use tracing_chrome::{ChromeLayerBuilder, EventOrSpan, FlushGuard};
use tracing_subscriber::filter::filter_fn;
use tracing_subscriber::layer::{Context, Layer};
use tracing_subscriber::registry::LookupSpan;

static IS_ON: AtomicBool = AtomicBool::new(false);
static WRITER: Mutex<Option<FlushGuard>> = Mutex::new(None);

thread_local! {
    static HAS_ENDED: Cell<bool> = const { Cell::new(false) };
    static SENTINEL: Sentinel = const { Sentinel };
}

/// Spans panic once their thread's locals are gone, which is when static SYCL objects call us. This is
/// first used after those, and so is destroyed before them.
struct Sentinel;

impl Drop for Sentinel {
    fn drop(&mut self) {
        HAS_ENDED.set(true);
    }
}

pub fn layer<S: Subscriber + for<'a> LookupSpan<'a> + Send + Sync>(file: File) -> impl Layer<S> {
    let name = |item: &EventOrSpan<S>| match item {
        EventOrSpan::Span(span) => {
            span.extensions().get().map_or(span.name().into(), |Label(label)| label.clone())
        }
        EventOrSpan::Event(event) => event.metadata().name().into(),
    };
    let builder = ChromeLayerBuilder::new().writer(file).include_locations(false).include_args(true);
    let (chrome, writer) = builder.name_fn(Box::new(name)).build();
    *WRITER.lock() = Some(writer);
    IS_ON.store(true, Relaxed);
    chrome.and_then(Labels).with_filter(filter_fn(|metadata| metadata.is_span()))
}

pub fn takes_spans() -> bool {
    has_timeline() && !HAS_ENDED.get()
}

/// Use this and not `tracing::enabled!`, after which a filtered layer misses the thread's next event.
#[inline]
pub fn has_timeline() -> bool {
    IS_ON.load(Relaxed)
}

/// Completes the file.
pub fn finish() {
    WRITER.lock().take();
}

/// A span's `label` field, which the timeline shows in place of its name.
struct Label(String);

struct Labels;

impl<S: Subscriber + for<'a> LookupSpan<'a>> Layer<S> for Labels {
    fn on_new_span(&self, attributes: &Attributes, id: &Id, context: Context<S>) {
        attributes.record(&mut |field: &Field, value: &dyn std::fmt::Debug| {
            if let Some(span) = context.span(id).filter(|_| field.name() == "label") {
                span.extensions_mut().insert(Label(format!("{value:?}")));
            }
        });
    }

    fn on_enter(&self, _: &Id, _: Context<S>) {
        SENTINEL.try_with(|_| ()).ok();
    }
}
