//! Replaces the meshes in and below some nodes with culled nodes, as one action of the editor's history.
//!
//! Only what is drawn moves. A node that does more than draw stays, so that its collisions and its children work.

use super::{groups::Groups, subtree, ties::Ties};
use godot::{
    classes::{ArrayMesh, EditorUndoRedoManager, GridMap, MeshInstance3D},
    prelude::*,
};

/// Nodes that work the same below a hidden one.
const UNSEEN: [&str; 5] = ["Node3D", "StaticBody3D", "CollisionShape3D", "CollisionPolygon3D", "Marker3D"];
/// What is below one of these moves.
const MOVERS: [&str; 6] =
    ["RigidBody3D", "CharacterBody3D", "AnimatableBody3D", "PathFollow3D", "BoneAttachment3D", "Skeleton3D"];

/// From here on, Godot turns a node's normals as it does those of an instance.
const EVEN_ENOUGH: f32 = 0.9;

/// What becomes of a node whose meshes have been taken.
enum Fate {
    Removed,
    Hidden,
    Emptied,
}

struct Conversion {
    root: Gd<Node>,
    ties: Ties,
    groups: Groups,
    fates: Vec<(Gd<Node>, Fate)>,
    notes: Vec<String>,
}

pub fn has_meshes(node: &Gd<Node>) -> bool {
    subtree(node).iter().any(|node| node.is_class("MeshInstance3D") || node.is_class("GridMap"))
}

/// Returns what the user should know.
pub fn convert(
    action: &str,
    selected: &[Gd<Node>],
    root: &Gd<Node>,
    mut history: Gd<EditorUndoRedoManager>,
) -> Vec<String> {
    let (groups, fates, notes) = Default::default();
    let mut conversion = Conversion { root: root.clone(), ties: Ties::of(root), groups, fates, notes };
    for node in selected {
        // The new nodes go above all the selected ones, so they would not follow what moves only some of those.
        let ancestors = std::iter::successors(node.get_parent(), |node| node.get_parent());
        let mut own = ancestors.take_while(|above| !selected.iter().all(|node| above.is_ancestor_of(node)));
        match own.find_map(|above| conversion.reason_to_stay(&above).map(|reason| (above, reason))) {
            Some((above, reason)) => conversion.note(&above, reason),
            None => conversion.visit(node),
        }
    }
    let Conversion { groups, mut fates, mut notes, .. } = conversion;
    if groups.is_empty() {
        notes.push("Nothing was converted. Select MeshInstance3Ds, a GridMap, or a node above them.".into());
        return notes;
    }

    let holds_all = |parent: &Gd<Node>| parent == root || fates.iter().all(|(node, _)| parent.is_ancestor_of(node));
    let mut ancestors = std::iter::successors(Some(fates[0].0.clone()), |node| node.get_parent());
    let parent = ancestors.find(holds_all).unwrap_or_else(|| root.clone());
    let place = parent.clone().try_cast::<Node3D>().map_or(Transform3D::IDENTITY, |it| it.get_global_transform());
    history.create_action_ex(action).custom_context(root).done();
    let nodes = groups.into_nodes(place);
    for node in &nodes {
        history.add_do_method(&parent, "add_child", vslice![node, true]);
        history.add_do_method(node, "set_owner", vslice![root]);
        history.add_do_reference(node);
        history.add_undo_method(&parent, "remove_child", vslice![node]);
    }
    // Put back in this order, each node gets its old index.
    fates.sort_by_key(|(node, _)| node.get_index());
    for (node, fate) in &fates {
        match (fate, node.get_parent()) {
            (Fate::Removed, Some(parent)) => {
                history.add_do_method(&parent, "remove_child", vslice![node]);
                history.add_undo_method(&parent, "add_child", vslice![node, true]);
                history.add_undo_method(&parent, "move_child", vslice![node, node.get_index()]);
                for owned in subtree(node).iter().filter(|it| it.get_owner().as_ref() == Some(root)) {
                    history.add_undo_method(owned, "set_owner", vslice![root]);
                }
                history.add_undo_reference(node);
            }
            (Fate::Emptied, _) => {
                history.add_do_property(node, "mesh", &Variant::nil());
                let list = node.get_property_list();
                let names = list.iter_shared().map(|it| it.at("name").to_string());
                let overrides = names.filter(|name| name.starts_with("surface_material_override/"));
                for name in std::iter::once("mesh".into()).chain(overrides) {
                    history.add_undo_property(node, &name, &node.get(&name));
                }
            }
            _ => {
                history.add_do_property(node, "visible", &false.to_variant());
                history.add_undo_property(node, "visible", &true.to_variant());
            }
        }
    }
    history.commit_action();
    notes
}

