//! `syclone-bench`: times a plugin at its C boundary, beside the bare driver doing the same work.

mod launch;
mod memory;
mod shapes;
mod table;

use std::path::PathBuf;
use std::slice;

use anyhow::Context as _;
use clap::Parser;
use pi_abi::*;
use syclone_conformance::client::{self, Context, Device, Program, Queue};
use syclone_conformance::driver::Driver;
use syclone_conformance::kernels;

/// Times a plugin against the bare driver, checks the results, and prints a Markdown table of medians.
#[derive(Parser)]
#[command(name = "syclone-bench", version)]
struct Options {
    /// The groups to run; all by default
    groups: Vec<Group>,
    /// The plugin to time
    #[arg(long, value_name = "PATH")]
    plugin: PathBuf,
    /// Reach the plugin as an adapter of Unified Runtime, through this libur_loader.so
    #[arg(long, value_name = "PATH")]
    ur_loader: Option<PathBuf>,
    /// The number of the device
    #[arg(long, value_name = "N", default_value = "0")]
    device: usize,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Group {
    Launch,
    Scale,
    Fill,
    Allocate,
    Copy,
    Shapes,
}

struct Bench {
    program: Program,
    context: Context,
    device: Device,
    floor: Option<Floor>,
}

/// The bare driver, with its own stream and its own copy of the `count` kernel.
struct Floor {
    driver: Driver,
    stream: usize,
    count: usize,
}

impl Bench {
    fn new(device: Device) -> anyhow::Result<Self> {
        let (binary, devices) = (kernels::compile(&device)?, slice::from_ref(&device));
        let context = Context::new(devices)?;
        let floor = Driver::of(&device)?.map(|driver| -> client::Result<_> {
            driver.enter()?;
            let [count] = driver.functions(&binary, [c"count"])?;
            Ok(Floor { stream: driver.stream()?, count, driver })
        });
        Ok(Self {
            program: kernels::build(&context, devices, &binary)?,
            floor: floor.transpose()?,
            context,
            device,
        })
    }

    fn queue(&self, flags: pi_queue_properties) -> client::Result<Queue> {
        self.context.queue(&self.device, flags)
    }
}

fn main() -> anyhow::Result<()> {
    let options = Options::parse();
    let device = client::load(&options.plugin, options.ur_loader.as_deref())?
        .devices()?
        .into_iter()
        .nth(options.device);
    let bench =
        Bench::new(device.with_context(|| format!("the plugin lists no device {}", options.device))?)?;
    table::print_header(bench.device.info(PI_DEVICE_INFO_NAME).text()?.trim());
    let all = <Group as clap::ValueEnum>::value_variants();
    for group in if options.groups.is_empty() { all } else { &options.groups } {
        match group {
            Group::Launch => launch::run(&bench)?,
            Group::Scale => launch::at_scale(&bench)?,
            Group::Shapes => shapes::run(&bench)?,
            Group::Fill => memory::fills(&bench)?,
            Group::Allocate => memory::allocations(&bench)?,
            Group::Copy => memory::copies(&bench)?,
        }
    }
    drop(bench);
    Ok(client::tear_down()?)
}
