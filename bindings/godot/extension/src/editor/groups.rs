//! Sorts meshes into the groups that one node can draw, and makes those nodes.

use crate::node::{APPEARANCE, CullisMultiMesh3D};
use godot::{
    classes::{GridMap, Material, Mesh, MeshInstance3D, MultiMesh, multi_mesh::TransformFormat},
    prelude::*,
};
use std::collections::HashMap;

#[derive(PartialEq)]
struct Kind {
    mesh: Gd<Mesh>,
    surface_materials: Vec<Option<Gd<Material>>>,
    properties: Vec<(String, Variant)>,
    /// Godot turns the faces of a mirrored node, but not those of a mirrored instance.
    is_mirrored: bool,
}

#[derive(Default)]
pub struct Groups {
    /// Each with its name, and its instances in the world.
    groups: Vec<(Kind, GString, Vec<Transform3D>)>,
    /// Their indices, by their meshes.
    of_mesh: HashMap<InstanceId, Vec<usize>>,
}

impl Groups {
    pub fn add_mesh_instance(&mut self, node: &Gd<MeshInstance3D>) {
        let Some(mesh) = node.get_mesh() else { return };
        let list = node.get_property_list();
        let uniforms = list
            .iter_shared()
            .map(|it| it.at("name").to_string())
            .filter(|name| name.starts_with("instance_shader_parameters/"));
        let names = APPEARANCE.into_iter().map(String::from).chain(uniforms);
        let mut properties: Vec<_> = names.map(|name| (name.clone(), node.get(&name))).collect();
        properties.push(("draw_distance".into(), node.get_visibility_range_end().to_variant()));
        let surfaces = 0..node.get_surface_override_material_count();
        let surface_materials = surfaces.map(|surface| node.get_surface_override_material(surface)).collect();
        let kind = Kind { mesh, surface_materials, properties, is_mirrored: false };
        self.add(kind, GString::from(&node.get_name()), node.get_global_transform());
    }

    pub fn add_grid_map(&mut self, grid: &Gd<GridMap>) {
        let Some(library) = grid.get_mesh_library() else { return };
        for cell in grid.get_used_cells().iter_shared() {
            let item = grid.get_cell_item(cell);
            let mesh = library.get_item_list().contains(item).then(|| library.get_item_mesh(item)).flatten();
            let Some(mesh) = mesh else { continue };
            let basis = grid.get_cell_item_basis(cell).scaled(Vector3::splat(grid.get_cell_scale()));
            let local = Transform3D::new(basis, grid.map_to_local(cell)) * library.get_item_mesh_transform(item);
            let properties = vec![("cast_shadow".into(), library.get_item_mesh_cast_shadow(item).to_variant())];
            let kind = Kind { mesh, surface_materials: Vec::new(), properties, is_mirrored: false };
            self.add(kind, library.get_item_name(item), grid.get_global_transform() * local);
        }
    }

    fn add(&mut self, mut kind: Kind, name: GString, transform: Transform3D) {
        kind.is_mirrored = transform.basis.determinant() < 0.0;
        let known = self.of_mesh.entry(kind.mesh.instance_id()).or_default();
        let index = known.iter().copied().find(|&index| self.groups[index].0 == kind).unwrap_or_else(|| {
            known.push(self.groups.len());
            self.groups.push((kind, name, Vec::new()));
            self.groups.len() - 1
        });
        self.groups[index].2.push(transform);
    }

    pub fn is_empty(&self) -> bool {
        self.groups.is_empty()
    }

    /// For a parent that is at `parent` in the world.
    pub fn into_nodes(self, parent: Transform3D) -> Vec<Gd<CullisMultiMesh3D>> {
        let node = |(kind, name, transforms): (Kind, GString, Vec<Transform3D>)| {
            let flip = if kind.is_mirrored == (parent.basis.determinant() < 0.0) { 1.0 } else { -1.0 };
            let own = Transform3D::IDENTITY.scaled(Vector3::splat(flip));
            let (mut node, mut multimesh) = (CullisMultiMesh3D::new_alloc(), MultiMesh::new_gd());
            multimesh.set_transform_format(TransformFormat::TRANSFORM_3D);
            multimesh.set_mesh(&repainted(kind.mesh, &kind.surface_materials));
            multimesh.set_instance_count(transforms.len() as i32);
            let into_node = (parent * own).affine_inverse();
            (0..).zip(transforms).for_each(|(index, it)| multimesh.set_instance_transform(index, into_node * it));
            node.set_multimesh(&multimesh);
            node.set_transform(own);
            node.set_name(&format!("Culled{name}"));
            kind.properties.iter().for_each(|(name, value)| node.set(name, value));
            node
        };
        self.groups.into_iter().map(node).collect()
    }
}

/// A MultiMesh has no override for a single surface, so those go into a copy of the mesh.
fn repainted(mesh: Gd<Mesh>, materials: &[Option<Gd<Material>>]) -> Gd<Mesh> {
    let copy = materials.iter().any(Option::is_some).then(|| mesh.duplicate()).flatten();
    let Some(mut copy) = copy.map(Gd::cast::<Mesh>) else { return mesh };
    for (surface, material) in (0..).zip(materials).filter(|(_, material)| material.is_some()) {
        match copy.is_class("PrimitiveMesh") {
            true => copy.set("material", &material.to_variant()),
            false => copy.surface_set_material(surface, material.as_ref()),
        }
    }
    copy
}
