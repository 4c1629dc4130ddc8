//! Meshes, and transforms that place them.

use super::MeshletArrays;
use cullis::Bounds;
use glam::{Mat4, Vec3, vec3};
use std::f32::consts::PI;

#[derive(Clone, Debug, Default)]
pub struct Shape {
    pub positions: Vec<[f32; 3]>,
    pub indices: Vec<u32>,
    pub bounds: Bounds,
    pub margin: f32,
    pub lines_or_points: bool,
    pub group: u32,
    pub meshlets: MeshletArrays,
}

impl Shape {
    /// With the least box that holds the positions.
    pub fn new(positions: Vec<[f32; 3]>, indices: Vec<u32>) -> Self {
        let extreme = |pick: fn(Vec3, Vec3) -> Vec3| positions.iter().map(|&at| at.into()).reduce(pick).unwrap().into();
        Self { bounds: Bounds::from_box(extreme(Vec3::min), extreme(Vec3::max)), positions, indices, ..Self::default() }
    }

    /// From -1 to 1 on each axis.
    pub fn cube() -> Self {
        let corners = (0..8).map(|corner| [1, 2, 4].map(|bit| if corner & bit == 0 { -1.0 } else { 1.0 }));
        let faces = [[0, 2, 3, 1], [4, 5, 7, 6], [0, 1, 5, 4], [2, 6, 7, 3], [0, 4, 6, 2], [1, 3, 7, 5]];
        Self::new(corners.collect(), faces.into_iter().flat_map(|[a, b, c, d]| [a, b, c, a, c, d]).collect())
    }

    /// From -1 to 1 in the plane z = 0.
    pub fn quad() -> Self {
        Self::new(vec![[-1.0, -1.0, 0.0], [1.0, -1.0, 0.0], [1.0, 1.0, 0.0], [-1.0, 1.0, 0.0]], vec![0, 1, 2, 0, 2, 3])
    }

    /// Of radius 1, with a sphere for its bounds. It has a vertex at both ends of each axis.
    pub fn sphere() -> Self {
        let vertex = |index: u32| {
            let [around, down] = [index % 8, index / 8].map(|step| (step as f32 * PI / 4.0).sin_cos());
            // Rounding must not put it outside the bounds.
            (vec3(around.1 * down.0, down.1, around.0 * down.0) * (1.0 - 4.0 * f32::EPSILON)).into()
        };
        let face = |a: u32| {
            let b = a / 8 * 8 + (a + 1) % 8;
            [a, b, b + 8, a, b + 8, a + 8]
        };
        let shape = Self::new((0..40).map(vertex).collect(), (0..32).flat_map(face).collect());
        Self { bounds: Bounds::from_sphere([0.0; 3], 1.0), ..shape }
    }

    /// The same shape away from its own origin.
    pub fn moved(mut self, by: Vec3) -> Self {
        for point in self.positions.iter_mut().chain([&mut self.bounds.min, &mut self.bounds.max]) {
            *point = (Vec3::from(*point) + by).into();
        }
        self
    }
}

pub fn at(x: f32, y: f32, z: f32) -> Mat4 {
    Mat4::from_translation(vec3(x, y, z))
}

pub fn scaled(scale: f32, [x, y, z]: [f32; 3]) -> Mat4 {
    at(x, y, z) * Mat4::from_scale(Vec3::splat(scale))
}

/// Stretches a cube or a quad over the box between two corners.
pub fn between(a: impl Into<Vec3>, b: impl Into<Vec3>) -> Mat4 {
    let (a, b) = (a.into(), b.into());
    Mat4::from_translation((a + b) / 2.0) * Mat4::from_scale((b - a).abs() / 2.0)
}
