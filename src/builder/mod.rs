//! Builds meshlets, and their cluster LOD graph, with meshoptimizer.

mod borders;
mod bounds;
mod built;
mod cluster;
mod components;
mod desc;
mod deviation;
mod failure;
mod geometry;
mod levels;
mod memory;
mod mesh;
#[allow(unsafe_code)]
mod meshoptimizer;
mod pages;
mod progress;
mod simplify;
mod solids;
mod surface;
#[cfg(test)]
mod tests;

pub use built::BuiltMeshlets;
pub use desc::{BuildAttribute, BuildDesc};

use crate::{
    error::{Result, ensure},
    limits::MAX_MESHLETS,
};
use cluster::Limits;
use memory::TryGrow;
use mesh::Mesh;
use progress::Progress;

/// How much of a build with LOD goes on the finest meshlets.
const FINEST_SHARE: f32 = 0.1;

/// Splits a mesh into meshlets. The same input gives the same arrays.
///
/// `progress` is called along the way with a fraction that never falls, and last with 1. Returning `false` cancels.
/// If memory runs out at any point, the error is [`OutOfMemory`](crate::ErrorKind::OutOfMemory).
///
/// ```
/// use cullis::{BuildDesc, build_meshlets};
///
/// let positions = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [1.0, 1.0, 0.0], [0.0, 1.0, 0.0]];
/// let indices = [0, 1, 2, 0, 2, 3];
/// let desc = BuildDesc { positions: (&positions).into(), indices: (&indices).into(), ..BuildDesc::default() };
/// let built = build_meshlets(&desc, |_| true)?;
/// assert_eq!((built.as_meshlets().count, built.meshlets[0].triangle_count), (1, 2));
/// # Ok::<(), cullis::Error>(())
/// ```
pub fn build_meshlets(desc: &BuildDesc<'_>, mut progress: impl FnMut(f32) -> bool) -> Result<BuiltMeshlets> {
    let limits = desc.check()?;
    desc.check_vertices()?;
    memory::grow_stack();
    meshoptimizer::prepare();
    let mut progress = Progress::new(&mut progress);
    let built = build(desc, limits, &mut progress)?;
    let count = built.meshlets.len();
    ensure!(count <= MAX_MESHLETS as usize, Limit, "the mesh makes {count} meshlets; the limit is {MAX_MESHLETS}");
    progress.report(1.0)?;
    Ok(built)
}

#[inline(never)]
fn build(desc: &BuildDesc<'_>, limits: Limits, progress: &mut Progress<'_>) -> failure::Result<BuiltMeshlets> {
    let (mesh, triangles) = Mesh::read(desc)?;
    progress.report(0.0)?;

    let mut finest = Vec::new();
    let (mut done, total) = (0, triangles.len());
    let share = if desc.lod { FINEST_SHARE } else { 0.99 };
    cluster::in_blocks(&mesh, triangles, |block| {
        finest.try_extend(cluster::split(&mesh, block, limits)?)?;
        done += block.len();
        progress.report(share * done as f32 / total as f32)
    })?;

    let mut built = BuiltMeshlets::default();
    if desc.lod {
        levels::build(&mesh, finest, limits, &mut built, progress)?;
        if desc.page_triangles != 0 {
            pages::arrange(&mut built, desc.page_triangles)?;
        }
    } else {
        finest.iter().try_for_each(|cluster| built.push(&mesh, cluster))?;
    }
    Ok(built)
}
