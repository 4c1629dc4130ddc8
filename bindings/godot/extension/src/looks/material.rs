//! What a material does that culling must know of.

use super::{shader_code::Code, twin::TwinShader, watched::Watched};
use crate::server;
use godot::{
    classes::{
        BaseMaterial3D, Material, Shader, ShaderMaterial,
        base_material_3d::{
            AlphaAntiAliasing, BillboardMode, BlendMode, DepthDrawMode, DepthTest, DistanceFadeMode, Feature, Flags,
            StencilMode, Transparency,
        },
    },
    prelude::*,
};
use std::collections::HashMap;

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq)]
    pub struct Traits: u32 {
        const OPAQUE = 1;
        /// It is drawn in the transparent pass.
        const BLENDED = 1 << 1;
        /// It is blended, and in the depth pre-pass too.
        const BLENDED_WITH_DEPTH = 1 << 2;
        /// An opaque material is drawn over another.
        const OPAQUE_NEXT_PASS = 1 << 3;
        /// A shader moves its vertices.
        const MOVES = 1 << 4;
        /// It puts vertices where no bounds can follow.
        const UNBOUNDED = 1 << 5;
        const READS_INSTANCE_ID = 1 << 6;
        /// What is before it need not hide it, or it has no twin.
        const SHOWS_THROUGH = 1 << 7;
        const WIREFRAME = 1 << 8;
        /// It reads the colours or the depth of the opaque pass.
        const READS_SCREEN = 1 << 9;
        const READS_NORMALS = 1 << 10;
        const SCATTERS = 1 << 11;
        const STENCIL = 1 << 12;
        /// It has the lowest render priority, so nothing can be drawn before it.
        const DRAWN_FIRST = 1 << 13;
        const NOT_BILLBOARD = 1 << 14;
    }
}

impl Traits {
    pub fn pass(is_blended: bool, has_depth: bool) -> Self {
        match (is_blended, has_depth) {
            (false, _) => Self::OPAQUE,
            (true, false) => Self::BLENDED,
            (true, true) => Self::BLENDED_WITH_DEPTH,
        }
    }
}

const UNBOUNDED: [Flags; 5] = [
    Flags::FIXED_SIZE,
    Flags::USE_POINT_SIZE,
    Flags::USE_Z_CLIP_SCALE,
    Flags::USE_FOV_OVERRIDE,
    Flags::PARTICLE_TRAILS_MODE,
];

/// What some materials do, taken together.
#[derive(Clone, Default)]
pub struct Finish {
    pub traits: Traits,
    pub grow: f32,
    /// By how much billboards may lengthen a vector: those that ignore an instance's scale, and those that keep it.
    billboards: [f32; 2],
    pub instance_uniforms: Vec<StringName>,
}

impl Finish {
    fn new(traits: Traits) -> Self {
        Self { traits: traits | Traits::NOT_BILLBOARD, ..Self::default() }
    }

    pub fn merge(&mut self, other: Self) {
        self.traits |= other.traits;
        self.grow = self.grow.max(other.grow);
        self.billboards = [0, 1].map(|at| self.billboards[at].max(other.billboards[at]));
        for name in other.instance_uniforms {
            if !self.instance_uniforms.contains(&name) {
                self.instance_uniforms.push(name);
            }
        }
    }

    pub fn add_pass(&mut self, next: Self) {
        if next.traits.contains(Traits::OPAQUE) {
            self.traits |= Traits::OPAQUE_NEXT_PASS;
        }
        self.merge(next);
    }

    /// See [`Shape::radii`](crate::updates::Shape::radii).
    pub fn radii(&self, radius: f32) -> [f32; 2] {
        let [fixed, mut scaled] = self.billboards;
        if fixed + scaled > 0.0 && self.traits.contains(Traits::NOT_BILLBOARD) {
            // A sheared basis lengthens a vector by up to this much more than its longest axis.
            scaled = 3f32.sqrt();
        }
        [fixed * radius, scaled * radius]
    }
}

struct ReadShader {
    watched: Watched,
    revision: Option<u32>,
    finish: Finish,
    /// It is made when it is first needed.
    twin: Option<TwinShader>,
}

#[derive(Default)]
pub struct Materials {
    shaders: HashMap<InstanceId, ReadShader>,
    /// This frame's.
    finishes: HashMap<InstanceId, Finish>,
}

impl Materials {
    pub fn end_frame(&mut self) {
        self.finishes.clear();
        self.shaders.retain(|id, _| id.lookup_validity());
    }

    /// Of the material and its further passes. `None` is Godot's default material.
    pub fn finish(&mut self, material: Option<&Gd<Material>>) -> Finish {
        let Some(material) = material else { return Finish::new(Traits::OPAQUE) };
        if let Some(known) = self.finishes.get(&material.instance_id_unchecked()) {
            return known.clone();
        }
        let mut finish = self.first_pass(material);
        if let Some(next) = material.get_next_pass() {
            finish.add_pass(self.finish(Some(&next)));
        }
        self.finishes.insert(material.instance_id_unchecked(), finish.clone());
        finish
    }

