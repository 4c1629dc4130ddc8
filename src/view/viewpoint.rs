//! Where a camera looks from, and how many pixels an angle covers in its view.

use super::Camera;
use crate::gpu::Eye;
use glam::{DMat4, DVec2, DVec3, DVec4, Vec3, Vec4Swizzles, dvec2};

/// The most that jitter is taken to move the camera's axis, in half viewports, where that is under a pixel.
const MAX_JITTER: f64 = 1.0 / 32.0;

/// Where a camera's lines of sight meet, and how wide they spread.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Viewpoint {
    pub eye: Eye,
    /// The viewport's, in pixels.
    pub size: DVec2,
    /// At the viewport's centre.
    pub center: Magnification,
    /// No less than anywhere in the viewport.
    pub greatest: Magnification,
}

/// The pixels that a short length covers: at a distance of 1 from the eye, or without perspective at any.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Magnification {
    /// In the direction in which it covers most.
    pub most: f64,
    /// Counting rows only.
    pub down: f64,
    /// The tangent of the angle between the line of sight and the camera's axis.
    pub slant: f64,
}

impl Magnification {
    /// The greatest length that covers no more than `pixels`.
    pub fn length_within(self, pixels: f64) -> f64 {
        // Off the axis, a step across the line of sight also changes w, so the pixels grow faster than the length.
        pixels / (self.most + pixels * self.slant).max(f64::MIN_POSITIVE)
    }

    fn max(self, other: Self) -> Self {
        Self { most: self.most.max(other.most), down: self.down.max(other.down), slant: self.slant.max(other.slant) }
    }
}

impl Viewpoint {
    /// The eye in homogeneous coordinates, about a point of the world.
    pub fn about(&self, point: DVec3) -> DVec4 {
        let [high, low, towards] = [self.eye.high, self.eye.low, self.eye.towards].map(|it| Vec3::from(it).as_dvec3());
        if self.eye.is_point == 0.0 { towards.extend(0.0) } else { (high - point + low).extend(1.0) }
    }

    /// `to_clip` is the camera's projection into the kernels' clip space.
    pub fn new(camera: &Camera, to_clip: DMat4) -> Self {
        let (from_view, from_clip) = (camera.view_matrix().inverse(), to_clip.inverse());
        let center = from_clip.z_axis;
        let is_point = center.w > 1e-12 * center.xyz().length();
        let (position, towards) = if is_point {
            (center.xyz() / center.w, DVec3::ZERO)
        } else {
            (DVec3::ZERO, from_view.transform_vector3(center.xyz()).normalize_or_zero())
        };
        let from_origin = from_view.transform_point3(position);
        let position = from_origin + DVec3::from(camera.origin);
        let high = position.as_vec3();
        let eye = Eye {
            high: high.into(),
            is_point: u8::from(is_point).into(),
            low: (position - high.as_dvec3()).as_vec3().into(),
            towards: towards.as_vec3().into(),
            ..Eye::default()
        };
        let screen = Screen::new(camera, is_point);
        let [center, greatest] = screen.magnifications(camera.projection_matrix());
        Self { eye, size: screen.size, center, greatest }
    }
}

/// The host's projection from the world. Points of the viewport run from -1 to 1.
struct Screen {
    to_clip: DMat4,
    size: DVec2,
    has_perspective: bool,
}

impl Screen {
    fn new(camera: &Camera, has_perspective: bool) -> Self {
        let size = dvec2(camera.viewport.width.into(), camera.viewport.height.into()).abs();
        Self { to_clip: camera.projection_matrix() * camera.view_matrix(), size, has_perspective }
    }

    /// At the centre, and the greatest.
    fn magnifications(&self, projection: DMat4) -> [Magnification; 2] {
        let mut middle = DVec2::ZERO;
        if self.has_perspective {
            let forward = projection.row(3).xyz();
            let axis = (projection * forward.extend(0.0)).xy() / forward.length_squared();
            // An axis within a pixel of the centre counts as the centre, so that jitter moves no threshold.
            let is_jitter = axis.abs().cmple((2.0 / self.size).min(DVec2::splat(MAX_JITTER)));
            middle = DVec2::select(is_jitter, axis, DVec2::ZERO);
        }
        let center = self.at(middle, self.depth_scale(middle));
        // Both factors are convex over the viewport, so each is greatest at some corner.
        let corners = [dvec2(-1.0, -1.0), dvec2(1.0, -1.0), dvec2(-1.0, 1.0), dvec2(1.0, 1.0)]
            .map(|corner| middle + corner * (1.0 + MAX_JITTER));
        let depth_scale = corners.map(|corner| self.depth_scale(corner)).into_iter().fold(0.0, f64::max);
        [center, corners.into_iter().fold(center, |most, corner| most.max(self.at(corner, depth_scale)))]
    }

    /// The normals of the planes through a point's column and through its row, scaled to clip space.
    fn normals(&self, point: DVec2) -> [DVec3; 2] {
        [0, 1].map(|axis| (self.to_clip.row(axis) - point[axis] * self.to_clip.row(3)).xyz())
    }

    /// 1 / w on a point's line of sight: at a distance of 1, or without perspective all along it.
    fn depth_scale(&self, point: DVec2) -> f64 {
        if !self.has_perspective {
            return self.to_clip.inverse().row(3).dot(point.extend(0.0).extend(1.0)).abs();
        }
        let [across, down] = self.normals(point);
        let sight = across.cross(down);
        sight.length() / sight.dot(self.to_clip.row(3).xyz()).abs().max(f64::MIN_POSITIVE)
    }

    fn at(&self, point: DVec2, depth_scale: f64) -> Magnification {
        let normals = self.normals(point);
        let [across, down] = [0, 1].map(|axis| normals[axis] * (self.size[axis] / 2.0 * depth_scale));
        // The greatest singular value of the Jacobian that has these two rows.
        let (a, b) = (across.length_squared(), down.length_squared());
        let most = ((a + b) / 2.0 + ((a - b) / 2.0).hypot(across.dot(down))).sqrt();
        let secant = self.to_clip.row(3).xyz().length() * depth_scale;
        let slant = if self.has_perspective { (secant * secant - 1.0).max(0.0).sqrt() } else { secant };
        Magnification { most, down: b.sqrt(), slant }
    }
}
