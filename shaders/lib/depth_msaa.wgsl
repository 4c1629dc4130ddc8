// Reads every sample of the 4 x 4 pixels under a texel of level 0.

@group(0) @binding(auto) var depth: texture_multisampled_2d<f32>;

fn farthest_key(first: vec2<u32>) -> f32 {
    var key = 3.0e38;
    for (var index = 0u; index < constants.samples; index++) {
        for (var i = 0u; i < 16u; i++) {
            let pixel = constants.origin + min(first + vec2(i & 3u, i >> 2u), constants.last_pixel);
            key = min(key, textureLoad(depth, pixel, i32(index)).x * constants.key_sign);
        }
    }
    return key;
}
