//! Random scenes and edits, for what a host reads besides its draws.

use super::support::{cameras::Shot, replay, scenes, seeds};
use crate::support::{rng::Draw, target::*, *};
use cullis::{Form, InstanceData, InstanceId, Strided};
use std::collections::BTreeMap;

/// Each instance's transform and its previous one, in a frame that has uploaded the scene.
fn transforms(world: &World) -> [Vec<[u32; 12]>; 2] {
    let copies = world.rig.frame(|recorder| {
        world.scene.upload(recorder.library()).unwrap();
        let columns = [world.scene.transforms(), world.scene.previous_transforms()];
        columns.map(|range| world.rig.copy_column(recorder, range.unwrap()))
    });
    copies.map(|copy| copy.read())
}

#[test]
fn previous_transforms_follow_random_edits() {
    each_rig(|rig| {
        let mut counts = [0; 2];
        replay(seeds(3), |rng| {
            let shot = Shot::random(rng);
            let (mut world, mut meshes) = scenes::world(rig, rng, &shot, 60);
            let mut last = BTreeMap::<u32, (InstanceId, [u32; 12])>::new();
            for frame in 0..16 {
                scenes::edit(rng, &shot, &mut world, &mut meshes);
                world.scene.commit().unwrap();
                let [now, before] = transforms(&world);
                for (&slot, &(id, _)) in &world.instances {
                    // Zeros are of an instance that its source has hidden.
                    let was = last.get(&slot).filter(|it| it.0 == id && it.1 != [0; 12]);
                    let right = was.map_or(now[slot as usize], |it| it.1);
                    assert_eq!(before[slot as usize], right, "slot {slot} in frame {frame}");
                    counts[usize::from(right == now[slot as usize])] += 1;
                }
                last = world.instances.iter().map(|(&slot, it)| (slot, (it.0, now[slot as usize]))).collect();
            }
        });
        assert!(!counts.contains(&0), "some must move, and some not: {counts:?}");
    });
}

#[test]
fn the_visible_list_vertex_offsets_and_distance_origins_hold_in_random_scenes() {
    each_rig(|rig| {
        let mut counts = [0; 2];
        replay(seeds(6), |rng| {
            let shot = Shot::random(rng);
            let (mut world, mut meshes) = scenes::world(rig, rng, &shot, 150);
            scenes::edit(rng, &shot, &mut world, &mut meshes);
            let mut viewer = shot.viewer(&world, rng);
            viewer.cull.occlusion = cullis::Occlusion::Off;
            let listed = |viewer: &Viewer, world: &World| {
                let [list, draws] = [Form::VisibleList, Form::CompactInstances].map(|it| world.target(of_form(it)));
                viewer.fill([&list, &draws]);
                let [dispatch, list, ..] = list.words();
                assert_eq!(list[..dispatch[3] as usize], draws.values());
                draws.draws()
            };
            let drawn = viewer.draw(&world).all;
            let mut expected = listed(&viewer, &world);
            assert!(drawn.iter().all(|slot| expected.iter().any(|it| it.value == *slot)), "one is not listed");

            // Each measures from a point that is plainly within its range, or plainly past it.
            for (&slot, &(id, _)) in &world.instances {
                let (offset, is_near) = (rng.i32(-9..1000), rng.bool());
                let way = rng.vector(1.0).normalize().as_dvec3();
                let point = (shot.eye + way * if is_near { 1e4 } else { 1e6 }).to_array();
                let data = InstanceData {
                    vertex_offsets: Some(Strided::repeat(&offset)),
                    distances: Some(Strided::repeat(&[0.0, 1e5])),
                    distance_origins: Some(Strided::repeat(&point)),
                    ..InstanceData::default()
                };
                world.scene.patch_instances(id, &data).unwrap();
                if let Ok(at) = expected.binary_search_by_key(&slot, |it| it.value) {
                    expected[at].part[2] = expected[at].part[2].wrapping_add_signed(offset);
                    _ = (!is_near).then(|| expected.remove(at));
                    counts[usize::from(is_near)] += 1;
                }
            }
            assert_same(&listed(&viewer, &world), &expected, "the draws");
        });
        assert!(!counts.contains(&0), "some must be kept, and some culled: {counts:?}");
    });
}
