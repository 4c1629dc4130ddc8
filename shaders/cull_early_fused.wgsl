// The early phase of a small scene, with its output: a thread a slot, in as few dependent steps as possible.

#include "lib/early.wgsl"
#include "lib/fused.wgsl"
#include "lib/totals.wgsl"

@compute @workgroup_size(WIDE)
fn main(invocation: Invocation) {
    let lane = invocation.lane;
    let threads = stride(invocation, WIDE);
    let slot = threads.first;
    var sphere = vec4(RADIUS_FREE);
    var info = 0u;
    if slot < constants.slot_count {
        sphere = spheres.at[slot];
        info = attributes.at[slot * 2u];
    }
    reset_next_counters(threads);
    reset_ranks(lane);
    reset_totals(lane);
    workgroupBarrier();

    var verdict = judge_sphere(slot, sphere);
    var entry = vec2(0u);
    var claim = NONE;
    if verdict == COUNT_EARLY {
        entry = list_entry(slot, info & SLOT_BIN);
        verdict = judge_candidate(slot, info, sphere);
    }
    if verdict == COUNT_EARLY {
        claim = claim_rank(info & SLOT_BIN, 0u);
    }
    let index = count_verdict(verdict);
    workgroupBarrier();

    publish_ranks(lane, 0u);
    publish_totals(lane);
    // It has a barrier, and comes first so that its fence does not wait for the stores below.
    write_commands_if_last(lane, 0u, invocation.groups.x);

    if verdict == COUNT_EARLY {
        let rank = resolve_rank(claim);
        queue.at[totals_before[COUNT_EARLY] + index] = vec2(slot, rank);
        write_instance(entry.x + rank, entry.y);
    } else if verdict == COUNT_DEFERRED {
        queue.at[deferred_place(totals_before[COUNT_DEFERRED] + index)] = vec2(slot, NONE);
    }
}
