//! What every case is given: a device, and short ways to make the usual things on it.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::time::{Duration, Instant};
use std::{fs, panic, slice, thread};

use bytemuck::Pod;
use pi_abi::*;
use syclone_conformance::client::*;
use syclone_conformance::driver::Driver;
use syclone_conformance::kernels::{self, Backend};

use crate::case::{Outcome, Stop, needs};

pub const OUT_OF_ORDER: pi_queue_properties = PI_QUEUE_FLAG_OUT_OF_ORDER_EXEC_MODE_ENABLE;
pub const PROFILING: pi_queue_properties = PI_QUEUE_FLAG_PROFILING_ENABLE;
pub const DEFAULT_STREAM: pi_queue_properties = __SYCL_PI_CUDA_USE_DEFAULT_STREAM;

pub struct Test {
    program: OnceLock<Program>,
    context: OnceLock<Context>,
    pub device: Device,
    pub backend: Backend,
    pub plugin_path: PathBuf,
    /// The test kernels, in the device's format.
    pub binary: Vec<u8>,
    pub is_syclone: bool,
    pub serial_device: bool,
}

impl Test {
    pub fn new(plugin_path: &Path, device: Device, binary: Vec<u8>, serial_device: bool) -> Result<Self> {
        Ok(Self {
            program: OnceLock::new(),
            context: OnceLock::new(),
            backend: Backend::of(&device)?,
            is_syclone: device.platform()?.info(PI_PLATFORM_INFO_NAME).text()?.contains("Syclone"),
            plugin_path: plugin_path.into(),
            device,
            binary,
            serial_device,
        })
    }

    /// The device, as a list.
    pub fn devices(&self) -> &[Device] {
        slice::from_ref(&self.device)
    }

    pub fn context(&self) -> &Context {
        self.context.get_or_init(|| Context::new(self.devices()).expect("making a context"))
    }

    pub fn program(&self) -> &Program {
        self.program.get_or_init(|| self.build(&self.binary).expect("building the test kernels"))
    }

    pub fn build(&self, binary: &[u8]) -> Result<Program> {
        kernels::build(self.context(), self.devices(), binary)
    }

    pub fn kernel(&self, name: &str, arguments: &[&dyn Argument]) -> Result<Kernel> {
        self.program().kernel(name, arguments)
    }

    /// An in-order queue.
    pub fn queue(&self) -> Result<Queue> {
        self.queue_with(0)
    }

    pub fn queue_with(&self, flags: pi_queue_properties) -> Result<Queue> {
        self.context().queue(&self.device, flags)
    }

    pub fn array<T: Pod>(&self, kind: Usm, values: &[T]) -> Result<Array<T>> {
        let array = self.context().array(kind, &self.device, values.len())?;
        match kind {
            Usm::Device => self.queue()?.upload(&array, values)?,
            Usm::Host | Usm::Shared => array.assign(values),
        }
        Ok(array)
    }

    pub fn on_host<T: Pod>(&self, values: &[T]) -> Result<Array<T>> {
        self.array(Usm::Host, values)
    }

    pub fn on_device<T: Pod>(&self, values: &[T]) -> Result<Array<T>> {
        self.array(Usm::Device, values)
    }

    pub fn buffer<T: Pod>(&self, values: &[T]) -> Result<Mem> {
        let flags = PI_MEM_FLAGS_ACCESS_RW | PI_MEM_FLAGS_HOST_PTR_COPY;
        self.context().buffer_with(flags, size_of_val(values), Address(values.as_ptr() as usize))
    }

    /// The kinds of USM that the device has.
    pub fn usm_kinds(&self) -> Result<Vec<Usm>> {
        let has_shared =
            self.device.info(PI_DEVICE_INFO_USM_SINGLE_SHARED_SUPPORT).u64()? & PI_USM_ACCESS != 0;
        Ok([Usm::Device, Usm::Host].into_iter().chain(has_shared.then_some(Usm::Shared)).collect())
    }

    pub fn needs_syclone(&self) -> Outcome {
        needs(self.is_syclone, "a promise of Syclone's, not of PI")
    }

    pub fn has_user_events(&self) -> bool {
        self.is_syclone && !ur::is_in_use()
    }

    pub fn user_event(&self) -> Outcome<Event> {
        needs(self.has_user_events(), "PI does not promise user events, and Unified Runtime has none")?;
        Ok(self.context().user_event()?)
    }

    /// For the conventions of DPC++'s native images, which OpenCL does not follow.
    pub fn needs_native_kernels(&self) -> Outcome {
        needs(self.backend != Backend::OpenCl, "OpenCL kernels have other conventions")
    }

    /// The GPU's driver, with no context made current.
    pub fn idle_driver(&self) -> Outcome<Driver> {
        Driver::of(&self.device)?.ok_or_else(|| Stop::Skip("needs a CUDA or HIP device".into()))
    }

    /// The GPU's driver, ready for calls from this thread.
    pub fn driver(&self) -> Outcome<Driver> {
        let driver = self.idle_driver()?;
        driver.enter()?;
        Ok(driver)
    }

    /// Shows that the plugin can still run a kernel and copy its result.
    pub fn assert_usable(&self) -> Outcome {
        let (queue, data) = (self.queue()?, self.on_device(&[4u32; 64])?);
        queue.launch(&self.kernel("append", &[&data, &2])?, 64)?;
        assert_same!(queue.download(&data)?, [42; 64]);
        Ok(())
    }
}

/// All that this process has written to stdout and stderr, which the runner joins in one file.
pub fn own_output() -> Outcome<String> {
    // SAFETY: a null stream flushes them all.
    unsafe { libc::fflush(std::ptr::null_mut()) };
    Ok(String::from_utf8_lossy_owned(fs::read("/proc/self/fd/1")?))
}

/// Bytes with no period, the same on every run.
pub fn noise(length: usize, seed: u64) -> Vec<u8> {
    let mut bytes = vec![0; length];
    fastrand::Rng::with_seed(seed).fill(&mut bytes);
    bytes
}

pub fn counting(length: u32) -> Vec<u32> {
    (0..length).collect()
}

/// Runs `work` on a new thread, and waits until that thread has ended.
pub fn on_another_thread<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    thread::scope(|scope| scope.spawn(work).join().unwrap_or_else(|cause| panic::resume_unwind(cause)))
}

/// Runs `work` on `count` threads at once, giving each its number.
pub fn on_threads(count: u32, work: impl Fn(u32) -> Outcome + Sync) -> Outcome {
    let work = &work;
    thread::scope(|scope| {
        let threads: Vec<_> = (0..count).map(|index| scope.spawn(move || work(index))).collect();
        threads
            .into_iter()
            .try_for_each(|thread| thread.join().unwrap_or_else(|cause| panic::resume_unwind(cause)))
    })
}

/// Polls until `condition` holds. The limit is there to end a failing case, not to judge speed.
#[track_caller]
pub fn eventually(what: &str, mut condition: impl FnMut() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(7);
    while !condition() {
        assert!(Instant::now() < deadline, "it never happened that {what}");
        thread::sleep(Duration::from_micros(200));
    }
}
