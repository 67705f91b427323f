//! Calls on bindless images and semaphores.

use std::ffi::c_void;

use crate::boundary::{Enqueue, Ignored, extract, ignore_stale};
use crate::error::Result;
use crate::handle::Ref;
use crate::runtime::{CommandKind, Context, Device, Queue, Semaphore};

/// A driver's handle, for which the ABIs have several types.
pub struct Native(pub usize);

extract! {
    impl[] Native, |handle: usize| { Ok(Native(handle)) }
    impl[] Native, |handle: u64| { Ok(Native(handle as usize)) }
    impl[] Native, |handle: *mut c_void| { Ok(Native(handle as usize)) }
}

pub fn free_array(context: Result<Ref<Context>>, _device: Ignored, Native(array): Native) -> Result {
    ignore_stale(context.and_then(|context| context.free_array(array)))
}

pub fn destroy_sampled(
    context: Result<Ref<Context>>,
    device: Result<Ref<Device>>,
    Native(view): Native,
) -> Result {
    ignore_stale(context.and_then(|context| context.destroy_view(&**device?, view as u64, true)))
}

pub fn destroy_unsampled(
    context: Result<Ref<Context>>,
    device: Result<Ref<Device>>,
    Native(view): Native,
) -> Result {
    ignore_stale(context.and_then(|context| context.destroy_view(&**device?, view as u64, false)))
}

pub fn use_semaphore(
    queue: Ref<Queue>,
    semaphore: Ref<Semaphore>,
    signals: bool,
    value: u64,
    enqueue: Enqueue,
) -> Result {
    enqueue.submit(CommandKind::Semaphore { signals }, false, |submission| {
        semaphore.enqueue(&queue, signals, value, submission)
    })
}
