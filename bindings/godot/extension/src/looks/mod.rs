//! What meshes and materials mean for culling. Main thread only.

mod material;
mod model;
mod shader_code;
mod stock_shader;
mod twin;
mod watched;

pub use material::Traits;
pub use shader_code::Limiter;

use crate::updates::{Level, Shape, Twin};
use godot::{
    classes::{Material, Mesh},
    prelude::*,
};
use material::{Finish, Materials};
use model::Models;
use std::{collections::HashMap, rc::Rc, sync::Arc};
use twin::Twins;

/// The instances that a node's levels may have room for, in all. It limits the imported levels of a large node.
const LEVEL_ROOM: u32 = 1 << 20;

/// Levels of detail that a user gave.
#[derive(Clone, Default)]
pub struct Lods {
    /// Only the last may be `None`, which draws nothing.
    pub meshes: Vec<Option<Gd<Mesh>>>,
    pub thresholds: Vec<f32>,
    pub by_distance: bool,
}

/// All that a node's look depends on.
pub struct Request<'a> {
    pub mesh: Gd<Mesh>,
    pub material_override: Option<Gd<Material>>,
    pub material_overlay: Option<Gd<Material>>,
    pub lods: Option<&'a Lods>,
    pub count: u32,
}

/// How a node's instances look in this frame. It holds the resources whose RIDs it has.
pub struct Look {
    pub shape: Arc<Shape>,
    pub traits: Traits,
    /// Every mesh has a `custom_aabb`.
    pub has_declared_bounds: bool,
    /// Of each level.
    meshes: Vec<Gd<Mesh>>,
    material_override: Option<Gd<Material>>,
    _materials: Vec<Gd<Material>>,
}

/// What draws a look's late instances. It holds the materials whose RIDs it has.
pub struct LateLook {
    pub twins: Arc<[Twin]>,
    _materials: Vec<Gd<Material>>,
}

type Key = ([Option<InstanceId>; 3], usize);

#[derive(Default)]
pub struct Looks {
    materials: Materials,
    models: Models,
    twins: Twins,
    /// This frame's, since materials do not signal their changes.
    looks: HashMap<Key, Option<Rc<Look>>>,
    late_looks: Vec<(Rc<Look>, Rc<LateLook>)>,
}

impl Looks {
    /// Forgets what is known of this frame, and lets go of its resources.
    pub fn end_frame(&mut self) {
        self.looks.clear();
        self.late_looks.clear();
        self.materials.end_frame();
        self.models.end_frame();
        self.twins.end_frame();
    }

    pub fn traits(&mut self, material: &Gd<Material>) -> Traits {
        self.materials.finish(Some(material)).traits
    }

    /// The mesh changes so often that reading it back would stall many frames.
    pub fn is_restless(&mut self, mesh: &Gd<Mesh>) -> bool {
        self.models.is_restless(mesh)
    }

    /// What an instance costs at full detail, unless Godot would draw it.
    pub fn load(&mut self, mesh: &Gd<Mesh>) -> Option<u32> {
        (!self.is_restless(mesh)).then(|| Some(self.models.get(mesh)?.finest().load))?
    }

    /// `None` if a mesh has no surface, or is of a kind that does not tell when it changes.
    pub fn look(&mut self, request: Request<'_>) -> Option<Rc<Look>> {
        let most_levels = (LEVEL_ROOM / request.count.max(1)).clamp(3, cullis::limits::MAX_LODS) as usize;
        if request.lods.is_some() {
            return self.make(request, most_levels).map(Rc::new);
        }
        let [replacement, overlay] = [&request.material_override, &request.material_overlay]
            .map(|material| material.as_ref().map(Gd::instance_id_unchecked));
        let key = ([Some(request.mesh.instance_id_unchecked()), replacement, overlay], most_levels);
        if let Some(known) = self.looks.get(&key) {
            return known.clone();
        }
        let look = self.make(request, most_levels).map(Rc::new);
        self.looks.insert(key, look.clone());
        look
    }

    /// The names that the shaders of a mesh declare as `instance uniform`.
    pub fn instance_uniforms(&mut self, mesh: &Gd<Mesh>, others: [Option<Gd<Material>>; 2]) -> Vec<StringName> {
        let materials = surface_materials(mesh).chain(others).flatten();
        materials.flat_map(|material| self.materials.finish(Some(&material)).instance_uniforms).collect()
    }

