//! Which cases run.

use std::fs;
use std::path::PathBuf;

use anyhow::{Context as _, ensure};

use crate::case::Case;
use crate::cases;

pub fn cases(filters: &[String]) -> anyhow::Result<Vec<&'static Case>> {
    for filter in filters {
        ensure!(cases::all().any(|case| case.name().contains(filter)), "no case's name contains {filter:?}");
    }
    let wanted =
        |case: &&Case| filters.is_empty() || filters.iter().any(|filter| case.name().contains(filter));
    Ok(cases::all().filter(wanted).collect())
}

/// Patterns, each with the reason for skipping what it matches.
pub struct Skips(Vec<(String, String)>);

impl Skips {
    pub fn read(lines: &[String], files: &[PathBuf]) -> anyhow::Result<Self> {
        let mut texts = lines.to_vec();
        for file in files {
            texts.push(fs::read_to_string(file).with_context(|| format!("cannot read {}", file.display()))?);
        }
        let lines = texts.iter().flat_map(|text| text.trim_start_matches('\u{feff}').lines()).map(str::trim);
        lines
            .filter(|line| !line.is_empty() && !line.starts_with('#'))
            .map(parse)
            .collect::<Result<_, _>>()
            .map(Self)
    }

    pub fn reason(&self, case: &Case) -> Option<&str> {
        self.0.iter().find(|(pattern, _)| matches(pattern, case)).map(|(_, reason)| reason.as_str())
    }
}

fn parse(line: &str) -> anyhow::Result<(String, String)> {
    let (pattern, reason) =
        line.split_once('=').map_or((line, ""), |(left, right)| (left.trim(), right.trim()));
    ensure!(!reason.is_empty(), "the skip {line:?} has no reason: write NAME=REASON");
    // A stale skip would hide that its case was renamed.
    ensure!(cases::all().any(|case| matches(pattern, case)), "the skip {pattern:?} matches no case");
    Ok((pattern.into(), reason.into()))
}

fn matches(pattern: &str, case: &Case) -> bool {
    pattern.strip_suffix('*').map_or(case.name() == pattern, |prefix| case.name().starts_with(prefix))
}
