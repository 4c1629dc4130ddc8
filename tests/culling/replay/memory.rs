//! What the library asks the host to keep, and what it allocates itself.

use crate::support::model::{Model, cull};
use crate::support::{heap::allocations, target::Target, *};
use cullis::{Commands, Context, Form, Frame, Step, Steps};

#[test]
fn a_steady_frame_asks_for_no_buffer_or_pipeline_and_allocates_nothing() {
    let mut rig = Rig::open(Backend::Replay, Setup::default());
    // The rig's context checks its plans, which allocates. The steps of this one are never run.
    rig.context = Context::for_replay(&Default::default(), &Default::default()).unwrap();
    let model = Model::mixed(&rig, 300);
    model.scene.commit().unwrap();
    let (target, mut steps) = (Target::of_form(&rig, &model.scene, Form::Batches), Steps::default());
    let zeros = vec![0; 1 << 16];
    let counts = [(); 12].map(|()| {
        let before = allocations();
        rig.context.begin_frame(&Frame::default()).unwrap();
        model.view.cull_early(&cull(&[target.output]), Commands::default()).unwrap();
        model.view.cull_late(Some(&model.depth.depth), Commands::default()).unwrap();
        rig.context.end_frame().unwrap();
        rig.context.take_steps(&mut steps).unwrap();
        let mut made = 0;
        for step in steps.iter() {
            match step {
                Step::Prepare(_) | Step::Create { .. } => made += 1,
                Step::ReadBack { size, ticket, .. } => rig.context.deliver(ticket, &zeros[..size as usize]).unwrap(),
                _ => {}
            }
        }
        (made, allocations() - before)
    });
    assert!(counts[0].0 != 0 && counts[0].1 != 0, "{counts:?}");
    assert_eq!(counts[6..], [(0, 0); 6]);
}

#[test]
fn the_buffers_of_a_destroyed_scene_are_released_and_then_the_idle_ones() {
    each_replay(|rig| {
        let bytes = || rig.replayer().library_bytes(&rig.context);
        let mut model = Model::mixed(rig, 3000);
        model.check();
        assert_eq!(model.check().rejected_occlusion, 1000);
        let before = bytes();
        drop(model);
        rig.frame(|_| {});
        assert!(bytes() + 3000 * 48 <= before, "{} of {before} bytes are left", bytes());
        (0..66).for_each(|_| rig.frame(|_| {}));
        assert_eq!(bytes(), 0);
    });
}
