// A key for each part that is drawn back to front, of each survivor of both phases.

import package::common::layouts::{NARROW, NONE};
import package::common::lists::{drawn, drawn_bin, entry_address, entry_count, entry_slot, has_picks, load_entry};
import package::common::maths::stride;
import package::common::scene::{load_batch, load_bin, load_info, load_instance};
import super::keys::{SortedDraw, depth_key, pack_draw, reserve_keys, write_key};

fn key_survivor(at: u32) {
    let slot = entry_slot(at);
    if slot == NONE {
        return;
    }
    let info = load_info(slot);
    var index = load_bin(drawn_bin(at, info)).first_batch;
    if index == NONE {
        return;
    }
    var fade = 1.0;
    if has_picks(drawn()) {
        fade = bitcast<f32>(load_entry(at + drawn().queue_size).y);
    }
    let instance = load_instance(slot, info);
    let depth = depth_key(instance, instance.bounds.center);
    // The chain has a range's parts from the last to the first.
    var turn = 0x7fffu;
    while index != NONE {
        let batch = load_batch(index);
        write_key(reserve_keys(1u), pack_draw(SortedDraw(batch.range, slot, index, fade), depth, turn));
        turn = max(turn, 1u) - 1u;
        index = batch.next_batch;
    }
}

@compute @workgroup_size(NARROW)
fn main(@builtin(global_invocation_id) id: vec3<u32>, @builtin(num_workgroups) workgroups: vec3<u32>) {
    let threads = stride(id, workgroups, NARROW);
    for (var phase = 0u; phase < 2u; phase++) {
        let count = entry_count(drawn(), phase);
        for (var i = threads.first; i < count; i += threads.step) {
            key_survivor(entry_address(drawn(), phase, i));
        }
    }
}
