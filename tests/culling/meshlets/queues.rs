//! The view's own queues. A full one may cost time, but never geometry, and never room in an output.

use super::support::{assert_among, in_two_phases, target};
use crate::support::target::{Target, assert_same};
use crate::support::{cuts::built, meshlet_target::MESHLET_FORMS, meshlet_viewer::whole, walls::paint_wall, *};
use cullis::{Detail, Form, GroupFlags, InstanceData, List, Occlusion, Output, SKIP_GROUP, Strided};

fn turned(transform: Mat4) -> Mat4 {
    transform * Mat4::from_rotation_y(std::f32::consts::PI)
}

#[test]
fn panels_that_face_away_take_no_room_from_those_that_do_not() {
    each_rig(|rig| {
        let mut world = World::new(rig);
        let panel = world.mesh(&Shape::sheet(1, 1));
        let places =
            (0..100_000).map(|index| (index, at((index % 300) as f32 - 150.0, (index / 300) as f32 - 150.0, -300.0)));
        let transforms =
            Vec::from_iter(places.map(|(index, it)| if index % 5 == 0 { it } else { turned(it) }.to_cols_array()));
        let data = InstanceData {
            meshes: Some(Strided::repeat(&panel)),
            transforms: Some(cullis::Transforms::Columns4x4((&transforms).into())),
            ..InstanceData::default()
        };
        world.scene.create_instances(100_000, &data).unwrap();
        world.scene.commit().unwrap();
        let mut viewer = Viewer::new(&world, camera(512, 512));
        (viewer.cull.occlusion, viewer.cull.no_exact_size) = (Occlusion::Off, true);
        let list = target(&world, Form::MeshletList, |sizes| sizes.instances = 8 * 20_000);
        let statistics = viewer.fill([&list]);
        assert_same(&list.pairs(), &whole((0..100_000).step_by(5), 1), "with the default budget");
        let counted = statistics.meshlets;
        assert_eq!((statistics.overflowed, statistics.needed[0].instances), (0, 8 * 20_000));
        assert_eq!([counted.rejected_cone, counted.triangles, counted.budget_needed], [80_000, 40_000, 100_000]);
    });
}

/// Trees of every kind in three groups, most of which face away or are outside the view.
fn crowd<'r>(rig: &'r Rig, random: &mut fastrand::Rng) -> World<'r> {
    let mut world = World::new(rig);
    let shapes = [Shape::sheet(1, 1), Shape::sheet(9, 9), Shape::sheet(40, 40), built(&Shape::ball(4, 0.15), 16)];
    let meshes = Vec::from_iter((0..).zip(shapes).map(|(at, shape)| world.mesh(&Shape { group: at % 3, ..shape })));
    for index in 0..60 {
        let place = scaled(2.0 + 4.0 * random.f32(), [random.f32() * 40.0 - 20.0, random.f32() * 20.0 - 10.0, -15.0]);
        let mirrored = place * Mat4::from_scale(vec3(if index % 7 == 0 { -1.0 } else { 1.0 }, 1.0, 1.0));
        world.add(meshes[index % 4], if index % 3 == 0 { mirrored } else { turned(mirrored) });
    }
    // Nothing of these is kept, but each takes a leaf.
    (0..3000).for_each(|_| _ = world.add(meshes[0], turned(at(0.0, 0.0, -4.0))));
    world.scene.commit().unwrap();
    world
}

/// Two frames, each with walls of its own. Gives the statistics of the second.
fn between_walls(viewer: &Viewer, edges: [[u32; 2]; 2], targets: &[Target]) -> cullis::Statistics {
    edges.map(|[first, end]| {
        paint_wall(viewer, 5.0, |x, _, _| (first..end).contains(&x));
        viewer.fill(targets)
    })[1]
}

#[test]
fn both_phases_are_the_same_with_any_budget_in_just_the_room_that_they_need() {
    each_rig(|rig| {
        for seed in 0..6 {
            let mut random = fastrand::Rng::with_seed(seed);
            let mut world = crowd(rig, &mut random);
            if seed == 4 {
                world.set_group(2, GroupFlags::BACK_TO_FRONT);
                world.scene.commit().unwrap();
            }
            let edges = [[random.u32(..60), random.u32(70..100)], [random.u32(50..90), random.u32(110..128)]];
            let viewer = |budget| {
                let mut viewer = Viewer::new(&world, camera(128, 128));
                (viewer.cull.meshlet_budget, viewer.cull.stable_order) = (budget, seed == 5);
                viewer.cull.detail = (seed % 2 == 1).then(Detail::default);
                viewer
            };
            let wanted =
                Output { form: [Form::MeshletList, Form::MeshletIndices][seed as usize % 2], ..Output::default() };
            let roomy = world.targets(wanted);
            let right = between_walls(&viewer(0), edges, &roomy);
            let counted = right.meshlets;
            let hidden = counted.rejected_occlusion + counted.occluded_together;
            assert!(
                counted.drawn_early.min(counted.drawn_late).min(hidden).min(counted.rejected_cone) > 0,
                "{counted:?}"
            );

            for budget in [1, counted.budget_needed / 2, counted.budget_needed - 1, counted.budget_needed] {
                let tight = [0, 1, 2]
                    .map(|at| Target::sized(rig, &world.scene, roomy[at].output, 4, |sizes| *sizes = right.needed[at]));
                let found = between_walls(&viewer(budget), edges, &tight);
                assert_eq!((found.overflowed, found.needed), (0, right.needed), "seed {seed}, budget {budget}");
                assert_eq!(found.meshlets.triangles, counted.triangles, "seed {seed}, budget {budget}");
                for (tight, roomy) in tight.iter().zip(&roomy) {
                    assert_same(&tight.entries(), &roomy.entries(), (seed, budget, tight.output.list));
                    assert!(seed != 5 || tight.entries_in_order() == roomy.entries_in_order(), "budget {budget}");
                }
            }
        }
    });
}

