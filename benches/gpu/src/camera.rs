//! The one camera of every row: 70 degrees vertical, reversed infinite depth, turning on the spot.

use cullis::{CameraFlags, Viewport};
use glam::{Mat4, Vec2, Vec3, vec2, vec4};

pub const NEAR: f32 = 0.1;
pub const EYE: Vec3 = Vec3::new(0.0, 2.0, 0.0);
const VERTICAL_DEGREES: f32 = 70.0;
const DEGREES_PER_FRAME: f32 = 0.1;
pub const SWAY_STEPS: i32 = 50;

#[derive(Clone, Copy)]
pub struct Camera {
    /// Right-handed: it looks along -Z.
    pub view: Mat4,
    pub size: [u32; 2],
}

impl Camera {
    /// The camera at `step`. The last timed frame is step 0, so what is visible then depends on no option.
    pub fn at(step: i32, size: [u32; 2]) -> Self {
        let turn = Mat4::from_rotation_y((step as f32 * DEGREES_PER_FRAME).to_radians());
        Self { view: turn * Mat4::from_translation(-EYE), size }
    }

    /// As [`Camera::at`], but it turns back every `SWAY_STEPS` steps, so that a scene can stay in view.
    pub fn swaying(step: i32, size: [u32; 2]) -> Self {
        Self::at(((step + SWAY_STEPS).rem_euclid(2 * SWAY_STEPS) - SWAY_STEPS).abs(), size)
    }

    /// The tangents of half the horizontal and half the vertical angle.
    pub fn tangents(&self) -> Vec2 {
        vec2(self.size[0] as f32 / self.size[1] as f32, 1.0) * (VERTICAL_DEGREES / 2.0).to_radians().tan()
    }

    /// To Vulkan's clip space, where Y points down.
    pub fn projection(&self) -> Mat4 {
        let scale = self.tangents().recip();
        Mat4::from_cols(
            vec4(scale.x, 0.0, 0.0, 0.0),
            vec4(0.0, -scale.y, 0.0, 0.0),
            vec4(0.0, 0.0, 0.0, -1.0),
            vec4(0.0, 0.0, NEAR, 0.0),
        )
    }

    /// As [`Camera::projection`], for what is from `near` to `far` metres ahead.
    pub fn slice(&self, near: f32, far: f32) -> Mat4 {
        let mut projection = self.projection();
        projection.z_axis.z = near / (far - near);
        projection.w_axis.z = far * projection.z_axis.z;
        projection
    }

    /// What the library is told.
    pub fn describe(&self) -> cullis::Camera {
        cullis::Camera {
            view: self.view.to_cols_array(),
            projection: self.projection().to_cols_array(),
            viewport: Viewport::new(self.size[0], self.size[1]),
            flags: CameraFlags::REVERSED_DEPTH,
            ..cullis::Camera::default()
        }
    }

    /// To a space with the screen's axes, in metres: right, down and ahead.
    pub fn to_eye(self) -> Mat4 {
        Mat4::from_scale(Vec3::new(1.0, -1.0, -1.0)) * self.view
    }
}
