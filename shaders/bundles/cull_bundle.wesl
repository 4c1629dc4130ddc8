// Culls for all the views of a bundle, and writes their lists. It has no queue: a survivor goes straight to its place.
//
// A packed list has no places until all is counted. So this runs twice for it, and writes the second time, when
// `constants.progress` is 1. It is the same code on the same data, and so keeps the same instances.

import package::common::bindings::{constants, lists, spheres};
import package::common::layouts::{CELL, COARSER_SHIFT, COUNT_VISITED, DETAIL_BY_SIZE, NARROW, NONE, SLOT_BIN, WIDE};
import package::common::lists::{claim_ranks, publish_ranks, reset_ranks, resolve_rank, take_ranks};
import package::common::maths::stride;
import package::common::scene::{RADIUS_FREE, bound_of_block, load_bound, load_detail, load_info, slot_at, user_value};
import package::instances::cells::{is_bound_outside, piece_shift};
import package::instances::pick_lods::{accepted_threshold, coarsest_under};
import package::instances::tests::{PASSED, UNCOUNTED, test_instance, test_sphere};
import package::outputs::output::write_instance;
import super::layouts::{THREADS_PER_PIECE, VIEW_TOTALS};
import super::views::{all_counters, bundle, counter_address, counter_of_view, current_view, picks_lods, select_view};

fn has_cells() -> bool {
    return constants.cells.blocks != 0u;
}

fn is_counting() -> bool {
    return constants.progress == 0u;
}

// The blocks of all the views are cut into pieces of 2 to the power `shift` cells. The first cell is counted on from
// one view to the next.
fn piece_count(shift: u32) -> u32 {
    return bundle().view_count * ((bundle().blocks * CELL) >> shift);
}

// It selects the cell's view.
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

// For the selected view.
fn test_place(place: u32) -> Outcome {
    var slot = place;
    var sphere = vec4(RADIUS_FREE);
    if has_cells() {
        slot = slot_at(place);
    }
    if has_cells() || place < constants.slot_count {
        sphere = spheres.at[place];
    }
    var verdict = test_sphere(slot, sphere);
    var outcome = Outcome(NONE, NONE);
    if verdict == PASSED {
        let info = load_info(slot);
        verdict = test_instance(slot, info, sphere);
        if verdict == PASSED {
            outcome = Outcome(slot, counter_of_view(VIEW_TOTALS + bin_for(slot, info)));
        }
    }
    if verdict != PASSED && verdict != UNCOUNTED && is_counting() {
        outcome.counter = counter_of_view(verdict);
    }
    return outcome;
}

fn list(outcome: Outcome, place: u32) {
    if outcome.slot != NONE && constants.progress == bundle().is_packed {
        write_instance(place, user_value(outcome.slot));
    }
}

// A team of threads a piece. All of them test its block and its cells.
@if(PLAIN) @compute @workgroup_size(NARROW)
fn main(@builtin(global_invocation_id) id: vec3<u32>, @builtin(num_workgroups) workgroups: vec3<u32>) {
    let threads = stride(id, workgroups, NARROW);
    let member = threads.first % THREADS_PER_PIECE;
    let teams = threads.step / THREADS_PER_PIECE;
    let shift = piece_shift(bundle().view_count * bundle().blocks, teams);
    for (var piece = threads.first / THREADS_PER_PIECE; piece < piece_count(shift); piece += teams) {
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

// The first cell of each piece that is open; and the view and the first place of each cell that is.
var<workgroup> open_pieces: array<u32, WIDE>;
var<workgroup> opened_cells: array<vec2<u32>, WIDE>;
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

fn cull_places(thread: u32, count: u32) {
    for (var start = 0u; start < count; start += WIDE) {
        reset_ranks(thread);
        workgroupBarrier();
        var outcome = Outcome(NONE, NONE);
        var claim = 0u;
        if start + thread < count {
            let cell = opened_cells[(start + thread) / CELL];
            select_view(cell.x);
            outcome = test_place(cell.y + thread % CELL);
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

// A workgroup's pieces are far apart, so one view that sees far more than the others is still shared by all.
@if(!PLAIN) @compute @workgroup_size(WIDE)
fn main(
    @builtin(local_invocation_index) thread: u32,
    @builtin(workgroup_id) workgroup_id: vec3<u32>,
    @builtin(num_workgroups) workgroups: vec3<u32>,
) {
    if thread == 0u {
        atomicStore(&opened, 0u);
    }
    workgroupBarrier();
    let shift = piece_shift(bundle().view_count * bundle().blocks, workgroups.x * WIDE);
    for (var start = workgroup_id.x; start < piece_count(shift); start += workgroups.x * WIDE) {
        let piece = start + thread * workgroups.x;
        if piece < piece_count(shift) && is_block_open(piece << shift) {
            open_pieces[atomicAdd(&opened, 1u)] = piece << shift;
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
