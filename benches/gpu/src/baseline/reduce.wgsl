// One level of the pyramid. TAPS is the number of 2 x 2 fetches across and down a texel: one, but for 4K depth.
//
// As usual in this design, a first-level texel can miss a pixel that it only partly covers. That favours the baseline.

struct Constants {
    size: u32,
    texel: f32,
}

@group(0) @binding(0) var level: texture_storage_2d<r32float, write>;
var<immediate> constants: Constants;

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    if any(id.xy >= vec2(constants.size)) {
        return;
    }
    var depth = 1.0;
    for (var tap = 0u; tap < TAPS.x * TAPS.y; tap++) {
        let within = (vec2(f32(tap % TAPS.x), f32(tap / TAPS.x)) + 0.5) / vec2<f32>(TAPS);
        depth = min(depth, farthest((vec2<f32>(id.xy) + within) * constants.texel, 0.0));
    }
    textureStore(level, id.xy, vec4(depth));
}
