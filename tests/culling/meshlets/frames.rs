//! Meshes that change, with frames in flight and frames abandoned.

use super::support::half_seen;
use crate::support::target::{Target, assert_same};
use crate::support::{meshlet_viewer::whole, walls::paint_wall, *};
use cullis::{Cull, Form, Frame};

/// Records a frame of both stages, and ends it. The result has not been submitted.
fn record<'r>(world: &World<'r>, viewer: &Viewer, form: Form) -> (u64, Recorder<'r>, Target<'r>) {
    world.scene.commit().unwrap();
    let (target, mut recorder) = (Target::of_form(world.rig, &world.scene, form), world.rig.recorder());
    let number = world.rig.context.begin_frame(&Frame::default()).unwrap();
    viewer.view.cull_early(&Cull { outputs: &[target.output], ..viewer.cull }, recorder.library()).unwrap();
    viewer.view.cull_late(Some(&viewer.depth.depth), recorder.library()).unwrap();
    recorder.catch_up();
    (number, recorder, target)
}

#[test]
fn changed_meshlets_show_in_that_frame() {
    each_rig(|rig| {
        let mut world = World::new(rig);
        let [before, mesh, after] = [7, 3, 40].map(|seen| world.mesh(&half_seen(seen)));
        [before, mesh, after].into_iter().for_each(|mesh| _ = world.add(mesh, Mat4::IDENTITY));
        let mut viewer = Viewer::new(&world, camera(64, 64));
        viewer.draw_parts(&world);
        let changes = [
            (half_seen(1100), 0..1100),
            (half_seen(20).moved(Vec3::X * -50.0), 20..40),
            (Shape::cube().moved(Vec3::Z * -30.0 + Vec3::Y * 20.0), 0..0),
            (Shape { group: 9, ..half_seen(2).with_own_vertices() }, 0..2),
        ];
        for (shape, seen) in changes {
            world.replace_mesh(mesh, &shape);
            let kept = viewer.draw_parts(&world);
            assert_eq!(kept.parts.len(), usize::from(seen.is_empty()));
            assert_eq!([0, 1, 2].map(|slot| kept.of(slot)), [0..7, seen, 0..40].map(Vec::from_iter));
        }
        world.edit(0, |it| it.mesh = after);
        assert_eq!(viewer.draw_parts(&world).of(0).len(), 40);
    });
}

#[test]
fn only_changed_meshlets_travel() {
    each_rig(|rig| {
        let mut world = World::new(rig);
        let [large, small] = [5000, 10].map(|seen| world.mesh(&half_seen(seen)));
        [large, small].into_iter().for_each(|mesh| _ = world.add(mesh, Mat4::IDENTITY));
        let mut viewer = Viewer::new(&world, camera(64, 64));
        viewer.cull.occlusion = cullis::Occlusion::Off;
        let uploaded = |world: &World<'_>, seen: usize| {
            let (number, recorder, target) = record(world, &viewer, Form::MeshletList);
            rig.context.end_frame().unwrap();
            drop(recorder.submit());
            rig.finished(number);
            assert_eq!(target.pairs().len(), seen);
            viewer.view.statistics().unwrap().unwrap().uploaded_bytes
        };
        let everything = uploaded(&world, 5010);
        assert!(everything > 160_000 && uploaded(&world, 5010) == 0, "{everything}");
        world.replace_mesh(small, &half_seen(9));
        assert!((1..4000).contains(&uploaded(&world, 5009)));
        world.edit(0, |it| it.transform = at(0.0, 1.0, 0.0));
        assert!((1..200).contains(&uploaded(&world, 5009)));
        // Growth copies on the GPU.
        let another = world.mesh(&half_seen(5000));
        world.add(another, Mat4::IDENTITY);
        assert!(uploaded(&world, 10_009) < everything * 5 / 4);
    });
}

#[test]
fn frames_in_flight_keep_the_meshlets_that_they_were_recorded_with() {
    each_rig_and_replay(|rig| {
        let mut world = World::new(rig);
        let (replaced, mut renewed) = (world.mesh(&half_seen(1)), world.mesh(&half_seen(1)));
        [replaced, renewed].into_iter().for_each(|mesh| _ = world.add(mesh, Mat4::IDENTITY));
        let viewer = Viewer::new(&world, camera(64, 64));
        paint_wall(&viewer, 1.0, |_, _, _| true);
        let sizes = [(40, 3), (3, 40), (40, 33), (2000, 1), (5, 1500), (5, 5), (1200, 700), (1, 6000), (33, 2)];
        let frames = sizes.into_iter().zip(crate::support::meshlet_target::MESHLET_FORMS.into_iter().cycle()).map(
            |((a, b), form)| {
                world.replace_mesh(replaced, &half_seen(a));
                world.remove(1);
                world.scene.destroy_mesh(renewed).unwrap();
                renewed = world.mesh(&half_seen(b).with_own_vertices());
                world.add(renewed, Mat4::IDENTITY);
                let frame = record(&world, &viewer, form);
                rig.context.end_frame().unwrap();
                (frame, [whole([0], a), whole([1], b)].concat())
            },
        );
        let frames = Vec::from_iter(frames);
        drop((world, viewer.view));
        rig.context.frames_finished(0).unwrap();
        let mut newest = 0;
        for ((number, recorder, target), expected) in frames {
            drop(recorder.submit());
            assert_same(&target.pairs(), &expected, number);
            newest = number;
        }
        rig.finished(newest);
    });
}

#[test]
fn meshlets_of_an_abandoned_frame_are_sent_again() {
    each_rig(|rig| {
        let mut world = World::new(rig);
        let mesh = world.mesh(&half_seen(5));
        world.add(mesh, Mat4::IDENTITY);
        let mut viewer = Viewer::new(&world, camera(64, 64));
        paint_wall(&viewer, 1.0, |_, _, _| true);
        let mut others = Vec::new();
        for (seen, abandoned) in [(5, 1), (4, 1), (1500, 1), (70, 3), (9000, 2)] {
            for round in 0..abandoned {
                world.replace_mesh(mesh, &half_seen(seen + abandoned - 1 - round));
                let other = world.mesh(&half_seen(2 + round));
                others.extend(whole([world.add(other, Mat4::IDENTITY)], 2 + round));
                let (_, recorder, target) = record(&world, &viewer, Form::MeshletIndices);
                drop(recorder);
                rig.context.abandon_frame().unwrap();
                drop(target);
            }
            let expected = [whole([0], seen), others.clone()].concat();
            assert_same(&viewer.frame_parts(&world).early, &expected, (seen, "at once"));
            assert_same(&viewer.frame_parts(&world).early, &expected, (seen, "a frame later"));
        }
    });
}

#[test]
fn an_uncommitted_mesh_does_not_overwrite_the_one_that_it_replaces() {
    each_rig(|rig| {
        let mut world = World::new(rig);
        let mesh = world.mesh(&half_seen(50));
        world.add(mesh, Mat4::IDENTITY);
        world.scene.commit().unwrap();
        let (mut viewer, target) =
            (Viewer::new(&world, camera(64, 64)), Target::of_form(rig, &world.scene, Form::MeshletList));
        viewer.cull.occlusion = cullis::Occlusion::Off;
        for _ in 0..2 {
            world.replace_mesh(mesh, &half_seen(50).moved(Vec3::X * -50.0));
            viewer.stages(&[target.output], |_, _| {});
            assert_eq!(target.pairs(), whole([0], 50));
        }
        assert_eq!(viewer.draw_parts(&world).of(0), Vec::from_iter(50..100));
    });
}
