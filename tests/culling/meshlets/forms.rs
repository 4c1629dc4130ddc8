//! The three meshlet forms say the same, each in its own way.

use crate::support::meshlet_target::{Entry, Geometry, MESHLET_FORMS};
use crate::support::target::{Target, assert_same};
use crate::support::{scenes::assorted, walls::paint_wall, *};
use cullis::{Form, InstanceData, List, Output, SKIP_GROUP, Strided};

/// What `form` must say of a meshlet, worked out from the host's arrays.
fn entry(world: &World, form: Form, [slot, id]: [u32; 2]) -> Entry {
    let instance = world.instances[&slot].1;
    let (mesh, parts) = world.parts(instance.mesh);
    let at = mesh.shapes.iter().rposition(|shape| shape.meshlets.first_id <= id).unwrap();
    let (arrays, part) = (&mesh.shapes[at].meshlets, parts[at]);
    let [first, count] = arrays.index_ranges[(id - arrays.first_id) as usize];
    let geometry = match form {
        Form::MeshletList => {
            let alike = mesh.shapes.iter().filter(|shape| shape.group == part.group);
            Geometry::Pulled(alike.flat_map(|shape| &shape.meshlets.index_ranges).map(|range| range[1]).max().unwrap())
        }
        Form::MeshletCommands => Geometry::Command([count, part.first_index + first, part.vertex_offset as u32]),
        _ => {
            let corner = |at: u32| arrays.triangles.get((first + at) as usize).map_or(at, |&vertex| vertex.into());
            let mut triangles = Vec::from_iter((0..count).step_by(3).map(|at| [at, at + 1, at + 2].map(corner)));
            triangles.sort_unstable();
            Geometry::Triangles(triangles)
        }
    };
    Entry { value: slot, meshlet: id, group: part.group, mirrored: instance.is_mirrored(), geometry }
}

#[test]
fn every_form_and_list_holds_the_same_meshlets() {
    each_rig(|rig| {
        let (world, mut viewer) = assorted(rig);
        let all = viewer.draw_parts(&world).all;
        assert!((60..110).contains(&all.len()), "{} of 192", all.len());
        let (left, right) = all.split_at(all.partition_point(|pair| pair[0] == 0));
        for form in MESHLET_FORMS {
            let first_instance = rig.context.info().first_instance;
            let targets = [List::Early, List::Late, List::All]
                .map(|list| Target::new(rig, &world.scene, Output { form, list, first_instance, ..Output::default() }));
            let outputs = targets.each_ref().map(|target| target.output);
            // The same buffers get less, then more.
            for (open, expected) in [(128, [&all, &[][..], &all]), (64, [&all, &[], &all]), (128, [left, right, &all])]
            {
                paint_wall(&viewer, 5.0, |x, _, _| x < open);
                viewer.cull.camera_cut = open == 128 && expected[1].is_empty();
                let statistics = viewer.stages(&outputs, |_, _| {});
                for (target, pairs) in targets.iter().zip(expected) {
                    let expected = Vec::from_iter(pairs.iter().map(|&pair| entry(&world, form, pair)));
                    assert_same(&target.entries(), &expected, (form, target.output.list, open));
                }
                let triangles =
                    all.iter().map(|&pair| entry(&world, Form::MeshletIndices, pair).triangles().len() as u32);
                assert_eq!([statistics.meshlets.triangles, statistics.overflowed], [triangles.sum(), 0]);
            }
        }
    });
}

