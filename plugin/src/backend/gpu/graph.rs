//! Graphs. They are built node by node and never by capture, during which another thread's
//! `cudaDeviceSynchronize` would fail.

use std::ffi::c_uint;

use cudarc::driver::sys::CUDA_MEMSET_NODE_PARAMS;
use smallvec::SmallVec;

use super::api::{Api, Outcome, output};
use super::copy::{self, BoxCopy, Side};
use super::driver::GpuDriver;
use super::sink::{Set, Sink};
use crate::backend::{GraphHandle, Launch, NativeHandle, Node, Rows, Step};
use crate::error::Result;

pub struct Graph {
    /// Updates name its nodes.
    template: NativeHandle,
    executable: NativeHandle,
    /// The last for each step.
    nodes: Vec<NativeHandle>,
}

/// `CUDA_KERNEL_NODE_PARAMS`.
#[derive(Default)]
#[repr(C)]
pub struct KernelNode {
    pub function: NativeHandle,
    pub grid: [c_uint; 3],
    pub group: [c_uint; 3],
    pub local_memory: c_uint,
    argument_list: usize,
    pub extra: usize,
    library_kernel: NativeHandle,
    context: NativeHandle,
}

impl Graph {
    pub fn create(driver: &GpuDriver, nodes: &[Node]) -> Result<GraphHandle> {
        let api = driver.gpu.api;
        let template = output(|graph| api.create_graph(graph, 0))?;
        let mut graph = Self { template, executable: 0, nodes: Vec::with_capacity(nodes.len()) };
        let built = nodes.iter().try_for_each(|node| graph.add(driver, node));
        let built = built.and_then(|()| Ok(api.instantiate_graph(&mut graph.executable, template, 0)?));
        if let Err(cause) = built {
            api.destroy_graph(template).ok();
            return Err(cause);
        }
        Ok(GraphHandle(Box::into_raw(Box::new(graph)) as usize))
    }

    pub fn of<'a>(handle: GraphHandle) -> &'a Self {
        // SAFETY: the handle came from `create`, and the runtime destroys none that is in use.
        unsafe { &*(handle.0 as *const Self) }
    }

    /// The driver lets a running launch of it finish.
    pub fn destroy(api: &'static Api, handle: GraphHandle) -> Outcome {
        // SAFETY: the handle came from `create`, and the runtime destroys each once.
        let graph = unsafe { Box::from_raw(handle.0 as *mut Self) };
        api.destroy_executable_graph(graph.executable).and(api.destroy_graph(graph.template))
    }

    pub fn update(&self, api: &'static Api, index: usize, launch: &Launch) -> Outcome {
        // SAFETY: the description is whole, and lasts for the call.
        describe(api, launch, |kernel| unsafe {
            api.update_kernel_node(self.executable, self.nodes[index], kernel)
        })
    }

    pub fn launch(&self, api: &'static Api, stream: NativeHandle) -> Outcome {
        api.launch_graph(self.executable, stream)
    }

    fn add(&mut self, driver: &GpuDriver, node: &Node) -> Result {
        let after = node.after.iter().map(|&index| self.nodes[index]).collect();
        let (gpu, mut chain) =
            (&driver.gpu, Chain { graph: self.template, context: driver.context.handle, after });
        match node.step {
            Step::Launch(ref launch) => chain.launch(gpu.api, launch)?,
            Step::Copy(ref copy) => copy::copy(gpu, &mut chain, copy)?,
            Step::Fill(ref fill) => driver.filler.fill(gpu, &mut chain, fill)?,
            // SAFETY: see `Chain::add`.
            Step::Subgraph(subgraph) => chain.add(|node, graph, after, count| unsafe {
                gpu.api.add_subgraph_node(node, graph, after, count, subgraph)
            })?,
            _ => unreachable!("a graph cannot hold {:?}", node.step),
        }
        self.nodes.push(chain.after[0]);
        Ok(())
    }
}

/// The driver's nodes for one step, each after the one before.
struct Chain {
    graph: NativeHandle,
    context: NativeHandle,
    after: SmallVec<NativeHandle, 2>,
}

impl Chain {
    /// `call` gets a place for the node, the graph, and a list of earlier nodes with its true length.
    fn add(
        &mut self,
        call: impl FnOnce(&mut NativeHandle, NativeHandle, *const NativeHandle, usize) -> Outcome,
    ) -> Outcome {
        let after = if self.after.is_empty() { std::ptr::null() } else { self.after.as_ptr() };
        self.after = SmallVec::from([output(|node| call(node, self.graph, after, self.after.len()))?]);
        Ok(())
    }
}

impl Sink for Chain {
    fn copy_bytes(&mut self, api: &'static Api, from: Rows, to: Rows, size: usize) -> Outcome {
        self.copy_box(api, BoxCopy { from: Side::at(api, from), to: Side::at(api, to), extent: [size, 1, 1] })
    }

    fn copy_box(&mut self, api: &'static Api, copy: BoxCopy) -> Outcome {
        let (copy, context) = (copy.with_reserved_fields(), self.context);
        // SAFETY: see `add`.
        self.add(|node, graph, after, count| unsafe {
            api.add_copy_node(node, graph, after, count, &copy, context)
        })
    }

    fn set(&mut self, api: &'static Api, set: Set) -> Outcome {
        let context = self.context;
        let set = CUDA_MEMSET_NODE_PARAMS {
            dst: set.address as u64,
            pitch: set.count * set.value_size,
            value: set.value,
            elementSize: set.value_size as c_uint,
            width: set.count,
            height: 1,
        };
        // SAFETY: see `add`.
        self.add(|node, graph, after, count| unsafe {
            api.add_set_node(node, graph, after, count, &set, context)
        })
    }

    fn launch(&mut self, api: &'static Api, launch: &Launch) -> Outcome {
        describe(api, launch, |kernel| {
            // SAFETY: see `add`. The description lasts for the call.
            self.add(|node, graph, after, count| unsafe {
                api.add_kernel_node(node, graph, after, count, kernel)
            })
        })
    }
}

fn describe<T>(api: &'static Api, launch: &Launch, call: impl FnOnce(&KernelNode) -> T) -> T {
    let Launch { function, grid, group, local_memory, .. } = *launch;
    api.with_arguments(launch, |extra| {
        call(&KernelNode {
            function: function.0,
            grid,
            group,
            local_memory,
            extra: extra as usize,
            ..KernelNode::default()
        })
    })
}
