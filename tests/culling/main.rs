//! Runs the real kernels, tuned and plain.
//!
//! It is one executable that needs no file, so it can be copied to a machine with a GPU.
//!
//! | Set | To |
//! |---|---|
//! | `CULLIS_TEST_BACKENDS` | run on the backends that it lists: see docs/contributing.md |
//! | `CULLIS_TEST_NO_LAYER` | do without the validation layer |
//! | `CULLIS_TEST_SEEDS` | run more random scenes: a count or a range (`40..80`) |
//! | `CULLIS_TEST_CELLS=1` | give every scene cells |
//! | `CULLIS_TEST_FRAMES` | choose the length of the soak |
//! | `CULLIS_TEST_SPIRV`, `CULLIS_TEST_DXBC` | name the folder of the kernels to replay, as another compiler made them |
//! | `CULLIS_TEST_KERNEL_LOG` | name a file that lists the kernels that have run on Direct3D 12 |

#![cfg(all(feature = "wgpu", feature = "builder"))]

mod support;

mod cells;
#[cfg(windows)]
mod d3d12;
mod faults;
mod frames;
mod hosts;
mod inspect;
mod lod;
mod many_views;
mod meshlets;
mod moving;
mod occlusion;
mod order;
mod outputs;
mod random;
mod replay;
mod scenes;
mod shadows;
mod streaming;
mod views;
