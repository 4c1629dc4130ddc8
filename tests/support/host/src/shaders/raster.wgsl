// The arrays are wrapped in structs because synchronization validation overlooks bare ones.
struct Transforms {
    // Each column of the WGSL matrix holds a row of the transform.
    by_slot: array<mat3x4<f32>>,
}

struct List {
    slots: array<u32>,
}

struct Constants {
    view_projection: mat4x4<f32>,
    list_base: u32,
    list_stride: u32,
}

struct Vertex {
    @builtin(position) @invariant position: vec4<f32>,
    @location(0) @interpolate(flat) slot: u32,
}

@group(0) @binding(0) var<storage, read> transforms: Transforms;
@group(0) @binding(1) var<storage, read> list: List;
var<immediate> constants: Constants;

@vertex
fn vertex(@location(0) position: vec3<f32>, @builtin(instance_index) instance: u32) -> Vertex {
    let slot = list.slots[constants.list_base + constants.list_stride * instance];
    let world = vec4(position, 1.0) * transforms.by_slot[slot];
    return Vertex(constants.view_projection * vec4(world, 1.0), slot);
}

@fragment
fn fragment(@location(0) @interpolate(flat) slot: u32) -> @location(0) u32 {
    return slot;
}
