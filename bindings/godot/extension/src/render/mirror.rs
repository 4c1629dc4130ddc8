//! Keeps the library's scene, and the records on the GPU, in step with a store.

use super::{
    gpu::Buffer,
    store::{Store, Stored},
};
use crate::{
    Result,
    updates::{Change, Shape},
};
use cullis::{Bounds, Context, InstanceData, InstanceId, Lod, MeshDesc, MeshId, Part, Scene, Transforms};

/// Records that are fewer than this apart go in one upload.
const GAP: u32 = 32;
const STRIDE: u64 = size_of::<Stored>() as u64;

pub struct Mirror {
    pub scene: Scene,
    pub meshes: Vec<(MeshId, Shape)>,
    pub records: Buffer,
    /// By the store's slots, which are the instances' user values.
    instances: Vec<InstanceId>,
}

impl Mirror {
    pub fn new(context: &Context) -> Result<Self> {
        let records = Buffer::new(STRIDE, false)?;
        Ok(Self { scene: Scene::new(context)?, meshes: Vec::new(), records, instances: Vec::new() })
    }

    pub fn update(&mut self, store: &Store, changes: &[Change]) -> Result<()> {
        if changes.is_empty() && self.meshes.iter().map(|(_, shape)| shape).eq(&store.shapes) {
            return self.upload(store);
        }
        self.instances.resize(store.records.len(), InstanceId::default());
        let gone = changes.iter().filter(|change| change.is_new || change.mesh.is_none());
        let gone = gone.map(|change| std::mem::take(&mut self.instances[change.slot as usize]));
        let gone: Vec<_> = gone.filter(|&id| id != InstanceId::default()).collect();
        if !gone.is_empty() {
            self.scene.destroy_instances(&gone[..])?;
        }
        self.update_meshes(store)?;
        let (added, kept): (Vec<_>, Vec<_>) = changes.iter().filter(|it| it.mesh.is_some()).partition(|it| it.is_new);
        self.add(&added)?;
        if !kept.is_empty() {
            let ids: Vec<_> = kept.iter().map(|change| self.instances[change.slot as usize]).collect();
            let rows: Vec<_> = kept.iter().map(|change| change.record.rows).collect();
            let data = InstanceData { transforms: Some(Transforms::Rows3x4((&rows).into())), ..Default::default() };
            self.scene.patch_instances(&ids[..], &data)?;
        }
        self.scene.commit()?;
        self.upload(store)
    }

    fn update_meshes(&mut self, store: &Store) -> Result<()> {
        for (id, _) in self.meshes.drain(store.shapes.len().min(self.meshes.len())..) {
            self.scene.destroy_mesh(id)?;
        }
        for (mesh, shape) in (0..).zip(&store.shapes) {
            let Some((id, known)) = self.meshes.get_mut(mesh as usize) else {
                self.meshes.push((describe(shape, |desc| self.scene.create_mesh(desc))?, shape.clone()));
                continue;
            };
            if known == shape {
                continue;
            }
            describe(shape, |desc| self.scene.replace_mesh(*id, desc))?;
            if std::mem::replace(known, shape.clone()).flags != shape.flags {
                let ids = store.slots_of(mesh).map(|slot| self.instances[slot]);
                let ids: Vec<_> = ids.filter(|&id| id != InstanceId::default()).collect();
                let data = InstanceData { flags: Some(cullis::Strided::repeat(&shape.flags)), ..Default::default() };
                self.scene.patch_instances(&ids[..], &data)?;
            }
        }
        Ok(())
    }

    fn add(&mut self, added: &[&Change]) -> Result<()> {
        if added.is_empty() {
            return Ok(());
        }
        let meshes = added.iter().filter_map(|change| change.mesh).map(|mesh| &self.meshes[mesh as usize]);
        let (meshes, flags): (Vec<_>, Vec<_>) = meshes.map(|(id, shape)| (*id, shape.flags)).unzip();
        let (slots, rows): (Vec<_>, Vec<_>) = added.iter().map(|change| (change.slot, change.record.rows)).unzip();
        let data = InstanceData {
            meshes: Some((&meshes).into()),
            transforms: Some(Transforms::Rows3x4((&rows).into())),
            flags: Some((&flags).into()),
            user_values: Some((&slots).into()),
            ..InstanceData::default()
        };
        let first = self.scene.create_instances(slots.len() as u32, &data)?;
        (0..).zip(slots).for_each(|(index, slot)| self.instances[slot as usize] = first.nth(index));
        Ok(())
    }

    fn upload(&mut self, store: &Store) -> Result<()> {
        let size = store.records.len() as u64 * STRIDE;
        if size > self.records.size {
            self.records = Buffer::new(size.next_power_of_two(), false)?;
            return self.records.write(0, bytemuck::cast_slice(&store.records));
        }
        store.dirty.chunk_by(|a, b| b - a < GAP).try_for_each(|run| {
            let records = &store.records[run[0] as usize..=run[run.len() - 1] as usize];
            self.records.write(u64::from(run[0]) * STRIDE, bytemuck::cast_slice(records))
        })
    }
}

/// A level is one part, whatever its surfaces: they all draw the same instances.
fn describe<T>(shape: &Shape, take: impl FnOnce(&MeshDesc<'_>) -> cullis::Result<T>) -> Result<T> {
    let lods =
        shape.levels.iter().map(|level| Lod { part_count: level.mesh.is_valid().into(), threshold: level.error });
    let lods: Vec<_> = lods.collect();
    let parts = vec![Part { index_count: 3, ..Part::default() }; lods.iter().map(|lod| lod.part_count as usize).sum()];
    Ok(take(&MeshDesc {
        bounds: Bounds::from_box(shape.bounds.position.to_array(), shape.bounds.end().to_array()),
        margin: shape.margin,
        parts: &parts,
        lines_or_points: shape.lines_or_points,
        lods: &lods,
        ..MeshDesc::default()
    })?)
}
