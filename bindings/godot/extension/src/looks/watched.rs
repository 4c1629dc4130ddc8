//! Notices when a resource changes, without keeping it alive.

use godot::prelude::*;
use std::sync::{
    Arc,
    atomic::{AtomicU32, Ordering},
};

pub struct Watched {
    id: InstanceId,
    changes: Arc<AtomicU32>,
    listener: Callable,
}

impl Watched {
    pub fn new(mut resource: Gd<Resource>) -> Self {
        let changes = Arc::new(AtomicU32::new(0));
        let counter = changes.clone();
        let listener = Callable::from_sync_fn("cullis_changed", move |_| {
            counter.fetch_add(1, Ordering::Relaxed);
        });
        resource.connect("changed", &listener);
        Self { id: resource.instance_id(), changes, listener }
    }

    pub fn revision(&self) -> u32 {
        self.changes.load(Ordering::Relaxed)
    }
}

impl Drop for Watched {
    fn drop(&mut self) {
        if let Ok(mut resource) = Gd::<Resource>::try_from_instance_id(self.id) {
            resource.disconnect("changed", &self.listener);
        }
    }
}
