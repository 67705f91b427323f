//! An open driver, and the ownership of what is made in it.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use parking_lot::Mutex;

use crate::backend::{self, Address, Driver, MemoryKind, Resource};
use crate::process;

pub struct Session {
    driver: Box<dyn Driver>,
    /// Listed so that teardown can destroy what the program never released. `None` once closed.
    resources: Mutex<Option<BTreeSet<Resource>>>,
    unloads: AtomicUsize,
}

impl Session {
    pub fn new(driver: Box<dyn Driver>) -> Arc<Self> {
        let driver = backend::observe(driver);
        Arc::new(Self { driver, resources: Mutex::new(Some(BTreeSet::new())), unloads: 0.into() })
    }

    pub fn driver(&self) -> &dyn Driver {
        &*self.driver
    }

    /// How many modules have been destroyed. A later kernel may have the handle of one of theirs.
    pub fn unloads(&self) -> usize {
        self.unloads.load(Ordering::Acquire)
    }

    pub fn own(self: &Arc<Self>, resource: Resource) -> Owned {
        if let Some(resources) = &mut *self.resources.lock() {
            resources.insert(resource);
        }
        Owned { session: Arc::clone(self), resource }
    }

    pub fn owns_memory(&self, kind: MemoryKind, address: Address) -> bool {
        self.resources.lock().as_ref().is_some_and(|alive| alive.contains(&Resource::Memory(kind, address)))
    }

    pub fn close(&self) {
        let Some(resources) = self.resources.lock().take() else { return };
        resources.into_iter().for_each(|resource| self.driver.destroy(resource));
        self.driver.close();
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        if !process::is_forked() {
            self.close();
        }
    }
}

/// Destroys a resource when dropped, unless teardown did.
pub struct Owned {
    session: Arc<Session>,
    resource: Resource,
}

impl Drop for Owned {
    fn drop(&mut self) {
        let was_alive = !process::is_forked()
            && self.session.resources.lock().as_mut().is_some_and(|alive| alive.remove(&self.resource));
        if was_alive {
            if matches!(self.resource, Resource::Module(_)) {
                self.session.unloads.fetch_add(1, Ordering::Release);
            }
            self.session.driver.destroy(self.resource);
        }
    }
}
