//! Editing the instances of a scene, and very large scenes.

mod scale;
mod slots;
mod streaming;