    pub fn first_pass(&mut self, material: &Gd<Material>) -> Finish {
        let mut finish = match material.clone().try_cast::<BaseMaterial3D>().map_err(Gd::try_cast::<ShaderMaterial>) {
            Ok(stock) => of_stock(&stock),
            Err(Ok(custom)) => match custom.get_shader() {
                Some(shader) => self.read(&shader).finish.clone(),
                None => Finish::new(Traits::OPAQUE),
            },
            Err(Err(_)) => Finish::new(Traits::OPAQUE | Traits::UNBOUNDED),
        };
        if material.get_render_priority() == Material::RENDER_PRIORITY_MIN {
            finish.traits |= Traits::DRAWN_FIRST;
        }
        finish
    }

    /// The shader as it is drawn in the transparent pass.
    pub fn twin_of(&mut self, shader: &Gd<Shader>) -> TwinShader {
        let make = || TwinShader::new(&text_of(shader)).with_default_textures(shader);
        self.read(shader).twin.get_or_insert_with(make).clone()
    }

    fn read(&mut self, shader: &Gd<Shader>) -> &mut ReadShader {
        // This has a visual shader write its code.
        shader.get_rid();
        let known = self.shaders.entry(shader.instance_id()).or_insert_with(|| {
            let watched = Watched::new(shader.clone().upcast());
            ReadShader { watched, revision: None, finish: Finish::default(), twin: None }
        });
        if known.revision.replace(known.watched.revision()) != known.revision {
            let text = text_of(shader);
            let code = Code::new(&text);
            let instance_uniforms = code.instance_uniforms().map(StringName::from).collect();
            (known.finish, known.twin) = (Finish { instance_uniforms, ..Finish::new(code.traits()) }, None);
        }
        known
    }
}

/// With its includes and macros expanded. Only the server has that text, and a headless one does not keep it.
fn text_of(shader: &Gd<Shader>) -> String {
    let text = shader.get_code().to_string();
    if text.contains('#') { server().shader_get_code(shader.get_rid()).to_string() } else { text }
}

fn of_stock(stock: &Gd<BaseMaterial3D>) -> Finish {
    let transparency = stock.get_transparency();
    let is_cut_out = [Transparency::ALPHA_SCISSOR, Transparency::ALPHA_HASH].contains(&transparency);
    let is_antialiased = is_cut_out && stock.get_alpha_antialiasing() != AlphaAntiAliasing::OFF;
    let has_alpha = transparency != Transparency::DISABLED
        || stock.get_flag(Flags::USE_SHADOW_TO_OPACITY)
        || stock.get_distance_fade() == DistanceFadeMode::PIXEL_ALPHA;
    let reads_screen = stock.get_feature(Feature::REFRACTION) || stock.is_proximity_fade_enabled();
    let shows_through = stock.get_flag(Flags::DISABLE_DEPTH_TEST) || stock.get_depth_test() != DepthTest::DEFAULT;
    let has_no_depth = shows_through || stock.get_depth_draw_mode() == DepthDrawMode::DISABLED;
    let has_stencil = stock.get_stencil_mode() != StencilMode::DISABLED;
    let is_blended = (has_alpha && (!is_cut_out || is_antialiased))
        || stock.get_blend_mode() != BlendMode::MIX
        || reads_screen
        || has_no_depth;
    let has_depth = (is_antialiased || transparency == Transparency::ALPHA_DEPTH_PRE_PASS) && !has_no_depth;

    let mut finish = Finish::new(Traits::pass(is_blended, has_depth));
    finish.traits.set(Traits::READS_SCREEN, reads_screen);
    finish
        .traits
        .set(Traits::SHOWS_THROUGH, shows_through || has_stencil || stock.get_flag(Flags::USE_SHADOW_TO_OPACITY));
    finish.traits.set(Traits::STENCIL, has_stencil);
    finish.traits.set(Traits::SCATTERS, stock.get_feature(Feature::SUBSURFACE_SCATTERING));
    finish.traits.set(Traits::UNBOUNDED, UNBOUNDED.iter().any(|&flag| stock.get_flag(flag)));
    if stock.is_grow_enabled() {
        finish.grow = stock.get_grow().abs();
    }
    let billboard = stock.get_billboard_mode();
    if billboard != BillboardMode::DISABLED {
        // Under a camera that rolls, the two level axes of a Y billboard are not at right angles.
        let stretch = if billboard == BillboardMode::FIXED_Y { 2f32.sqrt() } else { 1.0 };
        finish.billboards[usize::from(stock.get_flag(Flags::BILLBOARD_KEEP_SCALE))] = stretch;
        finish.traits -= Traits::NOT_BILLBOARD;
    }
    finish
}
