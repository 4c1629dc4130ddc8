//! What any good culler must reject, worked out in doubles from the drawn depth. It shares nothing with the library.

use crate::support::*;
use cullis::{CameraFlags, InstanceFlags};
use glam::{DMat4, DVec2, DVec4, Vec3Swizzles, dvec2};

/// Room for rounding, relative to the magnitudes that went into a coordinate: about ten times what floats need.
const SLACK: f64 = 1e-5;
/// Pixels around the viewport in which an instance may be kept.
const GUARD: f64 = 1.5;
/// Pixels between an instance and a sample that it clearly misses.
const CLEARANCE: f64 = 0.1;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Unshown,
    Outside,
    Unsampled,
    Hidden,
    Unclear,
}

pub struct Oracle<'a> {
    world: &'a World<'a>,
    viewer: &'a Viewer<'a>,
    to_clip: DMat4,
    magnitudes: DMat4,
    eye: DVec3,
    centre: DVec2,
    half_size: DVec2,
    /// Pixels by which the device may move things, by rounding a fractional viewport.
    drift: f64,
}

impl<'a> Oracle<'a> {
    pub fn new(world: &'a World, viewer: &'a Viewer) -> Self {
        let camera = viewer.cull.camera;
        let view = Mat4::from_cols_array(&camera.view).as_dmat4();
        let projection = camera.posed(Mat4::IDENTITY).vulkan_matrix().as_dmat4();
        let mut magnitudes = projection.abs() * view.abs();
        // Turning depth around subtracts it from w, whose rounding it then has too.
        magnitudes = DMat4::from_rows(
            magnitudes.row(0),
            magnitudes.row(1),
            magnitudes.row(2) + magnitudes.row(3),
            magnitudes.row(3),
        );
        let half_size = dvec2(camera.viewport.width.into(), camera.viewport.height.into()) / 2.0;
        let centre = dvec2(camera.viewport.x.into(), camera.viewport.y.into()) + half_size;
        let eye = view.inverse().w_axis.truncate();
        let cullis::Viewport { x, y, width, height, .. } = camera.viewport;
        let step = 0.5f64.powi(world.rig.gpu.properties().limits.viewport_sub_pixel_bits as i32);
        let drift = if [x, y, width, height].iter().all(|value| value.fract() == 0.0) { 0.0 } else { 2.0 * step };
        Self { world, viewer, to_clip: projection * view, magnitudes, eye, centre, half_size, drift }
    }

    pub fn judge(&self, instance: &Instance) -> Verdict {
        if !self.viewer.shows(instance) {
            return Verdict::Unshown;
        }
        let tests = |exemption| !instance.flags.contains(exemption);
        let (corners, slack) = self.corners(instance);
        if tests(InstanceFlags::NO_FRUSTUM) && self.is_outside(&corners, slack) {
            return Verdict::Outside;
        }
        let least_w = corners.iter().map(|corner| corner.w).fold(f64::MAX, f64::min);
        if least_w < 4.0 * slack.w || least_w <= 0.0 {
            return Verdict::Unclear;
        }
        let points = corners.map(|corner| corner.truncate() / corner.w);
        let [low, high] = [DVec3::min, DVec3::max].map(|pick| points.into_iter().reduce(pick).unwrap());
        let error = (slack.truncate() + low.abs().max(high.abs()) * slack.w) / least_w;
        let (low, high) = (low - error, high + error);
        let [a, b] = [low, high].map(|point| self.centre + point.xy() * self.half_size);
        let (first, last) = (a.min(b) - self.drift, a.max(b) + self.drift);
        if tests(InstanceFlags::NO_SIZE) && self.misses_samples(first, last) {
            Verdict::Unsampled
        } else if tests(InstanceFlags::NO_OCCLUSION) && self.is_hidden(first, last, [low.z, high.z]) {
            Verdict::Hidden
        } else {
            Verdict::Unclear
        }
    }

