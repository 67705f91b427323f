//! A program that is ready on one device. Native code is loaded whole; SPIR-V is compiled a kernel at a
//! time, when each is first needed.

use std::collections::HashMap;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, LazyLock};

use once_cell::sync::OnceCell;
use parking_lot::Mutex;
use syclone_jit as jit;

use super::{Code, spirv};
use crate::backend::{
    Address, Binary, Copy, Function, LoadOptions, MemoryKind, ModuleHandle, NativeHandle, Place, Resource,
    Rows,
};
use crate::error::{Error, Result, bail, error};
use crate::runtime::Context;
use crate::runtime::context::with_room;
use crate::runtime::memory::Rental;
use crate::runtime::queue::copy_now;
use crate::runtime::session::Session;
use crate::settings;

pub struct Executable {
    body: Body,
    device: usize,
    context: Arc<Context>,
}

enum Body {
    Native(Arc<Module>),
    Spirv {
        program: Box<jit::Program>,
        /// One block for all the program's variables, which its separately compiled kernels share.
        globals: Option<(Address, Arc<Rental>)>,
        kernels: Mutex<HashMap<String, Arc<OnceCell<Arc<Compiled>>>>>,
    },
}

struct Module {
    handle: ModuleHandle,
    _rental: Rental,
}

impl Module {
    fn new(context: &Context, session: &Arc<Session>, handle: ModuleHandle) -> Arc<Self> {
        Arc::new(Self { handle, _rental: context.allocator.guard(session.own(Resource::Module(handle))) })
    }
}

/// One kernel on one device.
pub struct Compiled {
    pub function: Function,
    pub convention: Convention,
    pub has_run: AtomicBool,
    _module: Arc<Module>,
    _globals: Option<Arc<Rental>>,
}

/// How a kernel learns its range.
pub enum Convention {
    /// From the grid. DPC++ gives a twin, with a last parameter for the offset, to each that reads ids.
    Native { with_offset: Option<Function> },
    /// From a hidden last parameter.
    Spirv { description: jit::Description, globals: Address },
}

static CACHE: LazyLock<Option<jit::Cache>> =
    LazyLock::new(|| settings::get()?.cache_dir.clone().map(jit::Cache::new));

impl Executable {
    /// Gives the log too.
    pub(super) fn build(
        context: &Arc<Context>,
        device: usize,
        code: &Code,
        options: LoadOptions,
    ) -> Result<(Self, String)> {
        let (body, log) = match code {
            Code::Native(binary) => {
                let (module, log) = load(context, device, binary, options)?;
                (Body::Native(module), log)
            }
            Code::Spirv(modules) => {
                let program = jit::Program::link(spirv::parse(modules)?).map_err(spirv::build_error)?;
                let globals = place_globals(context, device, program.globals())?;
                (Body::Spirv { program: program.into(), globals, kernels: Mutex::default() }, String::new())
            }
        };
        Ok((Self { body, device, context: Arc::clone(context) }, log))
    }

    pub(super) fn adopt(
        context: &Arc<Context>,
        device: usize,
        module: NativeHandle,
        owned: bool,
    ) -> Result<Self> {
        let session = &context.open(device)?.session;
        let module = Module::new(context, session, session.driver().adopt_module(module, owned)?);
        Ok(Self { body: Body::Native(module), device, context: Arc::clone(context) })
    }

    pub(super) fn native(&self) -> Result<NativeHandle> {
        let Body::Native(module) = &self.body else { bail!(Unsupported, "SPIR-V has no one native module") };
        self.context.open(self.device)?.session.driver().expose_module(module.handle)
    }

    pub fn kernel_names(&self) -> Result<Vec<String>> {
        match &self.body {
            Body::Spirv { program, .. } => Ok(program.kernel_names().map(str::to_owned).collect()),
            Body::Native(module) => {
                let mut names =
                    self.context.open(self.device)?.session.driver().kernel_names(module.handle)?;
                names.sort();
                let is_twin = |name: &&String| {
                    name.strip_suffix(TWIN_SUFFIX)
                        .is_some_and(|base| names.binary_search_by(|n| n.as_str().cmp(base)).is_ok())
                };
                Ok(names.iter().filter(|name| !is_twin(name)).cloned().collect())
            }
        }
    }

