//! Finds the cameras, lights and probes of each world.

use super::{
    Survey,
    effects::{Effect, compositor_of, effects_of},
};
use crate::eye::{ASSUMED_ATLAS, Eye, Lamp, Lens, Raster, Sun};
use crate::updates::MAX_NESTING;
use godot::{
    classes::{
        Camera3D, Decal, DirectionalLight3D, Engine, GpuParticlesCollisionHeightField3D, Light3D, ProjectSettings,
        ReflectionProbe, SubViewport, Viewport, VoxelGi, Window, WorldEnvironment,
        camera_3d::{KeepAspect, ProjectionType},
        decal::DecalTexture,
        directional_light_3d::ShadowMode,
        light_3d::Param,
        sub_viewport::UpdateMode,
        viewport::{DebugDraw, Scaling3DMode},
    },
    obj::EngineEnum,
    prelude::*,
};
use std::collections::{BTreeMap, HashMap, HashSet};

/// The widest of Godot's shadow filters, in texels for each unit of blur.
const FILTER_RADIUS: f32 = 4.0;

enum Observer {
    Camera(Gd<Camera3D>),
    Sun(Gd<DirectionalLight3D>),
    Lamp(Gd<Light3D>),
    Probe(Gd<ReflectionProbe>),
    HeightField(Gd<GpuParticlesCollisionHeightField3D>),
    VoxelGi(Gd<VoxelGi>),
    Decal(Gd<Decal>),
    Environment(Gd<WorldEnvironment>),
}

#[derive(Default)]
pub struct Observers(BTreeMap<InstanceId, (Gd<Node>, Observer)>);

/// A camera that a viewport draws with.
pub struct Viewer {
    pub eye: Eye,
    pub camera: Gd<Camera3D>,
    /// Godot draws its viewport in every frame.
    pub is_always_drawn: bool,
    /// Those of the user's compositor.
    pub effects: Vec<Effect>,
}

/// Something that draws the world before the viewports do.
pub struct Probe {
    /// `None` if it may draw anything.
    pub bounds: Option<Aabb>,
    pub layers: u32,
}

/// All that looks at a world.
#[derive(Default)]
pub struct Surroundings {
    pub viewers: Vec<Viewer>,
    /// Some viewport is drawn in a way that cannot be foreseen.
    pub is_unforeseeable: bool,
    pub suns: Vec<Sun>,
    pub lamps: Vec<Lamp>,
    pub probes: Vec<Probe>,
    pub voxel_gis: Vec<Aabb>,
    /// Those that change normals or roughness.
    pub decals: Vec<Aabb>,
    environments: Vec<Gd<WorldEnvironment>>,
}

impl Observers {
    pub fn notice(&mut self, node: &Gd<Node>) {
        let observer = Err(node.clone())
            .or_else(|node: Gd<Node>| node.try_cast().map(Observer::Camera))
            .or_else(|node| node.try_cast().map(Observer::Sun))
            .or_else(|node| node.try_cast().map(Observer::Lamp))
            .or_else(|node| node.try_cast().map(Observer::Probe))
            .or_else(|node| node.try_cast().map(Observer::HeightField))
            .or_else(|node| node.try_cast().map(Observer::VoxelGi))
            .or_else(|node| node.try_cast().map(Observer::Decal))
            .or_else(|node| node.try_cast().map(Observer::Environment));
        if let Ok(observer) = observer {
            if self.0.len().is_power_of_two() {
                self.forget_absent();
            }
            self.0.insert(node.instance_id(), (node.clone(), observer));
        }
    }

    fn forget_absent(&mut self) {
        self.0.retain(|_, (node, _)| node.is_instance_valid() && node.is_inside_tree());
    }
}

impl Survey {
    /// By their scenarios. `drawn` are the viewports of the last frame, as far as that is known.
    pub fn observe(&mut self, drawn: &HashSet<Rid>) -> HashMap<Rid, Surroundings> {
        self.observers.forget_absent();
        let mut worlds = HashMap::<Rid, Surroundings>::new();
        for (node, observer) in self.observers.0.values().filter(|(_, observer)| observer.is_active()) {
            if let Some(world) = node.get_viewport().and_then(|viewport| viewport.find_world_3d()) {
                worlds.entry(world.get_scenario()).or_default().add(observer, drawn);
            }
        }
        let atlas = ProjectSettings::singleton()
            .get_setting_with_override("rendering/lights_and_shadows/directional_shadow/size");
        worlds.values_mut().for_each(|world| world.complete(atlas.try_to::<i32>().unwrap_or(256) as f32));
        worlds
    }
}

