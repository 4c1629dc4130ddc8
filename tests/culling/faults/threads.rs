//! Eight threads patch the same instances while a ninth records.

use crate::support::model::{Model, Place, cull, library_transforms};
use crate::support::{host::Memory, target::Target, *};
use cullis::{Cull, Form, InstanceData, InstanceId, MeshId, Occlusion, Scene, Strided, Transforms};
use std::collections::BTreeSet;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};

const SLOTS: u32 = 256;
/// Each call patches a team: the slots that are alike modulo this.
const TEAMS: u32 = 16;
const FRAMES: usize = 40;

/// All that a patch sets follows from its serial, and so does whether the instance is drawn.
fn rows(serial: u32) -> [f32; 12] {
    let place = if serial.is_multiple_of(3) { Place::Outside } else { Place::Seen };
    place.rows(serial as f32 / (1 << 24) as f32, serial.is_multiple_of(5))
}

fn layers(serial: u32) -> u32 {
    if serial.is_multiple_of(7) { 2 } else { 1 }
}

fn patch(scene: &Scene, first: InstanceId, meshes: [MeshId; 2], team: u32, serial: u32) {
    let slots = (team..SLOTS).step_by(TEAMS as usize);
    let (ids, values): (Vec<_>, Vec<_>) = slots.map(|slot| (first.nth(slot), serial * SLOTS + slot)).unzip();
    let (rows, layers) = (rows(serial), layers(serial));
    let data = InstanceData {
        meshes: Some(Strided::repeat(&meshes[serial as usize % 2])),
        transforms: Some(Transforms::Rows3x4(Strided::repeat(&rows))),
        layers: Some(Strided::repeat(&layers)),
        user_values: Some((&values).into()),
        ..InstanceData::default()
    };
    scene.patch_instances(&ids[..], &data).unwrap();
}

#[test]
fn no_frame_sees_half_an_instance_or_half_a_call() {
    each_rig(|rig| {
        let mut model = Model::mixed(rig, SLOTS);
        model.add_mesh(&[1]);
        let (scene, first, meshes) = (&model.scene, model.items[&0].id, [0, 1].map(|at| model.meshes[at].0));
        (0..TEAMS).for_each(|team| patch(scene, first, meshes, team, team));
        scene.commit().unwrap();
        let (serials, is_over) = (AtomicU32::new(TEAMS), AtomicBool::new(false));
        let edit = |seed| {
            let mut rng = fastrand::Rng::with_seed(seed);
            while !is_over.load(Relaxed) {
                patch(scene, first, meshes, rng.u32(0..TEAMS), serials.fetch_add(1, Relaxed) % (1 << 24));
                if rng.u32(0..4) == 0 {
                    scene.commit().unwrap();
                    std::thread::yield_now();
                }
            }
        };
        let frame = || {
            let (target, transforms) = rig.frame(|recorder| {
                let target = Target::of_form(rig, scene, Form::Batches);
                let outputs = [target.output];
                let cull = Cull { skip_layers: 2, occlusion: Occlusion::Off, ..cull(&outputs) };
                model.view.cull_early(&cull, recorder.library()).unwrap();
                let source = library_transforms(rig, scene);
                let copy = rig.gpu.buffer(source.size(), Memory::Device);
                recorder.host().copy(source.all(), copy.all());
                (target, copy)
            });
            (target.draws(), transforms.read::<[f32; 12]>())
        };
        // The first makes the pipelines, which the editors would slow down.
        frame();
        let frames = std::thread::scope(|threads| {
            (0..8).for_each(|seed| drop(threads.spawn(move || edit(seed))));
            let frames = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| {
                [(); FRAMES].map(|()| {
                    let seen = serials.load(Relaxed);
                    while serials.load(Relaxed) < seen + 100 {
                        std::thread::yield_now();
                    }
                    frame()
                })
            }));
            is_over.store(true, Relaxed);
            frames.unwrap()
        });

        let (mut seen, mut drawn) = (BTreeSet::new(), 0);
        for (draws, transforms) in frames {
            let serial_of = |slot: u32| (transforms[(slot % TEAMS) as usize][3] * (1 << 24) as f32) as u32;
            assert!((0..SLOTS).all(|slot| transforms[slot as usize] == rows(serial_of(slot))), "a call was split");
            let kept = (0..SLOTS).map(|slot| (slot, serial_of(slot))).filter(|it| it.1 % 3 != 0 && layers(it.1) == 1);
            let mut right =
                Vec::from_iter(kept.map(|(slot, serial)| (serial * SLOTS + slot, serial % 2, serial % 5 == 0)));
            right.sort_unstable();
            assert_eq!(Vec::from_iter(draws.iter().map(|it| (it.value, it.group, it.mirrored))), right);
            seen.extend((0..TEAMS).map(serial_of));
            drawn += right.len();
        }
        assert!(seen.len() > 4 * FRAMES && (1..FRAMES * SLOTS as usize).contains(&drawn), "{} {drawn}", seen.len());
    });
}
