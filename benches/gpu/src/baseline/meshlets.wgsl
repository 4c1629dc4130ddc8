// A thread a meshlet. Early, it draws those that were visible in the last frame and still face the eye in the frustum.
// If LATE, it tests all on this frame's pyramid too, and draws what the early pass did not.

struct Meshlet {
    sphere: vec4<f32>,
    cone: vec4<f32>,
}

@group(0) @binding(2) var<storage, read> meshlets: array<Meshlet>;
@group(0) @binding(3) var<storage, read> tasks: array<Task>;
@group(0) @binding(4) var<storage, read> task_count: u32;
// One buffer twice, since an atomic load may pass the cache by. No thread looks at a bit that another changes.
@group(0) @binding(5) var<storage, read> was_visible: array<u32>;
@group(0) @binding(6) var<storage, read_write> is_visible: array<atomic<u32>>;
@group(0) @binding(7) var<storage, read_write> list: array<u32>;
@group(0) @binding(8) var<storage, read_write> list_count: atomic<u32>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) lane: u32) {
    let index = group.y * TASKS_PER_ROW + group.x;
    if index >= task_count {
        return;
    }
    let task = tasks[index];
    if lane >= task.meshlet_count {
        return;
    }
    let bit = task.first_bit + lane;
    let mask = 1u << (bit % 32u);
    let seen = (was_visible[bit / 32u] & mask) != 0u;
    if !LATE && !seen {
        return;
    }
    let instance = instances[task.slot];
    let meshlet = meshlets[task.first_meshlet + lane];
    let sphere = eye_sphere(instance, meshlet.sphere);
    let axis = (constants.to_eye * vec4(turn(instance.rotation, meshlet.cone.xyz), 0.0)).xyz;
    let faces = dot(sphere.xyz, axis) < meshlet.cone.w * length(sphere.xyz) + sphere.w;
    let visible = faces && in_frustum(sphere) && !(LATE && is_hidden(sphere));
    if LATE && visible != seen {
        atomicXor(&is_visible[bit / 32u], mask);
    }
    if visible && !(LATE && seen && task.kept_early != 0u) {
        list[atomicAdd(&list_count, 1u)] = index * WORKGROUP_SIZE + lane;
    }
}
