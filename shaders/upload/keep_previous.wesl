// Makes the previous transforms of some slots the same as their transforms. Those are the slots of a list, or those of
// a source that have just come or have teleported.
//
// DISJOINT `previous_transforms`: one thread takes each slot.

import package::common::bindings::{attributes, indices, previous_lows, previous_transforms, source_alive, transforms};
import package::common::layouts::{NARROW, NONE, SLOT_SOURCED};
import package::common::maths::stride;
import super::layouts::{ALIVE_TELEPORTED, MotionConstants};
import super::runs::in_run;

var<immediate> constants: MotionConstants;

fn keep_slot(slot: u32) {
    for (var at = slot * 3u; at < slot * 3u + 3u; at++) {
        previous_transforms.at[at] = transforms.at[at];
        if constants.low_translations != 0u {
            previous_lows.at[at] = attributes.at[constants.low_translations + at];
        }
    }
}

fn has_no_motion(index: u32, slot: u32) -> bool {
    var alive = 1u;
    if constants.alive_stride != 0u {
        alive = source_alive.at[constants.alive_skip + index * constants.alive_stride];
    }
    let before = abs(previous_transforms.at[slot * 3u]) + abs(previous_transforms.at[slot * 3u + 1u])
        + abs(previous_transforms.at[slot * 3u + 2u]);
    return (attributes.at[slot * 2u] & SLOT_SOURCED) != 0u && (alive == ALIVE_TELEPORTED || all(before == vec4(0.0)));
}

@compute @workgroup_size(NARROW)
fn main(@builtin(global_invocation_id) id: vec3<u32>, @builtin(num_workgroups) workgroups: vec3<u32>) {
    let threads = stride(id, workgroups, NARROW);
    let shift = constants.team_shift;
    let member = threads.first & ((1u << shift) - 1u);
    for (var i = threads.first >> shift; i < constants.count; i += threads.step >> shift) {
        var slot = NONE;
        if constants.first_slot == NONE {
            slot = in_run(indices.at[i], member);
        } else if has_no_motion(i, constants.first_slot + i) {
            slot = constants.first_slot + i;
        }
        if slot < constants.slot_count {
            keep_slot(slot);
        }
    }
}
