//! The outputs of ordinary meshes: what they hold, the buffers that they go to, and drawing them.

mod buffers;
mod contents;
mod drawn;
mod packed;
