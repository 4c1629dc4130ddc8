//! Hidden viewports that Godot draws before all the others.
//!
//! Godot calls no effect before its depth pre-pass, and shades only what that pass drew. So a camera's list must be
//! whole before its viewport begins, and the depth to test it against must come from an earlier viewport: its scout.

use super::{
    Event, Notify,
    gpu::{device, server},
    render_camera::RenderCamera,
};
use crate::updates::{Lens, Raster};
use cullis::{Depth, DepthFormat};
use godot::{
    classes::{
        ProjectSettings, RenderData, RenderSceneBuffersRd, SubViewport,
        rendering_device::{DataFormat, DrawFlags},
        rendering_server::{CompositorEffectCallbackType as Moment, ViewportDebugDraw, ViewportUpdateMode},
    },
    prelude::*,
};
use std::collections::HashMap;

/// Godot draws the most deeply nested viewports first. Scouts are nested this deep, and the marker one deeper.
pub const MAX_NESTING: usize = 8;

/// Resources of the server, freed last to first.
#[derive(Default)]
struct Held(Vec<Rid>);

impl Held {
    fn keep(&mut self, rid: Rid) -> Rid {
        self.0.push(rid);
        rid
    }
}

impl Drop for Held {
    fn drop(&mut self) {
        self.0.iter().rev().for_each(|&rid| server().free_rid(rid));
    }
}

/// A viewport's node, in no tree. Only through one can the threshold of Godot's own mesh LOD be set.
struct Owner(InstanceId);

impl Owner {
    fn node(&self) -> Gd<SubViewport> {
        Gd::from_instance_id(self.0)
    }
}

impl Drop for Owner {
    fn drop(&mut self) {
        self.node().free();
    }
}

struct Scout {
    owner: Owner,
    viewport: Rid,
    camera: Rid,
    set_to: Option<(Rid, [u32; 2], Raster)>,
    /// A depth texture, and a framebuffer of it alone, which Godot frees with it.
    target: Option<(Rid, Rid)>,
    _held: Held,
}

impl Scout {
    fn new(parent: Rid, calls: impl IntoIterator<Item = (Moment, Callable)>) -> Self {
        let (mut server, mut held) = (server(), Held::default());
        let effect = |(moment, callable)| {
            let effect = held.keep(server.compositor_effect_create());
            server.compositor_effect_set_callback(effect, moment, &callable);
            server.compositor_effect_set_enabled(effect, true);
            effect
        };
        let effects = calls.into_iter().map(effect).collect();
        let compositor = held.keep(server.compositor_create());
        server.compositor_set_compositor_effects(compositor, &effects);
        // Blank ones keep out the world's sky, fog, global illumination and post-processing.
        let environment = held.keep(server.environment_create());
        let attributes = held.keep(server.camera_attributes_create());
        let camera = held.keep(server.camera_create());
        server.camera_set_compositor(camera, compositor);
        server.camera_set_environment(camera, environment);
        server.camera_set_camera_attributes(camera, attributes);
        let owner = Owner(SubViewport::new_alloc().instance_id());
        let viewport = owner.node().get_viewport_rid();
        server.viewport_set_parent_viewport(viewport, parent);
        server.viewport_set_active(viewport, true);
        server.viewport_attach_camera(viewport, camera);
        server.viewport_set_disable_2d(viewport, true);
        server.viewport_set_debug_draw(viewport, ViewportDebugDraw::UNSHADED);
        server.viewport_set_positional_shadow_atlas_size(viewport, 0);
        server.viewport_set_update_mode(viewport, ViewportUpdateMode::ALWAYS);
        Self { owner, viewport, camera, set_to: None, target: None, _held: held }
    }

    /// It draws the same depth as the camera's viewport would, of what is on `layers`.
    fn follow(&mut self, &RenderCamera { eye, size, .. }: &RenderCamera, layers: u32) {
        let (mut server, Self { viewport, camera, .. }) = (server(), &*self);
        let (viewport, camera) = (*viewport, *camera);
        if self.set_to.replace((eye.scenario, size, eye.raster)) != self.set_to {
            server.viewport_set_scenario(viewport, eye.scenario);
            server.viewport_set_size(viewport, size[0] as i32, size[1] as i32);
            server.viewport_set_msaa_3d(viewport, eye.raster.msaa);
            server.viewport_set_use_taa(viewport, eye.raster.taa);
            server.viewport_set_scaling_3d_mode(viewport, eye.raster.scaling);
            server.viewport_set_scaling_3d_scale(viewport, eye.raster.scale);
            self.owner.node().set_mesh_lod_threshold(eye.raster.lod_threshold);
        }
        match eye.lens {
            Lens::Perspective { fov } => server.camera_set_perspective(camera, fov, eye.near, eye.far),
            Lens::Orthogonal { size } => server.camera_set_orthogonal(camera, size, eye.near, eye.far),
            Lens::Frustum { size, offset } => server.camera_set_frustum(camera, size, offset, eye.near, eye.far),
        }
        server.camera_set_use_vertical_aspect(camera, eye.keeps_width);
        server.camera_set_transform(camera, eye.transform);
        server.camera_set_cull_mask(camera, eye.layers & layers);
    }
}

