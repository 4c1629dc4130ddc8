//! Cascades, spot lights and cube faces, and the two shadow flags.

use super::support::{cascade, casters, light, seen_by, slots};
use crate::support::{walls::paint_wall, *};
use cullis::{CameraFlags, InstanceFlags, Occlusion, Shadow};

#[test]
fn a_cascade_keeps_casters_before_its_near_plane() {
    each_rig(|rig| {
        for shape in casters() {
            let mut world = World::new(rig);
            let mesh = world.mesh(&shape);
            for [x, y] in [[0.0, 200.0], [0.0, 0.0], [5.0, 1e6], [100.0, 200.0], [0.0, -15.0]] {
                world.add(mesh, at(x, y, -10.0));
            }
            assert_eq!(slots(&Viewer::new(&world, camera(64, 64)).frame_parts(&world)), [1]);
            for flags in (0..4).map(CameraFlags::from_bits_retain) {
                let mut sun = light(&world, cascade(Optics { flags, ..Optics::default() }, 64), Shadow::default());
                for (shadow, kept) in [
                    (Some(Shadow::default()), &[0, 1, 2][..]),
                    (Some(seen_by(camera(64, 64))), &[0, 1, 2]),
                    (None, &[1]),
                ] {
                    sun.cull.shadow = shadow;
                    assert_eq!(slots(&sun.frame_parts(&world)), kept, "{flags:?}, {shadow:?}");
                }
                // The host clamps them onto the near plane, which is before a roof just past it.
                (sun.cull.shadow, sun.cull.occlusion) = (Some(Shadow::default()), Occlusion::TwoPhase);
                paint_wall(&sun, 1.0, |_, _, _| false);
                sun.frame_parts(&world);
                assert_eq!(slots(&sun.frame_parts(&world)), [0, 2], "{flags:?}");
            }
        }
    });
}

#[test]
fn a_spot_light_and_cube_faces_keep_only_what_is_in_their_frustums() {
    each_rig(|rig| {
        for shape in casters() {
            let (mut world, lamp) = (World::new(rig), vec3(3.0, 20.0, -10.0));
            let mesh = world.mesh(&shape);
            for offset in [[0.0, -10.0, 0.0], [0.0, 10.0, 0.0], [10.0, -10.0, 0.0], [0.0, -3.0, 0.0], [0.0, -50.0, 0.0]]
            {
                world.add(mesh, Mat4::from_translation(lamp + Vec3::from(offset)));
            }
            let lens = Optics { near: 5.0, far: 30.0, ..Optics::reaching(0.5, 0.5) }.camera(96, 96);
            let mut spot = light(&world, lens.looking(lamp, lamp - Vec3::Y), Shadow::default());
            assert_eq!(slots(&spot.draw_parts(&world)), [0]);
            let faces =
                cube_faces(lamp, 96).map(|face| slots(&light(&world, face, Shadow::default()).draw_parts(&world)));
            assert_eq!(faces, [vec![2], vec![1], vec![], vec![], vec![0, 2, 3, 4], vec![]]);
        }
    });
}

#[test]
fn the_shadow_flags_choose_the_kind_of_view() {
    each_rig(|rig| {
        for shape in casters() {
            let mut world = World::new(rig);
            let (mesh, [none, only]) = (world.mesh(&shape), [InstanceFlags::NO_SHADOWS, InstanceFlags::SHADOWS_ONLY]);
            let flags = [
                InstanceFlags::empty(),
                none,
                only,
                none | only,
                only | InstanceFlags::HIDDEN,
                none | InstanceFlags::NEVER_CULL,
            ];
            for (flags, step) in flags.into_iter().zip(-3..) {
                world.add_with(mesh, at(2.5 * step as f32, 0.0, -10.0), flags);
            }
            let mut viewer = Viewer::new(&world, camera(64, 64));
            for (keep_all, lending) in [(false, Lending::Phases), (false, Lending::Every), (true, Lending::Phases)] {
                for (shadow, expected) in [(None, &[0, 1, 5][..]), (Some(Shadow::default()), &[0, 2])] {
                    (viewer.cull.keep_all, viewer.lending, viewer.cull.shadow) = (keep_all, lending, shadow);
                    let kept = viewer.draw_parts(&world);
                    assert_eq!(
                        (&slots(&kept)[..], kept.statistics.rejected_layers as usize),
                        (expected, 6 - expected.len())
                    );
                }
            }
        }
    });
}

#[test]
fn meshlets_face_the_light_and_not_the_camera() {
    each_rig_and_replay(|rig| {
        let mut world = World::new(rig);
        let turned = |degrees: f32| Mat4::from_rotation_x(degrees.to_radians());
        // Up and away from the camera, then down and towards it.
        let quads = world.mesh(&Shape::quads([turned(-135.0), at(3.0, 0.0, 0.0) * turned(45.0)]));
        world.add(quads, at(0.0, 0.0, -10.0));
        assert_eq!(Viewer::new(&world, camera(64, 64)).draw_parts(&world).of(0), [1]);
        for lens in [cascade(Optics::default(), 64), cube_faces(vec3(0.0, 10.0, -10.0), 64)[4]] {
            let mut light = light(&world, lens, seen_by(camera(64, 64)));
            assert_eq!(light.draw_parts(&world).of(0), [0]);
            light.cull.draws_back_faces = true;
            assert_eq!(light.draw_parts(&world).of(0), [0, 1]);
        }
    });
}
