//! A kernel with arguments of its own, which a graph keeps so that it can change some later.

use std::sync::Arc;

use super::arguments::{Binding, copy_value};
use super::{Argument, Call, Kernel, Range, visible_parameters};
use crate::error::Result;
use crate::runtime::{CommandKind, Queue, Submission};

#[derive(Clone)]
pub struct SavedCall {
    kernel: Arc<Kernel>,
    arguments: Vec<Saved>,
}

#[derive(Clone)]
enum Saved {
    Value(Vec<u8>),
    Other(Binding<'static>),
}

impl Saved {
    fn new(binding: Binding, size: usize) -> Self {
        match binding {
            Binding::Value(words) => {
                let mut bytes = vec![0; size];
                copy_value(words, &mut bytes);
                Self::Value(bytes)
            }
            Binding::Bytes(bytes) => Self::Value(bytes.to_vec()),
            Binding::Unset => Self::Other(Binding::Unset),
            Binding::Local(size) => Self::Other(Binding::Local(size)),
            Binding::Sampler(sampling) => Self::Other(Binding::Sampler(sampling)),
            Binding::Memory { memory, writes } => Self::Other(Binding::Memory { memory, writes }),
        }
    }
}

impl SavedCall {
    /// With the arguments that the kernel has now.
    pub fn new(kernel: &Arc<Kernel>) -> Self {
        Self::with(kernel, kernel.arguments.bindings())
    }

    /// `call` is of this kernel.
    pub fn of(kernel: &Arc<Kernel>, call: Call) -> Self {
        Self::with(kernel, call.bindings.into_iter())
    }

    fn with<'a>(kernel: &Arc<Kernel>, bindings: impl Iterator<Item = Binding<'a>>) -> Self {
        let parameters = kernel.compiled.iter().flatten().flat_map(|compiled| visible_parameters(compiled));
        let arguments =
            bindings.zip(parameters).map(|(binding, parameter)| Saved::new(binding, parameter.size));
        Self { kernel: Arc::clone(kernel), arguments: arguments.collect() }
    }

    pub fn kernel(&self) -> &Arc<Kernel> {
        &self.kernel
    }

    pub fn set_argument(&mut self, index: usize, argument: Argument) -> Result {
        self.kernel.slot_for(index, &argument)?;
        self.arguments[index] = Saved::new(argument.into(), 0);
        Ok(())
    }

    pub(in crate::runtime) fn launch(&self, queue: &Arc<Queue>, range: &Range) -> Result {
        let bindings = self.arguments.iter().map(|saved| match saved {
            Saved::Value(bytes) => Binding::Bytes(bytes),
            Saved::Other(binding) => binding.clone(),
        });
        self.kernel
            .launch_with(bindings, queue, range, Submission::plain(CommandKind::Launch, false))
            .map(drop)
    }
}
