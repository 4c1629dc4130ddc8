//! Each view of a call gets what it would by itself.

use super::support::{SIFTED, ViewPair, choose, frame, record};
use crate::support::{target::of_form, *};
use cullis::{Bounds, ContextOptions, Form, Frame, InstanceFlags, Shadow, Statistics};

/// A frame of the first `count` pairs, shuffled.
fn shuffled<'r>(crowd: &mut Crowd<'r>, pairs: &mut [ViewPair<'r>], count: usize) -> Vec<Statistics> {
    let mut chosen = Vec::from_iter(0..count);
    crowd.rng.shuffle(&mut chosen);
    chosen.iter().for_each(|&at| pairs[at].wander(at, &mut crowd.rng));
    frame(&crowd.world, pairs, &chosen)
}

#[track_caller]
fn assert_every_fate(all: &[Statistics]) {
    let fates = |it: &Statistics| {
        let meshlets = it.meshlets;
        [
            it.rejected_layers,
            it.rejected_frustum,
            it.rejected_size,
            it.rejected_occlusion,
            it.drawn_early,
            it.drawn_late,
            meshlets.drawn_early,
            meshlets.drawn_late,
            meshlets.rejected_cone,
        ]
    };
    for fate in 0..9 {
        assert!(all.iter().any(|it| fates(it)[fate] != 0), "no view has fate {fate}");
    }
}

#[test]
fn two_opposite_cameras_and_six_cube_faces_equal_their_solo_runs_in_any_order() {
    each_rig(|rig| {
        let mut world = World::new(rig);
        let cube = world.mesh(&Shape::cube());
        for axis in [Vec3::X, Vec3::Y, Vec3::Z, Vec3::NEG_X, Vec3::NEG_Y, Vec3::NEG_Z] {
            world.add(cube, Mat4::from_translation(10.0 * axis));
        }
        let faces = cube_faces(Vec3::ZERO, 33);
        let cameras = faces.into_iter().chain([faces[2], faces[5]]);
        let mut pairs =
            Vec::from_iter(cameras.map(|camera| ViewPair::new(&world, camera, vec![of_form(Form::Batches)])));
        pairs[..6].iter_mut().for_each(|pair| pair.viewer.cull.shadow = Some(Shadow::default()));
        for order in [[0, 1, 2, 3, 4, 5, 6, 7], [7, 6, 5, 4, 3, 2, 1, 0], [3, 6, 0, 5, 7, 2, 4, 1]] {
            frame(&world, &mut pairs, &order);
            let found = Vec::from_iter(pairs.iter().map(|pair| pair.targets[0][0].values()));
            assert_eq!(found, [[0], [1], [2], [3], [4], [5], [2], [5]]);
        }
    });
}

#[test]
fn calls_of_2_to_32_of_40_views_equal_their_solo_runs() {
    each_rig(|rig| {
        let mut crowd = Crowd::new(rig, 200);
        let mut pairs = Vec::from_iter((0..40).map(|number| ViewPair::varied(&crowd.world, number)));
        let mut all = Vec::new();
        for count in [2, 32, 3, 9] {
            all.extend(shuffled(&mut crowd, &mut pairs, count));
            crowd.scatter(20, 4);
        }
        all.extend(frame(&crowd.world, &mut pairs, &[39, 4, 33, 0, 36]));
        assert_every_fate(&all);
    });
}

