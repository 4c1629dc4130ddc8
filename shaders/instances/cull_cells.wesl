// Either phase in a scene with cells: tests the cells, and then the instances of those that it opens.
//
// The late phase gives the instances of a cell that was deferred all the early tests. It also tests again those that
// were deferred one by one.

import package::common::bindings::{cells, constants, is_on, spheres};
import package::common::layouts::{CELL, COUNT_DEFERRED, COUNT_RETESTS, COUNT_VISITED, NARROW, NONE, TEST_BLOCKS, WIDE};
import package::common::maths::stride;
import package::common::scene::{RADIUS_FREE, info_address, slot_at};
import super::cells::{WAITED, add_to_total, count_hidden, is_late, listed_cell, listed_cells, open_piece, piece_shift,
    try_to_open};
import super::cull_late::retest;
import super::fused::finish_output;
import super::layouts::{THREADS_PER_CELL, WRITES_COMMANDS};
import super::queue::{CHUNK, chunk_scratch, cull_slot, keep, queue_chunk, reset_chunk, reset_next_counters};
import super::tests::{PASSED, test_instance, test_sphere_for_all};

// A team of threads a cell. All of them test it, which takes no longer than if one did.
@if(PLAIN) @compute @workgroup_size(NARROW)
fn main(@builtin(global_invocation_id) id: vec3<u32>, @builtin(num_workgroups) workgroups: vec3<u32>) {
    let threads = stride(id, workgroups, NARROW);
    if is_late() {
        retest(threads, COUNT_RETESTS);
    }
    let member = threads.first % THREADS_PER_CELL;
    let count = listed_cells();
    var sums = vec3(0u);
    for (var index = threads.first / THREADS_PER_CELL; index < count; index += threads.step / THREADS_PER_CELL) {
        let opening = try_to_open(listed_cell(index), false);
        for (var i = member; opening.opened != 0u && i < CELL; i += THREADS_PER_CELL) {
            let place = opening.cell * CELL + i;
            sums.z += u32(cull_slot(slot_at(place), place, constants.phase) == COUNT_DEFERRED);
        }
        sums += select(vec3(0u), vec3(opening.opened, opening.hidden, 0u), member == 0u);
    }
    add_to_total(COUNT_VISITED, sums.x);
    count_hidden(sums.y);
    add_to_total(COUNT_RETESTS, sums.z);
    if !is_late() {
        reset_next_counters(threads);
    }
}

// Cells that a workgroup tests at a time. A list of WIDE would take workgroup memory past the least that a device has.
const ROUND: u32 = 192u;

var<workgroup> open_cells: array<u32, ROUND>;
// Of the round: the cells that were opened, their instances, the instances that were hidden, and the open pieces.
var<workgroup> sums: array<atomic<u32>, 4>;
var<workgroup> shared_counts: vec2<u32>;

struct Member {
    sphere: vec4<f32>,
    place: u32,
    slot: u32,
    info: u32,
}

fn load_member(index: u32, end: u32) -> Member {
    if index >= end {
        return Member(vec4(RADIUS_FREE), 0u, 0u, 0u);
    }
    let place = open_cells[index / CELL] * CELL + index % CELL;
    return Member(spheres.at[place], place, slot_at(place), cells.at[info_address(place)]);
}

// Takes so many places, of which at most `drawable` are to be queued. Returns how many of them it deferred.
fn cull_members(thread: u32, count: u32, drawable: u32) -> u32 {
    let chunk = select(CHUNK, count, drawable <= CHUNK);
    var deferred = 0u;
    // Each is loaded while the one before is tested.
    var next = load_member(thread, count);
    for (var start = 0u; start < count; start += chunk) {
        reset_chunk(thread);
        workgroupBarrier();

        for (var i = start + thread; i < min(start + chunk, count); i += WIDE) {
            let member = next;
            next = load_member(i + WIDE, count);
            var verdict = test_sphere_for_all(member.slot, member.sphere);
            if verdict == PASSED {
                verdict = test_instance(member.slot, member.info, member.sphere);
            }
            keep(verdict, member.slot, member.info, member.place, constants.phase);
        }
        workgroupBarrier();

        deferred += queue_chunk(thread, constants.phase);
    }
    return deferred;
}

