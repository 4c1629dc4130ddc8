//! Builds a tree over the meshlets of each LOD of a mesh.

use super::{
    Meshlets, Part, Workload,
    graph::Graph,
    pages::PageTable,
    spans::{Groups, Members, Node, Spans, Tree},
};
use crate::{
    error::{Result, ensure},
    gpu::{HAS_PAGES, MAX_TREE_HEIGHT, SPAN},
    heap::{collect, push},
    limits::{MAX_GROUPS, MAX_MESHLETS},
};

/// What a mesh says of all its meshlets.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Options {
    pub margin: f32,
    pub lines_or_points: bool,
    /// Of a part that has pages, the trees hold only the first.
    pub has_pages: bool,
    /// For a mesh whose LODs come apart from each other: how many parts it has, and the first of these among them.
    pub parts_of_mesh: Option<(usize, usize)>,
}

/// The trees of one mesh.
#[derive(Debug, Default)]
pub(crate) struct Forest {
    spans: Spans,
    /// For each part.
    pub workloads: Vec<Workload>,
    /// That of each part with meshlets. The rows hold only places in this, and so suit a mesh with other groups too.
    pub groups: Vec<u32>,
    pages: PageTable,
    options: Options,
}

impl Forest {
    /// Checks the ranges of a mesh's meshlets, and that they fit in `max_rows`.
    pub fn new(parts: &[Part], meshlets: &[Meshlets<'_>], options: Options, max_rows: u32) -> Result<Self> {
        let count: u64 = meshlets.iter().map(|meshlets| u64::from(meshlets.count)).sum();
        ensure!(count <= MAX_MESHLETS.into(), Limit, "meshlets holds {count} in all; the limit is {MAX_MESHLETS}");
        let spans = Spans { lines_or_points: options.lines_or_points, ..Spans::default() };
        let (mut forest, mut rows) = (Self { spans, options, ..Self::default() }, 0);
        forest.workloads.try_reserve_exact(meshlets.len())?;
        for (index, (part, meshlets)) in parts.iter().zip(meshlets).enumerate() {
            let [workload, resident] = forest.check(part, meshlets).map_err(|error| about_part(error, index))?;
            rows += 3 * resident.meshlets + if meshlets.triangles.is_empty() { 0 } else { 3 * resident.triangles / 16 };
            rows +=
                if workload.has_graph { 2 * meshlets.lod_groups.len().min(MAX_MESHLETS as usize) as u64 } else { 0 };
            forest.workloads.push(workload);
        }
        ensure!(
            rows <= max_rows.into(),
            Limit,
            "meshlets takes at least {} bytes; a scene on this device holds {}",
            16 * rows,
            16 * u64::from(max_rows)
        );
        forest.spans.rows.try_reserve(rows as usize)?;
        let listed = options.parts_of_mesh.map_or(meshlets.iter().filter(|it| it.count != 0).count(), |it| it.0);
        if listed >= MAX_GROUPS as usize {
            // A mesh with more parts than a link can number lists every group.
            forest.groups = collect(0..MAX_GROUPS)?;
        } else if options.parts_of_mesh.is_some() {
            forest.groups = collect(parts.iter().map(|part| part.group))?;
        }
        Ok(forest)
    }

    fn is_paged(&self, meshlets: &Meshlets<'_>) -> bool {
        self.options.has_pages && !meshlets.pages.is_empty()
    }

    /// The workloads of all its meshlets, and of those that are resident from the start.
    fn check(&self, part: &Part, meshlets: &Meshlets<'_>) -> Result<[Workload; 2]> {
        if meshlets.count == 0 {
            Ok(Default::default())
        } else if self.is_paged(meshlets) {
            meshlets.check_pages()?;
            Ok([meshlets.outline().check_ranges(&Part::default())?, meshlets.first_page().check_ranges(part)?])
        } else {
            meshlets.check_ranges(part).map(|workload| [workload; 2])
        }
    }

    /// Adds a tree over some of those parts, each with its index.
    pub fn build_tree<'a>(
        &mut self,
        parts: impl Iterator<Item = (usize, (&'a Part, &'a Meshlets<'a>))>,
    ) -> Result<Tree> {
        let (mut classes, mut ids) = (Vec::new(), Vec::new());
        for (index, (part, meshlets)) in parts.filter(|(_, (_, meshlets))| meshlets.count != 0) {
            self.add_part((index, part), meshlets, &mut classes).map_err(|error| about_part(error, index))?;
            push(&mut ids, [meshlets.first_id, meshlets.first_id + (meshlets.count - 1)])?;
        }
        ids.sort_unstable();
        let Some(highest) = ids.iter().map(|[_, last]| last).max() else { return Ok(Tree::default()) };
        let nodes = self.spans.add_branches(classes)?;
        let tree = self.spans.add_root(&nodes)?;
        ensure!(tree.height <= MAX_TREE_HEIGHT, Limit, "meshlets has too many small pages and parts for one tree");
        if tree.page_height != 0 {
            // The host may give a page any ids.
            return Ok(Tree { shape: tree.shape | HAS_PAGES, id_bits: u32::BITS, shares_ids: true, ..tree });
        }
        let shares_ids = ids.windows(2).any(|pair| pair[1][0] <= pair[0][1]);
        Ok(Tree { id_bits: u32::BITS - highest.leading_zeros(), shares_ids, ..tree })
    }

    fn add_part(
        &mut self,
        (index, part): (usize, &Part),
        input: &Meshlets<'_>,
        classes: &mut Vec<Vec<Node>>,
    ) -> Result<()> {
        let (Options { margin, lines_or_points, parts_of_mesh, .. }, is_paged) = (self.options, self.is_paged(input));
        let checked = if is_paged { input.outline() } else { *input }.bound(margin, lines_or_points)?;
        let graph = Graph::new(input, &checked)?;
        let place = match parts_of_mesh {
            _ if self.groups.len() == MAX_GROUPS as usize => part.group,
            Some((_, first)) => (first + index) as u32,
            None => push(&mut self.groups, part.group).map(|()| self.groups.len() as u32 - 1)?,
        };
        let rows = graph.bounds.iter().flat_map(|bounds| bounds.to_rows());
        let first_row = self.spans.append(rows, 2 * graph.bounds.len())?;
        let groups = Groups { bounds: &graph.bounds, depths: &graph.depths, first_row };
        let members = Members { part, place, input, checked: &checked, links: &graph.links, groups, homes: &[] };
        if is_paged {
            return self.pages.add_part(&mut self.spans, members, classes);
        }
        // A part that fits in one span needs no node at all.
        self.spans.add_leaves(members, checked.len() <= SPAN as usize, classes)
    }

    /// The rows, in which every page but each part's first is absent; and those pages.
    pub fn finish(&mut self) -> (Vec<[u32; 4]>, PageTable) {
        let (Spans { mut rows, paged, .. }, mut table) =
            (std::mem::take(&mut self.spans), std::mem::take(&mut self.pages));
        table.finish(&paged, self.options, &mut rows);
        (rows, table)
    }
}

pub(crate) fn about_part(error: crate::Error, part: usize) -> crate::Error {
    error.about(format_args!("meshlets[{part}]"))
}
