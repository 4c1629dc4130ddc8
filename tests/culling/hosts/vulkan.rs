//! What a Vulkan host lends and gets: its allocator, prewarming, reserving, labels and native handles.

use crate::support::model::{Model, Place, cull};
use crate::support::target::{FORMS, Target};
use crate::support::watch::{each_watched, watch};
use crate::support::*;
use cullis::{ErrorKind, Frame};

#[test]
fn after_prewarming_and_reserving_growth_makes_no_pipeline_and_no_memory() {
    each_watched(true, |rig, _| {
        rig.context.prewarm(cullis::Features::OCCLUSION | cullis::Features::COMPACT).unwrap();
        let (mut model, pipelines) = (Model::mixed(rig, 3), watch(|watch| watch.pipelines));
        model.check();
        model.scene.reserve(6003, 201).unwrap();
        model.form = FORMS[1];
        model.check();
        let requests = watch(|watch| watch.requests);
        // Each step is small enough for the staging memory that a frame starts with.
        for step in 0..20 {
            for _ in 0..10 {
                let mesh = model.add_mesh(&[step]);
                model.add(mesh, 30, Place::mixed);
            }
            model.form = FORMS[step as usize % 3];
            model.check();
            assert_eq!(watch(|watch| (watch.pipelines, watch.requests)), (pipelines, requests), "step {step}");
        }
    });
}

#[test]
fn a_failure_at_any_allocation_is_followed_by_a_right_frame() {
    each_watched(true, |rig, renew| {
        // A context keeps its frames' memory, so each round needs a new one to see those requests.
        for refuse in 1.. {
            renew(rig);
            watch(|watch| (watch.requests, watch.refuse) = (0, refuse));
            let (mut model, mut failures) = (Model::new(rig), 0);
            model.set_wall(false);
            for count in [30, 3000] {
                let mesh = model.add_mesh(&[count]);
                model.add(mesh, count, Place::mixed);
                model.scene.commit().unwrap();
                let target = Target::of_form(rig, &model.scene, FORMS[0]);
                rig.frame(|recorder| {
                    let mut retry = |stage: &dyn Fn(cullis::Commands) -> cullis::Result<()>| {
                        if let Err(error) = stage(recorder.library()) {
                            assert_eq!(error.kind(), ErrorKind::OutOfMemory, "{error}");
                            failures += 1;
                            stage(recorder.library()).unwrap();
                        }
                    };
                    retry(&|commands| model.view.cull_early(&cull(&[target.output]), commands));
                    retry(&|commands| model.view.cull_late(Some(&model.depth.depth), commands));
                });
                assert_eq!(target.draws(), model.expected(), "request {refuse}");
            }
            watch(|watch| watch.refuse = 0);
            if failures == 0 {
                assert!(refuse > 10);
                break;
            }
            model.check();
        }
    });
}

#[test]
fn memory_goes_back_to_the_host_once_its_frames_have_finished() {
    each_watched(true, |rig, _| {
        let mut live = Vec::new();
        for _ in 0..3 {
            let mut model = Model::mixed(rig, 10);
            for count in [100, 300] {
                model.abandon();
                model.add(0, count, Place::mixed);
                model.check();
                model.add(0, count, Place::mixed);
            }
            drop(model);
            rig.frame(|_| {});
            live.push(watch(|watch| watch.live.len()));
        }
        // What is left is the staging, uniform and read-back memory of one frame.
        assert_eq!(live, [3; 3]);
    });
}

#[test]
fn each_pass_has_a_label_in_the_hosts_command_buffer() {
    each_watched(true, |rig, _| {
        let mut model = Model::mixed(rig, 3);
        model.scene.commit().unwrap();
        let target = Target::of_form(rig, &model.scene, FORMS[0]);
        let raw = rig.frame(|recorder| {
            model.stages(recorder, &[target.output]);
            recorder.host().raw()
        });
        let names =
            ["cullis upload", "", "cullis upkeep", "", "cullis early", "", "cullis pyramid", "", "cullis late", ""];
        assert_eq!(watch(|watch| watch.labels.clone()), names.map(|name| (raw, name.to_owned())));
        assert_eq!(target.values(), [0, 2]);
    });
}

#[test]
fn the_host_reads_the_librarys_own_buffers_through_native_handles() {
    each_rig(|rig| {
        if rig.backend != Backend::Own {
            return assert_eq!(rig.context.native_device().unwrap_err().kind(), ErrorKind::Unsupported);
        }
        let model = Model::mixed(rig, 2);
        model.scene.commit().unwrap();
        let [commands, instances] = [20, 16].map(|size| rig.context.create_buffer(size).unwrap());
        rig.context.begin_frame(&Frame::default()).unwrap();
        let outputs = [cullis::Output { commands, instances, ..Default::default() }];
        model.view.cull_early(&cull(&outputs), cullis::Commands::default()).unwrap();
        rig.context.end_frame().unwrap();
        // SAFETY: the buffer is of this device, has transfer usage, and is removed only afterwards.
        let native = unsafe { rig.gpu.wrap_buffer(rig.context.native_buffer(commands.buffer).unwrap(), 20) };
        assert_eq!(native.read::<u32>()[..2], [3, 1]);
        [commands, instances].iter().for_each(|range| rig.context.destroy_buffer(range.buffer).unwrap());
    });
}

#[test]
fn what_the_host_writes_through_a_native_handle_is_not_zeroed_later() {
    let rig = Rig::open(Backend::Own, Setup::default());
    let range = rig.context.create_buffer(8).unwrap();
    rig.context.wait().unwrap();
    // SAFETY: the buffer is of this device, has transfer usage, and lasts as long as the context.
    unsafe { rig.gpu.wrap_buffer(rig.context.native_buffer(range.buffer).unwrap(), 8) }.write(4, &[7u32]);
    let mut bytes = [1; 8];
    rig.context.read_buffer(range.buffer, 0, &mut bytes).unwrap();
    assert_eq!(bytes, [0, 0, 0, 0, 7, 0, 0, 0]);
}
