//! Views without occlusion whose outputs share their buffers, and which the same dispatches cull.

use super::support::{ViewPair, frame, shared_frame};
use crate::support::{cells::with_cells, target::of_form, *};
use cullis::{Bounds, ContextOptions, Detail, Form, InstanceFlags, List, Occlusion, Output, Shadow, Statistics};

/// Each number has other settings. Those with the same half of a number have the same kind of output.
fn light<'r>(world: &World<'r>, number: usize) -> ViewPair<'r> {
    let kinds =
        [(Form::Batches, false), (Form::CompactBatches, false), (Form::Batches, true), (Form::CompactBatches, true)];
    let ((form, packed), list) = (kinds[number / 2 % 4], [List::All, List::Early][number / 8 % 2]);
    let first_instance = world.rig.context.info().first_instance && number % 16 < 12;
    let packed = packed && (first_instance || form == Form::CompactBatches);
    let sun = Optics { orthographic: true, ..Optics::reaching(9.0, 9.0) };
    let optics = if number % 5 == 2 { sun } else { Optics::reaching(0.6, 0.6) };
    let mut pair =
        ViewPair::new(world, optics.camera(24, 24), vec![Output { packed, list, first_instance, ..of_form(form) }]);
    let cull = &mut pair.viewer.cull;
    (cull.occlusion, cull.skip_layers, cull.no_frustum) = (Occlusion::Off, [0, 1, 6][number % 3], number == 13);
    cull.detail = (number % 3 != 1).then(Detail::default);
    cull.min_pixels = if number % 7 == 1 { 3.0 } else { 0.0 };
    let viewer = number.is_multiple_of(2).then(|| camera(64, 64));
    cull.shadow = (number % 4 != 3).then_some(Shadow { viewer, filter_radius: 1.0, ..Shadow::default() });
    cull.camera.clip_planes[0] = if number % 6 == 5 { [1.0, 0.0, 0.0, 3.0] } else { [0.0; 4] };
    pair
}

fn lights<'r>(crowd: &mut Crowd<'r>, count: usize) -> Vec<ViewPair<'r>> {
    let mut pairs = Vec::from_iter((0..count).map(|number| light(&crowd.world, number)));
    pairs.iter_mut().enumerate().for_each(|(number, pair)| pair.wander(number, &mut crowd.rng));
    pairs
}

#[track_caller]
fn assert_every_fate(all: &[Statistics]) {
    let fates = |it: &Statistics| [it.rejected_layers, it.rejected_frustum, it.rejected_size, it.drawn_early];
    (0..4).for_each(|fate| assert!(all.iter().any(|it| fates(it)[fate] != 0), "no view has fate {fate}"));
}

fn equal_their_solo_runs(rig: &Rig) {
    let mut crowd = Crowd::new(rig, 300);
    let (mut pairs, mut chosen) = (lights(&mut crowd, 16), Vec::from_iter(0..16));
    let group_map = crowd.world.scene.create_group_map(&[3, 3, 1]).unwrap();
    pairs[6..12].iter_mut().for_each(|pair| pair.wanted[0].group_map = group_map);
    // A view with occlusion is in the same call.
    pairs.push(ViewPair::varied(&crowd.world, 1));
    chosen.push(16);
    for (round, buffers) in [4, 1, 4].into_iter().enumerate() {
        crowd.rng.shuffle(&mut chosen);
        assert_every_fate(&shared_frame(&crowd.world, &mut pairs, &chosen, buffers));
        crowd.scatter(4200 * u32::from(round == 0), 3);
        for slot in (round as u32..300).step_by(29) {
            let kind = crowd.rng.usize(..4);
            crowd.world.edit(slot, |it| match kind {
                0 => it.flags = InstanceFlags::NEVER_CULL,
                1 => it.bounds = Some(Bounds::from_box([20.0; 3], [22.0; 3])),
                2 => it.distances = Some([10.0, 25.0]),
                _ => it.translation = Some(it.position() + 0.123_456_789),
            });
        }
        // The others keep their cameras, which are then not checked again.
        (0..16).step_by(3).for_each(|at| pairs[at].wander(at + round, &mut crowd.rng));
    }
    // They can leave the bundle again.
    assert_every_fate(&frame(&crowd.world, &mut pairs, &chosen));
}

#[test]
fn bundled_views_equal_their_solo_runs() {
    each_rig_and_replay(equal_their_solo_runs);
}

