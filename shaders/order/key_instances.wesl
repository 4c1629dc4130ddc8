// A key for each of a phase's instances that has to be in order: its bin, its depth and its address in the queue. The
// key's place is by its slot.

import package::common::bindings::{constants, is_on};
import package::common::layouts::{BIN_BY_DEPTH, NARROW, NONE, STABLE_ORDER};
import package::common::lists::{drawn, drawn_bin, entry_address, entry_count, entry_slot, load_entry, survivors};
import package::common::maths::stride;
import package::common::scene::{load_bin, load_info, load_instance};
import super::keys::{depth_key, reserve_keys, write_marked_key};

@compute @workgroup_size(NARROW)
fn main(@builtin(global_invocation_id) id: vec3<u32>, @builtin(num_workgroups) workgroups: vec3<u32>) {
    let threads = stride(id, workgroups, NARROW);
    let count = entry_count(drawn(), constants.phase);
    var keys = 0u;
    for (var i = threads.first; i < count; i += threads.step) {
        let at = entry_address(drawn(), constants.phase, i);
        let slot = entry_slot(at);
        if slot == NONE {
            continue;
        }
        var bin = load_entry(at).y >> firstTrailingBit(drawn().bin_scale);
        if drawn().bin_scale == 0u {
            bin = drawn_bin(at, load_info(slot));
        }
        var depth = 0u;
        if (load_bin(bin).flags & BIN_BY_DEPTH) != 0u {
            let instance = load_instance(slot, load_info(slot));
            depth = depth_key(instance, instance.bounds.center);
        } else if !is_on(STABLE_ORDER) {
            continue;
        }
        // An instance that fades has two picks.
        var place = slot;
        if drawn().queue_size != survivors().queue_size {
            place = 2u * slot + (load_entry(at + drawn().queue_size).y >> 31u);
        }
        write_marked_key(place, vec4(bin, depth, 0u, at));
        keys++;
    }
    if keys != 0u {
        reserve_keys(keys);
    }
}
