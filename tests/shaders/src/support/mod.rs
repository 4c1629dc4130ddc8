//! A host that culls a scene and draws the outputs.

pub mod frame;
pub mod painter;
pub mod rig;
pub mod shapes;
pub mod world;
