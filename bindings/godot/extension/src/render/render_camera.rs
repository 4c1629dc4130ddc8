//! A camera as Godot is about to draw with it.

use super::gpu::{device, server};
use crate::updates::{Eye, Lens};
use cullis::{Camera, CameraFlags, Viewport};
use godot::{
    classes::rendering_server::{ViewportScaling3DMode as Scaling, ViewportUpdateMode},
    obj::EngineEnum,
    prelude::*,
};

/// How far, in pixels, the rounding of Godot's matrices may differ from that of ours.
const ROUNDING: f32 = 1.0 / 64.0;
/// The same in depth: a few steps of the floats near 1 from which Godot subtracts its reversed depth.
const DEPTH_ROUNDING: f32 = 2.0 * f32::EPSILON;
/// The most that temporal anti-aliasing shifts the picture, in pixels.
const JITTER: f32 = 0.5;

#[derive(Clone, Copy, Debug)]
pub struct RenderCamera {
    pub eye: Eye,
    /// Of the viewport's picture.
    pub size: [u32; 2],
    /// Of its 3D buffers.
    pub pixels: [u32; 2],
}

impl RenderCamera {
    /// `None` if the viewport will not be drawn.
    pub fn new(eye: Eye) -> Option<Self> {
        let server = server();
        if server.viewport_get_update_mode(eye.viewport) == ViewportUpdateMode::DISABLED {
            return None;
        }
        // A stretched window tells scripts another size than it draws at.
        let target = server.texture_get_rd_texture(server.viewport_get_texture(eye.viewport));
        let format = target.is_valid().then(|| device().texture_get_format(target))??;
        let size = [format.get_width(), format.get_height()];
        let mut render_camera = Self { eye, size, pixels: size };
        if render_camera.is_upscaled_over_time() || (eye.raster.scale - 1.0).abs() > 1e-4 {
            render_camera.pixels = size.map(|side| ((side as f32 * eye.raster.scale) as u32).clamp(1, 16384));
        }
        size.iter().all(|&side| side > 1).then_some(render_camera)
    }

    fn is_upscaled_over_time(&self) -> bool {
        matches!(self.eye.raster.scaling, Scaling::FSR2 | Scaling::METALFX_TEMPORAL)
    }

    /// It is jittered, and has motion vectors.
    pub fn is_temporal(&self) -> bool {
        self.eye.raster.taa || self.is_upscaled_over_time()
    }

    pub fn samples(&self) -> u32 {
        1 << self.eye.raster.msaa.ord()
    }

    fn pixel_margin(&self) -> f32 {
        ROUNDING + if self.is_temporal() { JITTER } else { 0.0 }
    }

    /// Half the width and height that it sees at a distance, and where their centre is.
    fn window(&self, distance: f32) -> (Vector2, Vector2) {
        let (half, center) = match self.eye.lens {
            Lens::Perspective { fov } => (distance * (fov / 2.0).to_radians().tan(), Vector2::ZERO),
            Lens::Orthogonal { size } => (size / 2.0, Vector2::ZERO),
            Lens::Frustum { size, offset } => {
                (size / 2.0 * distance / self.eye.near, offset * distance / self.eye.near)
            }
        };
        let aspect = self.pixels[0] as f32 / self.pixels[1] as f32;
        (half * if self.eye.keeps_width { Vector2::new(1.0, 1.0 / aspect) } else { Vector2::new(aspect, 1.0) }, center)
    }

    /// Of its frustum, in world space.
    pub fn corners(&self) -> [Vector3; 8] {
        std::array::from_fn(|corner| {
            let sign = |bit: usize| if corner & bit == 0 { -1.0 } else { 1.0 };
            let distance = if corner & 4 == 0 { self.eye.near } else { self.eye.far };
            let (half, center) = self.window(distance);
            let at = center + half * Vector2::new(sign(1), sign(2));
            self.eye.transform * Vector3::new(at.x, at.y, -distance)
        })
    }

    /// Less the jitter. Depth is rounded as Godot rounds it: in OpenGL's range first, and then reversed.
    fn projection(&self) -> [[f32; 4]; 4] {
        let Eye { near, far, lens, .. } = self.eye;
        let (half, center) = self.window(near);
        let depth = -(far + near) / (far - near);
        if matches!(lens, Lens::Orthogonal { .. }) {
            return orthogonal(half, 1.0 / (far - near), 0.5 - 0.5 * depth);
        }
        [
            [near / half.x, 0.0, 0.0, 0.0],
            [0.0, -near / half.y, 0.0, 0.0],
            [center.x / half.x, -center.y / half.y, -0.5 * depth - 0.5, -1.0],
            [0.0, 0.0, near * far / (far - near), 0.0],
        ]
    }

    /// For the library, which works in the space of the node.
    pub fn camera(&self, node: Transform3D) -> Camera {
        Camera {
            samples: self.samples(),
            pixel_margin: self.pixel_margin(),
            depth_margin: DEPTH_ROUNDING,
            ..camera(self.eye.transform, node, self.projection(), self.pixels)
        }
    }

    /// Whether Godot drew as was foreseen, to within the margins.
    pub fn agrees_with(&self, drawn: Projection, pixels: Vector2i) -> bool {
        let (foreseen, drawn) = (self.projection(), drawn.cols.map(|column| column.to_array()));
        let shift = if matches!(self.eye.lens, Lens::Orthogonal { .. }) { 3 } else { 2 };
        let agrees = |(column, row): (usize, usize)| {
            let slack = match row {
                0 | 1 if column == shift => 2.0 * self.pixel_margin() / self.pixels[row] as f32,
                2 if column == shift => DEPTH_ROUNDING,
                _ => 16.0 * f32::EPSILON * foreseen[column][row].abs(),
            };
            (drawn[column][row] - foreseen[column][row]).abs() <= slack
        };
        pixels.to_array().map(|side| side as u32) == self.pixels && (0..16).map(|at| (at / 4, at % 4)).all(agrees)
    }
}

pub fn orthogonal(half: Vector2, depth_scale: f32, depth_bias: f32) -> [[f32; 4]; 4] {
    [
        [1.0 / half.x, 0.0, 0.0, 0.0],
        [0.0, -1.0 / half.y, 0.0, 0.0],
        [0.0, 0.0, depth_scale, 0.0],
        [0.0, 0.0, depth_bias, 1.0],
    ]
}

/// One in Godot's conventions, placed in the world and looking at a node's space.
pub fn camera(place: Transform3D, node: Transform3D, projection: [[f32; 4]; 4], [width, height]: [u32; 2]) -> Camera {
    let back = place.basis.transposed();
    let view = Transform3D::new(back * node.basis, back * (node.origin - place.origin));
    Camera {
        view: bytemuck::cast(Projection::from(view).cols.map(|column| column.to_array())),
        projection: bytemuck::cast(projection),
        viewport: Viewport::new(width, height),
        flags: CameraFlags::REVERSED_DEPTH,
        ..Camera::default()
    }
}

/// For a cull that tests nothing.
pub fn anywhere() -> Camera {
    camera(Transform3D::IDENTITY, Transform3D::IDENTITY, orthogonal(Vector2::ONE, 0.5, 0.5), [1, 1])
}
