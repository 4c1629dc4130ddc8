//! The frustum and size tests of meshlets, and the bounds that they go by.

use crate::support::{meshlet_viewer::whole, target::Target, *};
use cullis::{Bounds, Camera, CameraFlags, Form, InstanceFlags};

/// Small quads, each in a meshlet whose sphere is given as `radius`.
fn specks(centres: &[Vec3], radius: f32) -> Shape {
    let mut shape = Shape::quads(centres.iter().map(|&centre| scaled(0.7 * radius, centre.into())));
    shape.meshlets.spheres = centres.iter().map(|centre| centre.extend(radius).into()).collect();
    shape
}

#[test]
fn each_plane_rejects_meshlets() {
    each_rig(|rig| {
        let mut world = World::new(rig);
        let sides = [Vec3::X, Vec3::NEG_X, Vec3::Y, Vec3::NEG_Y];
        let [inside, outside] = [(11.2, -4.2, -20.8), (11.8, -3.5, -21.5)].map(|(aside, near, far)| {
            [&sides.map(|side| side * aside - 10.0 * Vec3::Z)[..], &[Vec3::Z * near, Vec3::Z * far]].concat()
        });
        let mesh = world.mesh(&specks(&[inside, outside].concat(), 1.0));
        world.add(mesh, Mat4::IDENTITY);
        let exempt = world.insert(Instance { flags: InstanceFlags::NO_FRUSTUM, ..Instance::new(mesh, Mat4::IDENTITY) });
        for flags in [CameraFlags::empty(), CameraFlags::REVERSED_DEPTH | CameraFlags::DEPTH_MINUS_ONE_TO_ONE] {
            let optics = Optics { near: 5.0, far: 20.0, flags, ..Optics::default() };
            let kept = Viewer::new(&world, optics.camera(256, 256)).draw_parts(&world);
            assert_eq!((kept.of(0), kept.of(exempt)), (Vec::from_iter(0..6), Vec::from_iter(0..12)), "{flags:?}");
            assert_eq!(kept.statistics.meshlets.rejected_frustum, 6);
        }
    });
}

#[test]
fn a_distant_far_plane_rejects_meshlets() {
    each_rig(|rig| {
        let mut world = World::new(rig);
        let mesh = world.mesh(&specks(&[-500.0, -990.0, -2000.0].map(|z| vec3(0.3 * z, 0.0, z)), 50.0));
        world.add(mesh, Mat4::IDENTITY);
        for flags in [CameraFlags::empty(), CameraFlags::REVERSED_DEPTH] {
            for (far, kept) in [(1000.0, 0..2), (f64::INFINITY, 0..3)] {
                let camera = Optics { far, flags, ..Optics::default() }.camera(128, 128);
                assert_eq!(
                    Viewer::new(&world, camera).draw_parts(&world).of(0),
                    Vec::from_iter(kept),
                    "{flags:?}, {far}"
                );
            }
        }
    });
}

#[test]
fn meshlets_far_from_the_origin_are_culled_as_well() {
    each_rig(|rig| {
        let kept = |offset: Vec3, relative: bool| {
            let mut world = World::new(rig);
            let (wall, sheet) = (world.mesh(&Shape::sheet(2, 2)), world.mesh(&Shape::sheet(30, 30)));
            let pose = Mat4::from_translation(offset) * Mat4::from_rotation_y(0.7);
            world.add(wall, pose * at(15.0, 0.0, -7.0) * scaled(16.0, [0.0; 3]));
            world.add(sheet, pose * scaled(60.0, [0.0, 0.0, -40.0]));
            let camera = Optics { flags: CameraFlags::REVERSED_DEPTH, ..Optics::default() }.camera(160, 160);
            let origin = if relative { offset } else { Vec3::ZERO };
            let camera = camera.posed(Mat4::from_translation(-origin) * pose);
            let mut viewer = Viewer::new(&world, Camera { origin: origin.as_dvec3().into(), ..camera });
            viewer.draw_parts(&world);
            viewer.draw_parts(&world).all.len()
        };
        let at_origin = kept(Vec3::ZERO, false);
        assert!((150..320).contains(&at_origin), "{at_origin} of 904 are kept");
        for relative in [false, true] {
            let far = kept(vec3(35_400.0, 35_400.0, -35_400.0), relative);
            assert!(far <= at_origin + 25, "{far} are kept, and {at_origin} at the origin; relative: {relative}");
        }
    });
}

#[test]
fn double_translations_reach_the_frustum_and_cone_tests() {
    each_rig(|rig| {
        let mut world = World::new(rig);
        // As floats the eye is a metre from the instance, and behind the facet that it sees.
        let turned = |degrees: f32| Mat4::from_rotation_y(degrees.to_radians()) * scaled(0.02, [0.0; 3]);
        let places = [turned(0.0), scaled(0.02, [-1.0, 0.0, 0.0]), at(-0.5, 0.0, 0.0) * turned(90.0), turned(90.0)];
        let mesh = world.mesh(&Shape::quads(places));
        let translation = Some(DVec3::new(10_000_000.6, 0.0, -0.5));
        world.insert(Instance { translation, ..Instance::new(mesh, Mat4::IDENTITY) });
        let camera = Camera { origin: [10_000_000.4, 0.0, 0.0], ..camera(256, 256) };
        assert_eq!(Viewer::new(&world, camera).draw_parts(&world).of(0), [0, 2]);
    });
}

