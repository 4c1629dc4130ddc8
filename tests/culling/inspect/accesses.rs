//! What `stage_accesses` tells a render graph of the sorted, gathered and visibility outputs.

use crate::support::target::{GUARD, of_form};
use crate::support::{walls::paint_wall, *};
use cullis::{BufferRange, Form, GroupFlags, List, Output, Stage, StageResource, stage_accesses};

#[test]
fn a_stage_writes_just_the_ranges_that_it_declares() {
    each_rig(|rig| {
        let Crowd { mut world, .. } = Crowd::new(rig, 300);
        world.set_group(1, GroupFlags::BACK_TO_FRONT);
        let wanted = [
            (Form::BackToFront, List::All),
            (Form::Visibility, List::Late),
            (Form::Visibility, List::Early),
            (Form::Batches, List::Early),
        ];
        let targets = wanted.map(|(form, list)| world.target(Output { list, ..of_form(form) }));
        let (mut outputs, [room, payloads]) =
            (targets.each_ref().map(|it| it.output), [52 * 1000, 1200].map(|it| rig.buffer(it)));
        outputs[3] = Output { gathered: room.all, payload: payloads.all, payload_size: 4, ..outputs[3] };
        let buffers = Vec::from_iter(targets.iter().map(|it| &it.buffer).chain([&room, &payloads]));
        let viewer = Viewer::new(&world, camera(64, 64));
        paint_wall(&viewer, 10.0, |x, _, _| x < 32);
        viewer.stages(&outputs, |recorder, list| {
            recorder.wait();
            let accesses =
                Vec::from_iter(stage_accesses(if list == List::Early { Stage::Early } else { Stage::Late }, &outputs));
            let payload = accesses.iter().find(|it| it.resource == StageResource::Buffer(payloads.all));
            assert_eq!(payload.map(|it| (it.reads, it.writes)), (list == List::Early).then_some((true, false)));
            for buffer in &buffers {
                let mut words = buffer.host.read::<u32>();
                for access in accesses.iter().filter(|it| it.writes) {
                    let StageResource::Buffer(BufferRange { buffer: id, offset, size }) = access.resource else {
                        continue;
                    };
                    if id == buffer.all.buffer {
                        let range = &mut words[offset as usize / 4..][..size as usize / 4];
                        assert!(!access.reads && range.iter().any(|&word| word != GUARD), "{list:?}: {access:?}");
                        range.fill(GUARD);
                    }
                }
                assert!(words.iter().all(|&word| word == GUARD), "{list:?} wrote more of {:?}", buffer.all);
                buffer.host.fill(GUARD);
            }
        });
    });
}
