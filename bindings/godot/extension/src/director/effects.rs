//! A user's compositor effects. The `godot` crate leaves their classes out, so they are read by name.

use godot::{classes::rendering_server::CompositorEffectCallbackType, obj::EngineEnum, prelude::*};

pub struct Effect {
    pub rid: Rid,
    /// `None` if it is not enabled.
    pub moment: Option<CompositorEffectCallbackType>,
    pub needs_motion_vectors: bool,
    pub needs_normals: bool,
    pub needs_specular: bool,
}

/// Of a `Camera3D` or a `WorldEnvironment`.
pub fn compositor_of(node: &Node) -> Option<Gd<Resource>> {
    node.get("compositor").try_to().ok()
}

pub fn effects_of(compositor: Gd<Resource>) -> Vec<Effect> {
    let effects = compositor.get("compositor_effects");
    let count = effects.call("size", &[]).to::<i64>();
    // The inspector leaves empty places in the array.
    let effects = (0..count).filter_map(|at| effects.call("get", vslice![at]).try_to::<Gd<Resource>>().ok());
    let read = |effect: Gd<Resource>| {
        let is_enabled = effect.get("enabled").booleanize();
        let needs = |name: &str| is_enabled && effect.get(name).booleanize();
        Effect {
            rid: effect.get_rid(),
            moment: is_enabled.then(|| EngineEnum::from_ord(effect.get("effect_callback_type").to())),
            needs_motion_vectors: needs("needs_motion_vectors"),
            needs_normals: needs("needs_normal_roughness"),
            needs_specular: needs("needs_separate_specular"),
        }
    };
    effects.map(read).collect()
}
