//! A mesh in one winding, as the layouts have it.

use crate::{
    gpu::{BIN_GROUPS_SHIFT, BIN_LISTS_GROUPS, COARSER_BIN},
    ids::MeshId,
    meshlet::Part,
    scene::mesh::{Level, Mesh},
};
use std::sync::Arc;

#[derive(Clone, Debug)]
pub(super) struct Placed {
    pub id: MeshId,
    pub mesh: Arc<Mesh>,
    /// The finest LOD has the instances' own bin. The others have theirs in a row, among those of coarser LODs.
    pub bin: u32,
    pub first_coarser: u32,
    pub capacity: u32,
}

impl Placed {
    pub fn is_mirrored(&self) -> bool {
        self.bin & 1 != 0
    }

    pub fn coarser_bins(&self) -> std::ops::Range<u32> {
        self.first_coarser..self.first_coarser + self.mesh.levels.len() as u32 - 1
    }

    /// Each LOD's place among those that are drawn, its bin and its level. The bins are as a batch's row has them.
    pub fn levels(&self) -> impl Iterator<Item = (u32, u32, &Level)> {
        let bins = std::iter::once(self.bin).chain(self.coarser_bins().map(|bin| bin | COARSER_BIN));
        (0..).zip(bins).zip(&self.mesh.levels).map(|((lod, bin), level)| (lod, bin, level))
    }

    /// The parts of a level that have no meshlets, each with its index.
    pub fn ordinary_parts<'a>(&'a self, level: &'a Level) -> impl Iterator<Item = (u32, &'a Part)> {
        self.mesh.parts_of(level).filter(|(.., workload)| workload.is_none()).map(|(index, part, _)| (index, part))
    }

    /// What a bin's row says of the groups of its meshlets.
    pub fn group_flags(&self) -> u32 {
        match self.mesh.groups {
            Some(list) => list.start << BIN_GROUPS_SHIFT | BIN_LISTS_GROUPS,
            None => self.mesh.sole_group << BIN_GROUPS_SHIFT,
        }
    }
}
