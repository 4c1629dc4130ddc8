//! Builds meshlets, and their cluster LOD graph, with meshoptimizer.

mod bounds;
mod built;
mod cluster;
mod desc;
mod deviation;
mod geometry;
mod levels;
mod memory;
mod mesh;
mod progress;
mod simplify;
mod surface;

pub use built::BuiltMeshlets;
pub use desc::{BuildAttribute, BuildDesc};

use crate::{
    error::{Result, ensure},
    limits::MAX_MESHLETS,
};
use mesh::Mesh;
use progress::Progress;

/// How much of a build with LOD goes on the finest meshlets.
const FINEST_SHARE: f32 = 0.1;

/// Splits a mesh into meshlets. The same input gives the same arrays.
///
/// `progress` is called along the way with a fraction that never falls, and last with 1. Returning `false` cancels.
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
    build(desc, &mut Progress::new(&mut progress))
}

fn build(desc: &BuildDesc<'_>, progress: &mut Progress<'_>) -> Result<BuiltMeshlets> {
    let limits = desc.check()?;
    memory::check(desc, limits)?;
    let (mesh, triangles) = Mesh::read(desc)?;
    progress.report(0.0)?;

    let mut finest = Vec::new();
    let (mut done, total) = (0, triangles.len());
    let share = if desc.lod { FINEST_SHARE } else { 0.99 };
    cluster::in_blocks(&mesh, triangles, |block| {
        finest.extend(cluster::split(&mesh, block, limits));
        done += block.len();
        progress.report(share * done as f32 / total as f32)
    })?;

    let mut built = BuiltMeshlets::default();
    if desc.lod {
        levels::build(&mesh, finest, limits, &mut built, progress)?;
    } else {
        finest.iter().for_each(|cluster| built.push(&mesh, cluster));
    }
    let count = built.meshlets.len();
    ensure!(count <= MAX_MESHLETS as usize, Limit, "the mesh makes {count} meshlets; the limit is {MAX_MESHLETS}");
    progress.report(1.0)?;
    Ok(built)
}
