//! What the backend leaves in the host's command lists.

use super::support::on_d3d12;
use crate::support::model::{Model, cull};
use crate::support::target::{FORMS, Target};
use crate::support::{d3d12::spy::Spy, d3d12::*, heap::allocations, *};
use cullis::{BufferRange, Commands, ContextOptions, D3d12Desc, Frame, Output};

const DIRECT: D3D12_COMMAND_LIST_TYPE = D3D12_COMMAND_LIST_TYPE_DIRECT;

fn into(list: &List) -> Commands<'_> {
    // SAFETY: it is recording with the heap of depth views bound, and runs at most once.
    unsafe { Commands::d3d12(&list.raw) }
}

/// The first words of the list, as the backend wrote them.
fn listed(rig: &Rig, output: &Output, count: usize) -> Vec<u32> {
    let BufferRange { buffer, offset, size } = output.instances;
    let words = rig.bridge().device.read(&rig.bridge().twin(buffer), offset + size);
    let mut listed = words[offset as usize / 4..][..count].to_vec();
    listed.sort_unstable();
    listed
}

#[test]
fn frames_share_one_list_of_either_kind_and_each_pass_has_an_event() {
    on_d3d12(Setup::default(), |rig| {
        for kind in [DIRECT, D3D12_COMMAND_LIST_TYPE_COMPUTE] {
            let (mut model, bridge) = (Model::mixed(rig, 9), rig.bridge());
            model.check();
            model.view = cullis::View::new(&model.scene, &Default::default()).unwrap();
            let (target, list) = (Target::of_form(rig, &model.scene, FORMS[1]), bridge.device.list(kind));
            let (spy, mut number) = (Spy::new(&list, vec![bridge.twin(target.buffer.all.buffer)], false), 0);
            for _ in 0..2 {
                number = rig.context.begin_frame(&Frame { timed: true, ..Frame::default() }).unwrap();
                model.view.cull_early(&cull(&[target.output]), into(&list)).unwrap();
                model.view.cull_late(Some(&model.depth.depth), into(&list)).unwrap();
                rig.context.end_frame().unwrap();
            }
            assert_eq!(spy.finish(), ["cullis early", "", "cullis pyramid", "", "cullis late", ""].repeat(2));
            bridge.device.run(list);
            rig.finished(number);
            let found = model.view.statistics().unwrap().unwrap();
            assert_eq!((found.drawn_early, found.rejected_occlusion, found.rejected_frustum), (3, 3, 3));
            assert!(found.early_ns != 0 && found.pyramid_ns != 0 && found.late_ns != 0, "{found:?}");
            assert_eq!(listed(rig, &target.output, 3), [0, 3, 6]);
        }
    });
}

#[test]
fn with_nothing_optional_there_are_no_events_or_times_and_a_steady_frame_allocates_nothing() {
    on_d3d12(Setup::default(), |rig| {
        let device = rig.bridge().device.clone();
        // SAFETY: the rig lends live resources, and each frame has finished before the next begins.
        rig.context = unsafe { cullis::Context::from_d3d12(D3d12Desc::new(&device.raw), &Default::default()) }.unwrap();
        let (mut model, info) = (Model::mixed(rig, 300), rig.context.info());
        assert!(!info.timestamps && info.first_instance && info.name != "Direct3D 12 device", "{info:?}");
        model.check();
        let targets = FORMS.map(|form| Target::of_form(rig, &model.scene, form));
        let outputs = targets.each_ref().map(|target| target.output);
        let counts = Vec::from_iter((0..12).map(|frame| {
            let (list, cull) = (device.list(DIRECT), cull(&outputs[..if frame % 2 == 0 { 3 } else { 1 }]));
            let lent = Vec::from_iter(targets.iter().map(|it| rig.bridge().twin(it.buffer.all.buffer)));
            let (spy, before) = ((frame == 0).then(|| Spy::new(&list, lent, false)), allocations());
            rig.context.begin_frame(&Frame { latency: 3, timed: true, ..Frame::default() }).unwrap();
            model.view.cull_early(&cull, into(&list)).unwrap();
            model.view.cull_late(Some(&model.depth.depth), into(&list)).unwrap();
            rig.context.end_frame().unwrap();
            let count = allocations() - before;
            assert!(spy.is_none_or(|spy| spy.finish().is_empty()));
            device.run(list);
            count
        }));
        assert!(counts[0] != 0 && counts[6..] == [0; 6], "{counts:?}");
        assert_eq!(listed(rig, &outputs[0], 100), Vec::from_iter((0..300).step_by(3)));
    });
}

#[test]
fn a_payload_may_be_in_an_upload_heap_or_in_the_buffer_of_an_output() {
    for host_barriers in [false, true] {
        on_d3d12(
            Setup { options: ContextOptions { host_barriers, ..Default::default() }, ..Setup::default() },
            |rig| {
                let (model, device) = (Model::mixed(rig, 3), &rig.bridge().device);
                model.scene.commit().unwrap();
                let (draws, gathered, uploaded) = (rig.buffer(1024), rig.buffer(1024), device.upload(&[10u32, 11, 12]));
                draws.host.write(512, &[20u32, 21, 22]);
                let in_upload_heap = BufferRange { buffer: uploaded.as_raw() as u64, offset: 0, size: 12 };
                for (payload, right) in [(in_upload_heap, [10, 12]), (draws.range(512, 12), [20, 22])] {
                    let (commands, instances) = (draws.range(0, 20), draws.range(256, 16));
                    let output = Output {
                        commands,
                        instances,
                        gathered: gathered.all,
                        payload,
                        payload_size: 4,
                        ..Output::default()
                    };
                    rig.frame(|recorder| model.view.cull_early(&cull(&[output]), recorder.library()).unwrap());
                    let words = gathered.host.read::<u32>();
                    assert_eq!([words[12].min(words[25]), words[12].max(words[25])], right);
                }
            },
        );
    }
}

/// The control.
#[test]
fn the_spy_sees_a_wrong_state_a_missing_barrier_and_other_heaps() {
    let device = Device::open();
    let (list, buffer) = (device.list(D3D12_COMMAND_LIST_TYPE_COMPUTE), device.buffer(8, D3D12_HEAP_TYPE_DEFAULT));
    let (spy, source) = (Spy::new(&list, vec![buffer.clone()], false), device.upload(&[0u32]));
    transition(&list, &buffer, D3D12_RESOURCE_STATE_COMMON, D3D12_RESOURCE_STATE_UNORDERED_ACCESS);
    // SAFETY: the list is recording, and never runs.
    unsafe {
        (0..2).for_each(|_| list.raw.CopyBufferRegion(&buffer, 0, &source, 0, 4));
        list.raw.SetDescriptorHeaps(&[Some(device.views.clone())]);
    }
    let faults = spy.report().0;
    for part in ["goes from", "is used as", "no barrier", "heaps are replaced", "is left in"] {
        assert!(faults.iter().any(|fault| fault.contains(part)), "no {part:?} in {faults:#?}");
    }
}
