//! Loads code objects, and pairs their kernels and variables with those of the twins.

use crate::agent::{ARCHITECTURE, Agent};
use crate::image::Image;
use crate::memory::{self, Mapping};
use crate::twin::{Grid, Parameter, Twins};
use crate::{Answer, INVALID_CODE_OBJECT, INVALID_SYMBOL_NAME, Out, SUCCESS, Status, blit, copy, fatal};
use anyhow::{Context, Result, ensure};
use object::elf::NoteType;
use object::read::elf::{ElfFile64, FileHeader, SectionHeader};
use object::{LittleEndian, Object, ObjectSection, ObjectSymbol, SymbolKind};
use parking_lot::Mutex;
use rmpv::Value;
use std::collections::{BTreeMap, HashMap};
use std::ffi::{CStr, c_char};
use std::sync::Arc;

type Elf<'a> = ElfFile64<'a, LittleEndian>;

pub struct Kernel {
    pub name: String,
    pub static_local_size: usize,
    /// Without the hidden ones, which follow.
    parameters: Vec<Parameter>,
    /// The indices of the parameters that are pointers.
    pointers: Vec<usize>,
    agent: Agent,
    twins: Arc<Twins>,
}

/// The bytes that AMD's runtime packed for one launch.
pub struct Arguments<'a> {
    bytes: *const u8,
    parameters: &'a [Parameter],
}

impl Arguments<'_> {
    pub fn get<T: Copy>(&self, index: usize) -> T {
        let Parameter { offset, size } = self.parameters[index];
        assert_eq!(size as usize, size_of::<T>(), "the size of parameter {index}");
        // SAFETY: the code object places the parameter there, and `T` is an integer or an array of them.
        unsafe { self.bytes.add(offset as usize).cast::<T>().read_unaligned() }
    }

    pub fn image(&self, index: usize) -> &Image {
        // SAFETY: an image parameter is a handle from `hsa_ext_image_create`, which outlives the launch.
        unsafe { &*(self.get::<usize>(index) as *const Image) }
    }
}

impl Kernel {
    fn describe(metadata: &Value, agent: Agent, twins: Arc<Twins>) -> Option<Self> {
        let number = |map: &Value, key: &str| u32::try_from(map[key].as_u64()?).ok();
        let (mut parameters, mut pointers) = (Vec::new(), Vec::new());
        for argument in metadata[".args"].as_array().into_iter().flatten() {
            match argument[".value_kind"].as_str()? {
                kind if kind.starts_with("hidden_") => continue,
                "global_buffer" => pointers.push(parameters.len()),
                _ => {}
            }
            parameters
                .push(Parameter { offset: number(argument, ".offset")?, size: number(argument, ".size")? });
        }
        let name = metadata[".name"].as_str()?.into();
        let static_local_size = number(metadata, ".group_segment_fixed_size")? as usize;
        Some(Self { name, static_local_size, parameters, pointers, agent, twins })
    }

    /// Runs one launch on `agent`, and says whether it ended without a trap.
    pub fn run(&self, agent: Agent, bytes: *const u8, grid: &Grid, local_memory: usize) -> bool {
        let Self { name, parameters, .. } = self;
        let arguments = Arguments { bytes, parameters };
        if agent != self.agent {
            fatal(format!("{name} was loaded for one device and launched on the other"));
        }
        if let Some(index) = self.pointers.iter().find(|&&at| memory::is_closed_to(agent, arguments.get(at)))
        {
            fatal(format!("argument {index} of {name} is in the other device's memory, with no peer access"));
        }
        if let Some(stand_in) = blit::stand_in(name) {
            stand_in(&arguments);
            return true;
        }
        let Some(twin) = self.twins.kernel(name) else {
            fatal(format!("{name} has no twin in HSA_SIM_TWINS"))
        };
        if twin.parameters() != parameters {
            fatal(format!("{name} takes {parameters:?}, but its twin takes {:?}", twin.parameters()));
        }
        twin.run(bytes, grid, local_memory)
    }
}

/// Every loaded kernel, by the address of its descriptor.
static KERNELS: Mutex<BTreeMap<u64, Arc<Kernel>>> = Mutex::new(BTreeMap::new());

pub fn kernel(descriptor: u64) -> Arc<Kernel> {
    let found = KERNELS.lock().get(&descriptor).cloned();
    found.unwrap_or_else(|| fatal("a kernel's module was unloaded before the kernel ran"))
}

struct Symbol {
    address: u64,
    size: u64,
    is_kernel: bool,
}

#[derive(Default)]
struct Executable {
    symbols: HashMap<String, Symbol>,
    /// What the symbols point into.
    storage: Option<(Mapping, Arc<Twins>)>,
}

