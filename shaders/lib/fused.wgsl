// Lets a cull kernel write one output in the batches form by itself. In a small scene that saves a dispatch and its
// barrier, which cost more than the culling.
//
// Survivors go straight into the host's list. The commands need the final counts, so the workgroup that finishes last
// writes them. It waits for nobody, and all that it reads of the others' work is counters, with atomics.

#include "ranks.wgsl"
#include "lent.wgsl"
#include "report.wgsl"

var<workgroup> is_last: bool;

// A read-modify-write, because on some APIs a plain atomic load may be served from a stale cache.
fn counter(at: u32) -> u32 {
    return atomicOr(&counters.at[at], 0u);
}

// Where a survivor's bin starts in the list, and what it puts there. Read these before the rank is known.
fn list_entry(slot: u32, bin: u32) -> vec2<u32> {
    var value = slot;
    if constants.sections.user_values != 0u {
        value ^= attributes.at[constants.sections.user_values + slot];
    }
    return vec2(load_bin(bin).list_offset, value);
}

// Every thread of each of the `groups` workgroups calls this, after its last add to a counter.
fn write_commands_if_last(lane: u32, phase: u32, groups: u32) {
    storageBarrier();
    if lane == 0u {
        is_last = groups == 1u || atomicAdd(&counters.at[total_counter(COUNT_FINISHED + phase)], 1u) == groups - 1u;
    }
    if workgroupUniformLoad(&is_last) {
        storageBarrier();
        write_report(lane, 0u, write_batches(Stride(lane, WIDE)));
    }
}
