//! Kinds of fault in cameras and bounds that have shipped in real engines.

use super::support::{drawn, lopsided};
use crate::support::*;
use cullis::{Bounds, Camera, CameraFlags, ErrorKind, InstanceData, InstanceFlags, Selection, Strided, Transforms};
use std::f32::consts::FRAC_PI_4;

#[test]
fn every_convention_keeps_the_same() {
    each_rig(|rig| {
        let mut world = World::new(rig);
        let seen = lopsided(&mut world);
        for bits in 0..32 {
            let flags = CameraFlags::from_bits(bits & 7).unwrap();
            let [x, y] = if bits & 8 == 0 { [0.0; 2] } else { [0.007, -0.011] };
            let camera =
                Optics { x: [x - 1.0, x + 1.0], y: [y - 1.0, y + 1.0], flags, ..Optics::default() }.camera(80, 80);
            let camera = if bits & 16 == 0 { camera } else { left_handed(camera) };
            assert_eq!(drawn(&world, camera), seen, "{camera:?}");
        }
    });
}

#[test]
fn a_distant_or_infinite_far_plane_loses_nothing() {
    each_rig(|rig| {
        let mut world = World::new(rig);
        let sphere = world.mesh(&Shape::sphere());
        let seen = world.add(sphere, scaled(1e4, [0.0, 0.0, -1e6]));
        world.add(sphere, at(0.0, 0.0, 10.0));
        for far in [1e7, f64::INFINITY] {
            for flags in (0..4).map(CameraFlags::from_bits_retain) {
                let camera = Optics { near: 0.05, far, flags, ..Optics::default() }.camera(256, 256);
                assert_eq!(drawn(&world, camera), [seen], "far {far}, {flags:?}");
            }
        }
    });
}

/// Of spheres with these transforms, the first is kept and the second culled.
#[track_caller]
fn assert_first_sphere_is_kept(camera: Camera, transforms: [Mat4; 2]) {
    each_rig(|rig| {
        let mut world = World::new(rig);
        let sphere = world.mesh(&Shape::sphere());
        let [kept, _] = transforms.map(|transform| world.add(sphere, transform));
        assert_eq!(drawn(&world, camera), [kept]);
    });
}

#[test]
fn an_off_centre_frustum_is_not_symmetric() {
    let camera = Optics { x: [-0.75, 1.15], ..Optics::default() }.camera(256, 256);
    assert_first_sphere_is_kept(camera, [11.0, -9.0].map(|x| scaled(0.1, [x, 0.0, -10.0])));
}

#[test]
fn a_beam_with_no_corner_inside_is_kept() {
    each_rig(|rig| {
        let mut world = World::new(rig);
        let cube = world.mesh(&Shape::cube());
        let [kept, _] =
            [0.0, 13.0].map(|y| world.add(cube, between([-100.0, y - 0.5, -11.0], [100.0, y + 0.5, -10.0])));
        assert_eq!(drawn(&world, camera(128, 128)), [kept]);
    });
}

#[test]
fn frustum_planes_are_normalised() {
    assert_first_sphere_is_kept(camera(1024, 1024), [11.2, 11.5].map(|x| at(x, 0.0, -10.0)));
}

#[test]
fn a_scene_far_from_the_origin_is_culled_as_well() {
    each_rig(|rig| {
        let kept = |offset: Vec3, relative: bool| {
            let mut world = World::new(rig);
            let cube = world.mesh(&Shape::cube());
            let pose = Mat4::from_translation(offset) * Mat4::from_rotation_y(0.7);
            world.add(cube, pose * between([-5.0, -20.0, -8.0], [20.0, 20.0, -7.0]));
            for index in 0..400 {
                let [x, y] = [index % 20, index / 20].map(|step| step as f32 * 6.0 - 57.0);
                world.add(cube, pose * at(x, y, -40.0));
            }
            let flags = CameraFlags::REVERSED_DEPTH;
            let camera = Optics { flags, ..Optics::default() }.camera(160, 160);
            let origin = if relative { offset } else { Vec3::ZERO };
            let camera = camera.posed(Mat4::from_translation(-origin) * pose);
            drawn(&world, Camera { origin: origin.as_dvec3().into(), ..camera }).len()
        };
        let at_origin = kept(Vec3::ZERO, false);
        assert!((20..100).contains(&at_origin), "{at_origin} of 401 are kept");
        for relative in [false, true] {
            let far = kept(vec3(35_400.0, 35_400.0, -35_400.0), relative);
            assert!(far <= at_origin + 4, "{far} are kept, and {at_origin} at the origin; relative: {relative}");
        }
    });
}

