// Either phase in a scene with cells: tests the cells, and then the instances of those that it opens.
//
// The late phase gives the instances of a cell that was deferred all the early tests. It also tests again those that
// were deferred one by one.

import package::common::bindings::{cells, constants, spheres};
import package::common::layouts::{CELL, COUNT_DEFERRED, COUNT_RETESTS, COUNT_VISITED, NARROW, WIDE};
import package::common::maths::stride;
import package::common::scene::{RADIUS_FREE, info_address, slot_at};
import super::cells::{add_to_total, cell_to_test, cells_to_test, count_hidden, is_late, try_to_open};
import super::cull_late::retest;
import super::queue::{CHUNK, cull_slot, keep, queue_chunk, reset_chunk, reset_next_counters};
import super::tests::{PASSED, test_instance, test_sphere_for_all};

// A thread a cell.
@if(PLAIN) @compute @workgroup_size(NARROW)
fn main(@builtin(global_invocation_id) id: vec3<u32>, @builtin(num_workgroups) workgroups: vec3<u32>) {
    let threads = stride(id, workgroups, NARROW);
    if is_late() {
        retest(threads, COUNT_RETESTS);
    }
    let count = cells_to_test();
    for (var index = threads.first; index < count; index += threads.step) {
        let opening = try_to_open(cell_to_test(index));
        var deferred = 0u;
        for (var i = 0u; opening.opened != 0u && i < CELL; i++) {
            let place = opening.cell * CELL + i;
            deferred += u32(cull_slot(slot_at(place), place, constants.phase) == COUNT_DEFERRED);
        }
        add_to_total(COUNT_VISITED, opening.opened);
        add_to_total(COUNT_RETESTS, deferred);
        count_hidden(opening.hidden);
    }
    if !is_late() {
        reset_next_counters(threads);
    }
}

// Cells that a workgroup tests at a time. A list of WIDE would take workgroup memory past the least that a device has.
const ROUND: u32 = 192u;

var<workgroup> open_cells: array<u32, ROUND>;
// Of the round: the cells that were opened, their instances, and the instances that were hidden.
var<workgroup> sums: array<atomic<u32>, 3>;
var<workgroup> shared_count: u32;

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

// Returns how many of them it deferred.
fn cull_members(thread: u32, count: u32) -> u32 {
    var deferred = 0u;
    // Each is loaded while the one before is tested.
    var next = load_member(thread, count);
    for (var start = 0u; start < count; start += CHUNK) {
        reset_chunk(thread);
        workgroupBarrier();

        for (var i = start + thread; i < min(start + CHUNK, count); i += WIDE) {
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

// A workgroup's cells are far apart, so each gets its part of those that are visible, and no list or dispatch is needed
// between the two tests. In the late phase a second row of workgroups takes what was deferred one by one.
@if(!PLAIN) @compute @workgroup_size(WIDE)
fn main(
    @builtin(global_invocation_id) id: vec3<u32>,
    @builtin(local_invocation_index) thread: u32,
    @builtin(workgroup_id) workgroup_id: vec3<u32>,
    @builtin(num_workgroups) workgroups: vec3<u32>,
) {
    if workgroup_id.y + 1u < workgroups.y {
        retest(thread, workgroup_id.x, workgroups.x, COUNT_RETESTS);
        return;
    }
    if thread == 0u {
        shared_count = cells_to_test();
    }
    if thread < 3u {
        atomicStore(&sums[thread], 0u);
    }
    let count = workgroupUniformLoad(&shared_count);
    for (var start = workgroup_id.x; start < count; start += workgroups.x * ROUND) {
        let index = start + thread * workgroups.x;
        if thread < ROUND && index < count {
            let opening = try_to_open(cell_to_test(index));
            if opening.opened != 0u {
                open_cells[atomicAdd(&sums[0], 1u)] = opening.cell;
                atomicAdd(&sums[1], opening.opened);
            } else if opening.hidden != 0u {
                atomicAdd(&sums[2], opening.hidden);
            }
        }
        workgroupBarrier();

        if thread == 0u {
            shared_count = atomicExchange(&sums[0], 0u) * CELL;
            add_to_total(COUNT_VISITED, atomicExchange(&sums[1], 0u));
            count_hidden(atomicExchange(&sums[2], 0u));
        }
        let deferred = cull_members(thread, workgroupUniformLoad(&shared_count));
        if thread == 0u {
            add_to_total(COUNT_RETESTS, deferred);
        }
    }
    if !is_late() {
        reset_next_counters(stride(id, workgroups, WIDE));
    }
}
