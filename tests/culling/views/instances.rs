//! What instances and meshes say about their own culling, and how each verdict is counted.

use crate::support::{walls::paint_wall, *};
use cullis::{Bounds, InstanceData, InstanceFlags as Flags, Statistics, Strided, Transforms};

/// For each of `flags`, four slots: in sight, outside the frustum, between samples, and behind a wall.
fn one_of_each_verdict<'r>(rig: &'r Rig, flags: &[Flags]) -> (World<'r>, Viewer<'r>) {
    let (mut world, camera) = (World::new(rig), camera(64, 64));
    let quad = world.mesh(&Shape::quad());
    for &flags in flags {
        for columns in [50.0..54.0, 80.0..84.0, 50.8..51.2, 10.0..14.0] {
            world.insert(Instance { flags, ..Instance::new(quad, camera.over(columns, 20.0..24.0, 50.0)) });
        }
    }
    let viewer = Viewer::new(&world, camera);
    paint_wall(&viewer, 10.0, |x, _, _| x >= 32);
    (world, viewer)
}

fn rejected(statistics: Statistics) -> [u32; 4] {
    [statistics.rejected_layers, statistics.rejected_frustum, statistics.rejected_size, statistics.rejected_occlusion]
}

#[test]
fn each_flag_skips_its_own_test() {
    let cases: [(Flags, &[u32]); 7] = [
        (Flags::NO_FRUSTUM, &[0, 1]),
        (Flags::NO_SIZE, &[0, 2]),
        (Flags::NO_OCCLUSION, &[0, 3]),
        (Flags::NEVER_CULL, &[0, 1, 2, 3]),
        (Flags::HIDDEN, &[]),
        (Flags::HIDDEN | Flags::NEVER_CULL, &[]),
        (Flags::empty(), &[0]),
    ];
    each_rig(|rig| {
        let (mut world, mut viewer) = one_of_each_verdict(rig, &[Flags::empty(); 2]);
        viewer.frame(&world);
        for (flags, kept) in cases {
            (0..4).for_each(|slot| world.edit(slot, |it| it.flags = flags));
            assert_eq!(viewer.frame(&world).all, [kept, &[4]].concat(), "{flags:?}");
        }
    });
}

#[test]
fn each_instance_is_counted_under_the_first_test_that_rejects_it() {
    each_rig(|rig| {
        let flags = [[Flags::empty(); 150], [Flags::HIDDEN; 150]].concat();
        let (mut world, mut viewer) = one_of_each_verdict(rig, &flags[..250]);
        for slot in [1, 2, 6, 3, 7, 11] {
            world.remove(slot);
        }
        let first = viewer.frame(&world).statistics;
        assert_eq!((rejected(first), first.drawn_early, first.deferred), ([400, 149, 148, 0], 297, 0));
        let second = viewer.frame(&world).statistics;
        assert_eq!((rejected(second), second.drawn_early, second.deferred), ([400, 149, 148, 147], 150, 147));
        paint_wall(&viewer, 10.0, |_, _, _| true);
        let third = viewer.frame(&world).statistics;
        assert_eq!((rejected(third), third.drawn_late, third.deferred), ([400, 149, 148, 0], 147, 147));
        assert_eq!((third.instances, third.frame), (994, first.frame + 2));
    });
}

#[test]
fn culling_nothing_leaves_out_only_the_hidden_and_skipped() {
    each_rig(|rig| {
        let (mut world, mut viewer) = one_of_each_verdict(rig, &[Flags::empty(), Flags::HIDDEN, Flags::empty()]);
        (8..12).for_each(|slot| world.edit(slot, |it| it.layers = 2));
        let behind = world.add(world.instances[&0].1.mesh, at(0.0, 0.0, 10.0));
        (viewer.cull.skip_layers, viewer.cull.min_pixels) = (2, 2.0);
        assert_eq!(viewer.settle(&world).all, [0]);
        viewer.cull.keep_all = true;
        let culled = viewer.frame(&world);
        assert_eq!((culled.early, rejected(culled.statistics)), (vec![0, 1, 2, 3, behind], [8, 0, 0, 0]));
    });
}

