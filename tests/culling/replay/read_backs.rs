//! Read-backs that come out of order, twice, late or never.

use super::support::{counted_frame, undelivered};
use crate::support::model::{Model, Place};
use crate::support::*;

#[test]
fn statistics_come_with_the_last_read_back_in_any_order() {
    each_replay(|rig| {
        let mut model = Model::mixed(rig, 9);
        let before = model.check().frame;
        let (_, mut arrived) = undelivered(&mut model);
        model.add(0, 3, Place::mixed);
        let (number, later) = undelivered(&mut model);
        arrived.extend(later);
        for (ticket, bytes) in arrived.iter().rev() {
            assert_eq!(counted_frame(&model), before);
            rig.context.deliver(*ticket, bytes).unwrap();
        }
        let found = model.view.statistics().unwrap().unwrap();
        assert_eq!((found.frame, found.drawn_early, found.rejected_occlusion), (number, 4, 4));

        arrived.iter().for_each(|(ticket, bytes)| rig.context.deliver(*ticket, &vec![0; bytes.len()]).unwrap());
        assert_eq!(model.view.statistics().unwrap().unwrap(), found, "a second delivery counted");
        rig.finished(number);
    });
}

#[test]
fn a_lost_read_back_holds_up_16_frames_statistics_and_no_cull() {
    each_replay(|rig| {
        let mut model = Model::mixed(rig, 9);
        let before = model.check().frame;
        let (_, lost) = undelivered(&mut model);
        for later in 1..=16 {
            assert_eq!(counted_frame(&model), before, "{later} frames on");
            model.add(0, 3, Place::mixed);
            let number = model.record(&Default::default()).verify();
            rig.finished(number);
        }
        assert_eq!(counted_frame(&model), before + 17);
        lost.iter().for_each(|(ticket, bytes)| rig.context.deliver(*ticket, bytes).unwrap());
        assert_eq!(counted_frame(&model), before + 17);
        assert_eq!(model.check().rejected_occlusion, 19);
    });
}
