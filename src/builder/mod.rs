//! Builds meshlets, and their cluster LOD graph, with meshoptimizer.

mod adjacency;
mod bounds;
mod built;
mod cluster;
mod components;
mod desc;
mod deviation;
mod failure;
mod foliage;
mod geometry;
mod jobs;
mod levels;
mod measure;
mod memory;
mod mesh;
#[allow(unsafe_code)]
mod meshoptimizer;
mod pages;
mod plate;
mod projection;
mod sheets;
mod simplify;
mod solids;
mod surface;
#[cfg(test)]
mod tests;
mod tree;

pub use built::{AddedVertex, BuiltMeshlets};
pub use desc::{BuildAttribute, BuildDesc};

use crate::{
    error::{Result, ensure},
    limits::MAX_MESHLETS,
};
use cluster::Limits;
use jobs::{Jobs, ParallelFor};
use mesh::Mesh;

/// How far a build with LOD has come once it has the finest meshlets, all the levels, and their bounds.
const FINEST_DONE: f32 = 0.15;
const LEVELS_DONE: f32 = 0.4;
const BOUNDS_DONE: f32 = 0.45;
/// The last fraction before 1.
const NEARLY_DONE: f32 = 0.99;

/// Splits a mesh into meshlets, on the calling thread. The same input gives the same arrays.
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
    check_and_build(desc, &mut progress, None)
}

/// As [`build_meshlets`], on the host's threads. The arrays are the same, whatever the threads and their order.
///
/// `parallel_for(count, job)` must call `job` once with each index below `count`. If it does not, the error is
/// [`InvalidArgument`](crate::ErrorKind::InvalidArgument). No job waits for another, or panics. Both callbacks are
/// called on the calling thread.
///
/// ```
/// # use cullis::{BuildDesc, build_meshlets, build_meshlets_in_parallel};
/// # let (positions, indices) = ([[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [1.0, 1.0, 0.0]], [0, 1, 2]);
/// let desc = BuildDesc { positions: (&positions).into(), indices: (&indices).into(), ..BuildDesc::default() };
/// let built = build_meshlets_in_parallel(&desc, |_| true, |count, job| {
///     std::thread::scope(|scope| {
///         scope.spawn(|| (1..count).step_by(2).for_each(job));
///         (0..count).step_by(2).for_each(job);
///     })
/// })?;
/// assert_eq!(built, build_meshlets(&desc, |_| true)?);
/// # Ok::<(), cullis::Error>(())
/// ```
pub fn build_meshlets_in_parallel(
    desc: &BuildDesc<'_>,
    mut progress: impl FnMut(f32) -> bool,
    mut parallel_for: impl FnMut(usize, &(dyn Fn(usize) + Sync)),
) -> Result<BuiltMeshlets> {
    check_and_build(desc, &mut progress, Some(&mut parallel_for))
}

fn check_and_build<'a>(
    desc: &BuildDesc<'_>,
    progress: &'a mut dyn FnMut(f32) -> bool,
    parallel_for: Option<ParallelFor<'a>>,
) -> Result<BuiltMeshlets> {
    let limits = desc.check()?;
    desc.check_vertices()?;
    memory::grow_stack();
    meshoptimizer::prepare();
    let mut jobs = Jobs::new(parallel_for, progress);
    let built = build(desc, limits, &mut jobs)?;
    let count = built.meshlets.len();
    ensure!(count <= MAX_MESHLETS as usize, Limit, "the mesh makes {count} meshlets; the limit is {MAX_MESHLETS}");
    jobs.report(1.0)?;
    Ok(built)
}

#[inline(never)]
fn build(desc: &BuildDesc<'_>, limits: Limits, jobs: &mut Jobs<'_>) -> failure::Result<BuiltMeshlets> {
    let (mut mesh, mut triangles) = Mesh::read(desc)?;
    jobs.report(0.0)?;
    if desc.lod {
        sheets::separate(&mut mesh, &mut triangles)?;
    }
    let finest = cluster::split_all(&mesh, triangles, limits, jobs, if desc.lod { FINEST_DONE } else { 0.9 })?;
    if !desc.lod {
        let mut built = BuiltMeshlets::with_bounds(&mesh, &finest, jobs, NEARLY_DONE)?;
        built.add_meshlets(&mesh, &finest)?;
        return Ok(built);
    }
    let graph = levels::build(&mut mesh, finest, limits, jobs, LEVELS_DONE)?;
    let mut built = BuiltMeshlets::with_bounds(&mesh, &graph.clusters, jobs, BOUNDS_DONE)?;
    built.add_groups(&mesh, &graph)?;
    measure::set_errors(&mesh, &graph, &mut built, jobs, NEARLY_DONE)?;
    built.add_meshlets(&mesh, &graph.clusters)?;
    built.add_vertices(&mesh)?;
    if desc.page_triangles != 0 {
        pages::arrange(&mut built, desc.page_triangles)?;
    }
    Ok(built)
}
