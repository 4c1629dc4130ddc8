//! The cone test. A meshlet with any triangle that faces the eye must be kept.

use crate::support::meshlet_viewer::{Kept, whole};
use crate::support::*;
use cullis::{Camera, InstanceFlags, Occlusion};
use glam::vec4;

/// Only the cone test can reject what is in its frustum.
fn viewer<'r>(world: &World<'r>, camera: Camera) -> Viewer<'r> {
    let mut viewer = Viewer::new(world, camera);
    (viewer.cull.occlusion, viewer.cull.no_exact_size) = (Occlusion::Off, true);
    viewer
}

/// Whether the shape's one meshlet is kept, seen from each eye.
fn kept_from<const N: usize>(rig: &Rig, shape: &Shape, transform: Mat4, eyes: [Vec3; N]) -> [bool; N] {
    let mut world = World::new(rig);
    let mesh = world.mesh(shape);
    world.add(mesh, transform);
    eyes.map(|eye| {
        let kept = viewer(&world, camera(64, 64).looking(eye, Vec3::ZERO)).draw_parts(&world);
        assert_eq!(kept.all.len() as u32 + kept.statistics.meshlets.rejected_cone, 1, "{kept:?}");
        kept.keeps(0, 0)
    })
}

#[test]
fn the_cutoff_is_a_sine() {
    each_rig(|rig| {
        let off_axis = |degrees: f32| Quat::from_rotation_y(degrees.to_radians()) * Vec3::Z;
        let normals = (0..4).map(|step| Quat::from_rotation_z((step as f32 * 90.0).to_radians()) * off_axis(60.0));
        let computed = Shape::facets(1.0, normals.map(|normal| (normal, normal)));
        let mut given = computed.clone();
        given.meshlets.cones = vec![[0.0, 0.0, 1.0, 60f32.to_radians().sin()]];
        for shape in [computed, given] {
            let eyes = [0.0, 130.0, 149.0, 160.0, 180.0].map(|degrees| 100.0 * off_axis(degrees));
            assert_eq!(kept_from(rig, &shape, Mat4::IDENTITY, eyes), [true, true, true, false, false]);
        }
    });
}

#[test]
fn a_normal_does_not_scale_as_a_position_does() {
    each_rig(|rig| {
        let facet = Shape::facets(0.1, [(Vec3::ZERO, vec3(1.0, 1.0, 0.0))]);
        for side in [1.0, -1.0] {
            let eyes = [1.0, -1.0].map(|sign| sign * vec3(10.0 * side, -5.0, 0.0));
            assert_eq!(kept_from(rig, &facet, Mat4::from_scale(vec3(side, 10.0, 1.0)), eyes), [true, false]);
        }
    });
}

#[test]
fn the_apex_is_not_at_the_centre() {
    each_rig(|rig| {
        let facets = Shape::facets(0.2, [(Vec3::ZERO, Vec3::Y), (Vec3::Y, Vec3::Y)]);
        let eyes = [vec3(10.0, 0.25, 0.0), vec3(10.0, 0.01, 0.0), vec3(10.0, -1.0, 0.0)];
        assert_eq!(kept_from(rig, &facets, Mat4::IDENTITY, eyes), [true, true, false]);
    });
}

#[test]
fn what_has_no_cone_is_kept_from_behind() {
    each_rig(|rig| {
        let mut world = World::new(rig);
        let patch = Shape::sheet(1, 1);
        let with_cone = |cone| {
            let mut shape = patch.clone();
            shape.meshlets.cones = vec![cone];
            shape
        };
        let shapes = [
            patch.clone(),
            Shape { group: 1, ..patch.clone() },
            with_cone([0.0; 4]),
            with_cone([0.0, 0.0, 1.0, 1.0]),
            Shape::facets(1.0, [(Vec3::ZERO, Vec3::Z), (Vec3::ZERO, Vec3::NEG_Z)]),
            // Wind may turn a triangle any way.
            Shape { margin: 0.1, ..patch.clone() },
            patch.clone(),
        ];
        for (shape, x) in shapes.iter().zip(-3..) {
            let mesh = world.mesh(shape);
            world.add(mesh, at(3.0 * x as f32, 0.0, -15.0) * Mat4::from_rotation_y(3.1));
        }
        world.edit(6, |it| it.flags = InstanceFlags::NO_CONE);
        world.set_group(1, cullis::GroupFlags::TWO_SIDED);
        let mut viewer = viewer(&world, camera(64, 64));
        assert_eq!(viewer.draw_parts(&world).slots(), [1, 2, 3, 4, 5, 6]);
        viewer.cull.draws_back_faces = true;
        assert_eq!(viewer.draw_parts(&world).all, whole(0..7, 1));
        viewer.cull.draws_back_faces = false;
        world.set_group(1, cullis::GroupFlags::empty());
        assert_eq!(viewer.draw_parts(&world).slots(), [2, 3, 4, 5, 6]);
    });
}

