//! The choice of a discrete LOD. With 200 rows at 90 degrees, an error of e is a pixel at a distance of 100 e.

use crate::support::lods::{ladder, levels, viewer};
use crate::support::meshlet_viewer::{Kept, whole};
use crate::support::{errors::refused, target::FORMS, walls::paint_wall, *};
use cullis::{Bounds, Cull, Detail, ErrorKind::*, InstanceData, Lod, MeshDesc, Output, Part, Strided};

/// An instance at each distance, side by side.
fn row<'r>(rig: &'r Rig, mesh: Mesh, distances: &[f32]) -> World<'r> {
    let mut world = World::new(rig);
    let mesh = world.compound(mesh);
    for (distance, index) in distances.iter().zip(0..) {
        world.add(mesh, Mat4::from_rotation_y(0.05 * index as f32) * at(0.0, 0.0, -distance));
    }
    world
}

/// The one level of each slot.
#[track_caller]
fn chosen(kept: &Kept) -> Vec<u32> {
    assert!(kept.parts.iter().zip(0..).all(|((draw, _), slot)| draw.value == slot), "{:?}", kept.parts);
    kept.parts.iter().map(|(draw, _)| draw.group).collect()
}

#[test]
fn error_counts_by_distance_scale_and_projection() {
    each_rig(|rig| {
        let mut world = row(rig, ladder(&[0.01]), &[10.0]);
        let mesh = world.instances[&0].1.mesh;
        world.add(mesh, scaled(10.0, [0.0, 0.0, -10.0]));
        // No column is long enough to matter, but a diagonal is.
        world.add(mesh, at(0.0, 0.0, -10.0) * Mat4::from_scale(vec3(2.2, 0.1, 0.1)) * Mat4::from_rotation_z(0.785));
        world.add(mesh, at(0.0, 0.0, -0.08) * Mat4::from_scale(vec3(-1.0, 1.0, 1.0)));
        let mut viewer = viewer(&world, camera(8, 1080));
        assert_eq!(chosen(&viewer.draw_parts(&world)), [1, 0, 0, 0]);
        for (half_height, level) in [(1.0, 0), (6.0, 1)] {
            viewer.cull.camera = Optics { orthographic: true, ..Optics::reaching(1.0, half_height) }.camera(8, 1080);
            assert_eq!(levels(&viewer.draw_parts(&world), 0), [level], "{half_height}");
        }
    });
}

#[test]
fn an_eye_inside_the_bounds_gets_the_finest_level() {
    each_rig(|rig| {
        let mut mesh = ladder(&[1e-6, 1e-5]);
        mesh.shapes[0].bounds = Bounds::from_box([-20.0; 3], [20.0; 3]);
        let mut world = row(rig, mesh, &[10.0, 100.0, 100.0]);
        world.edit(2, |it| it.bounds = Some(Bounds::from_box([-110.0; 3], [110.0; 3])));
        assert_eq!(chosen(&viewer(&world, camera(200, 200)).draw_parts(&world)), [0, 2, 0]);
    });
}

#[test]
fn each_setting_moves_the_distances() {
    each_rig(|rig| {
        let world = row(rig, ladder(&[0.1, 0.2, 0.4]), &[4.9, 5.2, 9.9, 10.2, 19.9, 20.2, 39.9, 40.2]);
        let mut viewer = viewer(&world, camera(200, 200));
        let (usual, coarser, finer) = ([0, 0, 0, 1, 1, 2, 2, 3], [0, 1, 1, 2, 2, 3, 3, 3], [0, 0, 0, 0, 0, 1, 1, 2]);
        let plain = Detail::default();
        for (detail, expected) in [
            (plain, usual),
            (Detail { pixels: 2.0, ..plain }, coarser),
            (Detail { bias: 1.0, ..plain }, coarser),
            (Detail { bias: -1.0, ..plain }, finer),
            (Detail { pixels: 0.25, bias: 2.0, ..plain }, usual),
            (Detail { reference_height: 400.0, ..plain }, finer),
            (Detail { bias: 32.0, ..plain }, [3; 8]),
            (Detail { bias: -32.0, ..plain }, [0; 8]),
        ] {
            viewer.cull.detail = Some(detail);
            assert_eq!(chosen(&viewer.draw_parts_lossy(&world)), expected, "{detail:?}");
        }
        viewer.cull.detail = None;
        assert_eq!(chosen(&viewer.draw_parts(&world)), [0; 8]);
        (viewer.cull.detail, viewer.cull.camera) = (Some(plain), Optics::reaching(0.5, 0.5).camera(200, 200));
        assert_eq!(chosen(&viewer.draw_parts(&world)), finer, "a longer lens");
    });
}

