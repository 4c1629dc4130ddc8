//! Has Godot call the addon after a viewport's depth pre-pass.
//!
//! A camera gets a compositor of the server's, with the addon's effect before the user's own. No resource changes.

use super::{effects::compositor_of, observers::Viewer};
use crate::{Held, render::Renderer, server};
use godot::{
    classes::{Camera3D, rendering_server::CompositorEffectCallbackType},
    prelude::*,
};
use std::collections::HashMap;

struct Hook {
    camera: Gd<Camera3D>,
    compositor: Held,
    effect: Held,
    /// All that the compositor has.
    effects: Vec<Rid>,
    is_wanted: bool,
}

impl Drop for Hook {
    fn drop(&mut self) {
        if self.camera.is_instance_valid() {
            let own = compositor_of(&self.camera).map_or(Rid::Invalid, |compositor| compositor.get_rid());
            server().camera_set_compositor(self.camera.get_camera_rid(), own);
        }
    }
}

/// By their cameras and viewports.
#[derive(Default)]
pub struct Hooks(HashMap<(InstanceId, Rid), Hook>);

impl Hooks {
    /// A hook also tells that a viewport was drawn.
    pub fn follow(&mut self, viewers: &[Viewer], renderer: &Renderer) {
        let mut server = server();
        for Viewer { eye, camera, effects, .. } in viewers.iter().filter(|it| it.eye.occludes || !it.is_always_drawn) {
            self.0.retain(|&(camera, viewport), _| camera != eye.camera || viewport == eye.viewport);
            let hook = self.0.entry((eye.camera, eye.viewport)).or_insert_with(|| {
                let (compositor, effect) = (Held(server.compositor_create()), Held(server.compositor_effect_create()));
                let callback = renderer.depth_callback(eye.viewport);
                server.compositor_effect_set_callback(effect.0, CompositorEffectCallbackType::PRE_OPAQUE, &callback);
                server.compositor_effect_set_enabled(effect.0, true);
                Hook { camera: camera.clone(), compositor, effect, effects: Vec::new(), is_wanted: true }
            });
            let all: Vec<_> = std::iter::once(hook.effect.0).chain(effects.iter().map(|it| it.rid)).collect();
            if all != hook.effects {
                server.compositor_set_compositor_effects(hook.compositor.0, &all.iter().copied().collect());
            }
            (hook.effects, hook.is_wanted) = (all, true);
            // In every frame, since a script that gives the camera a compositor undoes it.
            server.camera_set_compositor(camera.get_camera_rid(), hook.compositor.0);
        }
    }

    pub fn end_frame(&mut self) {
        self.0.retain(|_, hook| std::mem::take(&mut hook.is_wanted));
    }
}
