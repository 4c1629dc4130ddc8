// The late phase, plain: a thread a deferred slot, and no workgroup memory.

#include "lib/late.wgsl"

@compute @workgroup_size(NARROW)
fn main(invocation: Invocation) {
    let threads = stride(invocation, NARROW);
    let count = atomicLoad(&counters.at[total_counter(COUNT_DEFERRED)]);
    for (var i = threads.first; i < count; i += threads.step) {
        let slot = queue.at[deferred_place(i)].x;
        let info = attributes.at[slot * 2u];
        if is_visible_now(slot, info) {
            queue.at[deferred_place(i)].y = atomicAdd(&counters.at[bin_counter(info & SLOT_BIN, 1u)], 1u);
            atomicAdd(&counters.at[total_counter(COUNT_LATE)], 1u);
        }
    }
}
