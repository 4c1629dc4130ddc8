//! Makes a mesh ready to go into a scene. That is the slow part, and needs no lock.

use super::{
    mesh::{Level, Mesh, MeshDesc},
    meshlet_pool::Rows,
    streaming::NewStream,
};
use crate::{
    error::Result,
    gpu::MeshRecord,
    heap,
    meshlet::{Forest, ForestOptions, Meshlets},
};

#[derive(Debug)]
pub(crate) struct Prepared {
    pub(super) mesh: Mesh,
    pub(super) record: MeshRecord,
    /// `None` also if the stream has them.
    pub trees: Option<Rows>,
    pub(super) groups: Option<Rows>,
    pub(super) stream: Option<NewStream>,
}

impl Prepared {
    pub fn new(desc: &MeshDesc<'_>, max_rows: u32) -> Result<Self> {
        desc.check()?;
        let (&MeshDesc { parts, margin, lines_or_points, lods_by_size, .. }, mut levels) = (desc, desc.levels()?);
        let has_pages = desc.streamed && desc.meshlets.iter().any(|it| it.count != 0 && !it.pages.is_empty());
        let coarsest = levels.iter().rposition(|level| !level.parts.is_empty());
        let first_lod = coarsest.filter(|_| desc.streamed && !has_pages).unwrap_or(0);
        let parts_of_mesh = (first_lod != 0).then_some((parts.len(), 0));
        let options = ForestOptions { margin, lines_or_points, has_pages, parts_of_mesh };

        let is_resident = |part: usize| part >= levels[first_lod].parts.start;
        let meshlets =
            desc.meshlets.iter().enumerate().map(|(at, it)| if is_resident(at) { *it } else { Meshlets::default() });
        let meshlets = heap::collect(meshlets)?;
        let mut forest = Forest::new(parts, &meshlets, options, max_rows)?;
        for Level { parts: range, tree, .. } in levels.iter_mut().filter(|_| !meshlets.is_empty()) {
            *tree = forest.build_tree(range.clone().map(|index| (index, (&parts[index], &meshlets[index]))))?;
        }
        let (mut rows, pages) = forest.finish();
        let stream = match first_lod {
            _ if has_pages => Some(NewStream::of_meshlets(pages, &std::mem::take(&mut rows))?),
            0 => None,
            _ => Some(NewStream::of_lods(&levels[..=first_lod], desc, options)?),
        };

        let sole_group = forest.groups.first().copied().unwrap_or(0);
        let is_listed = forest.groups.iter().any(|&group| group != sole_group);
        let words = usize::from(is_listed) * forest.groups.len().next_multiple_of(4);
        let groups = heap::collect(forest.groups.iter().copied().chain([0; 3]).take(words))?;
        let mesh = Mesh {
            parts: heap::collect(parts.iter().copied())?.into(),
            workloads: forest.workloads.into(),
            levels: levels[first_lod..].into(),
            first_lod: first_lod as u32,
            lods_by_size,
            trees: None,
            groups: None,
            sole_group,
            stream: None,
            lod_pages: None,
        };
        let record = MeshRecord { overhang: if lines_or_points { 1.0 } else { 0.0 }, ..desc.bounds.to_record(margin) };
        Ok(Self { mesh, record, trees: Rows::new(rows.into_flattened()), groups: Rows::new(groups), stream })
    }
}
