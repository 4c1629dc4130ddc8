// The early phase in a scene without cells: tests each slot, and queues it as a survivor or as deferred.

import package::common::bindings::{candidates, constants, spheres, view};
import package::common::layouts::{COUNT_LAYERS, NARROW, NONE, WIDE};
import package::common::lists::add_to_counter;
import package::common::maths::{Stride, stride};
import package::common::scene::{RADIUS_FREE, load_info};
import super::layouts::{CANDIDATES_HEADER, MAX_ROUNDS, SLOTS_PER_ROUND};
import super::queue::{chunk_scratch, count_verdict, cull_slot, keep, queue_chunk, reset_chunk, reset_next_counters};
import super::tests::{PASSED, test_instance, test_sphere_for_all};

// A view takes every slot, or the candidates that the prefilter has listed for it.
fn slots_to_test() -> u32 {
    @if(!LEAN)
    if view().candidates != NONE {
        return atomicLoad(&candidates.at[view().candidates]);
    }
    return constants.slot_count;
}

fn slot_to_test(index: u32) -> u32 {
    @if(!LEAN)
    if view().candidates != NONE {
        return atomicLoad(&candidates.at[(view().candidates | (CANDIDATES_HEADER - 1u)) + 1u + index]);
    }
    return index;
}

fn finish(threads: Stride) {
    // The prefilter has counted those that are on no layer.
    @if(!LEAN)
    if threads.first == 0u && view().candidates != NONE {
        add_to_counter(COUNT_LAYERS, atomicLoad(&candidates.at[view().candidates + 1u]));
    }
    reset_next_counters(threads);
}

// A thread a slot.
@if(PLAIN) @compute @workgroup_size(NARROW)
fn main(@builtin(global_invocation_id) id: vec3<u32>, @builtin(num_workgroups) workgroups: vec3<u32>) {
    let threads = stride(id, workgroups, NARROW);
    let count = slots_to_test();
    for (var i = threads.first; i < count; i += threads.step) {
        let slot = slot_to_test(i);
        cull_slot(slot, slot, 0u);
    }
    finish(threads);
}

// How many of the chunk have passed the sphere test. Their slots are in `chunk_scratch`.
var<workgroup> admitted: atomic<u32>;

fn load_sphere(index: u32, end: u32) -> vec4<f32> {
    if index < end {
        return spheres.at[slot_to_test(index)];
    }
    return vec4(RADIUS_FREE);
}

fn admit(index: u32, end: u32, sphere: vec4<f32>) {
    let slot = slot_to_test(min(index, end - 1u));
    let verdict = test_sphere_for_all(slot, sphere);
    if verdict == PASSED {
        chunk_scratch[atomicAdd(&admitted, 1u)] = slot;
    } else if verdict == COUNT_LAYERS {
        count_verdict(COUNT_LAYERS);
    }
}

// A workgroup takes a chunk of slots and packs those that pass the sphere test, so that the other tests run on full
// subgroups.
@if(!PLAIN) @compute @workgroup_size(WIDE)
fn main(
    @builtin(global_invocation_id) id: vec3<u32>,
    @builtin(local_invocation_index) thread: u32,
    @builtin(workgroup_id) workgroup_id: vec3<u32>,
    @builtin(num_workgroups) workgroups: vec3<u32>,
) {
    let work = slots_to_test();
    let chunk = WIDE * clamp(work / SLOTS_PER_ROUND, 1u, MAX_ROUNDS);
    for (var start = workgroup_id.x * chunk; start < work; start += workgroups.x * chunk) {
        // All the loads are issued before the first is needed.
        let end = min(start + chunk, work);
        let at = start + thread + WIDE * vec4(0u, 1u, 2u, 3u);
        let a = load_sphere(at.x, end);
        let b = load_sphere(at.y, end);
        let c = load_sphere(at.z, end);
        let d = load_sphere(at.w, end);

        reset_chunk(thread);
        if thread == 0u {
            atomicStore(&admitted, 0u);
        }
        workgroupBarrier();

        admit(at.x, end, a);
        admit(at.y, end, b);
        admit(at.z, end, c);
        admit(at.w, end, d);
        workgroupBarrier();

        let count = atomicLoad(&admitted);
        for (var i = thread; i < count; i += WIDE) {
            let slot = chunk_scratch[i];
            let info = load_info(slot);
            keep(test_instance(slot, info, spheres.at[slot]), slot, info, slot, 0u);
        }
        workgroupBarrier();

        queue_chunk(thread, 0u);
    }
    finish(stride(id, workgroups, WIDE));
}
