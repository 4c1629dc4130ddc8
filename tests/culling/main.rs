//! Runs the real kernels, on both backends and on tuned and plain kernels.
//!
//! It is one executable that needs no file, so it can be copied to a machine with a GPU. Set `CULLIS_TEST_NO_LAYER`
//! where there is no validation layer, and `CULLIS_TEST_SEEDS` to a count or a range (`40..80`) for more random scenes.

#![cfg(feature = "wgpu")]

mod rig;

mod occlusion;
