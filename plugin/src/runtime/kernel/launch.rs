//! A launch: the arguments as they are now and a range, checked and packed for the driver.

use std::borrow::Cow;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use syclone_jit as jit;

use super::arguments::{Binding, copy_value, local_offset};
use super::geometry::{self, Problem, Range};
use super::{Kernel, nvptx, own_local_memory, visible_parameters};
use crate::backend::{BackendKind, Description, Function, Launch, Parameter, Sampling, Step};
use crate::error::{Result, bail, ensure, error};
use crate::runtime::memory::{Body, Uses};
use crate::runtime::program::{Compiled, Convention};
use crate::runtime::{Event, Image, Memory, Queue, Submission, thread};

/// All of a launch but its arguments.
struct Shape<'a> {
    function: &'a Function,
    grid: [u32; 3],
    group: [u32; 3],
    local_memory: usize,
}

impl Shape<'_> {
    #[inline]
    fn step<'a>(&self, arguments: Cow<'a, [u8]>) -> Step<'a> {
        let Self { function, grid, group, local_memory } = *self;
        Step::Launch(Launch {
            function: function.handle,
            grid,
            group,
            local_memory: local_memory as u32,
            arguments,
        })
    }
}

impl Kernel {
    #[inline]
    pub fn launch(
        &self,
        queue: &Arc<Queue>,
        range: &Range,
        submission: Submission,
    ) -> Result<Option<Arc<Event>>> {
        self.launch_with(self.arguments.bindings(), queue, range, submission)
    }

    /// The work-group size that a launch of this range gets when it names none.
    pub fn suggest_group_size(&self, queue: &Queue, range: &Range) -> Result<[usize; 3]> {
        queue.context().ensure_same(self.context(), "kernel")?;
        let (compiled, device) = (self.compiled_for(queue.device_index())?, queue.device().description());
        if range.size.contains(&0) {
            return Ok([1; 3]);
        }
        if let Some(required) = self.required_group_size {
            return Ok(required);
        }
        // A SPIR-V kernel can also run in groups that do not divide its range, but a program cannot ask for that.
        Ok(choose_group_size(range, &compiled.function, device))
    }

