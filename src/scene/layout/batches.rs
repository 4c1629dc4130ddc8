//! The batches of one layout.
//!
//! They have no gaps, since a host may walk them all and look each one's mesh up. But a draw range has no order within
//! it. So a batch that goes is replaced by its range's last, and a range that must move by n places takes only n
//! batches from one of its ends to the other.

use super::{
    placed::Placed,
    snapshot::{Layout, Range},
    table::{LISTED_RANGE_SHIFT, NO_ROOM, Table, VACANT_BIN},
    tally::{Sign, Tally},
};
use crate::{
    error::{Result, ensure},
    gpu::{BIN_BY_DEPTH, BatchRow, BinRow, NONE, RangeRow},
    heap,
    ids::GroupMapId,
    scene::{
        groups::{GroupFlags, Mapping},
        ranges::Ranges,
    },
};
use std::collections::BTreeSet;

/// A group after the map, and whether the range is its mirrored one.
type Key = (u32, bool);

#[derive(Debug, Default)]
struct DrawRange {
    key: Key,
    id: u32,
    start: u32,
    len: u32,
    /// Its batches that are about to be added.
    arrivals: u32,
    is_front_to_back: bool,
    two_sided_batches: u32,
    instance_commands: u64,
}

/// A batch that has no place yet.
#[derive(Clone, Copy)]
struct Arrival<'a> {
    key: Key,
    bin: u32,
    part: u32,
    lod: u32,
    placed: &'a Placed,
}

#[derive(Debug, Default)]
pub(super) struct Batches {
    pub map: GroupMapId,
    pub is_back_to_front: bool,
    pub table: Table,
    /// Sorted by their keys.
    ranges: Vec<DrawRange>,
    range_ids: Ranges,
    renumbered_in: u64,
    list: Ranges,
    /// The entries of the list that some bin has.
    list_used: u64,
    parts_per_bin: Tally,
}

impl Batches {
    pub fn new(map: GroupMapId, is_back_to_front: bool, version: u64) -> Self {
        Self { map, is_back_to_front, renumbered_in: version, ..Self::default() }
    }

    /// Most of the list is holes.
    pub fn is_sparse(&self) -> bool {
        u64::from(self.list.end()) > 2 * self.list_used
    }

    /// That of a part's range, if this layout has the part.
    fn key_of(&self, group: u32, placed: &Placed, mapping: Mapping<'_>) -> Option<Key> {
        let (group, flags) = mapping.of(group)?;
        // One order needs one range, which both windings can share where no face is culled.
        let is_apart = placed.is_mirrored() && !flags.contains(GroupFlags::BACK_TO_FRONT | GroupFlags::TWO_SIDED);
        (flags.contains(GroupFlags::BACK_TO_FRONT) == self.is_back_to_front).then_some((group, is_apart))
    }

    fn row(&self, index: u32) -> BatchRow {
        bytemuck::cast(self.table.batches.get(index))
    }

    fn row_mut(&mut self, index: u32) -> &mut BatchRow {
        bytemuck::cast_mut(self.table.batches.get_mut(index))
    }

    /// Leaves gaps at the ends of ranges, which `add` closes.
    pub fn remove(&mut self, placed: &Placed, mapping: Mapping<'_>) {
        for (_, bin, _) in placed.levels() {
            let (list_offset, mut parts) = (self.table.bins.get::<BinRow>(bin).list_offset, 0);
            while let Some(index) = Some(self.table.bins.get::<BinRow>(bin).first_batch).filter(|&it| it != NONE) {
                let group = placed.mesh.parts[self.table.listing.get(index)[2] as usize].group;
                let key = self.key_of(group, placed, mapping);
                let at = self.ranges.partition_point(|range| Some(range.key) < key);
                let range = &mut self.ranges[at];
                range.len -= 1;
                range.two_sided_batches -= u32::from(mapping.is_two_sided(group));
                range.instance_commands -= u64::from(placed.capacity);
                let last = range.start + range.len;
                self.link(bin, NONE, self.row(index).next_batch);
                if last != index {
                    self.move_batch(last, index);
                }
                parts += 1;
            }
            if parts != 0 {
                self.parts_per_bin.count(parts, Sign::Minus);
                self.list.release(list_offset..list_offset + placed.capacity);
                self.list_used -= u64::from(placed.capacity);
            }
            self.table.bins.set(bin, VACANT_BIN);
        }
    }

