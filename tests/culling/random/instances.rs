//! Random scenes of ordinary meshes, held to the oracle.

use super::support::{Tally, cameras, cameras::Shot, replay, scenes, seeds};
use crate::support::*;
use fastrand::Rng;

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
