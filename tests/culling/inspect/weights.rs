//! What occlusion saved, and what it cost.

use crate::support::{lods::ladder, target::of_form, walls::paint_wall, *};
use cullis::{Cull, Form, Frame, Occlusion};

#[test]
fn triangles_drawn_and_hidden_count_whole_instances_at_full_detail() {
    each_rig(|rig| {
        let mut world = World::new(rig);
        // Of 2, 12 and 48 + 12 triangles.
        let meshes = [Mesh::of([Shape::quad()]), ladder(&[0.001]), Mesh::of([Shape::ball(1, 0.0), Shape::cube()])];
        for mesh in meshes.map(|mesh| world.compound(mesh)) {
            for (count, x, z) in [(100, -8.0, -20.0), (10, 8.0, -20.0), (1, 0.0, -5.0), (3, 0.0, 20.0)] {
                (0..count).for_each(|_| _ = world.add(mesh, at(x, 0.0, z)));
            }
        }
        for lending in [Lending::Phases, Lending::Every] {
            let mut viewer = crate::support::lods::viewer(&world, camera(64, 64));
            viewer.lending = lending;
            for (open, is_weighed, expected) in
                [(64, true, [111, 0]), (64, true, [1, 110]), (32, true, [11, 100]), (32, false, [0, 0])]
            {
                paint_wall(&viewer, 10.0, |x, _, _| x >= open);
                viewer.cull.weigh = is_weighed;
                let it = viewer.frame_parts(&world).statistics;
                assert_eq!([it.triangles_drawn, it.triangles_occluded], expected.map(|count| 74 * count), "{it:?}");
            }
        }
    });
}

#[test]
fn the_cost_of_occlusion_is_the_pyramid_and_the_late_stage_of_a_timed_frame() {
    each_rig(|rig| {
        let Crowd { world, .. } = Crowd::new(rig, 100);
        let (target, viewer) = (world.target(of_form(Form::Batches)), Viewer::new(&world, camera(64, 64)));
        paint_wall(&viewer, 10.0, |x, _, _| x < 32);
        for (timed, occlusion) in [(false, Occlusion::TwoPhase), (true, Occlusion::TwoPhase), (true, Occlusion::Off)] {
            let (number, mut recorder) =
                (rig.context.begin_frame(&Frame { timed, ..Frame::default() }).unwrap(), rig.recorder());
            viewer
                .view
                .cull_early(&Cull { outputs: &[target.output], occlusion, ..viewer.cull }, recorder.library())
                .unwrap();
            if occlusion != Occlusion::Off {
                viewer.view.cull_late(Some(&viewer.depth.depth), recorder.library()).unwrap();
            }
            rig.context.end_frame().unwrap();
            drop(recorder.submit());
            rig.finished(number);
            let it = viewer.view.statistics().unwrap().unwrap();
            assert_eq!(it.occlusion_ns, it.pyramid_ns + it.late_ns);
            let is_measured = timed && occlusion != Occlusion::Off;
            assert_eq!(
                (it.occlusion_ns != 0, it.rejected_occlusion != 0),
                (is_measured && rig.context.info().timestamps, is_measured)
            );
        }
    });
}
