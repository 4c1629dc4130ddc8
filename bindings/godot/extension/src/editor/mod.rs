//! The editor's action that turns nodes into culled ones. Godot loads it with the extension.

mod conversion;
mod groups;
mod ties;

use godot::{
    classes::{
        EditorContextMenuPlugin, EditorInterface, EditorPlugin, IEditorContextMenuPlugin, IEditorPlugin,
        editor_context_menu_plugin::ContextMenuSlot,
    },
    prelude::*,
};

const ACTION: &str = "Convert to Culled Nodes";

#[derive(GodotClass)]
#[class(init, tool, internal, base = EditorPlugin)]
struct CullisEditorPlugin {
    menu: Option<Gd<CullisSceneTreeMenu>>,
    base: Base<EditorPlugin>,
}

#[godot_api]
impl IEditorPlugin for CullisEditorPlugin {
    fn enter_tree(&mut self) {
        let menu = self.menu.insert(CullisSceneTreeMenu::new_gd()).clone();
        self.base_mut().add_context_menu_plugin(ContextMenuSlot::SCENE_TREE, &menu);
        self.base_mut().add_tool_menu_item(ACTION, &Callable::from_object_method(&menu, "convert_selection"));
    }

    fn exit_tree(&mut self) {
        self.base_mut().remove_tool_menu_item(ACTION);
        if let Some(menu) = self.menu.take() {
            self.base_mut().remove_context_menu_plugin(&menu);
        }
    }
}

#[derive(GodotClass)]
#[class(init, tool, internal, base = EditorContextMenuPlugin)]
struct CullisSceneTreeMenu {
    base: Base<EditorContextMenuPlugin>,
}

#[godot_api]
impl IEditorContextMenuPlugin for CullisSceneTreeMenu {
    fn popup_menu(&mut self, _paths: PackedStringArray) {
        if selection().iter().any(conversion::has_meshes) {
            let convert = self.to_gd().callable("convert_selection").unbind(1);
            self.base_mut().add_context_menu_item(ACTION, &convert);
        }
    }
}

#[godot_api]
impl CullisSceneTreeMenu {
    #[func]
    fn convert_selection(&self) {
        let editor = EditorInterface::singleton();
        let (Some(root), Some(history)) = (editor.get_edited_scene_root(), editor.get_editor_undo_redo()) else {
            return;
        };
        let notes = conversion::convert(ACTION, &selection(), &root, history);
        notes.iter().for_each(|note| godot_print!("Cullis: {note}"));
        if let Some(mut toaster) = editor.get_editor_toaster().filter(|_| !notes.is_empty()) {
            toaster.push_toast(&format!(
                "Cullis: {}{}",
                notes[0],
                if notes.len() > 1 { " The output has more." } else { "" }
            ));
        }
    }
}

/// Less the nodes that are below another selected one.
fn selection() -> Vec<Gd<Node>> {
    let selection = EditorInterface::singleton().get_selection();
    selection.map_or_else(Vec::new, |mut selection| selection.get_top_selected_nodes().iter_shared().collect())
}

fn subtree(node: &Gd<Node>) -> Vec<Gd<Node>> {
    let mut all = vec![node.clone()];
    for at in 0.. {
        let Some(node) = all.get(at) else { break };
        all.extend(node.get_children().iter_shared().collect::<Vec<_>>());
    }
    all
}
