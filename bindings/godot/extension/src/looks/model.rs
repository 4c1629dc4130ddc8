//! What the server holds of a mesh: its surfaces, and the LODs that Godot made on import.
//!
//! An indirect draw cannot have Godot choose a LOD. So a copy of the mesh has the indices of all its LODs end to end,
//! and each level's command draws its own range.

use super::{surface_materials, watched::Watched};
use crate::{
    Held, server,
    updates::{Level, MeshRef},
};
use godot::{
    classes::{Mesh, mesh::PrimitiveType},
    prelude::*,
};
use std::{collections::HashMap, sync::Arc};

/// What an instance costs besides its triangles.
const INSTANCE_LOAD: u32 = 8;
/// A mesh is restless once it has changed in this many frames, each soon after the last.
const RESTLESS_CHANGES: u32 = 4;
const SOON: u32 = 30;

/// For each LOD of a surface, finest first: its error, and how many indices it has from where.
type Ranges = Vec<(f32, [u32; 2])>;

pub struct Model {
    mesh: Rid,
    revision: u32,
    surfaces: Vec<Ranges>,
    pub has_lines_or_points: bool,
    with_lods: Option<Arc<Held>>,
    /// A copy with other materials, and those.
    repainted: Option<(Arc<Held>, Vec<Rid>)>,
}

impl Model {
    fn new(mesh: &Gd<Mesh>, revision: u32) -> Self {
        let (mut read, surfaces): (Vec<VarDictionary>, Vec<_>) =
            (0..mesh.get_surface_count()).map(|at| read(mesh.get_rid(), at)).unzip();
        let is_thin = |surface: &VarDictionary| surface.at("primitive").to::<i32>() < PrimitiveType::TRIANGLES.ord();
        // The server leaves the materials out.
        for (surface, material) in read.iter_mut().zip(surface_materials(mesh)) {
            material.iter().for_each(|material| surface.set("material", material.get_rid()));
        }
        Self {
            mesh: mesh.get_rid(),
            revision,
            has_lines_or_points: read.iter().any(is_thin),
            with_lods: surfaces.iter().any(|ranges| ranges.len() > 1).then(|| copy(read.into_iter())),
            surfaces,
            repainted: None,
        }
    }

    pub fn finest(&self) -> Level {
        self.level(MeshRef::User(self.mesh, self.revision), 0.0)
    }

    /// With their errors. Where there are over `most`, they are thinned evenly, and the coarsest stays.
    pub fn imported_levels(&self, most: usize) -> impl Iterator<Item = (f32, Level)> {
        let mut errors: Vec<f32> =
            self.surfaces.iter().flat_map(|ranges| &ranges[1..]).map(|(error, _)| *error).collect();
        errors.sort_by(f32::total_cmp);
        errors.dedup();
        let count = errors.len().min(most);
        (1..=count).filter_map(move |at| {
            let error = errors[at * errors.len() / count - 1];
            Some((error, self.level(MeshRef::Copy(self.with_lods.clone()?), error)))
        })
    }

    /// It has the ranges of every level.
    pub fn with_materials(&mut self, materials: Vec<Rid>) -> MeshRef {
        let surfaces = (0..self.surfaces.len() as i32).map(|at| read(self.mesh, at).0);
        let (mesh, known) = self.repainted.get_or_insert_with(|| (copy(surfaces), Vec::new()));
        if *known != materials {
            (0..).zip(&materials).for_each(|(at, &material)| server().mesh_surface_set_material(mesh.0, at, material));
            *known = materials;
        }
        MeshRef::Copy(mesh.clone())
    }

    fn level(&self, mesh: MeshRef, error: f32) -> Level {
        let range = |ranges: &Ranges| ranges[ranges[1..].iter().take_while(|(own, _)| *own <= error).count()].1;
        let ranges: Vec<_> = self.surfaces.iter().map(range).collect();
        Level { mesh, load: INSTANCE_LOAD + ranges.iter().map(|[count, _]| count / 3).sum::<u32>(), ranges }
    }
}

/// A surface with the indices of its LODs after its own. It waits for the GPU.
fn read(mesh: Rid, at: i32) -> (VarDictionary, Ranges) {
    let mut surface = server().mesh_get_surface(mesh, at);
    let Some(count) = surface.get("index_count").map(|count| count.to::<u32>()) else {
        let count = surface.at("vertex_count").to();
        return (surface, vec![(0.0, [count, 0])]);
    };
    let mut indices = surface.at("index_data").to::<PackedByteArray>();
    let (index_size, mut ranges) = (indices.len() / count as usize, vec![(0.0, [count, 0])]);
    for lod in surface.remove("lods").map_or_else(VarArray::new, |lods| lods.to()).iter_shared() {
        let lod = lod.to::<VarDictionary>();
        let more = lod.at("index_data").to::<PackedByteArray>();
        ranges.push((lod.at("edge_length").to(), [more.len(), indices.len()].map(|bytes| (bytes / index_size) as u32)));
        indices.extend_array(&more);
    }
    surface.set("index_count", (indices.len() / index_size) as u32);
    surface.set("index_data", indices);
    (surface, ranges)
}

fn copy(surfaces: impl Iterator<Item = VarDictionary>) -> Arc<Held> {
    // A MultiMesh plays no blend shapes.
    let rigid = surfaces.map(|mut surface| {
        surface.remove("blend_shape_data");
        surface
    });
    Arc::new(Held(server().mesh_create_from_surfaces(&rigid.collect())))
}

struct Entry {
    watched: Watched,
    /// It is read when it is needed.
    model: Option<Model>,
    last_revision: u32,
    frames_unchanged: u32,
    recent_changes: u32,
}

#[derive(Default)]
pub struct Models(HashMap<InstanceId, Entry>);

impl Models {
    pub fn end_frame(&mut self) {
        self.0.retain(|id, entry| {
            if std::mem::replace(&mut entry.last_revision, entry.watched.revision()) != entry.last_revision {
                (entry.recent_changes, entry.frames_unchanged) = (entry.recent_changes.saturating_add(1), 0);
            } else if entry.frames_unchanged < SOON {
                entry.frames_unchanged += 1;
            } else {
                entry.recent_changes = 0;
            }
            id.lookup_validity()
        });
    }

    pub fn is_restless(&mut self, mesh: &Gd<Mesh>) -> bool {
        self.0.get(&mesh.instance_id_unchecked()).is_some_and(|entry| entry.recent_changes >= RESTLESS_CHANGES)
    }

    pub fn get(&mut self, mesh: &Gd<Mesh>) -> Option<&mut Model> {
        // A primitive mesh is built by this call, which changes it.
        if mesh.get_surface_count() == 0 {
            return None;
        }
        let id = mesh.instance_id_unchecked();
        if !self.0.contains_key(&id) && (mesh.is_class("ArrayMesh") || mesh.is_class("PrimitiveMesh")) {
            let watched = Watched::new(mesh.clone().upcast());
            self.0.insert(id, Entry { watched, model: None, last_revision: 0, frames_unchanged: 0, recent_changes: 0 });
        }
        let Entry { watched, model, .. } = self.0.get_mut(&id)?;
        model.take_if(|model| model.revision != watched.revision());
        Some(model.get_or_insert_with(|| Model::new(mesh, watched.revision())))
    }
}
