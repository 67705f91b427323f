//! `SYCLONE_TRACE`, as seen from a program that uses the plugin.

use std::ffi::OsStr;
use std::path::Path;
use std::process::{Command, Output};

fn run(case: &str, setting: &str, value: impl AsRef<OsStr>) -> Output {
    let runner = Path::new(env!("CARGO_BIN_EXE_syclone-conformance"));
    let mut command = Command::new(runner);
    command.arg("--plugin").arg(runner.with_file_name("libsyclone.so")).arg(case);
    command.env("SYCLONE_BACKEND", "host").env(setting, value).output().unwrap()
}

fn run_with_trace(trace: &Path) -> Output {
    run("queue::two_queues_overlap", "SYCLONE_TRACE", trace)
}

#[test]
#[ignore = "needs the plugin, which `cargo build --workspace` makes"]
fn calls_from_exit_handlers_survive_logging_and_tracing() {
    let folder = tempfile::tempdir().unwrap();
    let case = "lifetime::releases_succeed_at_exit";
    assert!(run(case, "SYCLONE_LOG", "syclone::runtime=info").status.success());
    assert!(run(case, "SYCLONE_TRACE", folder.path().join("%p.json")).status.success());
}

#[test]
#[ignore = "needs the plugin, which `cargo build --workspace` makes"]
fn the_timeline_has_calls_by_thread_and_commands_by_stream() {
    let folder = tempfile::tempdir().unwrap();
    assert!(run_with_trace(&folder.path().join("trace %p.json")).status.success());
    let files = folder.path().read_dir().unwrap().map(|file| std::fs::read(file.unwrap().path()).unwrap());
    let items: Vec<serde_json::Value> = serde_json::from_slice(&files.max_by_key(Vec::len).unwrap()).unwrap();

    let track_of = |name: &str| {
        let track = &items.iter().rfind(|item| item["name"] == name).unwrap()["tid"];
        let naming = items.iter().find(|item| item["name"] == "thread_name" && item["tid"] == *track);
        naming.unwrap()["args"]["name"].as_str().unwrap()
    };
    assert!(track_of("hold").starts_with("stream ") && track_of("store").starts_with("stream "));
    assert_ne!(track_of("hold"), track_of("store"));
    assert!(!track_of("piEnqueueKernelLaunch").starts_with("stream "));
    let count =
        |phase: &str| items.iter().filter(|item| item["ph"] == phase && item["name"] == "hold").count();
    assert_eq!(count("B"), count("E"));
}

#[test]
#[ignore = "needs the plugin, which `cargo build --workspace` makes"]
fn a_trace_that_cannot_be_written_is_named() {
    let output = run_with_trace(Path::new("/no such folder/trace.json"));
    assert!(String::from_utf8_lossy(&output.stderr).contains("cannot write /no such folder/trace.json"));
}
