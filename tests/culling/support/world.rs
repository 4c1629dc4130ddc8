//! A scene, and the host's own copy of it to draw from.

use super::feed::{Feed, Packing};
use super::{CameraExt, Mesh, Rig, Shape, host};
use cullis::{Bounds, Camera, InstanceData, InstanceFlags, InstanceId, MeshId, Part, Scene, Strided, Transforms};
use glam::{DVec3, Mat4, Vec3};
use host::{Buffer, Geometry, Memory, Topology, transform_rows};
use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Instance {
    pub mesh: MeshId,
    pub transform: Mat4,
    /// Replaces the transform's.
    pub translation: Option<DVec3>,
    pub layers: u32,
    pub flags: InstanceFlags,
    pub bounds: Option<Bounds>,
    /// The host's own unculled draws take no account of these.
    pub distances: Option<[f32; 2]>,
}

impl Instance {
    pub fn new(mesh: MeshId, transform: Mat4) -> Self {
        Self {
            mesh,
            transform,
            translation: None,
            layers: 1,
            flags: InstanceFlags::empty(),
            bounds: None,
            distances: None,
        }
    }

    pub fn position(&self) -> DVec3 {
        self.translation.unwrap_or(self.transform.w_axis.truncate().as_dvec3())
    }

    pub fn is_mirrored(&self) -> bool {
        let [x, y, z] = [0, 1, 2].map(|row| self.transform.row(row).truncate().as_dvec3());
        x.dot(y.cross(z)) < 0.0
    }

    /// From a point of its mesh to the eye.
    pub fn towards_eye(&self, point: Vec3, camera: &Camera) -> DVec3 {
        let turned = self.transform.as_dmat4().transform_vector3(point.as_dvec3());
        let eye = camera.eye();
        eye.truncate() - eye.w * (self.position() - DVec3::from(camera.origin) + turned)
    }

    /// The cosine between the eye and the front of a triangle of its mesh, or 0 if that has no area.
    pub fn facing(&self, triangle: [Vec3; 3], camera: &Camera) -> f64 {
        let [a, b, c] = triangle.map(|at| self.transform.as_dmat4().transform_vector3(at.as_dvec3()));
        let normal = (b - a).cross(c - a).normalize_or_zero() * if self.is_mirrored() { -1.0 } else { 1.0 };
        normal.dot(self.towards_eye(triangle[0], camera).normalize())
    }

    /// Whether a view that culls nothing draws it.
    pub fn is_shown(&self, skip_layers: u32) -> bool {
        !self.flags.contains(InstanceFlags::HIDDEN) && self.layers & !skip_layers != 0
    }

    /// A source has no doubles, so a matrix that is flat but for rounding could get either winding. It is made flat.
    fn in_floats(self) -> Self {
        let mut transform = Mat4 { w_axis: self.position().as_vec3().extend(1.0), ..self.transform };
        let [x, y, z] = [0, 1, 2].map(|axis| transform.col(axis).truncate().as_dvec3().normalize_or_zero());
        if x.dot(y.cross(z)).abs() < 1e-5 && ![x, y].contains(&DVec3::ZERO) {
            transform.z_axis *= 0.0;
        }
        Self { transform, translation: None, ..self }
    }

    fn with_data<T>(&self, call: impl FnOnce(&InstanceData) -> T) -> T {
        let (transform, translation) = (self.transform.to_cols_array(), self.translation.map(|at| at.to_array()));
        call(&InstanceData {
            distances: self.distances.as_ref().map(Strided::repeat),
            meshes: Some(Strided::repeat(&self.mesh)),
            transforms: Some(Transforms::Columns4x4(Strided::repeat(&transform))),
            translations: translation.as_ref().map(Strided::repeat),
            layers: Some(Strided::repeat(&self.layers)),
            flags: Some(Strided::repeat(&self.flags)),
            bounds: self.bounds.as_ref().map(Strided::repeat),
            clear_bounds: self.bounds.is_none(),
            ..InstanceData::default()
        })
    }
}

