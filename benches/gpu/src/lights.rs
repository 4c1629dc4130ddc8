//! The shadow views: a sun's cascades, which follow the camera, the faces of a lamp's cube, and spot lights.

use cullis::{Shadow, Viewport};
use glam::{Mat4, Quat, Vec3, Vec4, vec3, vec4};

use crate::camera::{Camera, NEAR};

/// The way that its light goes: 40 degrees down, from behind the camera's left.
const SUN: Vec3 = vec3(0.6, -0.643, -0.476);
const CASCADE_TEXELS: u32 = 2048;
const LAMP: Vec3 = vec3(0.0, 8.0, -30.0);
const LAMP_METRES: f32 = 100.0;
const FACE_TEXELS: u32 = 1024;
const SPOT_METRES: f32 = 30.0;
const SPOT_TEXELS: u32 = 512;
pub const FILTER_TEXELS: f32 = 2.0;

#[derive(Clone, Copy, Debug)]
pub enum Light {
    /// For the slice of the camera's frustum between these many metres ahead.
    Cascade([f32; 2]),
    /// Looking along this axis.
    Face(Vec3),
    /// Looking down from here, as wide as a face.
    Spot(Vec3),
}

pub const SUN_ALONE: [Light; 1] = [Light::Cascade([NEAR, 150.0])];
pub const SUN_AND_LAMP: [Light; 10] = [
    Light::Cascade([NEAR, 15.0]),
    Light::Cascade([15.0, 50.0]),
    Light::Cascade([50.0, 150.0]),
    Light::Cascade([150.0, 500.0]),
    Light::Face(Vec3::X),
    Light::Face(Vec3::NEG_X),
    Light::Face(Vec3::Y),
    Light::Face(Vec3::NEG_Y),
    Light::Face(Vec3::Z),
    Light::Face(Vec3::NEG_Z),
];

/// A light's shadow map in one frame. Its depth runs from 0 to 1.
pub struct ShadowMap {
    pub view: Mat4,
    pub projection: Mat4,
    texels: u32,
    /// The greatest width of a texel.
    pub texel_metres: f32,
    /// The projection of the camera that sees the shadows, if the light is told of one.
    pub receivers: Option<Mat4>,
}

impl Light {
    pub fn map(self, camera: &Camera) -> ShadowMap {
        let looking = |from: Vec3, along: Vec3| {
            Mat4::from_quat(Quat::from_rotation_arc(along.normalize(), Vec3::NEG_Z)) * Mat4::from_translation(-from)
        };
        let square = |metres: f32| {
            let depth = metres / (NEAR - metres);
            Mat4::from_cols(Vec4::X, Vec4::NEG_Y, vec4(0.0, 0.0, depth, -1.0), vec4(0.0, 0.0, depth * NEAR, 0.0))
        };
        let (view, projection, texels, half_width, receivers) = match self {
            // It holds a sphere around the slice, so that its size does not change as the camera turns.
            Self::Cascade([near, far]) => {
                let spread = camera.tangents().length_squared();
                let ahead = (0.5 * (near + far) * (1.0 + spread)).min(far);
                let radius = (far * far * spread + (far - ahead).powi(2)).sqrt();
                let center = camera.view.inverse().transform_point3(Vec3::NEG_Z * ahead);
                let projection =
                    Mat4::from_translation(Vec3::Z * 0.5) * Mat4::from_scale(vec3(1.0, -1.0, -0.5) / radius);
                (looking(center, SUN), projection, CASCADE_TEXELS, radius, Some(camera.slice(near, far)))
            }
            Self::Face(axis) => {
                (looking(LAMP, axis), square(LAMP_METRES), FACE_TEXELS, LAMP_METRES, Some(camera.projection()))
            }
            Self::Spot(place) => (looking(place, Vec3::NEG_Y), square(SPOT_METRES), SPOT_TEXELS, SPOT_METRES, None),
        };
        ShadowMap { view, projection, texels, texel_metres: 2.0 * half_width / texels as f32, receivers }
    }

    /// From the light to `point`. The sun is far enough for its rays to be parallel.
    pub fn ray_to(self, point: Vec3) -> Vec3 {
        match self {
            Self::Cascade(_) => SUN * 1e6,
            Self::Face(_) => point - LAMP,
            Self::Spot(place) => point - place,
        }
    }

    /// What the library is told.
    pub fn describe(self, camera: &Camera) -> (cullis::Camera, Shadow) {
        let map = self.map(camera);
        let own = cullis::Camera {
            view: map.view.to_cols_array(),
            projection: map.projection.to_cols_array(),
            viewport: Viewport::new(map.texels, map.texels),
            ..cullis::Camera::default()
        };
        let viewer = map.receivers.map(|it| cullis::Camera { projection: it.to_cols_array(), ..camera.describe() });
        (own, Shadow { viewer, filter_radius: FILTER_TEXELS, ..Shadow::default() })
    }
}
