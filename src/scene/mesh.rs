//! One mesh: how the host describes it, and the checked form that a scene keeps.

use super::{
    bounds::Bounds,
    meshlet_pool::{Held, Rows},
};
use crate::{
    error::{Result, ensure},
    gpu::MeshRecord,
    limits::{MAX_GROUPS, MAX_LODS, MAX_PARTS, MAX_SCALE},
    meshlet::{Forest, Meshlets, Part, Tree, Workload},
};
use bytemuck::{Pod, Zeroable};
use std::ops::Range;

/// One of a mesh's discrete levels of detail.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
pub struct Lod {
    /// How many of the mesh's parts it takes, after those of the finer LODs. The last may have none, and draw nothing.
    pub part_count: u32,
    /// How far its surface is from the original, before the transform. With [`MeshDesc::lods_by_size`], the share of
    /// the viewport's height under which the mesh's sphere gets this LOD. The first LOD's is not read.
    pub threshold: f32,
}

/// What a mesh is.
#[derive(Clone, Copy, Debug, Default)]
pub struct MeshDesc<'a> {
    /// Holds every vertex of every part.
    pub bounds: Bounds,
    /// How far a vertex shader may move a vertex out of the bounds, before the transform. It turns cones off.
    pub margin: f32,
    /// With none it draws nothing, and its instances are only culled, as lights and decals are.
    pub parts: &'a [Part],
    /// Some part is drawn as lines or points, which cover pixels however small they are.
    pub lines_or_points: bool,
    /// Finest first, sharing out all the parts. With none, the parts make one LOD.
    pub lods: &'a [Lod],
    /// The thresholds of the LODs are sizes on the screen, not errors.
    pub lods_by_size: bool,
    /// None, or one for each part. A part with meshlets is drawn by the meshlet forms, and any other by the rest.
    pub meshlets: &'a [Meshlets<'a>],
    #[doc(hidden)]
    pub growing: crate::Growing,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Level {
    pub parts: Range<usize>,
    /// A length in the mesh's space. The level is used once that looks small enough.
    pub threshold: f32,
    pub tree: Tree,
}

/// All of a mesh that the layout of batches depends on.
#[derive(Debug, PartialEq)]
pub(super) struct Mesh {
    pub parts: Box<[Part]>,
    /// For each part, or empty if none has meshlets.
    pub workloads: Box<[Workload]>,
    pub levels: Box<[Level]>,
    pub lods_by_size: bool,
    /// The rows of its trees, and those that list the groups of their parts, unless they all have `sole_group`.
    pub trees: Option<Held>,
    pub groups: Option<Held>,
    pub sole_group: u32,
}

impl Mesh {
    pub fn has_meshlets(&self) -> bool {
        self.trees.is_some()
    }

    /// Those of a part with a cluster LOD graph are counted at full detail.
    pub fn triangles_of(&self, level: &Level) -> u32 {
        let parts = self
            .parts_of(level)
            .map(|(_, part, workload)| workload.map_or(part.index_count / 3, |workload| workload.finest_triangles));
        parts.fold(0, u32::saturating_add)
    }

    /// A level's parts, each with its index and, if it has meshlets, their workload.
    pub fn parts_of(&self, level: &Level) -> impl Iterator<Item = (u32, &Part, Option<Workload>)> {
        let workload = |index: usize| self.workloads.get(index).copied().filter(|workload| workload.meshlets != 0);
        level.parts.clone().map(move |index| (index as u32, &self.parts[index], workload(index)))
    }
}

/// A mesh that is ready to go into a scene. Making it is the slow part, and needs no lock.
#[derive(Debug)]
pub(crate) struct Prepared {
    pub(super) mesh: Mesh,
    pub(super) record: MeshRecord,
    pub trees: Option<Rows>,
    pub(super) groups: Option<Rows>,
}

