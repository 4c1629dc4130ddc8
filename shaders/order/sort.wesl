// One pass of a merge sort. Each key finds its place by searching the other runs that its own is merged with.
//
// No thread waits for another or shares memory with it, and a key of four words takes no more passes than one of one.
//
// DISJOINT `sort_keys`: it reads one half, and writes the other.

import package::common::bindings::{constants, sort_keys};
import package::common::layouts::NARROW;
import package::common::lists::load_counter;
import package::common::maths::stride;
import super::layouts::{FIRST_WAYS, WAYS};

// Of equal keys, the one that was first stays first.
fn comes_before(other: vec4<u32>, key: vec4<u32>, was_before: bool) -> bool {
    var before = was_before;
    before = select(before, other.w < key.w, other.w != key.w);
    before = select(before, other.z < key.z, other.z != key.z);
    before = select(before, other.y < key.y, other.y != key.y);
    return select(before, other.x < key.x, other.x != key.x);
}

// No form of `select` with a vector of conditions suits both FXC and DXC.
fn select_each(no: vec4<u32>, yes: vec4<u32>, is: vec4<bool>) -> vec4<u32> {
    return vec4(select(no.x, yes.x, is.x), select(no.y, yes.y, is.y), select(no.z, yes.z, is.z),
        select(no.w, yes.w, is.w));
}

// How many keys of the four runs from `first` on come before the one at `index`. The four searches go in step, so
// that their reads overlap.
fn count_before(half: u32, count: u32, first: u32, index: u32) -> u32 {
    let run = constants.progress;
    let key = sort_keys.at[half + index];
    let starts = first + run * vec4(0u, 1u, 2u, 3u);
    let ends = min(starts + run, vec4(count));
    var found = starts;
    for (var step = run; step != 0u; step /= 2u) {
        let probes = found + step - 1u;
        let at = half + select_each(vec4(index), probes, probes < ends);
        let before = vec4(
            comes_before(sort_keys.at[at.x], key, at.x < half + index),
            comes_before(sort_keys.at[at.y], key, at.y < half + index),
            comes_before(sort_keys.at[at.z], key, at.z < half + index),
            comes_before(sort_keys.at[at.w], key, at.w < half + index),
        );
        found += select_each(vec4(0u), vec4(step), before);
    }
    return dot(found - starts, vec4(1u));
}

@compute @workgroup_size(NARROW)
fn main(@builtin(global_invocation_id) id: vec3<u32>, @builtin(num_workgroups) workgroups: vec3<u32>) {
    let threads = stride(id, workgroups, NARROW);
    let count = min(load_counter(constants.sort_counter), constants.sort_room);
    if constants.progress >= count {
        return;
    }
    var half = 0u;
    for (var run = 1u; run < constants.progress; run *= select(WAYS, FIRST_WAYS, run == 1u)) {
        half = constants.sort_room - half;
    }
    let merged = constants.progress * select(WAYS, FIRST_WAYS, constants.progress == 1u);
    for (var index = threads.first; index < count; index += threads.step) {
        let start = index & ~(merged - 1u);
        var place = start;
        for (var first = start; first < min(start + merged, count); first += 4u * constants.progress) {
            place += count_before(half, count, first, index);
        }
        sort_keys.at[constants.sort_room - half + place] = sort_keys.at[half + index];
    }
}
