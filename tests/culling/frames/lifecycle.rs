//! Commits, abandoned frames, frames in flight, and when statistics arrive.

use crate::support::model::{Model, Place, cull};
use crate::support::target::{FORMS, Target};
use crate::support::*;
use cullis::{
    Cull, Frame, InstanceData, List, Occlusion, Output, Scene, Selection, Strided, Transforms, View, ViewDesc,
};
use std::collections::VecDeque;
use std::sync::mpsc::sync_channel;

/// Slots of a scene in which every commit moves everything, and lists it under the commit's number.
const MOVERS: u32 = 90;

fn move_everything(scene: &Scene, first: cullis::InstanceId, commit: u32) {
    for slot in 0..MOVERS {
        let (rows, value) = (Place::mixed(slot + commit).rows(0.0, false), commit * MOVERS + slot);
        let data = InstanceData {
            transforms: Some(Transforms::Rows3x4(Strided::repeat(&rows))),
            user_values: Some(Strided::repeat(&value)),
            ..InstanceData::default()
        };
        scene.patch_instances(Selection::Range(first.nth(slot), 1), &data).unwrap();
    }
    scene.commit().unwrap();
}

#[test]
fn every_cull_of_a_frame_sees_one_commit() {
    each_rig(|rig| {
        let model = Model::mixed(rig, MOVERS);
        let (scene, first) = (&model.scene, model.items[&0].id);
        move_everything(scene, first, 0);
        let (shadows, open) = (View::new(scene, &ViewDesc::default()).unwrap(), rig.depth(Format::D32, [64, 64], 1));
        rig.gpu.run(|commands| commands.clear_depth(&open.host, 1.0));
        let [early, late, shadow] = [List::Early, List::Late, List::All]
            .map(|list| Target::new(rig, scene, Output { list, ..Output::default() }));

        std::thread::scope(|threads| {
            // The editor runs a commit ahead, so that it also edits while stages are being recorded.
            let (sender, commits) = sync_channel(0);
            threads.spawn(move || {
                (1..)
                    .take_while(|&commit| (move_everything(scene, first, commit), sender.send(commit)).1.is_ok())
                    .count()
            });
            for _ in 0..6 {
                let oldest = commits.recv().unwrap();
                rig.frame(|recorder| {
                    model.view.cull_early(&cull(&[early.output, late.output]), recorder.library()).unwrap();
                    commits.iter().take(2).for_each(drop);
                    model.view.cull_late(Some(&open.depth), recorder.library()).unwrap();
                    model.view.build_pyramid(&model.depth.depth, recorder.library()).unwrap();
                    commits.iter().take(2).for_each(drop);
                    let outputs = [shadow.output];
                    shadows
                        .cull_early(&Cull { occlusion: Occlusion::Off, ..cull(&outputs) }, recorder.library())
                        .unwrap();
                });
                let commit = shadow.values()[0] / MOVERS;
                let values = |keep: &dyn Fn(Place) -> bool| -> Vec<u32> {
                    (0..MOVERS)
                        .filter(|slot| keep(Place::mixed(slot + commit)))
                        .map(|slot| commit * MOVERS + slot)
                        .collect()
                };
                assert!((oldest..=oldest + 1).contains(&commit));
                assert_eq!(shadow.values(), values(&|place| place != Place::Outside));
                if oldest > 1 {
                    assert_eq!(early.values(), values(&|place| place == Place::Seen));
                    assert_eq!(late.values(), values(&|place| place == Place::Occluded));
                }
            }
        });
    });
}

#[test]
fn the_frame_after_an_abandoned_one_is_right() {
    let edits: [fn(&mut Model); 8] = [
        |model| model.put(&[0, 1, 50], Place::Seen, false),
        |model| model.remove(10..40),
        |model| _ = model.add(0, 2000, Place::mixed),
        |model| model.name(&[3, 4], 1234),
        |model| model.translate(&[1, 3], Place::Occluded),
        |model| model.displace(&[0, 9], true),
        |model| model.replace_mesh(0, &[2, 1]),
        |model| {
            for group in 0..100 {
                let mesh = model.add_mesh(&[group]);
                model.add(mesh, 2, Place::mixed);
            }
        },
    ];
    each_rig_and_replay(|rig| {
        for (index, edit) in edits.iter().enumerate() {
            let mut model = Model::mixed(rig, 60);
            model.form = FORMS[index % 3];
            model.check();
            edit(&mut model);
            model.abandon();
            assert!([model.check(), model.check()].iter().all(|it| it.rejected_occlusion != 0));
        }
        // From the very first frame, one abandoned frame after another.
        let mut model = Model::mixed(rig, 60);
        for edit in edits {
            model.abandon();
            edit(&mut model);
        }
        model.check();
    });
}

