//! Measures a triangle against the facets above and below it, without cutting it up.
//!
//! The facets are projected along the triangle's normal. From one that holds its centre, a flood fill crosses every
//! edge that meets it. If none of those edges is open, the border of what was reached stays clear of the triangle, so
//! the number of facets over a point has the same parity throughout. If that is odd at the centre, every point has a
//! facet over it. The height is linear on a facet, so it is greatest at a corner of the part that overlaps.
//!
//! The triangle is shrunk a little first. An edge that it shares with the surface's border then does not meet it.

use super::{
    adjacency::OPEN,
    failure::Result,
    geometry::{self, Corners},
    memory,
    surface::Surface,
};
use glam::{DVec2, DVec3, Vec3Swizzles};

/// How far shrinking may move a point, and the height that is then allowed, as shares of the bound. They are at right
/// angles, and leave some of the bound for rounding.
const INSET: f64 = 0.1;
pub(super) const HEIGHT: f64 = 0.99;
/// The least of a triangle's area over the square of its reach. Thinner ones would magnify the rounding too much.
const LEAST_SHAPE: f64 = 1e-4;
/// Far above the rounding in the plane, where the triangle is about 1 wide.
const TOLERANCE: f64 = 1e-7;
/// The most facets on the way to the centre.
const MOST_WALKED: usize = 12;
/// The most facets in one fill.
pub(super) const MOST_FILLED: usize = 2048;
/// The size of the hash table of the facets that have been reached.
const TABLE: usize = 4 * MOST_FILLED;

/// Coordinates in which the shrunk triangle has [`CORNERS`], and z is the height over it.
pub(super) struct Frame {
    center: DVec3,
    axes: [DVec3; 3],
    /// From the first corner to the others.
    sides: [DVec3; 2],
}

const CORNERS: [DVec2; 3] = [DVec2::new(-1.0, -1.0), DVec2::new(2.0, -1.0), DVec2::new(-1.0, 2.0)];

impl Frame {
    /// It is `None` for a sliver, and for a triangle that is too small to shrink.
    pub fn new(triangle @ [a, b, c]: Corners, bound: f64) -> Option<Self> {
        let (center, normal) = (geometry::centroid(triangle), geometry::normal(triangle));
        let reach = center.distance_squared(a).max(center.distance_squared(b)).max(center.distance_squared(c));
        let (scale, length) = (1.0 - INSET * bound / reach.sqrt(), normal.length());
        (scale > 0.25 && length > LEAST_SHAPE * reach).then(|| {
            let (up, sides) = (normal * (1.0 / length), [b - a, c - a]);
            let across = up * (3.0 / (length * scale));
            let axes = [sides[1].cross(across), across.cross(sides[0]), up];
            Self { center, axes, sides: sides.map(|side| side * (scale / 3.0)) }
        })
    }

    #[inline(always)]
    fn project(&self, [a, b, c]: Corners) -> Corners {
        let ([x, y, z], center) = (self.axes, self.center);
        let project = |offset: DVec3| DVec3::new(x.dot(offset), y.dot(offset), z.dot(offset));
        [project(a - center), project(b - center), project(c - center)]
    }

    /// Walks from the facet towards the triangle's centre, and returns the one that holds it.
    pub fn walk(&self, surface: &Surface<'_>, mut facet: u32) -> Option<u32> {
        for _ in 0..MOST_WALKED {
            let [a, b, c] = self.project(surface.corners(facet));
            let areas = DVec3::new(a.xy().perp_dot(b.xy()), b.xy().perp_dot(c.xy()), c.xy().perp_dot(a.xy()));
            let areas = areas * areas.element_sum().signum();
            if areas.min_element() >= 0.0 {
                return Some(facet);
            }
            facet = surface.neighbours[facet as usize][areas.min_position()];
            if facet == OPEN {
                break;
            }
        }
        None
    }
}

/// The greatest height of a surface over a triangle, and the point of the triangle where that is.
#[derive(Clone, Copy)]
pub(super) struct Peak {
    pub height: f64,
    pub point: DVec3,
    pub facet: u32,
}

/// The memory of a flood fill.
pub(super) struct Flood {
    /// The facets that have been reached, in order, each with its place in `table`.
    reached: Vec<(u32, u32)>,
    table: Vec<u32>,
}

impl Flood {
    pub fn new() -> Result<Self> {
        let mut reached = Vec::new();
        reached.try_reserve_exact(MOST_FILLED + 3)?;
        Ok(Self { reached, table: memory::filled(OPEN, TABLE)? })
    }

    /// How many facets the last fill reached.
    pub fn count(&self) -> usize {
        self.reached.len()
    }

