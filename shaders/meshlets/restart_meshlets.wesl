// Finds whether a phase of the meshlets had too little room in a queue. If so, it takes back what the phase counted,
// and tells `cull_depth_first` to do the phase again.
//
// DISJOINT `lists`: it changes no counter that it reads.

import package::common::bindings::{Atomics, constants, is_on, view};
import package::common::layouts::{DEFER_HIDDEN, HOLD_BACK, NARROW, NONE, TEST_HISTORY};
import package::common::lists::store_counter;
import package::common::maths::{Stride, stride};
import super::layouts::{LEAVES_PER_CHAIN, MAX_TREE_HEIGHT, MESHLETS_BRANCHES, MESHLETS_DEFERRED, MESHLETS_DEPTH_FIRST,
    MESHLETS_DEPTH_FIRST_LEAVES, MESHLETS_EARLY_TRIANGLES, MESHLETS_KEPT, MESHLETS_LATE_TRIANGLES, MESHLETS_LEAVES,
    MESHLETS_LOD, MESHLETS_OCCLUSION, MESHLETS_UNDER_HIDDEN};
import super::visits::{bucket_counter, load_total, meshlet_counter};

// The visits as words, for the hash table.
var<storage, read_write> visits: Atomics;

// A hash table of the leaves that the early phase drew from, by which a late phase that goes depth first leaves out
// what has been drawn. It is in words after the queues: the head of each chain, then each leaf's next.
fn chain_count() -> u32 {
    return view().queues.leaves / LEAVES_PER_CHAIN + 1u;
}

fn chain_word(chain: u32) -> u32 {
    return 4u * (2u * view().queues.leaves + view().queues.branches + view().queues.deferred) + chain;
}

// `key` is the first two words of a leaf's row: its instance and its span.
fn head_word(key: vec2<u32>) -> u32 {
    let mixed = key.x * 0x9e3779b1u + key.y * 0x85ebca6bu;
    return chain_word((mixed ^ (mixed >> 15u)) % chain_count());
}

fn next_word(leaf: u32) -> u32 {
    return chain_word(chain_count()) + leaf;
}

// Without a history, the late phase has only the meshlets that waited because they are drawn back to front.
fn retests_all(phase: u32) -> bool {
    return phase == 0u || is_on(TEST_HISTORY);
}

// An early phase that goes depth first defers nothing, so the late phase must go that way too.
fn lacked_room() -> bool {
    var leaves = load_total(MESHLETS_LEAVES);
    var branches = 0u;
    for (var i = 0u; i < MAX_TREE_HEIGHT; i++) {
        branches += load_total(MESHLETS_BRANCHES + constants.phase * MAX_TREE_HEIGHT + i);
    }
    var lost_deferred = false;
    if constants.phase != 0u {
        leaves += load_total(MESHLETS_LEAVES + 1u);
        lost_deferred = load_total(MESHLETS_DEPTH_FIRST) != 0u
            || load_total(MESHLETS_DEFERRED) > view().queues.deferred;
    }
    return lost_deferred || leaves > view().queues.leaves || branches > view().queues.branches;
}

fn store_total(which: u32, value: u32) {
    store_counter(meshlet_counter(which), value);
}

fn reset_totals() {
    store_total(MESHLETS_DEPTH_FIRST + constants.phase, 1u);
    store_total(MESHLETS_KEPT + constants.phase, 0u);
    store_total(select(MESHLETS_EARLY_TRIANGLES, MESHLETS_LATE_TRIANGLES, constants.phase != 0u), 0u);
    if retests_all(constants.phase) {
        for (var which = MESHLETS_LOD; which <= MESHLETS_OCCLUSION; which++) {
            store_total(which, 0u);
        }
        store_total(MESHLETS_UNDER_HIDDEN, 0u);
    }
}

fn fill_table(threads: Stride) {
    let which = select(MESHLETS_LEAVES, MESHLETS_DEPTH_FIRST_LEAVES, load_total(MESHLETS_DEPTH_FIRST) != 0u);
    let count = min(load_total(which), view().queues.leaves);
    for (var leaf = threads.first; leaf < count; leaf += threads.step) {
        if atomicLoad(&visits.at[4u * leaf + 2u]) != 0u {
            let key = vec2(atomicLoad(&visits.at[4u * leaf]), atomicLoad(&visits.at[4u * leaf + 1u]));
            atomicStore(&visits.at[next_word(leaf)], atomicExchange(&visits.at[head_word(key)], leaf));
        }
    }
}

@compute @workgroup_size(NARROW)
fn main(@builtin(global_invocation_id) id: vec3<u32>, @builtin(num_workgroups) workgroups: vec3<u32>) {
    let threads = stride(id, workgroups, NARROW);
    if constants.phase == 0u && is_on(DEFER_HIDDEN | HOLD_BACK) {
        for (var chain = threads.first; chain < chain_count(); chain += threads.step) {
            atomicStore(&visits.at[chain_word(chain)], NONE);
        }
    }
    if !lacked_room() {
        return;
    }
    if threads.first == 0u {
        reset_totals();
    }
    for (var bucket = threads.first; bucket < view().bucket_count; bucket += threads.step) {
        store_counter(bucket_counter(bucket, constants.phase), 0u);
    }
    if constants.phase != 0u {
        fill_table(threads);
    }
}
