// The tests of meshlets, and of nodes that stand for many: the cut of a cluster LOD graph, frustum, cone, size and
// occlusion. `test_span` has them in that order.
//
// Each test is a loop of its own over a mask of a span's elements. A loop holds little in registers, so the GPU runs
// many threads at once, and the dear tests take only what the cheap ones left.

import package::common::bindings::{cameras, first_record, is_on, meshlets, view};
import package::common::camera::{accepted_error, ball_footprint, camera_count, covers_no_sample, least_distance,
    least_extra_distance, select_camera, this_camera};
import package::common::layouts::{GUESS_OCCLUDERS, LOOSE_FAR_PLANE, SLOT_NO_CONE, SLOT_NO_FRUSTUM, SLOT_NO_OCCLUSION,
    SLOT_NO_SIZE, SLOT_OWN_BOUNDS, TEST_CONES, TEST_CUT, TEST_FRUSTUM, TEST_HISTORY, MeshRecord};
import package::common::maths::{ULP, bounded_length, largest};
import package::common::occlusion::{in_texels, is_before_texel, was_hidden};
import package::common::scene::{greatest_scale, load_info, load_transform, offset_from};
import super::cones::{ScaledInstance, faces_away, in_mesh, obliqueness, viewpoint_of};
import super::layouts::{LINK_OVERHANGS, LinkRow};
import super::visits::{AT_ONCE, Visit, group_of, load_draw_group, load_link, take_element, thinness_of};

// As the rank of a visit that has yet to be culled: all of it is in the frustum; or it has passed the frustum and the
// cone tests in the early phase.
const IS_INSIDE: u32 = 1u;
const HAS_PASSED: u32 = 2u;

// Whether a camera accepts the error of the LOD group at `row`. The cone bias forgives the share `hidden` of it, or if
// that is negative, as much as the group's cone allows.
fn is_accepted_by(index: u32, scaled: ScaledInstance, row: u32, hidden: f32) -> bool {
    let camera = &cameras[first_record() + index];
    let detail = camera.detail;
    let instance = scaled.instance;
    var sphere = bitcast<vec4<f32>>(meshlets.at[row]);
    let group = meshlets.at[row + 1u];
    var forgiven = hidden;
    if (scaled.info & SLOT_OWN_BOUNDS) != 0u {
        sphere = vec4(instance.bounds.center, instance.bounds.radius);
        forgiven = 0.0;
    } else if detail.cone_bias > 0.0 && hidden < 0.0 {
        forgiven = 1.0 - obliqueness(sphere, group.y, viewpoint_of(scaled, detail.eye, camera.projection.lowest));
    }
    let offset = offset_from(instance, detail.eye.high, detail.eye.low, camera.projection.lowest);
    let distance = bounded_length(offset + instance.linear * sphere.xyz) - sphere.w * scaled.scale;
    let weight = max(1.0 - detail.cone_bias * forgiven, bitcast<f32>(group.z));
    return bitcast<f32>(group.x) * scaled.scale * weight < accepted_error(detail, distance);
}

// Each camera accepts a group wherever it accepts one above it, so all of them together do too.
fn is_accepted(scaled: ScaledInstance, row: u32, hidden: f32) -> bool {
    var accepted = true;
    for (var i = 0u; i < camera_count(); i++) {
        accepted &= is_accepted_by(i, scaled, row, hidden);
    }
    return accepted;
}

// A group is tested for the meshlets that it is the source of, and for those in it, and the answers must agree to the
// last bit. So both come from one call, in one kernel. A node's groups have slack, and assume the most of the bias.
fn is_in_cut(scaled: ScaledInstance, first: u32, link: LinkRow, is_node: bool) -> bool {
    for (var i = 0u; i < 2u; i++) {
        let is_source = i == 1u;
        let row = select(link.parent, link.source, is_source);
        if row != 0u && is_accepted(scaled, first + row, select(-1.0, f32(is_source), is_node)) != is_source {
            return false;
        }
    }
    return true;
}

fn in_cut(scaled: ScaledInstance, visit: Visit, mask: u32, is_node: bool) -> u32 {
    var kept = mask;
    for (var rest = select(0u, mask, is_on(TEST_CUT)); rest != 0u; rest &= rest - 1u) {
        let index = firstTrailingBit(rest);
        kept ^= u32(!is_in_cut(scaled, visit.first, load_link(visit, index), is_node)) << index;
    }
    return kept;
}

fn load_scaled(visit: Visit) -> ScaledInstance {
    var info = load_info(visit.slot);
    let instance = load_transform(visit.slot, info, MeshRecord());
    // A deformed instance's meshlets may be anywhere in its own bounds.
    if (info & SLOT_OWN_BOUNDS) != 0u {
        info |= SLOT_NO_FRUSTUM | SLOT_NO_SIZE | SLOT_NO_OCCLUSION | SLOT_NO_CONE;
    }
    return ScaledInstance(instance, info, greatest_scale(instance.linear));
}

