//! Where each batch's command and instances go in an output.

use super::meshes::Meshes;
use crate::{
    error::Result,
    gpu::{BatchRow, BinRow, NONE, RangeRow},
    ids::{self, GroupMapId, MeshId},
};
use std::{collections::BTreeSet, sync::Arc};

/// In a group map, leaves a group out.
pub const SKIP_GROUP: u32 = u32::MAX;

/// One part of one mesh in one winding.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Batch {
    /// The mesh.
    pub mesh: MeshId,
    /// Which of its parts.
    pub part: u32,
    /// The index of the draw range that the batch is in.
    pub range: u32,
    /// Where its visible instances start in the instance list. The parts of a mesh share theirs.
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
    pub batches: Vec<Batch>,
    pub ranges: Vec<Range>,
    /// Entries of the instance list that its batches can reach.
    pub list_size: u32,
    /// The most batches that one bin has.
    pub most_parts: usize,
    /// Commands with one an instance and part. The ranges are meaningless if this is past `u32::MAX`.
    pub instance_commands: u64,
    /// The same for the kernels, in rows of four words: bins, then batches, then ranges.
    pub table: Arc<Vec<u32>>,
    pub batch_rows: u32,
    pub range_rows: u32,
}

impl Layout {
    /// `groups` gives each group's number in the output. Groups past its end keep their own.
    pub(super) fn new(meshes: &Meshes, two_sided: &BTreeSet<u32>, map: GroupMapId, groups: &[u32]) -> Result<Self> {
        let mut layout = Self { map, ..Self::default() };
        let mut bins = Vec::new();
        let mut entries = Vec::new();
        bins.try_reserve_exact(meshes.bins.len())?;
        bins.resize(meshes.bins.len(), BinRow { first_batch: NONE, ..BinRow::default() });
        for (id, mesh) in meshes.table.iter() {
            for bin in [0, 1].map(|mirrored| 2 * ids::unpack(id).0 + mirrored) {
                let capacity = meshes.bins[bin as usize].capacity;
                let before = entries.len();
                for (index, part) in (0..).zip(&mesh.parts).filter(|_| capacity != 0) {
                    let group = groups.get(part.group as usize).copied().unwrap_or(part.group);
                    if group != SKIP_GROUP {
                        entries.try_reserve(1)?;
                        entries.push(((group, bin & 1 != 0), bin, index, MeshId(id), *part));
                    }
                }
                layout.most_parts = layout.most_parts.max(entries.len() - before);
                // A bin with no batch here gets no room in the list; its offset is past any buffer.
                bins[bin as usize].list_offset = if entries.len() == before { 1 << 31 } else { layout.list_size };
                layout.list_size += if entries.len() == before { 0 } else { capacity };
            }
        }
        entries.sort_unstable_by_key(|&(key, bin, index, ..)| (key, bin, index));

        let mut rows = Vec::new();
        rows.try_reserve_exact(entries.len())?;
        layout.batches.try_reserve_exact(entries.len())?;
        for same in entries.chunk_by(|a, b| a.0 == b.0) {
            let (range, first_command) =
                (layout.ranges.len() as u32, [rows.len() as u32, layout.instance_commands as u32]);
            for &(_, bin, index, mesh, part) in same {
                let instance_capacity = meshes.bins[bin as usize].capacity;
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
                layout.batches.push(Batch {
                    mesh,
                    part: index,
                    range,
                    first_instance: *list_offset,
                    instance_capacity,
                });
                layout.instance_commands += u64::from(instance_capacity);
            }
            let command_count = [same.len() as u32, (layout.instance_commands as u32).wrapping_sub(first_command[1])];
            layout.ranges.push(Range {
                group: same[0].0.0,
                mirrored: same[0].0.1,
                two_sided: same.iter().any(|(.., part)| two_sided.contains(&part.group)),
                commands: RangeRow { first_command, command_count },
            });
        }

        layout.batch_rows = bins.len() as u32;
        layout.range_rows = layout.batch_rows + 2 * rows.len() as u32;
        let mut table = Vec::new();
        table.try_reserve_exact(4 * (layout.range_rows as usize + layout.ranges.len()))?;
        table.extend_from_slice(bytemuck::cast_slice(&bins));
        table.extend_from_slice(bytemuck::cast_slice(&rows));
        table.extend(layout.ranges.iter().flat_map(|range| bytemuck::cast::<_, [u32; 4]>(range.commands)));
        Ok(Self { table: Arc::new(table), ..layout })
    }
}

/// The layout under each group map, as of one commit.
#[derive(Debug)]
pub(crate) struct Layouts {
    pub version: u64,
    /// The first is the one without a map.
    pub by_map: Vec<Layout>,
}

impl Default for Layouts {
    fn default() -> Self {
        Self { version: 1, by_map: vec![Layout::default()] }
    }
}

impl Layouts {
    /// The map's place in `by_map`. The error goes on from the name of the argument.
    pub fn find(&self, map: GroupMapId) -> Result<usize> {
        let place = self.by_map.iter().position(|layout| layout.map == map);
        place.ok_or_else(|| ids::unknown(map.0, "committed group map"))
    }
}
