// One pass of a radix sort, from the least significant digit up. Keys with the same digit keep their order.
//
// The pass before has counted this one's digits as it wrote the keys. So a pass is one dispatch, and in a long sort one
// more for the sums. No workgroup waits for another.
//
// DISJOINT `sort_keys`: it reads one half, and writes the other.
// DISJOINT `lists`: it reads a counter, and writes ranks.

import package::common::bindings::{lists, sort_keys};
import package::common::layouts::{NARROW, NONE, WIDE};
import package::common::maths::{Stride, stride};
import super::digits::{count_digit, digit_counts, digit_of, places_in, rows_for, sum_rows};
import super::layouts::{DIGITS, MARKS_SHIFT, PLAIN_TILE_SHIFT, PLAIN_TOP_ROWS, ROWS_SHIFT, TUNED_TILE_SHIFT,
    TUNED_TOP_ROWS, SortConstants};

var<immediate> constants: SortConstants;

@if(PLAIN) const TILE_SHIFT: u32 = PLAIN_TILE_SHIFT;
@else const TILE_SHIFT: u32 = TUNED_TILE_SHIFT;
@if(PLAIN) const TOP_ROWS: u32 = PLAIN_TOP_ROWS;
@else const TOP_ROWS: u32 = TUNED_TOP_ROWS;

struct Entry {
    key: vec4<u32>,
    // NONE if the place is empty.
    value: u32,
}

fn holds_key(place: u32, places: u32) -> bool {
    var marks = NONE;
    if constants.marks != NONE {
        marks = atomicLoad(&digit_counts.at[constants.marks + min(place, places - 1u) / 32u]);
    }
    return (place < places) & (((marks >> (place % 32u)) & 1u) != 0u);
}

// It has no branch, so that several wait together.
fn load_place(place: u32, is_filled: bool) -> Entry {
    let key = sort_keys.at[constants.from_keys + select(0u, place, is_filled)];
    return Entry(key, select(NONE, digit_of(key, constants.digit), is_filled));
}

// The keys with one digit that come before a tile, and where the top level of the sums is.
struct Earlier {
    count: u32,
    top: u32,
    top_rows: u32,
}

fn count_earlier(value: u32, tile: u32, places: u32, is_needed: bool) -> Earlier {
    var it = Earlier(0u, constants.counts, rows_for(places, TILE_SHIFT));
    var row = select(0u, tile, is_needed);
    var next_level = constants.sums;
    for (var room = rows_for(constants.room, TILE_SHIFT); room > TOP_ROWS; room = rows_for(room, ROWS_SHIFT)) {
        it.count += sum_rows(it.top + value, (row >> ROWS_SHIFT) << ROWS_SHIFT, row);
        it = Earlier(it.count, next_level, rows_for(it.top_rows, ROWS_SHIFT));
        row >>= ROWS_SHIFT;
        next_level += rows_for(room, ROWS_SHIFT) * DIGITS;
    }
    it.count += sum_rows(it.top + value, 0u, row);
    return it;
}

// `rank` counts among the keys with its digit, and those start at `first`.
fn put(entry: Entry, first: u32, rank: u32) {
    if constants.bin_scale != NONE {
        atomicStore(&lists.at[2u * entry.key.w + 1u], entry.value * constants.bin_scale + rank);
    } else {
        sort_keys.at[constants.to_keys + first + rank] = entry.key;
    }
    if constants.next_digit != 0u {
        count_digit(constants.next_counts, (first + rank) >> TILE_SHIFT, digit_of(entry.key, constants.next_digit));
    }
}

fn reset_spare_counts(threads: Stride, places: u32) {
    let words = select(0u, rows_for(places, TILE_SHIFT) * DIGITS, constants.next_digit != 0u);
    for (var i = threads.first; i < words; i += threads.step) {
        atomicStore(&digit_counts.at[constants.spare_counts + i], 0u);
    }
}

// A thread a key. It goes over those before it in its tile.
@if(PLAIN) @compute @workgroup_size(NARROW)
fn main(@builtin(global_invocation_id) id: vec3<u32>, @builtin(num_workgroups) workgroups: vec3<u32>) {
    let threads = stride(id, workgroups, NARROW);
    let places = places_in(constants);
    for (var place = threads.first; place < places; place += threads.step) {
        let entry = load_place(place, holds_key(place, places));
        if entry.value != NONE {
            let earlier = count_earlier(entry.value, place >> TILE_SHIFT, places, true);
            var rank = earlier.count;
            for (var other = (place >> TILE_SHIFT) << TILE_SHIFT; other < place; other++) {
                rank += u32(load_place(other, holds_key(other, places)).value == entry.value);
            }
            var first = 0u;
            for (var value = 0u; value < entry.value && constants.bin_scale == NONE; value++) {
                first += atomicLoad(&digit_counts.at[earlier.top + value]);
            }
            put(entry, first, rank);
        }
    }
    reset_spare_counts(threads, places);
}

const_assert DIGITS == WIDE && (1u << TUNED_TILE_SHIFT) == 4u * WIDE && MARKS_SHIFT == TUNED_TILE_SHIFT;

const MASKS: u32 = WIDE / 32u;
const MARK_WORDS: u32 = 4u * MASKS;

