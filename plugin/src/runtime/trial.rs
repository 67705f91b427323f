//! A short job that shows whether a device works.

use std::sync::Arc;

use syclone_jit::sample;

use super::{
    Argument, CommandKind, Context, Device, Kernel, Program, Queue, QueueProperties, Range, Submission,
    Target,
};
use crate::backend::MemoryKind;
use crate::error::{Result, ensure};

/// No driver fills with a pattern this long, so a GPU runs a native kernel of ours for it.
const PATTERN: [u64; 3] = [3, 5, 1 << 40];
const LENGTH: usize = 1000 * PATTERN.len();

/// Fills device memory, runs a SPIR-V kernel over it if that is asked for, and checks every value.
pub fn try_device(device: &Arc<Device>, with_spirv: bool) -> Result {
    let context = Context::new(std::slice::from_ref(device))?;
    let queue = Queue::new(&context, device, QueueProperties::default())?;
    let blocking = |kind| Submission::plain(kind, true);
    let mut results = vec![0_u64; LENGTH];
    let size = size_of_val(results.as_slice());
    let address = context.allocate_usm(MemoryKind::Device, Some(device), size, 0)?;
    let values = Target::Pointer(address).at(0);

    let pattern = PATTERN.map(u64::to_ne_bytes);
    queue.fill(values, [size, 1], pattern.as_flattened(), blocking(CommandKind::UsmFill))?;
    if with_spirv {
        let program = Program::from_spirv(&context, &sample::module())?;
        program.build(&[], "")?;
        let kernel = Kernel::new(&program, sample::KERNEL)?;
        kernel.set_argument(0, Argument::Value(&address.to_ne_bytes()))?;
        let range = Range {
            dimensions: 1,
            offset: [0; 3],
            size: [LENGTH, 1, 1],
            group_size: None,
            options: Default::default(),
        };
        kernel.launch(&queue, &range, blocking(CommandKind::Launch))?;
    }
    let on_host = Target::Pointer(results.as_mut_ptr() as usize).at(0);
    queue.copy(values, on_host, [size, 1, 1], blocking(CommandKind::UsmCopy))?;

    for (index, &found) in results.iter().enumerate() {
        let expected = PATTERN[index % PATTERN.len()] * if with_spirv { index as u64 } else { 1 };
        ensure!(found == expected, DeviceFault, "result {index} is {found}, and should be {expected}");
    }
    context.free_usm(address)
}
