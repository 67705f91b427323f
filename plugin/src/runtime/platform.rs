//! Platforms, and the choice of which ones a process sees.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use syclone_jit::Targets;

use super::Device;
use super::device::Hardware;
use crate::backend::BackendKind;
use crate::error::Result;
use crate::handle::Header;
use crate::process;
use crate::settings::{self, Kernels, Settings};

/// The backend that a platform reports. DPC++ sends SPIR-V only to one labelled OpenCL.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Label {
    Cuda,
    Hip,
    OpenCl,
}

#[repr(C)]
pub struct Platform {
    pub(crate) header: Header,
    backend: BackendKind,
    label: Label,
    devices: Vec<Arc<Device>>,
}

impl Platform {
    fn new(backend: BackendKind, label: Label, hardware: &[Arc<Hardware>]) -> Arc<Self> {
        Arc::new_cyclic(|platform| Self {
            header: Header::new::<Self>(),
            backend,
            label,
            devices: hardware.iter().map(|each| Device::new(platform.clone(), label, each)).collect(),
        })
    }

    pub fn devices(&self) -> &[Arc<Device>] {
        &self.devices
    }

    pub fn backend(&self) -> BackendKind {
        self.backend
    }

    pub fn label(&self) -> Label {
        self.label
    }

    pub fn name(&self) -> &'static str {
        match (self.backend, self.label) {
            (BackendKind::Host, _) => "Syclone Host",
            (BackendKind::Cuda, Label::OpenCl) => "Syclone SPIR-V on CUDA",
            (BackendKind::Hip, Label::OpenCl) => "Syclone SPIR-V on HIP",
            (BackendKind::Cuda, _) => "Syclone CUDA",
            (BackendKind::Hip, _) => "Syclone HIP",
        }
    }

    pub fn vendor(&self) -> &str {
        &self.devices[0].description().vendor
    }

    pub fn version(&self) -> String {
        let interface = match self.label {
            // DPC++ reads the OpenCL version to learn whether SPIR-V is accepted.
            Label::OpenCl => "OpenCL 3.0",
            _ => &self.devices[0].description().driver_version,
        };
        format!("{interface} Syclone {}", env!("CARGO_PKG_VERSION"))
    }
}

/// A backend's platforms, which all show the same devices, or why it has none.
pub struct Finding {
    pub backend: BackendKind,
    pub platforms: Result<Vec<Arc<Platform>>>,
}

/// Tries the chosen backends, or else the GPUs and then the host.
pub fn search(settings: &Settings) -> Vec<Finding> {
    let find = |&backend: &BackendKind| {
        let platforms = backend.discover(settings).map(|adapters| {
            let hardware: Vec<_> = adapters.into_iter().map(Hardware::new).collect();
            labels(backend, settings.kernels).map(|label| Platform::new(backend, label, &hardware)).collect()
        });
        Finding { backend, platforms }
    };
    let backends = settings.backends.as_deref().unwrap_or(&[BackendKind::Cuda, BackendKind::Hip]);
    let mut findings: Vec<_> = backends.iter().map(find).collect();
    if settings.backends.is_none() && findings.iter().all(|finding| finding.platforms.is_err()) {
        findings.push(find(&BackendKind::Host));
    }
    findings
}

/// Native platforms come first, since DPC++ numbers `cuda:N` across all of a plugin's platforms.
pub(super) fn discover() -> Vec<Arc<Platform>> {
    let Some(settings) = settings::get() else { return Vec::new() };
    let mut all = Vec::new();
    for Finding { backend, platforms } in search(settings) {
        match platforms {
            Ok(platforms) => all.extend(platforms),
            Err(cause) if settings.backends.is_some() => {
                settings::complain(format_args!("no {} devices: {cause}", backend.name()));
            }
            Err(cause) => tracing::info!("no {} devices: {cause}", backend.name()),
        }
    }
    all.sort_by_key(|platform| platform.label == Label::OpenCl);
    all
}

fn labels(backend: BackendKind, kernels: Kernels) -> impl Iterator<Item = Label> {
    let native = match backend {
        BackendKind::Cuda => Some(Label::Cuda),
        BackendKind::Hip => Some(Label::Hip),
        BackendKind::Host => None,
    };
    let (show_native, show_spirv) = match kernels {
        Kernels::Auto => wanted_by_program(backend),
        Kernels::Native => (true, false),
        Kernels::SpirV => (false, true),
        Kernels::Both => (true, true),
    };
    let spirv = (show_spirv || native.is_none()).then_some(Label::OpenCl);
    native.filter(|_| show_native).into_iter().chain(spirv)
}

/// Whether to show a GPU for native kernels and for SPIR-V, going by what the process has loaded.
fn wanted_by_program(backend: BackendKind) -> (bool, bool) {
    let carried = |path: &Path| syclone_jit::targets_in_elf(path).ok();
    let is_native =
        |targets: &Targets| if backend == BackendKind::Cuda { targets.nvptx } else { targets.amdgcn };
    let files = std::iter::once(PathBuf::from("/proc/self/exe")).chain(process::loaded_libraries());
    let carriers: Vec<_> =
        files.filter_map(|path| carried(&path)).filter(|t| t.spirv || is_native(t)).collect();
    let native = carriers.iter().filter(|targets| is_native(targets)).count();
    // With no kernels in sight, as in Python or `sycl-ls`, either kind may come later.
    (native > 0 || carriers.is_empty(), native < carriers.len() || carriers.is_empty())
}
