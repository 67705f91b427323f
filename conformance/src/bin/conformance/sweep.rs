//! Runs a case again and again, with one of Syclone's driver calls failing each time.

use std::io;

use crate::cases::DriverCalls;
use crate::report::Verdict;

/// The message of the call that is made to fail, and what Syclone logs of any that fails.
const MESSAGE: &str = "SYCLONE_FAIL_CALL";
const REFUSED: &str = " was refused: ";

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
        if !ending.output.contains(MESSAGE) {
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
    let (refused, others): (Vec<_>, Vec<_>) = output.lines().partition(|line| line.contains(REFUSED));
    let was_told = others.iter().any(|line| line.contains(MESSAGE));
    let [refused, made] = [refused, others].map(|lines| DriverCalls(lines.join("\n")));
    if *by_signal {
        Some("the process crashed or hung")
    } else if output.contains("panicked at plugin/") {
        Some("the plugin panicked")
    } else if matches!(verdict, Verdict::Failed { .. }) && !was_told {
        Some("the case failed and was not told why")
    } else if made.count("destroy") + refused.creations() < made.creations() {
        Some("a driver object leaked")
    } else {
        None
    }
}