#[test]
fn a_group_that_is_merged_with_a_two_sided_one_has_no_cone() {
    each_rig(|rig| {
        let mut world = World::new(rig);
        let patches = (0..3).map(|group| Shape { group, ..Shape::sheet(1, 1).moved(Vec3::X * 3.0 * group as f32) });
        let mesh = world.compound(Mesh::of(patches));
        world.add(mesh, at(3.0, 0.0, -10.0) * Mat4::from_rotation_y(3.1));
        world.set_group(1, cullis::GroupFlags::TWO_SIDED);
        let merged = world.scene.create_group_map(&[5, 5, 6]).unwrap();
        let mut viewer = viewer(&world, camera(64, 64));
        assert_eq!(viewer.draw_parts(&world).of(0), [1]);

        viewer.wanted.group_map = merged;
        assert_eq!(viewer.draw_parts_lossy(&world).of(0), [0, 1]);
        world.two_sided.insert(0);
        viewer.assert_drawn(&viewer.full_detail(&world), "the merged range is drawn with both faces");
    });
}

#[test]
fn an_orthographic_view_has_a_direction_and_no_eye() {
    each_rig(|rig| {
        let mut world = World::new(rig);
        for normal in [vec3(0.6, 0.0, 0.8), vec3(-0.6, 0.0, -0.8)] {
            let mesh = world.mesh(&Shape::facets(0.8, [(Vec3::ZERO, normal)]));
            world.add(mesh, at(50.0, 0.0, -1.0));
        }
        let optics = Optics { orthographic: true, ..Optics::reaching(100.0, 100.0) };
        assert_eq!(viewer(&world, optics.camera(256, 256)).draw_parts(&world).slots(), [0]);
    });
}

#[track_caller]
fn assert_fronts_are_kept(world: &World, camera: &Camera, kept: &Kept) {
    for (&slot, (_, instance)) in &world.instances {
        let shape = world.shape(instance.mesh).0;
        for meshlet in (0..shape.meshlet_count()).filter(|&meshlet| !kept.keeps(slot, meshlet)) {
            let most = shape.triangles(meshlet).map(|it| instance.facing(it, camera)).fold(-1.0, f64::max);
            assert!(most <= 0.0, "meshlet {meshlet} of {instance:?} faces the eye by {most}\n{camera:?}");
        }
    }
}

/// All see the ball of radius 5 about the origin, from outside.
fn cameras() -> Vec<Camera> {
    let (eye, aside) = (vec3(4.0, 3.0, 9.0), vec3(-12.0, 0.0, 10.0));
    let orthographic = Optics { orthographic: true, ..Optics::reaching(6.0, 6.0) };
    let reversed = Optics { flags: cullis::CameraFlags::REVERSED_DEPTH | cullis::CameraFlags::Y_UP, ..orthographic };
    let mut aslant = Optics { x: [-18.0, -4.0], ..orthographic }.camera(64, 64).posed(at(0.0, 0.0, 11.0));
    aslant.projection[8] = aslant.projection[0];
    let plain = camera(64, 64).looking(eye, Vec3::ZERO);
    vec![
        plain,
        left_handed(plain),
        Optics { x: [0.3, 3.5], ..Optics::default() }.camera(64, 64).posed(Mat4::from_translation(aside)),
        orthographic.camera(64, 64).looking(eye, Vec3::ZERO),
        left_handed(reversed.camera(64, 64).looking(-eye, Vec3::ZERO)),
        aslant,
    ]
}

#[test]
fn cones_hold_under_any_transform_and_camera() {
    each_rig(|rig| {
        let mut world = World::new(rig);
        let ball = world.mesh(&Shape::ball(5, 0.08));
        let (turn, scale) = (Mat4::from_quat(Quat::from_scaled_axis(vec3(0.7, -1.2, 0.4))), Mat4::from_scale);
        let shear = Mat4::from_cols(
            vec4(1.0, 0.0, 0.0, 0.0),
            vec4(3.0, 1.0, 0.0, 0.0),
            vec4(0.0, -1.0, 1.0, 0.0),
            glam::Vec4::W,
        );
        let regular = [
            turn,
            scale(vec3(0.3, 4.0, 1.0)),
            turn * scale(vec3(4.0, 0.05, 2.0)) * turn,
            shear,
            scale(vec3(-2.0, 2.0, 2.0)),
            scale(Vec3::splat(-0.5)) * turn,
            shear * scale(vec3(1.0, -1.0, 0.4)) * turn,
        ];
        // Snapping can turn over some of their triangles, or all.
        let singular = [
            scale(Vec3::splat(-1e-3)) * turn,
            scale(vec3(3.0, 3.0, 0.0)),
            turn * scale(vec3(-3.0, 0.0, 3.0)),
            scale(vec3(3.0, 3.0, 0.0)) * turn,
            turn * scale(vec3(3.0, 1e-7, 3.0)) * turn,
        ];
        for transform in regular.into_iter().chain(singular) {
            world.add(ball, transform);
        }
        for camera in cameras() {
            let kept = viewer(&world, camera).draw_parts(&world);
            assert_eq!(kept.statistics.meshlets.rejected_frustum, 0, "{camera:?}");
            assert_fronts_are_kept(&world, &camera, &kept);
            for slot in 0..regular.len() as u32 {
                assert!(kept.of(slot).len() < 125, "slot {slot} keeps {} of 150: {camera:?}", kept.of(slot).len());
            }
        }
    });
}

