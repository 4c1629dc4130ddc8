//! What scripts call. `docs/godot.md` is the reference.

// The macro names hidden items beside the class.
use super::*;
use crate::updates::{Record, channels_of, rows_of};
use godot::{
    classes::{Mesh, MultiMesh},
    prelude::*,
};

#[godot_api(secondary)]
impl CullisMultiMesh3D {
    #[func]
    fn add_mesh(&mut self, mesh: Option<Gd<Mesh>>) -> i64 {
        self.attempt("add_mesh", |it| it.meshes.add(mesh)).map_or(-1, i64::from)
    }

    #[func]
    fn set_mesh_lods(&mut self, mesh: i64, lods: Array<Option<Gd<Mesh>>>, errors: PackedFloat32Array) -> bool {
        let lods = lods.iter_shared().collect();
        self.attempt("set_mesh_lods", |it| it.meshes.set_lods(mesh, lods, errors.as_slice())).is_some()
    }

    #[func]
    fn add_instance(&mut self, mesh: i64, transform: Transform3D) -> i64 {
        let add = |it: &mut Contents| it.table.add(it.meshes.find(mesh)?, &[Record::new(rows_of(transform))]);
        self.attempt("add_instance", add).map_or(-1, |ids| ids[0])
    }

    #[func]
    fn add_instances(&mut self, mesh: i64, transforms: Array<Transform3D>) -> PackedInt64Array {
        let records: Vec<_> = transforms.iter_shared().map(rows_of).map(Record::new).collect();
        self.attempt("add_instances", |it| it.table.add(it.meshes.find(mesh)?, &records)).unwrap_or_default().into()
    }

    #[func]
    fn add_multimesh(&mut self, multimesh: Option<Gd<MultiMesh>>) -> PackedInt64Array {
        let add = |it: &mut Contents| it.add_multimesh(&multimesh.ok_or("the MultiMesh is null")?);
        self.attempt("add_multimesh", add).unwrap_or_default().into()
    }

    #[func]
    fn set_instance_transform(&mut self, id: i64, transform: Transform3D) -> bool {
        self.attempt("set_instance_transform", |it| it.table.set_transforms(&[id], &[rows_of(transform)])).is_some()
    }

    #[func]
    fn set_instance_transforms(&mut self, ids: PackedInt64Array, transforms: Array<Transform3D>) -> bool {
        let rows: Vec<_> = transforms.iter_shared().map(rows_of).collect();
        self.attempt("set_instance_transforms", |it| it.table.set_transforms(ids.as_slice(), &rows)).is_some()
    }

    #[func]
    fn set_instance_color(&mut self, id: i64, color: Color) -> bool {
        let set = |it: &mut Contents| {
            it.table.edit(id)?.color = channels_of(color);
            it.extras.colors = true;
            Ok(())
        };
        self.attempt("set_instance_color", set).is_some()
    }

    #[func]
    fn set_instance_custom_data(&mut self, id: i64, data: Color) -> bool {
        let set = |it: &mut Contents| {
            it.table.edit(id)?.custom = channels_of(data);
            it.extras.custom = true;
            Ok(())
        };
        self.attempt("set_instance_custom_data", set).is_some()
    }

    #[func]
    fn get_instance_transform(&mut self, id: i64) -> Transform3D {
        self.attempt("get_instance_transform", |it| Ok(it.table.record(id)?.transform())).unwrap_or_default()
    }

    #[func]
    fn get_instance_color(&mut self, id: i64) -> Color {
        self.attempt("get_instance_color", |it| Ok(color_of(it.table.record(id)?.color))).unwrap_or_default()
    }

    #[func]
    fn get_instance_custom_data(&mut self, id: i64) -> Color {
        self.attempt("get_instance_custom_data", |it| Ok(color_of(it.table.record(id)?.custom))).unwrap_or_default()
    }

    #[func]
    fn remove_instance(&mut self, id: i64) -> bool {
        self.attempt("remove_instance", |it| it.table.remove(&[id])).is_some()
    }

    #[func]
    fn remove_instances(&mut self, ids: PackedInt64Array) -> bool {
        self.attempt("remove_instances", |it| it.table.remove(ids.as_slice())).is_some()
    }

    #[func]
    fn clear_instances(&mut self) {
        self.contents().table.clear();
    }

    #[func]
    fn has_instance(&mut self, id: i64) -> bool {
        self.contents().table.find(id).is_ok()
    }

    #[func]
    fn get_instance_count(&mut self) -> i64 {
        self.contents().table.len() as i64
    }

    #[func]
    fn get_statistics(&self) -> VarDictionary {
        let report = self.report.lock();
        let cameras = &report.cameras;
        vdict! {
            "is_culled": report.is_culled,
            "instances": cameras.instances,
            "drawn": cameras.drawn_early,
            "outside": cameras.rejected_frustum,
            "too_small": cameras.rejected_size,
            "hidden": cameras.rejected_occlusion,
            "scouted": report.scouted,
            "casters": report.casters,
        }
    }

    #[func]
    fn get_multimeshes(&self, of_shadows: bool) -> Array<Rid> {
        self.report.lock().multimeshes[usize::from(of_shadows)].iter().copied().collect()
    }
}

fn color_of([r, g, b, a]: [f32; 4]) -> Color {
    Color { r, g, b, a }
}