    /// `by_depth` is the groups that are drawn front to back under any map. If it fails, the layout is of no more use.
    pub fn add<'a>(
        &mut self,
        all: impl Iterator<Item = &'a Placed>,
        mapping: Mapping<'_>,
        by_depth: &BTreeSet<u32>,
        version: u64,
    ) -> Result<()> {
        let mut arrivals = Vec::new();
        for placed in all {
            self.add_bins(placed, mapping, by_depth, &mut arrivals)?;
        }
        arrivals.sort_unstable_by_key(|it| (it.key, it.bin, it.part));
        self.count_arrivals(&arrivals, mapping, version)?;
        let count = self.ranges.iter().map(|range| range.len + range.arrivals).sum();
        self.resize(self.table.batches.len().max(count))?;
        self.shift_ranges();

        let mut arrivals = arrivals.into_iter();
        for at in 0..self.ranges.len() {
            let count = std::mem::take(&mut self.ranges[at].arrivals);
            arrivals.by_ref().take(count as usize).for_each(|arrival| self.append(at, arrival, mapping));
        }
        self.resize(count)
    }

    fn resize(&mut self, count: u32) -> Result<()> {
        self.table.batches.resize(count, [0; _])?;
        self.table.listing.resize(count, [0; _])
    }

    /// Gives each bin that has a batch here its region of the list.
    fn add_bins<'a>(
        &mut self,
        placed: &'a Placed,
        mapping: Mapping<'_>,
        by_depth: &BTreeSet<u32>,
        arrivals: &mut Vec<Arrival<'a>>,
    ) -> Result<()> {
        for (lod, bin, level) in placed.levels() {
            let (before, triangles) = (arrivals.len(), placed.mesh.triangles_of(level));
            let mut row = BinRow { triangles, flags: placed.group_flags(), ..bytemuck::cast(VACANT_BIN) };
            for (index, part) in placed.ordinary_parts(level) {
                row.flags |= u32::from(by_depth.contains(&part.group)) * BIN_BY_DEPTH;
                if let Some(key) = self.key_of(part.group, placed, mapping) {
                    heap::push(arrivals, Arrival { key, bin, part: index, lod, placed })?;
                }
            }
            if arrivals.len() != before {
                row.list_offset = self.list.find_room(placed.capacity);
                let end = row.list_offset + placed.capacity;
                ensure!(end < NO_ROOM, Limit, "the instances of every LOD make a list of over 2^31");
                self.list.take(row.list_offset..end);
                self.list_used += u64::from(placed.capacity);
                self.parts_per_bin.count((arrivals.len() - before) as u32, Sign::Plus);
            }
            self.table.bins.set(bin, row);
        }
        Ok(())
    }

    /// Adds the ranges that they need, and removes those that stay empty.
    fn count_arrivals(&mut self, arrivals: &[Arrival<'_>], mapping: Mapping<'_>, version: u64) -> Result<()> {
        let known = self.ranges.len();
        for same in arrivals.chunk_by(|a, b| a.key == b.key) {
            let key = same[0].key;
            let at = self.ranges[..known].binary_search_by_key(&key, |range| range.key).unwrap_or(self.ranges.len());
            if at == self.ranges.len() {
                let id = self.range_ids.find_room(1);
                self.range_ids.take(id..id + 1);
                heap::push(&mut self.ranges, DrawRange { key, id, ..DrawRange::default() })?;
            }
            self.ranges[at].arrivals = same.len() as u32;
            self.ranges[at].is_front_to_back = mapping.groups.flags(key.0).contains(GroupFlags::FRONT_TO_BACK);
        }
        let with_new = self.ranges.len();
        for empty in self.ranges.extract_if(.., |range| range.len + range.arrivals == 0) {
            self.range_ids.release(empty.id..empty.id + 1);
        }
        if with_new != known || self.ranges.len() != known {
            self.ranges.sort_unstable_by_key(|range| range.key);
            self.renumbered_in = version;
        }
        Ok(())
    }

    /// Moves each range to where it starts once all have their arrivals. One never lands on another that has yet to
    /// move, since those that go down are taken from the first, and those that go up from the last.
    fn shift_ranges(&mut self) {
        let mut start = 0;
        for at in 0..self.ranges.len() {
            let DrawRange { start: old, len, arrivals, .. } = self.ranges[at];
            if start < old {
                let moved = len.min(old - start);
                (0..moved).for_each(|nth| self.move_batch(old + len - moved + nth, start + nth));
                self.ranges[at].start = start;
            }
            start += len + arrivals;
        }
        for at in (0..self.ranges.len()).rev() {
            let DrawRange { start: old, len, arrivals, .. } = self.ranges[at];
            start -= len + arrivals;
            let moved = len.min(start - old);
            (0..moved).for_each(|nth| self.move_batch(old + nth, start + len - moved + nth));
            self.ranges[at].start = start;
        }
    }

    fn append(&mut self, at: usize, Arrival { bin, part: index, lod, placed, .. }: Arrival<'_>, mapping: Mapping<'_>) {
        let (range, part) = (&mut self.ranges[at], placed.mesh.parts[index as usize]);
        let (batch, BinRow { list_offset, first_batch, .. }) = (range.start + range.len, self.table.bins.get(bin));
        range.len += 1;
        range.two_sided_batches += u32::from(mapping.is_two_sided(part.group));
        range.instance_commands += u64::from(placed.capacity);
        let row = BatchRow {
            index_count: part.index_count,
            first_index: part.first_index,
            vertex_offset: part.vertex_offset.cast_unsigned(),
            bin,
            list_offset,
            range: range.id,
            ..BatchRow::default()
        };
        self.table.batches.set(batch, bytemuck::cast(row));
        let (low, high) = crate::ids::unpack(placed.id.0);
        let lod_and_range = (placed.mesh.first_lod + lod) | range.id << LISTED_RANGE_SHIFT;
        self.table.listing.set(batch, [low, high, index, lod_and_range, list_offset, placed.capacity]);
        self.link(bin, NONE, batch);
        self.link(bin, batch, first_batch);
    }

    fn move_batch(&mut self, from: u32, to: u32) {
        let row = self.row(from);
        self.table.batches.set(to, bytemuck::cast(row));
        self.table.listing.set(to, self.table.listing.get(from));
        self.link(row.bin, row.previous_batch, to);
        self.link(row.bin, to, row.next_batch);
    }

    /// Makes one batch of a bin follow another. Either may be `NONE`, for an end of the chain.
    fn link(&mut self, bin: u32, previous: u32, next: u32) {
        if previous == NONE {
            self.table.bins.set(bin, BinRow { first_batch: next, ..self.table.bins.get(bin) });
        } else {
            self.row_mut(previous).next_batch = next;
        }
        if next != NONE {
            self.row_mut(next).previous_batch = previous;
        }
    }

    /// The layout but for its meshlets, and the rows of its ranges.
    pub fn snapshot(&self) -> Result<(Layout, Vec<[u32; 4]>)> {
        let mut rows = heap::collect(std::iter::repeat_n([0; 4], self.range_ids.end() as usize))?;
        let (by_id, mut instance_commands) = (bytemuck::cast_slice_mut::<_, RangeRow>(&mut rows), 0u64);
        let ranges = self.ranges.iter().enumerate().map(|(index, range)| {
            let first_command = [range.start, instance_commands as u32];
            instance_commands += range.instance_commands;
            (by_id[range.id as usize].first_command, by_id[index].id) = (first_command, range.id);
            let (command_count, two_sided) =
                ([range.len, range.instance_commands as u32], range.two_sided_batches != 0);
            Range { group: range.key.0, mirrored: range.key.1, two_sided, first_command, command_count }
        });
        let ranges = heap::collect(ranges)?;
        let layout = Layout {
            map: self.map,
            is_back_to_front: self.is_back_to_front,
            has_front_to_back: self.ranges.iter().any(|range| range.is_front_to_back),
            batch_count: self.table.batches.len(),
            ranges,
            range_ids: self.range_ids.end(),
            renumbered_in: self.renumbered_in,
            list_size: self.list.end(),
            most_parts: self.parts_per_bin.greatest(),
            instance_commands,
            ..Layout::default()
        };
        Ok((layout, rows))
    }
}
