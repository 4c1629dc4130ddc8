//! The library's own limits. A request past one is refused at once.

/// Slots in a scene. A device may hold fewer: see [`DeviceInfo::max_instances`](crate::DeviceInfo::max_instances).
pub const MAX_INSTANCES: u32 = 1 << 26;
/// Meshes in a scene.
pub const MAX_MESHES: u32 = 1 << 20;
/// Parts in a scene, over all its meshes.
pub const MAX_PARTS: u32 = 1 << 20;
/// Groups in a scene. They are numbered from zero.
pub const MAX_GROUPS: u32 = 1 << 16;
/// Group maps in a scene.
pub const MAX_GROUP_MAPS: u32 = 64;
/// Outputs in one cull.
pub const MAX_OUTPUTS: usize = 8;
/// Width and height of a depth image, and so the far edges of a viewport.
pub const MAX_DEPTH_SIZE: u32 = 16384;
/// Magnitude of a bound, or of a matrix entry other than a translation. It keeps products within a float.
pub const MAX_SCALE: f32 = 1e12;
/// Magnitude of a translation.
pub const MAX_TRANSLATION: f32 = 1e18;
