//! A node's meshes and their levels of detail.

use super::material;
use crate::{
    Result,
    updates::{Level, Shape},
};
use cullis::limits::{MAX_LODS, MAX_SCALE};
use godot::{
    classes::{ArrayMesh, Material, Mesh, mesh::PrimitiveType},
    prelude::*,
};
use std::sync::{
    Arc,
    atomic::{AtomicU32, Ordering},
};

/// A mesh, and a count of its changes.
struct Tracked {
    mesh: Gd<Mesh>,
    revision: Arc<AtomicU32>,
    listener: Callable,
}

impl Tracked {
    fn new(mut mesh: Gd<Mesh>) -> Self {
        let revision = Arc::new(AtomicU32::new(0));
        let counter = revision.clone();
        let listener = Callable::from_sync_fn("cullis_mesh_changed", move |_| {
            counter.fetch_add(1, Ordering::Relaxed);
        });
        mesh.connect("changed", &listener);
        Self { mesh, revision, listener }
    }

    fn has_lines_or_points(&self, surface: i32) -> bool {
        match self.mesh.clone().try_cast::<ArrayMesh>() {
            Ok(mesh) => mesh.surface_get_primitive_type(surface).ord() < PrimitiveType::TRIANGLES.ord(),
            // No other kind of mesh tells.
            Err(mesh) => !mesh.is_class("PrimitiveMesh") || mesh.is_class("PointMesh"),
        }
    }
}

impl Drop for Tracked {
    fn drop(&mut self) {
        self.mesh.disconnect("changed", &self.listener);
    }
}

/// For each mesh, its levels with their errors, finest first.
#[derive(Default)]
pub struct Meshes(Vec<Vec<(Option<Tracked>, f32)>>);

impl Meshes {
    pub fn add(&mut self, mesh: Option<Gd<Mesh>>) -> Result<u32> {
        let mesh = mesh.ok_or("the mesh is null")?;
        check_bounds(&mesh)?;
        self.0.push(vec![(Some(Tracked::new(mesh)), 0.0)]);
        Ok(self.0.len() as u32 - 1)
    }

    pub fn find(&self, mesh: i64) -> Result<u32> {
        let count = self.0.len();
        let found = u32::try_from(mesh).ok().filter(|&mesh| (mesh as usize) < count);
        Ok(found.ok_or_else(|| format!("mesh is {mesh}, but the node has {count} meshes"))?)
    }

    /// Of every level.
    pub fn all(&self) -> impl Iterator<Item = Gd<Mesh>> {
        self.0.iter().flatten().filter_map(|(tracked, _)| Some(tracked.as_ref()?.mesh.clone()))
    }

    /// The first that is this mesh, or else a new one.
    pub fn find_or_add(&mut self, mesh: Option<Gd<Mesh>>) -> Result<u32> {
        let found = self.0.iter().position(|levels| levels[0].0.as_ref().map(|it| &it.mesh) == mesh.as_ref());
        found.map_or_else(|| self.add(mesh), |index| Ok(index as u32))
    }

    pub fn set_lods(&mut self, mesh: i64, lods: Vec<Option<Gd<Mesh>>>, errors: &[f32]) -> Result<()> {
        let (index, count) = (self.find(mesh)?, lods.len());
        if count != errors.len() {
            return Err(format!("lods holds {count}, and errors {}", errors.len()).into());
        }
        if count >= MAX_LODS as usize {
            return Err(format!("lods holds {count}; the limit is {}", MAX_LODS - 1).into());
        }
        let mut least = 0.0;
        for (at, (lod, &error)) in lods.iter().zip(errors).enumerate() {
            if !(error > least && error <= MAX_SCALE) {
                return Err(
                    format!("errors[{at}] is {error}; it must be over {least}, and within {MAX_SCALE:e}").into()
                );
            }
            least = error;
            match lod {
                Some(lod) => check_bounds(lod)?,
                None if at + 1 < count => return Err(format!("lods[{at}] is null; only the last may be").into()),
                None => {}
            }
        }
        let levels = &mut self.0[index as usize];
        levels.truncate(1);
        levels.extend(lods.into_iter().map(|lod| lod.map(Tracked::new)).zip(errors.iter().copied()));
        Ok(())
    }

    /// Asked anew each frame, since materials do not signal their changes.
    pub fn shapes(&self, replacement: Option<Gd<Material>>, overlay: Option<Gd<Material>>, margin: f32) -> Vec<Shape> {
        let mut common = Shape::default();
        material::allow_for(replacement.clone(), &mut common);
        material::allow_for(overlay, &mut common);
        let shape = |levels: &Vec<(Option<Tracked>, f32)>| {
            let (mut shape, mut bounds) = (common.clone(), None::<Aabb>);
            for &(ref tracked, error) in levels {
                let mut level = Level { mesh: Rid::Invalid, surfaces: 0, error, revision: 0 };
                if let Some(tracked @ Tracked { mesh, revision, .. }) = tracked {
                    // A primitive mesh is built by the first of these calls, which changes it.
                    (level.mesh, level.surfaces) = (mesh.get_rid(), mesh.get_surface_count() as u32);
                    level.revision = revision.load(Ordering::Relaxed);
                    let own = bounds_of(mesh);
                    bounds = Some(bounds.map_or(own, |others| others.merge(own)));
                    for surface in 0..level.surfaces as i32 {
                        shape.lines_or_points |= tracked.has_lines_or_points(surface);
                        if replacement.is_none() {
                            material::allow_for(mesh.surface_get_material(surface), &mut shape);
                        }
                    }
                }
                shape.levels.push(level);
            }
            Shape { bounds: bounds.unwrap_or_default(), margin: shape.margin + margin, ..shape }
        };
        self.0.iter().map(shape).collect()
    }
}

/// With the custom box, by which a mesh declares what its shader does.
fn bounds_of(mesh: &Gd<Mesh>) -> Aabb {
    let custom = mesh.get("custom_aabb").try_to::<Aabb>().ok().filter(|custom| *custom != Aabb::default());
    custom.map_or(mesh.get_aabb().abs(), |custom| custom.abs().merge(mesh.get_aabb().abs()))
}

fn check_bounds(mesh: &Gd<Mesh>) -> Result<()> {
    let bounds = mesh.get_aabb();
    if [bounds.position, bounds.end()].iter().flat_map(|corner| corner.to_array()).all(|at| at.abs() <= MAX_SCALE) {
        return Ok(());
    }
    Err(format!("the mesh has the bounds {bounds}; they must be finite and within {MAX_SCALE:e}").into())
}
