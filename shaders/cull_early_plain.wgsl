// The early phase, plain: a thread a slot, and no workgroup memory.

#include "lib/early.wgsl"

@compute @workgroup_size(NARROW)
fn main(invocation: Invocation) {
    let threads = stride(invocation, NARROW);
    for (var slot = threads.first; slot < constants.slot_count; slot += threads.step) {
        var verdict = judge_sphere(slot, spheres.at[slot]);
        var info = 0u;
        if verdict == COUNT_EARLY {
            info = attributes.at[slot * 2u];
            verdict = judge_candidate(slot, info, spheres.at[slot]);
        }
        if verdict == UNCOUNTED {
            continue;
        }
        let index = atomicAdd(&counters.at[total_counter(verdict)], 1u);
        if verdict == COUNT_EARLY {
            let bin = info & SLOT_BIN;
            queue.at[index] = vec2(slot, tagged_rank(bin, atomicAdd(&counters.at[bin_counter(bin, 0u)], 1u)));
        } else if verdict == COUNT_DEFERRED {
            queue.at[deferred_place(index)] = vec2(slot, NONE);
        }
    }
    reset_next_counters(threads);
}
