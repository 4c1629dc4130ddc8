// Between a depth that the host's shaders wrote and 1 / w, which is its key in the pyramid.

import package::common::layouts::DepthCurve;

// Allows for the rounding of a quotient and of w itself, in the host and here.
const CURVE_GROWTH: f32 = 1.0 + 32.0 / 16777216.0;

// From a stored depth times `key_sign`. Nothing that has a lesser key could have passed the depth test there.
fn decoded_key(stored: f32, key_sign: f32, curve: DepthCurve) -> f32 {
    if curve.unit == 0.0 {
        return stored;
    }
    let share = min(saturate(max(key_sign, 0.0) - stored) * CURVE_GROWTH + curve.slack, 1.0);
    let steps = select(exp2(share * curve.octaves) - 1.0, share, curve.octaves == 0.0);
    let w = max((curve.near + steps * curve.unit) * CURVE_GROWTH, 1.0e-30);
    // What lies past the end is clamped onto it, so the last depth hides nothing.
    return select(0.0, 1.0 / w, share < 1.0);
}

// A key in the terms of the host's depth image.
fn depth_of_key(key: f32, key_sign: f32, curve: DepthCurve) -> f32 {
    if curve.unit == 0.0 {
        return key * key_sign;
    }
    var share = max(1.0 / max(key, 1.0e-24) - curve.near, 0.0) / curve.unit;
    if curve.octaves != 0.0 {
        share = log2(1.0 + share) / curve.octaves;
    }
    share = select(1.0, saturate(share), key > 0.0);
    return select(share, 1.0 - share, key_sign > 0.0);
}
