//! Where each batch's command and instances go in an output.

use super::{
    Details, GroupFlags,
    groups::{Groups, Mapping},
    meshes::{Meshes, UsedBin},
    meshlet_layout::{self, MeshletLayout},
};
use crate::{
    error::{Result, ensure, error},
    gpu::{BatchRow, BinRow, NONE, RangeRow},
    ids::{GroupMapId, MeshId},
};
use std::{collections::BTreeSet, sync::Arc};

const NO_ROOM: u32 = 1 << 31;

/// One ordinary part of one mesh in one winding.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Batch {
    /// The mesh.
    pub mesh: MeshId,
    /// Which of its parts.
    pub part: u32,
    /// The LOD that the part is in.
    pub lod: u32,
    /// The index of the draw range that the batch is in.
    pub range: u32,
    /// Where its visible instances start in the instance list. The parts of an LOD share theirs.
    pub first_instance: u32,
    /// How many entries of the list are set aside from there.
    pub instance_capacity: u32,
}

/// The batches of one group and winding.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Range {
    pub group: u32,
    pub mirrored: bool,
    pub two_sided: bool,
    pub commands: RangeRow,
}

/// The batches under one group map, sorted by group and winding.
#[derive(Debug, Default)]
pub(crate) struct Layout {
    pub map: GroupMapId,
    /// It has the groups that are drawn back to front. The other layout of the map has the rest.
    pub is_back_to_front: bool,
    pub has_front_to_back: bool,
    pub batches: Vec<Batch>,
    pub ranges: Vec<Range>,
    /// Entries of the instance list that its batches can reach.
    pub list_size: u32,
    /// The most batches that one bin has.
    pub most_parts: usize,
    /// Commands with one an instance and part. The ranges are meaningless if this is past `u32::MAX`.
    pub instance_commands: u64,
    pub meshlets: MeshletLayout,
    /// The same for the kernels, in rows of four words: bins, batches, ranges, buckets, then shares.
    pub table: Arc<Vec<u32>>,
    /// The row at which each of those starts.
    pub batch_rows: u32,
    pub range_rows: u32,
    pub bucket_rows: u32,
    pub meshlet_range_rows: u32,
}

impl Layout {
    /// The table starts with a row for each.
    pub fn bin_count(&self) -> u32 {
        self.batch_rows
    }

    /// Fills in the batches. `by_depth` is the groups that are drawn front to back under any map.
    fn with_batches(self, meshes: &Meshes, mapping: Mapping<'_>, by_depth: &BTreeSet<u32>) -> Result<Self> {
        let mut layout = self;
        let mut bins = Vec::new();
        let mut entries = Vec::new();
        let bin_count = meshes.bins.len() + meshes.used_bins().filter(|used| used.lod != 0).count();
        bins.try_reserve_exact(bin_count)?;
        // A bin with no batch here gets no room in the list; its offset is past any buffer.
        bins.resize(bin_count, BinRow { list_offset: NO_ROOM, first_batch: NONE, ..BinRow::default() });
        for UsedBin { id, mesh, level, lod, mirrored, capacity, bin, .. } in meshes.used_bins() {
            let before = entries.len();
            for (index, part, _) in mesh.parts_of(level).filter(|(.., workload)| workload.is_none()) {
                bins[bin as usize].by_depth |= u32::from(by_depth.contains(&part.group));
                let Some((group, flags)) = mapping.of(part.group) else { continue };
                if flags.contains(GroupFlags::BACK_TO_FRONT) == layout.is_back_to_front {
                    let (first_instance, instance_capacity) = (layout.list_size, capacity);
                    let batch = Batch { mesh: id, part: index, lod, range: 0, first_instance, instance_capacity };
                    // One order needs one range, which both windings can share where no face is culled.
                    let is_apart = mirrored != 0 && !flags.contains(GroupFlags::BACK_TO_FRONT | GroupFlags::TWO_SIDED);
                    layout.has_front_to_back |= flags.contains(GroupFlags::FRONT_TO_BACK);
                    entries.try_reserve(1)?;
                    entries.push(((group, is_apart), bin, batch, *part));
                }
            }
            bins[bin as usize].triangles = mesh.triangles_of(level);
            if entries.len() != before {
                layout.most_parts = layout.most_parts.max(entries.len() - before);
                bins[bin as usize].list_offset = layout.list_size;
                layout.list_size += capacity;
                ensure!(layout.list_size < NO_ROOM, Limit, "the instances of every LOD make a list of over 2^31");
            }
        }
        entries.sort_unstable_by_key(|&(key, bin, batch, _)| (key, bin, batch.part));

        let mut rows = Vec::new();
        rows.try_reserve_exact(entries.len())?;
        layout.batches.try_reserve_exact(entries.len())?;
        layout.ranges.try_reserve_exact(entries.chunk_by(|a, b| a.0 == b.0).count())?;
        for same in entries.chunk_by(|a, b| a.0 == b.0) {
            let (range, first_command) =
                (layout.ranges.len() as u32, [rows.len() as u32, layout.instance_commands as u32]);
            for &(_, bin, batch, part) in same {
                let BinRow { list_offset, first_batch, .. } = &mut bins[bin as usize];
                rows.push(BatchRow {
                    index_count: part.index_count,
                    first_index: part.first_index,
                    vertex_offset: part.vertex_offset as u32,
                    next_batch: std::mem::replace(first_batch, rows.len() as u32),
                    bin,
                    list_offset: *list_offset,
                    range,
                    padding: 0,
                });
                layout.batches.push(Batch { range, ..batch });
                layout.instance_commands += u64::from(batch.instance_capacity);
            }
            let command_count = [same.len() as u32, (layout.instance_commands as u32).wrapping_sub(first_command[1])];
            layout.ranges.push(Range {
                group: same[0].0.0,
                mirrored: same[0].0.1,
                two_sided: same.iter().any(|(.., part)| mapping.is_two_sided(part.group)),
                commands: RangeRow { first_command, command_count },
            });
        }

        layout.batch_rows = bins.len() as u32;
        layout.range_rows = layout.batch_rows + 2 * rows.len() as u32;
        layout.bucket_rows = layout.range_rows + layout.ranges.len() as u32;
        layout.meshlet_range_rows = layout.bucket_rows + layout.meshlets.buckets.len() as u32;
        let mut table = Vec::new();
        table.try_reserve_exact(4 * (layout.meshlet_range_rows as usize + layout.meshlets.ranges.len()))?;
        table.extend_from_slice(bytemuck::cast_slice(&bins));
        table.extend_from_slice(bytemuck::cast_slice(&rows));
        table.extend(layout.ranges.iter().flat_map(|range| bytemuck::cast::<_, [u32; 4]>(range.commands)));
        table.extend_from_slice(bytemuck::cast_slice(&layout.meshlets.buckets));
        table.extend(layout.meshlets.ranges.iter().flat_map(|range| bytemuck::cast::<_, [u32; 4]>(range.row)));
        Ok(Self { table: Arc::new(table), ..layout })
    }
}

