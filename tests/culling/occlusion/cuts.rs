//! Frames that have no history: large things are drawn early, and the rest is tested against them.

use crate::support::{cells::with_cells, *};
use cullis::{Cull, Frame, List, Occlusion};

/// On either side of the eye: a wall, a pebble before it, and 100 pebbles behind it.
fn two_walls(rig: &Rig) -> (World<'_>, Viewer<'_>) {
    let mut world = World::new(rig);
    let cube = world.mesh(&Shape::cube());
    for side in [-1.0, 1.0] {
        world.add(cube, between([-20.0, -20.0, 10.0 * side - 0.1], [20.0, 20.0, 10.0 * side + 0.1]));
        world.add(cube, scaled(0.1, [0.0, 0.0, 8.0 * side]));
    }
    for number in 0..200 {
        let (x, y) = ((number % 10) as f32 - 4.5, (number / 10 % 10) as f32 - 4.5);
        world.add(cube, scaled(0.3, [x, y, if number < 100 { -30.0 } else { 30.0 }]));
    }
    let viewer = Viewer::new(&world, camera(128, 128));
    (world, viewer)
}

fn large_things_hide_the_rest(rig: &Rig) {
    let (world, mut viewer) = two_walls(rig);
    let first = viewer.draw(&world);
    assert_eq!((first.early.len(), first.statistics.deferred), (102, 0), "it has never built a pyramid");
    let (ahead, behind) = (viewer.cull.camera, camera(128, 128).looking(Vec3::ZERO, Vec3::Z));
    let mut frame = |camera, camera_cut, occlusion| {
        viewer.cull = Cull { camera, camera_cut, occlusion, ..viewer.cull };
        let culled = viewer.draw(&world);
        (culled.early, culled.late)
    };
    assert_eq!(frame(ahead, true, Occlusion::TwoPhase), (vec![0], vec![1]), "a cut");
    assert_eq!(frame(ahead, false, Occlusion::TwoPhase), (vec![0, 1], vec![]));
    assert_eq!(frame(behind, true, Occlusion::TwoPhase), (vec![2], vec![3]), "a cut to the other wall");
    assert_eq!(frame(ahead, false, Occlusion::Off).0.len(), 102);
    assert_eq!(frame(ahead, false, Occlusion::TwoPhase), (vec![0], vec![1]), "after a pause");
}

#[test]
fn after_a_cut_large_things_are_drawn_early_and_hide_the_rest() {
    each_rig(large_things_hide_the_rest);
    each_rig_with(with_cells(), large_things_hide_the_rest);
}

#[test]
fn a_cut_defers_nothing_where_no_late_stage_would_draw_it() {
    each_rig(|rig| {
        let (world, mut viewer) = two_walls(rig);
        let lists = {
            world.scene.commit().unwrap();
            Lists::new(rig, &world.scene)
        };
        let cut = Cull { camera_cut: true, ..viewer.cull };
        let early_alone = |viewer: &Viewer, outputs| {
            rig.frame(|recorder| viewer.view.cull_early(&Cull { outputs, ..cut }, recorder.library()).unwrap());
            lists.slots(List::Early).len()
        };
        // First it has never built a pyramid, and then it has no late list.
        assert_eq!([(); 2].map(|()| early_alone(&viewer, &lists.outputs[..])), [102; 2]);
        viewer.draw(&world);
        assert_eq!(early_alone(&viewer, &lists.outputs[..1]), 102);

        rig.context.begin_frame(&Frame::default()).unwrap();
        viewer.view.cull_early(&Cull { outputs: &lists.outputs, ..cut }, rig.recorder().library()).unwrap();
        assert!(rig.context.end_frame().is_err(), "now it needs the late stage");
        rig.context.abandon_frame().unwrap();
    });
}
