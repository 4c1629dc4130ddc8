//! Too little room in an output. Reading a target checks the guard words around its ranges.

use super::support::{assert_among, in_two_phases, target};
use crate::support::meshlet_target::{Entry, MESHLET_FORMS};
use crate::support::target::{Target, assert_same};
use crate::support::{meshlet_viewer::whole, scenes::assorted, *};
use cullis::Form;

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

#[test]
fn too_few_entries_are_clamped_and_reported() {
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
fn too_few_indices_hold_whole_triangles() {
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
fn the_sizes_reported_as_needed_hold_every_range() {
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
