//! A MultiMesh of the rendering server, with the instance that shows it.

use super::gpu::server;
use crate::updates::{Appearance, Extras};
use godot::{
    classes::rendering_server::{InstanceFlags, MultimeshTransformFormat, ShadowCastingSetting},
    obj::EngineEnum,
    prelude::*,
};

/// Keeps Godot's own LOD at the finest. It would swap the index array under an indirect command.
const FINEST: f32 = 1e12;

pub struct Drawable {
    pub multimesh: Rid,
    instance: Rid,
    shown: Option<(Appearance, ShadowCastingSetting)>,
}

impl Drawable {
    pub fn new(mesh: Rid, capacity: u32, extras: Extras, is_indirect: bool) -> Self {
        let mut server = server();
        let (multimesh, instance) = (server.multimesh_create(), server.instance_create());
        server
            .multimesh_allocate_data_ex(multimesh, capacity as i32, MultimeshTransformFormat::TRANSFORM_3D)
            .color_format(extras.colors)
            .custom_data_format(extras.custom)
            .use_indirect(is_indirect)
            .done();
        server.multimesh_set_mesh(multimesh, mesh);
        server.instance_set_base(instance, multimesh);
        if is_indirect {
            server.instance_geometry_set_lod_bias(instance, FINEST);
            // Global illumination would take in whatever the camera happened to see.
            server.instance_geometry_set_flag(instance, InstanceFlags::USE_BAKED_LIGHT, false);
        }
        Self { multimesh, instance, shown: None }
    }

    /// It also has the lights that keep their shadow maps draw them again.
    pub fn set_bounds(&self, bounds: Aabb) {
        server().multimesh_set_custom_aabb(self.multimesh, bounds);
    }

    pub fn hide(&mut self) {
        if self.shown.take().is_some() {
            server().instance_set_scenario(self.instance, Rid::Invalid);
        }
    }

    pub fn show(&mut self, appearance: &Appearance, shadows: ShadowCastingSetting) {
        let (before, instance, mut server) = (self.shown.replace((*appearance, shadows)), self.instance, server());
        if before.is_none_or(|(before, _)| before.transform != appearance.transform) {
            server.instance_set_transform(instance, appearance.transform);
        }
        if before.map(|(before, cast)| (Appearance { transform: appearance.transform, ..before }, cast)) == self.shown {
            return;
        }
        let ([begin, end, begin_margin, end_margin], fade) = appearance.visibility_range;
        let fade = EngineEnum::from_ord(fade);
        server.instance_set_scenario(instance, appearance.scenario);
        server.instance_set_layer_mask(instance, appearance.layers);
        server.instance_set_extra_visibility_margin(instance, appearance.margin);
        server.instance_set_pivot_data(instance, appearance.sorting.0, appearance.sorting.1);
        server.instance_geometry_set_cast_shadows_setting(instance, shadows);
        server.instance_geometry_set_material_override(instance, appearance.material_override);
        server.instance_geometry_set_material_overlay(instance, appearance.material_overlay);
        server.instance_geometry_set_transparency(instance, appearance.transparency);
        server.instance_geometry_set_visibility_range(instance, begin, end, begin_margin, end_margin, fade);
        if before.is_none() {
            server.instance_teleport(instance);
        }
    }
}

impl Drop for Drawable {
    fn drop(&mut self) {
        server().free_rid(self.instance);
        server().free_rid(self.multimesh);
    }
}
