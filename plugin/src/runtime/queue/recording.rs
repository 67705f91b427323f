//! A queue that checks commands as any other does, and then notes their steps for a graph.

use std::sync::Arc;

use super::{Queue, QueueProperties, Submission};
use crate::backend::Step;
use crate::error::{Result, ensure};
use crate::runtime::memory::{Rental, Use};
use crate::runtime::{Context, Device};

/// What one command comes to.
#[derive(Default)]
pub struct Recording {
    pub steps: Vec<Step<'static>>,
    pub uses: Vec<Use>,
    scratch: Vec<Rental>,
}

impl Queue {
    pub(in crate::runtime) fn for_recording(context: &Arc<Context>, device: &Device) -> Result<Arc<Self>> {
        // An out-of-order queue has no stream until it needs one.
        let mut queue =
            Self::new(context, device, QueueProperties { out_of_order: true, ..Default::default() })?;
        Arc::get_mut(&mut queue).expect("it is new").recording = Some(Box::default());
        Ok(queue)
    }

    pub(in crate::runtime) fn is_recording(&self) -> bool {
        self.recording.is_some()
    }

    /// The steps of whatever `command` enqueues here. The caller lets one thread at a time do this.
    pub(in crate::runtime) fn record(&self, command: impl FnOnce() -> Result) -> Result<Recording> {
        let result = command();
        let recording = self.recording.as_ref().map(|recording| std::mem::take(&mut *recording.lock()));
        result.map(|()| recording.unwrap_or_default())
    }

    /// Takes memory that the steps of the last command use.
    pub(super) fn keep_scratch(&self, scratch: impl IntoIterator<Item = Rental>) {
        if let Some(recording) = &self.recording {
            recording.lock().scratch.extend(scratch);
        }
    }
}

impl Recording {
    #[cold]
    pub(super) fn note(&mut self, steps: &[Step], uses: &[Use], submission: &Submission) -> Result {
        ensure!(!submission.blocking, InvalidObject(Context), "the buffer belongs to another context");
        self.steps.extend(steps.iter().map(Step::to_static));
        self.uses.extend_from_slice(uses);
        Ok(())
    }
}
