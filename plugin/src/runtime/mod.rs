//! Every check and every policy, once, in safe Rust. It knows no ABI and no vendor.
//!
//! # Lock order
//! A thread takes locks only down this list:
//!
//! 1. a queue's state
//! 2. a storage's residency, in address order
//! 3. the allocator
//! 4. the scheduler
//! 5. a clock, a thread's lanes, or the leased streams
//! 6. the list of a context's streams
//! 7. the pump, or a stream
//! 8. a stream's backlog
//! 9. a session's resources
//!
//! Other locks guard one field, and nothing is called while they are held.

#![forbid(unsafe_code)]

mod context;
mod device;
mod event;
mod graph;
pub mod instance;
mod kernel;
mod memory;
mod platform;
mod pool;
mod program;
mod queue;
mod sampler;
mod scheduler;
mod session;
mod stream;
pub mod thread;
mod trial;

pub use context::Context;
pub use device::Device;
pub use event::{CommandKind, Event, Status};
pub use graph::{Graph, GraphCommand, GraphProperties, Placement, Recorded, RecordedLaunch};
pub use kernel::{Argument, Call, Kernel, LaunchOptions, Range, SavedCall};
pub use memory::*;
pub use platform::{Finding, Label, Platform, search};
pub use program::{Metadata, Program, Stage};
pub use queue::{Endpoint, Pitches, Queue, QueueProperties, StreamChoice, Submission, Target};
pub use sampler::Sampler;
pub use trial::try_device;
