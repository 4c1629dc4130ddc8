//! The meshes that a node's methods name by index, with their levels of detail.

use super::batch::Batch;
use crate::{Result, looks::Lods};
use cullis::limits::{MAX_LODS, MAX_SCALE};
use godot::{
    classes::{Mesh, MultiMeshInstance3D},
    prelude::*,
};

#[derive(Default)]
pub struct Entry {
    /// Only that of the node's own MultiMesh can be missing.
    pub mesh: Option<Gd<Mesh>>,
    pub lods: Option<Lods>,
    /// It is made for the first instance.
    pub batch: Option<Batch>,
}

#[derive(Default)]
pub struct Meshes(pub Vec<Entry>);

impl Meshes {
    pub fn add(&mut self, mesh: Option<Gd<Mesh>>) -> Result<usize> {
        check_bounds(mesh.as_ref().ok_or("the mesh is null")?)?;
        self.0.push(Entry { mesh, ..Entry::default() });
        Ok(self.0.len() - 1)
    }

    pub fn find(&self, mesh: i64) -> Result<usize> {
        let count = self.0.len();
        let found = usize::try_from(mesh).ok().filter(|&mesh| mesh < count);
        Ok(found.ok_or_else(|| format!("mesh is {mesh}, but the node has {count} meshes"))?)
    }

    /// The first that is this mesh, or else a new one.
    pub fn find_or_add(&mut self, mesh: Gd<Mesh>) -> Result<usize> {
        let found = self.0.iter().position(|entry| entry.mesh.as_ref() == Some(&mesh));
        found.map_or_else(|| self.add(Some(mesh)), Ok)
    }

    pub fn has_lods(&self) -> bool {
        self.0.iter().any(|entry| entry.lods.is_some())
    }

    /// Of the batch that this node draws.
    pub fn lods_of(&self, node: &Gd<MultiMeshInstance3D>) -> Option<Lods> {
        self.drawn_by(node)?.lods.clone()
    }

    pub fn drawn_by(&self, node: &Gd<MultiMeshInstance3D>) -> Option<&Entry> {
        let is_it = |batch: &Batch| batch.node.instance_id_unchecked() == node.instance_id_unchecked();
        self.0.iter().find(|entry| entry.batch.as_ref().is_some_and(is_it))
    }

    pub fn set_lods(&mut self, mesh: i64, meshes: Vec<Option<Gd<Mesh>>>, errors: &[f32]) -> Result<()> {
        let (index, count) = (self.find(mesh)?, meshes.len());
        if count != errors.len() {
            return Err(format!("lods holds {count}, and errors {}", errors.len()).into());
        }
        if count >= MAX_LODS as usize {
            return Err(format!("lods holds {count}; the limit is {}", MAX_LODS - 1).into());
        }
        let mut least = 0.0;
        for (at, (lod, &error)) in meshes.iter().zip(errors).enumerate() {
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
        self.0[index].lods = (count != 0).then(|| Lods { meshes, thresholds: errors.to_vec(), by_distance: false });
        Ok(())
    }
}

fn check_bounds(mesh: &Gd<Mesh>) -> Result<()> {
    let bounds = mesh.get_aabb();
    if [bounds.position, bounds.end()].iter().flat_map(|corner| corner.to_array()).all(|at| at.abs() <= MAX_SCALE) {
        return Ok(());
    }
    Err(format!("the mesh has the bounds {bounds}; they must be finite and within {MAX_SCALE:e}").into())
}
