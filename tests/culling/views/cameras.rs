//! Viewports and projections beyond the usual.

use super::support::{drawn, lopsided};
use crate::support::*;
use cullis::{Camera, CameraFlags, Viewport};
use glam::dvec4;

#[test]
fn any_viewport_keeps_the_same() {
    each_rig(|rig| {
        let mut world = World::new(rig);
        let seen = lopsided(&mut world);
        let rectangles = [
            [37.0, 21.0, 90.0, 70.0],
            [10.25, 3.75, 99.5, 80.125],
            [5.0, 95.0, 100.0, -90.0],
            [0.5, 80.5, 90.75, -77.25],
            [-0.4, -0.3, 131.0, 101.0],
            [-20.0, -10.0, 140.0, 110.0],
        ];
        for [x, y, width, height] in rectangles {
            for flags in [CameraFlags::empty(), CameraFlags::Y_UP | CameraFlags::REVERSED_DEPTH] {
                let viewport = Viewport { x, y, width, height, ..Viewport::default() };
                let camera = Camera { viewport, ..Optics { flags, ..Optics::default() }.camera(1, 1) };
                let mut viewer = Viewer::with_depth(&world, camera, Format::D32, [131, 101]);
                viewer.draw(&world);
                assert_eq!(viewer.draw(&world).all, seen, "{viewport:?}, {flags:?}");
            }
        }
    });
}

#[test]
fn any_depth_range_keeps_the_same() {
    each_rig(|rig| {
        let mut world = World::new(rig);
        let seen = lopsided(&mut world);
        for [min_depth, max_depth] in [[0.25, 0.75], [0.9, 1.0], [0.0, 0.1], [1.0, 0.0], [0.8, 0.3]] {
            for flags in (0..4).map(CameraFlags::from_bits_retain) {
                let mut camera = Optics { flags, ..Optics::default() }.camera(80, 80);
                camera.viewport = Viewport { min_depth, max_depth, ..camera.viewport };
                if min_depth > max_depth {
                    camera.flags.toggle(CameraFlags::REVERSED_DEPTH);
                }
                assert_eq!(drawn(&world, camera), seen, "{min_depth} to {max_depth}, {flags:?}");
            }
        }
    });
}

#[test]
fn an_orthographic_view_may_start_behind_the_eye() {
    each_rig(|rig| {
        let mut world = World::new(rig);
        let cube = world.mesh(&Shape::cube());
        let wall = between([0.0, 0.0, 5.0], [10.0, 10.0, 6.0]);
        let seen = [wall, at(5.0, 5.0, 15.0), at(-5.0, 5.0, -40.0), at(10.5, -5.0, 0.0), at(-5.0, -5.0, 20.5)];
        let seen = seen.map(|transform| world.add(cube, transform));
        for [x, y, z] in [[5.0, 5.0, 0.0], [12.0, -5.0, 0.0], [-5.0, 0.0, 22.0], [-5.0, 0.0, -52.0]] {
            world.add(cube, at(x, y, z));
        }
        for flags in (0..8).map(CameraFlags::from_bits_retain) {
            let optics = Optics { orthographic: true, near: -20.0, far: 50.0, flags, ..Optics::reaching(10.0, 10.0) };
            assert_eq!(drawn(&world, optics.camera(96, 96)), seen, "{flags:?}");
        }
    });
}

#[test]
fn an_oblique_near_plane_clips() {
    each_rig(|rig| {
        let mut world = World::new(rig);
        let cube = world.mesh(&Shape::cube());
        // The plane is at depth 10 on the axis, and deeper towards +X.
        let projection = oblique(Optics::default().matrix(), dvec4(-0.5, 0.0, -1.0, -10.0));
        let wall = between([-20.0, -20.0, -21.0], [0.0, 20.0, -20.0]);
        let seen = [wall, scaled(0.5, [-6.0, 0.0, -9.0]), at(4.0, 4.0, -12.0), at(15.0, 0.0, -40.0)];
        let seen = seen.map(|transform| world.add(cube, transform));
        for transform in [scaled(0.5, [8.0, 0.0, -12.0]), at(0.0, 0.0, -5.0), at(-20.0, 0.0, -40.0)] {
            world.add(cube, transform);
        }
        assert_eq!(drawn(&world, Camera { projection: projection.as_mat4().to_cols_array(), ..camera(96, 96) }), seen);
    });
}

#[test]
fn a_sheared_orthographic_projection_looks_aslant() {
    each_rig(|rig| {
        let mut world = World::new(rig);
        let cube = world.mesh(&Shape::cube());
        let mut camera = Optics { orthographic: true, ..Optics::reaching(10.0, 10.0) }.camera(96, 96);
        // Each unit of depth moves the picture a unit towards -X.
        camera.projection[8] = 0.1;
        let seen = [between([5.0, 0.0, -10.1], [15.0, 10.0, -10.0]), at(30.0, -5.0, -30.0)];
        let seen = seen.map(|transform| world.add(cube, transform));
        let _hidden_and_outside = [at(30.0, 5.0, -30.0), at(0.0, -5.0, -30.0)].map(|it| world.add(cube, it));
        assert_eq!(drawn(&world, camera), seen);
    });
}

#[test]
fn a_view_matrix_may_scale() {
    each_rig(|rig| {
        for scale in [1e-4, 1e4] {
            let mut world = World::new(rig);
            let seen = lopsided(&mut world);
            let pose =
                Mat4::from_rotation_x(1.0) * Mat4::from_scale(vec3(scale, 3.0 * scale, scale)) * at(5.0, 6.0, 7.0);
            for slot in 0..world.instances.len() as u32 {
                world.edit(slot, |it| it.transform = pose * it.transform);
            }
            assert_eq!(drawn(&world, camera(80, 80).posed(pose)), seen, "{scale}");
        }
    });
}
