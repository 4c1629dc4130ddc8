//! Gathered instances: a transform and a payload for each element of the list.

use crate::support::target::{GUARD, Target, of_form};
use crate::support::{errors::refused, *};
use cullis::{Camera, Cull, Detail, ErrorKind, Form, Output};

/// Bytes before each range, which is thus aligned to no more than a word.
const SKEW: u64 = 260;
/// Later slots are past the end of the payloads.
const PAYLOADS: u32 = 500;

/// Each element that is drawn must have its record in `room`, and nothing outside the range may have changed.
#[track_caller]
fn assert_gathered(world: &World, target: &Target, room: &LentBuffer, origin: DVec3) -> usize {
    let (words, [commands, list, counts, draw_map]) = (room.host.read::<u32>(), target.words());
    let (before, rest) = words.split_at(SKEW as usize / 4);
    let (records, after) = rest.split_at(target.output.gathered.size as usize / 4);
    assert!(before.iter().chain(after).all(|&word| word == GUARD));
    let (payload, mut checked) = (target.output.payload_size / 4, 0);
    for (at, range) in target.layout.ranges().enumerate() {
        for command in (range.first_command as usize..).take(*counts.get(at).unwrap_or(&range.command_count) as usize) {
            let first =
                draw_map.get(2 * command).copied().unwrap_or_else(|| target.layout.batches()[command].first_instance);
            for element in (first as usize..).take(commands[5 * command + 1] as usize) {
                let (slot, stride) = (list[element << usize::from(target.output.fades)], 12 + payload as usize);
                let (instance, record) = (world.instances[&slot].1, &records[element * stride..][..stride]);
                let mut transform = instance.transform;
                transform.w_axis = (instance.position() - origin).as_vec3().extend(1.0);
                let mut pairs = host::transform_rows(transform).into_iter().flatten().zip(record);
                assert!(pairs.all(|(right, &found)| (right - f32::from_bits(found)).abs() < 1e-5), "slot {slot}");
                let expected = (0..payload).map(|word| if slot < PAYLOADS { 1 + slot * payload + word } else { 0 });
                assert_eq!(record[12..], Vec::from_iter(expected), "slot {slot}");
                checked += 1;
            }
        }
    }
    checked
}

#[test]
fn each_element_has_its_transform_less_the_origin_and_its_payload() {
    each_rig_and_replay(|rig| {
        let (Crowd { mut world, .. }, mut origin) = (Crowd::new(rig, 700), DVec3::ZERO);
        let cases = [
            (Form::Batches, 0, 1),
            (Form::CompactBatches, 12, 1),
            (Form::Batches, 1024, 3),
            (Form::CompactBatches, 4, 3),
            (Form::Batches, 20, 1),
        ];
        for (case, (form, payload_size, shortness)) in cases.into_iter().enumerate() {
            if case == 2 {
                origin = DVec3::new(1e7 + 0.4, -3e6, 0.123);
                (0..700).for_each(|slot| world.edit(slot, |it| it.translation = Some(origin + it.position())));
            }
            let size = u64::from(PAYLOADS * payload_size);
            let payloads = rig.buffer(2 * SKEW + size);
            if size != 0 {
                payloads.host.write(SKEW, &Vec::from_iter(1..=size as u32 / 4));
            }
            let mut targets = world.targets(Output { payload_size, fades: case == 1, ..of_form(form) });
            let rooms = targets.each_mut().map(|target| {
                let gathered = target.layout.sizes().gathered / shortness / 4 * 4;
                let room = rig.buffer(2 * SKEW + gathered);
                target.output.gathered = room.range(SKEW, gathered);
                target.output.payload = if size == 0 { Default::default() } else { payloads.range(SKEW, size) };
                room
            });
            let mut viewer =
                Viewer::new(&world, Camera { origin: origin.into(), ..camera(64, 64) }.posed(at(1.0, 0.0, 0.0)));
            (viewer.cull.detail, viewer.cull.no_exact_size) = ((case % 2 == 1).then(Detail::default), true);
            // By itself, the whole list takes other kernels.
            let lent = if case == 4 { &targets[2..] } else { &targets };
            let it = viewer.fill_both_phases(lent);
            assert_eq!(it.overflowed != 0, shortness != 1, "{case}: {it:?}");
            assert_eq!(it.needed[0].gathered > lent[0].output.gathered.size, shortness != 1, "{case}: {it:?}");
            for (target, room) in lent.iter().rev().zip(rooms.iter().rev()) {
                assert!(assert_gathered(&world, target, room, origin) > 5, "{case}");
            }
        }
    });
}

#[test]
fn gathering_is_refused_where_it_cannot_be_done() {
    each_rig(|rig| {
        let Crowd { world, .. } = Crowd::new(rig, 20);
        let [batches, each] = [Form::Batches, Form::CompactInstances].map(|form| world.target(of_form(form)));
        let (viewer, room) = (Viewer::new(&world, camera(33, 33)), rig.buffer(4096));
        let good = Output { gathered: room.range(0, 2048), ..batches.output };
        rig.frame(|recorder| {
            for (output, words) in [
                (Output { gathered: good.gathered, ..each.output }, "gathered"),
                (Output { gathered: good.instances, ..good }, "overlap"),
                (Output { payload_size: 6, ..good }, "payload_size"),
                (Output { payload_size: 1028, ..good }, "payload_size"),
                (Output { payload_size: 4, payload: room.range(2048, 2048), ..good }, "payload"),
            ] {
                let result = viewer.view.cull_early(&Cull { outputs: &[output], ..viewer.cull }, recorder.library());
                refused(result, ErrorKind::InvalidArgument, words);
            }
        });
    });
}
