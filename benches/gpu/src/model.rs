//! An OBJ file, as meshlets with a cluster LOD graph.

use std::path::Path;

use cullis::{BuildDesc, BuiltMeshlets, Meshlets, build_meshlets};
use glam::Vec3;

use crate::{Result, check_meshlets::Shape};

pub struct Model {
    pub built: BuiltMeshlets,
    heights: Vec<f32>,
}

impl Model {
    /// Moves and scales the model to fill a sphere of radius 1.
    pub fn load(path: &Path, page_triangles: u32) -> Result<Self> {
        let options =
            tobj::LoadOptions { triangulate: true, ignore_points: true, ignore_lines: true, single_index: false };
        let (objects, _) = tobj::load_obj(path, &options).map_err(|error| format!("{}: {error}", path.display()))?;
        let (mut points, mut indices) = (Vec::<Vec3>::new(), Vec::new());
        for object in &objects {
            indices.extend(object.mesh.indices.iter().map(|index| index + points.len() as u32));
            points.extend(bytemuck::cast_slice::<f32, Vec3>(&object.mesh.positions));
        }
        let center =
            0.5 * (points.iter().fold(Vec3::MAX, |a, &b| a.min(b)) + points.iter().fold(Vec3::MIN, |a, &b| a.max(b)));
        let radius = points.iter().map(|point| point.distance(center)).fold(0.0, f32::max);
        let positions: Vec<[f32; 3]> = points.iter().map(|point| ((point - center) / radius).to_array()).collect();
        let desc = BuildDesc {
            positions: (&positions).into(),
            indices: (&indices).into(),
            lod: true,
            weld: true,
            page_triangles,
            ..BuildDesc::default()
        };
        let built = build_meshlets(&desc, |_| true).map_err(|error| format!("{}: {error}", path.display()))?;
        let height = |corners: &[u32; 3]| {
            let [a, b, c] = corners.map(|at| Vec3::from(positions[at as usize]));
            (b - a).cross(c - a).length() / a.distance(b).max(b.distance(c)).max(c.distance(a))
        };
        let heights = built.meshlets.iter().map(|it| {
            let corners = &built.indices[it.triangle_offset as usize..][..3 * it.triangle_count as usize];
            corners.as_chunks().0.iter().map(height).fold(f32::MAX, f32::min)
        });
        Ok(Self { heights: heights.collect(), built })
    }

    pub fn meshlets(&self) -> Meshlets<'_> {
        self.built.as_meshlets()
    }

    pub fn shape(&self) -> Shape<'_> {
        let BuiltMeshlets { spheres, cones, lod_groups, parents, sources, .. } = &self.built;
        Shape { spheres, cones, heights: &self.heights, lod_groups, parents, sources }
    }
}
