//! Timing, and the rows that it prints.

use std::time::{Duration, Instant};

use syclone_conformance::client::Result;
use syclone_conformance::figures::{median, rounded};

const ROUNDS: std::ops::RangeInclusive<usize> = 3..=21;
/// A row stops taking rounds after this long.
const BUDGET: Duration = Duration::from_millis(200);

pub fn print_header(device: &str) {
    println!("{device}\n\n| work | plugin, µs | bare driver, µs | ratio |\n|---|--:|--:|--:|");
}

/// Prints the time of one of the `operations` that a round does, and gives how many were done in all.
///
/// The plugin and the driver take turns, so that both see the same clocks and the same load.
pub fn row(
    name: &str,
    operations: usize,
    mut plugin: impl FnMut() -> Result,
    mut driver: Option<impl FnMut() -> Result>,
) -> Result<usize> {
    let time = |round: &mut dyn FnMut() -> Result| {
        let start = Instant::now();
        round().map(|()| start.elapsed().as_secs_f64() * 1e6 / operations as f64)
    };
    let (mut ours, mut theirs, mut start) = (Vec::new(), Vec::new(), Instant::now());
    let mut done = 0;
    for round in 0..=*ROUNDS.end() {
        ours.push(time(&mut plugin)?);
        done += operations;
        if let Some(driver) = &mut driver {
            theirs.push(time(driver)?);
        }
        if round == 0 {
            // The first round only warms up.
            (ours, theirs, start) = (Vec::new(), Vec::new(), Instant::now());
        } else if round >= *ROUNDS.start() && start.elapsed() > BUDGET {
            break;
        }
    }
    let ours = median(ours).unwrap_or_default();
    let (theirs, ratio) =
        median(theirs).map(|theirs| (rounded(theirs), format!("{:.2}", ours / theirs))).unwrap_or_default();
    println!("| {name} | {} | {theirs} | {ratio} |", rounded(ours));
    Ok(done)
}

/// For work that the driver has no equal of.
pub const NO_FLOOR: Option<fn() -> Result> = None;
