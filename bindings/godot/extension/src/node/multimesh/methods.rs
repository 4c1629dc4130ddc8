//! What scripts call on a `CullisMultiMesh3D`.

// The macro names hidden items beside the class.
use super::*;
use crate::node::record::{Edit, NO_COLOR, NO_CUSTOM, Record};
use godot::{
    classes::{Mesh, MultiMesh},
    prelude::*,
};

#[godot_api(secondary)]
impl CullisMultiMesh3D {
    /// Adds a mesh for [method add_instance], and returns its index. If the node has a [MultiMesh], that one's mesh is 0.
    ///
    /// Like each of these methods, it prints the cause of bad input, changes nothing, and returns -1, false or an empty
    /// array.
    #[func]
    fn add_mesh(&mut self, mesh: Option<Gd<Mesh>>) -> i64 {
        self.attempt("add_mesh", |it| it.meshes.add(mesh)).map_or(-1, |index| index as i64)
    }

    /// Gives a mesh up to 15 coarser ones, with rising errors in the mesh's units. A level is drawn once its error
    /// covers no more pixels than [member Viewport.mesh_lod_threshold]. A last null draws nothing.
    #[func]
    fn set_mesh_lods(&mut self, mesh: i64, lods: Array<Option<Gd<Mesh>>>, errors: PackedFloat32Array) -> bool {
        let lods = lods.iter_shared().collect();
        self.attempt("set_mesh_lods", |it| it.meshes.set_lods(mesh, lods, errors.as_slice())).is_some()
    }

    /// Adds an instance of a mesh, in the node's space, and returns its id. It is not saved with the scene.
    #[func]
    fn add_instance(&mut self, mesh: i64, transform: Transform3D) -> i64 {
        let add = |it: &mut Contents| it.add(it.meshes.find(mesh)?, &[Record::new(transform)]);
        self.attempt("add_instance", add).map_or(-1, |ids| ids[0])
    }

    /// Adds many instances of a mesh, and returns their ids.
    #[func]
    fn add_instances(&mut self, mesh: i64, transforms: Array<Transform3D>) -> PackedInt64Array {
        let records: Vec<_> = transforms.iter_shared().map(Record::new).collect();
        self.attempt("add_instances", |it| it.add(it.meshes.find(mesh)?, &records)).unwrap_or_default().into()
    }

    /// Adds copies of the visible instances of a [MultiMesh], and returns their ids.
    #[func]
    fn add_multimesh(&mut self, multimesh: Option<Gd<MultiMesh>>) -> PackedInt64Array {
        let add = |it: &mut Contents| it.add_multimesh(&multimesh.ok_or("the MultiMesh is null")?);
        self.attempt("add_multimesh", add).unwrap_or_default().into()
    }

    /// Moves an instance. The ids of the node's own [MultiMesh] are its indices, and edits of those are made in it.
    /// The node first takes a copy of one that was loaded, or that another [CullisMultiMesh3D] has.
    #[func]
    fn set_instance_transform(&mut self, id: i64, transform: Transform3D) -> bool {
        self.attempt("set_instance_transform", |it| it.set_transforms(&[id], &[transform])).is_some()
    }

    /// Moves many instances.
    #[func]
    fn set_instance_transforms(&mut self, ids: PackedInt64Array, transforms: Array<Transform3D>) -> bool {
        let transforms: Vec<_> = transforms.iter_shared().collect();
        self.attempt("set_instance_transforms", |it| it.set_transforms(ids.as_slice(), &transforms)).is_some()
    }

    /// Sets what multiplies an instance's vertex colors.
    #[func]
    fn set_instance_color(&mut self, id: i64, color: Color) -> bool {
        self.attempt("set_instance_color", |it| it.edit(id, Edit::Color(color))).is_some()
    }

    /// Sets what a shader reads of an instance as INSTANCE_CUSTOM.
    #[func]
    fn set_instance_custom_data(&mut self, id: i64, data: Color) -> bool {
        self.attempt("set_instance_custom_data", |it| it.edit(id, Edit::Custom(data))).is_some()
    }

    /// An instance's transform, in the node's space.
    #[func]
    fn get_instance_transform(&mut self, id: i64) -> Transform3D {
        self.attempt("get_instance_transform", |it| Ok(it.record(id)?.transform)).unwrap_or_default()
    }

    /// An instance's color. It is white at first.
    #[func]
    fn get_instance_color(&mut self, id: i64) -> Color {
        self.attempt("get_instance_color", |it| Ok(it.record(id)?.color.unwrap_or(NO_COLOR))).unwrap_or_default()
    }

    /// An instance's custom data. It is zero at first.
    #[func]
    fn get_instance_custom_data(&mut self, id: i64) -> Color {
        self.attempt("get_instance_custom_data", |it| Ok(it.record(id)?.custom.unwrap_or(NO_CUSTOM)))
            .unwrap_or_default()
    }

    /// Removes an instance. Its id then names nothing, and the other ids stay. In the node's own [MultiMesh] it changes
    /// places with the last visible instance, and [member MultiMesh.visible_instance_count] falls by one.
    #[func]
    fn remove_instance(&mut self, id: i64) -> bool {
        self.attempt("remove_instance", |it| it.remove(&[id])).is_some()
    }

    /// Removes many instances.
    #[func]
    fn remove_instances(&mut self, ids: PackedInt64Array) -> bool {
        self.attempt("remove_instances", |it| it.remove(ids.as_slice())).is_some()
    }

    /// Removes all the instances, and sets [member MultiMeshInstance3D.multimesh] to null. The meshes keep their indices.
    #[func]
    fn clear_instances(&mut self) {
        self.contents().clear();
    }

    /// Whether the id names an instance.
    #[func]
    fn has_instance(&mut self, id: i64) -> bool {
        self.contents().has(id)
    }

    /// The visible instances of the node's [MultiMesh], and those that were added.
    #[func]
    fn get_instance_count(&mut self) -> i64 {
        self.contents().len() as i64
    }

    /// What became of the instances, a few frames ago.
    ///
    /// Of the `instances`, each is `drawn`, `outside` the view, `too_far`, `too_small` or `hidden`. With occlusion,
    /// those that are drawn are `scouted` from the last frame's depth, or found `late`. `casters` are drawn into shadow
    /// maps. `is_culled` and `is_occluding` say what is at work now.
    #[func]
    fn get_statistics(&self) -> VarDictionary {
        self.link.statistics()
    }

    /// The MultiMeshes that Godot draws for the cameras, or for the shadows. They are for inspection.
    #[func]
    fn get_multimeshes(&self, of_shadows: bool) -> Array<Rid> {
        self.link.ask(|director, node| director.multimeshes(node, of_shadows)).into_iter().collect()
    }
}
