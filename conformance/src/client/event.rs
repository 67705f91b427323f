//! Events.

use pi_abi::*;

use super::handle::raw_list;
use super::{Context, Handle, Query, Result, output};

pub type Event = Handle<_pi_event>;

impl Context {
    pub fn complete_event(&self) -> Result<Event> {
        Event::create(|out| pi!(piEventCreate(self.0, out)))
    }

    /// PI has no call for this: a new event is complete, until its status is set back.
    pub fn user_event(&self) -> Result<Event> {
        let event = self.complete_event()?;
        if event.is_complete()? {
            event.set_status(PI_EVENT_SUBMITTED)?;
        }
        Ok(event)
    }

    pub fn event_from_native(&self, native: usize, owned: bool) -> Result<Event> {
        Event::create(|out| pi!(piextEventCreateWithNativeHandle(native, self.0, owned, out)))
    }
}

impl Event {
    #[inline]
    pub fn wait(&self) -> Result {
        pi!(piEventsWait(1, &self.0))
    }

    pub fn wait_for_all(events: &[Event]) -> Result {
        let (count, events) = raw_list(events);
        pi!(piEventsWait(count, events))
    }

    pub fn status(&self) -> Result<pi_event_status> {
        self.info(PI_EVENT_INFO_COMMAND_EXECUTION_STATUS).get()
    }

    pub fn is_complete(&self) -> Result<bool> {
        Ok(self.status()? == PI_EVENT_COMPLETE)
    }

    pub fn set_status(&self, status: pi_event_status) -> Result {
        pi!(piEventSetStatus(self.0, status))
    }

    pub fn time(&self, name: pi_profiling_info) -> Result<u64> {
        Query::new(|size, value, needed| pi!(piEventGetProfilingInfo(self.0, name, size, value, needed)))
            .u64()
    }

    /// Has `action` called with the status once the event reaches `status` or fails.
    pub fn on_status<F: Fn(pi_event_status) + Send + 'static>(
        &self,
        status: pi_event_status,
        action: F,
    ) -> Result {
        unsafe extern "C" fn run<F: Fn(pi_event_status)>(_: pi_event, status: i32, action: *mut c_void) {
            // SAFETY: the box made below. It is never freed, so that a second call can be seen as a failure.
            unsafe { (*action.cast::<F>())(status) }
        }
        pi!(piEventSetCallback(self.0, status, Some(run::<F>), Box::into_raw(Box::new(action)).cast()))
    }

    pub fn native(&self) -> Result<usize> {
        output(|out| pi!(piextEventGetNativeHandle(self.0, out)))
    }
}
