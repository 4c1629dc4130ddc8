//! All that runs on the render thread.

mod banks;
mod barrier;
mod casters;
mod census;
mod frame;
mod gpu;
mod kernels;
mod levels;
mod list;
mod lists;
mod markers;
mod pre_pass;
mod render_camera;
mod replay;
mod slots;
mod source;
mod sources;
mod views;
mod world;

use crate::{
    server,
    updates::{FrameReport, WorldUpdate},
};
use frame::Frame;
use godot::prelude::*;
use parking_lot::Mutex;
use std::sync::{Arc, Weak};

/// What every world's culls use.
struct Tools {
    replayer: replay::Replayer,
    kernels: kernels::Kernels,
    barrier: barrier::Barrier,
}

/// A moment in the drawing of a frame.
#[derive(Clone, Copy)]
enum Event {
    ProbesDrawn,
    /// This viewport is about to be drawn, though it was not in the last frame.
    Woken(Rid),
    /// This viewport has had its depth pre-pass.
    Depth(Rid),
}

/// Makes the callbacks of compositor effects.
struct Notify(Weak<Mutex<Frame>>);

impl Notify {
    fn of(&self, event: Event) -> Callable {
        let frame = self.0.clone();
        Callable::from_sync_fn("cullis_effect", move |arguments| {
            if let Some(frame) = frame.upgrade() {
                frame.lock().handle(event, &arguments[1].to());
            }
        })
    }
}

/// The main thread's handle.
pub struct Renderer {
    frame: Arc<Mutex<Frame>>,
    pub report: Arc<Mutex<FrameReport>>,
    /// The render thread has nothing to draw or to free.
    is_idle: bool,
    /// Godot draws on the main thread, so nothing comes between a frame and `frame_post_draw`.
    is_direct: bool,
}

impl Default for Renderer {
    fn default() -> Self {
        let report = Arc::<Mutex<FrameReport>>::default();
        let frame = Arc::new(Mutex::new(Frame::new(report.clone())));
        Self { frame, report, is_idle: true, is_direct: server().is_on_render_thread() }
    }
}

impl Renderer {
    /// `has_motion` is whether any viewport has motion vectors.
    pub fn begin_frame(&mut self, updates: Vec<WorldUpdate>, has_motion: bool) {
        if std::mem::replace(&mut self.is_idle, updates.is_empty()) && updates.is_empty() {
            return;
        }
        let (notify, updates, is_direct) = (self.notify(), Mutex::new(updates), self.is_direct);
        self.on_render_thread(move |frame| {
            frame.begin(std::mem::take(&mut updates.lock()), &notify, has_motion);
            if !is_direct {
                frame.settle();
            }
        });
    }

    pub fn end_frame(&self) {
        if self.is_direct && !self.is_idle {
            let mut frame = self.frame.lock();
            frame.settle();
            frame.finish();
        }
    }

    /// For an effect that runs before the opaque pass of that viewport.
    pub fn depth_callback(&self, viewport: Rid) -> Callable {
        self.notify().of(Event::Depth(viewport))
    }

    fn notify(&self) -> Notify {
        Notify(Arc::downgrade(&self.frame))
    }

    fn on_render_thread(&self, call: impl Fn(&mut Frame) + Send + Sync + 'static) {
        let frame = self.frame.clone();
        server().call_on_render_thread(&Callable::from_sync_fn("cullis", move |_| call(&mut frame.lock())));
    }
}

impl Drop for Renderer {
    fn drop(&mut self) {
        self.on_render_thread(Frame::close);
        // The extension may be unloaded next.
        server().force_sync();
    }
}
