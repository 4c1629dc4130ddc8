//! The calls to meshoptimizer that allocate. The `meshopt` crate's wrappers abort when memory runs out.
//!
//! Its allocator is a global that the host may share, so it is left alone, and `catch.cpp` catches what it throws.

use super::{
    cluster::{Cluster, Limits},
    failure::{Failure, Result},
    memory::{self, TryGrow},
    mesh::{Mesh, Triangle},
};
use crate::{
    BuildDesc,
    limits::{MAX_MESHLET_TRIANGLES, MAX_MESHLET_VERTICES},
};
use meshopt::{SimplifyOptions, SimplifyVertex, ffi};

type Split = unsafe extern "C" fn(
    *mut ffi::meshopt_Meshlet,
    *mut u32,
    *mut u8,
    *const u32,
    usize,
    *const f32,
    usize,
    usize,
    usize,
    usize,
    f32,
) -> usize;
type Partition =
    unsafe extern "C" fn(*mut u32, *const u32, usize, *const u32, usize, *const f32, usize, usize, usize) -> usize;
type Simplify = unsafe extern "C" fn(
    *mut u32,
    *const u32,
    usize,
    *const f32,
    usize,
    usize,
    *const f32,
    usize,
    *const f32,
    usize,
    *const u8,
    usize,
    f32,
    u32,
    *mut f32,
) -> usize;

// SAFETY: these are as `catch.cpp` defines them, and the first has no precondition.
unsafe extern "C" {
    safe fn catch_for_cullis_prepare() -> bool;
    fn catch_for_cullis_split(
        function: Split,
        meshlets: *mut ffi::meshopt_Meshlet,
        vertices: *mut u32,
        corners: *mut u8,
        indices: *const u32,
        index_count: usize,
        positions: *const [f32; 3],
        position_count: usize,
        max_vertices: usize,
        max_triangles: usize,
        cone_weight: f32,
    ) -> usize;
    fn catch_for_cullis_partition(
        function: Partition,
        groups: *mut u32,
        indices: *const u32,
        index_count: usize,
        counts: *const u32,
        cluster_count: usize,
        positions: *const [f32; 3],
        position_count: usize,
        size: usize,
    ) -> usize;
    fn catch_for_cullis_simplify(
        function: Simplify,
        kept: *mut Triangle,
        indices: *const u32,
        index_count: usize,
        positions: *const [f32; 3],
        position_count: usize,
        attributes: *const f32,
        weights: *const f32,
        weight_count: usize,
        flags: *const SimplifyVertex,
        target_count: usize,
        target_error: f32,
        options: u32,
        error: *mut f32,
    ) -> usize;
}

/// Makes the thread able to catch an exception. Call it while there is still memory.
pub(super) fn prepare() {
    catch_for_cullis_prepare();
}

fn caught(count: usize) -> Result<usize> {
    if count == usize::MAX { Err(Failure::OutOfMemory) } else { Ok(count) }
}

fn are_within(indices: &[u32], positions: &[[f32; 3]]) -> bool {
    indices.iter().all(|&index| (index as usize) < positions.len())
}

pub(super) fn split(
    positions: &[[f32; 3]],
    triangles: &[Triangle],
    limits: Limits,
    cone_weight: f32,
) -> Result<Vec<Cluster>> {
    let indices = triangles.as_flattened();
    assert!(are_within(indices, positions));
    assert!((3..=MAX_MESHLET_VERTICES as usize).contains(&limits.vertices));
    assert!((1..=MAX_MESHLET_TRIANGLES as usize).contains(&limits.triangles));
    let none = ffi::meshopt_Meshlet { vertex_offset: 0, triangle_offset: 0, vertex_count: 0, triangle_count: 0 };
    let mut meshlets = memory::filled(none, triangles.len())?;
    let (mut vertices, mut corners) = (memory::filled(0, indices.len())?, memory::filled(0, indices.len())?);
    // SAFETY: the input was checked above. No meshlet is empty, and they are packed without gaps, so there is at most
    // one for each triangle, and one vertex and one corner for each index.
    let count = caught(unsafe {
        catch_for_cullis_split(
            ffi::meshopt_buildMeshlets,
            meshlets.as_mut_ptr(),
            vertices.as_mut_ptr(),
            corners.as_mut_ptr(),
            indices.as_ptr(),
            indices.len(),
            positions.as_ptr(),
            positions.len(),
            limits.vertices,
            limits.triangles,
            cone_weight,
        )
    })?;

    let mut clusters = Vec::new();
    for meshlet in &meshlets[..count] {
        let vertices = &mut vertices[meshlet.vertex_offset as usize..][..meshlet.vertex_count as usize];
        let corners = &mut corners[meshlet.triangle_offset as usize..][..3 * meshlet.triangle_count as usize];
        // SAFETY: it is a meshlet as meshoptimizer made it, and this call allocates nothing.
        unsafe {
            ffi::meshopt_optimizeMeshlet(vertices.as_mut_ptr(), corners.as_mut_ptr(), corners.len() / 3, vertices.len())
        };
        let (vertices, corners) = (vertices.iter().copied(), corners.iter().copied());
        clusters.try_push(Cluster { vertices: memory::collect(vertices)?, corners: memory::collect(corners)? })?;
    }
    Ok(clusters)
}

/// The group of each cluster, and how many groups there are. Each cluster has the next of `counts` of the indices.
pub(super) fn partition(
    indices: &[u32],
    counts: &[u32],
    positions: &[[f32; 3]],
    size: usize,
) -> Result<(Vec<u32>, usize)> {
    assert!(are_within(indices, positions) && size > 0 && !counts.contains(&0));
    assert_eq!(counts.iter().map(|&count| count as usize).sum::<usize>(), indices.len());
    let mut groups = memory::filled(0, counts.len())?;
    // SAFETY: the input was checked above, and there is room for each cluster's group.
    let count = caught(unsafe {
        catch_for_cullis_partition(
            ffi::meshopt_partitionClusters,
            groups.as_mut_ptr(),
            indices.as_ptr(),
            indices.len(),
            counts.as_ptr(),
            counts.len(),
            positions.as_ptr(),
            positions.len(),
            size,
        )
    })?;
    Ok((groups, count))
}

/// As few as `target` triangles, and an estimate of their error.
pub(super) fn simplify(
    mesh: &Mesh,
    triangles: &[Triangle],
    flags: &[SimplifyVertex],
    target: usize,
    options: SimplifyOptions,
) -> Result<(Vec<Triangle>, f32)> {
    let (indices, Mesh { positions, attributes, weights, .. }) = (triangles.as_flattened(), mesh);
    assert!(are_within(indices, positions) && flags.len() == positions.len());
    assert!(weights.len() <= BuildDesc::MAX_COMPONENTS as usize && attributes.len() == weights.len() * positions.len());
    let (mut kept, mut estimate) = (memory::filled([0; 3], triangles.len())?, 0.0);
    // SAFETY: the input was checked above, and there is room to keep every triangle.
    let count = caught(unsafe {
        catch_for_cullis_simplify(
            ffi::meshopt_simplifyWithAttributes,
            kept.as_mut_ptr(),
            indices.as_ptr(),
            indices.len(),
            positions.as_ptr(),
            positions.len(),
            attributes.as_ptr(),
            weights.as_ptr(),
            weights.len(),
            flags.as_ptr(),
            target.min(triangles.len()) * 3,
            f32::MAX,
            options.bits(),
            &mut estimate,
        )
    })?;
    kept.truncate(count / 3);
    Ok((kept, estimate))
}