#[test]
fn so_they_do_in_a_scene_with_cells() {
    each_rig_with(with_cells(), equal_their_solo_runs);
}

#[test]
fn a_viewer_that_decided_nothing_is_forgotten() {
    each_rig(|rig| {
        let mut crowd = Crowd::new(rig, 100);
        let mut pairs = lights(&mut crowd, 2);
        for viewer in [Some(camera(64, 64).posed(at(500.0, 0.0, 0.0))), None] {
            let shadow = Some(Shadow { viewer, no_receivers: true, ..Shadow::default() });
            pairs.iter_mut().for_each(|it| (it.viewer.cull.shadow, it.viewer.cull.detail) = (shadow, None));
            let all = shared_frame(&crowd.world, &mut pairs, &[0, 1], 1);
            assert!(all[0].drawn_early != 0 && all[0].rejected_frustum != 0, "{all:?}");
            (0..100).for_each(|slot| crowd.world.edit(slot, |it| it.distances = Some([0.0, 100.0])));
        }
    });
}

#[test]
fn views_whose_outputs_do_not_fit_one_binding_equal_their_solo_runs() {
    let options = ContextOptions { max_binding_bytes: 1 << 17, ..ContextOptions::default() };
    each_rig_with(Setup { options, ..Setup::default() }, |rig| {
        let mut crowd = Crowd::new(rig, 0);
        crowd.scatter(1800, 3);
        let mut pairs = lights(&mut crowd, 32);
        assert_every_fate(&shared_frame(&crowd.world, &mut pairs, &Vec::from_iter(0..32), 4));
    });
}

#[test]
fn a_list_that_is_too_short_spoils_no_other() {
    each_rig(|rig| {
        let mut crowd = Crowd::new(rig, 0);
        crowd.scatter(600, 1);
        // With all of them short, the survivors of the packed ones have no room to wait in.
        for step in [2, 1] {
            let mut pairs = lights(&mut crowd, 8);
            (0..8).step_by(step).for_each(|at| pairs[at].most_list_bytes = 8);
            let all = shared_frame(&crowd.world, &mut pairs, &Vec::from_iter(0..8), 1);
            let overflows = Vec::from_iter(all.iter().map(|it| it.overflowed));
            assert!(overflows[6] == 1 && (0..8).all(|at| at % step == 0 || overflows[at] == 0), "{overflows:?}");
        }
    });
}

#[test]
fn each_of_1024_lights_gets_its_own_caster() {
    each_rig(|rig| {
        let mut world = World::new(rig);
        let cube = world.mesh(&Shape::cube());
        let place = |number: u32| vec3(10.0 * (number % 32) as f32, 10.0 * (number / 32) as f32, 0.0);
        (0..1024).for_each(|number| _ = world.add(cube, Mat4::from_translation(place(number) - 5.0 * Vec3::Z)));
        world.scene.commit().unwrap();
        let (commands, lists, map) = (rig.buffer(1024 * 20), rig.buffer(1024 * 8), rig.buffer(1024 * 8));
        let outputs = Vec::from_iter((0..1024).map(|at| Output {
            packed: true,
            commands: commands.range(20 * at, 20),
            instances: lists.range(8 * at, 8),
            draw_map: map.range(8 * at, 8),
            ..of_form(Form::CompactBatches)
        }));
        let views = Vec::from_iter((0..1024).map(|_| cullis::View::new(&world.scene, &Default::default()).unwrap()));
        let lens = Optics::reaching(0.3, 0.3).camera(16, 16);
        let culls = Vec::from_iter((0..1024).map(|number| cullis::Cull {
            camera: lens.posed(Mat4::from_translation(place(1023 - number))),
            occlusion: Occlusion::Off,
            outputs: std::slice::from_ref(&outputs[number as usize]),
            ..cullis::Cull::default()
        }));
        let views = Vec::from_iter(&views);
        rig.frame(|recorder| cullis::View::cull_early_together(&views, &culls, recorder.library()).unwrap());
        let (commands, lists) = (commands.host.read::<[u32; 5]>(), lists.host.read::<[u32; 2]>());
        for (number, view) in views.iter().enumerate() {
            let statistics = view.statistics().unwrap().unwrap();
            let found = (commands[number][1], lists[number][0], statistics.drawn_early, statistics.rejected_frustum);
            assert_eq!(found, (1, 1023 - number as u32, 1, 1023), "view {number}");
        }
    });
}
