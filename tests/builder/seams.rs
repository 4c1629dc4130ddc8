//! Split vertices are a seam, unless the host welds them.

use crate::support::shapes::*;
use cullis::BuildDesc;
use glam::Vec3;

fn wavy(x: u32, y: u32) -> Vec3 {
    Vec3::new(x as f32, y as f32, (x as f32 / 5.0).sin() * (y as f32 / 7.0).cos())
}

#[test]
fn no_triangle_joins_two_charts_unless_they_are_welded() {
    let chart = |at: u32| Shape::grid(16, |x, y| wavy(at % 4 * 16 + x, at / 4 * 16 + y));
    let shape = Shape::joined((0..16).map(chart));
    let joining = |weld| {
        let built = build(&BuildDesc { weld, lock_border: true, ..shape.desc(true) });
        let coarsest = cut(&built, 1e9);
        assert!(coarsest.len() * 8 < shape.triangles().len());
        assert!(shape.open_edges(&coarsest) == shape.open_edges(shape.triangles()));
        let charts = built.indices.as_chunks::<3>().0.iter().map(|it| it.map(|index| index / (17 * 17)));
        charts.filter(|[a, b, c]| a != b || b != c).count()
    };
    assert_eq!(joining(false), 0);
    assert!(joining(true) > 100);
}

#[test]
fn a_seam_that_ends_inside_a_chart_keeps_each_side_to_its_own_vertices() {
    // Each slit runs from the left edge. The triangles above it use copies of its vertices.
    let mut shape = Shape::grid(40, wavy);
    let count = shape.positions.len() as u32;
    shape.positions.extend_from_within(..);
    let is_split = |index: u32| index / 41 % 10 == 5 && index % 41 < index / 41;
    for triangle in shape.indices.as_chunks_mut::<3>().0 {
        let row = triangle[0] / 41;
        triangle.iter_mut().filter(|index| is_split(**index) && **index / 41 == row).for_each(|index| *index += count);
    }
    let strays = |weld| {
        let built = build(&BuildDesc { weld, ..shape.desc(true) });
        assert!(cut(&built, 1e9).len() * 16 < shape.triangles().len());
        // A triangle that lies along a slit must have that side's vertex.
        let is_stray = |triangle: &Triangle, index: u32| {
            let (x, y) = (index % count % 41, index % count / 41);
            let wrong_side = |other: u32| if index < count { other % count / 41 > y } else { other % count / 41 < y };
            is_split(index % count) && triangle.iter().any(|&other| wrong_side(other) && other % count % 41 < y.max(x))
        };
        built.indices.as_chunks().0.iter().filter(|it| it.iter().any(|&index| is_stray(it, index))).count()
    };
    assert_eq!(strays(false), 0);
    assert!(strays(true) > 0);
}

#[test]
fn a_flat_shaded_mesh_is_simplified_only_if_it_is_welded() {
    let shape = Shape::ball(10).unwelded();
    let coarsest = |weld| cut(&build(&BuildDesc { weld, ..shape.desc(true) }), 1e9).len();
    assert_eq!(coarsest(false), shape.triangles().len());
    assert!(coarsest(true) <= 64);
}
