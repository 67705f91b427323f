//! Command buffers. Each call that records gives its sync point.

use std::ptr;

use pi_abi::*;

use super::handle::raw_list;
use super::{Address, Context, Device, Event, Kernel, Mem, Queue, Range, Result, output};

pub struct CommandBuffer(pub pi_ext_command_buffer);

/// Calls an entry point that takes a command buffer first, and sync points last.
macro_rules! record {
    ($buffer:expr, $after:expr, $name:ident($($argument:expr),*)) => {{
        let after = if $after.is_empty() { ptr::null() } else { $after.as_ptr() };
        output(|point| pi!($name($buffer.0, $($argument,)* $after.len() as u32, after, point)))
    }};
}

impl Context {
    pub fn command_buffer(&self, device: &Device) -> Result<CommandBuffer> {
        let description = pi_ext_command_buffer_desc {
            stype: PI_EXT_STRUCTURE_TYPE_COMMAND_BUFFER_DESC,
            pNext: ptr::null(),
            properties: ptr::null_mut(),
        };
        output(|buffer| pi!(piextCommandBufferCreate(self.0, device.0, &description, buffer)))
            .map(CommandBuffer)
    }
}

impl CommandBuffer {
    pub fn launch(&self, after: &[u32], kernel: &Kernel, range: impl Into<Range>) -> Result<u32> {
        let Range { dimensions, global, local, offset } = &range.into();
        let local = local.as_ref().map_or(ptr::null(), |local| local.as_ptr());
        record!(
            self,
            after,
            piextCommandBufferNDRangeKernel(kernel.0, *dimensions, offset.as_ptr(), global.as_ptr(), local)
        )
    }

    pub fn copy(&self, after: &[u32], to: Address, from: Address, size: usize) -> Result<u32> {
        record!(self, after, piextCommandBufferMemcpyUSM(to.0 as _, from.0 as _, size))
    }

    pub fn fill(&self, after: &[u32], to: Address, pattern: &[u8], size: usize) -> Result<u32> {
        record!(
            self,
            after,
            piextCommandBufferFillUSM(to.0 as _, pattern.as_ptr().cast(), pattern.len(), size)
        )
    }

    pub fn prefetch(&self, after: &[u32], memory: Address, size: usize) -> Result<u32> {
        record!(self, after, piextCommandBufferPrefetchUSM(memory.0 as _, size, 0))
    }

    pub fn read(&self, after: &[u32], to: Address, from: &Mem, size: usize) -> Result<u32> {
        record!(self, after, piextCommandBufferMemBufferRead(from.0, 0, size, to.0 as _))
    }

    pub fn finalize(&self) -> Result {
        pi!(piextCommandBufferFinalize(self.0))
    }

    pub fn run(&self, queue: &Queue, after: &[Event]) -> Result<Event> {
        let (count, waits) = raw_list(after);
        Event::create(|event| pi!(piextEnqueueCommandBuffer(self.0, queue.0, count, waits, event)))
    }
}

impl Drop for CommandBuffer {
    fn drop(&mut self) {
        pi!(piextCommandBufferRelease(self.0)).expect("releasing a live handle");
    }
}
