// Tests one slot again with the cull kernels' own functions, and notes the numbers that they compared.

import package::common::bindings::{cameras, constants, is_on, spheres, view};
import package::common::camera::{camera_count, center_in_clip, current_camera, footprint, reach_of, select_camera,
    sphere_footprint, this_camera};
import package::common::layouts::{CELL, COUNT_LATE, COUNT_OCCLUSION, GUESS_OCCLUDERS, LOOSE_FAR_PLANE, NONE, SLOT_LIVE,
    SLOT_NO_OCCLUSION, TEST_BLOCKS, TEST_HISTORY};
import package::common::occlusion::{farthest_closely, farthest_in_row, texels_under, unordered};
import package::common::scene::{Instance, bound_of_block, load_bound, load_info, load_instance, place_of_cell,
    place_of_slot};
import package::instances::cells::{bound_footprint, is_late, test_bound, was_deferred};
import package::instances::tests::{PASSED, bin_if_visible, box_distance, draw_distance, is_box_visible, is_out_of_view,
    is_sphere_hidden, is_too_small, test_instance, test_sphere_for_all, test_without_shortcuts, to_clip};
import package::pyramid::depth_curve::depth_of_key;
import super::layouts::{VERDICT_FREE, ExplanationRecord};

struct Explanations { at: array<ExplanationRecord> }

var<storage, read_write> report: Explanations;

// The cull kernel is a fused one if it has an output.
fn is_fused() -> bool {
    return constants.output != NONE;
}

// What became of an instance's block and cell.
struct Together {
    verdict: u32,
    // The bound that decided.
    bound: u32,
    // In the late phase: it was deferred with one of them.
    waited: bool,
}

fn test_together(place: u32) -> Together {
    var it = Together(PASSED, NONE, false);
    if constants.cells.blocks == 0u {
        return it;
    }
    let cell = place_of_cell(place / CELL);
    for (var i = u32(!is_on(TEST_BLOCKS)); i < 2u && it.verdict == PASSED; i++) {
        it.bound = select(bound_of_block(cell / CELL), cell, i == 1u);
        it.waited |= is_late() && was_deferred(it.bound);
        if it.waited || !is_late() {
            it.verdict = test_bound(load_bound(it.bound));
        }
    }
    return it;
}

fn early_verdict(slot: u32, info: u32, sphere: vec4<f32>) -> u32 {
    if is_fused() {
        return test_without_shortcuts(slot, info, sphere, load_instance(slot, info));
    }
    let verdict = test_sphere_for_all(slot, sphere);
    if verdict != PASSED {
        return verdict;
    }
    return test_instance(slot, info, sphere);
}

// Supposing that the slot was deferred.
fn late_verdict(slot: u32, info: u32, sphere: vec4<f32>) -> u32 {
    if is_fused() {
        return select(COUNT_OCCLUSION, COUNT_LATE, is_box_visible(slot, info));
    }
    if bin_if_visible(slot, sphere) != NONE {
        return COUNT_LATE;
    }
    // Some camera has it in view, and that one's depths are of interest.
    let instance = load_instance(slot, info);
    for (var i = 0u; i < camera_count(); i++) {
        select_camera(i);
        let box = to_clip(instance, cameras[this_camera()].projection);
        if !is_out_of_view(instance, info, box) && !is_too_small(instance, info, box) {
            break;
        }
    }
    return COUNT_OCCLUSION;
}

// The plane that the bounds reach least far inside.
fn note_plane(found: ptr<function, ExplanationRecord>, instance: Instance, sphere: vec4<f32>) {
    let camera = &cameras[this_camera()];
    let center = sphere.xyz - camera.projection.eye;
    found.plane = NONE;
    for (var i = 0u; i < 6u + camera.extra_count; i++) {
        var plane = camera.planes[min(i, 5u)];
        if i >= 6u {
            plane = camera.extra_planes[i - 6u];
        } else if i == 4u && (camera.depth_planes & LOOSE_FAR_PLANE) != 0u {
            plane = transpose(camera.projection.to_clip)[2];
            plane /= length(plane.xyz);
        }
        var distance = box_distance(instance, plane);
        if sphere.w >= 0.0 {
            distance = min(distance, dot(plane, vec4(center, 1.0)) + reach_of(center, sphere.w, camera.plane_error));
        }
        if any(plane.xyz != vec3(0.0)) && (found.plane == NONE || distance < found.plane_distance) {
            found.plane = i;
            found.plane_distance = distance;
        }
    }
}

fn note_depths(found: ptr<function, ExplanationRecord>, instance: Instance, sphere: vec4<f32>, together: Together) {
    let history = cameras[this_camera()].history;
    var area = footprint(to_clip(instance, history), history, instance.bounds.overhang);
    var is_box = false;
    if together.verdict != PASSED {
        area = bound_footprint(load_bound(together.bound));
    } else if !is_fused() && is_sphere_hidden(sphere) {
        area = sphere_footprint(sphere, center_in_clip(sphere, history), history);
    } else {
        is_box = true;
    }
    if area.bounded {
        var farthest = NONE;
        if is_box {
            farthest = farthest_closely(area, history, 0u);
        }
        let texels = texels_under(area, history);
        for (var y = texels.first_row; !is_box && y <= texels.last_row; y++) {
            farthest = min(farthest, farthest_in_row(texels, y));
        }
        found.has_depths = 1u;
        found.nearest = depth_of_key(area.nearest, history.key_sign, history.curve);
        found.farthest = depth_of_key(unordered(farthest), history.key_sign, history.curve);
    }
}

@compute @workgroup_size(1)
fn main() {
    let slot = view().watched;
    var found = ExplanationRecord();
    found.verdict = VERDICT_FREE;
    if slot != NONE && (load_info(slot) & SLOT_LIVE) != 0u {
        let info = load_info(slot);
        var place = slot;
        if constants.cells.blocks != 0u {
            place = place_of_slot(slot);
        }
        let sphere = spheres.at[place];
        let instance = load_instance(slot, info);
        let together = test_together(place);
        if is_late() && !together.waited {
            found.verdict = late_verdict(slot, info, sphere);
        } else {
            // Its own reason says more than its cell's, unless that is occlusion too.
            found.verdict = early_verdict(slot, info, sphere);
            if found.verdict <= COUNT_OCCLUSION && together.verdict != PASSED {
                found.verdict = together.verdict;
            } else if found.verdict == PASSED && is_late() {
                found.verdict = COUNT_LATE;
            }
        }
        found.camera = current_camera;
        found.distance = draw_distance(slot);
        note_plane(&found, instance, sphere);
        let projection = cameras[this_camera()].projection;
        let area = footprint(to_clip(instance, projection), projection, instance.bounds.overhang);
        found.low = area.low;
        found.high = area.high;
        let has_pyramid = is_on(TEST_HISTORY) && !is_on(GUESS_OCCLUDERS);
        if has_pyramid && found.verdict <= COUNT_OCCLUSION && (info & SLOT_NO_OCCLUSION) == 0u {
            note_depths(&found, instance, sphere, together);
        }
    }
    report.at[0] = found;
}
