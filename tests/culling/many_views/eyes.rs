//! Several cameras in one view: its outputs hold what any of them sees, each thing once.

use crate::support::lods::{ladder, levels};
use crate::support::{target::assert_same, walls::paint_wall, *};
use cullis::{Camera, CameraFlags, Occlusion, Shadow, Viewport};
use std::collections::BTreeSet;

fn stereo<'r>(world: &World<'r>, apart: f32) -> Viewer<'r> {
    let right = Optics { flags: CameraFlags::REVERSED_DEPTH, ..Optics::default() }.camera(75, 75);
    let mut viewer = Viewer::new(world, camera(96, 96).posed(at(-apart / 2.0, 0.0, 0.0)));
    viewer.eyes.push(Viewer::new(world, right.posed(at(apart / 2.0, 0.0, 0.0))));
    viewer
}

#[test]
fn what_only_one_eye_sees_is_in_the_shared_list_once() {
    each_rig(|rig| {
        let mut world = World::new(rig);
        let cube = world.mesh(&Shape::cube());
        for x in [-11.0, 0.0, 11.0, 14.0, -14.0] {
            world.add(cube, scaled(0.3, [x, 0.0, -10.0]));
        }
        let mut viewer = stereo(&world, 4.0);
        for lending in [Lending::Phases, Lending::Every, Lending::Whole] {
            viewer.lending = lending;
            let culled = viewer.draw(&world);
            assert_eq!((culled.all, culled.statistics.rejected_frustum), (vec![0, 1, 2], 2));
        }
        viewer.eyes.clear();
        assert_eq!(viewer.draw(&world).all, [0, 1]);
    });
}

#[test]
fn the_lists_of_up_to_16_cameras_are_the_union_of_their_own() {
    each_rig(|rig| {
        let Crowd { world, mut rng, .. } = Crowd::new(rig, 400);
        let mut viewers = Vec::from_iter((0..16).map(|number| {
            let eye = crate::support::rng::Draw::vector(&mut rng, 2.0);
            let lens = Optics::reaching(0.25, 0.25).camera(20 + number, 30);
            let viewer = Viewer::new(&world, lens.looking(eye, 10.0 * eye));
            paint_wall(&viewer, 15.0, |x, _, _| x < 10);
            viewer
        }));
        let own = Vec::from_iter(viewers.iter_mut().map(|viewer| {
            viewer.frame_parts(&world);
            viewer.frame_parts(&world)
        }));
        let mut shared = viewers.remove(0);
        for count in [2, 5, 16] {
            shared.eyes.extend(viewers.drain(..count - 1 - shared.eyes.len()));
            shared.frame_parts(&world);
            let kept = shared.frame_parts(&world);
            let parts = BTreeSet::from_iter(own[..count].iter().flat_map(|it| &it.parts).map(|it| it.0));
            let meshlets = BTreeSet::from_iter(own[..count].iter().flat_map(|it| &it.all).copied());
            assert_same(&Vec::from_iter(kept.parts.iter().map(|it| it.0)), &Vec::from_iter(parts), count);
            assert_same(&kept.all, &Vec::from_iter(meshlets), count);
            let it = kept.statistics;
            assert!(
                count < 16 || it.rejected_frustum.min(it.rejected_occlusion).min(it.meshlets.drawn_early) != 0,
                "{it:?}"
            );
        }
    });
}

#[test]
fn each_eye_has_its_own_occlusion_and_loses_no_pixel() {
    each_rig(|rig| {
        for shape in [Shape::cube(), Shape::ball(2, 0.1)] {
            let mut world = World::new(rig);
            let [cube, mesh] = [&Shape::cube(), &shape].map(|shape| world.mesh(shape));
            // Seen from the eyes at -3 and 3, it covers x from -15 to 33 and from -33 to 15 at a depth of 20.
            let door = world.add(cube, between([-6.0, -9.0, -5.1], [6.0, 9.0, -5.0]));
            let [left, neither, right] = [-19.0, 0.0, 19.0].map(|x| world.add(mesh, at(x, 0.0, -20.0)));
            let mut viewer = stereo(&world, 6.0);
            let mut draw = |world: &_| {
                let kept = viewer.draw_parts(world);
                let slots = |parts: &[(crate::support::target::Draw, f32)], meshlets: &[[u32; 2]]| {
                    Vec::from_iter(BTreeSet::from_iter(
                        parts.iter().map(|it| it.0.value).chain(meshlets.iter().map(|it| it[0])),
                    ))
                };
                [slots(&kept.parts, &kept.all), slots(&kept.late_parts, &kept.late)]
            };
            draw(&world);
            assert_eq!(draw(&world), [vec![door, left, right], vec![]]);
            // Now only the right eye sees past it.
            world.edit(door, |it| it.transform = between([-9.0, -9.0, -5.1], [0.5, 9.0, -5.0]));
            let [all, late] = draw(&world);
            assert!(all.contains(&neither) && late.contains(&neither), "{all:?}, {late:?}");
            assert_eq!(draw(&world)[0], [door, neither, right]);
        }
    });
}

