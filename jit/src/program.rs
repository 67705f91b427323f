//! Linked modules, whose kernels are compiled one at a time.

use std::hash::Hash;

use xxhash_rust::xxh3::Xxh3;

use crate::cache::Cache;
use crate::emit::{self, Translation};
use crate::error::{Error, Result};
use crate::globals::Globals;
use crate::kernel::{Device, Kernel};
use crate::link::Linked;
use crate::spirv::Module;
use crate::{compiler, options};

pub struct Program {
    modules: Vec<Module>,
    linked: Linked,
    globals: Globals,
}

impl Program {
    /// A name that no module defines is an error only for the kernels that reach it.
    pub fn link(modules: Vec<Module>) -> Result<Self> {
        let linked = Linked::new(&modules)?;
        let globals = Globals::lay_out(&linked)?;
        Ok(Self { modules, linked, globals })
    }

    pub fn modules(&self) -> &[Module] {
        &self.modules
    }

    pub fn kernel_names(&self) -> impl Iterator<Item = &str> {
        self.linked.kernels.keys().map(String::as_str)
    }

    pub fn globals(&self) -> &Globals {
        &self.globals
    }

    /// The C++ for one kernel and all that it reaches.
    pub fn translate(&self, name: &str, device: &Device) -> Result<Translation> {
        let kernel = *self.linked.kernels.get(name).ok_or_else(|| Error::NoSuchKernel(name.into()))?;
        emit::translate(&self.linked, &self.globals, kernel, name, device)
            .map_err(|error| error.within(format_args!("kernel {name:?}")))
    }

    /// Translates and compiles one kernel, unless `cache` has it.
    pub fn compile(&self, name: &str, device: &Device, cache: Option<&Cache>) -> Result<Kernel> {
        let cache = cache.map(|cache| (cache, self.cache_key(name, device)));
        if let Some(kernel) = cache.and_then(|(cache, key)| cache.load(key)) {
            return Ok(kernel);
        }
        let _span = tracing::info_span!("compile", kernel = name, target = ?device.target).entered();
        let Translation { source, flags, entry, description } = self.translate(name, device)?;
        tracing::trace!(?flags, source);
        let kernel =
            Kernel { binary: compiler::compile(&source, &device.target, &flags)?, entry, description };
        if let Some((cache, key)) = cache {
            cache.store(key, &kernel);
        }
        Ok(kernel)
    }

    fn cache_key(&self, name: &str, device: &Device) -> u128 {
        let mut hasher = Xxh3::new();
        (env!("SYCLONE_JIT_FINGERPRINT"), &self.modules, name, device).hash(&mut hasher);
        (compiler::identity(&device.target), options::machine(&device.target)).hash(&mut hasher);
        hasher.digest128()
    }
}