    #[inline(always)]
    fn reach(&mut self, facet: u32) {
        let mut place = (facet.wrapping_mul(0x9e37_79b9) >> (32 - TABLE.ilog2())) as usize;
        while self.table[place] != facet {
            if self.table[place] == OPEN {
                self.table[place] = facet;
                return self.reached.push((facet, place as u32));
            }
            place = (place + 1) % TABLE;
        }
    }

    /// The peak, if every point of the triangle has a facet over it. That takes at most `most` facets from `start`,
    /// which must all be `allowed`. A height below `least` is given as that.
    pub fn fill(
        &mut self,
        frame: &Frame,
        surface: &Surface<'_>,
        start: u32,
        (least, most): (f64, usize),
        allowed: impl Fn(u32) -> bool,
    ) -> Option<Peak> {
        self.reached.drain(..).for_each(|(_, place)| self.table[place as usize] = OPEN);
        self.reach(start);
        let (mut peak, mut peak_facet, mut is_odd, mut next) = (DVec3::Z * least, start, false, 0);
        while let Some(&(facet, _)) = self.reached.get(next) {
            if self.reached.len() > most.min(MOST_FILLED) || !allowed(facet) {
                return None;
            }
            next += 1;
            let corners @ [a, b, c] = frame.project(surface.corners(facet));
            let (before, [at_a, at_b, at_c]) = (peak.z, [outside(a), outside(b), outside(c)]);
            let is_low = a.z.abs().max(b.z.abs()).max(c.z.abs()) <= peak.z;
            is_odd ^= crosses_ray(a, b) ^ crosses_ray(b, c) ^ crosses_ray(c, a);
            let mut raise = |point: DVec3| {
                if point.z.abs() > peak.z {
                    peak = point.with_z(point.z.abs());
                }
            };
            // A bit for each edge that is not wholly outside one side of the triangle.
            let mut edges =
                u8::from(at_a & at_b == 0) | u8::from(at_b & at_c == 0) << 1 | u8::from(at_c & at_a == 0) << 2;
            while edges != 0 {
                let edge = edges.trailing_zeros() as usize;
                edges &= edges - 1;
                let neighbour = surface.neighbours[facet as usize][edge];
                if !is_low || neighbour == OPEN {
                    let Some(ends) = clip(corners[edge], corners[(edge + 1) % 3]) else { continue };
                    ends.into_iter().for_each(&mut raise);
                }
                if neighbour == OPEN {
                    return None;
                }
                self.reach(neighbour);
            }
            if !is_low {
                CORNERS.iter().filter_map(|&corner| over(corner, corners)).for_each(raise);
            }
            if peak.z > before {
                peak_facet = facet;
            }
        }
        let point = frame.center + frame.sides[0] * peak.x + frame.sides[1] * peak.y;
        is_odd.then_some(Peak { height: peak.z, point, facet: peak_facet })
    }
}

/// How far the point is inside each side of the triangle.
#[inline(always)]
fn depths(point: DVec3) -> DVec3 {
    DVec3::new(point.x, point.y, -point.x - point.y) + (1.0 + TOLERANCE)
}

/// A bit for each side of the triangle that the point is outside.
#[inline(always)]
fn outside(point: DVec3) -> u32 {
    depths(point).is_negative_bitmask()
}

/// Whether the edge crosses the positive x axis. The answer is exactly the same for both of its directions.
#[inline(always)]
fn crosses_ray(from: DVec3, to: DVec3) -> bool {
    let area = from.xy().perp_dot(to.xy());
    (from.y <= 0.0) & (to.y > 0.0) & (area > 0.0) | (from.y > 0.0) & (to.y <= 0.0) & (area < 0.0)
}

/// The ends of the part of the edge that is over the triangle. No side has both ends outside it.
#[inline(always)]
fn clip(from: DVec3, to: DVec3) -> Option<[DVec3; 2]> {
    let (start, end) = (depths(from), depths(to));
    let crossings = start / (start - end);
    let enters = DVec3::select(start.cmplt(DVec3::ZERO), crossings, DVec3::ZERO).max_element();
    let leaves = DVec3::select(end.cmplt(DVec3::ZERO), crossings, DVec3::ONE).min_element();
    (enters <= leaves).then(|| [from.lerp(to, enters), from.lerp(to, leaves)])
}

/// The point of the facet that is over `point`, if there is one.
#[inline(always)]
fn over(point: DVec2, [a, b, c]: Corners) -> Option<DVec3> {
    let (to_a, to_b, to_c) = (a.xy() - point, b.xy() - point, c.xy() - point);
    let weights = DVec3::new(to_b.perp_dot(to_c), to_c.perp_dot(to_a), to_a.perp_dot(to_b));
    let sum = weights.element_sum();
    let is_inside = sum != 0.0 && (weights * sum.signum()).min_element() >= 0.0;
    is_inside.then(|| point.extend(weights.dot(DVec3::new(a.z, b.z, c.z)) / sum))
}