    /// The box's corners in Vulkan's clip space, and how far each coordinate may be off.
    fn corners(&self, instance: &Instance) -> ([DVec4; 8], DVec4) {
        let shape = self.world.shape(instance.mesh).0;
        let (bounds, margin) = instance.bounds.map_or((shape.bounds, shape.margin), |bounds| (bounds, 0.0));
        let [min, max] = [Vec3::from(bounds.min) - margin, Vec3::from(bounds.max) + margin].map(|it| it.as_dvec3());
        let (linear, origin) = (instance.transform.as_dmat4(), DVec3::from(self.viewer.cull.camera.origin));
        let position = instance.position() - origin;
        let corners = std::array::from_fn(|corner| {
            let local = DVec3::from_array([0, 1, 2].map(|axis| [min, max][corner >> axis & 1][axis]));
            self.to_clip * (linear.transform_vector3(local) + position).extend(1.0)
        });
        let reach = linear.abs().transform_vector3(min.abs().max(max.abs())).max_element();
        let distance = (position - self.eye).abs().max_element() + reach;
        let far_off = 0.1 * (self.eye.abs().max_element() + 1e-7 * origin.abs().max_element());
        (corners, self.magnitudes * DVec3::splat(distance + far_off).extend(1.0) * SLACK)
    }

    fn is_outside(&self, corners: &[DVec4; 8], slack: DVec4) -> bool {
        let [x, y, z, w] = DVec4::AXES;
        let planes = |wider: DVec2| [w * wider.x - x, w * wider.x + x, w * wider.y - y, w * wider.y + y, z, w - z];
        let rejects = |plane: DVec4| corners.iter().all(|corner| plane.dot(*corner) < -plane.abs().dot(slack));
        // Behind the eye a wider frustum's plane rejects more. What both reject, so does every plane between them.
        let mut pairs = planes(DVec2::ONE).into_iter().zip(planes(1.0 + (GUARD + self.drift) / self.half_size.abs()));
        pairs.any(|(exact, guarded)| rejects(exact) && rejects(guarded))
    }

    fn misses_samples(&self, low: DVec2, high: DVec2) -> bool {
        let pattern: &[[f64; 2]] = match self.viewer.cull.camera.samples {
            4 => &[[0.375, 0.125], [0.875, 0.375], [0.125, 0.625], [0.625, 0.875]],
            _ => &[[0.5, 0.5]],
        };
        let misses = |sample: DVec2| (low - CLEARANCE - sample).ceil().cmpgt(high + CLEARANCE - sample).any();
        low.abs().max(high.abs()).max_element() < 1e4 && pattern.iter().all(|&sample| misses(sample.into()))
    }

    /// A pyramid rounds the rectangle out to texels, which are no larger than the rectangle, or than 4 pixels.
    fn is_hidden(&self, low: DVec2, high: DVec2, depths: [f64; 2]) -> bool {
        let (camera, depth) = (self.viewer.cull.camera, &self.viewer.depth);
        let (first, end) = ((self.centre - self.half_size.abs()).floor(), (self.centre + self.half_size.abs()).ceil());
        let [low, high] = [low, high].map(|corner| corner.clamp(first, end));
        let around = (high - low).max_element() + 6.0;
        let end = end.min(depth.host.size().map(f64::from).into());
        let [[left, top], [right, bottom]] =
            [(low - around).max(first), (high + around).min(end)].map(|corner| corner.to_array().map(|at| at as u32));

        let towards_eye = if camera.flags.contains(CameraFlags::REVERSED_DEPTH) { 1.0 } else { -1.0 };
        let [start, finish] = [camera.viewport.min_depth, camera.viewport.max_depth].map(f64::from);
        let [a, b] = depths.map(|z| towards_eye * (start + z * (finish - start)));
        // Nothing is farther than the far plane.
        let nearest = a.max(b).max((towards_eye * start).min(towards_eye * finish));
        let nearest = nearest + SLACK + if depth.format == Format::D16 { 2.0 / 65535.0 } else { 0.0 };
        (top..bottom).all(|y| {
            let row = &self.viewer.drawn[depth.host.index(left, y, 0)..depth.host.index(right, y, 0)];
            row.iter().all(|&sample| towards_eye * f64::from(sample) > nearest)
        })
    }
}
