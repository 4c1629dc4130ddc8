//! Turns a host's meshlets into the tree that the kernels walk. Nothing here knows of a graphics API.

mod graph;
mod heights;
mod import;
mod input;
mod shapes;
mod tree;

#[cfg(feature = "builder")]
pub(crate) use heights::{cone_with_thinness, normal_and_height};
pub use input::{LodGroup, Meshlet, Meshlets, NO_LOD_GROUP, Part};
pub(crate) use {
    import::Workload,
    tree::{Forest, Tree},
};
