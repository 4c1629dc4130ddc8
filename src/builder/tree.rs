//! A tree of boxes over triangles, which finds the nearest to a point.
//!
//! A build asks very often, each time near the last. General trees cannot start from the last answer: with `rstar`, a
//! build took several times as long.

use super::{
    failure::Result,
    geometry,
    memory::{self, TryGrow},
    mesh::{Mesh, Triangle},
};
use glam::{DVec3, Vec3, Vec4};

/// Marks a child that is a triangle, not a node.
const LEAF: u32 = 1 << 31;

/// Four boxes, an axis a vector.
#[derive(Clone, Copy)]
struct Node {
    low: [Vec4; 3],
    high: [Vec4; 3],
    children: [u32; 4],
}

/// A search for the triangle nearest to a point.
#[derive(Clone, Copy)]
pub(super) struct Search {
    pub point: DVec3,
    /// The best so far, and the square of its distance.
    pub nearest: u32,
    pub squared: f64,
    /// The square of a distance that is near enough.
    pub enough: f64,
    pub steps: usize,
}

pub(super) struct Tree {
    /// The root is the last.
    nodes: Vec<Node>,
}

/// Divides some of the `count` triangles under a node. Just above the leaves, it makes full nodes where it can.
fn halves(places: &mut [(Vec3, u32)], count: usize) -> [&mut [(Vec3, u32)]; 2] {
    let middle = if count > 4 { places.len().div_ceil(8) * 4 } else { places.len() / 2 }.min(places.len());
    geometry::divide_by_place(places, middle, |it| it.0);
    places.split_at_mut(middle).into()
}

impl Tree {
    pub fn new(mesh: &Mesh, triangles: &[Triangle]) -> Result<Self> {
        let corners = |number: u32| triangles[number as usize].map(|it| Vec3::from(mesh.positions[it as usize]));
        let mut places = memory::collect((0..triangles.len() as u32).map(|it| (corners(it).into_iter().sum(), it)))?;
        let mut tree = Self { nodes: Vec::new() };
        tree.add_node(&mut places, &corners)?;
        Ok(tree)
    }

    fn add_node(
        &mut self,
        places: &mut [(Vec3, u32)],
        corners: &impl Fn(u32) -> [Vec3; 3],
    ) -> Result<(u32, Vec3, Vec3)> {
        let count = places.len();
        let mut node = Node { low: [Vec4::INFINITY; 3], high: [Vec4::NEG_INFINITY; 3], children: [0; 4] };
        let [[first, second], [third, fourth]] = halves(places, count).map(|it| halves(it, count));
        for (lane, quarter) in [first, second, third, fourth].into_iter().enumerate() {
            let (child, low, high) = match *quarter {
                [] => continue,
                [(_, number)] => {
                    let [a, b, c] = corners(number);
                    (LEAF | number, a.min(b).min(c), a.max(b).max(c))
                }
                _ => self.add_node(quarter, corners)?,
            };
            node.children[lane] = child;
            (0..3).for_each(|axis| (node.low[axis][lane], node.high[axis][lane]) = (low[axis], high[axis]));
        }
        self.nodes.try_push(node)?;
        let (low, high) = (node.low.map(Vec4::min_element), node.high.map(Vec4::max_element));
        Ok((self.nodes.len() as u32 - 1, low.into(), high.into()))
    }

    /// The diagonal of its box.
    pub fn diameter(&self) -> f64 {
        let Node { low, high, .. } = &self.nodes[self.nodes.len() - 1];
        let extent = |axis: usize| f64::from(high[axis].max_element()) - f64::from(low[axis].min_element());
        DVec3::from([0, 1, 2].map(extent)).length()
    }

    /// Improves on the search's triangle until it is near enough, or the nearest, or the search has no steps left.
    /// `squared` gives the square of a triangle's distance, which is infinite for one that will not do.
    pub fn search(&self, search: &mut Search, squared: impl Fn(u32) -> f64) {
        self.visit(self.nodes.len() - 1, search, &squared);
    }

    fn visit(&self, node: usize, search: &mut Search, squared: &impl Fn(u32) -> f64) {
        let Node { low, high, children } = &self.nodes[node];
        let gap = |axis: usize| {
            let at = Vec4::splat(search.point[axis] as f32);
            (low[axis] - at).max(at - high[axis]).max(Vec4::ZERO)
        };
        let mut gaps = gap(0) * gap(0) + gap(1) * gap(1) + gap(2) * gap(2);
        while search.squared > search.enough.max(gaps.min_element().into()) && search.steps > 0 {
            search.steps -= 1;
            let lane = gaps.min_position();
            gaps[lane] = f32::INFINITY;
            let child = children[lane];
            if child & LEAF == 0 {
                self.visit(child as usize, search, squared);
                continue;
            }
            let squared = squared(child ^ LEAF);
            if squared < search.squared {
                (search.nearest, search.squared) = (child ^ LEAF, squared);
            }
        }
    }
}