impl MeshDesc<'_> {
    pub(crate) fn prepare(&self, max_rows: u32) -> Result<Prepared> {
        self.check()?;
        let mut levels = self.levels()?;
        let mut forest = Forest::new(self.parts, self.meshlets, self.margin, self.lines_or_points, max_rows)?;
        for Level { parts, tree, .. } in levels.iter_mut().filter(|_| !self.meshlets.is_empty()) {
            let with_meshlets = parts.clone().map(|index| (index, (&self.parts[index], &self.meshlets[index])));
            *tree = forest.build_tree(with_meshlets)?;
        }
        let overhang = if self.lines_or_points { 1.0 } else { 0.0 };
        let sole_group = forest.groups.first().copied().unwrap_or(0);
        let is_listed = forest.groups.iter().any(|&group| group != sole_group);
        let words = usize::from(is_listed) * forest.groups.len().next_multiple_of(4);
        let groups = crate::heap::collect(forest.groups.iter().copied().chain([0; 3]).take(words))?;
        Ok(Prepared {
            mesh: Mesh {
                parts: crate::heap::collect(self.parts.iter().copied())?.into(),
                workloads: forest.workloads.into(),
                levels,
                lods_by_size: self.lods_by_size,
                trees: None,
                groups: None,
                sole_group,
            },
            record: MeshRecord { overhang, ..self.bounds.to_record(self.margin) },
            trees: Rows::new(forest.rows.into_flattened()),
            groups: Rows::new(groups),
        })
    }

    fn check(&self) -> Result<()> {
        self.bounds.check().map_err(|error| error.about("bounds"))?;
        let margin = self.margin;
        ensure!(
            (0.0..=MAX_SCALE).contains(&margin),
            InvalidArgument,
            "margin is {margin}; it must be 0 to {MAX_SCALE:e}"
        );
        let (count, arrays) = (self.parts.len(), self.meshlets.len());
        ensure!(count <= MAX_PARTS as usize, Limit, "parts holds {count}; a scene holds {MAX_PARTS}");
        ensure!(arrays == 0 || arrays == count, InvalidArgument, "meshlets holds {arrays}, and parts {count}");
        for (index, Part { first_index, index_count, group, .. }) in self.parts.iter().enumerate() {
            ensure!(*group < MAX_GROUPS, Limit, "parts[{index}].group is {group}; it must be under {MAX_GROUPS}");
            ensure!(
                first_index.checked_add(*index_count).is_some(),
                InvalidArgument,
                "parts[{index}] has {index_count} indices from {first_index}, which runs past 2^32"
            );
        }
        Ok(())
    }

    fn levels(&self) -> Result<Box<[Level]>> {
        let whole = [Lod { part_count: self.parts.len() as u32, threshold: 0.0 }];
        let lods = if self.lods.is_empty() { &whole } else { self.lods };
        ensure!(lods.len() <= MAX_LODS as usize, Limit, "lods holds {}; the limit is {MAX_LODS}", lods.len());
        let (shared, count): (u64, _) = (lods.iter().map(|lod| u64::from(lod.part_count)).sum(), self.parts.len());
        ensure!(shared == count as u64, InvalidArgument, "lods has {shared} parts in all; parts holds {count}");

        let (radius, mut first) = (self.bounds.to_record(0.0).radius, 0);
        let level = |(index, &Lod { part_count, threshold }): (usize, &Lod)| {
            ensure!(
                part_count != 0 || index + 1 == lods.len(),
                InvalidArgument,
                "lods[{index}].part_count is 0; only the last LOD may have no parts"
            );
            let (parts, tree) = (first..first + part_count as usize, Tree::default());
            first = parts.end;
            if index == 0 {
                return Ok(Level { parts, threshold: 0.0, tree });
            }
            let finer = (index > 1).then(|| lods[index - 1].threshold);
            let (least, most) = match self.lods_by_size {
                true => (1.0 / MAX_SCALE, finer.unwrap_or(MAX_SCALE)),
                false => (finer.unwrap_or(0.0), MAX_SCALE),
            };
            ensure!(
                (least..=most).contains(&threshold),
                InvalidArgument,
                "lods[{index}].threshold is {threshold:?}; it must be {least:?} to {most:?}, since {}",
                if self.lods_by_size {
                    "sizes shrink from each LOD to the next"
                } else {
                    "errors grow from each LOD to the next"
                }
            );
            Ok(Level { parts, threshold: if self.lods_by_size { radius / threshold } else { threshold }, tree })
        };
        lods.iter().enumerate().map(level).collect()
    }
}
