// A key for each of a phase's instances that has to be in order: its bin, depth, slot, and address in the queue.

import package::common::bindings::{constants, is_on};
import package::common::layouts::{BIN_BY_DEPTH, NARROW, NONE, STABLE_ORDER};
import package::common::lists::{drawn, drawn_bin, entry_address, entry_count, entry_slot};
import package::common::maths::stride;
import package::common::scene::{load_bin, load_info, load_instance};
import super::keys::{depth_key, reserve_keys, write_key};

@compute @workgroup_size(NARROW)
fn main(@builtin(global_invocation_id) id: vec3<u32>, @builtin(num_workgroups) workgroups: vec3<u32>) {
    let threads = stride(id, workgroups, NARROW);
    let count = entry_count(drawn(), constants.phase);
    for (var i = threads.first; i < count; i += threads.step) {
        let at = entry_address(drawn(), constants.phase, i);
        let slot = entry_slot(at);
        if slot == NONE {
            continue;
        }
        let info = load_info(slot);
        let bin = drawn_bin(at, info);
        var depth = 0u;
        if (load_bin(bin).flags & BIN_BY_DEPTH) != 0u {
            let instance = load_instance(slot, info);
            depth = depth_key(instance, instance.bounds.center);
        } else if !is_on(STABLE_ORDER) {
            continue;
        }
        write_key(reserve_keys(1u), vec4(bin, depth, slot, at));
    }
}
