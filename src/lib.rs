//! GPU-driven culling for other engines.
//!
//! The host keeps its renderer, its vertex data and its device. Cullis keeps the instances, and fills the host's
//! indirect buffers with those that can be seen. This is the Rust API; `include/cullis.h` is the same for C.
//!
//! End each description with `..Default::default()`: later versions add fields.
//!
//! ```
//! # #[cfg(feature = "wgpu")] {
//! use cullis::*;
//!
//! let context = Context::open(&ContextOptions::default())?;
//! let scene = Scene::new(&context)?;
//! let mesh = scene.create_mesh(&MeshDesc {
//!     bounds: Bounds::from_box([-1.0; 3], [1.0; 3]),
//!     parts: &[Part { index_count: 36, ..Part::default() }],
//!     ..MeshDesc::default()
//! })?;
//! let translations = [[0.0, 0.0, 10.0], [0.0, 0.0, -10.0]];
//! let data = InstanceData {
//!     meshes: Some(Strided::repeat(&mesh)),
//!     translations: Some((&translations).into()),
//!     ..InstanceData::default()
//! };
//! let first = scene.create_instances(2, &data)?;
//! scene.commit()?;
//!
//! let sizes = scene.layout(&Output::default())?.sizes();
//! let (commands, instances) = (context.create_buffer(sizes.commands)?, context.create_buffer(sizes.instances)?);
//! let camera = Camera {
//!     view: [1., 0., 0., 0., 0., 1., 0., 0., 0., 0., 1., 0., 0., 0., 0., 1.],
//!     projection: [1., 0., 0., 0., 0., 1., 0., 0., 0., 0., 0., -1., 0., 0., 0.1, 0.],
//!     viewport: Viewport::new(1024, 1024),
//!     flags: CameraFlags::REVERSED_DEPTH,
//!     ..Camera::default()
//! };
//! let outputs = [Output { commands, instances, ..Output::default() }];
//!
//! let view = View::new(&scene, &ViewDesc::default())?;
//! context.begin_frame(&Frame::default())?;
//! view.cull_early(&Cull { camera, outputs: &outputs, ..Cull::default() }, Commands::default())?;
//! context.end_frame()?;
//!
//! let mut slot = [0; 4];
//! context.read_buffer(instances.buffer, 0, &mut slot)?;
//! assert_eq!(u32::from_ne_bytes(slot), first.nth(1).slot());
//! assert_eq!(view.statistics()?.map(|it| (it.drawn_early, it.rejected_frustum)), Some((1, 1)));
//! # }
//! # Ok::<(), cullis::Error>(())
//! ```

#![deny(unsafe_code)]
#![warn(missing_docs)]

#[forbid(unsafe_code)]
mod api;
#[allow(unsafe_code)]
mod backend;
#[cfg(feature = "builder")]
mod builder;
#[forbid(unsafe_code)]
mod chain;
mod error;
#[allow(unsafe_code)]
mod ffi;
mod gpu;
mod growing;
mod heap;
#[allow(unsafe_code)]
mod hosts;
mod ids;
pub mod limits;
#[forbid(unsafe_code)]
mod meshlet;
#[forbid(unsafe_code)]
mod plan;
#[forbid(unsafe_code)]
mod scene;
mod strided;
#[forbid(unsafe_code)]
mod view;

pub use api::{Context, ContextOptions, DeviceInfo, Frame, Scene, SelfTest, View, ViewDesc};
pub use ash;
#[cfg(cullis_d3d12)]
pub use backend::d3d12::{D3d12Desc, HeapAllocation, HeapAllocator, HeapRequest};
#[cfg(feature = "wgpu")]
pub use backend::wgpu::{
    ImageImport, NativeDevice,
    objects::{DeviceObjects, ImageObject},
};
pub use backend::{
    Commands,
    replay::{
        Binding, BindingUse, KernelId, Language, Owner, ReplayDesc, Step, StepResource, StepScope, Steps, kernels,
    },
    vulkan::{Allocation, MemoryAllocator, MemoryRequest, VulkanDesc},
};
#[cfg(feature = "builder")]
pub use builder::{AddedVertex, BuildAttribute, BuildDesc, BuiltMeshlets, build_meshlets, build_meshlets_in_parallel};
pub use bytemuck;
pub use chain::{
    Access, Cull, DrawRange, Explanation, Fate, Features, Form, List, MeshletStatistics, Occlusion, Output,
    OutputLayout, OutputSizes, PerRange, PyramidLevel, Stage, StageResource, Statistics, stage_accesses,
};
pub use error::{Error, ErrorKind, Result};
use growing::Growing;
pub use ids::{GroupMapId, InstanceId, MeshId};
pub use meshlet::{LodGroup, Meshlet, Meshlets, NO_LOD_GROUP, Part};
pub use plan::{BufferRange, Depth, DepthFormat};
pub use scene::{
    ALIVE_TELEPORTED, Batch, Bounds, GroupFlags, InstanceData, InstanceFlags, Lod, Matrix, MeshDesc, Page, PageDesc,
    PageList, SKIP_GROUP, Selection, Source, Transforms,
};
pub use strided::Strided;
pub use view::{Camera, CameraFlags, DepthEncoding, Detail, Shadow, Viewport};
#[cfg(feature = "wgpu")]
pub use wgpu;
#[cfg(cullis_d3d12)]
pub use windows;
