//! The modes of occlusion, and the settings and depth formats that bear on it.

use crate::support::walls::{assert_gap_shows, paint_wall};
use crate::support::{scenes::doorway, *};
use cullis::{Camera, CameraFlags, Cull, List, Occlusion};

#[test]
fn without_occlusion_depth_is_ignored_and_the_history_dropped() {
    each_rig(|rig| {
        let (mut world, mut viewer) = doorway(rig);
        let behind = world.add(world.instances[&0].1.mesh, at(0.0, 0.0, 10.0));
        viewer.draw(&world);
        assert_eq!(viewer.draw(&world).all, [0, 2]);
        viewer.cull.occlusion = Occlusion::Off;
        for _ in 0..2 {
            let culled = viewer.draw(&world);
            assert!(culled.early == [0, 1, 2, 3] && !culled.keeps(behind) && culled.statistics.deferred == 0);
        }
        // A pyramid from before the pause could be of any age, which this mode could not make up for.
        viewer.cull.occlusion = Occlusion::LastFrame;
        assert_eq!(viewer.draw(&world).early, [0, 1, 2, 3]);
        assert_eq!(viewer.draw(&world).all, [0, 2]);
    });
}

#[test]
fn last_frame_occlusion_is_one_frame_late() {
    each_rig(|rig| {
        let (mut world, mut viewer) = doorway(rig);
        viewer.cull.occlusion = Occlusion::LastFrame;
        assert_eq!(viewer.draw(&world).early, [0, 1, 2, 3]);
        let culled = viewer.draw(&world);
        assert_eq!((culled.all, culled.statistics.rejected_occlusion, culled.statistics.deferred), (vec![0, 2], 2, 0));
        world.remove(0);
        assert_eq!(viewer.draw_lossy(&world).all, [2]);
        assert_eq!(viewer.draw(&world).early, [1, 2]);
    });
}

#[test]
fn last_frame_occlusion_keeps_what_turns_into_view() {
    each_rig(|rig| {
        let (mut world, camera) = (World::new(rig), camera(128, 128));
        let quad = world.mesh(&Shape::quad());
        world.add(quad, camera.over(100.0..110.0, 60.0..70.0, 50.0));
        let entering = [120.0..136.0, 140.0..150.0].map(|x| world.add(quad, camera.over(x, 60.0..70.0, 50.0)));
        let mut viewer = Viewer::new(&world, camera);
        viewer.cull.occlusion = Occlusion::LastFrame;
        paint_wall(&viewer, 10.0, |_, _, _| false);
        viewer.frame(&world);
        viewer.cull.camera = camera.posed(Mat4::from_rotation_y(-0.4));
        assert_eq!(viewer.frame(&world).all, entering);
    });
}

#[test]
fn nothing_is_deferred_without_a_list_to_take_it() {
    each_rig(|rig| {
        let (world, mut viewer) = doorway(rig);
        viewer.draw(&world);
        let lists = Lists::new(rig, &world.scene);
        for (occlusion, kept) in [(Occlusion::TwoPhase, &[0, 1, 2, 3][..]), (Occlusion::LastFrame, &[0, 2])] {
            let cull = Cull { outputs: &lists.outputs[..1], occlusion, ..viewer.cull };
            rig.frame(|recorder| viewer.view.cull_early(&cull, recorder.library()).unwrap());
            assert_eq!(lists.slots(List::Early), kept);
        }
    });
}

#[test]
fn a_camera_cut_ignores_the_history_once() {
    each_rig(|rig| {
        for occlusion in [Occlusion::TwoPhase, Occlusion::LastFrame] {
            let (mut world, mut viewer) = doorway(rig);
            viewer.cull.occlusion = occlusion;
            viewer.draw(&world);
            world.remove(0);
            viewer.cull.camera_cut = true;
            let cut = viewer.draw(&world);
            assert!(cut.keeps(1) && cut.keeps(2) && (occlusion == Occlusion::TwoPhase || cut.early == [1, 2, 3]));
            viewer.cull.camera_cut = false;
            viewer.draw(&world);
            assert_eq!(viewer.draw(&world).all, [1, 2]);
        }
    });
}

#[test]
fn a_pyramid_rebuilt_after_the_late_draws_holds_them() {
    each_rig(|rig| {
        for rebuilds in [false, true] {
            let (mut world, mut viewer) = doorway(rig);
            viewer.rebuilds = rebuilds;
            let farther = world.add(world.instances[&0].1.mesh, scaled(0.5, [0.0, 0.0, -28.0]));
            world.edit(1, |it| it.transform = scaled(4.0, [0.0, 0.0, -20.0]));
            world.edit(0, |it| it.transform = between([-4.0, -4.0, -5.1], [4.0, 4.0, -5.0]));
            viewer.draw(&world);
            world.remove(0);
            assert_eq!(viewer.draw(&world).late, [1, farther]);
            assert_eq!(viewer.draw(&world).keeps(farther), !rebuilds);
            assert_eq!(viewer.draw(&world).all, [1, 2]);
        }
    });
}

