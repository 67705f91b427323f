//! Compiles every kernel of some SPIR-V files, or prints their C++.
//!
//! `compile [--print] host|host64|sm_NN|compute_NN|gfxNNN FILE...`

use std::error::Error;
use std::time::Instant;
use std::{env, fs};

use syclone_jit::compiler::Target;
use syclone_jit::{Device, Module, Program};

fn main() -> Result<(), Box<dyn Error>> {
    let mut arguments = env::args().skip(1).peekable();
    let prints = arguments.next_if_eq("--print").is_some();
    let device = device(&arguments.next().ok_or("name a target and some files")?)?;
    let mut failures = 0;
    for file in arguments {
        let program = Program::link(vec![Module::parse(&fs::read(&file)?)?])?;
        for name in program.kernel_names() {
            let started = Instant::now();
            let report = if prints {
                program
                    .translate(name, &device)
                    .map(|code| format!("// {}\n{}", code.flags.join(" "), code.source))
            } else {
                program
                    .compile(name, &device, None)
                    .map(|_| format!("{:7.1?} {file} {name}", started.elapsed()))
            };
            failures += usize::from(report.is_err());
            println!("{}", report.unwrap_or_else(|error| format!("{file}: {error}")));
        }
    }
    if failures == 0 { Ok(()) } else { Err(format!("{failures} kernels failed").into()) }
}

fn device(name: &str) -> Result<Device, Box<dyn Error>> {
    let (target, is_wide) = match name.split_once('_') {
        Some(("sm", number)) => (Target::Cubin { sm: number.parse()? }, false),
        Some(("compute", number)) => (Target::Ptx { sm: number.parse()? }, false),
        _ if name.starts_with("gfx") => (Target::Amd { arch: name.into() }, name.starts_with("gfx9")),
        _ if name.starts_with("host") => (Target::Host, name == "host64"),
        _ => return Err(format!("{name:?} is not a target").into()),
    };
    Ok(Device { target, sub_group_size: if is_wide { 64 } else { 32 } })
}