#[test]
fn levels_by_size_follow_the_share_of_the_viewport() {
    each_rig(|rig| {
        let mut mesh = Mesh { lods_by_size: true, ..ladder(&[0.01, 0.005]) };
        mesh.shapes[0].bounds = Bounds::from_sphere([0.0; 3], 0.1);
        let mut world = row(rig, mesh, &[9.7, 10.3, 19.7, 20.3, 20.3]);
        world.edit(4, |it| it.transform *= scaled(1.5, [0.0; 3]));
        for (rows, pixels, bias, expected) in
            [(200, 0.0, 0.0, [0, 1, 1, 2, 1]), (50, 8.0, 0.0, [0, 1, 1, 2, 1]), (200, 0.0, 1.0, [1, 2, 2, 2, 2])]
        {
            let mut viewer = viewer(&world, camera(rows, rows));
            viewer.cull.detail = Some(Detail { pixels, bias, ..Detail::default() });
            assert_eq!(chosen(&viewer.draw_parts(&world)), expected, "{:?}", viewer.cull.detail);
        }
    });
}

#[test]
fn levels_follow_the_reference_height_and_do_not_pump() {
    each_rig(|rig| {
        let world = row(rig, ladder(&[0.1, 0.2]), &[9.9, 10.2, 19.9, 20.2]);
        let mut viewer = viewer(&world, camera(200, 200));
        viewer.cull.detail = Some(Detail { reference_height: 200.0, ..Detail::default() });
        for (frame, size) in [200, 67, 131, 199, 90].into_iter().enumerate() {
            viewer.cull.camera = camera(size, size);
            viewer.cull.camera.projection[9] += ((frame as f32 * 0.618).fract() - 0.5) * 2.0 / size as f32;
            assert_eq!(chosen(&viewer.draw_parts_lossy(&world)), [0, 1, 1, 2], "{size} rows");
        }
        viewer.cull.detail = Some(Detail::default());
        assert_eq!(chosen(&viewer.draw_parts_lossy(&world)), [2; 4]);
    });
}

#[test]
fn turning_changes_no_discrete_level() {
    each_rig(|rig| {
        let world = row(rig, ladder(&[0.1]), &[9.95, 10.15]);
        let mut viewer = viewer(&world, camera(200, 200));
        for turn in [vec3(0.0, 0.7, 0.0), vec3(0.5, -0.5, 0.0), vec3(0.0, 0.3, 1.0)] {
            let camera = camera(200, 200).posed(Mat4::from_quat(Quat::from_scaled_axis(turn)));
            for camera in [camera, left_handed(camera)] {
                viewer.cull.camera = camera;
                assert_eq!(chosen(&viewer.draw_parts_lossy(&world)), [0, 1], "{turn}");
            }
        }
    });
}

#[test]
fn hysteresis_holds_a_finer_level_until_a_camera_cut() {
    each_rig(|rig| {
        for has_meshlets in [false, true] {
            let mut mesh = ladder(&[0.1, 0.2]);
            if has_meshlets {
                mesh = Mesh { lods: mesh.lods, ..Mesh::of(mesh.shapes.into_iter().map(|shape| shape.split(12))) };
            }
            let world = row(rig, mesh, &[0.0]);
            let mut viewers = [(); 2].map(|()| viewer(&world, camera(200, 200)));
            let steps =
                [(11.0, 1), (9.0, 0), (11.0, 0), (11.8, 0), (12.4, 1), (10.3, 1), (23.0, 1), (9.9, 0), (30.0, 2)];
            let mut level_at = |view: usize, distance: f32, camera_cut| {
                let (camera, detail) = (camera(200, 200).posed(at(0.0, 0.0, distance)), Detail::default());
                let detail = Some(Detail { hysteresis: 0.2, ..detail });
                viewers[view].cull = Cull { camera, detail, camera_cut, ..viewers[view].cull };
                let kept = viewers[view].draw_parts_lossy(&world);
                [kept.of(0), levels(&kept, 0)].concat()
            };
            for (distance, level) in steps {
                assert_eq!(level_at(0, distance, false), [level], "at {distance}; meshlets: {has_meshlets}");
            }
            assert_eq!([level_at(0, 9.0, false), level_at(1, 11.0, false), level_at(0, 11.0, false)], [[0], [1], [0]]);
            assert_eq!([level_at(0, 11.0, true), level_at(0, 11.0, false)], [[1], [1]]);
        }
    });
}

