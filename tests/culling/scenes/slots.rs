//! Creating, patching and destroying instances, and what travels to the GPU for it.

use crate::support::model::{Model, Place};
use crate::support::{target::FORMS, *};
use cullis::{Bounds, ErrorKind, Frame, InstanceData};

#[test]
fn deleted_slots_are_not_drawn() {
    each_rig(|rig| {
        for doomed in [Vec::from_iter(0..64), Vec::from_iter(64..128), (0..128).step_by(2).collect()] {
            let mut model = Model::new(rig);
            model.add(0, 128, |_| Place::Seen);
            assert_eq!(model.check().drawn_early, 128);
            model.remove(doomed);
            assert_eq!(model.check().drawn_early, 64);
        }
    });
}

#[test]
fn a_reused_slot_is_drawn_at_once_and_its_old_id_is_refused() {
    each_rig(|rig| {
        let mut model = Model::mixed(rig, 9);
        model.hide(&[3], true);
        model.name(&[2, 3], 99);
        model.displace(&[6], true);
        model.check();
        assert_eq!(model.check().rejected_occlusion, 3);
        for slot in [2, 3, 6] {
            let old = model.items[&slot].id;
            model.remove([slot]);
            assert_eq!(model.add(0, 1, |_| Place::Seen), slot..slot + 1);
            assert!(model.expected().iter().any(|draw| draw.value == slot));
            assert_eq!(model.check().drawn_late, 0);
            let patched = model.scene.patch_instances(old, &InstanceData::default());
            for refused in [patched, model.scene.destroy_instances(old)] {
                assert_eq!(refused.unwrap_err().kind(), ErrorKind::InvalidId);
            }
        }
    });
}

#[test]
fn a_changed_mesh_shows_in_that_frame() {
    each_rig(|rig| {
        let mut world = World::new(rig);
        let (mesh, other) = (world.mesh(&Shape::cube()), world.mesh(&Shape::cube()));
        let [ahead, aside] = [0.0, -30.0].map(|x| world.add(mesh, at(x, 0.0, -10.0)));
        let still = world.add(other, at(0.0, 5.0, -10.0));
        let mut viewer = Viewer::new(&world, camera(64, 64));
        assert_eq!(viewer.draw(&world).all, [ahead, still]);

        let before = viewer.drawn.clone();
        world.replace_mesh(mesh, &Shape { bounds: Bounds::from_box([-1.0; 3], [1.0; 3]), ..Shape::sphere() });
        assert_eq!(viewer.draw(&world).all, [ahead, still]);
        assert_ne!(viewer.drawn, before);

        world.replace_mesh(mesh, &Shape::cube().moved(vec3(30.0, 0.0, 0.0)));
        assert_eq!(viewer.draw(&world).all, [aside, still]);
    });
}

#[test]
fn only_dirty_slots_travel_through_growth_with_three_frames_in_flight() {
    each_rig_and_replay(|rig| {
        let mut model = Model::mixed(rig, 1000);
        let whole = model.check().uploaded_bytes;
        assert!(whole >= 1000 * 48);
        assert_eq!(model.check().uploaded_bytes, 0);

        model.put(&[0, 63, 64, 999], Place::Outside, false);
        let first = model.record(&Frame::default());
        model.put(&[64, 998], Place::Seen, false);
        model.add(0, 100, Place::mixed);
        let second = model.record(&Frame::default());
        model.put(&[0, 1099], Place::Seen, false);
        let third = model.record(&Frame::default());
        for (frame, slots) in [(first, 4), (second, 102), (third, 2)] {
            let number = frame.verify();
            rig.finished(number);
            // The library's own device has finished all three by now, and reports the last.
            let statistics = model.view.statistics().unwrap().unwrap();
            let slots = if statistics.frame == number { slots } else { 2 };
            assert!((48 * slots..=72 * slots).contains(&statistics.uploaded_bytes), "{slots}: {statistics:?}");
        }
        model.put(&[0, 63, 64, 1099], Place::Occluded, false);
        assert!((4 * 48..=4 * 72).contains(&model.check().uploaded_bytes));
        model.add(0, 1000, Place::mixed);
        assert!(model.check().uploaded_bytes < whole + whole / 4, "growth sent the scene again");
    });
}

