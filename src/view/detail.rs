//! How much detail a view gives up, and where it is measured from.

use super::Camera;
use crate::{
    error::{Result, ensure},
    gpu::{DetailView, Eye},
    limits::MAX_DEPTH_SIZE,
};
use glam::{DMat4, DVec3, DVec4, Vec3, Vec4Swizzles};

/// How much detail a view gives up. An error counts by the angle that it subtends, so turning changes no level.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Detail {
    /// The most error, in pixels at the centre of the view. Zero means 1.
    pub pixels: f32,
    /// -32 to 32. Each step up doubles the error allowed, and the sizes at which LODs change.
    pub bias: f32,
    /// The height that `pixels` is counted in. Zero means the viewport's. With dynamic resolution, fix it.
    pub reference_height: f32,
    /// 0 to 1. An instance keeps its discrete LOD until it is this share further away than a coarser one needs.
    pub hysteresis: f32,
    /// 0 to 1. Over this share of the distance after a discrete LOD begins, the finer one is drawn too: see
    /// [`Output::fades`](crate::Output::fades). It takes the place of `hysteresis`, except in meshes with meshlets.
    pub fade: f32,
    /// 0 to 1. Cluster LOD forgives this share of the error that lies along the line of sight.
    pub cone_bias: f32,
    #[doc(hidden)]
    pub growing: crate::Growing,
}

impl Detail {
    pub(crate) fn check(&self) -> Result<()> {
        let size = MAX_DEPTH_SIZE as f32;
        let ranges = [
            ("pixels", self.pixels, 0.0..=size),
            ("bias", self.bias, -32.0..=32.0),
            ("reference_height", self.reference_height, 0.0..=4.0 * size),
            ("hysteresis", self.hysteresis, 0.0..=1.0),
            ("fade", self.fade, 0.0..=1.0),
            ("cone_bias", self.cone_bias, 0.0..=1.0),
        ];
        for (name, value, range) in ranges {
            let (least, most) = (range.start(), range.end());
            ensure!(range.contains(&value), InvalidArgument, "detail.{name} is {value}; it must be {least} to {most}");
        }
        Ok(())
    }

    /// Only the camera's eye, and the scale of its projection, have any bearing.
    pub(super) fn seen_from(&self, sight: &Sight) -> DetailView {
        if sight.height == 0.0 {
            return DetailView::default();
        }
        let or = |value: f32, default: f64| if value == 0.0 { default } else { value.into() };
        let half_heights = 2.0 * or(self.pixels, 1.0) / or(self.reference_height, sight.height);
        let accepted = (half_heights * f64::from(self.bias).exp2() * sight.half_height).min(f32::MAX.into()) as f32;
        DetailView {
            eye: sight.eye,
            per_distance: accepted * sight.eye.is_point,
            constant: accepted * (1.0 - sight.eye.is_point),
            size_scale: (1.0 / half_heights).min(f32::MAX.into()) as f32,
            hysteresis: self.hysteresis,
            fade: self.fade,
            cone_bias: self.cone_bias,
            padding: [0; 2],
        }
    }
}

/// Where a camera's lines of sight meet, and how wide they spread.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Sight {
    pub eye: Eye,
    /// Half the viewport's height in the world: at a distance of 1, or without perspective at any.
    half_height: f64,
    /// In pixels.
    height: f64,
}

impl Sight {
    /// The eye in homogeneous coordinates, about a point of the world.
    pub fn about(&self, point: DVec3) -> DVec4 {
        let [high, low, towards] = [self.eye.high, self.eye.low, self.eye.towards].map(|it| Vec3::from(it).as_dvec3());
        if self.eye.is_point == 0.0 { towards.extend(0.0) } else { (high - point + low).extend(1.0) }
    }

    /// `to_clip` is the camera's projection into the kernels' clip space.
    pub fn new(camera: &Camera, to_clip: DMat4) -> Self {
        let (view, projection) = (camera.view_matrix(), camera.projection_matrix());
        let center = to_clip.inverse().z_axis;
        let is_point = center.w > 1e-12 * center.xyz().length();
        let (position, towards, half_height) = if is_point {
            let (up, forward) = (projection.row(1).xyz(), projection.row(3).xyz());
            (center.xyz() / center.w, DVec3::ZERO, forward.length_squared() / up.cross(forward).length())
        } else {
            let towards = view.inverse().transform_vector3(center.xyz()).normalize_or_zero();
            (DVec3::ZERO, towards, projection.w_axis.w.abs() / (projection * view).row(1).xyz().length())
        };
        let from_origin = view.inverse().transform_point3(position);
        let position = from_origin + DVec3::from(camera.origin);
        let high = position.as_vec3();
        let eye = Eye {
            high: high.into(),
            is_point: u8::from(is_point).into(),
            low: (position - high.as_dvec3()).as_vec3().into(),
            remoteness: from_origin.length() as f32,
            towards: towards.as_vec3().into(),
            ..Eye::default()
        };
        Self { eye, half_height, height: camera.viewport.height.abs().into() }
    }
}
