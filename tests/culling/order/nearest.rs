//! Front to back within a batch and phase, and meshlets in both depth orders.

use super::support::{MESHLET_ROUNDING, ROUNDING, ascends, cameras, depth, phases, runs};
use crate::support::target::{FORMS, assert_same, of_form};
use crate::support::{meshlet_target::MESHLET_FORMS, rng::Draw, *};
use cullis::{Detail, GroupFlags, Output};
use fastrand::Rng;

#[test]
fn each_batch_of_a_front_to_back_group_is_nearest_first_in_each_phase() {
    each_rig(|rig| {
        let mut crowd = Crowd::new(rig, 0);
        // The centre of its bounds counts, not its origin.
        let (centre, shifted) = (vec3(3.0, 0.0, -4.0), crowd.meshes[0]);
        crowd.world.replace_mesh(shifted, &Shape::cube().moved(centre));
        crowd.scatter(1000, 3);
        let world = &mut crowd.world;
        let merged = world.scene.create_group_map(&[2, 2, 2]).unwrap();
        for (at, form) in FORMS.into_iter().chain(FORMS).enumerate() {
            // Under the map, only the group that it leads to has the flag.
            let group_map = if at % 3 == at / 3 { merged } else { Default::default() };
            world.set_group(0, if group_map == merged { GroupFlags::empty() } else { GroupFlags::FRONT_TO_BACK });
            world.set_group(2, GroupFlags::FRONT_TO_BACK);
            let (targets, mut viewer) =
                (world.targets(Output { group_map, ..of_form(form) }), Viewer::new(world, cameras()[at % 2]));
            (viewer.cull.detail, viewer.cull.no_exact_size) = ((at != 2).then(Detail::default), true);
            let it = viewer.fill_both_phases(&targets);
            for (run, pairs) in phases(&targets).into_iter().flatten().filter(|(run, _)| run.group != 1) {
                let centre = |slot| if world.instances[&slot].1.mesh == shifted { centre } else { Vec3::ZERO };
                assert!(
                    ascends(ROUNDING, pairs.iter().map(|&[slot, _]| depth(world, &viewer, slot, centre(slot)))),
                    "{at}: {run:?}"
                );
            }
            let mut slots = targets[2].values();
            slots.dedup();
            assert!(slots.len() as u32 == it.drawn_early + it.drawn_late && it.rejected_frustum != 0, "{it:?}");
        }
    });
}

#[test]
fn meshlets_are_sorted_one_by_one_in_either_order() {
    each_rig(|rig| {
        let (mut world, mut rng) = (World::new(rig), Rng::with_seed(5));
        let centres = Vec::from_iter((0..140).map(|_| rng.vector(6.0)));
        let mesh = world.compound(Mesh::of(centres.chunks(70).zip(0..).map(|(centres, group)| {
            let mut shape = Shape { group, ..Shape::quads(centres.iter().map(|&at| Mat4::from_translation(at))) };
            shape.meshlets.spheres = centres.iter().map(|at| at.extend(1.5).into()).collect();
            shape
        })));
        for slot in 0..12 {
            let place = at(5.0 * (slot as f32 - 5.5), 0.0, -rng.within(12.0..25.0));
            world.add(mesh, place * Mat4::from_scale(vec3(if slot % 4 == 1 { -1.0 } else { 1.0 }, 1.0, 1.0)));
        }
        for (at, form) in MESHLET_FORMS.into_iter().enumerate() {
            // The last takes its orders from the groups that its map leads to.
            let first = if at == 2 { 5 } else { 0 };
            let group_map = if at == 2 { world.scene.create_group_map(&[5, 6]).unwrap() } else { Default::default() };
            (0..2).for_each(|group| world.set_group(group, GroupFlags::empty()));
            let mut viewer = Viewer::new(&world, cameras()[at % 2]);
            viewer.cull.stable_order = at == 2;
            let mut fill = |flags: [GroupFlags; 2]| {
                (first..).zip(flags).for_each(|(group, flags)| world.set_group(group, flags));
                let targets = world.targets(Output { group_map, ..of_form(form) });
                viewer.fill_both_phases(&targets);
                targets
            };
            let (plain, sorted) =
                (fill([GroupFlags::empty(); 2]), fill([GroupFlags::FRONT_TO_BACK, GroupFlags::BACK_TO_FRONT]));
            assert_same(&sorted[2].entries(), &plain[2].entries(), form);
            assert!((500..1680).contains(&sorted[2].entries().len()));
            let [early, late] = phases(&sorted);
            assert!(
                early.keys().all(|run| run.group == first) && runs(&plain[0]).keys().any(|run| run.group == first + 1)
            );
            assert!(early.len() == 2 && late.len() == 4, "{:?}", late.keys());
            for (run, pairs) in early.into_iter().chain(late) {
                let sign = if run.group == first { 1.0 } else { -1.0 };
                let depths = pairs.iter().map(|&[slot, id]| sign * depth(&world, &viewer, slot, centres[id as usize]));
                assert!(ascends(MESHLET_ROUNDING, depths), "{form:?}, {run:?}");
            }
        }
    });
}