    pub(super) fn launch_with<'a>(
        &self,
        bindings: impl Iterator<Item = Binding<'a>> + Clone,
        queue: &Arc<Queue>,
        range: &Range,
        submission: Submission,
    ) -> Result<Option<Arc<Event>>> {
        queue.context().ensure_same(self.context(), "kernel")?;
        let compiled = self.compiled_for(queue.device_index())?;
        let device = queue.device().description();
        let mut bytes = thread::with(|thread| thread.arguments.take());
        let mut uses = Uses::default();

        let is_native = matches!(compiled.convention, Convention::Native { .. });
        let scratch = if is_native { range.options.scratch_size } else { 0 };
        let local_arguments = self.pack(bindings, compiled, queue, scratch, &mut bytes, &mut uses)?;
        let (needed, limit) =
            (own_local_memory(compiled).saturating_add(local_arguments), device.memory.local_size);
        ensure!(
            needed <= limit,
            LocalMemoryLimit,
            "{} needs {needed} bytes of local memory, and the device's limit is {limit}",
            self.name
        );
        if range.size.contains(&0) {
            return queue.enqueue(&[], &[], submission);
        }
        // The earlier parts of a range that takes several grids.
        let mut parts = Vec::new();
        let shape = match &compiled.convention {
            Convention::Native { with_offset } => {
                let twin = with_offset.as_ref().filter(|_| range.offset != [0; 3]);
                if let Some(twin) = twin {
                    append(&mut bytes, twin, narrow_offset(range.offset)?.as_flattened());
                }
                self.native_shape(twin.unwrap_or(&compiled.function), device, range, local_arguments)?
            }
            Convention::Spirv { description, globals } => {
                let memory =
                    jit::Memory { globals: *globals as u64, local_arguments: local_arguments as u32 };
                let function = &compiled.function;
                let plan = plan_spirv(description, function, device, range, &memory)?;
                let shape_of = |launch: jit::Launch, bytes: &mut Vec<u8>| {
                    append(bytes, function, &launch.hidden);
                    Shape {
                        function,
                        grid: launch.grid,
                        group: launch.block,
                        local_memory: launch.local_memory,
                    }
                };
                let mut launches = plan.launches();
                let last = launches.next_back().expect("a range that is not empty has a grid");
                parts.extend(launches.map(|launch| shape_of(launch, &mut bytes).step(bytes.clone().into())));
                shape_of(last, &mut bytes)
            }
        };

        let team = range.options.team(queue.device(), shape.function, shape.grid)?;
        let step = match (shape.step(bytes.as_slice().into()), team) {
            (Step::Launch(launch), Some(team)) => Step::Team(launch, team),
            (step, _) => step,
        };
        // What only the driver can refuse, it refuses at a kernel's first launch.
        let has_run = compiled.has_run.load(Relaxed);
        let submission = Submission {
            may_defer: has_run && device.compute.has_fast_graphs,
            label: Some(&self.name),
            ..submission
        };
        let event = if parts.is_empty() {
            queue.enqueue(&[step], uses.as_slice(), submission)
        } else {
            parts.push(step.to_static());
            queue.enqueue(&parts, uses.as_slice(), submission)
        };
        if !has_run && event.is_ok() && !queue.is_recording() {
            compiled.has_run.store(true, Relaxed);
        }
        thread::with(|thread| thread.arguments.set(std::mem::take(&mut bytes)));
        event
    }

    /// Lays the arguments out in `bytes`, and gives the end of the local memory that they take after `local_end`.
    #[inline]
    fn pack<'a>(
        &self,
        bindings: impl Iterator<Item = Binding<'a>> + Clone,
        compiled: &Compiled,
        queue: &Queue,
        mut local_end: usize,
        bytes: &mut Vec<u8>,
        uses: &mut Uses,
    ) -> Result<usize> {
        let parameters = visible_parameters(compiled);
        bytes.clear();
        bytes.resize(
            parameters.iter().map(|parameter| parameter.offset + parameter.size).max().unwrap_or(0),
            0,
        );
        let is_nvptx = || {
            matches!(compiled.convention, Convention::Native { .. })
                && queue.device().description().backend == BackendKind::Cuda
        };
        for (index, (binding, &Parameter { offset, size })) in bindings.clone().zip(parameters).enumerate() {
            let to = &mut bytes[offset..offset + size];
            let mut put = |number: u64| to.copy_from_slice(&number.to_le_bytes()[..size]);
            match binding {
                Binding::Value(words) => copy_value(words, to),
                Binding::Bytes(value) => to.copy_from_slice(&value[..size]),
                Binding::Sampler(sampling) if is_nvptx() => put(nvptx::sampler(sampling).to_bits().into()),
                Binding::Sampler(sampling) => put(sampling.to_bits().into()),
                Binding::Local(local_size) => {
                    let start = local_offset(local_end, local_size);
                    local_end = start.saturating_add(local_size);
                    put(start as u64);
                }
                Binding::Memory { memory: Some(memory), writes } => {
                    match (&memory.body, &compiled.convention) {
                        (Body::Buffer(buffer), _) => {
                            put(buffer.locate(queue, 0, 0, writes, uses)?.address as u64)
                        }
                        (Body::Image(image), Convention::Native { .. }) => {
                            if is_nvptx() && !writes {
                                nvptx::check_sampling(image.shape(), samplings(bindings.clone()))?;
                            }
                            put(image.locate(queue, writes, uses)?.argument)
                        }
                        (Body::Image(image), Convention::Spirv { description, .. }) => {
                            let writes = description.parameters[index] == jit::Parameter::WrittenImage;
                            let argument =
                                Self::image_argument(image, bindings.clone(), queue, writes, uses)?;
                            to.copy_from_slice(&argument.to_bytes());
                        }
                    }
                }
                Binding::Memory { memory: None, .. } => {
                    bail!(MissingArgument, "argument {index} of {} has been released", self.name)
                }
                Binding::Unset => {
                    bail!(MissingArgument, "argument {index} of {} has not been set", self.name)
                }
            }
        }
        Ok(local_end)
    }

    /// The size of the parameter that can take `memory`, if the kernel can use it at all.
    pub(super) fn size_of_memory_argument(&self, index: usize, memory: &Memory) -> Result<usize> {
        let Body::Image(image) = &memory.body else { return Ok(size_of::<u64>()) };
        match self.spirv_parameter(index) {
            Some(parameter) => {
                let is_image = matches!(parameter, jit::Parameter::ReadImage | jit::Parameter::WrittenImage);
                ensure!(is_image, InvalidArgumentValue, "argument {index} of {} is not an image", self.name);
                Ok(size_of::<jit::ImageArgument>())
            }
            None => {
                if self.context().devices()[0].description().backend == BackendKind::Cuda {
                    nvptx::check_format(image.format())?;
                }
                Ok(size_of::<u64>())
            }
        }
    }

    /// An image for a SPIR-V kernel, with a texture for each of the kernel's samplers.
    fn image_argument<'a>(
        image: &Image,
        bindings: impl Iterator<Item = Binding<'a>>,
        queue: &Queue,
        writes: bool,
        uses: &mut Uses,
    ) -> Result<jit::ImageArgument> {
        let handle = image.locate(queue, writes, uses)?;
        let mut argument = jit::ImageArgument {
            storage: handle.pixels,
            size: image.shape().extent.map(|length| length as u32),
            order: image.format().order as u16,
            channel_type: image.format().channel as u16,
            textures: Default::default(),
        };
        for (texture, sampling) in argument.textures.iter_mut().zip(samplings(bindings).filter(|_| !writes)) {
            *texture = image.texture(queue, handle, sampling)?;
        }
        Ok(argument)
    }

    #[inline]
    fn native_shape<'a>(
        &self,
        function: &'a Function,
        device: &Description,
        range: &Range,
        local_memory: usize,
    ) -> Result<Shape<'a>> {
        if let (Some(given), Some(required)) = (range.group_size, self.required_group_size) {
            ensure!(
                given == required,
                InvalidGroupSize,
                "{} requires the work-group size {required:?}, not {given:?}",
                self.name
            );
        }
        let group = range.group_size.or(self.required_group_size);
        let group = group.unwrap_or_else(|| choose_group_size(range, function, device));
        let grid = geometry::grid(range.size, group, function, &device.compute)?;
        Ok(Shape { function, grid, group: group.map(|length| length as u32), local_memory })
    }
}

