//! Parts and their meshlets, as the host gives them.

use crate::Strided;
use bytemuck::{Pod, Zeroable};

/// In [`Meshlets::parents`] and [`Meshlets::sources`], no LOD group. As a signed number it is -1.
pub const NO_LOD_GROUP: u32 = u32::MAX;

/// A range of the host's index buffer, and the group that draws it.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
pub struct Part {
    /// Copied to each command's `firstIndex`. A meshlet's indices are counted from here.
    pub first_index: u32,
    /// Copied to each command's `indexCount`. Meshlets must end within it, unless it is zero.
    pub index_count: u32,
    /// Copied to each command's `vertexOffset`.
    pub vertex_offset: i32,
    /// The host's number for a pipeline or material pass.
    pub group: u32,
}

/// A meshlet's ranges of [`Meshlets::vertices`] and [`Meshlets::triangles`], laid out as `meshopt_Meshlet`.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
pub struct Meshlet {
    /// Its first element of `vertices`.
    pub vertex_offset: u32,
    /// Its first byte of `triangles`, and its first index among the part's.
    pub triangle_offset: u32,
    /// At most 256.
    pub vertex_count: u32,
    /// 1 to [`MAX_MESHLET_TRIANGLES`](crate::limits::MAX_MESHLET_TRIANGLES).
    pub triangle_count: u32,
}

/// Meshlets that were simplified together, with their border held still. Laid out as `clodBounds`.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
pub struct LodGroup {
    /// Of the sphere from which distance is measured. It is grown to hold those of the finer groups.
    pub center: [f32; 3],
    /// See `center`.
    pub radius: f32,
    /// How far the simplified surface is from the original, before the transform. It is no less than that of a finer
    /// group. `f32::MAX` or infinity says that the group was not simplified.
    pub error: f32,
}

/// The meshlets of one part. An empty array is one that is left out.
///
/// Give `meshlets` or `index_ranges`, and `spheres` or `positions`.
#[derive(Clone, Copy, Debug, Default)]
pub struct Meshlets<'a> {
    /// Zero makes the part an ordinary one.
    pub count: u32,
    /// The output lists hold this plus a meshlet's index, so that it can index an array of all the host's meshlets.
    pub first_id: u32,
    /// Meshlets with vertices of their own.
    pub meshlets: Strided<'a, Meshlet>,
    /// With `meshlets`: the index in `positions` of each of their vertices.
    pub vertices: Strided<'a, u32>,
    /// With `meshlets`: three of a meshlet's vertices for each triangle. The compacted index buffer holds these.
    pub triangles: &'a [u8],
    /// Meshlets that are ranges of the part's indices: the first, counted from the part's, and how many.
    pub index_ranges: Strided<'a, [u32; 2]>,
    /// The part's indices. They are read only with `positions`, to find the triangles of `index_ranges`.
    pub indices: Strided<'a, u32>,
    /// The vertices, from which spheres and cones that are left out are computed, and given cones checked.
    pub positions: Strided<'a, [f32; 3]>,
    /// For computed cones: seen from the front, in right-handed coordinates, a triangle runs clockwise.
    pub clockwise: bool,
    /// A centre and a radius for each meshlet.
    pub spheres: Strided<'a, [f32; 4]>,
    /// An axis, and the sine of the greatest angle from it to the front of a triangle. A zero axis, or a sine of 1 or
    /// more, is no cone.
    ///
    /// The cone test is exact for the builder's cones with its spheres. Their last bits say how thin the triangles are,
    /// so store the floats as they are. It is also exact with `positions` and the triangles. Otherwise a cone is your
    /// promise that its meshlet draws nothing from behind, though snapping can turn a sliver over.
    pub cones: Strided<'a, [f32; 4]>,
    /// The groups of a cluster LOD graph, in any order.
    pub lod_groups: Strided<'a, LodGroup>,
    /// For each meshlet, the LOD group that it is in, whose simplification replaces it.
    pub parents: Strided<'a, u32>,
    /// For each meshlet, the LOD group whose simplification made it: [`NO_LOD_GROUP`] at full detail.
    pub sources: Strided<'a, u32>,
    /// For a streamed mesh: the first meshlet of each page, from 0 upwards. A page holds whole LOD groups. A meshlet is
    /// in no later page than its source's meshlets, and one without a parent is in the first.
    pub pages: Strided<'a, u32>,
    #[doc(hidden)]
    pub growing: crate::Growing,
}
