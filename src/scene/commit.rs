//! A scene as of one commit: all that recording a frame needs, apart from the edits that follow.

use super::{CellCounts, Field, delta::Delta, layout::Layouts, vacated::Vacated};
use crate::{
    error::Result,
    ids::{self, InstanceId},
};
use std::sync::Arc;

#[derive(Clone, Debug, Default)]
pub(crate) struct Summary {
    /// It goes up with each commit that changed anything.
    pub version: u64,
    /// One past the highest slot in use.
    pub slot_count: u32,
    pub instance_count: u32,
    /// That of the newest instance.
    pub last_generation: u32,
    /// What the GPU's arrays must hold: all that was used or reserved since the scene was last trimmed.
    pub slot_room: u32,
    pub mesh_room: u32,
    pub meshlet_rows: u32,
    pub cell_room: CellCounts,
    /// Zero in a scene without cells.
    pub cells: CellCounts,
    /// Which of [`Field::OPTIONAL`] are in use.
    pub options: [bool; Field::OPTIONAL.len()],
    pub layouts: Arc<Layouts>,
}

impl Summary {
    /// Whether an instance that is alive was there at the commit. If not, its slot may have held another.
    pub fn had(&self, instance: InstanceId) -> bool {
        let (slot, generation) = ids::unpack(instance.0);
        slot < self.slot_count && self.last_generation.wrapping_sub(generation).cast_signed() >= 0
    }
}

/// The state after a commit, and the changes that lead to it from what the GPU was last sent.
#[derive(Debug)]
pub(crate) struct Commit {
    pub summary: Summary,
    /// In the order of [`Field::ALL`].
    pub deltas: [Delta; Field::ALL.len()],
    pub refit_everything: bool,
    /// Set if the scene was trimmed. Earlier changes in these ranges are void, and the slots are free but for `deltas`.
    pub vacated: Option<Vacated>,
    /// Buffers that are far too large are to be replaced.
    pub shrinks_buffers: bool,
    /// Recording's word to the next commit: a stage has run out of memory.
    pub stage_was_short: bool,
}

impl Default for Commit {
    fn default() -> Self {
        Self {
            summary: Summary::default(),
            deltas: Field::ALL.map(Delta::new),
            refit_everything: false,
            vacated: None,
            shrinks_buffers: false,
            stage_was_short: false,
        }
    }
}

impl Commit {
    /// Takes over the changes of `newer`, which keeps its summary.
    pub fn absorb(&mut self, newer: &mut Self) -> Result<()> {
        let gaps = |field| newer.vacated.as_ref().map_or(&[][..], |vacated| vacated.of(field));
        let vacated = newer.vacated.as_ref().map(|vacated| vacated.union(self.vacated.as_ref())).transpose()?;
        for ((field, delta), newer) in Field::ALL.into_iter().zip(&mut self.deltas).zip(&newer.deltas) {
            delta.reserve_for(newer, gaps(field))?;
        }
        if vacated.is_some() {
            Field::ALL.into_iter().zip(&mut self.deltas).for_each(|(field, delta)| delta.remove(gaps(field)));
            (self.vacated, self.shrinks_buffers, newer.vacated) = (vacated, true, None);
        }
        self.deltas.iter_mut().zip(&mut newer.deltas).for_each(|(delta, newer)| delta.absorb(newer));
        self.refit_everything |= std::mem::take(&mut newer.refit_everything);
        self.summary = newer.summary.clone();
        Ok(())
    }

    /// Forgets the changes, once the GPU is sure to get them.
    pub fn clear_changes(&mut self) {
        self.deltas.iter_mut().for_each(Delta::clear);
        (self.refit_everything, self.vacated, self.shrinks_buffers) = (false, None, false);
    }
}
