//! The node that a user puts in a scene.

mod import;
mod material;
mod meshes;
mod methods;
mod table;

use crate::{
    Result,
    director::Director,
    updates::{Appearance, Extras, NodeUpdate, Report, Settings},
};
use godot::{
    classes::{Camera3D, GeometryInstance3D, IGeometryInstance3D, Material, Mesh, MultiMesh},
    obj::EngineEnum,
    prelude::*,
};
use parking_lot::Mutex;
use std::sync::Arc;

/// Draws many instances as a `MultiMeshInstance3D` does, less those that cannot be seen.
#[derive(GodotClass)]
#[class(init, tool, base = GeometryInstance3D)]
pub struct CullisMultiMesh3D {
    #[export]
    #[var(get, set = set_multimesh)]
    multimesh: Option<Gd<MultiMesh>>,
    #[export]
    #[init(val = true)]
    culling: bool,
    #[export(flags_3d_render)]
    #[init(val = (1 << 20) - 1)]
    occluder_layers: u32,
    #[export]
    #[init(val = true)]
    cull_shadows: bool,
    #[export]
    #[init(val = true)]
    stable_order: bool,
    #[export]
    #[var(get = get_lod_camera, set)]
    lod_camera: Option<Gd<Camera3D>>,

    /// `multimesh` is read at its first use, since scripts often fill one after they assign it.
    is_unread: bool,
    contents: Contents,
    report: Arc<Mutex<Report>>,
    director: Option<Gd<Director>>,
    base: Base<GeometryInstance3D>,
}

#[derive(Default)]
struct Contents {
    meshes: meshes::Meshes,
    table: table::Table,
    extras: Extras,
}

impl Contents {
    fn add_multimesh(&mut self, multimesh: &Gd<MultiMesh>) -> Result<Vec<i64>> {
        let (records, extras) = import::records(multimesh)?;
        self.table.check_room(records.len())?;
        let mesh = self.meshes.find_or_add(Some(multimesh.get_mesh().ok_or("the MultiMesh has no mesh")?))?;
        self.extras.colors |= extras.colors;
        self.extras.custom |= extras.custom;
        self.table.add(mesh, &records)
    }
}

#[godot_api]
impl IGeometryInstance3D for CullisMultiMesh3D {
    fn enter_tree(&mut self) {
        if self.director.is_none() {
            self.director = self.base().get_tree().map(|tree| Director::join(self.base().instance_id(), tree));
        }
    }
}

#[godot_api]
impl CullisMultiMesh3D {
    #[func]
    fn set_multimesh(&mut self, multimesh: Option<Gd<MultiMesh>>) {
        self.contents.table.restart();
        (self.contents.meshes, self.contents.extras) = (meshes::Meshes::default(), Extras::default());
        (self.multimesh, self.is_unread) = (multimesh, true);
    }

    /// Godot may have freed it.
    #[func]
    fn get_lod_camera(&self) -> Option<Gd<Camera3D>> {
        self.lod_camera.as_ref().filter(|camera| camera.is_instance_valid()).cloned()
    }

    fn contents(&mut self) -> &mut Contents {
        if std::mem::take(&mut self.is_unread)
            && let Some(multimesh) = &self.multimesh
            && let Err(error) = self.contents.add_multimesh(multimesh)
        {
            godot_error!("CullisMultiMesh3D.multimesh: {error}");
        }
        &mut self.contents
    }

    /// Runs a script's call, and prints what was wrong with it.
    fn attempt<T>(&mut self, method: &str, call: impl FnOnce(&mut Contents) -> Result<T>) -> Option<T> {
        call(self.contents()).inspect_err(|error| godot_error!("CullisMultiMesh3D.{method}: {error}")).ok()
    }

    pub fn meshes(&self) -> Vec<Gd<Mesh>> {
        self.contents.meshes.all().collect()
    }

    pub fn take_update(&mut self, scenario: Rid) -> NodeUpdate {
        let mut base = self.base().clone();
        let (replacement, overlay) = (base.get_material_override(), base.get_material_overlay());
        let rid = |material: &Option<Gd<Material>>| material.as_ref().map_or(Rid::Invalid, |it| it.get_rid());
        let range = [
            base.get_visibility_range_begin(),
            base.get_visibility_range_end(),
            base.get_visibility_range_begin_margin(),
            base.get_visibility_range_end_margin(),
        ];
        let appearance = Appearance {
            scenario,
            transform: base.get_global_transform_interpolated(),
            layers: base.get_layer_mask(),
            shadows: EngineEnum::from_ord(base.get_cast_shadows_setting().ord()),
            material_override: rid(&replacement),
            material_overlay: rid(&overlay),
            transparency: base.get_transparency(),
            sorting: (base.get_sorting_offset(), base.is_sorting_use_aabb_center()),
            visibility_range: (range, base.get_visibility_range_fade_mode().ord()),
            margin: base.get_extra_cull_margin(),
        };
        let settings = Settings {
            culling: self.culling,
            occluder_layers: if base.is_ignoring_occlusion_culling() { 0 } else { self.occluder_layers },
            cull_shadows: self.cull_shadows,
            stable_order: self.stable_order,
            lod_bias: base.get_lod_bias(),
            lod_camera: self.lod_camera.as_ref().map_or(0, |camera| camera.instance_id_unchecked().to_i64()),
        };
        let report = Arc::downgrade(&self.report);
        let Contents { meshes, table, extras } = self.contents();
        let shapes = meshes.shapes(replacement, overlay, appearance.margin);
        NodeUpdate { report, appearance, settings, extras: *extras, shapes, changes: table.take_changes() }
    }
}
