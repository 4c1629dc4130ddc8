// The tests of one instance: layers, frustum, draw distance, size and occlusion.
//
// A verdict is the counter that the instance adds to, or UNCOUNTED.

import package::common::bindings::{attributes, cameras, constants, first_record, is_on, view};
import package::common::camera::{HAS_EXTRAS, ClipBox, camera_count, center_in_clip, covers_no_sample, divide,
    extra_plane, footprint, is_on_no_layer, is_sphere_inside, least_extra_distance, reach_of, select_camera, slopes,
    sphere_footprint, this_camera};
import package::common::layouts::{COUNT_DEFERRED, COUNT_DISTANCE, COUNT_EARLY, COUNT_LAYERS, COUNT_OCCLUSION,
    COUNT_SIZE, COUNT_VERDICTS, DEFER_HIDDEN, FAR_PLANE, GUESS_OCCLUDERS, NEAR_PLANE, NONE, SLOT_BIN, SLOT_NO_FRUSTUM,
    SLOT_NO_OCCLUSION, SLOT_NO_SIZE, TEST_FRUSTUM, TEST_HISTORY, MeshRecord, Projection};
import package::common::maths::{bounded_length, largest};
import package::common::occlusion::{is_hidden, is_hidden_closely, is_in_sight, was_hidden, was_hidden_closely};
import package::common::scene::{FIT_NONE, Instance, attribute_vector, fit_of, inner_radius, load_info, load_instance,
    load_layers, load_transform, offset_from, reach};

// In either phase. The late one counts it as COUNT_LATE.
const PASSED: u32 = COUNT_EARLY;
// A free slot, or an instance outside the frustum. Those are most of a scene, and are found by subtraction.
const UNCOUNTED: u32 = COUNT_VERDICTS;

fn verdict_if_hidden() -> u32 {
    return select(COUNT_OCCLUSION, COUNT_DEFERRED, is_on(DEFER_HIDDEN));
}

fn to_clip(instance: Instance, projection: Projection) -> ClipBox {
    let offset = offset_from(instance, projection.eye, projection.eye_low, projection.lowest);
    let m = instance.linear;
    let rotate = mat3x4(projection.to_clip[0], projection.to_clip[1], projection.to_clip[2]);
    return ClipBox(
        rotate * (offset + m * instance.bounds.center) + projection.to_clip[3],
        rotate * (m[0] * instance.bounds.extents.x),
        rotate * (m[1] * instance.bounds.extents.y),
        rotate * (m[2] * instance.bounds.extents.z),
        projection.error_scale * (largest(abs(offset)) + reach(instance)) + projection.error_floor,
    );
}

// Distances inside the left, top and far planes, and inside the right, bottom and near ones.
fn lower_planes(v: vec4<f32>) -> vec3<f32> {
    return v.xyz + vec3(v.ww, 0.0);
}

fn upper_planes(v: vec4<f32>) -> vec3<f32> {
    return v.w - v.xyz;
}

// A box with no corner in the frustum may still cross it. Only one that is wholly outside a plane is rejected.
fn is_outside(box: ClipBox) -> bool {
    let lower = lower_planes(box.center + box.error)
        + abs(lower_planes(box.x)) + abs(lower_planes(box.y)) + abs(lower_planes(box.z));
    let upper = upper_planes(box.center) + box.error.xyz + box.error.w
        + abs(upper_planes(box.x)) + abs(upper_planes(box.y)) + abs(upper_planes(box.z));
    let least = min(lower, upper);
    let ends = cameras[this_camera()].depth_planes;
    return min(least.x, least.y) < 0.0 || (lower.z < 0.0 && (ends & FAR_PLANE) != 0u)
        || (upper.z < 0.0 && (ends & NEAR_PLANE) != 0u);
}

// How far inside a unit plane the innermost corner of an instance's box may be.
fn box_distance(instance: Instance, plane: vec4<f32>) -> f32 {
    let camera = &cameras[this_camera()];
    let offset = offset_from(instance, camera.projection.eye, vec3(0.0), camera.projection.lowest);
    let normal = plane.xyz * instance.linear;
    return dot(plane, vec4(offset, 1.0)) + dot(normal, instance.bounds.center)
        + dot(abs(normal), instance.bounds.extents)
        + camera.plane_error * (largest(abs(offset)) + reach(instance));
}

