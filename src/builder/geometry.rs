//! Distances to triangles, and cutting triangles up.

use arrayvec::ArrayVec;
use glam::{DVec3, Vec3};

pub(super) type Corners = [DVec3; 3];

/// The most that one cut makes.
pub(super) const MOST_PARTS: usize = 3;

#[cfg(test)]
thread_local! {
    /// How many distances this thread has measured.
    pub(super) static DISTANCES: std::cell::Cell<usize> = const { std::cell::Cell::new(0) };
}

#[inline]
pub(super) fn centroid([a, b, c]: Corners) -> DVec3 {
    (a + b + c) / 3.0
}

fn edges([a, b, c]: Corners) -> [(DVec3, DVec3); 3] {
    [(a, b), (b, c), (c, a)]
}

/// Its length is twice the area.
#[inline]
pub(super) fn normal([a, b, c]: Corners) -> DVec3 {
    (b - a).cross(c - a)
}

#[inline]
pub(super) fn area(triangle: Corners) -> f64 {
    normal(triangle).length() / 2.0
}

pub(super) fn distance_squared(point: DVec3, triangle: Corners) -> f64 {
    #[cfg(test)]
    DISTANCES.set(DISTANCES.get() + 1);
    let normal = normal(triangle);
    let mut nearest = f64::INFINITY;
    for (from, to) in edges(triangle) {
        let (edge, offset) = (to - from, point - from);
        if edge.cross(normal).dot(offset) >= 0.0 {
            let along = (offset.dot(edge) / edge.length_squared().max(f64::MIN_POSITIVE)).clamp(0.0, 1.0);
            nearest = nearest.min(offset.distance_squared(edge * along));
        }
    }
    if nearest.is_finite() { nearest } else { normal.dot(point - triangle[0]).powi(2) / normal.length_squared() }
}

/// Whether all of `piece` is within `bound` of `triangle`. The distance is convex, so the corners settle it.
pub(super) fn is_within(piece: Corners, triangle: Corners, bound: f64) -> bool {
    piece.iter().all(|&corner| distance_squared(corner, triangle) <= bound * bound)
}

/// Cuts `piece` along the edge of `triangle` that it overhangs most, or in half if no edge has `margin` of it on both
/// sides. Halving alone would take very long to fit the pieces of a flat surface to another triangulation of it.
pub(super) fn cut(piece: Corners, triangle: Corners, margin: f64) -> ArrayVec<Corners, MOST_PARTS> {
    let normal = normal(triangle);
    let overhang = |heights: &[f64; 3]| heights.iter().copied().fold(f64::MIN, f64::max);
    let crossing = edges(triangle)
        .into_iter()
        .map(|(from, to)| {
            let outwards = (to - from).cross(normal).normalize_or_zero();
            piece.map(|corner| outwards.dot(corner - from))
        })
        .filter(|heights| overhang(heights) > margin && heights.iter().any(|&height| height < -margin))
        .max_by(|a, b| overhang(a).total_cmp(&overhang(b)));
    match crossing {
        Some(heights) => clip(piece, heights),
        None => halve(piece).into_iter().collect(),
    }
}

fn turned<T: Copy>(values: [T; 3], first: usize) -> [T; 3] {
    [0, 1, 2].map(|index| values[(first + index) % 3])
}

/// Cuts where the heights, which have both signs, pass through zero. What is below zero comes last.
fn clip(piece: Corners, heights: [f64; 3]) -> ArrayVec<Corners, MOST_PARTS> {
    let above = heights.map(|height| height > 0.0);
    let alone = if above[0] == above[1] { 2 } else { usize::from(above[0] == above[2]) };
    let ([a, b, c], [at_a, at_b, at_c]) = (turned(piece, alone), turned(heights, alone));
    let (ab, ac) = (a.lerp(b, at_a / (at_a - at_b)), a.lerp(c, at_a / (at_a - at_c)));
    let rest = if ab.distance_squared(c) < ac.distance_squared(b) {
        [[ab, b, c], [ab, c, ac]]
    } else {
        [[ab, b, ac], [ac, b, c]]
    };
    if above[alone] { [[a, ab, ac], rest[0], rest[1]] } else { [rest[0], rest[1], [a, ab, ac]] }.into()
}

fn halve(piece: Corners) -> [Corners; 2] {
    let lengths = DVec3::from(edges(piece).map(|(from, to)| from.distance_squared(to)));
    let [a, b, c] = turned(piece, lengths.max_position());
    [[a, a.midpoint(b), c], [a.midpoint(b), b, c]]
}

/// Puts the items in two parts along the axis on which they are most spread. The second starts at `middle`.
pub(super) fn divide_by_place<T>(items: &mut [T], middle: usize, place: impl Fn(&T) -> Vec3) {
    if items.len() > middle.max(2) {
        let (low, high) =
            items.iter().map(&place).fold((Vec3::MAX, Vec3::MIN), |(low, high), it| (low.min(it), high.max(it)));
        let axis = (high - low).max_position();
        items.select_nth_unstable_by(middle, |a, b| place(a)[axis].total_cmp(&place(b)[axis]));
    }
}