    pub fn global(&self, symbol: &str) -> Result<Option<(Address, usize)>> {
        match &self.body {
            Body::Native(module) => {
                self.context.open(self.device)?.session.driver().global(module.handle, symbol)
            }
            Body::Spirv { program, globals, .. } => {
                let found = program.globals().find(symbol).zip(globals.as_ref());
                Ok(found.map(|(range, (block, _))| (block + range.start, range.len())))
            }
        }
    }

    pub fn kernel(&self, name: &str) -> Result<Arc<Compiled>> {
        match &self.body {
            Body::Native(module) => Ok(Arc::new(Compiled {
                function: self.function(module, name)?.ok_or_else(|| no_such_kernel(name))?,
                convention: Convention::Native {
                    with_offset: self.function(module, &format!("{name}{TWIN_SUFFIX}"))?,
                },
                has_run: false.into(),
                _module: Arc::clone(module),
                _globals: None,
            })),
            Body::Spirv { program, globals, kernels } => {
                let cell = Arc::clone(kernels.lock().entry(name.to_owned()).or_default());
                cell.get_or_try_init(|| self.compile(program, globals.clone(), name)).cloned()
            }
        }
    }

    fn compile(
        &self,
        program: &jit::Program,
        globals: Option<(Address, Arc<Rental>)>,
        name: &str,
    ) -> Result<Arc<Compiled>> {
        let description = self.context.devices()[self.device].description();
        let device = jit::Device {
            target: description.compiler_target.clone(),
            sub_group_size: description.compute.sub_group_size,
        };
        let started = std::time::Instant::now();
        let kernel = program.compile(name, &device, CACHE.as_ref()).map_err(|cause| match cause {
            jit::Error::NoSuchKernel(_) => no_such_kernel(name),
            cause => error!(TranslationFailed, "{cause}"),
        })?;
        let (module, _) = load(&self.context, self.device, &kernel.binary, LoadOptions::default())?;
        tracing::info!(kernel = name, took = ?started.elapsed(), "compiled");
        let (address, rental) = globals.unzip();
        Ok(Arc::new(Compiled {
            function: self.function(&module, &kernel.entry)?.ok_or_else(|| no_such_kernel(&kernel.entry))?,
            convention: Convention::Spirv { description: kernel.description, globals: address.unwrap_or(0) },
            has_run: false.into(),
            _module: module,
            _globals: rental,
        }))
    }

    fn function(&self, module: &Module, name: &str) -> Result<Option<Function>> {
        self.context.open(self.device)?.session.driver().function(module.handle, name)
    }
}

const TWIN_SUFFIX: &str = "_with_offset";

fn no_such_kernel(name: &str) -> Error {
    error!(InvalidKernelName, "the program has no kernel named {name}")
}

fn load(
    context: &Context,
    device: usize,
    binary: &[u8],
    options: LoadOptions,
) -> Result<(Arc<Module>, String)> {
    let session = &context.open(device)?.session;
    let (handle, log) = with_room(|| session.driver().load(Binary(binary), options))?;
    Ok((Module::new(context, session, handle), log))
}

fn place_globals(
    context: &Context,
    device: usize,
    globals: &jit::Globals,
) -> Result<Option<(Address, Arc<Rental>)>> {
    let extent = [globals.size(), 1, 1];
    if globals.size() == 0 {
        return Ok(None);
    }
    let (address, rental) = context.allocate(MemoryKind::Device, device, globals.size())?;
    let bytes = globals.initial_bytes(address as u64);
    let from = Place::Linear(Rows::packed(bytes.as_ptr().addr(), None, extent));
    let to = Place::Linear(Rows::packed(address, Some(MemoryKind::Device), extent));
    copy_now(context, device, Copy { from, to, extent })?;
    Ok(Some((address, Arc::new(rental))))
}