#[test]
fn a_frame_can_be_abandoned_between_its_stages_behind_one_in_flight() {
    each_rig_and_replay(|rig| {
        let mut model = Model::mixed(rig, 60);
        model.check();
        model.add(0, 200, Place::mixed);
        let in_flight = model.record(&Frame::default());
        model.add(0, 2000, Place::mixed);
        model.scene.commit().unwrap();
        let target = Target::of_form(rig, &model.scene, FORMS[1]);
        rig.context.begin_frame(&Frame::default()).unwrap();
        model.view.cull_early(&cull(&[target.output]), rig.recorder().library()).unwrap();
        model.abandon_newest();
        let next = model.record(&Frame { latency: 2, ..Frame::default() });
        in_flight.verify();
        rig.finished(next.verify());
    });
}

#[test]
fn many_frames_in_flight_each_keep_their_own_scene() {
    each_rig(|rig| {
        let mut model = Model::mixed(rig, 10);
        let mut frames = Vec::new();
        for step in 0..24 {
            model.add(0, 1 + step * step, Place::mixed);
            model.put(&[step % 10], Place::mixed(step), step % 2 == 0);
            model.form = FORMS[step as usize % 3];
            frames.push(model.record(&Frame::default()));
        }
        // Destroying them, and then having the library look for what it can free, disturbs no frame in flight.
        let Model { scene, view, depth, .. } = model;
        drop((scene, view));
        rig.context.frames_finished(0).unwrap();
        frames.iter_mut().for_each(|frame| frame.submit());
        rig.finished(frames.into_iter().map(|frame| frame.verify()).max().unwrap());
        drop(depth);
    });
}

#[test]
fn on_the_librarys_own_device_a_scene_buffer_outlasts_the_hosts_native_reads_and_no_more() {
    let rig = Rig::open(Backend::Own, Setup::default());
    let device = rig.context.wgpu_device().unwrap().0;
    let allocated = || device.generate_allocator_report().unwrap().total_allocated_bytes;
    let (mut staying, mut going) = (Model::mixed(&rig, 30), Model::mixed(&rig, 20_000));
    staying.check();
    let frame = going.record(&Frame::default());
    // wgpu is done with the transforms, and knows nothing of the host's copy of them.
    rig.context.wait().unwrap();
    let Model { scene, view, .. } = going;
    drop((scene, view));
    rig.context.frames_finished(0).unwrap();
    rig.finished(frame.verify());
    rig.gpu.assert_clean();

    let held = allocated();
    staying.check();
    assert!(allocated() + 48 * 20_000 <= held, "{held} bytes became {}", allocated());
}

#[test]
fn statistics_arrive_when_latency_or_finished_says_so() {
    each_rig_and_replay(|rig| {
        for by_latency in [true, false] {
            let (mut model, mut in_flight) = (Model::mixed(rig, 3), VecDeque::new());
            let mut finished = (0, 0);
            let first = model.check().frame;
            for step in 1..10 {
                if in_flight.len() == 3 {
                    let (frame, instances): (crate::support::model::Pending, u32) = in_flight.pop_front().unwrap();
                    finished = (frame.verify(), instances);
                    if rig.backend == Backend::Replay {
                        rig.replayer().deliver(&rig.context);
                    }
                }
                model.add(0, 3, Place::mixed);
                let number = first + 10 * step;
                let frame = match by_latency {
                    true => Frame { number, latency: 3, ..Frame::default() },
                    false => {
                        rig.context.frames_finished(finished.0).map(|()| Frame { number, ..Frame::default() }).unwrap()
                    }
                };
                in_flight.push_back((model.record(&frame), model.items.len() as u32));
                let found = model.view.statistics().unwrap().unwrap();
                assert_eq!(found.drawn_early, if found.frame == first { 2 } else { found.instances / 3 });
                if rig.backend.is_own() {
                    assert!(found.frame >= finished.0);
                } else {
                    assert_eq!((found.frame, found.instances), finished.max((first, 3)));
                }
            }
            rig.finished(in_flight.into_iter().map(|(frame, _)| frame.verify()).max().unwrap());
        }
    });
}

