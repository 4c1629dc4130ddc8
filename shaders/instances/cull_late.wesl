// The late phase: tests each deferred slot against this frame's pyramid, and gives its entry a rank, or NONE.

import package::common::bindings::{spheres, view};
import package::common::layouts::{COUNT_DEFERRED, COUNT_LATE, NARROW, NONE, WIDE};
import package::common::lists::{add_to_counter, claim_ranks, deferred_entry, load_counter, load_entry, publish_ranks,
    reset_ranks, resolve_rank, store_rank, survivors, take_ranks};
import package::common::maths::{Stride, stride};
import super::queue::{count_verdict, list_survivor, publish_totals, reset_totals};
import super::tests::bin_if_visible;

// A thread a slot. `total` is the counter that says how many there are.
@if(PLAIN)
fn retest(threads: Stride, total: u32) {
    let count = load_counter(total);
    for (var i = threads.first; i < count; i += threads.step) {
        let entry = load_entry(deferred_entry(i));
        let bin = bin_if_visible(entry.x, spheres.at[entry.y]);
        var rank = NONE;
        if bin != NONE {
            rank = take_ranks(survivors(), bin, 1u, 1u);
            add_to_counter(COUNT_LATE, 1u);
        }
        store_rank(deferred_entry(i), rank);
    }
}

@if(PLAIN) @compute @workgroup_size(NARROW)
fn main(@builtin(global_invocation_id) id: vec3<u32>, @builtin(num_workgroups) workgroups: vec3<u32>) {
    retest(stride(id, workgroups, NARROW), COUNT_DEFERRED);
}

var<workgroup> deferred: u32;

// A workgroup adds to each counter once.
@if(!PLAIN)
fn retest(thread: u32, workgroup_index: u32, workgroups: u32, total: u32) {
    if thread == 0u {
        deferred = load_counter(total);
    }
    reset_ranks(thread);
    reset_totals(thread);
    // Read while the count is on its way. Past the count it is not used.
    var entry = load_entry(deferred_entry(min(workgroup_index * WIDE + thread, view().queue_size - 1u)));
    let count = workgroupUniformLoad(&deferred);
    for (var start = workgroup_index * WIDE; start < count; start += workgroups * WIDE) {
        let at = deferred_entry(start + thread);
        var claim = NONE;
        if start + thread < count {
            if start != workgroup_index * WIDE {
                entry = load_entry(at);
            }
            let bin = bin_if_visible(entry.x, spheres.at[entry.y]);
            if bin != NONE {
                claim = claim_ranks(survivors(), bin, 1u, 1u);
                count_verdict(COUNT_LATE);
            }
        }
        workgroupBarrier();

        publish_ranks(survivors(), thread, 1u);
        publish_totals(thread);
        workgroupBarrier();

        if claim != NONE {
            claim = resolve_rank(claim);
            @if(FUSED) list_survivor(entry.x, claim, 1u);
        }
        if start + thread < count {
            store_rank(at, claim);
        }
        workgroupBarrier();

        reset_ranks(thread);
        reset_totals(thread);
        workgroupBarrier();
    }
}

@if(!PLAIN) @compute @workgroup_size(WIDE)
fn main(
    @builtin(local_invocation_index) thread: u32,
    @builtin(workgroup_id) workgroup_id: vec3<u32>,
    @builtin(num_workgroups) workgroups: vec3<u32>,
) {
    retest(thread, workgroup_id.x, workgroups.x, COUNT_DEFERRED);
}
