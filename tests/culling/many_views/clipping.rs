//! Clip planes, mirrors and draw distances.

use crate::support::{errors::refused, meshlet_viewer::whole, *};
use cullis::{Camera, ErrorKind, InstanceData, InstanceFlags, Occlusion, Strided};
use std::f32::consts::TAU;

#[test]
fn clip_planes_cull_instances_and_meshlets_that_are_wholly_outside_any() {
    each_rig(|rig| {
        let places = Vec::from_iter((0..400).map(|at| vec3((at % 20) as f32 - 9.5, (at / 20) as f32 - 9.5, -20.0)));
        let placed = || places.iter().map(|&at| scaled(0.3, at.into()));
        for origin in [DVec3::ZERO, DVec3::splat(1e7)] {
            let mut world = World::new(rig);
            let [quad, quads] = [Shape::quad(), Shape::quads(placed())].map(|shape| world.mesh(&shape));
            for (mesh, transform) in placed().map(|it| (quad, it)).chain([(quads, Mat4::IDENTITY)]) {
                let instance = Instance::new(mesh, transform);
                world.insert(Instance { translation: Some(origin + instance.position()), ..instance });
            }
            let mut viewer =
                Viewer::new(&world, Camera { origin: origin.into(), ..camera(128, 128) }.posed(at(1.0, 2.0, 3.0)));
            viewer.cull.occlusion = Occlusion::Off;
            // Sides of an octagon, with normals of any length and with gaps among them.
            for used in [0b1000_0000, 0b0010_0101, 0xff] {
                let sides = [0, 1, 2, 3, 4, 5, 6, 7].map(|side| {
                    let (y, x) = (side as f32 * TAU / 8.0 + 0.1).sin_cos();
                    vec3(x, y, 0.1).extend(8.0) * (used >> side & 1) as f32 * 10f32.powi(side - 4)
                });
                viewer.cull.camera.clip_planes = sides.map(Into::into);
                let kept = viewer.frame_parts(&world);
                let slots = Vec::from_iter(kept.parts.iter().map(|it| it.0.value));
                for (place, number) in places.iter().zip(0..) {
                    let planes = sides.iter().filter(|it| it.w != 0.0);
                    let inside =
                        planes.map(|it| it.dot(place.extend(1.0)) / it.truncate().length()).fold(f32::MAX, f32::min);
                    let found = [slots.contains(&number), kept.keeps(400, number)];
                    assert!(
                        (-0.5..-0.29).contains(&inside) || found == [inside > -0.3; 2],
                        "{place}: {inside}, {found:?}"
                    );
                }
                assert!(
                    (100..380).contains(&slots.len()) && kept.statistics.rejected_frustum as usize == 400 - slots.len()
                );
            }
        }
    });
}

#[test]
fn a_mirror_shows_the_fronts_of_what_is_before_it_and_nothing_behind_it() {
    each_rig(|rig| {
        let mut world = World::new(rig);
        let mesh = world.compound(Mesh::of([Shape::ball(3, 0.1), Shape::quad()]));
        let flipped = Mat4::from_scale(vec3(1.0, 1.0, -1.0));
        for transform in [at(-3.0, 0.0, -6.0), at(3.0, 0.0, -6.0) * flipped, at(0.0, 0.0, 5.0), at(0.0, 0.0, -14.0)] {
            world.add(mesh, transform);
        }
        let mut mirror = camera(128, 128).posed(at(0.0, 0.0, -20.0) * flipped);
        mirror.clip_planes[0] = [0.0, 0.0, 1.0, 10.0];
        let mut viewer = Viewer::new(&world, mirror);
        viewer.draw_parts_lossy(&world);
        let kept = viewer.draw_parts_lossy(&world);
        assert!(kept.slots() == [0, 1, 2] && kept.statistics.meshlets.rejected_cone > 20, "{:?}", kept.statistics);
        world.remove(3);
        viewer.assert_drawn(&viewer.full_detail(&world), kept.statistics);
    });
}

#[test]
fn an_instance_is_drawn_from_its_first_distance_up_to_its_second() {
    each_rig(|rig| {
        for shape in [Shape::cube(), Shape::sheet(2, 2)] {
            let mut world = World::new(rig);
            let plain = Instance::new(world.mesh(&shape), at(0.0, 0.0, -16.0));
            world.insert(plain);
            let mut viewer = Viewer::new(&world, camera(64, 64));
            viewer.cull.occlusion = Occlusion::Off;
            viewer.frame_parts(&world);
            for distances in [[0.0, 16.0], [16.0, 32.0], [32.0, 0.0]] {
                world.insert(Instance { distances: Some(distances), ..plain });
            }
            world.edit(3, |it| it.flags = InstanceFlags::NEVER_CULL);
            let backwards =
                InstanceData { distances: Some(Strided::repeat(&[f32::NAN, 1.0])), ..InstanceData::default() };
            refused(world.scene.patch_instances(world.id(0), &backwards), ErrorKind::InvalidArgument, "distances");
            // The origin counts, not the bounds; and the distance, not the depth.
            for (eye, shown) in [
                ([0.0, -0.01], 1),
                ([0.0, 0.0], 2),
                ([0.0, 15.99], 2),
                ([0.0, 16.0], 3),
                ([12.0, 15.0], 3),
                ([8.0, -1.0], 2),
            ] {
                viewer.cull.camera = viewer.cull.camera.posed(at(eye[0], 0.0, eye[1]));
                for (keep_all, lending) in [(false, Lending::Phases), (true, Lending::Every)] {
                    (viewer.cull.keep_all, viewer.lending) = (keep_all, lending);
                    let kept = viewer.frame_parts(&world);
                    let slots = Vec::from_iter(kept.parts.iter().map(|it| it.0.value).chain(kept.slots()));
                    assert_eq!((slots, kept.statistics.rejected_distance), (vec![0, shown], 2), "{eye:?}");
                    assert_eq!(kept.all, whole([0, shown], shape.meshlet_count()));
                }
            }
        }
    });
}
