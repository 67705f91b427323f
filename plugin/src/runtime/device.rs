//! A device as one platform shows it.

use std::collections::BTreeSet;
use std::sync::{Arc, Weak};

use once_cell::sync::OnceCell;
use parking_lot::Mutex;

use super::session::Session;
use super::{Label, Platform, instance};
use crate::backend::{Adapter, Description, Features, NativeHandle, Peer, PeerSupport};
use crate::error::{Result, ensure, error};
use crate::handle::Header;

/// A physical device, which may appear under two platforms.
pub(super) struct Hardware {
    adapter: Box<dyn Adapter>,
    /// Kept until teardown, since a driver takes a good part of a second to make a context.
    primary: OnceCell<Arc<Session>>,
    /// The ordinals of the devices whose memory its kernels reach.
    peers: Mutex<BTreeSet<usize>>,
}

impl Hardware {
    pub fn new(adapter: Box<dyn Adapter>) -> Arc<Self> {
        Arc::new(Self { adapter, primary: OnceCell::new(), peers: Mutex::default() })
    }
}

/// It has cache lines of its own, since each launch reads it while other threads write its neighbours.
#[repr(C, align(128))]
pub struct Device {
    pub(crate) header: Header,
    platform: Weak<Platform>,
    label: Label,
    hardware: Arc<Hardware>,
}

impl Device {
    pub(super) fn new(platform: Weak<Platform>, label: Label, hardware: &Arc<Hardware>) -> Arc<Self> {
        Arc::new(Self { header: Header::new::<Self>(), platform, label, hardware: Arc::clone(hardware) })
    }

    pub fn platform(&self) -> Arc<Platform> {
        self.platform.upgrade().expect("platforms are never freed")
    }

    pub fn description(&self) -> &Description {
        self.hardware.adapter.description()
    }

    pub fn takes_spirv(&self) -> bool {
        self.label == Label::OpenCl
    }

    pub fn version(&self) -> String {
        if self.takes_spirv() { self.platform().version() } else { self.description().architecture.clone() }
    }

    pub fn extensions(&self) -> Vec<&'static str> {
        let mut extensions = vec![
            "cl_khr_fp64",
            "cl_khr_subgroups",
            "cl_khr_int64_base_atomics",
            "cl_khr_int64_extended_atomics",
            "pi_ext_intel_devicelib_assert",
            "ur_exp_command_buffer",
        ];
        extensions.extend(self.description().compute.has_half.then_some("cl_khr_fp16"));
        if self.takes_spirv() {
            extensions.extend([
                "cl_khr_il_program",
                "cl_intel_subgroups",
                "cl_intel_required_subgroup_size",
                "cl_intel_devicelib_assert",
                "cl_intel_bfloat16_conversions",
            ]);
            extensions.extend(self.description().images.as_ref().map(|_| "cl_khr_3d_image_writes"));
        }
        extensions
    }

    /// What the hardware has, less what SPIR-V kernels cannot use.
    pub fn features(&self) -> Features {
        let features = self.description().features.clone();
        if !self.takes_spirv() {
            return features;
        }
        Features {
            has_cooperative_launch: false,
            has_clusters: false,
            imports_graphics_objects: false,
            bindless: None,
            ..features
        }
    }

    /// What this device's kernels can do in the memory of another.
    pub fn peer_support(&self, peer: &Self) -> Result<PeerSupport> {
        let (is_sibling, is_same) = (Weak::ptr_eq(&self.platform, &peer.platform), std::ptr::eq(self, peer));
        if is_same || !is_sibling {
            return Ok(PeerSupport { has_access: is_same, has_atomics: is_same });
        }
        self.hardware.adapter.peer_support(peer.description().ordinal)
    }

    /// Opens or closes a peer's memory to this device's kernels. Copies need neither.
    pub fn reach_peer(&self, peer: &Self, is_reached: bool) -> Result {
        let Description { name, ordinal, .. } = peer.description();
        ensure!(self.peer_support(peer)?.has_access, InvalidOperation, "this device cannot reach {name}");
        if std::ptr::eq(self, peer) {
            return Ok(());
        }
        let (session, context) = (self.primary_session()?, peer.primary_session()?.driver().native_context());
        let mut peers = self.hardware.peers.lock();
        let state = if is_reached { "enabled" } else { "disabled" };
        ensure!(
            peers.contains(ordinal) != is_reached,
            InvalidOperation,
            "access to {name} is {state} already"
        );
        session.driver().reach_peer(Peer { ordinal: *ordinal, context }, is_reached)?;
        _ = if is_reached { peers.insert(*ordinal) } else { peers.remove(ordinal) };
        Ok(())
    }

    /// Waits for all work submitted so far in every context that has this device.
    pub fn finish(&self) -> Result {
        let contexts = instance::contexts().into_iter().filter(|context| context.index_of(self).is_ok());
        contexts.map(|context| context.finish()).fold(Ok(()), Result::and)
    }

    pub fn max_allocation_size(&self) -> usize {
        self.description().memory.size as usize
    }

    /// Opens the device.
    pub fn free_memory(&self) -> Result<u64> {
        self.primary_session()?.driver().free_memory()
    }

    /// The driver's handle. Under the OpenCL label it would be taken for an OpenCL handle, so there
    /// this refuses, and with it the other calls that pass the driver's handles.
    pub fn native(&self) -> Result<NativeHandle> {
        self.description().native.filter(|_| !self.takes_spirv()).ok_or_else(|| {
            error!(
                Unsupported,
                "{} has no native handles; use a CUDA or HIP platform",
                self.platform().name()
            )
        })
    }

    /// Which of a program's device images to use, given the target and the bytes of each.
    pub fn select_binary(&self, images: &[(&str, &[u8])]) -> Result<usize> {
        let description = self.description();
        let position = |wanted: &str| images.iter().position(|&(target, _)| target == wanted);
        let is_runnable = |&(target, bytes): &(&str, &[u8])| {
            target == description.binary_target && self.hardware.adapter.can_run(bytes)
        };
        // An image for the wrong architecture is still chosen, since its build says what is wrong.
        let native = || images.iter().position(is_runnable).or_else(|| position(description.binary_target));
        let spirv = || position("spir64").filter(|_| self.takes_spirv());
        spirv().or_else(native).ok_or_else(|| {
            let targets: Vec<_> = images.iter().map(|&(target, _)| target).collect();
            let wanted = if self.takes_spirv() { "spir64" } else { description.binary_target };
            error!(InvalidBinary, "{} needs {wanted} code, and the program has {targets:?}", description.name)
        })
    }

    pub(super) fn primary_session(&self) -> Result<&Arc<Session>> {
        self.hardware.primary.get_or_try_init(|| {
            tracing::info!("opening {}:{}", self.description().backend.name(), self.description().ordinal);
            Ok(Session::new(self.hardware.adapter.open()?))
        })
    }

    /// A session in a native context, if that is on this device.
    pub(super) fn adopt(&self, context: NativeHandle, owned: bool) -> Result<Option<Arc<Session>>> {
        self.native()?;
        Ok(self.hardware.adapter.adopt(context, owned)?.map(Session::new))
    }

    pub(super) fn close(&self) {
        if let Some(session) = self.hardware.primary.get() {
            session.close();
        }
    }
}
