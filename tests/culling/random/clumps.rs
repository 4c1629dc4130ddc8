//! Random scenes in which each hard case fills cells of its own, so that it is their bounds that are put to the test.

use super::support::{Tally, replay, scenes, seeds};
use super::{meshlets, support::cameras::Shot, views};
use crate::support::{cells::with_cells, rng::Draw, *};
use fastrand::Rng;

fn clumped<'r>(rig: &'r Rig, rng: &mut Rng, shot: &Shot) -> (World<'r>, Vec<cullis::MeshId>) {
    let count = rng.u32(12..36);
    let (mut world, meshes) = scenes::world(rig, rng, shot, count);
    for slot in 0..count {
        let (instance, spread) = (world.instances[&slot].1, rng.choice([0.0, 0.1, 2.0]).unwrap());
        for _ in 0..rng.u32(60..110) {
            let transform = instance.transform * Mat4::from_translation(spread * rng.vector(1.0));
            world.insert(Instance { transform, ..instance });
        }
    }
    (world, meshes)
}

#[test]
fn random_clumps_under_random_cameras() {
    each_rig_with(with_cells(), |rig| {
        let (mut tally, mut together) = (Tally::default(), 0);
        replay(seeds(8), |rng| {
            let mut shot = Shot::random(rng);
            let (mut world, mut meshes) = clumped(rig, rng, &shot);
            let mut viewer = shot.viewer(&world, rng);
            for _ in 0..2 {
                tally.draw(&world, &mut viewer, false);
                scenes::edit(rng, &shot, &mut world, &mut meshes);
                shot.wander(rng);
                viewer.cull.camera = shot.camera();
            }
            tally.draw(&world, &mut viewer, false);
            tally.draw_until_settled(&world, &mut viewer);
            together += viewer.view.statistics().unwrap().unwrap().occluded_together;
        });
        assert!(tally.kept.min(tally.outside).min(together as usize) != 0 || seeds(8).count() < 8, "{tally:?}");
    });
}

#[test]
fn random_stereo_and_shadow_views_of_scenes_with_cells() {
    each_rig_with(with_cells(), |rig| {
        let (mut stereo, mut shadows) = ([0; 3], [0; 2]);
        replay(seeds(2), |rng| views::stereo(rig, rng, &mut stereo, clumped));
        replay(seeds(4), |rng| views::shadow(rig, rng, &mut shadows, clumped));
        assert!(!stereo[..2].contains(&0) && !shadows.contains(&0) || seeds(4).count() < 4, "{stereo:?}, {shadows:?}");
    });
}

#[test]
fn random_meshlets_in_scenes_with_cells() {
    each_rig_with(with_cells(), |rig| {
        let mut tally = meshlets::Tally::default();
        replay(seeds(2), |rng| meshlets::run(rig, rng, &mut tally, 90));
        assert!(tally.early != 0 && tally.outside != 0, "{tally:?}");
    });
}