#[test]
fn from_inside_a_closed_mesh_only_back_faces_show() {
    each_rig(|rig| {
        let mut world = World::new(rig);
        let ball = world.mesh(&Shape::ball(5, 0.0));
        world.add(ball, scaled(10.0, [0.0; 3]));
        let mut viewer = viewer(&world, camera(64, 64));
        assert_eq!(viewer.draw_parts(&world).all, [[0; 2]; 0]);
        viewer.cull.draws_back_faces = true;
        assert!((25..75).contains(&viewer.draw_parts(&world).all.len()));
    });
}

#[test]
fn clockwise_triangles_give_the_same_cones() {
    each_rig(|rig| {
        let mut world = World::new(rig);
        let mut shapes = [(); 3].map(|()| Shape::ball(4, 0.05));
        for shape in &mut shapes[1..] {
            shape.indices.chunks_mut(3).for_each(|triangle| triangle.swap(1, 2));
        }
        shapes[1].meshlets.clockwise = true;
        for shape in shapes {
            let mesh = world.mesh(&shape);
            world.add(mesh, at(0.3, 0.2, -4.0));
        }
        let kept = viewer(&world, camera(64, 64)).frame_parts(&world);
        assert!((20..72).contains(&kept.of(0).len()), "{} of 96", kept.of(0).len());
        assert_eq!(kept.of(1), kept.of(0));
        assert!((0..96).all(|meshlet| kept.keeps(0, meshlet) || kept.keeps(2, meshlet)) && kept.of(2).len() < 96);
    });
}

/// Slots 0 to 2 are sheets of 4,096 meshlets, each 3 cm across, that show the eye their backs at a glance. Their
/// vertices are `baked` from their mesh's origin. Slot 3 has four large meshlets that face away, and 4 their fronts.
fn glancing_sheets(rig: &Rig, eye: Vec3, baked: Vec3) -> Kept {
    let mut world = World::new(rig);
    let pose = Mat4::from_translation(eye) * Mat4::from_quat(Quat::from_scaled_axis(vec3(0.7, -1.2, 0.4)));
    let bake = Mat4::from_rotation_translation(Quat::from_scaled_axis(vec3(-0.3, 0.9, 0.5)), baked);
    let Shape { positions, indices, .. } = Shape::sheet(64, 64);
    let positions = positions.into_iter().map(|at| bake.transform_point3(at.into()).into());
    let [fine, coarse] =
        [Shape::new(positions.collect(), indices).split(2), Shape::sheet(2, 2)].map(|it| world.mesh(&it));
    let turned = |degrees: f32| pose * at(0.0, 0.0, -3.0) * Mat4::from_rotation_y(degrees.to_radians());
    for degrees in [93.0, 95.0, 120.0] {
        world.add(fine, turned(degrees) * bake.inverse());
    }
    world.add(coarse, turned(180.0));
    world.add(coarse, pose * at(0.0, 0.0, -6.0));
    viewer(&world, Optics::reaching(0.3, 0.6).camera(1536, 192).posed(pose)).draw_parts(&world)
}

#[test]
fn what_the_hosts_rounding_can_turn_over_is_kept() {
    each_rig(|rig| {
        let far = vec3(9000.0, -14000.0, 11000.0);
        assert_eq!(glancing_sheets(rig, far / 1000.0, Vec3::ZERO).all, whole([4], 4));
        let expected = [whole(0..3, 4096), whole([4], 4)].concat();
        for (eye, baked) in [(far, Vec3::ZERO), (Vec3::ZERO, far), (far, far)] {
            let kept = glancing_sheets(rig, eye, baked);
            assert!(kept.all == expected, "eye {eye}, baked {baked}: {:?}", kept.statistics.meshlets);
        }
    });
}
