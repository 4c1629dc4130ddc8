//! Turns a host's meshlets into the tree that the kernels walk. Nothing here knows of a graphics API.

mod forest;
mod graph;
mod heights;
mod import;
mod input;
mod page_arrays;
mod pages;
mod shapes;
mod spans;

#[cfg(feature = "builder")]
pub(crate) use heights::{cone_with_thinness, normal_and_height};
pub use input::{LodGroup, Meshlet, Meshlets, NO_LOD_GROUP, Part};
pub(crate) use {
    forest::{Forest, Options as ForestOptions, about_part},
    import::Workload,
    pages::{PageRows, PageTable, RowsMut},
    spans::Tree,
};
