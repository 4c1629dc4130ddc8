//! Viewports of a few pixels that show an empty world. Each marks a moment at which Godot calls nothing else.

use crate::{Held, server, updates::MAX_NESTING};
use godot::{
    classes::rendering_server::{CompositorEffectCallbackType, ViewportDebugDraw, ViewportUpdateMode},
    prelude::*,
};

const SIDE: i32 = 8;

pub struct Marker {
    viewport: Held,
    /// In the order in which they are freed.
    _rest: Vec<Held>,
}

impl Marker {
    /// It calls back before `viewport` is drawn, and costs nothing in a frame in which that is not.
    pub fn before(viewport: Rid, callback: &Callable) -> Self {
        let mut server = server();
        let (effect, compositor) = (server.compositor_effect_create(), server.compositor_create());
        server.compositor_effect_set_callback(effect, CompositorEffectCallbackType::PRE_OPAQUE, callback);
        server.compositor_effect_set_enabled(effect, true);
        server.compositor_set_compositor_effects(compositor, &array![effect]);
        let (camera, scenario, own) = (server.camera_create(), server.scenario_create(), nest(viewport));
        server.camera_set_compositor(camera, compositor);
        server.viewport_set_scenario(own.0, scenario);
        server.viewport_attach_camera(own.0, camera);
        server.viewport_set_disable_2d(own.0, true);
        server.viewport_set_debug_draw(own.0, ViewportDebugDraw::UNSHADED);
        server.viewport_set_positional_shadow_atlas_size(own.0, 0);
        server.viewport_set_size(own.0, SIDE, SIDE);
        server.viewport_set_update_mode(own.0, ViewportUpdateMode::WHEN_PARENT_VISIBLE);
        Self { viewport: own, _rest: [camera, scenario, compositor, effect].map(Held).into() }
    }

    /// It calls back after the reflection probes, and before every other viewport. Godot draws the deepest first.
    pub fn after_probes(callback: &Callable) -> Self {
        let mut nests = vec![nest(Rid::Invalid)];
        (1..=MAX_NESTING).for_each(|depth| nests.push(nest(nests[depth - 1].0)));
        let mut marker = Self::before(nests[MAX_NESTING].0, callback);
        server().viewport_set_update_mode(marker.viewport.0, ViewportUpdateMode::ALWAYS);
        marker._rest.extend(nests.into_iter().rev());
        marker
    }

    /// Of one that goes before a viewport.
    pub fn set_armed(&self, is_armed: bool) {
        let mode = if is_armed { ViewportUpdateMode::WHEN_PARENT_VISIBLE } else { ViewportUpdateMode::DISABLED };
        server().viewport_set_update_mode(self.viewport.0, mode);
    }
}

/// A viewport that is in the order of drawing, but is not drawn.
fn nest(parent: Rid) -> Held {
    let mut server = server();
    let viewport = server.viewport_create();
    server.viewport_set_update_mode(viewport, ViewportUpdateMode::DISABLED);
    server.viewport_set_parent_viewport(viewport, parent);
    server.viewport_set_active(viewport, true);
    Held(viewport)
}
