//! What every pass is given.

mod kernels;
mod lists;
mod needs;
mod phase;
mod planner;
mod scene;

pub use {
    kernels::{Conditions, Features, Settings, Shader},
    lists::{ListBuffer, ListLayout},
    needs::{MeshletNeeds, Needs},
    phase::{CullState, Occlusion, Phase},
    planner::{Label, Planner, Size},
    scene::{GpuScene, GpuTable, SceneBuffers, capacity},
};
