//! Graphs. They are built node by node and never by capture, during which another thread's
//! `cudaDeviceSynchronize` would fail.

use std::ffi::c_uint;

use super::api::{Api, Outcome, output};
use crate::backend::{GraphHandle, Launch, NativeHandle, Node, Step};
use crate::error::{Result, bail};

pub struct Graph {
    /// Updates name its nodes.
    template: NativeHandle,
    executable: NativeHandle,
    nodes: Vec<NativeHandle>,
}

/// `CUDA_KERNEL_NODE_PARAMS`.
#[derive(Default)]
#[repr(C)]
pub struct KernelNode {
    function: NativeHandle,
    grid: [c_uint; 3],
    group: [c_uint; 3],
    local_memory: c_uint,
    argument_list: usize,
    extra: usize,
    library_kernel: NativeHandle,
    context: NativeHandle,
}

impl Graph {
    pub fn create(api: &'static Api, nodes: &[Node]) -> Result<GraphHandle> {
        let template = output(|graph| api.create_graph(graph, 0))?;
        let mut graph = Self { template, executable: 0, nodes: Vec::with_capacity(nodes.len()) };
        let built = nodes.iter().try_for_each(|node| graph.add(api, node));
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

    fn add(&mut self, api: &'static Api, node: &Node) -> Result {
        let after: Vec<_> = node.after.iter().map(|&index| self.nodes[index]).collect();
        let Step::Launch(launch) = &node.step else { bail!(Unsupported, "a graph holds only launches") };
        let add = |kernel: &KernelNode| {
            // SAFETY: the list has the stated length, and the description lasts for the call.
            output(|node| unsafe {
                api.add_kernel_node(node, self.template, after.as_ptr(), after.len(), kernel)
            })
        };
        self.nodes.push(describe(api, launch, add)?);
        Ok(())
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