/// Instances are named by slot. Edits made straight to `scene` are culled, but the host cannot draw them.
pub struct World<'r> {
    pub rig: &'r Rig,
    pub scene: Scene,
    pub instances: BTreeMap<u32, (InstanceId, Instance)>,
    pub topology: Topology,
    pub two_sided: BTreeSet<u32>,
    pub feeds: Vec<Feed<'r>>,
    /// For each slot with a source: its feed, and its index there.
    fed: BTreeMap<u32, (usize, u32)>,
    meshes: Vec<(MeshId, Mesh, Vec<Part>)>,
    positions: Vec<[f32; 3]>,
    indices: Vec<u32>,
    geometry: OnceCell<Geometry>,
}

impl<'r> World<'r> {
    pub fn new(rig: &'r Rig) -> Self {
        Self {
            rig,
            scene: Scene::new(&rig.context).unwrap(),
            instances: BTreeMap::new(),
            topology: Topology::Triangles,
            two_sided: BTreeSet::new(),
            feeds: Vec::new(),
            fed: BTreeMap::new(),
            meshes: Vec::new(),
            // Vulkan binds no empty buffer, and no real part should start at zero.
            positions: vec![[0.0; 3]],
            indices: vec![0; 3],
            geometry: OnceCell::new(),
        }
    }

    /// Adds a mesh of one part.
    pub fn mesh(&mut self, shape: &Shape) -> MeshId {
        self.compound(shape.into())
    }

    pub fn compound(&mut self, mesh: Mesh) -> MeshId {
        let parts = Vec::from_iter(mesh.shapes.iter().map(|shape| self.append(shape)));
        let id = mesh.describe(&parts, |desc| self.scene.create_mesh(desc)).unwrap();
        self.meshes.push((id, mesh, parts));
        id
    }

    pub fn replace_mesh(&mut self, mesh: MeshId, shape: &Shape) {
        self.replace_compound(mesh, shape.into());
    }

    pub fn replace_compound(&mut self, id: MeshId, mesh: Mesh) {
        let parts = Vec::from_iter(mesh.shapes.iter().map(|shape| self.append(shape)));
        mesh.describe(&parts, |desc| self.scene.replace_mesh(id, desc)).unwrap();
        self.meshes.retain(|entry| entry.0 != id);
        self.meshes.push((id, mesh, parts));
    }

    /// The same geometry in other groups.
    pub fn variant(&mut self, of: MeshId, group: impl Fn(u32) -> u32) -> MeshId {
        let (mut mesh, mut parts) = (self.parts(of).0.clone(), self.parts(of).1.to_vec());
        for (shape, part) in mesh.shapes.iter_mut().zip(&mut parts) {
            [shape.group, part.group] = [group(part.group); 2];
        }
        let id = mesh.describe(&parts, |desc| self.scene.create_mesh(desc)).unwrap();
        self.meshes.push((id, mesh, parts));
        id
    }

    /// With its instances.
    pub fn remove_mesh(&mut self, mesh: MeshId) {
        let users = Vec::from_iter(self.instances.iter().filter(|it| it.1.1.mesh == mesh).map(|it| *it.0));
        users.into_iter().for_each(|slot| self.remove(slot));
        self.scene.destroy_mesh(mesh).unwrap();
        self.meshes.retain(|entry| entry.0 != mesh);
    }

    pub fn parts(&self, id: MeshId) -> (&Mesh, &[Part]) {
        let (_, mesh, parts) = self.meshes.iter().find(|entry| entry.0 == id).unwrap();
        (mesh, parts)
    }

    /// A mesh's first part.
    pub fn shape(&self, id: MeshId) -> (&Shape, Part) {
        let (mesh, parts) = self.parts(id);
        (&mesh.shapes[0], parts[0])
    }

    pub fn set_group(&mut self, group: u32, flags: cullis::GroupFlags) {
        self.scene.set_group(group, flags).unwrap();
        let two_sided = flags.contains(cullis::GroupFlags::TWO_SIDED);
        _ = if two_sided { self.two_sided.insert(group) } else { self.two_sided.remove(&group) };
    }

    pub fn add(&mut self, mesh: MeshId, transform: Mat4) -> u32 {
        self.insert(Instance::new(mesh, transform))
    }

    pub fn add_with(&mut self, mesh: MeshId, transform: Mat4, flags: InstanceFlags) -> u32 {
        self.insert(Instance { flags, ..Instance::new(mesh, transform) })
    }

