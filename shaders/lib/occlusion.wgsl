#include "footprint.wgsl"
#include "pyramid.wgsl"
#include "sphere.wgsl"

@group(0) @binding(auto) var<storage, read> pyramid: Words;

// Whether every pixel that a bounded footprint touches holds something nearer.
//
// It reads all the texels under the rectangle, at the finest level where they are at most 4 x 4.
fn is_hidden(area: Footprint, camera: Projection) -> bool {
    var first = vec2<u32>(clamp(area.low, vec2(0.0), camera.last_pixel)) >> vec2(TEXEL_SHIFT);
    var last = vec2<u32>(clamp(area.high, vec2(0.0), camera.last_pixel)) >> vec2(TEXEL_SHIFT);
    var level = firstLeadingBit(max(last.x - first.x, last.y - first.y) | 2u) - 1u;
    level += u32(any((last >> vec2(level)) - (first >> vec2(level)) > vec2(3u)));
    first >>= vec2(level);
    last >>= vec2(level);

    let key = ordered(area.nearest);
    let rows = pyramid_level(constants.pyramid, level);
    let columns = rows.start + min(first.x + vec4(0u, 1u, 2u, 3u), vec4(last.x));
    for (var y = first.y; y <= last.y; y++) {
        let at = columns + y * rows.pitch;
        if key >= min(min(pyramid.at[at.x], pyramid.at[at.y]), min(pyramid.at[at.z], pyramid.at[at.w])) {
            return false;
        }
    }
    return true;
}

// Whether a point in clip space is on the screen and in front of its finest texel. No test of bounds that hold such a
// point can call them hidden, so this one read stands in for the whole test.
fn is_in_sight(point: vec4<f32>, camera: Projection) -> bool {
    if any(abs(point.xy) >= point.ww) {
        return false;
    }
    let projected = divide(point);
    let pixel = vec2<u32>(clamp(projected.xy * camera.pixel_scale + camera.pixel_bias, vec2(0.0), camera.last_pixel));
    let texel = pyramid.at[texel_index(constants.pyramid, 0u, pixel >> vec2(TEXEL_SHIFT))];
    return ordered(projected.z * camera.key_scale + camera.key_bias) >= texel;
}
