//! The draw ranges of the meshlet forms, and the most that each can hold.

use super::{
    placed::Placed,
    tally::{Sign, Tally},
};
use crate::{
    error::Result,
    gpu::{BucketRow, DrawGroupRow, MeshletRangeRow, NONE},
    heap::collect,
    scene::groups::{GroupFlags, Groups, Mapping},
};
use std::collections::BTreeMap;

/// No output has this many entries.
pub(crate) const MAX_ENTRIES: u64 = 1 << 30;

/// The most that the scene can draw of a bucket.
#[derive(Debug, Default)]
struct Bucket {
    meshlets: u128,
    triangles: u128,
    /// Of each part's largest meshlet.
    most_triangles: Tally,
}

/// A bucket is a group in one winding, at twice the group plus one if mirrored.
#[derive(Debug, Default)]
pub(super) struct Buckets(BTreeMap<u32, Bucket>);

impl Buckets {
    pub fn count(&mut self, placed: &Placed, sign: Sign) {
        let with_meshlets = placed.mesh.parts.iter().zip(&placed.mesh.workloads).filter(|it| it.1.meshlets != 0);
        for (part, workload) in with_meshlets {
            let (key, instances) = (2 * part.group + u32::from(placed.is_mirrored()), u128::from(placed.capacity));
            let bucket = self.0.entry(key).or_default();
            sign.apply(&mut bucket.meshlets, u128::from(workload.meshlets) * instances);
            sign.apply(&mut bucket.triangles, u128::from(workload.triangles) * instances);
            bucket.most_triangles.count(workload.most_triangles, sign);
            if bucket.meshlets == 0 {
                self.0.remove(&key);
            }
        }
    }
}

/// The meshlets of one group and winding.
#[derive(Clone, Copy, Debug)]
pub(crate) struct MeshletRange {
    pub group: u32,
    pub mirrored: bool,
    pub two_sided: bool,
    /// The commands that the host has set aside for it.
    pub reserved: u32,
    pub row: MeshletRangeRow,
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
    /// The map leaves some bucket out.
    pub skips: bool,
}

impl MeshletLayout {
    pub(super) fn new(Buckets(workloads): &Buckets, mapping: Mapping<'_>) -> Result<Self> {
        let mut layout = Self::default();
        let end = workloads.last_key_value().map_or(0, |(bucket, _)| (bucket | 1) + 1);
        layout.buckets.try_reserve_exact(end as usize)?;
        layout.ranges.try_reserve_exact(workloads.len())?;
        layout.buckets.resize(end as usize, BucketRow { range: NONE, next_bucket: NONE, ..BucketRow::default() });
        let mapped = |bucket: u32| mapping.of(bucket / 2).map(|(group, _)| (group, bucket & 1 != 0));
        let mut drawn = collect(workloads.iter().filter(|&(&bucket, _)| mapped(bucket).is_some()))?;
        layout.skips = drawn.len() < workloads.len();
        drawn.sort_unstable_by_key(|&(&bucket, _)| (mapped(bucket), bucket));

        for same in drawn.chunk_by(|a, b| mapped(*a.0) == mapped(*b.0)) {
            let (mut size, mut first_bucket) = (0u64, NONE);
            for &(&bucket, workload) in same {
                let (range, next_bucket) = (layout.ranges.len() as u32, std::mem::replace(&mut first_bucket, bucket));
                layout.buckets[bucket as usize] =
                    BucketRow { range, next_bucket, most_triangles: workload.most_triangles.greatest(), padding: 0 };
                size = size.saturating_add(workload.meshlets.try_into().unwrap_or(u64::MAX));
                layout.triangles = layout.triangles.saturating_add(workload.triangles.try_into().unwrap_or(u64::MAX));
            }
            let ((group, flags), mirrored) = (mapping.of(first_bucket / 2).unwrap_or_default(), first_bucket & 1 != 0);
            layout.flags |= flags;
            let [start, most] = [layout.entries, size].map(|entries| entries.min(MAX_ENTRIES) as u32);
            layout.entries = layout.entries.saturating_add(size);
            layout.merges |= same.len() > 1;
            layout.ranges.push(MeshletRange {
                group,
                mirrored,
                two_sided: same.iter().any(|&(bucket, _)| mapping.is_two_sided(bucket / 2)),
                reserved: mapping.groups.reserved_commands(group, mirrored).min(most),
                row: MeshletRangeRow { start, size: most, first_bucket, padding: 0 },
            });
        }
        Ok(layout)
    }
}

/// A row for each group that has a bucket, or none if they would all be zero. `layouts` are those of each map.
///
/// A map that merges a group with a two-sided one has its back faces drawn too. A group with no order of its own takes
/// the first that a map gives it.
pub(super) fn group_rows<'a>(
    groups: &Groups,
    mut layouts: impl Iterator<Item = &'a MeshletLayout> + Clone,
) -> Result<Vec<DrawGroupRow>> {
    let count = layouts.next().map_or(0, |unmapped| unmapped.buckets.len() / 2);
    let mut rows = collect(std::iter::repeat_n(DrawGroupRow::default(), count))?;
    for (group, row) in (0..).zip(&mut rows) {
        (row.always, row.order) =
            (groups.flags(group).contains(GroupFlags::TWO_SIDED).into(), groups.flags(group).order());
        for (map, meshlets) in layouts.clone().enumerate() {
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
    if bytemuck::cast_slice::<_, u32>(&rows).iter().all(|&word| word == 0) {
        rows.clear();
    }
    Ok(rows)
}
