//! Runs each case in a process of its own, so that a crash, a hang or a faulted device costs only that case.

use std::fs::{self, File};
use std::os::unix::process::ExitStatusExt;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, io};

use anyhow::{Context as _, ensure};
use pi_abi::*;
use rayon::iter::{ParallelBridge, ParallelIterator};
use syclone_conformance::client::{self, Device};
use syclone_conformance::kernels;

use crate::case::{Case, Setup, Stop};
use crate::fixture::Test;
use crate::report::{self, Record, Verdict};
use crate::selection::{self, Skips};
use crate::sweep::{Ending, sweep};
use crate::{Options, cases};

const DRIVER_LOG: (&str, &str) = ("SYCLONE_LOG", "syclone::driver=trace");

/// What the runner tells the process of a case.
#[derive(clap::Args)]
pub struct Assignment {
    #[arg(long, hide = true, required = false)]
    child_case: String,
    #[arg(long, hide = true, required = false)]
    child_kernels: PathBuf,
    /// Written when the case has run to its end: empty, or the reason for a skip.
    #[arg(long, hide = true, required = false)]
    child_verdict: PathBuf,
}

/// A device under test.
struct Subject {
    index: usize,
    name: String,
    has_sibling: bool,
    /// Holds its kernels, and the output of its cases.
    folder: tempfile::TempDir,
}

impl Subject {
    fn prepare(index: usize, device: &Device) -> anyhow::Result<Self> {
        let platform = device.platform()?;
        let name = format!(
            "{} on {}",
            device.info(PI_DEVICE_INFO_NAME).text()?.trim(),
            platform.info(PI_PLATFORM_INFO_NAME).text()?
        );
        let binary =
            kernels::compile(device).with_context(|| format!("cannot compile kernels for {name}"))?;
        let folder = tempfile::Builder::new().prefix("syclone-conformance").tempdir()?;
        fs::write(folder.path().join("kernels"), binary)?;
        Ok(Self { index, name, has_sibling: platform.devices(PI_DEVICE_TYPE_ALL)?.len() > 1, folder })
    }

    fn run(&self, case: &Case, plugin: &Path, options: &Options) -> io::Result<Verdict> {
        let run = |failing_call| self.run_once(case, plugin, options, failing_call);
        match options.fail_calls {
            Some(calls) => sweep(calls, |call| run(Some(call))),
            None => Ok(run(None)?.verdict),
        }
    }

    fn run_once(
        &self,
        case: &Case,
        plugin: &Path,
        options: &Options,
        failing_call: Option<u32>,
    ) -> io::Result<Ending> {
        let file = |extension: &str| self.folder.path().join(case.name()).with_extension(extension);
        for earlier in ["output", "verdict"] {
            fs::remove_file(file(earlier)).ok();
        }
        let output = File::options().create(true).append(true).open(file("output"))?;
        let mut command = Command::new(env::current_exe()?);
        command.arg("--plugin").arg(plugin).args(["--child-case", case.name()]);
        command.args(["--device", &self.index.to_string(), "--timeout", &options.timeout.to_string()]);
        command
            .args(options.ur_loader.iter().flat_map(|loader| ["--ur-loader".as_ref(), loader.as_os_str()]));
        command.arg("--child-kernels").arg(self.folder.path().join("kernels"));
        command.arg("--child-verdict").arg(file("verdict"));
        command.args(options.serial_device.then_some("--serial-device")).env_remove("SYCLONE_DEFAULT_STREAM");
        // A backtrace would push the cause out of the lines that are shown.
        command.env_remove("RUST_BACKTRACE");
        command.envs(match case.setup {
            Setup::PerThread => Some(("SYCLONE_DEFAULT_STREAM", "per-thread")),
            Setup::Traced => Some(DRIVER_LOG),
            Setup::TwoDevices if !self.has_sibling => Some(("SYCLONE_HOST_DEVICES", "2")),
            Setup::TwoDevices | Setup::Plain => None,
        });
        if let Some(call) = failing_call {
            command.envs([DRIVER_LOG, ("SYCLONE_FAIL_CALL", &call.to_string())]);
        }
        let status = command.stdin(Stdio::null()).stdout(output.try_clone()?).stderr(output).status()?;
        let output = String::from_utf8_lossy_owned(fs::read(file("output"))?);
        let failed = |cause| Verdict::Failed { cause, output: output.clone() };
        let verdict = match fs::read_to_string(file("verdict")) {
            Ok(reason) if status.success() && reason.is_empty() => Verdict::Passed,
            Ok(reason) if status.success() => Verdict::Skipped(reason),
            _ if status.signal() == Some(libc::SIGALRM) => {
                failed(format!("no end after {} s", options.timeout))
            }
            Ok(_) => failed(format!("{status}, after the case itself had ended")),
            Err(_) => failed(status.to_string()),
        };
        Ok(Ending { verdict, by_signal: status.signal().is_some(), output })
    }
}

