//! Patches of transforms, which are most of what a host asks of the CPU.

use super::{
    column::BATCH,
    dirty::DirtySet,
    instance_data::{InstanceData, Selection},
    instances::Instances,
    meshes::Meshes,
    transform::{self, Rows, Transforms},
};
use crate::gpu::{SLOT_BIN, SLOT_OWN_BOUNDS};

impl Instances {
    pub(super) fn move_instances(&mut self, meshes: &mut Meshes, selection: &Selection<'_>, data: &InstanceData<'_>) {
        if data.transforms.is_none() && data.translations.is_none() {
            return;
        }
        let (mut slots, mut rows) = ([0; BATCH], [transform::IDENTITY; BATCH]);
        for first in (0..selection.len()).step_by(BATCH) {
            let count = BATCH.min(selection.len() - first);
            let (slots, rows) = (&mut slots[..count], &mut rows[..count]);
            (first..).zip(&mut *slots).for_each(|(index, slot)| *slot = selection.id(index).slot());
            if let Selection::List(..) = selection {
                self.transforms.warm(slots);
                self.infos.warm(slots);
            }
            self.read_rows(data.transforms, first, slots, rows);
            if let Some(translations) = data.translations {
                for ((index, &slot), rows) in (first..).zip(&*slots).zip(&mut *rows) {
                    let low = transform::set_translation(rows, translations.get(index));
                    self.low_translations.update(slot, bytemuck::cast(low));
                }
            } else if self.low_translations.is_used() {
                slots.iter().for_each(|&slot| self.low_translations.update(slot, [0; 3]));
            }
            self.store_rows(meshes, slots, rows, matches!(selection, Selection::Range(..)));
        }
    }

    fn read_rows(&self, transforms: Option<Transforms<'_>>, first: usize, slots: &[u32], rows: &mut [Rows]) {
        match transforms {
            Some(transforms) => transforms.read(first, rows),
            None => slots.iter().zip(rows).for_each(|(&slot, rows)| *rows = bytemuck::cast(self.transforms.get(slot))),
        }
    }

    fn store_rows(&mut self, meshes: &mut Meshes, slots: &[u32], rows: &[Rows], are_consecutive: bool) {
        let Self { transforms, infos, to_reassign, .. } = self;
        let mut has_flipped = false;
        if are_consecutive {
            let stored = transforms.range_mut(slots[0]..slots[0] + slots.len() as u32);
            for ((&slot, rows), stored) in slots.iter().zip(rows).zip(stored) {
                has_flipped |= store(stored, rows, slot, infos.get(slot)[0], meshes, to_reassign);
            }
        } else {
            for (&slot, rows) in slots.iter().zip(rows) {
                has_flipped |= store(transforms.get_mut(slot), rows, slot, infos.get(slot)[0], meshes, to_reassign);
            }
        }
        for (&slot, rows) in slots.iter().zip(rows).filter(|_| has_flipped) {
            self.set_bin(meshes, slot, 1, transform::is_mirrored(rows, transform::scale_of(rows)).into());
        }
    }
}

/// Says whether the new transform needs the other winding.
#[inline(always)]
fn store(
    stored: &mut [u32; 12],
    new: &Rows,
    slot: u32,
    info: u32,
    meshes: &Meshes,
    to_reassign: &mut DirtySet,
) -> bool {
    let old: Rows = bytemuck::cast(std::mem::replace(stored, bytemuck::cast(*new)));
    let (grid, scale) = (meshes.motion_grids[(info & SLOT_BIN) as usize / 2], transform::scale_of(new));
    let has_turned = transform::differ_but_for_translation(&old, new);
    let old_scale = if has_turned { transform::scale_of(&old) } else { scale };
    if grid.is_crossed(&old, old_scale, new, scale) || info & SLOT_OWN_BOUNDS != 0 {
        to_reassign.insert(slot);
    }
    has_turned && transform::is_mirrored(new, scale) != (info & 1 != 0)
}