impl Observer {
    fn is_active(&self) -> bool {
        match self {
            // In the editor, no camera of the scene is current.
            Self::Camera(camera) => {
                Engine::singleton().is_editor_hint()
                    || camera.get_viewport().and_then(|viewport| viewport.get_camera_3d()).as_ref() == Some(camera)
            }
            Self::Sun(sun) => sun.has_shadow() && sun.is_visible_in_tree(),
            Self::Lamp(lamp) => lamp.has_shadow() && lamp.is_visible_in_tree(),
            Self::Probe(probe) => probe.is_visible_in_tree(),
            Self::HeightField(field) => field.is_visible_in_tree(),
            Self::VoxelGi(gi) => gi.get_probe_data().is_some() && gi.is_visible_in_tree(),
            Self::Decal(decal) => {
                [DecalTexture::NORMAL, DecalTexture::ORM].iter().any(|&kind| decal.get_texture(kind).is_some())
                    && decal.is_visible_in_tree()
            }
            Self::Environment(environment) => compositor_of(environment).is_some(),
        }
    }
}

impl Surroundings {
    fn add(&mut self, observer: &Observer, drawn: &HashSet<Rid>) {
        match observer {
            Observer::Camera(camera) => self.add_camera(camera, drawn),
            Observer::Sun(sun) => self.suns.push(Sun {
                basis: placed(sun).basis.orthonormalized(),
                max_distance: sun.get_param(Param::SHADOW_MAX_DISTANCE),
                stray: sun.get_param(Param::SHADOW_NORMAL_BIAS).abs()
                    + FILTER_RADIUS * sun.get_param(Param::SHADOW_BLUR).abs(),
                spread: sun.get_param(Param::SIZE).to_radians().tan().abs(),
                pancake: sun.get_param(Param::SHADOW_PANCAKE_SIZE),
                texels: 0.0,
                last_split: last_split(sun),
            }),
            Observer::Lamp(lamp) => self.lamps.push(Lamp {
                position: placed(lamp).origin,
                // The corners of a cube's faces are this much further off than the range, and the filter reads them.
                half: lamp.get_param(Param::RANGE).max(0.01) * 3f32.sqrt(),
                layers: lamp.get_cull_mask(),
            }),
            Observer::Probe(probe) => {
                let reach = probe.get_max_distance() + probe.get_size().length() + probe.get_origin_offset().length();
                let bounds = placed(probe) * Aabb::default().grow(reach);
                self.probes.push(Probe {
                    bounds: (!probe.are_shadows_enabled()).then_some(bounds),
                    layers: probe.get_cull_mask(),
                });
            }
            Observer::HeightField(field) => {
                let bounds = Some(placed(field) * field.get_aabb()).filter(|_| !field.is_follow_camera_enabled());
                self.probes.push(Probe { bounds, layers: field.get_heightfield_mask() });
            }
            Observer::VoxelGi(gi) => {
                self.voxel_gis
                    .extend(gi.get_probe_data().map(|data| placed(gi) * gi.get_aabb().merge(data.get_bounds())));
            }
            Observer::Decal(decal) => self.decals.push(placed(decal) * decal.get_aabb()),
            Observer::Environment(environment) => self.environments.push(environment.clone()),
        }
    }

