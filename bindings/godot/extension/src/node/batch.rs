//! The instances that scripts have added for one mesh. An internal child draws them, and is culled like any other.

use super::record::{self, Edit, Record};
use crate::{looks::Looks, server};
use godot::{
    classes::{Mesh, MultiMesh, MultiMeshInstance3D, multi_mesh::TransformFormat, node::InternalMode},
    prelude::*,
};

/// The properties that hold for each instance of a node alike.
pub const APPEARANCE: [&str; 11] = [
    "layers",
    "sorting_offset",
    "sorting_use_aabb_center",
    "material_override",
    "material_overlay",
    "transparency",
    "cast_shadow",
    "extra_cull_margin",
    "lod_bias",
    "ignore_occlusion_culling",
    "gi_mode",
];
/// Those that hold for the node as a whole.
const EXTENT: [&str; 6] = [
    "custom_aabb",
    "visibility_range_begin",
    "visibility_range_begin_margin",
    "visibility_range_end",
    "visibility_range_end_margin",
    "visibility_range_fade_mode",
];

/// What a child takes from its parent.
fn inherited() -> impl Iterator<Item = &'static str> {
    APPEARANCE.into_iter().chain(EXTENT)
}

pub struct Batch {
    pub node: Gd<MultiMeshInstance3D>,
    multimesh: Gd<MultiMesh>,
    /// A headless server keeps none.
    pub records: Vec<Record>,
    /// For each record, its slot among the node's ids.
    pub slots: Vec<u32>,
    /// Holds all that the instances have been. Without it Godot would go through them all after each edit.
    bounds: Option<Aabb>,
    mesh_bounds: Aabb,
    inherited: Vec<(StringName, Variant)>,
}

impl Batch {
    pub fn new(mesh: &Gd<Mesh>) -> Self {
        let (mut node, mut multimesh) = (MultiMeshInstance3D::new_alloc(), MultiMesh::new_gd());
        multimesh.set_transform_format(TransformFormat::TRANSFORM_3D);
        multimesh.set_mesh(mesh);
        node.set_multimesh(&multimesh);
        // No property has this value.
        let inherited = inherited().map(|name| (name.into(), Rid::Invalid.to_variant())).collect();
        let (records, slots, bounds) = Default::default();
        Self { node, multimesh, records, slots, bounds, mesh_bounds: mesh.get_aabb(), inherited }
    }

    pub fn add(&mut self, records: &[Record], slots: impl Iterator<Item = u32>) {
        let first = self.records.len();
        self.records.extend(records);
        self.slots.extend(slots);
        self.send(first..self.records.len());
    }

    pub fn edit(&mut self, index: usize, edit: Edit) {
        self.records[index].apply(edit);
        self.send(index..index + 1);
    }

    /// The last takes its place.
    pub fn remove(&mut self, index: usize) {
        self.records.swap_remove(index);
        self.slots.swap_remove(index);
        self.send(index..self.records.len().min(index + 1));
    }

    fn send(&mut self, changed: std::ops::Range<usize>) {
        // Scripts move these from any callback, so Godot must not interpolate them.
        server().multimesh_set_physics_interpolated(self.multimesh.get_rid(), false);
        let (count, capacity) = (self.records.len(), self.multimesh.get_instance_count() as usize);
        let is_full = count > capacity;
        if is_full || !self.records[changed.clone()].iter().all(|record| record.fits(&self.multimesh)) {
            record::refill(
                &mut self.multimesh,
                &self.records,
                if is_full { count.max(capacity + capacity / 2) } else { capacity },
            );
        } else {
            changed.clone().for_each(|index| self.records[index].write(&mut self.multimesh, index as i32));
        }
        self.multimesh.set_visible_instance_count(count as i32);
        self.enclose(changed);
    }

    fn enclose(&mut self, records: std::ops::Range<usize>) {
        let boxes = self.records[records].iter().map(|record| record.transform * self.mesh_bounds);
        self.bounds = boxes.chain(self.bounds).reduce(Aabb::merge);
        // This also has the lamps draw their shadows again.
        server().multimesh_set_custom_aabb(self.multimesh.get_rid(), self.bounds.unwrap_or_default());
    }

    /// Before each frame.
    pub fn sync(&mut self, parent: &Gd<MultiMeshInstance3D>, mesh: &Gd<Mesh>, looks: &mut Looks) {
        // A script can find an internal child, and free it.
        if !self.node.is_instance_valid() {
            return;
        }
        if self.multimesh.get_mesh().as_ref() != Some(mesh) {
            self.multimesh.set_mesh(mesh);
        }
        let declared = mesh.get("custom_aabb").try_to::<Aabb>().ok().filter(|it| *it != Aabb::default());
        if std::mem::replace(&mut self.mesh_bounds, declared.unwrap_or_else(|| mesh.get_aabb()).abs())
            != self.mesh_bounds
        {
            self.bounds = None;
            self.enclose(0..self.records.len());
        }
        for (name, known) in &mut self.inherited {
            let value = parent.get(&*name);
            if value != *known {
                self.node.set(&*name, &value);
                *known = value;
            }
        }
        let names = looks.instance_uniforms(mesh, [parent.get_material_override(), parent.get_material_overlay()]);
        if !names.is_empty() {
            let (from, to) = (parent.get_instance(), self.node.get_instance());
            server().call_on_render_thread(&Callable::from_sync_fn("cullis_uniforms", move |_| {
                let values =
                    names.iter().map(|name| (name, server().instance_geometry_get_shader_parameter(from, name)));
                for (name, value) in values.filter(|(_, value)| !value.is_nil()) {
                    server().instance_geometry_set_shader_parameter(to, name, &value);
                }
            }));
        }
    }
}

impl Drop for Batch {
    /// When its parent is freed, it has gone already.
    fn drop(&mut self) {
        if self.node.is_instance_valid() {
            self.node.set_multimesh(Gd::null_arg());
            match self.node.get_parent() {
                Some(_) => self.node.queue_free(),
                None => self.node.clone().free(),
            }
        }
    }
}

pub fn attach(node: &Gd<MultiMeshInstance3D>, parent: &mut Gd<MultiMeshInstance3D>) {
    // A script may bake VoxelGI before the next frame.
    inherited().for_each(|name| node.clone().set(name, &parent.get(name)));
    parent.add_child_ex(node).internal(InternalMode::BACK).done();
}