// `box` is the instance's, in the camera's clip space.
fn is_out_of_view(instance: Instance, info: u32, box: ClipBox) -> bool {
    if !is_on(TEST_FRUSTUM) || (info & SLOT_NO_FRUSTUM) != 0u {
        return false;
    }
    let camera = &cameras[this_camera()];
    for (var i = 0u; HAS_EXTRAS && i < camera.extra_count; i++) {
        if box_distance(instance, extra_plane(i)) < 0.0 {
            return true;
        }
    }
    return is_outside(box);
}

fn is_sized() -> bool {
    let camera = &cameras[this_camera()];
    return camera.sample_count != 0u || camera.min_pixels > 0.0;
}

fn is_too_small(instance: Instance, info: u32, box: ClipBox) -> bool {
    if !is_sized() || (info & SLOT_NO_SIZE) != 0u || instance.bounds.overhang != 0.0 {
        return false;
    }
    let camera = &cameras[this_camera()];
    let area = footprint(box, camera.projection, 0.0);
    let size = area.high - area.low;
    let pixels = max(size.x, size.y) - 2.0 * camera.projection.margin;
    return area.bounded && (pixels < camera.min_pixels || covers_no_sample(area));
}

// The cheap tests, which most instances fail. PASSED means that the slot goes on to the others.
fn test_sphere(slot: u32, sphere: vec4<f32>) -> u32 {
    let camera = &cameras[this_camera()];
    let verdict = select(UNCOUNTED, PASSED,
        is_sphere_inside(sphere, camera.planes, camera.projection.eye, camera.plane_error));
    var layers = NONE;
    if view().skip_layers != 0u && sphere.w >= 0.0 {
        layers = load_layers(slot);
    }
    return select(verdict, COUNT_LAYERS, is_on_no_layer(sphere, layers, view().skip_layers));
}

// From the eye that LODs are chosen for. Instances with one distance origin get the same bits.
fn draw_distance(slot: u32) -> f32 {
    let camera = &cameras[first_record()];
    let eye = camera.detail.eye;
    var instance = load_transform(slot, 0u, MeshRecord());
    if constants.sections.distance_origins != 0u {
        let at = constants.sections.distance_origins + slot * 6u;
        if attributes.at[at] != 0u {
            let inverted = vec3(attributes.at[at], attributes.at[at + 1u], attributes.at[at + 2u]);
            instance.translation = bitcast<vec3<f32>>(~inverted);
            instance.low_translation = attribute_vector(at + 3u);
        }
    }
    return bounded_length(offset_from(instance, eye.high, eye.low, camera.projection.lowest));
}

// The tests that are the same for all of a view's cameras.
fn test_flags_and_distance(slot: u32, info: u32) -> u32 {
    if (info & cameras[first_record()].skip_flags) != 0u {
        return COUNT_LAYERS;
    }
    if HAS_EXTRAS && constants.sections.distances != 0u {
        let at = constants.sections.distances + slot * 2u;
        let range = bitcast<vec2<f32>>(vec2(attributes.at[at], attributes.at[at + 1u]));
        if any(range > vec2(0.0)) {
            let distance = draw_distance(slot);
            if distance < range.x || (distance >= range.y && range.y > 0.0) {
                return COUNT_DISTANCE;
            }
        }
    }
    return PASSED;
}

// Whether the sphere shows that the box would pass the frustum and size tests.
fn is_surely_in_view(sphere: vec4<f32>) -> bool {
    let camera = &cameras[this_camera()];
    let projection = camera.projection;
    let center = center_in_clip(sphere, projection);
    if fit_of(sphere) == FIT_NONE || any(min(lower_planes(center), upper_planes(center)) <= vec3(0.0)) {
        return false;
    }
    if !is_sized() {
        return true;
    }
    let size = 2.0 * inner_radius(sphere) * slopes(divide(center), projection).xy * projection.pixel_scale;
    return min(size.x, size.y) >= max(camera.min_pixels, 1.0) * center.w;
}

fn test_box(instance: Instance, info: u32) -> u32 {
    let camera = &cameras[this_camera()];
    let box = to_clip(instance, camera.projection);
    if is_out_of_view(instance, info, box) {
        return UNCOUNTED;
    }
    if is_too_small(instance, info, box) {
        return COUNT_SIZE;
    }
    @if(!BUNDLED)
    if is_on(TEST_HISTORY) && (info & SLOT_NO_OCCLUSION) == 0u
        && was_hidden_closely(footprint(to_clip(instance, camera.history), camera.history, instance.bounds.overhang)) {
        return verdict_if_hidden();
    }
    return PASSED;
}

