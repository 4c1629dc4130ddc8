// Weights, explanations and copies of the pyramid.

import package::common::layouts::{DepthCurve, PyramidShape};

// Each workgroup reports these sums of triangles, in two words each.
const WEIGHT_EARLY: u32 = 0u;
const WEIGHT_LATE: u32 = 1u;
const WEIGHT_DEFERRED: u32 = 2u;
const WEIGHT_WORDS: u32 = 6u;

// The verdict on a slot that is free.
const VERDICT_FREE: u32 = 8u;

struct ExplanationRecord {
    verdict: u32,
    camera: u32,
    distance: f32,
    plane: u32,
    low: vec2<f32>,
    high: vec2<f32>,
    plane_distance: f32,
    // 1 if the two depths were compared.
    has_depths: u32,
    nearest: f32,
    farthest: f32,
    padding: vec4<u32>,
}

struct CopyPyramidConstants {
    shape: PyramidShape,
    curve: DepthCurve,
    size: vec2<u32>,
    level: u32,
    key_sign: f32,
    skip: u32,
    padding_a: u32,
    padding_b: vec2<u32>,
}
