//! Instances that move.

use std::f32::consts::TAU;

use cullis::{InstanceData, InstanceId, Scene, Selection, Transforms};
use fastrand::Rng;
use glam::{Vec2, Vec3, vec3};
use rayon::prelude::*;

use crate::instances::{Instance, field_metres};
use crate::{meter, work::Ids};

const FRAMES_PER_SECOND: f32 = 60.0;
/// The instances that one job moves, and one call patches.
const BAND: usize = 1 << 15;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Motion {
    /// A random tenth take a step in each frame. Each has its own heading, and a speed of 1 to 10 m/s.
    Walk,
    /// A random thousandth go to anywhere in the field in each frame.
    Teleport,
}

/// New transforms for some instances.
#[derive(Default)]
pub struct Moves {
    pub ids: Vec<InstanceId>,
    pub transforms: Vec<[f32; 12]>,
}

impl Moves {
    pub fn patch(&self, scene: &Scene) -> cullis::Result<()> {
        patch(scene, self.ids[..].into(), &self.transforms)
    }
}

pub fn patch(scene: &Scene, which: Selection, transforms: &[[f32; 12]]) -> cullis::Result<()> {
    let data = InstanceData { transforms: Some(Transforms::Rows3x4(transforms.into())), ..InstanceData::default() };
    meter::library(|| scene.patch_instances(which, &data))
}

/// What each of `count` walkers covers in a frame.
pub fn strides(count: usize) -> Vec<Vec3> {
    let mut rng = Rng::with_seed(4);
    let stride = |_| {
        let heading = Vec2::from_angle(TAU * rng.f32());
        vec3(heading.x, 0.0, heading.y) * (1.0 + 9.0 * rng.f32()) / FRAMES_PER_SECOND
    };
    (0..count).map(stride).collect()
}

pub struct Crowd {
    /// Where they are now.
    pub instances: Vec<Instance>,
    /// How many frames they have moved for.
    pub frames: u32,
    motion: Motion,
    strides: Vec<Vec3>,
    ids: Ids,
    /// One for each band.
    rngs: Vec<Rng>,
}

impl Motion {
    /// Of the instances, in a frame.
    pub fn share(self) -> f32 {
        match self {
            Self::Walk => 0.1,
            Self::Teleport => 0.001,
        }
    }
}

impl Crowd {
    pub fn new(field: &[Instance], ids: Ids, motion: Motion) -> Self {
        let mut rng = Rng::with_seed(5);
        let rngs = field.chunks(BAND).map(|_| rng.fork()).collect();
        Self { instances: field.to_vec(), frames: 0, motion, strides: strides(field.len()), ids, rngs }
    }

    /// Moves on by a frame, with steps `pace` times their usual length. The moves are in the order of their slots, as a
    /// host finds them that goes through its objects.
    pub fn advance(&mut self, pace: f32, moves: &mut Vec<Moves>) {
        moves.resize_with(self.rngs.len(), Moves::default);
        let (motion, metres) = (self.motion, field_metres(self.instances.len() as u32));
        // The gaps between those chosen are geometric, which saves a draw for each of the others.
        let scale = (1.0 - motion.share()).ln().recip();
        let gap = |rng: &mut Rng| ((1.0 - rng.f32()).ln() * scale) as usize;
        let bands = self.instances.par_chunks_mut(BAND).zip(&mut self.rngs).zip(moves).enumerate();
        bands.for_each(|(band, ((instances, rng), moves))| {
            moves.ids.clear();
            moves.transforms.clear();
            let mut at = gap(rng);
            while let Some(instance) = instances.get_mut(at) {
                let (slot, old) = (band * BAND + at, instance.position);
                instance.position = match motion {
                    Motion::Walk => old + pace * self.strides[slot],
                    Motion::Teleport => vec3((rng.f32() - 0.5) * metres, old.y, (rng.f32() - 0.5) * metres),
                };
                moves.ids.push(self.ids.of(slot));
                moves.transforms.push(instance.transform());
                at += 1 + gap(rng);
            }
        });
        self.frames += 1;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::instances::field;

    #[test]
    fn another_tenth_walks_in_each_frame() {
        let (start, ids) = (field(100_000), Ids(vec![InstanceId(0)]));
        let mut crowd = Crowd::new(&start, ids, Motion::Walk);
        let (mut steps, mut moves) = (vec![0u8; start.len()], Vec::new());
        for _ in 0..2 {
            crowd.advance(1.0, &mut moves);
            moves.iter().flat_map(|moves| &moves.ids).for_each(|id| steps[id.slot() as usize] += 1);
        }
        let [once, twice] = [1, 2].map(|count| steps.iter().filter(|&&steps| steps == count).count());
        assert!((17_500..18_500).contains(&once) && (850..1_150).contains(&twice), "{once}, {twice}");
        for ((from, to), steps) in start.iter().zip(&crowd.instances).zip(steps) {
            let (speed, steps) = (from.position.distance(to.position) * FRAMES_PER_SECOND, f32::from(steps));
            assert!((0.99 * steps..=10.01 * steps).contains(&speed), "{speed} in {steps} steps");
        }
    }
}
