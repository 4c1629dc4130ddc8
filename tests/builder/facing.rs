//! With back faces culled, a cut has no hole wider than its error.

use crate::support::shapes::*;
use cullis::BuildDesc;
use glam::{DVec2, Vec3, Vec3Swizzles};

/// Seen along z from one side, the area of the shape's faces whose centres are further than `error` from the cut.
fn hole_area(shape: &Shape, cut: &[Triangle], side: f64, error: f64) -> f64 {
    let front_faces = |triangles: &[Triangle]| -> Vec<[DVec2; 3]> {
        let flat = triangles.iter().map(|&triangle| shape.corners(triangle).map(|it| it.xy() * DVec2::new(side, 1.0)));
        flat.filter(|&[a, b, c]| (b - a).perp_dot(c - a) > 0.0).collect()
    };
    let distance = |point: DVec2, &[a, b, c]: &[DVec2; 3]| {
        let edges = [(a, b), (b, c), (c, a)].map(|(from, to)| (to - from, point - from));
        let outside = edges.into_iter().filter(|(edge, offset)| edge.perp_dot(*offset) < 0.0);
        let apart = |(edge, offset): (DVec2, DVec2)| {
            offset.distance(edge * (offset.dot(edge) / edge.length_squared()).clamp(0.0, 1.0))
        };
        outside.map(apart).reduce(f64::min).unwrap_or(0.0)
    };
    let drawn = front_faces(cut);
    let is_lost = |&[a, b, c]: &[DVec2; 3]| drawn.iter().all(|face| distance((a + b + c) / 3.0, face) > error);
    front_faces(shape.triangles()).into_iter().filter(is_lost).map(|[a, b, c]| (b - a).perp_dot(c - a) / 2.0).sum()
}

/// A square of side 1 that faces up, and 1 mm under it one that faces down and is that much as wide.
fn panel(squares: u32, back: f32) -> Shape {
    let at = |value| value as f32 / squares as f32;
    let front = Shape::grid(squares, |x, y| Vec3::new(at(x), at(y), 0.0));
    Shape::joined([front, Shape::grid(squares, |x, y| Vec3::new(at(y) * back, at(x) * back, -0.001))])
}

fn panels(count: u32, panel: &Shape) -> Shape {
    let place = |at: u32| Vec3::new((at % count) as f32, (at / count) as f32, 0.0) * 1.25;
    Shape::joined((0..count * count).map(|at| panel.clone().mapped(|point| point + place(at))))
}

#[test]
fn one_side_of_a_panel_does_not_stand_in_for_the_other() {
    let inside_out = Shape::ball(3).mapped(|point| point * Vec3::new(-0.5, 0.5, 0.0005) + Vec3::new(0.5, 0.5, 0.0));
    let mixed = Shape::joined([panel(3, 1.0), inside_out]);
    let shapes = [panels(5, &panel(4, 1.0)), panels(24, &panel(1, 0.9)), panels(3, &mixed)];
    for (number, shape) in shapes.iter().enumerate() {
        let built = build(&shape.desc(true));
        assert!(cut(&built, 1e9).len() * 8 < shape.triangles().len());
        let diameter = shape.positions.iter().map(|&it| Vec3::from(it).length()).fold(0.0, f32::max);
        for threshold in thresholds(&built).into_iter().filter(|&threshold| threshold < diameter) {
            for side in [1.0, -1.0] {
                let width = hole_area(shape, &cut(&built, threshold), side, threshold.into()).sqrt();
                assert!(width <= f64::from(threshold) / 2.0, "shape {number}: a hole of {width} at {threshold}");
            }
        }
    }
    assert!(cut(&build(&shapes[0].desc(true)), 0.001).len() * 4 < shapes[0].triangles().len());
}

#[test]
fn a_side_that_vanishes_whole_makes_the_error_about_the_size_of_the_mesh() {
    let tile = |side: f32, x: u32, y: u32| Vec3::new(x as f32 * side, y as f32 * side.abs(), 0.0);
    let shape = panels(48, &Shape::joined([1.0, -0.3].map(|side| Shape::grid(1, |x, y| tile(side, x, y)))));
    let errors = thresholds(&build(&shape.desc(true)));
    assert!(errors[errors.len() / 2] > 60.0 && errors[errors.len() - 1] < 200.0, "{errors:?}");
}

#[test]
fn a_small_face_that_is_turned_over_costs_about_its_own_width() {
    let mut shape = Shape::grid(40, |x, y| Vec3::new(x as f32, y as f32, 0.0));
    let speck = Shape::grid(1, |x, y| Vec3::new(20.0 + 0.01 * y as f32, 20.0 + 0.01 * x as f32, 0.0));
    shape = Shape::joined([shape, speck]);
    assert!(cut(&build(&shape.desc(true)), 0.03).len() * 16 < shape.triangles().len());
}

#[test]
fn facing_adds_no_error_to_a_solid() {
    // Its surface folds over, so some of it faces inwards. Turned inside out, it is no solid.
    let shape = Shape::ball(24).mapped(|point| {
        let unit = point.normalize();
        let swirl = Vec3::new((25.0 * unit.y).sin(), (25.0 * unit.z).sin(), (25.0 * unit.x).sin());
        unit + 0.07 * swirl
    });
    let errors = |clockwise| thresholds(&build(&BuildDesc { clockwise, ..shape.desc(true) }));
    let (solid, inside_out) = (errors(false), errors(true));
    assert!(solid.iter().zip(&inside_out).all(|(solid, inside_out)| *solid <= inside_out * 1.05));
    assert!(solid.iter().sum::<f32>() * 1.2 < inside_out.iter().sum(), "{solid:?} {inside_out:?}");
}