#[test]
fn double_translations_resolve_what_floats_cannot() {
    each_rig(|rig| {
        let mut world = World::new(rig);
        let sphere = world.mesh(&Shape::sphere());
        let mut add = |x, z, radius| {
            let translation = Some(DVec3::new(x, 0.0, z));
            world.insert(Instance { translation, ..Instance::new(sphere, scaled(radius, [0.0; 3])) })
        };
        // As floats the eye and the first are a metre apart, and the eye and the second in line.
        let seen = add(10_000_000.6, -0.5, 0.05);
        let _outside_and_hidden = (add(9_999_999.6, -0.5, 0.05), add(10_000_000.8, -1.0, 0.005));
        assert_eq!(drawn(&world, Camera { origin: [10_000_000.4, 0.0, 0.0], ..camera(512, 512) }), [seen]);
    });
}

#[test]
fn shear_stretches_more_than_any_column() {
    let camera = Optics { orthographic: true, ..Optics::reaching(10.0, 10.0) }.camera(256, 256);
    let shear = Mat4::from_scale(vec3(4.0, 1.0, 1.0)) * Mat4::from_rotation_z(FRAC_PI_4);
    assert_first_sphere_is_kept(camera, [13.5, 14.5].map(|x| at(x, 0.0, -10.0) * shear));
}

#[test]
fn a_deformed_instance_leaves_its_rest_bounds() {
    each_rig(|rig| {
        let mut world = World::new(rig);
        let cube = world.mesh(&Shape::cube());
        let resting = Instance::new(cube, at(20.0, 0.0, -10.0));
        let bounds = Some(Bounds::from_box([-16.0, -1.0, -1.0], [-14.0, 1.0, 1.0]));
        let [skinned, _, unbounded] =
            [Instance { bounds, ..resting }, resting, Instance { flags: InstanceFlags::NEVER_CULL, ..resting }]
                .map(|instance| world.insert(instance));
        let from_above = Optics { orthographic: true, ..Optics::reaching(10.0, 10.0) }.camera(64, 64);
        let from_above = from_above.posed(at(0.0, 50.0, -10.0) * Mat4::from_rotation_x(-2.0 * FRAC_PI_4));
        for camera in [camera(64, 64), from_above] {
            assert_eq!(drawn(&world, camera), [skinned, unbounded]);
        }
        world.edit(skinned, |it| it.bounds = None);
        assert_eq!(drawn(&world, camera(64, 64)), [unbounded]);
    });
}

#[test]
fn degenerate_bounds_and_transforms_are_harmless() {
    each_rig(|rig| {
        let mut world = World::new(rig);
        let mut floor = Shape::quad();
        floor.positions.iter_mut().for_each(|position| position.swap(1, 2));
        let [floor, cube] = [Shape::new(floor.positions, floor.indices), Shape::cube()].map(|shape| world.mesh(&shape));
        let seen = [
            world.add(floor, scaled(100.0, [0.0, -1.0, 0.0])),
            world.add(cube, between([-5.0, 2.0, -20.0], [5.0, 2.0, -10.0])),
            world.add(cube, at(0.0, 0.0, -5.0)),
        ];
        // Points that cover no sample, and a floor that is out of sight.
        for transform in [scaled(0.0, [0.0, 0.0, -2.0]), scaled(0.0, [0.0, 0.0, 2.0]), scaled(1e-30, [0.0, 0.0, -2.0])]
        {
            world.add(cube, transform);
        }
        world.add(floor, at(0.0, -50.0, -10.0));
        assert_eq!(drawn(&world, camera(128, 128)), seen);
    });
}

