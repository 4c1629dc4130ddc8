//! The limits, as numbers that the header can show.

use crate::limits::*;

/// Slots in a scene. A device may hold fewer: see cullis_device_info.
pub const CULLIS_MAX_INSTANCES: u32 = 67_108_864;
/// Meshes in a scene.
pub const CULLIS_MAX_MESHES: u32 = 1_048_576;
/// Parts in a scene, over all its meshes. Each makes a batch for either winding.
pub const CULLIS_MAX_PARTS: u32 = 1_048_576;
/// Discrete LODs of a mesh.
pub const CULLIS_MAX_LODS: u32 = 16;
/// Meshlets of a mesh, over all its parts. A scene holds as many as fit in one storage binding.
pub const CULLIS_MAX_MESHLETS: u32 = 16_777_216;
/// Triangles in a meshlet.
pub const CULLIS_MAX_MESHLET_TRIANGLES: u32 = 512;
/// Vertices in a meshlet.
pub const CULLIS_MAX_MESHLET_VERTICES: u32 = 256;
/// Pages of all the streamed meshes of a scene.
pub const CULLIS_MAX_PAGES: u32 = 4_194_304;
/// Groups in a scene. They are numbered from zero.
pub const CULLIS_MAX_GROUPS: u32 = 65_536;
/// Group maps in a scene.
pub const CULLIS_MAX_GROUP_MAPS: u32 = 64;
/// Sources in a scene.
pub const CULLIS_MAX_SOURCES: u32 = 1_024;
/// Bytes from one value of a source to the next.
pub const CULLIS_MAX_SOURCE_STRIDE: u32 = 65_536;
/// Scenes of a context, and likewise its views.
pub const CULLIS_MAX_HANDLES: u32 = 65_536;
/// On a host's device, frames that are not yet known to have finished.
pub const CULLIS_MAX_FRAMES_IN_FLIGHT: u32 = 4_096;
/// Views in one call, and their cameras in all.
pub const CULLIS_MAX_VIEWS: u32 = 1024;
/// Cameras in one cull.
pub const CULLIS_MAX_CAMERAS: u32 = 16;
/// Outputs in one cull.
pub const CULLIS_MAX_OUTPUTS: u32 = 8;
/// Clip planes of a camera.
pub const CULLIS_MAX_CLIP_PLANES: u32 = 8;
/// The width and the height of a depth image, and so the far edges of a viewport.
pub const CULLIS_MAX_DEPTH_SIZE: u32 = 16_384;
/// Accesses of one stage, apart from those of sources.
pub const CULLIS_MAX_ACCESSES: u32 = 59;

const _: () = {
    assert!(CULLIS_MAX_INSTANCES == MAX_INSTANCES);
    assert!(CULLIS_MAX_MESHES == MAX_MESHES);
    assert!(CULLIS_MAX_PARTS == MAX_PARTS);
    assert!(CULLIS_MAX_LODS == MAX_LODS);
    assert!(CULLIS_MAX_MESHLETS == MAX_MESHLETS);
    assert!(CULLIS_MAX_PAGES == MAX_PAGES);
    assert!(CULLIS_MAX_MESHLET_TRIANGLES == MAX_MESHLET_TRIANGLES);
    assert!(CULLIS_MAX_MESHLET_VERTICES == MAX_MESHLET_VERTICES);
    assert!(CULLIS_MAX_GROUPS == MAX_GROUPS);
    assert!(CULLIS_MAX_GROUP_MAPS == MAX_GROUP_MAPS);
    assert!(CULLIS_MAX_SOURCES == MAX_SOURCES);
    assert!(CULLIS_MAX_SOURCE_STRIDE == MAX_SOURCE_STRIDE);
    assert!(CULLIS_MAX_HANDLES == MAX_HANDLES);
    assert!(CULLIS_MAX_FRAMES_IN_FLIGHT == MAX_FRAMES_IN_FLIGHT);
    assert!(CULLIS_MAX_VIEWS as usize == MAX_VIEWS);
    assert!(CULLIS_MAX_CAMERAS as usize == MAX_CAMERAS);
    assert!(CULLIS_MAX_OUTPUTS as usize == MAX_OUTPUTS);
    assert!(CULLIS_MAX_CLIP_PLANES as usize == MAX_CLIP_PLANES);
    assert!(CULLIS_MAX_DEPTH_SIZE == MAX_DEPTH_SIZE);
};
