//! The scenes.

use std::collections::BTreeMap;
use std::f32::consts::TAU;
use std::sync::{Arc, Mutex};

use bytemuck::{Pod, Zeroable};
use cullis_test_host::transform_rows;
use fastrand::Rng;
use glam::{Mat4, Quat, Vec3, vec2, vec3};
use rayon::prelude::*;

use crate::camera::Camera;

/// Each has one part, and is a sphere of radius 1 in a box of +-1.
pub const MESHES: u32 = 64;
pub const INDICES_PER_MESH: u32 = 960;

const SEED: u64 = 1;
const GRID_METRES: f32 = 4.0;
/// Instances that share a stream of random numbers, so that a field does not depend on the number of threads.
const INSTANCES_PER_STREAM: usize = 1 << 16;
const PROBES: u32 = 4096;

/// Also the baseline's 48-byte record.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Instance {
    pub position: Vec3,
    /// The uniform scale.
    pub radius: f32,
    pub rotation: Quat,
    pub mesh: u32,
    /// Where a renderer keeps the material and the like.
    host_data: [u32; 3],
}

impl Instance {
    fn new(position: Vec3, radius: f32, rng: &mut Rng) -> Self {
        Self { position, radius, rotation: random_rotation(rng), mesh: rng.u32(..MESHES), host_data: [0; 3] }
    }

    pub fn moved_by(&self, step: Vec3) -> Self {
        Self { position: self.position + step, ..*self }
    }

    /// The three rows that the library is given.
    pub fn transform(&self) -> [f32; 12] {
        let matrix = Mat4::from_scale_rotation_translation(Vec3::splat(self.radius), self.rotation, self.position);
        bytemuck::cast(transform_rows(matrix))
    }
}

/// Uniform over all rotations (Shoemake, Graphics Gems III).
fn random_rotation(rng: &mut Rng) -> Quat {
    let share = rng.f32();
    let [a, b] = [share, 1.0 - share].map(|share| glam::Vec2::from_angle(TAU * rng.f32()) * share.sqrt());
    Quat::from_xyzw(a.x, a.y, b.x, b.y)
}

/// A jittered square grid around the eye, in shuffled order. Each size is made once.
pub fn field(count: u32) -> Arc<Vec<Instance>> {
    static MADE: Mutex<BTreeMap<u32, Arc<Vec<Instance>>>> = Mutex::new(BTreeMap::new());
    MADE.lock().expect("no panic").entry(count).or_insert_with(|| Arc::new(new_field(count))).clone()
}

/// The length of a field's side.
pub fn field_metres(count: u32) -> f32 {
    squares_a_side(count) as f32 * GRID_METRES
}

fn squares_a_side(count: u32) -> u32 {
    f64::from(count).sqrt().ceil() as u32
}

fn new_field(count: u32) -> Vec<Instance> {
    let (side, mut rng) = (squares_a_side(count), Rng::with_seed(SEED));
    let mut squares: Vec<u32> = (0..count).collect();
    rng.shuffle(&mut squares);
    let streams = Vec::from_iter(squares.chunks(INSTANCES_PER_STREAM).map(|squares| (squares, rng.fork())));
    let mut instances = bytemuck::zeroed_vec(squares.len());
    instances.par_chunks_mut(INSTANCES_PER_STREAM).zip(streams).for_each(|(instances, (squares, mut rng))| {
        for (instance, square) in instances.iter_mut().zip(squares) {
            let [x, z] =
                [square % side, square / side].map(|at| (at as f32 - side as f32 / 2.0 + rng.f32()) * GRID_METRES);
            *instance = Instance::new(vec3(x, 4.0 * rng.f32(), z), 0.5 + rng.f32(), &mut rng);
        }
    });
    instances
}

/// Spheres all over the screen, from two pixels to a third of its height across, so that they read every level of a
/// pyramid. They stand in front of, among and behind the panels of the backdrop.
pub fn probes(camera: &Camera) -> Vec<Instance> {
    let mut rng = Rng::with_seed(SEED);
    let to_world = camera.to_eye().inverse();
    let place = |_| {
        let direction = ((vec2(rng.f32(), rng.f32()) * 2.0 - 1.0) * camera.tangents()).extend(1.0);
        let distance = 10.0 * 60f32.powf(rng.f32());
        let radius = distance * 0.001 * 200f32.powf(rng.f32());
        Instance::new(to_world.transform_point3(direction * distance), radius, &mut rng)
    };
    (0..PROBES).map(place).collect()
}

/// Balls of radius 1 from 10 to 300 m away, wholly in sight of a camera that sways from `camera`.
pub fn in_view(count: u32, camera: &Camera) -> Vec<Instance> {
    let mut rng = Rng::with_seed(SEED);
    let to_world = camera.to_eye().inverse();
    let place = |_| {
        let direction = ((vec2(rng.f32(), rng.f32()) * 2.0 - 1.0) * 0.6 * camera.tangents()).extend(1.0).normalize();
        Instance::new(to_world.transform_point3(direction * (10.0 + 290.0 * rng.f32())), 1.0, &mut rng)
    };
    (0..count).map(place).collect()
}
