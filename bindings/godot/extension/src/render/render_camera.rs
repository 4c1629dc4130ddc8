//! A camera as Godot is about to draw with it.

use super::gpu::device;
use crate::{eye::Eye, server};
use cullis::{Camera, CameraFlags, Depth, DepthFormat, Viewport};
use godot::{
    classes::{RenderData, RenderSceneBuffersRd, rendering_device::DataFormat},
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
    width: u32,
    /// Of its 3D buffers.
    pub pixels: [u32; 2],
}

impl RenderCamera {
    /// `None` if the viewport is too small to be drawn.
    pub fn new(mut eye: Eye) -> Option<Self> {
        // A stretched window tells scripts another size than it draws at.
        let target = server().texture_get_rd_texture(server().viewport_get_texture(eye.viewport));
        let format = target.is_valid().then(|| device().texture_get_format(target))??;
        let size = [format.get_width(), format.get_height()];
        let pixels = size.map(|side| ((side as f32 * eye.raster.scale) as u32).clamp(1, 16384));
        eye.aspect = pixels[0] as f32 / pixels[1] as f32;
        size.iter().all(|&side| side > 1).then_some(Self { eye, width: size[0], pixels })
    }

    /// The error that Godot allows a LOD: at a distance of 1, or at any if there is no perspective.
    pub fn lod_error(&self) -> f32 {
        self.eye.raster.lod_threshold * 2.0 * self.eye.window(1.0).0.x / self.width as f32
    }

    fn pixel_margin(&self) -> f32 {
        ROUNDING + if self.eye.raster.is_jittered { JITTER } else { 0.0 }
    }

    /// Less the jitter. Depth is rounded as Godot rounds it: in OpenGL's range first, and then reversed.
    fn projection(&self) -> [[f32; 4]; 4] {
        let Eye { near, far, .. } = self.eye;
        let (half, center) = self.eye.window(near);
        let depth = -(far + near) / (far - near);
        if self.eye.is_orthogonal() {
            return orthogonal(half, 1.0 / (far - near), 0.5 - 0.5 * depth);
        }
        [
            [near / half.x, 0.0, 0.0, 0.0],
            [0.0, -near / half.y, 0.0, 0.0],
            [center.x / half.x, -center.y / half.y, -0.5 * depth - 0.5, -1.0],
            [0.0, 0.0, near * far / (far - near), 0.0],
        ]
    }

    pub fn camera(&self) -> Camera {
        Camera {
            samples: self.eye.raster.samples,
            pixel_margin: self.pixel_margin(),
            depth_margin: DEPTH_ROUNDING,
            ..camera(self.eye.transform, self.projection(), self.pixels)
        }
    }

    /// Whether Godot draws as was foreseen, to within the margins.
    pub fn agrees_with(&self, data: &Gd<RenderData>, buffers: &Gd<RenderSceneBuffersRd>) -> bool {
        let Some(scene) = data.get_render_scene_data() else { return false };
        let (foreseen, drawn) = (self.projection(), scene.get_cam_projection().cols.map(|column| column.to_array()));
        let shift = if self.eye.is_orthogonal() { 3 } else { 2 };
        let agrees = |(column, row): (usize, usize)| {
            let slack = match row {
                0 | 1 if column == shift => 2.0 * self.pixel_margin() / self.pixels[row] as f32,
                2 if column == shift => DEPTH_ROUNDING,
                _ => 16.0 * f32::EPSILON * foreseen[column][row].abs(),
            };
            (drawn[column][row] - foreseen[column][row]).abs() <= slack
        };
        let (ours, theirs) = (self.eye.transform, scene.get_cam_transform());
        (0..16).map(|at| (at / 4, at % 4)).all(agrees)
            && (0..3).all(|row| (ours.basis.rows[row] - theirs.basis.rows[row]).length() < 1e-5)
            && ours.origin.distance_to(theirs.origin) <= 1e-6 * ours.origin.length().max(1.0)
            && buffers.get_internal_size().to_array().map(|side| side as u32) == self.pixels
            && 1 << buffers.get_msaa_3d().ord() == self.eye.raster.samples
    }

    pub fn depth(&self, buffers: &mut Gd<RenderSceneBuffersRd>) -> Option<Depth> {
        let ([width, height], samples) = (self.pixels, self.eye.raster.samples);
        let texture = buffers.get_depth_texture_ex().msaa(samples > 1).done();
        let format = match device().texture_get_format(texture)?.get_format() {
            DataFormat::D32_SFLOAT | DataFormat::D32_SFLOAT_S8_UINT => DepthFormat::D32,
            DataFormat::X8_D24_UNORM_PACK32 | DataFormat::D24_UNORM_S8_UINT => DepthFormat::D24,
            _ => return None,
        };
        Some(Depth { image: texture.to_u64(), width, height, format, samples, ..Depth::default() })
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

/// One in Godot's conventions.
pub fn camera(place: Transform3D, projection: [[f32; 4]; 4], [width, height]: [u32; 2]) -> Camera {
    let back = place.basis.transposed();
    let view = Transform3D::new(back, back * -place.origin);
    Camera {
        view: bytemuck::cast(Projection::from(view).cols.map(|column| column.to_array())),
        projection: bytemuck::cast(projection),
        viewport: Viewport::new(width, height),
        flags: CameraFlags::REVERSED_DEPTH,
        ..Camera::default()
    }
}
