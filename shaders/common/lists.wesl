// A view's lists: what its passes count, and the instances that they queue. All are in one buffer.

import package::instances::layouts::{ARRIVAL, WRITES_COMMANDS};
import super::bindings::{constants, lists, view};
import super::layouts::{COUNT_BINS, COUNT_DEFERRED, COUNT_EARLY, COUNT_LATE, NONE, SLOT_BIN, WIDE};

fn load_counter(at: u32) -> u32 {
    return atomicLoad(&lists.at[view().counters + at]);
}

fn store_counter(at: u32, value: u32) {
    atomicStore(&lists.at[view().counters + at], value);
}

// Returns what it was before, less the arrivals of workgroups that have finished.
fn add_to_counter(at: u32, count: u32) -> u32 {
    let before = atomicAdd(&lists.at[view().counters + at], count);
    @if(FUSED && WITH_CELLS) return select(before, before % ARRIVAL, (constants.progress & WRITES_COMMANDS) != 0u);
    @else return before;
}

// Counters, and a queue of entries. An entry is two words: a slot, and its rank in its bin. Early entries go from the
// front, and deferred ones from the back. Until the late phase gives those a rank or NONE, they have the place of their
// sphere instead. A slot is in the queue at most once, so it is never full.
struct List {
    counters: u32,
    bin_stride: u32,
    // Where a bin and a rank fit in 31 bits, an entry holds bin * bin_scale + rank, which spares the output kernels a
    // scattered read. A power of two, or zero where they do not fit.
    bin_scale: u32,
    // In entries.
    queue: u32,
    queue_size: u32,
}

// What passed the instance tests.
fn survivors() -> List {
    return List(0u, view().bin_stride, view().bin_scale, 0u, view().queue_size);
}

// The survivors, or what the LOD pass has picked for them.
fn drawn() -> List {
    let it = view();
    let bin_scale = select(0u, it.bin_scale, it.drawn_queue == 0u);
    return List(it.drawn_counters, it.bin_stride, bin_scale, it.drawn_queue, it.drawn_queue_size);
}

// Each pick has a second entry, `queue_size` further on: its bin and its fade.
fn has_picks(list: List) -> bool {
    return list.queue != 0u;
}

fn bin_counter(list: List, bin: u32, phase: u32) -> u32 {
    return list.counters + COUNT_BINS + bin * list.bin_stride + phase;
}

fn tagged_rank(list: List, bin: u32, rank: u32) -> u32 {
    return bin * list.bin_scale + rank;
}

// Adds to a bin's count, and returns the first of those ranks, tagged.
fn take_ranks(list: List, bin: u32, phase: u32, count: u32) -> u32 {
    return tagged_rank(list, bin, add_to_counter(bin_counter(list, bin, phase), count));
}

// The entries of a phase. In the late one some of them stayed hidden.
fn entry_count(list: List, phase: u32) -> u32 {
    if phase == 0u {
        return load_counter(list.counters + COUNT_EARLY);
    }
    let deferred = load_counter(list.counters + COUNT_DEFERRED);
    return select(deferred, 0u, load_counter(list.counters + COUNT_LATE) == 0u);
}

fn entry_address(list: List, phase: u32, index: u32) -> u32 {
    return list.queue + select(index, list.queue_size - 1u - index, phase != 0u);
}

fn deferred_entry(index: u32) -> u32 {
    return entry_address(survivors(), 1u, index);
}

fn load_entry(at: u32) -> vec2<u32> {
    return vec2(atomicLoad(&lists.at[2u * at]), atomicLoad(&lists.at[2u * at + 1u]));
}

fn store_rank(at: u32, rank: u32) {
    atomicStore(&lists.at[2u * at + 1u], rank);
}

fn store_entry(at: u32, slot: u32, rank: u32) {
    atomicStore(&lists.at[2u * at], slot);
    store_rank(at, rank);
}

// NONE for one that stayed hidden.
fn entry_slot(at: u32) -> u32 {
    let entry = load_entry(at);
    return select(entry.x, NONE, entry.y == NONE);
}

fn drawn_bin(at: u32, info: u32) -> u32 {
    if has_picks(drawn()) {
        return load_entry(at + drawn().queue_size).x;
    }
    return info & SLOT_BIN;
}

// A tuned kernel takes ranks with one global atomic for each bin that its workgroup meets. A small hash table, one row
// a thread, counts the bins that come first. A bin that finds its row taken goes to the global counter itself. That
// needs many bins, and then their counters are not contended.
//
// Call `reset_ranks`, `claim_ranks`, `publish_ranks` and `resolve_rank` in that order, with barriers between them.
var<workgroup> row_bins: array<atomic<u32>, WIDE>;
var<workgroup> row_counts: array<atomic<u32>, WIDE>;

// A claim is a tagged rank, or this bit with a row and a rank within the workgroup.
const CLAIM_IS_LOCAL: u32 = 0x80000000u;

fn reset_ranks(thread: u32) {
    atomicStore(&row_bins[thread], NONE);
    atomicStore(&row_counts[thread], 0u);
}

// The first of `count` ranks in a row. A workgroup claims fewer than 2^16 at a time.
fn claim_ranks(list: List, bin: u32, phase: u32, count: u32) -> u32 {
    // Mirrored bins are odd and rare, so their bit goes to the top.
    let row = ((bin >> 1u) + (bin & 1u) * (WIDE / 2u)) % WIDE;
    let owner = atomicCompareExchangeWeak(&row_bins[row], NONE, bin);
    if owner.exchanged || owner.old_value == bin {
        return CLAIM_IS_LOCAL | (row << 16u) | atomicAdd(&row_counts[row], count);
    }
    return take_ranks(list, bin, phase, count);
}

fn publish_ranks(list: List, thread: u32, phase: u32) {
    let count = atomicLoad(&row_counts[thread]);
    if count != 0u {
        let bin = atomicLoad(&row_bins[thread]);
        atomicStore(&row_counts[thread], take_ranks(list, bin, phase, count));
    }
}

fn is_local(claim: u32) -> bool {
    return (claim & CLAIM_IS_LOCAL) != 0u;
}

fn row_of(claim: u32) -> u32 {
    return (claim >> 16u) % WIDE;
}

fn local_rank(claim: u32) -> u32 {
    return claim & 0xffffu;
}

fn resolve_rank(claim: u32) -> u32 {
    if is_local(claim) {
        return atomicLoad(&row_counts[row_of(claim)]) + local_rank(claim);
    }
    return claim;
}
