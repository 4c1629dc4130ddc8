//! What a cut through a cluster LOD graph must be, worked out in doubles. It shares nothing with the library.

use super::*;
use cullis::{BuildDesc, NO_LOD_GROUP, build_meshlets};
use glam::DMat4;
use std::collections::HashMap;
use std::f64::consts::PI;

/// The shape as the builder cuts it, with a graph.
pub fn built(shape: &Shape, max_triangles: u32) -> Shape {
    paged(shape, max_triangles, 0)
}

/// The same, with pages.
pub fn paged(shape: &Shape, max_triangles: u32, page_triangles: u32) -> Shape {
    let (positions, indices) = ((&shape.positions).into(), (&shape.indices).into());
    let desc = BuildDesc { positions, indices, lod: true, max_triangles, page_triangles, ..BuildDesc::default() };
    let built = build_meshlets(&desc, |_| true).unwrap();
    let meshlets = MeshletArrays {
        index_ranges: built.meshlets.iter().map(|it| [it.triangle_offset, 3 * it.triangle_count]).collect(),
        meshlets: built.meshlets,
        vertices: built.vertices,
        triangles: built.triangles,
        spheres: built.spheres,
        cones: built.cones,
        lod_groups: built.lod_groups,
        parents: built.parents,
        sources: built.sources,
        pages: built.pages,
        ..MeshletArrays::default()
    };
    Shape { indices: built.indices, meshlets, ..shape.clone() }
}

pub fn triangle_count(shape: &Shape, cut: &[u32]) -> usize {
    cut.iter().map(|&meshlet| shape.faces(meshlet).len()).sum()
}

fn corners<'a>(shape: &'a Shape, cut: &'a [u32]) -> impl Iterator<Item = [DVec3; 3]> {
    cut.iter().flat_map(|&meshlet| shape.triangles(meshlet)).map(|triangle| triangle.map(|at| at.as_dvec3()))
}

/// Of a closed shape about the origin: every edge is met from both sides, and the surface goes round exactly once.
#[track_caller]
pub fn assert_closed(shape: &Shape, cut: &[u32], what: impl std::fmt::Debug) {
    let mut edges = HashMap::<_, i32>::new();
    for &[a, b, c] in cut.iter().flat_map(|&meshlet| shape.faces(meshlet)) {
        for (from, to) in [(a, b), (b, c), (c, a)] {
            *edges.entry((from.min(to), from.max(to))).or_default() += from.cmp(&to) as i32;
        }
    }
    assert_eq!(edges.values().filter(|&&balance| balance != 0).count(), 0, "{what:?}: edges are open");
    let solid_angle = |triangle: [DVec3; 3]| {
        let [a, b, c] = triangle.map(DVec3::normalize);
        2.0 * a.dot(b.cross(c)).atan2(1.0 + a.dot(b) + b.dot(c) + c.dot(a))
    };
    let turns = corners(shape, cut).map(solid_angle).sum::<f64>() / (4.0 * PI);
    assert!((turns - 1.0).abs() < 1e-6, "{what:?}: the surface is drawn {turns} times");
}

fn distance_to_triangle(point: DVec3, [a, b, c]: [DVec3; 3]) -> f64 {
    let (edges, normal) = ([(a, b), (b, c), (c, a)], (b - a).cross(c - a));
    if edges.iter().all(|&(from, to)| (to - from).cross(point - from).dot(normal) > 0.0) {
        return (point - a).dot(normal.normalize()).abs();
    }
    let to_edge = |(from, to): (DVec3, DVec3)| {
        point.distance(from.lerp(to, ((point - from).dot(to - from) / from.distance_squared(to)).clamp(0.0, 1.0)))
    };
    edges.map(to_edge).into_iter().fold(f64::MAX, f64::min)
}

/// The greatest angle, seen from the origin, between a vertex of the original and the nearest point of the cut.
pub fn measured_error(shape: &Shape, cut: &[u32], transform: DMat4) -> f64 {
    let with_sphere = |triangle: [DVec3; 3]| {
        let triangle @ [a, b, c] = triangle.map(|at| transform.transform_point3(at));
        (triangle, a.distance(b).max(a.distance(c)))
    };
    let triangles = Vec::from_iter(corners(shape, cut).map(with_sphere));
    shape.positions.iter().fold(0.0, |worst, &vertex| {
        let point = transform.transform_point3(Vec3::from(vertex).as_dvec3());
        let (mut nearest, harmless) = (f64::MAX, worst * point.length());
        for &(triangle, reach) in &triangles {
            if point.distance_squared(triangle[0]) < (nearest + reach).powi(2) {
                nearest = nearest.min(distance_to_triangle(point, triangle));
                if nearest <= harmless {
                    return worst;
                }
            }
        }
        nearest / point.length()
    })
}

/// For each meshlet, whether it is in the cut for an eye in the shape's own space, or `None` if it is a close call.
pub fn evaluate(shape: &Shape, eye: DVec3, angle: f64) -> Vec<Option<bool>> {
    let arrays = &shape.meshlets;
    let is_good_enough = |group: u32| {
        let group = arrays.lod_groups[group as usize];
        let distance = eye.distance(Vec3::from(group.center).as_dvec3()) - f64::from(group.radius);
        let ratio = f64::from(group.error) / (angle * distance.max(1e-30));
        ((ratio - 1.0).abs() > 0.01).then_some(ratio < 1.0)
    };
    let verdict = |(&parent, &source): (&u32, &u32)| {
        let is_fine_enough = source == NO_LOD_GROUP || is_good_enough(source)?;
        Some(is_fine_enough && (parent == NO_LOD_GROUP || !is_good_enough(parent)?))
    };
    arrays.parents.iter().zip(&arrays.sources).map(verdict).collect()
}
