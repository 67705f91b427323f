//! Command buffers.

use pi_abi::*;

use super::memory::{advise, piextUSMEnqueuePrefetch};
use crate::boundary::calls::{self, Append};
pub use crate::boundary::calls::{
    finalize_graph as piextCommandBufferFinalize, record_buffer_copy as piextCommandBufferMemBufferCopy,
    record_buffer_fill as piextCommandBufferMemBufferFill, record_read as piextCommandBufferMemBufferRead,
    record_rectangle_copy as piextCommandBufferMemBufferCopyRect,
    record_rectangle_read as piextCommandBufferMemBufferReadRect,
    record_rectangle_write as piextCommandBufferMemBufferWriteRect,
    record_usm_copy as piextCommandBufferMemcpyUSM, record_usm_fill as piextCommandBufferFillUSM,
    record_write as piextCommandBufferMemBufferWrite, release as piextCommandBufferRelease,
    retain as piextCommandBufferRetain,
};
use crate::boundary::{Created, Enqueue, Ignored, Pointer};
use crate::error::Result;
use crate::handle::{Ref, RefList};
use crate::runtime::{Context, Device, Graph, GraphProperties, Kernel, Queue, Range, SavedCall};

pub fn piextCommandBufferCreate(
    context: Ref<Context>,
    device: Ref<Device>,
    _description: Ignored,
    graph: Created<Graph>,
) -> Result {
    graph.give(Graph::new(&context, &device, GraphProperties::default())?)
}

pub fn piextCommandBufferNDRangeKernel(
    graph: Ref<Graph>,
    kernel: Ref<Kernel>,
    range: Range,
    append: Append,
) -> Result {
    append.launch(&graph, SavedCall::new(&kernel), range, RefList::EMPTY)
}

pub fn piextCommandBufferPrefetchUSM(
    graph: Ref<Graph>,
    memory: Pointer,
    size: usize,
    flags: Ignored,
    append: Append,
) -> Result {
    append.to(&graph, vec![], |queue, enqueue| piextUSMEnqueuePrefetch(queue, memory, size, flags, enqueue))
}

pub fn piextCommandBufferAdviseUSM(
    graph: Ref<Graph>,
    memory: Pointer,
    size: usize,
    bits: pi_mem_advice,
    append: Append,
) -> Result {
    append.to(&graph, vec![], |queue, enqueue| advise(queue, memory, size, bits, enqueue))
}

pub fn piextEnqueueCommandBuffer(graph: Ref<Graph>, queue: Ref<Queue>, enqueue: Enqueue) -> Result {
    calls::run_graph(queue, graph, enqueue)
}
