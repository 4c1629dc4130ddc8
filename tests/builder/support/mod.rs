//! Meshes to build from, and the checks that the tests share.

pub mod oracle;
pub mod shapes;
