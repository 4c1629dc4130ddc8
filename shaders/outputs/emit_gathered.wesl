// Copies each drawn instance's transform, previous transform and payload to its place in the list.

import package::common::bindings::{Words, constants, previous_lows, previous_transforms, view};
import package::common::layouts::{NARROW, NONE, MeshRecord};
import package::common::maths::stride;
import package::common::scene::{Instance, from_rows, load_bin, load_transform, offset_from};
import super::draws::{load_survivor, walk};
import super::layouts::{PREVIOUS_KEPT, PREVIOUS_NONE};
import super::output::output;

var<storage, read> payload: Words;
var<storage, read_write> gathered: Words;

const TRANSFORM_WORDS: u32 = 12u;

fn write_transform(at: u32, instance: Instance, origin: vec3<f32>, origin_low: vec3<f32>) {
    let m = instance.linear;
    let rows = transpose(mat4x3(m[0], m[1], m[2], offset_from(instance, origin, origin_low, view().lowest)));
    for (var i = 0u; i < TRANSFORM_WORDS; i++) {
        gathered.at[at + i] = bitcast<u32>(rows[i / 4u][i % 4u]);
    }
}

fn load_previous(slot: u32) -> Instance {
    let at = slot * 3u;
    var low = vec3(0u);
    if constants.sections.low_translations != 0u {
        low = vec3(previous_lows.at[at], previous_lows.at[at + 1u], previous_lows.at[at + 2u]);
    }
    return from_rows(previous_transforms.at[at], previous_transforms.at[at + 1u], previous_transforms.at[at + 2u],
        bitcast<vec3<f32>>(low), MeshRecord());
}

fn gather(index: u32, slot: u32) {
    let words = TRANSFORM_WORDS * select(2u, 1u, output().previous == PREVIOUS_NONE);
    let at = output().gathered_skip + index * (words + output().payload_words);
    var instance = load_transform(slot, 0u, MeshRecord());
    write_transform(at, instance, view().origin, view().origin_low);
    if output().previous == PREVIOUS_KEPT {
        instance = load_previous(slot);
    }
    if output().previous != PREVIOUS_NONE {
        write_transform(at + TRANSFORM_WORDS, instance, view().previous_origin, view().previous_origin_low);
    }
    for (var i = 0u; i < output().payload_words; i++) {
        var word = 0u;
        if slot < output().payload_room {
            word = payload.at[output().payload_skip + slot * output().payload_words + i];
        }
        gathered.at[at + words + i] = word;
    }
}

@compute @workgroup_size(NARROW)
fn main(@builtin(global_invocation_id) id: vec3<u32>, @builtin(num_workgroups) workgroups: vec3<u32>) {
    let threads = stride(id, workgroups, NARROW);
    let path = walk();
    for (var i = threads.first; i < path.entries; i += threads.step) {
        let survivor = load_survivor(path, i);
        if survivor.rank == NONE {
            continue;
        }
        let index = load_bin(survivor.bin).list_offset + survivor.rank;
        if index < output().instances_room {
            gather(index, survivor.slot);
        }
    }
}
