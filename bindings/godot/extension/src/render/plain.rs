//! Draws every instance at full detail, where nothing can be culled.

use super::{drawable::Drawable, gpu::server, store::Store};
use crate::updates::{Extras, NodeUpdate};
use godot::prelude::*;

struct PlainMesh {
    drawable: Drawable,
    /// The mesh, the instances and the layout that it was made for.
    made_for: (Rid, u32, Extras),
}

/// An ordinary MultiMesh for each mesh that has instances.
#[derive(Default)]
pub struct Plain {
    meshes: Vec<Option<PlainMesh>>,
    extras: Option<Extras>,
}

impl Plain {
    pub fn update(&mut self, store: &Store, update: &NodeUpdate) {
        let is_stale = self.extras.replace(update.extras) != Some(update.extras);
        self.meshes.resize_with(store.shapes.len(), || None);
        for (mesh, (plain, state)) in (0..).zip(self.meshes.iter_mut().zip(&store.mesh_states)) {
            if is_stale || state.has_changed {
                *plain = filled(plain.take(), store, mesh, update.extras);
            }
            if let Some(plain) = plain {
                plain.drawable.show(&update.appearance, update.appearance.shadows);
            }
        }
    }

    pub fn count(&self) -> u32 {
        self.meshes.iter().flatten().map(|plain| plain.made_for.1).sum()
    }

    pub fn drawables(&mut self) -> impl Iterator<Item = &mut Drawable> {
        self.meshes.iter_mut().flatten().map(|plain| &mut plain.drawable)
    }
}

fn filled(old: Option<PlainMesh>, store: &Store, mesh: u32, extras: Extras) -> Option<PlainMesh> {
    let mut floats = Vec::new();
    for record in store.slots_of(mesh).map(|slot| &store.records[slot].record) {
        floats.extend(record.rows);
        floats.extend(extras.colors.then_some(record.color).into_iter().flatten());
        floats.extend(extras.custom.then_some(record.custom).into_iter().flatten());
    }
    let bounds = store.mesh_states[mesh as usize].bounds.filter(|_| !floats.is_empty())?;
    let made_for @ (rid, count, _) =
        (store.shapes[mesh as usize].levels[0].mesh, (floats.len() / extras.floats()) as u32, extras);
    let plain = old.filter(|old| old.made_for == made_for);
    let plain = plain.unwrap_or_else(|| PlainMesh { drawable: Drawable::new(rid, count, extras, false), made_for });
    plain.drawable.set_bounds(bounds);
    server().multimesh_set_buffer(plain.drawable.multimesh, &floats.into());
    Some(plain)
}
