// The constants of the kernels that build a pyramid.

import package::common::layouts::{DepthCurve, PyramidShape};

struct PyramidConstants {
    shape: PyramidShape,
    curve: DepthCurve,
    // The viewport in the depth image: its first pixel, and its last one counted from there.
    origin: vec2<u32>,
    last_pixel: vec2<u32>,
    inverse_size: vec2<f32>,
    // Makes a depth into a key: 1 for reversed depth, else -1.
    key_sign: f32,
    samples: u32,
    // The highest level to build.
    level: u32,
    // The other copy of the upper levels, which the tuned kernel resets for the next build.
    next_upper: u32,
    upper_size: u32,
    // The level that `pyramid_level` reads.
    from_level: u32,
}
