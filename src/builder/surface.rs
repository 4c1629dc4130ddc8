//! Triangles to measure against, called facets, with their neighbours and their tree.

use super::{
    adjacency::OPEN,
    geometry::{self, Corners},
    mesh::{Mesh, Triangle},
    plate::{Fit, Plate},
    tree::{Search, Tree},
};
use glam::DVec3;

/// The least cosine between normals that face the same side. Rounding must not make a right angle pass.
const LEAST_COSINE: f64 = 1e-3;

/// The most facets on the way to a piece.
const MOST_WALKED: usize = 12;

/// The side that a triangle faces.
#[derive(Clone, Copy)]
pub(super) struct Side<'a> {
    pub corners: &'a Corners,
    /// A solid whose openings have no more area than this faces every side.
    pub most_opening: f64,
}

pub(super) struct Surface<'a> {
    pub mesh: &'a Mesh,
    /// They are welded.
    pub facets: &'a [Triangle],
    pub neighbours: Vec<[u32; 3]>,
    pub tree: Tree,
    /// For each vertex, the area that would close its solid.
    pub openings: &'a [f32],
    /// For each facet, which of the next groups it is in. Empty if that does not matter.
    pub owners: Vec<u32>,
    /// One for each facet. Empty for the original, whose facets are each met too seldom.
    pub plates: Vec<Plate>,
}

impl Surface<'_> {
    #[inline(always)]
    pub fn corners(&self, facet: u32) -> Corners {
        self.mesh.corners(self.facets[facet as usize])
    }

    #[inline]
    pub fn owner(&self, facet: u32) -> u32 {
        self.owners.get(facet as usize).copied().unwrap_or(0)
    }

    /// Whether the facet covers for a triangle when back faces are culled. With no side, any does.
    #[inline(always)]
    pub fn faces(&self, facet: u32, side: Option<Side<'_>>) -> bool {
        let Some(Side { corners, most_opening }) = side else { return true };
        if f64::from(self.openings[self.facets[facet as usize][0] as usize]) <= most_opening {
            return true;
        }
        let (own, normal) = (geometry::normal(self.corners(facet)), geometry::normal(*corners));
        let dot = own.dot(normal);
        dot * dot.abs() > LEAST_COSINE.powi(2) * own.length_squared() * normal.length_squared() || normal == DVec3::ZERO
    }

    /// Walks from the facet towards the piece. Returns whether it ends on one that all of that is within the bound of.
    #[inline(always)]
    pub fn approach(&self, piece: &Corners, facet: &mut u32, bound: f64) -> bool {
        let mut before = OPEN;
        for _ in 0..MOST_WALKED {
            let Some(plate) = self.plates.get(*facet as usize) else { break };
            let next = match plate.fit(*piece, bound) {
                Fit::Within => return true,
                Fit::Beyond(edge) => self.neighbours[*facet as usize][edge],
                Fit::Over => break,
            };
            if next == OPEN || next == before {
                break;
            }
            (before, *facet) = (*facet, next);
        }
        false
    }

    /// Searches among the facets that face the side.
    pub fn search(&self, search: &mut Search, side: Option<Side<'_>>) {
        let point = search.point;
        self.tree.search(search, |facet| match self.faces(facet, side) {
            true => geometry::distance_squared(point, self.corners(facet)),
            false => f64::INFINITY,
        });
    }
}
