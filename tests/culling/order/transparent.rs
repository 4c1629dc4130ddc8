//! The back-to-front form.

use super::support::{ROUNDING, ascends, cameras, depth};
use crate::support::target::{GUARD, Target, assert_same, of_form};
use crate::support::{errors::refused, *};
use cullis::{Cull, Detail, ErrorKind, Form, GroupFlags, List, Occlusion, Output, OutputSizes, SKIP_GROUP};

#[track_caller]
fn assert_farthest_first(world: &World, viewer: &Viewer, target: &Target) {
    for range in target.draws_in_order().chunk_by(|a, b| (a.0.group, a.0.mirrored) == (b.0.group, b.0.mirrored)) {
        assert!(
            ascends(ROUNDING, range.iter().map(|(it, _)| -depth(world, viewer, it.value, Vec3::ZERO))),
            "{range:?}"
        );
    }
}

#[test]
fn each_range_is_farthest_first_over_all_its_batches_and_both_phases() {
    each_rig(|rig| {
        let Crowd { mut world, .. } = Crowd::new(rig, 800);
        let maps = [Default::default(), world.scene.create_group_map(&[1, 1, SKIP_GROUP]).unwrap()];
        for case in 0..4 {
            let (fades, first_instance) = (case % 3 == 0, case == 1 && rig.context.info().first_instance);
            let wanted = Output { fades, first_instance, group_map: maps[case / 2], ..Output::default() };
            let mut viewer = Viewer::new(&world, cameras()[case % 2]);
            (viewer.cull.detail, viewer.cull.no_exact_size) = (Some(Detail { fade: 0.5, ..Detail::default() }), true);
            (1..3).for_each(|group| world.set_group(group, GroupFlags::empty()));
            let plain = [world.target(wanted)];
            viewer.fill_both_phases(&plain);
            let (expected, opaque): (Vec<_>, Vec<_>) =
                plain[0].faded_draws().into_iter().partition(|it| it.0.group != 0);

            (1..3).for_each(|group| world.set_group(group, GroupFlags::BACK_TO_FRONT));
            let (others, form) = (world.target(wanted), Form::BackToFront);
            let sorted =
                Target::sized(rig, &world.scene, Output { form, ..wanted }, 4, |it| it.counts *= case as u64 % 2);
            let targets = [sorted, others];
            viewer.fill_both_phases(&targets);
            assert_same(&targets[0].faded_draws(), &expected, case);
            assert_same(&targets[1].faded_draws(), &opaque, case);
            assert_farthest_first(&world, &viewer, &targets[0]);
            assert!(expected.len() > 30 && (case != 0 || expected.iter().any(|it| it.1 != 1.0)));
        }
    });
}

#[test]
fn both_windings_of_a_two_sided_group_share_a_range() {
    each_rig(|rig| {
        let Crowd { mut world, .. } = Crowd::new(rig, 400);
        let found = [(GroupFlags::empty(), 2), (GroupFlags::TWO_SIDED, 1)].map(|(sides, ranges)| {
            world.set_group(0, GroupFlags::BACK_TO_FRONT | sides);
            let (targets, viewer) = ([world.target(of_form(Form::BackToFront))], Viewer::new(&world, cameras()[0]));
            viewer.fill_both_phases(&targets);
            assert_eq!(targets[0].layout.ranges().len(), ranges);
            assert_farthest_first(&world, &viewer, &targets[0]);
            targets[0].values()
        });
        assert!(found[0] == found[1] && found[0].iter().any(|slot| world.instances[slot].1.is_mirrored()));
    });
}

#[test]
fn a_short_output_stays_sorted_and_says_what_it_needed() {
    each_rig(|rig| {
        let Crowd { mut world, .. } = Crowd::new(rig, 400);
        world.set_group(0, GroupFlags::BACK_TO_FRONT | GroupFlags::TWO_SIDED);
        let cuts: [fn(&mut OutputSizes); 3] =
            [|it| it.commands = 20 * 9, |it| it.instances = 4 * 9, |it| (it.commands, it.counts) = (20 * 9, 0)];
        for cut in cuts {
            let (wanted, mut viewer) = (of_form(Form::BackToFront), Viewer::new(&world, cameras()[0]));
            let targets = [world.target(wanted), Target::sized(rig, &world.scene, wanted, 4, cut)];
            viewer.cull.stable_order = true;
            let (it, [whole, short]) =
                (viewer.fill_both_phases(&targets), targets.each_ref().map(Target::draws_in_order));
            assert_eq!((it.overflowed, it.needed[1].commands), (2, 20 * whole.len() as u64));
            assert_eq!(short, whole[..9]);
        }
    });
}

#[test]
fn only_the_late_stage_writes_it_and_the_frame_cannot_end_without_that() {
    each_rig(|rig| {
        let (mut world, wanted) = (World::new(rig), of_form(Form::BackToFront));
        let quad = world.mesh(&Shape::quad());
        let [near, far, _] = [-5.0, -9.0, 5.0].map(|z| world.add(quad, at(0.0, 0.0, z)));
        world.scene.commit().unwrap();
        refused(world.scene.layout(&wanted), ErrorKind::InvalidState, "back to front");
        world.set_group(0, GroupFlags::BACK_TO_FRONT);
        let (target, viewer) = (world.target(wanted), Viewer::new(&world, camera(33, 33)));
        let cull = Cull { outputs: &[target.output], occlusion: Occlusion::Off, ..viewer.cull };
        rig.frame(|recorder| {
            let early = Cull { outputs: &[Output { list: List::Early, ..target.output }], ..cull };
            refused(viewer.view.cull_early(&early, recorder.library()), ErrorKind::InvalidArgument, "list");
            viewer.view.cull_early(&cull, recorder.library()).unwrap();
            refused(rig.context.end_frame(), ErrorKind::InvalidState, "late");
            recorder.wait();
            assert!(target.words().concat().iter().all(|&word| word == GUARD));
            viewer.view.cull_late(None, recorder.library()).unwrap();
        });
        assert_eq!(target.words()[1][..2], [far, near]);
        assert_eq!(target.values(), [near, far]);
    });
}
