// The late phase of a small scene, with its one output: a thread a deferred slot.

import package::common::bindings::{report, view};
import package::common::layouts::{COUNT_DEFERRED, COUNT_LATE, NONE, SLOT_BIN, WIDE};
import package::common::lists::{deferred_entry, load_counter, load_entry, store_rank, survivors, tagged_rank};
import package::common::scene::{load_info, user_value};
import package::outputs::layouts::REPORT_PARTS;
import super::fused::{bin_counts, load_bin_region, publish_sums, reset_sums, write_survivor};
import super::layouts::ARRIVAL;
import super::queue::count_verdict;
import super::tests::is_box_visible;

var<workgroup> deferred: u32;

@compute @workgroup_size(WIDE)
fn main(
    @builtin(global_invocation_id) id: vec3<u32>,
    @builtin(local_invocation_index) thread: u32,
    @builtin(workgroup_id) workgroup_id: vec3<u32>,
) {
    let index = id.x;
    // Read while the count is on its way. Past the count it is not used.
    let slot = load_entry(deferred_entry(min(index, view().queue_size - 1u))).x;
    let region = load_bin_region(thread, 1u);
    if thread == 0u {
        deferred = load_counter(COUNT_DEFERRED) % ARRIVAL;
    }
    reset_sums(thread);
    let count = workgroupUniformLoad(&deferred);
    let busy = max((count + WIDE - 1u) / WIDE, 1u);
    if workgroup_id.x >= busy {
        if thread == 0u {
            report.at[REPORT_PARTS + workgroup_id.x] = 0u;
        }
        return;
    }

    var bin = 0u;
    var value = 0u;
    var claim = NONE;
    if index < count {
        let info = load_info(slot);
        bin = info & SLOT_BIN;
        value = user_value(slot);
        if is_box_visible(slot, info) {
            claim = atomicAdd(&bin_counts[bin], 1u);
            count_verdict(COUNT_LATE);
        }
    }
    publish_sums(thread, workgroup_id.x, region, 1u, busy);
    if claim != NONE {
        claim = tagged_rank(survivors(), bin, write_survivor(bin, claim, value));
    }
    if index < count {
        store_rank(deferred_entry(index), claim);
    }
}
