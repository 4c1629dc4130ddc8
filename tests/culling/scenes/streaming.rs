//! Meshes and instances that come and go cost what they are, whatever else the scene holds.

use crate::support::model::{Model, Place};
use crate::support::{cuts::built, target::*, watch::*, *};
use cullis::{Batch, Form, Output, Scene};
use fastrand::Rng;

/// A host's copy of the batches, kept up by what has changed.
#[derive(Default)]
struct Copy {
    batches: Vec<Option<Batch>>,
    version: u64,
}

impl Copy {
    /// Gives how many it had to read.
    #[track_caller]
    fn update(&mut self, scene: &Scene) -> usize {
        let layout = scene.layout(&Output::default()).unwrap();
        self.batches.resize(layout.batch_count() as usize, None);
        let changed = layout.changed_batches(std::mem::replace(&mut self.version, layout.version()));
        let count = changed.map(|batch| self.batches[batch.index as usize] = Some(batch)).count();
        assert_same(&self.batches, &Vec::from_iter(layout.batches().iter().copied().map(Some)), "the copy");
        count
    }
}

/// Meshes of two parts in three groups, each with an instance in every place.
fn town(rig: &Rig, meshes: u32) -> Model<'_> {
    let mut model = Model::mixed(rig, 3);
    for index in 0..meshes {
        let mesh = model.add_mesh(&[index % 3, (index + 1) % 3]);
        model.add(mesh, 3, Place::mixed);
    }
    model
}

fn unload(model: &mut Model, mesh: usize) {
    model.remove(Vec::from_iter(model.items.iter().filter(|it| it.1.mesh == mesh).map(|it| *it.0)));
    model.scene.destroy_mesh(model.meshes[mesh].0).unwrap();
}

#[test]
fn a_change_to_one_mesh_sends_and_lists_as_little_among_3000_as_among_100() {
    each_rig_and_replay(|rig| {
        let [few, many] = [100, 3000].map(|meshes| {
            let (mut model, mut copy) = (town(rig, meshes), Copy::default());
            model.check();
            assert_eq!(copy.update(&model.scene), 1 + 2 * meshes as usize);
            [0, 1, 2, 3].map(|change| {
                match change {
                    0 => unload(&mut model, 50),
                    1 => {
                        let mesh = model.add_mesh(&[0, 2]);
                        model.add(mesh, 3, Place::mixed);
                    }
                    2 => model.replace_mesh(7, &[2]),
                    _ => _ = model.add(9, 40, Place::mixed),
                }
                (model.check().uploaded_bytes, copy.update(&model.scene))
            })
        });
        for ((few_bytes, _), (bytes, batches)) in few.into_iter().zip(many) {
            assert!(bytes <= 2 * few_bytes && (1..=8).contains(&batches), "{few:?} against {many:?}");
        }
    });
}

#[test]
fn a_new_mesh_costs_little_when_many_others_have_used_their_slack() {
    each_rig(|rig| {
        let (mut model, mut copy) = (town(rig, 2000), Copy::default());
        model.check();
        copy.update(&model.scene);
        (1..=2000).for_each(|mesh| _ = model.add(mesh, 1, Place::mixed));
        model.check();
        assert_eq!(copy.update(&model.scene), 0);
        let mesh = model.add_mesh(&[0]);
        model.add(mesh, 1, Place::mixed);
        model.check();
        assert!(copy.update(&model.scene) < 300);
    });
}

#[test]
fn the_layout_shrinks_when_most_instances_have_gone() {
    each_rig(|rig| {
        for destroys_mesh in [false, true] {
            let mut model = town(rig, 0);
            let large = model.add_mesh(&[0]);
            let towns = Vec::from_iter((0..300).map(|_| model.add_mesh(&[1])));
            towns.into_iter().for_each(|mesh| _ = model.add(mesh, 1, Place::mixed));
            let slots = model.add(large, if destroys_mesh { 9000 } else { 20_000 }, Place::mixed);
            model.check();
            if destroys_mesh {
                unload(&mut model, large)
            } else {
                model.remove(slots)
            }
            model.check();
            assert!(model.scene.layout(&Output::default()).unwrap().sizes().instances < 4 * 1000);
        }
    });
}

#[test]
fn the_parts_of_a_transparent_instance_keep_their_order() {
    each_rig(|rig| {
        let mut model = Model::mixed(rig, 3);
        model.scene.set_group(1, cullis::GroupFlags::BACK_TO_FRONT).unwrap();
        let meshes = Vec::from_iter((0..30).map(|at| model.add_mesh(&[1; 3][..if at == 29 { 3 } else { 1 }])));
        let slots = Vec::from_iter(meshes.iter().map(|&mesh| model.add(mesh, 1, Place::mixed).start));
        model.add(meshes[29], 1, |_| Place::Outside);
        let parts = Vec::from_iter(model.meshes[meshes[29]].1.iter().map(|part| part.first_index));
        for gone in 0..4 {
            model.scene.commit().unwrap();
            let target = Target::of_form(rig, &model.scene, Form::BackToFront);
            model.run(&[target.output]);
            assert_eq!(target.draws().len(), 32 - gone);
            let drawn = target.draws_in_order().into_iter().filter(|it| it.0.value == slots[29]);
            assert_eq!(Vec::from_iter(drawn.map(|it| it.0.part[1])), parts);
            unload(&mut model, meshes[9 + gone]);
        }
    });
}

