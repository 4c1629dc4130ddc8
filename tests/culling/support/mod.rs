//! What the tests stand on. `use crate::rig::*` brings in all of it.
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
//! | get a large mixed scene | [`Crowd`] |
//! | record stages yourself | [`Rig::frame`], [`Rig::recorder`], [`Rig::buffer`], [`Rig::depth`], [`Lists`] |

mod cameras;
mod crowd;
#[cfg(windows)]
pub mod d3d12;
mod dense;
mod device;
pub mod heap;
mod lent;
mod lists;
mod meshes;
mod pool;
mod recorder;
mod replayer;
mod shapes;
mod viewer;
mod world;

pub use cameras::*;
pub use crowd::Crowd;
pub use cullis_test_host::{self as host, DepthFormat as Format, Features};
pub use device::{Backend, Rig, Setup};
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
