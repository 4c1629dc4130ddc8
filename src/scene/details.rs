//! What the LOD and meshlet kernels need to know of a scene's bins and groups, under whichever group map.

use super::{GroupFlags, Layout, groups::Groups, meshes::Meshes};
use crate::{
    error::Result,
    gpu::{COARSER_SHIFT, DETAIL_BY_SIZE, DETAIL_FADES, DetailRow, DrawGroupRow, NONE},
    heap::collect,
};

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Details {
    /// Where a `DetailRow` a bin starts in the first layout's table, and a `DrawGroupRow` a group. Zero for none.
    pub detail_rows: u32,
    pub group_rows: u32,
    pub has_lods: bool,
    pub has_graphs: bool,
    /// The most spans of meshlets, and of nodes, that one cull can visit.
    pub leaves: u64,
    pub branches: u64,
    /// The most leaves that one tree has.
    pub largest_tree: u32,
    /// Of the tallest tree.
    pub height: u32,
}

impl Details {
    /// Adds the rows to `table`.
    pub(super) fn new(meshes: &Meshes, groups: &Groups, layouts: &[Layout], table: &mut Vec<u32>) -> Result<Self> {
        let mut details = Self::default();
        if meshes.used_bins().all(|used| used.mesh.levels.len() == 1 && !used.mesh.has_meshlets()) {
            return Ok(details);
        }
        let (start, words) = (table.len(), 4 * layouts[0].bin_count() as usize);
        table.try_reserve(words)?;
        table.resize(start + words, 0);
        let rows: &mut [DetailRow] = bytemuck::cast_slice_mut(&mut table[start..]);
        details.detail_rows = (start / 4) as u32;
        for used in meshes.used_bins() {
            let (mesh, tree, coarser) = (used.mesh, used.level.tree, used.mesh.levels.len() as u32 - 1 - used.lod);
            let flags = u32::from(mesh.lods_by_size) * DETAIL_BY_SIZE + u32::from(!mesh.has_meshlets()) * DETAIL_FADES;
            rows[used.bin as usize] = DetailRow {
                root: mesh.rows.start + tree.root,
                shape: tree.shape | flags | coarser << COARSER_SHIFT,
                threshold: used.level.threshold,
                next_bin: used.next_bin,
            };
            details.has_graphs |=
                mesh.parts_of(used.level).any(|(.., workload)| workload.is_some_and(|workload| workload.has_graph));
            details.has_lods |= coarser != 0;
            details.leaves += u64::from(tree.leaves) * u64::from(used.capacity);
            details.branches += u64::from(tree.branches) * u64::from(used.capacity);
            details.largest_tree = details.largest_tree.max(tree.leaves);
            details.height = details.height.max(tree.height);
        }

        // A map that merges a group with a two-sided one has its back faces drawn too. A group with no order of its
        // own takes the first that a map gives it.
        let mut sides = collect(std::iter::repeat_n(DrawGroupRow::default(), layouts[0].meshlets.buckets.len() / 2))?;
        for (group, row) in (0..).zip(&mut sides) {
            (row.always, row.order) =
                (groups.flags(group).contains(GroupFlags::TWO_SIDED).into(), groups.flags(group).order());
            for (map, Layout { meshlets, .. }) in layouts[1..].iter().enumerate() {
                let buckets = &meshlets.buckets[2 * group as usize..][..2];
                let is_skipped = meshlets.skips && buckets.iter().all(|bucket| bucket.range == NONE);
                row.skipping_maps[map / 32] |= u32::from(is_skipped) << (map % 32);
                for bucket in buckets.iter().filter(|bucket| bucket.range != NONE) {
                    let range = &meshlets.ranges[bucket.range as usize];
                    row.maps[map / 32] |= u32::from(range.two_sided) << (map % 32);
                    row.order = if row.order == 0 { groups.flags(range.group).order() } else { row.order };
                }
            }
        }
        if sides
            .iter()
            .any(|row| row.always != 0 || row.order != 0 || row.maps != [0; 2] || row.skipping_maps != [0; 2])
        {
            details.group_rows = (table.len() / 4) as u32;
            table.try_reserve(size_of_val(&sides[..]) / 4)?;
            table.extend_from_slice(bytemuck::cast_slice(&sides));
        }
        Ok(details)
    }
}
