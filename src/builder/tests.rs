//! What a caller cannot see: the work that a build does, and the shortcuts of measuring.

use super::{
    cluster,
    geometry::{Corners, DISTANCES},
    mesh::Mesh,
    plate::{Fit, Plate},
    projection::{Flood, Frame},
    surface::Surface,
    tree::Tree,
    *,
};
use glam::DVec3;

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
    let sizes: Vec<_> =
        cluster::blocks(&mesh, &mut triangles).unwrap().iter().map(|block| block.triangles.len()).collect();
    assert!(sizes.iter().all(|size| (256..=512).contains(size)) && sizes.iter().sum::<usize>() == 10_000);
}

#[test]
fn a_plate_agrees_with_the_distance_and_a_sliver_never_passes_more() {
    let mut random = fastrand::Rng::with_seed(1);
    for round in 0..20_000 {
        let mut point = || DVec3::from([0; 3].map(|_| random.f64()));
        let (mut facet, center): (Corners, _) = ([point(), point(), point()], point());
        let (piece, width) = ([0; 3].map(|_| center + 0.2 * point()), [1.0, 1.0, 1e-5, 0.0][round % 4]);
        facet[2] = facet[0].midpoint(facet[1]).lerp(facet[2], width);
        let distance = piece.map(|it| geometry::distance_squared(it, facet)).into_iter().fold(0.0, f64::max).sqrt();
        let passes = |bound| matches!(Plate::new(facet).fit(piece, bound), Fit::Within);
        assert!(!passes(distance * (1.0 - 1e-6)) && passes(distance + 1e-3), "{piece:?} {facet:?}");
    }
}

#[test]
fn a_fill_that_succeeds_has_a_facet_near_every_point() {
    const SIDE: u32 = 9;
    let (mut random, mut flood, mut filled) = (fastrand::Rng::with_seed(2), Flood::new().unwrap(), [0; 2]);
    for round in 0..60 {
        // A rough sheet, which may fold over and have holes.
        let (shake, missing) = ([0.3, 1.5][round % 2], [0, 0, 8][round % 3]);
        let mut place = |at: u32| [at % SIDE, at / SIDE, 0].map(|it| it as f32 + shake * random.f32());
        let mesh = &Mesh { positions: (0..SIDE * SIDE).map(&mut place).collect(), ..Mesh::default() };
        let squares = (0..SIDE * (SIDE - 1)).filter(|at| at % SIDE != SIDE - 1);
        let facets = squares.flat_map(|at| [[at, at + 1, at + SIDE + 1], [at, at + SIDE + 1, at + SIDE]]);
        let facets = &Vec::from_iter(facets.filter(|_| random.u8(..100) >= missing));
        let (neighbours, tree) = (adjacency::neighbours(facets).unwrap(), Tree::new(mesh, facets).unwrap());
        let surface = Surface { mesh, facets, neighbours, tree, openings: &[], owners: Vec::new(), plates: Vec::new() };
        for _ in 0..60 {
            let corners @ [a, b, c] = [0; 3].map(|_| DVec3::from([9.0, 9.0, 1.0].map(|it| it * random.f64())));
            let Some(frame) = Frame::new(corners, 1e-9) else { continue };
            let start = frame.walk(&surface, random.u32(..facets.len() as u32)).unwrap_or(0);
            let peak = flood.fill(&frame, &surface, start, (0.0, usize::MAX), |_| true);
            filled[usize::from(peak.is_some())] += 1;
            let Some(peak) = peak else { continue };
            let inner = (0..20).map(|_| a.lerp(b.lerp(c, random.f64()), random.f64().sqrt()));
            for point in inner.chain(corners) {
                let most = (peak.height + 1e-6).powi(2);
                assert!(facets.iter().any(|&it| geometry::distance_squared(point, mesh.corners(it)) <= most));
            }
        }
    }
    assert!(filled.iter().all(|&count| count > 500), "{filled:?}");
}

#[test]
fn a_panic_in_a_job_does_not_unwind_through_the_job_system() {
    let (mut has_returned, mut progress) = (false, |_| true);
    let mut parallel_for = |count, job: &(dyn Fn(usize) + Sync)| {
        (0..count).for_each(job);
        has_returned = true;
    };
    let mut jobs = Jobs::new(Some(&mut parallel_for), &mut progress);
    let run = || jobs.map(3, 1.0, |index| if index == 1 { panic!("the cause") } else { Ok(index) });
    let panic = std::panic::catch_unwind(std::panic::AssertUnwindSafe(run)).unwrap_err();
    assert!(has_returned && panic.downcast_ref() == Some(&"the cause"));
}
