// The early phase of a small scene, with its one output: a thread a slot.
//
// A small scene waits for its slowest thread, not for memory. So everything is loaded at once, and the shortcuts by
// the sphere, which only add steps to that thread, are left out.

import package::common::bindings::{constants, spheres};
import package::common::layouts::{COUNT_DEFERRED, COUNT_EARLY, SLOT_BIN, WIDE};
import package::common::lists::{deferred_entry, store_entry, survivors, tagged_rank};
import package::common::maths::stride;
import package::common::scene::{RADIUS_FREE, Instance, load_info, load_instance, user_value};
import super::fused::{bin_counts, load_bin_region, publish_sums, reset_sums, write_survivor};
import super::queue::{count_verdict, reset_next_counters, totals_before};
import super::tests::{PASSED, test_without_shortcuts};

@compute @workgroup_size(WIDE)
fn main(
    @builtin(global_invocation_id) id: vec3<u32>,
    @builtin(local_invocation_index) thread: u32,
    @builtin(workgroup_id) workgroup_id: vec3<u32>,
    @builtin(num_workgroups) workgroups: vec3<u32>,
) {
    let threads = stride(id, workgroups, WIDE);
    let slot = threads.first;
    let region = load_bin_region(thread, 0u);
    var sphere = vec4(RADIUS_FREE);
    var info = 0u;
    var value = 0u;
    var instance = Instance();
    if slot < constants.slot_count {
        sphere = spheres.at[slot];
        info = load_info(slot);
        value = user_value(slot);
        instance = load_instance(slot, info);
    }
    reset_sums(thread);
    workgroupBarrier();

    let verdict = test_without_shortcuts(slot, info, sphere, instance);
    var claim = 0u;
    if verdict == PASSED {
        claim = atomicAdd(&bin_counts[info & SLOT_BIN], 1u);
    }
    let index = count_verdict(verdict);
    reset_next_counters(threads);
    publish_sums(thread, workgroup_id.x, region, 0u, workgroups.x);

    if verdict == PASSED {
        let bin = info & SLOT_BIN;
        let rank = write_survivor(bin, claim, value);
        store_entry(totals_before[COUNT_EARLY] + index, slot, tagged_rank(survivors(), bin, rank));
    } else if verdict == COUNT_DEFERRED {
        store_entry(deferred_entry(totals_before[COUNT_DEFERRED] + index), slot, slot);
    }
}
