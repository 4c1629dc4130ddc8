//! A layout as the kernels read it: a table in sections, each of which is dirtied and sent apart from the others.

use crate::{
    error::Result,
    gpu::{COARSER_BIN, NONE},
    heap,
    scene::{
        column::{AnyColumn, Column},
        delta::Delta,
    },
};
use bytemuck::Pod;

/// In the order that they have on the GPU, but for the last.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Section {
    Bins,
    CoarserBins,
    Batches,
    /// Only the first layout has these two, and only once some mesh has LODs or meshlets.
    Details,
    #[expect(dead_code, reason = "the kernels find it from the section before")]
    CoarserDetails,
    /// The rows that go by group: ranges, buckets, meshlet ranges, and in the first layout the groups themselves.
    Groups,
    /// The batches as the host is told of them.
    Listing,
}

impl Section {
    pub const ON_GPU: usize = Self::Listing as usize;
    /// The words of an element of each.
    const WIDTHS: [usize; Self::ON_GPU + 1] = [4, 4, 8, 4, 4, 4, LISTED_WORDS];
}

/// A mesh's id, a part, an LOD under the id of the draw range, and the first and the number of entries in the list.
pub(super) const LISTED_WORDS: usize = 6;
/// The range's id is there so that a batch which changes nothing but its range still counts as changed.
pub(super) const LISTED_RANGE_SHIFT: u32 = crate::limits::MAX_LODS.next_power_of_two().ilog2();
/// The row of a bin that has no batch. Its offset in the list is past any buffer.
pub(super) const NO_ROOM: u32 = 1 << 31;
pub(super) const VACANT_BIN: [u32; 4] = [NO_ROOM, NONE, 0, 0];

/// A row for each bin.
#[derive(Debug, Default)]
pub(super) struct ByBin([Column<4>; 2]);

impl ByBin {
    /// `ends` are of the finest LODs' bins, and of the others.
    pub fn resize(&mut self, ends: [u32; 2], blank: [u32; 4]) -> Result<()> {
        self.0.iter_mut().zip(ends).try_for_each(|(column, end)| column.resize(end, blank))
    }

    /// The same with zeros that are not sent.
    pub fn extend_to(&mut self, ends: [u32; 2]) -> Result<()> {
        for (column, end) in self.0.iter_mut().zip(ends) {
            column.reserve(end)?;
            column.extend_to(end);
            if end < column.len() {
                column.truncate(end);
            }
        }
        Ok(())
    }

    pub fn get<T: Pod>(&self, bin: u32) -> T {
        bytemuck::cast(self.0[usize::from(bin >= COARSER_BIN)].get(bin % COARSER_BIN))
    }

    pub fn set(&mut self, bin: u32, row: impl Pod) {
        self.0[usize::from(bin >= COARSER_BIN)].set(bin % COARSER_BIN, bytemuck::cast(row));
    }
}

#[derive(Debug, Default)]
pub(super) struct Table {
    pub bins: ByBin,
    pub batches: Column<8>,
    pub details: ByBin,
    pub groups: Column<4>,
    pub listing: Column<LISTED_WORDS>,
}

impl Table {
    /// In the order of [`Section`].
    pub fn columns(&mut self) -> [&mut dyn AnyColumn; Section::ON_GPU + 1] {
        let ([bins, coarser_bins], [details, coarser_details]) = (&mut self.bins.0, &mut self.details.0);
        [bins, coarser_bins, &mut self.batches, details, coarser_details, &mut self.groups, &mut self.listing]
    }

    /// Only the rows that differ are sent.
    pub fn set_groups(&mut self, rows: &[[u32; 4]]) -> Result<()> {
        self.groups.resize(rows.len() as u32, [0; 4])?;
        (0..).zip(rows).for_each(|(index, &row)| self.groups.update(index, row));
        Ok(())
    }
}

/// What has changed in one layout's table.
#[derive(Debug)]
pub(crate) struct TableChanges {
    /// In the order of [`Section`].
    pub sections: [Delta; Section::ON_GPU + 1],
}

impl TableChanges {
    pub(in crate::scene) fn resize(all: &mut Vec<Self>, count: usize) -> Result<()> {
        heap::reserve(all, count)?;
        all.resize_with(count, || Self { sections: Section::WIDTHS.map(Delta::new) });
        Ok(())
    }

    pub(in crate::scene) fn absorb(&mut self, newer: &mut Self) -> Result<()> {
        self.sections.iter_mut().zip(&mut newer.sections).try_for_each(|(delta, newer)| delta.absorb(newer))
    }

    pub(in crate::scene) fn clear(&mut self) {
        self.sections.iter_mut().for_each(Delta::clear);
    }
}