// An element's sphere about its instance's origin, and the greatest coordinate that transforming its vertices forms.
struct WorldSphere {
    center: vec3<f32>,
    radius: f32,
    reach: f32,
}

fn load_world_sphere(scaled: ScaledInstance, visit: Visit, index: u32) -> WorldSphere {
    let sphere = bitcast<vec4<f32>>(meshlets.at[visit.first + index]);
    let reach = scaled.scale * (dot(abs(sphere.xyz), vec3(1.0)) + sphere.w);
    return WorldSphere(scaled.instance.linear * sphere.xyz, sphere.w * scaled.scale + 16.0 * ULP * reach, reach);
}

// The elements to test: none, if the test is off for the view or the instance.
fn tested(mask: u32, is_wanted: bool, scaled: ScaledInstance, opt_out: u32) -> u32 {
    return select(0u, mask, is_wanted && (scaled.info & opt_out) == 0u);
}

// How far inside the far plane a point is, where that is not a unit plane.
fn loose_far_distance(point: vec3<f32>, magnitude: f32) -> f32 {
    let projection = cameras[this_camera()].projection;
    let plane = transpose(projection.to_clip)[2];
    let error = projection.error_scale.z * magnitude + projection.error_floor.z;
    return (dot(plane, vec4(point - projection.eye_low, 1.0)) + error) / length(plane.xyz);
}

// Masks of a span's elements. Clipping can leave a sliver of any triangle, which snapping can turn over.
struct FrustumMasks {
    outside: u32,
    inside: u32,
    may_be_clipped: u32,
}

fn against_frustum(scaled: ScaledInstance, visit: Visit, mask: u32) -> FrustumMasks {
    if (visit.rank & (IS_INSIDE | HAS_PASSED)) != 0u {
        return FrustumMasks(0u, mask, 0u);
    }
    let camera = &cameras[this_camera()];
    let offset = offset_from(scaled.instance, camera.projection.eye, vec3(0.0), camera.projection.lowest);
    var found = vec3(0u);
    for (var rest = mask; rest != 0u; rest &= rest - 1u) {
        let index = firstTrailingBit(rest);
        let sphere = load_world_sphere(scaled, visit, index);
        let center = offset + sphere.center;
        let magnitude = largest(abs(offset)) + sphere.reach;
        let extra = least_extra_distance(center);
        var least = min(least_distance(center), extra);
        if (camera.depth_planes & LOOSE_FAR_PLANE) != 0u {
            least = min(least, loose_far_distance(center, magnitude));
        }
        let ends = vec4(center, 1.0) * mat2x4(camera.unclipped[0], camera.unclipped[1]);
        let may_be_clipped = min(extra, min(ends.x, ends.y)) < sphere.radius;
        let is_outside = least < -sphere.radius - camera.plane_error * magnitude;
        found |= vec3(u32(is_outside), u32(least > sphere.radius), u32(may_be_clipped)) << vec3(index);
    }
    return FrustumMasks(tested(found.x, is_on(TEST_FRUSTUM), scaled, SLOT_NO_FRUSTUM), found.y & ~found.z, found.z);
}

fn is_two_sided(group: u32) -> bool {
    let row = load_draw_group(group);
    return row.always != 0u || any((row.maps & view().maps) != vec2(0u));
}

fn facing_away(scaled: ScaledInstance, visit: Visit, mask: u32) -> u32 {
    let camera = &cameras[this_camera()];
    let eye = viewpoint_of(scaled, camera.eye, camera.projection.lowest);
    let error = in_mesh(camera.displacement, eye, scaled.scale);
    var found = 0u;
    for (var rest = tested(mask, is_on(TEST_CONES) && visit.rank != HAS_PASSED, scaled, SLOT_NO_CONE); rest != 0u;) {
        for (var i = 0u; i < AT_ONCE; i++) {
            let index = take_element(&rest);
            let sphere = bitcast<vec4<f32>>(meshlets.at[visit.first + index]);
            let link = load_link(visit, index);
            found |= u32(faces_away(sphere, link.cone, thinness_of(link), eye, error)) << index;
        }
    }
    found &= mask;
    for (var rest = select(found, 0u, view().group_rows == 0u); rest != 0u;) {
        let index = take_element(&rest);
        found ^= u32(is_two_sided(group_of(visit, index))) << index;
    }
    return found;
}

// A tree is of one mesh, so its first element speaks for all.
fn overhangs(visit: Visit) -> bool {
    return (load_link(visit, 0u).size & LINK_OVERHANGS) != 0u;
}

