//! Leaves that are thinned out and enlarged.

use crate::support::{oracle, shapes::*};
use cullis::{BuildDesc, BuiltMeshlets, NO_LOD_GROUP};
use glam::{DVec2, Vec3, Vec3Swizzles, Vec4};

/// The shape with the added vertices, as the host would draw it.
fn build_foliage(shape: &Shape) -> (Shape, BuiltMeshlets) {
    let (mut drawn, built) = (shape.clone(), build(&BuildDesc { foliage: true, ..shape.desc(true) }));
    drawn.positions.extend(built.added_vertices.iter().map(|vertex| vertex.position));
    (drawn, built)
}

/// The samples of a grid that the triangles of a crown cover, seen along z.
fn cover(shape: &Shape, triangles: &[Triangle]) -> f64 {
    const SIDE: usize = 512;
    let mut image = vec![false; SIDE * SIDE];
    for &triangle in triangles {
        let [a, b, c] = shape.corners(triangle).map(|it| (it.xy() / 6.0 + 0.5) * SIDE as f64);
        let (low, high, area) = (a.min(b).min(c), a.max(b).max(c), (b - a).perp_dot(c - a));
        let samples = |axis: usize| low[axis] as usize..SIDE.min(high[axis] as usize + 1);
        for (x, y) in samples(0).flat_map(|x| samples(1).map(move |y| (x, y))) {
            let is_inside = |(from, to): (DVec2, DVec2)| {
                (to - from).perp_dot(DVec2::new(x as f64, y as f64) + 0.5 - from) * area > 0.0
            };
            image[y * SIDE + x] |= [(a, b), (b, c), (c, a)].into_iter().all(is_inside);
        }
    }
    image.into_iter().filter(|&it| it).count() as f64
}

#[test]
fn a_far_crown_keeps_its_cover_with_a_quarter_of_its_triangles() {
    let shape = Shape::crown(12_000);
    let ((drawn, built), plain) = (build_foliage(&shape), build(&shape.desc(true)));
    let (full, pixel) = (cover(&shape, shape.triangles()), |across: f32| 4.0 / across);
    for across in [40.0, 20.0, 14.0, 9.4, 5.0] {
        let share = cover(&drawn, &cut(&built, pixel(across))) / full;
        assert!((0.8..1.2).contains(&share), "{share} of the cover at {across} pixels");
    }
    assert!(cut(&built, pixel(9.4)).len() * 4 <= shape.triangles().len());
    assert!(plain.added_vertices.is_empty() && cover(&shape, &cut(&plain, pixel(4.0))) < 0.8 * full);
}

#[test]
fn errors_and_spheres_hold_for_enlarged_leaves() {
    let branch = Shape::ring(20).mapped(|point| point * 1.5);
    for shape in [Shape::joined([Shape::crown(1200), branch]), Shape::crown(600).doubled().unwelded()] {
        let (drawn, built) = build_foliage(&shape);
        assert!(cut(&built, 0.0).as_flattened().iter().all(|&index| (index as usize) < shape.positions.len()));
        assert!(!built.added_vertices.is_empty() && cut(&built, 1e9).len() * 16 < shape.triangles().len());
        for threshold in thresholds(&built).into_iter().step_by(2) {
            assert!(oracle::distance(&drawn, &cut(&built, threshold)) <= threshold.into());
        }
        for (meshlet, &source) in built.sources.iter().enumerate().filter(|it| *it.1 != NO_LOD_GROUP) {
            let group = built.lod_groups[source as usize];
            for sphere in [built.spheres[meshlet].into(), Vec3::from(group.center).extend(group.radius)] {
                let sphere = Vec4::as_dvec4(sphere);
                let mut corners = triangles_of(&built, meshlet).iter().flat_map(|&it| drawn.corners(it));
                assert!(corners.all(|corner| corner.distance(sphere.truncate()) <= sphere.w));
            }
        }
    }
}

#[test]
fn an_enlarged_leaf_is_a_copy_of_one_of_the_hosts() {
    let shape = Shape::crown(1500);
    let (drawn, built) = build_foliage(&shape);
    let original = |index: u32| {
        (index as usize).checked_sub(shape.positions.len()).map_or(index, |it| built.added_vertices[it].original)
    };
    let coarse = cut(&built, 1e9);
    assert!(coarse.as_flattened().iter().all(|&index| original(index) != index));
    for triangle in coarse {
        let ([a, b, c], [d, e, f]) = (drawn.corners(triangle), shape.corners(triangle.map(original)));
        let scale = a.distance(b) / d.distance(e);
        assert!(scale > 1.0 && (b - a).distance((e - d) * scale) < 1e-4 && (c - a).distance((f - d) * scale) < 1e-4);
    }
}

#[test]
fn what_is_not_a_small_separate_piece_is_built_as_without_the_option() {
    let shape = Shape::terrain(30, 1);
    let built = build_foliage(&shape).1;
    assert!(built.added_vertices.is_empty() && built.indices == build(&shape.desc(true)).indices);
}