#[test]
fn vertices_far_from_their_meshs_origin_lose_nothing() {
    each_rig(|rig| {
        let (mut world, far) = (World::new(rig), vec3(35_400.0, -35_400.0, 35_400.0));
        for radius in [1.0, 100.0] {
            let Shape { positions, indices, meshlets, .. } = Shape::ball(6, 0.05);
            let positions = positions.into_iter().map(|at| (radius * Vec3::from(at) + far).into());
            let ball = world.mesh(&Shape { meshlets, ..Shape::new(positions.collect(), indices) });
            let placed = at(1.5, 0.0, -2.0) * Mat4::from_rotation_y(0.4) * scaled(1.0 / radius, [0.0; 3]);
            world.add(ball, placed * Mat4::from_translation(-far));
        }
        let mut viewer = Viewer::new(&world, camera(200, 200));
        for _ in 0..2 {
            // Floats are 4 mm apart there, which is too coarse for the cones of the small ball.
            let kept = viewer.draw_parts(&world);
            let [small, large] = [0, 1].map(|slot| kept.of(slot).len());
            assert!(small == 216 && (20..130).contains(&large), "{small} and {large} of 216 are kept");
        }
    });
}

#[test]
fn shear_stretches_a_meshlet_more_than_any_column() {
    each_rig(|rig| {
        let mut world = World::new(rig);
        let shear = Mat4::from_scale(vec3(4.0, 1.0, 1.0)) * Mat4::from_rotation_z(45f32.to_radians());
        let centres = [13.5, 14.5, 0.0].map(|x| shear.inverse().transform_point3(Vec3::X * x));
        let mesh = world.mesh(&specks(&centres, 1.0));
        world.add(mesh, at(0.0, 0.0, -10.0) * shear);
        let camera = Optics { orthographic: true, ..Optics::reaching(10.0, 10.0) }.camera(256, 256);
        assert_eq!(Viewer::new(&world, camera).draw_parts(&world).of(0), [0, 2]);
    });
}

#[test]
fn a_deformed_instance_bypasses_its_meshlets_bounds() {
    each_rig(|rig| {
        let mut world = World::new(rig);
        let ball = world.mesh(&Shape::ball(4, 0.0));
        let rest = Instance::new(ball, at(20.0, 0.0, -10.0));
        let bounds = Some(Bounds::from_box([-16.0, -1.0, -1.0], [-14.0, 1.0, 1.0]));
        let skinned = world.insert(Instance { bounds, ..rest });
        let never_culled = world.insert(Instance { flags: InstanceFlags::NEVER_CULL, ..rest });
        let _outside = (world.insert(rest), world.insert(Instance { bounds, transform: at(40.0, 0.0, -10.0), ..rest }));
        let mut viewer = Viewer::new(&world, camera(64, 64));
        // The rest pose is outside, and the columns nearest to it are hidden.
        crate::support::walls::paint_wall(&viewer, 2.0, |x, _, _| x < 56);
        for _ in 0..2 {
            assert_eq!(viewer.frame_parts(&world).early, whole([skinned, never_culled], 96));
        }
        crate::support::walls::paint_wall(&viewer, 2.0, |_, _, _| false);
        viewer.frame_parts(&world);
        assert_eq!(viewer.frame_parts(&world).all, whole([never_culled], 96));
        crate::support::walls::paint_wall(&viewer, 2.0, |x, _, _| x < 56);
        assert_eq!(viewer.frame_parts(&world).late, whole([skinned], 96));
    });
}

#[test]
fn degenerate_meshlets_and_transforms_are_harmless() {
    each_rig(|rig| {
        let mut world = World::new(rig);
        let floor = world.mesh(&Shape::sheet(8, 8));
        let flat =
            at(0.0, -1.0, 0.0) * Mat4::from_rotation_x(-90f32.to_radians()) * Mat4::from_scale(vec3(20.0, 20.0, 0.0));
        world.add(floor, flat);
        world.add(floor, scaled(0.0, [0.0, 0.0, -5.0]));
        let line = at(2.0, 0.0, 0.0) * Mat4::from_scale(Vec3::X);
        let mesh = world.mesh(&Shape::quads([scaled(0.0, [0.0; 3]), line, at(-2.0, 0.0, 0.0), at(-50.0, 0.0, 0.0)]));
        let mixed = world.add(mesh, at(0.0, 1.0, -6.0));
        let mut viewer = Viewer::new(&world, camera(64, 64));
        for _ in 0..2 {
            let kept = viewer.draw_parts(&world);
            assert!((20..48).contains(&kept.of(0).len()) && kept.of(1).is_empty(), "{kept:?}");
            assert!(kept.keeps(mixed, 2) && !kept.keeps(mixed, 3), "{kept:?}");
        }
    });
}

