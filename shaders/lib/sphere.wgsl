// World spheres. They settle most instances without the transform, which is three times the memory and scattered.

// A sphere with one of these radii is no sphere at all.
const RADIUS_FREE: f32 = -1.0;
const RADIUS_HIDDEN: f32 = -2.0;

// The low bits of a radius say how much of the sphere the box fills. With a fit of n, the box holds the ball of
// radius / 2^(n / 2) about the same centre.
const FIT_MASK: u32 = 15u;
// The box is too thin for that.
const FIT_FLAT: u32 = 14u;
// The sphere must not stand in for the box at all.
const FIT_NONE: u32 = 15u;

fn with_fit(radius: f32, fit: u32) -> f32 {
    return bitcast<f32>((bitcast<u32>(radius) | FIT_MASK) + 1u + fit);
}

fn fit_of(sphere: vec4<f32>) -> u32 {
    return bitcast<u32>(sphere.w) & FIT_MASK;
}

fn inner_radius(sphere: vec4<f32>) -> f32 {
    return select(0.0, sphere.w * exp2(-0.5 * f32(fit_of(sphere))), fit_of(sphere) < FIT_FLAT);
}
