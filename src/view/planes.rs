//! The planes of a camera: unit ones, facing inwards, about the float of its eye, and moved outwards by the rounding.

use super::{
    Camera, CameraFlags,
    checked::{FAR_ROUNDINGS, NEAR_ROUNDINGS, ROUNDOFF},
    shadow,
    viewpoint::Viewpoint,
};
use crate::gpu::{FAR_PLANE, LOOSE_FAR_PLANE, MAX_EXTRA_PLANES, NEAR_PLANE};
use arrayvec::ArrayVec;
use glam::{DMat4, DVec2, DVec3, DVec4, Vec4, Vec4Swizzles};

/// A plane that rounding moves by more than this for each unit of distance is left to the tests in clip space.
const MAX_PLANE_ERROR: f64 = 1e-3;
/// But a far plane is kept, scaled down until its rounding is this much. That changes nothing for the box of a cell, and
/// is lenient to a sphere.
const LOOSE_PLANE_ERROR: f64 = 5e-5;
/// Everything is far inside it.
const NO_PLANE: [f32; 4] = [0.0, 0.0, 0.0, 1e36];

/// A camera in doubles.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Frame {
    /// From about the eye.
    pub to_clip: DMat4,
    pub error_scale: DVec4,
    pub error_floor: DVec4,
    /// From the camera's origin, and in the world as the sum of two.
    pub eye: DVec3,
    pub eye_high: DVec3,
    pub eye_low: DVec3,
}

impl Frame {
    /// Of the points whose clip coordinates, times `in_clip`, and `constant` add up to zero.
    fn unit_plane(&self, in_clip: DVec4, constant: f64) -> [f32; 4] {
        let plane = self.to_clip.transpose() * in_clip + DVec4::W * constant;
        let plane = ((plane - DVec4::W * plane.xyz().dot(self.eye_low)) / plane.xyz().length()).as_vec4();
        if plane.is_finite() { plane.into() } else { NO_PLANE }
    }
}

/// One that is left at zero rejects nothing, which is what an infinite far plane comes to.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Planes {
    pub frustum: [[f32; 4]; 6],
    pub extra: [[f32; 4]; MAX_EXTRA_PLANES as usize],
    pub extra_count: u32,
    /// The near and the far plane that the rasteriser may clip at. These are not moved outwards.
    pub unclipped: [[f32; 4]; 2],
    pub depth_planes: u32,
    /// The rounding of a distance to any of them, for each unit of distance from the eye.
    pub error: f32,
    frame: Frame,
}

impl Planes {
    pub fn around_nothing() -> Self {
        let mut planes = Self::default();
        planes.frustum[0][3] = -1e36;
        planes
    }

    pub fn new(camera: &Camera, frame: &Frame) -> Self {
        let Frame { to_clip, error_scale, error_floor, eye, eye_low, .. } = *frame;
        let clips_depth = !camera.flags.contains(CameraFlags::DEPTH_CLAMP);
        let depth_planes = if clips_depth { FAR_PLANE | NEAR_PLANE } else { 0 };
        let mut planes = Self { depth_planes, frame: *frame, ..Self::default() };
        let (x, y, z, w) = (DVec4::X, DVec4::Y, DVec4::Z, DVec4::W);
        planes.unclipped =
            [w - z, z].map(|in_clip| frame.unit_plane(if clips_depth { in_clip } else { DVec4::ZERO }, 0.0));
        let in_use = planes.frustum.iter_mut().zip([w + x, w - x, w + y, w - y, z, w - z]);
        for (slot, in_clip) in in_use.take(if clips_depth { 6 } else { 4 }) {
            let plane = to_clip.transpose() * in_clip;
            let length = plane.xyz().length();
            let error = error_scale.dot(in_clip.abs()) / length;
            let is_loose = error > MAX_PLANE_ERROR && in_clip == z && length != 0.0;
            if error <= MAX_PLANE_ERROR || (is_loose && error < 1.0) {
                // The kernel subtracts only the eye's float from a sphere's centre.
                let distance = (plane.w + error_floor.dot(in_clip.abs()) - plane.xyz().dot(eye_low)) / length;
                let slack = (distance.abs() + eye_low.length()) * (error + 4.0 * ROUNDOFF);
                let scale = if is_loose { LOOSE_PLANE_ERROR / error } else { 1.0 };
                *slot = ((plane.xyz() / length).extend(distance + slack) * scale).as_vec4().into();
                planes.error = planes.error.max((error * scale) as f32);
            }
            planes.depth_planes |= u32::from(is_loose) * LOOSE_FAR_PLANE;
        }
        for plane in camera.clip_planes.iter().filter(|plane| **plane != [0.0; 4]) {
            let plane = Vec4::from(*plane).as_dvec4();
            planes.add(plane + DVec4::W * plane.xyz().dot(eye - eye_low));
        }
        planes
    }

