//! What the main thread tells the render thread each frame, and what it hears back.

use crate::{
    Held,
    eye::{Eye, Lamp, Split, Sun},
};
use godot::{
    builtin::{Aabb, Rid, StringName, Transform3D, Vector3},
    classes::rendering_server::ShadowCastingSetting,
    obj::InstanceId,
};
use parking_lot::Mutex;
use std::{collections::HashSet, sync::Arc};

/// A node's slots start and end at multiples of this.
pub const BLOCK: u32 = 64;
/// Of a world. Their records nearly fill the 128 MiB that every device can bind.
pub const MAX_SLOTS: u32 = 3 << 19;
/// The cameras of a world that can have occlusion.
pub const MAX_OCCLUDING: usize = 8;
/// Viewports are inside fewer others than this.
pub const MAX_NESTING: usize = 8;

/// A user's MultiMesh.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Layout {
    pub multimesh: Rid,
    pub count: u32,
    pub has_colors: bool,
    pub has_custom: bool,
}

impl Layout {
    pub fn floats(self) -> usize {
        12 + 4 * (usize::from(self.has_colors) + usize::from(self.has_custom))
    }

    pub fn slots(self) -> u32 {
        self.count.next_multiple_of(BLOCK)
    }
}

/// A mesh of the server.
#[derive(Clone, Debug, PartialEq)]
pub enum MeshRef {
    /// With a count of its changes.
    User(Rid, u32),
    Copy(Arc<Held>),
}

impl MeshRef {
    pub fn rid(&self) -> Rid {
        match self {
            Self::User(rid, _) => *rid,
            Self::Copy(copy) => copy.0,
        }
    }
}

/// One level of detail.
#[derive(Clone, Debug, PartialEq)]
pub struct Level {
    pub mesh: MeshRef,
    /// For each surface, how many indices it draws and from where.
    pub ranges: Vec<[u32; 2]>,
    /// What an instance costs to draw, in triangles.
    pub load: u32,
}

/// What draws a level's late instances in the transparent pass.
#[derive(Clone, Debug, PartialEq)]
pub struct Twin {
    pub mesh: MeshRef,
    pub material_override: Rid,
    /// The level's, but empty for surfaces that are not opaque.
    pub ranges: Vec<[u32; 2]>,
}

/// A mesh with its levels, and what its materials mean for culling.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Shape {
    pub levels: Vec<Level>,
    /// Where each level after the first begins. One more than that begins a level that draws nothing.
    pub thresholds: Vec<f32>,
    /// They are distances, not errors.
    pub by_distance: bool,
    pub bounds: Aabb,
    /// How far the coarser levels reach out of the first one's bounds.
    pub excess: f32,
    /// For billboards: a radius, and one that grows with the instance's scale.
    pub radii: [f32; 2],
    pub lines_or_points: bool,
    pub instance_uniforms: Vec<StringName>,
}

/// What a node has as a `GeometryInstance3D`, but for where it is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Appearance {
    pub layers: u32,
    pub shadows: ShadowCastingSetting,
    pub material_override: Rid,
    pub material_overlay: Rid,
    pub transparency: f32,
    pub sorting: (f32, bool),
    /// The beginning, the end, their margins, and the fade mode.
    pub visibility_range: ([f32; 4], i32),
    pub visibility_parent: Rid,
    pub has_baked_light: bool,
    pub has_dynamic_gi: bool,
    pub ignores_occluders: bool,
}

impl Appearance {
    /// Godot then remembers, for each of its instances, from which side the camera came into the margin.
    pub fn has_hysteresis(&self) -> bool {
        let ([.., begin_margin, end_margin], fade) = self.visibility_range;
        fade == 0 && (begin_margin > 0.0 || end_margin > 0.0)
    }
}

/// How the instances that the late phase finds are drawn.
#[derive(Clone, Debug, Default)]
pub struct Late {
    /// They join the early ones in their lists, for the passes that are still to come.
    pub joins: bool,
    /// One for each level, if the opaque pass cannot draw them.
    pub twins: Option<Arc<[Twin]>>,
}

/// A node that a camera or a light may see.
#[derive(Debug)]
pub struct Shown {
    pub transform: Transform3D,
    /// In the node's space, with its margin.
    pub bounds: Aabb,
    pub visible_count: u32,
    pub appearance: Appearance,
    pub shape: Arc<Shape>,
    /// How far a shader is declared to move vertices.
    pub margin: f32,
    /// How much further it may move them up or down.
    pub lift: f32,
    pub flags: cullis::InstanceFlags,
    pub late: Late,
    pub culls_shadows: bool,
    /// A probe may draw it.
    pub is_probed: bool,
    /// If the casters of the last cascade have a list of their own: where that is, in the node's space.
    pub far_point: Option<Vector3>,
    pub lod_bias: f32,
    pub lod_camera: Option<InstanceId>,
    /// Zero if there is none.
    pub draw_distance: f32,
    /// The lamps must draw their shadows again.
    pub has_stale_shadows: bool,
}

#[derive(Debug)]
pub struct NodeUpdate {
    pub id: InstanceId,
    pub instance: Rid,
    pub layout: Layout,
    pub shown: Option<Shown>,
    pub report: Arc<Mutex<NodeReport>>,
}

#[derive(Debug)]
pub struct WorldUpdate {
    pub scenario: Rid,
    pub eyes: Vec<Eye>,
    pub suns: Vec<Sun>,
    /// If any node has a far point.
    pub split: Option<Split>,
    pub lamps: Vec<Lamp>,
    /// Something draws the world before the viewports do, from anywhere.
    pub has_probes: bool,
    /// The project has no depth pre-pass, and occlusion needs one.
    pub forces_pre_pass: bool,
    pub is_frozen: bool,
    pub takes_census: bool,
    pub nodes: Vec<NodeUpdate>,
    pub report: Arc<Mutex<WorldReport>>,
}

/// What became of some instances.
#[derive(Clone, Copy, Debug, Default)]
pub struct Counts {
    pub instances: u32,
    pub early: u32,
    pub late: u32,
    pub outside: u32,
    pub too_far: u32,
    pub too_small: u32,
    pub hidden: u32,
    pub casters: u32,
}

impl std::ops::AddAssign for Counts {
    fn add_assign(&mut self, more: Self) {
        self.instances += more.instances;
        self.early += more.early;
        self.late += more.late;
        self.outside += more.outside;
        self.too_far += more.too_far;
        self.too_small += more.too_small;
        self.hidden += more.hidden;
        self.casters += more.casters;
    }
}

#[derive(Debug, Default)]
pub struct NodeReport {
    pub counts: Counts,
    /// Those for the cameras, and those for the shadows.
    pub multimeshes: [Vec<Rid>; 2],
}

/// What a census found, in triangles.
#[derive(Clone, Copy, Debug, Default)]
pub struct Loads {
    pub in_view: u64,
    pub hidden: u64,
    /// Of the viewports that can have occlusion.
    pub pixels: u64,
}

#[derive(Debug, Default)]
pub struct WorldReport {
    pub loads: Option<Loads>,
    /// A viewport was drawn with another camera or size than its nodes gave.
    pub was_misforeseen: bool,
}

#[derive(Debug, Default)]
pub struct FrameReport {
    /// The viewports whose effects have run since the main thread last looked.
    pub drawn: HashSet<Rid>,
    pub has_failed: bool,
}