#[test]
fn every_depth_format_occludes() {
    each_rig(|rig| {
        let formats = [Format::D16, Format::D24, Format::D24S8, Format::D32, Format::R32F];
        for (format, samples) in formats.into_iter().flat_map(|format| [(format, 1), (format, 4)]) {
            if rig.gpu.supports_depth(format, samples) {
                let (mut world, _) = doorway(rig);
                let mut viewer = Viewer::with_depth(&world, Camera { samples, ..camera(99, 71) }, format, [99, 71]);
                viewer.draw(&world);
                assert_eq!(viewer.draw(&world).all, [0, 2], "{format:?} x {samples}");
                world.remove(0);
                assert_eq!(viewer.draw(&world).all, [1, 2], "{format:?} x {samples}");
            }
        }
    });
}

#[test]
fn multisampled_depth_may_come_resolved() {
    each_rig(|rig| {
        let (mut world, camera) = (World::new(rig), camera(70, 50));
        let quad = world.mesh(&Shape::quad());
        // It covers sample 0 of its pixel, and not the centre.
        let seen = world.add(quad, camera.over(40.3..40.45, 20.05..20.2, 50.0));
        world.add(quad, camera.over(10.0..12.0, 20.0..22.0, 50.0));
        let mut viewer = Viewer::with_depth(&world, camera, Format::R32F, [70, 50]);
        viewer.cull.camera.samples = 4;
        assert_gap_shows(&world, &mut viewer, |x, y, _| (x, y) == (40, 20), &[seen]);
    });
}

#[test]
fn the_depth_margin_keeps_what_a_bias_brings_forward() {
    each_rig(|rig| {
        for flags in [CameraFlags::empty(), CameraFlags::REVERSED_DEPTH] {
            let (mut world, camera) = (World::new(rig), Optics { flags, ..Optics::default() }.camera(64, 64));
            let quad = world.mesh(&Shape::quad());
            let [biased, _] = [11.0, 13.0].map(|distance| world.add(quad, at(0.0, 0.0, -distance)));
            let mut viewer = Viewer::new(&world, camera);
            paint_wall(&viewer, 10.0, |_, _, _| false);
            assert_eq!(viewer.settle(&world).all, []);
            viewer.cull.camera.depth_margin = (camera.depth_at(12.0) - camera.depth_at(10.0)).abs();
            assert_eq!(viewer.frame(&world).all, [biased]);
            assert_eq!(viewer.frame(&world).early, [biased]);
        }
    });
}

#[test]
fn the_pixel_margin_reaches_past_edges_and_occluders() {
    each_rig(|rig| {
        let (mut world, camera) = (World::new(rig), camera(128, 128));
        let quad = world.mesh(&Shape::quad());
        let columns = [52.0..58.0, 134.0..140.0, 100.8..101.2, 20.0..26.0, 150.0..156.0];
        let slots = columns.map(|columns| world.add(quad, camera.over(columns, 60.0..66.0, 50.0)));
        let mut viewer = Viewer::new(&world, camera);
        paint_wall(&viewer, 10.0, |x, _, _| x >= 64);
        assert_eq!(viewer.settle(&world).all, []);
        viewer.cull.camera.pixel_margin = 8.0;
        assert_eq!(viewer.frame(&world).all, slots[..3]);
        assert_eq!(viewer.frame(&world).early, slots[..3]);
    });
}

#[test]
fn clamped_depth_has_no_near_or_far_plane() {
    each_rig(|rig| {
        for reversed in [CameraFlags::empty(), CameraFlags::REVERSED_DEPTH] {
            for orthographic in [false, true] {
                let optics = Optics { near: 5.0, far: 20.0, orthographic, flags: reversed, ..Optics::default() };
                let (mut world, camera) = (World::new(rig), optics.camera(64, 64));
                let quad = world.mesh(&Shape::quad());
                let mut add = |x: f32, distance| world.add(quad, camera.over(x..x + 4.0, 30.0..34.0, distance));
                let (too_near, too_far, between) = (add(8.0, 2.0), add(50.0, 40.0), add(50.0, 15.0));
                let _hidden_and_outside = (add(8.0, 40.0), add(90.0, 40.0));
                let mut viewer = Viewer::new(&world, camera);
                paint_wall(&viewer, 10.0, |x, _, _| x >= 32);
                assert_eq!(viewer.settle(&world).all, [between]);
                viewer.cull.camera.flags |= CameraFlags::DEPTH_CLAMP;
                assert_eq!(viewer.settle(&world).early, [too_near, too_far, between]);
                assert_eq!(viewer.frame(&world).late, []);
            }
        }
    });
}
