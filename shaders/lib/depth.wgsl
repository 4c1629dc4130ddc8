// Reads the 4 x 4 pixels under a texel of level 0 from a depth image with one sample.

@group(0) @binding(auto) var depth: texture_2d<f32>;
@group(0) @binding(auto) var depth_sampler: sampler;

// The keys of the four pixels around a corner.
fn keys_around(corner: vec2<u32>) -> vec4<f32> {
    let at = vec2<f32>(constants.origin + corner) * constants.inverse_size;
    return textureGather(0, depth, depth_sampler, at) * constants.key_sign;
}

fn farthest_key(first: vec2<u32>) -> f32 {
    var key = 3.0e38;
    if all(first + 3u <= constants.last_pixel) {
        let keys = min(
            min(keys_around(first + vec2(1u, 1u)), keys_around(first + vec2(3u, 1u))),
            min(keys_around(first + vec2(1u, 3u)), keys_around(first + vec2(3u, 3u))),
        );
        key = min(min(keys.x, keys.y), min(keys.z, keys.w));
    } else {
        for (var i = 0u; i < 16u; i++) {
            let pixel = constants.origin + min(first + vec2(i & 3u, i >> 2u), constants.last_pixel);
            key = min(key, textureLoad(depth, pixel, 0).x * constants.key_sign);
        }
    }
    return key;
}
