//! Cameras of any convention, and what a Vulkan rasteriser makes of them.

use super::{between, host::vk};
use cullis::{Camera, CameraFlags, Viewport};
use glam::{DMat4, DVec3, DVec4, Mat4, Quat, Vec3, dvec3, dvec4, vec3};
use std::ops::Range;

/// A projection that looks along -Z, with +Y up in clip space.
#[derive(Clone, Copy, Debug)]
pub struct Optics {
    /// The left and right edges: tangents, or distances if orthographic.
    pub x: [f64; 2],
    /// The bottom and top edges.
    pub y: [f64; 2],
    pub near: f64,
    /// May be infinite under perspective.
    pub far: f64,
    pub orthographic: bool,
    pub flags: CameraFlags,
}

impl Default for Optics {
    /// 90 degrees both ways, from 0.1 to 1000.
    fn default() -> Self {
        let edges = [-1.0, 1.0];
        Self { x: edges, y: edges, near: 0.1, far: 1000.0, orthographic: false, flags: CameraFlags::empty() }
    }
}

impl Optics {
    /// Centred, reaching `x` and `y` to either side.
    pub fn reaching(x: f64, y: f64) -> Self {
        Self { x: [-x, x], y: [-y, y], ..Self::default() }
    }

    pub fn matrix(&self) -> DMat4 {
        let Self { near, far, .. } = *self;
        let w = if self.orthographic { DVec4::W } else { -DVec4::Z };
        let across = |axis: DVec4, [low, high]: [f64; 2]| (2.0 * axis - (high + low) * w) / (high - low);
        let span = if self.orthographic { far - near } else { 1.0 - near / far };
        let mut z = dvec4(0.0, 0.0, -1.0, -near) / span;
        if self.flags.contains(CameraFlags::REVERSED_DEPTH) {
            z = w - z;
        }
        if self.flags.contains(CameraFlags::DEPTH_MINUS_ONE_TO_ONE) {
            z = 2.0 * z - w;
        }
        DMat4::from_rows(across(DVec4::X, self.x), across(DVec4::Y, self.y), z, w)
    }

    /// At the origin, over all of an image.
    pub fn camera(&self, width: u32, height: u32) -> Camera {
        Camera {
            view: Mat4::IDENTITY.to_cols_array(),
            projection: self.matrix().as_mat4().to_cols_array(),
            viewport: Viewport::new(width, height),
            flags: self.flags,
            ..Camera::default()
        }
    }
}

/// At the origin looking along -Z, from 0.1 to 1000, 90 degrees high with square pixels. Row 0 is towards -Y.
pub fn camera(width: u32, height: u32) -> Camera {
    Optics::reaching(f64::from(width) / f64::from(height), 1.0).camera(width, height)
}

pub trait CameraExt {
    /// The camera after `pose` has moved it from the origin.
    fn posed(self, pose: Mat4) -> Camera;
    /// The camera at `eye`, looking at `target`.
    fn looking(self, eye: Vec3, target: Vec3) -> Camera;
    /// Where the eye is, less the origin. If orthographic, the direction towards it, with a w of zero.
    fn eye(&self) -> DVec4;
    /// How Vulkan sees the front of a triangle that runs anticlockwise before its transform.
    fn front_face(&self, mirrored: bool) -> vk::FrontFace;
    /// From world space, less the origin, to Vulkan's clip space, multiplied in floats as a host would.
    fn vulkan_matrix(&self) -> Mat4;
    fn vulkan_viewport(&self) -> vk::Viewport;
    /// What depth is cleared to.
    fn far_depth(&self) -> f32;
    /// What the depth image holds for a surface `distance` along -Z of view space.
    fn depth_at(&self, distance: f32) -> f32;
    /// The point of view space that is `distance` along -Z, under a position of the image.
    fn under(&self, pixel: [f32; 2], distance: f32) -> Vec3;
    /// Makes a cube or a quad flat, and puts it over some columns and rows at `distance`.
    fn over(&self, columns: Range<f32>, rows: Range<f32>, distance: f32) -> Mat4;
}

fn vulkan_projection(camera: &Camera) -> Mat4 {
    let [x, y, z, w] = [0, 1, 2, 3].map(|row| Mat4::from_cols_array(&camera.projection).row(row));
    let y = if camera.flags.contains(CameraFlags::Y_UP) { -y } else { y };
    let z = if camera.flags.contains(CameraFlags::DEPTH_MINUS_ONE_TO_ONE) { (z + w) / 2.0 } else { z };
    Mat4::from_rows(x, y, z, w)
}

