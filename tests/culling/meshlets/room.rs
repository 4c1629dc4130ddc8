//! Too little room in an output or in the view. Reading a target checks the guard words around its ranges.

use super::{
    forms::assorted,
    target::{Entry, MESHLET_FORMS},
    viewer::whole,
};
use crate::outputs_target::{Target, assert_same};
use crate::{occlusion::paint_wall, rig::*};
use cullis::{Form, Output, OutputSizes};

/// 1,000 meshlets in view, in slots 0 to 9, and as many behind the eye. Odd slots are on the right.
fn thousand(rig: &Rig) -> (World<'_>, Viewer<'_>) {
    let mut world = World::new(rig);
    let sheet = world.mesh(&Shape::sheet(10, 10));
    for slot in 0..20 {
        world.add(sheet, scaled(3.0, [(slot % 2) as f32 * 10.0 - 5.0, 0.0, if slot < 10 { -10.0 } else { 10.0 }]));
    }
    world.scene.commit().unwrap();
    let viewer = Viewer::new(&world, camera(128, 128));
    (world, viewer)
}

fn target<'r>(world: &World<'r>, form: Form, resize: impl Fn(&mut OutputSizes)) -> Target<'r> {
    Target::sized(world.rig, &world.scene, Output { form, ..Output::default() }, 4, resize)
}

/// A frame in which the left half is found early, and the right half late.
fn in_two_phases(viewer: &mut Viewer, outputs: &[Output]) -> cullis::Statistics {
    let half = viewer.depth.host.size()[0] / 2;
    paint_wall(viewer, 5.0, |x, _, _| x < half);
    viewer.stages(outputs, |_, _| {});
    paint_wall(viewer, 5.0, |_, _, _| true);
    viewer.stages(outputs, |_, _| {})
}

#[track_caller]
fn assert_among<T: Ord + std::fmt::Debug>(found: &[T], all: &[T]) {
    assert_eq!(found.iter().find(|pair| all.binary_search(pair).is_err()), None, "it should not be drawn");
}

#[test]
fn d1_d9_too_few_entries_are_clamped_and_reported() {
    each_rig(|rig| {
        let (world, mut viewer) = thousand(rig);
        for room in [0, 100, 600, 999, 1000] {
            let mut targets =
                Vec::from(MESHLET_FORMS.map(|form| target(&world, form, |it| it.instances = 8 * room + 4)));
            targets.push(target(&world, Form::MeshletCommands, |sizes| sizes.commands = 20 * room + 16));
            targets.push(target(&world, Form::MeshletList, |_| {}));
            let statistics = in_two_phases(&mut viewer, &Vec::from_iter(targets.iter().map(|it| it.output)));
            assert_eq!(statistics.overflowed, if room < 1000 { 0b1111 } else { 0 }, "room for {room}");
            for (index, target) in targets.iter().enumerate() {
                let found = target.pairs();
                assert_eq!(found.len() as u64, if index < 4 { room } else { 1000 }, "output {index}");
                assert_among(&found, &whole(0..10, 100));
                assert_eq!(statistics.needed[index].instances, 8000, "output {index}, room for {room}");
            }
            let [list, commands, indices] = [0, 1, 2].map(|index| statistics.needed[index]);
            assert_eq!([list.commands, commands.commands, commands.counts, indices.indices], [32, 20_000, 4, 24_000]);
        }
    });
}

#[test]
fn d1_too_few_indices_hold_whole_triangles() {
    each_rig(|rig| {
        let (world, mut viewer) = assorted(rig);
        let triangles = |target: &Target| {
            let of =
                |entry: &Entry| Vec::from_iter(entry.triangles().iter().map(|&it| (entry.value, entry.meshlet, it)));
            Vec::from_iter(target.entries().iter().flat_map(of))
        };
        let full = target(&world, Form::MeshletIndices, |_| {});
        let needed = in_two_phases(&mut viewer, &[full.output]).needed[0].indices;
        let all = triangles(&full);
        for room in [0, 4, 1000, needed / 8 * 4, needed - 4, needed] {
            let short = target(&world, Form::MeshletIndices, |sizes| sizes.indices = room);
            let statistics = in_two_phases(&mut viewer, &[short.output]);
            let found = triangles(&short);
            assert_among(&found, &all);
            assert_eq!((statistics.overflowed, statistics.needed[0].indices), (u32::from(room < needed), needed));
            assert_eq!(found.len() as u64, room / 12, "room for {room} bytes of {needed}");
        }
    });
}

#[test]
fn d1_the_sizes_reported_as_needed_hold_every_range() {
    each_rig(|rig| {
        let (world, mut viewer) = assorted(rig);
        let all = viewer.draw_parts(&world).all;
        for form in MESHLET_FORMS {
            let short = target(&world, form, |sizes| (sizes.instances, sizes.indices) = (40, sizes.indices.min(600)));
            let statistics = in_two_phases(&mut viewer, &[short.output]);
            assert_eq!(statistics.overflowed, 1);
            assert_among(&short.pairs(), &all);
            let needed = statistics.needed[0];
            assert!(needed.instances < short.layout.sizes().instances, "{form:?}: {needed:?}");
            let enough = target(&world, form, |sizes| *sizes = needed);
            assert_eq!(in_two_phases(&mut viewer, &[enough.output]).overflowed, 0, "{form:?}: {needed:?}");
            assert_same(&enough.pairs(), &all, form);
            let less = target(&world, form, |sizes| {
                *sizes = needed;
                sizes.instances -= 8;
            });
            assert_eq!(in_two_phases(&mut viewer, &[less.output]).overflowed, 1, "{form:?}: {needed:?}");
        }
    });
}

