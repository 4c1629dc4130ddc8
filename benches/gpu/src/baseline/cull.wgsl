// What the early and the late pass share.

struct Instance {
    position: vec3<f32>,
    scale: f32,
    rotation: vec4<f32>,
    mesh: u32,
}

struct Mesh {
    sphere: vec4<f32>,
    index_count: u32,
    first_index: u32,
    vertex_offset: u32,
}

struct Draw {
    slot: u32,
    index_count: u32,
    instance_count: u32,
    first_index: u32,
    vertex_offset: u32,
    first_instance: u32,
}

struct Constants {
    // To right, down and ahead.
    to_eye: mat4x4<f32>,
    // Of half the horizontal and half the vertical angle.
    tangents: vec2<f32>,
    cosines: vec2<f32>,
    uv_scale: vec2<f32>,
    near: f32,
    instance_count: u32,
}

@group(0) @binding(0) var<storage, read> instances: array<Instance>;
@group(0) @binding(1) var<storage, read> meshes: array<Mesh>;
@group(0) @binding(2) var<storage, read_write> was_visible: array<u32>;
@group(0) @binding(3) var<storage, read_write> draws: array<Draw>;
@group(0) @binding(4) var<storage, read_write> draw_count: atomic<u32>;
var<immediate> constants: Constants;

const WORKGROUP_SIZE = 64u;

fn slot_of(id: vec3<u32>, groups: vec3<u32>) -> u32 {
    return id.y * groups.x * WORKGROUP_SIZE + id.x;
}

// The bounding sphere, relative to the eye.
fn eye_sphere(instance: Instance) -> vec4<f32> {
    let local = meshes[instance.mesh].sphere;
    let twice = 2.0 * cross(instance.rotation.xyz, local.xyz);
    let turned = local.xyz + instance.rotation.w * twice + cross(instance.rotation.xyz, twice);
    let center = constants.to_eye * vec4(instance.position + instance.scale * turned, 1.0);
    return vec4(center.xyz, instance.scale * local.w);
}

// The frustum is symmetric, so one test covers two opposite sides.
fn in_frustum(sphere: vec4<f32>) -> bool {
    let outside = (abs(sphere.xy) - sphere.z * constants.tangents) * constants.cosines;
    return max(max(outside.x, outside.y), constants.near - sphere.z) < sphere.w;
}

fn draw(slot: u32, mesh: Mesh) {
    draws[atomicAdd(&draw_count, 1u)] = Draw(slot, mesh.index_count, 1u, mesh.first_index, mesh.vertex_offset, 0u);
}
