//! The helpers that the folders of tests share. `use crate::support::*` brings in those that most tests need.
//!
//! ```ignore
//! each_rig(|rig| {
//!     let mut world = World::new(rig);
//!     let cube = world.mesh(&Shape::cube());
//!     let seen = world.add(cube, at(0.0, 0.0, -10.0));
//!     world.add(cube, at(0.0, 0.0, 10.0));
//!     let mut viewer = Viewer::new(&world, camera(64, 64));
//!     assert_eq!(viewer.draw(&world).all, [seen]);
//! });
//! ```
//!
//! | To | Use |
//! |---|---|
//! | run on every backend and kind of kernel | [`each_rig`], [`each_rig_and_replay`], [`each_rig_with`], [`Rig::open`] |
//! | build a scene that can also be drawn | [`World`], [`Shape`], [`Mesh`], [`Instance`] |
//! | run a whole frame and read its lists | [`Viewer`], [`Culled`] |
//! | do that with meshlets or LODs | [`Viewer::draw_parts`], [`Viewer::frame_parts`] |
//! | stream a mesh | [`pager::Pager`] |
//! | give instances a source | [`World::insert_fed`], [`feed::Packing`] |
//! | get a large mixed scene | [`Crowd`] |
//! | record stages yourself | [`Rig::frame`], [`Rig::recorder`], [`Rig::buffer`], [`Rig::depth`], [`Lists`] |
//! | lend, read and draw an output of any form | [`target::Target`] |
//! | check edits against a model of the scene | [`model::Model`] |
//! | count Vulkan calls and device memory | [`watch::each_watched`] |

mod cameras;
pub mod cells;
mod crowd;
pub mod cuts;
#[cfg(windows)]
pub mod d3d12;
mod dense;
mod device;
pub mod errors;
pub mod feed;
pub mod heap;
mod lent;
mod lists;
pub mod lods;
mod meshes;
pub mod meshlet_target;
pub mod meshlet_viewer;
pub mod model;
pub mod pager;
mod pool;
mod recorder;
mod replayer;
pub mod rng;
pub mod scenes;
pub mod shadow_lookups;
mod shapes;
pub mod street;
pub mod target;
mod viewer;
pub mod walls;
pub mod watch;
mod world;

pub use cameras::*;
pub use crowd::Crowd;
pub use cullis_test_host::{self as host, DepthFormat as Format, Features};
pub use device::{Backend, Rig, Setup, without_a_device};
pub use glam::{DVec3, Mat4, Quat, Vec3, vec3};
pub use lent::{LentBuffer, LentDepth};
pub use lists::{Culled, Lending, Lists};
pub use meshes::{Mesh, MeshletArrays};
pub use pool::{each_replay, each_rig, each_rig_and_replay, each_rig_with};
pub use recorder::Recorder;
pub use replayer::Replayer;
pub use shapes::{Shape, at, between, scaled};
pub use viewer::Viewer;
pub use world::{Instance, World};