#[test]
fn many_commits_before_one_upload_send_each_slot_once() {
    each_rig(|rig| {
        let mut model = Model::mixed(rig, 500);
        model.check();
        for step in 0..200 {
            model.put(&[step % 7 * 50, 499 - step % 3], Place::mixed(step), false);
            model.scene.commit().unwrap();
        }
        assert!(model.check().uploaded_bytes <= 10 * 72);
        for step in 0..50 {
            let added = model.add(0, 20, Place::mixed);
            model.scene.commit().unwrap();
            model.remove(added.skip(step % 20));
            model.scene.commit().unwrap();
        }
        model.check();
    });
}

#[test]
fn long_runs_and_scattered_edits_mix() {
    each_rig_and_replay(|rig| {
        let mut model = Model::mixed(rig, 12_000);
        model.check();
        // Runs about the length at which a copy takes over, between single slots.
        let runs = [0..1, 5..1028, 1030..2054, 2055..3080, 3081..3082, 10_500..12_000];
        let slots: Vec<u32> = runs.into_iter().flatten().chain((4000..9000).step_by(37)).collect();
        model.put(&slots, Place::Seen, true);
        model.name(&slots[500..], 5);
        model.check();
        model.translate(&slots, Place::Outside);
        model.scene.commit().unwrap();
        model.put(&[1500, 3500, 11_999, 4], Place::Seen, false);
        model.displace(&Vec::from_iter(3000..4500), true);
        model.check();
    });
}

#[test]
fn an_uncommitted_edit_waits() {
    each_rig(|rig| {
        let mut model = Model::mixed(rig, 30);
        model.check();
        let (target, before) = (crate::support::target::Target::of_form(rig, &model.scene, FORMS[0]), model.expected());
        model.put(&[0, 1], Place::Outside, false);
        model.add(0, 100, Place::mixed);
        assert_eq!(model.run(&[target.output]).uploaded_bytes, 0);
        assert_eq!(target.draws(), before);
        model.check();
    });
}

#[test]
fn over_half_a_million_slots() {
    each_rig(|rig| {
        const COUNT: u32 = (1 << 19) + 777;
        let mut model = Model::new(rig);
        model.add(
            0,
            COUNT,
            |slot| if slot % 101 < 3 || slot > COUNT - 9 { Place::mixed(slot) } else { Place::Outside },
        );
        model.check();
        model.set_wall(false);
        assert!(model.check().drawn_late > 5000);
    });
}

fn edit(model: &mut Model, random: &mut fastrand::Rng) {
    let live: Vec<u32> = model.items.keys().copied().collect();
    let (start, length) = (random.usize(..=live.len()), [1, 5, 70, 1500][random.usize(..4)]);
    let slots: Vec<u32> = live[start..].iter().copied().step_by([1, 1, 7][random.usize(..3)]).take(length).collect();
    let (mesh, place) = (random.usize(..model.meshes.len()), Place::mixed(random.u32(..)));
    let groups: Vec<u32> = (0..random.u32(1..4)).map(|_| random.u32(..5)).collect();
    match random.u32(..14) {
        0..3 => drop(model.add(mesh, length as u32, Place::mixed)),
        3 | 4 => model.remove(slots),
        5 => model.put(&slots, place, random.bool()),
        6 => model.translate(&slots, place),
        7 => model.hide(&slots, random.bool()),
        8 => model.name(&slots, random.u32(..)),
        9 => model.displace(&slots, random.bool()),
        10 => model.set_mesh(&slots, mesh),
        11 => model.replace_mesh(mesh, &groups),
        12 => {
            // A mesh that is not in use gives its place to a new one.
            if model.items.values().all(|item| item.mesh != mesh) {
                model.scene.destroy_mesh(model.meshes[mesh].0).unwrap();
                model.add_mesh(&groups);
                model.meshes.swap_remove(mesh);
            }
            model.add_mesh(&groups);
        }
        _ => model.scene.commit().unwrap(),
    }
}

#[test]
fn random_edits_with_growth_and_abandoned_frames_follow_a_model() {
    each_rig(|rig| {
        for seed in 0..6 {
            println!("seed {seed}");
            let (mut random, mut model) = (fastrand::Rng::with_seed(seed), Model::mixed(rig, 6));
            for _ in 0..20 {
                (0..random.u32(..6)).for_each(|_| edit(&mut model, &mut random));
                model.form = FORMS[random.usize(..3)];
                match random.u32(..8) {
                    0 | 1 => model.abandon(),
                    2 => model.set_wall(random.bool()),
                    _ => drop(model.check()),
                }
            }
            model.check();
        }
    });
}
