//! Which instances share a cell, and which cells a block.
//!
//! The GPU fits the bounds to whatever they hold. So what is decided here makes culling quicker or slower, never wrong.

mod key;
mod motion_grid;
mod tier;

pub(super) use motion_grid::MotionGrid;

use super::{column::BATCH, instances::Instances, meshes::Meshes};
use crate::{
    error::Result,
    gpu::{CELL, SLOT_LIVE},
};
use arrayvec::ArrayVec;
use tier::Tier;

/// A commit looks at this many instances that may have left their cells, and at one more for so many that moved.
/// The rest wait, so that a scene in which everything flies about costs little more than its patches. Only a frame's
/// first commit looks at more than it has changed.
const MOVES: usize = 8192;
const CHANGES_PER_MOVE: usize = 16;
/// After a mesh's bounds have changed, each frame looks over so many slots for each of its instances, up to `SWEEP`.
const SWEEP_PER_INSTANCE: u32 = 16;
const SWEEP: u32 = 8192;

/// How many cells and blocks there are, counting those that are free for use again.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct CellCounts {
    pub cells: u32,
    pub blocks: u32,
}

impl CellCounts {
    /// The most that so many instances can need.
    pub fn at_most(instances: u32) -> Self {
        let cells = instances / tier::LEAST + 1;
        Self { cells, blocks: cells / tier::LEAST + 1 }
    }

    /// What they usually need.
    pub fn usual(instances: u32) -> Self {
        let leaves = |items: u32| (items + items / 3).div_ceil(CELL);
        Self { cells: leaves(instances), blocks: leaves(leaves(instances)) }
    }

    pub fn max(self, other: Self) -> Self {
        Self { cells: self.cells.max(other.cells), blocks: self.blocks.max(other.blocks) }
    }
}

#[derive(Debug, Default)]
pub(super) struct Cells {
    pub slots: Tier,
    pub cells: Tier,
    sweep_at: u32,
    sweep_left: u32,
    sweep_rate: u32,
}

impl Cells {
    pub fn counts(&self) -> CellCounts {
        CellCounts { cells: self.slots.leaf_count(), blocks: self.cells.leaf_count() }
    }

    pub fn is_in_use(&self) -> bool {
        self.slots.leaf_count() != 0
    }

    /// Takes in what is dirty in `instances`, or all of them at first. If it fails, there are no cells.
    pub fn update(&mut self, instances: &mut Instances, meshes: &Meshes, is_first: bool) -> Result<()> {
        let mut to_reassign = std::mem::take(&mut instances.to_reassign);
        if !self.is_in_use() {
            to_reassign.clear();
        }
        let updated = self.update_cells(instances, meshes, is_first, || to_reassign.pop());
        instances.to_reassign = to_reassign;
        updated.and_then(|()| self.update_blocks()).inspect_err(|_| *self = Self::default())
    }

    /// Leaves no free cell or block, and gives up the room of the slots from `end` on. If it fails, there are no cells.
    pub fn trim(&mut self, end: u32) -> Result<()> {
        let mut pack = || {
            self.slots.pack()?;
            self.update_blocks()?;
            self.slots.truncate(end);
            self.cells.pack()?;
            self.cells.changed.clear();
            self.cells.truncate(self.slots.leaf_count());
            Ok(())
        };
        pack().inspect_err(|_| *self = Self::default())
    }

    fn update_cells(
        &mut self,
        instances: &Instances,
        meshes: &Meshes,
        is_first: bool,
        next_moved: impl FnMut() -> Option<u32>,
    ) -> Result<()> {
        let (end, key_of) = (instances.infos.len(), |slot| key::of_instance(instances, meshes, slot));
        let is_live = |slot| instances.infos.get(slot)[0] & SLOT_LIVE != 0;
        self.slots.grow(end)?;
        let reassign = |cells: &mut Tier, slot| {
            let key = is_live(slot).then(|| key_of(slot));
            if key.zip(cells.place_of(slot)).is_some_and(|(key, place)| cells.suits(place, key)) {
                return Ok(());
            }
            cells.remove(slot)?;
            key.map_or(Ok(()), |key| cells.add(key))
        };
        if !self.is_in_use() {
            (0..instances.slots.end()).try_for_each(|slot| reassign(&mut self.slots, slot))?;
            return self.slots.settle(&key_of);
        }

        if meshes.stale_spheres != 0 {
            let rate = meshes.stale_spheres.saturating_mul(SWEEP_PER_INSTANCE).min(SWEEP);
            (self.sweep_rate, self.sweep_left) = (rate.max(self.sweep_rate.min(self.sweep_left)), end);
        }
        let (first, swept) = (self.sweep_at, self.sweep_left.min(self.sweep_rate) * u32::from(is_first));
        (self.sweep_at, self.sweep_left) = ((first + swept) % end, self.sweep_left - swept);
        let changes = instances.transforms.dirty().len();
        let least = if is_first { MOVES } else { MOVES.min(changes + instances.own_bounds.dirty().len()) };
        let moves = least + changes / CHANGES_PER_MOVE;
        let (renewed, mut to_reassign) = (instances.infos.dirty(), std::iter::from_fn(next_moved).take(moves));
        let mut recheck = |candidates: &mut dyn Iterator<Item = u32>, have_moved: bool| -> Result<()> {
            loop {
                let batch: ArrayVec<_, BATCH> = candidates.take(BATCH).collect();
                if batch.is_empty() {
                    return Ok(());
                }
                instances.transforms.warm(&batch);
                instances.infos.warm(&batch);
                self.slots.places.warm(&batch);
                for slot in batch.into_iter().filter(|&slot| !renewed.contains(slot)) {
                    // One that has no place has just left it, or is free.
                    let Some(place) = self.slots.place_of(slot) else { continue };
                    if have_moved {
                        // Even if it stays, its cell is fitted again, and may shrink.
                        self.slots.members.set(place, [slot + 1]);
                    }
                    reassign(&mut self.slots, slot)?;
                }
            }
        };
        recheck(&mut to_reassign, true)?;
        recheck(&mut (first..first + swept).map(|slot| slot % end), false)?;
        renewed.iter().try_for_each(|slot| reassign(&mut self.slots, slot))?;
        self.slots.settle(&key_of)
    }

    fn update_blocks(&mut self) -> Result<()> {
        let mut changed = std::mem::take(&mut self.slots.changed);
        changed.sort_unstable();
        changed.dedup();
        self.cells.grow(self.slots.leaf_count())?;
        for cell in changed {
            self.cells.remove(cell)?;
            // The GPU looks a cell up even if it came and went within a commit.
            self.cells.places.set(cell, [0]);
            self.slots.key_of_leaf(cell).map_or(Ok(()), |key| self.cells.add(key))?;
        }
        self.cells.settle(&|cell| self.slots.key_of_leaf(cell).expect("a block holds no free cell"))?;
        self.cells.changed.clear();
        Ok(())
    }
}
