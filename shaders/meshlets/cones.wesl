// Normal cones. They are tested in the mesh's own space, where no transform can bend them.

import package::common::layouts::{Displacement, Eye};
import package::common::maths::{ULP, bounded_length, largest};
import package::common::scene::{Instance, offset_from};

// What the tests of meshlets need of an instance.
struct ScaledInstance {
    instance: Instance,
    info: u32,
    scale: f32,
}

// The eye in a mesh's space, in homogeneous coordinates, so that a transform need not have an inverse.
struct Viewpoint {
    point: vec3<f32>,
    weight: f32,
    // How far rounding may have moved the point.
    error: f32,
    // From the mesh's space to the line of sight, in the world but over the instance's scale.
    to_sight: mat4x3<f32>,
    is_point: f32,
    // Without perspective, the instance's greatest coordinate about the eye. Else zero.
    magnitude: f32,
}

// A mirrored instance is drawn with the other winding, so its front stays the same side of each triangle.
fn viewpoint_of(scaled: ScaledInstance, eye: Eye, lowest: f32) -> Viewpoint {
    let instance = scaled.instance;
    let scale = scaled.scale;
    let m = instance.linear * (1.0 / scale);
    let cofactors = mat3x3(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1]));
    let offset = offset_from(instance, eye.high, eye.low, lowest);
    let to_eye = eye.towards - offset * (eye.is_point / scale);
    let winding = select(1.0, -1.0, (scaled.info & 1u) != 0u);
    let weight = max(winding * dot(m[0], cofactors[0]), 0.0) * eye.is_point;
    return Viewpoint(
        winding * (to_eye * cofactors),
        weight,
        32.0 * ULP * largest(abs(to_eye)),
        mat4x3(m[0] * eye.is_point, m[1] * eye.is_point, m[2] * eye.is_point, -to_eye),
        eye.is_point,
        largest(abs(offset)) * (1.0 - eye.is_point),
    );
}

// How the line of sight to a sphere's centre lies to a cone. The lengths are in the viewpoint's scale.
struct Incidence {
    along: f32,
    across_squared: f32,
    radius: f32,
    // Of the cone's half angle.
    sine: f32,
    cosine: f32,
}

fn incidence_of(sphere: vec4<f32>, packed: u32, eye: Viewpoint) -> Incidence {
    let cone = vec4<f32>(bitcast<vec4<i32>>(vec4(packed) << vec4(24u, 16u, 8u, 0u)) >> vec4(24u));
    let sight = sphere.xyz * eye.weight - eye.point;
    // Without a cone it is exactly zero.
    let cosine = sqrt(127.0 * 127.0 - cone.w * cone.w) * (1.0 / 127.0);
    let along = dot(sight, cone.xyz) * inverseSqrt(dot(cone.xyz, cone.xyz));
    // This rounds by far less than cones are widened.
    let across_squared = max(dot(sight, sight) - along * along, 0.0);
    return Incidence(along, across_squared, sphere.w * eye.weight, cone.w * (1.0 / 127.0), cosine);
}

// A Displacement in a viewpoint's scale.
struct MeshDisplacement {
    per_size: f32,
    floor: f32,
    per_distance: f32,
}

// Under perspective, an instance is no further from the eye than a meshlet's distance and its size together.
fn in_mesh(error: Displacement, eye: Viewpoint, scale: f32) -> MeshDisplacement {
    let flat = (error.snap + error.per_magnitude * eye.magnitude) / scale;
    return MeshDisplacement(2.0 * error.per_magnitude, error.floor / scale,
        select(flat, error.snap + error.per_magnitude, eye.is_point != 0.0));
}

// Whether every triangle faces away. The lines of sight that see only backs make a cone of their own, and the sphere
// must be its radius inside that.
//
// To turn over, a triangle must be edge-on at some time as its vertices move. One of height h, whose vertices move by
// at most d, cannot be if its plane passes further than d + 2 d / h times its distance from the eye.
fn faces_away(sphere: vec4<f32>, cone: u32, thinness: u32, eye: Viewpoint, error: MeshDisplacement) -> bool {
    let it = incidence_of(sphere, cone, eye);
    let size = dot(abs(sphere.xyz), vec3(1.0)) + sphere.w;
    let distance = bounded_length(eye.to_sight * vec4(sphere.xyz, 1.0)) + sphere.w * eye.is_point;
    let moved = error.per_size * size + error.floor + select(error.per_distance * distance, 0.0, it.sine < 0.0);
    let turn = 2.0 * moved * exp2(0.5 * f32(thinness)) / max(sphere.w, 1.0e-30);
    let clearance = min(turn, 2.0) * distance + moved * eye.is_point;
    let depth = it.along * it.cosine - it.radius - eye.error - 32.0 * ULP * size - clearance;
    return (depth > 0.0) & (depth < 1.0e18) & (depth * depth > it.across_squared * it.sine * it.sine);
}

// The share of an error that shows: the sine of the angle between the line of sight and a normal at the cone's edge.
fn obliqueness(sphere: vec4<f32>, cone: u32, eye: Viewpoint) -> f32 {
    let it = incidence_of(sphere, cone, eye);
    let across = sqrt(it.across_squared);
    let distance = length(vec2(it.along, across));
    if abs(it.along) * it.cosine > across * it.sine && distance > 1.0e-15 && distance < 1.0e15 {
        return min((abs(it.along) * it.sine + across * it.cosine) / distance, 1.0);
    }
    return 1.0;
}