#[test]
fn random_streaming_draws_rightly_in_every_form() {
    each_rig(|rig| {
        let (mut model, mut copy, mut rng) = (town(rig, 60), Copy::default(), Rng::with_seed(11));
        let mut loaded = Vec::from_iter(1..=60);
        for frame in 0..45 {
            for _ in 0..rng.choice([1, 1, 4, 25]).unwrap() {
                let groups = Vec::from_iter((0..rng.u32(0..4)).map(|_| rng.u32(0..3 + frame / 9)));
                let (at, mirrored) = (rng.usize(0..loaded.len()), rng.bool());
                match rng.u32(0..6) {
                    0 | 1 if loaded.len() > 5 => unload(&mut model, loaded.swap_remove(at)),
                    2 => model.replace_mesh(loaded[at], &groups),
                    3 => model.scene.commit().unwrap(),
                    kind => {
                        loaded.extend((kind != 4).then(|| model.add_mesh(&groups)));
                        let mesh = if kind == 4 { loaded[at] } else { loaded[loaded.len() - 1] };
                        let first = model.add(mesh, rng.u32(1..40), Place::mixed).start;
                        model.put(&[first], Place::Seen, mirrored);
                    }
                }
            }
            model.form = FORMS[frame as usize % 3];
            if frame % 7 == 3 {
                model.abandon();
            } else {
                model.check();
            }
            if frame % 4 != 0 {
                copy.update(&model.scene);
            }
        }
    });
}

#[test]
fn any_number_of_commits_add_up_and_send_each_slot_about_once() {
    each_rig(|rig| {
        let mut model = Model::mixed(rig, 6000);
        let whole = model.check().uploaded_bytes;
        model.put(&Vec::from_iter(0..6000), Place::Outside, false);
        for slot in 0..500 {
            model.scene.commit().unwrap();
            model.put(&[7 * slot, 3], Place::mixed(slot), slot % 5 == 0);
        }
        let it = model.check();
        assert!(it.uploaded_bytes < whole * 5 / 4 && it.drawn_early != 0, "{whole}: {it:?}");
    });
}

#[test]
fn memory_comes_back_after_a_level_is_unloaded() {
    each_watched(true, |rig, _| {
        let (mut model, on_heap) = (Model::mixed(rig, 300), heap::live_bytes());
        let settle = |model: &mut Model| {
            (0..130).for_each(|_| rig.frame(|_| ()));
            (0..3).for_each(|_| _ = model.check());
            [device_bytes(), (heap::live_bytes() - on_heap) as u64]
        };
        settle(&mut model);
        let level = Vec::from_iter((0..5000).map(|_| model.add_mesh(&[1])));
        let slots = Vec::from_iter(level.iter().flat_map(|&mesh| model.add(mesh, 60, Place::mixed)));
        let loaded = settle(&mut model);
        model.remove(slots);
        level.into_iter().for_each(|mesh| model.scene.destroy_mesh(model.meshes[mesh].0).unwrap());
        model.check();
        let unloaded = settle(&mut model);
        assert!(unloaded[0] < loaded[0] / 8 && unloaded[1] < loaded[1] / 8, "from {loaded:?} to {unloaded:?}");
    });
}

#[test]
fn variants_of_a_mesh_share_its_meshlets_and_outlive_it() {
    each_rig(|rig| {
        let mut world = World::new(rig);
        let first = world.mesh(&built(&Shape::ball(12, 0.1), 16));
        world.add(first, at(0.0, 0.0, -3.0));
        let mut viewer = lods::viewer(&world, camera(64, 64));
        let one = viewer.draw_parts(&world).statistics.uploaded_bytes;
        for group in 1..32 {
            let variant = world.variant(first, |_| group);
            world.add(variant, at(group as f32 - 8.0, 1.0, -9.0));
        }
        let more = viewer.draw_parts(&world).statistics.uploaded_bytes;
        assert!(more < one / 3, "31 variants take {more} bytes, and the mesh {one}");

        world.remove_mesh(first);
        let other = world.mesh(&Shape::ball(5, 0.2));
        world.add(other, at(0.0, -2.0, -5.0));
        let kept = viewer.draw_parts(&world);
        assert!(kept.slots().len() > 10 && kept.statistics.rejected_frustum > 5, "{:?}", kept.statistics);
        let layout = world.scene.layout(&of_form(Form::MeshletCommands)).unwrap();
        assert_eq!(Vec::from_iter(layout.ranges().map(|it| it.group)), Vec::from_iter(0..32));
    });
}
