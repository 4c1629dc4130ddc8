//! What a cull did, in numbers.

use crate::{chain::outputs::ranges::OutputSizes, limits::MAX_OUTPUTS};

/// What one cull did. Each instance is counted once, under the first test that rejected it or the stage that drew it.
///
/// In a scene with cells, those are tested first, and a hidden instance in one that is rejected counts as outside the
/// frustum.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Statistics {
    /// The frame that the cull was in.
    pub frame: u64,
    /// Instances in the scene.
    pub instances: u32,
    /// Hidden, on no layer that the view draws, or kept out of it by their shadow flags.
    pub rejected_layers: u32,
    /// Outside their draw distances.
    pub rejected_distance: u32,
    /// Outside the frustum or a clip plane, or with a shadow that cannot be seen.
    pub rejected_frustum: u32,
    /// Covering no sample, or under the pixel threshold.
    pub rejected_size: u32,
    /// Behind other things.
    pub rejected_occlusion: u32,
    /// Kept by the early stage.
    pub drawn_early: u32,
    /// Kept by the late stage.
    pub drawn_late: u32,
    /// Left by the early stage to the late one, which drew or rejected each.
    pub deferred: u32,
    /// Read one by one. In a scene with cells, the rest were rejected with theirs.
    pub visited: u32,
    /// Those of `rejected_occlusion` that were hidden with their cells.
    pub occluded_together: u32,
    /// [`Cull::unchanged`](crate::Cull::unchanged) took effect. The counts are those of the cull whose result it is.
    pub reused: bool,
    /// Bit n is set if output n had too little room, and so lacks some draws.
    pub overflowed: u32,
    /// The least sizes with which each output would have held its draws.
    pub needed: [OutputSizes; MAX_OUTPUTS],
    /// Scene data sent to the GPU in that frame.
    pub uploaded_bytes: u64,
    /// GPU time of the transfer of that data, if the frame was timed.
    pub upload_ns: u64,
    /// GPU time of fitting spheres and cells to it, if the frame was timed.
    pub upkeep_ns: u64,
    /// GPU time of the early stage, if the frame was timed.
    pub early_ns: u64,
    /// GPU time of all the pyramid builds, if the frame was timed.
    pub pyramid_ns: u64,
    /// GPU time of the late stage, if the frame was timed.
    pub late_ns: u64,
    /// GPU time of the meshlet passes of both stages, which those leave out, if the frame was timed.
    pub meshlets_ns: u64,
    /// What occlusion cost, if the frame was timed: the pyramids, and the late stage with its meshlet passes.
    pub occlusion_ns: u64,
    /// If the cull was weighed: of the instances that were drawn, whole and at full detail.
    pub triangles_drawn: u64,
    /// Likewise of those that two-phase occlusion hid, which is what it saved.
    pub triangles_occluded: u64,
    /// Zero without a meshlet output.
    pub meshlets: MeshletStatistics,
}

/// What a cull did with meshlets. The `rejected` counts are of those that were tested one by one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct MeshletStatistics {
    /// Kept by the early stage.
    pub drawn_early: u32,
    /// Kept by the late stage.
    pub drawn_late: u32,
    /// Of those drawn, modulo 2^32.
    pub triangles: u32,
    /// Finer or coarser than the cut.
    pub rejected_lod: u32,
    /// Outside the frustum.
    pub rejected_frustum: u32,
    /// Facing away.
    pub rejected_cone: u32,
    /// Covering no sample.
    pub rejected_size: u32,
    /// Behind other things.
    pub rejected_occlusion: u32,
    /// Under the nodes of a tree that were hidden, modulo 2^32. With cluster LOD, some may not be in the cut.
    pub occluded_together: u32,
    /// The [`meshlet_budget`](crate::Cull::meshlet_budget) that the cull could use. If that is more than it had, it
    /// took a slower way, and this may still be too low.
    pub budget_needed: u32,
}
