//! Asks for a build's memory before it starts. meshoptimizer cannot report a failed allocation, so none may fail later.

use super::{BuildDesc, cluster::Limits};
use crate::error::{Result, ensure};

/// Bytes for a triangle, a meshlet and a vertex, without LOD and with it. They come to about twice the peaks that were
/// measured on grids and on loose triangles, with 1 to 64 triangles a meshlet.
const COSTS: [[u64; 3]; 2] = [[80, 400, 64], [1000, 6400, 64]];
/// With LOD, for each float of a vertex's attributes.
const COMPONENT_COST: u64 = 16;

pub(super) fn check(desc: &BuildDesc<'_>, limits: Limits) -> Result<()> {
    let (triangles, vertices) = (desc.indices.len() as u64 / 3, desc.positions.len().min(desc.indices.len()) as u64);
    let meshlets = triangles.div_ceil(limits.triangles.min(limits.vertices / 3) as u64);
    let components: u64 = desc.attributes.iter().filter(|_| desc.lod).map(|it| u64::from(it.components)).sum();
    let [a_triangle, a_meshlet, a_vertex] = COSTS[usize::from(desc.lod)];
    let bytes = triangles * a_triangle + meshlets * a_meshlet + vertices * (a_vertex + components * COMPONENT_COST);

    // It is never touched, and goes back at once.
    let mut room = Vec::<u8>::new();
    let is_there = usize::try_from(bytes).is_ok_and(|bytes| room.try_reserve_exact(bytes).is_ok());
    std::hint::black_box(room);
    ensure!(is_there, OutOfMemory, "out of CPU memory: building {triangles} triangles may take {bytes} bytes");
    Ok(())
}
