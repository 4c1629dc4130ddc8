//! What the main thread tells the render thread each frame, and what it hears back.

use bytemuck::{Pod, Zeroable};
use godot::{
    builtin::{Aabb, Basis, Color, Rid, Transform3D, Vector2, Vector3},
    classes::rendering_server::{ShadowCastingSetting, ViewportMsaa, ViewportScaling3DMode},
};
use parking_lot::Mutex;
use std::sync::Weak;

/// An instance, laid out as in a MultiMesh with colours and custom data.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
pub struct Record {
    pub rows: [f32; 12],
    pub color: [f32; 4],
    pub custom: [f32; 4],
}

impl Record {
    /// White and zero are what a shader sees of a MultiMesh that has neither.
    pub fn new(rows: [f32; 12]) -> Self {
        Self { rows, color: [1.0; 4], custom: [0.0; 4] }
    }

    pub fn transform(&self) -> Transform3D {
        let row = |at: usize| Vector3::new(self.rows[at], self.rows[at + 1], self.rows[at + 2]);
        Transform3D::new(
            Basis::from_rows(row(0), row(4), row(8)),
            Vector3::new(self.rows[3], self.rows[7], self.rows[11]),
        )
    }
}

pub fn rows_of(Transform3D { basis: Basis { rows: [x, y, z] }, origin }: Transform3D) -> [f32; 12] {
    [x.x, x.y, x.z, origin.x, y.x, y.y, y.z, origin.y, z.x, z.y, z.z, origin.z]
}

pub fn channels_of(color: Color) -> [f32; 4] {
    [color.r, color.g, color.b, color.a]
}

/// Which parts of a record, after the transform, the MultiMeshes hold.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Extras {
    pub colors: bool,
    pub custom: bool,
}

impl Extras {
    pub fn floats(self) -> usize {
        12 + 4 * (usize::from(self.colors) + usize::from(self.custom))
    }
}

/// What a slot now holds.
#[derive(Clone, Copy, Debug)]
pub struct Change {
    pub slot: u32,
    /// `None` if it is empty.
    pub mesh: Option<u32>,
    /// Its instance is not the one of the last frame.
    pub is_new: bool,
    pub record: Record,
}

/// One level of detail.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Level {
    /// Invalid for a last level that draws nothing.
    pub mesh: Rid,
    pub surfaces: u32,
    pub error: f32,
    /// Counts the mesh's changes. Godot writes a MultiMesh's index counts only when it is given its mesh.
    pub revision: u32,
}

/// A mesh with its levels, and what its materials mean for culling.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Shape {
    pub levels: Vec<Level>,
    pub bounds: Aabb,
    pub margin: f32,
    pub lines_or_points: bool,
    pub flags: cullis::InstanceFlags,
}

/// What a node has as a `GeometryInstance3D`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Appearance {
    pub scenario: Rid,
    pub transform: Transform3D,
    pub layers: u32,
    pub shadows: ShadowCastingSetting,
    pub material_override: Rid,
    pub material_overlay: Rid,
    pub transparency: f32,
    pub sorting: (f32, bool),
    /// The beginning, the end, their margins, and the fade mode.
    pub visibility_range: ([f32; 4], i32),
    pub margin: f32,
}

#[derive(Clone, Copy, Debug)]
pub struct Settings {
    pub culling: bool,
    /// Zero if occlusion is off.
    pub occluder_layers: u32,
    pub cull_shadows: bool,
    pub stable_order: bool,
    pub lod_bias: f32,
    /// The instance id of a camera, or zero.
    pub lod_camera: i64,
}

/// A node that is in the tree and visible.
#[derive(Debug)]
pub struct NodeUpdate {
    /// It names the node too, and dies with it.
    pub report: Weak<Mutex<Report>>,
    pub appearance: Appearance,
    pub settings: Settings,
    pub extras: Extras,
    pub shapes: Vec<Shape>,
    pub changes: Vec<Change>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Lens {
    Perspective { fov: f32 },
    Orthogonal { size: f32 },
    Frustum { size: f32, offset: Vector2 },
}

/// How a viewport turns triangles into depth.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Raster {
    pub msaa: ViewportMsaa,
    pub taa: bool,
    pub scaling: ViewportScaling3DMode,
    pub scale: f32,
    pub lod_threshold: f32,
}

/// A viewport's current camera.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Eye {
    pub camera: i64,
    pub viewport: Rid,
    pub scenario: Rid,
    /// How many viewports it is inside.
    pub nesting: usize,
    pub is_xr: bool,
    pub transform: Transform3D,
    pub lens: Lens,
    pub keeps_width: bool,
    pub near: f32,
    pub far: f32,
    pub layers: u32,
    pub raster: Raster,
}

/// A directional light with shadows.
#[derive(Clone, Copy, Debug)]
pub struct Sun {
    pub scenario: Rid,
    pub instance: Rid,
    pub layers: u32,
    pub basis: Basis,
    pub max_distance: f32,
    /// How far a lookup strays from its point, in texels.
    pub stray: f32,
    /// The tangent of its angular size.
    pub spread: f32,
    pub pancake: f32,
}

/// An omni or spot light with shadows.
#[derive(Clone, Copy, Debug)]
pub struct Lamp {
    pub scenario: Rid,
    pub position: Vector3,
    pub reach: f32,
}

/// All that looks at the instances.
#[derive(Debug, Default)]
pub struct Observers {
    pub eyes: Vec<Eye>,
    pub suns: Vec<Sun>,
    pub lamps: Vec<Lamp>,
    /// The scenario and the layers of each reflection probe.
    pub probes: Vec<(Rid, u32)>,
    /// The side of the directional shadow atlas, in texels.
    pub sun_atlas: f32,
}

/// What became of a node's instances.
#[derive(Clone, Debug, Default)]
pub struct Report {
    pub is_culled: bool,
    pub cameras: cullis::Statistics,
    pub scouted: u32,
    pub casters: u32,
    /// Those for the cameras, and those for the shadows.
    pub multimeshes: [Vec<Rid>; 2],
}
