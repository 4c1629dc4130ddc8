// Culls for all the views of a bundle, and writes their lists. A survivor goes straight to its place.
//
// A packed list has no places until all is counted. So this runs twice for it, and writes the second time, when
// `constants.progress` is 1. The survivors wait in a small queue meanwhile. If they did not fit, it culls again: that
// is the same code on the same data, and so keeps the same instances.

import package::common::bindings::{cells, constants, lists, spheres};
import package::common::layouts::{CELL, COARSER_SHIFT, COUNT_VISITED, DETAIL_BY_SIZE, NARROW, NONE, SLOT_BIN, WIDE};
import package::common::lists::{bin_counter, claim_ranks, publish_ranks, reset_ranks, resolve_rank, take_ranks};
import package::common::maths::{Stride, stride};
import package::common::scene::{RADIUS_FREE, bound_of_block, info_address, load_bound, load_detail, load_info, slot_at,
    user_value};
import package::instances::cells::{is_bound_outside, piece_shift};
import package::instances::pick_lods::{accepted_threshold, coarsest_under};
import package::instances::tests::{PASSED, UNCOUNTED, test_instance, test_sphere};
import package::outputs::output::write_instance;
import super::layouts::{THREADS_PER_PIECE, VIEW_TOTALS, WAITING_WORDS};
import super::views::{all_counters, bundle, counter_address, counter_of_view, current_view, load_detail_view,
    load_projection, picks_lods, select_view};

fn has_cells() -> bool {
    return constants.cells.blocks != 0u;
}

fn is_counting() -> bool {
    return constants.progress == 0u;
}

// The blocks are cut into pieces of 2 to the power `shift` cells.
fn pieces_of_view(shift: u32) -> u32 {
    return (bundle().blocks * CELL) >> shift;
}

// Cells are counted on from one view to the next. It selects the cell's view.
fn cell_of_view(cell: u32) -> u32 {
    select_view(cell / (bundle().blocks * CELL));
    return cell % (bundle().blocks * CELL);
}

fn is_block_open(first_cell: u32) -> bool {
    let block = cell_of_view(first_cell) / CELL;
    var is_open = true;
    if has_cells() {
        let bound = load_bound(bound_of_block(block));
        is_open = bound.count != 0u && !is_bound_outside(bound);
    }
    return is_open;
}

// Returns the first place of its instances, or NONE.
fn open_cell(cell: u32, counts_visits: bool) -> u32 {
    let index = cell_of_view(cell);
    var first = select(NONE, index * CELL, index * CELL < constants.slot_count);
    if has_cells() {
        let bound = load_bound(index);
        first = select(NONE, bound.cell * CELL, bound.count != 0u && !is_bound_outside(bound));
        if first != NONE && counts_visits && is_counting() {
            atomicAdd(&lists.at[counter_address(COUNT_VISITED)], bound.count);
        }
    }
    return first;
}

fn bin_for(slot: u32, info: u32) -> u32 {
    var bin = info & SLOT_BIN;
    if picks_lods() {
        let finest = load_detail(bin);
        if (finest.shape >> COARSER_SHIFT) != 0u {
            load_detail_view();
            let lod = coarsest_under(finest, accepted_threshold(slot, info, (finest.shape & DETAIL_BY_SIZE) != 0u));
            bin = select(finest.next_bin + lod - 1u, bin, lod == 0u);
        }
    }
    return bin;
}

struct Outcome {
    // NONE unless it survived.
    slot: u32,
    // The counter to add to, or NONE.
    counter: u32,
}

struct Placed {
    sphere: vec4<f32>,
    slot: u32,
    info: u32,
}

fn load_placed(place: u32) -> Placed {
    var it = Placed(vec4(RADIUS_FREE), place, 0u);
    if has_cells() {
        it = Placed(spheres.at[place], slot_at(place), cells.at[info_address(place)]);
    } else if place < constants.slot_count {
        it = Placed(spheres.at[place], place, load_info(place));
    }
    return it;
}

