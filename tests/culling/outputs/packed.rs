//! Lists without gaps, which need room only for what is seen.

use crate::support::target::{Target, assert_same, of_form};
use crate::support::{errors::refused, model::cull, *};
use cullis::{Detail, ErrorKind, Form, List, Output};

fn with_first_instance() -> Setup {
    Setup { features: Features { multi_draw: true, ..Features::default() }, replayed: true, ..Setup::default() }
}

#[test]
fn a_packed_list_draws_the_same_in_just_the_room_that_it_asks_for() {
    each_rig_with(with_first_instance(), |rig| {
        let mut crowd = Crowd::new(rig, 0);
        crowd.scatter(700, 3);
        let mut viewer = Viewer::new(&crowd.world, camera(64, 64));
        viewer.cull.detail = Some(Detail::default());
        let kinds = [(Form::Batches, true), (Form::CompactBatches, true), (Form::CompactBatches, false)];
        for (form, first_instance) in kinds.into_iter().filter(|it| !it.1 || rig.context.info().first_instance) {
            for list in [List::Early, List::Late, List::All] {
                let wanted = Output { list, first_instance, fades: list == List::Late, ..of_form(form) };
                let packed = |bytes| {
                    Target::sized(rig, &crowd.world.scene, Output { packed: true, ..wanted }, 4, |it| {
                        it.instances = bytes
                    })
                };
                let targets = [crowd.world.target(wanted), packed(16), crowd.world.target(of_form(Form::Batches))];
                let short = viewer.fill_both_phases(&targets);
                let (expected, needed) = (targets[0].draws(), short.needed[1].instances);
                assert!(short.overflowed == 2 && short.rejected_frustum != 0, "{short:?}");
                assert!(targets[1].draws().iter().all(|draw| expected.contains(draw)), "{wanted:?}");

                let mut instances = Vec::from_iter(expected.iter().map(|draw| draw.value));
                instances.dedup();
                assert_eq!(needed, instances.len() as u64 * if wanted.fades { 8 } else { 4 }, "{wanted:?}");
                let [plain, _, whole] = targets;
                let targets = [plain, packed(needed), whole];
                assert_eq!(viewer.fill_both_phases(&targets).overflowed, 0);
                assert_same(&targets[1].draws(), &expected, wanted);
            }
        }
    });
}

#[test]
fn a_packed_list_that_no_draw_could_use_is_refused() {
    each_rig(|rig| {
        let Crowd { world, .. } = Crowd::new(rig, 10);
        let viewer = Viewer::new(&world, camera(64, 64));
        for (form, words) in [(Form::Batches, "without firstInstance"), (Form::CompactInstances, "only the batches")] {
            let target = world.target(of_form(form));
            let outputs = [Output { packed: true, ..target.output }];
            let found = rig.frame(|recorder| viewer.view.cull_early(&cull(&outputs), recorder.library()));
            refused(found, ErrorKind::InvalidArgument, words);
        }
    });
}