#[test]
fn a_position_that_is_not_finite_is_refused_by_index() {
    each_rig(|rig| {
        let mut world = World::new(rig);
        let cube = world.mesh(&Shape::cube());
        let data = InstanceData { meshes: Some(Strided::repeat(&cube)), ..InstanceData::default() };
        let places = [[-3.0, 0.0, -10.0], [0.0, 0.0, 10.0], [3.0, 0.0, -10.0]];
        let first = world.scene.create_instances(3, &InstanceData { translations: Some((&places).into()), ..data });
        let all = Selection::Range(first.unwrap(), 3);
        for bad in [f32::NAN, f32::INFINITY, f32::NEG_INFINITY] {
            let transforms = [0.0, bad, 0.0].map(|x| at(x, 0.0, 10.0).to_cols_array());
            let translations = [0.0, bad, 0.0].map(|x| [x.into(), 0.0, 10.0]);
            let inputs = [
                (
                    "transforms[1]",
                    InstanceData { transforms: Some(Transforms::Columns4x4((&transforms).into())), ..data },
                ),
                ("translations[1]", InstanceData { translations: Some((&translations).into()), ..data }),
            ];
            for (name, data) in inputs {
                for result in
                    [world.scene.patch_instances(all, &data), world.scene.create_instances(3, &data).map(drop)]
                {
                    let error = result.unwrap_err();
                    assert!(error.kind() == ErrorKind::InvalidArgument && error.to_string().contains(name), "{error}");
                }
            }
        }
        let culled = Viewer::new(&world, camera(64, 64)).frame(&world);
        assert_eq!((culled.all, culled.statistics.instances), (vec![0, 2], 3));
    });
}

#[test]
fn mirrored_instances_get_batches_of_their_own() {
    each_rig(|rig| {
        let mut world = World::new(rig);
        // Its bounds are off its origin, so mirroring moves them.
        let patch = world.mesh(&Shape::quad().moved(vec3(15.0, 0.0, 0.0)));
        let mirror = Mat4::from_scale(vec3(-1.0, 1.0, 1.0));
        let upright = world.add(patch, at(-12.0, 0.0, -10.0));
        let mirrored = world.add(patch, at(12.0, 0.0, -10.0) * mirror);
        world.add(patch, at(-12.0, 0.0, -10.0) * mirror);
        assert_eq!(drawn(&world, camera(64, 64)), [upright, mirrored]);

        let layout = world.scene.layout(&Default::default()).unwrap();
        let [commands, instances] = [layout.sizes().commands, layout.sizes().instances].map(|size| rig.buffer(size));
        let outputs = [cullis::Output { commands: commands.all, instances: instances.all, ..Default::default() }];
        let viewer = Viewer::new(&world, camera(64, 64));
        let cull = cullis::Cull { outputs: &outputs, ..viewer.cull };
        rig.frame(|recorder| viewer.view.cull_early(&cull, recorder.library()).unwrap());
        let (commands, instances) = (commands.host.read::<[u32; 5]>(), instances.host.read::<u32>());
        let describe = |range: cullis::DrawRange| {
            let at = range.first_command as usize;
            (range.mirrored, commands[at][1], instances[layout.batches()[at].first_instance as usize])
        };
        assert_eq!(layout.ranges().map(describe).collect::<Vec<_>>(), [(false, 1, upright), (true, 1, mirrored)]);
    });
}

#[test]
fn a_thin_rod_over_samples_is_kept() {
    each_rig(|rig| {
        let mut world = World::new(rig);
        let cube = world.mesh(&Shape::cube());
        // A unit is 27 pixels at this depth. The second rod lies between two rows of samples.
        let rod = |rows: f32| at(0.0, rows / 27.0, -20.0) * Mat4::from_scale(vec3(5.0, 0.01, 0.01));
        let [kept, _] = [0.5, 3.0].map(|rows| world.add(cube, rod(rows)));
        let mut viewer = Viewer::new(&world, camera(400, 1080));
        for min_pixels in [0.0, 1.0] {
            viewer.cull.min_pixels = min_pixels;
            assert_eq!(viewer.draw(&world).all, [kept]);
        }
    });
}

#[test]
fn what_a_long_lens_magnifies_is_kept() {
    each_rig(|rig| {
        let reach = 2.5f64.to_radians().tan();
        let (mut world, camera) = (World::new(rig), Optics::reaching(reach / 10.0, reach).camera(108, 1080));
        let sphere = world.mesh(&Shape::sphere());
        let ball = world.add(sphere, at(0.0, 0.0, -900.0));
        let speck = world.add(sphere, scaled(0.02, camera.under([50.5, 100.5], 900.0).into()));
        let mut viewer = Viewer::new(&world, camera);
        assert_eq!(viewer.draw(&world).all, [ball, speck]);
        viewer.cull.min_pixels = 1.0;
        assert_eq!(viewer.draw_lossy(&world).all, [ball]);
    });
}
