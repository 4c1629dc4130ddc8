//! The render thread's copy of a node's instances.

use crate::updates::{Change, NodeUpdate, Record, Shape};
use bytemuck::{Pod, Zeroable};
use godot::builtin::Aabb;

/// As `gather.glsl` reads it.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Stored {
    pub record: Record,
    pub previous_rows: [f32; 12],
}

/// What is known of one mesh's instances.
#[derive(Clone, Copy, Default)]
pub struct MeshState {
    /// Holds all that they have been. It does not shrink while the mesh stays the same.
    pub bounds: Option<Aabb>,
    pub has_changed: bool,
    pub has_moved: bool,
}

#[derive(Default)]
pub struct Store {
    pub records: Vec<Stored>,
    pub meshes: Vec<Option<u32>>,
    pub shapes: Vec<Shape>,
    pub mesh_states: Vec<MeshState>,
    /// The slots whose records differ from the last frame's, in order.
    pub dirty: Vec<u32>,
    moved: Vec<u32>,
}

impl Store {
    pub fn apply(&mut self, update: &NodeUpdate) {
        self.mesh_states.resize(update.shapes.len(), MeshState::default());
        self.mesh_states
            .iter_mut()
            .for_each(|state| *state = MeshState { bounds: state.bounds, ..MeshState::default() });
        let before = std::mem::replace(&mut self.shapes, update.shapes.clone());

        self.dirty.clear();
        for slot in self.moved.drain(..) {
            let stored = &mut self.records[slot as usize];
            stored.previous_rows = stored.record.rows;
            self.dirty.push(slot);
        }
        update.changes.iter().for_each(|change| self.change(change));
        self.dirty.sort();

        for (mesh, _) in (0..).zip(before.iter().zip(&update.shapes)).filter(|(_, (old, new))| old != new) {
            self.mesh_states[mesh as usize] =
                MeshState { bounds: None, has_changed: true, ..self.mesh_states[mesh as usize] };
            self.slots_of(mesh).collect::<Vec<_>>().into_iter().for_each(|slot| self.enclose(slot, mesh));
        }
    }

    pub fn slots_of(&self, mesh: u32) -> impl Iterator<Item = usize> {
        (0..self.meshes.len()).filter(move |&slot| self.meshes[slot] == Some(mesh))
    }

    fn change(&mut self, &Change { slot, mesh, is_new, record }: &Change) {
        let at = slot as usize;
        if at >= self.records.len() {
            self.records.resize(at + 1, Stored::zeroed());
            self.meshes.resize(at + 1, None);
        }
        let before = std::mem::replace(&mut self.meshes[at], mesh);
        if let Some(state) = before.and_then(|mesh| self.mesh_states.get_mut(mesh as usize)) {
            state.has_changed = true;
        }
        let Some(mesh) = mesh else { return };
        let previous_rows = if is_new { record.rows } else { self.records[at].record.rows };
        self.records[at] = Stored { record, previous_rows };
        self.dirty.push(slot);
        self.enclose(at, mesh);
        if previous_rows != record.rows {
            self.mesh_states[mesh as usize].has_moved = true;
            self.moved.push(slot);
        }
    }

    fn enclose(&mut self, slot: usize, mesh: u32) {
        let (shape, state) = (&self.shapes[mesh as usize], &mut self.mesh_states[mesh as usize]);
        let own = self.records[slot].record.transform() * shape.bounds.grow(shape.margin);
        state.bounds = Some(state.bounds.map_or(own, |others| others.merge(own)));
        state.has_changed = true;
    }
}