#[test]
fn mirrored_meshlets_get_a_range_of_their_own() {
    each_rig(|rig| {
        let mut world = World::new(rig);
        let patch = world.mesh(&Shape::sheet(2, 1));
        for (scale, x) in [[1.0, 1.0, 1.0], [-1.0, 1.0, 1.0], [1.0, 1.0, -1.0], [-1.0, 1.0, -1.0]].into_iter().zip(-2..)
        {
            world.add(patch, at(3.0 * x as f32, 0.0, -10.0) * Mat4::from_scale(scale.into()));
        }
        let mut viewer = Viewer::new(&world, camera(64, 64));
        assert_eq!(viewer.draw_parts(&world).all, whole([0, 1], 2));
        let target = Target::of_form(rig, &world.scene, Form::MeshletList);
        viewer.stages(&[target.output], |_, _| {});
        assert_eq!(Vec::from_iter(target.entries().iter().map(|entry| entry.mirrored)), [false, false, true, true]);
    });
}

#[test]
fn a_margin_widens_each_meshlet() {
    each_rig(|rig| {
        let mut world = World::new(rig);
        for margin in [0.0, 1.0] {
            let centres = [0.0, 6.5, 8.0].map(|x| vec3(x, 0.0, 0.0));
            let mesh = world.mesh(&Shape { margin, ..specks(&centres, 0.5) });
            world.add(mesh, scaled(2.0, [0.0, 0.0, -10.0]));
        }
        let kept = Viewer::new(&world, camera(128, 128)).draw_parts(&world);
        assert_eq!((kept.of(0), kept.of(1)), (vec![0], vec![0, 1]));
    });
}

#[test]
fn a_meshlet_that_covers_no_sample_is_too_small() {
    each_rig(|rig| {
        let (mut world, camera) = (World::new(rig), camera(64, 64));
        let squares = [(30.4, 0.2), (33.9, 0.2), (36.0, 1.0), (24.0, 4.0)];
        let shape = Shape::quads(squares.map(|(at, size)| camera.over(at..at + size, at..at + size, 10.0)));
        let (mesh, lines) = (world.mesh(&shape), world.mesh(&Shape { lines_or_points: true, ..shape.clone() }));
        world.add(mesh, Mat4::IDENTITY);
        world.insert(Instance { flags: InstanceFlags::NO_SIZE, ..Instance::new(mesh, Mat4::IDENTITY) });
        world.add(lines, Mat4::IDENTITY);
        let mut viewer = Viewer::new(&world, camera);
        let kept = viewer.draw_parts(&world);
        assert_eq!([0, 1, 2].map(|slot| kept.of(slot)), [vec![0, 2, 3], vec![0, 1, 2, 3], vec![0, 1, 2, 3]]);
        assert_eq!(kept.statistics.meshlets.rejected_size, 1);
        viewer.cull.no_exact_size = true;
        assert_eq!(viewer.draw_parts(&world).of(0), [0, 1, 2, 3]);
        // The threshold is for instances: a surface of small meshlets must not get holes.
        viewer.cull.min_pixels = 3.0;
        assert_eq!(viewer.draw_parts(&world).of(0), [0, 1, 2, 3]);
    });
}

#[test]
fn a_distant_dense_mesh_loses_no_sample() {
    each_rig(|rig| {
        let mut world = World::new(rig);
        let sheet = world.mesh(&Shape::sheet(48, 48));
        world.add(sheet, at(0.13, 0.21, -10.0) * Mat4::from_rotation_z(0.3));
        for samples in [1, 4] {
            let kept = Viewer::new(&world, Camera { samples, ..camera(32, 32) }).draw_parts(&world);
            assert!((9..200).contains(&(kept.all.len() as u32 / samples)), "{:?}", kept.statistics);
        }
    });
}

#[test]
fn culling_nothing_keeps_every_meshlet_of_what_is_shown() {
    each_rig(|rig| {
        let mut world = World::new(rig);
        let ball = world.mesh(&Shape::ball(3, 0.0));
        for z in [-3.0, -30.0, 30.0, -999.0] {
            world.add(ball, at(0.0, 0.0, z));
        }
        world.insert(Instance { flags: InstanceFlags::HIDDEN, ..Instance::new(ball, at(0.0, 0.0, -2.0)) });
        world.insert(Instance { layers: 2, ..Instance::new(ball, at(0.0, 0.0, -2.0)) });
        let mut viewer = Viewer::new(&world, camera(64, 64));
        viewer.cull.skip_layers = 2;
        viewer.draw_parts(&world);
        assert_eq!(viewer.draw_parts(&world).slots(), [0]);
        viewer.cull.keep_all = true;
        assert_eq!(viewer.draw_parts(&world).early, whole(0..4, 54));
    });
}
