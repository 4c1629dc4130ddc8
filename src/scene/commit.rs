//! A scene as of one commit: all that recording a frame needs, apart from the edits that follow.

use super::{
    cells::CellCounts,
    changed::Changed,
    delta::Delta,
    field::{Field, Options},
    layout::{Layouts, TableChanges},
    meshlet_pool::NewRows,
    sources::PlacedSource,
    vacated::Vacated,
};
use crate::{
    error::Result,
    ids::{self, InstanceId},
};
use std::sync::Arc;

#[derive(Clone, Debug, Default)]
pub(crate) struct Summary {
    /// It goes up with each commit that changed anything.
    pub version: u64,
    /// It goes up each time that the scene gives memory back. Its views then do too.
    pub trims: u32,
    /// One past the highest slot in use, and the highest that `slot_room` has been.
    pub slot_count: u32,
    pub most_slots: u32,
    pub instance_count: u32,
    /// That of the newest instance.
    pub last_generation: u32,
    /// What the GPU's arrays must hold: all that was used or reserved since the scene was last trimmed.
    pub slot_room: u32,
    pub mesh_room: u32,
    pub meshlet_rows: u32,
    /// One past the kernels' highest number for a page.
    pub page_count: u32,
    pub cell_room: CellCounts,
    /// Zero in a scene without cells.
    pub cells: CellCounts,
    pub options: Options,
    pub sources: Arc<Vec<PlacedSource>>,
    pub layouts: Arc<Layouts>,
}

impl Summary {
    pub fn has_distances(&self) -> bool {
        self.options.0[Field::Distances as usize - Field::OPTIONAL[0] as usize]
    }

    /// Whether an instance that is alive was there at the commit. If not, its slot may have held another.
    pub fn had(&self, instance: InstanceId) -> bool {
        let (slot, generation) = ids::unpack(instance.0);
        slot < self.slot_count && self.last_generation.wrapping_sub(generation).cast_signed() >= 0
    }
}

/// The state after a commit, and the changes that lead to it from the one before.
#[derive(Debug)]
pub(crate) struct Commit {
    pub summary: Summary,
    /// In the order of [`Field::ALL`].
    pub deltas: [Delta; Field::ALL.len()],
    /// For each layout.
    pub tables: Vec<TableChanges>,
    pub meshlets: NewRows,
    pub changed: Changed,
    pub refit_everything: bool,
    /// Set if memory was short. Earlier changes in these ranges are void, and the slots are free but for `deltas`.
    pub vacated: Option<Vacated>,
    /// The scene was trimmed, so buffers that are far too large are to be replaced.
    pub shrinks_buffers: bool,
}

impl Default for Commit {
    fn default() -> Self {
        Self {
            summary: Summary::default(),
            deltas: Field::ALL.map(|field| Delta::new(field.width())),
            tables: Vec::new(),
            meshlets: NewRows::default(),
            changed: Changed::default(),
            refit_everything: false,
            vacated: None,
            shrinks_buffers: false,
        }
    }
}

impl Commit {
    /// It is not inlined, so that the large value leaves the stack.
    #[inline(never)]
    pub fn boxed() -> Box<Self> {
        Box::default()
    }

    pub fn delta(&self, field: Field) -> &Delta {
        &self.deltas[field as usize]
    }

    /// How many elements have changed.
    pub fn size(&self) -> usize {
        let of_tables = self.tables.iter().flat_map(|table| &table.sections);
        self.deltas.iter().chain(of_tables).map(|delta| delta.indices().len()).sum::<usize>() + self.meshlets.len()
    }

    /// Takes over the changes of `newer`. If it fails, the two are of use only together, and it can be tried again.
    pub fn absorb(&mut self, newer: &mut Self) -> Result<()> {
        if let Some(vacated) = &newer.vacated {
            let all = vacated.union(self.vacated.as_ref())?;
            Field::ALL.into_iter().zip(&mut self.deltas).for_each(|(field, delta)| delta.remove(vacated.of(field)));
            self.meshlets.remove(&vacated.rows);
            (self.vacated, newer.vacated) = (Some(all), None);
        }
        self.deltas.iter_mut().zip(&mut newer.deltas).try_for_each(|(delta, newer)| delta.absorb(newer))?;
        TableChanges::resize(&mut self.tables, newer.tables.len())?;
        self.tables.iter_mut().zip(&mut newer.tables).try_for_each(|(table, newer)| table.absorb(newer))?;
        self.meshlets.absorb(&mut newer.meshlets);
        self.changed.absorb(&mut newer.changed);
        self.refit_everything |= std::mem::take(&mut newer.refit_everything);
        self.shrinks_buffers |= std::mem::take(&mut newer.shrinks_buffers);
        std::mem::swap(&mut self.summary, &mut newer.summary);
        Ok(())
    }

    /// Forgets the changes, once the GPU is sure to get them.
    pub fn clear_changes(&mut self) {
        self.deltas.iter_mut().for_each(Delta::clear);
        self.tables.iter_mut().for_each(TableChanges::clear);
        (self.meshlets, self.vacated) = Default::default();
        (self.refit_everything, self.shrinks_buffers) = (false, false);
    }
}