fn too_small(scaled: ScaledInstance, visit: Visit, mask: u32) -> u32 {
    let camera = &cameras[this_camera()];
    let projection = camera.projection;
    let offset = offset_from(scaled.instance, projection.eye, projection.eye_low, projection.lowest);
    var found = 0u;
    for (var rest = tested(mask, camera.sample_count != 0u, scaled, SLOT_NO_SIZE); rest != 0u; rest &= rest - 1u) {
        let index = firstTrailingBit(rest);
        let sphere = load_world_sphere(scaled, visit, index);
        let center = projection.to_clip * vec4(offset + sphere.center, 1.0);
        // One that is a pixel across holds a sample.
        if 2.0 * sphere.radius * camera.focal_length < center.w && !overhangs(visit) {
            let area = ball_footprint(center, sphere.radius, largest(abs(offset)) + sphere.reach, projection, 0.0);
            found |= u32(area.bounded && covers_no_sample(area)) << index;
        }
    }
    return found;
}

// The elements whose centre is not in sight, and which may thus be hidden.
fn out_of_sight(scaled: ScaledInstance, visit: Visit, mask: u32) -> u32 {
    let history = cameras[this_camera()].history;
    let offset = offset_from(scaled.instance, history.eye, history.eye_low, history.lowest);
    let to_clip = mat3x4(history.to_clip[0], history.to_clip[1], history.to_clip[2]) * scaled.instance.linear;
    let to_texels = mat4x4(in_texels(to_clip[0], history), in_texels(to_clip[1], history),
        in_texels(to_clip[2], history), in_texels(history.to_clip * vec4(offset, 1.0), history));
    var found = 0u;
    for (var rest = mask; rest != 0u;) {
        for (var i = 0u; i < AT_ONCE; i++) {
            let index = take_element(&rest);
            let center = to_texels * vec4(bitcast<vec3<f32>>(meshlets.at[visit.first + index].xyz), 1.0);
            found |= u32(!is_before_texel(center, history)) << index;
        }
    }
    return found & mask;
}

fn occluded(scaled: ScaledInstance, visit: Visit, mask: u32) -> u32 {
    let has_pyramid = is_on(TEST_HISTORY) && !is_on(GUESS_OCCLUDERS);
    let suspects = out_of_sight(scaled, visit, tested(mask, has_pyramid, scaled, SLOT_NO_OCCLUSION));
    var found = 0u;
    for (var rest = suspects; rest != 0u; rest &= rest - 1u) {
        let history = cameras[this_camera()].history;
        let offset = offset_from(scaled.instance, history.eye, history.eye_low, history.lowest);
        let index = firstTrailingBit(rest);
        let sphere = load_world_sphere(scaled, visit, index);
        let center = history.to_clip * vec4(offset + sphere.center, 1.0);
        let magnitude = largest(abs(offset)) + sphere.reach;
        let area = ball_footprint(center, sphere.radius, magnitude, history, f32(overhangs(visit)));
        found |= u32(was_hidden(area)) << index;
    }
    return found;
}

// Masks of a span's elements. What no camera wants is under the last one's reason.
struct Verdicts {
    kept: u32,
    // Behind the history, and wanted by no camera yet.
    hidden: u32,
    // With one camera, wholly in its frustum.
    inside: u32,
    lod: u32,
    frustum: u32,
    cone: u32,
    size: u32,
}

// All the tests but the cut.
fn test_cameras(scaled: ScaledInstance, visit: Visit, cut: u32) -> Verdicts {
    var it = Verdicts();
    for (var i = 0u; i < camera_count(); i++) {
        select_camera(i);
        var left = cut & ~it.kept;
        let frustum = against_frustum(scaled, visit, left);
        it.frustum = frustum.outside;
        it.inside = select(0u, frustum.inside, camera_count() == 1u);
        left ^= it.frustum;
        it.cone = facing_away(scaled, visit, left & ~frustum.may_be_clipped);
        left ^= it.cone;
        it.size = too_small(scaled, visit, left);
        left ^= it.size;
        let hidden = occluded(scaled, visit, left);
        it.kept |= left ^ hidden;
        it.hidden = (it.hidden | hidden) & ~it.kept;
    }
    it.frustum &= ~it.hidden;
    it.cone &= ~it.hidden;
    it.size &= ~it.hidden;
    return it;
}

fn test_span(visit: Visit, mask: u32, is_node: bool) -> Verdicts {
    let scaled = load_scaled(visit);
    let cut = in_cut(scaled, visit, mask, is_node);
    var it = test_cameras(scaled, visit, cut);
    it.lod = mask ^ cut;
    return it;
}
