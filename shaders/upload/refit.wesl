// Recomputes the world spheres of what has changed. In a scene with cells, it also marks the cells that are stale.
//
// DISJOINT `spheres`: it writes spheres, and reads only the bounds of cells. A slot may be in two runs; both then store
// the same value.
// DISJOINT `cells`: it reads the places, and writes the marks and the flags. Threads that write one word write one
// value.

import package::common::bindings::{cells, first_record, indices, spheres};
import package::common::layouts::{CELL, NARROW, NONE, PLACE_APART, SECTION_STALE_BLOCKS, SECTION_STALE_CELLS,
    SLOT_HIDDEN, SLOT_LIVE, SLOT_NO_FRUSTUM, SLOT_NO_OCCLUSION};
import package::common::maths::{ULP, largest, stride};
import package::common::scene::{FIT_FLAT, FIT_NONE, RADIUS_FREE, RADIUS_HIDDEN, Instance, greatest_scale, info_address,
    load_bound, load_info, load_instance, load_layers, place_of_cell, place_of_slot, reach, section, slot_at, with_fit};
import super::layouts::{RUN_SHIFT, RefitRecord};

var<uniform> refits: array<RefitRecord, 1>;

fn changes() -> RefitRecord {
    return refits[first_record()];
}

// Half the least distance between opposite faces of the box.
fn inscribed_radius(instance: Instance, scale: f32) -> f32 {
    let m = instance.linear * (1.0 / scale);
    let areas = vec3(length(cross(m[1], m[2])), length(cross(m[2], m[0])), length(cross(m[0], m[1])));
    // Less its own rounding: in a box squashed to a line, the volume and the areas are nothing else.
    let volume = max(abs(determinant(m)) - 8.0 * ULP, 0.0);
    let heights = instance.bounds.extents * volume / max(areas, vec3(1.0e-18));
    return min(heights.x, min(heights.y, heights.z)) * scale;
}

struct Fit {
    sphere: vec4<f32>,
    // Occlusion may not hide it by any bounds but its own box. Its transform has no say in this.
    is_apart: bool,
}

fn fit_instance(slot: u32, info: u32) -> Fit {
    if (info & SLOT_LIVE) == 0u {
        return Fit(vec4(RADIUS_FREE), false);
    }
    if (info & SLOT_HIDDEN) != 0u || load_layers(slot) == 0u {
        return Fit(vec4(RADIUS_HIDDEN), false);
    }
    if (info & SLOT_NO_FRUSTUM) != 0u {
        return Fit(vec4(0.0, 0.0, 0.0, with_fit(1.0e37, FIT_NONE)), true);
    }
    let instance = load_instance(slot, info);
    let scale = greatest_scale(instance.linear);
    let radius = instance.bounds.radius * scale;
    // The centre is rounded to a float and leaves out the low translation; the radius makes up for both.
    let rounding = ULP * (2.0 * largest(abs(instance.translation)) + 16.0 * (reach(instance) + radius));

    let is_apart = (info & SLOT_NO_OCCLUSION) != 0u || instance.bounds.overhang != 0.0
        || 256.0 * ULP * length(instance.bounds.center) > instance.bounds.radius;
    var fit = FIT_NONE;
    if !is_apart && 16.0 * rounding < radius {
        let ratio = max(inscribed_radius(instance, scale) / (radius + rounding), 1.0e-6);
        fit = u32(clamp(ceil(-2.0 * log2(ratio)), 0.0, f32(FIT_FLAT)));
    }
    let center = instance.translation + instance.linear * instance.bounds.center;
    return Fit(vec4(center, with_fit(radius + rounding, fit)), is_apart);
}

fn mark_stale(cell_place: u32) {
    if cell_place != NONE {
        cells.at[section(SECTION_STALE_CELLS) + cell_place] = 1u;
        cells.at[section(SECTION_STALE_BLOCKS) + cell_place / CELL] = 1u;
    }
}

// A step within the bounds leaves them as they are. So that they shrink too, the CPU lists the places of those that
// have gone far.
fn move_slot(slot: u32, place: u32, info: u32) {
    let cell_place = place_of_cell(place / CELL);
    let bound = load_bound(cell_place);
    let sphere = fit_instance(slot, info).sphere;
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
    let fit = fit_instance(slot, info);
    spheres.at[place] = fit.sphere;
    cells.at[info_address(place)] = (info & ~PLACE_APART) | select(0u, PLACE_APART, fit.is_apart);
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
    spheres.at[slot] = fit_instance(slot, load_info(slot)).sphere;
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
        let member = threads.first & ((1u << shift) - 1u);
        if member <= run >> RUN_SHIFT {
            refit(i, (run & ((1u << RUN_SHIFT) - 1u)) + member);
        }
    }
}