// For the selected view.
fn test_place(place: u32) -> Outcome {
    let it = load_placed(place);
    var verdict = test_sphere(it.slot, it.sphere);
    var outcome = Outcome(NONE, NONE);
    if verdict == PASSED {
        load_projection();
        verdict = test_instance(it.slot, it.info, it.sphere);
        if verdict == PASSED {
            outcome = Outcome(it.slot, counter_of_view(VIEW_TOTALS + bin_for(it.slot, it.info)));
        }
    }
    if verdict != PASSED && verdict != UNCOUNTED && is_counting() {
        outcome.counter = counter_of_view(verdict);
    }
    return outcome;
}

// It is over the room once a survivor has not fitted.
fn waiting_count() -> u32 {
    return atomicLoad(&lists.at[0]);
}

fn list(outcome: Outcome, place: u32) {
    if outcome.slot == NONE {
        return;
    }
    if constants.progress == bundle().is_packed {
        write_instance(place, user_value(outcome.slot));
    } else if waiting_count() <= bundle().waiting_room {
        let index = atomicAdd(&lists.at[0], 1u);
        if index < bundle().waiting_room {
            let at = bundle().waiting + WAITING_WORDS * index;
            atomicStore(&lists.at[at], outcome.counter);
            atomicStore(&lists.at[at + 1u], place);
            atomicStore(&lists.at[at + 2u], outcome.slot);
        }
    }
}

// Says whether that was all that there is to do.
fn list_waiting(threads: Stride) -> bool {
    let count = select(waiting_count(), NONE, is_counting());
    let is_whole = count <= bundle().waiting_room;
    for (var i = threads.first; is_whole && i < count; i += threads.step) {
        let at = bundle().waiting + WAITING_WORDS * i;
        let counter = atomicLoad(&lists.at[at]);
        current_view = counter / bundle().stride;
        let first = atomicLoad(&lists.at[bin_counter(all_counters(), counter, 0u)]);
        write_instance(first + atomicLoad(&lists.at[at + 1u]), user_value(atomicLoad(&lists.at[at + 2u])));
    }
    return is_whole;
}

// A team of threads a piece. All of them test its block and its cells.
@if(PLAIN) @compute @workgroup_size(NARROW)
fn main(@builtin(global_invocation_id) id: vec3<u32>, @builtin(num_workgroups) workgroups: vec3<u32>) {
    let threads = stride(id, workgroups, NARROW);
    if list_waiting(threads) {
        return;
    }
    let member = threads.first % THREADS_PER_PIECE;
    let teams = threads.step / THREADS_PER_PIECE;
    let shift = piece_shift(bundle().view_count * bundle().blocks, teams);
    let pieces = bundle().view_count * pieces_of_view(shift);
    for (var piece = threads.first / THREADS_PER_PIECE; piece < pieces; piece += teams) {
        let count = select(0u, 1u << shift, is_block_open(piece << shift));
        for (var cell = 0u; cell < count; cell++) {
            let first = open_cell((piece << shift) + cell, member == 0u);
            for (var i = member; first != NONE && i < CELL; i += THREADS_PER_PIECE) {
                let outcome = test_place(first + i);
                if outcome.counter != NONE {
                    list(outcome, take_ranks(all_counters(), outcome.counter, 0u, 1u));
                }
            }
        }
    }
}

// So many threads in a row test pieces of one view, which they read together.
const RUN: u32 = 4u;
const RUNS_AT_ONCE: u32 = 256u;
// The places whose spheres are tested before any of their instances is.
const SIFTED: u32 = 6u * WIDE;

// The first cell of each piece that is open; and the view and the first place of each cell that is.
var<workgroup> open_pieces: array<u32, RUNS_AT_ONCE * RUN>;
var<workgroup> opened_cells: array<vec2<u32>, WIDE>;
// Indices among the places of those cells.
var<workgroup> candidates_left: array<u32, SIFTED>;
var<workgroup> opened: atomic<u32>;
var<workgroup> opened_count: u32;

