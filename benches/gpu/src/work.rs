//! What the library is asked to do in a row, and the scene for that.

use cullis::{
    Bounds, Detail, Form, GroupFlags, InstanceData, InstanceId, List, MeshDesc, MeshId, Meshlets, PageDesc, Part,
    Scene, Source, Transforms,
};
use cullis_test_host::Memory;
use rayon::prelude::*;

use crate::instances::{INDICES_PER_MESH, Instance, MESHES};
use crate::{Result, lent::Meshes, lights::Light, meter, order::Order, tally::Tally};

/// Instances a call, so that a large scene needs no second copy of its transforms.
const INSTANCES_PER_CALL: usize = 1 << 20;

/// The first instance that each call created.
#[derive(Clone)]
pub struct Ids(pub Vec<InstanceId>);

impl Ids {
    pub fn of(&self, slot: usize) -> InstanceId {
        self.0[slot / INSTANCES_PER_CALL].nth((slot % INSTANCES_PER_CALL) as u32)
    }
}

/// A scene's one mesh with meshlets, within a sphere of radius 1, and how it is culled.
#[derive(Clone, Copy, Default)]
pub struct Dense<'a> {
    pub meshlets: Meshlets<'a>,
    /// This many of the first instances have it.
    pub instances: u32,
    pub detail: Option<Detail>,
    /// The room in each list.
    pub entries: u32,
    /// If given, the mesh is streamed, and these pages are loaded.
    pub pages: Option<&'a [u32]>,
}

#[derive(Clone, Copy, Default)]
pub struct Work<'a> {
    pub instances: &'a [Instance],
    pub dense: Option<Dense<'a>>,
    /// Of the instances that are not dense.
    pub form: Form,
    pub order: Order,
    /// A shadow view for each, beside the camera's view.
    pub lights: &'a [Light],
    /// Each view's early stage is a call of its own.
    pub apart: bool,
    /// How many more views the camera has, each with outputs of its own.
    pub spare_views: usize,
    /// How many ordinary meshes there are, if not [`MESHES`].
    pub meshes: Option<u32>,
    pub host_outputs: bool,
    /// The library is told that nothing has changed since the last frame.
    pub unchanged: bool,
    /// Of all the instances, which one call must be able to create.
    pub source: Option<Source>,
    /// Gives the library its GPU memory.
    pub tally: Option<&'a Tally>,
}

impl Dense<'_> {
    fn create_mesh(&self, scene: &Scene) -> cullis::Result<MeshId> {
        let parts = &[Part::default()];
        let desc =
            MeshDesc { parts, meshlets: &[self.meshlets], streamed: self.pages.is_some(), ..MeshDesc::default() };
        let mesh = create_mesh(scene, desc)?;
        for &page in self.pages.unwrap_or_default() {
            let desc = PageDesc { parts, meshlets: &[self.meshlets.page(page)?], ..PageDesc::default() };
            meter::library(|| scene.load_page(mesh, page, &desc))?;
        }
        Ok(mesh)
    }
}

impl Work<'_> {
    fn dense_count(&self) -> usize {
        self.dense.map_or(0, |dense| dense.instances as usize)
    }

    pub fn output_memory(&self) -> Memory {
        if self.host_outputs { Memory::Host } else { Memory::Device }
    }

    /// Those of the camera's view, or of a shadow view.
    pub fn outputs(&self, shadow: bool) -> impl Iterator<Item = (Form, List)> {
        let ordinary = (self.dense_count() < self.instances.len()).then_some(self.form);
        ordinary.into_iter().chain(self.dense.map(|_| Form::MeshletList)).flat_map(move |form| {
            let once = shadow || form == Form::BackToFront;
            let lists: &[List] = if once { &[List::All] } else { &[List::Early, List::Late] };
            lists.iter().map(move |&list| (form, list))
        })
    }

    /// Creates and commits the instances, each in the slot of its index.
    pub fn populate(&self, scene: &Scene) -> Result<(Meshes, Ids)> {
        let (instances, dense_count) = (self.instances, self.dense_count());
        let mesh_count = self.meshes.unwrap_or(MESHES);
        meter::library(|| scene.reserve(instances.len() as u32, mesh_count + 1))?;
        match self.order {
            Order::FrontToBack => scene.set_group(0, GroupFlags::FRONT_TO_BACK)?,
            Order::BackToFront => scene.set_group(0, GroupFlags::BACK_TO_FRONT)?,
            Order::Any | Order::Stable => {}
        }
        let (mut ordinary, mut meshes) = (Vec::new(), Vec::new());
        if let Some(dense) = &self.dense {
            meshes = vec![dense.create_mesh(scene)?; dense_count];
        }
        if dense_count < instances.len() {
            ordinary = create_ordinary_meshes(scene, mesh_count)?;
            meshes.par_extend(instances[dense_count..].par_iter().map(|instance| ordinary[instance.mesh as usize]));
        }

        let (mut transforms, mut firsts) = (Vec::new(), Vec::new());
        for (call, instances) in instances.chunks(INSTANCES_PER_CALL).enumerate() {
            let start = call * INSTANCES_PER_CALL;
            instances.par_iter().map(Instance::transform).collect_into_vec(&mut transforms);
            let data = InstanceData {
                meshes: Some(meshes[start..].into()),
                transforms: Some(Transforms::Rows3x4((&transforms).into())),
                ..InstanceData::default()
            };
            firsts.push(meter::library(|| scene.create_instances(instances.len() as u32, &data))?);
            if firsts[call].slot() as usize != start {
                return Err("a new scene did not give out its slots in order".into());
            }
        }
        if let Some(source) = &self.source {
            meter::library(|| scene.set_source(firsts[0], instances.len() as u32, Some(source)))?;
        }
        meter::library(|| scene.commit())?;
        Ok((Meshes { ordinary, by_slot: meshes }, Ids(firsts)))
    }
}

pub fn create_ordinary_meshes(scene: &Scene, count: u32) -> cullis::Result<Vec<MeshId>> {
    let part = |index| Part { first_index: index * INDICES_PER_MESH, index_count: INDICES_PER_MESH, ..Part::default() };
    (0..count).map(|index| create_mesh(scene, MeshDesc { parts: &[part(index)], ..MeshDesc::default() })).collect()
}

fn create_mesh(scene: &Scene, desc: MeshDesc) -> cullis::Result<MeshId> {
    let bounds = Bounds::from_sphere([0.0; 3], 1.0);
    meter::library(|| scene.create_mesh(&MeshDesc { bounds, ..desc }))
}
