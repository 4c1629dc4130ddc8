//! Surfaces, cut into meshlets.
//!
//! Their coordinates are short binary fractions, as are the tests' matrices. So no shader rounds a position, and depths
//! can be compared bit for bit between shaders.

use std::f32::consts::TAU;

use cullis::{Bounds, Meshlet};
use glam::{Vec2, Vec3, vec2, vec3};

#[derive(Default)]
pub struct Shape {
    pub positions: Vec<[f32; 3]>,
    pub meshlets: Vec<Meshlet>,
    pub vertices: Vec<u32>,
    pub triangles: Vec<u8>,
    /// The same corners as `triangles`, in `positions`.
    pub indices: Vec<u32>,
}

impl Shape {
    /// Closed, about the Z axis. Its meshlets have four different sizes.
    pub fn torus() -> Self {
        Self::grid([32, 16], [5, 3], |at| {
            let [around, tube] = [at.x / 32.0, at.y / 16.0].map(|turns| Vec2::from_angle(TAU * turns.fract()));
            (around * (1.0 + 0.5 * tube.x)).extend(0.5 * tube.y)
        })
    }

    /// Open, two units wide, and facing +Z.
    pub fn wave() -> Self {
        Self::grid([16, 16], [3, 4], |at| vec3(at.x / 8.0 - 1.0, at.y / 8.0 - 1.0, 0.125 * (0.5 * at.x).sin()))
    }

    /// Flat, from the origin up and to the right, and facing +Z. Each meshlet is a unit square.
    pub fn tiles(side: u32) -> Self {
        Self::grid([side; 2], [1, 1], |at| at.extend(0.0))
    }

    pub fn bounds(&self) -> Bounds {
        let points = self.positions.iter().map(|&point| Vec3::from(point));
        Bounds::from_box(points.clone().fold(Vec3::MAX, Vec3::min).into(), points.fold(Vec3::MIN, Vec3::max).into())
    }

    fn grid([columns, rows]: [u32; 2], patch: [u32; 2], surface: impl Fn(Vec2) -> Vec3) -> Self {
        let position = |[x, y]: [u32; 2]| ((surface(vec2(x as f32, y as f32)) * 128.0).round() / 128.0).to_array();
        let mut shape = Self { positions: pairs([columns + 1, rows + 1]).map(position).collect(), ..Self::default() };
        for [across, up] in pairs([columns.div_ceil(patch[0]), rows.div_ceil(patch[1])]) {
            let [left, bottom] = [across * patch[0], up * patch[1]];
            let [width, height] = [patch[0].min(columns - left), patch[1].min(rows - bottom)];
            let vertices =
                Vec::from_iter(pairs([width + 1, height + 1]).map(|[x, y]| (bottom + y) * (columns + 1) + left + x));
            shape.meshlets.push(Meshlet {
                vertex_offset: shape.vertices.len() as u32,
                triangle_offset: shape.triangles.len() as u32,
                vertex_count: vertices.len() as u32,
                triangle_count: 2 * width * height,
            });
            for [x, y] in pairs([width, height]) {
                for [right, above] in [[0, 0], [1, 0], [1, 1], [0, 0], [1, 1], [0, 1]] {
                    let vertex = (y + above) * (width + 1) + x + right;
                    shape.triangles.push(vertex as u8);
                    shape.indices.push(vertices[vertex as usize]);
                }
            }
            shape.vertices.extend(vertices);
        }
        shape
    }
}

/// The points of a grid, by rows.
pub fn pairs([columns, rows]: [u32; 2]) -> impl Iterator<Item = [u32; 2]> {
    (0..rows).flat_map(move |y| (0..columns).map(move |x| [x, y]))
}
