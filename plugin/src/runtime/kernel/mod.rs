//! Kernels: their arguments, their geometry and their launch.

mod arguments;
mod geometry;
mod launch;
mod nvptx;
mod saved;
mod team;

use std::sync::Arc;

pub use arguments::{Argument, Call};
pub(super) use geometry::GroupChoices;
pub use geometry::{LaunchOptions, Range};

pub use saved::SavedCall;

use self::arguments::Arguments;
use super::program::{Compiled, Convention};
use super::{Context, Device, Program};
use crate::backend::{NativeHandle, Parameter};
use crate::error::{Result, ensure, error};
use crate::handle::Header;

#[repr(C)]
pub struct Kernel {
    pub(crate) header: Header,
    arguments: Arguments,
    /// For each device of the context that the program is built for.
    compiled: Vec<Option<Arc<Compiled>>>,
    required_group_size: Option<[usize; 3]>,
    name: String,
    program: Arc<Program>,
}

/// What a kernel needs and allows on one device.
pub struct KernelLimits {
    pub max_range: [usize; 3],
    pub max_group_size: usize,
    pub required_group_size: Option<[usize; 3]>,
    pub sub_group_size: u32,
    pub required_sub_group_size: Option<u32>,
    /// Its own, and that of the local arguments set now.
    pub local_memory: usize,
    pub private_memory: usize,
    pub registers: u32,
}

impl KernelLimits {
    pub fn max_sub_groups(&self) -> u32 {
        (self.max_group_size as u32).div_ceil(self.sub_group_size)
    }
}

impl Kernel {
    pub fn new(program: &Arc<Program>, name: &str) -> Result<Arc<Self>> {
        let mut compiled = vec![None; program.context().devices().len()];
        for (device, executable) in program.executables()? {
            compiled[device] = Some(executable.kernel(name)?);
        }
        let first = compiled.iter().flatten().next().expect("a built program has a device");
        let sizes = |kernel: &Compiled| visible_parameters(kernel).iter().map(|p| p.size).collect::<Vec<_>>();
        let is_uniform = compiled.iter().flatten().all(|other| sizes(other) == sizes(first));
        ensure!(is_uniform, InvalidKernelName, "the kernel {name} has other parameters on another device");
        let required_group_size = match &first.convention {
            Convention::Native { .. } => program.group_bounds(name).required,
            Convention::Spirv { description, .. } => {
                description.required_group_size.map(|size| size.map(|n| n as usize))
            }
        };
        Ok(Arc::new(Self {
            header: Header::new::<Self>(),
            arguments: Arguments::new(&sizes(first)),
            compiled,
            required_group_size,
            name: name.to_owned(),
            program: Arc::clone(program),
        }))
    }

    /// With no program, the kernel gets one for the module that it is in.
    pub fn from_native(
        context: &Arc<Context>,
        program: Option<&Arc<Program>>,
        function: NativeHandle,
    ) -> Result<Arc<Self>> {
        context.devices()[0].native()?;
        ensure!(function != 0, InvalidValue, "the native kernel is null");
        let (module, name) =
            context.open(context.any_device())?.session.driver().identify_function(function)?;
        let program = program.cloned().map_or_else(|| Program::from_native(context, module, false), Ok)?;
        ensure!(
            program.native()? == module,
            InvalidObject(Program),
            "the kernel {name} is of another program"
        );
        Self::new(&program, &name)
    }

    /// The driver's function on the kernel's first device.
    pub fn native(&self) -> Result<NativeHandle> {
        self.context().devices()[0].native()?;
        Ok(self.compiled_for(self.device_or_first(None)?)?.function.handle.0)
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn program(&self) -> &Arc<Program> {
        &self.program
    }

    pub fn context(&self) -> &Arc<Context> {
        self.program.context()
    }

    pub fn parameter_count(&self) -> usize {
        self.arguments.len()
    }

    /// Whether this is a SPIR-V kernel whose parameter is a global pointer or an image.
    #[inline]
    pub fn takes_memory(&self, index: usize) -> bool {
        use syclone_jit::Parameter::{Pointer, ReadImage, WrittenImage};
        matches!(self.spirv_parameter(index), Some(Pointer | ReadImage | WrittenImage))
    }

    #[inline]
    fn spirv_parameter(&self, index: usize) -> Option<syclone_jit::Parameter> {
        match &self.compiled.iter().flatten().next()?.convention {
            Convention::Spirv { description, .. } => description.parameters.get(index).copied(),
            Convention::Native { .. } => None,
        }
    }

    /// With no device, the kernel's first.
    pub fn limits(&self, device: Option<&Device>) -> Result<KernelLimits> {
        let index = self.device_or_first(device)?;
        let compiled = self.compiled_for(index)?;
        let compute = &self.context().devices()[index].description().compute;
        let longest = |axis: usize| compute.max_grid[axis].saturating_mul(compute.max_group_extent[axis]);
        let mut limits = KernelLimits {
            max_range: std::array::from_fn(|axis| longest(axis).min(compute.max_range)),
            max_group_size: compiled.function.max_group_size,
            required_group_size: self.required_group_size,
            sub_group_size: compute.sub_group_size,
            required_sub_group_size: None,
            local_memory: own_local_memory(compiled).saturating_add(self.arguments.local_size()),
            private_memory: compiled.function.private_memory,
            registers: compiled.function.registers,
        };
        if let Convention::Spirv { description, .. } = &compiled.convention {
            limits.sub_group_size = description.sub_group_size;
            limits.required_sub_group_size = description.required_sub_group_size;
        }
        Ok(limits)
    }

    fn device_or_first(&self, device: Option<&Device>) -> Result<usize> {
        let first = || self.compiled.iter().position(Option::is_some).unwrap_or(0);
        device.map_or_else(|| Ok(first()), |device| self.context().index_of(device))
    }

    #[inline]
    fn compiled_for(&self, device: usize) -> Result<&Compiled> {
        let compiled = self.compiled[device].as_deref();
        compiled
            .ok_or_else(|| error!(NotBuilt, "the kernel {} has not been built for this device", self.name))
    }
}

/// The parameters that the program sets.
fn visible_parameters(compiled: &Compiled) -> &[Parameter] {
    match &compiled.convention {
        Convention::Native { .. } => &compiled.function.parameters,
        Convention::Spirv { description, .. } => {
            &compiled.function.parameters[..description.parameters.len()]
        }
    }
}

fn own_local_memory(compiled: &Compiled) -> usize {
    match &compiled.convention {
        Convention::Native { .. } => compiled.function.static_local_memory,
        Convention::Spirv { description, .. } => description.local_memory,
    }
}
