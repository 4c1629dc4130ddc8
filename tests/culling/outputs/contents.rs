//! What outputs hold, and the layouts that say where.

use crate::support::model::{Model, Place};
use crate::support::target::{Draw, FORMS, Target, assert_same};
use crate::support::*;
use cullis::{Form, GroupMapId, List, Output, SKIP_GROUP};

/// Meshes of several parts over groups 0 to 3, in both windings.
fn varied(rig: &Rig) -> Model<'_> {
    let mut model = Model::mixed(rig, 9);
    for groups in [&[0, 1][..], &[1], &[2, 0, 2], &[3]] {
        let mesh = model.add_mesh(groups);
        let slots = model.add(mesh, 12, Place::mixed);
        model.put(&[slots.start + 1], Place::Seen, true);
        model.put(&[slots.start + 4], Place::Occluded, true);
    }
    model
}

#[test]
fn each_form_holds_the_early_list_the_late_one_or_both() {
    each_rig(|rig| {
        let mut model = varied(rig);
        model.name(&[0, 2, 10, 13], u32::MAX);
        for form in FORMS {
            model.set_wall(true);
            model.check();
            let early = model.expected();
            model.set_wall(false);
            let all = model.expected();
            let targets = [List::Early, List::Late, List::All]
                .map(|list| Target::new(rig, &model.scene, Output { form, list, ..Output::default() }));
            model.run(&targets.each_ref().map(|target| target.output));
            let mut both = [targets[0].draws(), targets[1].draws()].concat();
            both.sort_unstable();
            assert!(early.len() < all.len());
            assert_same(&targets[0].draws(), &early, form);
            assert_same(&both, &all, form);
            assert_same(&targets[2].draws(), &all, form);
        }
    });
}

#[test]
fn group_maps_merge_and_skip() {
    each_rig(|rig| {
        let mut model = varied(rig);
        let maps: [&[u32]; 4] = [&[7, 7, 7, 7], &[SKIP_GROUP, 0], &[2, SKIP_GROUP, 1, SKIP_GROUP], &[SKIP_GROUP; 4]];
        let ids = maps.map(|groups| model.scene.create_group_map(groups).unwrap());
        let check = |model: &mut Model, kept: std::ops::Range<usize>| {
            for form in FORMS {
                model.set_wall(true);
                model.check();
                model.set_wall(false);
                let target = |at: usize| {
                    Target::new(rig, &model.scene, Output { form, group_map: ids[at], ..Output::default() })
                };
                let targets: Vec<_> = kept.clone().map(target).collect();
                assert_eq!(model.run(&targets.iter().map(|target| target.output).collect::<Vec<_>>()).overflowed, 0);
                for (target, groups) in targets.iter().zip(&maps[kept.clone()]) {
                    let mapped =
                        |draw: Draw| Draw { group: *groups.get(draw.group as usize).unwrap_or(&draw.group), ..draw };
                    let mut expected: Vec<_> = model.expected().into_iter().map(mapped).collect();
                    expected.retain(|draw| draw.group != SKIP_GROUP);
                    expected.sort_unstable();
                    assert_same(&target.draws(), &expected, (form, groups));
                    assert!(target.layout.ranges().map(|it| (it.group, it.mirrored)).is_sorted_by(|a, b| a < b));
                }
            }
        };
        check(&mut model, 0..4);
        assert_eq!(
            model.scene.layout(&cullis::Output { group_map: ids[0], ..Default::default() }).unwrap().ranges().len(),
            2
        );
        model.scene.destroy_group_map(ids[0]).unwrap();
        check(&mut model, 1..4);
    });
}

#[test]
fn a_range_is_two_sided_if_any_of_its_groups_is() {
    each_rig(|rig| {
        let model = varied(rig);
        let merged = model.scene.create_group_map(&[0, 0, 2, 2]).unwrap();
        let two_sided = |map| -> Vec<u32> {
            model.scene.commit().unwrap();
            let layout = model.scene.layout(&cullis::Output { group_map: map, ..Default::default() }).unwrap();
            layout.ranges().filter(|range| range.two_sided && !range.mirrored).map(|range| range.group).collect()
        };
        assert_eq!(two_sided(merged), []);
        model.scene.set_group(1, cullis::GroupFlags::TWO_SIDED).unwrap();
        assert_eq!((two_sided(GroupMapId::default()), two_sided(merged)), (vec![1], vec![0]));
        model.scene.set_group(1, cullis::GroupFlags::empty()).unwrap();
        assert_eq!(two_sided(merged), []);
    });
}

