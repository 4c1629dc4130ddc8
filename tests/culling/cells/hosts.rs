//! What cells ask of a host and its device.

use super::support::{field, walled_in};
use crate::support::watch::{each_watched, watch};
use crate::support::{cells::with_cells, heap::allocations, *};
use cullis::{ContextOptions, Cull, Frame};
use fastrand::Rng;

#[test]
fn a_prewarmed_scene_with_cells_makes_no_pipeline_and_allocates_nothing_while_still() {
    each_watched(false, |rig, _| {
        rig.context.prewarm(cullis::Features::OCCLUSION | cullis::Features::CELLS).unwrap();
        let (mut world, pipelines) = (World::new(rig), watch(|watch| watch.pipelines));
        let cube = world.mesh(&Shape::cube());
        field(257, &mut Rng::with_seed(1)).into_iter().for_each(|place| _ = world.add(cube, place));
        let mut viewer = walled_in(&world);
        let statistics = viewer.settle(&world).statistics;
        assert!(statistics.drawn_early > 20 && statistics.visited < 2000, "{statistics:?}");

        let lists = Lists::new(rig, &world.scene);
        let counts = [(); 6].map(|()| {
            let mut recorder = rig.recorder();
            recorder.host();
            let before = (allocations(), watch(|watch| watch.requests));
            world.scene.commit().unwrap();
            rig.context.begin_frame(&Frame { latency: 1, ..Frame::default() }).unwrap();
            viewer.view.cull_early(&Cull { outputs: &lists.outputs, ..viewer.cull }, recorder.library()).unwrap();
            viewer.view.cull_late(Some(&viewer.depth.depth), recorder.library()).unwrap();
            rig.context.end_frame().unwrap();
            let made = (allocations() - before.0, watch(|watch| watch.requests) - before.1);
            drop(recorder.submit());
            made
        });
        assert_eq!((&counts[4..], watch(|watch| watch.pipelines)), (&[(0, 0); 2][..], pipelines), "{counts:?}");
    });
}

#[test]
fn the_sparsest_cells_of_a_full_scene_fit_a_small_device() {
    let options = ContextOptions { max_binding_bytes: 1 << 17, max_workgroups: 2, ..with_cells().options };
    let rig = Rig::open(Backend::Vulkan, Setup { options, ..Setup::default() });
    let mut world = World::new(&rig);
    let (cube, most) = (world.mesh(&Shape::cube()), rig.context.info().max_instances);
    let mut viewer = Viewer::new(&world, camera(64, 64));
    // Each round fills the scene along a new line, and thins that to what just keeps its cells alive.
    for round in 0..8 {
        let room = most - world.instances.len() as u32;
        let line =
            Vec::from_iter((0..room).map(|step| {
                world.add(cube, scaled(0.5, [2.0 * step as f32 - 20.0, 0.0, -20.0 - 5000.0 * round as f32]))
            }));
        let statistics = viewer.draw(&world).statistics;
        assert!(statistics.drawn_early != 0 && statistics.rejected_frustum != 0 && statistics.instances == most);
        line.iter().enumerate().filter(|(at, _)| at % 9 > 3).for_each(|(_, &slot)| world.remove(slot));
    }
    rig.gpu.assert_clean();
}
