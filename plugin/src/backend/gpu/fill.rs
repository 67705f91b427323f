//! Fills: the driver's own where it has one, and otherwise the kernel in `fill.cu`.

use std::borrow::Cow;

use once_cell::sync::OnceCell;
use parking_lot::Mutex;
use syclone_jit::compiler;

use super::Gpu;
use super::api::{Api, Outcome};
use super::module::Module;
use super::sink::{Set, Sink};
use crate::backend::{
    Fill, FunctionHandle, INLINE_PATTERN_SIZE, Launch, LoadOptions, PATTERN_OVERHANG, Pattern,
};
use crate::error::{Result, error};

/// What a thread stores at once.
const VECTOR_SIZE: usize = 16;
/// A row's threads start at a multiple of this, at or before the row.
const SECTOR_SIZE: usize = 32;
const CACHE_LINE: usize = 128;
const GROUP_SIZE: usize = 256;

/// Many short threads spread evenly over the device. But a warp reads different places of its arguments one
/// after another, so a long pattern that comes by value is faster with fewer.
const THREADS_PER_UNIT: usize = 32 << 10;
const THREADS_PER_UNIT_FOR_LONG_ARGUMENTS: usize = 8 << 10;

/// The kernel's seven numbers, and then its `Pattern`.
const NUMBERS_SIZE: usize = 7 * size_of::<u64>();
const ARGUMENTS_SIZE: usize = NUMBERS_SIZE + (INLINE_PATTERN_SIZE + PATTERN_OVERHANG).next_multiple_of(8);

/// The kernel in one context. It is loaded when first needed, which most programs never do.
#[derive(Default)]
pub struct Filler {
    function: OnceCell<FunctionHandle>,
    module: Mutex<Option<Module>>,
}

impl Filler {
    pub fn fill(&self, gpu: &Gpu, sink: &mut impl Sink, fill: &Fill) -> Result {
        if let Some(set) = as_set(fill) {
            return Ok(sink.set(gpu.api, set)?);
        }
        let function = *self.function.get_or_try_init(|| self.load(gpu))?;
        let mut arguments = [0; ARGUMENTS_SIZE];
        let (numbers, inline) = arguments.split_at_mut(NUMBERS_SIZE);
        let (period, stored) = match &fill.pattern {
            &Pattern::Stored { address, size } => (size, address),
            Pattern::Inline(bytes) => {
                inline[..bytes.len()].copy_from_slice(bytes);
                (0..PATTERN_OVERHANG).for_each(|index| inline[bytes.len() + index] = inline[index]);
                (bytes.len(), 0)
            }
        };
        let is_long_argument = stored == 0 && period > VECTOR_SIZE;
        let per_unit = if is_long_argument { THREADS_PER_UNIT_FOR_LONG_ARGUMENTS } else { THREADS_PER_UNIT };
        let threads = gpu.description.compute.units as usize * per_unit;
        let Shape { grid, group, stride } = Shape::new(fill.width, fill.rows, period, threads);
        let values = [fill.address, fill.width, fill.rows, fill.pitch, stride, period, stored];
        numbers.copy_from_slice(values.map(usize::to_le_bytes).as_flattened());
        let launch = Launch { function, grid, group, local_memory: 0, arguments: Cow::Borrowed(&arguments) };
        Ok(sink.launch(gpu.api, &launch)?)
    }

    pub fn unload(&self, api: &'static Api) -> Outcome {
        self.module.lock().take().map_or(Ok(()), |module| module.unload(api))
    }

    fn load(&self, gpu: &Gpu) -> Result<FunctionHandle> {
        let code: Cow<[u8]> = match gpu.api.vendor.fill_code {
            Some(code) => code.into(),
            None => compiler::compile(include_str!("fill.cu"), &gpu.description.compiler_target, &[])
                .map_err(|cause| error!(Unsupported, "this fill needs a kernel, but {cause}"))?
                .into(),
        };
        let (module, _) = Module::load(gpu, &code, LoadOptions::default())?;
        let function = self.module.lock().insert(module).function(gpu, "syclone_fill")?;
        Ok(function.ok_or_else(|| error!(Internal, "the fill kernel is missing from its module"))?.handle)
    }
}

/// `None` if the driver has no fill of this kind.
fn as_set(fill: &Fill) -> Option<Set> {
    let Fill { address, width, rows: 1, pattern: Pattern::Inline(ref pattern), .. } = *fill else {
        return None;
    };
    let value_size = pattern.len();
    (matches!(value_size, 1 | 2 | 4) && address.is_multiple_of(value_size)).then(|| {
        let value = pattern.iter().rfold(0, |value, &byte| value << 8 | u32::from(byte));
        Set { address, value, value_size, count: width / value_size }
    })
}

struct Shape {
    grid: [u32; 3],
    group: [u32; 3],
    /// Bytes from one of a thread's stores in a row to its next.
    stride: usize,
}

impl Shape {
    /// Spreads about `threads` over the rows. Narrow rows share a group.
    fn new(width: usize, rows: usize, period: usize, threads: usize) -> Self {
        let vectors = (width + SECTOR_SIZE).div_ceil(VECTOR_SIZE);
        let across = vectors.next_power_of_two().min(GROUP_SIZE);
        let down = GROUP_SIZE / across;
        // Whole patterns keep a thread's bytes the same, and whole lines keep a warp's stores together.
        let common = period << CACHE_LINE.trailing_zeros().saturating_sub(period.trailing_zeros());
        let stride = ((threads / rows).max(across) * VECTOR_SIZE).next_multiple_of(common);
        let columns = (stride / VECTOR_SIZE).min(vectors).div_ceil(across);
        let lines = rows.div_ceil(down).min((threads / GROUP_SIZE).div_ceil(columns)).min(u16::MAX.into());
        Self { grid: [columns as u32, lines as u32, 1], group: [across as u32, down as u32, 1], stride }
    }
}
