//! Samplers. One is only a mode: kernels and textures do the sampling.

use std::sync::Arc;

use super::Context;
use crate::backend::{Sampling, TextureSampling};
use crate::handle::Header;

#[repr(C)]
pub struct Sampler {
    pub(crate) header: Header,
    context: Arc<Context>,
    sampling: Sampling,
    texture: TextureSampling,
}

impl Sampler {
    pub fn new(context: &Arc<Context>, sampling: Sampling) -> Arc<Self> {
        Self::for_textures(context, sampling.into())
    }

    pub fn for_textures(context: &Arc<Context>, texture: TextureSampling) -> Arc<Self> {
        let TextureSampling { is_normalized, is_linear, addressing: [addressing, ..], .. } = texture;
        let sampling = Sampling { is_normalized, is_linear, addressing };
        Arc::new(Self { header: Header::new::<Self>(), context: Arc::clone(context), sampling, texture })
    }

    pub fn texture(&self) -> &TextureSampling {
        &self.texture
    }

    pub fn context(&self) -> &Arc<Context> {
        &self.context
    }

    pub fn sampling(&self) -> Sampling {
        self.sampling
    }
}
