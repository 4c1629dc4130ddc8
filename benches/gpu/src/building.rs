//! Building a model's meshlets with LOD: beside meshoptimizer's own `clodBuild`, and on two threads.

use std::path::Path;
use std::time::Instant;

use cullis::{BuildDesc, BuiltMeshlets, build_meshlets, build_meshlets_in_parallel};
use meshopt::{ClodMesh, VertexDataAdapter};
use rayon::prelude::*;

use crate::{Result, figure::Figure, options::Options, timing::Times};

/// The library's default.
const MESHLET_TRIANGLES: usize = 64;
/// Each side is timed once for so many of the frames that other rows take.
const FRAMES_PER_BUILD: u32 = 20;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Rival {
    /// The value is the library's time on one thread over this one's.
    ClodBuild,
    /// Likewise. This is the library itself.
    TwoThreads,
}

pub fn measure(path: &Path, rival: Rival, options: &Options) -> Result<Figure> {
    let load = tobj::LoadOptions { triangulate: true, ..tobj::LoadOptions::default() };
    let (objects, _) = tobj::load_obj(path, &load).map_err(|error| format!("{}: {error}", path.display()))?;
    let [tobj::Model { mesh, .. }] = &objects[..] else {
        return Err(format!("{} has {} objects; it must have one", path.display(), objects.len()).into());
    };
    let positions = mesh.positions.as_chunks::<3>().0;
    let desc =
        BuildDesc { positions: positions.into(), indices: (&mesh.indices).into(), lod: true, ..BuildDesc::default() };
    let vertices = VertexDataAdapter::new(bytemuck::cast_slice(positions), size_of::<[f32; 3]>(), 0)?;
    let pool = rayon::ThreadPoolBuilder::new().num_threads(2).build()?;

    // The two take turns, so that a change in the machine's speed reaches both.
    let (mut ours_us, mut rival_us) = (Vec::new(), Vec::new());
    for _ in 0..options.frames.div_ceil(FRAMES_PER_BUILD) {
        let built = timed(&mut ours_us, || build_meshlets(&desc, |_| true))?;
        match rival {
            Rival::ClodBuild => {
                let triangles = timed(&mut rival_us, || clod_build(&ClodMesh::new(&mesh.indices, &vertices)));
                let share = triangles as f64 / (built.indices.len() / 3) as f64;
                if !(0.9..1.1).contains(&share) {
                    return Err(format!("clodBuild made {share:.2} times the library's triangles").into());
                }
            }
            Rival::TwoThreads => {
                if timed(&mut rival_us, || pool.install(|| build_on_pool(&desc)))? != built {
                    return Err("two threads built other arrays than one".into());
                }
            }
        }
    }
    let [ours_ms, rival_ms] = [ours_us, rival_us].map(|samples| Times::of(samples).median_us / 1e3);
    let name = if rival == Rival::ClodBuild { "clod_build_ms" } else { "two_threads_ms" };
    Ok(Figure::new(ours_ms / rival_ms).with("one_thread_ms", ours_ms).with(name, rival_ms))
}

fn timed<T>(samples_us: &mut Vec<f64>, work: impl FnOnce() -> T) -> T {
    let start = Instant::now();
    let result = work();
    samples_us.push(start.elapsed().as_secs_f64() * 1e6);
    result
}

/// With its default settings. Returns the triangles of all levels.
fn clod_build(mesh: &ClodMesh<'_>) -> usize {
    let (mut groups, mut triangles) = (0, 0);
    meshopt::clod_build(meshopt::clod_default_config(MESHLET_TRIANGLES), mesh, |_, clusters| {
        triangles += clusters.iter().map(|cluster| cluster.indices.len() / 3).sum::<usize>();
        groups += 1;
        groups - 1
    });
    triangles
}

fn build_on_pool(desc: &BuildDesc<'_>) -> cullis::Result<BuiltMeshlets> {
    build_meshlets_in_parallel(desc, |_| true, |count, job| (0..count).into_par_iter().with_max_len(1).for_each(job))
}
