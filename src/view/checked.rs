//! Turns a camera of any convention into the one form that the kernels test against.
//!
//! The work is done in doubles and about the eye, so the kernels' floats stay small wherever the camera is. What
//! cannot be removed is bounded: the host draws with floats of its own, and a vertex lands a little way from where
//! exact arithmetic puts it. `docs/architecture.md` derives the bounds.

use super::{
    Camera, CameraFlags, Detail, PixelRect, Shadow, displacement,
    encoding::WrittenDepth,
    planes::{Frame, Planes},
    samples,
    viewpoint::Viewpoint,
};
use crate::{
    error::{Result, ensure},
    gpu::{BundledView, CameraRecord, DetailView, Displacement, Frustum, Projection},
    limits::{MAX_SCALE, MAX_TRANSLATION},
    plan::{Capabilities, DepthFormat},
};
use glam::{DMat4, DVec2, DVec3, DVec4, Vec2, Vec3, Vec4Swizzles};

/// A float's unit roundoff.
pub(super) const ROUNDOFF: f64 = f32::EPSILON as f64 / 2.0;
/// Roundings allowed for, in the host and here together, on distances from the eye.
pub(super) const NEAR_ROUNDINGS: f64 = 16.0;
/// Those on the eye's distance from the origin, which only the host's arithmetic carries.
pub(super) const FAR_ROUNDINGS: f64 = 4.0;
/// The coarsest snapping that Vulkan allows, and the rounding of a pixel coordinate.
const SNAP: f64 = 1.0 / 16.0 + 1.0 / 128.0;

/// A checked camera.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct CheckedCamera {
    pub pixels: PixelRect,
    pub samples: u32,
    pub flags: CameraFlags,
    projection: Projection,
    written_depth: Option<WrittenDepth>,
    planes: Planes,
    displacement: Displacement,
    viewpoint: Viewpoint,
    /// That of the camera which chooses the LODs.
    detail_viewpoint: Viewpoint,
}

/// What a cull asks of each of its cameras.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Tests {
    pub frustum: bool,
    pub exact_size: bool,
    /// The device has the standard sample positions.
    pub standard_samples: bool,
    /// Zero for no threshold.
    pub min_pixels: f32,
    pub detail: Option<Detail>,
    pub skip_flags: u32,
    pub cameras: u32,
}

impl Tests {
    /// Negative for no threshold.
    fn least_pixels(&self) -> f32 {
        if self.min_pixels > 0.0 { self.min_pixels } else { -1.0 }
    }
}