#[test]
fn an_instance_is_drawn_if_any_of_its_layers_is() {
    each_rig(|rig| {
        let mut world = World::new(rig);
        let cube = world.mesh(&Shape::cube());
        let masks = [0, 1, 2, 3, 1 << 31, u32::MAX];
        for flags in [Flags::empty(), Flags::NEVER_CULL] {
            for layers in masks {
                world.insert(Instance { layers, flags, ..Instance::new(cube, at(0.0, 0.0, -10.0)) });
            }
        }
        let mut viewer = Viewer::new(&world, camera(32, 32));
        for skip_layers in masks {
            viewer.cull.skip_layers = skip_layers;
            let shown: Vec<_> = (0..12).filter(|&slot| masks[slot as usize % 6] & !skip_layers != 0).collect();
            let culled = viewer.draw(&world);
            assert_eq!(culled.statistics.rejected_layers as usize, 12 - shown.len());
            assert_eq!(culled.all, shown, "skipping {skip_layers:#x}");
        }
    });
}

#[test]
fn a_margin_scales_with_the_instance_and_yields_to_its_own_bounds() {
    each_rig(|rig| {
        let mut world = World::new(rig);
        let shapes = [Shape::cube(), Shape::sphere()].map(|shape| Shape { margin: 1.0, ..shape });
        let mut kept = Vec::new();
        for mesh in shapes.map(|shape| world.mesh(&shape)) {
            // Scaled by 2, it reaches 2 and sways 2 more: into the view, in front of the wall, or not quite.
            kept.extend([[13.5, 0.0, -5.0], [0.0, 0.0, -23.5]].map(|place| world.add(mesh, scaled(2.0, place))));
            world.add(mesh, scaled(2.0, [14.7, 0.0, -5.0]));
            world.add(mesh, scaled(2.0, [0.0, 0.0, -24.5]));
            let bounds = Some(Bounds::from_box([-1.0; 3], [1.0; 3]));
            world.insert(Instance { bounds, ..Instance::new(mesh, scaled(2.0, [13.5, 0.0, -5.0])) });
        }
        let mut viewer =
            Viewer::new(&world, Optics { orthographic: true, ..Optics::reaching(10.0, 10.0) }.camera(128, 128));
        paint_wall(&viewer, 20.0, |_, _, _| false);
        assert_eq!(viewer.settle(&world).all, kept);
    });
}

#[test]
fn every_matrix_layout_means_the_same() {
    each_rig(|rig| {
        let mut world = World::new(rig);
        // Far from its origin, so that a transposed rotation would put it somewhere else.
        let mesh = world.mesh(&Shape::cube().moved(vec3(40.0, 0.0, 0.0)));
        let turned = |turn: f32| at(30.0, 20.0, -5.0) * Mat4::from_rotation_z(0.6) * Mat4::from_rotation_y(turn);
        let matrices = [turned(2.3), turned(-2.3), turned(1.0)];
        let rows_4x4 = matrices.map(|matrix| matrix.transpose().to_cols_array());
        let columns_4x4 = matrices.map(|matrix| matrix.to_cols_array());
        let rows_3x4 = rows_4x4.map(|m| std::array::from_fn::<f32, 12, _>(|i| m[i]));
        let columns_3x4 = columns_4x4.map(|m| std::array::from_fn::<f32, 12, _>(|i| m[i / 3 * 4 + i % 3]));
        for transforms in [
            Transforms::Rows3x4((&rows_3x4).into()),
            Transforms::Columns3x4((&columns_3x4).into()),
            Transforms::Rows4x4((&rows_4x4).into()),
            Transforms::Columns4x4((&columns_4x4).into()),
        ] {
            let data = InstanceData {
                meshes: Some(Strided::repeat(&mesh)),
                transforms: Some(transforms),
                ..Default::default()
            };
            world.scene.create_instances(3, &data).unwrap();
        }
        assert_eq!(Viewer::new(&world, camera(64, 64)).frame(&world).all, [0, 3, 6, 9]);
    });
}
