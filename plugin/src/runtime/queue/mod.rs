//! Queues. `commands` checks a call and turns it into steps, and `submit` gets those to a stream.

mod commands;
mod order;
mod recording;
mod staging;
mod submit;

use std::sync::Arc;

pub use commands::{Endpoint, Pitches, Target};
use parking_lot::Mutex;
pub(super) use recording::Recording;
pub(super) use staging::copy_now;
pub use submit::Submission;

use self::order::{Order, Role};
use super::pool::Pool;
use super::session::Session;
use super::stream::{Anchor, Dependencies, Exposure, LaneSet, Lease, Mark, Stream, Streams};
use super::{Context, Device, Event};
use crate::backend::{NativeCode, NativeHandle, Priority, StreamHandle, StreamKind};
use crate::error::{Error, Result};
use crate::handle::Header;
use crate::settings::{self, DefaultStream};

const AFTER_ALL: Role = Role { follows_all: true, is_barrier: false };

#[derive(Clone, Copy, Debug, Default)]
pub struct QueueProperties {
    pub out_of_order: bool,
    pub profiling: bool,
    pub priority: Priority,
    pub stream: StreamChoice,
    /// All these and any hints as the ABI gave them, for its query to give back.
    pub flags: u64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum StreamChoice {
    #[default]
    Own,
    /// Our own, but ordered with the legacy default stream.
    SyncedWithDefault,
    /// The default stream that `SYCLONE_DEFAULT_STREAM` names.
    Default,
    Native {
        handle: NativeHandle,
        owned: bool,
    },
}

#[repr(C)]
pub struct Queue {
    pub(crate) header: Header,
    state: Mutex<State>,
    route: Route,
    /// Only the queue of a graph has this, and its commands go here.
    recording: Option<Box<Mutex<Recording>>>,
    properties: QueueProperties,
    device: usize,
    context: Arc<Context>,
}

enum Route {
    Leased(Lease),
    Adopted(Arc<Stream>),
    Lanes(LaneSet),
}

#[derive(Default)]
struct State {
    order: Order,
    events: Pool<Event>,
    /// The streams on which native code may have put work that `finish` must cover.
    exposed: Vec<Exposure>,
    anchor: Option<Arc<Anchor>>,
    /// Why a held command failed. The next `finish` reports it, in case nobody has the event.
    failure: Option<Error>,
}

impl Queue {
    pub fn new(context: &Arc<Context>, device: &Device, properties: QueueProperties) -> Result<Arc<Self>> {
        let index = context.index_of(device)?;
        let opened = context.open(index)?;
        let route_for = |kind| match kind {
            StreamKind::PerThread => Ok(Route::Lanes(LaneSet::Driver)),
            StreamKind::Independent(priority) if properties.out_of_order => {
                Ok(Route::Lanes(LaneSet::Own(priority)))
            }
            _ => opened.streams.lease(kind).map(Route::Leased),
        };
        let route = match properties.stream {
            StreamChoice::Own => route_for(StreamKind::Independent(properties.priority))?,
            StreamChoice::SyncedWithDefault => route_for(StreamKind::Blocking(properties.priority))?,
            StreamChoice::Default => route_for(default_stream())?,
            StreamChoice::Native { handle, owned } => {
                device.native()?;
                match opened.session.driver().default_stream_kind(StreamHandle(handle)) {
                    // In native code too, the null stream means whichever default stream is chosen.
                    Some(_) if handle == 0 => route_for(default_stream())?,
                    Some(kind) => route_for(kind)?,
                    None => Route::Adopted(opened.streams.adopt(StreamHandle(handle), owned)),
                }
            }
        };
        let mut state = State::default();
        if properties.stream != StreamChoice::Own {
            state.exposed.extend(route.fixed_stream().map(Stream::expose));
        }
        Ok(Arc::new(Self {
            header: Header::new::<Self>(),
            state: Mutex::new(state),
            route,
            recording: None,
            properties,
            device: index,
            context: Arc::clone(context),
        }))
    }

    pub fn context(&self) -> &Arc<Context> {
        &self.context
    }

    pub fn device(&self) -> &Arc<Device> {
        &self.context.devices()[self.device]
    }

