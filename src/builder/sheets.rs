//! Finds where faces lie on top of each other, as on a sheet whose faces are doubled so that it shows from behind.
//!
//! An edge of such a sheet has four faces, and no simplifier can tell which belong together. So each layer gets
//! vertices of its own. Every face keeps a partner across each edge that had one, so a closed mesh stays closed: the
//! two sides of a sheet stay joined at its rim, and wherever it meets other faces.

use super::{
    adjacency::{self, turned},
    components,
    failure::Result,
    memory::{self, TryGrow},
    mesh::{Mesh, Triangle},
};
use glam::DVec3;
use std::collections::HashMap;

/// How far apart the faces of a stack may point, over how far the two stacks do. The two sides of a sheet may cut a
/// bent quad differently.
const STACK_SPREAD: f64 = 0.6;
/// The least cosine of the angle between faces that lie back to back.
const FOLDED: f64 = 0.99;

/// What a position's edges have. Each overrules those before.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Place {
    Plain,
    Layers,
    Junction,
}

/// The direction from the edge into the triangle that uses it.
fn wing(mesh: &Mesh, facets: &[Triangle], edge: u32) -> DVec3 {
    let [from, to, tip] = turned(facets, edge);
    let [from, to, tip] = mesh.corners([from.min(to), from.max(to), tip]);
    (tip - from).reject_from(to - from).normalize_or_zero()
}

/// The edges whose faces all lie on one side. A sheet whose faces are doubled ends at these, and has no open edge.
/// The facets are welded, and none is degenerate.
pub(super) fn folded_edges(mesh: &Mesh, facets: &[Triangle]) -> Result<Vec<[u32; 2]>> {
    let mut folded = Vec::new();
    adjacency::for_each_edge(facets, |rising, falling| {
        let (Some(&first), false) = (rising.first(), falling.is_empty()) else { return Ok(()) };
        let ([from, to, _], side) = (turned(facets, first), wing(mesh, facets, first));
        let is_folded = rising[1..].iter().chain(&*falling).all(|&edge| wing(mesh, facets, edge).dot(side) > FOLDED);
        folded.try_extend(is_folded.then_some([from, to]))
    })?;
    Ok(folded)
}

/// Gives each layer its own vertices, which the host knows by the same indices.
pub(super) fn separate(mesh: &mut Mesh, triangles: &mut [Triangle]) -> Result<()> {
    let facets = memory::collect(triangles.iter().filter(|&&it| !mesh.is_degenerate(it)).map(|&it| mesh.weld(it)))?;
    let mut places = memory::filled(Place::Plain, mesh.positions.len())?;
    adjacency::for_each_edge(&facets, |rising, falling| {
        if rising.len() + falling.len() > 2 {
            let mut uses = rising.iter().chain(&*falling).copied();
            let place = classify(uses.clone().map(|edge| wing(mesh, &facets, edge)));
            for &end in &turned(&facets, uses.next().expect("it has uses"))[..2] {
                places[end as usize] = places[end as usize].max(place);
            }
        }
        Ok(())
    })?;
    if !places.contains(&Place::Layers) {
        return Ok(());
    }

    // The corners of one layer at a position are joined through the edges around it.
    let mut joins = Vec::new();
    adjacency::for_each_edge(&facets, |rising, falling| {
        if rising.len() > 1 || falling.len() > 1 {
            pair_across(mesh, &facets, rising, falling);
        }
        let next = |corner: u32| corner - corner % 3 + (corner + 1) % 3;
        joins.try_extend(rising.iter().zip(&*falling).flat_map(|(&a, &b)| [[a, next(b)], [next(a), b]]))
    })?;
    let layers = components::find(3 * facets.len(), joins.into_iter())?;

    let (mut corner, mut copies) = (0, HashMap::new());
    for triangle in triangles {
        if mesh.is_degenerate(*triangle) {
            continue;
        }
        for vertex in triangle {
            if places[mesh.welded[*vertex as usize] as usize] == Place::Layers {
                let (layer, next) = (layers[corner], mesh.positions.len() as u32);
                let first = *memory::entry(&mut copies, (layer, None))?.or_insert(next);
                let copy = *memory::entry(&mut copies, (layer, Some(*vertex)))?.or_insert(next);
                if copy == next {
                    mesh.copy_vertex(*vertex, mesh.positions[*vertex as usize], first)?;
                }
                *vertex = copy;
            }
            corner += 1;
        }
    }
    (mesh.has_layers, mesh.first_added) = (true, mesh.positions.len() as u32);
    Ok(())
}

/// The wing of the first use, and the one that is furthest from it.
fn extremes(mut wings: impl Iterator<Item = DVec3>) -> [DVec3; 2] {
    let first = wings.next().unwrap_or_default();
    [first, wings.min_by(|a, b| a.dot(first).total_cmp(&b.dot(first))).unwrap_or(first)]
}

/// An edge has layers if its faces lie in two stacks.
fn classify(mut wings: impl Iterator<Item = DVec3> + Clone) -> Place {
    let [first, second] = extremes(wings.clone());
    let most = first.distance(second) * STACK_SPREAD;
    if first.dot(second) > FOLDED {
        Place::Plain
    } else if wings.all(|wing| wing.distance(first).min(wing.distance(second)) < most) {
        Place::Layers
    } else {
        Place::Junction
    }
}

/// Orders the uses so that each stands beside one that runs the other way in the other stack, where there is one.
fn pair_across(mesh: &Mesh, facets: &[Triangle], rising: &mut [u32], falling: &mut [u32]) {
    let (fewer, more) = if rising.len() <= falling.len() { (rising, falling) } else { (falling, rising) };
    let [first, second] = extremes(fewer.iter().chain(&*more).map(|&edge| wing(mesh, facets, edge)));
    let is_in_first = |edge: u32| wing(mesh, facets, edge).dot(first - second) > 0.0;
    fewer.sort_unstable_by_key(|&edge| (!is_in_first(edge), edge));
    more.sort_unstable_by_key(|&edge| (is_in_first(edge), edge));
}