#[test]
fn a_drawn_frame_is_exact_with_no_room_in_the_queues() {
    each_rig(|rig| {
        let mut world = crowd(rig, &mut fastrand::Rng::with_seed(7));
        let wall = world.mesh(&Shape::sheet(3, 3));
        let wall = world.add(wall, at(-0.5, 0.0, -2.0));
        let mut viewer = Viewer::new(&world, camera(128, 128));
        viewer.cull.meshlet_budget = 1;
        let frames = [-0.5, 0.5, 1.0, -1.0].map(|x| {
            world.edit(wall, |it| it.transform = at(x, 0.0, -2.0));
            viewer.draw_parts(&world)
        });
        assert!(!frames[3].late.is_empty() && frames[3].all.len() < frames[0].all.len(), "{:?}", frames[3].statistics);
        assert!(frames.iter().all(|it| it.statistics.meshlets.budget_needed > 1));
    });
}

#[test]
fn a_full_deferred_queue_draws_nothing_that_is_hidden() {
    each_rig(|rig| {
        let mut world = World::new(rig);
        let tile = |index: u32| scaled(2.5, [(index % 16 * 5) as f32 - 37.5, (index / 16 * 5) as f32, 0.0]);
        let sheet = world.mesh(&Shape::quads((0..64).map(tile)));
        (0..40).for_each(|_| _ = world.add(sheet, at(0.0, 0.0, -100.0)));
        // The left edge of each instance shows, and its right half is a node that is deferred.
        let [full, roomy] = [2, 0].map(|budget| {
            let mut viewer = Viewer::new(&world, camera(384, 384));
            viewer.cull.meshlet_budget = budget;
            paint_wall(&viewer, 10.0, |x, _, _| x < 120);
            viewer.frame_parts(&world);
            let behind_wall = viewer.frame_parts(&world).all;
            paint_wall(&viewer, 10.0, |_, _, _| true);
            let kept = viewer.frame_parts(&world);
            assert_same(&kept.all, &whole(0..40, 64), (budget, kept.statistics));
            (behind_wall, kept.late)
        });
        assert!(full == roomy && (1..1280).contains(&full.0.len()) && full.1.len() > 1280);
    });
}

#[test]
fn groups_that_no_output_draws_take_no_room() {
    each_rig(|rig| {
        let mut world = World::new(rig);
        for (group, instances) in [(0, 500), (1, 10), (2, 20)] {
            let panel = world.mesh(&Shape { group, ..Shape::sheet(1, 1) });
            (0..instances).for_each(|_| _ = world.add(panel, at(0.0, 0.0, -5.0)));
        }
        let maps =
            [[SKIP_GROUP, 1, SKIP_GROUP], [SKIP_GROUP, SKIP_GROUP, 2]].map(|it| world.scene.create_group_map(&it));
        world.scene.commit().unwrap();
        let targets = [(0, 10), (1, 20)].map(|(at, room)| {
            let wanted =
                Output { form: Form::MeshletList, group_map: *maps[at].as_ref().unwrap(), ..Output::default() };
            Target::sized(rig, &world.scene, wanted, 0, |sizes| sizes.instances = 8 * room)
        });
        for stable_order in [false, true] {
            let mut viewer = Viewer::new(&world, camera(64, 64));
            (viewer.cull.meshlet_budget, viewer.cull.stable_order) = (1, stable_order);
            assert_eq!(viewer.fill(&targets).overflowed, 0);
            assert_eq!(targets.each_ref().map(Target::pairs), [whole(500..510, 1), whole(510..530, 1)]);
        }
    });
}

#[test]
fn an_output_that_is_too_small_as_well_is_filled_and_told_all_that_was_visible() {
    each_rig(|rig| {
        let mut world = World::new(rig);
        let panel = world.mesh(&Shape::sheet(1, 1));
        for index in 0..400 {
            let place = at((index % 2 * 10) as f32 - 5.0, 0.0, -10.0);
            world.add(panel, if index < 300 { place } else { turned(place) });
        }
        world.scene.commit().unwrap();
        for (form, stable_order) in MESHLET_FORMS.into_iter().flat_map(|form| [(form, false), (form, true)]) {
            let mut viewer = Viewer::new(&world, camera(128, 128));
            (viewer.cull.meshlet_budget, viewer.cull.stable_order) = (1, stable_order);
            let wanted = Output { form, list: List::Early, ..Output::default() };
            let short = Target::sized(rig, &world.scene, wanted, 0, |sizes| sizes.instances = 8 * 50);
            let statistics = in_two_phases(&mut viewer, &[short.output]);
            assert_eq!((statistics.overflowed, statistics.needed[0].instances), (1, 8 * 300), "{form:?}");
            assert_eq!(statistics.needed[0].indices, if form == Form::MeshletIndices { 12 * 600 } else { 0 });
            assert_eq!(short.pairs().len(), 50, "{form:?}");
            assert_among(&short.pairs(), &whole(0..300, 1));
        }
    });
}
