//! Each sort, with counts on both sides of those at which it takes another pass.

use super::support::runs;
use crate::support::target::{assert_same, of_form};
use crate::support::*;
use cullis::{Form, GroupFlags, Occlusion};

#[test]
fn any_count_is_sorted_by_depth_and_ties_by_slot() {
    // Scattered, and each shared by a few slots.
    let rank = |slot: u32| slot * 7919 % 40_009 / 4 * u32::from(!slot.is_multiple_of(9));
    each_rig(|rig| {
        let mut world = World::new(rig);
        world.set_group(0, GroupFlags::FRONT_TO_BACK);
        world.set_group(1, GroupFlags::BACK_TO_FRONT);
        let mesh =
            world.compound(Mesh::of([Shape::quad(), Shape { group: 1, ..Shape::quad() }, Shape::quad().split(2)]));
        world.add(mesh, at(0.0, 0.0, 10.0));
        let mut viewer = Viewer::new(&world, camera(33, 33));
        (viewer.cull.stable_order, viewer.cull.occlusion) = (true, Occlusion::Off);
        for count in [1, 64, 65, 512, 513, 4097, 40_000] {
            for slot in world.instances.len() as u32..=count {
                world.add(mesh, at(0.0, 0.0, -5.0 * 1.0005f32.powi(rank(slot) as i32)));
            }
            let targets = [Form::Batches, Form::MeshletList, Form::BackToFront].map(|form| world.target(of_form(form)));
            assert_eq!(viewer.fill(&targets).overflowed, 0);
            for (target, sign) in targets.iter().zip([1, 1, -1]) {
                let mut expected = Vec::from_iter((1..=count).map(|slot| [slot, 0]));
                expected.sort_by_key(|&[slot, _]| sign * i64::from(rank(slot)));
                assert_same(
                    &Vec::from_iter(runs(target).into_values().flatten()),
                    &expected,
                    (count, target.output.form),
                );
            }
        }
    });
}
