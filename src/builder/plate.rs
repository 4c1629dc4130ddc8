//! A facet in coordinates of its own, for measuring many pieces against it.

use super::geometry::Corners;
use glam::{DVec2, DVec3};

/// The least height of a plate over its longest edge. A thinner facet counts as that edge alone.
const LEAST_SHAPE: f64 = 1e-4;

/// Its longest edge runs from the origin along x, and its third corner is above that in y.
pub(super) struct Plate {
    origin: DVec3,
    axes: [DVec3; 3],
    /// Which of the facet's corners is the origin.
    first: usize,
    /// Of each edge in turn.
    lengths: [f64; 3],
    /// Of the second and the third edge.
    directions: [DVec2; 2],
}

pub(super) enum Fit {
    Within,
    /// The piece is not within the bound, and its centre is beyond this edge of the facet.
    Beyond(usize),
    /// The piece is not within the bound, although its centre is over the facet.
    Over,
}

impl Plate {
    pub fn new(corners @ [a, b, c]: Corners) -> Self {
        let first = DVec3::new(a.distance_squared(b), b.distance_squared(c), c.distance_squared(a)).max_position();
        let [origin, end, tip] = [0, 1, 2].map(|step| corners[(first + step) % 3]);
        let (x, length) = (end - origin).normalize_and_length();
        let (y, height) = (tip - origin).reject_from_normalized(x).normalize_and_length();
        if height <= LEAST_SHAPE * length {
            let (y, z) = x.any_orthonormal_pair();
            return Self { origin, axes: [x, y, z], first, lengths: [length, 0.0, 0.0], directions: [DVec2::NEG_X; 2] };
        }
        let tip = DVec2::new(x.dot(tip - origin), height);
        let [second, third] = [tip - DVec2::X * length, -tip].map(DVec2::normalize_and_length);
        let (lengths, directions) = ([length, second.1, third.1], [second.0, third.0]);
        Self { origin, axes: [x, y, x.cross(y)], first, lengths, directions }
    }

    /// The distance to a triangle is convex, so the piece's corners settle it. Each has a lane of the vectors here.
    #[inline(always)]
    pub fn fit(&self, [a, b, c]: Corners, bound: f64) -> Fit {
        let (a, b, c) = (a - self.origin, b - self.origin, c - self.origin);
        let project = |axis: DVec3| DVec3::new(axis.dot(a), axis.dot(b), axis.dot(c));
        let (x, y, z) = (project(self.axes[0]), project(self.axes[1]), project(self.axes[2]));
        let ([second, third], from_end) = (self.directions, x - self.lengths[0]);
        let beyond = [-y, from_end * second.y - y * second.x, x * third.y - y * third.x];
        let (outside, room) = (beyond[0].max(beyond[1]).max(beyond[2]), bound * bound - z * z);
        let gap = outside.max(DVec3::ZERO);
        if (gap * gap).cmple(room).all() {
            let is_inside = outside.cmplt(DVec3::ZERO);
            if is_inside.all() {
                return Fit::Within;
            }
            let to_edge = |edge: usize, along: DVec3| {
                let past = (-along).max(along - self.lengths[edge]).max(DVec3::ZERO);
                (past * past + beyond[edge] * beyond[edge]).cmple(room)
            };
            let (along_second, along_third) = (from_end * second.x + y * second.y, -x * third.x - y * third.y);
            if (is_inside | to_edge(0, x) | to_edge(1, along_second) | to_edge(2, along_third)).all() {
                return Fit::Within;
            }
        }
        let center = DVec3::new(beyond[0].element_sum(), beyond[1].element_sum(), beyond[2].element_sum());
        if center.max_element() > 0.0 { Fit::Beyond((self.first + center.max_position()) % 3) } else { Fit::Over }
    }
}