#[test]
fn thousands_of_batches() {
    each_rig(|rig| {
        let mut model = Model::new(rig);
        let slots = Vec::from_iter(model.add(0, 9000, |index| Place::mixed(index / 7)));
        // Neighbouring slots have different meshes, so that one workgroup meets hundreds of them.
        for index in 0..3001 {
            let mesh = model.add_mesh(&[index % 400, 500][..1 + index as usize % 2]);
            model.set_mesh(&Vec::from_iter(slots[index as usize..].iter().copied().step_by(3001)), mesh);
        }
        model.put(&Vec::from_iter((0..9000).step_by(11)), Place::Seen, true);
        for form in FORMS {
            model.form = form;
            model.set_wall(true);
            model.check();
            model.set_wall(false);
            assert!(model.check().drawn_late > 2000);
        }
    });
}

#[test]
fn the_layout_changes_only_when_it_must() {
    each_rig(|rig| {
        let mut model = Model::mixed(rig, 100);
        let version = |model: &mut Model| {
            model.check();
            model.scene.layout(&Default::default()).unwrap().version()
        };
        let first = version(&mut model);
        model.put(&[1, 2], Place::Seen, false);
        model.hide(&[3], true);
        model.name(&[0], 7);
        model.remove(50..90);
        let unused = model.add_mesh(&[1]);
        assert_eq!(version(&mut model), first);
        model.add(0, 65, Place::mixed);
        assert_eq!(version(&mut model), first, "a quarter more is within the layout");

        let changes: [&dyn Fn(&mut Model); 4] = [
            &|model| _ = model.add(0, 1, Place::mixed),
            &|model| model.put(&[0], Place::Seen, true),
            &|model| model.set_mesh(&[1], unused),
            &|model| model.replace_mesh(unused, &[1]),
        ];
        let mut versions = vec![0, first];
        for change in changes {
            change(&mut model);
            let new = version(&mut model);
            assert!(!versions.contains(&new));
            versions.push(new);
        }
    });
}

#[test]
fn an_open_frame_keeps_the_layout_that_it_first_saw() {
    each_rig(|rig| {
        let mut model = Model::mixed(rig, 30);
        model.check();
        let expected = model.expected();
        let target = rig.frame(|recorder| {
            let target = Target::of_form(rig, &model.scene, Form::Batches);
            let mesh = model.add_mesh(&[1]);
            model.add(mesh, 500, Place::mixed);
            model.scene.commit().unwrap();
            assert_eq!(model.scene.layout(&Default::default()).unwrap().version(), target.layout.version());
            model.stages(recorder, &[target.output]);
            target
        });
        assert_eq!(target.draws(), expected);
        model.check();
    });
}

#[test]
fn instances_that_swap_meshes_keep_the_layout() {
    each_rig(|rig| {
        let mut world = World::new(rig);
        let meshes = [world.mesh(&Shape::cube()), world.mesh(&Shape::quad())];
        let slots: Vec<_> = (0..200).map(|i| world.add(meshes[i / 100], at(0.0, 0.0, [-5.0, 5.0][i % 2]))).collect();
        let in_front = Vec::from_iter(slots.iter().copied().step_by(2));
        let version = |world: &World| world.scene.layout(&Default::default()).unwrap().version();
        let mut viewer = Viewer::new(&world, camera(16, 16));
        viewer.paint(|_, _, _| 1.0);
        assert_eq!(viewer.frame(&world).all, in_front);
        let first_version = version(&world);

        for &slot in &slots {
            world.edit(slot, |instance| instance.mesh = meshes[1 - slot as usize / 100]);
        }
        assert_eq!(viewer.frame(&world).all, in_front);
        assert_eq!(version(&world), first_version);
    });
}
