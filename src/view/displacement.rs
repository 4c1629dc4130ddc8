//! How far from its exact place a vertex may be drawn, as a distance in the world. The cone test needs that.

use super::{checked::ROUNDOFF, planes::Frame};
use crate::gpu::{Displacement, Eye};
use glam::{DMat3, DVec2, DVec3, Vec3, Vec4Swizzles};

/// `pixel_scale` is the pixels for each unit of x / w and y / w, and `last` the greatest pixel coordinate.
pub(super) fn of(frame: &Frame, eye: &Eye, pixel_scale: DVec2, last: f64, subpixel_bits: u32) -> Displacement {
    let Frame { to_clip, error_scale, error_floor, .. } = *frame;
    let is_point = eye.is_point != 0.0;
    let [x, y, w] = [0, 1, 3].map(|row| to_clip.row(row).xyz());
    let from_clip = DMat3::from_cols(x, y, if is_point { w } else { x.cross(y) }).transpose().inverse();
    // The longest step in the world that errors of this size in x, y and w come to. Without perspective, w is exact.
    let in_world = |error: DVec3| {
        let signs = [[1.0, 1.0], [1.0, -1.0], [-1.0, 1.0], [-1.0, -1.0]];
        let corners = signs.map(|[x, y]| error * DVec3::new(x, y, f64::from(u8::from(is_point))));
        corners.into_iter().map(|corner| (from_clip * corner).length()).fold(0.0, f64::max)
    };
    // A rasteriser that rounds down also moves all vertices by half a step, which turns no triangle over.
    let pixels = 0.5 / f64::from(1 << subpixel_bits.min(23)) + 8.0 * ROUNDOFF * last;
    let snap =
        in_world((pixels / pixel_scale).extend(0.0)) * if is_point { w.length() } else { to_clip.w_axis.w.abs() };
    // The errors are given about the view matrix's origin, and a projection may put the eye elsewhere.
    let apart = frame.eye_high.distance(Vec3::from(eye.high).as_dvec3());
    let (per_magnitude, floor) = (in_world(error_scale.xyw()), in_world(error_floor.xyw()));
    let [per_magnitude, floor, snap] =
        [per_magnitude, floor + per_magnitude * apart, snap].map(|value| (value * 1.001).min(1e18) as f32);
    Displacement { per_magnitude, floor, snap, padding: 0 }
}