impl CheckedCamera {
    pub fn new(camera: &Camera, device: &Capabilities) -> Result<Self> {
        camera.check_raster()?;
        let viewport = camera.viewport;
        let half_size = DVec2::new(viewport.width.into(), viewport.height.into()) / 2.0;
        let center = DVec2::new(viewport.x.into(), viewport.y.into()) + half_size;
        let first = (center - half_size.abs()).floor().max(DVec2::ZERO);
        let size =
            if half_size.element_product() == 0.0 { DVec2::ZERO } else { (center + half_size.abs()).ceil() - first };
        let mut checked = Self {
            pixels: PixelRect {
                origin: first.to_array().map(|at| at as u32),
                size: size.to_array().map(|at| at as u32),
            },
            samples: camera.samples.max(1),
            flags: camera.flags,
            ..Self::default()
        };
        if checked.pixels.is_empty() {
            // A minimised window: the matrices are likely to hold 0 / 0.
            checked.planes = Planes::around_nothing();
            checked.projection.lowest = f32::MIN;
            return Ok(checked);
        }
        camera.check_matrices()?;

        let margin = camera.pixel_margin + viewport.rounding(device.viewport_bits);
        // Lines, points and conservative rasterisation reach a pixel past their geometry.
        let guarded_half_size = half_size.abs() + 1.0 + f64::from(margin);
        let (min_depth, max_depth) = viewport.depth_range();
        let reversed = camera.flags.contains(CameraFlags::REVERSED_DEPTH);
        let (view, projection) = (camera.view_matrix(), camera.projection_matrix());
        checked.written_depth = WrittenDepth::new(camera)?;
        let near_is_high = match checked.written_depth {
            // The flag is about what the shaders write, and the projection may run either way.
            Some(_) => projection.inverse().z_axis.w > 0.0,
            None => reversed != (min_depth > max_depth),
        };
        let mut convention = convention(camera.flags, half_size / guarded_half_size, near_is_high);
        check_depth_direction(convention * projection, reversed)?;
        let unclipped = checked.written_depth.map(|written| written.unclipped(convention * projection));
        if let Some(written) = &checked.written_depth {
            convention.w_axis.z += written.far_extension(convention * projection);
        }

        let eye = view.inverse().w_axis.xyz();
        let to_clip = convention * projection * view * DMat4::from_translation(eye);
        let magnitudes = convention.abs() * projection.abs() * view.abs();
        let error_scale = magnitudes * DVec3::ONE.extend(0.0) * NEAR_ROUNDINGS * ROUNDOFF;
        let world_eye = eye + DVec3::from(camera.origin);
        let eye_high = world_eye.as_vec3();
        let error_floor = magnitudes * (eye.abs() + world_eye.abs() * ROUNDOFF).extend(1.0) * FAR_ROUNDINGS * ROUNDOFF
            + to_clip.w_axis.abs() * NEAR_ROUNDINGS * ROUNDOFF;
        ensure!(
            (magnitudes * DVec3::ONE.extend(0.0)).max_element() <= MAX_SCALE.into()
                && world_eye.abs().max_element() <= 2.0 * f64::from(MAX_TRANSLATION),
            InvalidArgument,
            "camera.view and camera.projection together scale by more than {MAX_SCALE:e}, or put the eye past \
             {MAX_TRANSLATION:e}"
        );

        let far_depth = if near_is_high { min_depth } else { max_depth };
        let eye_low = world_eye - eye_high.as_dvec3();
        checked.projection = Projection {
            to_clip: to_clip.as_mat4().to_cols_array_2d(),
            error_scale: error_scale.as_vec4().into(),
            error_floor: error_floor.as_vec4().into(),
            eye: eye_high.into(),
            lowest: f32::MIN,
            eye_low: eye_low.as_vec3().into(),
            margin: SNAP as f32 + margin,
            pixel_scale: guarded_half_size.as_vec2().into(),
            pixel_bias: (center - first).as_vec2().into(),
            last_pixel: (size - 1.0).as_vec2().into(),
            key_scale: ((max_depth - min_depth).abs() * (1.0 + 8.0 * ROUNDOFF)) as f32,
            key_bias: (f64::from(checked.key_sign()) * far_depth
                + far_depth.abs() * 8.0 * ROUNDOFF
                + f64::from(camera.depth_margin)
                + 1e-30) as f32,
            w_slope: (to_clip.row(3).xyz().length() as f32).next_up(),
            key_sign: checked.key_sign(),
            ..Projection::default()
        };
        checked.viewpoint = Viewpoint::new(camera, convention * projection);
        checked.detail_viewpoint = checked.viewpoint;
        let frame = Frame { to_clip, error_scale, error_floor, eye, eye_high: eye_high.as_dvec3(), eye_low };
        let last = (first + size).max_element();
        checked.displacement =
            displacement::of(&frame, &checked.viewpoint.eye, guarded_half_size, last, device.subpixel_bits);
        checked.planes = Planes::new(camera, &frame);
        if let Some(range) = unclipped {
            // A vertex shader that writes depth draws what is before the projection's near plane.
            checked.planes.open_near();
            checked.planes.clip_outside(range);
        }
        Ok(checked)
    }

    /// Makes a stored depth into a key, which grows towards the eye.
    pub fn key_sign(&self) -> f32 {
        if self.flags.contains(CameraFlags::REVERSED_DEPTH) { 1.0 } else { -1.0 }
    }

