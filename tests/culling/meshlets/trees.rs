//! Trees of every height, and scenes of every shape.

use crate::support::{meshlet_viewer::whole, target::assert_same, *};
use cullis::{ContextOptions, InstanceData, Strided, Transforms};

/// Meshlets in the view or, out of any order, well to either side of it.
fn scattered(count: u32, is_seen: impl Fn(u32) -> bool) -> Shape {
    let mut random = fastrand::Rng::with_seed(count.into());
    let place = |index| {
        let aside = if is_seen(index) { 0.0 } else { random.choice([-40.0, 40.0]).unwrap() };
        scaled(0.5, [aside + 16.0 * random.f32() - 8.0, 16.0 * random.f32() - 8.0, -10.0])
    };
    Shape::quads((0..count).map(place))
}

#[test]
fn trees_of_every_height_are_exact() {
    each_rig(|rig| {
        for count in [1, 2, 31, 32, 33, 63, 64, 65, 1024, 1025, 32_769, 40_000] {
            let mut world = World::new(rig);
            let rules: [&dyn Fn(u32) -> bool; 3] = [&|_| true, &|index| index == count - 1, &|index| index % 3 == 1];
            let mut expected = Vec::new();
            for is_seen in rules {
                let mesh = world.mesh(&scattered(count, is_seen));
                let slot = world.add(mesh, Mat4::IDENTITY);
                expected.extend((0..count).filter(|&index| is_seen(index)).map(|index| [slot, index]));
            }
            let kept = Viewer::new(&world, camera(64, 64)).frame_parts(&world);
            assert_same(&kept.all, &expected, count);
            assert_eq!(kept.statistics.meshlets.triangles as usize, 2 * expected.len());
        }
    });
}

#[test]
fn a_tree_rejects_in_bulk_whatever_the_order_of_its_meshlets() {
    each_rig(|rig| {
        let mut world = World::new(rig);
        let mesh = world.mesh(&scattered(40_000, |index| index % 100 == 0));
        world.add(mesh, Mat4::IDENTITY);
        let counted = Viewer::new(&world, camera(64, 64)).draw_parts(&world).statistics.meshlets;
        assert!(
            counted.drawn_early == 400 && counted.rejected_frustum < 400 && counted.budget_needed < 80,
            "{counted:?}"
        );
    });
}

/// Rows of instances of small meshes, with only the last meshlet of each in view, and every third instance outside.
fn many_small_meshes(rig: &Rig, meshes: u32, instances: u32) {
    let mut world = World::new(rig);
    let size = |index: u32| 1 + index % meshes % 37;
    let ids = Vec::from_iter((0..meshes).map(|mesh| world.mesh(&scattered(size(mesh), |at| at + 1 == size(mesh)))));
    let chosen = Vec::from_iter((0..instances).map(|slot| ids[(slot % meshes) as usize]));
    let place = |slot| at(0.0, if slot % 3 == 0 { 99.0 } else { 0.0 }, 0.0).to_cols_array();
    let transforms = Vec::from_iter((0..instances).map(place));
    let data = InstanceData {
        meshes: Some((&chosen).into()),
        transforms: Some(Transforms::Columns4x4(Strided::from(&transforms))),
        ..InstanceData::default()
    };
    world.scene.create_instances(instances, &data).unwrap();
    let expected = Vec::from_iter((0..instances).filter(|slot| slot % 3 != 0).map(|slot| [slot, size(slot) - 1]));
    let mut viewer = Viewer::new(&world, camera(64, 64));
    viewer.cull.meshlet_budget = 4 * instances;
    for (open, late) in [(false, 0), (true, expected.len()), (true, 0)] {
        crate::support::walls::paint_wall(&viewer, 1.0, |_, _, _| open);
        let kept = viewer.frame_parts(&world);
        assert_same(&kept.all, &expected, kept.statistics);
        assert_eq!(kept.late.len(), late);
    }
}

#[test]
fn many_small_meshes_are_exact() {
    each_rig(|rig| many_small_meshes(rig, 1500, 4000));
}

#[test]
fn more_instances_than_a_fused_scene_holds_are_exact() {
    each_rig(|rig| many_small_meshes(rig, 3, 70_000));
}

