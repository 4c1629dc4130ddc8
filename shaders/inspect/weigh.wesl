// Adds up the triangles of the instances that were drawn and deferred, which tells what occlusion saved.

import package::common::bindings::{report, view};
import package::common::layouts::{COUNT_DEFERRED, NARROW, SLOT_BIN};
import package::common::lists::{bin_counter, deferred_entry, load_counter, load_entry, survivors};
import package::common::maths::stride;
import package::common::scene::{load_bin, load_info};
import super::layouts::{WEIGHT_DEFERRED, WEIGHT_EARLY, WEIGHT_LATE, WEIGHT_WORDS};

var<workgroup> sums: array<atomic<u32>, WEIGHT_WORDS>;

// Numbers of 64 bits, low word first.
fn plus(a: vec2<u32>, b: vec2<u32>) -> vec2<u32> {
    return a + b + vec2(0u, u32(a.x + b.x < a.x));
}

fn times(a: u32, b: u32) -> vec2<u32> {
    let low = vec2(a, b) & vec2(0xffffu);
    let high = vec2(a, b) >> vec2(16u);
    let across = low * high.yx;
    let middle = plus(vec2(across.x << 16u, across.x >> 16u), vec2(across.y << 16u, across.y >> 16u));
    return plus(vec2(low.x * low.y, high.x * high.y), middle);
}

fn add_to_sum(which: u32, value: vec2<u32>) {
    let before = atomicAdd(&sums[2u * which], value.x);
    atomicAdd(&sums[2u * which + 1u], plus(vec2(before, 0u), value).y);
}

@compute @workgroup_size(NARROW)
fn main(
    @builtin(global_invocation_id) id: vec3<u32>,
    @builtin(local_invocation_index) thread: u32,
    @builtin(workgroup_id) workgroup_id: vec3<u32>,
    @builtin(num_workgroups) workgroups: vec3<u32>,
) {
    let threads = stride(id, workgroups, NARROW);
    if thread < WEIGHT_WORDS {
        atomicStore(&sums[thread], 0u);
    }
    workgroupBarrier();

    for (var phase = WEIGHT_EARLY; phase <= WEIGHT_LATE; phase++) {
        var kept = vec2(0u);
        for (var bin = threads.first; bin < view().bin_count; bin += threads.step) {
            kept = plus(kept, times(load_counter(bin_counter(survivors(), bin, phase)), load_bin(bin).triangles));
        }
        add_to_sum(phase, kept);
    }
    var deferred = vec2(0u);
    for (var i = threads.first; i < load_counter(COUNT_DEFERRED); i += threads.step) {
        let bin = load_info(load_entry(deferred_entry(i)).x) & SLOT_BIN;
        deferred = plus(deferred, vec2(load_bin(bin).triangles, 0u));
    }
    add_to_sum(WEIGHT_DEFERRED, deferred);
    workgroupBarrier();

    if thread < WEIGHT_WORDS {
        report.at[workgroup_id.x * WEIGHT_WORDS + thread] = atomicLoad(&sums[thread]);
    }
}
