//! The nodes that a user puts in a scene.

mod batch;
mod contents;
mod culler;
mod meshes;
mod multimesh;
mod own;
mod record;
mod setting;
mod sharing;

pub use batch::APPEARANCE;
pub use culler::CullisCuller3D;
pub use multimesh::CullisMultiMesh3D;
pub use setting::revision;

use crate::{
    director::{Director, Statistics},
    looks::{Lods, Looks},
};
use godot::{
    classes::{MultiMeshInstance3D, World3D},
    prelude::*,
};

#[derive(Clone, Copy, PartialEq)]
pub struct Settings {
    pub culling: bool,
    pub occlusion: bool,
    pub allow_late_shading: bool,
    pub cull_shadows: bool,
    pub can_rest: bool,
    pub freeze: bool,
    /// Zero if there is none.
    pub draw_distance: f32,
    pub lod_camera: Option<InstanceId>,
    pub has_lods: bool,
    /// It has instances or levels that can change without a change of [`revision`].
    pub is_polled: bool,
}

/// Either of the two.
pub enum Cullis {
    MultiMesh(Gd<CullisMultiMesh3D>),
    Culler(Gd<CullisCuller3D>),
}

impl Cullis {
    /// The one by whose settings a node is culled.
    pub fn owning(node: &Gd<MultiMeshInstance3D>) -> Option<Self> {
        if let Ok(own) = node.clone().try_cast() {
            return Some(Self::MultiMesh(own));
        }
        let parent = node.get_parent()?.try_cast::<CullisMultiMesh3D>().ok();
        if let Some(parent) = parent.filter(|parent| parent.bind().contents.draws_with(node)) {
            return Some(Self::MultiMesh(parent));
        }
        let ancestors = std::iter::successors(node.get_parent(), |node| node.get_parent());
        ancestors.take_while(|node| !node.is_class("Viewport")).find_map(|node| node.try_cast().ok()).map(Self::Culler)
    }

    pub fn base(&self) -> Gd<Node3D> {
        match self {
            Self::MultiMesh(node) => node.clone().upcast(),
            Self::Culler(node) => node.clone().upcast(),
        }
    }

    pub fn world(&self) -> Option<Gd<World3D>> {
        match self {
            Self::MultiMesh(node) => node.get_world_3d(),
            Self::Culler(node) => node.get_world_3d(),
        }
    }

    pub fn id(&self) -> InstanceId {
        self.base().instance_id()
    }

    pub fn settings(&self) -> Settings {
        match self {
            Self::MultiMesh(node) => node.bind().settings(),
            Self::Culler(node) => node.bind().settings(),
        }
    }

    /// The levels that the user gave for one of its members.
    pub fn lods_of(&self, member: &Gd<MultiMeshInstance3D>) -> Option<Lods> {
        match self {
            Self::MultiMesh(node) => node.bind().lods_of(member),
            Self::Culler(_) => None,
        }
    }

    /// Its members are the user's own nodes.
    pub fn names_members(&self) -> bool {
        matches!(self, Self::Culler(_))
    }

    /// Before each frame.
    pub fn sync(&mut self, looks: &mut Looks) {
        if let Self::MultiMesh(node) = self {
            node.bind_mut().sync(looks);
        }
    }
}

/// A node's way to the director, from when it first enters a tree.
#[derive(Default)]
struct Link(Option<(Gd<Director>, InstanceId)>);

impl Link {
    fn join(&mut self, node: Gd<Node>) {
        if self.0.is_none() {
            self.0 = node.get_tree().map(|tree| (Director::get(tree), node.instance_id()));
        }
    }

    fn ask<T: Default>(&self, question: impl FnOnce(&mut Director, InstanceId) -> T) -> T {
        self.0
            .as_ref()
            .filter(|_| !Director::is_busy())
            .map_or_else(T::default, |(director, node)| question(&mut director.clone().bind_mut(), *node))
    }

    fn statistics(&self) -> VarDictionary {
        let Statistics { is_culled, is_occluding, counts } = self.ask(Director::statistics);
        vdict! {
            "is_culled": is_culled,
            "is_occluding": is_occluding,
            "instances": counts.instances,
            "drawn": counts.early + counts.late,
            "outside": counts.outside,
            "too_far": counts.too_far,
            "too_small": counts.too_small,
            "hidden": counts.hidden,
            "scouted": if is_occluding { counts.early } else { 0 },
            "late": counts.late,
            "casters": counts.casters,
        }
    }

    fn warnings(&self) -> PackedStringArray {
        self.ask(Director::warnings).iter().map(GString::from).collect()
    }
}
