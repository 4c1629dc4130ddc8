// Counts the verdicts on instances, and queues those that survive or are deferred.

import package::common::bindings::{constants, lists, spheres, view};
import package::common::layouts::{COUNT_DEFERRED, COUNT_DISTANCE, COUNT_EARLY, COUNT_LATE, COUNT_LAYERS,
    COUNT_OCCLUSION, COUNT_SIZE, COUNT_VERDICTS, SLOT_BIN, WIDE};
import package::common::lists::{add_to_counter, bin_counter, claim_ranks, deferred_entry, is_local, load_counter,
    local_rank, publish_ranks, reset_ranks, resolve_rank, row_counts, row_of, store_entry, survivors, take_ranks};
import package::common::maths::Stride;
import package::common::scene::{load_bin, load_info, user_value};
import package::outputs::output::{holds, output, write_instance};
import super::layouts::{MAX_ROUNDS, ONLY_LISTED};
import super::tests::{PASSED, test_instance, test_sphere_for_all};

// The early kernel zeroes the set of counters that the next cull will use, which spares a clear and its barrier.
fn reset_next_counters(threads: Stride) {
    for (var i = threads.first; i < view().counter_words; i += threads.step) {
        atomicStore(&lists.at[view().next_counters + i], 0u);
    }
}

// Returns the total before. Each has a branch of its own, since drivers merge a subgroup's adds only where the address
// is the same for all.
fn add_verdict(verdict: u32) -> u32 {
    switch verdict {
        case COUNT_EARLY: { return add_to_counter(COUNT_EARLY, 1u); }
        case COUNT_DEFERRED: { return add_to_counter(COUNT_DEFERRED, 1u); }
        case COUNT_LATE: { return add_to_counter(COUNT_LATE, 1u); }
        case COUNT_LAYERS: { return add_to_counter(COUNT_LAYERS, 1u); }
        case COUNT_SIZE: { return add_to_counter(COUNT_SIZE, 1u); }
        case COUNT_OCCLUSION: { return add_to_counter(COUNT_OCCLUSION, 1u); }
        case COUNT_DISTANCE: { return add_to_counter(COUNT_DISTANCE, 1u); }
        default: { return 0u; }
    }
}

// Tests one slot and queues it, with no help from workgroup memory. A deferred slot is queued with `place`. Late
// survivors go after the deferred slots, and count as such.
fn cull_slot(slot: u32, place: u32, phase: u32) -> u32 {
    var verdict = test_sphere_for_all(slot, spheres.at[place]);
    var info = 0u;
    if verdict == PASSED {
        info = load_info(slot);
        verdict = test_instance(slot, info, spheres.at[place]);
    }
    let is_late_survivor = phase != 0u && verdict == PASSED;
    var at = add_verdict(select(verdict, COUNT_LATE, is_late_survivor));
    if is_late_survivor {
        at = deferred_entry(add_to_counter(COUNT_DEFERRED, 1u));
    }
    if verdict == PASSED {
        store_entry(at, slot, take_ranks(survivors(), info & SLOT_BIN, phase, 1u));
    } else if verdict == COUNT_DEFERRED {
        store_entry(deferred_entry(at), slot, place);
    }
    return verdict;
}

// A tuned kernel sums its workgroup's verdicts, and adds to each of the view's totals once.
var<workgroup> totals: array<atomic<u32>, COUNT_VERDICTS>;
// What each total was before this workgroup added to it.
var<workgroup> totals_before: array<u32, COUNT_VERDICTS>;

fn reset_totals(thread: u32) {
    if thread < COUNT_VERDICTS {
        atomicStore(&totals[thread], 0u);
    }
}

// Returns how many of the workgroup had that verdict before. Each has a branch of its own, since drivers merge a
// subgroup's adds only where the address is constant.
fn count_verdict(verdict: u32) -> u32 {
    switch verdict {
        case COUNT_EARLY: { return atomicAdd(&totals[COUNT_EARLY], 1u); }
        case COUNT_DEFERRED: { return atomicAdd(&totals[COUNT_DEFERRED], 1u); }
        case COUNT_LATE: { return atomicAdd(&totals[COUNT_LATE], 1u); }
        case COUNT_LAYERS: { return atomicAdd(&totals[COUNT_LAYERS], 1u); }
        case COUNT_SIZE: { return atomicAdd(&totals[COUNT_SIZE], 1u); }
        case COUNT_OCCLUSION: { return atomicAdd(&totals[COUNT_OCCLUSION], 1u); }
        case COUNT_DISTANCE: { return atomicAdd(&totals[COUNT_DISTANCE], 1u); }
        default: { return 0u; }
    }
}

