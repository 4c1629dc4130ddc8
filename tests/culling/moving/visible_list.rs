//! The dense list of the instances that are kept, and meshes that draw nothing.

use crate::support::{target::*, walls::paint_wall, *};
use cullis::{Bounds, Detail, Form, InstanceData, MeshDesc, Output, Strided, Transforms};

/// The entries, and the workgroups of its dispatch.
fn read(target: &Target) -> (Vec<u32>, [u32; 3]) {
    let [dispatch, mut list, ..] = target.words();
    list.truncate(dispatch[3] as usize);
    (list, [0, 1, 2].map(|axis| dispatch[axis]))
}

fn slots(target: &Target) -> Vec<u32> {
    let mut slots = target.values();
    slots.dedup();
    slots
}

#[test]
fn it_has_each_kept_instance_once_by_phase_and_slot() {
    each_rig_and_replay(|rig| {
        let mut crowd = Crowd::new(rig, 0);
        let mut viewer = Viewer::new(&crowd.world, camera(64, 64));
        for (more, entries_per_task) in [(255, 0), (2, 64), (9000, 7)] {
            crowd.scatter(more, 3);
            viewer.cull.detail = (more != 2).then(|| Detail { fade: 0.3, ..Detail::default() });
            let draws = crowd.world.targets(Output { fades: more != 2, ..of_form(Form::Batches) });
            let lists = crowd.world.targets(Output { entries_per_task, ..of_form(Form::VisibleList) });
            let targets = Vec::from_iter(draws.into_iter().chain(lists));
            assert_ne!(viewer.fill_both_phases(&targets).rejected_frustum, 0);
            let [early, late] = [0, 1].map(|at| slots(&targets[at]));
            for (target, expected) in targets[3..].iter().zip([early.clone(), late.clone(), [early, late].concat()]) {
                let workgroups = [(expected.len() as u32).div_ceil(entries_per_task.max(1)), 1, 1];
                assert_eq!(read(target), (expected, workgroups), "{:?}", target.output.list);
            }
        }
    });
}

#[test]
fn lights_need_no_part_and_get_a_list_of_their_own() {
    each_rig(|rig| {
        let mut world = World::new(rig);
        let cube = world.mesh(&Shape::cube());
        let light = MeshDesc { bounds: Bounds::from_sphere([0.0; 3], 2.0), ..MeshDesc::default() };
        let light = world.scene.create_mesh(&light).unwrap();
        let places = [at(0.0, 0.0, -5.0), at(0.0, 0.0, 9.0), at(0.0, 0.0, -30.0), at(0.0, 0.0, -11.0)];
        places.into_iter().for_each(|place| _ = world.add(cube, place));
        let places = places.map(|place| place.to_cols_array());
        let data = InstanceData {
            meshes: Some(Strided::repeat(&light)),
            transforms: Some(Transforms::Columns4x4((&places[..]).into())),
            layers: Some(Strided::repeat(&2)),
            ..InstanceData::default()
        };
        world.scene.create_instances(4, &data).unwrap();
        let [draws, lights, all] = [(Form::Batches, 0), (Form::VisibleList, 1), (Form::VisibleList, 0)]
            .map(|(form, skip_layers)| world.target(Output { skip_layers, ..of_form(form) }));
        assert_eq!(draws.layout.batch_count(), 1);
        let viewer = Viewer::new(&world, camera(64, 64));
        paint_wall(&viewer, 9.5, |_, _, _| false);
        (0..2).for_each(|_| _ = viewer.fill([&draws, &lights, &all]));
        assert_eq!([draws.values(), read(&lights).0, read(&all).0], [vec![0], vec![4, 7], vec![0, 4, 7]]);
    });
}

#[test]
fn a_list_that_is_too_short_is_clamped_and_a_long_one_gets_rows_of_workgroups() {
    each_rig(|rig| {
        let mut model = model::Model::new(rig);
        model.add(0, 70_000, |index| if index < 10 { model::Place::Outside } else { model::Place::Seen });
        model.scene.commit().unwrap();
        let short = Target::sized(rig, &model.scene, of_form(Form::VisibleList), 4, |it| it.instances = 40);
        let whole = Target::of_form(rig, &model.scene, Form::VisibleList);
        let it = model.run(&[short.output, whole.output]);
        assert_eq!((it.overflowed, it.needed[0].instances), (1, 4 * 69_990));
        assert_eq!(read(&short), (Vec::from_iter(10..20), [10, 1, 1]));
        let (list, [x, y, z]) = read(&whole);
        assert_same(&list, &Vec::from_iter(10..70_000), "the list");
        assert!(x <= 65_535 && y == 2 && z == 1 && x * y >= 69_990, "{x} {y} {z}");
    });
}
