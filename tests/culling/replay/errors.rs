//! Bad input, which must change nothing.

use super::support::{counted_frame, undelivered};
use crate::support::model::{Model, cull};
use crate::support::{errors::refused, target::Target, *};
use cullis::{BufferRange, Commands, Context, Depth, ErrorKind::*, Form, Output, ReplayDesc, Steps};

#[test]
fn an_impossible_device_is_refused() {
    let make = |desc| Context::for_replay(&desc, &Default::default());
    let with_buffers = |max_buffer_bytes| make(ReplayDesc { max_buffer_bytes, ..ReplayDesc::default() });
    refused(with_buffers((1 << 27) - 1), InvalidArgument, "replay.max_buffer_bytes is 134217727");
    refused(make(ReplayDesc { viewport_bits: 24, ..ReplayDesc::default() }), InvalidArgument, "viewport_bits is 24");
    let [unsaid, least, most] = [0, 1 << 27, u64::MAX].map(|bytes| with_buffers(bytes).unwrap().info().max_instances);
    assert!(unsaid == least && least < most);
}

#[test]
fn each_kind_of_context_refuses_the_calls_of_the_others() {
    each_rig_and_replay(|rig| {
        let mut model = Model::mixed(rig, 9);
        if rig.backend.is_replay() {
            refused(rig.context.create_buffer(4), Unsupported, "context");
            refused(rig.context.create_image(1, 1, &[0.0]), Unsupported, "context");
            refused(rig.context.wait(), Unsupported, "context");
        } else {
            refused(rig.context.take_steps(&mut Steps::default()), Unsupported, "not made for replay");
            refused(rig.context.deliver(1, &[0; 4]), Unsupported, "not made for replay");
        }
        assert_eq!(model.check().rejected_frustum, 3);
    });
}

#[test]
fn a_delivery_needs_a_known_ticket_and_the_size_that_was_read() {
    each_replay(|rig| {
        let mut model = Model::mixed(rig, 9);
        let before = model.check().frame;
        let (number, arrived) = undelivered(&mut model);
        let newest = arrived.iter().map(|(ticket, _)| *ticket).max().unwrap();
        for (ticket, bytes) in &arrived {
            for unknown in [0, newest + 1, u64::MAX] {
                refused(rig.context.deliver(unknown, bytes), InvalidArgument, &format!("ticket is {unknown}"));
            }
            for size in [0, bytes.len() - 4, bytes.len() + 1, bytes.len() + 4] {
                refused(rig.context.deliver(*ticket, &vec![0; size]), InvalidArgument, &format!("{size} bytes"));
            }
        }
        assert_eq!(counted_frame(&model), before);
        arrived.iter().for_each(|(ticket, bytes)| rig.context.deliver(*ticket, bytes).unwrap());
        let found = model.view.statistics().unwrap().unwrap();
        assert_eq!((found.frame, found.drawn_early, found.rejected_occlusion), (number, 3, 3));
        rig.finished(number);
    });
}

#[test]
fn rubbish_that_is_delivered_spoils_no_cull() {
    each_replay(|rig| {
        let mut model = Model::mixed(rig, 9);
        for byte in [0xff, 0x7f, 0x80, 0] {
            let (number, arrived) = undelivered(&mut model);
            arrived.iter().for_each(|(ticket, bytes)| rig.context.deliver(*ticket, &vec![byte; bytes.len()]).unwrap());
            assert_eq!(counted_frame(&model), number);
            assert_eq!(model.check().rejected_occlusion, 3);
        }
    });
}

#[test]
fn a_refused_stage_leaves_no_step() {
    each_replay(|rig| {
        let model = Model::mixed(rig, 30);
        model.scene.commit().unwrap();
        let (target, expected) = (Target::of_form(rig, &model.scene, Form::Batches), model.expected());
        let good = target.output;
        rig.frame(|recorder| {
            let assert_no_step = || {
                let mut steps = Steps::default();
                rig.context.take_steps(&mut steps).unwrap();
                assert_eq!(steps.get(0), None);
            };
            // Those that an earlier test left.
            recorder.library();
            recorder.catch_up();

            // SAFETY: it is recording, outside a pass.
            let vulkan = unsafe { Commands::vulkan(recorder.host().raw()) };
            refused(model.view.cull_early(&cull(&[good]), vulkan), InvalidArgument, "command_buffer is not null");
            let far = Output { instances: BufferRange { offset: 1 << 32, ..good.instances }, ..good };
            refused(model.view.cull_early(&cull(&[far]), Commands::default()), Limit, "outputs[0].instances");
            assert_no_step();

            model.view.cull_early(&cull(&[good]), recorder.library()).unwrap();
            recorder.catch_up();
            let untagged = Depth { image: 0, ..model.depth.depth };
            refused(model.view.cull_late(Some(&untagged), Commands::default()), InvalidArgument, "depth.image");
            assert_no_step();
            model.view.cull_late(Some(&model.depth.depth), recorder.library()).unwrap();
        });
        assert_eq!(target.draws(), expected);
    });
}
