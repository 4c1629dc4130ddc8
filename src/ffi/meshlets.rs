//! Meshlets, as a mesh imports them.

use super::{
    arguments::{Growable, cullis_array, read_each, strided},
    constants::bool_flags,
};
use crate::{
    LodGroup, Meshlet, Meshlets, Strided,
    error::{Result, ensure},
    limits::MAX_MESHLETS,
};
use bytemuck::Pod;

/// In `parents` and `sources`, no LOD group. As a signed number it is -1.
pub const CULLIS_NO_LOD_GROUP: u32 = 0xffff_ffff;

/// Laid out as `meshopt_Meshlet`.
#[repr(C)]
pub struct cullis_meshlet {
    /// Its first element of `vertices`.
    pub vertex_offset: u32,
    /// Its first byte of `triangles`, and its first index among the part's.
    pub triangle_offset: u32,
    /// At most 256.
    pub vertex_count: u32,
    /// 1 to CULLIS_MAX_MESHLET_TRIANGLES.
    pub triangle_count: u32,
}

/// Meshlets that were simplified together, with their border held still. Laid out as meshoptimizer's `clodBounds`.
#[repr(C)]
pub struct cullis_lod_group {
    /// The sphere from which distance is measured. It is grown to hold those of the finer groups.
    pub center: [f32; 3],
    pub radius: f32,
    /// How far the simplified surface is from the original, before the transform. It is no less than that of a finer
    /// group. `FLT_MAX` or infinity says that the group was not simplified.
    pub error: f32,
}

const _: () = assert!(
    size_of::<cullis_meshlet>() == size_of::<Meshlet>()
        && size_of::<cullis_lod_group>() == size_of::<LodGroup>()
        && CULLIS_NO_LOD_GROUP == crate::NO_LOD_GROUP
);

#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct cullis_meshlets_flags(pub u32);

impl cullis_meshlets_flags {
    /// For computed cones: seen from the front, in right-handed coordinates, a triangle runs clockwise.
    pub const CLOCKWISE: cullis_meshlets_flags = cullis_meshlets_flags(1);
}

bool_flags!(cullis_meshlets_flags => MeshletsFlags { CLOCKWISE => clockwise });

/// The meshlets of one part. Give `meshlets` or `index_ranges`, and `spheres` or `positions`.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct cullis_meshlets {
    pub size: u32,
    pub flags: cullis_meshlets_flags,
    /// At most 2^24. Zero makes the part an ordinary one.
    pub count: u32,
    /// The output lists hold this plus a meshlet's index, so that it can index an array of all the host's meshlets.
    pub first_id: u32,
    /// `cullis_meshlet`: meshlets with vertices of their own.
    pub meshlets: cullis_array,
    /// With `meshlets`: the index in `positions` of each of their vertices.
    pub vertices: *const u32,
    /// With `meshlets`: three of a meshlet's vertices for each triangle. CULLIS_FORM_MESHLET_INDICES writes these, so
    /// they are kept on the GPU.
    pub triangles: *const u8,
    pub vertex_count: u32,
    pub triangle_bytes: u32,
    /// `uint32_t[2]`: meshlets that are ranges of the part's indices. The first, counted from the part's, and how many.
    pub index_ranges: cullis_array,
    /// The part's indices. They are read only with `positions`, to find the triangles of `index_ranges`.
    pub indices: *const u32,
    pub index_count: u32,
    pub position_count: u32,
    /// `float[3]`: the vertices, from which spheres and cones that are left out are computed, and given cones checked.
    pub positions: cullis_array,
    /// `float[4]`: a centre and a radius. In `meshopt_Bounds` it starts at `center`.
    pub spheres: cullis_array,
    /// `float[4]`: an axis, and the sine of the greatest angle from it to the front of a triangle. A zero axis, or a
    /// sine of 1 or more, is no cone. In `meshopt_Bounds` it starts at `cone_axis`; the apex is not needed.
    ///
    /// The cone test is exact for the builder's cones with its spheres. Their last bits say how thin the triangles are,
    /// so store the floats as they are. It is also exact with `positions` and the triangles. Otherwise a cone is your
    /// promise that its meshlet draws nothing from behind, though snapping can turn a sliver over.
    pub cones: cullis_array,
    /// `cullis_lod_group`: the groups of a cluster LOD graph, in any order. It is at most 64 levels deep.
    pub lod_groups: cullis_array,
    /// `uint32_t` for each meshlet: the LOD group that it is in, whose simplification replaces it.
    pub parents: cullis_array,
    /// `uint32_t` for each meshlet: the LOD group whose simplification made it, or CULLIS_NO_LOD_GROUP at full detail.
    pub sources: cullis_array,
    pub lod_group_count: u32,
    pub page_count: u32,
    /// With CULLIS_MESH_STREAMED: the first meshlet of each page, from 0 upwards. A page holds whole LOD groups. A
    /// meshlet is in no later page than its source's meshlets, and one without a parent is in the first.
    pub pages: *const u32,
}

