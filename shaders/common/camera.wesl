// A view's cameras, and where a box or a sphere falls in their frusta and on their screens. Everything allows for
// rounding, here and in the host.

import package::bundles::views::own_extra_plane;
import super::bindings::{cameras, first_record};
import super::layouts::{DetailView, Projection};
import super::maths::{component, largest};
import super::scene::RADIUS_HIDDEN;

// The tests are of one camera at a time. A GPU reads its numbers far faster from a place that all the threads share, so
// kernels have a variant for a view that has only one.
@if(ONE_CAMERA) fn camera_count() -> u32 { return 1u; }
@if(ONE_CAMERA) fn this_camera() -> u32 { return first_record(); }
@if(ONE_CAMERA) fn select_camera(index: u32) {}

var<private> current_camera: u32 = 0u;
@if(!ONE_CAMERA) fn camera_count() -> u32 { return cameras[first_record()].count; }
@if(!ONE_CAMERA) fn this_camera() -> u32 { return first_record() + current_camera; }
@if(!ONE_CAMERA) fn select_camera(index: u32) { current_camera = index; }

// Without the code for extra planes and draw distances, a kernel takes fewer registers.
@if(LEAN) const HAS_EXTRAS: bool = false;
@else const HAS_EXTRAS: bool = true;

fn least_of_six(planes: array<vec4<f32>, 6>, point: vec3<f32>) -> f32 {
    let sides = vec4(point, 1.0) * mat4x4(planes[0], planes[1], planes[2], planes[3]);
    let ends = vec4(point, 1.0) * mat2x4(planes[4], planes[5]);
    return min(min(min(sides.x, sides.y), min(sides.z, sides.w)), min(ends.x, ends.y));
}

// How far outside a plane a sphere's centre may be. It is given about the eye's float.
fn reach_of(center: vec3<f32>, radius: f32, plane_error: f32) -> f32 {
    return radius + plane_error * (largest(abs(center)) + radius);
}

// It has no branch, so that a thread with several spheres loads the planes once.
fn is_sphere_inside(sphere: vec4<f32>, planes: array<vec4<f32>, 6>, eye: vec3<f32>, plane_error: f32) -> bool {
    let center = sphere.xyz - eye;
    return !(least_of_six(planes, center) < -reach_of(center, sphere.w, plane_error)) & (sphere.w >= 0.0);
}

fn is_on_no_layer(sphere: vec4<f32>, layers: u32, skipped: u32) -> bool {
    return (sphere.w == RADIUS_HIDDEN) | ((sphere.w >= 0.0) & ((layers & ~skipped) == 0u));
}

// How far inside the frustum a point is, given about the eye's float.
fn least_distance(point: vec3<f32>) -> f32 {
    return least_of_six(cameras[this_camera()].planes, point);
}

fn extra_plane(index: u32) -> vec4<f32> {
    @if(BUNDLED) return own_extra_plane(index);
    @else return cameras[this_camera()].extra_planes[index];
}

fn least_extra_distance(point: vec3<f32>) -> f32 {
    let camera = &cameras[this_camera()];
    var least = 3.0e38;
    for (var i = 0u; HAS_EXTRAS && i < camera.extra_count; i++) {
        least = min(least, dot(extra_plane(i), vec4(point, 1.0)));
    }
    return least;
}

struct ClipBox {
    center: vec4<f32>,
    x: vec4<f32>,
    y: vec4<f32>,
    z: vec4<f32>,
    error: vec4<f32>,
}

struct Footprint {
    // False for a box that reaches the plane of the eye: it may cover any pixel, at any depth.
    bounded: bool,
    low: vec2<f32>,
    high: vec2<f32>,
    // No fragment of the instance has a greater depth key.
    nearest: f32,
}

fn divide(point: vec4<f32>) -> vec3<f32> {
    return point.xyz * (1.0 / point.w);
}

// From the extremes of x / w, y / w and z / w, and the clip-space error over the least w.
fn to_pixels(low: vec3<f32>, high: vec3<f32>, error: vec4<f32>, projection: Projection, overhang: f32) -> Footprint {
    let slack = error.xyz + max(abs(low), abs(high)) * error.w;
    let margin = projection.margin + overhang;
    return Footprint(
        true,
        (low.xy - slack.xy) * projection.pixel_scale + projection.pixel_bias - margin,
        (high.xy + slack.xy) * projection.pixel_scale + projection.pixel_bias + margin,
        // With depth clamping, what lies past the far plane is drawn on it.
        max(high.z + slack.z, 0.0) * projection.key_scale + projection.key_bias,
    );
}