    /// The projection onto a pyramid that was built from `pixels` of a depth image.
    pub fn onto_pyramid(&self, pixels: PixelRect, format: DepthFormat) -> Projection {
        let mut onto = Projection { last_pixel: pixels.size.map(|size| size as f32 - 1.0), ..self.projection };
        let Some(written) = &self.written_depth else {
            return Projection { key_bias: (f64::from(onto.key_bias) + format.rounding()) as f32, ..onto };
        };
        // The key is 1 / w, so z is 1 everywhere. That is inside the far plane, and the near one is open.
        for (column, z) in onto.to_clip.iter_mut().zip([0.0, 0.0, 0.0, 1.0]) {
            column[2] = z;
        }
        (onto.error_scale[2], onto.error_floor[2]) = (0.0, 0.0);
        Projection { key_scale: (1.0 + 8.0 * ROUNDOFF) as f32, key_bias: 1e-30, curve: written.curve(format), ..onto }
    }

    /// Makes it a light's. `viewer` is the camera that sees the shadows.
    pub fn cast_shadows(&mut self, shadow: &Shadow, viewer: Option<&Self>) {
        // A directional light's casters may be any distance before its near plane.
        if self.viewpoint.eye.is_point == 0.0 {
            self.planes.open_near();
        }
        let Some(viewer) = viewer.filter(|viewer| !viewer.pixels.is_empty() && !self.pixels.is_empty()) else { return };
        self.share_detail(viewer);
        if !shadow.no_receivers {
            // Half a texel to the nearest centre, and one for the filter's own interpolation.
            let reach = (f64::from(shadow.filter_radius + self.projection.margin) + 1.5)
                / Vec2::from(self.projection.pixel_scale).as_dvec2();
            self.planes.keep_to_receivers(&viewer.planes, &self.viewpoint, reach, shadow.receiver_margin.into());
        }
    }

    pub fn has_centered_samples(&self) -> bool {
        self.samples == 1 && !self.flags.intersects(CameraFlags::CUSTOM_SAMPLES | CameraFlags::CONSERVATIVE)
    }

    pub fn has_extra_planes(&self) -> bool {
        self.planes.extra_count != 0
    }

    /// False only if the kernels would keep nothing that is in this box of the world.
    pub fn may_see(&self, low: DVec3, high: DVec3) -> bool {
        let eye = Vec3::from(self.projection.eye).as_dvec3();
        self.planes.may_hold((low + high) / 2.0 - eye, (high - low) / 2.0)
    }

    /// Takes its LODs and distances from another.
    pub fn share_detail(&mut self, other: &Self) {
        self.detail_viewpoint = other.detail_viewpoint;
    }

    /// Takes those, and its depth order, from another.
    pub fn share_viewpoint(&mut self, other: &Self) {
        (self.viewpoint, self.detail_viewpoint) = (other.viewpoint, other.detail_viewpoint);
    }

    /// What the cull kernels read, less the history.
    pub fn record(&self, tests: &Tests) -> CameraRecord {
        let [across, down] = [0, 1].map(|axis| {
            let row = Vec3::from([0, 1, 2].map(|column| self.projection.to_clip[column][axis]));
            row.length() * self.projection.pixel_scale[axis]
        });
        let planes = if tests.frustum { &self.planes } else { &Planes::default() };
        let mut detail = tests.detail.unwrap_or_default().seen_from(&self.detail_viewpoint);
        if tests.detail.is_none() {
            (detail.per_distance, detail.constant) = (0.0, 0.0);
        }
        CameraRecord {
            planes: planes.frustum,
            projection: self.projection,
            history: Projection::default(),
            sample_positions: samples::packed_positions(self.samples),
            sample_count: self.sample_count(tests),
            min_pixels: tests.least_pixels(),
            plane_error: planes.error,
            focal_length: across.min(down),
            eye: self.viewpoint.eye,
            displacement: self.displacement,
            unclipped: self.planes.unclipped,
            detail: DetailView { eye: self.detail_viewpoint.eye, ..detail },
            count: tests.cameras,
            skip_flags: tests.skip_flags,
            depth_planes: planes.depth_planes,
            extra_count: planes.extra_count,
            extra_planes: planes.extra,
        }
    }

