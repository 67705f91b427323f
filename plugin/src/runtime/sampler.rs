//! Samplers. One is only a mode: kernels and textures do the sampling.

use std::sync::Arc;

use super::Context;
use crate::backend::Sampling;
use crate::handle::Header;

#[repr(C)]
pub struct Sampler {
    pub(crate) header: Header,
    context: Arc<Context>,
    sampling: Sampling,
}

impl Sampler {
    pub fn new(context: &Arc<Context>, sampling: Sampling) -> Arc<Self> {
        Arc::new(Self { header: Header::new::<Self>(), context: Arc::clone(context), sampling })
    }

    pub fn context(&self) -> &Arc<Context> {
        &self.context
    }

    pub fn sampling(&self) -> Sampling {
        self.sampling
    }
}