#[test]
fn a_meshlet_that_faces_either_eye_is_kept_and_an_empty_eye_adds_nothing() {
    each_rig(|rig| {
        let mut world = World::new(rig);
        let facing =
            |angle: f32| at(0.0, 0.0, -10.0) * Mat4::from_rotation_y(angle.to_radians()) * scaled(0.5, [0.0; 3]);
        let quads = world.mesh(&Shape::quads([-90.0, 90.0, 180.0].map(facing)));
        world.add(quads, Mat4::IDENTITY);
        let mut viewer = stereo(&world, 10.0);
        assert_eq!(viewer.draw_parts(&world).of(0), [0, 1]);
        viewer.eyes[0].cull.camera = Camera { viewport: Viewport::new(0, 0), ..Camera::default() };
        assert_eq!(viewer.frame_parts(&world).of(0), [0]);
    });
}

#[test]
fn lods_go_by_the_camera_that_needs_most_and_draw_distances_by_the_first() {
    each_rig(|rig| {
        let mut world = World::new(rig);
        let mesh = world.compound(ladder(&[0.2]));
        let far = Instance::new(mesh, at(30.0, 0.0, -5.0));
        for distances in [[0.0, 0.0], [0.0, 20.0], [20.0, 0.0]] {
            world.insert(Instance { distances: Some(distances), ..far });
        }
        let mut viewer = crate::support::lods::viewer(&world, camera(200, 200));
        viewer.cull.occlusion = Occlusion::Off;
        viewer.eyes.push(Viewer::new(&world, camera(200, 200).posed(at(30.0, 0.0, 0.0))));
        let kept = viewer.frame_parts(&world);
        assert_eq!([0, 1, 2].map(|slot| levels(&kept, slot)), [vec![0], vec![], vec![0]]);
        std::mem::swap(&mut viewer.cull.camera, &mut viewer.eyes[0].cull.camera);
        let kept = viewer.frame_parts(&world);
        assert_eq!([0, 1, 2].map(|slot| levels(&kept, slot)), [vec![0], vec![0], vec![]]);
        // An empty camera has no say, even if it is the first.
        viewer.cull.camera = Camera { viewport: Viewport::new(0, 0), ..Camera::default() };
        viewer.eyes[0].cull.camera = camera(200, 200).posed(at(30.0, 0.0, 10.0));
        let kept = viewer.frame_parts(&world);
        assert_eq!([0, 1, 2].map(|slot| levels(&kept, slot)), [vec![0], vec![0], vec![]]);
        viewer.eyes[0].cull.camera = camera(200, 200).posed(at(30.0, 0.0, 20.0));
        assert_eq!(levels(&viewer.frame_parts(&world), 0), [1]);
    });
}

#[test]
fn one_shadow_list_serves_six_cube_faces() {
    each_rig(|rig| {
        let Crowd { world, .. } = Crowd::new(rig, 150);
        let [first, others @ ..] = cube_faces(Vec3::ZERO, 33).map(|face| Viewer::new(&world, face));
        let mut viewer = first;
        (viewer.eyes, viewer.cull.shadow) = (others.into(), Some(Shadow::default()));
        viewer.draw_parts(&world);
        let it = viewer.draw_parts(&world).statistics;
        assert!(
            it.rejected_frustum == 0 && it.rejected_layers.min(it.rejected_size).min(it.meshlets.drawn_early) != 0,
            "{it:?}"
        );
    });
}