var<workgroup> shared_places: u32;
// For each 32 threads and each digit, those of them whose key has it.
var<workgroup> holders: array<atomic<u32>, MASKS * DIGITS>;
// By digit: how many keys have it in all, where they start, and how many of them have been placed.
var<workgroup> digit_totals: array<u32, DIGITS>;
var<workgroup> digit_starts: array<u32, DIGITS>;
var<workgroup> digit_ranks: array<u32, DIGITS>;
// The totals of each 16 digits.
var<workgroup> run_totals: array<u32, DIGITS / 16u>;

// Of a tile whose keys have gaps between them: its marks, the places that hold a key, and how many do.
var<workgroup> tile_marks: array<u32, MARK_WORDS>;
var<workgroup> filled: array<u32, 4u * WIDE>;
var<workgroup> filled_count: u32;

// Fills those. Most places are empty, and this spares their rounds.
fn list_filled(thread: u32, tile: u32) -> u32 {
    if thread < MARK_WORDS {
        tile_marks[thread] = atomicLoad(&digit_counts.at[constants.marks + tile * MARK_WORDS + thread]);
    }
    workgroupBarrier();
    let word = tile_marks[thread / 8u];
    var count = countOneBits(word & ((1u << (4u * (thread % 8u))) - 1u));
    for (var i = 0u; i < MARK_WORDS - 1u; i++) {
        count += select(0u, countOneBits(tile_marks[i]), i < thread / 8u);
    }
    for (var i = 0u; i < 4u; i++) {
        if ((word >> (4u * (thread % 8u) + i)) & 1u) != 0u {
            filled[count] = 4u * thread + i;
            count++;
        }
    }
    if thread == WIDE - 1u {
        filled_count = count;
    }
    return workgroupUniformLoad(&filled_count);
}

fn load_nth(tile: u32, index: u32, count: u32) -> Entry {
    return load_place((tile << TILE_SHIFT) + select(filled[index], index, constants.marks == NONE), index < count);
}

// The thread stands for the digit of its number.
fn begin_tile(thread: u32, tile: u32, places: u32) {
    let is_here = atomicLoad(&digit_counts.at[constants.counts + tile * DIGITS + thread]) != 0u;
    let earlier = count_earlier(thread, tile, places, is_here);
    digit_ranks[thread] = earlier.count;
    if constants.bin_scale == NONE {
        digit_totals[thread] = sum_rows(earlier.top + thread, 0u, earlier.top_rows);
        workgroupBarrier();
        var start = 0u;
        for (var i = 0u; i < 15u; i++) {
            start += select(0u, digit_totals[thread / 16u * 16u + i], i < thread % 16u);
        }
        if thread % 16u == 15u {
            run_totals[thread / 16u] = start + digit_totals[thread];
        }
        workgroupBarrier();
        for (var i = 0u; i < 15u; i++) {
            start += select(0u, run_totals[i], i < thread / 16u);
        }
        digit_starts[thread] = start;
    }
}

// Places a key a thread, in the order of the threads.
fn place_round(thread: u32, entry: Entry) {
    if entry.value != NONE {
        atomicOr(&holders[thread / 32u * DIGITS + entry.value], 1u << (thread % 32u));
    }
    workgroupBarrier();
    if entry.value != NONE {
        var rank = digit_ranks[entry.value];
        for (var i = 0u; i < MASKS; i++) {
            let before = select(select(0u, NONE, i < thread / 32u), (1u << (thread % 32u)) - 1u, i == thread / 32u);
            rank += countOneBits(atomicLoad(&holders[i * DIGITS + entry.value]) & before);
        }
        put(entry, digit_starts[entry.value], rank);
    }
    workgroupBarrier();
    var placed = 0u;
    for (var i = 0u; i < MASKS; i++) {
        placed += countOneBits(atomicLoad(&holders[i * DIGITS + thread]));
        atomicStore(&holders[i * DIGITS + thread], 0u);
    }
    digit_ranks[thread] += placed;
    workgroupBarrier();
}

// A workgroup a tile.
@if(!PLAIN) @compute @workgroup_size(WIDE)
fn main(
    @builtin(global_invocation_id) id: vec3<u32>,
    @builtin(local_invocation_index) thread: u32,
    @builtin(workgroup_id) workgroup_id: vec3<u32>,
    @builtin(num_workgroups) workgroups: vec3<u32>,
) {
    if thread == 0u {
        shared_places = places_in(constants);
    }
    for (var i = 0u; i < MASKS; i++) {
        atomicStore(&holders[i * DIGITS + thread], 0u);
    }
    let places = workgroupUniformLoad(&shared_places);
    for (var tile = workgroup_id.x; tile < rows_for(places, TILE_SHIFT); tile += workgroups.x) {
        var count = min(places - (tile << TILE_SHIFT), 4u * WIDE);
        if constants.marks != NONE {
            count = list_filled(thread, tile);
        }
        if count != 0u {
            // All the loads are issued before the first is needed.
            let a = load_nth(tile, thread, count);
            let b = load_nth(tile, thread + WIDE, count);
            let c = load_nth(tile, thread + 2u * WIDE, count);
            let d = load_nth(tile, thread + 3u * WIDE, count);
            begin_tile(thread, tile, places);
            place_round(thread, a);
            if count > WIDE {
                place_round(thread, b);
            }
            if count > 2u * WIDE {
                place_round(thread, c);
                place_round(thread, d);
            }
        }
    }
    reset_spare_counts(stride(id, workgroups, WIDE), places);
}
