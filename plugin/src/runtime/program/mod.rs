//! Programs: device code, and its build for each device.

mod executable;
mod metadata;
mod spirv;

use std::collections::HashSet;
use std::sync::Arc;

pub(super) use executable::{Compiled, Convention, Executable};
pub use metadata::{GroupBounds, Metadata};
use parking_lot::Mutex;

use self::spirv::SpirvModule;
use super::{Context, Device};
use crate::backend::{Address, Binary, LoadOptions, NativeHandle};
use crate::error::{Error, ErrorKind, Result, bail, ensure, error};
use crate::handle::Header;

/// How far a program has come on a device.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Stage {
    #[default]
    Created,
    Compiled,
    Executable,
    Failed,
}

#[derive(Clone, Default)]
pub struct BuildReport {
    pub stage: Stage,
    pub options: String,
    pub log: String,
}

#[repr(C)]
pub struct Program {
    pub(crate) header: Header,
    builds: Vec<Build>,
    metadata: Metadata,
    context: Arc<Context>,
}

struct Build {
    device: usize,
    state: Mutex<BuildState>,
    written_globals: Mutex<HashSet<String>>,
}

struct BuildState {
    code: Code,
    report: BuildReport,
    executable: Option<Arc<Executable>>,
}

#[derive(Clone)]
enum Code {
    Native(Arc<[u8]>),
    Spirv(Vec<SpirvModule>),
}

impl Program {
    pub fn from_spirv(context: &Arc<Context>, bytes: &[u8]) -> Result<Arc<Self>> {
        let code = Code::Spirv(vec![SpirvModule::new(bytes)?]);
        ensure_takes_spirv(&context.devices()[0])?;
        let builds = (0..context.devices().len()).map(|device| Build::new(device, code.clone()));
        Ok(Self::new(context, builds.collect(), Metadata::default()))
    }

    pub fn from_binaries(
        context: &Arc<Context>,
        binaries: &[(Arc<Device>, &[u8])],
        metadata: Metadata,
    ) -> Result<Arc<Self>> {
        ensure!(!binaries.is_empty(), InvalidValue, "a program needs a binary for at least one device");
        let build = |(device, bytes): &(Arc<Device>, &[u8])| {
            ensure!(!bytes.is_empty(), InvalidValue, "the binary is empty");
            let code = match spirv::unpack(bytes) {
                Some(modules) => ensure_takes_spirv(device).and(modules).map(Code::Spirv)?,
                None => Code::Native((*bytes).into()),
            };
            Ok(Build::new(context.index_of(device)?, code))
        };
        Ok(Self::new(context, binaries.iter().map(build).collect::<Result<_>>()?, metadata))
    }

    /// Links programs into an executable. If that fails, the program is still given, for its log.
    pub fn link(
        context: &Arc<Context>,
        devices: &[Arc<Device>],
        options: &str,
        inputs: &[Arc<Self>],
    ) -> Result<(Arc<Self>, Result)> {
        let first = inputs.first().ok_or_else(|| error!(InvalidValue, "there is nothing to link"))?;
        let mut metadata = Metadata::default();
        for input in inputs {
            context.ensure_same(&input.context, "program")?;
            metadata.group_bounds.extend(input.metadata.group_bounds.clone());
            metadata.global_symbols.extend(input.metadata.global_symbols.clone());
        }
        let (mut builds, mut outcome) = (Vec::new(), Ok(()));
        for device in first.select(devices)?.iter().map(|build| build.device) {
            let codes = inputs.iter().map(|input| Ok(input.build_on(device)?.state.lock().code.clone()));
            let linked = link_code(context, device, codes.collect::<Result<_>>()?, options);
            let build = Build::new(device, linked.clone().unwrap_or(Code::Spirv(Vec::new())));
            let mut state = build.state.lock();
            let built =
                linked.and_then(|code| Executable::build(context, device, &code, load_options(options)?));
            outcome = outcome.and(state.conclude(options, built.map(Some), ErrorKind::LinkFailed));
            drop(state);
            builds.push(build);
        }
        Ok((Self::new(context, builds, metadata), outcome))
    }

    /// A program that is built already, and has no code to build again or to link.
    pub fn from_native(context: &Arc<Context>, module: NativeHandle, owned: bool) -> Result<Arc<Self>> {
        context.devices()[0].native()?;
        ensure!(module != 0, InvalidValue, "the native program is null");
        let build = Build::new(context.any_device(), Code::Native(Arc::default()));
        let executable = Executable::adopt(context, build.device, module, owned)?;
        build.state.lock().conclude("", Ok(Some((executable, String::new()))), ErrorKind::BuildFailed)?;
        Ok(Self::new(context, vec![build], Metadata::default()))
    }

