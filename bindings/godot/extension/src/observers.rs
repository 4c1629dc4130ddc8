//! Finds the cameras, lights and probes of the scene tree.

use crate::updates::{Eye, Lamp, Lens, Observers, Raster, Sun};
use godot::{
    classes::{
        Camera3D, DirectionalLight3D, Light3D, ProjectSettings, ReflectionProbe, Window,
        camera_3d::{KeepAspect, ProjectionType},
        light_3d::Param,
    },
    obj::EngineEnum,
    prelude::*,
};
use std::collections::BTreeSet;

/// The widest of Godot's shadow filters, in texels for each unit of blur.
const FILTER_RADIUS: f32 = 4.0;

/// The ids of the nodes that may be observers.
#[derive(Default)]
pub struct Watched(BTreeSet<InstanceId>);

impl Watched {
    pub fn notice(&mut self, node: &Gd<Node>) {
        if ["Camera3D", "Light3D", "ReflectionProbe"].into_iter().any(|class| node.is_class(class)) {
            self.0.insert(node.instance_id());
        }
    }

    pub fn notice_all(&mut self, node: &Gd<Node>) {
        self.notice(node);
        node.get_children_ex().include_internal(true).done().iter_shared().for_each(|child| self.notice_all(&child));
    }

    pub fn observers(&mut self) -> Observers {
        let atlas = ProjectSettings::singleton()
            .get_setting_with_override("rendering/lights_and_shadows/directional_shadow/size");
        let mut observers =
            Observers { sun_atlas: atlas.try_to::<i32>().unwrap_or(256) as f32, ..Observers::default() };
        self.0.retain(|&id| {
            let node = Gd::<Node3D>::try_from_instance_id(id).ok().filter(|node| node.is_inside_tree());
            node.map(|node| add(&mut observers, node)).is_some()
        });
        observers
    }
}

fn add(observers: &mut Observers, mut node: Gd<Node3D>) {
    let Some(scenario) = node.get_world_3d().map(|world| world.get_scenario()) else { return };
    // If it was moved after the tree's last flush, the server has not heard yet.
    node.force_update_transform();
    if let Ok(camera) = node.clone().try_cast::<Camera3D>() {
        observers.eyes.extend(eye(&camera, scenario));
    } else if !node.is_visible_in_tree() {
    } else if let Ok(probe) = node.clone().try_cast::<ReflectionProbe>() {
        observers.probes.push((scenario, probe.get_cull_mask()));
    } else if let Some(mut light) = node.try_cast::<Light3D>().ok().filter(|light| light.has_shadow()) {
        let transform = light.get_global_transform_interpolated();
        if light.clone().try_cast::<DirectionalLight3D>().is_ok() {
            observers.suns.push(Sun {
                scenario,
                instance: light.get_instance(),
                layers: light.get_layer_mask(),
                basis: transform.basis,
                max_distance: light.get_param(Param::SHADOW_MAX_DISTANCE),
                stray: light.get_param(Param::SHADOW_NORMAL_BIAS).abs()
                    + FILTER_RADIUS * light.get_param(Param::SHADOW_BLUR).abs(),
                spread: light.get_param(Param::SIZE).to_radians().tan().abs(),
                pancake: light.get_param(Param::SHADOW_PANCAKE_SIZE),
            });
        } else {
            observers.lamps.push(Lamp { scenario, position: transform.origin, reach: light.get_param(Param::RANGE) });
        }
    }
}

fn eye(camera: &Gd<Camera3D>, scenario: Rid) -> Option<Eye> {
    let viewport = camera.get_viewport()?;
    let is_shut = viewport.clone().try_cast::<Window>().is_ok_and(|window| !window.is_visible());
    if viewport.get_camera_3d().as_ref() != Some(camera) || viewport.is_3d_disabled() || is_shut {
        return None;
    }
    Some(Eye {
        camera: camera.instance_id().to_i64(),
        viewport: viewport.get_viewport_rid(),
        scenario,
        nesting: std::iter::successors(Some(viewport.clone()), |it| it.get_parent()?.get_viewport()).count() - 1,
        is_xr: viewport.clone().is_using_xr(),
        transform: camera.get_camera_transform(),
        lens: match camera.get_projection() {
            ProjectionType::ORTHOGONAL => Lens::Orthogonal { size: camera.get_size() },
            ProjectionType::FRUSTUM => Lens::Frustum { size: camera.get_size(), offset: camera.get_frustum_offset() },
            _ => Lens::Perspective { fov: camera.get_fov() },
        },
        keeps_width: camera.get_keep_aspect_mode() == KeepAspect::WIDTH,
        near: camera.get_near(),
        far: camera.get_far(),
        layers: camera.get_cull_mask(),
        raster: Raster {
            msaa: EngineEnum::from_ord(viewport.get_msaa_3d().ord()),
            taa: viewport.is_using_taa(),
            scaling: EngineEnum::from_ord(viewport.get_scaling_3d_mode().ord()),
            scale: viewport.get_scaling_3d_scale(),
            lod_threshold: viewport.get_mesh_lod_threshold(),
        },
    })
}