    fn add_camera(&mut self, camera: &Gd<Camera3D>, drawn: &HashSet<Rid>) {
        let Some(mut viewport) = camera.get_viewport() else { return };
        let nesting = std::iter::successors(Some(viewport.clone()), |it| it.get_parent()?.get_viewport()).count() - 1;
        let (size, is_always_drawn) = match viewport.clone().try_cast::<SubViewport>() {
            Ok(sub) => (sub.get_size().cast_float(), sub.get_update_mode() == UpdateMode::ALWAYS),
            Err(_) => (viewport.get_visible_rect().size * viewport.get_stretch_transform().scale(), nesting == 0),
        };
        let is_shut = viewport.clone().try_cast::<Window>().is_ok_and(|window| !window.is_visible());
        if viewport.is_3d_disabled() || is_shut || size.x.min(size.y) <= 0.0 {
            return;
        }
        self.is_unforeseeable |= viewport.is_using_xr() || nesting >= MAX_NESTING;
        // With physics interpolation, `get_camera_transform` is out of date for a camera that has not moved.
        let offset = Vector3::new(camera.get_h_offset(), camera.get_v_offset(), 0.0);
        let Transform3D { basis, origin } = placed(camera);
        let basis = if basis.determinant().is_normal() { basis.orthonormalized() } else { Basis::IDENTITY };
        let eye = Eye {
            camera: camera.instance_id(),
            viewport: viewport.get_viewport_rid(),
            transform: Transform3D::new(basis, origin + basis * offset),
            lens: match camera.get_projection() {
                ProjectionType::ORTHOGONAL => Lens::Orthogonal { size: camera.get_size() },
                ProjectionType::FRUSTUM => {
                    Lens::Frustum { size: camera.get_size(), offset: camera.get_frustum_offset() }
                }
                _ => Lens::Perspective { fov: camera.get_fov() },
            },
            keeps_width: camera.get_keep_aspect_mode() == KeepAspect::WIDTH,
            aspect: size.x / size.y,
            near: camera.get_near(),
            far: camera.get_far(),
            layers: camera.get_cull_mask(),
            raster: raster(&viewport),
            is_expected: is_always_drawn || drawn.contains(&viewport.get_viewport_rid()),
            occludes: false,
            is_cut: false,
        };
        self.viewers.push(Viewer { eye, camera: camera.clone(), is_always_drawn, effects: Vec::new() });
    }

    fn complete(&mut self, atlas: f32) {
        // Suns share the atlas in a square grid, and each one's cascades halve its tile.
        let texels = atlas.min(ASSUMED_ATLAS) / (2 * self.suns.len().next_power_of_two()) as f32;
        self.suns.iter_mut().for_each(|sun| sun.texels = texels);
        // The first in the tree counts.
        let first =
            self.environments.iter().reduce(|first, other| if first.is_greater_than(other) { other } else { first });
        for Viewer { eye, camera, effects, .. } in &mut self.viewers {
            *effects = compositor_of(camera).or_else(|| compositor_of(first?)).map_or_else(Vec::new, effects_of);
            eye.raster.has_motion_vectors |= effects.iter().any(|it| it.needs_motion_vectors);
        }
        self.is_unforeseeable |= self.viewers.len() > cullis::limits::MAX_CAMERAS;
    }
}

/// If the node was moved after the tree's last flush, the server has not heard yet.
fn placed<T: Inherits<Node3D>>(node: &Gd<T>) -> Transform3D {
    let mut node = node.clone().upcast::<Node3D>();
    node.force_update_transform();
    node.get_global_transform_interpolated()
}

fn last_split(sun: &Gd<DirectionalLight3D>) -> f32 {
    let splits = [Param::SHADOW_SPLIT_1_OFFSET, Param::SHADOW_SPLIT_2_OFFSET, Param::SHADOW_SPLIT_3_OFFSET];
    let count = match sun.get_shadow_mode() {
        ShadowMode::PARALLEL_4_SPLITS => 3,
        ShadowMode::PARALLEL_2_SPLITS => 1,
        _ => 0,
    };
    splits[..count].iter().map(|&split| sun.get_param(split)).fold(0.0, f32::max)
}

fn raster(viewport: &Gd<Viewport>) -> Raster {
    let is_upscaled = matches!(viewport.get_scaling_3d_mode(), Scaling3DMode::FSR2 | Scaling3DMode::METALFX_TEMPORAL);
    let (is_jittered, scale) = (is_upscaled || viewport.is_using_taa(), viewport.get_scaling_3d_scale());
    Raster {
        samples: 1 << viewport.get_msaa_3d().ord(),
        is_jittered,
        has_motion_vectors: is_jittered || viewport.get_debug_draw() == DebugDraw::MOTION_VECTORS,
        scale: if is_upscaled || (scale - 1.0).abs() > 1e-4 { scale } else { 1.0 },
        lod_threshold: viewport.get_mesh_lod_threshold(),
    }
}