    /// The driver's module on the first device that the program is built for. One that is built for none
    /// is built now.
    pub fn native(&self) -> Result<NativeHandle> {
        self.context.devices()[0].native()?;
        if self.executables().is_err() {
            self.build(&[], "")?;
        }
        self.executables()?[0].1.native()
    }

    fn new(context: &Arc<Context>, builds: Vec<Build>, metadata: Metadata) -> Arc<Self> {
        Arc::new(Self { header: Header::new::<Self>(), builds, metadata, context: Arc::clone(context) })
    }

    pub fn context(&self) -> &Arc<Context> {
        &self.context
    }

    pub fn devices(&self) -> impl Iterator<Item = &Device> {
        self.builds.iter().map(|build| &*self.context.devices()[build.device])
    }

    pub fn specialize(&self, id: u32, value: &[u8]) -> Result {
        for build in &self.builds {
            let Code::Spirv(modules) = &mut build.state.lock().code else {
                bail!(InvalidObject(Program), "only a SPIR-V program has specialization constants");
            };
            modules.iter_mut().for_each(|module| module.specialize(id, value));
        }
        Ok(())
    }

    /// Readies the program for linking. No devices means all of the program's.
    pub fn compile(&self, devices: &[Arc<Device>], options: &str) -> Result {
        self.select(devices)?.into_iter().try_for_each(|build| {
            let mut state = build.state.lock();
            let checked = match &state.code {
                _ if state.is_adopted() => bail!(InvalidOperation, "a native program is built already"),
                Code::Spirv(modules) => spirv::parse(modules).map(drop),
                Code::Native(_) => load_options(options).map(drop),
            };
            state.conclude(options, checked.map(|()| None), ErrorKind::CompileFailed)
        })
    }

    /// No devices means all of the program's.
    pub fn build(&self, devices: &[Arc<Device>], options: &str) -> Result {
        self.select(devices)?.into_iter().try_for_each(|build| {
            let mut state = build.state.lock();
            if state.is_adopted() {
                return Ok(());
            }
            let built = Executable::build(&self.context, build.device, &state.code, load_options(options)?);
            state.conclude(options, built.map(Some), ErrorKind::BuildFailed)
        })
    }

    pub fn report(&self, device: &Device) -> Result<BuildReport> {
        Ok(self.build_on(self.context.index_of(device)?)?.state.lock().report.clone())
    }

    /// For each device, bytes that [`Self::from_binaries`] takes.
    pub fn binaries(&self) -> Vec<Arc<[u8]>> {
        let binary = |build: &Build| match &build.state.lock().code {
            Code::Native(bytes) => Arc::clone(bytes),
            Code::Spirv(modules) => spirv::pack(modules).into(),
        };
        self.builds.iter().map(binary).collect()
    }

    /// The module that the program was made from, if that is one of SPIR-V.
    pub fn spirv(&self) -> Option<Arc<[u8]>> {
        match &self.builds[0].state.lock().code {
            Code::Spirv(modules) if modules.len() == 1 => Some(Arc::clone(&modules[0].bytes)),
            _ => None,
        }
    }

    pub fn kernel_names(&self) -> Result<Vec<String>> {
        self.executables()?[0].1.kernel_names()
    }

    /// The address and size of a device global.
    pub fn global(&self, device: &Device, name: &str) -> Result<(Address, usize)> {
        let executable = self.build_on(self.context.index_of(device)?)?.state.lock().executable.clone();
        let symbol = self.metadata.global_symbols.get(name).map_or(name, String::as_str);
        let found = executable.ok_or_else(not_built)?.global(symbol)?;
        found.ok_or_else(|| error!(InvalidValue, "the program has no device global named {name}"))
    }

    /// Whether this is the first such note for a device global on the device.
    pub(super) fn note_first_write(&self, device: usize, name: &str) -> Result<bool> {
        Ok(self.build_on(device)?.written_globals.lock().insert(name.to_owned()))
    }

    pub fn group_bounds(&self, kernel: &str) -> GroupBounds {
        self.metadata.group_bounds.get(kernel).copied().unwrap_or_default()
    }