#[test]
fn ranges_share_a_short_list_equally_unless_they_cannot_fill_it() {
    each_rig(|rig| {
        let mut world = World::new(rig);
        for (group, columns) in [300, 2, 200].into_iter().enumerate() {
            let mesh = world.mesh(&Shape { group: group as u32, ..Shape::sheet(columns, 1) });
            world.add(mesh, at(0.0, 0.0, -2.0));
            world.add(mesh, at(0.0, 0.0, 2.0));
        }
        world.scene.commit().unwrap();
        let mut viewer = Viewer::new(&world, camera(64, 64));
        (viewer.cull.no_exact_size, viewer.cull.occlusion) = (true, cullis::Occlusion::Off);
        let most = target(&world, Form::MeshletList, |_| {}).layout.ranges().nth(1).unwrap().entry_capacity;
        assert!((4..20).contains(&most), "{most} entries for two instances of two meshlets");
        for form in MESHLET_FORMS {
            for (room, shares) in [(6, [2, 2, 2]), (200 + most, [100, most, 100]), (500 + most, [250, most, 250])] {
                let short = target(&world, form, |sizes| sizes.instances = 8 * u64::from(room));
                let mut ranges = Vec::from_iter(short.layout.ranges().map(|it| [it.first_entry, it.entry_capacity]));
                assert_eq!(Vec::from_iter(ranges.iter().map(|range| range[1])), shares);
                ranges.sort_unstable();
                let end = ranges.iter().try_fold(0, |end, &[first, count]| (first == end).then_some(first + count));
                assert_eq!(end, Some(room), "{ranges:?}");
                viewer.stages(&[short.output], |_, _| {});
                let entries = short.entries();
                let drawn = [0, 1, 2].map(|group| entries.iter().filter(|entry| entry.group == group).count() as u32);
                assert_eq!(drawn, [shares[0], 2, shares[2].min(200)], "{form:?} with room for {room}");
            }
        }
    });
}

#[test]
fn d1_too_small_a_budget_is_reported_and_grows_to_enough() {
    each_rig(|rig| {
        let mut world = World::new(rig);
        let [large, small, cube] = [Shape::sheet(50, 50), Shape::sheet(1, 1), Shape::cube()].map(|it| world.mesh(&it));
        world.add(large, at(0.0, 0.0, -2.0));
        for z in [-2.0, 2.0] {
            (0..30).for_each(|_| _ = world.add(small, at(0.0, 0.0, z)));
        }
        world.add(cube, at(0.0, 0.0, -5.0));
        world.scene.commit().unwrap();
        let all = [whole([0], 2500), whole(1..31, 1)].concat();
        let targets = [Form::MeshletList, Form::Batches, Form::MeshletIndices].map(|form| target(&world, form, |_| {}));
        let mut viewer = Viewer::new(&world, camera(256, 256));
        (viewer.cull.meshlet_budget, viewer.cull.occlusion) = (1, cullis::Occlusion::Off);
        let outputs = targets.each_ref().map(|target| target.output);
        for round in 0.. {
            let statistics = viewer.stages(&outputs, |_, _| {});
            let needed = statistics.meshlets.budget_needed;
            assert_among(&targets[0].pairs(), &all);
            assert_eq!((targets[2].pairs(), targets[1].values()), (targets[0].pairs(), vec![61]));
            if needed <= viewer.cull.meshlet_budget {
                assert!(round > 0 && statistics.overflowed == 0 && needed < 200, "{statistics:?}");
                break;
            }
            assert!(statistics.overflowed == 0b101 && round < 6, "round {round}: {statistics:?}");
            viewer.cull.meshlet_budget = needed;
        }
        assert_same(&targets[0].pairs(), &all, "with the budget that was asked for");
        viewer.cull.meshlet_budget -= 1;
        assert_eq!(viewer.stages(&outputs, |_, _| {}).overflowed, 0b101);
    });
}

#[test]
fn a_full_deferred_queue_loses_nothing() {
    each_rig(|rig| {
        let mut world = World::new(rig);
        let tile = |index: u32| scaled(2.5, [(index % 16 * 5) as f32 - 37.5, (index / 16 * 5) as f32, 0.0]);
        let sheet = world.mesh(&Shape::quads((0..64).map(tile)));
        (0..40).for_each(|_| _ = world.add(sheet, at(0.0, 0.0, -100.0)));
        let mut viewer = Viewer::new(&world, camera(384, 384));
        let least = viewer.frame_parts(&world).statistics.meshlets.budget_needed;
        // The left edge of each instance shows, and its right half is a node that is deferred.
        let tested = [least, 20 * least].map(|budget| {
            viewer.cull.meshlet_budget = budget;
            paint_wall(&viewer, 10.0, |x, _, _| x < 120);
            viewer.frame_parts(&world);
            let tested = viewer.frame_parts(&world).statistics.meshlets.rejected_occlusion;
            paint_wall(&viewer, 10.0, |_, _, _| true);
            let kept = viewer.frame_parts(&world);
            assert_same(&kept.all, &whole(0..40, 64), (budget, kept.statistics));
            assert!(kept.statistics.overflowed == 0 && kept.late.len() > 1280, "{budget}: {:?}", kept.statistics);
            tested
        });
        assert!(tested[0] > tested[1], "the queue was not full, or more meshlets would be tested singly: {tested:?}");
    });
}
