//! Cullis for Godot 4: the node `CullisMultiMesh3D`.
//!
//! Data flows one way. A `node` keeps instances on the main thread. Before each frame the `director` turns what
//! changed, with the cameras and lights, into `updates`, which are plain data. `render` applies them on the render
//! thread.

#![deny(unsafe_code)]

mod director;
mod node;
mod observers;
mod render;
mod updates;

/// What is wrong, as a sentence for the user.
type Result<T> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;

#[allow(unsafe_code)]
mod entry {
    use godot::init::{ExtensionLibrary, gdextension};

    struct Cullis;

    // SAFETY: no Godot object crosses threads here, and the rendering device is used on the render thread alone.
    #[gdextension(entry_symbol = cullis_godot_init)]
    unsafe impl ExtensionLibrary for Cullis {}
}
