//! The draw ranges of the meshlet forms, and the most that each can hold.

use super::{GroupFlags, groups::Mapping, meshes::Meshes};
use crate::{
    error::Result,
    gpu::{BucketRow, MeshletRangeRow, NONE},
    heap::collect,
    meshlet::Workload,
};
use std::collections::BTreeMap;

/// No output has this many entries.
pub(crate) const MAX_ENTRIES: u64 = 1 << 30;

/// The most that the scene can draw of each bucket: a group in one winding, at twice the group plus one if mirrored.
pub(super) fn bucket_workloads(meshes: &Meshes) -> BTreeMap<u32, Workload> {
    let mut buckets = BTreeMap::<_, Workload>::new();
    for used in meshes.used_bins().filter(|used| used.mesh.has_meshlets()) {
        for (_, part, workload) in used.mesh.parts_of(used.level) {
            let Some(workload) = workload else { continue };
            let (all, instances) =
                (buckets.entry(2 * part.group + used.mirrored).or_default(), u64::from(used.capacity));
            all.meshlets = all.meshlets.saturating_add(workload.meshlets * instances);
            all.triangles = all.triangles.saturating_add(workload.triangles.saturating_mul(instances));
            all.most_triangles = all.most_triangles.max(workload.most_triangles);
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
    pub(super) fn new(workloads: &BTreeMap<u32, Workload>, mapping: Mapping<'_>) -> Result<Self> {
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
                    BucketRow { range, next_bucket, most_triangles: workload.most_triangles, padding: 0 };
                size = size.saturating_add(workload.meshlets);
                layout.triangles = layout.triangles.saturating_add(workload.triangles);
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