    pub(super) fn device_index(&self) -> usize {
        self.device
    }

    pub fn properties(&self) -> QueueProperties {
        self.properties
    }

    /// Waits for all work submitted so far, from any thread.
    pub fn finish(&self) -> Result {
        for event in self.held_events() {
            event.resolved();
        }
        self.issued_work()?.wait()?;
        self.state.lock().failure.take().map_or(Ok(()), Err)
    }

    pub fn is_empty(&self) -> Result<bool> {
        if !self.held_events().is_empty() {
            return Ok(false);
        }
        let mut work = Dependencies::default();
        self.state.lock().order.add_issued(AFTER_ALL, None, &mut work);
        work.poll()
    }

    /// A stream for native code, on which all the queue's earlier work comes first. For an out-of-order
    /// queue it is the calling thread's default stream.
    pub fn native(&self) -> Result<NativeHandle> {
        self.device().native()?;
        self.issue_held();
        let stream = match &self.route {
            Route::Lanes(set) => self.streams()?.home(*set)?,
            fixed => Arc::clone(fixed.fixed_stream().expect("only lanes have no fixed stream")),
        };
        let mut state = self.state.lock();
        let mut earlier = Dependencies::default();
        state.order.add_issued(AFTER_ALL, Some(&stream), &mut earlier);
        if !earlier.is_complete() {
            stream.submit(&earlier, Mark::Lazy, |_, _| Ok(()))?;
        }
        let is_known = state.exposed.iter().any(|exposure| Arc::ptr_eq(exposure.stream(), &stream));
        if !is_known && !self.is_per_thread() {
            state.exposed.push(stream.expose());
        }
        Ok(stream.handle().0)
    }

    pub(super) fn session(&self) -> Result<&Arc<Session>> {
        Ok(&self.context.open(self.device)?.session)
    }

    /// Runs the program's code with the driver's context current.
    pub(super) fn call_native(&self, code: impl FnOnce()) -> Result {
        let mut code = Some(code);
        self.session()?.driver().run_native_code(NativeCode(&mut || code.take().map_or((), |code| code())))
    }

    fn streams(&self) -> Result<&Streams> {
        Ok(&self.context.open(self.device)?.streams)
    }

    fn is_per_thread(&self) -> bool {
        matches!(self.route, Route::Lanes(LaneSet::Driver))
    }

    fn held_events(&self) -> Vec<Arc<Event>> {
        let mut held = Vec::new();
        self.state.lock().order.add_held(AFTER_ALL, &mut held);
        held
    }

    /// Waits until the held commands are on streams, but for those that only the program can set off.
    fn issue_held(&self) {
        for event in self.held_events().iter().filter(|event| !event.awaits_user()) {
            event.resolved();
        }
    }

    /// All that the queue has on streams, and native work on those that it shares.
    fn issued_work(&self) -> Result<Dependencies> {
        let mut work = Dependencies::default();
        let state = self.state.lock();
        state.order.add_issued(AFTER_ALL, None, &mut work);
        state.add_native_work(&mut work)?;
        if self.is_per_thread() {
            work.add(&self.streams()?.home(LaneSet::Driver)?.checkpoint()?);
        }
        Ok(work)
    }
}

impl Drop for Queue {
    fn drop(&mut self) {
        self.state.get_mut().exposed.clear();
        if let (Route::Adopted(stream), Ok(streams)) = (&self.route, self.streams()) {
            streams.disown(stream);
        }
    }
}

impl Route {
    fn fixed_stream(&self) -> Option<&Arc<Stream>> {
        match self {
            Self::Leased(lease) => Some(lease.stream()),
            Self::Adopted(stream) => Some(stream),
            Self::Lanes(_) => None,
        }
    }
}

impl State {
    fn add_native_work(&self, work: &mut Dependencies) -> Result {
        for exposure in &self.exposed {
            work.add(&exposure.stream().checkpoint()?);
        }
        Ok(())
    }
}

fn default_stream() -> StreamKind {
    match settings::get().map(|settings| settings.default_stream).unwrap_or_default() {
        DefaultStream::Legacy => StreamKind::Legacy,
        DefaultStream::PerThread => StreamKind::PerThread,
    }
}
