// As depth.wgsl, from rows of floats in a buffer. The self-test needs this, since the library can make no image.

@group(0) @binding(auto) var<storage, read> values: Words;

fn farthest_key(first: vec2<u32>) -> f32 {
    var key = 3.0e38;
    for (var i = 0u; i < 16u; i++) {
        let pixel = min(first + vec2(i & 3u, i >> 2u), constants.last_pixel);
        key = min(key, bitcast<f32>(values.at[pixel.y * (constants.last_pixel.x + 1u) + pixel.x]) * constants.key_sign);
    }
    return key;
}
