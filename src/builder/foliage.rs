//! Thins out a group's leaves, and enlarges those that remain so that together they cover as much as before.
//!
//! The leaves that remain are chosen by farthest-point sampling, which keeps the error small.

use super::{
    components,
    failure::Result,
    geometry,
    memory::{self, TryGrow},
    mesh::{Mesh, Triangle},
};
use glam::{DVec3, Vec3};

/// A piece with more triangles is simplified as usual, until it has no more.
const LEAF_TRIANGLES: usize = 8;
/// No leaf is enlarged beyond this radius. The mesh's positions are below 2.
const MOST_RADIUS: f64 = 1.0;
/// A leaf whose normals add up to less than this share of its area shows from every side.
const LEAST_FACING: f64 = 0.25;
/// How many times as far a leaf counts from one that faces away, and so cannot stand in for it.
const FACING_AWAY: f32 = 2.0;

/// A triangle, after the first vertex of its piece and its own number.
type Member = ([u32; 2], Triangle);

/// A small piece that is joined to nothing else.
struct Leaf<'a> {
    triangles: &'a [Member],
    center: DVec3,
    /// Zero if it shows from every side.
    facing: Vec3,
    area: f64,
}

/// Takes the leaves out of `triangles`, and returns half of them. Their vertices have then been moved in `mesh`.
pub(super) fn thin(
    mesh: &mut Mesh,
    triangles: &mut Vec<Triangle>,
    is_locked: impl Fn(u32) -> bool,
) -> Result<Vec<Triangle>> {
    let roots = components::find(mesh.positions.len(), triangles.iter().map(|&triangle| mesh.weld(triangle)))?;
    let members = triangles.drain(..).zip(0..).map(|(it, number)| ([roots[mesh.weld(it)[0] as usize], number], it));
    let mut sorted = memory::collect(members)?;
    sorted.sort_unstable();
    let mut leaves = Vec::new();
    for piece in sorted.chunk_by(|a, b| a.0[0] == b.0[0]) {
        let is_free = piece.len() <= LEAF_TRIANGLES && !piece.iter().flat_map(|it| it.1).any(&is_locked);
        match is_free.then(|| Leaf::new(mesh, piece)).filter(|leaf| leaf.area > 0.0) {
            Some(leaf) => leaves.try_push(leaf)?,
            None => triangles.try_extend(piece.iter().map(|it| it.1))?,
        }
    }

    let (mut kept, before) = (Vec::new(), memory::collect(mesh.positions.iter().copied())?);
    for (leaf, area) in leaves.iter().zip(share_area(&leaves)?).filter(|&(_, area)| area > 0.0) {
        let vertices = leaf.triangles.iter().flat_map(|it| it.1).map(|vertex| vertex as usize);
        let offset = |vertex: usize| Vec3::from(before[vertex]).as_dvec3() - leaf.center;
        let radius = vertices.clone().map(|vertex| offset(vertex).length()).fold(0.0, f64::max);
        let scale = (area / leaf.area).sqrt().min(MOST_RADIUS / radius);
        if scale > 1.0 {
            // The host gets them in its own units, where they may round further.
            let rounded = |point: DVec3| ((point * mesh.unit).as_vec3().as_dvec3() / mesh.unit).as_vec3().into();
            vertices.for_each(|it| mesh.positions[it] = rounded(leaf.center + offset(it) * scale));
        }
        kept.try_extend(leaf.triangles.iter().map(|it| it.1))?;
    }
    Ok(kept)
}

impl<'a> Leaf<'a> {
    fn new(mesh: &Mesh, triangles: &'a [Member]) -> Self {
        let corners = triangles.iter().map(|it| mesh.corners(it.1));
        let area: f64 = corners.clone().map(geometry::area).sum();
        let center = corners.clone().map(|it| geometry::centroid(it) * geometry::area(it)).sum::<DVec3>() / area;
        let facing = corners.map(geometry::normal).sum::<DVec3>() / (2.0 * area);
        let facing = if facing.length() < LEAST_FACING { Vec3::ZERO } else { facing.as_vec3() };
        Self { triangles, center, facing, area }
    }
}

/// The area that each leaf is to have. Half of them get none, and theirs goes to the nearest of the others.
fn share_area(leaves: &[Leaf<'_>]) -> Result<Vec<f64>> {
    let places = memory::collect(leaves.iter().map(|leaf| (leaf.center.as_vec3(), leaf.facing)))?;
    // For each leaf, the nearest that remains, and the square of its distance.
    let (mut nearest, mut next) = (memory::filled((0, f32::INFINITY), leaves.len())?, 0);
    for _ in 0..(leaves.len() / 2).max(leaves.len().min(1)) {
        let (chosen, (center, facing), mut furthest) = (next, places[next], -1.0);
        nearest[chosen] = (chosen, -1.0);
        for (leaf, (best, place)) in nearest.iter_mut().zip(&places).enumerate() {
            let factor = if place.1.dot(facing) < 0.0 { FACING_AWAY * FACING_AWAY } else { 1.0 };
            let squared = place.0.distance_squared(center) * factor;
            if squared < best.1 {
                *best = (chosen, squared);
            }
            if best.1 > furthest {
                (next, furthest) = (leaf, best.1);
            }
        }
    }
    let mut areas = memory::filled(0.0, leaves.len())?;
    leaves.iter().zip(nearest).for_each(|(leaf, (heir, _))| areas[heir] += leaf.area);
    Ok(areas)
}
