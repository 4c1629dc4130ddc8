//! A node's instances, by id. Every call checks all its input before it changes anything.

use super::{
    batch::Batch,
    meshes::{Entry, Meshes},
    own::Own,
    record::{self, Edit, Record},
    sharing,
};
use crate::{
    Result,
    looks::{Lods, Looks},
};
use godot::{
    classes::{MultiMesh, MultiMeshInstance3D},
    prelude::*,
};

const MAX_INSTANCES: usize = 1 << 20;

/// Where an instance is kept.
#[derive(Clone, Copy)]
enum Place {
    /// An id in the node's own MultiMesh.
    Own(i32),
    /// A mesh, and an index in its batch.
    Added(usize, usize),
}

struct Slot {
    /// The upper half of its id. It counts removals, so a stale id names nothing.
    generation: u32,
    place: Option<(usize, usize)>,
}

#[derive(Default)]
pub struct Contents {
    own: Option<Own>,
    pub meshes: Meshes,
    slots: Vec<Slot>,
    free: Vec<u32>,
    /// Beside a MultiMesh it is 1, which leaves the low ids to that one's indices.
    first_generation: u32,
    /// The nodes of new batches, which have no parent yet.
    loose: Vec<Gd<MultiMeshInstance3D>>,
    node: Option<Gd<MultiMeshInstance3D>>,
}

impl Contents {
    /// Another MultiMesh replaces all that the node holds, and its mesh is mesh 0.
    pub fn follow(&mut self, node: Gd<MultiMeshInstance3D>) {
        let multimesh = node.get_multimesh();
        if multimesh.as_ref() != self.own.as_ref().map(|own| &own.multimesh) {
            let meshes = Meshes(multimesh.iter().map(|_| Entry::default()).collect());
            let first_generation = multimesh.is_some().into();
            *self = Self { own: multimesh.map(Own::new), meshes, first_generation, ..Self::default() };
        }
        if let Some(own) = &mut self.own {
            own.follow(node.is_inside_tree() && node.is_physics_interpolated_and_enabled());
            self.meshes.0[0].mesh = own.multimesh.get_mesh();
        }
        self.node = Some(node);
    }

    /// For an edit. The node gets a copy of a MultiMesh that is not its alone.
    fn own_mut(&mut self) -> Option<&mut Own> {
        let (own, node) = (self.own.as_mut()?, self.node.as_mut()?);
        if !std::mem::replace(&mut own.is_private, true) && sharing::is_shared(&own.multimesh, node.instance_id()) {
            own.multimesh = own.multimesh.duplicate()?.cast();
            node.set_multimesh(&own.multimesh);
        }
        Some(own)
    }

    /// Some method has been called.
    pub fn is_in_use(&self) -> bool {
        self.node.is_some()
    }

    pub fn own_lods(&self) -> Option<Lods> {
        self.own.as_ref().and_then(|_| self.meshes.0[0].lods.clone())
    }

    pub fn draws_with(&self, node: &Gd<MultiMeshInstance3D>) -> bool {
        self.meshes.drawn_by(node).is_some()
    }

    pub fn has_loose_nodes(&self) -> bool {
        !self.loose.is_empty()
    }

    pub fn loose_nodes(&mut self) -> Vec<Gd<MultiMeshInstance3D>> {
        self.loose.retain(|node| node.is_instance_valid() && node.get_parent().is_none());
        self.loose.clone()
    }

    pub fn sync(&mut self, parent: &Gd<MultiMeshInstance3D>, looks: &mut Looks) {
        self.own.iter_mut().for_each(Own::sync);
        for entry in &mut self.meshes.0 {
            if let Entry { mesh: Some(mesh), batch: Some(batch), .. } = entry {
                batch.sync(parent, mesh, looks);
            }
        }
    }

    pub fn len(&self) -> usize {
        self.own.as_ref().map_or(0, Own::len) + self.slots.len() - self.free.len()
    }

    pub fn has(&self, id: i64) -> bool {
        self.find(id).is_ok()
    }

    fn find(&self, id: i64) -> Result<Place> {
        let slot = self.slots.get(id as u32 as usize).filter(|slot| i64::from(slot.generation) == id >> 32);
        let added = slot.and_then(|slot| slot.place).map(|(mesh, index)| Place::Added(mesh, index));
        let found = added.or_else(|| self.own.as_ref()?.find(id).map(Place::Own));
        Ok(found.ok_or_else(|| format!("id {id} names no instance: it was removed, or never added"))?)
    }

