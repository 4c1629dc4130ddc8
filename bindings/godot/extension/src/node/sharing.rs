//! Tells whether an edit of a node's MultiMesh would reach further than that node.

use godot::{
    classes::{Engine, MultiMesh, MultiMeshInstance3D},
    prelude::*,
};
use parking_lot::Mutex;
use std::collections::BTreeSet;

/// Every `CullisMultiMesh3D` that exists.
static NODES: Mutex<BTreeSet<InstanceId>> = Mutex::new(BTreeSet::new());

/// Keeps a node on that list.
pub struct Listed(InstanceId);

impl Listed {
    pub fn new(node: InstanceId) -> Self {
        NODES.lock().insert(node);
        Self(node)
    }
}

impl Drop for Listed {
    fn drop(&mut self) {
        NODES.lock().remove(&self.0);
    }
}

/// A game shares a MultiMesh that it has loaded with every later copy of that scene.
pub fn is_shared(multimesh: &Gd<MultiMesh>, node: InstanceId) -> bool {
    let has_it = |&other: &InstanceId| {
        Gd::<MultiMeshInstance3D>::try_from_instance_id(other)
            .is_ok_and(|it| it.get_multimesh().as_ref() == Some(multimesh))
    };
    let is_loaded = !multimesh.get_path().is_empty() && !Engine::singleton().is_editor_hint();
    is_loaded || NODES.lock().iter().filter(|&&other| other != node).any(has_it)
}
