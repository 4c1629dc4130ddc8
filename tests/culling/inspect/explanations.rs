//! Why an instance was culled.

use crate::support::{errors::refused, rng::Draw, walls::paint_wall, *};
use cullis::{CameraFlags, ErrorKind, Explanation, Fate, InstanceFlags, Shadow};

/// A frame with a wall 10 away, then one in which its columns from 48 on have opened.
fn explain(world: &World, viewer: &mut Viewer, slot: u32) -> (Explanation, Culled) {
    viewer.view.explain(Some(world.id(slot))).unwrap();
    viewer.each_eye().for_each(|eye| paint_wall(eye, 10.0, |_, _, _| false));
    viewer.frame(world);
    viewer.each_eye().for_each(|eye| paint_wall(eye, 10.0, |x, _, _| x >= 48));
    let culled = viewer.frame(world);
    let explanation = viewer.view.explain(Some(world.id(slot))).unwrap().unwrap();
    assert_eq!((explanation.frame, explanation.instance), (culled.statistics.frame, world.id(slot)));
    (explanation, culled)
}

#[track_caller]
fn assert_near<const N: usize>(found: [f32; N], expected: [f32; N], within: f32) {
    assert!((0..N).all(|at| (found[at] - expected[at]).abs() <= within), "{found:?} is not {expected:?}");
}

#[test]
fn each_fate_comes_with_the_numbers_that_were_compared() {
    each_rig(|rig| {
        let mut world = World::new(rig);
        let cube = world.mesh(&Shape::cube());
        let places =
            [[0.0, 0.0, -5.0], [15.0, 0.0, -20.0], [-4.0, 0.0, -20.0], [-30.0, 0.0, -10.0], [0.0, 8.0, -9.0], [0.0; 3]];
        let [early, late, hidden, left, clipped, around] = places.map(|it| world.add(cube, scaled(1.0, it)));
        let tiny = world.add(cube, scaled(0.01, [0.0, 0.0, -5.0]));
        let off = world.add_with(cube, at(0.0, 0.0, -5.0), InstanceFlags::SHADOWS_ONLY);
        let distant = world.insert(Instance { distances: Some([0.0, 4.0]), ..Instance::new(cube, at(3.0, 0.0, -4.0)) });
        for (lending, flags) in [(Lending::Phases, CameraFlags::empty()), (Lending::Every, CameraFlags::REVERSED_DEPTH)]
        {
            let mut lens = Optics { flags, ..Optics::default() }.camera(64, 64);
            lens.clip_planes[3] = [0.0, -2.0, 0.0, 8.0];
            let mut viewer = Viewer::new(&world, lens);
            viewer.lending = lending;
            let mut why = |slot, fate| {
                let it = explain(&world, &mut viewer, slot).0;
                assert_eq!((it.fate, it.camera_index), (fate, 0), "{lending:?}: {it:?}");
                it
            };
            let it = why(early, Fate::DrawnEarly);
            assert_near(it.rectangle.unwrap().concat().try_into().unwrap(), [24.0, 24.0, 40.0, 40.0], 0.1);
            assert_near(it.depths.unwrap(), [4.0, 10.0].map(|at| lens.depth_at(at)), 1e-5);
            assert_near(why(late, Fate::DrawnLate).depths.unwrap(), [lens.depth_at(19.0), lens.far_depth()], 1e-5);
            // The sphere about the box may have been enough.
            assert_near(why(hidden, Fate::Occlusion).depths.unwrap(), [19.0, 10.0].map(|at| lens.depth_at(at)), 3e-4);
            for (slot, plane, distance, within) in [(left, 0, -12.5, 0.3), (clipped, 6, -3.0, 0.01)] {
                let it = why(slot, Fate::Frustum);
                assert_eq!((it.plane.unwrap().0, it.depths), (plane, None));
                assert_near([it.plane.unwrap().1], [distance], within);
            }
            assert_eq!(why(around, Fate::DrawnEarly).rectangle, None);
            assert_near(why(tiny, Fate::Size).rectangle.unwrap().concat().try_into().unwrap(), [32.0; 4], 0.2);
            assert_near([why(distant, Fate::Distance).distance], [5.0], 1e-5);
            why(off, Fate::Layers);
        }
    });
}

#[test]
fn what_is_past_the_far_plane_is_outside_that_plane() {
    each_rig(|rig| {
        let mut world = World::new(rig);
        let cube = world.mesh(&Shape::cube());
        let slot = world.add(cube, scaled(100.0, [0.0, 0.0, -1600.0]));
        // Forward depth has too few digits there to give the plane exactly.
        for flags in [CameraFlags::REVERSED_DEPTH, CameraFlags::empty()] {
            let mut viewer = Viewer::new(&world, Optics { flags, ..Optics::default() }.camera(64, 64));
            let it = explain(&world, &mut viewer, slot).0;
            assert_eq!((it.fate, it.plane.unwrap().0), (Fate::Frustum, 4), "{it:?}");
            assert_near([it.plane.unwrap().1], [-500.0], 100.0);
        }
    });
}