// The least and the greatest of the projected corners of the face about `middle`.
fn face_extremes(middle: vec4<f32>, box: ClipBox) -> mat2x3<f32> {
    let a = divide(middle + box.x + box.y);
    let b = divide(middle + box.x - box.y);
    let c = divide(middle - box.x + box.y);
    let d = divide(middle - box.x - box.y);
    return mat2x3(min(min(a, b), min(c, d)), max(max(a, b), max(c, d)));
}

fn footprint(box: ClipBox, projection: Projection, overhang: f32) -> Footprint {
    let least_w = box.center.w - abs(box.x.w) - abs(box.y.w) - abs(box.z.w) - box.error.w;
    if least_w <= box.error.w {
        return Footprint();
    }

    // In front of the eye, x / w, y / w and z / w all take their extremes at corners.
    let a = face_extremes(box.center + box.z, box);
    let b = face_extremes(box.center - box.z, box);
    return to_pixels(min(a[0], b[0]), max(a[1], b[1]), box.error * (1.0 / least_w), projection, overhang);
}

// The centre of a world sphere in clip space.
fn center_in_clip(sphere: vec4<f32>, projection: Projection) -> vec4<f32> {
    let from_eye = max(sphere.xyz - projection.eye, vec3(projection.lowest)) - projection.eye_low;
    return projection.to_clip * vec4(from_eye, 1.0);
}

// How fast x, y and z move for each unit of distance from a point, against the ray through it. Over w, that is how
// fast its projection moves: (x + dx) / (w + dw) - x / w = (dx - dw * x / w) / (w + dw), exactly.
fn slopes(projected: vec3<f32>, projection: Projection) -> vec3<f32> {
    let x = projection.to_clip[0].xyz - projected * projection.to_clip[0].w;
    let y = projection.to_clip[1].xyz - projected * projection.to_clip[1].w;
    let z = projection.to_clip[2].xyz - projected * projection.to_clip[2].w;
    // The floor stands in for squares that underflow.
    return sqrt(max(x * x + y * y + z * z, vec3(1.0e-36)));
}

fn sphere_footprint(sphere: vec4<f32>, center: vec4<f32>, projection: Projection) -> Footprint {
    let magnitude = largest(abs(sphere.xyz - projection.eye)) + 2.0 * sphere.w;
    return ball_footprint(center, sphere.w, magnitude, projection, 0.0);
}

// `magnitude` bounds the coordinates, about the eye, from which the host's arithmetic gets to a point of the ball.
fn ball_footprint(center: vec4<f32>, radius: f32, magnitude: f32, projection: Projection, overhang: f32) -> Footprint {
    let error = projection.error_scale * magnitude + projection.error_floor;
    let least_w = center.w - radius * projection.w_slope - error.w;
    if least_w <= error.w {
        return Footprint();
    }
    let projected = divide(center);
    let spread = slopes(projected, projection) * (radius / least_w);
    return to_pixels(projected - spread, projected + spread, error * (1.0 / least_w), projection, overhang);
}

fn covers_no_sample(area: Footprint) -> bool {
    let camera = &cameras[this_camera()];
    let size = area.high - area.low;
    if camera.sample_count == 0u || min(size.x, size.y) >= 1.0 {
        return false;
    }
    let positions = camera.sample_positions;
    for (var i = 0u; i < camera.sample_count; i++) {
        let packed = component(positions, i >> 2u) >> (8u * (i & 3u));
        let position = vec2<f32>(vec2(packed, packed >> 4u) & vec2(15u)) / 16.0;
        if all(ceil(area.low - position) <= floor(area.high - position)) {
            return false;
        }
    }
    return true;
}

// How much error a view accepts at a distance. That is negative inside the bounds from which the distance was measured.
fn accepted_error(detail: DetailView, distance: f32) -> f32 {
    return detail.per_distance * distance + detail.constant;
}