/// The rows of the camera's matrix that run across, down and away, and whether it is orthographic.
fn axes(camera: &Camera) -> ([DVec4; 3], bool) {
    let matrix = vulkan_projection(camera).as_dmat4() * Mat4::from_cols_array(&camera.view).as_dmat4();
    let ([x, y, z, w], viewport) = ([0, 1, 2, 3].map(|row| matrix.row(row)), camera.vulkan_viewport());
    let is_reversed = camera.flags.contains(CameraFlags::REVERSED_DEPTH) != (viewport.min_depth > viewport.max_depth);
    let orthographic = w.truncate() == DVec3::ZERO;
    let away = if is_reversed { -z } else { z };
    ([x, y * f64::from(viewport.height.signum()), if orthographic { away } else { w }], orthographic)
}

impl CameraExt for Camera {
    fn posed(self, pose: Mat4) -> Camera {
        Camera { view: pose.as_dmat4().inverse().as_mat4().to_cols_array(), ..self }
    }

    fn looking(self, eye: Vec3, target: Vec3) -> Camera {
        self.posed(Mat4::from_rotation_translation(
            Quat::from_rotation_arc(Vec3::NEG_Z, (target - eye).normalize()),
            eye,
        ))
    }

    fn eye(&self) -> DVec4 {
        let ([x, y, away], orthographic) = axes(self);
        let inverse = DMat4::from_rows(x, y, away, DVec4::W).inverse();
        if orthographic { -inverse.z_axis.normalize() } else { inverse.w_axis }
    }

    fn front_face(&self, mirrored: bool) -> vk::FrontFace {
        let [x, y, away] = axes(self).0.map(DVec4::truncate);
        if (x.cross(y).dot(away) < 0.0) != mirrored {
            vk::FrontFace::CLOCKWISE
        } else {
            vk::FrontFace::COUNTER_CLOCKWISE
        }
    }

    fn vulkan_matrix(&self) -> Mat4 {
        vulkan_projection(self) * Mat4::from_cols_array(&self.view)
    }

    fn vulkan_viewport(&self) -> vk::Viewport {
        let Viewport { x, y, width, height, min_depth, max_depth } = self.viewport;
        let max_depth = if (min_depth, max_depth) == (0.0, 0.0) { 1.0 } else { max_depth };
        vk::Viewport { x, y, width, height, min_depth, max_depth }
    }

    fn far_depth(&self) -> f32 {
        if self.flags.contains(CameraFlags::REVERSED_DEPTH) { 0.0 } else { 1.0 }
    }

    fn depth_at(&self, distance: f32) -> f32 {
        let vk::Viewport { min_depth, max_depth, .. } = self.vulkan_viewport();
        let z = vulkan_projection(self).as_dmat4().project_point3(DVec3::NEG_Z * f64::from(distance)).z;
        (f64::from(min_depth) + z * f64::from(max_depth - min_depth)) as f32
    }

    fn under(&self, [column, row]: [f32; 2], distance: f32) -> Vec3 {
        let Viewport { x, y, width, height, .. } = self.viewport;
        let [x, y] = [(column - x, width), (row - y, height)].map(|(at, size)| 2.0 * f64::from(at / size) - 1.0);
        let inverse = vulkan_projection(self).as_dmat4().inverse();
        let [a, b] = [0.25, 0.75].map(|z| inverse.project_point3(dvec3(x, y, z)));
        a.lerp(b, (-f64::from(distance) - a.z) / (b.z - a.z)).as_vec3().with_z(-distance)
    }

    fn over(&self, columns: Range<f32>, rows: Range<f32>, distance: f32) -> Mat4 {
        between(self.under([columns.start, rows.start], distance), self.under([columns.end, rows.end], distance))
    }
}

/// The same picture from a view space that looks along +Z.
pub fn left_handed(camera: Camera) -> Camera {
    let flip = Mat4::from_scale(vec3(1.0, 1.0, -1.0));
    Camera {
        view: (flip * Mat4::from_cols_array(&camera.view)).to_cols_array(),
        projection: (Mat4::from_cols_array(&camera.projection) * flip).to_cols_array(),
        ..camera
    }
}

/// Replaces the near plane of a forward, 0 to 1 projection with a plane of view space, as a mirror's camera does.
pub fn oblique(projection: DMat4, plane: DVec4) -> DMat4 {
    let in_clip = projection.inverse().transpose() * plane;
    let far_corner = projection.inverse() * dvec4(in_clip.x.signum(), in_clip.y.signum(), 1.0, 1.0);
    DMat4::from_rows(projection.row(0), projection.row(1), plane / plane.dot(far_corner), projection.row(3))
}

/// The six faces of a cube map about a point: +X, +Y, +Z, then their opposites.
pub fn cube_faces(centre: Vec3, size: u32) -> [Camera; 6] {
    let axes = [Vec3::X, Vec3::Y, Vec3::Z, Vec3::NEG_X, Vec3::NEG_Y, Vec3::NEG_Z];
    axes.map(|axis| camera(size, size).looking(centre, centre + axis))
}