// Every thread calls this. Those with a `cell` test it, and all test the instances of the cells that were opened.
fn cull_round(thread: u32, cell: u32, waited: bool) {
    if cell != NONE {
        let opening = try_to_open(cell, waited);
        if opening.opened != 0u {
            open_cells[atomicAdd(&sums[0], 1u)] = opening.cell;
            atomicAdd(&sums[1], opening.opened);
        } else if opening.hidden != 0u {
            atomicAdd(&sums[2], opening.hidden);
        }
    }
    workgroupBarrier();
    if thread == 0u {
        shared_counts = vec2(atomicExchange(&sums[0], 0u) * CELL, atomicExchange(&sums[1], 0u));
        add_to_total(COUNT_VISITED, shared_counts.y);
        count_hidden(atomicExchange(&sums[2], 0u));
    }
    let opened = workgroupUniformLoad(&shared_counts);
    let deferred = cull_members(thread, opened.x, opened.y);
    if thread == 0u {
        add_to_total(COUNT_RETESTS, deferred);
    }
}

// A workgroup's cells are far apart, so each gets its part of those that are visible, and no list or dispatch is needed
// between the two tests. Likewise for blocks: those are cut into as many pieces as there are threads, and each thread
// tests the block of its piece.
fn cull_share(thread: u32, workgroup_index: u32, workgroups: u32) {
    if thread < 4u {
        atomicStore(&sums[thread], 0u);
    }
    workgroupBarrier();
    let shift = select(0u, piece_shift(constants.cells.blocks, workgroups * WIDE), is_on(TEST_BLOCKS));
    let pieces = (constants.cells.blocks * CELL) >> shift;
    let at_once = select(ROUND, WIDE, is_on(TEST_BLOCKS));
    var start = workgroup_index;
    var first = NONE;
    var index = 0u;
    // Of the cells of the pieces that are open. One loop takes both, since FXC's time grows steeply with their depth.
    var count = 0u;
    var done = 0u;
    while start < pieces {
        if done == 0u {
            let piece = start + thread * workgroups;
            first = select(NONE, piece << shift, thread < at_once && piece < pieces);
        }
        var cell = first;
        if is_on(TEST_BLOCKS) {
            if done == 0u {
                first = open_piece(first, shift);
                if first != NONE {
                    index = atomicAdd(&sums[3], 1u);
                }
                workgroupBarrier();
                if thread == 0u {
                    shared_counts.x = atomicExchange(&sums[3], 0u) << shift;
                }
                count = workgroupUniformLoad(&shared_counts).x;
            }
            if first != NONE {
                chunk_scratch[index] = first;
            }
            workgroupBarrier();
            cell = NONE;
            if thread < ROUND && done + thread < count {
                cell = chunk_scratch[(done + thread) >> shift] + ((done + thread) & ((1u << shift) - 1u));
            }
        }
        if count != 0u || !is_on(TEST_BLOCKS) {
            cull_round(thread, select(cell & ~WAITED, NONE, cell == NONE), cell >= WAITED);
        }
        done = select(0u, done + ROUND, done + ROUND < count);
        start += select(0u, workgroups * at_once, done == 0u);
    }
}

// In the late phase a second row of workgroups takes what was deferred one by one.
@if(!PLAIN) @compute @workgroup_size(WIDE)
fn main(
    @builtin(global_invocation_id) id: vec3<u32>,
    @builtin(local_invocation_index) thread: u32,
    @builtin(workgroup_id) workgroup_id: vec3<u32>,
    @builtin(num_workgroups) workgroups: vec3<u32>,
) {
    if !is_late() {
        reset_next_counters(stride(id, workgroups, WIDE));
    }
    if workgroup_id.y + 1u < workgroups.y {
        retest(thread, workgroup_id.x, workgroups.x, COUNT_RETESTS);
    } else {
        cull_share(thread, workgroup_id.x, workgroups.x);
    }
    @if(FUSED)
    if (constants.progress & WRITES_COMMANDS) != 0u {
        finish_output(thread, all(workgroup_id == vec3(0u)), workgroups.x * workgroups.y);
    }
}
