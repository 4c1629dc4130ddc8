//! Every form and list, drawn from the indirect buffers with the library's own transforms.

use crate::support::model::{cull, library_transforms};
use crate::support::street::{DOOR_PLACES, Street};
use crate::support::target::{FORMS, Target};
use crate::support::*;
use cullis::{Form, List, Output};

fn draw_each_form(rig: &Rig, first_instance: bool, counts: bool) {
    for form in FORMS {
        let mut street = Street::new(rig);
        let merged = street.scene.create_group_map(&[4, 4]).unwrap();
        street.scene.commit().unwrap();
        let [early, late, all] = [List::Early, List::Late, List::All].map(|list| {
            let group_map = if list == List::All { merged } else { Default::default() };
            let wanted = Output { form, list, first_instance, group_map, ..Output::default() };
            Target::sized(rig, &street.scene, wanted, 4, |sizes| {
                sizes.counts *= u64::from(counts);
                sizes.draw_map *= u64::from(form == Form::CompactBatches && !first_instance);
            })
        });
        for (frame, x) in DOOR_PLACES.into_iter().enumerate() {
            street.slide_door(x);
            let number = rig.context.begin_frame(&Default::default()).unwrap();
            let recorder = &mut rig.recorder();
            let outputs = [early.output, late.output, all.output];
            street.view.cull_early(&cull(&outputs), recorder.library()).unwrap();
            let transforms = library_transforms(rig, &street.scene);
            if early.draws_by_map() {
                recorder.wait();
            }
            street.draw(recorder.host(), &transforms, &early, true);
            street.view.cull_late(Some(&street.depth.depth), recorder.library()).unwrap();
            if late.draws_by_map() {
                recorder.wait();
            }
            street.draw(recorder.host(), &transforms, &late, false);
            recorder.wait();
            street.assert_whole((form, frame, "two phases"));
            street.draw(recorder.host(), &transforms, &all, true);
            rig.context.end_frame().unwrap();
            recorder.wait();
            rig.finished(number);
            street.assert_whole((form, frame, "the whole list"));
            street.assert_culled(frame);
        }
    }
}

#[test]
fn each_form_is_drawn_with_no_feature() {
    each_rig_and_replay(|rig| draw_each_form(rig, false, false));
}

#[test]
fn each_form_is_drawn_with_first_instance_and_draw_counts() {
    let features = Features { multi_draw: true, draw_count: true, ..Features::default() };
    each_rig_with(Setup { features, ..Setup::default() }, |rig| {
        let Features { multi_draw, draw_count, .. } = rig.gpu.features();
        if multi_draw {
            draw_each_form(rig, true, false);
        }
        if multi_draw && draw_count {
            draw_each_form(rig, true, true);
        }
    });
}