#[test]
fn every_instance_of_a_mixed_scene_has_the_fate_that_the_lists_and_statistics_show() {
    each_rig(|rig| {
        let (mut world, mut rng) = (World::new(rig), fastrand::Rng::with_seed(2));
        let meshes = [Shape::cube(), Shape::sphere(), Shape::quad()].map(|shape| world.mesh(&shape));
        for slot in 0..28 {
            let place =
                camera(64, 64).under([rng.within(-10.0..74.0), rng.within(-8.0..72.0)], rng.magnitude(5.0..30.0));
            let transform = scaled(rng.magnitude(0.02..2.0), place.into()) * rng.rotation();
            let (distances, layers) = ((slot % 9 == 0).then_some([0.0, 9.0]), u32::from(slot != 5));
            let flags = InstanceFlags::from_bits_retain(if slot % 4 == 3 { 2 << (slot % 3) } else { 0 });
            world.insert(Instance { distances, layers, flags, ..Instance::new(meshes[slot % 3], transform) });
        }
        world.add(meshes[0], at(15.0, 0.0, -20.0));
        for (lending, eyes) in [(Lending::Phases, 0), (Lending::Every, 0), (Lending::Phases, 1)] {
            let mut viewer = Viewer::new(&world, camera(64, 64));
            viewer.eyes.extend((0..eyes).map(|_| Viewer::new(&world, camera(64, 64).posed(at(2.0, 1.0, 0.0)))));
            viewer.lending = lending;
            let all = Vec::from_iter((0..29).map(|slot| explain(&world, &mut viewer, slot)));
            let Culled { early, late, statistics: it, .. } = &all[0].1;
            let with = |fate| Vec::from_iter((0..29).filter(|&slot| all[slot as usize].0.fate == fate));
            assert_eq!([&with(Fate::DrawnEarly), &with(Fate::DrawnLate)], [early, late]);
            let counts = [
                it.rejected_layers,
                it.rejected_distance,
                it.rejected_frustum,
                it.rejected_size,
                it.rejected_occlusion,
            ];
            let fates = [Fate::Layers, Fate::Distance, Fate::Frustum, Fate::Size, Fate::Occlusion];
            assert_eq!(fates.map(|fate| with(fate).len() as u32), counts, "{lending:?}, {eyes}");
            assert!(!counts.contains(&0) && !early.is_empty() && !late.is_empty(), "{it:?}");
        }
    });
}

#[test]
fn the_numbers_are_those_of_the_camera_that_came_nearest_to_drawing_it() {
    each_rig(|rig| {
        let mut world = World::new(rig);
        let cube = world.mesh(&Shape::cube());
        let mut viewer = Viewer::new(&world, camera(64, 64));
        viewer.eyes.push(Viewer::new(&world, camera(64, 64).posed(at(100.0, 0.0, 0.0))));
        for (x, z, fate, camera) in [
            (0.0, -5.0, Fate::DrawnEarly, 0),
            (100.0, -5.0, Fate::DrawnEarly, 1),
            (115.0, -20.0, Fate::DrawnLate, 1),
            (0.0, -20.0, Fate::Occlusion, 0),
            (100.0, -20.0, Fate::Occlusion, 1),
        ] {
            let slot = world.add(cube, at(x, 0.0, z));
            let it = explain(&world, &mut viewer, slot).0;
            assert!(
                (it.fate, it.camera_index) == (fate, camera) && it.plane.unwrap().1 > 0.0 && it.depths.is_some(),
                "{it:?}"
            );
        }
        // A caster that its receivers rule out is outside one of their planes.
        let narrow = Optics::reaching(0.1, 0.1).camera(64, 64);
        (viewer.eyes, viewer.cull.shadow) = (vec![], Some(Shadow { viewer: Some(narrow), ..Shadow::default() }));
        let beside = world.add(cube, at(6.0, 0.0, -8.0));
        let it = explain(&world, &mut viewer, beside).0;
        assert!(
            it.fate == Fate::Frustum && it.plane.is_some_and(|(plane, inside)| plane >= 6 && inside < 0.0),
            "{it:?}"
        );
    });
}

#[test]
fn an_answer_is_only_ever_for_the_instance_that_was_asked_about() {
    each_rig(|rig| {
        let (mut world, mut other) = (World::new(rig), World::new(rig));
        let (cube, theirs) = (world.mesh(&Shape::cube()), other.mesh(&Shape::cube()));
        let (slot, stranger) = (world.add(cube, at(0.0, 0.0, -5.0)), other.add(theirs, Mat4::IDENTITY));
        let (mut viewer, old) = (Viewer::new(&world, camera(64, 64)), world.id(slot));
        assert_eq!(viewer.view.explain(Some(old)).unwrap(), None);
        assert_eq!(explain(&world, &mut viewer, slot).0.fate, Fate::DrawnEarly);
        refused(viewer.view.explain(Some(other.id(stranger))), ErrorKind::InvalidId, "instance");

        world.remove(slot);
        assert_eq!(world.add(cube, at(0.0, 0.0, 5.0)), slot);
        refused(viewer.view.explain(Some(old)), ErrorKind::InvalidId, "instance");
        assert_eq!(viewer.view.explain(Some(world.id(slot))).unwrap(), None);
        // This frame sees the commit that had the old instance in the slot.
        let lists = Lists::new(rig, &world.scene);
        viewer.stages(&lists.outputs, |_, _| {});
        assert_eq!(viewer.view.explain(Some(world.id(slot))).unwrap().map(|it| it.fate), Some(Fate::Absent));
        let answer = explain(&world, &mut viewer, slot).0;
        assert_eq!((answer.fate, viewer.view.explain(None).unwrap()), (Fate::Frustum, None));
        viewer.frame(&world);
        assert!(viewer.view.explain(Some(world.id(slot))).unwrap().is_none_or(|it| it.frame == answer.frame));
    });
}
