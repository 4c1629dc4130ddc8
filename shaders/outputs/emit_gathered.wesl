// Copies each drawn instance's transform and payload to its place in the list.

import package::common::bindings::{Words, view};
import package::common::layouts::{NARROW, NONE, MeshRecord};
import package::common::maths::stride;
import package::common::scene::{load_bin, load_transform, offset_from};
import super::draws::{load_survivor, walk};
import super::output::output;

var<storage, read> payload: Words;
var<storage, read_write> gathered: Words;

const TRANSFORM_WORDS: u32 = 12u;

fn gather(index: u32, slot: u32) {
    let instance = load_transform(slot, 0u, MeshRecord());
    let m = instance.linear;
    let rows = transpose(mat4x3(m[0], m[1], m[2],
        offset_from(instance, view().origin, view().origin_low, view().lowest)));
    let at = output().gathered_skip + index * (TRANSFORM_WORDS + output().payload_words);
    for (var i = 0u; i < TRANSFORM_WORDS; i++) {
        gathered.at[at + i] = bitcast<u32>(rows[i / 4u][i % 4u]);
    }
    for (var i = 0u; i < output().payload_words; i++) {
        var word = 0u;
        if slot < output().payload_room {
            word = payload.at[output().payload_skip + slot * output().payload_words + i];
        }
        gathered.at[at + TRANSFORM_WORDS + i] = word;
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
