//! Twins: copies of opaque materials that draw the same pixels in the transparent pass.
//!
//! Godot's opaque pass shades only what its depth pre-pass drew, and the late phase comes between the two.

use super::{
    material::Materials,
    shader_code::{Code, Limiter},
    stock_shader::StockShader,
};
use crate::server;
use godot::{
    classes::{BaseMaterial3D, Material, Shader, ShaderMaterial},
    prelude::*,
};
use std::{collections::HashMap, sync::Arc};

/// What Godot draws a surface with if that has no material.
const DEFAULT: &str = "shader_type spatial; void fragment() { ALBEDO = vec3(0.6); METALLIC = 0.2; ROUGHNESS = 0.8; }";

/// The shader of a twin, with the names of its uniforms.
#[derive(Clone)]
pub struct TwinShader(Gd<Shader>, Arc<[StringName]>);

impl TwinShader {
    pub fn new(original: &str) -> Self {
        let mut shader = Shader::new_gd();
        let original = if original.trim().is_empty() { DEFAULT } else { original };
        shader.set_code(&Code::new(original).twin(Limiter::of_project()));
        let list = shader.get_shader_uniform_list();
        let names = list.iter_shared().map(|it| StringName::from(&it.to::<VarDictionary>().at("name").stringify()));
        Self(shader, names.collect())
    }

    /// A visual shader keeps its textures there.
    pub fn with_default_textures(mut self, original: &Gd<Shader>) -> Self {
        for name in self.1.iter() {
            if let Some(texture) = original.get_default_texture_parameter(name) {
                self.0.set_default_texture_parameter(name, &texture);
            }
        }
        self
    }
}

#[derive(Default)]
struct Twin {
    /// Of a stock material.
    question: Option<StockShader>,
    /// The stock shader that it was made from.
    source: Option<Rid>,
    made: Option<(TwinShader, Gd<ShaderMaterial>)>,
    /// It has followed the original in this frame.
    is_current: bool,
}

#[derive(Default)]
pub struct Twins {
    /// By their originals.
    twins: HashMap<InstanceId, Twin>,
    of_default: Option<Gd<Material>>,
}

impl Twins {
    pub fn end_frame(&mut self) {
        self.twins.retain(|id, twin| std::mem::take(&mut twin.is_current) || id.lookup_validity());
    }

    pub fn of_default(&mut self) -> Gd<Material> {
        self.of_default.get_or_insert_with(|| drawn_first(&TwinShader::new(DEFAULT)).upcast()).clone()
    }

    /// Of the first pass of an opaque material. A stock material has none in the frame in which its shader changes.
    pub fn get(&mut self, original: Option<&Gd<Material>>, materials: &mut Materials) -> Option<Gd<Material>> {
        let Some(original) = original else { return Some(self.of_default()) };
        let mut twin = self.twins.remove(&original.instance_id()).unwrap_or_default();
        if !std::mem::replace(&mut twin.is_current, true) {
            let shader = match original.clone().try_cast::<BaseMaterial3D>().map_err(Gd::try_cast::<ShaderMaterial>) {
                Ok(stock) => self.stock_shader(&stock, &mut twin),
                Err(Ok(custom)) => match custom.get_shader() {
                    Some(shader) => Some(materials.twin_of(&shader)),
                    None => return Some(self.of_default()),
                },
                Err(Err(_)) => None,
            };
            let known = twin.made.take().filter(|(known, _)| shader.as_ref().is_some_and(|it| it.0 == known.0));
            twin.made = known.or_else(|| shader.map(|shader| (shader.clone(), drawn_first(&shader))));
            twin.made.iter().for_each(|(shader, made)| copy_uniforms(original.get_rid(), made.get_rid(), shader));
        }
        let made = twin.made.as_ref().map(|(_, made)| made.clone().upcast());
        self.twins.insert(original.instance_id(), twin);
        made
    }

    fn stock_shader(&self, original: &Gd<BaseMaterial3D>, twin: &mut Twin) -> Option<TwinShader> {
        if !twin.question.as_ref().is_some_and(|question| question.still_holds(original)) {
            twin.question = Some(StockShader::ask(original));
        }
        let source = twin.question.as_ref()?.answer()?;
        let mut all = std::iter::once(&*twin).chain(self.twins.values());
        let known = all.find_map(|it| it.made.as_ref().filter(|_| it.source == Some(source))).map(|it| it.0.clone());
        twin.source = Some(source);
        known.or_else(|| Some(TwinShader::new(&server().shader_get_code(source).to_string())))
    }
}

/// The server's values are copied, since a script may set them there.
fn copy_uniforms(from: Rid, to: Rid, TwinShader(_, names): &TwinShader) {
    let names = names.clone();
    server().call_on_render_thread(&Callable::from_sync_fn("cullis_follow", move |_| {
        let mut server = server();
        for name in names.iter() {
            let value = server.material_get_param(from, name);
            if server.material_get_param(to, name) != value {
                server.material_set_param(to, name, &value);
            }
        }
    }));
}

fn drawn_first(TwinShader(shader, _): &TwinShader) -> Gd<ShaderMaterial> {
    let mut material = ShaderMaterial::new_gd();
    material.set_shader(shader);
    material.set_render_priority(Material::RENDER_PRIORITY_MIN);
    material
}
