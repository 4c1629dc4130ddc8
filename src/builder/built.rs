//! The builder's output.

use super::{bounds, cluster::Cluster, failure::Result, memory::TryGrow, mesh::Mesh};
use crate::{LodGroup, Meshlet, Meshlets};

/// Plain arrays, which the host can keep and import later. Each is as in [`Meshlets`].
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct BuiltMeshlets {
    /// The meshlets of every level.
    pub meshlets: Vec<Meshlet>,
    /// The index in the host's positions of each of their vertices. Every level uses the host's vertices as they are.
    pub vertices: Vec<u32>,
    /// Three of a meshlet's vertices for each triangle.
    pub triangles: Vec<u8>,
    /// `triangles` as an ordinary index buffer, element for element. A command for a meshlet draws a range of it.
    pub indices: Vec<u32>,
    /// A centre and a radius for each meshlet.
    pub spheres: Vec<[f32; 4]>,
    /// An axis and a sine for each meshlet.
    pub cones: Vec<[f32; 4]>,
    /// Finer groups first. The last holds the coarsest meshlets, and its error is `f32::MAX`. Empty without LOD.
    pub lod_groups: Vec<LodGroup>,
    /// For each meshlet, the LOD group that it is in. Empty without LOD.
    pub parents: Vec<u32>,
    /// For each meshlet, the LOD group whose simplification made it, if any. Empty without LOD.
    pub sources: Vec<u32>,
    /// The first meshlet of each page, coarsest first. Empty unless pages were asked for.
    pub pages: Vec<u32>,
}

impl BuiltMeshlets {
    /// The arrays, ready to import.
    pub fn as_meshlets(&self) -> Meshlets<'_> {
        Meshlets {
            count: self.meshlets.len() as u32,
            meshlets: (&self.meshlets).into(),
            vertices: (&self.vertices).into(),
            triangles: &self.triangles,
            indices: (&self.indices).into(),
            spheres: (&self.spheres).into(),
            cones: (&self.cones).into(),
            lod_groups: (&self.lod_groups).into(),
            parents: (&self.parents).into(),
            sources: (&self.sources).into(),
            pages: (&self.pages).into(),
            ..Meshlets::default()
        }
    }

    pub(super) fn push(&mut self, mesh: &Mesh, cluster: &Cluster) -> Result<()> {
        let host_index = |vertex: u32| mesh.host_indices[vertex as usize];
        self.meshlets.try_push(Meshlet {
            vertex_offset: self.vertices.len() as u32,
            triangle_offset: self.triangles.len() as u32,
            vertex_count: cluster.vertices.len() as u32,
            triangle_count: cluster.triangles().len() as u32,
        })?;
        self.vertices.try_extend(cluster.vertices.iter().copied().map(host_index))?;
        self.triangles.try_extend(cluster.corners.iter().copied())?;
        self.indices.try_extend(cluster.triangles().flatten().map(host_index))?;
        let sphere = bounds::sphere(mesh, cluster);
        self.spheres.try_push(sphere)?;
        self.cones.try_push(bounds::cone(mesh, cluster, sphere[3]))?;
        Ok(())
    }
}
