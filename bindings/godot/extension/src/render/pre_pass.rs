//! Makes Godot draw a depth pre-pass in a project that has turned it off.
//!
//! It does so whenever an opaque material uses the stencil. The opaque pass of such a project tests and writes depth
//! by itself, so late instances can join it.

use crate::{Held, server};
use godot::{
    classes::rendering_server::{ArrayType, InstanceFlags, PrimitiveType, ShadowCastingSetting},
    obj::EngineEnum,
    prelude::*,
};

pub struct PrePass {
    /// In the order in which they are freed.
    held: [Held; 4],
}

impl PrePass {
    pub fn new(scenario: Rid) -> Self {
        let mut server = server();
        let (shader, material, mesh) = (server.shader_create(), server.material_create(), server.mesh_create());
        server.shader_set_code(shader, "shader_type spatial; render_mode unshaded; stencil_mode write, 0;");
        server.material_set_shader(material, shader);
        // A triangle with no area.
        let mut arrays = VarArray::new();
        arrays.resize(ArrayType::MAX.ord() as usize, &Variant::nil());
        arrays.set(0, &PackedVector3Array::from([Vector3::ZERO; 3]).to_variant());
        server.mesh_add_surface_from_arrays(mesh, PrimitiveType::TRIANGLES, &arrays);
        server.mesh_surface_set_material(mesh, 0, material);
        let instance = server.instance_create2(mesh, scenario);
        server.instance_set_ignore_culling(instance, true);
        server.instance_set_extra_visibility_margin(instance, 1.0);
        server.instance_geometry_set_cast_shadows_setting(instance, ShadowCastingSetting::OFF);
        server.instance_geometry_set_flag(instance, InstanceFlags::USE_BAKED_LIGHT, false);
        Self { held: [instance, mesh, material, shader].map(Held) }
    }

    pub fn set_forced(&self, is_forced: bool) {
        server().instance_set_visible(self.held[0].0, is_forced);
    }
}
