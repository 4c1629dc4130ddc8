//! Random scenes in shadow, stereo, bundled and ordered views.

use super::support::oracle::{Oracle, Verdict};
use super::support::{replay, scenes, seeds};
use super::{meshlets, support::cameras::Shot};
use crate::support::target::{FORMS, assert_same, of_form};
use crate::support::{rng::Draw, shadow_lookups::compare, *};
use cullis::{Cull, Form, GroupFlags, InstanceFlags, Occlusion, Output, Shadow, View};
use fastrand::Rng;

type Maker = for<'r> fn(&'r Rig, &mut Rng, &Shot) -> (World<'r>, Vec<cullis::MeshId>);

/// Runs `test` on each seed. It counts what it was able to prove, none of which may stay at zero.
fn each_seed<const N: usize>(default: u64, test: impl Fn(&Rig, &mut Rng, &mut [usize; N])) {
    each_rig(|rig| {
        let mut tally = [0; N];
        replay(seeds(default), |rng| test(rig, rng, &mut tally));
        assert!(!tally.contains(&0) || seeds(default).count() < default as usize, "too little is proved: {tally:?}");
    });
}

/// Another camera of any kind, close by.
fn beside(shot: &Shot, rng: &mut Rng) -> Shot {
    let mut other = if rng.bool() { shot.other_lens(rng) } else { *shot };
    (0..3).for_each(|_| other.wander(rng));
    other
}

pub fn stereo(rig: &Rig, rng: &mut Rng, [kept, culled, late]: &mut [usize; 3], make: Maker) {
    let mut shots = [Shot::random(rng); 2];
    shots[1] = beside(&shots[0], rng);
    let (mut world, mut meshes) = make(rig, rng, &shots[0]);
    let mut viewer = shots[0].viewer(&world, rng);
    (viewer.eyes, viewer.rebuilds) = (vec![shots[1].viewer(&world, rng)], true);
    for settled in [false, false, true] {
        if !settled {
            scenes::edit(rng, &shots[1], &mut world, &mut meshes);
            shots.iter_mut().for_each(|shot| shot.wander(rng));
            [viewer.cull.camera, viewer.eyes[0].cull.camera] = shots.map(|shot| shot.camera());
        }
        let drawn = viewer.draw(&world);
        (*kept, *late) = (*kept + drawn.all.len(), *late + drawn.statistics.drawn_late as usize);
        let oracles = Vec::from_iter(viewer.each_eye().map(|eye| Oracle::new(&world, eye)));
        for (&slot, (_, instance)) in &world.instances {
            let verdicts = [0, 1].map(|eye| oracles[eye].judge(instance));
            if !verdicts.contains(&Verdict::Unclear) && (settled || !verdicts.contains(&Verdict::Hidden)) {
                assert!(!drawn.keeps(slot), "slot {slot} is {verdicts:?}, but kept: {instance:?}");
                *culled += 1;
            }
        }
    }
}

#[test]
fn random_stereo_views_lose_no_pixel_and_keep_nothing_that_no_eye_could_see() {
    each_seed(8, |rig, rng, tally| stereo(rig, rng, tally, |rig, rng, shot| scenes::world(rig, rng, shot, 120)));
}

#[test]
fn random_bundled_views_lose_no_pixel_and_keep_nothing_that_they_could_not_see() {
    each_seed(4, |rig, rng, [kept, culled]| {
        let shot = Shot::random(rng);
        let (world, _) = scenes::world(rig, rng, &shot, 120);
        let mut viewers = [shot, beside(&shot, rng), beside(&shot, rng)].map(|shot| shot.viewer(&world, rng));
        let targets = [(); 3].map(|()| world.target(Output { packed: rng.bool(), ..of_form(Form::CompactBatches) }));
        // Views that are declared unchanged need not share their buffers to be bundled.
        viewers.iter_mut().for_each(|it| (it.cull.occlusion, it.cull.unchanged) = (Occlusion::Off, true));
        let culls = [0, 1, 2].map(|at| Cull { outputs: std::slice::from_ref(&targets[at].output), ..viewers[at].cull });
        let views = viewers.each_ref().map(|it| &it.view);
        rig.frame(|recorder| View::cull_early_together(&views, &culls, recorder.library()).unwrap());
        for (viewer, target) in viewers.iter_mut().zip(&targets) {
            let slots = target.values();
            let parts = slots.iter().map(|&slot| (world.shape(world.instances[&slot].1.mesh).1, None, slot));
            viewer.drawn = viewer.draw_directly(&world, parts.collect());
            viewer.assert_drawn(&viewer.unculled(&world), &slots);
            let oracle = Oracle::new(&world, viewer);
            for (slot, (_, instance)) in &world.instances {
                if let verdict @ (Verdict::Unshown | Verdict::Outside | Verdict::Unsampled) = oracle.judge(instance) {
                    assert!(!slots.contains(slot), "slot {slot} is {verdict:?}, but kept: {instance:?}");
                    *culled += 1;
                }
            }
            *kept += slots.len();
        }
    });
}

pub fn shadow(rig: &Rig, rng: &mut Rng, [shadowed, dropped]: &mut [usize; 2], make: Maker) {
    let shot = Shot::random(rng);
    let (mut world, _) = make(rig, rng, &shot);
    for slot in (0..40).step_by(7) {
        world.edit(slot, |it| it.flags |= [InstanceFlags::NO_SHADOWS, InstanceFlags::SHADOWS_ONLY][slot as usize % 2]);
    }
    // The scene is about the light's frustum, and the camera looks across some of it.
    let mut seer = shot.other_lens(rng);
    seer.eye += shot.turn.transform_vector3(rng.vector(8.0) - 10.0 * Vec3::Z).as_dvec3();
    seer.turn *= rng.rotation();
    let mut light = shot.viewer(&world, rng);
    // Its rasteriser does not clamp depth, and would leave holes that are not in a real shadow map.
    light.cull.occlusion = if light.cull.camera.eye().w == 0.0 { Occlusion::Off } else { Occlusion::TwoPhase };
    let [filter_radius, receiver_margin] = [4.0, 1.0].map(|most| rng.within(-most..most).max(0.0));
    let shadow =
        Shadow { viewer: Some(seer.camera()), no_receivers: true, filter_radius, receiver_margin, ..Shadow::default() };
    light.cull.shadow = Some(shadow);
    light.draw_parts(&world);
    let (all, whole) = (light.draw_parts(&world), light.drawn.clone());
    light.cull.shadow = Some(Shadow { no_receivers: false, ..shadow });
    let kept = light.draw_parts_lossy(&world);
    let [found, wrong] = compare(&light, &whole, &shadow, 10_000);
    assert_eq!(wrong, 0, "of {found}: {:?}", light.cull);
    *shadowed += found as usize;
    *dropped += (kept.statistics.rejected_frustum - all.statistics.rejected_frustum) as usize;
}

#[test]
fn random_shadow_views_change_no_lookup_of_their_cameras() {
    let either: Maker =
        |rig, rng, shot| if rng.bool() { meshlets::world(rig, rng, shot) } else { scenes::world(rig, rng, shot, 120) };
    each_seed(8, |rig, rng, tally| shadow(rig, rng, tally, either));
}

#[test]
fn random_ordered_stereo_views_draw_what_unordered_ones_do() {
    each_seed(3, |rig, rng, [parts, meshlets, rejected]| {
        let mut shot = Shot::random(rng);
        let (mut world, _) = meshlets::world(rig, rng, &shot);
        let (seed, eye) = (rng.u64(..), rng.bool().then(|| beside(&shot, rng)));
        let mut viewers = [(); 2].map(|()| {
            let rng = &mut Rng::with_seed(seed);
            let mut viewer = shot.viewer(&world, rng);
            viewer.eyes.extend(eye.map(|eye| eye.viewer(&world, rng)));
            (viewer.wanted.form, viewer.cull.detail) = (rng.choice(FORMS).unwrap(), rng.bool().then(Default::default));
            viewer
        });
        for _ in 0..2 {
            shot.wander(rng);
            viewers[1].cull.stable_order = rng.bool();
            let [plain, ordered] = [0, 1].map(|at| {
                for group in 0..3 {
                    let order = if at == 1 && rng.bool() { GroupFlags::FRONT_TO_BACK } else { GroupFlags::empty() };
                    world.set_group(group, order | if group == 0 { GroupFlags::TWO_SIDED } else { order });
                }
                viewers[at].cull.camera = shot.camera();
                viewers[at].draw_parts(&world)
            });
            assert_same(&ordered.parts, &plain.parts, "parts");
            assert_same(&ordered.all, &plain.all, "meshlets");
            (*parts, *meshlets) = (*parts + plain.parts.len(), *meshlets + plain.all.len());
            *rejected += plain.statistics.rejected_frustum as usize;
        }
    });
}
