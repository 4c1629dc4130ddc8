//! A shadow view takes its LODs and draw distances from the camera.

use super::support::seen_by;
use crate::support::lods::{ladder, levels, viewer};
use crate::support::{cuts::built, *};
use cullis::{Camera, Occlusion, Shadow};

/// A spot light and a sun, 200 above the point 10 before the camera, whose own pixels are coarse.
fn lights() -> [Camera; 2] {
    let sun = Optics { orthographic: true, ..Optics::reaching(100.0, 100.0) };
    [Optics::default(), sun]
        .map(|optics| optics.camera(100, 100).looking(vec3(0.0, 200.0, -10.0), vec3(0.0, 0.0, -10.0)))
}

#[test]
fn a_caster_has_the_cameras_lod_and_draw_distance() {
    each_rig(|rig| {
        let (mut world, eye) = (World::new(rig), camera(200, 200));
        let mesh = world.compound(ladder(&[0.2]));
        for (z, distances) in [(-10.0, [0.0, 0.0]), (-30.0, [0.0, 0.0]), (-10.0, [0.0, 20.0]), (-10.0, [20.0, 0.0])] {
            world.insert(Instance { distances: Some(distances), ..Instance::new(mesh, at(0.0, 0.0, z)) });
        }
        let levels_in = |camera, shadow| {
            let mut viewer = viewer(&world, camera);
            viewer.cull.shadow = shadow;
            let kept = viewer.frame_parts(&world);
            [0, 1, 2, 3].map(|slot| levels(&kept, slot))
        };
        let near = [vec![0], vec![1], vec![0], vec![]];
        assert_eq!(levels_in(eye, None), near);
        for light in lights() {
            assert_eq!(levels_in(light, Some(seen_by(eye))), near);
            assert_eq!(levels_in(light, Some(Shadow { no_receivers: true, ..seen_by(eye) })), near);
            assert_eq!(levels_in(light, Some(Shadow::default())), [vec![1], vec![1], vec![], vec![1]]);
        }
    });
}

#[test]
fn a_caster_has_the_cameras_cut_of_clusters() {
    let ball = built(&Shape::ball(8, 0.1), 32);
    each_rig(|rig| {
        let (mut world, eye) = (World::new(rig), camera(200, 200));
        let mesh = world.mesh(&ball);
        for z in [-3.0, -12.0, -50.0] {
            world.add(mesh, at(0.0, 0.0, z));
        }
        let cut_in = |camera, shadow| {
            let mut viewer = viewer(&world, camera);
            (viewer.cull.shadow, viewer.cull.draws_back_faces, viewer.cull.occlusion) = (shadow, true, Occlusion::Off);
            viewer.frame_parts(&world)
        };
        let seen = cut_in(eye, None);
        assert!(seen.of(0).len() > seen.of(1).len() && seen.of(1).len() > seen.of(2).len() && !seen.of(2).is_empty());
        for light in lights() {
            assert_eq!(cut_in(light, Some(seen_by(eye))).all, seen.all);
            assert!(cut_in(light, Some(Shadow::default())).of(0).len() < seen.of(1).len());
        }
    });
}