    /// Whether a box about the eye's float reaches inside them all, with more slack than any kernel gives.
    pub fn may_hold(&self, center: DVec3, half: DVec3) -> bool {
        let slack = 4.0 * f64::from(self.error) * (center.abs() + half).max_element();
        let mut all = self.frustum.iter().chain(&self.extra[..self.extra_count as usize]);
        !all.any(|&plane| {
            let plane = Vec4::from(plane).as_dvec4();
            plane.dot(center.extend(1.0)) + plane.xyz().abs().dot(half) < -slack
        })
    }

    /// Keeps all that lies before the near plane.
    pub fn open_near(&mut self) {
        self.frustum[5] = [0.0; 4];
        self.unclipped[0] = NO_PLANE;
        self.depth_planes &= !NEAR_PLANE;
    }

    /// For shaders that write depth, and may be clipped where w is outside this range.
    pub fn clip_outside(&mut self, [least, greatest]: [f64; 2]) {
        self.unclipped = [self.frame.unit_plane(DVec4::W, -least), self.frame.unit_plane(-DVec4::W, greatest)];
    }

    /// Adds the planes around what can shadow a point that `viewer` sees, or one `margin` from it.
    ///
    /// A caster counts if it is within `reach`, in clip space over w, of the ray from the light to such a point. That
    /// moves each plane by a multiple of w, which leaves it a plane.
    pub fn keep_to_receivers(&mut self, viewer: &Self, light: &Viewpoint, reach: DVec2, margin: f64) {
        let Frame { to_clip, eye_high, eye_low, .. } = self.frame;
        let mut seen = viewer.frustum.map(|plane| Vec4::from(plane).as_dvec4());
        if viewer.depth_planes & LOOSE_FAR_PLANE != 0 {
            seen[4] = DVec4::ZERO;
        }
        let seen = seen.into_iter().filter(|plane| plane.xyz() != DVec3::ZERO);
        let receivers: ArrayVec<_, 6> = seen
            .map(|plane| {
                // The viewer's own rounding at the corners of its depth planes. Its sides have a pixel to spare.
                let rounding = 4.0 * f64::from(viewer.error) * plane.w.abs();
                plane + DVec4::W * (plane.xyz().dot(eye_high - viewer.frame.eye_high) + margin + rounding)
            })
            .collect();
        let light = light.about(eye_high);
        let to_clip = to_clip * DMat4::from_translation(-eye_low);
        // A cube map may compare distances from the light, which differ from w by up to the square root of 3.
        let (from_clip, reach) = (to_clip.inverse(), reach * (1.0 + light.w));
        for plane in shadow::swept(&receivers, light) {
            let slope = DVec2::new(plane.dot(from_clip.x_axis), plane.dot(from_clip.y_axis)).abs().dot(reach);
            self.add(plane + to_clip.row(3) * slope);
        }
    }

    /// From a plane of any scale, about the float of the eye.
    fn add(&mut self, plane: DVec4) {
        let plane = plane / plane.xyz().length();
        if plane.is_finite() {
            let slack =
                ROUNDOFF * (NEAR_ROUNDINGS * plane.w.abs() + 2.0 * FAR_ROUNDINGS * self.frame.eye.abs().element_sum());
            self.extra[self.extra_count as usize] =
                (plane + DVec4::W * slack).as_vec4().clamp(Vec4::splat(-1e36), Vec4::MAX).into();
            self.extra_count += 1;
            self.error = self.error.max((2.0 * NEAR_ROUNDINGS * ROUNDOFF) as f32);
        }
    }
}
