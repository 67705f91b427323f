//! `syclone-compare`: runs one SYCL benchmark on Syclone and on a peer adapter, in turn.

mod chart;
mod goals;
mod table;

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use clap::Parser;

use crate::table::Table;

/// Compares Syclone with a peer through a real SYCL runtime, and prints a Markdown table. It uses the
/// `syclone`, `syclone-bench` and `libsyclone.so` in its own folder.
#[derive(Parser)]
#[command(name = "syclone-compare", version)]
struct Options {
    /// Run only the rows whose names contain one of these
    filters: Vec<String>,
    /// A Unified Runtime adapter, with the libraries that it needs beside it
    #[arg(long, value_name = "PATH")]
    peer: PathBuf,
    /// The benchmark, built for the GPU
    #[arg(long, value_name = "PATH")]
    native: PathBuf,
    /// The benchmark, built for SPIR-V
    #[arg(long, value_name = "PATH")]
    spirv: PathBuf,
    /// How often each runs. The median counts
    #[arg(long, value_name = "N", default_value = "3", value_parser = clap::value_parser!(u16).range(1..))]
    runs: u16,
    /// Also draw the ratios as SVG
    #[arg(long, value_name = "FILE")]
    chart: Option<PathBuf>,
}

#[derive(Clone, Copy)]
enum Column {
    Peer,
    Native,
    SpirV,
    Driver,
}

impl Options {
    fn command(&self, column: Column, ours: &Path) -> Result<Command> {
        let mut command = Command::new(match column {
            Column::Peer => self.native.clone(),
            Column::Native | Column::SpirV => ours.join("syclone"),
            Column::Driver => ours.join("syclone-bench"),
        });
        match column {
            Column::Peer => {
                let peer = self.peer.canonicalize().with_context(|| self.peer.display().to_string())?;
                let inherited = env::var_os("LD_LIBRARY_PATH").unwrap_or_default();
                let folders =
                    peer.parent().map(PathBuf::from).into_iter().chain(env::split_paths(&inherited));
                command.env("LD_LIBRARY_PATH", env::join_paths(folders)?).env("UR_ADAPTERS_FORCE_LOAD", peer)
            }
            Column::Native => command.args(["run", "--"]).arg(&self.native),
            Column::SpirV => command.args(["run", "--"]).arg(&self.spirv),
            Column::Driver => {
                command.args(["launch", "fill", "copy", "--plugin"]).arg(ours.join("libsyclone.so"))
            }
        };
        Ok(command)
    }
}

fn output(command: &mut Command) -> Result<String> {
    let output =
        command.stderr(Stdio::inherit()).output().with_context(|| format!("cannot run {command:?}"))?;
    ensure!(output.status.success(), "{command:?} ended with {}", output.status);
    Ok(String::from_utf8_lossy_owned(output.stdout))
}

fn main() -> Result<()> {
    let options = Options::parse();
    let ours = env::current_exe()?.with_file_name("");
    let mut table = Table::default();
    for _ in 0..options.runs {
        for column in [Column::Peer, Column::Native, Column::SpirV] {
            table.add_run(column, &output(options.command(column, &ours)?.args(&options.filters))?);
        }
    }
    if options.filters.is_empty() {
        table.add_floors(&output(&mut options.command(Column::Driver, &ours)?)?);
    }
    print!("{table}");
    options.chart.map_or(Ok(()), |path| {
        fs::write(&path, chart::draw(&table)?).with_context(|| format!("cannot write {}", path.display()))
    })
}
