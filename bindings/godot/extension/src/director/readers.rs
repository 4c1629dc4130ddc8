//! Finds the nodes whose materials would notice that an instance came late, such as water that refracts it.
//!
//! Godot does not tell which materials a frame uses. So each new node is read, and then a few more in every frame.

use crate::{
    eye::Eye,
    looks::{Looks, Traits, surface_materials},
};
use godot::{
    classes::{Engine, GeometryInstance3D, GridMap, Material, Mesh, MeshInstance3D, MultiMesh},
    prelude::*,
};
use std::collections::{BTreeMap, BTreeSet};

const NODES_PER_FRAME: usize = 32;
const NOTED: Traits = Traits::READS_SCREEN
    .union(Traits::READS_NORMALS)
    .union(Traits::SCATTERS)
    .union(Traits::STENCIL)
    .union(Traits::DRAWN_FIRST)
    .union(Traits::BLENDED_WITH_DEPTH);
/// Where the other kinds of node keep their meshes and materials.
const PROPERTIES: [&str; 7] =
    ["multimesh", "mesh", "material", "draw_pass_1", "draw_pass_2", "draw_pass_3", "draw_pass_4"];

#[derive(Default)]
pub struct Readers {
    all: BTreeSet<InstanceId>,
    new: BTreeSet<InstanceId>,
    last_read: Option<InstanceId>,
    found: BTreeMap<InstanceId, Traits>,
}

impl Readers {
    pub fn notice(&mut self, node: &Gd<Node>) {
        if node.is_class("GeometryInstance3D") || node.is_class("GridMap") {
            // Nothing reads them while no node has occlusion.
            if self.new.len().is_power_of_two() {
                self.new.retain(|id| id.lookup_validity());
            }
            self.new.insert(node.instance_id());
        }
    }

    pub fn read_some(&mut self, looks: &mut Looks) {
        let after = self.last_read.iter().flat_map(|&last| self.all.range(last..).skip(1));
        let due: Vec<_> = after.chain(&self.all).take(NODES_PER_FRAME.min(self.all.len())).copied().collect();
        self.last_read = due.last().copied();
        for id in due.into_iter().chain(std::mem::take(&mut self.new)) {
            let node = in_tree(id);
            let traits = node.iter().flat_map(materials_of).map(|it| looks.traits(&it)).collect::<Traits>() & NOTED;
            let _ = if node.is_some() { self.all.insert(id) } else { self.all.remove(&id) };
            let _ = if traits.is_empty() { self.found.remove(&id) } else { self.found.insert(id, traits) };
        }
    }

    /// Of the `wanted` traits, those of the first node that has any and that the eye may see.
    pub fn seen_by(&self, eye: &Eye, scenario: Rid, wanted: Traits) -> Traits {
        let (frustum, is_editor) = (eye.frustum(), Engine::singleton().is_editor_hint());
        let is_seen = |node: Gd<Node3D>| {
            if !node.is_visible_in_tree() || node.get_world_3d().is_none_or(|world| world.get_scenario() != scenario) {
                return false;
            }
            // Only a rigid mesh tells its bounds.
            let rigid =
                node.try_cast::<MeshInstance3D>().ok().filter(|it| it.get_skin_reference().is_none() && !is_editor);
            rigid.is_none_or(|mut node| {
                let bounds = node.get_aabb().abs().merge(node.get_custom_aabb().abs());
                let declared = node.get_mesh().and_then(|mesh| mesh.get("custom_aabb").try_to::<Aabb>().ok());
                let bounds = declared.map_or(bounds, |it| it.abs().merge(bounds)).grow(node.get_extra_cull_margin());
                node.get_layer_mask() & eye.layers != 0
                    && frustum.touches(node.get_global_transform_interpolated() * bounds)
            })
        };
        let mut found = self.found.iter().filter(|(_, traits)| traits.intersects(wanted));
        found.find(|(id, _)| in_tree(**id).is_some_and(is_seen)).map_or(Traits::empty(), |(_, traits)| *traits & wanted)
    }
}

fn in_tree(id: InstanceId) -> Option<Gd<Node3D>> {
    Gd::<Node3D>::try_from_instance_id(id).ok().filter(|node| node.is_inside_tree())
}

fn materials_of(node: &Gd<Node3D>) -> Vec<Gd<Material>> {
    let (mut materials, mut meshes) = (Vec::new(), Vec::new());
    if let Ok(geometry) = node.clone().try_cast::<GeometryInstance3D>() {
        materials.extend([geometry.get_material_override(), geometry.get_material_overlay()]);
    }
    if let Ok(instance) = node.clone().try_cast::<MeshInstance3D>() {
        let surfaces = instance.get_mesh().map_or(0, |mesh| mesh.get_surface_count());
        materials.extend((0..surfaces).map(|surface| instance.get_active_material(surface)));
    } else if let Ok(grid) = node.clone().try_cast::<GridMap>() {
        for library in grid.get_mesh_library().iter() {
            meshes.extend(library.get_item_list().as_slice().iter().map(|&item| library.get_item_mesh(item)));
        }
    } else {
        for value in PROPERTIES.map(|name| node.get(name)).iter().filter(|value| !value.is_nil()) {
            materials.push(value.try_to().ok());
            meshes.push(value.try_to::<Gd<Mesh>>().ok().or_else(|| value.try_to::<Gd<MultiMesh>>().ok()?.get_mesh()));
        }
    }
    materials.extend(meshes.iter().flatten().flat_map(surface_materials));
    materials.into_iter().flatten().collect()
}