// Reads the transform only if the sphere leaves the verdict open.
fn test_for_camera(slot: u32, info: u32, sphere: vec4<f32>) -> u32 {
    let camera = &cameras[this_camera()];
    let from_eye = sphere.xyz - camera.projection.eye;
    let inside_extra = least_extra_distance(from_eye);
    if inside_extra < -reach_of(from_eye, sphere.w, camera.plane_error) {
        return UNCOUNTED;
    }
    @if(BUNDLED)
    if inside_extra > 0.0 && is_surely_in_view(sphere) {
        return PASSED;
    }
    @if(!BUNDLED)
    if inside_extra > 0.0 && is_surely_in_view(sphere) {
        let history = cameras[this_camera()].history;
        let center = center_in_clip(sphere, history);
        if !is_on(TEST_HISTORY) || (!is_on(GUESS_OCCLUDERS) && is_in_sight(center, history)) {
            return PASSED;
        }
        if was_hidden(sphere_footprint(sphere, center, history)) {
            return verdict_if_hidden();
        }
    }
    return test_box(load_instance(slot, info), info);
}

// For a slot whose sphere is in the frustum of some camera. Without the loop, FXC is far quicker.
@if(ONE_CAMERA)
fn test_instance(slot: u32, info: u32, sphere: vec4<f32>) -> u32 {
    var verdict = test_flags_and_distance(slot, info);
    if verdict == PASSED {
        verdict = test_for_camera(slot, info, sphere);
    }
    return verdict;
}

// It leaves the camera that decided selected.
@if(!ONE_CAMERA)
fn test_instance(slot: u32, info: u32, sphere: vec4<f32>) -> u32 {
    var best = test_flags_and_distance(slot, info);
    var decider = 0u;
    if best == PASSED {
        best = UNCOUNTED;
        for (var i = 0u; i < camera_count() && best != PASSED; i++) {
            select_camera(i);
            if camera_count() == 1u || test_sphere(slot, sphere) == PASSED {
                let verdict = test_for_camera(slot, info, sphere);
                decider = select(decider, i, verdict < best);
                best = min(best, verdict);
            }
        }
    }
    select_camera(decider);
    return best;
}

fn test_sphere_for_all(slot: u32, sphere: vec4<f32>) -> u32 {
    var best = UNCOUNTED;
    for (var i = 0u; i < camera_count(); i++) {
        select_camera(i);
        best = min(best, test_sphere(slot, sphere));
    }
    select_camera(0u);
    return best;
}

// What a fused kernel does, in a view of one camera: the sphere settles nothing but the frustum.
fn test_without_shortcuts(slot: u32, info: u32, sphere: vec4<f32>, instance: Instance) -> u32 {
    var verdict = test_sphere(slot, sphere);
    if verdict == PASSED {
        verdict = test_flags_and_distance(slot, info);
    }
    if verdict == PASSED {
        verdict = test_box(instance, info);
    }
    return verdict;
}

// The late phase's one test: against this frame's pyramid, which is the cameras' history by now.
fn is_box_visible(slot: u32, info: u32) -> bool {
    let projection = cameras[this_camera()].history;
    let instance = load_instance(slot, info);
    let box = to_clip(instance, projection);
    // With one camera, the early phase has seen to this.
    if camera_count() > 1u && (is_out_of_view(instance, info, box) || is_too_small(instance, info, box)) {
        return false;
    }
    let area = footprint(box, projection, instance.bounds.overhang);
    return !area.bounded || !is_hidden_closely(area, projection);
}

fn is_sphere_hidden(sphere: vec4<f32>) -> bool {
    let projection = cameras[this_camera()].history;
    if fit_of(sphere) == FIT_NONE {
        return false;
    }
    let around = sphere_footprint(sphere, center_in_clip(sphere, projection), projection);
    return around.bounded && is_hidden(around, projection);
}

// The instance's bin, or NONE if it is hidden. The sphere spares most instances the read of their transform.
fn bin_if_visible(slot: u32, sphere: vec4<f32>) -> u32 {
    let info = load_info(slot);
    for (var i = 0u; i < camera_count(); i++) {
        select_camera(i);
        let history = cameras[this_camera()].history;
        if camera_count() == 1u && fit_of(sphere) != FIT_NONE && is_in_sight(center_in_clip(sphere, history), history) {
            return info & SLOT_BIN;
        }
        if !is_sphere_hidden(sphere) && is_box_visible(slot, info) {
            return info & SLOT_BIN;
        }
    }
    return NONE;
}
