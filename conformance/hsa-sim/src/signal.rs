//! Signals: the counters through which host and device wait for each other. Every wait sleeps.

use crate::agent::Agent;
use crate::{Out, SUCCESS, Status, fatal, now};
use parking_lot::{Condvar, Mutex, Once};
use std::sync::atomic::{AtomicBool, AtomicI64, AtomicU64, Ordering::SeqCst};
use std::time::Duration;

/// Lets threads sleep until something that they watch has changed.
#[derive(Default)]
pub struct Bell(Mutex<()>, Condvar);

impl Bell {
    pub fn ring(&self) {
        let _sleepers = self.0.lock();
        self.1.notify_all();
    }

    pub fn wait_until(&self, mut done: impl FnMut() -> bool) {
        self.1.wait_while(&mut self.0.lock(), |()| !done());
    }
}

/// Starts as `amd_signal_t`, whose times AMD's runtime reads directly.
#[derive(Default)]
#[repr(C, align(64))]
pub struct Signal {
    _kind: i64,
    value: AtomicI64,
    _interrupt: [u64; 2],
    start: AtomicU64,
    end: AtomicU64,
    _reserved: [u64; 2],
    pub bell: Bell,
    has_had_handler: AtomicBool,
}

/// An `hsa_signal_t`. Signals are never freed, because packets can outlive them.
pub type Handle = &'static Signal;

/// An `hsa_signal_condition_t`.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Condition(u32);

impl Condition {
    pub fn holds(self, value: i64, reference: i64) -> bool {
        match self.0 {
            0 => value == reference,
            1 => value != reference,
            2 => value < reference,
            3 => value >= reference,
            other => fatal(format!("{other} is not a signal condition")),
        }
    }
}

impl Signal {
    pub fn new(value: i64) -> Handle {
        Box::leak(Box::new(Self { value: value.into(), ..Self::default() }))
    }

    pub fn wait(&self, done: impl Fn(i64) -> bool) {
        self.bell.wait_until(|| done(self.value.load(SeqCst)));
    }

    /// Reports the end of a packet or a copy that began at `start`.
    pub fn complete(&self, start: u64) {
        self.start.store(start, SeqCst);
        self.end.store(now(), SeqCst);
        hsa_signal_subtract_relaxed(self, 1);
    }

    fn changed(&self) {
        self.bell.ring();
        if self.has_had_handler.load(SeqCst) {
            HANDLER_BELL.ring();
        }
    }
}

#[unsafe(no_mangle)]
extern "C" fn hsa_signal_create(value: i64, _: u32, _: *const Agent, signal: Out<Handle>) -> Status {
    signal.put(Signal::new(value))
}

#[unsafe(no_mangle)]
extern "C" fn hsa_amd_signal_create(
    value: i64,
    _: u32,
    _: *const Agent,
    _: u64,
    signal: Out<Handle>,
) -> Status {
    signal.put(Signal::new(value))
}

#[unsafe(no_mangle)]
extern "C" fn hsa_signal_load_relaxed(signal: &Signal) -> i64 {
    signal.value.load(SeqCst)
}

#[unsafe(no_mangle)]
extern "C" fn hsa_signal_silent_store_relaxed(signal: &Signal, value: i64) {
    signal.value.store(value, SeqCst);
}

#[unsafe(no_mangle)]
extern "C" fn hsa_signal_store_screlease(signal: &Signal, value: i64) {
    signal.value.store(value, SeqCst);
    signal.changed();
}

#[unsafe(no_mangle)]
extern "C" fn hsa_signal_store_relaxed(signal: &Signal, value: i64) {
    hsa_signal_store_screlease(signal, value);
}

#[unsafe(no_mangle)]
extern "C" fn hsa_signal_add_relaxed(signal: &Signal, value: i64) {
    signal.value.fetch_add(value, SeqCst);
    signal.changed();
}

#[unsafe(no_mangle)]
extern "C" fn hsa_signal_subtract_relaxed(signal: &Signal, value: i64) {
    hsa_signal_add_relaxed(signal, value.wrapping_neg());
}

#[unsafe(no_mangle)]
extern "C" fn hsa_signal_wait_scacquire(
    signal: &Signal,
    condition: Condition,
    reference: i64,
    timeout: u64,
) -> i64 {
    let Bell(lock, wakeups) = &signal.bell;
    let mut value = 0;
    let pending = |_: &mut ()| {
        value = signal.value.load(SeqCst);
        !condition.holds(value, reference)
    };
    wakeups.wait_while_for(&mut lock.lock(), pending, Duration::from_nanos(timeout));
    value
}

#[unsafe(no_mangle)]
extern "C" fn hsa_amd_profiling_get_async_copy_time(signal: &Signal, times: Out<[u64; 2]>) -> Status {
    times.put([signal.start.load(SeqCst), signal.end.load(SeqCst)])
}

#[unsafe(no_mangle)]
extern "C" fn hsa_amd_profiling_get_dispatch_time(_: Agent, signal: &Signal, times: Out<[u64; 2]>) -> Status {
    hsa_amd_profiling_get_async_copy_time(signal, times)
}

/// Called when its signal meets a condition. It stays registered if it returns true.
type Callback = extern "C" fn(i64, usize) -> bool;

struct Handler {
    signal: Handle,
    condition: Condition,
    reference: i64,
    callback: Callback,
    data: usize,
}

static HANDLERS: Mutex<Vec<Handler>> = Mutex::new(Vec::new());
static HANDLER_BELL: Bell = Bell(Mutex::new(()), Condvar::new());

#[unsafe(no_mangle)]
extern "C" fn hsa_amd_signal_async_handler(
    signal: Handle,
    condition: Condition,
    reference: i64,
    callback: Callback,
    data: usize,
) -> Status {
    static THREAD: Once = Once::new();
    THREAD.call_once(|| drop(std::thread::spawn(run_handlers)));
    signal.has_had_handler.store(true, SeqCst);
    HANDLERS.lock().push(Handler { signal, condition, reference, callback, data });
    HANDLER_BELL.ring();
    SUCCESS
}

/// One thread runs every handler, as in AMD's own HSA runtime.
fn run_handlers() {
    let is_due = |it: &mut Handler| it.condition.holds(it.signal.value.load(SeqCst), it.reference);
    loop {
        let mut due = Vec::new();
        HANDLER_BELL.wait_until(|| {
            due.extend(HANDLERS.lock().extract_if(.., is_due));
            !due.is_empty()
        });
        due.retain(|handler| (handler.callback)(handler.signal.value.load(SeqCst), handler.data));
        HANDLERS.lock().append(&mut due);
    }
}
