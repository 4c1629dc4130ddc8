//! The distance between two surfaces by brute force. It shares no code or samples with the builder.

use super::shapes::{Shape, Triangle};
use glam::{DMat2, DVec2, DVec3};

fn to_segment(point: DVec3, a: DVec3, b: DVec3) -> f64 {
    let along = (point - a).dot(b - a) / a.distance_squared(b);
    point.distance(a.lerp(b, if along.is_finite() { along.clamp(0.0, 1.0) } else { 0.0 }))
}

fn to_triangle(point: DVec3, [a, b, c]: [DVec3; 3]) -> f64 {
    let (u, v) = (b - a, c - a);
    let gram = DMat2::from_cols_array(&[u.dot(u), u.dot(v), u.dot(v), v.dot(v)]);
    let at = gram.inverse() * DVec2::new(u.dot(point - a), v.dot(point - a));
    let inside = at.x >= 0.0 && at.y >= 0.0 && at.x + at.y <= 1.0;
    let face = if inside { point.distance(a + u * at.x + v * at.y) } else { f64::INFINITY };
    face.min(to_segment(point, a, b)).min(to_segment(point, b, c)).min(to_segment(point, c, a))
}

/// From the corners of each of `from`, and random points on it, `count` or so in all.
pub fn one_way(shape: &Shape, from: &[Triangle], to: &[Triangle], count: usize) -> f64 {
    let to: Vec<_> = to.iter().map(|&triangle| shape.corners(triangle)).collect();
    let (mut random, mut worst, mut last) = (fastrand::Rng::with_seed(9), 0.0, 0);
    for corners @ [a, b, c] in from.iter().map(|&triangle| shape.corners(triangle)) {
        let inner = (0..count.div_ceil(from.len())).map(|_| a.lerp(b.lerp(c, random.f64()), random.f64().sqrt()));
        for point in corners.into_iter().chain(inner) {
            // Once a point is no worse than the worst, the other triangles cannot matter.
            let mut nearest = f64::INFINITY;
            for index in (last..to.len()).chain(0..last) {
                let [a, b, c] = to[index];
                if point.clamp(a.min(b).min(c), a.max(b).max(c)).distance_squared(point) < nearest * nearest {
                    let distance = to_triangle(point, to[index]);
                    if distance < nearest {
                        (nearest, last) = (distance, index);
                    }
                    if nearest <= worst {
                        break;
                    }
                }
            }
            worst = nearest.max(worst);
        }
    }
    worst
}

/// How far a cut is from the shape, or the shape from the cut.
pub fn distance(shape: &Shape, cut: &[Triangle]) -> f64 {
    one_way(shape, cut, shape.triangles(), 8000).max(one_way(shape, shape.triangles(), cut, 8000))
}