#[test]
fn a_timed_frame_gives_a_time_for_each_pass() {
    each_rig(|rig| {
        let mut model = Model::mixed(rig, 3000);
        let untimed = model.check();
        assert_eq!([untimed.upload_ns, untimed.early_ns, untimed.pyramid_ns, untimed.late_ns], [0; 4]);
        model.add(0, 3000, Place::mixed);
        rig.finished(model.record(&Frame { timed: true, ..Frame::default() }).verify());
        let timed = model.view.statistics().unwrap().unwrap();
        let times = [timed.upload_ns, timed.early_ns, timed.pyramid_ns, timed.late_ns];
        assert_eq!(times.map(|time| time != 0), [rig.context.info().timestamps; 4], "{timed:?}");
    });
}

#[test]
fn two_scenes_share_a_frame() {
    each_rig(|rig| {
        let mut models = [Model::mixed(rig, 10), Model::mixed(rig, 700)];
        for _ in 0..3 {
            models.iter_mut().for_each(|model| (model.add(0, 70, Place::mixed), model.scene.commit()).1.unwrap());
            let targets = models.each_ref().map(|model| Target::of_form(rig, &model.scene, FORMS[2]));
            let expected = models.each_ref().map(Model::expected);
            rig.frame(|recorder| {
                models.iter_mut().zip(&targets).for_each(|(model, target)| model.stages(recorder, &[target.output]));
            });
            assert_eq!(targets.map(|target| target.draws()), expected);
        }
    });
}

#[test]
fn many_views_share_a_timed_frame_and_each_may_cull_twice() {
    each_rig(|rig| {
        let model = Model::mixed(rig, 30);
        model.scene.commit().unwrap();
        let views = Vec::from_iter((0..12).map(|_| View::new(&model.scene, &ViewDesc::default()).unwrap()));
        let targets = Vec::from_iter((0..24).map(|index| Target::of_form(rig, &model.scene, FORMS[index % 3])));
        let number = rig.context.begin_frame(&Frame { timed: true, ..Frame::default() }).unwrap();
        let mut recorder = rig.recorder();
        for (view, target) in views.iter().cycle().zip(&targets) {
            view.cull_early(&cull(&[target.output]), recorder.library()).unwrap();
            view.cull_late(Some(&model.depth.depth), recorder.library()).unwrap();
        }
        rig.context.end_frame().unwrap();
        drop(recorder.submit());
        rig.finished(number);
        // A view's second cull has its first for a history.
        for (index, target) in targets.iter().enumerate() {
            let drawn = (0..30).filter(|slot| slot % 3 == 0 || slot % 3 == 2 && index < views.len());
            assert_eq!(target.values(), Vec::from_iter(drawn), "cull {index}");
        }
        for found in views.iter().map(|view| view.statistics().unwrap().unwrap()) {
            assert_eq!((found.rejected_occlusion, found.early_ns != 0), (10, rig.context.info().timestamps));
        }
    });
}

#[test]
fn threads_edit_and_commit_while_frames_are_recorded() {
    each_rig(|rig| {
        let model = Model::mixed(rig, 2);
        let (scene, mesh) = (&model.scene, model.meshes[0].0);
        let frame = || {
            let target = rig.frame(|recorder| {
                let target = Target::of_form(rig, scene, FORMS[0]);
                model.view.cull_early(&cull(&[target.output]), recorder.library()).unwrap();
                target
            });
            target.values()
        };
        // Each call makes a pair that is seen and has one value, and an instance that is outside.
        let edit = |value: u32| {
            let rows = [Place::Seen, Place::Outside, Place::Seen].map(|place| place.rows(0.0, value.is_multiple_of(5)));
            let data = InstanceData {
                meshes: Some(Strided::repeat(&mesh)),
                transforms: Some(Transforms::Rows3x4((&rows).into())),
                user_values: Some(Strided::repeat(&value)),
                ..InstanceData::default()
            };
            let first = scene.create_instances(3, &data).unwrap();
            scene.commit().unwrap();
            if value % 2 == 1 {
                scene.destroy_instances(Selection::Range(first, 3)).unwrap();
            }
        };
        scene.commit().unwrap();
        std::thread::scope(|threads| {
            let editors = [1, 2, 3].map(|at| threads.spawn(move || (1000 * at..1000 * (at + 1)).for_each(edit)));
            while !editors.iter().all(|editor| editor.is_finished()) {
                assert!(frame()[1..].chunk_by(|a, b| a == b).all(|same| same.len() == 2), "a call was split");
            }
        });
        scene.commit().unwrap();
        assert_eq!(frame()[1..], Vec::from_iter((1000..4000).map(|value| value & !1)));
    });
}