#[test]
fn prefiltered_calls_equal_their_solo_runs_through_growth_and_an_abandoned_frame() {
    each_rig(|rig| {
        let mut crowd = Crowd::new(rig, 200);
        let mut pairs = Vec::from_iter((0..32).map(|number| ViewPair::varied(&crowd.world, number)));
        crowd.scatter(SIFTED / 32 - 200, 3);
        for (slot, flags) in (0..60).zip([InstanceFlags::NO_FRUSTUM, InstanceFlags::NEVER_CULL].iter().cycle()) {
            crowd.world.edit(137 * slot, |it| it.flags = *flags);
            crowd.world.edit(137 * slot + 1, |it| it.bounds = Some(Bounds::from_box([20.0; 3], [22.0; 3])));
        }
        let mut all = shuffled(&mut crowd, &mut pairs, 32);
        // Too few to be prefiltered, between two that are.
        all.extend(shuffled(&mut crowd, &mut pairs, 3));
        crowd.scatter(SIFTED / 8 - SIFTED / 32 + 1, 1);
        (300..900).for_each(|slot| crowd.world.remove(3 * slot));
        for at in [1, 4] {
            let eye = Viewer::new(&crowd.world, camera(40, 48));
            pairs[at].viewer.eyes.push(eye);
        }
        for count in [9, 8] {
            all.extend(shuffled(&mut crowd, &mut pairs, count));
        }

        crowd.scatter(5, 4);
        let chosen = choose(&crowd.world, &mut pairs, &[0, 1, 2, 3, 4, 5, 6, 7]);
        rig.context.begin_frame(&Frame::default()).unwrap();
        record(&chosen, &mut rig.recorder());
        rig.context.abandon_frame().unwrap();
        all.extend(shuffled(&mut crowd, &mut pairs, 8));
        all.extend(frame(&crowd.world, &mut pairs, &[5, 1, 2, 3, 4, 0, 6, 7]));
        assert_every_fate(&all);
    });
}

#[test]
fn views_whose_lists_do_not_fit_a_binding_equal_their_solo_runs() {
    // It holds at most 15 lists of 20,000 slots, and 14 are enough to be prefiltered.
    let options = ContextOptions { max_binding_bytes: 60 * 20_480, ..ContextOptions::default() };
    each_rig_with(Setup { options, ..Setup::default() }, |rig| {
        let mut crowd = Crowd::new(rig, 0);
        crowd.scatter(20_000, 1);
        let narrow = Optics::reaching(0.2, 0.2).camera(48, 48);
        let mut pairs =
            Vec::from_iter((0..17).map(|_| ViewPair::new(&crowd.world, narrow, vec![of_form(Form::Batches)])));
        for count in [17, 16] {
            let all = shuffled(&mut crowd, &mut pairs, count);
            assert!(all.iter().all(|it| it.drawn_early != 0 && it.rejected_frustum > 15_000), "{all:?}");
        }
    });
}

#[test]
fn a_deformed_instance_is_kept_in_every_view() {
    each_rig(|rig| {
        let mut world = World::new(rig);
        let mesh = world.compound(Mesh::of([Shape::cube(), Shape::ball(1, 0.0)]));
        let (rest, bounds) =
            (Instance::new(mesh, at(20.0, 0.0, -10.0)), Bounds::from_box([-16.0, -1.0, -1.0], [-14.0, 1.0, 1.0]));
        world.insert(Instance { bounds: Some(bounds), ..rest });
        world.insert(Instance { flags: InstanceFlags::NEVER_CULL, ..rest });
        world.insert(rest);
        let (eye, skinned) = (camera(64, 64), vec3(5.0, 0.0, -10.0));
        let sun = Optics { orthographic: true, ..Optics::reaching(8.0, 8.0) }.camera(64, 64);
        let lights =
            [sun, Optics::reaching(0.3, 0.3).camera(64, 64)].map(|it| it.looking(skinned + 20.0 * Vec3::Y, skinned));
        let wanted = vec![of_form(Form::Batches), of_form(Form::MeshletList)];
        let cameras = [eye, eye, lights[0], lights[1], cube_faces(Vec3::ZERO, 64)[5]];
        let mut pairs = cameras.map(|camera| ViewPair::new(&world, camera, wanted.clone()));
        pairs[2..]
            .iter_mut()
            .for_each(|it| it.viewer.cull.shadow = Some(Shadow { viewer: Some(eye), ..Shadow::default() }));
        pairs[1].viewer.eyes.push(Viewer::new(&world, eye.posed(at(0.1, 0.0, 0.0))));
        frame(&world, &mut pairs, &[0, 1, 2, 3, 4]);
        for [ordinary, meshlets] in pairs.iter().map(|pair| [0, 1].map(|at| &pair.targets[0][at])) {
            assert_eq!(ordinary.values(), [0, 1]);
            assert_eq!(meshlets.pairs(), crate::support::meshlet_viewer::whole([0, 1], 6));
        }
    });
}
