//! The one set of platforms in the process, from first use to teardown.

use std::sync::{Arc, Weak};

use parking_lot::Mutex;

use super::{Context, Platform, platform};
use crate::error::Result;
use crate::{allowlist, diagnostics, process};

struct Instance {
    /// How often the plugin was initialised and not yet torn down: once for each of its file names.
    users: usize,
    platforms: Option<Vec<Arc<Platform>>>,
    contexts: Vec<Weak<Context>>,
}

static INSTANCE: Mutex<Instance> = Mutex::new(Instance { users: 0, platforms: None, contexts: Vec::new() });

/// Counts one more user, and says whether it is the first.
pub fn attach() -> bool {
    if process::is_forked() {
        return false;
    }
    let mut instance = INSTANCE.lock();
    instance.users += 1;
    allowlist::admit_our_devices();
    instance.users == 1
}

/// Counts one user less. After the last, all work is finished and every driver object is destroyed.
pub fn detach() {
    if process::is_forked() {
        return;
    }
    let platforms = {
        let mut instance = INSTANCE.lock();
        instance.users = instance.users.saturating_sub(1);
        if instance.users > 0 {
            return;
        }
        instance.platforms.take().unwrap_or_default()
    };
    let contexts = contexts();
    contexts.iter().for_each(|context| context.drain());
    process::end_generation();
    contexts.iter().for_each(|context| context.close());
    INSTANCE.lock().contexts.clear();
    platforms.iter().flat_map(|platform| platform.devices()).for_each(|device| device.close());
    diagnostics::finish();
    // A late release reads the header of a device, which has no count of its own to keep it.
    std::mem::forget(platforms);
}

pub fn users() -> usize {
    INSTANCE.lock().users
}

pub fn platforms() -> Result<Vec<Arc<Platform>>> {
    if process::is_forked() {
        return Err(process::stale());
    }
    let mut instance = INSTANCE.lock();
    if instance.users == 0 {
        return Err(process::stale());
    }
    process::watch_for_forks();
    Ok(instance.platforms.get_or_insert_with(platform::discover).clone())
}

pub(super) fn register(context: &Arc<Context>) {
    let contexts = &mut INSTANCE.lock().contexts;
    if contexts.len() == contexts.capacity() {
        contexts.retain(|context| context.strong_count() > 0);
    }
    contexts.push(Arc::downgrade(context));
}

pub(super) fn contexts() -> Vec<Arc<Context>> {
    INSTANCE.lock().contexts.iter().filter_map(Weak::upgrade).collect()
}