    pub fn insert(&mut self, instance: Instance) -> u32 {
        let data = |data: &InstanceData| self.scene.create_instances(1, &InstanceData { clear_bounds: false, ..*data });
        let id = instance.with_data(data).unwrap();
        assert!(self.instances.insert(id.slot(), (id, instance)).is_none(), "slot {} was given out twice", id.slot());
        id.slot()
    }

    /// Adds instances with a new source. Edits write to its buffer.
    pub fn insert_fed(&mut self, packing: Packing, instances: impl IntoIterator<Item = Instance>) -> Range<u32> {
        let instances = Vec::from_iter(instances.into_iter().map(Instance::in_floats));
        let (count, feed) = (instances.len() as u32, Feed::new(self.rig, packing, &instances));
        let data = InstanceData { meshes: Some(Strided::repeat(&instances[0].mesh)), ..InstanceData::default() };
        let first = self.scene.create_instances(count, &data).unwrap();
        self.scene.set_source(first, count, Some(&feed.source)).unwrap();
        for (index, instance) in (0..).zip(instances) {
            let id = first.nth(index);
            packing.decoy(&instance).with_data(|data| self.scene.patch_instances(id, data)).unwrap();
            assert!(self.instances.insert(id.slot(), (id, instance)).is_none(), "slot {} is taken", id.slot());
            self.fed.insert(id.slot(), (self.feeds.len(), index));
        }
        self.feeds.push(feed);
        first.slot()..first.slot() + count
    }

    /// Takes the source away. The instances are then where the scene was told on the CPU.
    pub fn stop_feeding(&mut self, slots: Range<u32>) {
        self.scene.set_source(self.id(slots.start), slots.len() as u32, None).unwrap();
        for slot in slots {
            let (instance, (feed, _)) =
                (&mut self.instances.get_mut(&slot).unwrap().1, self.fed.remove(&slot).unwrap());
            *instance = self.feeds[feed].packing.decoy(instance);
        }
    }

    pub fn edit(&mut self, slot: u32, change: impl FnOnce(&mut Instance)) {
        let (id, instance) = self.instances.get_mut(&slot).unwrap();
        let mut told = *instance;
        change(instance);
        if let Some(&(feed, index)) = self.fed.get(&slot) {
            let feed = &self.feeds[feed];
            *instance = instance.in_floats();
            feed.write(index, 0, &feed.packing.words(instance));
            // What only the GPU changes must need no call.
            if feed.packing.decoy(&told) == feed.packing.decoy(instance) {
                return;
            }
            told = feed.packing.decoy(instance);
        } else {
            told = *instance;
        }
        told.with_data(|data| self.scene.patch_instances(*id, data)).unwrap();
    }

    pub fn remove(&mut self, slot: u32) {
        self.fed.remove(&slot);
        self.scene.destroy_instances(self.instances.remove(&slot).unwrap().0).unwrap();
    }

    pub fn id(&self, slot: u32) -> InstanceId {
        self.instances[&slot].0
    }

    pub fn geometry(&self) -> &Geometry {
        self.geometry.get_or_init(|| self.rig.gpu.geometry(&self.positions, &self.indices))
    }

    #[cfg(windows)]
    pub fn positions_and_indices(&self) -> (&[[f32; 3]], &[u32]) {
        (&self.positions, &self.indices)
    }

    /// The host's transforms by slot, relative to `origin`.
    pub fn transforms(&self, origin: [f64; 3]) -> Buffer {
        let mut rows = vec![[[0.0; 4]; 3]; self.instances.last_key_value().map_or(1, |(&slot, _)| slot as usize + 1)];
        for (&slot, (_, instance)) in &self.instances {
            let mut transform = instance.transform;
            transform.w_axis = (instance.position() - DVec3::from(origin)).as_vec3().extend(1.0);
            rows[slot as usize] = transform_rows(transform);
        }
        self.rig.gpu.buffer_from(&rows, Memory::Host)
    }

    /// Adds to the host's vertices and indices.
    pub fn append(&mut self, shape: &Shape) -> Part {
        let part = Part {
            first_index: self.indices.len() as u32,
            index_count: shape.indices.len() as u32,
            vertex_offset: self.positions.len() as i32,
            group: shape.group,
        };
        self.positions.extend(&shape.positions);
        self.indices.extend(&shape.indices);
        self.geometry.take();
        part
    }
}
