// The late phase, tuned: gives a rank, in place, to each deferred slot that proves visible.

#include "lib/late.wgsl"
#include "lib/ranks.wgsl"

var<workgroup> deferred: u32;
var<workgroup> found: atomic<u32>;

@compute @workgroup_size(WIDE)
fn main(invocation: Invocation) {
    let lane = invocation.lane;
    if lane == 0u {
        deferred = atomicLoad(&counters.at[total_counter(COUNT_DEFERRED)]);
        atomicStore(&found, 0u);
    }
    reset_ranks(lane);
    let count = workgroupUniformLoad(&deferred);

    for (var start = invocation.group.x * WIDE; start < count; start += invocation.groups.x * WIDE) {
        let place = deferred_place(start + lane);
        var claim = NONE;
        if start + lane < count {
            let slot = queue.at[place].x;
            let info = attributes.at[slot * 2u];
            if is_visible_now(slot, info) {
                claim = claim_rank(info & SLOT_BIN, 1u);
                atomicAdd(&found, 1u);
            }
        }
        workgroupBarrier();

        publish_ranks(lane, 1u);
        if lane == WIDE - 1u && atomicLoad(&found) != 0u {
            atomicAdd(&counters.at[total_counter(COUNT_LATE)], atomicExchange(&found, 0u));
        }
        workgroupBarrier();

        if claim != NONE {
            queue.at[place].y = resolve_rank(claim);
        }
        workgroupBarrier();

        reset_ranks(lane);
        workgroupBarrier();
    }
}
