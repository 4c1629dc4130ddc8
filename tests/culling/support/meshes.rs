//! Meshlets, and meshes of several parts and LODs, as the host keeps them.

use super::Shape;
use cullis::{Bounds, Lod, LodGroup, MeshDesc, Meshlet, Meshlets, NO_LOD_GROUP, Part};
use glam::Vec3;
use std::ops::Range;

/// The arrays of a shape's meshlets. Those that are empty are left out of the import.
#[derive(Clone, Debug, Default)]
pub struct MeshletArrays {
    pub first_id: u32,
    /// What the host draws. They are imported unless there are `meshlets`.
    pub index_ranges: Vec<[u32; 2]>,
    pub meshlets: Vec<Meshlet>,
    pub vertices: Vec<u32>,
    pub triangles: Vec<u8>,
    pub clockwise: bool,
    pub withholds_positions: bool,
    pub spheres: Vec<[f32; 4]>,
    pub cones: Vec<[f32; 4]>,
    pub lod_groups: Vec<LodGroup>,
    pub parents: Vec<u32>,
    pub sources: Vec<u32>,
    pub pages: Vec<u32>,
}

impl Shape {
    /// Makes a meshlet of each run of so many triangles.
    pub fn split(mut self, triangles: u32) -> Self {
        let (end, step) = (self.indices.len() as u32, 3 * triangles);
        self.meshlets.index_ranges = (0..end).step_by(step as usize).map(|at| [at, step.min(end - at)]).collect();
        self
    }

    /// Gives the meshlets vertices of their own, as meshoptimizer does.
    pub fn with_own_vertices(mut self) -> Self {
        let arrays = &mut self.meshlets;
        for &[first, count] in &arrays.index_ranges {
            let corners = &self.indices[first as usize..][..count as usize];
            let mut own = corners.to_vec();
            own.sort_unstable();
            own.dedup();
            arrays.meshlets.push(Meshlet {
                vertex_offset: arrays.vertices.len() as u32,
                triangle_offset: first,
                vertex_count: own.len() as u32,
                triangle_count: count / 3,
            });
            arrays.triangles.extend(corners.iter().map(|corner| own.binary_search(corner).unwrap() as u8));
            arrays.vertices.extend(own);
        }
        self
    }

    pub fn meshlet_count(&self) -> u32 {
        self.meshlets.index_ranges.len() as u32
    }

    /// The indices of a meshlet, three by three.
    pub fn faces(&self, meshlet: u32) -> &[[u32; 3]] {
        let [first, count] = self.meshlets.index_ranges[meshlet as usize];
        self.indices[first as usize..][..count as usize].as_chunks().0
    }

    pub fn triangles(&self, meshlet: u32) -> impl Iterator<Item = [Vec3; 3]> + Clone {
        self.faces(meshlet).iter().map(|face| face.map(|index| self.positions[index as usize].into()))
    }

    /// The first index and the count of all that is drawn at full detail. Meshlets come one by one, since software
    /// Vulkan can keep a sliver in one draw and drop it in a larger one.
    pub fn finest_ranges(&self) -> Vec<[u32; 2]> {
        let MeshletArrays { index_ranges, sources, .. } = &self.meshlets;
        if index_ranges.is_empty() {
            return vec![[0, self.indices.len() as u32]];
        }
        let sources = sources.iter().chain(std::iter::repeat(&NO_LOD_GROUP));
        index_ranges.iter().zip(sources).filter(|(_, source)| **source == NO_LOD_GROUP).map(|it| *it.0).collect()
    }

    pub fn import(&self) -> Meshlets<'_> {
        let arrays = &self.meshlets;
        if arrays.index_ranges.is_empty() {
            return Meshlets::default();
        }
        let common = Meshlets {
            count: self.meshlet_count(),
            first_id: arrays.first_id,
            positions: if arrays.withholds_positions { Default::default() } else { (&self.positions).into() },
            clockwise: arrays.clockwise,
            spheres: (&arrays.spheres).into(),
            cones: (&arrays.cones).into(),
            lod_groups: (&arrays.lod_groups).into(),
            parents: (&arrays.parents).into(),
            sources: (&arrays.sources).into(),
            pages: (&arrays.pages).into(),
            ..Meshlets::default()
        };
        if arrays.meshlets.is_empty() {
            Meshlets { index_ranges: (&arrays.index_ranges).into(), indices: (&self.indices).into(), ..common }
        } else {
            let (meshlets, vertices) = ((&arrays.meshlets).into(), (&arrays.vertices).into());
            Meshlets { meshlets, vertices, triangles: &arrays.triangles, ..common }
        }
    }
}

/// A shape for each part. The first one's bounds and margin are the mesh's.
#[derive(Clone, Debug, Default)]
pub struct Mesh {
    pub shapes: Vec<Shape>,
    pub lods: Vec<Lod>,
    pub lods_by_size: bool,
    pub streamed: bool,
}

impl Mesh {
    /// Numbers the meshlets from one part to the next, and grows the first shape's bounds to hold the others.
    pub fn of(shapes: impl IntoIterator<Item = Shape>) -> Self {
        let mut shapes = Vec::from_iter(shapes);
        let (mut min, mut max, mut next) = (Vec3::MAX, Vec3::MIN, 0);
        for shape in &mut shapes {
            (min, max) = (min.min(shape.bounds.min.into()), max.max(shape.bounds.max.into()));
            shape.meshlets.first_id = next;
            next += shape.meshlet_count();
        }
        shapes[0].bounds = Bounds::from_box(min.into(), max.into());
        Self { shapes, ..Self::default() }
    }

    /// Each LOD's threshold and parts, finest first.
    pub fn with_lods(lods: impl IntoIterator<Item = (f32, Vec<Shape>)>) -> Self {
        let lods =
            lods.into_iter().map(|(threshold, parts)| (Lod { part_count: parts.len() as u32, threshold }, parts));
        let (lods, parts): (_, Vec<_>) = lods.unzip();
        Self { lods, ..Self::of(parts.concat()) }
    }

    pub fn parts_of(&self, lod: usize) -> Range<usize> {
        let before = |lod: usize| self.lods[..lod].iter().map(|lod| lod.part_count as usize).sum();
        if self.lods.is_empty() { 0..self.shapes.len() } else { before(lod)..before(lod + 1) }
    }

    pub(super) fn describe<T>(&self, parts: &[Part], call: impl FnOnce(&MeshDesc) -> T) -> T {
        let (Shape { bounds, margin, lines_or_points, .. }, Self { lods, lods_by_size, .. }) = (&self.shapes[0], self);
        let meshlets = Vec::from_iter(self.shapes.iter().map(Shape::import));
        call(&MeshDesc {
            bounds: *bounds,
            margin: *margin,
            parts,
            lines_or_points: *lines_or_points,
            lods,
            lods_by_size: *lods_by_size,
            streamed: self.streamed,
            meshlets: if meshlets.iter().all(|part| part.count == 0) { &[] } else { &meshlets },
            ..MeshDesc::default()
        })
    }
}

impl From<&Shape> for Mesh {
    fn from(shape: &Shape) -> Self {
        Self { shapes: vec![shape.clone()], ..Self::default() }
    }
}
