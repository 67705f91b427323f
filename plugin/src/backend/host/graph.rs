//! A graph, whose nodes run one at a time in their order. Each kernel has all the cores anyway.

use parking_lot::Mutex;

use crate::backend::{Driver, Launch, Node, Step, StreamHandle};
use crate::error::Result;

pub struct Graph(Mutex<Vec<Step<'static>>>);

impl Graph {
    pub fn new(nodes: &[Node]) -> Self {
        Self(Mutex::new(nodes.iter().map(|node| node.step.to_static()).collect()))
    }

    pub fn update(&self, index: usize, launch: &Launch) {
        match &mut self.0.lock()[index] {
            Step::Launch(node) => node.assign(launch),
            _ => unreachable!("only launches are updated"),
        }
    }

    pub fn launch(&self, driver: &dyn Driver, stream: StreamHandle) -> Result {
        self.0.lock().iter().try_for_each(|step| step.run(driver, stream))
    }
}
