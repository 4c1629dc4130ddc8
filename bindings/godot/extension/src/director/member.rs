//! A `MultiMeshInstance3D` that is culled.
//!
//! Its own instance keeps its MultiMesh, and only moves to a layer that no camera has. So Godot still voxelizes it,
//! hides its visibility children, and has lamps draw their shadows again when it is edited.

use super::Statistics;
use crate::{
    looks::{LateLook, Look},
    server,
    updates::{Counts, Layout, NodeReport},
};
use godot::{
    classes::{MultiMesh, MultiMeshInstance3D, multi_mesh::TransformFormat},
    prelude::*,
};
use parking_lot::Mutex;
use std::{rc::Rc, sync::Arc};

/// The resources whose RIDs the render thread has.
#[derive(Clone, Default)]
pub struct Kept {
    pub multimesh: Option<Gd<MultiMesh>>,
    pub look: Option<Rc<Look>>,
    pub late_look: Option<Rc<LateLook>>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum State {
    /// Godot draws it whole.
    Stock,
    /// No camera or light sees it, and nothing draws it.
    Away,
    Shown {
        is_occluding: bool,
    },
}

pub struct Member {
    pub node: Gd<MultiMeshInstance3D>,
    pub instance: Rid,
    pub state: State,
    pub kept: Kept,
    pub report: Arc<Mutex<NodeReport>>,
    /// It is too small to be worth culling.
    pub rests: bool,
    pub frames_unseen: u32,
    pub has_hysteresis: bool,
    /// What its levels were chosen by, when the lamps last drew it.
    pub shadow_view: (Vector3, [f32; 2]),
}

impl Member {
    pub fn new(node: Gd<MultiMeshInstance3D>) -> Self {
        let (kept, report, rests, frames_unseen, has_hysteresis, shadow_view) = Default::default();
        let (instance, state) = (node.get_instance(), State::Stock);
        Self { node, instance, state, kept, report, rests, frames_unseen, has_hysteresis, shadow_view }
    }

    pub fn is_in_tree(&self) -> bool {
        self.node.is_instance_valid() && self.node.is_inside_tree()
    }

    /// In every frame, since a script that sets the node's layers undoes it.
    pub fn take(&mut self, state: State, hidden_layers: u32, kept: Kept, retired: &mut Vec<Kept>) {
        server().instance_set_layer_mask(self.instance, hidden_layers);
        retired.push(std::mem::replace(&mut self.kept, kept));
        self.state = state;
    }

    pub fn release(&mut self, retired: &mut Vec<Kept>) {
        if std::mem::replace(&mut self.state, State::Stock) == State::Stock {
            return;
        }
        retired.push(std::mem::take(&mut self.kept));
        self.report = Arc::default();
        if self.node.is_instance_valid() {
            server().instance_set_layer_mask(self.instance, self.node.get_layer_mask());
            // Godot then pairs it with the lights of those layers.
            server().instance_set_extra_visibility_margin(self.instance, self.node.get_extra_cull_margin());
        }
    }

    pub fn statistics(&self) -> Statistics {
        let multimesh = self.is_in_tree().then(|| self.node.get_multimesh()).flatten();
        let instances = multimesh.as_ref().map_or(0, visible_count);
        let counts = match self.state {
            State::Stock if instances != 0 && self.node.is_visible_in_tree() => {
                Counts { instances, early: instances, casters: instances, ..Counts::default() }
            }
            State::Stock | State::Away => Counts { instances, outside: instances, ..Counts::default() },
            State::Shown { .. } => self.report.lock().counts,
        };
        let is_occluding = self.state == State::Shown { is_occluding: true };
        Statistics { is_culled: self.state != State::Stock, is_occluding, counts }
    }

    pub fn multimeshes(&self, of_shadows: bool) -> Vec<Rid> {
        if self.state != State::Stock {
            return self.report.lock().multimeshes[usize::from(of_shadows)].clone();
        }
        let own = (self.is_in_tree() && !of_shadows).then(|| self.node.get_multimesh()).flatten();
        own.iter().map(|multimesh| multimesh.get_rid()).collect()
    }
}

/// `None` if it has no instances in 3D.
pub fn layout_of(multimesh: &Gd<MultiMesh>) -> Option<Layout> {
    let count = multimesh.get_instance_count() as u32;
    (count != 0 && multimesh.get_transform_format() == TransformFormat::TRANSFORM_3D).then(|| Layout {
        multimesh: multimesh.get_rid(),
        count,
        has_colors: multimesh.is_using_colors(),
        has_custom: multimesh.is_using_custom_data(),
    })
}

pub fn visible_count(multimesh: &Gd<MultiMesh>) -> u32 {
    (multimesh.get_visible_instance_count() as u32).min(multimesh.get_instance_count() as u32)
}
