//! Translates every SPIR-V kernel in some files and compiles them, or a seeded sample. It needs no GPU.

use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::{Duration, Instant};
use std::{fs, thread};

use anyhow::{Context, Result, bail, ensure};
use clap::Parser;
use object::{Object, ObjectSection};
use syclone_jit::compiler::Target;
use syclone_jit::{Device, Error, Module, Program};

const MAGIC: u32 = 0x0723_0203;
const HEADER_WORDS: usize = 5;

#[derive(Parser)]
struct Arguments {
    /// host, host64, sm_NN, compute_NN or gfxNNN
    #[arg(long = "target", value_name = "TARGET", value_parser = device)]
    device: Device,
    /// SPIR-V modules, or programs and libraries that DPC++ built
    #[arg(required = true)]
    files: Vec<PathBuf>,
    /// A module to link with each, as DPC++ does with its libsycl-fallback-*.spv
    #[arg(long)]
    link: Vec<PathBuf>,
    /// Take only the kernels whose names contain this
    #[arg(long, default_value = "", hide_default_value = true)]
    only: String,
    /// Compile at most this many
    #[arg(long)]
    sample: Option<usize>,
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Print each kernel's C++ and compile none
    #[arg(long)]
    print: bool,
}

struct Kernel<'a> {
    file: &'a Path,
    program: &'a Program,
    name: &'a str,
}

fn main() -> Result<()> {
    let Arguments { device, files, link, only, sample, seed, print } = Arguments::parse();
    let read = |file: &PathBuf| modules_in(file).with_context(|| file.display().to_string());
    let libraries = link.iter().map(read).collect::<Result<Vec<_>>>()?.concat();
    let mut programs = Vec::new();
    for file in &files {
        for module in read(file)? {
            programs.push((file, Program::link([&[module], &libraries[..]].concat())?));
        }
    }
    let mut kernels = Vec::new();
    for (file, program) in &programs {
        let names = program.kernel_names().filter(|name| name.contains(&only));
        kernels.extend(names.map(|name| Kernel { file, program, name }));
    }
    ensure!(!kernels.is_empty(), "found no kernel");

    let mut failures = for_each("translated", &kernels, |Kernel { program, name, .. }| {
        let translation = program.translate(name, &device)?;
        if print {
            println!("// {name}\n// {}\n{}", translation.flags.join(" "), translation.source);
        }
        Ok(())
    });
    if !print {
        fastrand::Rng::with_seed(seed).shuffle(&mut kernels);
        kernels.truncate(sample.unwrap_or(usize::MAX));
        failures += for_each("compiled", &kernels, |kernel| {
            kernel.program.compile(kernel.name, &device, None).map(drop)
        });
    }
    ensure!(failures == 0, "{failures} failures");
    Ok(())
}

/// Does `work` on all cores, reports on it, and counts its failures.
fn for_each(done: &str, kernels: &[Kernel], work: impl Fn(&Kernel) -> Result<(), Error> + Sync) -> usize {
    let (waiting, times) = (Mutex::new(kernels.iter()), Mutex::new(Vec::<(Duration, &str)>::new()));
    let take = || waiting.lock().unwrap().next();
    thread::scope(|scope| {
        for _ in 0..thread::available_parallelism().map_or(1, usize::from) {
            scope.spawn(|| {
                while let Some(kernel) = take() {
                    let started = Instant::now();
                    match work(kernel) {
                        Ok(()) => times.lock().unwrap().push((started.elapsed(), kernel.name)),
                        Err(error @ Error::Compiler(_)) => eprintln!("{}: {error}", kernel.name),
                        Err(error) => eprintln!("{}: {error}", kernel.file.display()),
                    }
                }
            });
        }
    });
    let mut times = times.into_inner().unwrap();
    times.sort();
    if let Some((longest, name)) = times.last() {
        let (count, median) = (times.len(), times[times.len() / 2].0);
        eprintln!(
            "{done} {count} of {}: median {median:.1?}, longest {longest:.1?} for {name}",
            kernels.len()
        );
    }
    kernels.len() - times.len()
}

fn modules_in(file: &Path) -> Result<Vec<Module>> {
    let bytes = fs::read(file)?;
    let modules = if bytes.starts_with(&MAGIC.to_le_bytes()) {
        vec![&bytes[..]]
    } else {
        let elf = object::File::parse(&*bytes).context("neither SPIR-V nor ELF")?;
        let section = elf.section_by_name("__CLANG_OFFLOAD_BUNDLE__sycl-spir64");
        split(section.map_or(Ok(&[][..]), |section| section.data())?)
    };
    modules.into_iter().map(|module| Ok(Module::parse(module)?)).collect()
}

/// The modules that lie end to end in a section, with zeros between them.
fn split(section: &[u8]) -> Vec<&[u8]> {
    let words = section.as_chunks().0;
    let word = |index: usize| words.get(index).copied().map_or(0, u32::from_le_bytes);
    let (mut modules, mut end) = (Vec::new(), 0);
    while let Some(start) = (end..words.len()).find(|&index| word(index) == MAGIC) {
        end = start + HEADER_WORDS;
        while word(end) != MAGIC && word(end) >> 16 != 0 {
            end += word(end) as usize >> 16;
        }
        modules.push(words[start..end.min(words.len())].as_flattened());
    }
    modules
}

fn device(name: &str) -> Result<Device> {
    let (target, is_wide) = match name.split_once('_') {
        Some(("sm", number)) => (Target::Cubin { sm: number.parse()? }, false),
        Some(("compute", number)) => (Target::Ptx { sm: number.parse()? }, false),
        _ if name.starts_with("gfx") => (Target::Amd { arch: name.into() }, name.starts_with("gfx9")),
        _ if matches!(name, "host" | "host64") => (Target::Host, name == "host64"),
        _ => bail!("the targets are host, host64, sm_NN, compute_NN and gfxNNN"),
    };
    Ok(Device { target, sub_group_size: if is_wide { 64 } else { 32 } })
}
