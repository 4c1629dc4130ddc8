//! Finds the shader that Godot has written for a stock material.
//!
//! Godot tells that only to the editor's shader viewer, which is any node in a certain group, and only once the frame's
//! deferred calls run.

use godot::{
    classes::{BaseMaterial3D, Engine, node::InternalMode},
    prelude::*,
};

const VIEWERS: &str = "_native_shader_source_visualizer";

#[derive(GodotClass)]
#[class(init, internal, base = Node)]
struct CullisShaderListener {
    #[init(val = Rid::Invalid)]
    shader: Rid,
}

#[godot_api]
impl CullisShaderListener {
    #[func(gd_self)]
    fn listen(mut this: Gd<Self>, mut material: Gd<BaseMaterial3D>) {
        let tree = Engine::singleton().get_main_loop().and_then(|main| main.try_cast::<SceneTree>().ok());
        if let Some(mut root) = tree.and_then(|tree| tree.get_root()) {
            this.add_to_group(VIEWERS);
            root.add_child_ex(&this).internal(InternalMode::BACK).done();
            material.inspect_native_shader_code();
            root.remove_child(&this);
        }
    }

    #[func]
    fn _inspect_shader(&mut self, shader: Rid) {
        self.shader = shader;
    }
}

/// A question about a material, as it is now.
pub struct StockShader {
    listener: Gd<CullisShaderListener>,
    /// The values that Godot chooses a shader by. It tells of no change.
    switches: Vec<(StringName, Variant)>,
}

impl StockShader {
    pub fn ask(material: &Gd<BaseMaterial3D>) -> Self {
        let mut listener = CullisShaderListener::new_alloc();
        // A script may force a frame while the root takes no child.
        listener.call_deferred("listen", vslice![material]);
        let properties = material.get_property_list();
        let is_switch = |it: &VarDictionary| {
            [VariantType::BOOL, VariantType::INT, VariantType::OBJECT].contains(&it.at("type").to())
                && it.at("usage").to::<u64>() != 0
        };
        let names = properties.iter_shared().filter(is_switch).map(|it| StringName::from(&it.at("name").stringify()));
        Self { listener, switches: names.map(|name| (name.clone(), switch(material, &name))).collect() }
    }

    pub fn still_holds(&self, material: &Gd<BaseMaterial3D>) -> bool {
        self.switches.iter().all(|(name, value)| switch(material, name) == *value)
    }

    pub fn answer(&self) -> Option<Rid> {
        Some(self.listener.bind().shader).filter(Rid::is_valid)
    }
}

impl Drop for StockShader {
    fn drop(&mut self) {
        self.listener.clone().free();
    }
}

/// Of a texture, only whether there is one counts.
fn switch(material: &Gd<BaseMaterial3D>, name: &StringName) -> Variant {
    let value = material.get(name);
    if value.get_type() == VariantType::INT { value } else { value.booleanize().to_variant() }
}
