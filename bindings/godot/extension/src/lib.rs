//! Cullis for Godot 4: the nodes `CullisMultiMesh3D` and `CullisCuller3D`.
//!
//! Data flows one way. A `node` holds settings. Before each frame the `director` reads the scene tree, asks `looks`
//! what its meshes and materials do, and makes `updates`, which are plain data. `render` runs them on the render
//! thread.

#![deny(unsafe_code)]

mod director;
mod editor;
mod eye;
mod looks;
mod node;
mod render;
mod updates;

/// What is wrong, as a sentence for the user.
type Result<T> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;

fn server() -> godot::obj::Gd<godot::classes::RenderingServer> {
    godot::obj::Singleton::singleton()
}

/// A resource of the rendering server, which is freed with this.
#[derive(Debug, PartialEq)]
struct Held(godot::builtin::Rid);

impl Drop for Held {
    fn drop(&mut self) {
        server().free_rid(self.0);
    }
}

#[allow(unsafe_code)]
mod entry {
    use godot::init::{ExtensionLibrary, gdextension};

    struct Cullis;

    // SAFETY: no Godot object crosses threads here, and the rendering device is used on the render thread alone.
    #[gdextension(entry_symbol = cullis_godot_init)]
    unsafe impl ExtensionLibrary for Cullis {}
}