    pub fn record(&self, id: i64) -> Result<Record> {
        let found = match self.find(id)? {
            Place::Own(id) => self.own.as_ref().map(|own| own.record(id)),
            Place::Added(mesh, index) => self.meshes.0[mesh].batch.as_ref().map(|batch| batch.records[index]),
        };
        Ok(found.ok_or("the instance has gone")?)
    }

    pub fn edit(&mut self, id: i64, edit: Edit) -> Result<()> {
        match self.find(id)? {
            Place::Own(id) => self.own_mut().into_iter().for_each(|own| own.edit(id, edit)),
            Place::Added(mesh, index) => self.meshes.0[mesh].batch.iter_mut().for_each(|it| it.edit(index, edit)),
        }
        Ok(())
    }

    pub fn set_transforms(&mut self, ids: &[i64], transforms: &[Transform3D]) -> Result<()> {
        if ids.len() != transforms.len() {
            return Err(format!("ids holds {}, and transforms {}", ids.len(), transforms.len()).into());
        }
        record::check(transforms.iter().copied())?;
        ids.iter().try_for_each(|&id| self.find(id).map(drop))?;
        ids.iter().zip(transforms).try_for_each(|(&id, &transform)| self.edit(id, Edit::Transform(transform)))
    }

    fn check_room(&self, more: usize) -> Result<()> {
        let total = self.len() + more;
        if total > MAX_INSTANCES {
            return Err(format!("that would make {total} instances; a node holds {MAX_INSTANCES}").into());
        }
        Ok(())
    }

    pub fn add(&mut self, mesh: usize, records: &[Record]) -> Result<Vec<i64>> {
        record::check(records.iter().map(|record| record.transform))?;
        self.check_room(records.len())?;
        let entry = &mut self.meshes.0[mesh];
        let resource = entry.mesh.as_ref().ok_or("the node's MultiMesh has no mesh")?;
        let batch = entry.batch.get_or_insert_with(|| {
            let batch = Batch::new(resource);
            self.loose.push(batch.node.clone());
            batch
        });
        let take_slot = |index: usize| {
            let slot = self.free.pop().unwrap_or_else(|| {
                self.slots.push(Slot { generation: self.first_generation, place: None });
                self.slots.len() as u32 - 1
            });
            self.slots[slot as usize].place = Some((mesh, index));
            i64::from(self.slots[slot as usize].generation) << 32 | i64::from(slot)
        };
        let ids: Vec<_> = (batch.records.len()..).take(records.len()).map(take_slot).collect();
        batch.add(records, ids.iter().map(|&id| id as u32));
        Ok(ids)
    }

    pub fn add_multimesh(&mut self, multimesh: &Gd<MultiMesh>) -> Result<Vec<i64>> {
        let count = record::drawn(multimesh)?;
        self.check_room(count as usize)?;
        let is_headless = record::is_headless();
        let records: Vec<_> = (0..count).map(|index| Record::read(multimesh, index, is_headless)).collect();
        record::check(records.iter().map(|record| record.transform))?;
        let mesh = self.meshes.find_or_add(multimesh.get_mesh().ok_or("the MultiMesh has no mesh")?)?;
        self.add(mesh, &records)
    }

    pub fn remove(&mut self, ids: &[i64]) -> Result<()> {
        ids.iter().try_for_each(|&id| self.find(id).map(drop))?;
        for &id in ids {
            match self.find(id) {
                Ok(Place::Own(id)) => self.own_mut().into_iter().for_each(|own| own.remove(id)),
                Ok(Place::Added(mesh, index)) => {
                    self.vacate(id as u32);
                    let Some(batch) = &mut self.meshes.0[mesh].batch else { continue };
                    batch.remove(index);
                    batch
                        .slots
                        .get(index)
                        .into_iter()
                        .for_each(|&moved| self.slots[moved as usize].place = Some((mesh, index)));
                }
                // It is listed twice.
                Err(_) => {}
            }
        }
        Ok(())
    }

    /// The meshes stay. The node lets go of its MultiMesh, which other nodes may be drawing.
    pub fn clear(&mut self) {
        (0..self.slots.len() as u32).for_each(|slot| self.vacate(slot));
        self.free.sort_unstable_by(|a, b| b.cmp(a));
        self.loose.clear();
        self.meshes.0.iter_mut().for_each(|entry| entry.batch = None);
        if let (Some(_), Some(node)) = (self.own.take(), &mut self.node) {
            node.set_multimesh(Gd::null_arg());
        }
    }

    fn vacate(&mut self, index: u32) {
        let slot = &mut self.slots[index as usize];
        if slot.place.take().is_some() {
            // Ids stay positive.
            slot.generation = ((slot.generation + 1) & i32::MAX as u32).max(1);
            self.free.push(index);
        }
    }
}
