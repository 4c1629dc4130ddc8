//! Runs the real kernels, on both backends and on tuned and plain kernels.
//!
//! It is one executable that needs no file, so it can be copied to a machine with a GPU. Set `CULLIS_TEST_NO_LAYER`
//! where there is no validation layer, and `CULLIS_TEST_SEEDS` to a count or a range (`40..80`) for more random scenes.
//! `CULLIS_TEST_CELLS=1` gives every scene cells. Only some tests run in replay too: `CULLIS_TEST_BACKENDS=replay` runs
//! all of them there, and it may list `vulkan` and `own` as well. `CULLIS_TEST_SPIRV` names a folder of kernels to
//! replay in place of the library's, such as those that `tests/replay/run` compiles from the HLSL. `CULLIS_TEST_FRAMES`
//! is the length of the soak.

#![cfg(all(feature = "wgpu", feature = "builder"))]

mod rig;

mod buffers;
mod cells;
mod errors;
mod faults;
mod frames;
mod frames_graph;
mod hosts;
mod hosts_heap;
mod hosts_watch;
mod hosts_wgpu;
mod inspect;
mod lod;
mod many;
mod meshlets;
mod occlusion;
mod occlusion_modes;
mod occlusion_resolution;
mod order;
mod outputs;
mod outputs_drawn;
mod outputs_street;
mod outputs_target;
mod random;
mod replay;
mod reuse;
mod scale;
mod shadows;
mod slots;
mod slots_model;
mod views;
mod views_cameras;
mod views_instances;
mod views_size;
