//! The host's buffers: too little room, awkward counts, device limits, missing features, and memory that is lent.

use crate::support::model::{Model, Place};
use crate::support::target::{FORMS, GUARD, Target, assert_same};
use crate::support::*;
use cullis::{Context, ContextOptions, ErrorKind, Form, InstanceData, List, Output, OutputSizes, Strided};

#[test]
fn overflow_is_clamped_and_reported() {
    each_rig_and_replay(|rig| {
        let mut model = Model::new(rig);
        model.add(0, 1500, Place::mixed);
        for late in [false, true] {
            for (form, room) in FORMS.into_iter().flat_map(|form| [0, 100, 999, 1000].map(|room| (form, room))) {
                // With the wall in the history and then gone, half of the thousand come late.
                model.set_wall(late);
                model.check();
                model.set_wall(false);
                let target = Target::sized(rig, &model.scene, Output { form, ..Output::default() }, 4, |sizes| {
                    sizes.instances = 4 * room;
                    if form == Form::CompactInstances {
                        (sizes.commands, sizes.draw_map) = (20 * room, 8 * room);
                    }
                });
                let statistics = model.run(&[target.output]);
                let (draws, expected) = (target.draws(), model.expected());
                assert_eq!((draws.len() as u64, expected.len()), (room, 1000), "{form:?}");
                assert!(draws.is_sorted_by(|a, b| a < b) && draws.iter().all(|it| expected.binary_search(it).is_ok()));
                assert_eq!(statistics.drawn_late, if late { 500 } else { 0 });
                assert_eq!((statistics.overflowed, statistics.needed[0].instances), ((room < 1000).into(), 4000));
            }
        }
    });
}

#[test]
fn the_sizes_reported_as_needed_are_the_least_that_do() {
    each_rig(|rig| {
        let mut model = Model::new(rig);
        for groups in [&[0, 1][..], &[1], &[2, 0], &[2]] {
            let mesh = model.add_mesh(groups);
            model.add(mesh, 10, Place::mixed);
        }
        model.check();
        let fields: [fn(&mut OutputSizes) -> &mut u64; 3] =
            [|it| &mut it.commands, |it| &mut it.instances, |it| &mut it.draw_map];
        for form in FORMS {
            let (wanted, expected) = (Output { form, ..Output::default() }, model.expected());
            let none = Target::sized(rig, &model.scene, wanted, 4, |sizes| sizes.instances = 0);
            let needed = model.run(&[none.output]).needed[0];
            assert!(none.draws().is_empty());

            let mut targets = vec![Target::sized(rig, &model.scene, wanted, 4, |sizes| *sizes = needed)];
            for field in if form == Form::Batches { &fields[1..2] } else { &fields[..] } {
                let mut short = needed;
                *field(&mut short) -= 4;
                targets.push(Target::sized(rig, &model.scene, wanted, 4, |sizes| *sizes = short));
            }
            let statistics = model.run(&targets.iter().map(|target| target.output).collect::<Vec<_>>());
            assert_eq!(statistics.overflowed, (1 << targets.len()) - 2, "{form:?}");
            assert_same(&targets[0].draws(), &expected, form);
            for (target, found) in targets.iter().zip(statistics.needed).skip(1) {
                let draws = target.draws();
                assert!(!draws.is_empty() && draws.len() < expected.len(), "{:?}", target.output);
                assert!(draws.iter().all(|draw| expected.contains(draw)) && found == needed, "{:?}", target.output);
            }
        }
    });
}

#[test]
fn without_counts_every_command_that_fits_is_written() {
    each_rig(|rig| {
        let mut model = Model::new(rig);
        for group in [0, 0, 1, 1, 1] {
            let mesh = model.add_mesh(&[group]);
            model.add(mesh, 3, Place::mixed);
        }
        model.check();
        for (form, room) in FORMS[1..].iter().flat_map(|&form| [1, 3, 4].map(|room| (form, room))) {
            let target = Target::sized(rig, &model.scene, Output { form, ..Output::default() }, 4, |sizes| {
                (sizes.counts, sizes.draw_map) = (0, 8 * room)
            });
            assert_eq!(model.run(&[target.output]).overflowed, 1);
            let (draws, expected) = (target.draws(), model.expected());
            assert!(!draws.is_empty() && draws.iter().all(|draw| expected.contains(draw)), "{form:?}, {room}");
        }
    });
}

#[test]
fn counts_about_a_workgroup_and_past_a_dispatch_are_exact() {
    let options = ContextOptions { max_workgroups: 2, ..ContextOptions::default() };
    each_rig_with(Setup { options, ..Setup::default() }, |rig| {
        for count in [0, 1, 63, 64, 65, 2 * 64 + 1, 2 * 256 + 1, 2 * 1024 + 1] {
            let mut model = Model::new(rig);
            if count != 0 {
                model.add(0, count, |index| if index + 1 == count { Place::Seen } else { Place::Outside });
            }
            for form in FORMS {
                model.form = form;
                let statistics = model.check();
                assert_eq!((statistics.drawn_early, statistics.rejected_frustum), (count.min(1), count.max(1) - 1));
            }
            // The same number through the late stage.
            model.put(&Vec::from_iter(0..count), Place::Occluded, false);
            assert_eq!(model.check().rejected_occlusion, count);
            model.set_wall(false);
            assert_eq!(model.check().drawn_late, count);
        }
        let mut model = Model::new(rig);
        for index in 0..300 {
            let mesh = model.add_mesh(&[index]);
            model.add(mesh, 1, |_| Place::mixed(index));
        }
        for form in FORMS {
            model.form = form;
            model.check();
        }
    });
}