impl Executable {
    fn load(&mut self, bytes: &[u8], agent: Agent) -> Result<()> {
        let elf = Elf::parse(bytes)?;
        let machine = elf.elf_header().e_flags(LittleEndian).0 & 0xff;
        ensure!(machine == ARCHITECTURE.machine, "it was not built for {}", ARCHITECTURE.name);
        let twins = Arc::new(Twins::load().unwrap_or_else(|error| fatal(format!("{error:#}"))));
        let image = place_sections(&elf)?;
        for symbol in elf.dynamic_symbols().filter(|symbol| symbol.kind() == SymbolKind::Data) {
            let (name, size) = (symbol.name()?, symbol.size());
            // A variable that a twin has lives there, where the host's copies and the twin both reach it.
            let address = match twins.global(name) {
                Some(global) if global.size == size => global.address as u64,
                Some(global) => fatal(format!("{name} has {size} bytes, but {} in its twin", global.size)),
                None => image.address as u64 + symbol.address(),
            };
            self.symbols.insert(name.into(), Symbol { address, size, is_kernel: name.ends_with(".kd") });
        }
        for entry in metadata(&elf)?.iter().filter_map(|note| note["amdhsa.kernels"].as_array()).flatten() {
            let kernel = Kernel::describe(entry, agent, Arc::clone(&twins)).context("bad kernel metadata")?;
            let descriptor = entry[".symbol"].as_str().and_then(|name| self.symbols.get(name));
            KERNELS.lock().insert(descriptor.context("a kernel has no descriptor")?.address, kernel.into());
        }
        self.storage = Some((image, twins));
        Ok(())
    }
}

fn place_sections(elf: &Elf) -> Result<Mapping> {
    let loaded = || elf.sections().filter(|section| section.address() != 0);
    let end =
        loaded().map(|section| section.address() + section.size()).max().context("it has no sections")?;
    let image = Mapping::new(end as usize);
    for section in loaded() {
        let data = section.data()?;
        copy::copy_bytes(image.address + section.address() as usize, data.as_ptr() as usize, data.len());
    }
    Ok(image)
}

fn metadata(elf: &Elf) -> Result<Vec<Value>> {
    const NT_AMDGPU_METADATA: NoteType = NoteType(32);
    let section = elf.section_by_name(".note").context("it has no notes")?;
    let notes = section.elf_section_header().notes(LittleEndian, elf.data())?;
    let values = (notes.into_iter().flatten().flatten())
        .filter(|note| note.n_type(LittleEndian) == NT_AMDGPU_METADATA)
        .map(|note| rmpv::decode::read_value(&mut note.desc()))
        .collect::<Result<Vec<_>, _>>()?;
    ensure!(!values.is_empty(), "it has no metadata");
    Ok(values)
}

struct Reader(Vec<u8>);

#[unsafe(no_mangle)]
extern "C" fn hsa_code_object_reader_create_from_memory(
    bytes: *const u8,
    size: usize,
    reader: Out<Box<Reader>>,
) -> Status {
    // SAFETY: the code object has `size` bytes.
    reader.put(Box::new(Reader(unsafe { std::slice::from_raw_parts(bytes, size) }.to_vec())))
}

#[unsafe(no_mangle)]
extern "C" fn hsa_code_object_reader_destroy(_: Box<Reader>) -> Status {
    SUCCESS
}

#[unsafe(no_mangle)]
extern "C" fn hsa_executable_create_alt(
    _: u32,
    _: u32,
    _: *const c_char,
    new: Out<Box<Executable>>,
) -> Status {
    new.put(Box::default())
}

#[unsafe(no_mangle)]
extern "C" fn hsa_executable_destroy(executable: Box<Executable>) -> Status {
    for symbol in executable.symbols.values() {
        KERNELS.lock().remove(&symbol.address);
    }
    SUCCESS
}

#[unsafe(no_mangle)]
extern "C" fn hsa_executable_load_agent_code_object(
    executable: &mut Executable,
    agent: Agent,
    reader: &Reader,
) -> Status {
    let loaded = executable.load(&reader.0, agent);
    let reported = loaded.inspect_err(|error| eprintln!("hsa-sim: a code object is refused: {error:#}"));
    reported.map_or(INVALID_CODE_OBJECT, |()| SUCCESS)
}

#[unsafe(no_mangle)]
extern "C" fn hsa_executable_get_symbol_by_name<'a>(
    executable: &'a Executable,
    name: *const c_char,
    _: *const Agent,
    symbol: Out<&'a Symbol>,
) -> Status {
    // SAFETY: the name is a C string.
    let name = unsafe { CStr::from_ptr(name) }.to_string_lossy();
    executable.symbols.get(&*name).map_or(INVALID_SYMBOL_NAME, |found| symbol.put(found))
}

#[unsafe(no_mangle)]
extern "C" fn hsa_executable_iterate_symbols<'a>(
    executable: &'a Executable,
    visitor: extern "C" fn(&Executable, &'a Symbol, usize) -> Status,
    data: usize,
) -> Status {
    let mut statuses = executable.symbols.values().map(|symbol| visitor(executable, symbol, data));
    statuses.find(|&status| status != SUCCESS).unwrap_or(SUCCESS)
}

#[unsafe(no_mangle)]
extern "C" fn hsa_executable_symbol_get_info(symbol: &Symbol, attribute: u32, answer: Answer) -> Status {
    match attribute {
        0 => answer.put(u32::from(symbol.is_kernel)), // TYPE
        9 => answer.put(symbol.size as u32),
        10 | 15 => answer.put(false), // VARIABLE_IS_CONST, KERNEL_DYNAMIC_CALLSTACK
        21 | 22 => answer.put(symbol.address), // VARIABLE_ADDRESS, KERNEL_OBJECT
        _ => fatal(format!("symbol attribute {attribute} is not simulated")),
    }
}
