//! `syclone devices`.

use std::io::{self, ErrorKind, Write};

use anyhow::{Result, ensure};
use serde_json::json;
use tabwriter::TabWriter;

use crate::plugin::{Plugin, SPIRV, Survey};

#[derive(clap::Args)]
pub struct Options {
    /// Print JSON, with more about each device
    #[arg(long)]
    json: bool,
}

pub fn list(options: &Options) -> Result<()> {
    let survey = Plugin::open()?.survey()?;
    let printed = if options.json {
        writeln!(io::stdout(), "{:#}", json!({"devices": survey.devices, "absent": survey.absent}))
    } else {
        print_table(&survey)
    };
    // A reader such as `head` may have seen enough.
    printed.or_else(|error| if error.kind() == ErrorKind::BrokenPipe { Ok(()) } else { Err(error) })?;
    ensure!(!survey.devices.is_empty(), "there are no devices");
    Ok(())
}

fn print_table(survey: &Survey) -> io::Result<()> {
    let mut table = TabWriter::new(io::stdout());
    writeln!(table, "DEVICE\tNAME\tARCHITECTURE\tMEMORY\tKERNELS")?;
    for device in &survey.devices {
        let gibibytes = device.memory_bytes as f64 / f64::from(1 << 30);
        let lacks_compiler = device.takes(SPIRV) && device.compiler.is_none();
        let remark = if lacks_compiler { " (no compiler for it: see `syclone doctor`)" } else { "" };
        let (id, kernels) = (device.id(), device.kernels.join(", "));
        writeln!(
            table,
            "{id}\t{}\t{}\t{gibibytes:.1} GiB\t{kernels}{remark}",
            device.name, device.architecture
        )?;
    }
    for absence in &survey.absent {
        writeln!(table, "\nNo {} devices: {}", absence.backend, absence.reason)?;
    }
    table.flush()
}