/// True if no case failed.
pub fn run_suite(plugin: &Path, options: &Options) -> anyhow::Result<bool> {
    let cases = selection::cases(&options.filters)?;
    let skips = Skips::read(&options.skip, &options.skip_file)?;
    let create = |path: &Path| File::create(path).with_context(|| format!("cannot write {}", path.display()));
    let junit = options.junit.as_deref().map(create).transpose()?;

    let devices = client::load(plugin, options.ur_loader.as_deref())?.devices()?;
    ensure!(!devices.is_empty(), "{} lists no device", plugin.display());
    let chosen =
        devices.iter().enumerate().filter(|(index, _)| options.device.is_none_or(|only| only == *index));
    let subjects =
        chosen.map(|(index, device)| Subject::prepare(index, device)).collect::<Result<Vec<_>, _>>()?;
    ensure!(!subjects.is_empty(), "the plugin's devices are numbered 0 to {}", devices.len() - 1);

    let pool = rayon::ThreadPoolBuilder::new().num_threads(options.jobs.get()).build()?;
    let mut suites = Vec::new();
    for subject in subjects {
        println!("device {}: {}", subject.index, subject.name);
        let run = |case: &&Case| {
            let start = Instant::now();
            let is_foreign = options.ur_loader.is_some() && case.name().starts_with("pi::");
            let verdict = match skips.reason(case).or(is_foreign.then_some("checks PI itself")) {
                Some(reason) => Verdict::Skipped(reason.into()),
                None => subject.run(case, plugin, options)?,
            };
            let record = Record { name: case.name(), verdict, time: start.elapsed() };
            println!("{record}");
            io::Result::Ok(record)
        };
        let mut records: Vec<_> =
            pool.install(|| cases.iter().par_bridge().map(run).collect::<Result<_, _>>())?;
        records.sort_by_key(|record| record.name);
        suites.push((format!("{}: {}", subject.index, subject.name), records));
    }

    if let Some(file) = junit {
        report::write_junit(file, &suites).context("cannot write the JUnit file")?;
    }
    let totals = report::Totals::of(suites.iter().flat_map(|(_, records)| records));
    println!("{totals}");
    Ok(totals.failed == 0)
}

/// Ends this process with SIGALRM after `limit`. It holds even if the runner is killed first.
pub fn limit_time(limit: Duration) {
    // SAFETY: `alarm` has no preconditions.
    unsafe { libc::alarm(limit.as_secs() as u32) };
}

/// The whole life of a case's process.
pub fn run_case(plugin: &Path, assignment: &Assignment, options: &Options) -> anyhow::Result<bool> {
    limit_time(Duration::from_secs(options.timeout.get().into()));
    let case = cases::all().find(|case| case.name() == assignment.child_case).context("no such case")?;
    let device = client::load(plugin, options.ur_loader.as_deref())?
        .devices()?
        .into_iter()
        .nth(options.device.unwrap_or(0));
    let binary = fs::read(&assignment.child_kernels)?;
    let test = Test::new(plugin, device.context("the device is gone")?, binary, options.serial_device)?;
    let verdict = match catch_unwind(AssertUnwindSafe(|| (case.run)(&test))) {
        Ok(Ok(())) => Some(String::new()),
        Ok(Err(Stop::Skip(reason))) => Some(reason),
        Ok(Err(Stop::Fail(cause))) => {
            eprintln!("error: {cause}");
            None
        }
        Err(_) => None,
    };
    verdict.iter().try_for_each(|verdict| fs::write(&assignment.child_verdict, verdict))?;
    // Also after a failure, from which a plugin must recover too.
    drop(test);
    client::tear_down()?;
    Ok(verdict.is_some())
}