#[test]
fn more_spans_than_a_dispatch_holds_are_exact() {
    let options = ContextOptions { max_workgroups: 3, ..ContextOptions::default() };
    each_rig_with(Setup { options, ..Setup::default() }, |rig| many_small_meshes(rig, 37, 2500));
}

#[test]
fn each_of_many_parts_goes_to_its_own_group() {
    each_rig(|rig| {
        let mut world = World::new(rig);
        let part = |part: u32| Shape { group: part % 23 * 100, ..scattered(1 + part * part % 50, |at| at % 2 == 0) };
        let mesh = world.compound(Mesh::of((0..70).map(part)));
        let slots = [1.0, -1.0].map(|side| world.add(mesh, Mat4::from_scale(vec3(side, 1.0, 1.0))));
        let mut viewer = Viewer::new(&world, camera(64, 64));
        viewer.cull.occlusion = cullis::Occlusion::Off;
        viewer.draw_parts(&world);
        let target = crate::support::target::Target::of_form(rig, &world.scene, cullis::Form::MeshletList);
        viewer.stages(&[target.output], |_, _| {});
        let mut expected = Vec::new();
        for (slot, shape) in slots.iter().flat_map(|&slot| world.parts(mesh).0.shapes.iter().map(move |it| (slot, it)))
        {
            let ids = (0..shape.meshlet_count()).step_by(2).map(|index| shape.meshlets.first_id + index);
            expected.extend(ids.map(|id| (slot, id, shape.group, slot == 1)));
        }
        let found = Vec::from_iter(target.entries().iter().map(|it| (it.value, it.meshlet, it.group, it.mirrored)));
        assert_same(&found, &expected, "entries");
        assert_eq!(target.layout.ranges().len(), 46);
    });
}

#[test]
fn ordinary_parts_and_meshlets_share_a_mesh_and_a_scene() {
    each_rig(|rig| {
        let mut world = World::new(rig);
        let (cube, sheet) = (Shape::cube().moved(Vec3::Y * 3.0), Shape::sheet(2, 2));
        let both = world.compound(Mesh::of([sheet.clone(), cube.clone(), sheet.clone().moved(Vec3::Y * -3.0)]));
        let meshes = [both, world.mesh(&cube), world.mesh(&sheet)];
        for (index, z) in (0..3).flat_map(|index| [(index, -10.0), (index, 10.0)]) {
            world.add(meshes[index], at(4.0 * index as f32 - 4.0, 0.0, z));
        }
        let mut viewer = Viewer::new(&world, camera(64, 64));
        for (form, lending) in
            crate::support::target::FORMS.into_iter().zip([Lending::Whole, Lending::Phases, Lending::Every])
        {
            (viewer.wanted.form, viewer.lending) = (form, lending);
            let kept = viewer.draw_parts(&world);
            assert_eq!(kept.all, [whole([0], 8), whole([4], 4)].concat());
            assert_eq!(
                Vec::from_iter(kept.parts.iter().map(|(draw, _)| (draw.value, draw.part[0]))),
                [(0, 36), (2, 36)]
            );
            assert_eq!([kept.statistics.drawn_early, kept.statistics.rejected_frustum], [3, 3]);
        }
    });
}

#[test]
fn entries_hold_user_values_and_count_from_the_first_id() {
    each_rig(|rig| {
        let mut world = World::new(rig);
        let mut shape = scattered(40, |index| index % 13 == 0);
        shape.meshlets.first_id = u32::MAX - 40;
        let mesh = world.mesh(&shape);
        let [_, named] = [0.0, 0.5].map(|x| world.add(mesh, at(x, 0.0, 0.0)));
        let data = InstanceData { user_values: Some(Strided::repeat(&0xffff_fff0)), ..InstanceData::default() };
        world.scene.patch_instances(world.id(named), &data).unwrap();
        let mut viewer = Viewer::new(&world, camera(64, 64));
        let expected = [0, 0xffff_fff0].map(|value| [0, 13, 26, 39].map(|index| [value, u32::MAX - 40 + index]));
        assert_eq!(viewer.frame_parts(&world).early, expected.concat());
        crate::support::walls::paint_wall(&viewer, 20.0, |_, _, _| false);
        assert_eq!(viewer.frame_parts(&world).late, expected.concat());
    });
}