    /// At least one device, each with its executable.
    pub(super) fn executables(&self) -> Result<Vec<(usize, Arc<Executable>)>> {
        let built = |build: &Build| Some((build.device, build.state.lock().executable.clone()?));
        Some(self.builds.iter().filter_map(built).collect::<Vec<_>>())
            .filter(|all| !all.is_empty())
            .ok_or_else(not_built)
    }

    fn select(&self, devices: &[Arc<Device>]) -> Result<Vec<&Build>> {
        if devices.is_empty() {
            return Ok(self.builds.iter().collect());
        }
        devices.iter().map(|device| self.build_on(self.context.index_of(device)?)).collect()
    }

    fn build_on(&self, device: usize) -> Result<&Build> {
        let found = self.builds.iter().find(|build| build.device == device);
        found.ok_or_else(|| error!(InvalidObject(Device), "the program has no code for this device"))
    }
}

impl Build {
    fn new(device: usize, code: Code) -> Self {
        Self {
            device,
            state: Mutex::new(BuildState { code, report: BuildReport::default(), executable: None }),
            written_globals: Mutex::default(),
        }
    }
}

impl BuildState {
    fn is_adopted(&self) -> bool {
        matches!(&self.code, Code::Native(bytes) if bytes.is_empty())
    }

    /// Records a step, whose result is an executable and its log if it got that far. A fault in the code
    /// is reported as `failure`, for which DPC++ shows the log.
    fn conclude(
        &mut self,
        options: &str,
        result: Result<Option<(Executable, String)>>,
        failure: ErrorKind,
    ) -> Result {
        let (stage, log, executable, outcome) = match result {
            Ok(Some((executable, log))) => (Stage::Executable, log, Some(Arc::new(executable)), Ok(())),
            Ok(None) => (Stage::Compiled, String::new(), None, Ok(())),
            Err(cause) => {
                let is_in_code = matches!(cause.kind(), ErrorKind::InvalidBinary | ErrorKind::BuildFailed);
                (
                    Stage::Failed,
                    cause.to_string(),
                    None,
                    Err(if is_in_code { Error::new(failure, cause) } else { cause }),
                )
            }
        };
        self.report = BuildReport { stage, options: options.to_owned(), log };
        self.executable = executable;
        outcome
    }
}

fn not_built() -> Error {
    error!(NotBuilt, "the program has not been built for the device")
}

fn ensure_takes_spirv(device: &Device) -> Result {
    let platform = device.platform().name();
    ensure!(
        device.takes_spirv(),
        Unsupported,
        "{platform} takes no SPIR-V; set SYCLONE_KERNELS=spirv or both"
    );
    Ok(())
}

fn link_code(context: &Context, device: usize, codes: Vec<Code>, options: &str) -> Result<Code> {
    let (mut binaries, mut modules) = (Vec::new(), Vec::new());
    for code in &codes {
        match code {
            Code::Native(bytes) => binaries.push(Binary(bytes)),
            Code::Spirv(more) => modules.extend_from_slice(more),
        }
    }
    match (binaries.as_slice(), modules.is_empty()) {
        ([], _) => Ok(Code::Spirv(modules)),
        ([only], true) => Ok(Code::Native(only.0.into())),
        (_, true) => Ok(Code::Native(
            context.open(device)?.session.driver().link(&binaries, load_options(options)?)?.into(),
        )),
        (_, false) => bail!(BuildFailed, "native code and SPIR-V cannot be linked together"),
    }
}

/// Options other than a register limit were meant for the compiler that made the code, and are ignored.
fn load_options(options: &str) -> Result<LoadOptions> {
    let mut words = options.split(|c: char| c.is_whitespace() || c == '=').filter(|word| !word.is_empty());
    if !words.any(|word| word.trim_start_matches('-') == "maxrregcount") {
        return Ok(LoadOptions::default());
    }
    let count = words.next().and_then(|count| count.parse().ok());
    ensure!(count.is_some(), InvalidBuildOptions, "maxrregcount needs a number, in {options:?}");
    Ok(LoadOptions { max_registers: count })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_register_limit_is_found_among_other_options() {
        let limit =
            |options| load_options(options).map(|options| options.max_registers).map_err(|e| e.kind());
        assert_eq!(limit("-O2 --maxrregcount=64 -g"), Ok(Some(64)));
        assert_eq!(limit("-maxrregcount 32"), Ok(Some(32)));
        assert_eq!(limit("-cl-fast-relaxed-math"), Ok(None));
        assert_eq!(limit("--maxrregcount=many"), Err(ErrorKind::InvalidBuildOptions));
    }
}
