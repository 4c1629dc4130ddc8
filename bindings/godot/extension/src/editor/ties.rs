//! What ties the nodes of a scene to their places.

use super::subtree;
use godot::{
    classes::{AnimationMixer, LightmapGi, PackedScene},
    prelude::*,
};
use std::collections::HashSet;

/// These name a node without moving it or needing its mesh.
const HARMLESS: [&str; 3] = ["skeleton", "root_node", "owner"];

pub struct Ties {
    root: Gd<Node>,
    /// A lightmap was baked for them.
    pub baked: HashSet<InstanceId>,
    /// An animation's track or a property refers to them.
    pub named: HashSet<InstanceId>,
    /// They come from the scene that this one inherits.
    inherited: HashSet<InstanceId>,
}

impl Ties {
    pub fn of(root: &Gd<Node>) -> Self {
        let all = subtree(root);
        let ids = |nodes: Vec<Gd<Node>>| nodes.iter().map(Gd::instance_id).collect();
        Self {
            root: root.clone(),
            baked: ids(all.iter().flat_map(baked_by).collect()),
            named: ids(all.iter().flat_map(|node| animated_by(node).into_iter().chain(named_by(node))).collect()),
            inherited: ids(inherited(root)),
        }
    }

    /// A scene saves no removal of another scene's node.
    pub fn can_remove(&self, node: &Gd<Node>) -> bool {
        node.get_owner().as_ref() == Some(&self.root) && !self.inherited.contains(&node.instance_id())
    }
}

fn baked_by(node: &Gd<Node>) -> Vec<Gd<Node>> {
    let Some(data) = node.clone().try_cast::<LightmapGi>().ok().and_then(|it| it.get_light_data()) else {
        return Vec::new();
    };
    (0..data.get_user_count()).filter_map(|user| node.get_node_or_null(&data.get_user_path(user))).collect()
}

fn animated_by(node: &Gd<Node>) -> Vec<Gd<Node>> {
    let Ok(mixer) = node.clone().try_cast::<AnimationMixer>() else { return Vec::new() };
    let Some(base) = mixer.get_node_or_null(&mixer.get_root_node()) else { return Vec::new() };
    let names = mixer.get_animation_list();
    let animations = names.as_slice().iter().filter_map(|name| mixer.get_animation(&StringName::from(name)));
    let paths = animations.flat_map(|it| (0..it.get_track_count()).map(move |track| it.track_get_path(track)));
    paths.filter_map(|path| base.get_node_or_null(&path)).collect()
}

fn named_by(node: &Gd<Node>) -> Vec<Gd<Node>> {
    let properties = node.get_property_list();
    let may_name = |it: &VarDictionary| [VariantType::NODE_PATH, VariantType::OBJECT].contains(&it.at("type").to());
    let names = properties.iter_shared().filter(may_name).map(|it| it.at("name").to_string());
    let values = names.filter(|name| !HARMLESS.contains(&name.as_str())).map(|name| node.get(&name));
    values
        .filter_map(|value| value.try_to().ok().or_else(|| node.get_node_or_null(&value.try_to::<NodePath>().ok()?)))
        .collect()
}

fn inherited(root: &Gd<Node>) -> Vec<Gd<Node>> {
    let mut packed = PackedScene::new_gd();
    packed.pack(root);
    let Some(base) = packed.get_state().and_then(|state| state.get_node_instance(0)?.instantiate()) else {
        return Vec::new();
    };
    let found = subtree(&base).iter().filter_map(|node| root.get_node_or_null(&base.get_path_to(node))).collect();
    base.free();
    found
}
