//! Finds the solids of a mesh: the components that are closed, or nearly, and face outwards.
//!
//! A ray that reaches any triangle of a solid has met a front face by then, unless it came through an opening. So it
//! does not matter which way that triangle faces. Edge collapses make no new opening.

use super::{
    adjacency, components,
    failure::Result,
    geometry, memory,
    mesh::{Mesh, Triangle},
};

/// The share of a solid's surface that may be missing.
const MOST_OPEN: f64 = 1.0 / 64.0;

#[derive(Clone, Copy, Default)]
struct Measures {
    volume: f64,
    area: f64,
    open_area: f64,
}

/// For each vertex, an area that would close its solid. It is infinite if the vertex is on none.
/// The triangles are welded.
pub(super) fn openings(mesh: &Mesh, triangles: &[Triangle], neighbours: &[[u32; 3]]) -> Result<Vec<f32>> {
    let (welded, count) = (triangles.iter().copied(), mesh.positions.len());
    let area = |triangle| geometry::area(mesh.corners(triangle));
    let open = adjacency::open_edges(triangles, neighbours);
    let roots = components::find(count, welded.clone())?;
    let mut measures = memory::filled(Measures::default(), count)?;
    for triangle in welded {
        let root = roots[triangle[0] as usize];
        let [a, b, c] = mesh.corners(triangle).map(|corner| corner - mesh.point(root));
        measures[root as usize].volume += a.cross(b).dot(if mesh.clockwise { -c } else { c });
        measures[root as usize].area += area(triangle);
    }
    // A fan from one of its vertices closes each loop of open edges.
    let loops = components::find(count, open.clone())?;
    for [from, to] in open {
        measures[roots[from as usize] as usize].open_area += area([loops[from as usize], from, to]);
    }
    memory::collect(mesh.welded.iter().map(|&vertex| {
        let Measures { volume, area, open_area } = measures[roots[vertex as usize] as usize];
        if volume >= 0.0 && open_area < area * MOST_OPEN { open_area as f32 } else { f32::INFINITY }
    }))
}