fn samplings<'a>(bindings: impl Iterator<Item = Binding<'a>>) -> impl Iterator<Item = Sampling> {
    bindings.filter_map(|binding| match binding {
        Binding::Sampler(sampling) => Some(sampling),
        _ => None,
    })
}

#[inline]
fn choose_group_size(range: &Range, function: &Function, device: &Description) -> [usize; 3] {
    let problem = Problem::new(range.size, function, &device.compute, device.is_cpu());
    thread::with(|thread| thread.group_choices.borrow_mut().choose(&problem))
}

/// Adds the last parameter of `function`, which the program does not see.
fn append(bytes: &mut Vec<u8>, function: &Function, value: &[u8]) {
    if let Some(last) = function.parameters.last() {
        bytes.resize(last.offset, 0);
        bytes.extend_from_slice(value);
        bytes.resize(last.offset + last.size, 0);
    }
}

fn narrow_offset(offset: [usize; 3]) -> Result<[[u8; 4]; 3]> {
    let fits = offset.iter().all(|&start| u32::try_from(start).is_ok());
    ensure!(
        fits,
        OffsetLimit,
        "the global offset {offset:?} passes the limit of {} for native kernels",
        u32::MAX
    );
    Ok(offset.map(|start| (start as u32).to_le_bytes()))
}

#[inline]
fn plan_spirv(
    description: &jit::Description,
    function: &Function,
    device: &Description,
    range: &Range,
    memory: &jit::Memory,
) -> Result<jit::Plan> {
    let wide = |lengths: [usize; 3]| lengths.map(|length| length as u64);
    let narrow = |lengths: [usize; 3]| lengths.map(|length| length as u32);
    let size = range.size;
    let range = jit::NdRange {
        offset: wide(range.offset),
        size: wide(range.size),
        group_size: range.group_size.map(wide),
    };
    let limits = jit::Limits {
        group_count: narrow(device.compute.max_grid),
        items: [device.compute.max_range as u64; 3],
        group_extent: narrow(device.compute.max_group_extent),
        largest_group: function.max_group_size as u32,
        preferred_group: Problem::new(size, function, &device.compute, device.is_cpu()).ideal_group_size()
            as u32,
    };
    description.plan(&range, &limits, memory).map_err(|cause| match cause {
        jit::LaunchError::GroupExtent { .. } => error!(GroupExtentLimit, "{cause}"),
        jit::LaunchError::Range { .. } | jit::LaunchError::Groups { .. } => error!(GridLimit, "{cause}"),
        _ => error!(InvalidGroupSize, "{cause}"),
    })
}
