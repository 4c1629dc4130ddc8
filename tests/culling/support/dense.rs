//! Shapes that are made of meshlets. Their triangles run anticlockwise, seen from the front.

use super::Shape;
use glam::{Mat4, Vec3, vec3};
use std::collections::HashMap;

impl Shape {
    /// A meshlet for each transform: the quad, moved by it.
    pub fn quads(places: impl IntoIterator<Item = Mat4>) -> Self {
        let (quad, mut positions, mut indices) = (Self::quad(), Vec::new(), Vec::new());
        for place in places {
            indices.extend(quad.indices.iter().map(|index| index + positions.len() as u32));
            positions.extend(quad.positions.iter().map(|&at| place.transform_point3(at.into()).to_array()));
        }
        Self::new(positions, indices).split(2)
    }

    /// The quad, cut into a meshlet for each tile, row by row from (-1, -1).
    pub fn sheet(columns: u32, rows: u32) -> Self {
        let edge = |step: u32, steps: u32| 2.0 * step as f32 / steps as f32 - 1.0;
        let positions = (0..=rows).flat_map(|y| (0..=columns).map(move |x| [edge(x, columns), edge(y, rows), 0.0]));
        let corners = (0..rows).flat_map(|y| (0..columns).map(move |x| y * (columns + 1) + x));
        let indices = corners.flat_map(|a| [a, a + 1, a + columns + 2, a, a + columns + 2, a + columns + 1]);
        Self::new(positions.collect(), indices.collect()).split(2)
    }

    /// One meshlet, with a triangle of that radius at each centre and with each normal.
    pub fn facets(radius: f32, facets: impl IntoIterator<Item = (Vec3, Vec3)>) -> Self {
        let positions = Vec::from_iter(facets.into_iter().flat_map(|(centre, normal)| {
            let across = normal.normalize().any_orthonormal_vector();
            let up = normal.normalize().cross(across);
            [across, 0.8 * up - 0.6 * across, -0.8 * up - 0.6 * across].map(|to| (centre + radius * to).to_array())
        }));
        let count = positions.len() as u32;
        Self::new(positions, (0..count).collect()).split(count / 3)
    }

    /// A closed surface of radius 1, give or take `bumps`: 6 x `tiles` x `tiles` meshlets of 8 triangles.
    pub fn ball(tiles: i32, bumps: f32) -> Self {
        let (mut known, mut positions, mut indices) = (HashMap::new(), Vec::new(), Vec::new());
        let mut vertex = |on_cube: Vec3| {
            *known.entry(on_cube.to_array().map(|at| at as i32)).or_insert_with(|| {
                let out = on_cube.normalize();
                let wave = (5.0 * out + vec3(0.3, 1.1, 2.0)).map(f32::sin).element_product();
                positions.push((out * (1.0 + bumps * wave)).to_array());
                positions.len() as u32 - 1
            })
        };
        for face in 0..6 {
            let [out, across, up] = [0, 1, 2].map(|turn| Vec3::AXES[(face + turn) % 3]);
            let (out, across) = if face < 3 { (out, across) } else { (-out, -across) };
            for quad in 0..4 * tiles * tiles {
                let [x, y] = [quad / 4 % tiles * 2 + quad % 2 - tiles, quad / 4 / tiles * 2 + quad / 2 % 2 - tiles];
                let corners = [[x, y], [x + 1, y], [x + 1, y + 1], [x, y + 1]];
                let [a, b, c, d] = corners.map(|[x, y]| vertex(out * tiles as f32 + across * x as f32 + up * y as f32));
                indices.extend([a, b, c, a, c, d]);
            }
        }
        Self::new(positions, indices).split(8)
    }
}
