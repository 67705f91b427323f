//! Gives cached memory back to the driver once a program stops using it, so that it starves no other
//! library. The thread lives only while there is much to give back.

use std::thread::{self, JoinHandle};
use std::time::Duration;

use crossbeam_channel::{RecvTimeoutError, Sender};

/// Memory goes back after one to two of these with no allocation, no release and no work.
const IDLE_PERIOD: Duration = Duration::from_secs(2);

#[derive(Default)]
pub struct Janitor {
    thread: Option<(Sender<()>, JoinHandle<()>)>,
    is_on_duty: bool,
}

impl Janitor {
    pub fn is_resting(&self) -> bool {
        !self.is_on_duty
    }

    /// Lets a later release start a new thread, unless this one was stopped.
    pub fn rest(&mut self) {
        self.is_on_duty = self.thread.take().is_none();
    }

    /// Calls `tidy` after each period, until that says that it is done.
    #[cold]
    pub fn start(&mut self, mut tidy: impl FnMut() -> bool + Send + 'static) {
        let (stop, stopped) = crossbeam_channel::bounded::<()>(0);
        let work =
            move || while stopped.recv_timeout(IDLE_PERIOD) == Err(RecvTimeoutError::Timeout) && !tidy() {};
        self.is_on_duty = true;
        self.thread = thread::Builder::new()
            .name("syclone-janitor".into())
            .spawn(work)
            .ok()
            .map(|thread| (stop, thread));
    }

    /// Ends the thread for good. The caller joins it, without the lock that `tidy` takes.
    pub fn stop(&mut self) -> Option<JoinHandle<()>> {
        self.is_on_duty = true;
        self.thread.take().map(|(_stop, thread)| thread)
    }
}