// SAFETY: it is integers and pointers, and the header compiles with padding as an error.
unsafe impl Growable for cullis_meshlets {}

/// # Safety
///
/// The caller's promise.
pub(super) unsafe fn read_meshlets<'a>(all: *const cullis_meshlets, count: u32) -> Result<Vec<Meshlets<'a>>> {
    let mut converted = Vec::new();
    converted.try_reserve_exact(count as usize)?;
    // SAFETY: the caller's promise.
    for (part, meshlets) in unsafe { read_each(all, count, "meshlets") }.enumerate() {
        // SAFETY: the caller's promise.
        let meshlets = unsafe { convert_meshlets(&meshlets?) };
        converted.push(meshlets.map_err(|error| error.about(format_args!("meshlets[{part}]")))?);
    }
    Ok(converted)
}

/// # Safety
///
/// The caller's promise.
pub(super) unsafe fn convert_meshlets<'a>(from: &cullis_meshlets) -> Result<Meshlets<'a>> {
    let count = from.count;
    let MeshletsFlags { clockwise } = MeshletsFlags::unpack(from.flags, ".flags")?;
    ensure!(count <= MAX_MESHLETS, Limit, ".count is {count}; the limit is {MAX_MESHLETS}");
    // SAFETY: the caller's promise.
    unsafe {
        Ok(Meshlets {
            count,
            first_id: from.first_id,
            meshlets: optional(from.meshlets, count, ".meshlets")?,
            vertices: strided(from.vertices, from.vertex_count, 0, false, ".vertices")?,
            triangles: strided(from.triangles, from.triangle_bytes, 0, false, ".triangles")?.bytes(),
            index_ranges: optional(from.index_ranges, count, ".index_ranges")?,
            indices: strided(from.indices, from.index_count, 0, false, ".indices")?,
            positions: from.positions.counted(from.position_count, ".positions")?,
            clockwise,
            spheres: optional(from.spheres, count, ".spheres")?,
            cones: optional(from.cones, count, ".cones")?,
            lod_groups: from.lod_groups.counted(from.lod_group_count, ".lod_groups")?,
            parents: optional(from.parents, count, ".parents")?,
            sources: optional(from.sources, count, ".sources")?,
            pages: strided(from.pages, from.page_count, 0, false, ".pages")?,
            growing: Default::default(),
        })
    }
}

/// # Safety
///
/// The caller's promise.
unsafe fn optional<'a, T: Pod>(array: cullis_array, count: u32, name: &str) -> Result<Strided<'a, T>> {
    // SAFETY: the caller's promise.
    Ok(unsafe { array.values(count, name) }?.unwrap_or_default())
}

/// The other way. Its arrays of indices are tightly packed.
pub(super) fn describe_meshlets(from: &Meshlets<'_>) -> cullis_meshlets {
    fn array<T: Pod>(values: Strided<'_, T>) -> cullis_array {
        if values.is_empty() {
            return cullis_array { data: std::ptr::null(), stride: 0, repeat: 0 };
        }
        let stride = if values.stride() == size_of::<T>() { 0 } else { values.stride() as u32 };
        cullis_array { data: values.bytes().as_ptr().cast(), stride, repeat: (values.stride() == 0).into() }
    }
    cullis_meshlets {
        size: 0,
        flags: MeshletsFlags { clockwise: from.clockwise }.pack(),
        count: from.count,
        first_id: from.first_id,
        meshlets: array(from.meshlets),
        vertices: array(from.vertices).data.cast(),
        triangles: array::<u8>(from.triangles.into()).data.cast(),
        vertex_count: from.vertices.len() as u32,
        triangle_bytes: from.triangles.len() as u32,
        index_ranges: array(from.index_ranges),
        indices: array(from.indices).data.cast(),
        index_count: from.indices.len() as u32,
        position_count: from.positions.len() as u32,
        positions: array(from.positions),
        spheres: array(from.spheres),
        cones: array(from.cones),
        lod_groups: array(from.lod_groups),
        parents: array(from.parents),
        sources: array(from.sources),
        lod_group_count: from.lod_groups.len() as u32,
        page_count: from.pages.len() as u32,
        pages: array(from.pages).data.cast(),
    }
}
