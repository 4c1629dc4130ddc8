// `Depth` is an alias for a plain or a multisampled texture, put in front of this file.

struct Samples {
    values: array<f32>,
}

struct Constants {
    samples: u32,
}

@group(0) @binding(0) var depth: Depth;
@group(0) @binding(1) var<storage, read_write> copy: Samples;
var<immediate> constants: Constants;

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    let size = textureDimensions(depth);
    if any(id.xy >= size) {
        return;
    }
    // With one sample, the index 0 is the level.
    for (var index = 0u; index < constants.samples; index++) {
        copy.values[(id.y * size.x + id.x) * constants.samples + index] = textureLoad(depth, id.xy, i32(index)).x;
    }
}
