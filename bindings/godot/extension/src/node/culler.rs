//! The node that culls other nodes.

use super::{Link, Settings, setting::Setting};
use godot::{classes::notify::Node3DNotification, prelude::*};

/// Culls the instances of every [MultiMeshInstance3D] below it.
///
/// That includes the nodes that are made while the game runs, so scatter and terrain tools need no change. The nodes
/// keep their type and their properties. A [CullisMultiMesh3D], and a node below another culler, follow their own
/// settings.
#[derive(GodotClass)]
#[class(init, tool, base = Node3D)]
pub struct CullisCuller3D {
    /// See [member CullisMultiMesh3D.culling].
    #[export]
    #[init(val = Setting(true))]
    culling: Setting<bool>,
    /// See [member CullisMultiMesh3D.occlusion].
    #[export]
    #[init(val = Setting(true))]
    occlusion: Setting<bool>,
    /// See [member CullisMultiMesh3D.allow_late_shading].
    #[export]
    allow_late_shading: Setting<bool>,
    /// See [member CullisMultiMesh3D.cull_shadows].
    #[export]
    #[init(val = Setting(true))]
    cull_shadows: Setting<bool>,
    /// See [member CullisMultiMesh3D.can_rest].
    #[export]
    #[init(val = Setting(true))]
    can_rest: Setting<bool>,
    /// See [member CullisMultiMesh3D.freeze].
    #[export]
    #[var(usage_flags = [EDITOR])]
    freeze: Setting<bool>,
    /// See [member CullisMultiMesh3D.draw_distance].
    #[export(range = (0.0, 4096.0, 0.01, or_greater, suffix = "m"))]
    draw_distance: Setting<f32>,

    link: Link,
    base: Base<Node3D>,
}

#[godot_api]
impl INode3D for CullisCuller3D {
    // A script's `_enter_tree` would replace ours.
    fn on_notification(&mut self, what: Node3DNotification) {
        if what == Node3DNotification::ENTER_TREE {
            self.link.join(self.base().clone().upcast());
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.get_warnings()
    }
}

#[godot_api]
impl CullisCuller3D {
    /// The sums over the nodes that it culls. See [method CullisMultiMesh3D.get_statistics].
    #[func]
    fn get_statistics(&self) -> VarDictionary {
        self.link.statistics()
    }

    /// What keeps the nodes below it from being culled, and how to get that back. The editor shows the same.
    #[func]
    fn get_warnings(&self) -> PackedStringArray {
        self.link.warnings()
    }

    pub(super) fn settings(&self) -> Settings {
        Settings {
            culling: self.culling.0,
            occlusion: self.occlusion.0,
            allow_late_shading: self.allow_late_shading.0,
            cull_shadows: self.cull_shadows.0,
            can_rest: self.can_rest.0,
            freeze: self.freeze.0,
            draw_distance: self.draw_distance.0.max(0.0),
            lod_camera: None,
            has_lods: false,
            is_polled: false,
        }
    }
}
