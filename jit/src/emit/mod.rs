//! Translates one kernel, and what it reaches, to C++. The steps are:
//!
//! 1. [`calls`] finds the functions that the kernel reaches, callees first.
//! 2. [`flow`] orders each function's blocks and finds its loops.
//! 3. [`function`] writes it, leaving each family of instructions to a module of its own.
//! 4. [`batch`] writes the kernel's own function again for the host, in a form that vectorises.
//! 5. [`entry`] writes the kernel that the driver launches.
//! 6. [`library`] puts in front the parts of the device library that all of this used.
//!
//! Only the last three know the target.

mod arithmetic;
mod atomic;
mod batch;
mod blocks;
mod body;
mod built_in;
mod calls;
mod composite;
mod convert;
mod cpp;
mod entry;
mod flow;
mod function;
mod group;
mod image;
mod instruction;
mod library;
mod memory;
mod opencl;
mod printf;
mod products;
mod step;
mod variables;

use std::collections::{BTreeSet, HashMap};

use crate::compiler::Target;
use crate::error::{Result, bail, ensure};
use crate::globals::Globals;
use crate::kernel::{Description, Device};
use crate::limits;
use crate::link::{Linked, Symbol};
use crate::options::{self, Liberties};
use crate::spirv::Specialized;
use function::Summary;
use library::Feature;

/// Room on a work-item's stack for the C library and for signal handlers. It is an odd number of cache
/// lines, so that the tops of neighbouring stacks fall in different cache sets.
const STACK_SLACK: u64 = (32 << 10) + 320;

/// One kernel as C++, with the flags it must be compiled with.
pub struct Translation {
    pub source: String,
    pub flags: Vec<&'static str>,
    pub entry: String,
    pub description: Description,
}

/// The C++ file being written, and what has been learnt about the kernel so far.
struct Unit<'p> {
    linked: &'p Linked,
    globals: &'p Globals,
    is_for_host: bool,
    /// Constants and functions, each ahead of its first use.
    code: String,
    functions: HashMap<Symbol, Summary>,
    /// An expression for the address of each variable met.
    addresses: HashMap<Symbol, String>,
    local_memory: u64,
    /// Where in local memory sub-groups exchange their partial results.
    exchange: Option<u64>,
    /// Along how many it reads the global id.
    dimensions: u32,
    constant_parts: u64,
    features: BTreeSet<Feature>,
    /// `None` until there is a floating-point operation.
    liberties: Option<Liberties>,
    /// A library function must keep the order of its own operations.
    forbids_reassociation: bool,
}

pub fn translate(
    linked: &Linked,
    globals: &Globals,
    kernel: Symbol,
    name: &str,
    device: &Device,
) -> Result<Translation> {
    let mut description = requirements(&linked.modules[kernel.module], kernel, device)?;
    let mut unit = Unit {
        linked,
        globals,
        is_for_host: device.target == Target::Host,
        code: String::new(),
        functions: HashMap::new(),
        addresses: HashMap::new(),
        local_memory: 0,
        exchange: None,
        dimensions: 1,
        constant_parts: 0,
        features: BTreeSet::new(),
        liberties: None,
        forbids_reassociation: false,
    };
    let kernel = calls::skip_wrapper(linked, kernel)?;
    for reached in calls::reached_from(linked, kernel)? {
        let summary = function::write(&mut unit, &reached, reached.function == kernel)?;
        unit.functions.insert(reached.function, summary);
    }
    let Summary { private_memory, stack, .. } = unit.functions[&kernel];
    ensure!(
        private_memory <= limits::PRIVATE_BYTES,
        "it takes {private_memory} bytes of private memory, past the limit of {}",
        limits::PRIVATE_BYTES
    );

    let copied: u64 = unit.functions[&kernel]
        .parameters
        .iter()
        .filter_map(|formal| formal.by_value)
        .map(|(size, _)| size)
        .sum();
    let stack_size = (stack + copied).next_multiple_of(4096) + STACK_SLACK;
    ensure!(
        stack_size <= limits::STACK_BYTES || device.target != Target::Host,
        "it may take over {} bytes of stack",
        limits::STACK_BYTES
    );
    let suspends = device.target == Target::Host && unit.uses(Feature::Waits);
    description.padded_dimensions = if unit.uses(Feature::GroupShape) { 0 } else { unit.dimensions };
    description.ids_fit_int = unit.uses(Feature::IntIds);
    description.local_memory = unit.local_memory.next_multiple_of(128) as usize;
    description.private_memory = private_memory as usize;
    description.stack_size = if suspends { stack_size as usize } else { 0 };

    let mut liberties = unit.liberties.unwrap_or_default();
    liberties.reassociation &= !unit.forbids_reassociation;
    unit.features.extend(liberties.approximation.then_some(Feature::FastMath));

    let entry = entry::write(&mut unit, kernel, name, &mut description)?;
    let library = library::source(&device.target, &unit.features, &description, stack_size);
    Ok(Translation {
        source: format!("{library}\nnamespace syclone {{\n{}\n{}}}\n", unit.code, entry.code),
        flags: options::flags(&device.target, liberties),
        entry: entry.name,
        description,
    })
}

/// The part of the description that the entry point's execution modes give.
fn requirements(module: &Specialized, kernel: Symbol, device: &Device) -> Result<Description> {
    let modes = module.modes(kernel.id);
    if let Some(mode) = modes.unsupported {
        bail!("the execution mode {mode:?} is not supported");
    }
    if let Some(size) = modes.group_size {
        let items = size.iter().fold(1u32, |items, &extent| items.saturating_mul(extent));
        ensure!(
            (1..=limits::GROUP_ITEMS).contains(&items),
            "it requires work-groups of {size:?}, and the limit is {} work-items",
            limits::GROUP_ITEMS
        );
    }
    let width = modes.sub_group_size.unwrap_or(device.sub_group_size);
    ensure!(
        matches!(width, 32 | 64) && (width == device.sub_group_size || device.target == Target::Host),
        "it requires sub-groups of {width}, and the device has sub-groups of {}",
        device.sub_group_size
    );
    Ok(Description {
        required_group_size: modes.group_size,
        required_sub_group_size: modes.sub_group_size,
        sub_group_size: width,
        ..Description::default()
    })
}

impl Unit<'_> {
    fn uses(&self, feature: Feature) -> bool {
        self.features.contains(&feature)
    }

    fn append(&mut self, code: &str) -> Result<()> {
        self.code += code;
        ensure!(self.code.len() <= limits::SOURCE_BYTES, "its C++ is over {} bytes", limits::SOURCE_BYTES);
        Ok(())
    }

    /// Sets aside local memory, and gives its offset.
    fn reserve_local(&mut self, size: u64, alignment: u64) -> Result<u64> {
        ensure!(alignment <= 128, "local memory cannot be aligned to {alignment} bytes: the limit is 128");
        let offset = self.local_memory.next_multiple_of(alignment.max(16));
        self.local_memory = offset + size;
        ensure!(
            self.local_memory <= limits::LOCAL_BYTES,
            "it takes over {} bytes of local memory",
            limits::LOCAL_BYTES
        );
        Ok(offset)
    }

    /// Notes one more operation, which allows only `liberties`.
    fn restrict(&mut self, liberties: Liberties) {
        let all = self.liberties.get_or_insert(liberties);
        all.contraction &= liberties.contraction;
        all.reassociation &= liberties.reassociation;
        all.approximation &= liberties.approximation;
    }
}
