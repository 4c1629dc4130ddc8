//! A scene, both in the library and in the host's buffers, and its plain unculled depth.

use cullis::{InstanceData, InstanceId, Lod, MeshDesc, Meshlets, Part, Scene, Selection, Strided, Transforms};
use cullis_test_host::{Buffer, Compare, Geometry, Memory, Pass, transform_rows};
use glam::{DVec3, Mat4, Vec3, vec4};

use super::rig::{Rig, front_face};
use super::shapes::Shape;

/// At the origin, looking along -Z, 90 degrees high, with reversed infinite depth.
pub const PROJECTION: Mat4 = Mat4::from_cols(
    vec4(0.5, 0.0, 0.0, 0.0),
    vec4(0.0, -1.0, 0.0, 0.0),
    vec4(0.0, 0.0, 0.0, -1.0),
    vec4(0.0, 0.0, 0.125, 0.0),
);
pub const TWO_SIDED_GROUP: u32 = 2;

/// What the library is told of each shape.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Import {
    Ordinary,
    /// The same triangles twice, the coarser in the next group. Its error is a pixel at 16 m.
    TwoLods,
    Triangles,
    IndexRanges,
}

pub struct World<'a> {
    pub rig: &'a Rig,
    pub scene: Scene,
    pub import: Import,
    /// Where the eye is in the library's scene.
    pub origin: DVec3,
    pub indices: Buffer,
    /// The shaders' positions, meshlets, vertices and corners.
    pub buffers: [Buffer; 4],
    /// Of any meshlet.
    pub most_corners: u32,
    geometry: Geometry,
    /// Each slot's, with its transform relative to the eye.
    pub instances: Vec<(InstanceId, Part, Mat4)>,
}

impl<'a> World<'a> {
    /// A shape comes with its group, and an instance with the index of its shape.
    pub fn new(rig: &'a Rig, import: Import, origin: DVec3, shapes: &[(Shape, u32)], placed: &[(usize, Mat4)]) -> Self {
        let scene = Scene::new(&rig.context).unwrap();
        scene.set_group(TWO_SIDED_GROUP, cullis::GroupFlags::TWO_SIDED).unwrap();
        let (mut all, mut meshlets, mut meshes) = (Shape::default(), Vec::new(), Vec::new());
        for (shape, group) in shapes {
            let [first_index, base_vertex, first_vertex] =
                [all.indices.len(), all.positions.len(), all.vertices.len()].map(|len| len as u32);
            let index_count = shape.indices.len() as u32;
            let part = Part { first_index, index_count, vertex_offset: base_vertex as i32, group: *group };
            meshes.push((create_mesh(&scene, import, shape, part, meshlets.len() as u32), part));
            meshlets.extend(shape.meshlets.iter().map(|it| {
                let (vertex, corner) = (first_vertex + it.vertex_offset, first_index + it.triangle_offset);
                [vertex, corner, it.vertex_count, it.triangle_count, base_vertex]
            }));
            all.positions.extend(&shape.positions);
            all.vertices.extend(&shape.vertices);
            all.triangles.extend(&shape.triangles);
            all.indices.extend(&shape.indices);
        }
        let create = |&(shape, transform): &(usize, Mat4)| {
            let (mesh, part) = meshes[shape];
            let data = InstanceData { meshes: Some(Strided::repeat(&mesh)), ..InstanceData::default() };
            (scene.create_instances(1, &data).unwrap(), part, transform)
        };
        let instances = placed.iter().map(create).collect();

        let upload = |words: &[u32]| rig.gpu.buffer_from(words, Memory::Device);
        let positions = Vec::from_iter(all.positions.iter().flat_map(|&[x, y, z]| [x, y, z, 1.0].map(f32::to_bits)));
        let corners = Vec::from_iter(all.triangles.iter().map(|&vertex| u32::from(vertex)));
        let buffers = [&positions, meshlets.as_flattened(), &all.vertices, &corners].map(upload);
        let (indices, geometry) = (upload(&all.indices), rig.gpu.geometry(&all.positions, &all.indices));
        let most_corners = meshlets.iter().map(|meshlet| 3 * meshlet[3]).max().unwrap();
        let mut world = Self { rig, scene, import, origin, indices, buffers, most_corners, geometry, instances };
        for (slot, &(_, transform)) in placed.iter().enumerate() {
            world.place(slot, transform);
        }
        world
    }

    pub fn place(&mut self, slot: usize, transform: Mat4) {
        let (id, _, kept) = &mut self.instances[slot];
        assert_eq!(id.slot() as usize, slot);
        *kept = transform;
        let rows: [f32; 12] = bytemuck::cast(transform_rows(transform));
        let translation = (self.origin + transform.transform_point3(Vec3::ZERO).as_dvec3()).to_array();
        let data = InstanceData {
            transforms: Some(Transforms::Rows3x4(Strided::repeat(&rows))),
            translations: (self.origin != DVec3::ZERO).then(|| Strided::repeat(&translation)),
            ..InstanceData::default()
        };
        self.scene.patch_instances(Selection::Range(*id, 1), &data).unwrap();
        self.scene.commit().unwrap();
    }

    /// Draws every instance whole, with the host's own shader and nothing from the library.
    pub fn unculled(&self) -> Vec<f32> {
        let Rig { gpu, depth, .. } = self.rig;
        let rows = Vec::from_iter(self.instances.iter().map(|&(.., transform)| transform_rows(transform)));
        let transforms = gpu.buffer_from(&rows, Memory::Host);
        let slots = gpu.buffer_from(&Vec::from_iter(0..rows.len() as u32), Memory::Host);
        let pass = Pass::new(depth, &self.geometry, transforms.all(), PROJECTION);
        gpu.run(|commands| {
            commands.draw(&Pass { compare: Compare::GreaterOrEqual, clear: Some(0.0), ..pass }, |draws| {
                for (slot, (_, part, transform)) in (0..).zip(&self.instances) {
                    draws.cull_back_faces(front_face(part.group == TWO_SIDED_GROUP, transform.determinant() < 0.0));
                    draws.use_list(slots.all());
                    let indices = part.first_index..part.first_index + part.index_count;
                    draws.direct(indices, part.vertex_offset, slot..slot + 1);
                }
            })
        });
        depth.read()
    }
}

fn create_mesh(scene: &Scene, import: Import, shape: &Shape, part: Part, first_id: u32) -> cullis::MeshId {
    let count = shape.meshlets.len() as u32;
    let meshlets = Meshlets { count, first_id, positions: (&shape.positions).into(), ..Meshlets::default() };
    let ranges = Vec::from_iter(shape.meshlets.iter().map(|it| [it.triangle_offset, 3 * it.triangle_count]));
    let desc = MeshDesc { bounds: shape.bounds(), parts: &[part], ..MeshDesc::default() };
    let with = |meshlets| scene.create_mesh(&MeshDesc { meshlets: &[meshlets], ..desc });
    let created = match import {
        Import::Ordinary => scene.create_mesh(&desc),
        Import::TwoLods => scene.create_mesh(&MeshDesc {
            parts: &[part, Part { group: part.group + 1, ..part }],
            lods: &[0.0, 0.125].map(|threshold| Lod { part_count: 1, threshold }),
            ..desc
        }),
        Import::Triangles => with(Meshlets {
            meshlets: (&shape.meshlets).into(),
            vertices: (&shape.vertices).into(),
            triangles: &shape.triangles,
            ..meshlets
        }),
        Import::IndexRanges => {
            with(Meshlets { index_ranges: (&ranges).into(), indices: (&shape.indices).into(), ..meshlets })
        }
    };
    created.unwrap()
}