#[test]
fn an_empty_last_level_draws_nothing() {
    each_rig(|rig| {
        let mut mesh = ladder(&[0.1]);
        mesh.lods.push(Lod { part_count: 0, threshold: 0.2 });
        let world = row(rig, mesh, &[5.0, 15.0, 25.0]);
        let mut viewer = viewer(&world, camera(200, 200));
        for form in FORMS {
            viewer.wanted.form = form;
            assert_eq!(chosen(&viewer.draw_parts(&world)), [0, 1], "{form:?}");
        }
    });
}

#[test]
fn every_form_and_phase_draws_each_instance_at_its_level() {
    each_rig(|rig| {
        for count in [600, 70_000] {
            let (mut world, camera) = (World::new(rig), camera(200, 200));
            let mut mesh = ladder(&[0.1, 0.2, 0.2]);
            mesh.lods.pop();
            mesh.lods[2].part_count = 2;
            let (mesh, plain) = (world.compound(mesh), world.mesh(&ladder(&[]).shapes[0]));
            let behind = InstanceData { translations: Some(Strided::repeat(&[0.0, 0.0, 5.0])), ..Default::default() };
            world
                .scene
                .create_instances(count - 599, &InstanceData { meshes: Some(Strided::repeat(&mesh)), ..behind })
                .unwrap();
            let (mut random, mut expected) = (fastrand::Rng::with_seed(1), Vec::new());
            for _ in 0..599 {
                let (level, is_late, mirrored, has_lods) =
                    (random.usize(..3), random.bool(), random.bool(), random.u8(..5) != 0);
                let pixel = [if is_late { 130.0 } else { 50.0 } + 20.0 * random.f32(), 80.0 + 40.0 * random.f32()];
                let position = camera.under(pixel, 1.0).normalize() * [5.0, 15.0, 25.0][level];
                let transform = Mat4::from_translation(position) * scaled(if mirrored { -1.0 } else { 1.0 }, [0.0; 3]);
                let slot = world.add(if has_lods { mesh } else { plain }, transform);
                let groups = [&[0][..], &[1], &[2, 3]][if has_lods { level } else { 0 }];
                expected.extend(groups.iter().map(|&group| (slot, group, mirrored, is_late)));
            }
            let mut viewer = viewer(&world, camera);
            for (form, lending) in FORMS.into_iter().flat_map(|form| [(form, Lending::Phases), (form, Lending::Whole)])
            {
                (viewer.wanted.form, viewer.lending) = (form, lending);
                paint_wall(&viewer, 2.0, |x, _, _| x < 100);
                viewer.frame_parts(&world);
                paint_wall(&viewer, 2.0, |_, _, _| true);
                let kept = viewer.frame_parts(&world);
                let list = |parts: &[(crate::support::target::Draw, f32)]| {
                    Vec::from_iter(parts.iter().map(|(draw, _)| (draw.value, draw.group, draw.mirrored)))
                };
                let of = |only_late: bool| {
                    Vec::from_iter(expected.iter().filter(|it| it.3 || !only_late).map(|it| (it.0, it.1, it.2)))
                };
                assert!(list(&kept.parts) == of(false), "{form:?}, {lending:?}, {count} slots");
                assert!(lending == Lending::Whole || list(&kept.late_parts) == of(true), "{form:?}, {count} slots");
            }
            let layout = world.scene.layout(&Output::default()).unwrap();
            let batches = layout.batches().iter().filter(|batch| batch.mesh == mesh);
            assert_eq!(
                Vec::from_iter(batches.map(|it| [it.part, it.lod])),
                [[0, 0], [1, 1], [2, 2], [3, 2]].map(|it| [it; 2]).concat()
            );
        }
    });
}

