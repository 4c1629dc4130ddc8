//! Where each draw range's meshlets go in an output that has less room than they could take.
//!
//! Every range gets the same share, except that one which cannot fill it gets only what it can fill. Ranges stand in
//! the list by that size, smallest first, so a few numbers place them all for any room, with no table to send.

use super::{GroupFlags, groups::Mapping, meshes::Meshes};
use crate::{
    error::Result,
    gpu::{BucketRow, NONE, ShareRow, Shares},
    heap::collect,
    meshlet::Load,
};
use std::collections::BTreeMap;

/// No output has this many entries.
const MAX_ENTRIES: u64 = 1 << 30;

/// The most that the scene can draw of each bucket: a group in one winding, at twice the group plus one if mirrored.
pub(super) fn bucket_loads(meshes: &Meshes) -> BTreeMap<u32, Load> {
    let mut buckets = BTreeMap::<_, Load>::new();
    for used in meshes.used_bins().filter(|used| used.mesh.has_meshlets()) {
        for (_, part, load) in used.mesh.parts_of(used.level) {
            let Some(load) = load else { continue };
            let (all, instances) =
                (buckets.entry(2 * part.group + used.mirrored).or_default(), u64::from(used.capacity));
            all.meshlets = all.meshlets.saturating_add(load.meshlets * instances);
            all.triangles = all.triangles.saturating_add(load.triangles.saturating_mul(instances));
            all.most_triangles = all.most_triangles.max(load.most_triangles);
        }
    }
    buckets
}

/// The meshlets of one group and winding.
#[derive(Clone, Copy, Debug)]
pub(crate) struct MeshletRange {
    pub group: u32,
    pub mirrored: bool,
    pub two_sided: bool,
    pub row: ShareRow,
}

/// The meshlet ranges under one group map, sorted by group and winding.
#[derive(Debug, Default)]
pub(crate) struct MeshletLayout {
    pub ranges: Vec<MeshletRange>,
    pub buckets: Vec<BucketRow>,
    /// With which nothing can overflow.
    pub entries: u64,
    pub triangles: u64,
    /// Some range has more than one bucket.
    pub merges: bool,
    /// Those of all its groups.
    pub flags: GroupFlags,
    /// By place in the list: each range's size, and the sum of those before it.
    places: Vec<(u64, u64)>,
}

impl MeshletLayout {
    pub(super) fn new(loads: &BTreeMap<u32, Load>, mapping: Mapping<'_>) -> Result<Self> {
        let mut layout = Self::default();
        let end = loads.last_key_value().map_or(0, |(bucket, _)| (bucket | 1) + 1);
        layout.buckets.try_reserve_exact(end as usize)?;
        layout.ranges.try_reserve_exact(loads.len())?;
        layout.places.try_reserve_exact(loads.len())?;
        layout.buckets.resize(end as usize, BucketRow { range: NONE, next_bucket: NONE, ..BucketRow::default() });
        let mapped = |bucket: u32| mapping.of(bucket / 2).map(|(group, _)| (group, bucket & 1 != 0));
        let mut drawn = collect(loads.iter().filter(|&(&bucket, _)| mapped(bucket).is_some()))?;
        drawn.sort_unstable_by_key(|&(&bucket, _)| (mapped(bucket), bucket));

        for same in drawn.chunk_by(|a, b| mapped(*a.0) == mapped(*b.0)) {
            let (mut size, mut first_bucket) = (0u64, NONE);
            for &(&bucket, load) in same {
                let (range, next_bucket) = (layout.ranges.len() as u32, std::mem::replace(&mut first_bucket, bucket));
                layout.buckets[bucket as usize] =
                    BucketRow { range, next_bucket, most_triangles: load.most_triangles, padding: 0 };
                size = size.saturating_add(load.meshlets);
                layout.triangles = layout.triangles.saturating_add(load.triangles);
            }
            let ((group, flags), mirrored) = (mapping.of(first_bucket / 2).unwrap_or_default(), first_bucket & 1 != 0);
            layout.flags |= flags;
            layout.entries = layout.entries.saturating_add(size);
            layout.merges |= same.len() > 1;
            layout.ranges.push(MeshletRange {
                group,
                mirrored,
                two_sided: same.iter().any(|&(bucket, _)| mapping.is_two_sided(bucket / 2)),
                row: ShareRow { first_bucket, size: size.min(MAX_ENTRIES) as u32, ..ShareRow::default() },
            });
        }

        let mut rows = collect(layout.ranges.iter_mut().map(|range| &mut range.row).zip(0u32..))?;
        rows.sort_unstable_by_key(|(row, index)| (row.size, *index));
        let mut start = 0;
        for (place, (row, _)) in (0..).zip(rows) {
            (row.place, row.start) = (place, start.min(MAX_ENTRIES) as u32);
            layout.places.push((row.size.into(), start));
            start += u64::from(row.size);
        }
        Ok(layout)
    }

    /// The largest shares that fit in `room` entries.
    pub fn shares(&self, room: u64) -> Shares {
        let room = room.min(MAX_ENTRIES - 1);
        let whole = self.places.partition_point(|&(size, _)| self.room_for(size) <= room);
        match self.places.get(whole) {
            Some(&(_, start)) => {
                let share = (room - start) / (self.places.len() - whole) as u64;
                Shares { whole: whole as u32, start: start as u32, share: share as u32, padding: 0 }
            }
            None => Shares { whole: whole as u32, start: 0, share: u32::MAX, padding: 0 },
        }
    }

    /// The least room that gives each range `share` entries, or all that it can fill.
    pub fn room_for(&self, share: u64) -> u64 {
        let whole = self.places.partition_point(|&(size, _)| size <= share);
        let start = whole.checked_sub(1).map_or(0, |last| self.places[last].0 + self.places[last].1);
        start + share * (self.places.len() - whole) as u64
    }
}

impl MeshletRange {
    /// Its first entry, and how many it has. `stretch_of` in the kernels is the same.
    pub fn stretch(&self, shares: &Shares) -> (u32, u32) {
        match self.row.place.checked_sub(shares.whole) {
            Some(after) => (shares.start + after * shares.share, shares.share),
            None => (self.row.start, self.row.size),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn small_ranges_get_all_they_can_fill_and_the_rest_share_equally() {
        let loads =
            [(0, 1000), (3, 10), (4, 500)].map(|(bucket, meshlets)| (bucket, Load { meshlets, ..Load::default() }));
        let layout = MeshletLayout::new(&loads.into(), Mapping { groups: &Default::default(), map: &[] }).unwrap();
        let stretches = |room| layout.ranges.iter().map(|it| it.stretch(&layout.shares(room))).collect::<Vec<_>>();
        assert_eq!(stretches(0), [(0, 0); 3]);
        assert_eq!(stretches(20), [(12, 6), (0, 6), (6, 6)]);
        assert_eq!(stretches(211), [(110, 100), (0, 10), (10, 100)]);
        assert_eq!(stretches(1509), [(510, 999), (0, 10), (10, 500)]);
        assert_eq!(stretches(u64::MAX), [(510, 1000), (0, 10), (10, 500)]);
        assert_eq!([0, 6, 100, 1000].map(|share| layout.room_for(share)), [0, 18, 210, 1510]);
    }
}
