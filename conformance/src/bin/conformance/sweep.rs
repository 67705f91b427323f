//! Runs a case again and again, with one of Syclone's driver calls failing each time.

use std::io;

use crate::cases::DriverCalls;
use crate::report::Verdict;

/// What Syclone logs before the call that fails, and the message that the call then gives.
const INJECTED: &str = "injected a failure";
const MESSAGE: &str = "SYCLONE_FAIL_CALL made this call";

/// How one run of a case ended.
pub struct Ending {
    pub verdict: Verdict,
    pub by_signal: bool,
    pub output: String,
}

/// Fails each of the first `calls` in turn.
pub fn sweep(calls: u32, run: impl Fn(u32) -> io::Result<Ending>) -> io::Result<Verdict> {
    for call in 1..=calls {
        let ending = run(call)?;
        if !ending.output.contains(INJECTED) {
            return Ok(ending.verdict);
        }
        if let Some(fault) = fault(&ending) {
            let output =
                ending.output.lines().filter(|line| !line.contains(" TRACE ")).collect::<Vec<_>>().join("\n");
            return Ok(Verdict::Failed { cause: format!("with call {call} failing, {fault}"), output });
        }
    }
    Ok(Verdict::Passed)
}

fn fault(Ending { verdict, by_signal, output }: &Ending) -> Option<&'static str> {
    let lines: Vec<_> = output.lines().collect();
    let is_made =
        |&(index, _): &(usize, &&str)| !lines.get(index + 1).is_some_and(|next| next.contains(INJECTED));
    let made =
        DriverCalls(lines.iter().enumerate().filter(is_made).flat_map(|(_, line)| [line, "\n"]).collect());
    if *by_signal {
        Some("the process crashed or hung")
    } else if output.contains("panicked at plugin/") {
        Some("the plugin panicked")
    } else if matches!(verdict, Verdict::Failed { .. }) && !output.contains(MESSAGE) {
        Some("the case failed and was not told why")
    } else if made.count("destroy") < made.creations() {
        Some("a driver object leaked")
    } else {
        None
    }
}
