//! Freezing a view, and switching its frustum test off.

use crate::support::{walls::paint_wall, *};
use cullis::{Detail, Occlusion, Shadow};

#[test]
fn a_frozen_view_keeps_its_cameras_and_pyramid_but_follows_the_scene() {
    each_rig(|rig| {
        for shadow in
            [None, Some(Shadow { viewer: Some(Optics::reaching(0.5, 0.5).camera(64, 64)), ..Shadow::default() })]
        {
            let Crowd { mut world, meshes, .. } = Crowd::new(rig, 400);
            let mut viewer = Viewer::new(&world, camera(64, 64));
            (viewer.cull.detail, viewer.cull.shadow) = (Some(Detail::default()), shadow);
            paint_wall(&viewer, 10.0, |x, _, _| x < 32);
            viewer.frame_parts(&world);
            let before = viewer.frame_parts(&world);
            assert!(before.statistics.rejected_occlusion != 0 && !before.all.is_empty(), "{:?}", before.statistics);

            let elsewhere = camera(64, 64).looking(Vec3::X, Vec3::Z);
            (viewer.cull.freeze, viewer.cull.camera) = (true, elsewhere);
            viewer.cull.shadow = shadow.map(|it| Shadow { viewer: Some(elsewhere), ..it });
            paint_wall(&viewer, 10.0, |_, _, _| true);
            for _ in 0..2 {
                let frozen = viewer.frame_parts(&world);
                assert_eq!((&frozen.parts, &frozen.all), (&before.parts, &before.all));
            }
            let added = [[-6.0, -20.0], [6.0, -20.0], [0.0, 20.0]].map(|[x, z]| world.add(meshes[0], at(x, 0.0, z)));
            for (freeze, expected) in [(true, [true, false, false]), (false, [false, false, true])] {
                (viewer.cull.freeze, viewer.cull.camera) = (freeze, camera(64, 64).looking(Vec3::ZERO, Vec3::Z));
                let kept = viewer.frame_parts(&world);
                assert_eq!(added.map(|slot| kept.parts.iter().any(|it| it.0.value == slot)), expected);
            }
        }
    });
}

#[test]
fn without_the_frustum_test_the_other_tests_still_cull() {
    each_rig(|rig| {
        let mut world = World::new(rig);
        let mesh = world.compound(Mesh::of([Shape::cube(), Shape::ball(2, 0.0)]));
        for place in [[0.0, 0.0, -5.0], [0.0, 0.0, 5.0], [50.0, 0.0, -5.0], [0.0, 0.0, -20.0]] {
            world.add(mesh, scaled(1.0, place));
        }
        let mut viewer = Viewer::new(&world, camera(64, 64));
        paint_wall(&viewer, 10.0, |_, _, _| false);
        viewer.frame_parts(&world);
        for (no_frustum, occlusion, expected) in [
            (false, Occlusion::TwoPhase, &[0][..]),
            (true, Occlusion::TwoPhase, &[0, 1, 2]),
            (true, Occlusion::Off, &[0, 1, 2, 3]),
        ] {
            (viewer.cull.no_frustum, viewer.cull.occlusion) = (no_frustum, occlusion);
            let kept = viewer.frame_parts(&world);
            assert_eq!(
                [Vec::from_iter(kept.parts.iter().map(|it| it.0.value)), kept.slots()],
                [expected; 2],
                "{occlusion:?}"
            );
            assert!(
                kept.statistics.meshlets.rejected_cone != 0 && (kept.statistics.rejected_frustum == 0) == no_frustum
            );
        }
    });
}
