// As raster.wgsl, but it writes motion vectors.

struct Transforms {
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
    @location(0) now: vec4<f32>,
    @location(1) before: vec4<f32>,
}

@group(0) @binding(0) var<storage, read> transforms: Transforms;
@group(0) @binding(1) var<storage, read> list: List;
@group(0) @binding(2) var<storage, read> previous: Transforms;
var<immediate> constants: Constants;

@vertex
fn vertex(@location(0) position: vec3<f32>, @builtin(instance_index) instance: u32) -> Vertex {
    let slot = list.slots[constants.list_base + constants.list_stride * instance];
    let now = constants.view_projection * vec4(vec4(position, 1.0) * transforms.by_slot[slot], 1.0);
    let before = constants.view_projection * vec4(vec4(position, 1.0) * previous.by_slot[slot], 1.0);
    return Vertex(now, now, before);
}

@fragment
fn fragment(@location(0) now: vec4<f32>, @location(1) before: vec4<f32>) -> @location(0) u32 {
    return pack2x16float(now.xy / now.w - before.xy / before.w);
}