/// The layout under each group map, as of one commit.
#[derive(Debug)]
pub(crate) struct Layouts {
    pub version: u64,
    /// The first is the one without a map. If any group is back to front, those for it follow all the others.
    pub by_map: Vec<Layout>,
    pub details: Details,
    /// The most instances that one bin has room for.
    pub largest_bin: u32,
}

impl Default for Layouts {
    fn default() -> Self {
        Self { version: 1, by_map: vec![Layout::default()], details: Details::default(), largest_bin: 0 }
    }
}

impl Layouts {
    pub(super) fn new<'a>(
        version: u64,
        meshes: &Meshes,
        groups: &Groups,
        maps: impl Iterator<Item = (u64, &'a [u32])>,
    ) -> Result<Self> {
        let maps: Vec<_> = std::iter::once((0, &[][..])).chain(maps).collect();
        let (workloads, by_depth) =
            (meshlet_layout::bucket_workloads(meshes), groups.ever_front_to_back(maps.iter().map(|(_, map)| *map)));
        let mut by_map = Vec::new();
        for is_back_to_front in [false, true].into_iter().filter(|&it| !it || groups.any(GroupFlags::BACK_TO_FRONT)) {
            for &(id, map) in &maps {
                let mapping = Mapping { groups, map };
                let meshlets =
                    if is_back_to_front { MeshletLayout::default() } else { MeshletLayout::new(&workloads, mapping)? };
                let layout = Layout { map: GroupMapId(id), is_back_to_front, meshlets, ..Layout::default() };
                by_map.push(layout.with_batches(meshes, mapping, &by_depth)?);
            }
        }
        let mut table = std::mem::take(&mut by_map[0].table);
        let details = Details::new(meshes, groups, &by_map[..maps.len()], Arc::make_mut(&mut table))?;
        by_map[0].table = table;
        let largest_bin = meshes.bins.iter().map(|bin| bin.capacity).max().unwrap_or(0);
        Ok(Self { version, by_map, details, largest_bin })
    }

    /// The map's place in `by_map`. The error goes on from the name of the argument.
    pub fn find(&self, map: GroupMapId) -> Result<usize> {
        let place = self.by_map.iter().position(|layout| layout.map == map);
        place.ok_or_else(|| {
            let id = map.0;
            error!(InvalidId, " is {id:#x}, which names no group map here: commit it first, unless it was destroyed")
        })
    }

    /// The place of that map's layout for the groups that are drawn back to front, if there are any.
    pub fn find_back_to_front(&self, map: GroupMapId) -> Option<usize> {
        self.by_map.iter().position(|layout| layout.map == map && layout.is_back_to_front)
    }
}
