//! The safe Rust API: contexts, scenes and views, and the state that recording shares between them.
//!
//! Locks are taken in this order: a scene's registration; its draft, or the engine; then its commit. Edits and
//! recording share only the last, and hold it briefly.

mod context;
mod engine;
mod frames;
mod pages;
mod readbacks;
mod registration;
mod scene;
mod scene_entry;
mod self_test;
mod view;
mod view_results;

pub use context::{Context, ContextOptions, DeviceInfo};
pub use frames::Frame;
pub use scene::Scene;
pub use self_test::SelfTest;
pub use view::{View, ViewDesc};
