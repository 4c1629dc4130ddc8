// The late phase of a small scene, with its one output: a thread a deferred slot.

#include "lib/late.wgsl"
#include "lib/fused.wgsl"
#include "lib/totals.wgsl"

var<workgroup> deferred: u32;

@compute @workgroup_size(WIDE)
fn main(invocation: Invocation) {
    let lane = invocation.lane;
    let index = stride(invocation, WIDE).first;
    // Read while the count is on its way. Past the count it is not used.
    let slot = queue.at[deferred_place(min(index, constants.lists.queue_size - 1u))].x;
    if lane == 0u {
        deferred = atomicLoad(&counters.at[total_counter(COUNT_DEFERRED)]);
    }
    reset_ranks(lane);
    reset_totals(lane);
    let count = workgroupUniformLoad(&deferred);
    let groups = max((count + WIDE - 1u) / WIDE, 1u);
    if invocation.group.x >= groups {
        return;
    }

    var entry = vec2(0u);
    var claim = NONE;
    if index < count {
        let info = attributes.at[slot * 2u];
        entry = list_entry(slot, info & SLOT_BIN);
        if is_visible_now(slot, info) {
            claim = claim_rank(info & SLOT_BIN, 1u);
            count_verdict(COUNT_LATE);
            if (constants.held & LIST_EARLY) != 0u {
                entry.x += atomicLoad(&counters.at[bin_counter(info & SLOT_BIN, 0u)]);
            }
        }
    }
    workgroupBarrier();

    publish_ranks(lane, 1u);
    publish_totals(lane);
    write_commands_if_last(lane, 1u, groups);
    if claim != NONE {
        write_instance(entry.x + resolve_rank(claim), entry.y);
    }
}
