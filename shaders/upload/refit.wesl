// Recomputes the world spheres of what has changed. In a scene with cells, it also marks the cells that are stale.
//
// DISJOINT `spheres`: it writes spheres, and reads only the bounds of cells. A slot may be in two runs; both then store
// the same value.
// DISJOINT `cells`: it reads the places, and writes the marks and the flags. Threads that write one word write one
// value.

import package::common::bindings::{first_record, indices, spheres};
import package::common::layouts::{CELL, NARROW, NONE, SLOT_LIVE};
import package::common::maths::stride;
import package::common::scene::{RADIUS_FREE, load_bound, load_info, load_instance, load_layers, place_of_cell,
    place_of_slot, slot_at};
import super::fit::{Fit, fit_instance, mark_stale, store_place};
import super::layouts::RefitRecord;
import super::runs::in_run;

var<uniform> refits: array<RefitRecord, 1>;

fn changes() -> RefitRecord {
    return refits[first_record()];
}

fn fit_slot(slot: u32, info: u32) -> Fit {
    if (info & SLOT_LIVE) == 0u {
        return Fit(vec4(RADIUS_FREE), false);
    }
    return fit_instance(load_instance(slot, info), info, load_layers(slot));
}

// A step within the bounds leaves them as they are. So that they shrink too, the CPU lists the places of those that
// have gone far.
fn move_slot(slot: u32, place: u32, info: u32) {
    let cell_place = place_of_cell(place / CELL);
    let bound = load_bound(cell_place);
    let sphere = fit_slot(slot, info).sphere;
    spheres.at[place] = sphere;
    if any(sphere.xyz - sphere.w < bound.low) || any(sphere.xyz + sphere.w > bound.high) {
        mark_stale(cell_place);
    }
}

fn renew_place(place: u32, slot: u32) {
    var info = 0u;
    if slot != NONE {
        info = load_info(slot);
    }
    store_place(place, info, fit_slot(slot, info));
    if changes().everything == 0u {
        mark_stale(place_of_cell(place / CELL));
    }
}

// `at` is a slot or a place in that run.
@if(CELLS)
fn refit(run: u32, at: u32) {
    if run >= changes().first_by_cell {
        mark_stale(at);
    } else if run >= changes().first_by_place {
        renew_place(at, slot_at(at));
    } else {
        let info = load_info(at);
        let place = place_of_slot(at);
        if (info & SLOT_LIVE) == 0u {
            // A free slot has no place, and the one that it left is among the runs.
        } else if run >= changes().first_renewed {
            renew_place(place, at);
        } else {
            move_slot(at, place, info);
        }
    }
}

@else
fn refit(run: u32, slot: u32) {
    spheres.at[slot] = fit_slot(slot, load_info(slot)).sphere;
}

@compute @workgroup_size(NARROW)
fn main(@builtin(global_invocation_id) id: vec3<u32>, @builtin(num_workgroups) workgroups: vec3<u32>) {
    let threads = stride(id, workgroups, NARROW);
    let shift = changes().team_shift;
    for (var i = threads.first >> shift; i < changes().count; i += threads.step >> shift) {
        var run = i;
        if changes().everything == 0u {
            run = indices.at[i];
        }
        let at = in_run(run, threads.first & ((1u << shift) - 1u));
        if at != NONE {
            refit(i, at);
        }
    }
}
