//! Stable order: by slot and then meshlet, with the same bytes every time.

use super::support::{phases, runs};
use crate::support::target::{FORMS, GUARD, Target, assert_same, of_form};
use crate::support::{meshlet_target::MESHLET_FORMS, *};
use cullis::{Detail, Form, List, Occlusion, Output, OutputSizes};

fn stable<'r>(world: &World<'r>) -> Viewer<'r> {
    let mut viewer = Viewer::new(world, camera(64, 64));
    (viewer.cull.stable_order, viewer.cull.no_exact_size) = (true, true);
    viewer.cull.detail = Some(Detail { fade: 0.3, ..Detail::default() });
    // Software Vulkan pays for every thread of the default.
    viewer.cull.meshlet_budget = 1000;
    viewer
}

/// The batch of each command that a compact form has packed, range by range.
fn packed_batches(target: &Target) -> Vec<u32> {
    let [_, _, counts, draw_map] = target.words();
    let commands =
        target.layout.ranges().zip(counts).flat_map(|(it, count)| it.first_command..it.first_command + count);
    commands.map(|command| draw_map[2 * command as usize + 1]).collect()
}

#[test]
fn coincident_quads_give_the_same_bytes_in_100_runs() {
    each_rig(|rig| {
        let mut world = World::new(rig);
        let quad = world.mesh(&Shape::quad());
        (0..=10_000).for_each(|slot| _ = world.add(quad, at(0.0, 0.0, if slot == 77 { 10.0 } else { -10.0 })));
        let (target, mut viewer) = (world.target(of_form(Form::Batches)), Viewer::new(&world, camera(33, 33)));
        (viewer.cull.stable_order, viewer.cull.occlusion) = (true, Occlusion::Off);
        viewer.fill([&target]);
        let first = target.words();
        assert_same(&first[1][..10_000], &Vec::from_iter((0..=10_000).filter(|&slot| slot != 77)), "the list");
        // The four rigs share the runs.
        for run in 1..25 {
            target.buffer.host.fill(GUARD);
            viewer.fill([&target]);
            assert!(target.words() == first, "run {run}");
        }
    });
}

#[test]
fn every_form_is_in_the_order_of_slots_and_meshlets_and_has_the_same_bytes() {
    each_rig(|rig| {
        let Crowd { world, .. } = Crowd::new(rig, 600);
        for (form, fades) in FORMS.into_iter().chain(MESHLET_FORMS).zip([false, true, true, false, false, false]) {
            let [ours, again, unordered] = [true, true, false].map(|stable_order| {
                let (targets, mut viewer) = (world.targets(Output { fades, ..of_form(form) }), stable(&world));
                viewer.cull.stable_order = stable_order;
                viewer.fill_both_phases(&targets);
                targets
            });
            for (found, mut expected) in phases(&ours).into_iter().zip(unordered.iter().map(runs)) {
                expected.values_mut().for_each(|pairs| pairs.sort_unstable());
                assert!(found.len() >= 4 && found == expected, "{form:?}: {found:?}");
            }
            assert!(ours.iter().zip(&again).all(|(a, b)| a.all_words() == b.all_words()), "{form:?}");
            assert!(
                !FORMS[1..].contains(&form) || ours[..2].iter().all(|it| packed_batches(it).is_sorted()),
                "{form:?}"
            );
        }
    });
}

#[test]
fn an_output_that_overflows_keeps_the_first_of_each_run() {
    each_rig(|rig| {
        let Crowd { world, .. } = Crowd::new(rig, 600);
        type Cut = fn(&mut OutputSizes);
        let instances: Cut = |it| it.instances = it.instances / 32 * 8;
        let cuts: [(Form, Cut); 7] = [
            (Form::Batches, instances),
            (Form::CompactBatches, |it| it.commands = 60),
            (Form::CompactInstances, instances),
            (Form::CompactInstances, |it| it.commands = 20 * 20),
            (Form::MeshletList, |it| it.instances = 8 * 100),
            (Form::MeshletCommands, |it| it.commands = 20 * 100),
            (Form::MeshletIndices, |it| it.indices = 12 * 300),
        ];
        for (form, cut) in cuts {
            let [ours, again] = [(); 2].map(|()| {
                let targets = [world.target(of_form(form)), Target::sized(rig, &world.scene, of_form(form), 4, cut)];
                assert_eq!(stable(&world).fill_both_phases(&targets).overflowed, 2, "{form:?}");
                targets
            });
            assert!(ours[1].all_words() == again[1].all_words(), "{form:?}");
            let [whole, short] = ours.each_ref().map(runs);
            assert!(!short.is_empty() && short != whole, "{form:?}");
            short
                .iter()
                .for_each(|(run, pairs)| assert!(whole[run].starts_with(pairs), "{form:?}, {run:?}: {pairs:?}"));
        }
    });
}

#[test]
fn thousands_of_batches_are_packed_in_their_order() {
    each_rig(|rig| {
        let mut world = World::new(rig);
        let meshes = Vec::from_iter((0..4500).map(|number| world.mesh(&Shape { group: number % 2, ..Shape::quad() })));
        for slot in 0..6000 {
            let (x, z) = (if slot % 7 < 3 { -5.0 } else { 5.0 }, if slot % 5 == 0 { 10.0 } else { -10.0 });
            world.add(meshes[slot * 7 % 4500], at(x, 0.0, z));
        }
        for form in [Form::CompactBatches, Form::CompactInstances] {
            let targets = world.targets(of_form(form));
            stable(&world).fill_both_phases(&targets);
            assert!(phases(&targets).iter().all(|runs| runs.values().all(|pairs| pairs.is_sorted())), "{form:?}");
            assert_same(&targets[2].values(), &Vec::from_iter((0..6000).filter(|slot| slot % 5 != 0)), form);
            for target in &targets {
                assert!(packed_batches(target).is_sorted(), "{form:?}, {:?}", target.output.list);
                assert!(target.output.list != List::All || packed_batches(target).len() > 3000);
            }
        }
    });
}

#[test]
fn the_triangles_of_hundreds_of_ranges_are_packed_in_their_order() {
    each_rig(|rig| {
        let mut world = World::new(rig);
        for group in (0..200).rev() {
            let mesh = world.mesh(&Shape { group, ..Shape::sheet(1 + group % 3, 1) });
            let (x, z) = (if group % 2 == 0 { -5.0 } else { 5.0 }, if group % 7 == 0 { 10.0 } else { -10.0 });
            world.add(mesh, at(x, 0.0, z));
        }
        let targets = world.targets(of_form(Form::MeshletIndices));
        stable(&world).fill_both_phases(&targets);
        phases(&targets);
        let shown = (0..200).filter(|group| group % 7 != 0);
        assert_eq!(targets[2].entries().len(), shown.map(|group| 1 + group % 3).sum());
        for target in &targets {
            let mut next = 0;
            for &[count, _, first, ..] in target.words()[0].as_chunks::<5>().0.iter().filter(|it| it[0] != 0) {
                assert_eq!(first, next, "{:?}", target.output.list);
                next += count;
            }
        }
    });
}
