//! All that runs on the render thread.

mod casters;
mod culled;
mod drawable;
mod frame;
mod gather;
mod gpu;
mod indirect;
mod lists;
mod mirror;
mod nodes;
mod plain;
mod render_camera;
mod replay;
mod scouts;
mod store;

use crate::updates::{NodeUpdate, Observers};
use godot::prelude::*;
use nodes::Nodes;
use parking_lot::Mutex;
use std::sync::{Arc, Weak};

/// What every node's culls use.
struct Tools {
    replayer: replay::Replayer,
    gather: gather::GatherKernel,
}

/// A moment in the drawing of a hidden viewport.
#[derive(Clone, Copy)]
enum Event {
    /// The reflection probes have been drawn.
    ProbesDrawn,
    /// The scout of this viewport has its depth.
    Depth(Rid),
    /// A scout has ended.
    Scouted,
}

/// Makes the callbacks of compositor effects.
#[derive(Clone)]
struct Notify(Weak<Mutex<Nodes>>);

impl Notify {
    fn of(&self, event: Event) -> Callable {
        let nodes = self.0.clone();
        Callable::from_sync_fn("cullis_scout", move |arguments| {
            if let Some(nodes) = nodes.upgrade() {
                nodes.lock().handle(event, &arguments[1].to());
            }
        })
    }
}

/// The main thread's handle.
#[derive(Default)]
pub struct Renderer(Arc<Mutex<Nodes>>);

impl Renderer {
    pub fn draw(&self, updates: Vec<NodeUpdate>, observers: Observers) {
        let notify = Notify(Arc::downgrade(&self.0));
        self.on_render_thread(move |nodes| nodes.begin_frame(&updates, &observers, &notify));
    }

    fn on_render_thread(&self, call: impl Fn(&mut Nodes) + Send + Sync + 'static) {
        let nodes = self.0.clone();
        gpu::server().call_on_render_thread(&Callable::from_sync_fn("cullis", move |_| call(&mut nodes.lock())));
    }
}

impl Drop for Renderer {
    fn drop(&mut self) {
        self.on_render_thread(|nodes| *nodes = Nodes::default());
        // The extension may be unloaded next.
        gpu::server().force_sync();
    }
}
