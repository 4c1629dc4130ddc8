//! The work that a build does, which only the builder can count.

use super::{cluster, geometry::DISTANCES, mesh::Mesh, *};

/// A disc whose triangles all share its centre.
fn fan(count: u32) -> (Vec<[f32; 3]>, Vec<u32>) {
    let rim = (0..count).map(|at| at as f32 / count as f32 * std::f32::consts::TAU).map(|it| [it.cos(), it.sin(), 0.0]);
    (rim.chain([[0.0; 3]]).collect(), (0..count).flat_map(|at| [count, at, (at + 1) % count]).collect())
}

#[test]
fn slivers_are_measured_with_bounded_work() {
    let (positions, indices) = fan(12_000);
    let desc = BuildDesc { positions: (&positions).into(), indices: (&indices).into(), ..BuildDesc::default() };
    build_meshlets(&BuildDesc { lod: true, ..desc }, |_| true).unwrap();
    let distances = DISTANCES.get() / 12_000;
    assert!((10..3000).contains(&distances), "{distances} distances for each triangle");
}

#[test]
fn no_block_has_very_many_triangles_at_one_vertex() {
    let (positions, indices) = fan(10_000);
    let desc = BuildDesc { positions: (&positions).into(), indices: (&indices).into(), ..BuildDesc::default() };
    let (mesh, mut triangles) = Mesh::read(&desc).unwrap();
    let sizes: Vec<_> = cluster::blocks(&mesh, &mut triangles).unwrap().iter().map(|block| block.len()).collect();
    assert!(sizes.iter().all(|size| (256..=512).contains(size)) && sizes.iter().sum::<usize>() == 10_000);
}
