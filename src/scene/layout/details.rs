//! What the LOD and meshlet passes need to know of a scene's bins, under whichever group map.

use super::{
    placed::Placed,
    table::ByBin,
    tally::{Sign, Tally},
};
use crate::gpu::{COARSER_SHIFT, DETAIL_BY_SIZE, DETAIL_FADES, DETAIL_STREAMS_LODS, DetailRow};

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Details {
    pub has_lods: bool,
    pub has_graphs: bool,
    pub streams_lods: bool,
    /// The most spans of meshlets, and of nodes, that one cull can visit.
    pub leaves: u64,
    pub branches: u64,
    /// The most leaves that one tree has.
    pub largest_tree: u32,
    /// The bits of the highest id of a meshlet, and whether two of one tree have the same.
    pub id_bits: u32,
    pub shares_ids: bool,
    /// Of the tallest tree.
    pub height: u32,
    /// As `branches` and `height`, for the spans that lead to pages.
    pub page_branches: u64,
    pub page_height: u32,
    /// The instances that the largest bin has room for, and that all have.
    pub largest_bin: u32,
    pub instance_room: u64,
}

/// The same, in a form from which a bin can be taken out again.
#[derive(Debug, Default)]
pub(super) struct DetailSums {
    with_lods: u32,
    with_graphs: u32,
    streaming_lods: u32,
    page_branches: u64,
    page_heights: Tally,
    leaves: u64,
    branches: u64,
    instance_room: u64,
    tree_sizes: Tally,
    heights: Tally,
    id_bits: Tally,
    sharing_ids: u32,
    capacities: Tally,
}

impl DetailSums {
    pub fn count(&mut self, Placed { mesh, capacity, .. }: &Placed, sign: Sign) {
        sign.apply(&mut self.with_lods, (mesh.levels.len() > 1).into());
        sign.apply(&mut self.with_graphs, mesh.workloads.iter().any(|workload| workload.has_graph).into());
        sign.apply(&mut self.streaming_lods, mesh.lod_pages.is_some().into());
        sign.apply(&mut self.instance_room, (*capacity).into());
        self.capacities.count(*capacity, sign);
        for tree in mesh.levels.iter().map(|level| level.tree).filter(|tree| tree.leaves != 0) {
            sign.apply(&mut self.leaves, u64::from(tree.leaves) * u64::from(*capacity));
            sign.apply(&mut self.branches, u64::from(tree.branches) * u64::from(*capacity));
            self.tree_sizes.count(tree.leaves, sign);
            self.heights.count(tree.height, sign);
            sign.apply(&mut self.page_branches, u64::from(tree.page_branches) * u64::from(*capacity));
            self.page_heights.count(tree.page_height, sign);
            self.id_bits.count(tree.id_bits, sign);
            sign.apply(&mut self.sharing_ids, tree.shares_ids.into());
        }
    }

    pub fn details(&self) -> Details {
        Details {
            has_lods: self.with_lods != 0,
            has_graphs: self.with_graphs != 0,
            streams_lods: self.streaming_lods != 0,
            page_branches: self.page_branches,
            page_height: self.page_heights.greatest(),
            leaves: self.leaves,
            branches: self.branches,
            largest_tree: self.tree_sizes.greatest(),
            id_bits: self.id_bits.greatest(),
            shares_ids: self.sharing_ids != 0,
            height: self.heights.greatest(),
            largest_bin: self.capacities.greatest(),
            instance_room: self.instance_room,
        }
    }
}

pub(super) fn write_rows(placed: &Placed, rows: &mut ByBin) {
    let mesh = &placed.mesh;
    let flags = u32::from(mesh.lods_by_size) * DETAIL_BY_SIZE + u32::from(!mesh.has_meshlets()) * DETAIL_FADES;
    for (lod, bin, level) in placed.levels() {
        let lod_pages = mesh.lod_pages.filter(|_| lod == 0);
        let flags = flags | lod_pages.map_or(0, |_| DETAIL_STREAMS_LODS);
        let row = DetailRow {
            root: level.tree.root,
            shape: level.tree.shape | flags | (mesh.levels.len() as u32 - 1 - lod) << COARSER_SHIFT,
            threshold: lod_pages.map_or(level.threshold, f32::from_bits),
            next_bin: placed.first_coarser + lod,
        };
        rows.set(bin, row);
    }
}
