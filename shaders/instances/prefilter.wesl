// Reads each slot once for all the views of a call, and lists it as a candidate for those that may see it.

import package::common::bindings::{candidates, spheres};
import package::common::camera::{is_on_no_layer, is_sphere_inside};
import package::common::layouts::{MAX_WAVE, NARROW, NONE, WIDE};
import package::common::maths::stride;
import package::common::scene::{RADIUS_FREE, load_layers};
import super::layouts::{CANDIDATES_HEADER, MAX_ROUNDS, Frustum, PrefilterConstants};

var<immediate> constants: PrefilterConstants;
var<uniform> frusta: array<Frustum, MAX_WAVE>;

struct Candidate {
    sphere: vec4<f32>,
    layers: u32,
}

fn load_candidate(slot: u32) -> Candidate {
    var candidate = Candidate(vec4(RADIUS_FREE), NONE);
    if slot < constants.slot_count {
        candidate.sphere = spheres.at[slot];
        if constants.has_layers != 0u {
            candidate.layers = load_layers(slot);
        }
    }
    return candidate;
}

// The bit of a camera's list: in x if the slot goes on it, and in y if the slot is on no layer of that view.
fn test_frustum(candidate: Candidate, camera: u32) -> vec2<u32> {
    let frustum = &frusta[constants.first_frustum + camera];
    let is_off = is_on_no_layer(candidate.sphere, candidate.layers, frustum.skip_layers);
    let is_inside = is_sphere_inside(candidate.sphere, frustum.planes, frustum.eye, frustum.plane_error);
    return vec2(u32(is_inside & !is_off), u32(is_off)) << vec2(frustum.list);
}

// `which` is 0 for the list's length, and 1 for those on no layer.
fn add_to_list(list: u32, which: u32, count: u32) -> u32 {
    return atomicAdd(&candidates.at[list * constants.list_stride + constants.pair + which], count);
}

fn write_candidate(list: u32, index: u32, slot: u32) {
    atomicStore(&candidates.at[list * constants.list_stride + CANDIDATES_HEADER + index], slot);
}

fn reset_next_pairs(thread: u32) {
    if thread < 2u * constants.list_count {
        atomicStore(&candidates.at[thread / 2u * constants.list_stride + (constants.pair ^ 2u) + thread % 2u], 0u);
    }
}

// A thread a slot.
@if(PLAIN) @compute @workgroup_size(NARROW)
fn main(@builtin(global_invocation_id) id: vec3<u32>, @builtin(num_workgroups) workgroups: vec3<u32>) {
    let threads = stride(id, workgroups, NARROW);
    for (var slot = threads.first; slot < constants.slot_count; slot += threads.step) {
        let candidate = load_candidate(slot);
        var masks = vec2(0u);
        for (var camera = 0u; camera < constants.frustum_count; camera++) {
            masks |= test_frustum(candidate, camera);
        }
        for (var rest = masks.x; rest != 0u; rest &= rest - 1u) {
            let list = firstTrailingBit(rest);
            write_candidate(list, add_to_list(list, 0u, 1u), slot);
        }
        for (var rest = masks.y; rest != 0u; rest &= rest - 1u) {
            add_to_list(firstTrailingBit(rest), 1u, 1u);
        }
    }
    reset_next_pairs(threads.first);
}

// For each list, the chunk's slots that go on it, and then those on no layer. The first become where they go.
var<workgroup> sums: array<atomic<u32>, 2u * MAX_WAVE>;

fn count_bits(mask: u32, first: u32) {
    for (var rest = mask; rest != 0u; rest &= rest - 1u) {
        atomicAdd(&sums[first + firstTrailingBit(rest)], 1u);
    }
}

fn count_slot(masks: vec2<u32>) {
    count_bits(masks.x, 0u);
    count_bits(masks.y, MAX_WAVE);
}

fn list_slot(slot: u32, mask: u32) {
    for (var rest = mask; rest != 0u; rest &= rest - 1u) {
        let list = firstTrailingBit(rest);
        write_candidate(list, atomicAdd(&sums[list], 1u), slot);
    }
}

// A workgroup takes a chunk of slots, and adds to each list's length once.
@if(!PLAIN) @compute @workgroup_size(WIDE)
fn main(
    @builtin(global_invocation_id) id: vec3<u32>,
    @builtin(local_invocation_index) thread: u32,
    @builtin(workgroup_id) workgroup_id: vec3<u32>,
    @builtin(num_workgroups) workgroups: vec3<u32>,
) {
    let chunk = WIDE * MAX_ROUNDS;
    for (var start = workgroup_id.x * chunk; start < constants.slot_count; start += workgroups.x * chunk) {
        let slots = start + thread + WIDE * vec4(0u, 1u, 2u, 3u);
        let a = load_candidate(slots.x);
        let b = load_candidate(slots.y);
        let c = load_candidate(slots.z);
        let d = load_candidate(slots.w);
        if thread < 2u * MAX_WAVE {
            atomicStore(&sums[thread], 0u);
        }
        workgroupBarrier();

        var first = vec4(0u);
        var second = vec4(0u);
        for (var camera = 0u; camera < constants.frustum_count; camera++) {
            first |= vec4(test_frustum(a, camera), test_frustum(b, camera));
            second |= vec4(test_frustum(c, camera), test_frustum(d, camera));
        }
        count_slot(first.xy);
        count_slot(first.zw);
        count_slot(second.xy);
        count_slot(second.zw);
        workgroupBarrier();

        if thread < 2u * MAX_WAVE && atomicLoad(&sums[thread]) != 0u {
            atomicStore(&sums[thread], add_to_list(thread % MAX_WAVE, thread / MAX_WAVE, atomicLoad(&sums[thread])));
        }
        workgroupBarrier();

        list_slot(slots.x, first.x);
        list_slot(slots.y, first.z);
        list_slot(slots.z, second.x);
        list_slot(slots.w, second.z);
        workgroupBarrier();
    }
    reset_next_pairs(id.x);
}