impl Conversion {
    fn visit(&mut self, node: &Gd<Node>) {
        if !has_meshes(node) {
            return;
        }
        let is_root = *node == self.root;
        if let Some(reason) = self.reason_to_stay(node).filter(|_| !is_root) {
            return self.note(node, reason);
        }
        let (all, is_scene) = (subtree(node), !node.get_scene_file_path().is_empty() && !is_root);
        let is_movable =
            |node: &Gd<Node>| self.reason_to_stay(node).is_none() && self.reason_to_keep_mesh(node).is_none();
        let is_only = |others: &[&str]| {
            let is_it = |node: &Gd<Node>| {
                others.contains(&node.get_class().to_string().as_str()) || node.is_class("MeshInstance3D")
            };
            !is_root && all.iter().all(|node| is_it(node) && is_movable(node))
        };
        let (is_plain, can_hide) = (
            is_only(&UNSEEN[..1]) && all.iter().all(is_unnamed) && self.ties.can_remove(node),
            is_scene && is_only(&UNSEEN),
        );
        if is_plain || can_hide {
            all.iter()
                .filter_map(|node| node.clone().try_cast().ok())
                .for_each(|node| self.groups.add_mesh_instance(&node));
            return self.fates.push((node.clone(), if is_plain { Fate::Removed } else { Fate::Hidden }));
        }
        if is_scene {
            return self.note(node, "it is a scene with more than still meshes and collisions in it");
        }
        if let Some(reason) = self.reason_to_keep_mesh(node) {
            self.note(node, reason);
        } else if let Ok(instance) = node.clone().try_cast::<MeshInstance3D>() {
            self.groups.add_mesh_instance(&instance);
            self.fates.push((node.clone(), Fate::Emptied));
        } else if let Ok(grid) = node.clone().try_cast::<GridMap>() {
            self.groups.add_grid_map(&grid);
            self.fates.push((node.clone(), Fate::Hidden));
        }
        node.get_children().iter_shared().for_each(|child| self.visit(&child));
    }

    /// Why a node and all below it are left as they are.
    fn reason_to_stay(&self, node: &Gd<Node>) -> Option<&'static str> {
        let is_hidden = node.clone().try_cast::<Node3D>().is_ok_and(|node| !node.is_visible_in_tree());
        let reasons = [
            (is_hidden, "it is hidden"),
            (node.get_script().is_some(), "it has a script, which may move it"),
            (self.ties.named.contains(&node.instance_id()), "an animation or another node refers to it"),
            (MOVERS.iter().any(|&class| node.is_class(class)), "it moves"),
        ];
        reasons.into_iter().find_map(|(applies, reason)| applies.then_some(reason))
    }

    /// Why a node goes on drawing its own meshes.
    fn reason_to_keep_mesh(&self, node: &Gd<Node>) -> Option<&'static str> {
        if self.ties.baked.contains(&node.instance_id()) {
            return Some("it has a baked lightmap, which a MultiMesh cannot use");
        }
        let draws = node.is_class("GridMap") || node.is_class("MeshInstance3D");
        let scale =
            node.clone().try_cast::<Node3D>().map_or(Vector3::ONE, |it| it.get_global_basis().get_scale().abs());
        if draws && scale.x.min(scale.y).min(scale.z) < EVEN_ENOUGH * scale.x.max(scale.y).max(scale.z) {
            return Some("it is scaled unevenly, which a MultiMesh lights wrongly");
        }
        if node.is_class("GridMap") {
            let would_hide_others = node.get_child_count() != 0 || *node == self.root;
            return would_hide_others.then_some("it has children or is the scene's root, so it cannot be hidden");
        }
        let instance = node.clone().try_cast::<MeshInstance3D>().ok()?;
        let shapes = instance.get_mesh()?.try_cast::<ArrayMesh>().map_or(0, |mesh| mesh.get_blend_shape_count());
        let has_range = instance.get_visibility_range_begin() > 0.0 || !instance.get_visibility_parent().is_empty();
        let reasons = [
            (
                instance.get_skin().is_some() || shapes != 0 || node.get_class() != "MeshInstance3D".into(),
                "it is deformed",
            ),
            (has_range, "it has a visibility parent, or a visibility range with a beginning"),
            (instance.get_custom_aabb() != Aabb::default(), "it has a custom_aabb"),
        ];
        reasons.into_iter().find_map(|(applies, reason)| applies.then_some(reason))
    }

    fn note(&mut self, node: &Gd<Node>, reason: &str) {
        self.notes.push(format!("{} was not converted, because {reason}.", self.root.get_path_to(node)));
    }
}

/// No script can find it by a group or a unique name.
fn is_unnamed(node: &Gd<Node>) -> bool {
    !node.is_unique_name_in_owner() && node.get_groups().iter_shared().all(|group| group.to_string().starts_with('_'))
}
