//! Ways to see order and overlap without measuring time.

use std::thread;
use std::time::Duration;

use syclone_conformance::client::*;

use crate::case::{Outcome, needs};
use crate::fixture::{Test, eventually};

// The words and states of the `hold` kernel.
const OPEN: usize = 0;
const STATE: usize = 1;
const RUNNING: u32 = 1;
const OPENED: u32 = 2;
const GAVE_UP: u32 = 3;

/// Lets work that wrongly ignores a dependency run, so that it is seen. Right results never depend on it.
pub fn settle() {
    thread::sleep(Duration::from_millis(25));
}

/// A kernel that runs until it is told to end. It gives up after some seconds, which fails the case.
pub struct Gate {
    words: Array,
    hold: Kernel,
    opener: Kernel,
}

/// A word to which kernels append digits, so that it spells the order in which they ran.
pub struct Trace {
    word: Array,
    program: Program,
}

impl Test {
    pub fn gate(&self) -> Outcome<Gate> {
        self.gate_in(self.context(), self.program(), &[self.queue()?])
    }

    /// A gate for the devices of `queues`.
    pub fn gate_in(&self, context: &Context, program: &Program, queues: &[Queue]) -> Outcome<Gate> {
        needs(!self.serial_device, "needs a kernel that keeps running")?;
        let words = context.array(Usm::Host, &self.device, 2)?;
        words.set(OPEN, 1);
        let (hold, opener) = (program.kernel("hold", &[&words])?, program.kernel("store", &[&words, &1])?);
        // CUDA loads a kernel at its first use and may wait for the device to do so: use each one now.
        for queue in queues {
            for kernel in [&opener, &hold, &program.kernel("append", &[&words, &0])?] {
                queue.launch(kernel, 1)?.wait()?;
            }
        }
        words.assign(&[0, 0]);
        Ok(Gate { words, hold, opener })
    }

    pub fn trace(&self) -> Result<Trace> {
        Ok(Trace { word: self.on_host(&[0])?, program: self.program().clone() })
    }
}

impl Gate {
    /// Puts the kernel on `queue`, and waits until it runs.
    pub fn hold(&self, queue: &Queue) -> Result<Event> {
        let event = self.enqueue(queue)?;
        self.wait_until_running();
        Ok(event)
    }

    pub fn enqueue(&self, queue: &impl Enqueue) -> Result<Event> {
        queue.launch(&self.hold, 1)
    }

    /// The argument of the `hold` kernel, for a launch by other means.
    pub fn address(&self) -> Address {
        self.words.at(OPEN)
    }

    #[track_caller]
    pub fn wait_until_running(&self) {
        eventually("the gate's kernel started", || self.words.get(STATE) != 0);
    }

    /// Ends the kernel, asserting that nothing since it started has waited for it.
    #[track_caller]
    pub fn open(&self) {
        settle();
        assert_eq!(self.words.get(STATE), RUNNING, "something waited for the gate's kernel to end");
        self.words.set(OPEN, 1);
    }

    /// Has another kernel end this one.
    pub fn open_from(&self, queue: &impl Enqueue) -> Result<Event> {
        queue.launch(&self.opener, 1)
    }

    #[track_caller]
    pub fn assert_opened(&self) {
        assert_ne!(self.words.get(STATE), GAVE_UP, "what should have opened the gate waited for it");
        assert_eq!(self.words.get(STATE), OPENED, "the gate's kernel is still running");
    }

    /// Calls `wait` while the gate is closed, and asserts that it does not return until the gate is open.
    pub fn assert_blocks<T>(&self, wait: impl FnOnce() -> Result<T>) -> Result<T> {
        thread::scope(|scope| {
            scope.spawn(|| self.open());
            wait().inspect(|_| self.assert_opened())
        })
    }
}

impl Drop for Gate {
    fn drop(&mut self) {
        self.words.set(OPEN, 1);
    }
}

impl Trace {
    pub fn mark(&self, queue: &impl Enqueue, digit: u32) -> Result<Event> {
        queue.launch(&self.program.kernel("append", &[&self.word, &digit])?, 1)
    }

    /// The first argument of the `append` kernel, for a launch by other means.
    pub fn address(&self) -> Address {
        self.word.at(0)
    }

    /// The digits so far, after time for a stray kernel to add its own.
    pub fn digits(&self) -> u32 {
        settle();
        self.word.get(0)
    }
}
