//! Seeded random scenes, cameras and edits. Nothing visible may be lost, and nothing clearly invisible kept.

mod cameras;
mod clumps;
mod meshlets;
mod oracle;
mod scenes;
mod views;

use crate::rig::*;
use cameras::Shot;
use fastrand::Rng;
use oracle::{Oracle, Verdict};
use std::ops::Range;

/// `CULLIS_TEST_SEEDS` is a count or a range.
fn seeds(default: u64) -> Range<u64> {
    let Ok(text) = std::env::var("CULLIS_TEST_SEEDS") else { return 0..default };
    let (first, end) = text.split_once("..").unwrap_or(("0", &text));
    let [first, end] = [first, end].map(|number| number.parse().expect("CULLIS_TEST_SEEDS is N or FIRST..END"));
    first..end
}

/// How many instances were kept, and how many the oracle made the library cull, by its reason.
#[derive(Debug, Default)]
struct Tally {
    frames: u32,
    kept: usize,
    outside: usize,
    unsampled: usize,
    hidden: usize,
}

impl Tally {
    /// Draws a frame. Occlusion is owed only once the view is `settled`: its history shows this very picture.
    fn draw(&mut self, world: &World, viewer: &mut Viewer, settled: bool) {
        let culled = viewer.draw(world);
        assert!(culled.all.iter().all(|slot| world.instances.contains_key(slot)), "a free slot is in {culled:?}");
        self.frames += 1;
        self.kept += culled.all.len();
        let oracle = Oracle::new(world, viewer);
        for (&slot, (_, instance)) in &world.instances {
            let verdict = oracle.judge(instance);
            match verdict {
                Verdict::Unshown => {}
                Verdict::Outside => self.outside += 1,
                Verdict::Unsampled => self.unsampled += 1,
                Verdict::Hidden if settled => self.hidden += 1,
                Verdict::Hidden | Verdict::Unclear => continue,
            }
            assert!(!culled.keeps(slot), "slot {slot} is {verdict:?}, but kept: {instance:?}\n{:?}", viewer.cull);
        }
    }

    /// Without a rebuild, the first still frame's pyramid is the first to hold everything visible.
    fn draw_until_settled(&mut self, world: &World, viewer: &mut Viewer) {
        if !viewer.rebuilds {
            self.draw(world, viewer, false);
        }
        self.draw(world, viewer, true);
    }
}

fn replay(seeds: Range<u64>, mut test: impl FnMut(&mut Rng)) {
    for seed in seeds {
        let run = std::panic::AssertUnwindSafe(|| test(&mut Rng::with_seed(seed)));
        assert!(std::panic::catch_unwind(run).is_ok(), "failed with CULLIS_TEST_SEEDS={seed}..{}", seed + 1);
    }
}

fn each_seed(default: u64, test: impl Fn(&Rig, &mut Rng, &mut Tally)) {
    each_rig(|rig| {
        let mut tally = Tally::default();
        replay(seeds(default), |rng| test(rig, rng, &mut tally));
        println!("{tally:?}");
        let least = tally.kept.min(tally.outside).min(tally.unsampled).min(tally.hidden);
        assert!(least > 0 || seeds(default).count() < 4, "the scenes prove too little: {tally:?}");
    });
}

#[test]
fn random_scenes_under_random_cameras() {
    each_seed(24, |rig, rng, tally| {
        let shot = Shot::random(rng);
        let (mut world, meshes) = scenes::world(rig, rng, &shot, 200);
        let mut viewer = shot.viewer(&world, rng);
        tally.draw(&world, &mut viewer, false);
        tally.draw(&world, &mut viewer, true);

        // The same view with another scene has the most misleading history.
        for slot in world.instances.keys().copied().collect::<Vec<_>>() {
            world.edit(slot, |it| *it = scenes::instance(rng, &shot, &meshes));
        }
        tally.draw(&world, &mut viewer, false);
        tally.draw_until_settled(&world, &mut viewer);
    });
}

#[test]
fn random_edits_over_many_frames() {
    each_seed(4, |rig, rng, tally| {
        let mut shot = Shot::random(rng);
        let (mut world, mut meshes) = scenes::world(rig, rng, &shot, 60);
        let mut viewer = shot.viewer(&world, rng);
        for frame in 1..=24 {
            scenes::edit(rng, &shot, &mut world, &mut meshes);
            match rng.u32(0..8) {
                0 => {
                    let next = shot.other_lens(rng);
                    let fresh = next.viewer(&world, rng);
                    (shot, viewer.cull, viewer.depth, viewer.rebuilds) =
                        (next, fresh.cull, fresh.depth, fresh.rebuilds);
                }
                1..6 => shot.wander(rng),
                _ => {}
            }
            viewer.lending = cameras::lending(rng);
            (viewer.cull.camera, viewer.cull.camera_cut) = (shot.camera(), rng.u32(0..16) == 0);
            tally.draw(&world, &mut viewer, false);
            if frame % 6 == 0 {
                viewer.cull.camera_cut = false;
                tally.draw_until_settled(&world, &mut viewer);
            }
        }
    });
}

/// Draws of the kinds that the scenes and cameras need.
pub trait Draw {
    fn within(&mut self, range: Range<f32>) -> f32;
    /// Uniform in the logarithm.
    fn magnitude(&mut self, range: Range<f32>) -> f32;
    fn one_in(&mut self, count: u32) -> bool;
    fn vector(&mut self, reach: f32) -> Vec3;
    fn rotation(&mut self) -> Mat4;
}

impl Draw for Rng {
    fn within(&mut self, range: Range<f32>) -> f32 {
        range.start + self.f32() * (range.end - range.start)
    }

    fn magnitude(&mut self, range: Range<f32>) -> f32 {
        self.within(range.start.ln()..range.end.ln()).exp()
    }

    fn one_in(&mut self, count: u32) -> bool {
        self.u32(0..count) == 0
    }

    fn vector(&mut self, reach: f32) -> Vec3 {
        Vec3::from_array([(); 3].map(|()| self.within(-reach..reach)))
    }

    fn rotation(&mut self) -> Mat4 {
        Mat4::from_quat(Quat::from_scaled_axis(self.vector(3.0)))
    }
}
