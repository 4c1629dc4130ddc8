// Reads a source: a thread a slot.
//
// DISJOINT `attributes`: a thread reads and writes only its own slot.
// DISJOINT `cells`: it reads the places, and writes the marks and the flags. Threads that write one word write one
// value.

import package::common::bindings::{constants, spheres};
import package::common::layouts::{CELL, NARROW};
import package::common::maths::stride;
import package::common::scene::{place_of_cell, place_of_slot};
import super::fit::{mark_stale, store_place};
import super::source::{fetch_slot, read_slot, source};

@compute @workgroup_size(NARROW)
fn main(@builtin(global_invocation_id) id: vec3<u32>, @builtin(num_workgroups) workgroups: vec3<u32>) {
    let threads = stride(id, workgroups, NARROW);
    for (var i = threads.first; i < source().count; i += threads.step) {
        // From the end, since what the host wrote last is still in the cache.
        let slot = source().first_slot + source().count - 1u - i;
        let read = read_slot(slot, fetch_slot(slot));
        if !read.is_there {
            continue;
        }
        if constants.cells.blocks == 0u {
            spheres.at[slot] = read.fit.sphere;
        } else {
            let place = place_of_slot(slot);
            store_place(place, read.info, read.fit);
            mark_stale(place_of_cell(place / CELL));
        }
    }
}
