// Fits an instance's world sphere, and tells its cell.

import package::common::bindings::{cells, spheres};
import package::common::layouts::{CELL, NONE, PLACE_APART, SECTION_STALE_BLOCKS, SECTION_STALE_CELLS, SLOT_ABSENT,
    SLOT_HIDDEN, SLOT_NO_FRUSTUM, SLOT_NO_OCCLUSION};
import package::common::maths::{ULP, largest};
import package::common::scene::{FIT_FLAT, FIT_NONE, RADIUS_HIDDEN, Instance, greatest_scale, info_address, reach,
    section, with_fit};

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

fn fit_instance(instance: Instance, info: u32, layers: u32) -> Fit {
    if (info & (SLOT_HIDDEN | SLOT_ABSENT)) != 0u || layers == 0u {
        return Fit(vec4(RADIUS_HIDDEN), false);
    }
    if (info & SLOT_NO_FRUSTUM) != 0u {
        return Fit(vec4(0.0, 0.0, 0.0, with_fit(1.0e37, FIT_NONE)), true);
    }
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

fn store_place(place: u32, info: u32, fit: Fit) {
    spheres.at[place] = fit.sphere;
    cells.at[info_address(place)] = (info & ~PLACE_APART) | select(0u, PLACE_APART, fit.is_apart);
}