    /// Zero turns the exact size test off.
    fn sample_count(&self, tests: &Tests) -> u32 {
        let samples_are_known = !self.flags.intersects(CameraFlags::CUSTOM_SAMPLES | CameraFlags::CONSERVATIVE)
            && (self.samples == 1 || tests.standard_samples);
        if tests.exact_size && samples_are_known { self.samples } else { 0 }
    }

    /// What the kernels of a bundle read, less what is the view's, and the extra planes.
    pub fn bundled(&self, tests: &Tests) -> (BundledView, &[[f32; 4]]) {
        let Projection { to_clip, error_scale, error_floor, eye, lowest, eye_low, margin, .. } = self.projection;
        let detail = tests.detail.map(|detail| detail.seen_from(&self.detail_viewpoint)).unwrap_or_default();
        let (planes, is_on) = (&self.planes, u32::from(tests.frustum));
        let record = BundledView {
            planes: if tests.frustum { planes.frustum } else { Default::default() },
            to_clip,
            error_scale,
            error_floor,
            eye,
            lowest,
            eye_low,
            margin,
            pixel_scale: self.projection.pixel_scale,
            pixel_bias: self.projection.pixel_bias,
            sample_positions: samples::packed_positions(self.samples),
            sample_count: self.sample_count(tests),
            min_pixels: tests.least_pixels(),
            plane_error: planes.error,
            extra_count: is_on * planes.extra_count,
            detail_eye: self.detail_viewpoint.eye.high,
            per_distance: detail.per_distance,
            detail_eye_low: self.detail_viewpoint.eye.low,
            constant: detail.constant,
            size_scale: detail.size_scale,
            skip_flags: tests.skip_flags,
            depth_planes: is_on * planes.depth_planes,
            ..BundledView::default()
        };
        (record, &planes.extra[..record.extra_count as usize])
    }

    /// What the prefilter reads, less what is the view's.
    pub fn frustum(&self, tests: &Tests) -> Frustum {
        let planes = if tests.frustum { self.planes.frustum } else { Default::default() };
        Frustum { planes, eye: self.projection.eye, plane_error: self.planes.error, ..Frustum::default() }
    }
}

/// From the host's clip space to the kernels'. `scale` is negative on an axis that the viewport flips.
fn convention(flags: CameraFlags, scale: DVec2, near_is_high: bool) -> DMat4 {
    let y = if flags.contains(CameraFlags::Y_UP) { -scale.y } else { scale.y };
    let zero_to_one =
        if flags.contains(CameraFlags::DEPTH_MINUS_ONE_TO_ONE) { (DVec4::Z + DVec4::W) / 2.0 } else { DVec4::Z };
    let nearness = if near_is_high { zero_to_one } else { DVec4::W - zero_to_one };
    DMat4::from_rows(DVec4::X * scale.x, DVec4::Y * y, nearness, DVec4::W)
}

/// A perspective projection shows which way its depth runs. Believing a wrong flag would cull the front of the scene.
fn check_depth_direction(to_clip: DMat4, reversed: bool) -> Result<()> {
    // The centre of projection is the point that maps to (0, 0, z, 0), and it is on the near side if z is positive.
    // Without perspective it is at infinity, and either direction is possible.
    let center = to_clip.inverse().z_axis;
    ensure!(
        center.w >= -1e-6 * center.xyz().length(),
        InvalidArgument,
        "camera.flags {} REVERSED_DEPTH, but camera.projection gives nearer things {} depth",
        if reversed { "has" } else { "lacks" },
        if reversed { "less" } else { "greater" }
    );
    Ok(())
}
