//! A steady frame on the host's device allocates nothing.

use crate::support::heap::allocations;
use crate::support::model::{Model, cull};
use crate::support::target::{FORMS, Target};
use crate::support::watch::{each_watched, watch};
use cullis::Frame;

#[test]
fn a_steady_frame_allocates_and_uploads_nothing() {
    each_watched(false, |rig, _| {
        let mut model = Model::mixed(rig, 300);
        model.check();
        let targets = FORMS.map(|form| Target::of_form(rig, &model.scene, form));
        let (outputs, mut counts) = (targets.each_ref().map(|target| target.output), Vec::with_capacity(12));
        for frame in 0..12 {
            // One output alone takes other kernels.
            let cull = cull(&outputs[..if frame % 2 == 0 { 3 } else { 1 }]);
            let mut recorder = rig.recorder();
            recorder.host();
            let before = (allocations(), watch(|watch| watch.requests));
            model.scene.commit().unwrap();
            rig.context.begin_frame(&Frame { latency: 3, timed: true, ..Frame::default() }).unwrap();
            model.scene.layout(&Default::default()).unwrap();
            model.view.cull_early(&cull, recorder.library()).unwrap();
            model.view.cull_late(Some(&model.depth.depth), recorder.library()).unwrap();
            rig.context.end_frame().unwrap();
            let uploaded = model.view.statistics().unwrap().unwrap().uploaded_bytes;
            counts.push((allocations() - before.0, watch(|watch| watch.requests) - before.1, uploaded));
            drop(recorder.submit());
        }
        assert_ne!(counts[0].0, 0, "allocations are not being counted");
        assert_eq!(counts[6..], [(0, 0, 0); 6]);
        targets.iter().for_each(|target| assert_eq!(target.draws(), model.expected()));
    });
}
