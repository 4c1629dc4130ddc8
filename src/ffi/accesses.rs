//! What each stage uses, for render graphs.

use super::{
    arguments::{fill_array, fill_or_count, handle, produce},
    constants::{bool_flags, enumeration},
    cull::read_outputs,
    limits::CULLIS_MAX_ACCESSES,
    output::{cullis_buffer_range, cullis_output},
    result::{cullis_result, guard},
    scene::cullis_scene,
};
use crate::{Access, BufferRange, Stage, StageResource};
use arrayvec::ArrayVec;

/// A part of a frame that can be recorded by itself.
#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct cullis_stage(pub u32);

impl cullis_stage {
    /// cullis_scene_upload(). For a scene with sources, see cullis_scene_accesses().
    pub const UPLOAD: cullis_stage = cullis_stage(0);
    /// cullis_cull_early(), after the upload
    pub const EARLY: cullis_stage = cullis_stage(1);
    /// cullis_view_build_pyramid()
    pub const PYRAMID: cullis_stage = cullis_stage(2);
    /// cullis_cull_late(), without depths
    pub const LATE: cullis_stage = cullis_stage(3);
}

enumeration!(cullis_stage => Stage { UPLOAD => Upload, EARLY => Early, PYRAMID => Pyramid, LATE => Late });

/// Something that a stage uses. On one queue the library orders its own uses of the first three; across queues the
/// host's semaphores must.
#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct cullis_resource(pub u32);

impl cullis_resource {
    /// The scene's buffers, among them the transforms that the host's shaders may read.
    pub const SCENE: cullis_resource = cullis_resource(0);
    /// The view's counters and survivors. Views that have no late stage share these with the scene's other such views.
    pub const SURVIVORS: cullis_resource = cullis_resource(1);
    /// The view's pyramid.
    pub const PYRAMID: cullis_resource = cullis_resource(2);
    /// The host's depth image.
    pub const DEPTH: cullis_resource = cullis_resource(3);
    /// A range of an output or of a source.
    pub const BUFFER: cullis_resource = cullis_resource(4);
}

/// How a stage uses a resource, which it does from compute shaders.
#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct cullis_access_flags(pub u32);

impl cullis_access_flags {
    /// What it held before matters.
    pub const READ: cullis_access_flags = cullis_access_flags(1);
    pub const WRITE: cullis_access_flags = cullis_access_flags(2);
    /// Transfer commands use it as well.
    pub const TRANSFER: cullis_access_flags = cullis_access_flags(4);
}

bool_flags!(cullis_access_flags => AccessFlags { READ => read, WRITE => write, TRANSFER => transfer });

#[repr(C)]
pub struct cullis_access {
    pub resource: cullis_resource,
    pub flags: cullis_access_flags,
    /// For CULLIS_RESOURCE_BUFFER.
    pub range: cullis_buffer_range,
}

fn convert_access(Access { resource, reads, writes, copies }: Access) -> cullis_access {
    let (resource, range) = match resource {
        StageResource::Scene => (cullis_resource::SCENE, BufferRange::default()),
        StageResource::Survivors => (cullis_resource::SURVIVORS, BufferRange::default()),
        StageResource::Pyramid => (cullis_resource::PYRAMID, BufferRange::default()),
        StageResource::Depth => (cullis_resource::DEPTH, BufferRange::default()),
        StageResource::Buffer(range) => (cullis_resource::BUFFER, range),
    };
    cullis_access {
        resource,
        flags: AccessFlags { read: reads, write: writes, transfer: copies }.pack(),
        range: range.into(),
    }
}

/// Tells a render graph, before anything is recorded, all that a stage may use in a cull with these outputs.
/// CULLIS_MAX_ACCESSES is always enough capacity. `stride` is `sizeof(cullis_access)`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cullis_stage_accesses(
    stage: cullis_stage,
    outputs: *const cullis_output,
    output_count: u32,
    accesses: *mut cullis_access,
    capacity: u32,
    stride: u32,
    count: *mut u32,
) -> cullis_result {
    // SAFETY: the caller's promise.
    guard("cullis_stage_accesses", || unsafe {
        let stage = stage.to_rust("stage")?;
        let outputs = read_outputs(outputs, output_count)?;
        let found: ArrayVec<_, { CULLIS_MAX_ACCESSES as usize }> = crate::stage_accesses(stage, &outputs).collect();
        let values = found.iter().copied().map(convert_access);
        produce(count, "count", || {
            fill_array(accesses, capacity, stride, "accesses", values).map(|()| found.len() as u32)
        })
    })
}

/// Tells all that the scene's upload uses: what CULLIS_STAGE_UPLOAD does, and up to three ranges for each source. It is
/// as of the same commit as cullis_scene_layout(). With null `accesses` and a `capacity` of zero it tells the count
/// alone. `stride` is `sizeof(cullis_access)`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cullis_scene_accesses(
    scene: *mut cullis_scene,
    accesses: *mut cullis_access,
    capacity: u32,
    stride: u32,
    count: *mut u32,
) -> cullis_result {
    // SAFETY: the caller's promise.
    guard("cullis_scene_accesses", || unsafe {
        let found = handle(scene, "scene")?.0.accesses()?;
        let values = found.iter().copied().map(convert_access);
        produce(count, "count", || fill_or_count(accesses, capacity, stride, "accesses", values))
    })
}