#[test]
fn levels_may_be_made_of_meshlets_of_ordinary_parts_or_of_both() {
    each_rig(|rig| {
        let beside = |shape: Shape| Shape { group: 1, ..shape.moved(Vec3::Y * 2.0) };
        let mesh = Mesh::with_lods([
            (0.0, vec![Shape::sheet(8, 5), beside(Shape::sheet(1, 2))]),
            (0.1, vec![beside(Shape::quad()), Shape::sheet(2, 2)]),
            (0.2, vec![Shape::quad()]),
        ]);
        let world = row(rig, mesh, &[8.0, 18.0, 40.0]);
        let mut viewer = viewer(&world, camera(200, 200));
        viewer.cull.occlusion = cullis::Occlusion::Off;
        let kept = viewer.draw_parts(&world);
        assert_eq!(kept.all, [whole([0], 42), (42..46).map(|id| [1, id]).collect()].concat());
        assert_eq!([0, 1, 2].map(|slot| levels(&kept, slot)), [vec![], vec![1], vec![0]]);

        viewer.cull.occlusion = cullis::Occlusion::TwoPhase;
        paint_wall(&viewer, 1.0, |_, _, _| false);
        viewer.frame_parts(&world);
        paint_wall(&viewer, 1.0, |_, _, _| true);
        let late = viewer.frame_parts(&world);
        assert_eq!((late.late, late.late_parts), (kept.all, kept.parts));
    });
}

#[test]
fn changed_levels_show_in_that_frame() {
    each_rig(|rig| {
        let mut world = row(rig, ladder(&[]), &[5.0, 15.0, 900.0]);
        let (mesh, mut viewer) = (world.instances[&0].1.mesh, viewer(&world, camera(200, 200)));
        viewer.cull.detail = Some(Detail { hysteresis: 0.01, ..Detail::default() });
        let sixteen = Vec::from_iter((1..16).map(|level| 0.021 * level as f32));
        for (thresholds, expected) in [(&[][..], [0; 3]), (&sixteen, [2, 7, 15]), (&[0.1], [0, 1, 1]), (&[], [0; 3])] {
            world.replace_compound(mesh, ladder(thresholds));
            assert_eq!(chosen(&viewer.draw_parts_lossy(&world)), expected);
        }
    });
}

#[test]
fn bad_levels_and_settings_are_refused_and_change_nothing() {
    each_rig(|rig| {
        let world = row(rig, ladder(&[0.1]), &[5.0, 15.0]);
        let (mesh, mut viewer) = (world.instances[&0].1.mesh, viewer(&world, camera(200, 200)));
        viewer.draw_parts(&world);
        let replace = |lods: &[(u32, f32)], lods_by_size| {
            let lods = Vec::from_iter(lods.iter().map(|&(part_count, threshold)| Lod { part_count, threshold }));
            let desc = MeshDesc { parts: &[Part::default(); 3], lods: &lods, lods_by_size, ..MeshDesc::default() };
            world.scene.replace_mesh(mesh, &desc)
        };
        for (threshold, by_size) in [(0.1, false), (f32::NAN, false), (0.3, true), (0.0, true), (f32::NAN, true)] {
            refused(replace(&[(1, 0.0), (1, 0.2), (1, threshold)], by_size), InvalidArgument, "lods[2]");
        }
        refused(replace(&[(1, 0.0), (2, -1.0)], false), InvalidArgument, "lods[1]");
        for counts in [[1, 1], [2, 2], [u32::MAX, 4]] {
            refused(replace(&counts.map(|count| (count, 0.1)), false), InvalidArgument, "parts");
        }
        refused(replace(&[&[(3, 0.0)][..], &[(0, 1.0); 16]].concat(), false), Limit, "16");

        let (lists, plain) = (Lists::new(rig, &world.scene), Detail::default());
        rig.frame(|recorder| {
            for (detail, name) in [
                (Detail { pixels: -1.0, ..plain }, "pixels"),
                (Detail { pixels: f32::NAN, ..plain }, "pixels"),
                (Detail { bias: 33.0, ..plain }, "bias"),
                (Detail { reference_height: f32::INFINITY, ..plain }, "reference_height"),
                (Detail { hysteresis: 1.5, ..plain }, "hysteresis"),
                (Detail { fade: -0.1, ..plain }, "fade"),
                (Detail { cone_bias: 2.0, ..plain }, "cone_bias"),
            ] {
                let cull = Cull { detail: Some(detail), outputs: &lists.outputs, ..viewer.cull };
                refused(viewer.view.cull_early(&cull, recorder.library()), InvalidArgument, name);
            }
        });
        let kept = viewer.draw_parts(&world);
        assert_eq!((chosen(&kept), kept.statistics.uploaded_bytes), (vec![0, 1], 0));
    });
}