/// A viewport that is in the order of drawing, but is not drawn.
fn nest(parent: Rid, held: &mut Held) -> Rid {
    let mut server = server();
    let viewport = held.keep(server.viewport_create());
    server.viewport_set_update_mode(viewport, ViewportUpdateMode::DISABLED);
    server.viewport_set_parent_viewport(viewport, parent);
    server.viewport_set_active(viewport, true);
    viewport
}

pub struct Scouts {
    /// By the viewports that they go before.
    scouts: HashMap<Rid, Scout>,
    /// It draws nothing, and marks the moment between the reflection probes and the scouts.
    marker: Option<Scout>,
    /// Each is inside the one before.
    nests: Held,
    notify: Notify,
    has_pre_pass: bool,
}

impl Scouts {
    pub fn new(notify: Notify) -> Self {
        let mut nests = Held::default();
        (0..=MAX_NESTING).fold(Rid::Invalid, |parent, _| nest(parent, &mut nests));
        let pre_pass = ProjectSettings::singleton().get_setting_with_override("rendering/driver/depth_prepass/enable");
        Self { scouts: HashMap::new(), marker: None, nests, notify, has_pre_pass: pre_pass.booleanize() }
    }

    pub fn len(&self) -> usize {
        self.scouts.len()
    }

    /// Leaves a scout for each of these, drawing those layers, and a marker if it is given a scenario.
    pub fn update(&mut self, wanted: &[(RenderCamera, u32)], marker_scenario: Option<Rid>) {
        self.scouts
            .retain(|&viewport, _| wanted.iter().any(|(render_camera, _)| render_camera.eye.viewport == viewport));
        for (render_camera, layers) in wanted {
            let viewport = render_camera.eye.viewport;
            let scout = self.scouts.entry(viewport).or_insert_with(|| {
                let has_depth = if self.has_pre_pass { Moment::PRE_OPAQUE } else { Moment::POST_OPAQUE };
                let calls = [(has_depth, Event::Depth(viewport)), (Moment::POST_TRANSPARENT, Event::Scouted)];
                Scout::new(self.nests.0[MAX_NESTING - 1], calls.map(|(at, event)| (at, self.notify.of(event))))
            });
            scout.follow(render_camera, *layers);
        }
        let Some(scenario) = marker_scenario else { return self.marker = None };
        let marker = self.marker.get_or_insert_with(|| {
            let call = (Moment::POST_TRANSPARENT, self.notify.of(Event::ProbesDrawn));
            let marker = Scout::new(self.nests.0[MAX_NESTING], [call]);
            server().viewport_set_size(marker.viewport, 8, 8);
            server().camera_set_cull_mask(marker.camera, 0);
            marker
        });
        server().viewport_set_scenario(marker.viewport, scenario);
    }

    /// Puts the scout's depth at the near plane, so that the rest of its frame shades no pixel.
    pub fn clear_depth(&mut self, viewport: Rid, depth: &Depth) {
        let Some(scout) = self.scouts.get_mut(&viewport) else { return };
        let (texture, mut device) = (Rid::new(depth.image), device());
        let known = scout.target.filter(|&(known, _)| known == texture);
        let (_, target) =
            *scout.target.insert(known.unwrap_or_else(|| (texture, device.framebuffer_create(&array![texture]))));
        device.draw_list_begin_ex(target).draw_flags(DrawFlags::CLEAR_DEPTH).clear_depth_value(1.0).done();
        device.draw_list_end();
    }
}

/// What a scout has drawn, unless it was not drawn as `render_camera` foresaw.
pub fn depth_of(data: &Gd<RenderData>, render_camera: &RenderCamera) -> Option<Depth> {
    let mut buffers = data.get_render_scene_buffers()?.try_cast::<RenderSceneBuffersRd>().ok()?;
    let projection = data.get_render_scene_data()?.get_cam_projection();
    if !render_camera.agrees_with(projection, buffers.get_internal_size())
        || buffers.get_msaa_3d() != render_camera.eye.raster.msaa
    {
        return None;
    }
    let texture = buffers.get_depth_texture_ex().msaa(render_camera.samples() > 1).done();
    let described = device().texture_get_format(texture)?;
    let format = match described.get_format() {
        DataFormat::D32_SFLOAT | DataFormat::D32_SFLOAT_S8_UINT => DepthFormat::D32,
        DataFormat::X8_D24_UNORM_PACK32 | DataFormat::D24_UNORM_S8_UINT => DepthFormat::D24,
        _ => return None,
    };
    let [width, height] = render_camera.pixels;
    Some(Depth { image: texture.to_u64(), width, height, format, samples: render_camera.samples(), ..Depth::default() })
}