    fn make(&mut self, request: Request<'_>, most_levels: usize) -> Option<Look> {
        let Request { mesh, material_override, material_overlay, lods, .. } = request;
        let mut meshes = vec![mesh];
        meshes.extend(lods.iter().flat_map(|lods| lods.meshes.iter().flatten().cloned()));
        let (mut shape, mut finish, mut materials) = (Shape::default(), Finish::default(), Vec::new());
        let mut has_declared_bounds = true;
        let first_bounds = meshes[0].get_aabb().abs();
        shape.bounds = first_bounds;
        for mesh in &meshes {
            let model = self.models.get(mesh)?;
            shape.levels.push(model.finest());
            shape.lines_or_points |= model.has_lines_or_points;
            let custom = mesh.get("custom_aabb").try_to::<Aabb>().ok().filter(|custom| *custom != Aabb::default());
            has_declared_bounds &= custom.is_some();
            shape.bounds =
                custom.into_iter().fold(shape.bounds.merge(mesh.get_aabb().abs()), |all, it| all.merge(it.abs()));
            for own in surface_materials(mesh) {
                finish.merge(self.materials.finish(material_override.as_ref().or(own.as_ref())));
                materials.extend(own);
            }
        }
        if material_overlay.is_some() {
            finish.add_pass(self.materials.finish(material_overlay.as_ref()));
        }
        if let Some(lods) = lods {
            (shape.thresholds, shape.by_distance) = (lods.thresholds.clone(), lods.by_distance);
            let excess =
                (first_bounds.position - shape.bounds.position).coord_max(shape.bounds.end() - first_bounds.end());
            shape.excess = if has_declared_bounds { 0.0 } else { excess.length() };
        } else {
            let coarser: Vec<Level>;
            (shape.thresholds, coarser) = self.models.get(&meshes[0])?.imported_levels(most_levels - 1).unzip();
            shape.levels.extend(coarser);
            meshes.resize(shape.levels.len(), meshes[0].clone());
        }
        shape.bounds = shape.bounds.grow(finish.grow);
        shape.radii = finish.radii(shape.bounds.position.abs().coord_max(shape.bounds.end().abs()).length());
        shape.lines_or_points |= finish.traits.contains(Traits::WIREFRAME);
        shape.instance_uniforms = finish.instance_uniforms;
        let (shape, traits) = (Arc::new(shape), finish.traits);
        Some(Look { shape, traits, has_declared_bounds, meshes, material_override, _materials: materials })
    }

    /// `None` while a twin is not ready.
    pub fn late_look(&mut self, look: &Rc<Look>) -> Option<Rc<LateLook>> {
        if let Some((_, known)) = self.late_looks.iter().rev().take(16).find(|(it, _)| Rc::ptr_eq(it, look)) {
            return Some(known.clone());
        }
        // For each level, each material's twin and whether it is drawn. All are asked for before any is missed.
        let mut of_level = |mesh: &Gd<Mesh>| -> Vec<_> {
            let originals = match &look.material_override {
                Some(replacement) => vec![Some(replacement.clone())],
                None => surface_materials(mesh).collect(),
            };
            let twin = |original: &Option<Gd<Material>>| {
                let is_opaque =
                    original.as_ref().is_none_or(|it| self.materials.first_pass(it).traits.contains(Traits::OPAQUE));
                Some((self.twins.get(original.as_ref().filter(|_| is_opaque), &mut self.materials)?, is_opaque))
            };
            originals.iter().map(twin).collect()
        };
        let all: Vec<_> = look.meshes.iter().map(&mut of_level).collect();
        let (mut twins, mut held) = (Vec::new(), Vec::new());
        for ((mesh, level), own) in look.meshes.iter().zip(&look.shape.levels).zip(all) {
            let own: Vec<_> = own.into_iter().collect::<Option<_>>()?;
            let ranges = level.ranges.iter().zip(own.iter().cycle());
            let ranges = ranges.map(|(&range, (_, is_drawn))| if *is_drawn { range } else { [0; 2] }).collect();
            let rids: Vec<_> = own.iter().map(|(twin, _)| twin.get_rid()).collect();
            held.extend(own.into_iter().map(|(twin, _)| twin));
            // A MultiMesh has no override for a single surface, so several need a copy of the mesh.
            twins.push(match rids[..] {
                [material_override] => Twin { mesh: level.mesh.clone(), material_override, ranges },
                _ => {
                    Twin { mesh: self.models.get(mesh)?.with_materials(rids), material_override: Rid::Invalid, ranges }
                }
            });
        }
        let late = Rc::new(LateLook { twins: twins.into(), _materials: held });
        self.late_looks.push((look.clone(), late.clone()));
        Some(late)
    }
}

pub fn surface_materials(mesh: &Gd<Mesh>) -> impl Iterator<Item = Option<Gd<Material>>> {
    (0..mesh.get_surface_count()).map(|surface| mesh.surface_get_material(surface))
}