#[test]
fn a_scene_fills_a_binding_and_more_is_refused_by_the_limit() {
    let options = ContextOptions { max_binding_bytes: 1 << 17, ..ContextOptions::default() };
    each_rig_with(Setup { options, ..Setup::default() }, |rig| {
        let most = rig.context.info().max_instances;
        assert!((2100..=(1 << 17) / 48).contains(&most), "{most}");
        let mut model = Model::mixed(rig, most - 600);
        model.check();
        model.add(0, 600, Place::mixed);
        model.name(&[0, most - 3], 77);
        model.translate(&[most - 1], Place::Seen);
        model.displace(&[3], true);

        let mesh = model.meshes[0].0;
        let data = InstanceData { meshes: Some(Strided::repeat(&mesh)), ..InstanceData::default() };
        for error in
            [model.scene.create_instances(1, &data).unwrap_err(), model.scene.reserve(most + 1, 0).unwrap_err()]
        {
            assert!(error.kind() == ErrorKind::Limit && error.to_string().contains(&most.to_string()), "{error}");
        }
        for form in FORMS {
            model.form = form;
            model.check();
        }

        // A command for each of three parts is more than a binding holds, though batches still fit.
        model.replace_mesh(0, &[0, 1, 2]);
        model.scene.commit().unwrap();
        let target = Target::of_form(rig, &model.scene, Form::CompactInstances);
        let cull = [target.output];
        let error =
            rig.frame(|recorder| model.view.cull_early(&crate::support::model::cull(&cull), recorder.library()));
        let error = error.unwrap_err();
        assert!(error.kind() == ErrorKind::Limit && error.to_string().contains("storage binding"), "{error}");
        model.form = Form::Batches;
        model.check();
    });
}

#[test]
fn without_first_instance_the_shader_still_finds_its_slots() {
    each_rig(|rig| {
        let mut world = World::new(rig);
        let (a, b) = (world.mesh(&Shape::cube()), world.mesh(&Shape::sphere()));
        for slot in 0..10 {
            let z = if [3, 7, 9].contains(&slot) { -10.0 } else { 10.0 };
            world.add(if slot % 4 == 3 || slot == 0 { a } else { b }, at(2.0 * slot as f32 - 11.0, 0.0, z));
        }
        // Reading the lists asserts that every `firstInstance` is 0.
        let mut viewer = Viewer::new(&world, camera(64, 64));
        assert_eq!(viewer.draw(&world).all, [3, 7, 9]);
        assert!(viewer.drawn.iter().any(|&depth| depth < 1.0));
        assert_eq!(rig.context.info().first_instance, rig.gpu.features().multi_draw);
    });
}

#[test]
fn without_a_count_buffer_unused_commands_draw_nothing() {
    each_rig(|rig| {
        for (form, list) in FORMS[1..].iter().flat_map(|&form| [List::All, List::Early].map(|list| (form, list))) {
            let mut model = Model::new(rig);
            for _ in 0..10 {
                let mesh = model.add_mesh(&[0]);
                model.add(mesh, 1, |_| Place::Seen);
            }
            model.scene.commit().unwrap();
            let target =
                Target::sized(rig, &model.scene, Output { form, list, ..Output::default() }, 4, |it| it.counts = 0);
            model.run(&[target.output]);
            assert_eq!(target.values(), Vec::from_iter(0..10));

            model.put(&[0, 1, 2, 3, 5, 6, 7, 9], Place::Outside, false);
            model.scene.commit().unwrap();
            model.run(&[target.output]);
            assert_eq!(target.values(), [4, 8]);
            let counts: Vec<_> = target.words()[0].chunks(5).map(|command| command[1]).collect();
            assert_eq!(counts[..10], [1, 1, 0, 0, 0, 0, 0, 0, 0, 0]);
        }
    });
}

#[test]
fn lent_memory_is_otherwise_unchanged_and_outlives_the_library() {
    for (backend, plain_kernels) in [Backend::Vulkan, Backend::Own].into_iter().flat_map(|it| [(it, false), (it, true)])
    {
        let options = ContextOptions { plain_kernels, ..ContextOptions::default() };
        let mut rig = Rig::open(backend, Setup { options, ..Setup::default() });
        let (buffer, depth, before) = {
            let (mut model, buffer) = (Model::mixed(&rig, 180), rig.buffer(1024));
            let before = model.depth.host.read();
            model.check();
            // The list has room for 45 of the 60 that are seen.
            let output =
                Output { commands: buffer.range(256, 20), instances: buffer.range(276, 180), ..Output::default() };
            assert_eq!(model.run(&[output]).overflowed, 1);
            (buffer.host.clone(), model.depth.host.clone(), before)
        };
        // Another context holds the device, as the host would.
        rig.context = match rig.context.wgpu_device() {
            Ok((device, queue)) => Context::from_wgpu(&device, &queue, &options).unwrap(),
            Err(_) => crate::support::watch::context(&rig.gpu, &options, None),
        };
        let words = buffer.read::<u32>();
        assert!(words[..64].iter().chain(&words[114..]).all(|&word| word == GUARD));
        assert!(words[65] == 45 && words[69..114].iter().all(|slot| slot % 3 == 0 && *slot < 180));
        assert_eq!(depth.read(), before);
        rig.gpu.assert_clean();
    }
}