// The last threads do it, since theirs are the rows of `claim_ranks` that are likeliest to be empty.
fn publish_totals(thread: u32) {
    let which = WIDE - 1u - thread;
    if which < COUNT_VERDICTS && atomicLoad(&totals[which]) != 0u {
        totals_before[which] = add_to_counter(which, atomicLoad(&totals[which]));
    }
}

// A tuned kernel queues a chunk of instances at a time. Call `reset_chunk`, `keep` and `queue_chunk` in that order,
// with barriers between them.
const CHUNK: u32 = WIDE * MAX_ROUNDS;

// The chunk's part of the queue, laid out like the queue, with claims for ranks.
var<workgroup> kept: array<vec2<u32>, CHUNK>;
// `queue_chunk` orders the survivors by bin here, so that the output kernels store runs and not single words. Until
// then, the kernel may use the array for something else.
var<workgroup> chunk_scratch: array<u32, CHUNK>;
var<workgroup> row_starts: array<u32, WIDE>;
var<workgroup> placed: atomic<u32>;

fn reset_chunk(thread: u32) {
    reset_ranks(thread);
    reset_totals(thread);
    if thread == 0u {
        atomicStore(&placed, 0u);
    }
}

// A deferred slot is queued with `place`. Late survivors go after the deferred slots, and count as such.
fn keep(verdict: u32, slot: u32, info: u32, place: u32, phase: u32) {
    let is_late_survivor = phase != 0u && verdict == PASSED;
    let index = count_verdict(select(verdict, COUNT_LATE, is_late_survivor));
    if is_late_survivor {
        count_verdict(COUNT_DEFERRED);
    }
    if verdict == PASSED {
        kept[index] = vec2(slot, claim_ranks(survivors(), info & SLOT_BIN, phase, 1u));
    } else if verdict == COUNT_DEFERRED {
        kept[CHUNK - 1u - index] = vec2(slot, place);
    }
}

fn index_in_chunk(claim: u32) -> u32 {
    if is_local(claim) {
        return row_starts[row_of(claim)] + local_rank(claim);
    }
    return atomicAdd(&placed, 1u);
}

// How many instances the output has in a bin's region, before this phase adds its own.
fn listed_before(bin: u32, phase: u32) -> u32 {
    var count = 0u;
    if phase != 0u && holds(output().held, 0u) {
        count = load_counter(bin_counter(survivors(), bin, 0u));
    }
    return count;
}

// A fused kernel that is given an output in the batches form writes that one's list too. The rank is tagged.
fn list_survivor(slot: u32, rank: u32, phase: u32) {
    if output().instances_room != 0u {
        let bin = rank >> firstTrailingBit(view().bin_scale);
        let first = load_bin(bin).list_offset + listed_before(bin, phase);
        write_instance(first + (rank & (view().bin_scale - 1u)), user_value(slot));
    }
}

// Returns how many slots it deferred.
fn queue_chunk(thread: u32, phase: u32) -> u32 {
    if atomicLoad(&row_counts[thread]) != 0u {
        row_starts[thread] = atomicAdd(&placed, atomicLoad(&row_counts[thread]));
    }
    publish_ranks(survivors(), thread, phase);
    publish_totals(thread);
    workgroupBarrier();

    let count = atomicLoad(&totals[select(COUNT_EARLY, COUNT_LATE, phase != 0u)]);
    for (var i = thread; i < count; i += WIDE) {
        chunk_scratch[index_in_chunk(kept[i].y)] = i;
    }
    workgroupBarrier();

    for (var i = thread; i < count; i += WIDE) {
        let entry = kept[chunk_scratch[i]];
        let at = select(totals_before[COUNT_EARLY] + i, deferred_entry(totals_before[COUNT_DEFERRED] + i), phase != 0u);
        let rank = resolve_rank(entry.y);
        @if(FUSED) list_survivor(entry.x, rank, phase);
        if (constants.progress & ONLY_LISTED) == 0u {
            store_entry(at, entry.x, rank);
        }
    }
    let deferred = select(atomicLoad(&totals[COUNT_DEFERRED]), 0u, phase != 0u);
    for (var i = thread; i < deferred; i += WIDE) {
        let entry = kept[CHUNK - 1u - i];
        store_entry(deferred_entry(totals_before[COUNT_DEFERRED] + i), entry.x, entry.y);
    }
    workgroupBarrier();
    return deferred;
}
