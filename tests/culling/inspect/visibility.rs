//! A bit for each slot, on the GPU and read back.

use crate::support::target::{Target, of_form};
use crate::support::*;
use cullis::{Detail, Form, List, Output};

fn set_bits(words: &[u32]) -> Vec<u32> {
    (0..32 * words.len() as u32).filter(|slot| words[*slot as usize / 32] >> (slot % 32) & 1 != 0).collect()
}

fn slots(target: &Target) -> Vec<u32> {
    let mut slots = target.values();
    slots.dedup();
    slots
}

#[test]
fn the_bits_are_the_slots_of_each_list_as_the_scene_changes() {
    each_rig_and_replay(|rig| {
        let mut crowd = Crowd::new(rig, 0);
        let mut viewer = Viewer::new(&crowd.world, camera(64, 64));
        assert_eq!(viewer.view.visibility(|_, _| ()).unwrap(), None);
        for (more, words, read) in [(255, 8, 2), (1, 8, 0), (1, 9, 1), (2000, 71, 2)] {
            crowd.scatter(more, 3);
            if more == 2000 {
                (0..200).for_each(|slot| crowd.world.remove(slot));
                viewer.cull.detail = Some(Detail::default());
            }
            let [lists, mut bits] = [Form::Batches, Form::Visibility].map(|form| crowd.world.targets(of_form(form)));
            bits[read].output.read_back = true;
            let targets = Vec::from_iter(lists.into_iter().chain(bits));
            let it = viewer.fill_both_phases(&targets);
            for (list, bits) in targets.iter().zip(&targets[3..]) {
                assert_eq!((set_bits(&bits.words()[1]), bits.words()[1].len()), (slots(list), words));
            }
            let back = viewer.view.visibility(|frame, words| (frame, set_bits(words))).unwrap();
            assert_eq!(back, Some((it.frame, slots(&targets[read]))));
        }
    });
}

#[test]
fn bits_need_no_other_output_nor_a_buffer_and_cover_meshes_of_meshlets() {
    each_rig(|rig| {
        let mut world = World::new(rig);
        let meshes = [Shape::cube(), Shape::ball(1, 0.0)].map(|shape| world.mesh(&shape));
        (0..70).for_each(|slot| _ = world.add(meshes[slot % 2], at(0.0, 0.0, if slot % 3 == 0 { -9.0 } else { 9.0 })));
        world.scene.commit().unwrap();
        let (viewer, expected) = (Viewer::new(&world, camera(33, 33)), Vec::from_iter((0..70).step_by(3)));
        viewer.paint(|_, _, _| 1.0);
        viewer.stages(&[Output { read_back: true, list: List::All, ..of_form(Form::Visibility) }], |_, _| {});
        assert_eq!(viewer.view.visibility(|_, words| set_bits(words)).unwrap().as_ref(), Some(&expected));

        let short = Target::sized(rig, &world.scene, of_form(Form::Visibility), 4, |it| it.instances = 8);
        let it = viewer.fill([&short]);
        assert_eq!((it.overflowed, it.needed[0].instances), (1, 12));
        assert_eq!(set_bits(&short.words()[1]), expected[..22]);
    });
}
