//! Instances that measure their draw distance from a common point.

use crate::support::{walls::paint_wall, *};
use cullis::{Camera, InstanceData, Strided};

#[test]
fn a_proxy_and_its_64_children_swap_in_one_frame() {
    each_rig_and_replay(|rig| {
        for far in [DVec3::ZERO, DVec3::new(4e7 + 0.3, 0.0, -2e7)] {
            let mut world = World::new(rig);
            let cube = world.mesh(&Shape::cube());
            for index in 0..65 {
                let (offset, distances) = match index {
                    64 => (DVec3::Y * 5.0, [200.0, 1e9]),
                    _ => (DVec3::new((index % 8) as f64 - 3.5, 0.0, (index / 8) as f64 - 3.5) * 8.0, [0.0, 200.0]),
                };
                let placed = Instance { translation: Some(far + offset), ..Instance::new(cube, scaled(3.0, [0.0; 3])) };
                world.insert(Instance { distances: Some(distances), ..placed });
            }
            let (all, centre) = (Vec::from_iter((0..65).map(|slot| world.id(slot))), far.to_array());
            let mut viewer = Viewer::new(&world, camera(200, 200));
            paint_wall(&viewer, 1.0, |_, _, _| true);
            let mut from = |distance: f64| {
                viewer.cull.camera = Camera { origin: (far + distance * DVec3::Z).into(), ..camera(200, 200) };
                viewer.frame(&world).all
            };
            let mixed = from(199.99);
            assert!(mixed.len() > 10 && mixed.len() < 60, "each measures from its own origin at first: {mixed:?}");

            let data = InstanceData { distance_origins: Some(Strided::repeat(&centre)), ..InstanceData::default() };
            world.scene.patch_instances(&all[..], &data).unwrap();
            for distance in [150.0, 199.99, 199.99999, 200.0, 200.00001, 200.01, 250.0] {
                let kept = from(distance);
                let (is_children, is_proxy) = (kept == Vec::from_iter(0..64), kept == [64]);
                assert!(is_children && distance < 200.01 || is_proxy && distance > 199.99, "{distance}: {kept:?}");
            }
            let data = InstanceData { clear_distance_origin: true, ..InstanceData::default() };
            world.scene.patch_instances(&all[..], &data).unwrap();
            assert_eq!(from(199.99), mixed);
        }
    });
}
