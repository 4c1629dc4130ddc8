//! A seeded scene of every kind of mesh, all around the origin.

use super::{Instance, Mesh, Rig, Shape, World, lods::ladder, rng::Draw, scaled};
use cullis::{InstanceFlags, MeshId};
use fastrand::Rng;
use glam::{Mat4, Vec3, vec3};

/// Its parts are in groups 0 to 2, its instances on three layers, and a quarter of them are mirrored.
pub struct Crowd<'r> {
    pub world: World<'r>,
    /// A cube, two parts, three LODs that change at 13 and 26 in a view 64 high, and 42 meshlets in two parts.
    pub meshes: [MeshId; 4],
    pub rng: Rng,
}

impl<'r> Crowd<'r> {
    pub fn new(rig: &'r Rig, count: u32) -> Self {
        let mut world = World::new(rig);
        let meshes = [
            Mesh::of([Shape::cube()]),
            Mesh::of([Shape::quad(), Shape { group: 1, ..Shape::cube() }]),
            ladder(&[0.4, 0.8]),
            Mesh::of([Shape::ball(1, 0.0), Shape { group: 1, ..Shape::sheet(6, 6).with_own_vertices() }]),
        ];
        let mut crowd = Self { meshes: meshes.map(|mesh| world.compound(mesh)), world, rng: Rng::with_seed(7) };
        crowd.scatter(count, 4);
        crowd
    }

    /// Adds instances of the first `kinds` meshes, at least 5 from the origin and within 30 on each axis.
    pub fn scatter(&mut self, count: u32, kinds: usize) {
        let rng = &mut self.rng;
        for _ in 0..count {
            let position = rng.vector(30.0).clamp_length_min(5.0);
            let scale = if rng.one_in(4) { vec3(-1.0, 1.0, 1.0) } else { Vec3::ONE };
            let transform = scaled(1.0, position.into()) * Mat4::from_scale(scale);
            let flags = [InstanceFlags::NO_SHADOWS, InstanceFlags::SHADOWS_ONLY, InstanceFlags::HIDDEN];
            let flags = flags.get(rng.usize(0..24)).copied().unwrap_or_default();
            let instance = Instance::new(self.meshes[rng.usize(0..kinds)], transform);
            self.world.insert(Instance { layers: rng.u32(1..8), flags, ..instance });
        }
    }
}