// Every thread calls this, once it has listed what it opened.
fn take_opened(thread: u32) -> u32 {
    workgroupBarrier();
    if thread == 0u {
        opened_count = atomicExchange(&opened, 0u);
    }
    return workgroupUniformLoad(&opened_count);
}

// It selects the view.
fn opened_place(index: u32) -> u32 {
    let cell = opened_cells[index / CELL];
    select_view(cell.x);
    return cell.y + index % CELL;
}

fn cull_candidates(thread: u32, count: u32) {
    for (var start = 0u; start < count; start += WIDE) {
        reset_ranks(thread);
        workgroupBarrier();
        var outcome = Outcome(NONE, NONE);
        var claim = 0u;
        if start + thread < count {
            outcome = test_place(opened_place(candidates_left[start + thread]));
        }
        if outcome.counter != NONE {
            claim = claim_ranks(all_counters(), outcome.counter, 0u, 1u);
        }
        workgroupBarrier();
        publish_ranks(all_counters(), thread, 0u);
        workgroupBarrier();
        list(outcome, resolve_rank(claim));
        workgroupBarrier();
    }
}

// A small light misses most spheres of its cells. So those are tested first, and the slow rounds are few.
fn cull_places(thread: u32, count: u32) {
    for (var start = 0u; start < count; start += SIFTED) {
        for (var turn = start; turn < min(start + SIFTED, count); turn += WIDE) {
            if turn + thread < count {
                let it = load_placed(opened_place(turn + thread));
                if test_sphere(it.slot, it.sphere) != UNCOUNTED {
                    candidates_left[atomicAdd(&opened, 1u)] = turn + thread;
                }
            }
        }
        cull_candidates(thread, take_opened(thread));
    }
}

// A workgroup's pieces are far apart, so one view that sees far more than the others is still shared by all.
@if(!PLAIN) @compute @workgroup_size(WIDE)
fn main(
    @builtin(local_invocation_index) thread: u32,
    @builtin(workgroup_id) workgroup_id: vec3<u32>,
    @builtin(num_workgroups) workgroups: vec3<u32>,
) {
    let is_done = list_waiting(Stride(workgroup_id.x * WIDE + thread, workgroups.x * WIDE));
    if thread == 0u {
        atomicStore(&opened, 0u);
        opened_count = select(bundle().view_count, 0u, is_done);
    }
    let shift = piece_shift(bundle().view_count * bundle().blocks, workgroups.x * WIDE);
    let runs_of_view = (pieces_of_view(shift) + RUN - 1u) / RUN;
    let runs = workgroupUniformLoad(&opened_count) * runs_of_view;
    for (var start = workgroup_id.x; start < runs; start += workgroups.x * RUNS_AT_ONCE) {
        for (var turn = 0u; turn < RUNS_AT_ONCE; turn += WIDE / RUN) {
            let run = start + (turn + thread / RUN) * workgroups.x;
            let piece = thread % RUN * runs_of_view + run % runs_of_view;
            let first = (run / runs_of_view * pieces_of_view(shift) + piece) << shift;
            if run < runs && piece < pieces_of_view(shift) && is_block_open(first) {
                open_pieces[atomicAdd(&opened, 1u)] = first;
            }
        }
        let count = take_opened(thread) << shift;
        for (var done = 0u; done < count; done += WIDE) {
            let index = done + thread;
            if index < count {
                let first = open_cell(open_pieces[index >> shift] + (index & ((1u << shift) - 1u)), true);
                if first != NONE {
                    opened_cells[atomicAdd(&opened, 1u)] = vec2(current_view, first);
                }
            }
            cull_places(thread, take_opened(thread) * CELL);
        }
    }
}