#[test]
fn one_cull_fills_outputs_of_every_form_under_their_own_maps() {
    each_rig_and_replay(|rig| {
        let (world, mut viewer) = assorted(rig);
        let all = viewer.draw_parts(&world).all;
        let group_map = world.scene.create_group_map(&[7, SKIP_GROUP, 7]).unwrap();
        world.scene.commit().unwrap();
        let plain = MESHLET_FORMS.map(|form| Target::of_form(rig, &world.scene, form));
        let mapped =
            MESHLET_FORMS.map(|form| Target::new(rig, &world.scene, Output { form, group_map, ..Output::default() }));
        viewer.cull.camera_cut = true;
        viewer.stages(&Vec::from_iter(plain.iter().chain(&mapped).map(|target| target.output)), |_, _| {});
        let unskipped = all.iter().copied().filter(|&pair| entry(&world, Form::MeshletList, pair).group != 1);
        let unskipped = Vec::from_iter(unskipped);
        assert!(unskipped.len() < all.len());
        for (plain, mapped) in plain.iter().zip(&mapped) {
            assert_eq!((plain.pairs(), mapped.pairs()), (all.clone(), unskipped.clone()), "{:?}", plain.output.form);
            let ranges = Vec::from_iter(mapped.layout.ranges().map(|range| (range.group, range.mirrored)));
            assert_eq!((ranges, mapped.layout.batches()), (vec![(7, false), (7, true)], &[][..]));
        }
    });
}

#[test]
fn meshlet_commands_are_drawn_with_first_instance_and_draw_counts() {
    let features = Features { multi_draw: true, draw_count: true, ..Features::default() };
    each_rig_with(Setup { features, ..Setup::default() }, |rig| {
        let (mut world, mut viewer) = assorted(rig);
        let cube = world.mesh(&Shape::cube());
        let door = world.add(cube, Mat4::IDENTITY);
        let late = [(-3.0, Lending::Every), (3.0, Lending::Phases), (-3.0, Lending::Whole)].map(|(x, lending)| {
            world.edit(door, |it| it.transform = scaled(2.5, [x, 0.0, -6.0]));
            viewer.lending = lending;
            viewer.draw_parts(&world).statistics.meshlets.drawn_late != 0
        });
        assert_eq!(late, [false, true, true]);
    });
}

#[test]
fn task_counts_past_a_dimension_come_in_rows() {
    each_rig(|rig| {
        let mut world = World::new(rig);
        let [large, single] = [Shape::sheet(51, 5), Shape::sheet(1, 1)].map(|shape| world.mesh(&shape));
        let data = InstanceData {
            meshes: Some(Strided::repeat(&large)),
            translations: Some(Strided::repeat(&[0.0, 0.0, -2.0])),
            ..InstanceData::default()
        };
        world.scene.create_instances(257, &data).unwrap();
        world.add(single, at(0.0, 0.0, 2.0));
        let mut viewer = Viewer::new(&world, camera(64, 64));
        (viewer.cull.no_exact_size, viewer.cull.occlusion) = (true, cullis::Occlusion::Off);
        for count in [65_535, 65_536, 65_537] {
            world.scene.commit().unwrap();
            let targets = [0, 1, 32, 65_536].map(|entries_per_task| {
                Target::new(
                    rig,
                    &world.scene,
                    Output { form: Form::MeshletList, entries_per_task, ..Output::default() },
                )
            });
            viewer.stages(&targets.each_ref().map(|target| target.output), |_, _| {});
            // Reading the entries checks the task counts.
            targets.iter().for_each(|target| assert_eq!(target.entries().len(), count));
            world.add(single, at(0.0, 0.0, -2.0));
        }
    });
}

#[test]
fn meshlet_forms_of_a_scene_without_meshlets_are_empty() {
    each_rig(|rig| {
        let (world, viewer) = crate::support::scenes::doorway(rig);
        world.scene.commit().unwrap();
        let targets = MESHLET_FORMS.map(|form| Target::of_form(rig, &world.scene, form));
        let statistics = viewer.stages(&targets.each_ref().map(|target| target.output), |_, _| {});
        assert!(targets.iter().all(|target| target.layout.ranges().len() == 0 && target.entries().is_empty()));
        assert_eq!([statistics.overflowed, statistics.meshlets.drawn_early], [0, 0]);
    });
}
